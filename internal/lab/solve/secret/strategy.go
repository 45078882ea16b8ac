package secret

import (
	"math"
	"math/rand/v2"
	"sync"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best"
)

// A solved game is a solo or a duel. Goroutines may share it.
type solved interface {
	// remember returns a memory, which starts as 0, after a signal.
	remember(memory int64, signal int32) int64

	// knowledge returns the part of a memory that a side has when it chooses.
	knowledge(memory int64, side plan.Sides) int32

	// outlook returns the options of a chooser who has some knowledge.
	outlook(knowledge int32) *outlook

	// situations lists where a side chooses, as far as its own best play can come there.
	// It reports whether an option that ties is then as good as the one taken, and has its situations listed too.
	situations() (found []situation, withTies bool)
}

// An outlook is the options of a choice, as the chooser sees them.
type outlook struct {
	states  []int32 // of the world, that the chooser may be in
	options []best.Option
	tied    bool // other shares may be as good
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

// Rank implements best.Strategy.
func (s *strategy) Rank(choice *plan.Choose, situation [][]int64) []best.Option {
	return s.outlook(s.knowledge(situation[0][0], choice.Side())).options
}

// Mix implements plan.Mixer.
func (s *strategy) Mix(choice *plan.Choose, situation [][]int64) *plan.Mix {
	knowledge := s.knowledge(situation[0][0], choice.Side())
	mix, found := s.mixes.Load(knowledge)
	if !found {
		options := s.outlook(knowledge).options
		total := denominator(options)
		mix, _ = s.mixes.LoadOrStore(knowledge, newMix(options, func(o best.Option) uint64 {
			if total == 0 {
				return uint64(math.Round(o.Share * (1 << 48)))
			}
			return o.ExactShare.Num().Uint64() * (total / o.ExactShare.Denom().Uint64())
		}))
	}
	return mix.(*plan.Mix)
}

// A wayward strategy takes any of the options that are as good as the best.
type wayward struct{ *strategy }

// Mix implements plan.Mixer.
func (w wayward) Mix(choice *plan.Choose, situation [][]int64) *plan.Mix {
	lots := rand.NewPCG(uint64(w.knowledge(situation[0][0], choice.Side())), 1)
	return newMix(w.Rank(choice, situation), func(o best.Option) uint64 {
		return (1 + lots.Uint64()%1000) * uint64(plan.OneIf(o.Best || o.Share > 0))
	})
}

// newMix returns the mix of the options that have some weight.
func newMix(options []best.Option, weigh func(best.Option) uint64) *plan.Mix {
	mix := &plan.Mix{}
	for _, o := range options {
		if weight := weigh(o); weight > 0 {
			mix.Takes, mix.Weights, mix.Total = append(mix.Takes, o.Take), append(mix.Weights, weight), mix.Total+weight
		}
	}
	return mix
}

// denominator returns the common one of the shares, or 0 if they are not exact or it does not fit a word.
func denominator(options []best.Option) uint64 {
	total := weight{short: 1}
	for _, o := range options {
		if o.ExactShare == nil || total.long != nil {
			return 0
		}
		total = total.lcm(weightOf(o.ExactShare.Denom()))
	}
	return total.short
}
