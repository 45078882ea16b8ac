package decision

import "math"

// An Acyclic is a graph with no cycle that is solved again and again, each time
// with other values at its leaves, the nodes that have no edges. Goroutines may share it.
type Acyclic struct {
	graph  *Graph
	Leaves []int32
	inner  []int32 // the other nodes, each after all that it leads to

	// The most that any path has of terms to round, and of rewards made positive.
	terms   int
	rewards float64
}

// NewAcyclic prepares g, and reports whether it has no cycle.
func NewAcyclic(g *Graph) (a *Acyclic, ok bool) {
	a, ok = &Acyclic{graph: g}, true
	terms, gathered := make([]int, g.Nodes()), make([]float64, g.Nodes())
	g.components([]int32{Start}, nil, func(nodes []int32) {
		n := nodes[0]
		ok = ok && !g.cyclic(nodes)
		to, rewards := g.From(n)
		if len(to) == 0 {
			a.Leaves = append(a.Leaves, n)
			return
		}
		a.inner = append(a.inner, n)
		for i := range to {
			terms[n] = max(terms[n], terms[to[i]]+len(to)+spareTerms)
			gathered[n] = max(gathered[n], gathered[to[i]]+math.Abs(float64(rewards[i])))
		}
	})
	a.terms, a.rewards = terms[Start], gathered[Start]
	return a, ok
}

// Solve fills in values, which has those of the leaves. Given a bound
// on the errors of those, it returns one for all.
func (a *Acyclic) Solve(values []float64, bound float64) float64 {
	g, size := a.graph, 0.0
	for _, n := range a.Leaves {
		size = max(size, math.Abs(values[n]))
	}
	for _, n := range a.inner {
		to, rewards := g.From(n)
		rewards = rewards[:len(to)]
		if g.kinds[n] == Chance {
			var mean float64
			for i, chance := range g.odds[n].Chances[:len(to)] {
				mean += float64(chance * (float64(rewards[i]) + values[to[i]]))
			}
			values[n] = mean
			continue
		}
		sign, best := g.kinds[n].Sign(), math.Inf(-1)
		for i, next := range to {
			if worth := sign * (float64(rewards[i]) + values[next]); worth > best {
				best = worth
			}
		}
		values[n] = sign * best
	}
	return bound + Rounding(a.terms, size+a.rewards+bound)
}
