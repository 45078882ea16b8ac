package decision

import "math"

// components calls visit for each strongly connected component that the roots reach by usable
// edges, after all that it leads to. Its nodes come in depth-first postorder, so that most
// edges lead to earlier ones. This is Tarjan's algorithm, with Pearce's single array.
func (g *Graph) components(roots []int32, usable edgeSet, visit func(nodes []int32)) {
	const done = math.MaxInt32
	type call struct{ node, edge, entered, waiting int32 }
	var (
		low     = make([]int32, g.Nodes()) // the earliest unfinished node that each reaches; 0 before it is entered
		calls   []call
		waiting []int32 // nodes that are finished while their component is not
		clock   int32
	)
	enter := func(n int32) {
		clock++
		low[n] = clock
		calls = append(calls, call{n, g.first[n], clock, int32(len(waiting))})
	}
	low[End] = done
	for _, root := range roots {
		if low[root] == 0 {
			enter(root)
		}
	search:
		for len(calls) > 0 {
			c := &calls[len(calls)-1]
			for n := c.node; c.edge < g.first[n+1]; c.edge++ {
				if usable != nil && !usable(n, c.edge) {
					continue
				}
				to := g.to[c.edge]
				if low[to] == 0 {
					enter(to)
					continue search
				}
				low[n] = min(low[n], low[to])
			}
			calls, waiting = calls[:len(calls)-1], append(waiting, c.node)
			if low[c.node] == c.entered {
				nodes := waiting[c.waiting:]
				for _, n := range nodes {
					low[n] = done
				}
				visit(nodes)
				waiting = waiting[:c.waiting]
			}
		}
	}
}

// nodesWhere returns the nodes, End aside, that pass a test.
func (g *Graph) nodesWhere(test func(n int32) bool) (nodes []int32) {
	for n := int32(End + 1); n < g.Nodes(); n++ {
		if test(n) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// cyclic reports whether a component has a cycle.
func (g *Graph) cyclic(nodes []int32) bool {
	if len(nodes) > 1 {
		return true
	}
	for e := g.first[nodes[0]]; e < g.first[nodes[0]+1]; e++ {
		if g.to[e] == nodes[0] {
			return true
		}
	}
	return false
}
