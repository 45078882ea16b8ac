package check

import (
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A set is what follows `in`, once all that it rolls has been rolled. It builds the test of a subject.
type set func(subject state) plan.Number

// membership checks `x in set` and `x not in set`.
func (c *checker) membership(x *syntax.Binary) value {
	var test plan.Number
	steps := c.apart(newScope(c.scope), func() {
		at := x.X.Where()
		v := c.expr(x.X)
		if pool, ok := v.pool(); ok && v.kind == plan.Card && pool.AboutPool().Size == plan.Only(1) {
			v = v.holding(plan.NewStat(at, plan.Sum, pool, nil))
		}
		subject := c.hide(at, c.single(at, v))
		test = c.set(subject.value, x.Y)(subject)
	})
	if x.Op == "not in" {
		test = c.unary(x.Span, plan.Not, test)
	}
	return value{node: plan.NewLet(x.Span, steps, test, ""), kind: plan.YesNo}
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
	var count plan.Number
	steps := c.apart(newScope(c.scope), func() {
		pool := v.node.(plan.Pool)
		entry := value{node: &plan.Ref{Facts: plan.Facts{Value: pool.AboutPool().Face}}, kind: v.storedKind(), anyKind: v.anyKind}
		holds := c.set(entry, x.Args[1])
		each := &plan.Each{Pool: pool, First: plan.HiddenVar(pool.About().Span, nil, entry.kind)}
		each.Body = plan.NewEntry(x.Span, holds(state{each.First, entry}))
		each.Derive(x.Span, pool.AboutPool().Size)
		count = plan.NewStat(x.Span, plan.Sum, each, nil)
	})
	return value{node: plan.NewLet(x.Span, steps, count, "")}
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
		refuseDecimalCommas(itemPlaces(x.Items))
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
	at := first.Where().To(last.Where())
	c.numeric(at, like)
	low, high := c.hide(first.Where(), c.singleOf(first)), c.hide(last.Where(), c.singleOf(last))
	c.numeric(first.Where(), low.value)
	c.numeric(last.Where(), high.value)
	return func(subject state) plan.Number {
		return plan.NewIf(at, c.tests(at, plan.Ge, subject, low), c.tests(at, plan.Le, subject, high), plan.NewConst(at, 0))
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
		if pool, ok := values.at(at).pool(); ok {
			return c.binary(at, plan.Gt, plan.NewCount(at, pool, plan.Eq, c.rescaled(at, subject.at(at), v.kind).node.(plan.Number)), plan.NewConst(at, 0))
		}
		return c.tests(at, plan.Eq, subject, values)
	}
}

// tests returns `x op y` for two single values that need no more work.
func (c *checker) tests(at syntax.Span, op plan.Op, x, y state) plan.Number {
	return c.compare(at, op, x.at(at), y.at(at))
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
