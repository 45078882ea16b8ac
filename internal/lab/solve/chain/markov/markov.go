// Package markov solves absorbing Markov chains with rewards. It knows a chain only as a model.Graph of Chance.
//
// Every solver here works forward. It takes the strongly connected components in topological order, turns the chance of
// entering each into the expected visits to its states, and passes on what leaves. One pass so gives the chance of every
// ending at once. Two players throw in turn for a six, from the states a and b:
//
//	a → won 1/6, b 5/6      visits(a) = 1 + 5/6 visits(b) = 36/11
//	b → lost 1/6, a 5/6     visits(b) =     5/6 visits(a) = 30/11
//
// So "won" gets 6/11 and "lost" 5/11. If each throw earns 1, the mean total is the visits times the rewards, which is 6.
//
//	Part                 In fractions (exact.go)                 In floats (floats.go)
//	No cycle             Whole numbers over powers of primes     Each number carries a bound on its rounding
//	A cycle of up to 8   One inverse for all that are alike      As below
//	A larger cycle       Elimination modulo primes               Elimination with no subtraction, checked by its residual
//	One too dense                                                Sweeps, until the visits to come are proven few
//
// The total reward is never part of a state. Its moments come from the visits (earnings.go). Its distribution comes from the
// product of states and totals where that is small (product.go), and otherwise one total at a time (tally.go).
// Its chance of passing a far limit comes from the powers of a matrix (leap.go).
//
// A state that is not expanded counts as absorbing, so a part of an endless chain can be solved too.
// Work is charged to a budget.Meter, which halts it when the budget runs out.
package markov

import (
	"iter"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
)

// A Chain is a graph with its states sorted. It is good until the graph grows.
type Chain struct {
	*model.Graph
	meter *budget.Meter

	order  []int32     // the states of a component stand together, before all that they lead to
	place  []int32     // by state, its index in order
	cycles []component // those that have a cycle, in order
}

// A component is states that can all reach one another. They have the places from first to just before end.
type component struct {
	first, end int32
	cyclic     bool
}

const (
	edgeCost   = 12 // steps, for a pass that does little with each edge
	stateBytes = 80 // of the order, and of the tables that the solvers keep by state
)

// New sorts a graph. The memory counts against the meter until Free is called.
func New(m *budget.Meter, g *model.Graph) *Chain {
	m.Spend(2*int(g.Len())+g.Edges(), edgeCost)
	m.Hold(stateBytes * int(g.Len()))
	c, free := &Chain{Graph: g, meter: m, order: make([]int32, g.Len()), place: make([]int32, g.Len())}, g.Len()
	// Starting from the last state keeps the order near that of the numbers, in which the rows lie in memory.
	roots := make([]int32, g.Len())
	for i := range roots {
		roots[i] = g.Len() - 1 - int32(i)
	}
	model.Components(g.Len(), roots, g.Next, func(states []int32) {
		if g.Cyclic(states) {
			c.cycles = dist.Push(c.cycles, component{free - int32(len(states)), free, true})
			slices.Sort(states)
		}
		for _, state := range slices.Backward(states) {
			free--
			c.order[free], c.place[state] = state, free
		}
	})
	slices.Reverse(c.cycles)
	return c
}

// Free tells the meter that the chain is no longer in use. The graph stays.
func (c *Chain) Free() {
	c.meter.Free(stateBytes * len(c.order))
	c.order = nil
}

// Absorbs reports whether a state is known to have no moves.
func (c *Chain) Absorbs(state int32) bool { return c.Expanded(state) && len(c.Next(state)) == 0 }

func (k component) size() int { return int(k.end - k.first) }

func (c *Chain) states(k component) []int32 { return c.order[k.first:k.end] }

// local returns the index of a state in a component, or false if it lies outside.
func (c *Chain) local(k component, state int32) (int32, bool) {
	i := c.place[state] - k.first
	return i, uint32(i) < uint32(k.end-k.first)
}

// inside reports whether a move from a component to a state stays in it.
func (c *Chain) inside(k component, state int32) bool { return k.cyclic && c.place[state] < k.end }

// leaves reports whether some move from a state leaves its component.
func (c *Chain) leaves(k component, state int32) bool {
	return slices.ContainsFunc(c.Next(state), func(to int32) bool { return !c.inside(k, to) })
}

// components yields the components, each before all that it leads to.
func (c *Chain) components() iter.Seq[component] {
	return func(yield func(component) bool) {
		for k, cycles := (component{}), c.cycles; int(k.end) < len(c.order); {
			if k = (component{first: k.end, end: k.end + 1}); len(cycles) > 0 && cycles[0].first == k.first {
				k, cycles = cycles[0], cycles[1:]
			}
			if !yield(k) {
				return
			}
		}
	}
}

// Trap returns the first state of those in cycles that nothing leaves, and whether there is one.
func (c *Chain) Trap() (state int32, found bool) {
	for _, k := range c.cycles {
		states := c.states(k)
		if !slices.ContainsFunc(states, func(from int32) bool { return c.leaves(k, from) }) && (!found || states[0] < state) {
			state, found = states[0], true
		}
	}
	return state, found
}

// LongestPath returns the most moves that can be made before any cycle is met, and whether there is no cycle.
func (c *Chain) LongestPath() (moves int64, acyclic bool) {
	depths := make([]int64, c.Len())
	for k := range c.components() {
		if k.cyclic {
			return moves, false
		}
		for _, to := range c.Next(c.order[k.first]) {
			depths[to] = max(depths[to], depths[c.order[k.first]]+1)
			moves = max(moves, depths[to])
		}
	}
	return moves, true
}

// A Ranked is a state in a Queue.
type Ranked struct {
	Rank        int64
	Turn, State int32
}

// A Queue is a heap.Interface by rank, and then by turn.
type Queue []Ranked

func (q Queue) Len() int      { return len(q) }
func (q Queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }

func (q Queue) Less(i, j int) bool {
	return q[i].Rank < q[j].Rank || q[i].Rank == q[j].Rank && q[i].Turn < q[j].Turn
}

// Push is for container/heap.
func (q *Queue) Push(x any) { *q = append(*q, x.(Ranked)) }

// Pop is for container/heap.
func (q *Queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
