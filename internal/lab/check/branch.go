package check

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// An arm is one of the two blocks of an `if`, once it has been checked.
type arm struct {
	scope   *scope
	steps   []plan.Step
	stops   bool
	changed []*slot
	atEnd   map[*slot]state
}

// branch checks an `if` statement, and reports whether it always ends in a stop.
func (c *checker) branch(s *syntax.Branch) bool {
	return c.fork(&plan.Branch{Span: s.Span, Cond: c.yesNo(s.Cond, "if")},
		func() bool { return c.statements(s.Then) }, func() bool { return c.statements(s.Else) })
}

// fork fills in the blocks of branch by two checks, and adds it. Like them, it reports whether it always ends in a stop.
func (c *checker) fork(branch *plan.Branch, ifYes, ifNo func() bool) bool {
	cond := branch.Cond
	then, otherwise := c.arm(ifYes, cond.About().Value.Contains(0)), c.arm(ifNo, cond.About().Value.Contains(1))

	changed := slices.Concat(then.changed, otherwise.changed)
	slices.SortFunc(changed, bySource)
	for _, named := range slices.Compact(changed) {
		c.scope.set(named, c.join(named.name, then, otherwise, then.stateOf(named), otherwise.stateOf(named)))
	}
	c.adoptSharedNames(then, otherwise)
	c.endScope(then.scope)
	c.endScope(otherwise.scope)

	// Both blocks are checked even if a constant decides, so that every row of a table has the same types.
	switch constant, decided := cond.(*plan.Const); {
	case !decided:
		branch.Then, branch.Else = then.steps, otherwise.steps
		c.add(branch, branch.Span)
	case constant.N != 0:
		c.steps = append(c.steps, then.steps...)
	default:
		c.steps = append(c.steps, otherwise.steps...)
	}
	return then.stops && otherwise.stops
}

func (c *checker) arm(check func() bool, maySkip bool) *arm {
	a := &arm{scope: newScope(c.scope)}
	c.guardedIf(maySkip, func() { a.steps = c.apart(a.scope, func() { a.stops = check() }) })
	a.steps = untilStop(a.steps)
	a.changed, a.atEnd = a.scope.undo()
	return a
}

// untilStop cuts off the steps that cannot be reached because a constant has decided for a stop.
func untilStop(steps []plan.Step) []plan.Step {
	if i := slices.IndexFunc(steps, func(step plan.Step) bool { _, ok := step.(*plan.Stop); return ok }); i >= 0 {
		return steps[:i+1]
	}
	return steps
}

func (a *arm) stateOf(named *slot) state {
	if changed, ok := a.atEnd[named]; ok {
		return changed
	}
	return named.state
}

// adoptSharedNames lets a new name outlive an `if` when every block that goes on below it gives that name.
func (c *checker) adoptSharedNames(then, otherwise *arm) {
	if then.stops {
		then, otherwise = otherwise, then
	}
	if then.stops {
		return
	}
	for _, named := range then.scope.order {
		twin := otherwise.scope.slots[named.name.Key]
		if twin == nil && !otherwise.stops || named.row != nil || named.inRow || twin != nil && twin.row != nil {
			continue
		}
		if twin == nil {
			twin = named
		}
		c.sight.Join(named.name, twin.name)
		outliving := c.scope.declare(named.name)
		outliving.state = c.join(named.name, then, otherwise, named.state, twin.state)
		outliving.reads = named.reads + twin.reads
		named.scope, twin.scope = nil, nil
	}
}

// join returns what a name stands for below an `if`, where it is a at the end of one block
// and b at the end of the other. It adds steps to the blocks so that one Var holds it.
func (c *checker) join(name *syntax.Name, blockA, blockB *arm, a, b state) state {
	if blockA.stops {
		a = b
	} else if blockB.stops {
		b = a
	}
	x, y := c.asPool(name.Span, a.at(name.Span)), c.asPool(name.Span, b.at(name.Span))
	if x.mixes(y) {
		panic(name.Errorf("%s is %s in one branch and %s in another", name.Short(), x.describe(), y.describe()).
			WithHint("Words and cards cannot be mixed with anything else."))
	}
	c.guardedIf(true, func() { x, y = c.alike(name.Span, x, y) })
	variable := a.variable
	joined := x.with(y)
	if x.isPool() != y.isPool() {
		if x.isPool() {
			variable = b.variable
		}
		several := func(v value) bool {
			return v.isPool() && v.node.(plan.Pool).AboutPool().Size != plan.Only(1)
		}
		totalled := joined.totalled || several(x) || several(y)
		x, y = c.single(name.Span, x), c.single(name.Span, y)
		joined = value{kind: x.with(y).kind, totalled: totalled}
	}
	if !x.isPool() {
		joined.natural = commonKind(a.value.naturalKind(), b.value.naturalKind()).Scale()
	}
	joined.node = eitherNode(name.Span, x.node, y.node)
	if variable == nil || variable.Kind.Scale() != joined.scale() {
		variable = newVar(name, joined)
	}
	variable.Changes = true
	if !joined.anyKind && variable.Kind != plan.Numeric || !joined.isNumeric() {
		variable.Kind = joined.storedKind()
	}
	blockA.bind(variable, a, x)
	blockB.bind(variable, b, y)
	return state{variable, joined}
}

// bind ends the block by setting variable to v, unless it is what holds the name already.
func (a *arm) bind(variable *plan.Var, now state, v value) {
	if !a.stops && now.variable != variable {
		a.steps = untilStop(append(a.steps, &plan.Bind{Var: variable, Value: v.node, Implied: now.variable != nil}))
	}
}

// eitherNode returns a node that stands only for its facts, which hold of a and of b.
func eitherNode(at syntax.Span, a, b plan.Node) plan.Node {
	if pool, ok := a.(plan.Pool); ok {
		return &plan.PoolRef{PoolFacts: plan.EitherPool(at, pool.AboutPool(), b.(plan.Pool).AboutPool())}
	}
	return &plan.Ref{Facts: plan.Facts{Span: at, Value: a.About().Value.Union(b.About().Value)}}
}
