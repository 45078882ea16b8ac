package secret

import (
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/solve/best"
	"example.com/fluke/internal/lab/solve/linear"
	"example.com/fluke/internal/lab/solve/nash"
)

// A solvedSubgame is how to play a subgame, and what the game is worth from its start.
type solvedSubgame struct {
	value  float64
	sure   [2]float64 // what each side's shares are proven to get, whatever the other does, less the value
	shares []float64

	exactValue  *big.Rat // nil if it is not known
	exactShares []*big.Rat

	tied   bool
	visits float64   // about how often best play starts it
	gained float64   // before it, added up over those visits
	worth  []float64 // by sequence: the rest of the goal, from the start of the subgame, as far as its side can tell
	chance []float64 // by sequence: that chance and the other side let it come up
}

// solve works back from the last subgames. Fractions are charged to a meter of their own, and given up when it runs out.
func (d *duel) solve() {
	var order []int32
	fractions, exact := d.Allowance(300_000_000), true
	next := func(i int32) []int32 { return d.subgames[i].next }
	model.Components(int32(len(d.subgames)), []int32{0}, next, func(component []int32) {
		order = append(order, component...)
		subgames := make([]*subgame, len(component))
		for i, index := range component {
			subgames[i] = d.subgames[index]
		}
		cyclic := len(component) > 1 || slices.Contains(subgames[0].next, component[0])
		if !cyclic {
			d.backUp(subgames[0])
		} else if !iterate(subgames, fewSweeps, d.backUp) {
			d.hasten(subgames)
			iterate(subgames, mostSweeps, d.backUp)
		}
		exact = exact && d.refine(fractions, subgames, cyclic)
		for side := range 2 {
			exact = d.prove(subgames, side, cyclic) && exact
		}
		for i := 0; i < len(subgames) && !exact; i++ {
			subgames[i].exactValue, subgames[i].exactShares = nil, nil
		}
	})
	d.subgames[0].visits = 1
	for _, index := range slices.Backward(order) {
		d.review(d.subgames[index])
	}
}

// payoffs returns those of a subgame, and the most that a play wins or loses.
func (d *duel) payoffs(s *subgame) (payoffs []float64, largest float64) {
	d.Meter.Spend(len(s.leaves)+16, 20)
	payoffs = make([]float64, len(s.leaves))
	for c, leaf := range s.leaves {
		gain, later := float64(leaf.gain), d.subgames[leaf.next].value
		payoffs[c], largest = leaf.odds.float*(gain+later), max(largest, math.Abs(gain)+math.Abs(later))
	}
	return payoffs, largest
}

// surePayoffs returns what a side is sure of in each cell, less the value of the subgame, and less all that rounding can do
// to that cell in a reply. So a tie that is thrown again costs next to nothing, and a rare way out of it is not drowned.
func (d *duel) surePayoffs(s *subgame, side int) []float64 {
	d.Meter.Spend(len(s.leaves)+16, 20)
	payoffs := make([]float64, len(s.leaves))
	for c, leaf := range s.leaves {
		next := d.subgames[leaf.next]
		gain, step, sure := float64(leaf.gain), next.value-s.value, next.sure[side]
		payoffs[c] = leaf.odds.float * (gain + step + sure - nash.Sign(side)*s.Rounding(math.Abs(gain)+math.Abs(step)+math.Abs(sure)))
	}
	return payoffs
}

// backUp solves a subgame in floats. It returns by how much its value has moved, as a multiple of what rounding might do.
func (d *duel) backUp(s *subgame) (moved float64) {
	payoffs, largest := d.payoffs(s)
	s.shares = s.Solve(d.Meter, payoffs, max(1e-9, 1e-13*largest))
	worth, old := s.Reply(payoffs, s.shares), s.value
	s.value = (worth[nash.Player] + worth[nash.Opponent]) / 2
	return math.Abs(s.value-old) / (math.Abs(worth[nash.Player]-worth[nash.Opponent]) + s.Rounding(max(largest, 1)))
}

const fewSweeps, mostSweeps = 200, 1 << 20

// iterate updates a cycle of subgames until none has moved by more than 1. It reports false if they drift, or need more sweeps.
func iterate(subgames []*subgame, sweeps int, update func(*subgame) (moved float64)) (settled bool) {
	checked := math.Inf(1)
	for sweep, check := 1, 256+4*len(subgames); sweep < sweeps; sweep++ {
		most := 0.0
		for _, s := range subgames {
			most = max(most, update(s))
		}
		if most <= 1 {
			return true
		}
		if sweep == check {
			if most > checked*max(0.45, 1-float64(sweep)/1e5) {
				break
			}
			checked, check = most, 2*check
		}
	}
	return false
}

// hasten is Newton's method for a cycle whose values only creep (Pollatschek and Avi-Itzhak). It gives the subgames what they
// are worth if both sides keep to their shares, and solves them again. It may go astray, which prove then finds.
func (d *duel) hasten(subgames []*subgame) {
	const mostSteps, mostWork = 200, 1 << 24
	const leak = 1e-13 // a chance of stopping for the present value, which subgames then keep where both sides stall
	places := map[*subgame]int32{}
	for i, s := range subgames {
		places[s] = int32(i)
	}
	for range mostSteps {
		rows, successors, values := make([]linear.FloatRow, len(subgames)), make([][]int32, len(subgames)), make([]float64, len(subgames))
		for i, s := range subgames {
			reach := s.Reach(s.shares)
			values[i], rows[i].Leaving = leak*s.value, leak
			for c, leaf := range s.leaves {
				next, chance := d.subgames[leaf.next], leaf.odds.float*reach[s.Cells[c][0]]*reach[s.Cells[c][1]]
				values[i] += chance * float64(leaf.gain)
				if place, stays := places[next]; stays {
					rows[i].Cols, rows[i].Chances = append(rows[i].Cols, place), append(rows[i].Chances, chance)
				} else {
					values[i], rows[i].Leaving = values[i]+chance*next.value, rows[i].Leaving+chance
				}
			}
			successors[i] = slices.Compact(slices.Sorted(slices.Values(rows[i].Cols)))
		}
		free := d.Meter.Scope()
		order := linear.Plan(d.Meter, successors, mostWork)
		if order != nil {
			order.Factor(d.Meter, rows).Values(values)
		}
		if free(); order == nil || slices.ContainsFunc(values, func(v float64) bool { return !(math.Abs(v) < 1<<62) }) {
			return
		}
		settled := true
		for i, s := range subgames {
			settled, s.value = settled && math.Abs(values[i]-s.value) < 1e-8*max(1, math.Abs(s.value)), values[i]
		}
		for _, s := range subgames {
			d.backUp(s)
		}
		if settled {
			return
		}
	}
}

// prove finds what a side's shares are sure to get, by the other's best reply. It reports whether it has left the shares as they were.
//
// Round a cycle, the side pays a toll for each subgame. Values that then fall no further are ones which, without the toll, every
// subgame improves on. So a reply that ends the game gets no more than they say, and one that does not loses without limit.
//
// They do not settle if the other side can stall, as when it can always match a throw. The side then aims a margin short of
// the values. That makes a tie worse for it than going on, and so it chooses shares that end the game, if only rarely.
// Where no small margin will do, the value rests on who is blamed for a game without end, and there is none.
func (d *duel) prove(subgames []*subgame, side int, cyclic bool) (same bool) {
	if s := subgames[0]; !cyclic {
		s.sure[side] = s.Reply(d.surePayoffs(s, side), s.shares)[1-side]
		return true
	}
	sign := nash.Sign(side)
	var rate, stakes, doubt, margin float64 // the doubt is that of the subgames after the cycle
	for _, s := range subgames {
		_, largest := d.payoffs(s)
		rate, stakes = max(rate, 2*s.Rounding(1)), max(stakes, largest, 1)
		for _, next := range s.next {
			doubt = max(doubt, math.Abs(d.subgames[next].sure[side]))
		}
	}
	toll := rate * stakes
	update := func(s *subgame) (fallen float64) {
		payoffs := d.surePayoffs(s, side)
		old, got := s.sure[side], s.Reply(payoffs, s.shares)[1-side]
		if margin > 0 {
			shares := s.Solve(d.Meter, payoffs, margin/64)
			if better := s.Reply(payoffs, shares)[1-side]; sign*(better-got) > toll/4 { // shares that only tie may stall again
				got = better
				for _, set := range s.Sets {
					if set.Side == side {
						copy(s.shares[set.First:set.End], shares[set.First:])
					}
				}
			}
		}
		s.sure[side] = got - sign*toll
		return sign * (old - s.sure[side]) / (toll / 4)
	}
	// With a margin nothing need fall far, so a larger margin serves better than more sweeps. Every other try is graded.
	for sweeps, graded := mostSweeps, false; !iterate(subgames, sweeps, update); sweeps, graded = mostSweeps/128, !graded {
		if margin = max(2*margin, 1e-9*stakes); margin > wantedBound*stakes {
			budget.Must(d.standoff(subgames))
		}
		toll = rate * (doubt + margin) // A rare way out may gain only the square of the margin in each round.
		for _, s := range subgames {
			s.sure[side] = -sign * (doubt + margin)
		}
		if graded {
			grade(subgames, update, func(s *subgame, share float64) { s.sure[side] = -sign * (doubt + share*margin) })
		}
	}
	return margin == 0
}

// grade suits a standoff whose end is several steps away, each of which must gain something too.
// The sooner an update shows that a subgame gains, the smaller is the share of the margin at which it then aims.
func grade(subgames []*subgame, update func(*subgame) (fallen float64), aim func(s *subgame, share float64)) {
	waiting, rank := slices.Clone(subgames), 0
	for before := -1; before < rank; {
		before = rank
		waiting = slices.DeleteFunc(waiting, func(s *subgame) (gains bool) {
			if gains = update(s) < -1; gains {
				rank++
				aim(s, float64(rank)/float64(len(subgames)))
			}
			return gains
		})
	}
}

// refine finds the fractions of some subgames, and reports whether it could.
// For a cycle it guesses the values, and checks that they give themselves.
func (d *duel) refine(m *budget.Meter, subgames []*subgame, cyclic bool) bool {
	const mostBits = 2000
	shares, refined := make([][]*big.Rat, len(subgames)), true
	for _, s := range subgames {
		if cyclic {
			s.exactValue = nash.Simplest(s.value, 1e-11*max(1, math.Abs(s.value)))
		}
	}
	afforded := best.Affords(func() {
		for i := 0; i < len(subgames) && refined; i++ {
			s := subgames[i]
			m.Expect(len(s.leaves), nash.Cost(certain))
			payoffs, known := make([]*big.Rat, len(s.leaves)), map[leaf]*big.Rat{}
			for c, leaf := range s.leaves {
				if payoffs[c] = known[leaf]; payoffs[c] == nil {
					payoff := new(big.Rat).SetInt64(leaf.gain)
					m.Spend(nash.Cost(payoff.Mul(payoff.Add(payoff, d.subgames[leaf.next].exactValue), leaf.odds.exact)))
					payoffs[c], known[leaf] = payoff, payoff
				}
			}
			value, exact := s.Refine(m, payoffs, s.shares)
			refined = value != nil && value.Denom().BitLen() <= mostBits && (!cyclic || value.Cmp(s.exactValue) == 0)
			s.exactValue, shares[i] = value, exact
		}
	})
	if !afforded || !refined {
		return false
	}
	for i, s := range subgames {
		s.exactShares = shares[i]
		s.value, _ = s.exactValue.Float64()
		for sequence, share := range s.exactShares {
			s.shares[sequence], _ = share.Float64()
		}
	}
	return true
}

// review works out what each option of a subgame is worth, and passes its visits on.
func (d *duel) review(s *subgame) {
	const slip = 1e-6
	payoffs, _ := d.payoffs(s)
	chances, reach := make([]float64, len(s.leaves)), s.Reach(s.shares)
	for c, leaf := range s.leaves {
		chances[c] = leaf.odds.float
		next, chance := d.subgames[leaf.next], chances[c]*reach[s.Cells[c][0]]*reach[s.Cells[c][1]]
		next.visits, next.gained = next.visits+chance*s.visits, next.gained+chance*(s.gained+s.visits*float64(leaf.gain))
	}
	if len(s.Sets) == 0 {
		return
	}
	s.tied, s.worth, s.chance = !s.Unique(payoffs, s.shares), s.Reply(payoffs, s.shares), s.Reply(chances, s.shares)

	// Where the other side's shares never lead, it has slipped, and any slip is taken to be as likely as another.
	slipping := slices.Clone(s.shares)
	for i := range slipping {
		slipping[i] = max(slipping[i], slip)
	}
	worth, chance := s.Reply(payoffs, slipping), s.Reply(chances, slipping)
	for i, c := range s.chance {
		if s.worth[i] /= c; c == 0 {
			s.worth[i] = worth[i] / max(chance[i], math.SmallestNonzeroFloat64)
		}
	}
}

// outlook implements solved.
func (d *duel) outlook(knowledge int32) *outlook {
	at, known := d.places[knowledge]
	if !known {
		panic("secret: no way of playing comes to this choice")
	}
	s := d.subgames[at.subgame]
	set, sequences := s.sets[at.set], s.Sets[at.set]
	options := d.Offer(d.Point(set.states[0]).Choose, d.Row(set.states[0]).Fan, 0)
	top := s.worth[sequences.Best(s.worth)]
	for i := sequences.First; i < sequences.End; i++ {
		o := &options[i-sequences.First]
		o.Value, o.Best = s.worth[i]-float64(set.gain), math.Abs(s.worth[i]-top) <= wantedBound*max(1, math.Abs(top))
		if o.Share, o.ExactShare = s.shares[i], nil; s.exactShares != nil {
			o.ExactShare = s.exactShares[i]
		}
		// An option that is taken at a first choice, which is sure to come up, is worth what the subgame is.
		if s.exactValue != nil && o.Share > 0 && math.Abs(s.chance[i]-1) < 1e-12 && sequences.Parent <= nash.Opponent {
			o.Exact = new(big.Rat).Sub(s.exactValue, big.NewRat(set.gain, 1))
		}
	}
	return &outlook{set.states, options, s.tied}
}

// situations implements solved. Against an opponent, an option that ties may still give a secret away.
func (d *duel) situations() (all []situation, withTies bool) {
	afresh := make([]bool, len(d.subgames))
	for index, s := range d.subgames {
		for _, next := range s.next {
			afresh[next] = afresh[next] || int(next) > index && (afresh[index] || len(s.Sets) > 0)
		}
		reach := s.Reach(s.shares)
		for i, set := range s.Sets {
			if reach[set.Parent] == 0 {
				continue
			}
			found := situation{knowledge: s.sets[i].memory, visits: s.visits * reach[set.Parent] * s.chance[set.First], gained: float64(s.sets[i].gain)}
			if found.seen, found.afresh = d.memories.path(found.knowledge), afresh[index]; s.visits > 0 {
				found.gained += s.gained / s.visits
			}
			all = append(all, found)
		}
	}
	return all, false
}
