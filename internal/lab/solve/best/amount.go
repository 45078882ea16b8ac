package best

import (
	"math"
	"math/big"

	"example.com/fluke/internal/lab/solve/best/decision"
)

// An estimate is a value and a proven bound on its error.
type estimate struct{ value, bound float64 }

// An amount is an estimate, and the exact value too unless that is nil.
type amount struct {
	estimate
	exact *big.Rat
}

// over returns a divided by b, which is positive.
func (a amount) over(b amount) amount {
	if a.exact != nil && b.exact != nil {
		exact := new(big.Rat).Quo(a.exact, b.exact)
		value, _ := exact.Float64()
		return amount{estimate{value: value}, exact}
	}
	value := a.value / b.value
	bound := (a.bound + math.Abs(value)*b.bound) / max(0, b.value-b.bound)
	return amount{estimate: estimate{value, bound + decision.Rounding(1, math.Abs(value)+bound)}}
}

// fraction returns the exact value, or else that of the estimate.
func (a amount) fraction() *big.Rat {
	if a.exact != nil {
		return a.exact
	}
	return new(big.Rat).SetFloat64(a.value)
}
