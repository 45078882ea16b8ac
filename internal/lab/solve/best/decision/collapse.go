package decision

import (
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
)

// A collapse is a graph with the same nodes and values as an original, but only the playable edges, and
// no end component free of rewards. In such a component the player can go anywhere for nothing, so one
// node takes all its exits, and the others lead to that one. Rounding would otherwise count as a gain there.
type collapse struct {
	graph, original *Graph
	origins         []Move  // by edge; the zero Move for one that leads to a leader
	inner           edgeSet // of the original: those within a component
}

func newCollapse(m *dist.Meter, g *Graph, playable []bool) *collapse {
	leaders := g.idleComponents(m, playable)
	inner := func(n, e int32) bool {
		return leaders[n] != End && leaders[g.to[e]] == leaders[n] && g.rewards[e] == 0
	}
	members := map[int32][]int32{}
	for _, n := range g.nodesWhere(func(n int32) bool { return leaders[n] != End }) {
		members[leaders[n]] = append(members[leaders[n]], n)
	}
	c, origins := NewGraph(), []Move(nil)
	copyEdges := func(n int32) {
		for e := g.first[n]; e < g.first[n+1]; e++ {
			if playable[n] && playable[g.to[e]] && !inner(n, e) {
				c.AddEdge(g.to[e], g.rewards[e])
				origins = append(origins, Move{n, e - g.first[n]})
			}
		}
	}
	for n := int32(Start); n < g.Nodes(); n++ {
		switch leaders[n] {
		case End:
			c.AddNode(g.kinds[n], g.odds[n])
			copyEdges(n)
		case n:
			c.AddNode(Max, nil)
			for _, member := range members[n] {
				copyEdges(member)
			}
		default:
			c.AddNode(Max, nil)
			c.AddEdge(leaders[n], 0)
			origins = append(origins, Move{})
		}
	}
	return &collapse{c, g, origins, inner}
}

// expand returns a cycle of the collapsed graph as one of the original.
func (c *collapse) expand(cycle []Move) (expanded []Move) {
	var exits []Move
	for _, move := range cycle {
		if origin := c.origins[c.graph.edgeOf(move)]; origin.Node != End {
			exits = append(exits, origin)
		}
	}
	for i, move := range exits {
		expanded = append(expanded, move)
		if from, to := c.original.to[c.original.edgeOf(move)], exits[(i+1)%len(exits)].Node; from != to {
			expanded = append(expanded, c.original.shortestPath(from, to, c.inner)...)
		}
	}
	return expanded
}

// idleComponents finds the maximal end components among the edges with no reward.
// It returns for each node the leader of its component, or End if it is in none.
func (g *Graph) idleComponents(m *dist.Meter, playable []bool) []int32 {
	leaders := make([]int32, g.Nodes())
	inside := g.nodesWhere(func(n int32) bool { return playable[n] })
	for _, n := range inside {
		leaders[n] = Start
	}
	idle := func(n, e int32) bool { return g.rewards[e] == 0 && leaders[g.to[e]] == leaders[n] }
	canStay := func(n int32) bool {
		stays := int32(0)
		for e := g.first[n]; e < g.first[n+1]; e++ {
			if idle(n, e) {
				stays++
			}
		}
		return stays == g.first[n+1]-g.first[n] || stays > 0 && g.kinds[n] != Chance
	}
	for {
		m.Spend(2, searchCost, g.Edges())
		split := make([]int32, g.Nodes())
		g.components(inside, idle, func(nodes []int32) {
			for _, n := range nodes {
				split[n] = nodes[0]
			}
		})
		leaders = split
		leaving := slices.DeleteFunc(slices.Clone(inside), canStay)
		if len(leaving) == 0 {
			return leaders
		}
		for _, n := range leaving {
			leaders[n] = End
		}
		inside = slices.DeleteFunc(inside, func(n int32) bool { return leaders[n] == End })
	}
}
