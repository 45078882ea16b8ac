// Package check resolves the names and types of a parsed program, and builds its plan.
//
// It goes through each row of the program from top to bottom, and keeps what is known of each name
// (scope.go). An expression gives a value: a node of the plan, with its kind and its range. Take
//
//	pay(n) = n * 2.50
//	x = d6
//	if x > 4 { x = 10 }
//	pay(x)
//
// The if leaves x between 1 and 10, in one Var whichever way it went. The body of pay is checked anew for
// each call, with these arguments (call.go). The engines know only integers, so the question becomes 5 * x
// with a scale of 2 (fraction.go). The body of a loop is checked until what is assumed at its head holds for
// every pass (loop.go).
//
// A fault of type stops the check at once. A fault of value, such as 6 // 0, does so only where every
// trial would meet it. In guarded code, which some trials skip, it becomes a node that fails when it is run.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/fluke/internal/lab/check/sight"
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
	axes, err := newChecker(s).axes()
	if err != nil {
		return nil, err
	}
	program := &plan.Program{Axes: axes, Words: s.words}
	var first *plan.Plan
	for i, work := 0, 0; i < program.Rows() && work < mostBytes; i++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c := newChecker(s)
		if c.info = info; i == 0 {
			c.readings = &readings{seen: map[string]bool{}}
		}
		err := c.row(program, i)
		if program.Fractions = program.Fractions || c.fractions; err != nil && c.valueAtFault {
			return nil, program.InRow(i, err)
		} else if err != nil {
			return nil, err
		}
		if i == 0 {
			first, program.Readings = plan.New(c.steps, s.words), c.readings.all
		}
		work += len(file.Source.Text) + c.expanded
	}
	program.Row = func(i int) *plan.Plan {
		if i == 0 {
			return first
		}
		c := newChecker(s)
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

// A checker builds the plan of one row. It stops at the first fault, by panicking with a *syntax.Error.
type checker struct {
	*shared
	info     *Info     // nil when a row is built again
	readings *readings // nil after the first row

	globals, scope *scope
	functions      map[string]*definition
	steps          []plan.Step // of the block being checked

	guarded      bool  // some trials may not reach the code being checked
	diceTerms    int   // how many terms so far roll afresh, even if only 0 dice in this row
	leastRolls   int64 // of a trial that runs all steps so far
	valueAtFault bool  // the fault being raised is one of value, so it may be this row's alone

	rechecks  int          // how many calls and further rounds of a loop are open
	expanded  int          // how many terms have been checked inside them
	outerCall syntax.Span  // the outermost of those calls
	repeater  *syntax.Span // the `times`, `until` or `[… for …]` that the code stands in
	inLoop    bool         // the code stands in one of those, or in a `repeat`

	choice, goal *syntax.Span // the first of each so far
	outsideReads []string     // the program's names that a function's statement has read so far
	sight        sight.Names
	fractions    bool // some number so far need not be whole
	usesCards    bool
	compared     []*syntax.Word // outside functions
}

func newChecker(shared *shared) *checker {
	globals := newScope(nil)
	return &checker{shared: shared, globals: globals, scope: globals, functions: map[string]*definition{}}
}

// statements checks a block in the current scope, and reports whether it always ends in a stop.
func (c *checker) statements(block *syntax.Block) (stops bool) {
	c.scope.lastGiven = c.lastGiven[block]
	for i, statement := range block.Statements {
		c.scope.position, c.outsideReads = i, nil
		c.sight.Statement(statement)
		stops = c.statement(statement) || stops
		c.scope.above = statement
	}
	return stops
}

func (c *checker) statement(statement syntax.Statement) (stops bool) {
	switch s := statement.(type) {
	case *syntax.Question:
		c.question(s)
	case *syntax.Given:
		c.given(s)
	case *syntax.Function:
		c.define(s)
	case *syntax.Binding:
		c.binding(s)
	case *syntax.Until:
		c.until(s)
	case *syntax.Choice:
		c.choose(s)
	case *syntax.Branch:
		return c.branch(s)
	case *syntax.Repeat:
		c.repeat(s)
	case *syntax.Loop:
		c.visit(s)
	case *syntax.Stop:
		c.expand(s.Span)
		c.steps = append(c.steps, &plan.Stop{Span: s.Span})
		return true
	default:
		panic(fmt.Sprintf("check: unknown statement %T", s))
	}
	return false
}

// add appends a step to the current block.
func (c *checker) add(step plan.Step, at syntax.Span) {
	if c.scope == c.globals {
		c.leastRolls += plan.StepFacts(step).Rolls.Min
		c.limitRolls(at, c.leastRolls)
	}
	c.steps = append(c.steps, step)
}

// apart runs check in a scope, and returns the steps that it adds.
func (c *checker) apart(inner *scope, check func()) []plan.Step {
	outer, steps := c.scope, c.steps
	c.scope, c.steps = inner, nil
	check()
	steps, c.steps, c.scope = c.steps, steps, outer
	return steps
}

// guardedIf runs check on code that, if maySkip, not every trial reaches.
func (c *checker) guardedIf(maySkip bool, check func()) {
	before := c.guarded
	c.guarded = before || maySkip
	check()
	c.guarded = before
}

// refuse stops at a fault of value, whether or not a trial would reach it.
func (c *checker) refuse(err error) {
	c.valueAtFault = true
	panic(err)
}

func (c *checker) limitRolls(at syntax.Span, n int64) {
	if n > plan.MaxRolls {
		c.refuse(plan.TooManyRolls(at))
	}
}

// certain stops at the fault, if there is one, of code that every trial would run.
func (c *checker) certain(err error) {
	if err != nil && !c.guarded {
		c.refuse(err)
	}
}

// fail stands for code that must raise err if it runs. Where every trial would run it, the check stops.
func (c *checker) fail(err error) *plan.Fail {
	c.certain(err)
	fault, _ := errors.AsType[*syntax.Error](err)
	return newFail(fault)
}

func newFail(fault *syntax.Error) *plan.Fail {
	return &plan.Fail{Facts: plan.Facts{Span: fault.Span, MayFail: true}, Err: fault}
}

// failPool is fail where a pool is wanted. Its size is unknown, so that it sets off no other fault.
func (c *checker) failPool(at syntax.Span, err error) *plan.Dice {
	dice := &plan.Dice{PoolFacts: plan.NewPoolFacts(at, plan.Range{Min: 0, Max: 1}, plan.Only(1)), Count: c.fail(err), Faces: plan.Numbered(1)}
	dice.MayFail, dice.Ordered = true, true
	return dice
}

// vet applies a rule of rolling to x before any rolling, if x is a constant.
// Otherwise it records in facts whether either end of x's range breaks the rule.
func vet(facts *plan.Facts, x plan.Number, rule func(int64) error) error {
	if constant, ok := x.(*plan.Const); ok {
		return rule(constant.N)
	}
	bounds := x.About().Value
	breaks := func(n int64) bool { return rule(n) != nil }
	facts.MayFail = facts.MayFail || breaks(bounds.Min) || breaks(bounds.Max)
	return nil
}

// Info is what checking has learnt of a program's text, over all rows, calls and passes.
// Package misread judges by it what the writer meant.
type Info struct {
	Terms    map[syntax.Expr]Term  // of each expression that was checked, without its round brackets
	Totalled map[syntax.Span]bool  // the pools that stand where a number is wanted
	Unread   map[*syntax.Name]bool // new names that end with their block before anything reads them
}

// A Term is what holds of an expression wherever it was checked.
type Term struct {
	Kind  plan.Kind
	Pool  bool
	Fixed bool // it is known without a roll
	Rolls bool // it rolls afresh, or has a choice

	Value      plan.Range
	Size, Face plan.Range // of a pool

	Exploded *syntax.Span // a `!` that may have added dice to the pool
}

// record adds one check of x, which gave v.
func (info *Info) record(x syntax.Expr, v value, rolls bool) {
	term := Term{Kind: v.kind, Fixed: !rolls, Rolls: rolls, Exploded: v.exploded}
	if v.node != nil {
		_, fixed := plan.FixedEntries(v.node)
		term.Fixed, term.Value = !rolls && (is[*plan.Const](v.node) || fixed), v.node.About().Value
	}
	if pool := v.pool(); pool != nil {
		term.Pool, term.Size, term.Face = true, pool.AboutPool().Size, pool.AboutPool().Face
	}
	if old, ok := info.Terms[x]; ok {
		term.Pool, term.Fixed, term.Rolls = term.Pool || old.Pool, term.Fixed && old.Fixed, term.Rolls || old.Rolls
		term.Value, term.Size, term.Face = term.Value.Union(old.Value), term.Size.Union(old.Size), term.Face.Union(old.Face)
		if old.Kind.Scale() > 1 {
			term.Kind = old.Kind // the ranges then mix scales, and must not pass for whole numbers
		}
		term.Exploded = cmp.Or(term.Exploded, old.Exploded)
	}
	info.Terms[x] = term
}

// noteUnread records the names of a finished block that nothing has read.
func (c *checker) noteUnread(names ...*slot) {
	for _, named := range names {
		if c.info != nil && named.reads == 0 {
			c.info.Unread[named.name] = true
		}
	}
}
