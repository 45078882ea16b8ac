package compile

import (
	"cmp"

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
	*compiler
	steps []plan.Step
}

func (u *unnester) add(steps ...plan.Step) { u.steps = append(u.steps, steps...) }

func (u *unnester) step(step plan.Step) {
	operand := u.pure
	switch x := step.(type) {
	case *plan.Bind:
		operand = func(x plan.Node) plan.Node {
			if x = u.value(x); !is[*plan.Stat](x) && run.Pure(x) {
				return u.statsFirst(x)
			}
			return x
		}
	case *plan.Until:
		if operand = same; u.loops(x) {
			u.add(u.unnest(unrollUntil(x))...)
			return
		}
	case *plan.Repeat:
		if x.Until != nil {
			loop := *x
			loop.Until, loop.Body, step = nil, append([]plan.Step{stopIf(x.Until)}, x.Body...), &loop
		}
	case *plan.Branch, *plan.Given:
		operand = func(cond plan.Node) plan.Node { return u.statsFirst(u.pure(cond)) }
	case *plan.Deal, *plan.Choose, *plan.Stop, *plan.Ask:
	}
	rebuilt := plan.Rebuild(step, operand, u.unnest)
	u.add(rebuilt)
}

// pure returns a node that rolls nothing and has the value of x, after the steps that it adds.
func (u *unnester) pure(x plan.Node) plan.Node {
	value := u.value(x)
	if run.Pure(value) {
		return value
	}
	return u.named(value, x)
}

// named adds a statement for a value that stands for x, and returns a mention of it.
func (u *unnester) named(value, x plan.Node) plan.Node {
	v := u.newVarFor(x)
	u.add(assign(v, value))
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

// value returns a node that may be the value of a Bind and has the value of x, after the steps that it adds.
func (u *unnester) value(x plan.Node) plan.Node {
	if die, other := comparedDie(x); die != nil {
		return u.compared(x, die, other)
	}
	if run.Pure(x) || u.closed(x) {
		return x
	}
	var body plan.Node // is worked out afresh for each entry
	switch x := x.(type) {
	case *plan.Let:
		u.add(u.unnest(x.Steps)...)
		return u.value(x.Value)
	case *plan.PoolLet:
		u.add(u.unnest(x.Steps)...)
		return u.value(x.Value)
	case *plan.If:
		return u.branch(x, x.Cond, x.Then, x.Else)
	case *plan.PoolIf:
		return u.branch(x, x.Cond, x.Then, x.Else)
	case *plan.Times:
		if body = x.Body; u.unrolls(x) || u.loops(body) {
			return u.value(u.unrollTimes(x))
		}
	case *plan.Each:
		if body = x.Body; u.unrolls(x) || u.loops(body) {
			return u.value(u.unrollEach(x))
		}
	case *plan.Dice:
		if u.unrolls(x) {
			return u.value(u.unrollDice(x))
		}
	case *plan.Binary:
		if isSum(x) && isSum(x.X) {
			return u.sum(x)
		}
	}
	return withOperands(x, func(operand plan.Node) plan.Node {
		switch {
		case operand == body:
			return operand
		case is[*plan.Stat](x) && is[*plan.Merge](operand) && !run.Pure(operand): // with a name, it can be split
			return u.named(u.value(operand), operand)
		case is[*plan.Merge](x) && u.options.Choosing && run.Pure(operand) && len(plan.FreeVars(operand)) > 1:
			// What is kept, as in [without(hand, thrown), 2d6], stands for all that it is made from while the rest is rolled.
			return u.named(operand, operand)
		}
		return u.pure(operand)
	})
}

// branch makes a statement of a conditional expression, unless only its condition rolls.
func (u *unnester) branch(whole plan.Node, cond plan.Number, then, otherwise plan.Node) plan.Node {
	if run.Pure(then) && run.Pure(otherwise) {
		return withOperands(whole, u.pure)
	}
	v := changing(u.newVarFor(whole))
	u.step(&plan.Branch{Span: whole.About().Span, Cond: cond, Then: []plan.Step{assign(v, then)}, Else: []plan.Step{assign(v, otherwise)}})
	return refLike(v, whole)
}

func isSum(x plan.Node) bool {
	sum, ok := x.(*plan.Binary)
	return ok && (sum.Op == plan.Add || sum.Op == plan.Sub) && !risky(sum)
}

// sum is value for a chain of + and -. The terms that roll are added up as they come,
// since a name for each would make a state of every way that they can fall together.
func (u *unnester) sum(x *plan.Binary) plan.Number {
	var pure, closed plan.Number
	var running *plan.Var
	add := func(op plan.Op, term plan.Number) {
		switch {
		case run.Pure(term):
			pure = combined(op, pure, term)
		case u.closed(term):
			closed = combined(op, closed, term)
		default:
			if running == nil {
				running = changing(u.newVarFor(x))
				u.add(assign(running, constant(x.Span, 0)))
			}
			value := u.pure(term).(plan.Number)
			u.add(assign(running, binary(op, ref(x.Span, running), value)))
		}
	}
	var walk func(plan.Number)
	walk = func(terms plan.Number) {
		if !isSum(terms) {
			add(plan.Add, terms)
			return
		}
		walk(terms.(*plan.Binary).X)
		add(terms.(*plan.Binary).Op, terms.(*plan.Binary).Y)
	}
	if walk(x); running != nil {
		pure = combined(plan.Add, pure, ref(x.Span, running))
	}
	if closed != nil {
		pure = combined(plan.Add, pure, u.named(closed, closed).(plan.Number))
	}
	return pure
}

// A large die that is only compared is rolled as one of three faces: below, at and above the other side. That is how a chance
// that changes is rolled too. Otherwise d(n) == 1 for each of 10,000 values of n would list 50 million faces.

// comparedDie returns the die and the other side, if x compares one plain die that may be large with a number that rolls nothing.
func comparedDie(x plan.Node) (die *plan.Dice, other plan.Number) {
	const large = 1000
	test, ok := x.(*plan.Binary)
	if !ok || !test.Op.Compares() {
		return nil, nil
	}
	for _, sides := range [][2]plan.Number{{test.X, test.Y}, {test.Y, test.X}} {
		if sum, ok := sides[0].(*plan.Stat); ok && sum.Kind == plan.Sum && run.Pure(sides[1]) {
			die, ok := sum.Pool.(*plan.Dice)
			if ok && len(die.Suffixes) == 0 && die.Face.Max >= large && is[*plan.Const](die.Count) && die.Size == plan.Only(1) &&
				(die.Sides != nil && run.Pure(die.Sides) || len(die.Faces) == 1 && die.Faces[0].Min == 1) {
				return die, sides[1]
			}
		}
	}
	return nil, nil
}

// sidesOf returns how many sides a comparedDie has.
func sidesOf(die *plan.Dice) plan.Number { return cmp.Or(die.Sides, constant(die.Span, die.Face.Max)) }

// compared names the sides of a comparedDie and the number that it is compared with, so that they can be the inputs of a chunk.
func (u *unnester) compared(x plan.Node, die *plan.Dice, other plan.Number) plan.Node {
	sides, names := sidesOf(die), map[plan.Node]plan.Node{}
	if die.Sides != nil && plan.Reads(sides) == nil {
		sides = u.named(sides, sides).(plan.Number)
		names[die.Sides] = sides
	}
	if !is[*plan.Const](other) { // All numbers beyond the faces are alike.
		within := binary(plan.Max, constant(other.About().Span, 0), binary(plan.Min, other, offset(sides, 1)))
		names[other] = u.named(within, within)
	}
	return substituted(x, func(operand plan.Node) plan.Node { return names[operand] })
}

// lumpedDie returns x with a die of three faces, if it is a comparedDie of which all else is known. Otherwise it returns nil.
func lumpedDie(x plan.Node, known map[*plan.Var]plan.Node) plan.Node {
	die, other := comparedDie(x)
	if die == nil {
		return nil
	}
	sides, sized := valueOf(sidesOf(die), known)
	face, fixed := valueOf(other, known)
	if !sized || !fixed || sides < 1 || sides > plan.MaxSides {
		return nil
	}
	middle, lumped := min(max(face, 1), sides), *die
	lumped.Sides, lumped.Faces = nil, filter(plan.Faces{
		{Range: plan.Only(middle - 1), Weight: middle - 1},
		{Range: plan.Only(middle), Weight: 1},
		{Range: plan.Only(middle + 1), Weight: sides - middle},
	}, func(run plan.Run) bool { return run.Weight > 0 })
	return withOperands(x, func(operand plan.Node) plan.Node {
		if operand == other {
			return constant(other.About().Span, face)
		}
		return statOf(operand.(*plan.Stat), &lumped)
	})
}
