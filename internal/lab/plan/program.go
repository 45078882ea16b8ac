package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/syntax"
)

// A Program is a file that has passed every check. Goroutines may share it.
type Program struct {
	Axes     []Axis   // one for each `for`, the outermost first
	Readings []string // how terms that could be misread are taken, once each

	// Row returns the plan of row i, counting from 0. Rows after the first are built
	// on each call, so that a long table does not hold them all.
	Row func(i int) *Plan

	Words Words // as in each Plan

	Fractions bool // some number need not be whole
}

// Rows returns the number of rows, which is 1 without a `for`.
func (p *Program) Rows() int {
	rows := 1
	for _, axis := range p.Axes {
		rows *= len(axis.Values)
	}
	return rows
}

// InRow returns a fault of the program with row i named in its message.
// An overflow among fractions also says how to avoid it. Any other err stays as it is.
func (p *Program) InRow(i int, err error) error {
	fault, ok := errors.AsType[*syntax.Error](err)
	if ok && p.Fractions && IsOverflow(err) {
		fault = new(*fault).WithHint("A fraction is held as a count of its smallest part, which must stay below 9.2e18. " +
			"Round it sooner, as in round(x, 2).")
		err = fault
	}
	if !ok || len(p.Axes) == 0 {
		return err
	}
	var values []string
	for a, n := range p.At(i) {
		values = append(values, p.Axes[a].Name+" = "+p.Axes[a].Show(p.Words, n))
	}
	named := *fault
	named.Message = fmt.Sprintf("for %s, %s", strings.Join(values, " and "), fault.Message)
	return &named
}

// An Axis is a `for`: a name, and the values that it takes in the order written.
type Axis struct {
	Name   string
	Kind   Kind // a word or a number
	Values []int64

	Percent bool // the values are written as percentages
}

// Show returns the value n of the axis, as the program writes it.
func (a Axis) Show(words Words, n int64) string {
	if hundredfold, fits := Mul.Apply(n, 100); a.Percent && fits {
		return words.Show(a.Kind, hundredfold) + "%"
	}
	return words.Show(a.Kind, n)
}

// At returns the value of each axis in row i. The last axis changes fastest.
func (p *Program) At(i int) []int64 {
	values := make([]int64, len(p.Axes))
	for a, axis := range slices.Backward(p.Axes) {
		values[a], i = axis.Values[i%len(axis.Values)], i/len(axis.Values)
	}
	return values
}
