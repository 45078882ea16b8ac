package answer

import (
	"math/big"

	"example.com/fluke/internal/lab/plan"
)

// Number returns what the value v of r stands for.
func (r *Result) Number(v int64) plan.Fraction { return r.Kind.Fraction(v) }

// Unscaled returns f, an amount that an engine gives in the units of r's values, as a plain number.
func (r *Result) Unscaled(f Fraction) Fraction {
	return Fraction{f.Num, new(big.Int).Mul(f.Den, big.NewInt(r.Kind.Scale()))}
}

// Variance returns the square of SD, and whether that is exact.
func (r *Result) Variance() (variance Fraction, exact bool) {
	if r.Method == Exact && r.ExactMean {
		return r.variance, true
	}
	return FromFloat(r.SD * r.SD), false
}

// numerators returns what each value of r is over one denominator. Quotients can have so many
// divisors that this would take too long. Each is then taken as it is held, which is off by less than 1e-12.
func (r *Result) numerators() (set func(to *big.Int, v int64) *big.Int, den *big.Int, exact bool) {
	const mostBits = 1 << 12
	asHeld, scale := (*big.Int).SetInt64, big.NewInt(r.Kind.Scale())
	if r.Kind != plan.Quotient {
		return asHeld, scale, true
	}
	den, shares := big.NewInt(1), map[int64]*big.Int{}
	for _, v := range r.Values {
		if divisor := r.Number(v).Den; shares[divisor] == nil {
			shares[divisor] = big.NewInt(divisor)
			common := new(big.Int).GCD(nil, nil, den, shares[divisor])
			if den.Mul(den, common.Quo(shares[divisor], common)).BitLen() > mostBits {
				return asHeld, scale, false
			}
		}
	}
	for _, share := range shares {
		share.Quo(den, share)
	}
	return func(to *big.Int, v int64) *big.Int {
		f := r.Number(v)
		return to.Mul(to.SetInt64(f.Num), shares[f.Den])
	}, den, true
}

// CommonKind returns a kind in which the values of all the distributions can be held, if there is one.
func CommonKind(results ...*Result) (kind plan.Kind, found bool) {
	kind, found = results[0].Kind, true
	for _, r := range results {
		if scale, fits := plan.LCM(kind.Scale(), r.Kind.Scale()); kind == plan.Quotient || r.Kind == plan.Quotient {
			kind = plan.Quotient
		} else if kind = plan.Scaled(scale); !fits {
			return 0, false
		}
	}
	for _, r := range results {
		_, lowFits := r.held(r.Values[0], kind)
		_, highFits := r.held(r.Values[len(r.Values)-1], kind)
		found = found && (r.Kind == kind || r.Width == 1 && lowFits && highFits && (kind != plan.Quotient || r.Kind.Scale() <= plan.MaxDivisor))
	}
	return kind, found
}

// held returns the value v of r as a finer kind holds it, or the nearest end of 64 bits and false.
func (r *Result) held(v int64, kind plan.Kind) (int64, bool) {
	n := big.NewInt(v)
	switch n.Div(n.Mul(n, big.NewInt(kind.Scale())), big.NewInt(r.Kind.Scale())); {
	case n.IsInt64():
		return n.Int64(), true
	case v < 0:
		return plan.Everything.Min, false
	}
	return plan.Everything.Max, false
}

// As returns the distribution r with its values held in a kind that [CommonKind] has found.
func (r *Result) As(kind plan.Kind) *Result {
	if r.Kind == kind {
		return r
	}
	held := func(v int64) int64 { n, _ := r.held(v, kind); return n }
	like := *r
	like.Kind, like.Median, like.Possible = kind, held(r.Median), plan.Range{Min: held(r.Possible.Min), Max: held(r.Possible.Max)}
	like.Values = make([]int64, len(r.Values))
	for i, v := range r.Values {
		like.Values[i] = held(v)
	}
	if r.Check != nil {
		like.Check = new(*r.Check)
		like.Check.Exact = r.Check.Exact.As(kind)
	}
	return &like
}
