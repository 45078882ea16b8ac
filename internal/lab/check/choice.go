package check

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

func (c *checker) choose(s *syntax.Choice) {
	switch {
	case c.repeater != nil:
		panic(c.repeater.Errorf("this would make the choice on line %d once for each entry, and later choices would see earlier rerolls", s.Line()).
			WithHint("Decide about the whole pool at once: kept = choose any of p. For choices made in turn, use repeat."))
	case c.goal != nil:
		panic(s.Errorf("a choice cannot come below the goal, which is on line %d", c.goal.Line()).WithHint("Move the goal below all choices."))
	case c.choice == nil:
		c.choice = &s.Span
	}
	start := len(c.steps)
	choice := &plan.Choose{Span: s.Span, Opponent: s.Opponent, Label: s.Label, Filtered: s.Cond != nil, Simultaneous: s.SameTime != nil}
	c.diceTerms++
	if s.One {
		choice.Count = plan.NewConst(s.Span, 1)
	} else if s.Count != nil {
		choice.Count = c.seen(value{node: c.whole(s.Count)}).(plan.Number)
	}
	v := c.poolFor(&function{name: "choose", example: "choose one of [1..6]"}, s.From, true, true)
	choice.From = c.seen(v).(plan.Pool)

	from := choice.From.AboutPool()
	taken := plan.NewPoolFacts(s.Span, plan.Range{Min: 0, Max: from.Size.Max}, from.Face)
	if choice.Count != nil {
		taken = plan.NewPoolFacts(s.Span, plan.TakenSize(choice.Count, choice.From), from.Face)
		c.certain(tooFew(choice.Count, choice.From, choice.CheckCount))
	}
	// One card is a pool of one, as it is everywhere.
	if v = v.holding(&plan.PoolRef{PoolFacts: taken}); s.One && v.kind != plan.Card {
		v = value{node: anyIn(from.Face), kind: v.kind, anyKind: v.anyKind}
	}
	if s.Cond != nil {
		c.where(s, choice, v)
	}
	c.giveBy(s.Name, v, func(variable *plan.Var) {
		choice.Var = variable
		c.add(choice, s.Span)
	})
	if choice.Simultaneous {
		c.pair(s, choice, start)
	}
}

// where checks the test of a choice, in which its name stands for an option that is like v.
func (c *checker) where(s *syntax.Choice, choice *plan.Choose, v value) {
	option, test := newVar(s.Name, v), newScope(c.scope)
	option.Hidden = true
	named := test.declare(s.Name)
	named.state = state{option, v}
	var cond plan.Number
	terms := c.diceTerms
	c.apart(test, func() {
		c.guardedIf(true, func() { c.inRepeater(s.Span, func() { cond = c.yesNo(s.Cond, "where") }) })
	})
	switch at := s.Cond.Where(); {
	case cond.About().Rolls.Max > 0 || c.diceTerms > terms:
		panic(at.Errorf("a where cannot roll dice or run a loop").WithHint("Name the roll on a line above the choice."))
	case named.reads == 0:
		panic(at.Errorf("this where does not mention %s, so it allows every option or none", s.Name.Short()).
			WithHint("Test the option by the choice's name, as in: where %s > 3. To choose only sometimes, use if.", s.Name.Short()))
	case v.isPool():
		choice.Where, choice.Option = cond, option
	default:
		entry := plan.NewEntry(s.Span, named.at(s.Name.Span).number())
		legal := &plan.Each{Pool: choice.From, First: option, Body: plan.NewPoolIf(at, cond, entry, plan.NewList(at, nil))}
		legal.Derive(choice.From.About().Span, choice.From.AboutPool().Size)
		legal.Kind, choice.From = v.storedKind(), legal
	}
}

// pair puts a choice that is made `at the same time` right after the other side's.
// The steps from start on are those of its statement.
func (c *checker) pair(s *syntax.Choice, second *plan.Choose, start int) {
	above, _ := c.scope.above.(*syntax.Choice)
	switch {
	case above == nil || above.Opponent == s.Opponent:
		panic(s.SameTime.Errorf("at the same time needs the other side's choice in the statement just above").
			WithHint("Put the two together: mine = choose one of p, and below it theirs = opponent chooses one of p at the same time"))
	case above.SameTime != nil:
		panic(s.SameTime.Errorf("the choice on line %d is already made at the same time as another", above.Line()).
			WithHint("Only two choices can be made at once. To pick several things, choose several entries: choose 2 of p"))
	case above.Name.Key == s.Name.Key:
		panic(s.Name.Errorf("two choices at the same time cannot have the same name").WithHint("Give each a name of its own."))
	}
	i := start - 1
	for !plan.IsChoice(c.steps[i]) {
		i--
	}
	j := start + slices.Index(c.steps[start:], plan.Step(second))
	first, afterFirst, options := c.steps[i].(*plan.Choose), c.steps[i+1:start], c.steps[start:j]
	for _, step := range c.steps[start : j+1] {
		plan.Inspect(step, func(item any) bool {
			if v := plan.Reads(item); v != nil && (v == first.Var || len(afterFirst) > 0 && v == plan.Sets(afterFirst[0])[0]) {
				panic(item.(plan.Node).About().Span.Errorf("these options cannot depend on %s, which is chosen at the same time", v.Name).
					WithHint("If this side sees that choice first, leave out at the same time."))
			}
			if plan.IsChoice(item) && item != any(second) {
				panic(s.From.Errorf("the options of a choice at the same time cannot hold a choice").WithHint("Name them above both choices."))
			}
			return true
		})
	}
	c.steps = slices.Concat(c.steps[:i], options, []plan.Step{first, second}, afterFirst, c.steps[j+1:])
}

// seen returns v as a player sees it: if it rolls dice, they are rolled by a step of their own.
func (c *checker) seen(v value) plan.Node {
	// Even a roll of no dice gets its step, so that the engines need no special case for it.
	rolls := func(item any) bool {
		return is[*plan.Dice](item) || is[*plan.Draw](item) || is[*plan.Sample](item) || is[*plan.Times](item) || is[plan.Step](item)
	}
	if facts := v.node.About(); facts.Rolls.Max > 0 || plan.Contains(v.node, rolls) {
		return c.hide(facts.Span, v).at(facts.Span).node
	}
	return v.node
}
