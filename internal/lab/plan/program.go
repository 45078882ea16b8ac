package plan

import (
	"errors"
	"fmt"
	"strings"

	"example.com/fluke/internal/lab/syntax"
)

// A Program is a file that has passed every check. Goroutines may share it.
type Program struct {
	Axes     []Axis          // one for each `for`, the outermost first
	Warnings []*syntax.Error // likely mistakes, in the order of the text
	Readings []string        // how terms that could be misread are taken, once each

	// Row returns the plan of row i, counting from 0. Rows after the first are built
	// on each call, so that a long table does not hold them all.
	Row func(i int) *Plan

	Words Words // as in each Plan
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
// It returns err itself if there is no `for`, or if err is of another kind.
func (p *Program) InRow(i int, err error) error {
	fault, ok := errors.AsType[*syntax.Error](err)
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
