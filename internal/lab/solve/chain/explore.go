package chain

import (
	"slices"
	"sync"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/chain/markov"
)

// A game is the states of a compiled question, as far as they have been explored.
type game struct {
	*model.Explorer
	meter   *budget.Meter
	ask     *plan.Ask // nil if the program is only searched for faults
	program *compile.Program
	machine *compile.Machine
	pools   *run.Pools
	bulk    func() Bulk

	sorted      *markov.Chain
	sortedEdges int
}

func newGame(m *budget.Meter, p *plan.Plan, ask *plan.Ask, o compile.Options) *game {
	g := &game{meter: m, ask: ask, program: compile.Compile(p, ask, o), pools: run.NewPools()}
	g.machine = g.program.NewMachine(m, g.pools)
	g.bulk = sync.OnceValue(func() Bulk { return BulkOf(m, p, ask) })
	g.machine.Lenient = true // a number that doubles on a run of luck overflows at some depth, however unlikely
	g.Explorer = model.NewExplorer(m, g.machine, g.program.Start.Index, nil)
	return g
}

// free tells the meter that the game is no longer in use.
func (g *game) free() {
	g.Free()
	g.meter.Free(int(g.pools.Bytes()))
	if g.sorted != nil {
		g.sorted.Free()
	}
}

// chain returns the states found so far, sorted.
func (g *game) chain() *markov.Chain {
	if g.sorted != nil && g.sortedEdges != g.Edges() {
		g.sorted.Free()
		g.sorted = nil
	}
	if g.sorted == nil {
		g.sorted, g.sortedEdges = markov.New(g.meter, g.Graph), g.Edges()
	}
	return g.sorted
}

// kind returns that of a state's point. It reports false for the state of all that could not be followed.
func (g *game) kind(state int32) (compile.Kind, bool) {
	if point := g.States.Point(state); point != g.program.Unresolved() {
		return g.program.Points[point].Kind, true
	}
	return 0, false
}

// counts reports whether the question has its value in a state.
func (g *game) counts(state int32) bool {
	kind, resolved := g.kind(state)
	return resolved && kind == compile.End
}

// isOpen reports whether c, which is the game's chain or a prefix of it, does not know what follows a state.
func (g *game) isOpen(c *markov.Chain, state int32) bool {
	kind, resolved := g.kind(state)
	return !resolved || !c.Expanded(state) && kind != compile.End && kind != compile.Dropped
}

// ends returns the states in which the question has its value. A counted question has at most one.
func (g *game) ends() []int32 {
	end := slices.IndexFunc(g.program.Points, func(point *compile.Point) bool { return point.Kind == compile.End })
	return slices.Sorted(slices.Values(g.States.All(end)))
}

func (g *game) complete() bool { return g.Explore(func() bool { return false }) }

// explore goes on for about so many steps, and reports whether all states are found. It halts at a trap.
func (g *game) explore(steps int64) (complete bool) {
	complete = g.Explore(markov.Within(g.meter, steps))
	_, fault := g.trapped()
	if budget.Must(fault); complete {
		g.checkGivens()
	}
	return complete
}

// exploreLikely goes on for about so many steps, but passes over the states whose chance seems
// to be below least, going by the chain as it is. It reports whether it came to the end of the others.
func (g *game) exploreLikely(steps int64, least float64) (done bool) {
	more, chances := markov.Within(g.meter, steps), make([]float64, g.Len())
	for state, chance := range g.chain().Approximate().Visits {
		chances[state] = chance.Value
	}
	for state := int32(0); int(state) < len(chances); state++ { // which grows
		if g.Expanded(state) || chances[state] < least {
			continue
		}
		if !more() {
			return false
		}
		g.Expand(state)
		chances = append(chances, make([]float64, int(g.Len())-len(chances))...)
		row := g.Row(state)
		g.meter.Spend(len(row.To)+budget.LookupCost/2, 6)
		for i, to := range row.To {
			chances[to] += float64(chances[state] * row.Chances[i])
		}
	}
	return true
}

// trapped returns the fault of a loop that can never end, if the states found so far have one.
// It also reports whether the program wrote that loop, rather than the compiler. After a fault the game is of no more use.
func (g *game) trapped() (written bool, fault error) {
	state, found := g.chain().Trap()
	if !found {
		return false, nil
	}
	// All ways from here come round again. The loop to blame is the outermost one whose head they pass.
	const enough = 10_000
	g.machine.Heads = true
	trap := model.NewExplorer(g.meter, g.machine, g.States.Point(state), g.States.Values(state, nil))
	var head *compile.Point
	frame := g.program.NewFrame()
	for state := int32(0); state < trap.Len() && (trap.Len() < enough || head == nil); state++ {
		if point := g.program.Points[trap.States.Point(state)]; point.Kind == compile.Head && (head == nil || point.Depth() < head.Depth()) {
			head = point
			point.Load(frame, trap.States.Values(state, nil))
		}
		trap.Expand(state)
	}
	return slices.Contains(g.program.Plan.Loops, head.Loop), head.Loop.NeverEnds(g.program.Describe(head, frame, g.pools))
}

// checkGivens halts if a complete game drops every trial.
func (g *game) checkGivens() {
	for _, point := range slices.Backward(g.program.Points) {
		switch {
		case g.States.Count(point.Index) == 0:
		case point.Kind == compile.End || g.machine.Truncated:
			return
		case point.Kind == compile.Dropped:
			budget.Must(point.Given.NeverHolds())
		}
	}
}
