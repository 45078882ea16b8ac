package best

import (
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/plan"
)

// An Option is one thing that a chooser may take.
type Option struct {
	Take []int64 // as plan.Strategy's Pick returns it

	// Value is the chance or mean of the whole goal, with all that has been scored so far, if best play follows.
	Value float64
	Exact *big.Rat // Value as a fraction, or nil if that is not known

	Best    bool // no option is better for the chooser
	Taken   bool // Strategy takes it; just one option is
	Endless bool // the game may never end after it, so it has no Value
}

// Reads returns the Vars of the plan whose values Options needs: those that decide the choice, and the scores so far.
func (s *Solution) Reads(choice *plan.Choose) []*plan.Var {
	reads := slices.Clone(s.strategy.Reads(choice))
	counters, _ := s.strategy.game.program.Counters(choice)
	for _, v := range counters {
		source, _ := s.strategy.game.reader(v)
		reads = append(reads, source)
	}
	return reads
}

// Options returns every legal option of a choice, with the fewest entries first and then the lowest. It takes a value for each
// Var of Reads, as plan.Strategy's Pick does. They may come from any way of playing, however bad.
func (s *Solution) Options(choice *plan.Choose, values [][]int64) []Option {
	g, r := s.strategy.game, &s.strategy.choices[choice.Index]
	live := make([]int64, len(r.parts))
	for i, part := range r.parts {
		live[i] = part(values[i])
	}
	scored := new(big.Rat)
	counters, factors := g.program.Counters(choice)
	for i, v := range counters {
		_, part := g.reader(v)
		term := big.NewRat(part(values[len(live)+i]), 1)
		scored.Add(scored, term.Mul(term, big.NewRat(factors[i], 1)))
	}
	soFar, _ := scored.Float64()

	var options []Option
	taken := s.strategy.solved.take(r.point, live)
	for _, o := range s.strategy.solved.rank(r.point, live) {
		option := Option{Take: g.entries(choice.Var, o.take), Best: o.best, Taken: o.take == taken, Endless: o.endless}
		if !o.endless {
			option.Value = soFar + g.signed(o.worth)
			if o.exact != nil {
				option.Exact = new(big.Rat).Add(scored, g.signedFraction(o.exact))
			}
		}
		options = append(options, option)
	}
	return options
}
