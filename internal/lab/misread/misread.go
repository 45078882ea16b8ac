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
	if err := p.apply(p.beforeChecking); err != nil {
		return nil, err
	}
	checked, err := check.Survey(ctx, file, &p.Info)
	if err != nil {
		// A list that was added up may be the cause, as of a loop that waits for last(t) == [5, 6].
		return nil, cmp.Or(p.apply(p.totalledList), p.withGuesses(err))
	}
	// Draws come last, since the same draw written twice may be one hand.
	for _, rules := range []func(syntax.Node){p.afterChecking, p.drawnTwice} {
		if err := p.apply(rules); err != nil {
			return nil, err
		}
	}
	return checked, nil
}

// apply runs rules on each node, in the order of the text. A rule refuses by panicking with a *syntax.Error.
func (p *program) apply(rules func(syntax.Node)) (err error) {
	defer syntax.Catch(&err)
	syntax.Inspect(p.file, func(node syntax.Node) bool {
		rules(node)
		return true
	})
	return nil
}

// beforeChecking holds the rules for text that the checker would refuse without knowing what was meant.
func (p *program) beforeChecking(node syntax.Node) {
	switch n := node.(type) {
	case *syntax.Dice:
		p.faceTests(n)
	case *syntax.Binary:
		p.bareAlternatives(n)
		p.equalsBraces(n)
		p.equalsWords(n)
	case *syntax.Binding:
		p.comparisonAsBinding(n)
		p.reversedSign(n)
	case *syntax.If:
		p.swallowedTail(n)
	case *syntax.Call:
		p.bareCounts(n)
	}
}

func (p *program) afterChecking(node syntax.Node) {
	if x, ok := node.(syntax.Expr); ok && !is[syntax.Statement](x) {
		if _, checked := p.Terms[syntax.Unparen(x)]; !checked && !isPart(x) {
			return // it is in a function that is never called
		}
		p.readTwoWays(x)
		p.namedTwice(x)
	}
	p.totalledList(node)
	p.unreadName(node)
	p.rolledOnce(node)
	p.chain(node)
	switch n := node.(type) {
	case *syntax.For:
		p.unreadAxis(n)
	case *syntax.Block:
		p.neighbouringIfs(n)
	case *syntax.Question:
		p.repeatSign(n)
	case *syntax.Given:
		p.idleGiven(n)
	case *syntax.Function:
		p.comparisonAsFunction(n)
	case *syntax.Binding:
		p.copiedTwice(n)
		p.settledBet(n)
	case *syntax.Choice:
		p.choiceOfDice(n)
	case *syntax.Repeat:
		p.overwritten(n)
	case *syntax.Branch:
		p.testedThenUsed(n)
	case *syntax.Binary:
		p.joinedTests(n)
		p.repeatedList(n)
		p.dashedRange(n)
		p.criticalMark(n)
		p.successes(n)
		p.impossibleTest(n)
		p.multipliedRoll(n)
		p.sameDraw(n)
		p.addedPercentage(n)
		p.percentileRoll(n)
	case *syntax.If:
		p.testedThenUsed(n)
	case *syntax.Call:
		p.doubleRounding(n)
		p.countedPool(n)
		p.aceInStraight(n)
		p.rankedExplosion(n)
	case *syntax.Dice:
		p.diceAsCount(n)
		p.digitDice(n)
		p.rankedExplosion(n)
	case *syntax.List:
		p.listAsCount(n)
		p.keptTotal(n)
		p.rankedExplosion(n)
	case *syntax.Range:
		p.backwardRange(n)
	case *syntax.Number:
		p.aceAsOne(n)
	}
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
