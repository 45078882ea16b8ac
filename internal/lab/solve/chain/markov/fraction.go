package markov

import (
	"math/big"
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
	factors []*big.Int
	ids     map[string]int

	spare []*fraction
	held  int // bytes

	values []knownValue // by a hash of their powers

	// Scratch.
	up, down     []power
	highest      []int32
	term, scaled big.Int
}

type knownValue struct {
	powers []power
	value  *big.Int
}

const valueBits = 11

// A power is a factor of a basis with an exponent.
type power struct {
	factor, exponent int32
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

func (b *basis) factorID(value *big.Int) int32 {
	key := string(value.Bytes())
	id, known := b.ids[key]
	if !known {
		id = len(b.factors)
		b.ids[key], b.factors = id, append(b.factors, value)
	}
	return int32(id)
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
		f.lengthen(int(p.factor) + 1)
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
	f.lengthen(len(exponents))
	up, down := b.up[:0], b.down[:0]
	for i, own := range f.exponents {
		var other int32
		if i < len(exponents) {
			other = exponents[i]
		}
		if own > other {
			down = append(down, power{int32(i), own - other})
		} else if own < other {
			up, f.exponents[i] = append(up, power{int32(i), other - own}), other
		}
	}
	if b.up, b.down = up, down; len(up) > 0 && f.num.Sign() != 0 {
		growth := b.value(up)
		b.meter.Spend(dist.LookupCost + dist.MultiplyCost(dist.Words(&f.num), dist.Words(growth)))
		b.term.SetBits(b.term.Bits()[:0])
		dist.AddProduct(&b.term, &f.num, growth)
		f.num.Set(&b.term)
	}
	if len(down) == 0 {
		return weight
	}
	b.scaled.SetBits(b.scaled.Bits()[:0])
	dist.AddProduct(&b.scaled, b.value(down), weight)
	return &b.scaled
}

// value returns the product of some powers. Neighbouring states differ in the same few ways again and again, so it remembers.
func (b *basis) value(powers []power) *big.Int {
	var hash uint32
	for _, p := range powers {
		hash = (hash + uint32(p.factor)<<16 + uint32(p.exponent)) * 0x9e3779b1
	}
	if b.values == nil {
		b.values = make([]knownValue, 1<<valueBits)
	}
	known := &b.values[hash>>(32-valueBits)]
	if known.value == nil || !slices.Equal(known.powers, powers) {
		known.powers, known.value = append(known.powers[:0], powers...), dist.One
		for _, p := range powers {
			known.value = b.meter.Times(known.value, b.meter.Power(b.factors[p.factor], int64(p.exponent)))
		}
	}
	return known.value
}

// common brings the fractions over one denominator, whose exponents it returns. They hold until the next call.
func (b *basis) common(fractions []*fraction) []int32 {
	b.highest = append(b.highest[:0], make([]int32, len(b.factors))...)
	exponents := b.highest
	for _, f := range fractions {
		for i, exponent := range f.exponents {
			exponents[i] = max(exponents[i], exponent)
		}
	}
	for _, f := range fractions {
		b.align(f, exponents, dist.One)
	}
	return exponents
}

// product returns the denominator that has the given exponents.
func (b *basis) product(exponents []int32) *big.Int {
	return new(big.Int).Set(b.align(&fraction{exponents: slices.Clone(exponents)}, nil, dist.One))
}
