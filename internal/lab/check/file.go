// Package check resolves the names and types of a parsed program, and builds its plan.
package check

import (
	"context"
	"errors"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// shared is what the checkers of all rows read.
type shared struct {
	file      *syntax.File
	words     []string
	suits     [len(plan.Suits)]int64 // as words
	lastGiven map[*syntax.Block]map[string]int
}

// mostBytes bounds the text that File checks, counting a program once for each row.
const mostBytes = 8 * syntax.MaxBytes

// File checks a program. A fault of the program is a *syntax.Error. It gives up between rows once ctx is done.
//
// Every row is checked, so that its constants are vetted before anything is rolled, unless the
// table is so large that this would take long. Then a later row's fault is raised by running that row.
func File(ctx context.Context, file *syntax.File) (*plan.Program, error) {
	return Survey(ctx, file, &Info{})
}

// Survey is File, and also fills in info.
func Survey(ctx context.Context, file *syntax.File, info *Info) (*plan.Program, error) {
	*info = Info{Terms: map[syntax.Expr]Term{}, Totalled: map[syntax.Span]bool{}, Unread: map[*syntax.Name]bool{}}
	s := &shared{file: file, lastGiven: map[*syntax.Block]map[string]int{}}
	s.listWords()
	indexGiven(file.Body, s.lastGiven)
	axes, err := newChecker(s, nil).axes()
	if err != nil {
		return nil, err
	}
	program := &plan.Program{Axes: axes, Words: s.words}
	notes := notes{Info: *info, read: map[string]bool{}}
	var first *plan.Plan
	for i, work := 0, 0; i < program.Rows() && work < mostBytes; i++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c := newChecker(s, &notes)
		err := c.row(program, i)
		if program.Fractions = program.Fractions || c.fractions; err != nil && c.valueAtFault {
			return nil, program.InRow(i, err)
		} else if err != nil {
			return nil, err
		}
		if i == 0 {
			first, notes.allRead = plan.New(c.steps, s.words), true
		}
		work += len(file.Source.Text) + c.expanded
	}
	program.Readings = notes.readings
	program.Row = func(i int) *plan.Plan {
		if i == 0 {
			return first
		}
		c := newChecker(s, nil)
		if fault, ok := errors.AsType[*syntax.Error](c.row(program, i)); ok {
			return failing(first, fault)
		}
		return plan.New(c.steps, s.words)
	}
	return program, nil
}

// failing returns a plan with as many questions as like, which raises fault.
func failing(like *plan.Plan, fault *syntax.Error) *plan.Plan {
	var steps []plan.Step
	for _, ask := range like.Questions() {
		steps = append(steps, &plan.Ask{Span: ask.Span, Label: ask.Label, Value: newFail(fault), Kinds: []plan.Kind{plan.Numeric}})
	}
	return plan.New(steps, like.Words)
}

// row checks row i, and leaves its steps in c.steps.
func (c *checker) row(program *plan.Program, i int) (err error) {
	defer syntax.Catch(&err)
	for axis, n := range program.At(i) {
		name := c.file.Fors[axis].Name
		named := c.globals.declare(name)
		named.fixed, named.value = true, value{node: plan.NewConst(name.Span, n), kind: program.Axes[axis].Kind}
		if named.value.kind != plan.Word {
			named.value = fraction(name.Span, named.value.kind.Fraction(n))
			named.value.percent = program.Axes[axis].Percent
		}
	}
	c.statements(c.file.Body)
	c.checkLastValuesRead()
	c.checkGoal()
	if c.choice != nil {
		c.steps = c.sight.Resolve(c.steps)
	}
	c.checkComparedWords()
	return nil
}
