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
	call := syntax.BuiltIn(syntax.Unparen(x.Source), "sets", "pairs")
	if call == nil {
		v := c.poolFor(&function{name: "for", example: "[x + 1 for x in 3d6]"}, x.Source, true, true)
		each.Pool = v.pool()
		return each.Pool.AboutPool().Size, []value{v.anyEntry()}
	}
	f := c.called(call)
	v := c.poolFor(f, call.Args[0], f.name == "sets", false)
	each.Pool = v.pool()
	pool := each.Pool.AboutPool()
	if f.name == "sets" {
		each.Over = plan.OverSets
		copies := value{node: anyIn(plan.Range{Min: 1, Max: max(1, pool.Size.Max)})}
		return plan.Distinct.Bounds(pool, plan.Range{}), []value{v.anyEntry(), copies}
	}
	w := c.poolFor(f, call.Args[1], false, false)
	each.Over, each.Other = plan.OverPairs, w.pool()
	other := each.Other.AboutPool()
	return plan.Range{Min: min(pool.Size.Min, other.Size.Min), Max: min(pool.Size.Max, other.Size.Max)}, []value{v.anyEntry(), w.anyEntry()}
}

// nameItems gives the names of a `for` what one turn sees.
func (c *checker) nameItems(each *plan.Each, x *syntax.Each, items []value) {
	if len(items) == 1 && (items[0].kind == plan.Card && len(x.Names) <= 2 || items[0].anyKind && len(x.Names) == 2) {
		each.First = plan.HiddenVar(x.Source.Where(), nil, plan.Card)
		c.nameCard(x.Names, state{each.First, items[0]})
		return
	}
	if len(x.Names) != len(items) {
		names := x.Names[0].To(x.Names[len(x.Names)-1])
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
	return v.holding(plan.NewPoolIf(x.Span, cond, v.pool(), plan.NewList(x.Span, nil)))
}

func (c *checker) until(s *syntax.Until) {
	body := c.repeated(s.Span, s.Body)
	until := &plan.Until{Span: s.Span, Body: body.number()}
	facts := plan.NewPoolFacts(s.Span, plan.Range{Min: 1, Max: plan.MaxRolls}, until.Body.About().Value)
	facts.Ordered = true
	rolls := value{node: &plan.PoolRef{PoolFacts: facts}, kind: body.kind}

	// The rolls get a Var of their own if the name is in use, since the body may read its old value.
	until.Var = newVar(s.Name, rolls)
	test := newScope(c.scope)
	test.declare(s.Name).state = state{until.Var, rolls}
	terms := c.diceTerms
	c.apart(test, func() { c.inRepeater(s.Span, func() { until.Cond = c.yesNo(s.Cond, "until") }) })
	if c.diceTerms > terms {
		panic(s.Cond.Errorf("the condition of until cannot roll dice").
			WithHint("Test the rolls so far, as in last(%[1]s) == 6 or %[1]s >= 20, or name the other dice on a line above.",
				s.Name.Short()))
	}
	if neverHolds(until.Cond) {
		c.certain(s.Cond.Where().
			Errorf("this loop would never stop: its condition cannot hold within the limit of 1,000,000 rolls").
			WithHint("Test for something that the rolls can reach."))
	}
	c.diceTerms++
	c.add(until, s.Span)
	if c.scope.own(s.Name.Key) != nil {
		c.assign(c.target(s.Name), s.Name, state{until.Var, rolls}.at(s.Name.Span), s.Span)
	} else {
		c.target(s.Name).state = state{until.Var, rolls}
	}
}

// repeated checks the body of a `times` or an `until`.
func (c *checker) repeated(at syntax.Span, x syntax.Expr) (body value) {
	c.inRepeater(at, func() { body = c.singleOf(x) })
	return body
}

// inRepeater runs check on code that a `times`, an `until` or a `[… for …]` works out again and again.
func (c *checker) inRepeater(at syntax.Span, check func()) {
	repeater, inLoop := c.repeater, c.inLoop
	c.repeater, c.inLoop = &at, true
	check()
	c.repeater, c.inLoop = repeater, inLoop
}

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
	c.loop(&plan.Repeat{Span: s.Span, For: true, Count: passes}, nil, s.Body, func() {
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
	first := c.hide(x.First.Where(), value{node: c.whole(x.First)})
	last := c.hide(x.Last.Where(), value{node: c.whole(x.Last)})
	before := func() value { return c.arithmetic(at, plan.Sub, first.at(at), integer(at, 1)) }
	passes = c.arithmetic(at, plan.Max, c.arithmetic(at, plan.Sub, last.at(at), before()), integer(at, 0)).number()
	c.limitRolls(at, passes.About().Value.Min)

	start, counter := before(), newVar(name, value{})
	c.add(&plan.Bind{Var: counter, Value: start.node, Implied: true}, at)
	earlier := start.node.About().Value
	earlier.Max = max(earlier.Min+1, last.value.node.About().Value.Max) - 1
	return passes, func() {
		v := c.arithmetic(at, plan.Add, state{counter, value{node: anyIn(earlier)}}.at(at), integer(at, 1))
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
		return plan.NewStat(at, kind, pool.at(at).pool(), arg)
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
		facts := pool.value.pool().AboutPool()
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
			c.add(&plan.Bind{Var: each.Second, Value: stat(plan.Count, left[0], state{each.First, items[0]}.at(at).number())}, at)
			taken = func() plan.Number { return state{each.Second, items[1]}.at(at).number() }
		case plan.OverPairs:
			c.add(&plan.Bind{Var: each.Second, Value: stat(end, left[1], nil)}, at)
		}
		for _, pool := range left {
			c.add(&plan.Bind{Var: pool.variable, Value: c.keep(at, pool.at(at), cut, taken()).node, Implied: true}, at)
		}
		c.steps = append(c.steps, ofCard...)
	}
}
