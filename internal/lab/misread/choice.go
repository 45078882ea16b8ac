package misread

import (
	"fmt"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/syntax"
)

// These rules are for a chooser who would see a roll that is meant to come later.
// Package sight has those for guesses and showdowns, which take following values through the game.

// choiceOfDice refuses choose one of [d12, 2d6], which rolls them all and then offers each single die.
func (p *program) choiceOfDice(s *syntax.Choice) {
	list, ok := s.From.(*syntax.List)
	if !ok || !s.One || len(list.Items) < 2 || len(list.Suffixes) > 0 {
		return
	}
	var words, arms []string
	var handfuls []syntax.Edit // that add them up
	for _, item := range list.Items {
		if is[*syntax.Range](item) || p.term(item).Size.Min > 1 && !is[*syntax.Dice](p.resolve(item)) {
			return
		}
		if text := item.Text(); !slices.Contains(words, `"`+text+`"`) {
			words, arms = append(words, `"`+text+`"`), append(arms, fmt.Sprintf(`"%s": %[1]s`, text))
		}
		if p.term(item).Size.Min > 1 {
			handfuls = append(handfuls, syntax.Edit{Span: item.Where(), Text: "sum(" + item.Text() + ")"})
		}
	}
	unrolled := p.term(list).Rolls && len(words) > 1
	if !unrolled && len(handfuls) < len(list.Items) {
		return
	}
	fault := list.Errorf("this offers each single die, after all are rolled")
	if unrolled && s.Cond == nil && s.Seen == nil && s.SameTime == nil {
		pick := p.newName("pick")
		fault.MayMean("To choose first, and then roll:").WithEdit(s.Name, "%s", pick).WithEdit(list,
			"{%s}%s%s = lookup(%s, %s)", strings.Join(words, ", "), separator(p.place(s)), s.Name.Text(), pick, strings.Join(arms, ", "))
	}
	if len(handfuls) > 0 {
		totals := list.Edited(handfuls)
		if unrolled {
			totals = "[" + totals + "]"
		}
		fault.MayMean("To choose among the totals that were rolled:").WithEdit(list, "%s", totals)
	}
	panic(fault.MayMean("To choose among the dice that were rolled:").WithEdit(list, "[%s]", list.Text()))
}

// settledBet refuses a bet on a roll that is made above it, as in flip = d2; stake = choose …; if flip == 1 ….
// The sign is that the roll is only ever tested, only below the choice, and that no chance is left by then.
// In an open game a roll is added or kept, or is weighed against rolling again or going on.
func (p *program) settledBet(s *syntax.Binding) {
	mentions := p.symbols[s.Name].mentions
	if !p.chooses || len(mentions) == 0 || p.definition(mentions[0]) != s || s.Seen != nil {
		return
	}
	steps := p.rolledBy(mentions[0], 0)
	if builtIn(s.X, "deal") != nil {
		steps = append(steps, s)
	}
	readElsewhere := func(step *syntax.Binding) bool {
		return step != s && slices.ContainsFunc(p.symbols[step.Name].mentions, func(name *syntax.Name) bool { return name.Start > p.place(s).End })
	}
	if len(steps) == 0 || slices.ContainsFunc(steps, readElsewhere) {
		return
	}
	block := p.parents[s].(*syntax.Block)
	below := block.Statements[slices.Index(block.Statements, syntax.Statement(s))+1:]
	i := slices.IndexFunc(below, func(s syntax.Statement) bool { return is[*syntax.Choice](s) })
	if i < 0 || slices.ContainsFunc(mentions, func(name *syntax.Name) bool { return name.Start < p.place(below[i]).End || !p.isTested(name) }) ||
		slices.ContainsFunc(below[i+1:], func(s syntax.Statement) bool { return p.rolls(s) }) || len(all[*syntax.Stop](block)) > 0 {
		return
	}
	for node := range p.sources(s.X) {
		if is[*syntax.Choice](node) {
			return // it is a result of play so far
		}
	}
	fault := s.Name.Errorf("%s is rolled before a choice and tested on line %d, so say whom it is seen by", s.Name.Short(), mentions[0].Line())
	fault.MayMean("It is in plain view.").WithEdit(s.X.After(), " seen by %s", map[bool]string{false: "player", true: "both"}[p.opposed])
	fault.MayMean("Nobody sees it, as in a bet.")
	for _, step := range steps {
		fault.WithEdit(step.X.After(), " seen by nobody")
	}
	panic(fault)
}

// isTested reports whether x is a yes/no, or is only held against constants.
func (p *program) isTested(x syntax.Expr) bool {
	if remainder := operation(p.parent(x), "%"); remainder != nil {
		x = remainder
	}
	if lookup := builtIn(p.parent(x), "lookup"); lookup != nil {
		return lookup.Args[0] == x
	}
	test := operation(p.parent(x), comparisons...)
	varies := func(ends [2]syntax.Expr) bool { return !p.term(ends[0]).Fixed || !p.term(ends[1]).Fixed }
	return p.isYesNo(x) || test != nil && !slices.ContainsFunc(p.bounds(test.Y), varies)
}
