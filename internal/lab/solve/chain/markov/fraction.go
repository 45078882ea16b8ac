package markov

import (
	"math/big"
	"math/bits"
	"math/rand/v2"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
)

// A fraction has its denominator as powers of the factors in a basis. Two are brought
// over a common denominator by comparing exponents, so no common divisor is ever looked for.
type fraction struct {
	num big.Int
	denominator
}

// A denominator is a product of powers of the factors in a basis.
type denominator struct {
	exponents []int32 // by factor; those past the end are 0
	print     fingerprint
}

// A fingerprint is the sum of 128 random bits for each factor of a product, so that of a ratio is a difference.
// Even among a billion ratios, the chance that two share one is below 1e-14.
type fingerprint struct{ low, high uint64 }

func (d *denominator) set(to *denominator) {
	d.exponents, d.print = append(d.exponents[:0], to.exponents...), to.print
}

// A basis is the factors of all denominators met so far: small primes, and whatever is left when those are divided out.
type basis struct {
	meter   *budget.Meter
	factors []*big.Int
	prints  []fingerprint // by factor
	random  rand.PCG
	ids     map[string]int

	spare []*fraction
	held  int // bytes
	owed  int // steps that the meter is yet to be told of

	ratioBits int
	ratios    []ratio // by their prints; neighbouring states differ in the same few ways again and again

	// Scratch.
	highest      denominator
	lowered      []power
	term, scaled big.Int
}

// A ratio is that of two denominators, in lowest terms. The first times up is the second times down.
type ratio struct {
	print    fingerprint
	raised   []power // of up
	up, down *big.Int
}

const mostOwed = 1 << 14

// A power is a factor of a basis with an exponent.
type power struct {
	factor, exponent int32
	print            fingerprint
}

func (b *basis) power(factor int, exponent int32) power {
	one := b.prints[factor]
	return power{int32(factor), exponent, fingerprint{one.low * uint64(exponent), one.high * uint64(exponent)}}
}

// split writes n as powers, adding to the basis as needed.
func (b *basis) split(n *big.Int) (powers []power) {
	const trialsBelow = 128
	var quotient, remainder, divisor big.Int
	rest := new(big.Int).Set(n)
	for trial := int64(2); trial < trialsBelow && !dist.IsOne(rest); trial += 1 + trial%2 {
		exponent := int32(0)
		for ; ; exponent++ {
			b.meter.Spend(budget.LookupCost + 4*budget.Words(rest))
			if quotient.QuoRem(rest, divisor.SetInt64(trial), &remainder); remainder.Sign() != 0 {
				break
			}
			rest.Set(&quotient)
		}
		if exponent > 0 {
			powers = append(powers, b.power(b.factorID(big.NewInt(trial)), exponent))
		}
	}
	if !dist.IsOne(rest) {
		powers = append(powers, b.power(b.factorID(rest), 1))
	}
	return powers
}

func (b *basis) factorID(value *big.Int) int {
	key := string(value.Bytes())
	id, known := b.ids[key]
	if !known {
		id = len(b.factors)
		b.ids[key], b.factors = id, append(b.factors, value)
		b.prints = append(b.prints, fingerprint{b.random.Uint64() | 1, b.random.Uint64()})
	}
	return id
}

// zero returns a fraction of 0, with the memory of a released one if there is any.
func (b *basis) zero() *fraction {
	if len(b.spare) == 0 {
		f := &struct { // one block of memory, and so fewer misses of the processor's cache
			fraction
			room [8]int32
		}{}
		f.exponents = f.room[:0]
		return &f.fraction
	}
	f := b.spare[len(b.spare)-1]
	b.spare = b.spare[:len(b.spare)-1]
	return f
}

func (b *basis) release(f *fraction) {
	f.num.SetBits(f.num.Bits()[:0])
	f.exponents, f.print, b.spare = f.exponents[:0], fingerprint{}, append(b.spare, f)
}

// divide divides f by a number that has been split.
func (f *fraction) divide(powers []power) { f.multiply(powers) }

// multiply multiplies d by a number that has been split.
func (d *denominator) multiply(powers []power) {
	for _, p := range powers {
		for len(d.exponents) <= int(p.factor) {
			d.exponents = append(d.exponents, 0)
		}
		d.exponents[p.factor] += p.exponent
		d.print = fingerprint{d.print.low + p.print.low, d.print.high + p.print.high}
	}
}

// add adds weight times x to sum.
func (b *basis) add(sum, x *fraction, weight *big.Int) {
	if len(sum.num.Bits()) == 0 {
		sum.set(&x.denominator)
	} else if sum.print != x.print {
		if down := b.align(sum, &x.denominator); down != dist.One {
			weight = setProduct(&b.scaled, down, weight)
		}
	}
	room := cap(sum.num.Bits())
	b.owed += budget.LookupCost + len(sum.exponents) + budget.MultiplyCost(len(x.num.Bits()), len(weight.Bits()))
	dist.AddProduct(&sum.num, &x.num, weight)
	if grown := 8 * (cap(sum.num.Bits()) - room); grown > 0 || b.owed > mostOwed {
		b.meter.Spend(b.owed)
		b.held, b.owed = b.held+grown, 0
		b.meter.Hold(grown)
	}
}

// setProduct is z.Mul for numbers that are not negative, and quicker where they are short.
func setProduct(z, x, y *big.Int) *big.Int {
	if xs, ys := x.Bits(), y.Bits(); len(xs) == 1 && len(ys) == 1 {
		high, low := bits.Mul(uint(xs[0]), uint(ys[0]))
		return z.SetBits(append(z.Bits()[:0], big.Word(low), big.Word(high)))
	}
	dist.AddProduct(z.SetBits(z.Bits()[:0]), x, y)
	return z
}

// align makes the denominator of f a multiple of another, and returns their quotient.
func (b *basis) align(f *fraction, other *denominator) *big.Int {
	if b.ratios == nil {
		b.ratios = make([]ratio, 1<<b.ratioBits)
	}
	wanted := fingerprint{f.print.low - other.print.low, f.print.high - other.print.high}
	r := &b.ratios[wanted.low>>(64-b.ratioBits)]
	if r.print != wanted || r.up == nil {
		r.raised, r.up = b.excess(other, &f.denominator, r.raised)
		b.lowered, r.down = b.excess(&f.denominator, other, b.lowered)
		r.print = wanted
	}
	if r.up != dist.One {
		f.multiply(r.raised)
		b.meter.Spend(budget.LookupCost + budget.MultiplyCost(budget.Words(&f.num), budget.Words(r.up)))
		f.num.Set(setProduct(&b.term, &f.num, r.up))
	}
	return r.down
}

// excess returns the powers that d has beyond another denominator, in place of some old ones, and their product.
func (b *basis) excess(d, beyond *denominator, old []power) (powers []power, product *big.Int) {
	powers, product = old[:0], dist.One
	for i, exponent := range d.exponents {
		if i < len(beyond.exponents) {
			exponent -= beyond.exponents[i]
		}
		if exponent > 0 {
			powers, product = append(powers, b.power(i, exponent)), b.meter.Times(product, b.meter.Power(b.factors[i], int64(exponent)))
		}
	}
	return powers, product
}

// common brings the fractions over one denominator, which it returns. That holds until the next call.
func (b *basis) common(fractions []*fraction) *denominator {
	highest := &b.highest
	highest.set(&denominator{})
	for _, f := range fractions {
		for i, exponent := range f.exponents {
			if i < len(highest.exponents) {
				exponent -= highest.exponents[i]
			}
			if exponent > 0 {
				highest.multiply([]power{b.power(i, exponent)})
			}
		}
	}
	for _, f := range fractions {
		if f.num.Sign() == 0 {
			f.set(highest)
		} else if f.print != highest.print {
			b.align(f, highest)
		}
	}
	return highest
}

// product returns the value of a denominator.
func (b *basis) product(d *denominator) *big.Int {
	_, product := b.excess(d, &denominator{}, nil)
	return new(big.Int).Set(product)
}
