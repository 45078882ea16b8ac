package check

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

func (c *checker) list(x *syntax.List) value {
	refuseDecimalCommas(x.Items)
	parts := make([]value, len(x.Items))
	for i, item := range x.Items {
		parts[i] = c.asEntries(item, c.expr(item))
	}
	merge, v := c.merged(x.Span, parts, x.Items)
	c.readList(x)

	v.node = merge
	if len(x.Items) == 1 && isGenerated(x.Items[0]) {
		v.node = merge.Parts[0]
		v.node.About().Span = x.Span
	} else if slices.ContainsFunc(merge.Parts, func(part plan.Pool) bool { return is[*plan.List](part) }) {
		if faces, fixed := plan.FixedEntries(merge); fixed {
			v.node = plan.NewList(x.Span, faces)
		}
	}
	return c.outerSuffixes(x.Span, v, x.Suffixes)
}

// merged returns the pool of all the entries of parts, which stand at places, and a value of its kind.
func (c *checker) merged(at syntax.Span, parts []value, places []syntax.Expr) (*plan.Merge, value) {
	merge, v := &plan.Merge{}, value{anyKind: true}
	for i, part := range parts {
		if v.mixes(part) {
			panic(mixture(places[i].Where(), v, part))
		}
		v = v.with(part)
	}
	for _, part := range parts {
		merge.Parts = append(merge.Parts, c.rescaled(at, part, v.kind).pool())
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
	return is[*syntax.Range](item) || is[*syntax.Each](item)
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
	if is[*plan.Const](from) && is[*plan.Const](to) {
		return value{node: plan.NewList(at, plan.Uniform(faces)[:min(1, size.Max)])}
	}
	interval.PoolFacts = plan.NewPoolFacts(at, size.Clamp(0, plan.MaxRolls), faces)
	interval.MayFail = size.Max > plan.MaxRolls
	interval.Include(interval.First)
	interval.Include(interval.Last)
	return value{node: interval}
}

func (c *checker) times(x *syntax.Call) value {
	count := c.count(x.Args[0], c.expr(x.Args[0]))
	var v value
	c.guardedIf(count.About().Value.Min < 1, func() { v = c.repeated(x.Span, x.Args[1]) })
	c.diceTerms++
	return v.holding(c.timesPool(x.Span, count, v.number()))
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
	count := c.whole(x.Args[0])
	v := c.poolFor(f, x.Args[1], true, true)
	c.readDraw(x.Args[1])
	bag := v.pool()
	facts := takenFacts(x.Span, count, bag)
	facts.Rolls = facts.Rolls.Plus(facts.Size) // each entry drawn counts as a roll
	err := tooFew(count, bag, func(n, held int64) error { return plan.CheckDraw(count, n, held) })
	c.certain(err)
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
	f, name := c.called(x), syntax.DealtFrom(x)
	c.diceTerms++
	deal := &plan.Deal{Span: x.Span, Count: c.whole(x.Args[0])}
	v := c.poolFor(f, x.Args[1], true, true)
	if name == nil || c.find(name.Key) == nil {
		panic(x.Args[1].Errorf("deal takes entries out of its deck, so the deck must be a name of the program").
			WithHint("Give it one on a line above: deck = %s. For a single hand, draw will do.", x.Args[1].Short()))
	}
	deck := c.scope.own(name.Key)
	switch {
	case deck == nil:
		panic(changesOutsideName(name).WithHint("Deal outside the function and pass it the hand, or make the deck a parameter, which is a copy."))
	case name.Key == hand.Key:
		panic(hand.Errorf("the hand and the deck cannot have the same name").
			WithHint("To keep only some entries, write %[1]s = draw(2, %[1]s).", hand.Short()))
	}
	deal.Deck = v.pool()
	c.certain(tooFew(deal.Count, deal.Deck, deal.CheckCount))
	dealt, held := takenFacts(x.Span, deal.Count, deal.Deck), deal.Deck.AboutPool()
	left := plan.Range{Min: held.Size.Min - dealt.Size.Max, Max: held.Size.Max - dealt.Size.Min}.Clamp(0, plan.MaxRolls)
	c.sight.Give(name, deck.name)
	deal.Rest = c.store(deck, name, v.holding(&plan.PoolRef{PoolFacts: plan.NewPoolFacts(x.Span, left, held.Face)}))
	c.giveBy(hand, v.holding(&plan.PoolRef{PoolFacts: dealt}), func(variable *plan.Var) {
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
	pool, other := v.pool(), w.pool()
	from, taken := pool.AboutPool(), other.AboutPool()
	inPool, poolFixed := plan.FixedEntries(pool)
	inOther, otherFixed := plan.FixedEntries(other)

	var result plan.Pool
	switch fixed := poolFixed && otherFixed; {
	case fixed && f.name == "without":
		return v.holding(plan.NewList(x.Span, inPool.Pointwise(inOther, func(a, b int64) int64 { return a - b })))
	case fixed:
		return v.holding(plan.NewList(x.Span, inPool.Pointwise(inOther, func(a, b int64) int64 { return min(a, b) })))
	case f.name == "without":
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

// mapEntries returns the pools that body makes of each entry of pool. Each call of entry gives a fresh mention.
func mapEntries(at syntax.Span, pool plan.Pool, body func(entry func() plan.Number) plan.Pool) *plan.Each {
	each := &plan.Each{Pool: pool, First: plan.HiddenVar(pool.About().Span, nil, plan.Numeric)}
	each.Body = body(func() plan.Number {
		return &plan.Ref{Facts: plan.Facts{Span: at, Value: pool.AboutPool().Face}, Var: each.First}
	})
	each.Derive(at, pool.AboutPool().Size)
	return each
}

var (
	cardRanks = plan.Range{Min: 2, Max: 14}
	allCards  = plan.Range{Min: 4 * cardRanks.Min, Max: 4*cardRanks.Max + 3}
)

// card checks `card(rank, suit)`, which is a pool of one.
func (c *checker) card(x *syntax.Call) value {
	c.usesCards = true
	code := c.let(x.Span, func() value {
		rankAt, suitAt := x.Args[0].Where(), x.Args[1].Where()
		rank := c.hide(rankAt, value{node: c.whole(x.Args[0])})
		suit := c.hide(suitAt, c.singleOf(x.Args[1]))
		badSuit := suitAt.Errorf("this is not a suit").WithHint(`The suits are "clubs", "diamonds", "hearts" and "spades".`)
		if suit.value.kind != plan.Word {
			panic(badSuit)
		}
		badRank := rankAt.Errorf("a card's rank must be from 2 to 14").WithHint("The jack is 11, the queen 12, the king 13 and the ace 14.")

		ranked := c.orFail(c.within(rankAt, rank, cardRanks, plan.Numeric), badRank, rank.at(rankAt).number())
		var suitFrom func(i int) value
		suitFrom = func(i int) value {
			if i == len(plan.Suits) {
				return value{node: c.fail(badSuit)}
			}
			return c.either(suitAt, c.within(suitAt, suit, plan.Only(c.suits[i]), plan.Word),
				func() value { return integer(suitAt, int64(i)) }, func() value { return suitFrom(i + 1) })
		}
		return c.arithmetic(x.Span, plan.Add, value{node: c.binary(x.Span, plan.Mul, ranked, plan.NewConst(x.Span, 4))}, suitFrom(0))
	}).number()
	if constant, ok := code.(*plan.Const); ok {
		return value{node: plan.NewList(x.Span, plan.Uniform(constant.Value)), kind: plan.Card}
	}
	entry := plan.NewEntry(x.Span, code)
	entry.Face, entry.Value = allCards, allCards
	return value{node: entry, kind: plan.Card}
}

// cardParts checks `ranks(hand)` or `suits(hand)`.
func (c *checker) cardParts(f *function, x *syntax.Call) value {
	hand := c.poolFor(f, x.Args[0], true, true)
	if hand.kind != plan.Card && !hand.anyKind {
		panic(x.Args[0].Errorf("%s needs cards, but this is %s", f.name, hand.describe()).WithHint("Write, for example: %s", f.example))
	}
	part, v := c.rankOf, value{}
	if f.name == "suits" {
		part, v = c.suitOf, value{kind: plan.Word}
	}
	return v.holding(mapEntries(x.Span, hand.pool(), func(card func() plan.Number) plan.Pool {
		return plan.NewEntry(x.Span, part(x.Span, card))
	}))
}

// straightOfCards returns the longest run of ranks in a hand, in which an ace is both 1 and 14.
func (c *checker) straightOfCards(at syntax.Span, hand plan.Pool) plan.Number {
	ranks := mapEntries(at, hand, func(card func() plan.Number) plan.Pool {
		isAce := c.binary(at, plan.Eq, c.rankOf(at, card), plan.NewConst(at, cardRanks.Max))
		ace := plan.NewList(at, append(plan.Uniform(plan.Only(1)), plan.Uniform(plan.Only(cardRanks.Max))...))
		return plan.NewPoolIf(at, isAce, ace, plan.NewEntry(at, c.rankOf(at, card)))
	})
	const mostRanks = 13 // one ace cannot stand at both ends
	run := plan.NewStat(at, plan.Straight, ranks, nil)
	if hand.AboutPool().Size.Max < mostRanks {
		return run
	}
	return c.binary(at, plan.Min, run, plan.NewConst(at, mostRanks))
}

func (c *checker) rankOf(at syntax.Span, card func() plan.Number) plan.Number {
	return c.binary(at, plan.FloorDiv, card(), plan.NewConst(at, 4))
}

// suitOf returns the word for a card's suit.
func (c *checker) suitOf(at syntax.Span, card func() plan.Number) plan.Number {
	suit := func() plan.Number { return c.binary(at, plan.Mod, card(), plan.NewConst(at, 4)) }
	var word plan.Number = plan.NewConst(at, c.suits[3])
	for i := int64(2); i >= 0; i-- {
		word = plan.NewIf(at, c.binary(at, plan.Eq, suit(), plan.NewConst(at, i)), plan.NewConst(at, c.suits[i]), word)
	}
	return word
}

// nameCard gives the names of a `for` over cards: one name is the card, and two are its rank and its suit.
func (c *checker) nameCard(names []*syntax.Name, card state) {
	at := names[0].Span
	mention := func() plan.Number { return card.at(at).number() }
	parts := []value{{node: plan.NewEntry(at, mention()), kind: plan.Card}}
	if len(names) == 2 {
		parts = []value{{node: c.rankOf(at, mention)}, {node: c.suitOf(at, mention), kind: plan.Word}}
	}
	for i, v := range parts {
		variable := newVar(names[i], v)
		c.add(&plan.Bind{Var: variable, Value: v.node}, at)
		c.scope.declare(names[i]).state = state{variable, v}
	}
}
