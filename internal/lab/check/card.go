package check

import (
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

var (
	cardRanks = plan.Range{Min: 2, Max: 14}
	allCards  = plan.Range{Min: 4 * cardRanks.Min, Max: 4*cardRanks.Max + 3}
)

// card checks `card(rank, suit)`, which is a pool of one.
func (c *checker) card(x *syntax.Call) value {
	c.usesCards = true
	var code plan.Number
	steps := c.apart(newScope(c.scope), func() {
		rankAt, suitAt := x.Args[0].Where(), x.Args[1].Where()
		rank := c.hide(rankAt, value{node: c.number(x.Args[0])})
		suit := c.hide(suitAt, c.singleOf(x.Args[1]))
		badSuit := suitAt.Errorf("this is not a suit").WithHint(`The suits are "clubs", "diamonds", "hearts" and "spades".`)
		if suit.value.kind != plan.Word {
			panic(badSuit)
		}
		badRank := rankAt.Errorf("a card's rank must be from 2 to 14").WithHint("The jack is 11, the queen 12, the king 13 and the ace 14.")

		ranked := c.orFail(c.within(rankAt, rank, cardRanks, plan.Numeric), badRank, func() plan.Number { return rank.at(rankAt).node.(plan.Number) })
		var suitFrom func(i int) plan.Number
		suitFrom = func(i int) plan.Number {
			if i == len(plan.Suits) {
				return c.fail(badSuit)
			}
			return c.either(suitAt, c.within(suitAt, suit, plan.Only(c.suits[i]), plan.Word),
				func() value { return value{node: plan.NewConst(suitAt, int64(i))} },
				func() value { return value{node: suitFrom(i + 1)} }).node.(plan.Number)
		}
		code = c.binary(x.Span, plan.Add, c.binary(x.Span, plan.Mul, ranked, plan.NewConst(x.Span, 4)), suitFrom(0))
	})
	if constant, ok := code.(*plan.Const); ok {
		return value{node: plan.NewList(x.Span, plan.Uniform(constant.Value)), kind: plan.Card}
	}
	entry := plan.NewEntry(x.Span, plan.NewLet(x.Span, steps, code, "").(plan.Number))
	entry.Face, entry.Value = allCards, allCards
	return value{node: entry, kind: plan.Card}
}

// cardParts checks `ranks(hand)` or `suits(hand)`.
func (c *checker) cardParts(f *function, x *syntax.Call) value {
	hand := c.poolFor(f, x.Args[0], true, true)
	if hand.kind != plan.Card && !hand.anyKind {
		panic(x.Args[0].Where().Errorf("%s needs cards, but this is %s", f.name, hand.describe()).WithHint("Write, for example: %s", f.example))
	}
	part, v := c.rankOf, value{}
	if f.form == suitsForm {
		part, v = c.suitOf, value{kind: plan.Word}
	}
	return v.holding(mapEntries(x.Span, hand.node.(plan.Pool), func(card func() plan.Number) plan.Pool {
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
	mention := func() plan.Number { return card.at(at).node.(plan.Number) }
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
