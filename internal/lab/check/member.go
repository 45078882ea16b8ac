package check

import (
	"cmp"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A set is what follows `in`, once all that it rolls has been rolled. It builds the test of a subject.
type set func(subject state) plan.Number

// membership checks `x in set` and `x not in set`.
func (c *checker) membership(x *syntax.Binary) value {
	return c.let(x.Span, func() value {
		at, v := x.X.Where(), c.expr(x.X)
		if pool := v.pool(); pool != nil && v.kind == plan.Card && pool.AboutPool().Size == plan.Only(1) {
			v = v.holding(plan.NewStat(at, plan.Sum, pool, nil))
		}
		subject := c.hide(at, c.single(at, v))
		test := c.set(subject.value, x.Y)(subject)
		if x.Op == "not in" {
			test = c.unary(x.Span, plan.Not, test)
		}
		return value{node: test, kind: plan.YesNo}
	})
}

// listsValues reports whether x, as the second argument of count or an arm of lookup, stands for
// several values. Rolled dice do not: they stand for their total.
func (c *checker) listsValues(x syntax.Expr) bool {
	switch x := syntax.Unparen(x).(type) {
	case *syntax.Range, *syntax.Faces, *syntax.Tuple:
		return true
	case *syntax.List:
		return len(x.Suffixes) == 0
	case *syntax.Name:
		if named := c.find(x.Key); named != nil {
			_, fixed := plan.FixedEntries(named.value.node)
			return named.value.list != nil || fixed && !named.changes
		}
	}
	return false
}

// countIn checks `count(pool, values)`, where the pool is v.
func (c *checker) countIn(x *syntax.Call, v value) value {
	return c.let(x.Span, func() value {
		pool, entry := v.pool(), v.anyEntry()
		holds := c.set(entry, x.Args[1])
		each := &plan.Each{Pool: pool, First: plan.HiddenVar(pool.About().Span, nil, entry.kind)}
		each.Body = plan.NewEntry(x.Span, holds(state{each.First, entry}))
		each.Derive(x.Span, pool.AboutPool().Size)
		return value{node: plan.NewStat(x.Span, plan.Sum, each, nil)}
	})
}

// set checks the values that something like subject is tested for.
func (c *checker) set(subject value, x syntax.Expr) set {
	var parts []set
	switch x := syntax.Unparen(x).(type) {
	case *syntax.Range:
		return c.spanning(subject, x.First, x.Last)
	case *syntax.Tuple:
		for _, part := range x.Parts {
			parts = append(parts, c.oneOf(subject, part, false))
		}
	case *syntax.Faces:
		refuseDecimalCommas(x.Items)
		for _, item := range x.Items {
			if item.Last != nil {
				parts = append(parts, c.spanning(subject, item.First, item.Last))
			} else {
				parts = append(parts, c.oneOf(subject, item.First, false))
			}
		}
	default:
		return c.oneOf(subject, x, true)
	}
	return anyOf(x.Where(), parts)
}

func (c *checker) spanning(like value, first, last syntax.Expr) set {
	at := first.To(last)
	c.numeric(at, like)
	low, high := c.hide(first.Where(), c.numberOf(first)), c.hide(last.Where(), c.numberOf(last))
	return func(subject state) plan.Number {
		return both(at, c.compare(at, plan.Ge, subject.at(at), low.at(at)), c.compare(at, plan.Le, subject.at(at), high.at(at)))
	}
}

// oneOf checks a list or a single value. Dice stand for their entries if asEntries, and otherwise for their total.
func (c *checker) oneOf(like value, x syntax.Expr, asEntries bool) set {
	at, v := x.Where(), c.expr(x)
	if v.list != nil {
		v = c.asPool(at, v)
	} else if !asEntries && v.isNumeric() {
		v = c.single(at, v)
	}
	if like.mixes(v) {
		panic(at.Errorf("this looks for %s among %s", like.entries(), v.entries()).
			WithHint(`A word can be compared only with words, as in: colour in {"red", "blue"}`))
	}
	c.noteCompared(x)
	v = c.rescaled(at, v, commonKind(like.kind, v.kind))
	if faces, fixed := plan.FixedEntries(v.node); fixed {
		var runs []set
		for _, run := range faces {
			runs = append(runs, func(subject state) plan.Number { return c.within(at, subject, run.Range, v.kind) })
		}
		return anyOf(at, runs)
	}
	values := c.hide(at, v)
	return func(subject state) plan.Number {
		if pool := values.at(at).pool(); pool != nil {
			return c.binary(at, plan.Gt, plan.NewCount(at, pool, plan.Eq, c.rescaled(at, subject.at(at), v.kind).number()), plan.NewConst(at, 0))
		}
		return c.compare(at, plan.Eq, subject.at(at), values.at(at))
	}
}

// anyOf joins sets, by halves so that a long list does not nest deeply.
func anyOf(at syntax.Span, sets []set) set {
	switch len(sets) {
	case 0:
		return func(state) plan.Number { return plan.NewConst(at, 0) }
	case 1:
		return sets[0]
	}
	first, second := anyOf(at, sets[:len(sets)/2]), anyOf(at, sets[len(sets)/2:])
	return func(subject state) plan.Number {
		return plan.NewIf(at, first(subject), plan.NewConst(at, 1), second(subject))
	}
}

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
		fault := x.Func.Errorf("no arm of this lookup fits the value of %s", x.Args[0].Short()).
			WithHint("Add an arm for the missing values, or end with else: and what to give for all others.")
		return value{node: c.fail(fault), anyKind: true}
	}
	arm, ok := arms[0].(*syntax.Arm)
	if !ok {
		panic(arms[0].Errorf("an arm of lookup needs a colon and a value").WithHint("Write, for example: %s", lookupExample))
	}
	if arm.Pattern == nil {
		if len(arms) > 1 {
			panic(arms[1].Errorf("this arm can never be reached, because else comes before it").WithHint("Put else last."))
		}
		return c.caseOf(arm.Value)
	}
	fits, covered := c.pattern(subject, arm.Pattern)
	open = open.Pointwise(covered, func(was, now int64) int64 { return was - now })
	if len(open) == 0 && !fits.About().MayFail {
		// No value is left for later arms, so this one needs no test and the lookup cannot fail.
		fits = plan.NewConst(arm.Span, 1)
	}
	return c.either(arm.To(x), fits,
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
		op, bound := Operator(x.Op), c.matching(like, x)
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
	return both(at, test(plan.Ge, r.Min), test(plan.Le, r.Max))
}
