package decision

import (
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
)

// none marks a node that has no edge in a policy.
const none = -1

// waysOut searches back from End along usable edges, and returns for each node an edge that
// brings it nearer, or none. If forced, a Max or Min node has a way out only when all its edges do.
func (g *Graph) waysOut(in *inbound, usable edgeSet, forced bool) policy {
	ways, missing := make(policy, g.Nodes()), make([]int32, g.Nodes())
	for n := range g.Nodes() {
		ways[n], missing[n] = none, 1
		if forced && g.kinds[n] != Chance {
			missing[n] = g.first[n+1] - g.first[n]
		}
	}
	ways[End] = 0
	for queue, i := append(make([]int32, 0, g.Nodes()), End), 0; i < len(queue); i++ {
		for _, e := range in.into(queue[i]) {
			if usable == nil || usable(e.from, e.edge) {
				if missing[e.from]--; missing[e.from] == 0 {
					ways[e.from], queue = e.edge, append(queue, e.from)
				}
			}
		}
	}
	return ways
}

// alwaysEnds reports whether every policy ends.
func (g *Graph) alwaysEnds() bool {
	// If most edges lead to earlier nodes, two sweeps usually show it, which is much quicker than a search.
	ends, left := make([]bool, g.Nodes()), g.Nodes()-1
	ends[End] = true
	for range 2 {
		for n := int32(Start); n < g.Nodes(); n++ {
			to, _ := g.From(n)
			isChance := g.kinds[n] == Chance
			// A Chance node needs one edge that ends, and any other node none that does not.
			if !ends[n] && slices.ContainsFunc(to, func(to int32) bool { return ends[to] == isChance }) == isChance {
				ends[n], left = true, left-1
			}
		}
	}
	return left == 0 || !slices.Contains(g.waysOut(g.inbound(), nil, true), none)
}

// playable returns the nodes that the player can reach from Start while staying sure to end.
func (g *Graph) playable(m *dist.Meter, in *inbound) ([]bool, error) {
	alive, options := make([]bool, g.Nodes()), make([]int32, g.Nodes())
	for n := range g.Nodes() {
		alive[n], options[n] = true, 1
		if g.kinds[n] != Chance {
			options[n] = g.first[n+1] - g.first[n]
		}
	}
	safe := func(n, e int32) bool { return alive[n] && alive[g.to[e]] }
	for alive[Start] {
		m.Spend(searchCost, g.Edges())
		ways := g.waysOut(in, safe, false)
		doomed := g.nodesWhere(func(n int32) bool { return alive[n] && ways[n] == none })
		if len(doomed) == 0 {
			reached := make([]bool, g.Nodes())
			reached[End] = true
			g.components([]int32{Start}, safe, func(nodes []int32) {
				for _, n := range nodes {
					reached[n] = true
				}
			})
			return reached, nil
		}
		for _, n := range doomed {
			alive[n] = false
		}
		for i := 0; i < len(doomed); i++ {
			for _, e := range in.into(doomed[i]) {
				if options[e.from]--; options[e.from] == 0 && alive[e.from] {
					alive[e.from], doomed = false, append(doomed, e.from)
				}
			}
		}
	}
	ways := g.waysOut(in, nil, false)
	return nil, g.stuck(ways, g.staying(ways), Trapped)
}
