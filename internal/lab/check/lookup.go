package check

import (
	"cmp"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// lookup checks `lookup(subject, arms…)`, which becomes a chain of If.
func (c *checker) lookup(x *syntax.Call) value {
	return c.let(x.Span, func() value {
		subject := c.hide(x.Args[0].Where(), c.singleOf(x.Args[0]))
		return c.arms(x, subject, x.Args[1:], plan.Uniform(subject.value.node.About().Value))
	})
}

// arms checks the remaining arms of x. The earlier ones leave the subject only the values open.
func (c *checker) arms(x *syntax.Call, subject state, arms []syntax.Expr, open plan.Faces) value {
	if len(arms) == 0 {
		fault := x.Func.Errorf("no arm of this lookup fits the value of %s", x.Args[0].Where().Short()).
			WithHint("Add an arm for the missing values, or end with else: and what to give for all others.")
		return value{node: c.fail(fault), anyKind: true}
	}
	arm, ok := arms[0].(*syntax.Arm)
	if !ok {
		panic(arms[0].Where().Errorf("an arm of lookup needs a colon and a value").WithHint("Write, for example: %s", lookupExample))
	}
	if arm.Pattern == nil {
		if len(arms) > 1 {
			panic(arms[1].Where().Errorf("this arm can never be reached, because else comes before it").WithHint("Put else last."))
		}
		return c.caseOf(arm.Value)
	}
	fits, covered := c.pattern(subject, arm.Pattern)
	open = open.Pointwise(covered, func(was, now int64) int64 { return was - now })
	if len(open) == 0 && !fits.About().MayFail {
		// No value is left for later arms, so this one needs no test and the lookup cannot fail.
		fits = plan.NewConst(arm.Span, 1)
	}
	return c.either(arm.To(x.Span), fits,
		func() value { return c.caseOf(arm.Value) },
		func() value { return c.arms(x, subject, arms[1:], open) })
}

// pattern returns whether subject fits an arm's pattern, and the values that are sure to.
func (c *checker) pattern(subject state, pattern syntax.Expr) (fits plan.Number, covered plan.Faces) {
	const what = "an arm of lookup"
	at, like := pattern.Where(), subject.value
	constant := func(x syntax.Expr, op string) (value, error) {
		terms := c.diceTerms
		v := c.matching(like, &syntax.Test{Span: x.Where(), Op: op, X: x})
		_, err := c.constantOf(x, v.node, terms, what)
		return v, err
	}
	var first, last value
	var err error
	switch x := pattern.(type) {
	case *syntax.Test:
		op, bound := operator(x.Op), c.matching(like, x)
		if _, fixed := bound.fixed(); fixed && op != plan.Ne && like.scale()%bound.scale() == 0 {
			if passing, some := op.Passing(c.rescaled(at, bound, like.kind).node.About().Value.Min); some {
				covered = plan.Uniform(passing)
			}
		}
		return c.compare(at, op, subject.at(at), bound), covered
	case *syntax.Range:
		c.numeric(at, like)
		var lastErr error
		first, err = constant(x.First, ">=")
		last, lastErr = constant(x.Last, "<=")
		err = cmp.Or(err, lastErr)
	default:
		if c.listsValues(x) {
			list := c.caseOf(x)
			if _, fixed := plan.FixedEntries(list.node); !fixed {
				panic(at.Errorf("%s must be constant, but this list is not", what).WithHint("Test it with if and in."))
			}
			if fits = c.set(like, x)(subject); like.scale()%list.scale() == 0 {
				covered, _ = plan.FixedEntries(c.rescaled(at, list, like.kind).node)
			}
			return fits, covered
		}
		first, err = constant(x, "==")
		last = first
	}
	if err != nil {
		return c.fail(err), nil
	}
	kind := commonKind(like.kind, commonKind(first.kind, last.kind))
	values := plan.Range{Min: c.rescaled(at, first, kind).node.About().Value.Min, Max: c.rescaled(at, last, kind).node.About().Value.Min}
	switch {
	case values.Min > values.Max:
		return c.fail(backwards(at, kind, values)), nil
	case kind.Scale() == like.scale():
		covered = plan.Uniform(values)
	}
	return c.within(at, subject, values, kind), covered
}

// within returns whether subject is in r, whose ends are of that kind.
func (c *checker) within(at syntax.Span, subject state, r plan.Range, kind plan.Kind) plan.Number {
	test := func(op plan.Op, n int64) plan.Number {
		return c.compare(at, op, subject.at(at), value{node: plan.NewConst(at, n), kind: kind})
	}
	if r.Min == r.Max {
		return test(plan.Eq, r.Min)
	}
	return plan.NewIf(at, test(plan.Ge, r.Min), test(plan.Le, r.Max), plan.NewConst(at, 0))
}

// orFail returns the value of then if cond holds, and otherwise raises fault.
func (c *checker) orFail(cond plan.Number, fault *syntax.Error, then func() plan.Number) plan.Number {
	if holds := cond.About(); holds.Value.Min == 1 && holds.Rolls.Max == 0 && !holds.MayFail {
		return then()
	}
	return c.either(fault.Span, cond,
		func() value { return value{node: then()} },
		func() value { return value{node: c.fail(fault)} }).node.(plan.Number)
}
