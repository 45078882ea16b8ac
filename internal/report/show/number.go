package show

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
)

// Number shows the value n of a kind: a decimal where that is exact, and otherwise a fraction.
func Number(kind plan.Kind, n int64) string {
	f := kind.Fraction(n)
	if f.Den == 1 {
		return Whole(f.Num)
	}
	text := f.String()
	if _, part, isDecimal := strings.Cut(text, "."); isDecimal && (f.Num/f.Den >= 10_000 || f.Num/f.Den <= -10_000) {
		return Whole(f.Num/f.Den) + "." + part
	}
	return text
}

// PlainNumber writes f as programs read it. Only one that has no exact decimal is rounded.
func PlainNumber(f plan.Fraction) string {
	if f.IsDecimal() {
		return f.String()
	}
	return Float(f.Float64())
}

// Edge shows the end of a range. It need not be an outcome, so one that would be long is rounded.
func Edge(kind plan.Kind, n int64) string {
	const longest, digits = 10, 5
	text := Number(kind, n)
	if kind == plan.Numeric || len(text) <= longest {
		return text
	}
	f := answer.FromRat(big.NewRat(n, kind.Scale()))
	return TrimZeros(Decimal(f, max(0, placesFor(f.Log10(), digits))))
}

// Whole shows a value. Four digits read well without a comma, and may be a year.
func Whole(n int64) string {
	if -10_000 < n && n < 10_000 {
		return strconv.FormatInt(n, 10)
	}
	return humanize.Comma(n)
}

// Counted shows a number of things, such as "1 trial" or "20,000 trials".
func Counted[N int | int64 | uint64](n N, thing string) string {
	return humanize.BigComma(new(big.Int).SetUint64(uint64(n))) + " " + english.PluralWord(int(min(n, 2)), thing, "")
}

// Integer writes n with no separators, as programs read it.
func Integer(n int64) string { return strconv.FormatInt(n, 10) }

// Float writes x with the fewest digits that read back as x.
func Float(x float64) string {
	if size := math.Abs(x); size != 0 && (size < 1e-6 || size >= 1e15) {
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// FloatOf is float for a fraction. One too small for a float64 is still written as what it is.
func FloatOf(f answer.Fraction) string {
	const smallestNormal = 0x1p-1022
	if x := f.Float64(); f.IsZero() || math.Abs(x) >= smallestNormal {
		return Float(x)
	}
	return signOf(f) + Scientific(f.Log10(), 8)
}

// Decimal rounds f to so many places, halves away from zero. Negative places round to tens, hundreds and so on.
func Decimal(f answer.Fraction, places int) string {
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(places, -places))), nil)
	num, den := new(big.Int).Abs(f.Num), new(big.Int).Set(f.Den)
	if places >= 0 {
		num.Mul(num, scale)
	} else {
		den.Mul(den, scale)
	}
	units := num.Lsh(num, 1).Add(num, den).Quo(num, den.Lsh(den, 1))
	sign := ""
	if units.Sign() != 0 {
		sign = signOf(f)
	}
	if places <= 0 {
		return sign + humanize.BigComma(units.Mul(units, scale))
	}
	whole, part := units.QuoRem(units, scale, den)
	// Adding scale puts a 1 before the digits, which keeps their leading zeros.
	return sign + humanize.BigComma(whole) + "." + part.Add(part, scale).String()[1:]
}

// percentage is decimal for a hundred times a chance, to between 1 and 15 places.
// Small fractions, which can fill a million lines, need only machine words.
func percentage(chance answer.Fraction, places int) string {
	if !chance.Den.IsUint64() {
		return Decimal(answer.Fraction{Num: new(big.Int).Mul(chance.Num, big.NewInt(100)), Den: chance.Den}, places) + "%"
	}
	scale, den := uint64(math.Pow10(places)), chance.Den.Uint64()
	high, low := bits.Mul64(chance.Num.Uint64(), 100*scale)
	units, rest := bits.Div64(high, low, den)
	if rest >= den-rest {
		units++
	}
	text := strconv.AppendUint(make([]byte, 0, 24), units/scale, 10)
	point := len(text)
	text = strconv.AppendUint(text, units%scale+scale, 10) // the leading 1 keeps the zeros, and gives way to the point
	text[point] = '.'
	return string(append(text, '%'))
}

// Scientific shows the number whose logarithm is log, which may be beyond a float64.
func Scientific(log float64, digits int) string {
	exp := math.Floor(log)
	mantissa := strconv.FormatFloat(math.Pow(10, log-exp), 'f', digits-1, 64)
	if strings.HasPrefix(mantissa, "10") {
		mantissa, exp = "1"+mantissa[2:], exp+1
	}
	return mantissa + "e" + strconv.Itoa(int(exp))
}

// Magnitude is the power of ten of the first digit of x.
func Magnitude(x float64) int { return -placesFor(math.Log10(x), 1) }

// placesFor returns the places after the point that give so many significant
// digits of the number whose logarithm is log.
func placesFor(log float64, digits int) int {
	const roundingError = 1e-12
	return digits - 1 - int(math.Floor(log+roundingError))
}

func signOf(f answer.Fraction) string {
	if f.Num.Sign() < 0 {
		return "-"
	}
	return ""
}

// TrimZeros takes the zeros off the end of a decimal.
func TrimZeros(number string) string {
	if !strings.Contains(number, ".") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}

// RoundedUp shows a bound to one digit, without making it smaller.
func RoundedUp(bound float64) string {
	log := math.Log10(max(bound, 1e-300))
	exp := math.Floor(log)
	return Scientific(exp+math.Log10(math.Ceil(math.Pow(10, log-exp))), 1)
}
