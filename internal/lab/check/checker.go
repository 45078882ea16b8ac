package check

import (
	"errors"
	"fmt"

	"example.com/fluke/internal/lab/check/sight"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A checker builds the plan of one row. It stops at the first fault, by panicking with a *syntax.Error.
//
// It goes through the program once from top to bottom, keeping what is known of each name
// (scope.go). The body of a function is checked anew for each call (function.go), and
// that of a loop until what is known at its head holds for every pass (loop.go).
type checker struct {
	*shared
	notes *notes // nil when a row is built again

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

	choice, goal *syntax.Span   // the first of each so far
	outsideReads []*syntax.Name // the mentions of the program's names in functions
	sight        sight.Names
	fractions    bool // some number so far need not be whole
	usesCards    bool
	compared     []*syntax.Word // outside functions
}

func newChecker(shared *shared, notes *notes) *checker {
	globals := newScope(nil)
	return &checker{
		shared: shared, notes: notes, globals: globals, scope: globals,
		functions: map[string]*definition{},
	}
}

// statements checks a block in the current scope, and reports whether it always ends in a stop.
func (c *checker) statements(block *syntax.Block) (stops bool) {
	c.scope.lastGiven = c.lastGiven[block]
	for i, statement := range block.Statements {
		c.scope.position = i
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

func (c *checker) binding(s *syntax.Binding) {
	if s.At != nil {
		c.givePlaces(s)
		return
	}
	if call, ok := s.X.(*syntax.Call); ok && call.Func.Key == "deal" && !call.Own {
		c.deal(s.Name, call)
		return
	}
	if s.Sign.Plain() != "=" && c.find(s.Name.Key) == nil && c.scope.call == nil {
		panic(c.unknownName(s.Name).
			WithHint("%s changes a name that has a value. Give it one above, as in: %s = 0", s.Sign.Plain(), s.Name.Short()))
	}
	old := c.before(s.Name)
	v := c.expr(s.X)
	c.give(s.Name, old, v, s.X.Where())
}

func (c *checker) given(s *syntax.Given) {
	given := &plan.Given{Span: s.Span, Cond: c.yesNo(s.Cond, "given")}
	if c.choice != nil && c.goal == nil {
		panic(s.Errorf("a given cannot stand between a choice and the goal").
			WithHint("Move it above the first choice, on line %d, or below the goal.", c.choice.Line()))
	}
	holds := given.Cond.About()
	if holds.Value.Max == 0 && !holds.MayFail {
		c.refuse(given.NeverHolds())
	}
	c.guarded = c.guarded || holds.Value.Min == 0
	c.add(given, s.Span)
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

// fail stands for code that must raise err if it runs. Where every trial would run it, the check stops.
func (c *checker) fail(err error) *plan.Fail {
	if !c.guarded {
		c.refuse(err)
	}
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
