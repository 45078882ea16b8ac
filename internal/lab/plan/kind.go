package plan

import (
	"fmt"
	"math/big"
	"math/bits"
	"strconv"
)

// A Kind says what an integer stands for. The engines see only the integer.
// Besides the constants there is a kind for each scale: see [Scaled].
type Kind int64

// The kinds.
const (
	Numeric  Kind = iota // a whole number
	YesNo                // 1 or 0
	Word                 // an index into Plan.Words
	Card                 // 4 * rank + suit, where the rank is 2 to 14 and the suit indexes Suits
	Quotient             // a fraction with a rolled divisor, as [QuotientScale] describes; only a question has this kind
)

// Scaled returns the kind of a number that is held as a count of 1/scale. With a scale of 4, 10 stands for 2.5.
func Scaled(scale int64) Kind { return Kind(1 - scale) }

// Scale returns how many units of the kind make 1.
func (k Kind) Scale() int64 {
	if k == Quotient {
		return QuotientScale
	}
	return 1 - int64(min(k, Numeric))
}

// IsNumber reports whether the kind is that of a number, whole or not.
func (k Kind) IsNumber() bool { return k <= Numeric || k == Quotient }

// Suits are the suits of the playing cards.
var Suits = [...]string{"clubs", "diamonds", "hearts", "spades"}

// Words spells the values of kind Word, in the order in which a program first writes them.
type Words []string

// Show returns n as a reader should see it: 7, 2.5, 1/3, yes, heads or ace of spades.
func (w Words) Show(kind Kind, n int64) string {
	switch {
	case kind.IsNumber():
		return kind.Fraction(n).String()
	case kind == YesNo:
		return [...]string{"no", "yes"}[n]
	case kind == Word:
		return w[n]
	case kind == Card:
		return rankName(n/4) + " of " + Suits[n%4]
	}
	panic(fmt.Sprintf("plan: unknown kind %d", kind))
}

// Plain returns n as an int64, a [Fraction] if it is not whole, a bool, or a string for a word or a card.
func (w Words) Plain(kind Kind, n int64) any {
	switch {
	case kind.IsNumber():
		return kind.Fraction(n).Plain()
	case kind == YesNo:
		return n != 0
	}
	return w.Show(kind, n)
}

func rankName(rank int64) string {
	if rank <= 10 {
		return strconv.FormatInt(rank, 10)
	}
	return [...]string{"jack", "queen", "king", "ace"}[rank-11]
}

// The quotients of d100 / d100 have no common denominator in 64 bits. A question that gives such
// numbers holds each as floor(q * QuotientScale). That loses nothing: two fractions with denominators
// up to MaxDivisor differ by more than one such unit, so the unit that a fraction lies in names it.
const (
	MaxDivisor    = 1_000_000
	QuotientScale = MaxDivisor * MaxDivisor
)

// A Fraction is a number in lowest terms, with a positive Den.
type Fraction struct{ Num, Den int64 }

// NewFraction returns num/den, for a positive den.
func NewFraction(num, den int64) Fraction {
	common := GCD(num, den)
	return Fraction{num / common, den / common}
}

// Fraction returns the number that n stands for. For a Quotient, that is the simplest fraction in its unit.
func (k Kind) Fraction(n int64) Fraction {
	if k != Quotient {
		return NewFraction(n, k.Scale())
	}
	whole, _ := FloorDiv.Apply(n, QuotientScale)
	rest, _ := Mod.Apply(n, QuotientScale)
	if rest == 0 {
		return Fraction{whole, 1}
	}
	// Only a fraction that starts the unit can be as simple as one inside it.
	if start := NewFraction(rest, QuotientScale); start.Den <= MaxDivisor {
		return Fraction{whole*start.Den + start.Num, start.Den}
	}
	part := simplestBetween(Fraction{rest, QuotientScale}, Fraction{rest + 1, QuotientScale})
	return Fraction{whole*part.Den + part.Num, part.Den}
}

// simplestBetween returns the fraction with the least denominator strictly between low and high,
// by their continued fractions. Low is not negative, and a Den of 0 makes high infinite.
func simplestBetween(low, high Fraction) Fraction {
	whole := low.Num / low.Den
	if (whole+1)*high.Den < high.Num {
		return Fraction{whole + 1, 1}
	}
	rest := simplestBetween(Fraction{high.Den, high.Num - whole*high.Den}, Fraction{low.Den, low.Num - whole*low.Den})
	return Fraction{whole*rest.Num + rest.Den, rest.Num}
}

// Rat returns f as a new big.Rat.
func (f Fraction) Rat() *big.Rat { return big.NewRat(f.Num, f.Den) }

// Float64 returns the nearest float64.
func (f Fraction) Float64() float64 {
	const exactly = 1 << 53 // a float64 holds every integer up to this
	if -exactly <= f.Num && max(f.Num, f.Den) <= exactly {
		return float64(f.Num) / float64(f.Den)
	}
	x, _ := f.Rat().Float64()
	return x
}

// Plain returns f as an int64 if it is whole, and otherwise as itself.
func (f Fraction) Plain() any {
	if f.Den == 1 {
		return f.Num
	}
	return f
}

// IsDecimal reports whether f can be written exactly as a decimal.
func (f Fraction) IsDecimal() bool {
	const fives = 7_450_580_596_923_828_125 // the highest power of 5 in 64 bits
	return fives%(f.Den>>bits.TrailingZeros64(uint64(f.Den))) == 0
}

// String returns f as a decimal where that is exact, and otherwise as in 1/3.
func (f Fraction) String() string {
	if !f.IsDecimal() {
		return strconv.FormatInt(f.Num, 10) + "/" + strconv.FormatInt(f.Den, 10)
	}
	text, rest := strconv.AppendInt(nil, f.Num/f.Den, 10), f.Num%f.Den
	if rest < 0 && f.Num > -f.Den {
		text = []byte("-0")
	}
	if rest != 0 {
		text = append(text, '.')
	}
	for left := uint64(max(rest, -rest)); left != 0; {
		var digit uint64
		high, low := bits.Mul64(left, 10)
		digit, left = bits.Div64(high, low, uint64(f.Den))
		text = append(text, '0'+byte(digit))
	}
	return string(text)
}

// GCD returns the greatest common divisor of n and the positive m.
func GCD(n, m int64) int64 {
	for n != 0 {
		n, m = m%n, n
	}
	return max(m, -m)
}

// LCM returns the least common multiple of two positive numbers, or false if it passes 64 bits.
func LCM(n, m int64) (int64, bool) { return Mul.Apply(n/GCD(n, m), m) }
