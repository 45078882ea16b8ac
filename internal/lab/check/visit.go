package check

import (
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// visit checks `for names in source { body }`, which is a repeat with one pass for each entry.
func (c *checker) visit(s *syntax.Loop) {
	checkDistinct(s.Names)
	c.diceTerms++
	if count, ok := s.Source.(*syntax.Number); ok {
		panic(count.Errorf("a for goes over a range or a pool, but this is a number").
			WithHint("Write a range, as in 1..3.").WithEdit(count.Before(), "1.."))
	}
	var passes plan.Number
	var next func()
	if stretch := writtenRange(s.Source); stretch != nil && len(s.Names) == 1 {
		passes, next = c.upwards(s.Names[0], stretch)
	} else {
		passes, next = c.downwards(s)
	}
	loop := &plan.Repeat{Span: s.Span, For: true}
	loop.Count, loop.Pass, loop.Passes = passes, &plan.Var{Name: "pass", Span: s.Span, Hidden: true}, &plan.Var{Name: "passes", Span: s.Span, Hidden: true}
	c.loop(loop, nil, s.Body, func() {
		next()
		for _, name := range s.Names {
			named := c.scope.slots[name.Key]
			named.fixed, named.reads = true, 1 // a loop need not read its name
		}
	})
}

// writtenRange returns the range that x is, in any brackets or none, or nil.
func writtenRange(x syntax.Expr) *syntax.Range {
	if list, ok := x.(*syntax.List); ok && len(list.Items) == 1 && len(list.Suffixes) == 0 {
		x = list.Items[0]
	}
	if list, ok := x.(*syntax.Faces); ok && len(list.Items) == 1 && list.Items[0].Last != nil && list.Items[0].Weight == nil {
		return &syntax.Range{Span: list.Span, First: list.Items[0].First, Last: list.Items[0].Last}
	}
	stretch, _ := x.(*syntax.Range)
	return stretch
}

// upwards adds the steps before a loop over a range. It returns the number of passes, and what starts each.
func (c *checker) upwards(name *syntax.Name, x *syntax.Range) (passes plan.Number, next func()) {
	at := x.Span
	first := c.hide(x.First.Where(), value{node: c.number(x.First)})
	last := c.hide(x.Last.Where(), value{node: c.number(x.Last)})
	before := func() value { return c.arithmetic(at, plan.Sub, first.at(at), integer(at, 1)) }
	passes = c.arithmetic(at, plan.Max, c.arithmetic(at, plan.Sub, last.at(at), before()), integer(at, 0)).node.(plan.Number)
	c.limitRolls(at, passes.About().Value.Min)

	start, counter := before(), newVar(name, value{})
	c.add(&plan.Bind{Var: counter, Value: start.node, Implied: true}, at)
	earlier := start.node.About().Value
	earlier.Max = max(earlier.Min+1, last.value.node.About().Value.Max) - 1
	return passes, func() {
		v := c.arithmetic(at, plan.Add, state{counter, value{node: &plan.Ref{Facts: plan.Facts{Value: earlier}}}}.at(at), integer(at, 1))
		c.add(&plan.Bind{Var: counter, Value: v.node}, at)
		c.scope.declare(name).state = state{counter, v}
	}
}

// downwards is upwards for a pool, its sets or its pairs. Each pass takes the highest entries off a hidden
// copy, so that trials which have the same entries left are in one state. Words go in the order first written.
func (c *checker) downwards(s *syntax.Loop) (passes plan.Number, next func()) {
	at, each := s.Source.Where(), &plan.Each{}
	head := &syntax.Each{Span: s.Span, Names: s.Names, Source: s.Source}
	_, items := c.source(each, head)
	var left []state
	for i, pool := range []plan.Pool{each.Pool, each.Other} {
		if pool != nil {
			rest := plan.HiddenVar(at, pool, items[i].kind)
			rest.Name = "rest of " + pool.About().Span.Short()
			c.add(&plan.Bind{Var: rest, Value: pool}, at)
			left = append(left, state{rest, value{node: pool}})
		}
	}
	stat := func(kind *plan.Statistic, pool state, arg plan.Number) plan.Number {
		return plan.NewStat(at, kind, pool.at(at).node.(plan.Pool), arg)
	}
	switch passes = stat(plan.Size, left[0], nil); each.Over {
	case plan.OverEntries:
	case plan.OverSets:
		passes = stat(plan.Distinct, left[0], nil)
	case plan.OverPairs:
		passes = c.binary(at, plan.Min, passes, stat(plan.Size, left[1], nil))
	}
	if turns := passes.About().Value; turns.Min == turns.Max {
		passes = plan.NewConst(at, turns.Min)
	}
	for i, pool := range left {
		facts := pool.value.node.(plan.Pool).AboutPool()
		left[i].value.node = &plan.PoolRef{PoolFacts: plan.NewPoolFacts(at, plan.Range{Min: 1, Max: max(1, facts.Size.Max)}, facts.Face)}
	}
	end, cut := plan.Highest, plan.DropHighest
	if items[0].kind == plan.Word {
		end, cut = plan.Lowest, plan.DropLowest
	}
	return passes, func() {
		ofCard := c.apart(c.scope, func() { c.nameItems(each, head, items) })
		c.add(&plan.Bind{Var: each.First, Value: stat(end, left[0], nil)}, at)
		taken := func() plan.Number { return plan.NewConst(at, 1) }
		switch each.Over {
		case plan.OverEntries:
		case plan.OverSets:
			c.add(&plan.Bind{Var: each.Second, Value: stat(plan.Count, left[0], state{each.First, items[0]}.at(at).node.(plan.Number))}, at)
			taken = func() plan.Number { return state{each.Second, items[1]}.at(at).node.(plan.Number) }
		case plan.OverPairs:
			c.add(&plan.Bind{Var: each.Second, Value: stat(end, left[1], nil)}, at)
		}
		for _, pool := range left {
			c.add(&plan.Bind{Var: pool.variable, Value: c.keep(at, pool.at(at), cut, taken()).node, Implied: true}, at)
		}
		c.steps = append(c.steps, ofCard...)
	}
}
