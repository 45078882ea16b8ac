package misread

import (
	"slices"

	"example.com/fluke/internal/lab/syntax"
)

// idleGiven refuses a given that can change no answer, because it comes too late or is about other dice.
func (p *program) idleGiven(given *syntax.Given) {
	var questions []*syntax.Question
	own, inline := p.parents[given].(*syntax.Question)
	if p.givensJudged++; p.givensJudged > mostAlike {
		return
	}
	above := func(question *syntax.Question) bool { return question.X.Where().Start < given.Start }
	if inline {
		questions = append(questions, own)
	} else if questions = slices.DeleteFunc(all[*syntax.Question](p.file), above); len(questions) == 0 {
		panic(p.lateGiven(given))
	}
	tested := p.rollsIn(given.Cond)
	if len(tested) == 0 || p.bearsOn(given, tested, questions) {
		return
	}
	fault := given.Errorf("this given is about other dice than the question, so it changes no answer")
	if drawn := p.twoDraws(given, questions[0]); drawn != nil {
		fault.Guesses = drawn.Guesses[:1]
	}
	shared := p.shareRoll(fault, given, tested, questions)
	// A given about a name, whose dice the question does not write again, may be there to show that it has no bearing.
	if !shared && !p.term(given.Cond).Rolls && !p.rollsSameDie(tested, questions) {
		return
	}
	if !shared {
		fault.Message += "; to test one roll, give it a name and use that in both"
	}
	if fault.MayMean("For separate rolls, leave the given out:"); inline {
		panic(fault.WithEdit(own.X.After().To(given), ""))
	}
	p.remove(fault, given)
	panic(fault)
}

// lateGiven is the fault of a given that is written after its question, as it is in a sentence.
func (p *program) lateGiven(given *syntax.Given) *syntax.Error {
	fault := given.Errorf("no question comes below this given, so it changes no answer")
	statements := p.file.Body.Statements
	statements = statements[:slices.Index(statements, syntax.Statement(given))]
	last := len(statements) - 1
	for !is[*syntax.Question](statements[last]) {
		last--
	}
	first := last
	for first > 0 && is[*syntax.Question](statements[first-1]) {
		first--
	}
	move := func(from int) {
		questions, rest := p.place(statements[from]).To(p.place(statements[last])), p.place(given)
		if last+1 < len(statements) {
			rest = p.place(statements[last+1]).To(rest)
		}
		fault.WithEdit(questions, "%s", rest.Text()).WithEdit(rest, "%s", questions.Text())
	}
	fault.MayMean("To apply it to the question above:")
	if move(last); first < last {
		fault.MayMean("To apply it to all the questions above:")
		move(first)
	}
	p.remove(fault.MayMean("To count every trial:"), given)
	return fault
}

// rollsIn returns what is rolled, drawn or chosen on the way to the value of x, in the order of the text.
func (p *program) rollsIn(x syntax.Node) (rolls []syntax.Expr) {
	for node := range p.sources(x) {
		if isRoll(node) || is[*syntax.Choice](node) || builtIn(node, "deal") != nil {
			rolls = append(rolls, node.(syntax.Expr))
		}
	}
	slices.SortFunc(rolls, func(a, b syntax.Expr) int { return a.Where().Start - b.Where().Start })
	return rolls
}

func isRoll(node syntax.Node) bool {
	return is[*syntax.Dice](node) || builtIn(node, "draw", "chance") != nil
}

// bearsOn reports whether a given shares a roll with one of its questions, or with another given.
func (p *program) bearsOn(given *syntax.Given, tested []syntax.Expr, questions []*syntax.Question) bool {
	var readers []syntax.Node
	for _, question := range questions {
		if readers = append(readers, question.X); question.Given != nil && question.Given != given {
			readers = append(readers, question.Given.Cond)
		}
	}
	for _, other := range p.givens[:min(len(p.givens), mostAlike)] {
		if other != given {
			readers = append(readers, other.Cond)
		}
	}
	// Dice in a function are rolled anew by each call, so only the names of the program carry a roll.
	named := slices.ContainsFunc(all[*syntax.Name](given), func(name *syntax.Name) bool { return !p.term(name).Fixed })
	for _, call := range all[*syntax.Call](given) {
		named = named || call.Own && slices.ContainsFunc(tested, func(x syntax.Expr) bool { return !p.inFunction(x) && !within(x.Where(), given.Span) })
	}
	// Best play may go by any name, so with a choice every named roll bears on the answer.
	sources := p.sources(readers...)
	return named && (p.chooses || slices.ContainsFunc(tested, func(x syntax.Expr) bool { return sources[x] }))
}

// shareRoll adds the guess that the given and its questions write the same roll, and reports whether they may.
func (p *program) shareRoll(fault *syntax.Error, given *syntax.Given, tested []syntax.Expr, questions []*syntax.Question) bool {
	for _, first := range slices.Concat(p.freshRolls(given), tested) {
		var again []syntax.Expr
		name := ""
		if binding, ok := p.parent(first).(*syntax.Binding); ok && !p.inFunction(binding) {
			name = binding.Name.Text()
		} else if !within(first.Where(), given.Span) {
			continue
		}
		same := func(x syntax.Expr) bool { return spelling(x) == spelling(first) }
		for _, question := range questions {
			if fresh := p.freshRolls(question.X); slices.ContainsFunc(fresh, same) {
				again = append(again, fresh[slices.IndexFunc(fresh, same)])
			}
		}
		if name != "" && len(again) == 0 {
			continue
		}
		if name == "" {
			if name = p.nameOfRoll(fault, given, first, questions, len(again) > 0); name == "" {
				continue
			}
			again = append(again, first)
		} else {
			fault.MayMean(oneRoll)
		}
		for _, x := range again {
			fault.WithEdit(x, "%s", name)
		}
		return true
	}
	return false
}

// nameOfRoll starts the guess that dice in a given are those of its questions, and returns the name that they get.
// That is a new one if a question writes them too, and otherwise one that a question reads, or else "".
func (p *program) nameOfRoll(fault *syntax.Error, given *syntax.Given, dice syntax.Expr, questions []*syntax.Question, written bool) string {
	if written {
		name := p.newName("roll")
		p.above(fault.MayMean(oneRoll), given, name+" = "+dice.Text())
		return name
	}
	for _, question := range questions {
		for _, x := range p.rollsIn(question.X) {
			binding, ok := p.parent(x).(*syntax.Binding)
			if !ok || p.parents[binding] != p.file.Body || spelling(x) != spelling(dice) {
				continue
			}
			if fault.MayMean(oneRoll); x.Where().Start > given.Start {
				p.above(fault, given, p.place(binding).Text())
				p.remove(fault, binding)
			}
			return binding.Name.Text()
		}
	}
	return ""
}

// freshRolls returns the dice, draws, rolling functions and sums of rolls that are written in root, each before its parts.
func (p *program) freshRolls(root syntax.Node) []syntax.Expr {
	return slices.DeleteFunc(all[syntax.Expr](root), func(x syntax.Expr) bool {
		call, _ := x.(*syntax.Call)
		sum := operation(x, "+")
		isSum := sum != nil && operation(p.parents[x], "+") == nil && p.term(sum.X).Rolls && p.term(sum.Y).Rolls
		return !isRoll(x) && !isSum && (call == nil || !call.Own || !p.term(x).Rolls)
	})
}

// rollsSameDie reports whether a question rolls afresh a die that is among tested, as 2d6 does after two named d6.
func (p *program) rollsSameDie(tested []syntax.Expr, questions []*syntax.Question) bool {
	sides := map[string]bool{}
	for _, x := range tested {
		if dice, ok := x.(*syntax.Dice); ok {
			sides[spelling(dice.Sides)] = true
		}
	}
	return slices.ContainsFunc(questions, func(question *syntax.Question) bool {
		return slices.ContainsFunc(all[*syntax.Dice](question.X), func(dice *syntax.Dice) bool { return sides[spelling(dice.Sides)] })
	})
}
