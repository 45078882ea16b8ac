package decision

import (
	"maps"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/solve/linear"
)

// Refine works out as fractions the values of the roots, which must be playable, and of all that best play
// reaches from them. Ties among those are then true ties. If the meter halts it, s is as it was.
// The error is a *CycleError with both gains and losses, which floats could not weigh.
func (s *Solution) Refine(m *budget.Meter, roots []int32) error {
	r := &refiner{
		Solution: s, meter: m, component: component{graph: s.graph, meter: m},
		exact: map[int32]*big.Rat{}, switched: map[int32]int{}, worse: map[Move]bool{},
	}
	maps.Copy(r.exact, s.fractions)
	left := s.reach() - len(s.fractions) // at least
	var err error
	model.Components(s.graph.Len(), roots, r.candidates, func(states []int32) {
		if err != nil || s.fractions[states[0]] != nil {
			return
		}
		m.Expect(max(left, len(states)), fractionCost(1))
		if err = r.solveComponent(states); err == nil {
			// Fractions only get longer toward the start, so hopeless work shows early.
			left = max(0, left-len(states))
			m.Expect(left, fractionCost(words(r.exact[states[0]])))
			m.Hold(len(states) * (160 + 16*words(r.exact[states[0]])))
		}
	})
	if err != nil {
		return err
	}
	maps.Copy(r.worse, s.beaten)
	s.fractions, s.beaten = r.exact, r.worse
	if len(s.beaten) > 0 {
		s.pickAll()
		s.visits = nil
	}
	return nil
}

// fractionCost is the steps that it takes to bring a fraction of so many words to lowest terms.
func fractionCost(words int) int { return 400 + 200*words + 4*words*words }

func words(x *big.Rat) int { return len(x.Denom().Bits()) }

// A refiner is policy iteration over the rationals, among the edges that may be best. It only reads its Solution.
type refiner struct {
	*Solution
	meter     *budget.Meter
	component component

	exact    map[int32]*big.Rat
	switched map[int32]int // the picks that differ from the solution's
	worse    map[Move]bool
}

// candidates returns the ends of the edges that may be best.
func (r *refiner) candidates(n int32) (next []int32) {
	if r.fractions[n] != nil {
		return nil
	}
	if !r.Tied(n) {
		return r.followed(n)
	}
	for edge, to := range r.graph.Next(n) {
		if r.Best(n, edge) {
			next = append(next, to)
		}
	}
	return next
}

// taken returns the edge that a Max or Min state takes for now.
func (r *refiner) taken(n int32) Move {
	edge, switched := r.switched[n]
	if !switched {
		edge = r.Pick(n)
	}
	return Move{n, int32(edge)}
}

// rivals returns the other edges of a state that may be best.
func (r *refiner) rivals(n int32) []Move {
	if !r.Tied(n) {
		return nil
	}
	return r.graph.moves(n, func(move Move) bool { return move != r.taken(n) && r.Best(n, int(move.Edge)) })
}

func (r *refiner) solveComponent(states []int32) error {
	if r.graph.Cyclic(states) {
		if err := r.iterate(states); err != nil {
			return err
		}
	} else {
		r.improve(states[0])
		r.backUp(states[0])
	}
	for _, n := range states {
		for _, move := range r.rivals(n) {
			if r.compare(r.worth(move), r.exact[n]) != 0 {
				r.worse[move] = true
			}
		}
	}
	return nil
}

func (r *refiner) iterate(states []int32) error {
	r.component.load(states)
	local, outside := r.component.subgraph(), int32(len(states))
	all, picks := local.statesWhere(func(i int32) bool { return i != outside }), make(policy, local.Len())
	for {
		for i, n := range states {
			picks[i] = r.taken(n).Edge
		}
		if r.inbound != nil {
			if ways := local.waysOut(local.inbound(), picks.edges(local), false); slices.Contains(ways, none) {
				return r.component.inStates(local.stuck(ways, picks, Unbounded))
			}
		}
		local.components(all, picks.edges(local), func(places []int32) {
			if places[0] == outside {
				return
			}
			knot := make([]int32, len(places))
			for i, place := range places {
				knot[i] = states[place]
			}
			if len(knot) > 1 || r.graph.kind(knot[0]) == model.Chance && r.graph.Cyclic(knot) {
				r.solve(knot)
			} else {
				r.backUp(knot[0])
			}
		})
		if !r.improveAll(states, model.Min) && !r.improveAll(states, model.Max) {
			return nil
		}
	}
}

func (r *refiner) improveAll(states []int32, kind model.Kind) (switched bool) {
	for _, n := range states {
		if r.graph.kind(n) == kind && r.improve(n) {
			switched = true
		}
	}
	return switched
}

// improve switches a state to its best edge, and reports whether that is better than the one it had.
func (r *refiner) improve(n int32) (switched bool) {
	for _, move := range r.rivals(n) {
		if r.compare(r.worth(move), r.worth(r.taken(n))) == int(r.graph.kind(n).Sign()) {
			r.switched[n], switched = int(move.Edge), true
		}
	}
	return switched
}

func (r *refiner) compare(x, y *big.Rat) int {
	r.meter.Spend(budget.LookupCost + words(x) + words(y))
	if x.Denom().Cmp(y.Denom()) == 0 {
		return x.Num().Cmp(y.Num())
	}
	r.meter.Spend(2, words(x), words(y))
	return x.Cmp(y)
}

func (r *refiner) worth(move Move) *big.Rat {
	value, reward := r.exact[r.graph.end(move)], r.graph.reward(move)
	if reward == 0 {
		return value
	}
	r.meter.Spend(fractionCost(words(value)))
	return new(big.Rat).Add(value, big.NewRat(reward, 1))
}

// backUp works out the value of a state from those of the states that it leads to.
func (r *refiner) backUp(n int32) {
	row := r.graph.Row(n)
	if row.Kind != model.Chance {
		r.exact[n] = r.worth(r.taken(n))
		return
	}
	sum := newSum(r.meter)
	for i, weight := range row.Weights {
		sum.add(weight, r.exact[row.To[i]])
		sum.addWhole(weight, row.Reward(i))
	}
	if len(row.To) > 0 {
		sum.den.Mul(sum.den, row.Total)
	}
	r.exact[n] = r.fraction(sum.num, sum.den)
}

func (r *refiner) fraction(num, den *big.Int) *big.Rat {
	r.meter.Spend(fractionCost(len(den.Bits())))
	return new(big.Rat).SetFrac(num, den)
}

// solve works out the values of states that lead to each other under the picks.
// Only the Chance states are unknowns, since each of the others just passes on to one of them.
func (r *refiner) solve(states []int32) {
	var unknowns []int32
	columns := make(map[int32]int32, len(states))
	for _, n := range states {
		if columns[n], r.exact[n] = none, nil; r.graph.kind(n) == model.Chance {
			columns[n], unknowns = int32(len(unknowns)), append(unknowns, n)
		}
	}
	rows, constants, common := make([]linear.Row, len(unknowns)), make([]*sum, len(unknowns)), newSum(r.meter)
	for i, n := range unknowns {
		rows[i], constants[i] = r.equation(n, columns)
		common.widen(constants[i].den)
	}
	scaled := make([]*big.Int, len(unknowns))
	for i, constant := range constants {
		constant.widen(common.den)
		scaled[i] = constant.num
	}
	system := linear.NewSystem(r.meter, rows)
	if system.Cost(0, len(rows)) >= r.meter.Left() {
		budget.Must(budget.ErrTooLong)
	}
	nums, det := system.Values(scaled)
	common.den.Mul(common.den, det)
	for i, n := range unknowns {
		r.exact[n] = r.fraction(nums[i], common.den)
	}
	var passOn func(n int32)
	passOn = func(n int32) {
		if r.exact[n] == nil {
			passOn(r.graph.end(r.taken(n)))
			r.backUp(n)
		}
	}
	for _, n := range states {
		passOn(n)
	}
}

// equation returns that of a Chance state: the weights of the unknowns, and the weighted sum of all else.
func (r *refiner) equation(n int32, columns map[int32]int32) (linear.Row, *sum) {
	g, odds := r.graph, r.graph.Row(n)
	row, constant, places := linear.Row{Total: odds.Total}, newSum(r.meter), map[int32]int{}
	for i, weight := range odds.Weights {
		move := Move{n, int32(i)}
		for ; columns[g.end(move)] == none; move = r.taken(g.end(move)) {
			constant.addWhole(weight, g.reward(move))
		}
		constant.addWhole(weight, g.reward(move))
		column, unknown := columns[g.end(move)]
		switch place, repeated := places[column]; {
		case !unknown:
			constant.add(weight, r.exact[g.end(move)])
		case repeated:
			row.Weights[place] = new(big.Int).Add(row.Weights[place], weight)
		default:
			places[column], row.Cols, row.Weights = len(row.Cols), append(row.Cols, column), append(row.Weights, weight)
		}
	}
	return row, constant
}

// A sum is a fraction that is not brought to lowest terms after each addition, which would cost most of the time.
type sum struct {
	num, den   *big.Int
	meter      *budget.Meter
	term, rest big.Int
}

func newSum(m *budget.Meter) *sum { return &sum{num: new(big.Int), den: big.NewInt(1), meter: m} }

// add adds weight times x.
func (s *sum) add(weight *big.Int, x *big.Rat) {
	if x.Sign() != 0 {
		s.widen(x.Denom())
		s.num.Add(s.num, s.term.Mul(s.rest.Mul(&s.term, weight), x.Num()))
	}
}

// addWhole adds weight times n.
func (s *sum) addWhole(weight *big.Int, n int64) {
	if n != 0 {
		s.meter.Spend(2*budget.LookupCost + len(s.den.Bits())*len(weight.Bits()))
		s.num.Add(s.num, s.term.Mul(s.rest.Mul(s.term.SetInt64(n), weight), s.den))
	}
}

// widen makes the denominator a multiple of den, and leaves their quotient in term.
func (s *sum) widen(den *big.Int) {
	ours, theirs := len(s.den.Bits()), len(den.Bits())
	s.meter.Spend(4*budget.LookupCost + 3*theirs*(1+max(ours-theirs, theirs-ours)))
	if s.term.QuoRem(s.den, den, &s.rest); s.rest.Sign() == 0 {
		return
	}
	s.meter.Spend(fractionCost(theirs))
	shared := new(big.Int).GCD(nil, nil, den, &s.rest)
	s.term.Quo(s.den, shared)
	s.rest.Quo(den, shared)
	s.num.Mul(s.num, &s.rest)
	s.den.Mul(s.den, &s.rest)
}
