package decision

import "slices"

// A CycleError says that a game has no value, because of a way to go round and round.
type CycleError struct {
	Reason Reason
	Cycle  []Move // each leads to the node of the next, and the last to that of the first
}

// A Move is one of the edges out of a node, counted from 0.
type Move struct{ Node, Edge int32 }

// A Reason is what is wrong with a cycle.
type Reason uint8

// The reasons.
const (
	Trapped   Reason = iota // no way of playing is sure to end, and this cycle has no way out
	Stalled                 // there is an opponent, and this cycle need not end
	Unbounded               // the player gains by each time round, and can still leave
)

func (e *CycleError) Error() string { return "the game has no value, because of a cycle" }

// stuck returns a cycle among the nodes to which ways gives no way out, from which the policy stay never leaves.
func (g *Graph) stuck(ways, stay policy, reason Reason) *CycleError {
	class := g.closedClass(ways, stay)
	// Start from a choice if there is one, and from the nearest to the start of the game.
	slices.Sort(class)
	start := class[max(0, slices.IndexFunc(class, func(n int32) bool { return g.kinds[n] != Chance }))]
	return &CycleError{reason, g.shortestPath(start, start, stay.edges(g))}
}

// closedClass returns some of the nodes with no way out, which lead to each other and nowhere else.
func (g *Graph) closedClass(ways, stay policy) (class []int32) {
	g.components([]int32{int32(slices.Index(ways, none))}, stay.edges(g), func(nodes []int32) {
		if class == nil {
			class = slices.Clone(nodes)
		}
	})
	return class
}

// sureGain returns an Unbounded cycle of a policy that never ends, in a graph where every such cycle
// has rewards. It returns nil if some are losses: floats cannot tell whether those cancel the gains.
func (g *Graph) sureGain(endless policy) *CycleError {
	taken := endless.edges(g)
	ways := g.waysOut(g.inbound(), taken, false)
	for _, n := range g.closedClass(ways, endless) {
		for e := g.first[n]; e < g.first[n+1]; e++ {
			if taken(n, e) && g.rewards[e] < 0 {
				return nil
			}
		}
	}
	return g.stuck(ways, endless, Unbounded)
}

// staying returns a policy that keeps the nodes with no way out among themselves.
func (g *Graph) staying(ways policy) policy {
	stay := make(policy, g.Nodes())
	for n := range g.Nodes() {
		to, _ := g.From(n)
		stay[n] = g.first[n] + int32(slices.IndexFunc(to, func(to int32) bool { return ways[to] == none }))
	}
	return stay
}

// shortestPath returns a shortest path of at least one usable edge between two nodes. There must be one.
func (g *Graph) shortestPath(from, to int32, usable edgeSet) []Move {
	arrivals := map[int32]Move{}
	for queue := []int32{from}; ; queue = queue[1:] {
		n := queue[0]
		for e := g.first[n]; e < g.first[n+1]; e++ {
			if _, seen := arrivals[g.to[e]]; seen || !usable(n, e) {
				continue
			}
			arrivals[g.to[e]], queue = Move{n, e - g.first[n]}, append(queue, g.to[e])
			if g.to[e] == to {
				path := []Move{arrivals[to]}
				for ; n != from; n = arrivals[n].Node {
					path = append(path, arrivals[n])
				}
				slices.Reverse(path)
				return path
			}
		}
	}
}

func (g *Graph) edgeOf(m Move) int32 { return g.first[m.Node] + m.Edge }
