package report

import (
	"math"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
)

// A Mode says which chance of a value is shown.
type Mode string

// The modes. In options, the zero Mode means Exactly.
const (
	Exactly Mode = "exactly"
	AtLeast Mode = "at-least"
	AtMost  Mode = "at-most"
)

func (m Mode) of(share answer.Share) answer.Fraction {
	switch m {
	case AtLeast:
		return share.AtLeast
	case AtMost:
		return share.AtMost
	case Exactly:
		return share.Exactly
	}
	panic("report: unknown mode " + m)
}

// words returns the mode as a heading says it.
func (m Mode) words() string { return strings.ReplaceAll(string(m), "-", " ") }

// HasModes reports whether the mode changes anything that is shown of the answers.
func HasModes(a *answer.Answers) bool {
	return slices.ContainsFunc(sections(a), func(s section) bool { return s.form == answer.Distribution })
}

// percent shows the mode's chance of a bin. What the question's range settles needs no hedging.
func (m Mode) percent(r *answer.Result, b bin, share answer.Share) string {
	low, high := b.low, b.high
	switch m {
	case AtLeast:
		high = math.MaxInt64
	case AtMost:
		low = math.MinInt64
	case Exactly:
	}
	switch {
	case low <= r.Possible.Min && r.Possible.Max <= high:
		return "100%"
	case high < r.Possible.Min || r.Possible.Max < low:
		return "0%"
	}
	return percent(r, m.of(share), coarse)
}

func (m Mode) caption(values axis) string {
	switch {
	case m != Exactly:
		return "Chance of " + m.words() + " each value"
	case values.width > 1 && values.kind != plan.Numeric:
		return "Chance of each range of width " + edge(values.kind, values.width)
	case values.width > 1:
		return "Chance of each range of " + whole(values.width) + " values"
	}
	return "Chance of each value"
}

// name says what the mode's chance of a bin is the chance of. A running total is the same all through an empty bin.
func (m Mode) name(values axis, b bin) string {
	switch {
	case b.empty && m == Exactly:
		return values.span(b)
	case b.empty:
		return m.words() + " " + values.span(b)
	case m == AtLeast:
		return "at least " + edge(values.kind, b.low)
	case m == AtMost:
		return "at most " + edge(values.kind, b.high)
	}
	return values.name(b)
}
