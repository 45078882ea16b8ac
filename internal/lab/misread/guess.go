package misread

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// The checker sees one place at a time. These guesses at its faults need the text around that place.

// withGuesses returns err, with guesses if the checker made none. Those that miss the cause fail when they are tried.
func (p *program) withGuesses(err error) error {
	fault, ok := errors.AsType[*syntax.Error](err)
	if !ok || len(fault.Guesses) > 0 {
		return err
	}
	exprs := all[syntax.Expr](p.file)
	i := slices.IndexFunc(exprs, func(x syntax.Expr) bool { return x.Where() == fault.Span })
	if i < 0 {
		return err
	}
	name, isName := exprs[i].(*syntax.Name)
	test := operation(p.parents[exprs[i]], "==")
	switch x := exprs[i]; {
	case isName && p.symbols[name] != nil && len(p.symbols[name].givers) == 0 && everyday[name.Key] != "":
		fault.WithEdit(name.Span, "%s", everyday[name.Key])
	case is[*syntax.Faces](p.parents[x]):
		asList(fault, p.parents[x].(*syntax.Faces))
	case operation(x, "*") != nil:
		return cmp.Or(p.apply(func(syntax.Node) { p.repeatedList(x.(*syntax.Binary)) }), err)
	case builtIn(x, "deal") != nil:
		p.dealAbove(fault, x)
	case builtIn(x, "last") != nil:
		p.asStreak(fault, x.(*syntax.Call))
	case test != nil && test.X == x && is[*syntax.Word](test.Y):
		p.holdsWord(fault, test)
	case isName && p.symbols[name] != nil && p.definition(name) != nil && len(all[*syntax.Decimal](p.definition(name))) > 0:
		share := p.definition(name).X.Where()
		fault.MayMean("For a yes with that chance:").WithEdit(share, "chance(%s)", share.Text())
	}
	return err
}

// everyday has what some names are taken for, where a program does not give them.
var everyday = map[string]string{"coin": `d{"heads", "tails"}`, "die": "d6", "dice": "d6"}

// asList mends choose one of {a, b}, since braces hold only constants.
func asList(fault *syntax.Error, faces *syntax.Faces) {
	if !slices.ContainsFunc(faces.Items, func(item syntax.FaceItem) bool { return item.Weight != nil }) {
		fault.WithEdit(faces.Span, "[%s]", inside(faces.Span).Text())
	}
}

// holdsWord mends a word that is compared with several, as in draw(2, bag) == "red", or with cards.
func (p *program) holdsWord(fault *syntax.Error, test *syntax.Binary) {
	pool, word := test.X.Where().Text(), test.Y.Where().Text()
	if p.term(test.X).Kind == plan.Card {
		if rank := slices.Index([]string{`"jack"`, `"queen"`, `"king"`, `"ace"`}, strings.ToLower(word)); rank >= 0 {
			fault.WithEdit(test.Span, "ranks(%s) == %d", pool, 11+rank)
		} else {
			fault.WithEdit(test.Span, "suits(%s) == %s", pool, word)
		}
	} else if p.term(test.X).Size.Max > 1 {
		fault.MayMean("For all of them:").WithEdit(test.Span, "count(%s, != %s) == 0", pool, word).
			MayMean("For at least one:").WithEdit(test.Span, "%s in %s", word, pool)
	}
}

// dealAbove gives a deal that stands in an expression a statement of its own.
func (p *program) dealAbove(fault *syntax.Error, deal syntax.Expr) {
	for part, whole := range p.upFrom(deal) {
		if repeats(part, whole) {
			return // it would be dealt only once
		}
		if is[syntax.Statement](whole) {
			break
		}
	}
	hand := p.newName("hand")
	p.above(fault, deal, hand+" = "+deal.Where().Text())
	fault.WithEdit(deal.Where(), "%s", hand)
}

// asStreak mends until last(t, 3) == [6, 6, 6]. Only a loop that ends at the first such run makes it the longest.
func (p *program) asStreak(fault *syntax.Error, last *syntax.Call) {
	test := operation(p.parent(last), "==")
	if test == nil || len(last.Args) != 2 {
		return
	}
	run, _ := test.Y.(*syntax.List)
	loop := p.parent(test)
	if run == nil || len(run.Items) == 0 || !is[*syntax.Until](loop) && !is[*syntax.Repeat](loop) {
		return
	}
	face, length := run.Items[0].Where().Text(), len(run.Items)
	differs := func(item syntax.Expr) bool { return !isLiteral(item) || item.Where().Text() != face }
	if n, ok := last.Args[1].(*syntax.Number); ok && n.Value == int64(length) && !slices.ContainsFunc(run.Items, differs) {
		fault.WithEdit(test.Span, "streak(%s, %s) >= %d", last.Args[0].Where().Text(), face, length)
	}
}
