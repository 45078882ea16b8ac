package secret

import (
	"errors"
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/solve/nash"
)

// A solvedStage is how to play a stage, and what the game is worth from its start.
type solvedStage struct {
	value  float64
	sure   [2]float64 // what each side's shares are proven to get, whatever the other does
	shares []float64

	exactValue  *big.Rat // nil if it is not known
	exactShares []*big.Rat

	tied   bool
	visits float64   // about how often best play starts it
	gained float64   // before it, added up over those visits
	worth  []float64 // by sequence: the rest of the goal, from the start of the stage, as far as its side can tell
	chance []float64 // by sequence: that chance and the other side let it come up
}

// solve works back from the last stages. Fractions are charged to a meter of their own, and given up when it runs out.
func (d *duel) solve(fractions *dist.Meter) {
	var order []int32
	exact := true
	next := func(i int32) []int32 { return d.stages[i].next }
	model.Components(int32(len(d.stages)), []int32{0}, next, func(component []int32) {
		order = append(order, component...)
		stages := make([]*stage, len(component))
		for i, index := range component {
			stages[i] = d.stages[index]
		}
		cyclic := len(component) > 1 || slices.Contains(stages[0].next, component[0])
		if !cyclic {
			d.backUp(stages[0])
		} else if !iterate(stages, d.backUp) {
			dist.Must(d.standoff(stages))
		}
		exact = exact && d.refine(fractions, stages, cyclic)
		for side := range 2 {
			exact = d.prove(stages, side, cyclic) && exact
		}
		for i := 0; i < len(stages) && !exact; i++ {
			stages[i].exactValue, stages[i].exactShares = nil, nil
		}
	})
	d.stages[0].visits = 1
	for _, index := range slices.Backward(order) {
		d.review(d.stages[index])
	}
}

// payoffs returns those of a stage, given what the stages after it are worth, and the most that a play wins or loses.
func (d *duel) payoffs(s *stage, worth func(*stage) float64) (payoffs []float64, largest float64) {
	d.meter.Spend(len(s.leaves)+16, 20)
	payoffs = make([]float64, len(s.leaves))
	for c, leaf := range s.leaves {
		gain, later := float64(leaf.gain), worth(d.stages[leaf.next])
		payoffs[c], largest = leaf.odds.float*(gain+later), max(largest, math.Abs(gain)+math.Abs(later))
	}
	return payoffs, largest
}

func valueOf(s *stage) float64 { return s.value }

// backUp solves a stage in floats. It returns by how much its value has moved, as a multiple of what rounding might do.
func (d *duel) backUp(s *stage) (moved float64) {
	payoffs, largest := d.payoffs(s, valueOf)
	s.shares = s.Solve(d.meter, payoffs, max(1e-9, 1e-13*largest))
	worth, old := s.Reply(payoffs, s.shares), s.value
	s.value = (worth[nash.Player] + worth[nash.Opponent]) / 2
	return math.Abs(s.value-old) / (math.Abs(worth[nash.Player]-worth[nash.Opponent]) + s.Rounding(max(largest, 1)))
}

// iterate updates a cycle of stages until none has moved by more than 1. It reports false if they drift instead.
func iterate(stages []*stage, update func(*stage) (moved float64)) (settled bool) {
	const mostSweeps = 1 << 20
	checked := math.Inf(1)
	for sweep, check := 1, 256+4*len(stages); sweep < mostSweeps; sweep++ {
		most := 0.0
		for _, s := range stages {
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

// prove finds what a side's shares are sure to get, by the other's best reply. It reports whether it has left the shares as they were.
//
// Round a cycle, the side pays a toll for each stage. Values that have then settled are ones which, without the toll, every
// stage improves on. So a reply that ends the game gets no more than they say, and one that does not loses without limit.
//
// They do not settle if the other side can stall, as when it can always match a throw. The side
// then chooses its shares again with a toll that it can feel, and so mixes them if that costs it nothing.
func (d *duel) prove(stages []*stage, side int, cyclic bool) (same bool) {
	sign, sure := nash.Sign(side), func(s *stage) float64 { return s.sure[side] }
	if s := stages[0]; !cyclic {
		payoffs, largest := d.payoffs(s, sure)
		s.sure[side] = s.Reply(payoffs, s.shares)[1-side] - sign*s.Rounding(largest)
		return true
	}
	toll, felt := 0.0, 0.0
	for _, s := range stages {
		s.sure[side] = s.value
	}
	for _, s := range stages {
		_, largest := d.payoffs(s, sure)
		toll, felt = max(toll, 8*s.Rounding(max(largest, 1))), max(felt, 1e-9*max(largest, 1))
	}
	same = true
	update := func(s *stage) float64 {
		payoffs, _ := d.payoffs(s, sure)
		if !same {
			shares := s.Solve(d.meter, payoffs, toll/16)
			for _, set := range s.Sets {
				if set.Side == side {
					copy(s.shares[set.First:set.End], shares[set.First:])
				}
			}
		}
		old := s.sure[side]
		s.sure[side] = s.Reply(payoffs, s.shares)[1-side] - sign*toll
		return math.Abs(s.sure[side]-old) / (toll / 4)
	}
	if !iterate(stages, update) {
		if same, toll = false, max(toll, felt); !iterate(stages, update) {
			dist.Must(d.standoff(stages))
		}
	}
	return same
}

// refine finds the fractions of a stage, and reports whether it could. For a cycle it guesses the values, and checks that they give themselves.
func (d *duel) refine(m *dist.Meter, stages []*stage, cyclic bool) bool {
	const mostBits = 2000
	shares, refined := make([][]*big.Rat, len(stages)), true
	for _, s := range stages {
		if cyclic {
			s.exactValue = nash.Simplest(s.value, 1e-11*max(1, math.Abs(s.value)))
		}
	}
	err := dist.Catch(func() {
		for i := 0; i < len(stages) && refined; i++ {
			s := stages[i]
			m.Expect(len(s.leaves), 10, nash.Cost(certain))
			payoffs := make([]*big.Rat, len(s.leaves))
			for c, leaf := range s.leaves {
				payoff := new(big.Rat).SetInt64(leaf.gain)
				payoffs[c] = payoff.Mul(payoff.Add(payoff, d.stages[leaf.next].exactValue), leaf.odds.exact)
				m.Spend(nash.Cost(payoff))
			}
			value, exact := s.Refine(m, payoffs, s.shares)
			refined = value != nil && value.Denom().BitLen() <= mostBits && (!cyclic || value.Cmp(s.exactValue) == 0)
			s.exactValue, shares[i] = value, exact
		}
	})
	if !errors.Is(err, dist.ErrTooLong) {
		dist.Must(err)
	}
	if err != nil || !refined {
		return false
	}
	for i, s := range stages {
		s.exactShares = shares[i]
		s.value, _ = s.exactValue.Float64()
		for sequence, share := range s.exactShares {
			s.shares[sequence], _ = share.Float64()
		}
	}
	return true
}

// review works out what each option of a stage is worth, and passes its visits on.
func (d *duel) review(s *stage) {
	const slip = 1e-6
	payoffs, _ := d.payoffs(s, valueOf)
	chances, reach := make([]float64, len(s.leaves)), s.Reach(s.shares)
	for c, leaf := range s.leaves {
		chances[c] = leaf.odds.float
		next, chance := d.stages[leaf.next], chances[c]*reach[s.Cells[c][0]]*reach[s.Cells[c][1]]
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

// result implements solved.
func (d *duel) result() (value, bound float64, exact *big.Rat) {
	s := d.stages[0]
	return s.value, max(s.value-s.sure[nash.Player], s.sure[nash.Opponent]-s.value), s.exactValue
}

// verdict implements solved.
func (d *duel) verdict(knowledge int32) *verdict {
	at, known := d.places[knowledge]
	if !known {
		panic("secret: no way of playing comes to this choice")
	}
	s := d.stages[at.stage]
	set, sequences := s.sets[at.set], s.Sets[at.set]
	found := &verdict{states: set.states, tied: s.tied}
	best := s.worth[sequences.Best(s.worth)]
	for i := sequences.First; i < sequences.End; i++ {
		o := option{worth: s.worth[i] - float64(set.gain), share: s.shares[i], best: math.Abs(s.worth[i]-best) <= wantedBound*max(1, math.Abs(best))}
		if s.exactShares != nil {
			o.exactShare = s.exactShares[i]
		}
		if s.exactValue != nil && o.share > 0 && math.Abs(s.chance[i]-1) < 1e-12 && sequences.Parent <= nash.Opponent { // it is worth what the stage is
			o.exact = new(big.Rat).Sub(s.exactValue, big.NewRat(set.gain, 1))
		}
		found.options = append(found.options, o)
	}
	return found
}

// situations implements solved. Against an opponent, an option that ties may still give a secret away.
func (d *duel) situations() (all []situation, withTies bool) {
	for _, s := range d.stages {
		reach := s.Reach(s.shares)
		for i, set := range s.Sets {
			if reach[set.Parent] == 0 {
				continue
			}
			found := situation{knowledge: s.sets[i].memory, visits: s.visits * reach[set.Parent] * s.chance[set.First], gained: float64(s.sets[i].gain)}
			if found.seen = d.memories.path(found.knowledge); s.visits > 0 {
				found.gained += s.gained / s.visits
			}
			all = append(all, found)
		}
	}
	return all, false
}
