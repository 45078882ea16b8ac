package decision

import (
	"math/bits"
	"slices"
)

// evaluate finds the values of a policy that ends. Elimination suits a long, thin game and iteration a
// tangled one, and neither can be told beforehand, so the two take turns with more and more effort.
func (p *problem) evaluate(fixed policy) {
	for effort := 32; ; effort *= 4 {
		if p.eliminate(fixed, effort*p.graph.Edges()) || p.settle(fixed, effort) {
			return
		}
	}
}

// An equation gives a node's value from those of later nodes.
type equation struct {
	constant float64
	out      float64 // the chance of leaving the component before meeting a later node
	terms    []term
}

type term struct {
	place  int32 // in the order of elimination
	chance float64
}

// An elimination solves the components of a policy one by one. It never subtracts chances
// (Grassmann, Taksar and Heyman), so a game that ends only rarely loses no precision.
type elimination struct {
	*problem
	fixed   policy
	work    int     // multiplications that are left
	places  []int32 // by node: 1 more than its place in the component under way, or 0
	chances []float64
	present []uint64 // bits for the places in chances that are set
}

// eliminate is sparse Gaussian elimination. It reports whether it got there within so much work.
func (p *problem) eliminate(fixed policy, work int) bool {
	n := p.graph.Nodes()
	el := &elimination{p, fixed, work, make([]int32, n), make([]float64, n), make([]uint64, n/64+1)}
	p.meter.Spend(searchCost, p.graph.Edges())
	all := p.graph.nodesWhere(func(int32) bool { return true })
	p.graph.components(all, fixed.edges(p.graph), func(nodes []int32) {
		if el.work >= 0 {
			el.solve(nodes)
		}
	})
	return el.work >= 0
}

func (el *elimination) solve(nodes []int32) {
	const mostTerms = 1 << 23
	for i, n := range nodes {
		el.places[n] = int32(i) + 1
	}
	equations, terms := make([]equation, len(nodes)), 0
	for i, n := range nodes {
		before := el.work
		equations[i] = el.equationOf(n, equations)
		el.meter.Spend(2*sweepCost, before-el.work)
		if terms += len(equations[i].terms); el.work < 0 || terms > mostTerms {
			el.work = -1
			return
		}
	}
	for i, n := range slices.Backward(nodes) {
		value := equations[i].constant
		for _, t := range equations[i].terms {
			value += float64(t.chance * el.values[nodes[t.place]])
		}
		el.values[n], el.places[n] = value, 0
	}
}

// equationOf substitutes the equations of the earlier nodes into that of n.
func (el *elimination) equationOf(n int32, equations []equation) (eq equation) {
	g, self := el.graph, el.places[n]-1
	lowest, highest := self, self
	add := func(place int32, chance float64) {
		el.chances[place] += chance
		el.present[place/64] |= 1 << (place % 64)
		lowest, highest = min(lowest, place), max(highest, place)
	}
	follow := func(e int32, chance float64) {
		if place := el.places[g.to[e]]; place > 0 {
			add(place-1, chance)
			eq.constant += float64(chance * el.rewards[e])
		} else {
			eq.constant, eq.out = eq.constant+float64(chance*el.worth(e)), eq.out+chance
		}
	}
	if el.kinds[n] == Chance {
		for i, chance := range g.odds[n].Chances {
			follow(g.first[n]+int32(i), chance)
		}
	} else {
		follow(el.fixed[n], 1)
	}

	var onward float64
	for word := lowest / 64; word <= highest/64; word++ {
		for el.present[word] != 0 {
			place := word*64 + int32(bits.TrailingZeros64(el.present[word]))
			chance := el.chances[place]
			el.chances[place], el.present[word] = 0, el.present[word]&(el.present[word]-1)
			switch {
			case place > self:
				eq.terms, onward = append(eq.terms, term{place, chance}), onward+chance
			case place < self:
				earlier := &equations[place]
				eq.constant, eq.out = eq.constant+float64(chance*earlier.constant), eq.out+float64(chance*earlier.out)
				for _, t := range earlier.terms {
					add(t.place, float64(chance*t.chance))
				}
				el.work -= 1 + len(earlier.terms)
			}
		}
	}
	el.work -= int(highest-lowest) / 256

	leaving := max(eq.out+onward, underflow)
	eq.constant, eq.out = eq.constant/leaving, eq.out/leaving
	for i := range eq.terms {
		eq.terms[i].chance /= leaving
	}
	return eq
}
