package secret

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best"
)

// A solved game is a solo or a duel. Goroutines may share it.
type solved interface {
	// result returns what the game is worth, a proven bound on the error, and the fraction or else nil.
	result() (value, bound float64, exact *big.Rat)

	// remember returns a memory, which starts as 0, after a signal.
	remember(memory int64, signal int32) int64

	// knowledge returns the part of a memory that a side has when it chooses.
	knowledge(memory int64, side plan.Sides) int32

	// verdict returns what to do with some knowledge.
	verdict(knowledge int32) *verdict

	// situations lists where a side chooses, as far as its own best play can come there.
	// It reports whether an option that ties is then as good as the one taken, and has its situations listed too.
	situations() (found []situation, withTies bool)
}

// A verdict is the options of a choice, as the chooser sees them.
type verdict struct {
	states  []int32 // of the world, that the chooser may be in
	options []option
	tied    bool // other shares may be as good
}

type option struct {
	worth, share      float64  // the worth is that of the rest of the goal
	exact, exactShare *big.Rat // the same, or nil
	best, endless     bool
}

// A situation is one way to come to a choice.
type situation struct {
	knowledge int32
	seen      []int32    // signals
	before    *situation // those that came before them; it may be nil
	visits    float64    // about how often best play comes there
	gained    float64    // so far
	afresh    bool       // earlier choices are left out of what was seen, as both sides know all that came of them
}

// follows reports whether the chooser has some knowledge here, or had it on the way.
func (s *situation) follows(knowledge int32) bool {
	return s != nil && (s.knowledge == knowledge || s.before.follows(knowledge))
}

// A strategy makes the choices of a watched plan. It reads only the memory, which its looks keep.
type strategy struct {
	*world
	solved
	reads []*plan.Var
	mixes sync.Map // by knowledge

	rounded bool // some shares that can come up are not exact
}

// Reads implements plan.Strategy.
func (s *strategy) Reads(*plan.Choose) []*plan.Var { return s.reads }

// Pick implements plan.Strategy, for the looks.
func (s *strategy) Pick(choice *plan.Choose, situation [][]int64, seen []int64) []int64 {
	l := s.looks[choice.Index]
	_, key := l.see(append(make([]int64, 0, 16), seen...), make([]byte, 0, 64))
	signal, found := l.signals[string(key)]
	if !found {
		panic("secret: no way of playing shows this value of " + l.name)
	}
	return []int64{s.remember(situation[0][0], signal)}
}

// Mix implements plan.Mixer.
func (s *strategy) Mix(choice *plan.Choose, situation [][]int64) *plan.Mix {
	knowledge := s.knowledge(situation[0][0], choice.Side())
	if mix, found := s.mixes.Load(knowledge); found {
		return mix.(*plan.Mix)
	}
	v, mix := s.verdict(knowledge), &plan.Mix{}
	weights, _ := weightsOf(v.options)
	for i, weight := range weights {
		if weight > 0 {
			mix.Takes, mix.Weights, mix.Total = append(mix.Takes, s.take(v, i)), append(mix.Weights, weight), mix.Total+weight
		}
	}
	s.mixes.Store(knowledge, mix)
	return mix
}

// A wayward strategy takes any of the options that are as good as the best.
type wayward struct{ *strategy }

// Mix implements plan.Mixer.
func (w wayward) Mix(choice *plan.Choose, situation [][]int64) *plan.Mix {
	knowledge := w.knowledge(situation[0][0], choice.Side())
	v, mix, lots := w.verdict(knowledge), &plan.Mix{}, rand.NewPCG(uint64(knowledge), 1)
	for i, o := range v.options {
		if weight := 1 + lots.Uint64()%1000; o.best || o.share > 0 {
			mix.Takes, mix.Weights, mix.Total = append(mix.Takes, w.take(v, i)), append(mix.Weights, weight), mix.Total+weight
		}
	}
	return mix
}

// weightsOf returns whole numbers in proportion to the shares, and whether they are exactly so.
func weightsOf(options []option) (weights []uint64, exact bool) {
	total, exact := weight{short: 1}, options[0].exactShare != nil
	for i := 0; i < len(options) && exact; i++ {
		total = total.lcm(weightOf(options[i].exactShare.Denom()))
		exact = total.long == nil
	}
	for _, o := range options {
		if exact {
			weights = append(weights, o.exactShare.Num().Uint64()*(total.short/o.exactShare.Denom().Uint64()))
		} else {
			weights = append(weights, uint64(math.Round(o.share*(1<<48))))
		}
	}
	return weights, exact
}

// take returns the entries of an option.
func (w *world) take(v *verdict, option int) []int64 {
	taken := w.Row(v.states[0]).At(option)
	if w.point(v.states[0]).Choose.Var.Pool {
		return w.Pools.Entries(taken[0])
	}
	return taken
}

// A coach values the options of a person who plays.
type coach struct{ *strategy }

// Reads implements best.Coach.
func (c coach) Reads(choice *plan.Choose) []*plan.Var {
	reads := slices.Clone(c.reads)
	counters, _ := c.Program.Counters(choice)
	for _, v := range counters {
		reads = append(reads, c.source(v))
	}
	return reads
}

// source returns the pool for whose statistic v stands, or else v.
func (w *world) source(v *plan.Var) *plan.Var {
	if stat := w.Program.Origin(v); stat != nil {
		return plan.Reads(stat.Pool)
	}
	return v
}

// Options implements best.Coach. The compiler leaves no counter at a choice that its chooser has not seen.
func (c coach) Options(choice *plan.Choose, values [][]int64) (options []best.Option) {
	scored := new(big.Rat)
	counters, factors := c.Program.Counters(choice)
	for i, v := range counters {
		count := values[1+i]
		if stat := c.Program.Origin(v); stat != nil {
			var arg int64
			if stat.Arg != nil {
				arg = stat.Arg.(*plan.Const).N
			}
			count = []int64{stat.Measure(count, arg)}
		}
		term := big.NewRat(count[0], 1)
		scored.Add(scored, term.Mul(term, big.NewRat(factors[i], 1)))
	}
	soFar, _ := scored.Float64()

	v := c.verdict(c.knowledge(values[0][0], choice.Side()))
	for i, o := range v.options {
		option := best.Option{Take: c.take(v, i), Share: o.share, Best: o.best, Taken: i == v.likeliest(), Endless: o.endless}
		if !o.endless {
			option.Value = c.signed(soFar + o.worth)
		}
		if o.exact != nil {
			option.Exact = c.signedFraction(new(big.Rat).Add(scored, o.exact))
		}
		options = append(options, option)
	}
	return options
}

// likeliest returns the first of the options that have the largest share.
func (v *verdict) likeliest() (most int) {
	for i, o := range v.options {
		if o.share > v.options[most].share+1e-9 {
			most = i
		}
	}
	return most
}

// signed turns a solver's value into the goal's.
func (w *world) signed(value float64) float64 {
	if w.Goal().Goal == plan.Minimize {
		return 0 - value // and never -0
	}
	return value
}

func (w *world) signedFraction(value *big.Rat) *big.Rat {
	if value != nil && w.Goal().Goal == plan.Minimize {
		return new(big.Rat).Neg(value)
	}
	return value
}
