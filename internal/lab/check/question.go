package check

import (
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// maxParts limits the parts of a combination.
const maxParts = 6

func (c *checker) question(s *syntax.Question) {
	ask := &plan.Ask{Span: s.X.Where(), Label: s.Label}
	if s.Given == nil {
		c.subject(s, ask)
	} else {
		c.conditional(s, ask)
	}
	if s.Goal != nil {
		c.setGoal(ask, s.Goal)
	}
	c.add(ask, ask.Span)
}

// conditional is subject for a question with a `given` of its own. Where that fails, the question
// rolls nothing and gives some value of its kind, which [plan.Plan.Split] keeps out of the answer.
func (c *checker) conditional(s *syntax.Question, ask *plan.Ask) {
	if s.Goal != nil {
		panic(s.Given.Errorf("a goal cannot have a given of its own").
			WithHint("Move it above the first choice, or ask the question again below the goal, with the given."))
	}
	given := &plan.Given{Span: s.Given.Span, Cond: c.yesNo(s.Given.Cond, "given")}
	holds := given.Cond.About()
	if holds.Value.Max == 0 && !holds.MayFail {
		c.refuse(given.NeverHolds())
	}
	ask.Only = plan.HiddenVar(given.Span, nil, plan.YesNo)
	c.add(&plan.Bind{Var: ask.Only, Value: given.Cond}, given.Span)
	c.guardedIf(holds.Value.Min == 0, func() { c.subject(s, ask) })

	counts := func() plan.Number { return plan.NewRef(given.Span, ask.Only, given.Cond).(plan.Number) }
	guard := func(n plan.Number) plan.Number {
		facts := n.About()
		return plan.NewIf(facts.Span, counts(), n, plan.NewConst(facts.Span, min(max(0, facts.Value.Min), facts.Value.Max)))
	}
	for i, part := range ask.Parts {
		ask.Parts[i] = guard(part)
	}
	if ask.Value != nil {
		ask.Value = guard(ask.Value)
	}
	if ask.Hand != nil {
		ask.Hand = plan.NewPoolIf(ask.Span, counts(), ask.Hand, plan.NewList(ask.Span, nil))
	}
}

// subject fills in what s asks about.
func (c *checker) subject(s *syntax.Question, ask *plan.Ask) {
	f, call := builtIn(s.X, facesForm)
	switch tuple, isTuple := syntax.Unparen(s.X).(*syntax.Tuple); {
	case call != nil:
		v := c.poolFor(f, call.Args[0], true, true)
		ask.Hand, ask.Kinds = v.node.(plan.Pool), []plan.Kind{v.storedKind()}
	case isTuple:
		refuseThousands(places(tuple.Parts))
		if len(tuple.Parts) > maxParts {
			panic(tuple.Errorf("a combination may have at most six parts, but this one has %d", len(tuple.Parts)).
				WithHint("Split it into several questions. For the chance of each hand of a pool, write faces(p)."))
		}
		for _, part := range tuple.Parts {
			v := c.asked(part)
			ask.Parts, ask.Kinds = append(ask.Parts, v.node.(plan.Number)), append(ask.Kinds, v.kind)
		}
	default:
		check := c.asked
		if s.Goal != nil {
			check = c.singleOf // best play adds values up, so they need one scale
		}
		v := check(s.X)
		ask.Value, ask.Kinds, ask.YesNo = v.node.(plan.Number), []plan.Kind{v.kind}, v.isYesNo()
	}
}

func (c *checker) setGoal(ask *plan.Ask, verb *syntax.Name) {
	switch {
	case c.goal != nil:
		panic(verb.Errorf("a program can have only one goal, and it has one on line %d", c.goal.Line()).
			WithHint("Leave out %s here. The question is then answered under the best play for that goal.", verb.Short()))
	case ask.Value == nil || ask.Kinds[0] == plan.Word:
		panic(ask.Span.Errorf("a goal must be a number or a yes/no").
			WithHint(`Say which outcome is wanted, as in: %s result == "win"`, verb.Short()))
	}
	c.goal, ask.Goal = &verb.Span, plan.Minimize
	if strings.HasPrefix(verb.Key, "max") {
		ask.Goal = plan.Maximize
	}
}

func (c *checker) checkGoal() {
	switch {
	case c.choice != nil && c.goal == nil:
		panic(c.choice.Errorf("this choice has no goal to go by").
			WithHint("Put maximize or minimize before one question below it, as in: maximize score"))
	case c.goal != nil && c.choice == nil:
		panic(c.goal.Errorf("this goal has no choice to make").
			WithHint("Leave out %s, or add a choice above it, as in: kept = choose any of hand", c.goal.Short()))
	}
}
