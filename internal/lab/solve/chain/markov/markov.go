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

	order  []int32 // the states of a component stand together, before all that they lead to
	place  []int32 // by state, its index in order
	cycles []span  // the components that have a cycle, in order
}

type span struct{ first, end int32 }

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
			c.cycles = dist.Push(c.cycles, span{free - int32(len(states)), free})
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

// A component is states that can all reach one another.
type component struct {
	states []int32
	first  int32 // the place of states[0]
	cyclic bool
}

// local returns the index of a state in a component, or false if it lies outside.
func (c *Chain) local(k component, state int32) (int32, bool) {
	i := c.place[state] - k.first
	return i, uint32(i) < uint32(len(k.states))
}

// inside reports whether a move from a component to a state stays in it.
func (c *Chain) inside(k component, state int32) bool {
	return k.cyclic && uint32(c.place[state]-k.first) < uint32(len(k.states))
}

func (c *Chain) cycle(s span) component { return component{c.order[s.first:s.end], s.first, true} }

// components yields the components, each before all that it leads to.
func (c *Chain) components() iter.Seq[component] {
	return func(yield func(component) bool) {
		for first, cycles := int32(0), c.cycles; int(first) < len(c.order); {
			k := component{states: c.order[first : first+1], first: first}
			if len(cycles) > 0 && cycles[0].first == first {
				k, cycles = c.cycle(cycles[0]), cycles[1:]
			}
			if first += int32(len(k.states)); !yield(k) {
				return
			}
		}
	}
}

// Trap returns the first state of those in cycles that nothing leaves, and whether there is one.
func (c *Chain) Trap() (state int32, found bool) {
	for _, s := range c.cycles {
		k := c.cycle(s)
		leaves := func(from int32) bool {
			return slices.ContainsFunc(c.Next(from), func(to int32) bool { return !c.inside(k, to) })
		}
		if !slices.ContainsFunc(k.states, leaves) && (!found || slices.Min(k.states) < state) {
			state, found = slices.Min(k.states), true
		}
	}
	return state, found
}

// earnedWithin reports whether the moves that stay in some cycles earn more than nothing, and whether they earn less.
func (c *Chain) earnedWithin(cycles ...span) (gains, losses bool) {
	for _, s := range cycles {
		k := c.cycle(s)
		for _, state := range k.states {
			row := c.Row(state)
			for i, reward := range row.Rewards {
				if c.inside(k, row.To[i]) {
					gains, losses = gains || reward > 0, losses || reward < 0
				}
			}
		}
	}
	return gains, losses
}

func (c *Chain) earnsWithin(k component) bool {
	gains, losses := c.earnedWithin(span{k.first, k.first + int32(len(k.states))})
	return gains || losses
}

// LongestPath returns the most moves that can be made before any cycle is met, and whether there is no cycle.
func (c *Chain) LongestPath() (moves int64, acyclic bool) {
	depths := make([]int64, c.Len())
	for k := range c.components() {
		if k.cyclic {
			return moves, false
		}
		for _, to := range c.Next(k.states[0]) {
			depths[to] = max(depths[to], depths[k.states[0]]+1)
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
