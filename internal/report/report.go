// Package report shows answers as text, JSON, CSV and SVG, and as tables of
// formatted figures that a page can lay out for itself.
//
// Text, tables and charts are for people: they round to the digits that an
// answer's method supports, and bin long distributions. JSON and CSV hold
// everything. In each, a label or a word stays text.
package report

import (
	"math"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
)

// Options say what to show.
type Options struct {
	All       bool // list every outcome of a question, all advice, and every die of a trial
	AllValues bool // list every outcome, as All does, but no more advice
	Mode      Mode // AtMost puts that running total in the place of "at least"
	Page      bool // notes point to a page's downloads, and not to flags
}

// everyOne ends a note about outcomes or rows that were left out.
func (o Options) everyOne() string {
	if o.Page {
		return "The CSV has every one."
	}
	return "JSON, CSV and --all have every one."
}

// strategy names where the whole strategy is to be had.
func (o Options) strategy() string {
	if o.Page {
		return "The Strategy download"
	}
	return "--strategy"
}

// each returns f of each item.
func each[T, U any](items []T, f func(T) U) []U {
	mapped := make([]U, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}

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

// A section is results of one form that are shown together.
type section struct {
	form answer.Form
	axes []answer.Axis // of the program's `for`s

	// questions holds each question's results, by row. Several share a section only if
	// they are chances under at most one `for`, or distributions under none.
	questions [][]*answer.Result
}

// sections joins neighbouring questions that can share a table or a chart.
// Where distributions and chances take turns, each kind is gathered in one section.
func sections(a *answer.Answers) []section {
	var all []section
	for q := range min(a.Questions, len(a.Results)) {
		rows := a.Question(q)
		form := rows[0].Form
		if slices.ContainsFunc(rows, func(r *answer.Result) bool { return r.Form == answer.MeanOnly }) {
			form = answer.MeanOnly
		}
		last := len(all) - 1
		if last > 0 && all[last].form != form && all[last].joinsAcross() && all[last-1].joinsAcross() {
			last--
		}
		if last >= 0 && all[last].hasRoomFor(form) {
			all[last].questions = append(all[last].questions, rows)
		} else {
			all = append(all, section{form, a.For, [][]*answer.Result{rows}})
		}
	}
	return all
}

func (s section) joinsAcross() bool {
	return !s.hasRows() && (s.form == answer.Chance || s.form == answer.Distribution)
}

func (s section) hasRoomFor(form answer.Form) bool {
	return form == s.form && (s.joinsAcross() || form == answer.Chance && !s.isGrid() && len(s.questions) < maxSeries)
}

func (s section) hasRows() bool { return len(s.axes) > 0 }

// isGrid reports whether there are two `for`s.
func (s section) isGrid() bool { return len(s.axes) == 2 }

// isRange reports whether the rows count up by ones, so that a line from one to the next skips nothing.
func (s section) isRange() bool { return len(s.axes) == 1 && s.axes[0].IsRange() }

func (s section) results() []*answer.Result { return slices.Concat(s.questions...) }

// title names the question that a section's series are the rows of, if they are.
func (s section) title() string {
	if !s.hasRows() || len(s.questions) > 1 {
		return ""
	}
	return label(s.questions[0][0])
}

// rowsName names the `for`s, as in "style, sides".
func (s section) rowsName() string {
	return commas(s.axes, func(a answer.Axis) string { return a.Name })
}

// series names each distribution by its row or, if there is no `for`, by its question.
func (s section) series(results []*answer.Result) []series {
	all := make([]series, len(results))
	for i, r := range results {
		all[i] = newSeries(r, label(r))
		if s.hasRows() {
			all[i].name = rowName(r.Row)
		}
	}
	return all
}

// sample returns the rows or, if there are too many to show each in full, a few at even steps.
func sample(rows []*answer.Result) []*answer.Result {
	const sampled = 6
	if len(rows) <= maxSeries {
		return rows
	}
	few := make([]*answer.Result, sampled)
	for i := range few {
		few[i] = rows[i*(len(rows)-1)/(sampled-1)]
	}
	return few
}
