package best

import (
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// A stage is a stretch of a game that carries the situation through without looking at it, as the
// three rolls of a Yahtzee turn carry the score card. Its graph is the same for every situation
// at its entry, so it is spelled out once, and only the values at its leaves differ.
type stage struct {
	entry    *compile.Point // all that is live there is carried
	explorer *explorer
	acyclic  *decision.Acyclic
	options  []*moves // by node; nil but for the choices inside
	slots    []int32  // by node: for a choice inside or a fleeting one that follows, its place among those
	choices  int32    // how many those are

	// Fleeting says for each point that its situations arise only from this stage's, and
	// are soon worked out again from kept ones. Those inside are, and some that follow.
	fleeting []bool
}

// The sizes of graph that are worth sharing, in edges.
const leastStage, mostStage = 100, 1 << 20

// findStages returns the stages of a game, which have no point in common.
func findStages(g *game, m *dist.Meter) (stages []*stage) {
	taken := make([]bool, len(g.program.Points))
	for _, entry := range g.program.Points {
		decides := entry.Kind == compile.Chance || entry.Kind == compile.Choice
		if taken[entry.Index] || !decides || len(entry.Live) == 0 || !carries(entry, entry.Live) {
			continue
		}
		if s := newStage(g, m, entry, taken); s != nil {
			stages, taken[entry.Index] = append(stages, s), true
			for i, fleeting := range s.fleeting {
				taken[i] = taken[i] || fleeting
			}
		}
	}
	// An entry is always kept, even where it follows a stage that was found later.
	for _, s := range stages {
		for _, other := range stages {
			s.fleeting[other.entry.Index] = false
		}
	}
	return stages
}

// carries reports whether the code from p up to the next points keeps vars and does not touch them.
func carries(p *compile.Point, vars []*plan.Var) bool {
	return holds(p, vars) && len(p.Next) > 0 &&
		!slices.ContainsFunc(vars, func(v *plan.Var) bool { return slices.Contains(p.Touches, v) })
}

func holds(p *compile.Point, vars []*plan.Var) bool {
	return !slices.ContainsFunc(vars, func(v *plan.Var) bool { return !slices.Contains(p.Live, v) })
}

// newStage returns the stage that starts at entry, or nil if there is none that is worth it.
func newStage(g *game, m *dist.Meter, entry *compile.Point, taken []bool) *stage {
	points := g.program.Points
	inside := make([]bool, len(points))
	inside[entry.Index] = true
	for queue := []*compile.Point{entry}; len(queue) > 0; queue = queue[1:] {
		for _, next := range queue[0].Next {
			if !inside[next.Index] && !taken[next.Index] && carries(next, entry.Live) {
				inside[next.Index], queue = true, append(queue, next)
			}
		}
	}
	// A point that can be come to from elsewhere is not this stage's alone.
	for pruned := true; pruned; {
		pruned = false
		for _, p := range points {
			for _, next := range p.Next {
				if !inside[p.Index] && inside[next.Index] && next != entry {
					inside[next.Index], pruned = false, true
				}
			}
		}
	}

	e := newExplorer(newWalker(g, m), entry, entry.Live, func(p *compile.Point) bool { return !inside[p.Index] })
	s := &stage{entry: entry, explorer: e, fleeting: inside}
	worthIt := false
	// A fault inside is the game's only if it comes to the entry, and then the search meets it again.
	_ = attempt(func() {
		if e.explore(mostStage) && e.graph.Edges() >= leastStage {
			s.acyclic, worthIt = decision.NewAcyclic(e.graph)
		}
	})
	if !worthIt {
		e.free()
		return nil
	}
	s.fleeting = s.withExits(points, inside)
	s.options, s.slots = make([]*moves, e.graph.Nodes()), make([]int32, e.graph.Nodes())
	for n := int32(decision.Start); n < e.graph.Nodes(); n++ {
		if e.graph.Kind(n) != decision.Chance {
			s.options[n] = e.movesOf(n)
		}
		if site, _ := e.situationOf(n); s.options[n] != nil || site.leaf && s.fleeting[site.point.Index] {
			s.slots[n], s.choices = s.choices, s.choices+1
		}
	}
	return s
}

// withExits adds to the points inside those to which only they lead, and which still hold what is carried.
func (s *stage) withExits(points []*compile.Point, inside []bool) []bool {
	fleeting := slices.Clone(inside)
	for _, p := range points {
		if p.Kind == compile.Choice && holds(p, s.entry.Live) && len(s.explorer.sites[p.Index].nodes) > 0 {
			fleeting[p.Index] = !slices.ContainsFunc(points, func(from *compile.Point) bool {
				return !inside[from.Index] && slices.Contains(from.Next, p)
			})
		}
	}
	return fleeting
}
