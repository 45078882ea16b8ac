package check

import (
	"math/big"
	"slices"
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
	given := c.condition(s.Given)
	ask.Only = plan.HiddenVar(given.Span, nil, plan.YesNo)
	c.add(&plan.Bind{Var: ask.Only, Value: given.Cond}, given.Span)
	c.guardedIf(given.Cond.About().Value.Min == 0, func() { c.subject(s, ask) })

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
	call := syntax.BuiltIn(syntax.Unparen(s.X), "faces")
	switch tuple, isTuple := syntax.Unparen(s.X).(*syntax.Tuple); {
	case call != nil:
		v := c.poolFor(c.called(call), call.Args[0], true, true)
		ask.Hand, ask.Kinds = v.pool(), []plan.Kind{v.storedKind()}
	case isTuple:
		refuseThousands(tuple.Parts)
		if len(tuple.Parts) > maxParts {
			panic(tuple.Errorf("a combination may have at most six parts, but this one has %d", len(tuple.Parts)).
				WithHint("Split it into several questions. For the chance of each hand of a pool, write faces(p)."))
		}
		for _, part := range tuple.Parts {
			v := c.asked(part)
			ask.Parts, ask.Kinds = append(ask.Parts, v.number()), append(ask.Kinds, v.kind)
		}
	default:
		check := c.asked
		if s.Goal != nil {
			check = c.singleOf // best play adds values up, so they need one scale
		}
		v := check(s.X)
		ask.Value, ask.Kinds, ask.YesNo = v.number(), []plan.Kind{v.kind}, v.isYesNo()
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

func (c *checker) given(s *syntax.Given) {
	given := c.condition(s)
	if c.choice != nil && c.goal == nil {
		panic(s.Errorf("a given cannot stand between a choice and the goal").
			WithHint("Move it above the first choice, on line %d, or below the goal.", c.choice.Line()))
	}
	c.guarded = c.guarded || given.Cond.About().Value.Min == 0
	c.add(given, s.Span)
}

func (c *checker) condition(s *syntax.Given) *plan.Given {
	given := &plan.Given{Span: s.Span, Cond: c.yesNo(s.Cond, "given")}
	if neverHolds(given.Cond) {
		c.refuse(given.NeverHolds())
	}
	return given
}

func neverHolds(cond plan.Number) bool { return cond.About().Value.Max == 0 && !cond.About().MayFail }

// axes checks the program's `for`s.
func (c *checker) axes() (axes []plan.Axis, err error) {
	defer syntax.Catch(&err)
	room := plan.MaxRows
	var names []*syntax.Name
	for _, table := range c.file.Fors {
		names = append(names, table.Name)
		checkDistinct(names)
		axis := c.axis(table, room)
		axes, room = append(axes, axis), room/len(axis.Values)
	}
	return axes, nil
}

// axis checks a `for` that has room for so many values.
func (c *checker) axis(table *syntax.For, room int) plan.Axis {
	const what = "the bounds of a for"
	var items []syntax.FaceItem
	if values, ok := table.Values.(*syntax.Range); ok {
		items = []syntax.FaceItem{{Span: values.Span, First: values.First, Last: values.Last}}
	} else {
		items = table.Values.(*syntax.Faces).Items
	}
	axis, all := plan.Axis{Name: table.Name.Plain()}, value{anyKind: true}
	refuseDecimalCommas(items)
	var listed []plan.Fraction
	decimals := false // some fraction is not written as a percentage
	for _, item := range items {
		at, v := item.First.Where(), value{}
		var values plan.Range
		var err error
		if item.Last != nil {
			values, v, err = c.steppedRange(item.First, item.Last, what)
		} else {
			v = c.singleOf(item.First)
			values.Min, err = c.constantOf(item.First, v.node, 0, what)
			values.Max = values.Min
		}
		switch {
		case err != nil:
			panic(err)
		case item.Weight != nil:
			panic(item.Weight.Errorf("the values of a for take no weights").WithHint("List each once, as in: for sides in {4, 6, 8}"))
		case v.kind == plan.YesNo:
			panic(at.Errorf("a for takes numbers or words, but this is a yes/no").WithHint(`Use words, as in: for style in {"plain", "lucky"}`))
		case all.mixes(v):
			panic(mixture(at, all, v))
		case values.Wider(uint64(room - len(listed))):
			panic(table.Values.Errorf("this passes the limit of 1,000 rows in a table").
				WithHint("Take bigger steps: use 10 * %s in the questions, over a tenth of the range.", table.Name.Short()))
		}
		all, axis.Percent, decimals = all.with(v), axis.Percent || v.percent, decimals || !v.percent && v.scale() > 1
		for n := range plan.Uniform(values).All() {
			if slices.Contains(listed, v.kind.Fraction(n)) {
				panic(at.Errorf("this for lists a value twice").WithHint("List each once."))
			}
			listed = append(listed, v.kind.Fraction(n))
		}
	}
	axis.Kind, axis.Percent = all.kind, axis.Percent && !decimals
	for _, f := range listed {
		n := c.rescaled(table.Values.Where(), fraction(table.Values.Where(), f), axis.Kind)
		axis.Values = append(axis.Values, n.node.About().Value.Min)
	}
	return axis
}

// steppedRange checks first..last, and returns its ends as values like v. Two percentages go up by 1%.
func (c *checker) steppedRange(first, last syntax.Expr, what string) (ends plan.Range, v value, err error) {
	const hundred = 100
	percent := func(x syntax.Expr) (syntax.Expr, bool) {
		if share, ok := x.(*syntax.Decimal); ok && share.Percent {
			if n := new(big.Rat).Mul(share.Value, big.NewRat(hundred, 1)); n.IsInt() && n.Num().IsInt64() {
				return &syntax.Number{Span: share.Span, Value: n.Num().Int64()}, true
			}
		}
		zero, ok := x.(*syntax.Number)
		return x, ok && zero.Value == 0
	}
	from, fromPercent := percent(first)
	if to, ok := percent(last); ok && fromPercent && to != last {
		first, last, v = from, to, value{kind: plan.Scaled(hundred), percent: true}
	}
	ends, err = c.constantRange(first, last, what)
	return ends, v, err
}
