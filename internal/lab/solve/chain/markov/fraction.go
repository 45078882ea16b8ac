package markov

import (
	"math/big"
	"math/bits"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
)

// A fraction has its denominator as powers of the factors in a basis. Two are brought
// over a common denominator by comparing exponents, so no common divisor is ever looked for.
type fraction struct {
	num       big.Int
	exponents []int32 // by factor; those past the end are 0
}

// A basis is the factors of all denominators met so far: small primes, and whatever is left when those are divided out.
type basis struct {
	meter   *dist.Meter
	factors []factor
	ids     map[string]int

	spare    []*fraction
	held     int // bytes
	up, down scale
	highest  []int32
}

type factor struct {
	value  *big.Int
	powers []uint64 // all that fit, from the power 0
}

// A power is a factor of a basis with an exponent.
type power struct {
	factor   int
	exponent int32
}

// split writes n as powers, adding to the basis as needed.
func (b *basis) split(n *big.Int) (powers []power) {
	const trialsBelow = 128
	var quotient, remainder, divisor big.Int
	rest := new(big.Int).Set(n)
	for trial := int64(2); trial < trialsBelow && !dist.IsOne(rest); trial += 1 + trial%2 {
		exponent := int32(0)
		for ; ; exponent++ {
			b.meter.Spend(dist.LookupCost + 4*dist.Words(rest))
			if quotient.QuoRem(rest, divisor.SetInt64(trial), &remainder); remainder.Sign() != 0 {
				break
			}
			rest.Set(&quotient)
		}
		if exponent > 0 {
			powers = append(powers, power{b.factorID(big.NewInt(trial)), exponent})
		}
	}
	if !dist.IsOne(rest) {
		powers = append(powers, power{b.factorID(rest), 1})
	}
	return powers
}

func (b *basis) factorID(value *big.Int) int {
	key := string(value.Bytes())
	id, known := b.ids[key]
	if !known {
		f := factor{value, []uint64{1}}
		for value.IsUint64() {
			high, next := bits.Mul64(f.powers[len(f.powers)-1], value.Uint64())
			if high != 0 {
				break
			}
			f.powers = append(f.powers, next)
		}
		id = len(b.factors)
		b.ids[key], b.factors = id, append(b.factors, f)
	}
	return id
}

// zero returns a fraction of 0, with the memory of a released one if there is any.
func (b *basis) zero() *fraction {
	if len(b.spare) == 0 {
		return &fraction{}
	}
	f := b.spare[len(b.spare)-1]
	b.spare = b.spare[:len(b.spare)-1]
	return f
}

func (b *basis) release(f *fraction) {
	f.num.SetUint64(0)
	f.exponents, b.spare = f.exponents[:0], append(b.spare, f)
}

// divide divides f by a number that has been split.
func (f *fraction) divide(powers []power) {
	for _, p := range powers {
		f.lengthen(p.factor + 1)
		f.exponents[p.factor] += p.exponent
	}
}

func (f *fraction) lengthen(factors int) {
	for len(f.exponents) < factors {
		f.exponents = append(f.exponents, 0)
	}
}

// add adds weight times x to sum.
func (b *basis) add(sum, x *fraction, weight *big.Int) {
	if sum.num.Sign() == 0 {
		sum.exponents = append(sum.exponents[:0], x.exponents...)
	} else {
		weight = b.align(sum, x.exponents, weight)
	}
	b.addAligned(sum, x, weight)
}

// addAligned is add for numerators alone.
func (b *basis) addAligned(sum, x *fraction, weight *big.Int) {
	room := cap(sum.num.Bits())
	b.meter.Spend(dist.LookupCost + len(sum.exponents) + dist.MultiplyCost(dist.Words(&x.num), dist.Words(weight)))
	dist.AddProduct(&sum.num, &x.num, weight)
	if grown := 8 * (cap(sum.num.Bits()) - room); grown > 0 {
		b.held += grown
		b.meter.Hold(grown)
	}
}

// align makes the denominator of f a multiple of the one that has the given exponents.
// It returns their quotient times weight, which holds until the next call.
func (b *basis) align(f *fraction, exponents []int32, weight *big.Int) *big.Int {
	if slices.Equal(f.exponents, exponents) {
		return weight
	}
	f.lengthen(len(exponents))
	b.up.reset()
	b.down.reset()
	for i, own := range f.exponents {
		var other int32
		if i < len(exponents) {
			other = exponents[i]
		}
		if own > other {
			b.down.times(b.meter, &b.factors[i], own-other)
		} else if own < other {
			b.up.times(b.meter, &b.factors[i], other-own)
			f.exponents[i] = other
		}
	}
	if b.up.short != 1 || b.up.isLong {
		growth := b.up.value()
		b.meter.Spend(dist.LookupCost + dist.MultiplyCost(dist.Words(&f.num), dist.Words(growth)))
		f.num.Mul(&f.num, growth)
	}
	if weight.IsUint64() {
		b.down.timesWord(weight.Uint64())
	} else {
		b.down.timesLong(weight)
	}
	return b.down.value()
}

// common brings the fractions over one denominator, whose exponents it returns. They hold until the next call.
func (b *basis) common(fractions []*fraction) []int32 {
	exponents := append(b.highest[:0], make([]int32, len(b.factors))...)
	for _, f := range fractions {
		for i, exponent := range f.exponents {
			exponents[i] = max(exponents[i], exponent)
		}
	}
	b.highest = exponents
	for _, f := range fractions {
		b.align(f, exponents, dist.One)
	}
	return exponents
}

// product returns the denominator that has the given exponents.
func (b *basis) product(exponents []int32) *big.Int {
	return new(big.Int).Set(b.align(&fraction{exponents: slices.Clone(exponents)}, nil, dist.One))
}

// A scale is a product that stays in a machine word for as long as it can.
type scale struct {
	short       uint64
	isLong      bool
	long, spare *big.Int
	word        big.Int
}

func (s *scale) reset() { s.short, s.isLong = 1, false }

func (s *scale) times(m *dist.Meter, f *factor, exponent int32) {
	most := int32(len(f.powers) - 1)
	if exponent > 8*most {
		s.timesLong(m.Power(f.value, int64(exponent)))
		m.Spend(dist.Words(s.long), dist.Words(s.long)/4+1)
		return
	}
	for ; exponent > most; exponent -= most {
		s.timesWord(f.powers[most])
	}
	s.timesWord(f.powers[exponent])
}

func (s *scale) timesWord(n uint64) {
	if high, low := bits.Mul64(s.short, n); high == 0 {
		s.short = low
		return
	}
	s.timesLong(s.word.SetUint64(s.short))
	s.short = n
}

func (s *scale) timesLong(n *big.Int) {
	if s.long == nil {
		s.long, s.spare = new(big.Int), new(big.Int)
	}
	if s.isLong {
		s.long, s.spare = s.spare.Mul(s.long, n), s.long
	} else {
		s.long.Set(n)
	}
	s.isLong = true
}

func (s *scale) value() *big.Int {
	if s.word.SetUint64(s.short); !s.isLong {
		return &s.word
	}
	s.timesLong(&s.word)
	s.short = 1
	return s.long
}
