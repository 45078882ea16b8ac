package plantest

import (
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/plan"
)

// Showing is a source of dice that always gives one number. With 0, every die shows its lowest face.
type Showing uint64

// Uint64N returns s, wrapped around to be below n.
func (s Showing) Uint64N(n uint64) uint64 { return uint64(s) % n }

// An Odometer is a source of dice that takes every path through a trial in turn.
// Its zero value is at the first.
type Odometer struct {
	digits []digit
	used   int
}

type digit struct{ value, base uint64 }

// Uint64N returns the next digit of the present path.
func (o *Odometer) Uint64N(n uint64) uint64 {
	if o.used == len(o.digits) {
		o.digits = append(o.digits, digit{0, n})
	}
	o.used++
	return o.digits[o.used-1].value
}

// Depth returns how many dice have been rolled on the present path.
func (o *Odometer) Depth() int { return o.used }

// Chance returns the chance of the path that a trial has just taken.
func (o *Odometer) Chance() *big.Rat {
	paths := big.NewInt(1)
	for _, d := range o.digits {
		paths.Mul(paths, new(big.Int).SetUint64(d.base))
	}
	return new(big.Rat).SetFrac(big.NewInt(1), paths)
}

// Next moves to the start of the next path, and reports whether there is one.
func (o *Odometer) Next() bool {
	for o.used = 0; len(o.digits) > 0; o.digits = o.digits[:len(o.digits)-1] {
		if last := &o.digits[len(o.digits)-1]; last.value+1 < last.base {
			last.value++
			return true
		}
	}
	return false
}

// Arbitrary is a strategy for the generated programs that needs no solving. It reads no names,
// and takes the highest entries: one, or for `any of` all but the lowest.
type Arbitrary struct{}

// Reads returns no Vars.
func (Arbitrary) Reads(*plan.Choose) []*plan.Var { return nil }

// Pick makes the choice.
func (Arbitrary) Pick(choice *plan.Choose, _ [][]int64, options []int64) []int64 {
	sorted := slices.Sorted(slices.Values(options))
	if choice.Count == nil {
		return sorted[min(1, len(sorted)):]
	}
	return sorted[max(0, len(sorted)-1):]
}
