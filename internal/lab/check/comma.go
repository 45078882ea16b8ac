package check

import (
	"strings"

	"example.com/fluke/internal/lab/syntax"
)

// Much of the world writes 0,3 for 0.3, and in brackets that also reads as two items.

const digits = "0123456789"

// decimalComma returns the comma between two items, if whole digits touch it on both sides.
func decimalComma(left, right syntax.Expr) (comma syntax.Span, found bool) {
	comma = left.After().To(right.Before())
	before, after := strings.TrimRight(left.Text(), digits), strings.TrimLeft(right.Text(), digits)
	endsInWhole := before != left.Text() && (before == "" || strings.HasSuffix(before, "..") || strings.ContainsAny(before[len(before)-1:], " :(+-*/"))
	startsWithWhole := after != right.Text() && (after == "" || strings.ContainsAny(after[:1], " :%+-*/"))
	return comma, comma.End == comma.Start+1 && comma.Text() == "," && endsInWhole && startsWithWhole
}

// commaFault offers both readings of commas that may be decimal ones.
func commaFault(commas ...syntax.Span) *syntax.Error {
	fault := commas[0].Errorf("this comma could be a decimal point, or separate two items").
		WithHint("A decimal has a point, as in 0.3. Between two items, put a space after the comma.").MayMean("A decimal has a point:")
	for _, comma := range commas {
		fault.WithEdit(comma, ".")
	}
	fault.MayMean("Two items have a space between them:")
	for _, comma := range commas {
		fault.WithEdit(comma, ", ")
	}
	return fault
}

func refuseDecimalComma(left, right syntax.Expr) {
	if comma, found := decimalComma(left, right); found {
		panic(commaFault(comma))
	}
}

// refuseDecimalCommas looks for them in a list such as {0,5, 1,5}. It takes two signs: that the writer puts spaces
// between items, and that the digits look like a decimal. So {1,2,4} and {1,2, 3} are taken at their word.
func refuseDecimalCommas[T syntax.Expr](items []T) {
	refuseThousands(items)
	var commas []syntax.Span
	spaced, looksDecimal := false, false
	for i := 1; i < len(items); i++ {
		left, right := items[i-1].Text(), items[i].Text()
		comma, found := decimalComma(items[i-1], items[i])
		if !found {
			spaced = spaced || comma.Text() != ","
			continue
		}
		places, afterZero := len(right)-len(strings.TrimLeft(right, digits)), strings.HasSuffix(" "+left, " 0")
		secondInRow := len(commas) > 0 && commas[len(commas)-1].End == items[i-1].Where().Start && !strings.Contains(left, ":")
		if places == 3 && !afterZero || secondInRow {
			return // no decimal looks like 100,200 or 1,2,3
		}
		cents := places == 2 && (right[0] == '0' || right[1] == '0' || right[1] == '5' || right[:2] == "99")
		splitsWeight := strings.Contains(left, ":") && !strings.Contains(right, ":")
		commas, spaced = append(commas, comma), spaced || splitsWeight && (strings.Contains(left, ": ") || strings.HasSuffix(left, ":0"))
		looksDecimal = looksDecimal || splitsWeight || cents || afterZero || right == "5" && left != "4" || strings.HasSuffix(right, "%")
	}
	if allInPairs := len(commas) > 1 && 2*len(commas) == len(items); spaced && (looksDecimal || allInPairs) {
		panic(commaFault(commas...))
	}
}

const noSeparators = "Write a number with no separators, as in 1500. Between two items, put a space after the comma."

func refuseThousands[T syntax.Expr](items []T) {
	if comma, found := thousands(items); found {
		panic(comma.Errorf("this comma could mark thousands, or separate two items").WithHint(noSeparators).
			MayMean("For one number:").WithEdit(comma, "").MayMean("For two items:").WithEdit(comma, ", "))
	}
}

// thousands finds a comma that looks like the one in 1,500: it touches a digit on one side and just
// three on the other. A list with no spaces at all, such as {100,200}, is taken at its word
// unless the comma follows a range, as in {1..1,500}, or a 0 follows it, as in {1,000}.
func thousands[T syntax.Expr](items []T) (comma syntax.Span, found bool) {
	suspect := false
	for i := 1; i < len(items); i++ {
		gap := items[i-1].After().To(items[i].Before())
		left, right := items[i-1].Text(), items[i].Text()
		before := strings.TrimRight(left, digits)
		switch {
		case gap.Text() != ",":
			suspect = true
		case !found && before != left && left[len(before):] != "0" && len(right)-len(strings.TrimLeft(right, digits)) == 3:
			comma, found, suspect = gap, true, suspect || strings.Contains(left, "..") || right[0] == '0'
		}
	}
	return comma, found && suspect
}
