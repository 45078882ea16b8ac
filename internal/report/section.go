package report

import (
	"slices"

	"example.com/fluke/internal/lab/answer"
)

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
