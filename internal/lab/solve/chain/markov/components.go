package markov

import (
	"iter"
	"slices"
)

// components are a graph's strongly connected components in topological order.
type components struct {
	states []int32 // those of one component stand together, in ascending order
	ends   []int32 // where each component ends among states
	place  []int32 // by state, its index in states
}

// A component is states that can all reach one another.
type component struct {
	states []int32
	first  int32 // the place of states[0]
	place  []int32
}

// local returns the index of a state in the component, or false if it lies outside.
func (c component) local(state int32) (int32, bool) {
	i := c.place[state] - c.first
	return i, uint32(i) < uint32(len(c.states))
}

// components yields the components, each before all that it leads to.
func (g *Graph) components() iter.Seq[component] {
	order := g.sorted()
	return func(yield func(component) bool) {
		var first int32
		for _, end := range order.ends {
			if !yield(component{order.states[first:end], first, order.place}) {
				return
			}
			first = end
		}
	}
}

// cyclic reports whether a move leads from the component back into it.
func (g *Graph) cyclic(c component) bool {
	return len(c.states) > 1 || g.stays[c.states[0]]
}

// Trap returns a state from which no absorbing or unexpanded state can be reached, and whether there is one.
// It is in a part of the graph that is never left, and the first found of that part.
func (g *Graph) Trap() (state int, found bool) {
	for c := range g.components() {
		closed := g.cyclic(c)
		for i := 0; closed && i < len(c.states); i++ {
			for _, e := range g.rows[c.states[i]].edges {
				if _, inside := c.local(e.to); !inside {
					closed = false
					break
				}
			}
		}
		if closed && (!found || int(c.states[0]) < state) {
			state, found = int(c.states[0]), true
		}
	}
	return state, found
}

// RewardsRecur reports whether a cycle earns anything, so that the total reward may have no bound.
func (g *Graph) RewardsRecur() bool {
	for c := range g.components() {
		if g.earnsWithin(c) {
			return true
		}
	}
	return false
}

// rewardsWander reports whether cycles earn both more and less than nothing.
func (g *Graph) rewardsWander() bool {
	var gains, losses bool
	for c := range g.components() {
		for _, state := range c.states {
			for _, e := range g.rows[state].edges {
				if _, inside := c.local(e.to); inside {
					gains, losses = gains || g.rewards[e.reward] > 0, losses || g.rewards[e.reward] < 0
				}
			}
		}
	}
	return gains && losses
}

func (g *Graph) earnsWithin(c component) bool {
	for _, state := range c.states {
		for _, e := range g.rows[state].edges {
			if _, inside := c.local(e.to); inside && e.reward != 0 {
				return true
			}
		}
	}
	return false
}

func (g *Graph) sorted() *components {
	if g.order != nil {
		return g.order
	}
	g.meter.Spend(2*g.Len()+g.edges, edgeCost)
	c := &components{states: make([]int32, 0, g.Len()), ends: make([]int32, 0, g.Len()), place: make([]int32, g.Len())}
	waiting := g.sortAcyclic(c)
	if len(c.states) < g.Len() {
		g.sortCyclic(c, waiting)
	}
	for i, state := range c.states {
		c.place[state] = int32(i)
	}
	g.order = c
	return c
}

// sortAcyclic adds the states that no cycle leads to, by Kahn's algorithm. That takes them
// in the order of their longest path from the start, so neighbours have like denominators.
// It returns, for each state, how many of the moves into it come from states that are left.
func (g *Graph) sortAcyclic(c *components) (waiting []int32) {
	waiting = make([]int32, g.Len())
	for _, r := range g.rows {
		for _, e := range r.edges {
			waiting[e.to]++
		}
	}
	if waiting[0] == 0 {
		c.states = append(c.states, 0)
	}
	for i := 0; i < len(c.states); i++ {
		c.ends = append(c.ends, int32(i+1))
		for _, e := range g.rows[c.states[i]].edges {
			if waiting[e.to]--; waiting[e.to] == 0 {
				c.states = append(c.states, e.to)
			}
		}
	}
	return waiting
}

// sortCyclic adds the other states, by Tarjan's algorithm, which finds the last component first.
func (g *Graph) sortCyclic(c *components, waiting []int32) {
	const finished = 1<<31 - 1
	type visit struct{ state, edge, number int32 }
	var path []visit
	var open, ends []int32 // open holds the visited states whose component is unfinished
	low, free := make([]int32, g.Len()), g.Len()
	c.states = c.states[:free]
	enter := func(state int32) {
		open = append(open, state)
		low[state] = int32(len(open))
		path = append(path, visit{state, 0, low[state]})
	}
	for root := range g.rows {
		if waiting[root] > 0 && low[root] == 0 {
			enter(int32(root))
		}
		for len(path) > 0 {
			v := &path[len(path)-1]
			if edges := g.rows[v.state].edges; int(v.edge) < len(edges) {
				if to := edges[v.edge].to; low[to] == 0 {
					enter(to)
				} else {
					low[v.state], v.edge = min(low[v.state], low[to]), v.edge+1
				}
				continue
			}
			if path = path[:len(path)-1]; low[v.state] < v.number {
				continue
			}
			members := open[v.number-1:]
			open, ends = open[:v.number-1], append(ends, int32(free))
			slices.Sort(members)
			free -= len(members)
			copy(c.states[free:], members)
			for _, state := range members {
				low[state] = finished
			}
		}
	}
	slices.Reverse(ends)
	c.ends = append(c.ends, ends...)
}

// LongestPath returns the most moves that can be made before any cycle is met, and whether there is no cycle.
func (g *Graph) LongestPath() (moves int64, acyclic bool) {
	depths := make([]int64, g.Len())
	for c := range g.components() {
		if g.cyclic(c) {
			return moves, false
		}
		for _, e := range g.rows[c.states[0]].edges {
			depths[e.to] = max(depths[e.to], depths[c.states[0]]+1)
			moves = max(moves, depths[e.to])
		}
	}
	return moves, true
}
