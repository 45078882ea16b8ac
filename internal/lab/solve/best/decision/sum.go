package decision

import (
	"math/big"

	"example.com/fluke/internal/lab/exact/dist"
)

// A sum is a fraction that is not brought to lowest terms after each addition, which would cost most of the time.
type sum struct {
	num, den   *big.Int
	meter      *dist.Meter
	term, rest big.Int
}

func newSum(m *dist.Meter) *sum { return &sum{num: new(big.Int), den: big.NewInt(1), meter: m} }

// add adds weight times x.
func (s *sum) add(weight *big.Int, x *big.Rat) {
	if x.Sign() != 0 {
		s.widen(x.Denom())
		s.num.Add(s.num, s.term.Mul(s.rest.Mul(&s.term, weight), x.Num()))
	}
}

// addWhole adds weight times n.
func (s *sum) addWhole(weight *big.Int, n int64) {
	if n != 0 {
		s.meter.Spend(2*dist.LookupCost + len(s.den.Bits())*len(weight.Bits()))
		s.num.Add(s.num, s.term.Mul(s.rest.Mul(s.term.SetInt64(n), weight), s.den))
	}
}

// widen makes the denominator a multiple of den, and leaves their quotient in term.
func (s *sum) widen(den *big.Int) {
	ours, theirs := len(s.den.Bits()), len(den.Bits())
	s.meter.Spend(4*dist.LookupCost + 3*theirs*(1+max(ours-theirs, theirs-ours)))
	if s.term.QuoRem(s.den, den, &s.rest); s.rest.Sign() == 0 {
		return
	}
	s.meter.Spend(fractionCost(theirs))
	shared := new(big.Int).GCD(nil, nil, den, &s.rest)
	s.term.Quo(s.den, shared)
	s.rest.Quo(den, shared)
	s.num.Mul(s.num, &s.rest)
	s.den.Mul(s.den, &s.rest)
}
