package column

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/graph"
	"example.com/fluke/internal/lab/sim/kernel"
	"example.com/fluke/internal/lab/sim/tally"
)

// depthBits is how rare, as a power of two, an explosion is that needs the next deeper program.
const depthBits = 20

var errTooShallow = errors.New("column: a die needs a deeper program")

// assumptions are what a program takes for granted, and checks as it runs.
type assumptions struct {
	bits        int                     // an explosion runs out of room once in 2^bits
	ranges      map[quantity]plan.Range // in which each stays, or else in the range that it enters its loop with
	countsRolls bool                    // in each lane, where a bound for all lanes has not been enough
}

func firstAssumptions() assumptions { return assumptions{bits: depthBits} }

// A quantity is something that a loop carries from pass to pass.
type quantity struct {
	loop   plan.Step
	of     any // a *plan.Var, or the reading of an Until's pool
	aspect aspect
}

type aspect uint8

const (
	itself aspect = iota
	poolSize
	poolFace
)

// An overrun is a quantity that left the range assumed for it.
type overrun struct {
	quantity
	assumed, seen plan.Range
}

func (*overrun) Error() string { return "column: a name left the range that was assumed for it" }

func (a assumptions) deeper() assumptions {
	a.bits += depthBits
	return a
}

// relaxed returns assumptions under which a batch would get past err, or false if err is not about a loop's.
func (a assumptions) relaxed(err error) (assumptions, bool) {
	if errors.Is(err, graph.ErrManyRolls) {
		a.countsRolls = true
		return a, true
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return a, false
	}
	ranges := map[quantity]plan.Range{}
	maps.Copy(ranges, a.ranges)
	for _, err := range joined.Unwrap() {
		o, ok := errors.AsType[*overrun](err)
		if !ok {
			return a, false
		}
		wider := o.widened()
		if before, ok := ranges[o.quantity]; ok {
			wider = wider.Union(before)
		}
		ranges[o.quantity] = wider
	}
	a.ranges = ranges
	return a, true
}

// widened returns a range with room for what was seen, and some to spare.
func (o *overrun) widened() plan.Range {
	r := o.assumed
	if o.seen.Max > r.Max {
		r.Max = o.roundUp(o.seen.Max)
	}
	if o.seen.Min < r.Min {
		r.Min = 0
		if o.seen.Min < 0 {
			r.Min = ^o.roundUp(^o.seen.Min)
		}
	}
	return r
}

// rungs are the bounds that a number is given in turn. They stop short of
// the ends of the integer types, to leave room for arithmetic.
var rungs = []int64{0, 1, 3, 6, 12, 20, 32, 48, 64, 100, 112, 120, 127, 1000, 8000, 32_000, 1 << 20, 1 << 30, 1 << 40, 1 << 61, math.MaxInt64}

// roundUp is sparing with a small pool, since it takes a column for each entry or face.
func (o *overrun) roundUp(n int64) int64 {
	const exact, small = 8, 1 << 10
	if o.aspect == itself || n < 0 || n > small {
		i, _ := slices.BinarySearch(rungs, n)
		return rungs[i]
	}
	bound := min(n, exact)
	for bound < n {
		bound += bound / 4
	}
	return bound
}

// rehearse finds assumptions that suit a plan with loops. It starts with names that never change,
// and assumes less until one tile of trials gets through. These have dice of their own and are not counted.
//
// It gives up if compiling again and again takes too long for the run. It does so too at a fault,
// which is then common enough for the plain evaluator to meet it sooner than whole columns would.
func rehearse(ctx context.Context, s *source, budget int, trials uint64) (assumed assumptions, costOfTrial int, ok bool) {
	const effortPerTrial, mostEffort = 1 << 8, 1 << 22 // in operands
	effort := int(min(trials, mostEffort/effortPerTrial)) * effortPerTrial
	for assumed = firstAssumptions(); effort > 0 && ctx.Err() == nil; {
		program := s.compile(assumed, budget, kernel.Tile, nil)
		if program == nil {
			break
		}
		effort -= program.built.Spent
		cost, err := program.tryTile(ctx)
		if err == nil {
			return assumed, int(cost / kernel.Tile), true
		}
		if errors.Is(err, errTooShallow) {
			assumed = assumed.deeper()
		} else if assumed, ok = assumed.relaxed(err); !ok {
			break
		}
	}
	return assumed, 0, false
}

func (p *Program) tryTile(ctx context.Context) (cost int64, err error) {
	var stream kernel.Stream
	stream.Seed(0, ^uint64(0))
	m := p.built.NewMachine(ctx, &stream, discarding(p.source.plan))
	err = m.Run(kernel.Tile)
	return m.Cost(), err
}

// discarding returns counters that nobody reads.
func discarding(p *plan.Plan) tally.Counters {
	values, tuples := tally.NewHistogram(plan.Everything, 0, 2).NewCounter(), tally.NewTuples(0, func() {}).NewCounter()
	var counters tally.Counters
	for range p.Questions() {
		counters.Values, counters.Tuples = append(counters.Values, values), append(counters.Tuples, tuples)
	}
	return counters
}
