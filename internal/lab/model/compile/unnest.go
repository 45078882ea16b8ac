package compile

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// unnest rewrites steps so that dice are rolled only by a Deal, an Until, or a Bind whose value
// does no arithmetic on the state. No loop is left inside an expression, and no Repeat has an Until.
func (c *compiler) unnest(steps []plan.Step) []plan.Step {
	u := &unnester{compiler: c}
	for _, step := range steps {
		u.step(step)
	}
	return u.steps
}

// An unnester gathers the steps of one block.
type unnester struct {
	compiler *compiler
	steps    []plan.Step
}

func (u *unnester) add(steps ...plan.Step) { u.steps = append(u.steps, steps...) }

func (u *unnester) step(step plan.Step) {
	c := u.compiler
	switch x := step.(type) {
	case *plan.Bind:
		value := u.value(x.Value)
		if _, isStat := value.(*plan.Stat); !isStat && run.Pure(value) {
			value = u.statsFirst(value)
		}
		u.add(&plan.Bind{Var: x.Var, Value: value})
	case *plan.Until:
		if c.loops(x) {
			u.add(c.unnest(c.unrollUntil(x))...)
		} else {
			u.add(x)
		}
	case *plan.Repeat:
		loop := *x
		if x.Until != nil {
			leave := &plan.Branch{Span: x.Span, Cond: x.Until, Then: []plan.Step{&plan.Stop{Span: x.Span}}}
			loop.Until, loop.Body = nil, append([]plan.Step{leave}, x.Body...)
		}
		rebuilt := plan.Rebuild(&loop, u.pure, c.unnest)
		u.add(rebuilt)
	case *plan.Branch, *plan.Given:
		rebuilt := plan.Rebuild(step, func(cond plan.Node) plan.Node { return u.statsFirst(u.pure(cond)) }, c.unnest)
		u.add(rebuilt)
	case *plan.Deal, *plan.Choose, *plan.Stop:
		rebuilt := plan.Rebuild(step, u.pure, c.unnest)
		u.add(rebuilt)
	case *plan.Ask:
		panic("compile: a question is left among the steps")
	default:
		panic(fmt.Sprintf("compile: unknown step %T", step))
	}
}

// pure returns a node that rolls nothing and has the value of x, after the steps that it adds.
func (u *unnester) pure(x plan.Node) plan.Node {
	value := u.value(x)
	if u.compiler.settled(value) {
		return value
	}
	return u.named(value, x)
}

// named adds a statement for a value that stands for x, and returns a mention of it.
func (u *unnester) named(value, x plan.Node) plan.Node {
	_, isPool := x.(plan.Pool)
	v := u.compiler.newVar(x.About().Span.Short(), isPool)
	u.add(&plan.Bind{Var: v, Value: value})
	return refLike(v, x)
}

// statsFirst gives a statement to each statistic of several names that x, which rolls nothing, is sure to work out.
// A chunk can then yield that number in place of whole pools, although it cannot take in the statement that x belongs to.
func (u *unnester) statsFirst(x plan.Node) plan.Node {
	switch x := x.(type) {
	case *plan.Stat:
		if len(plan.FreeVars(x)) > 1 {
			return u.named(x, x)
		}
	case *plan.Unary, *plan.Binary:
		return withOperands(x, u.statsFirst)
	case *plan.If:
		test := *x
		test.Cond = u.statsFirst(x.Cond).(plan.Number)
		return &test
	}
	return x
}

// settled reports whether x needs no statement of its own.
func (c *compiler) settled(x plan.Node) bool { return run.Pure(x) && !c.loops(x) }

// value returns a node that may be the value of a Bind and has the value of x, after the steps that it adds.
func (u *unnester) value(x plan.Node) plan.Node {
	c := u.compiler
	loops := c.loops(x)
	if die, other := comparedDie(x); die != nil && !loops {
		return u.compared(x, die, other)
	}
	if !loops && (run.Pure(x) || c.closed(x)) {
		return x
	}
	switch x := x.(type) {
	case *plan.Let:
		u.add(c.unnest(x.Steps)...)
		return u.value(x.Value)
	case *plan.PoolLet:
		u.add(c.unnest(x.Steps)...)
		return u.value(x.Value)
	case *plan.If:
		if !c.settled(x.Then) || !c.settled(x.Else) {
			return u.branch(x, x.Cond, x.Then, x.Else)
		}
	case *plan.PoolIf:
		if !c.settled(x.Then) || !c.settled(x.Else) {
			return u.branch(x, x.Cond, x.Then, x.Else)
		}
	case *plan.Times:
		if c.unrolls(x) || c.loops(x.Body) {
			return u.value(c.unrollTimes(x))
		}
		return withOperands(x, u.pureBut(x.Body))
	case *plan.Each:
		if c.unrolls(x) || c.loops(x.Body) {
			return u.value(c.unrollEach(x))
		}
		return withOperands(x, u.pureBut(x.Body))
	case *plan.Binary:
		if isSum(x) && isSum(x.X) {
			return u.sum(x)
		}
	case *plan.Stat:
		if merge, ok := x.Pool.(*plan.Merge); ok && !c.settled(merge) { // with a name, it can be split
			return withOperands(x, func(operand plan.Node) plan.Node {
				if operand == x.Pool {
					return u.named(u.value(merge), merge)
				}
				return u.pure(operand)
			})
		}
	case *plan.Merge: // What is kept, as in [without(hand, thrown), 2d6], stands for all that it is made from while the rest is rolled.
		return withOperands(x, func(part plan.Node) plan.Node {
			if c.Choosing && c.settled(part) && len(plan.FreeVars(part)) > 1 {
				return u.named(part, part)
			}
			return u.pure(part)
		})
	case *plan.Dice:
		if c.unrolls(x) {
			return u.value(c.unrollDice(x))
		}
	default:
	}
	return withOperands(x, u.pure)
}

func isSum(x plan.Node) bool {
	sum, ok := x.(*plan.Binary)
	return ok && (sum.Op == plan.Add || sum.Op == plan.Sub) && !risky(sum)
}

// sum is value for a chain of + and -. The terms that roll are added up as they come,
// since a name for each would make a state of every way that they can fall together.
func (u *unnester) sum(x *plan.Binary) plan.Number {
	type term struct {
		op    plan.Op
		value plan.Number
	}
	var terms []term
	rest := plan.Number(x)
	for ; isSum(rest); rest = rest.(*plan.Binary).X {
		terms = append(terms, term{rest.(*plan.Binary).Op, rest.(*plan.Binary).Y})
	}
	c, at := u.compiler, x.Span
	var settled, closed plan.Number
	var running *plan.Var
	for _, t := range slices.Backward(append(terms, term{plan.Add, rest})) {
		switch {
		case c.settled(t.value):
			settled = combined(t.op, settled, t.value)
		case !c.loops(t.value) && c.closed(t.value):
			closed = combined(t.op, closed, t.value)
		default:
			if running == nil {
				running = c.newChanging(at.Short(), false)
				u.add(&plan.Bind{Var: running, Value: constant(at, 0)})
			}
			value := u.pure(t.value).(plan.Number)
			u.add(&plan.Bind{Var: running, Value: binary(t.op, ref(at, running), value)})
		}
	}
	if running != nil {
		settled = combined(plan.Add, settled, ref(at, running))
	}
	if closed != nil {
		settled = combined(plan.Add, settled, u.named(closed, closed).(plan.Number))
	}
	return settled
}

// pureBut is pure for all but a body, which is worked out afresh for each entry.
func (u *unnester) pureBut(body plan.Node) func(plan.Node) plan.Node {
	return func(x plan.Node) plan.Node {
		if x == body {
			return x
		}
		return u.pure(x)
	}
}

// branch makes a statement of a conditional expression.
func (u *unnester) branch(whole plan.Node, cond plan.Number, then, otherwise plan.Node) plan.Node {
	_, isPool := whole.(plan.Pool)
	v := u.compiler.newChanging(whole.About().Span.Short(), isPool)
	u.step(&plan.Branch{
		Span: whole.About().Span, Cond: cond,
		Then: []plan.Step{&plan.Bind{Var: v, Value: then}}, Else: []plan.Step{&plan.Bind{Var: v, Value: otherwise}},
	})
	return refLike(v, whole)
}
