package best

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// An Option is one thing that a chooser may take.
type Option struct {
	Take []int64 // as plan.Strategy's Pick returns it

	// Value is the mean of the rewards that are still to come, if best play follows. Only
	// in Solution.Options is it the chance or mean of the whole goal, with all that has been scored so far.
	Value float64
	Share float64 // how often best play takes it

	Exact, ExactShare *big.Rat // the same as fractions, or nil if they are not known

	Best    bool // no option is better for the chooser
	Endless bool // the game may never end after it, so it has no Value

	register int64 // what the choice's Var then has
}

// A Strategy is best play, after any way of playing, however bad.
type Strategy interface {
	plan.Strategy

	// Rank returns every legal option, with the fewest entries first and then the lowest. It takes a situation as Pick does.
	Rank(choice *plan.Choose, situation [][]int64) []Option
}

// Reads returns the Vars of Plan whose values Options needs: those that decide the choice, and the scores so far.
func (s *Solution) Reads(choice *plan.Choose) []*plan.Var {
	reads := slices.Clone(s.Plan.Strategy.Reads(choice))
	counters, _ := s.game.Program.Counters(choice)
	for _, v := range counters {
		reads = append(reads, s.game.Source(v))
	}
	return reads
}

// Options is Strategy.Rank for a coach. It takes a value for each Var of Reads. The compiler leaves no counter
// at a choice that its chooser has not seen, so the scores give no secret away.
func (s *Solution) Options(choice *plan.Choose, values [][]int64) []Option {
	counters, factors := s.game.Program.Counters(choice)
	first, scored := len(values)-len(counters), new(big.Rat)
	for i, v := range counters {
		term := big.NewRat(s.game.reader(v)(values[first+i]), 1)
		scored.Add(scored, term.Mul(term, big.NewRat(factors[i], 1)))
	}
	return s.game.asGoal(s.Plan.Strategy.(Strategy).Rank(choice, values[:first]), Exactly(scored))
}

// asGoal turns the values of options into those of the whole goal, given the rewards so far.
func (g *Game) asGoal(options []Option, soFar Amount) []Option {
	for i, o := range options {
		if o.Exact != nil && soFar.Exact != nil {
			whole := Exactly(g.signedFraction(new(big.Rat).Add(o.Exact, soFar.Exact)))
			options[i].Value, options[i].Exact = whole.Value, whole.Exact
		} else if !o.Endless {
			options[i].Value, options[i].Exact = g.Signed(o.Value+soFar.Value), nil
		}
	}
	return options
}

var never, always = new(big.Rat), big.NewRat(1, 1)

// Offer returns the options of a choice that has a fan, of which one is always taken. They have no values yet.
func (g *Game) Offer(choice *plan.Choose, fan *model.Fan, taken int) []Option {
	options := make([]Option, fan.Count)
	for i := range options {
		options[i] = Option{Take: g.entries(choice.Var, fan.Values[i]), ExactShare: never, register: fan.Values[i]}
	}
	options[taken].Share, options[taken].ExactShare = 1, always
	return options
}

// Rank returns the options in a state of a solved graph.
func (g *Game) Rank(choice *plan.Choose, solution *decision.Solution, state int32) []Option {
	row := solution.Row(state)
	options := g.Offer(choice, row.Fan, solution.Pick(state))
	for i, next := range row.To {
		o := &options[i]
		if o.Endless = !solution.Playable(state) || !solution.Playable(next); o.Endless {
			continue
		}
		later, _ := solution.Value(next)
		o.Value, o.Best = float64(row.Reward(i))+later, solution.Best(state, i)
		if fraction := solution.Fraction(next); fraction != nil {
			o.Exact = new(big.Rat).Add(fraction, big.NewRat(row.Reward(i), 1))
		}
	}
	return options
}

// Likeliest returns the first of the options that have the largest share.
func Likeliest(options []Option) (most Option) {
	for _, o := range options {
		if o.Share > most.Share+1e-9 {
			most = o
		}
	}
	return most
}

// Verdict words what best play takes: its shares if it draws lots, and otherwise one option, with those that are as good.
func (g *Game) Verdict(choice *plan.Choose, options []Option) advice.Value {
	best, shares := []int64{Likeliest(options).register}, []advice.Share(nil)
	for _, o := range options {
		if o.Share > 0 {
			shares = append(shares, g.share(choice, o))
		} else if o.Best {
			best = append(best, o.register)
		}
	}
	if len(shares) == 1 {
		return g.tie(choice, best, len(options))
	}
	verdict := g.value(choice.Var, best[0])
	verdict.Mix = shares
	return verdict
}

// tie words the best of so many options, the one that is taken first. It does not pass a tie off as a preference.
func (g *Game) tie(choice *plan.Choose, best []int64, options int) advice.Value {
	verdict := g.value(choice.Var, best[0])
	if verdict.Any = anyWillDo(len(best), options); !verdict.Any {
		for _, take := range best[1:] {
			verdict.Or = append(verdict.Or, g.value(choice.Var, take))
		}
	}
	return verdict
}

// anyWillDo reports whether a reader is told "any", and not which of the options are best.
func anyWillDo(best, options int) bool { return best == options && options > 2 }

func (g *Game) share(choice *plan.Choose, o Option) advice.Share {
	return advice.Share{Take: g.value(choice.Var, o.register), Chance: o.Share, Exact: o.ExactShare}
}

// Ranking words the options, given the rewards so far.
// First come those that are taken, then those that are as good, and then the rest by their worth.
func (g *Game) Ranking(choice *plan.Choose, options []Option, soFar Amount) (ranking []advice.Option) {
	class := func(o Option) int64 { return plan.OneIf(o.Endless) + plan.OneIf(!o.Best) }
	options = slices.Clone(options)
	slices.SortStableFunc(options, func(x, y Option) int {
		if order := cmp.Or(cmp.Compare(math.Round(1e9*y.Share), math.Round(1e9*x.Share)), cmp.Compare(class(x), class(y))); order != 0 || x.Best {
			return order
		}
		if choice.Opponent {
			x, y = y, x
		}
		if x.Exact != nil && y.Exact != nil {
			return y.Exact.Cmp(x.Exact)
		}
		return cmp.Compare(y.Value, x.Value)
	})
	for _, o := range g.asGoal(options, soFar) {
		share := g.share(choice, o)
		ranking = append(ranking, advice.Option{Take: share.Take, Worth: o.Value, Exact: o.Exact, Best: o.Best, Share: share, Endless: o.Endless})
	}
	return ranking
}
