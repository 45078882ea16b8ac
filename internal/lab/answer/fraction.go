package answer

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
)

// A Fraction is Num over Den, which is positive. It is not kept in lowest terms:
// its parts may have thousands of bits, and reducing them can cost more than
// finding them did. The parts are shared, so nothing may change them.
type Fraction struct{ Num, Den *big.Int }

// Ratio returns num/den.
func Ratio(num, den uint64) Fraction {
	return Fraction{new(big.Int).SetUint64(num), new(big.Int).SetUint64(den)}
}

// FromRat returns r as a Fraction that shares its parts.
func FromRat(r *big.Rat) Fraction { return Fraction{r.Num(), r.Denom()} }

// FromFloat returns the finite number x as a Fraction.
func FromFloat(x float64) Fraction { return FromRat(new(big.Rat).SetFloat64(x)) }

// IsZero reports whether f is exactly 0.
func (f Fraction) IsZero() bool { return f.Num.Sign() == 0 }

// IsOne reports whether f is exactly 1.
func (f Fraction) IsOne() bool { return f.Num.Cmp(f.Den) == 0 }

// Rest returns 1 - f.
func (f Fraction) Rest() Fraction { return Fraction{new(big.Int).Sub(f.Den, f.Num), f.Den} }

// Rat returns f in lowest terms.
func (f Fraction) Rat() *big.Rat { return new(big.Rat).SetFrac(f.Num, f.Den) }

// Float64 returns the nearest float64, which is 0 below about 5e-324.
func (f Fraction) Float64() float64 { return math.Ldexp(f.frexp()) }

// roughly is Float64 but for the last few bits. It allocates nothing.
func (f Fraction) roughly() float64 {
	num, numExp := leading(f.Num)
	den, denExp := leading(f.Den)
	return math.Ldexp(num/den, numExp-denExp)
}

// leading returns the size of n as about mantissa × 2^exp, from its leading words.
func leading(n *big.Int) (mantissa float64, exp int) {
	words := n.Bits()
	skipped := max(len(words)-3, 0)
	for _, word := range slices.Backward(words[skipped:]) {
		mantissa = math.Ldexp(mantissa, bits.UintSize) + float64(word)
	}
	return mantissa, skipped * bits.UintSize
}

// Log10 returns the logarithm of the size of f, however small that is.
func (f Fraction) Log10() float64 {
	mantissa, exp := f.frexp()
	return math.Log10(math.Abs(mantissa)) + float64(exp)*(math.Ln2/math.Ln10)
}

// sqrt is right even where f itself is too small for a float64.
func (f Fraction) sqrt() float64 {
	mantissa, exp := f.frexp()
	return math.Ldexp(math.Sqrt(math.Ldexp(mantissa, exp&1)), exp>>1)
}

// frexp returns f as mantissa × 2^exp, dividing only the leading words.
func (f Fraction) frexp() (mantissa float64, exp int) {
	const float64Bits, leadingBits = 53, 128
	if f.Num.BitLen() <= float64Bits && f.Den.BitLen() <= float64Bits {
		return math.Frexp(float64(f.Num.Int64()) / float64(f.Den.Int64()))
	}
	var num, den, quotient big.Float
	quotient.SetPrec(float64Bits).Quo(num.SetPrec(leadingBits).SetInt(f.Num), den.SetPrec(leadingBits).SetInt(f.Den))
	exp = quotient.MantExp(&quotient)
	mantissa, _ = quotient.Float64()
	return mantissa, exp
}

// Short returns f in lowest terms if its denominator there is at most limit.
// It runs Euclid's algorithm only until the denominator must pass the limit,
// which takes a few dozen steps however long f is.
func (f Fraction) Short(limit int64) (*big.Rat, bool) {
	a, b, rest := new(big.Int).Set(f.Den), new(big.Int).Mod(f.Num, f.Den), new(big.Int)
	before, den, step := new(big.Int), big.NewInt(1), new(big.Int)
	for b.Sign() != 0 {
		if a.BitLen()-b.BitLen() > 64 {
			return nil, false
		}
		step.QuoRem(a, b, rest)
		a, b, rest = b, rest, a
		before, den = den, before.Add(before, step.Mul(step, den))
		if !den.IsInt64() || den.Int64() > limit {
			return nil, false
		}
	}
	return new(big.Rat).SetFrac(step.Quo(f.Num, a), den), true
}

// Reducer returns a function that puts chances of r in lowest terms, as [Fraction.Rat] does.
//
// Euclid's algorithm takes quadratic time on each long fraction. But all of r's
// chances have one denominator, which dice make from a few small primes, and
// looking for just those takes linear time.
func (r *Result) Reducer() func(Fraction) *big.Rat {
	const manyOutcomes, longBits = 50, 256
	if len(r.Values) < manyOutcomes || r.total.BitLen() < longBits {
		return Fraction.Rat
	}
	primes := primeCover(r.total)
	return func(f Fraction) *big.Rat {
		reduced := new(big.Rat).SetInt(f.Num)
		cancel(primes, reduced.Num(), reduced.Denom().Set(f.Den))
		return reduced
	}
}

// primeCover returns a number that every prime factor of n divides. It is small if those are.
func primeCover(n *big.Int) *big.Int {
	const smallPrimes = 1000
	cover, rest := big.NewInt(1), new(big.Int).Set(n)
	for p := int64(2); p < smallPrimes; p++ {
		if prime := big.NewInt(p); new(big.Int).Mod(rest, prime).Sign() == 0 {
			cover.Mul(cover, prime)
			cancel(prime, rest)
		}
	}
	return cover.Mul(cover, rest)
}

// cancel divides the numbers by their greatest common divisor that is made of cover's primes.
func cancel(cover *big.Int, numbers ...*big.Int) {
	// Squaring strips a high power in few rounds.
	for common := new(big.Int).Set(cover); ; common.Mul(common, common) {
		for _, n := range numbers {
			common.GCD(nil, nil, common, n)
		}
		if common.BitLen() == 1 {
			return
		}
		for _, n := range numbers {
			n.Quo(n, common)
		}
	}
}
