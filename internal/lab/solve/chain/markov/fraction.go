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
	den denominator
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

// A power is a factor of a basis with an exponent.
type power struct{ factor, exponent int32 }

// A basis is the factors of all denominators met so far: small primes, and whatever is left when those are divided out.
type basis struct {
	meter   *budget.Meter
	factors []*big.Int
	prints  []fingerprint // by factor
	random  rand.PCG
	ids     map[string]int32

	ratios []ratio // by their prints; neighbouring states differ in the same few ways again and again

	spare   []*fraction
	made    int // fractions, spare or not
	longest int // numerator so far, in words
	held    int // bytes

	term, scaled big.Int // scratch
}

// A ratio is that of two denominators, in lowest terms. The first times up is the second times down.
type ratio struct {
	print    fingerprint
	raised   []power // of up
	up, down *big.Int
}

func (b *basis) multiply(d *denominator, by []power) {
	for _, p := range by {
		for len(d.exponents) <= int(p.factor) {
			d.exponents = append(d.exponents, 0)
		}
		d.exponents[p.factor] += p.exponent
		d.print.low += b.prints[p.factor].low * uint64(p.exponent)
		d.print.high += b.prints[p.factor].high * uint64(p.exponent)
	}
}

// split writes n as powers, adding to the basis as needed.
func (b *basis) split(n *big.Int) (found []power) {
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
			found = append(found, power{b.factorID(big.NewInt(trial)), exponent})
		}
	}
	if !dist.IsOne(rest) {
		found = append(found, power{b.factorID(rest), 1})
	}
	return found
}

func (b *basis) factorID(value *big.Int) int32 {
	key := string(value.Bytes())
	id, known := b.ids[key]
	if !known {
		id = int32(len(b.factors))
		b.ids[key], b.factors = id, append(b.factors, value)
		b.prints = append(b.prints, fingerprint{b.random.Uint64() | 1, b.random.Uint64()})
	}
	return id
}

// zero returns a fraction of 0, with the memory of a released one if there is any.
func (b *basis) zero() *fraction {
	if f := pop(&b.spare); f != nil {
		f.num.SetInt64(0)
		f.den.set(&denominator{})
		return f
	}
	f := &struct { // one block of memory, and so fewer misses of the processor's cache
		fraction
		room [8]int32
	}{}
	f.den.exponents, b.made = f.room[:0], b.made+1
	return &f.fraction
}

func (b *basis) release(f *fraction) { b.spare = append(b.spare, f) }

// add adds weight times x to sum. The caller pays for that product.
func (b *basis) add(sum, x *fraction, weight *big.Int) {
	if len(sum.num.Bits()) == 0 {
		sum.den.set(&x.den)
		if words := len(x.num.Bits()) + len(weight.Bits()); cap(sum.num.Bits()) <= words {
			sum.num.SetBits(make([]big.Word, 0, words+words/2+2)) // math/big would grow it again every few words
		}
		sum.num.Mul(&x.num, weight)
		return
	}
	if sum.den.print != x.den.print {
		if down := b.align(sum, &x.den); down != dist.One {
			weight = b.times(&b.scaled, weight, down)
			if words := len(down.Bits()); words > 1 {
				b.meter.Spend(budget.MultiplyCost(len(x.num.Bits()), words))
			}
		}
	}
	dist.AddProduct(&sum.num, &x.num, weight)
}

// pay charges for adding x to so many sums, with weights of so many words in all. Any of the sums may grow as long as x.
func (b *basis) pay(x *fraction, sums, words int) {
	length := len(x.num.Bits())
	b.meter.Spend(sums * (budget.LookupCost + len(x.den.exponents) + budget.MultiplyCost(length, words/sums)))
	b.longest = max(b.longest, length)
	if more := 8*(b.made-len(b.spare))*b.longest - b.held; more > 0 {
		b.held += more
		b.meter.Hold(more)
	}
}

// times sets z to x times y. It is z.Mul for numbers that are not negative, and quicker where they are short.
func (b *basis) times(z, x, y *big.Int) *big.Int {
	xs, ys := x.Bits(), y.Bits()
	switch {
	case len(xs) == 1 && len(ys) == 1:
		high, low := bits.Mul(uint(xs[0]), uint(ys[0]))
		return z.SetBits(append(z.Bits()[:0], big.Word(low), big.Word(high)))
	case len(ys) == 1:
		return z.Mul(x, y)
	}
	b.meter.Spend(budget.MultiplyCost(len(xs), len(ys)))
	return z.Set(b.term.Mul(x, y))
}

// align makes the denominator of f a multiple of another, and returns their quotient.
func (b *basis) align(f *fraction, other *denominator) *big.Int {
	wanted := fingerprint{f.den.print.low - other.print.low, f.den.print.high - other.print.high}
	r := &b.ratios[wanted.low>>40&uint64(len(b.ratios)-1)]
	if r.print != wanted || r.up == nil {
		raised := f.den.lacks(other)
		*r = ratio{wanted, raised, b.product(raised), b.product(other.lacks(&f.den))}
	}
	if r.up != dist.One {
		b.multiply(&f.den, r.raised)
		b.times(&f.num, &f.num, r.up)
	}
	return r.down
}

// lacks returns the powers by which d falls short of being a multiple of another denominator.
func (d *denominator) lacks(other *denominator) (powers []power) {
	for i, exponent := range other.exponents {
		if i < len(d.exponents) {
			exponent -= d.exponents[i]
		}
		if exponent > 0 {
			powers = append(powers, power{int32(i), exponent})
		}
	}
	return powers
}

func (b *basis) product(powers []power) *big.Int {
	product := dist.One
	for _, p := range powers {
		product = b.meter.Times(product, b.meter.Power(b.factors[p.factor], int64(p.exponent)))
	}
	return product
}

// common brings the fractions over their least common denominator, and returns its powers.
func (b *basis) common(fractions []*fraction) []power {
	var least denominator
	for _, f := range fractions {
		b.multiply(&least, least.lacks(&f.den))
	}
	for _, f := range fractions {
		b.meter.Spend(budget.LookupCost + len(least.exponents) + budget.Words(&f.num))
		if f.num.Sign() != 0 {
			b.align(f, &least)
		}
	}
	return new(denominator).lacks(&least)
}
