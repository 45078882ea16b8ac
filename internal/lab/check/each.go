package check

import (
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// each checks `[body for names in source if cond]`.
func (c *checker) each(x *syntax.Each) value {
	checkDistinct(x.Names)
	each, inner := &plan.Each{}, newScope(c.scope)
	turns, items := c.source(each, x)
	var v value
	steps := c.apart(inner, func() {
		c.nameItems(each, x, items)
		c.inRepeater(x.Span, func() {
			c.guardedIf(turns.Min == 0, func() { v = c.gathered(x) })
		})
	})
	each.Body = plan.NewLet(x.Span, steps, v.node, "").(plan.Pool)
	each.Derive(x.Span, turns)
	c.limitRolls(x.Span, each.Rolls.Min)
	return v.holding(each)
}

// source sets what each goes over. It returns the number of turns, and what one turn sees.
func (c *checker) source(each *plan.Each, x *syntax.Each) (turns plan.Range, items []value) {
	entry := func(v value) value {
		return value{node: &plan.Ref{Facts: plan.Facts{Value: v.node.(plan.Pool).AboutPool().Face}}, kind: v.storedKind(), anyKind: v.anyKind}
	}
	f, call := builtIn(x.Source, setsForm, pairsForm)
	if call == nil {
		v := c.poolFor(&function{name: "for", example: "[x + 1 for x in 3d6]"}, x.Source, true, true)
		each.Pool = v.node.(plan.Pool)
		return each.Pool.AboutPool().Size, []value{entry(v)}
	}
	v := c.poolFor(f, call.Args[0], f.form == setsForm, false)
	each.Pool = v.node.(plan.Pool)
	pool := each.Pool.AboutPool()
	if f.form == setsForm {
		each.Over = plan.OverSets
		copies := value{node: &plan.Ref{Facts: plan.Facts{Value: plan.Range{Min: 1, Max: max(1, pool.Size.Max)}}}}
		return plan.Distinct.Bounds(pool, plan.Range{}), []value{entry(v), copies}
	}
	w := c.poolFor(f, call.Args[1], false, false)
	each.Over, each.Other = plan.OverPairs, w.node.(plan.Pool)
	other := each.Other.AboutPool()
	return plan.Range{Min: min(pool.Size.Min, other.Size.Min), Max: min(pool.Size.Max, other.Size.Max)}, []value{entry(v), entry(w)}
}

// nameItems gives the names of a `for` what one turn sees.
func (c *checker) nameItems(each *plan.Each, x *syntax.Each, items []value) {
	if len(items) == 1 && (items[0].kind == plan.Card && len(x.Names) <= 2 || items[0].anyKind && len(x.Names) == 2) {
		each.First = plan.HiddenVar(x.Source.Where(), nil, plan.Card)
		c.nameCard(x.Names, state{each.First, items[0]})
		return
	}
	if len(x.Names) != len(items) {
		names := x.Names[0].To(x.Names[len(x.Names)-1].Span)
		hints := [...]string{
			plan.OverEntries: "A pool gives one entry at a time: [x + 1 for x in p]. Two names go with sets(p), pairs(p, q) or cards.",
			plan.OverSets:    "Name the face and how many show it: [n // 2 for face, n in sets(p)]",
			plan.OverPairs:   "Name one entry of each pool: [a > b for a, b in pairs(p, q)]",
		}
		panic(names.Errorf("this for needs %s, but here it has %d", [...]string{"one name", "two names"}[len(items)-1], len(x.Names)).
			WithHint("%s", hints[each.Over]))
	}
	for i, to := range []**plan.Var{&each.First, &each.Second}[:len(items)] {
		*to = newVar(x.Names[i], items[i])
		c.scope.declare(x.Names[i]).state = state{*to, items[i]}
	}
}

// gathered checks what one turn adds.
func (c *checker) gathered(x *syntax.Each) (v value) {
	if x.Cond == nil {
		return c.asEntries(x.Body, c.expr(x.Body))
	}
	cond := c.yesNo(x.Cond, "if")
	c.guardedIf(cond.About().Value.Contains(0), func() { v = c.asEntries(x.Body, c.expr(x.Body)) })
	return v.holding(plan.NewPoolIf(x.Span, cond, v.node.(plan.Pool), plan.NewList(x.Span, nil)))
}

// mapEntries returns the pools that body makes of each entry of pool. Each call of entry gives a fresh mention.
func mapEntries(at syntax.Span, pool plan.Pool, body func(entry func() plan.Number) plan.Pool) *plan.Each {
	each := &plan.Each{Pool: pool, First: plan.HiddenVar(pool.About().Span, nil, plan.Numeric)}
	each.Body = body(func() plan.Number {
		return &plan.Ref{Facts: plan.Facts{Span: at, Value: pool.AboutPool().Face}, Var: each.First}
	})
	each.Derive(at, pool.AboutPool().Size)
	return each
}
