package report

import (
	"iter"
	"math"
	"math/big"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
)

// Bins and plots count in whole units, whatever the numbers are. This file says what the units stand for.

// number shows the value n of a kind: a decimal where that is exact, and otherwise a fraction.
func number(kind plan.Kind, n int64) string {
	f := kind.Fraction(n)
	if f.Den == 1 {
		return whole(f.Num)
	}
	text := f.String()
	if _, part, isDecimal := strings.Cut(text, "."); isDecimal && (f.Num/f.Den >= 10_000 || f.Num/f.Den <= -10_000) {
		return whole(f.Num/f.Den) + "." + part
	}
	return text
}

// plainNumber writes f as programs read it. Only one that has no exact decimal is rounded.
func plainNumber(f plan.Fraction) string {
	if f.IsDecimal() {
		return f.String()
	}
	return float(f.Float64())
}

// edge shows the end of a range. It need not be an outcome, so one that would be long is rounded.
func edge(kind plan.Kind, n int64) string {
	const longest, digits = 10, 5
	text := number(kind, n)
	if kind == plan.Numeric || len(text) <= longest {
		return text
	}
	f := answer.FromRat(big.NewRat(n, kind.Scale()))
	return trimZeros(decimal(f, max(0, placesFor(f.Log10(), digits))))
}

// isFine reports whether neighbouring values of the kind differ by less than a reader cares to see,
// so that a range is best given by where the next one starts.
func isFine(kind plan.Kind) bool { return 100%kind.Scale() != 0 }

// onOneScale returns the series with their values in the same units, if there are such units.
func onOneScale(all []series) ([]series, bool) {
	kind, found := answer.CommonKind(each(all, func(s series) *answer.Result { return s.Result })...)
	if !found {
		return all, false
	}
	return each(all, func(s series) series {
		if s.Kind == kind {
			return s
		}
		like := newSeries(s.As(kind), s.name)
		if kind != plan.Quotient {
			like.step = kind.Scale() / s.Kind.Scale()
		}
		return like
	}), true
}

// roundWidths yields widths of bins, in units of the kind. Where it can, it takes those that are round as decimals.
func roundWidths(kind plan.Kind, unit int64) iter.Seq[int64] {
	var decimals []int64
	for power := -18; power <= 18 && unit == 1 && kind != plan.Numeric; power++ {
		for _, times := range []int64{1, 2, 5} {
			width := big.NewRat(times*int64(math.Pow10(max(power, 0))), int64(math.Pow10(max(-power, 0))))
			if width.Mul(width, big.NewRat(kind.Scale(), 1)); width.IsInt() && width.Num().IsInt64() {
				decimals = append(decimals, width.Num().Int64())
			}
		}
	}
	return func(yield func(int64) bool) {
		for width := range roundNumbers(unit) {
			// Bins that hold unequal numbers of units would give a smooth curve a saw's teeth.
			if i, _ := slices.BinarySearch(decimals, width); width > 1 && i < len(decimals) && decimals[i]/3 < width {
				width = decimals[i]
			}
			if !yield(width) {
				return
			}
		}
	}
}
