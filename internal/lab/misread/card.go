package misread

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// drawnTwice refuses a question that depends on a draw from a named bag and a later draw or deal, outside any loop.
func (p *program) drawnTwice(question *syntax.Question) {
	if len(p.calls["draw"]) < 1 || len(p.calls["draw"])+len(p.calls["deal"]) < 2 {
		return
	}
	roots := []syntax.Node{question}
	for _, given := range p.givens[:min(len(p.givens), mostAlike)] {
		if given.End < question.X.Where().Start {
			roots = append(roots, given)
		}
	}
	if fault := p.twoDraws(roots...); fault != nil {
		panic(fault)
	}
}

// twoDraws returns the fault of two draws from one bag on which roots depend, or nil.
func (p *program) twoDraws(roots ...syntax.Node) *syntax.Error {
	var draws []*syntax.Call
	sources := p.sources(roots...)
	// Every deal is a source of its deck, but it counts only if what was dealt is read.
	isRead := func(deal *syntax.Call) bool {
		hand, ok := p.parent(deal).(*syntax.Binding)
		return ok && slices.ContainsFunc(p.symbols[hand.Name].mentions, func(name *syntax.Name) bool { return sources[name] })
	}
	for node := range sources {
		if draw := builtIn(node, "draw", "deal"); draw != nil && p.namedBag(draw) != nil && (!isDeal(draw) || isRead(draw)) {
			draws = append(draws, draw)
		}
	}
	slices.SortFunc(draws, func(a, b *syntax.Call) int { return a.Start - b.Start })
	draws = draws[:min(len(draws), mostAlike)]
	for _, draw := range draws {
		sameBag := slices.DeleteFunc(slices.Clone(draws), func(other *syntax.Call) bool {
			return !p.symbols[p.namedBag(other)].sameAs(p.symbols[p.namedBag(draw)])
		})
		together := func(earlier *syntax.Call) bool {
			_, exclusive := p.fork(earlier, draw)
			return earlier.Start < draw.Start && !exclusive && !isDeal(earlier)
		}
		if slices.ContainsFunc(sameBag, together) {
			return p.secondDraw(draw, sameBag)
		}
	}
	return nil
}

func isDeal(draw *syntax.Call) bool { return draw.Func.Key == "deal" }

// sameAs reports whether two symbols are one, or are both built in.
func (s *symbol) sameAs(t *symbol) bool { return s == t || len(s.givers)+len(t.givers) == 0 }

// namedBag returns the bag of a draw that is made at most once, if it is a name that only deals change.
func (p *program) namedBag(draw *syntax.Call) *syntax.Name {
	if _, checked := p.Terms[draw]; draw.Own || !checked && !isDeal(draw) || len(draw.Args) != 2 {
		return nil
	}
	for part, whole := range p.upFrom(draw) {
		if repeats(part, whole) {
			return nil
		}
	}
	bag, ok := syntax.Unparen(draw.Args[1]).(*syntax.Name)
	if !ok {
		return nil
	}
	for i, giver := range p.symbols[bag].givers {
		if deal, ok := giver.(*syntax.Binding); i > 0 && (!ok || deal.Name.Key == bag.Key) {
			return nil
		}
	}
	return bag
}

func (p *program) secondDraw(second *syntax.Call, draws []*syntax.Call) *syntax.Error {
	bag := p.namedBag(second)
	fault := second.Errorf("%s was drawn from before, and draw puts back what it takes", bag.Short()).
		MayMean("To leave out what was taken, deal:")
	deck := bag.Text()
	dealt, definition := slices.ContainsFunc(draws, isDeal), p.definition(bag)
	if !dealt && (len(p.symbols[bag].mentions) != len(draws) || definition == nil || p.inFunction(second) != p.inFunction(definition)) {
		deck = p.newName("deck")
		var start syntax.Node = draws[0]
		fork, _ := p.fork(draws[0], draws[len(draws)-1])
		for part, whole := range p.upFrom(draws[0]) {
			if whole == fork {
				start = part
			}
		}
		p.above(fault, start, deck+" = "+bag.Text())
	}
	for i, draw := range draws {
		deal := "deal(" + draw.Args[0].Text() + ", " + deck + ")"
		if !is[*syntax.Binding](p.parents[draw]) {
			name := p.nthName(i)
			p.above(fault, draw, name+" = "+deal)
			deal = name
		}
		fault.WithEdit(draw, "%s", deal)
	}
	fault.MayMean("To put it back, draw from a copy:")
	for i, draw := range draws {
		if !isDeal(draw) && (i > 0 || dealt) {
			fault.WithEdit(draw.Args[1], "[%s]", draw.Args[1].Text())
		}
	}
	return fault
}

// ranksIn returns the call of ranks that x is, or that it names, lists or is passed, or nil.
func (p *program) ranksIn(x syntax.Expr) *syntax.Call {
	x = p.resolve(x)
	var parts []syntax.Expr
	if name, ok := x.(*syntax.Name); ok {
		parts = p.arguments(name)
	} else if list, ok := x.(*syntax.List); ok {
		parts = list.Items
	}
	for _, part := range parts {
		if ranks := builtIn(p.resolve(part), "ranks"); ranks != nil {
			return ranks
		}
	}
	return builtIn(x, "ranks")
}

// aceInStraight refuses straight(ranks(hand)), where an ace is 14 and so never low.
func (p *program) aceInStraight(x *syntax.Call) {
	if builtIn(x, "straight") == nil || p.ranksIn(x.Args[0]) == nil {
		return
	}
	arg, ranks := x.Args[0].Where(), p.ranksIn(x.Args[0])
	fault := x.Errorf("an ace's rank is 14, so this would leave out the straight from ace to five").MayMean("For an ace that is high or low:")
	hand, isName := ranks.Args[0].(*syntax.Name)
	high := "[rank for rank in " + arg.Text() + "]"
	switch {
	case syntax.Unparen(x.Args[0]) == ranks:
		fault.WithEdit(arg, "%s", ranks.Args[0].Text())
		high = "[rank for rank, suit in " + ranks.Args[0].Text() + "]"
	case isName && p.resolve(x.Args[0]) == ranks && len(p.symbols[hand].givers) == 1:
		fault.WithEdit(arg, "%s", hand.Text())
	default:
		fault.WithEdit(arg, "[if rank == 14 then [1, 14] else rank for rank in %s]", arg.Text())
	}
	panic(fault.MayMean("For an ace that is only high:").WithEdit(arg, "%s", high))
}

// aceAsOne refuses a search for the rank 1 among cards.
func (p *program) aceAsOne(one *syntax.Number) {
	if one.Value != 1 {
		return
	}
	var part syntax.Node = one
	low, _ := p.parent(one).(*syntax.Range)
	if low != nil && low.First == one {
		part = low
	}
	for is[*syntax.List](p.parent(part)) || is[*syntax.Faces](p.parent(part)) || is[*syntax.Arm](p.parent(part)) && p.parent(part).(*syntax.Arm).Pattern == part {
		part = p.parent(part)
	}
	if test, ok := p.parent(part).(*syntax.Test); ok && (test.Op == "==" || test.Op == "!=") {
		part = test
	}
	whole := p.parent(part)
	if operation(whole, "==", "!=", "in", "not in") == nil && builtIn(whole, "count", "common", "without", "lookup") == nil {
		return
	}
	subject := syntax.Parts(whole)[0].(syntax.Expr)
	if subject == p.bracketed(part) {
		subject = syntax.Parts(whole)[1].(syntax.Expr)
	}
	if !p.isRank(subject) {
		return
	}
	fault := one.Errorf("no card has the rank 1: an ace is 14")
	if low == nil {
		panic(fault.WithEdit(one, "14"))
	}
	panic(fault.MayMean("With the ace:").WithEdit(low, "{14, 2..%s}", low.Last.Text()).MayMean("Without it:").WithEdit(one, "2"))
}

// isRank reports whether x is the rank of a card, or a pool of them.
func (p *program) isRank(x syntax.Expr) bool {
	term, ranks := p.term(x), plan.Range{Min: 2, Max: 14}
	if term.Face != ranks && (term.Pool || term.Value != ranks && term.Value != plan.Range{Min: 0, Max: 14}) {
		return false
	}
	for node := range p.sources(x) {
		if source, ok := node.(syntax.Expr); ok && p.Terms[source].Kind == plan.Card {
			return true
		}
	}
	name, ok := x.(*syntax.Name)
	return ok && slices.ContainsFunc(p.arguments(name), func(arg syntax.Expr) bool { return p.ranksIn(arg) != nil })
}

// sameDraw refuses a test of equality that adds up a draw: ticket == winning, and ranks(hand) == 14.
func (p *program) sameDraw(x *syntax.Binary) {
	if operation(x, "==", "!=") == nil || p.term(x.X).Size.Min < 2 {
		return
	}
	left, right, size := x.X.Text(), x.Y.Text(), p.term(x.X).Size
	fault := x.Errorf("this would compare the total of %s", x.X.Short())
	switch rank, constant := p.constant(x.Y); {
	case builtIn(p.resolve(x.X), "draw") != nil && builtIn(p.resolve(x.Y), "draw") != nil && size == p.term(x.Y).Size:
		fault.MayMean("For the same entries, in any order:")
		if size.Min == size.Max {
			fault.WithEdit(x, "size(common(%s, %s)) %s %d", left, right, x.Op, size.Min)
		} else {
			fault.WithEdit(x, "size(without(%s, %s)) %s 0", left, right, x.Op)
		}
	case p.ranksIn(x.X) != nil && constant && rank <= 14:
		fault.MayMean("For a card of that rank:").WithEdit(x, "%s %s %s", right, membership[x.Op], left)
	default:
		return
	}
	panic(fault.MayMean("For the total:").WithEdit(x.X, "sum(%s)", left))
}
