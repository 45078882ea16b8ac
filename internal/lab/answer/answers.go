// Package answer holds the answers to a program in one form, whichever engine
// found them, and works out their statistics: means, quantiles, intervals, and
// whether a simulation agrees with the exact answer.
package answer

import (
	"strings"

	"example.com/fluke/internal/lab/advice"
)

// Answers are the results of one run of a program.
type Answers struct {
	// Results holds one for each question and row, rows outermost.
	Results   []*Result
	Questions int    // how many results make a row
	For       []Axis // one for each `for`, the outermost first

	Readings []string // how each suffixed dice term was read, in words

	// Game says that the program has a `repeat` or a choice.
	Game bool

	// Plays holds the best play for each row, if the program has choices.
	Plays []Play

	// Trials were asked of each simulated row, from Seed. It is 0 if no row was simulated.
	Trials, Seed uint64

	// Fallback says that exact answers were wanted, so any that are simulated took too long.
	Fallback bool

	// Compared says that each result has a Check, unless its exact answer took too long.
	Compared bool

	// Partial says that the run was stopped. Rows may be missing, and the last one
	// that was simulated has Done trials.
	Partial bool
	Done    uint64
}

// Question returns the results of question q, one for each row.
func (a *Answers) Question(q int) []*Result {
	var results []*Result
	for i := q; i < len(a.Results); i += a.Questions {
		results = append(results, a.Results[i])
	}
	return results
}

// A Play is the best play for one row of a program.
type Play struct {
	*advice.Advice
	Row  Row
	Goal *Result // its chance or its mean alone; nil if the row has no choice to make
}

// A Row is the value of each `for` in one row of a program, the outermost first.
// It is empty if the program has no `for`.
type Row []Setting

// A Setting is the name that a `for` binds, and one of its values.
type Setting struct {
	Name string
	Item
}

// String returns the row as in "style = plain, sides = 8".
func (r Row) String() string {
	settings := make([]string, len(r))
	for i, s := range r {
		settings[i] = s.Name + " = " + s.Text
	}
	return strings.Join(settings, ", ")
}

// An Axis is a `for`: a name, and the values that it takes in the order written.
type Axis struct {
	Name   string
	Values []Item
}

// IsRange reports whether the axis counts up by ones or, if it has fractions, by even steps.
func (a Axis) IsRange() bool {
	first, step := a.Values[0], int64(1)
	if first.Kind.Scale() > 1 && len(a.Values) > 2 {
		step = max(1, a.Values[1].N-first.N)
	}
	for i, v := range a.Values {
		if !v.Kind.IsNumber() || v.N != first.N+int64(i)*step {
			return false
		}
	}
	return true
}
