package decision

import (
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/solve/linear"
)

// Refine works out as fractions the values of the roots, which must be playable, and of all that best play
// reaches from them. Ties among those are then true ties. If the meter halts it, s is as it was.
// The error is a *CycleError with both gains and losses, which floats could not weigh.
func (s *Solution) Refine(m *dist.Meter, roots []int32) error {
	g := s.graph
	r := &refiner{
		graph: g, meter: m, mayNotEnd: s.inbound != nil, part: newPart(g),
		values: make([]*big.Rat, g.Nodes()), best: slices.Clone(s.best), picks: slices.Clone(s.picks),
	}
	r.values[End] = new(big.Rat)
	var components [][]int32
	g.components(roots, func(_, e int32) bool { return s.best[e] }, func(nodes []int32) {
		r.left += len(nodes)
		m.Expect(r.left, fractionCost(1))
		components = append(components, slices.Clone(nodes))
	})
	for _, nodes := range components {
		if err := r.component(nodes); err != nil {
			return err
		}
		// Fractions only get longer toward the start, so hopeless work shows early.
		r.left -= len(nodes)
		m.Expect(r.left, fractionCost(words(r.values[nodes[0]])))
		m.Hold(len(nodes) * (128 + 16*words(r.values[nodes[0]])))
	}
	s.fractions, s.best = r.values, r.best
	s.breakTies()
	return nil
}

// fractionCost is the steps that it takes to bring a fraction of so many words to lowest terms.
func fractionCost(words int) int { return 400 + 200*words + 4*words*words }

func words(x *big.Rat) int { return len(x.Denom().Bits()) }

// A refiner is policy iteration over the rationals, among the edges that may be best.
type refiner struct {
	graph     *Graph
	meter     *dist.Meter
	mayNotEnd bool
	part      *part
	left      int // nodes

	values []*big.Rat
	best   []bool
	picks  policy
}

func (r *refiner) component(nodes []int32) error {
	if r.graph.cyclic(nodes) {
		if err := r.iterate(nodes); err != nil {
			return err
		}
	} else if n := nodes[0]; r.graph.kinds[n] == Chance {
		r.backUp(n)
	} else {
		r.improve(n)
		r.backUp(n)
	}
	for _, n := range nodes {
		for e := r.graph.first[n]; e < r.graph.first[n+1] && r.graph.kinds[n] != Chance; e++ {
			r.best[e] = r.best[e] && (e == r.picks[n] || r.compare(r.worth(e), r.values[n]) == 0)
		}
	}
	return nil
}

func (r *refiner) iterate(nodes []int32) error {
	r.part.load(nodes)
	local := r.part.graph
	all := local.nodesWhere(func(int32) bool { return true })
	picks := make(policy, local.Nodes())
	for {
		for _, n := range all {
			whole := r.part.nodes[n]
			picks[n] = local.first[n] + r.picks[whole] - r.graph.first[whole]
		}
		if r.mayNotEnd {
			if ways := local.waysOut(local.inbound(), picks.edges(local), false); slices.Contains(ways, none) {
				return r.part.faultInWhole(local.stuck(ways, picks, Unbounded))
			}
		}
		local.components(all, picks.edges(local), func(tied []int32) {
			if len(tied) == 1 && !r.leadsToItself(r.part.nodes[tied[0]]) {
				r.backUp(r.part.nodes[tied[0]])
			} else {
				r.solve(r.part.inWhole(tied))
			}
		})
		if !r.improveAll(nodes, Min) && !r.improveAll(nodes, Max) {
			return nil
		}
	}
}

func (r *refiner) leadsToItself(n int32) bool {
	return r.graph.kinds[n] == Chance && r.graph.cyclic([]int32{n})
}

func (r *refiner) improveAll(nodes []int32, kind Kind) (switched bool) {
	for _, n := range nodes {
		if r.graph.kinds[n] == kind && r.improve(n) {
			switched = true
		}
	}
	return switched
}

// improve switches node n to its best edge, and reports whether that is better than the one it had.
func (r *refiner) improve(n int32) (switched bool) {
	g := r.graph
	for e, had := g.first[n], r.picks[n]; e < g.first[n+1]; e++ {
		if r.best[e] && e != had && r.compare(r.worth(e), r.worth(r.picks[n])) == int(g.kinds[n].Sign()) {
			r.picks[n], switched = e, true
		}
	}
	return switched
}

func (r *refiner) compare(x, y *big.Rat) int {
	r.meter.Spend(dist.LookupCost + words(x) + words(y))
	if x.Denom().Cmp(y.Denom()) == 0 {
		return x.Num().Cmp(y.Num())
	}
	r.meter.Spend(2, words(x), words(y))
	return x.Cmp(y)
}

func (r *refiner) worth(e int32) *big.Rat {
	value := r.values[r.graph.to[e]]
	if r.graph.rewards[e] == 0 {
		return value
	}
	r.meter.Spend(fractionCost(words(value)))
	return new(big.Rat).Add(value, big.NewRat(r.graph.rewards[e], 1))
}

// backUp works out the value of node n from those of the nodes that it leads to.
func (r *refiner) backUp(n int32) {
	if r.graph.kinds[n] != Chance {
		r.values[n] = r.worth(r.picks[n])
		return
	}
	sum, odds := newSum(r.meter), r.graph.odds[n]
	to, rewards := r.graph.From(n)
	for i, weight := range odds.Weights {
		sum.add(weight, r.values[to[i]])
		sum.addWhole(weight, rewards[i])
	}
	r.values[n] = r.fraction(sum.num, sum.den.Mul(sum.den, odds.Total))
}

func (r *refiner) fraction(num, den *big.Int) *big.Rat {
	r.meter.Spend(fractionCost(len(den.Bits())))
	return new(big.Rat).SetFrac(num, den)
}

// solve works out the values of nodes that lead to each other under the picks.
// Only the Chance nodes are unknowns, since each of the others just passes on to one of them.
func (r *refiner) solve(nodes []int32) {
	g := r.graph
	var unknowns []int32
	columns := make(map[int32]int32, len(nodes))
	for _, n := range nodes {
		if columns[n], r.values[n] = none, nil; g.kinds[n] == Chance {
			columns[n], unknowns = int32(len(unknowns)), append(unknowns, n)
		}
	}
	rows, constants, common := make([]linear.Row, len(unknowns)), make([]*sum, len(unknowns)), newSum(r.meter)
	for i, n := range unknowns {
		rows[i], constants[i] = r.row(n, columns)
		common.widen(constants[i].den)
	}
	scaled := make([]*big.Int, len(unknowns))
	for i, constant := range constants {
		constant.widen(common.den)
		scaled[i] = constant.num
	}
	system := linear.NewSystem(r.meter, rows)
	if system.Cost(0, len(rows)) >= r.meter.Left() {
		dist.Must(dist.ErrTooLong)
	}
	nums, det := system.Values(scaled)
	common.den.Mul(common.den, det)
	for i, n := range unknowns {
		r.values[n] = r.fraction(nums[i], common.den)
	}
	var passOn func(n int32)
	passOn = func(n int32) {
		if r.values[n] == nil {
			passOn(g.to[r.picks[n]])
			r.backUp(n)
		}
	}
	for _, n := range nodes {
		passOn(n)
	}
}

// row returns the equation of a Chance node: the weights of the unknowns, and the weighted sum of all else.
func (r *refiner) row(n int32, columns map[int32]int32) (linear.Row, *sum) {
	g := r.graph
	row, constant, places := linear.Row{Total: g.odds[n].Total}, newSum(r.meter), map[int32]int{}
	for i, weight := range g.odds[n].Weights {
		e := g.first[n] + int32(i)
		for ; columns[g.to[e]] == none; e = r.picks[g.to[e]] {
			constant.addWhole(weight, g.rewards[e])
		}
		constant.addWhole(weight, g.rewards[e])
		column, unknown := columns[g.to[e]]
		switch place, repeated := places[column]; {
		case !unknown:
			constant.add(weight, r.values[g.to[e]])
		case repeated:
			row.Weights[place] = new(big.Int).Add(row.Weights[place], weight)
		default:
			places[column], row.Cols, row.Weights = len(row.Cols), append(row.Cols, column), append(row.Weights, weight)
		}
	}
	return row, constant
}
