package best

import (
	"context"
	"math"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// lastGiven returns the last given above the goal, or nil. All of them stand above the choices too.
func (g *game) lastGiven() (last *plan.Given) {
	for _, step := range g.plan.Steps {
		if given, ok := step.(*plan.Given); ok {
			last = given
		} else if step == g.goal {
			break
		}
	}
	return last
}

// givenShare returns the chance of passing the givens, which is that of coming to a choice or to the end.
func (s *solver) givenShare(ctx context.Context) amount {
	passed := func(p *compile.Point) bool { return p.Kind == compile.Choice || p.Kind == compile.End }
	e := newExplorer(newWalker(s.game, s.meter), s.game.program.Start, nil, passed)
	e.explore(math.MaxInt)
	graph := decision.NewGraph()
	for n := int32(decision.Start); n < e.graph.Nodes(); n++ {
		if site, _ := e.situationOf(n); site.leaf {
			graph.AddNode(decision.Chance, decision.Certain)
			graph.AddEdge(decision.End, 1)
			continue
		}
		graph.AddNode(decision.Chance, e.movesOf(n).odds)
		to, _ := e.graph.From(n)
		for _, next := range to {
			graph.AddEdge(next, 0)
		}
	}
	solution, err := decision.Solve(s.meter, graph)
	dist.Must(err)
	return s.refine(ctx, solution, []int32{decision.Start})
}
