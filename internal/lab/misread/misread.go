// Package misread refuses programs whose writers may have meant something else.
//
// The checker accepts `2d6 == 7 or 2d6 == 11`, and the engines would answer it rightly: for two
// rolls. Its writer most likely meant one. A warning would be missing from charts and downloads
// and leave the number wrong, so such a program is refused, with a guess for each reading:
//
//	For one roll, tested each time:   2d6 in {7, 11}
//	For separate rolls:               first = 2d6; second = 2d6; first == 7 or second == 11
//
// Package mend tries the guesses and offers those that pass. Every rule here keeps to three things:
//
//   - It looks for a sign of the other meaning, such as tests that exclude each other. Text with
//     no such sign has a real use as it stands: `d6 == 6 or d6 == 6` can only be two dice.
//   - Each reading has a spelling that no rule refuses.
//   - The last guess is the reading that the language gives the text, so it keeps a released answer.
//
// The rules read the syntax tree, and what the checker has learnt of each expression.
package misread

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/check"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// mostAlike bounds how many tests, draws or givens a rule holds against each other, so that the work stays
// in step with the length of the text. Nobody writes more by hand.
const mostAlike = 40

// Check is check.File, but it also refuses what may have been meant otherwise.
func Check(ctx context.Context, file *syntax.File) (*plan.Program, error) {
	p := newProgram(file)
	if err := p.apply(p.beforeChecking()...); err != nil {
		return nil, err
	}
	checked, err := check.Survey(ctx, file, &p.Info)
	if err != nil {
		// A list that was added up may be the cause, as of a loop that waits for last(t) == [5, 6].
		return nil, cmp.Or(p.apply(on(p.totalledList)), p.withGuesses(err))
	}
	p.nodes = slices.DeleteFunc(p.nodes, p.isUnchecked)
	if err := p.apply(p.afterChecking()...); err != nil {
		return nil, err
	}
	// Draws come last, since the same draw written twice may be one hand.
	if err := p.apply(on(p.drawnTwice)); err != nil {
		return nil, err
	}
	return checked, nil
}

// A rule looks at one node. It refuses by panicking with a *syntax.Error.
type rule func(syntax.Node)

// on joins rules for one type of node.
func on[T any](rules ...func(T)) rule {
	return func(node syntax.Node) {
		if match, ok := node.(T); ok {
			for _, rule := range rules {
				rule(match)
			}
		}
	}
}

// apply runs rules on each node, in the order of the text.
func (p *program) apply(rules ...rule) (err error) {
	defer syntax.Catch(&err)
	for _, node := range p.nodes {
		for _, rule := range rules {
			rule(node)
		}
	}
	return nil
}

// beforeChecking returns the rules for text that the checker would refuse without knowing what was meant.
func (p *program) beforeChecking() []rule {
	return []rule{
		on(p.faceTests),
		on(p.bareAlternatives, p.equalsBraces, p.equalsWords),
		on(p.comparisonAsBinding, p.reversedSign),
		on(p.swallowedTail),
		on(p.bareCounts),
	}
}

// afterChecking returns the rules that go by what the checker has learnt.
func (p *program) afterChecking() []rule {
	return []rule{
		on(p.readTwoWays, p.namedTwice, p.totalledList),
		on(p.unreadName),
		on(p.rolledOnce, p.chain, p.testedThenUsed),
		on(p.unreadAxis),
		on(p.neighbouringIfs),
		on(p.repeatSign),
		on(p.idleGiven),
		on(p.comparisonAsFunction),
		on(p.copiedTwice, p.settledBet),
		on(p.choiceOfDice),
		on(p.overwritten),
		on(p.joinedTests, p.repeatedList, p.dashedRange, p.criticalMark, p.successes, p.impossibleTest,
			p.twoFacesAsTotals, p.neitherWithOr, p.multipliedRoll, p.sameDraw, p.addedPercentage, p.percentileRoll),
		on(p.doubleRounding, p.countedPool, p.aceInStraight),
		on(p.diceAsCount, p.digitDice),
		on(p.listAsCount, p.keptTotal),
		on(p.rankedExplosion),
		on(p.backwardRange),
		on(p.aceAsOne),
	}
}

// isUnchecked reports whether node is an expression in a function that is never called.
func (p *program) isUnchecked(node syntax.Node) bool {
	x, ok := node.(syntax.Expr)
	if !ok || is[syntax.Statement](x) {
		return false
	}
	_, checked := p.Terms[syntax.Unparen(x)]
	return !checked && !isPart(x)
}

// isPart reports whether the checker may read x as part of something else, and so keep no Term for it.
func isPart(x syntax.Node) bool {
	switch x := x.(type) {
	case *syntax.Range, *syntax.Tuple, *syntax.Faces, *syntax.Each:
		return true
	case *syntax.Call:
		return builtIn(x, "pairs") != nil && len(x.Args) == 2 || builtIn(x, "faces") != nil
	}
	return false
}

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
		fault.WithEdit(name, "%s", everyday[name.Key])
	case is[*syntax.Faces](p.parents[x]):
		asList(fault, p.parents[x].(*syntax.Faces))
	case operation(x, "*") != nil:
		return cmp.Or(p.apply(func(syntax.Node) { p.repeatedList(x.(*syntax.Binary)) }), err)
	case builtIn(x, "deal") != nil:
		p.dealAbove(fault, x)
	case builtIn(x, "last") != nil:
		if last := x.(*syntax.Call); len(last.Args) == 2 && !p.asStreak(fault, last) {
			p.keepLatest(fault, last)
		}
	case test != nil && test.X == x && is[*syntax.Word](test.Y):
		p.holdsWord(fault, test)
	case isName && p.symbols[name] != nil && p.definition(name) != nil && len(all[*syntax.Decimal](p.definition(name))) > 0:
		share := p.definition(name).X.Where()
		fault.MayMean(withChance).WithEdit(share, "chance(%s)", share.Text())
	}
	return err
}

// everyday has what some names are taken for, where a program does not give them.
var everyday = map[string]string{"coin": `d{"heads", "tails"}`, "die": "d6", "dice": "d6"}

// asList mends choose one of {a, b}, since braces hold only constants.
func asList(fault *syntax.Error, faces *syntax.Faces) {
	if !slices.ContainsFunc(faces.Items, func(item syntax.FaceItem) bool { return item.Weight != nil }) {
		fault.WithEdit(faces, "[%s]", inside(faces.Span).Text())
	}
}

// holdsWord mends a word that is compared with several, as in draw(2, bag) == "red", or with cards.
func (p *program) holdsWord(fault *syntax.Error, test *syntax.Binary) {
	pool, word := test.X.Text(), test.Y.Text()
	if p.term(test.X).Kind == plan.Card {
		if rank := slices.Index([]string{`"jack"`, `"queen"`, `"king"`, `"ace"`}, strings.ToLower(word)); rank >= 0 {
			fault.WithEdit(test, "ranks(%s) == %d", pool, 11+rank)
		} else {
			fault.WithEdit(test, "suits(%s) == %s", pool, word)
		}
	} else if p.term(test.X).Size.Max > 1 {
		fault.MayMean("For all of them:").WithEdit(test, "count(%s, != %s) == 0", pool, word).
			MayMean("For at least one:").WithEdit(test, "%s in %s", word, pool)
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
	p.above(fault, deal, hand+" = "+deal.Text())
	fault.WithEdit(deal, "%s", hand)
}
