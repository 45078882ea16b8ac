package check

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

func (c *checker) list(x *syntax.List) value {
	refuseDecimalCommas(places(x.Items))
	parts := make([]value, len(x.Items))
	for i, item := range x.Items {
		parts[i] = c.asEntries(item, c.expr(item))
	}
	merge, v := c.merged(x.Span, parts, places(x.Items))
	c.readList(x)

	v.node = merge
	if len(x.Items) == 1 && isGenerated(x.Items[0]) {
		v.node = merge.Parts[0]
		v.node.About().Span = x.Span
	} else if slices.ContainsFunc(merge.Parts, func(part plan.Pool) bool { _, ok := part.(*plan.List); return ok }) {
		if faces, fixed := plan.FixedEntries(merge); fixed {
			v.node = plan.NewList(x.Span, faces)
		}
	}
	return c.outerSuffixes(x.Span, v, x.Suffixes)
}

// merged returns the pool of all the entries of parts, which stand at places, and a value of its kind.
func (c *checker) merged(at syntax.Span, parts []value, places []syntax.Span) (*plan.Merge, value) {
	merge, v := &plan.Merge{}, value{anyKind: true}
	for i, part := range parts {
		if v.mixes(part) {
			panic(mixture(places[i], v, part))
		}
		v = v.with(part)
	}
	for _, part := range parts {
		merge.Parts = append(merge.Parts, c.rescaled(at, part, v.kind).node.(plan.Pool))
	}
	merge.Span = at
	merge.Derive()
	c.limitRolls(at, merge.Rolls.Min)
	if merge.Size.Min > plan.MaxRolls {
		c.refuse(plan.TooManyEntries(at))
	}
	return merge, v
}

// isGenerated reports whether an item in square brackets is a range or a `for`.
func isGenerated(item syntax.Expr) bool {
	switch item.(type) {
	case *syntax.Range, *syntax.Each:
		return true
	}
	return false
}

// interval returns the pool of the numbers from one to another.
func (c *checker) interval(at syntax.Span, from, to plan.Number) value {
	interval := &plan.Interval{First: from, Last: to}
	first, last := interval.First.About().Value, interval.Last.About().Value
	length := func(first, last int64) int64 {
		switch {
		case first > last:
			return 0
		case plan.Range{Min: first, Max: last}.Wider(plan.MaxRolls):
			return plan.MaxRolls + 1
		}
		return last - first + 1
	}
	size := plan.Range{Min: length(first.Max, last.Min), Max: length(first.Min, last.Max)}
	faces := plan.Range{Min: first.Min, Max: max(first.Min, last.Max)}
	if size.Min > plan.MaxRolls {
		c.refuse(plan.TooManyEntries(at))
	}
	_, firstFixed := interval.First.(*plan.Const)
	if _, lastFixed := interval.Last.(*plan.Const); firstFixed && lastFixed {
		return value{node: plan.NewList(at, plan.Uniform(faces)[:min(1, size.Max)])}
	}
	interval.PoolFacts = plan.NewPoolFacts(at, size.Clamp(0, plan.MaxRolls), faces)
	interval.MayFail = size.Max > plan.MaxRolls
	interval.Include(interval.First)
	interval.Include(interval.Last)
	return value{node: interval}
}

func (c *checker) times(x *syntax.Call) value {
	count := c.count(x.Args[0])
	var v value
	c.guardedIf(count.About().Value.Min < 1, func() { v = c.repeated(x.Span, x.Args[1]) })
	c.diceTerms++
	return v.holding(c.timesPool(x.Span, count, v.node.(plan.Number)))
}

// timesPool returns count fresh values of each.
func (c *checker) timesPool(at syntax.Span, count, each plan.Number) plan.Pool {
	times, body := &plan.Times{Count: count, Body: each}, each.About()
	times.PoolFacts = plan.NewPoolFacts(at, count.About().Value.Clamp(0, plan.MaxRolls), body.Value)
	times.Ordered = true
	times.MayFail = body.MayFail
	times.Rolls = plan.TotalOf(times.Size, plan.Range{Min: max(1, body.Rolls.Min), Max: max(1, body.Rolls.Max)})
	times.Include(count)
	c.limitRolls(at, times.Rolls.Min)
	if err := vetCount(&times.Facts, count); err != nil {
		return c.failPool(at, err)
	}
	return times
}

func (c *checker) draw(f *function, x *syntax.Call) value {
	c.diceTerms++
	count := c.number(x.Args[0])
	v := c.poolFor(f, x.Args[1], true, true)
	c.readDraw(x)
	bag := v.node.(plan.Pool)
	facts := takenFacts(x.Span, count, bag)
	facts.Rolls = facts.Rolls.Plus(facts.Size) // each entry drawn counts as a roll
	err := tooFew(count, bag, func(n, held int64) error { return plan.CheckDraw(count, n, held) })
	if err != nil && !c.guarded {
		c.refuse(err)
	}
	if faces, fixed := plan.FixedEntries(bag); fixed && err == nil && len(faces) > 0 {
		return v.holding(&plan.Draw{PoolFacts: facts, Count: count, Bag: faces})
	}
	return v.holding(&plan.Sample{PoolFacts: facts, Count: count, Bag: bag})
}

// takenFacts describes count entries of from.
func takenFacts(at syntax.Span, count plan.Number, from plan.Pool) plan.PoolFacts {
	facts, taking := plan.NewPoolFacts(at, plan.TakenSize(count, from), from.AboutPool().Face), plan.TakingFacts(count, from)
	facts.Include(&taking)
	return facts
}

// tooFew returns the fault of taking count entries of from, if constants make it certain.
func tooFew(count plan.Number, from plan.Pool, rule func(n, held int64) error) error {
	if constant, ok := count.(*plan.Const); ok && !from.About().MayFail {
		return rule(constant.N, from.AboutPool().Size.Max)
	}
	return nil
}

func (c *checker) deal(hand *syntax.Name, x *syntax.Call) {
	f, _ := builtIn(x, dealForm)
	old, name := c.before(hand), dealtFrom(x)
	c.diceTerms++
	deal := &plan.Deal{Span: x.Span, Count: c.number(x.Args[0])}
	v := c.poolFor(f, x.Args[1], true, true)
	if name == nil || c.find(name.Key) == nil {
		panic(x.Args[1].Where().Errorf("deal takes entries out of its deck, so the deck must be a name of the program").
			WithHint("Give it one on a line above: deck = %s. For a single hand, draw will do.", x.Args[1].Where().Short()))
	}
	deck := c.scope.own(name.Key)
	switch {
	case deck == nil:
		panic(changesOutsideName(name).WithHint("Deal outside the function and pass it the hand, or make the deck a parameter, which is a copy."))
	case name.Key == hand.Key:
		panic(hand.Errorf("the hand and the deck cannot have the same name").
			WithHint("To keep only some entries, write %[1]s = draw(2, %[1]s).", hand.Short()))
	}
	deal.Deck = v.node.(plan.Pool)
	if err := tooFew(deal.Count, deal.Deck, deal.CheckCount); err != nil && !c.guarded {
		c.refuse(err)
	}
	dealt, held := takenFacts(x.Span, deal.Count, deal.Deck), deal.Deck.AboutPool()
	left := plan.Range{Min: held.Size.Min - dealt.Size.Max, Max: held.Size.Max - dealt.Size.Min}.Clamp(0, plan.MaxRolls)
	c.sight.Give(name, deck.name)
	deal.Rest = c.store(deck, name, v.holding(&plan.PoolRef{PoolFacts: plan.NewPoolFacts(x.Span, left, held.Face)}))
	c.giveBy(hand, old, v.holding(&plan.PoolRef{PoolFacts: dealt}), func(variable *plan.Var) {
		deal.Hand = variable
		c.add(deal, x.Span)
	})
}

// overlap checks `without` or `common`.
func (c *checker) overlap(f *function, x *syntax.Call) value {
	v := c.poolFor(f, x.Args[0], true, true)
	w := c.asEntries(x.Args[1], c.expr(x.Args[1]))
	if v.mixes(w) {
		panic(mixture(x.Span, v, w))
	}
	v, w = c.alike(x.Span, v, w)
	pool, other := v.node.(plan.Pool), w.node.(plan.Pool)
	from, taken := pool.AboutPool(), other.AboutPool()
	inPool, poolFixed := plan.FixedEntries(pool)
	inOther, otherFixed := plan.FixedEntries(other)

	var result plan.Pool
	switch fixed := poolFixed && otherFixed; {
	case fixed && f.form == withoutForm:
		return v.holding(plan.NewList(x.Span, inPool.Pointwise(inOther, func(a, b int64) int64 { return a - b })))
	case fixed:
		return v.holding(plan.NewList(x.Span, inPool.Pointwise(inOther, func(a, b int64) int64 { return min(a, b) })))
	case f.form == withoutForm:
		size := plan.Range{Min: max(0, from.Size.Min-taken.Size.Max), Max: from.Size.Max}
		result = &plan.Without{PoolFacts: plan.NewPoolFacts(x.Span, size, from.Face), Pool: pool, Other: other}
	default:
		size := plan.Range{Min: 0, Max: min(from.Size.Max, taken.Size.Max)}
		result = &plan.Common{PoolFacts: plan.NewPoolFacts(x.Span, size, from.Face), Pool: pool, Other: other}
	}
	result.About().Include(pool)
	result.About().Include(other)
	return v.holding(result)
}
