// Package report decides what is shown of some answers, and lays that out as tables of formatted figures.
//
// It gathers questions into sections, cuts long distributions into bins (axis.go), sets figures by
// two names in a grid (grid.go) and words the advice for each choice (counsel.go). Its folders write the result:
//
//	show    one figure or name, rounded to the digits that an answer's method supports
//	screen  tables as text for a terminal
//	chart   SVG
//	story   one trial, step by step
//	export  JSON and CSV, which round and bin nothing
//
// In each, a label or a word stays text.
package report

import (
	"math"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
	"example.com/fluke/internal/printable"
	"example.com/fluke/internal/report/show"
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

// A Mode says which chance of a value is shown.
type Mode string

// The modes. In options, the zero Mode means Exactly.
const (
	Exactly Mode = "exactly"
	AtLeast Mode = "at-least"
	AtMost  Mode = "at-most"
)

// Of returns the mode's chance of a bin.
func (m Mode) Of(share answer.Share) answer.Fraction {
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
	return slices.ContainsFunc(Sections(a), func(s Section) bool { return s.Form == answer.Distribution })
}

// Percent shows the mode's chance of a bin. What the question's range settles needs no hedging.
func (m Mode) Percent(r *answer.Result, b Bin, share answer.Share) string {
	low, high := b.Low, b.High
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
	return show.Percent(r, m.Of(share), show.Coarse)
}

// Caption says what a chart of the mode's chances shows.
func (m Mode) Caption(values Axis) string {
	switch {
	case m != Exactly:
		return "Chance of " + m.words() + " each value"
	case values.Width > 1 && values.Kind != plan.Numeric:
		return "Chance of each range of width " + show.Edge(values.Kind, values.Width)
	case values.Width > 1:
		return "Chance of each range of " + show.Whole(values.Width) + " values"
	}
	return "Chance of each value"
}

// Name says what the mode's chance of a bin is the chance of. A running total is the same all through an empty bin.
func (m Mode) Name(values Axis, b Bin) string {
	switch {
	case b.Empty && m == Exactly:
		return values.span(b)
	case b.Empty:
		return m.words() + " " + values.span(b)
	case m == AtLeast:
		return "at least " + show.Edge(values.Kind, b.Low)
	case m == AtMost:
		return "at most " + show.Edge(values.Kind, b.High)
	}
	return values.name(b)
}

// A Section is results of one form that are shown together.
type Section struct {
	Form answer.Form
	Axes []answer.Axis // of the program's `for`s

	// questions holds each question's results, by row. Several share a section only if
	// they are chances under at most one `for`, or distributions under none.
	Questions [][]*answer.Result
}

// Sections joins neighbouring questions that can share a table or a chart.
// Where distributions and chances take turns, each kind is gathered in one section.
func Sections(a *answer.Answers) []Section {
	var all []Section
	for q := range min(a.Questions, len(a.Results)) {
		rows := a.Question(q)
		form := rows[0].Form
		if slices.ContainsFunc(rows, func(r *answer.Result) bool { return r.Form == answer.MeanOnly }) {
			form = answer.MeanOnly
		}
		last := len(all) - 1
		if last > 0 && all[last].Form != form && all[last].joinsAcross() && all[last-1].joinsAcross() {
			last--
		}
		if last >= 0 && all[last].hasRoomFor(form) {
			all[last].Questions = append(all[last].Questions, rows)
		} else {
			all = append(all, Section{form, a.For, [][]*answer.Result{rows}})
		}
	}
	return all
}

func (s Section) joinsAcross() bool {
	return !s.HasRows() && (s.Form == answer.Chance || s.Form == answer.Distribution)
}

func (s Section) hasRoomFor(form answer.Form) bool {
	return form == s.Form && (s.joinsAcross() || form == answer.Chance && !s.IsGrid() && len(s.Questions) < MaxSeries)
}

// HasRows reports whether the program has a `for`.
func (s Section) HasRows() bool { return len(s.Axes) > 0 }

// IsGrid reports whether there are two `for`s.
func (s Section) IsGrid() bool { return len(s.Axes) == 2 }

// IsRange reports whether the rows count up by ones, so that a line from one to the next skips nothing.
func (s Section) IsRange() bool { return len(s.Axes) == 1 && s.Axes[0].IsRange() }

// Results returns the rows of each question in turn.
func (s Section) Results() []*answer.Result { return slices.Concat(s.Questions...) }

// Title names the question that a section's series are the rows of, if they are.
func (s Section) Title() string {
	if !s.HasRows() || len(s.Questions) > 1 {
		return ""
	}
	return show.Label(s.Questions[0][0])
}

// RowsName names the `for`s, as in "style, sides".
func (s Section) RowsName() string {
	return show.Commas(s.Axes, func(a answer.Axis) string { return a.Name })
}

// Series names each distribution by its row or, if there is no `for`, by its question.
func (s Section) Series(results []*answer.Result) []Series {
	all := make([]Series, len(results))
	for i, r := range results {
		all[i] = newSeries(r, show.Label(r))
		if s.HasRows() {
			all[i].Name = show.RowName(r.Row)
		}
	}
	return all
}

// Sample returns the rows or, if there are too many to show each in full, a few at even steps.
func Sample(rows []*answer.Result) []*answer.Result {
	const sampled = 6
	if len(rows) <= MaxSeries {
		return rows
	}
	few := make([]*answer.Result, sampled)
	for i := range few {
		few[i] = rows[i*(len(rows)-1)/(sampled-1)]
	}
	return few
}

// TruthOf returns the exact result that r was compared with, or r itself if there is none.
func TruthOf(r *answer.Result) *answer.Result {
	if r.Check == nil {
		return r
	}
	return r.Check.Exact
}

// ExactOutcomes returns a scan of the exact distribution that r was compared with, or nil if there is none.
func ExactOutcomes(r *answer.Result) *answer.Scan {
	if r.Check == nil || r.Check.Exact.Form != answer.Distribution {
		return nil
	}
	return r.Check.Exact.Scan()
}

// Fault shows an error: the place and the message, the line with
// carets under the cause, and the hint. Neither message nor hint is wrapped, so
// that the one can be searched for and the other copied.
func Fault(e *syntax.Error) string {
	text := printable.Line(e.Error())
	if excerpt, carets := e.Excerpt(); excerpt != "" {
		text += "\n    " + excerpt + "\n    " + carets
	}
	if e.Hint != "" {
		text += "\n" + printable.Lines(e.Hint)
	}
	return text
}
