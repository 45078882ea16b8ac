package check

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

func (c *checker) expr(x syntax.Expr) value { return c.settled(c.unsettled(x)) }

// unsettled is expr for a caller that can take a number with a rolled divisor.
func (c *checker) unsettled(x syntax.Expr) value {
	c.expand(x.Where())
	x, terms := syntax.Unparen(x), c.diceTerms
	v := c.term(x).noted()
	c.fractions = c.fractions || v.scale() > 1 || v.over != nil
	if c.info != nil {
		c.info.record(x, v, c.diceTerms > terms)
	}
	return v
}

// noted records v's kind in its node.
func (v value) noted() value {
	if v.node != nil {
		v.node.About().Kind = v.storedKind()
	}
	return v
}

func (c *checker) term(expr syntax.Expr) value {
	switch x := expr.(type) {
	case *syntax.Number:
		return integer(x.Span, x.Value)
	case *syntax.Decimal:
		return decimal(x)
	case *syntax.Index:
		return c.index(x)
	case *syntax.Word:
		return value{node: plan.NewConst(x.Span, int64(x.Index)), kind: plan.Word}
	case *syntax.Name:
		return c.mention(x)
	case *syntax.Unary:
		if x.Op == "not" {
			return value{node: c.unary(x.Span, plan.Not, c.yesNo(x.X, "not")), kind: plan.YesNo}
		}
		return c.signed(x.Span, plan.Neg, c.operand(x.X))
	case *syntax.Binary:
		return c.operation(x)
	case *syntax.If:
		cond := c.yesNo(x.Cond, "if")
		return c.either(x.Span, cond, func() value { return c.caseOf(x.Then) }, func() value { return c.caseOf(x.Else) })
	case *syntax.Call:
		return c.call(x)
	case *syntax.Dice:
		return c.dice(x)
	case *syntax.List:
		return c.list(x)
	case *syntax.Faces:
		return c.faces(x)
	case *syntax.Range:
		return c.interval(x.Span, c.whole(x.First), c.whole(x.Last))
	case *syntax.Each:
		return c.each(x)
	case *syntax.Tuple:
		refuseDecimalComma(x.Parts[0], x.Parts[1])
		panic(x.Errorf("a combination in round brackets can stand only as a whole question").
			WithHint("To pool things, list them in square brackets: [d6, d8]"))
	case *syntax.Test:
		panic(x.Errorf("only the second argument of count may be a bare comparison").
			WithHint("Give a number here, or write count(p, %s).", x.Short()))
	case *syntax.Arm:
		panic(x.Errorf("the first argument of lookup is what to look up, and not an arm").WithHint("Write, for example: %s", lookupExample))
	default:
		panic(fmt.Sprintf("check: unknown expression %T", x))
	}
}

func (c *checker) singleOf(x syntax.Expr) value { return c.single(x.Where(), c.expr(x)) }

// numberOf checks x, which may be any number.
func (c *checker) numberOf(x syntax.Expr) value { return c.numeric(x.Where(), c.expr(x)) }

// whole checks x, which must be a whole number.
func (c *checker) whole(x syntax.Expr) plan.Number { return c.asWhole(x.Where(), c.expr(x)) }

// yesNo checks x, which must be a yes/no. The user is the keyword that needs it, for the message.
func (c *checker) yesNo(x syntax.Expr, user string) plan.Number {
	v := c.expr(x)
	if v.isYesNo() {
		return v.number()
	}
	fault := x.Errorf("%q needs a yes/no, but this is %s", user, v.describe())
	if share, ok := x.(*syntax.Decimal); ok {
		panic(fault.WithHint("For something that happens with a chance, write chance(30%%).").WithEdit(share, "chance(%s)", share.Text()))
	}
	if literal, ok := x.(*syntax.Number); ok {
		panic(fault.WithHint("Write each comparison in full, as in: x == %d", literal.Value))
	}
	if v.kind == plan.Word {
		panic(fault.WithHint("Write each comparison in full, as in: x == %q", c.someWord(v.node)))
	}
	panic(fault.WithHint("Compare it with something, as in: %s > 0", x.Short()))
}

// constant checks x, which must be known before any rolling. What names its place, for the message.
// It returns an error, for the caller to fail with, if x is guarded and has no value.
func (c *checker) constant(x syntax.Expr, what string) (int64, error) {
	terms := c.diceTerms
	return c.constantOf(x, c.whole(x), terms, what)
}

// constantOf is constant for an x that has been checked already, as n. Terms is what c.diceTerms was before that.
func (c *checker) constantOf(x syntax.Expr, n plan.Node, terms int, what string) (int64, error) {
	if fail, ok := n.(*plan.Fail); ok {
		return 0, fail.Err
	}
	if constant, ok := n.(*plan.Const); ok && c.diceTerms == terms {
		return constant.N, nil
	}
	cause := "a roll"
	plan.Inspect(n, func(item any) bool {
		if v := plan.Reads(item); v != nil && v.Changes {
			cause = "the name " + v.Name + ", which changes"
		}
		return true
	})
	panic(x.Errorf("%s must be constant, but this depends on %s", what, cause).
		WithHint("Use numbers, arithmetic and the name of the for."))
}

// Operator returns what a sign of arithmetic or comparison stands for. It is not for "/".
func Operator(sign string) plan.Op {
	signs := [...]string{
		plan.Add: "+", plan.Sub: "-", plan.Mul: "*", plan.FloorDiv: "//", plan.Mod: "%",
		plan.Eq: "==", plan.Ne: "!=", plan.Lt: "<", plan.Le: "<=", plan.Gt: ">", plan.Ge: ">=",
	}
	return plan.Op(slices.Index(signs[:], sign))
}

func (c *checker) operation(x *syntax.Binary) value {
	switch x.Op {
	case "/":
		return c.divided(x.Span, c.operand(x.X), c.operand(x.Y))
	case "in", "not in":
		return c.membership(x)
	case "and", "or":
		return value{node: c.logic(x), kind: plan.YesNo}
	}
	op, left := Operator(x.Op), c.single(x.X.Where(), c.unsettled(x.X))
	if op != plan.Eq && op != plan.Ne {
		return c.arithmetic(x.Span, op, c.numeric(x.X.Where(), left), c.operand(x.Y))
	}
	right := c.single(x.Y.Where(), c.unsettled(x.Y))
	if left.mixes(right) {
		panic(x.Errorf("this compares %s with %s", left.describe(), right.describe()).
			WithHint(`A word can be compared only with a word, as in: coin == "heads"`))
	}
	c.noteCompared(x.X)
	c.noteCompared(x.Y)
	return c.arithmetic(x.Span, op, left, right)
}

func (c *checker) logic(x *syntax.Binary) plan.Number {
	first, decided := c.yesNo(x.X, x.Op), plan.OneIf(x.Op == "or")
	var second plan.Number
	c.guardedIf(first.About().Value.Contains(decided), func() { second = c.yesNo(x.Y, x.Op) })
	if x.Op == "or" {
		return plan.NewIf(x.Span, first, plan.NewConst(x.Span, 1), second)
	}
	return both(x.Span, first, second)
}

// caseOf checks a branch of `if … then … else`, or an arm of lookup.
func (c *checker) caseOf(x syntax.Expr) value { return c.asPool(x.Where(), c.unsettled(x)) }

// either checks the two values that cond picks between. If one is a pool, a single value in the other is one entry.
func (c *checker) either(at syntax.Span, cond plan.Number, ifYes, ifNo func() value) value {
	var then, otherwise value
	c.guardedIf(cond.About().Value.Contains(0), func() { then = ifYes() })
	c.guardedIf(cond.About().Value.Contains(1), func() { otherwise = ifNo() })
	if then.mixes(otherwise) {
		panic(at.Errorf("this gives %s in one case and %s in another", then.describe(), otherwise.describe()).
			WithHint(`Words cannot be mixed with anything else. Make every case a word, such as "none".`))
	}
	if then.over != nil || otherwise.over != nil {
		return c.eitherQuotient(at, cond, c.single(at, then), c.single(at, otherwise))
	}
	if then, otherwise = c.alike(at, then, otherwise); !then.isPool() && !otherwise.isPool() {
		return value{node: plan.NewIf(at, cond, then.number(), otherwise.number()), kind: then.with(otherwise).kind}
	}
	pools := [...]plan.Pool{otherwise.entriesAt(at), then.entriesAt(at)}
	if constant, decided := cond.(*plan.Const); decided {
		return then.with(otherwise).holding(pools[constant.N])
	}
	return then.with(otherwise).holding(plan.NewPoolIf(at, cond, pools[1], pools[0]))
}

func (c *checker) unary(at syntax.Span, op plan.Op, x plan.Number) plan.Number {
	unary := &plan.Unary{Facts: plan.Facts{Span: at}, Op: op, X: x}
	switch x := x.(type) {
	case *plan.Fail:
		return x
	case *plan.Const:
		n, err := unary.Apply(x.N)
		return c.folded(at, n, err)
	}
	unary.Value, unary.MayFail = op.Bounds(x.About().Value, plan.Range{})
	unary.Include(x)
	return unary
}

func (c *checker) binary(at syntax.Span, op plan.Op, x, y plan.Number) plan.Number {
	for _, operand := range [...]plan.Number{x, y} {
		if is[*plan.Fail](operand) {
			return operand
		}
	}
	binary := &plan.Binary{Facts: plan.Facts{Span: at}, Op: op, X: x, Y: y}
	if y, ok := y.(*plan.Const); ok && (is[*plan.Const](x) || y.N == 0 && op.Divides()) {
		n, err := binary.Apply(x.About().Value.Min, y.N)
		return c.folded(at, n, err)
	}
	binary.Value, binary.MayFail = op.Bounds(x.About().Value, y.About().Value)
	binary.Include(x)
	binary.Include(y)
	c.limitRolls(at, binary.Rolls.Min)
	return binary
}

// folded returns the outcome of arithmetic on constants.
func (c *checker) folded(at syntax.Span, n int64, err error) plan.Number {
	if err != nil {
		return c.fail(err)
	}
	return plan.NewConst(at, n)
}

// aside returns the steps that check adds, for an expression to run.
func (c *checker) aside(check func()) []plan.Step { return c.apart(newScope(c.scope), check) }

// let returns the value that check gives, after the steps that it adds.
func (c *checker) let(at syntax.Span, check func() value) (v value) {
	steps := c.aside(func() { v = check() })
	if v.over != nil {
		v.over = &divisor{append(steps, v.over.steps...), v.over.node, at}
		return v
	}
	return v.holding(plan.NewLet(at, steps, v.node, ""))
}

func both(at syntax.Span, a, b plan.Number) plan.Number {
	return plan.NewIf(at, a, b, plan.NewConst(at, 0))
}

// orFail returns then if cond holds, and otherwise raises fault.
func (c *checker) orFail(cond plan.Number, fault *syntax.Error, then plan.Number) plan.Number {
	holds := cond.About()
	switch {
	case holds.Value.Min == 1 && holds.Rolls.Max == 0 && !holds.MayFail:
		return then
	case holds.Value.Max == 0:
		c.certain(fault)
	}
	return plan.NewIf(fault.Span, cond, then, newFail(fault))
}

// hide adds a step that works out v once, unless that needs no work, and returns what to mention instead.
func (c *checker) hide(at syntax.Span, v value) state {
	if variable := plan.Reads(v.node); variable != nil {
		return state{variable, v}
	}
	return c.copied(at, v)
}

// copied is hide where later steps may change the names that v reads.
func (c *checker) copied(at syntax.Span, v value) state {
	if is[*plan.Const](v.node) {
		return state{value: v}
	}
	variable := plan.HiddenVar(at, v.node, v.storedKind())
	c.add(&plan.Bind{Var: variable, Value: v.node}, at)
	return state{variable, v}
}
