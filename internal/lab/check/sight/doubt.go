package sight

import (
	"cmp"
	"maps"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A doubt builds the refusal of a text that could be an open game or one with secrets.
// Its first reading is always the open game, so that a limit on rewrites never drops that one.
type doubt struct {
	at    syntax.Span
	fault func() *syntax.Error
}

// raise panics with the doubt that stands first in the text, if there is one.
func (f *follower) raise() {
	if len(f.doubts) == 0 {
		return
	}
	var faults []*syntax.Error
	first := slices.MinFunc(slices.Collect(maps.Values(f.doubts)), func(a, b doubt) int { return a.at.Start - b.at.Start })
	for _, d := range f.doubts {
		if d.at.Start == first.at.Start {
			faults = append(faults, d.fault())
		}
	}
	panic(slices.MinFunc(faults, func(a, b *syntax.Error) int { return cmp.Compare(a.Message, b.Message) }))
}

// everyone is the mark that shows a value to all who choose.
func (g *game) everyone() plan.Sides {
	if g.choosers == plan.Player {
		return plan.Player
	}
	return plan.BothSides
}

// mayMean adds a reading in which each of the Vars is seen by the sides at the same place.
func (g *game) mayMean(fault *syntax.Error, meaning string, vars varSet, sides ...plan.Sides) {
	guess := syntax.Guess{Meaning: meaning}
	for i, v := range vars {
		n := g.names[v]
		if n == nil {
			return
		}
		guess.Edits = append(guess.Edits, syntax.Edit{Span: n.end, Text: " seen by " + sides[i].String()})
	}
	fault.Guesses = append(fault.Guesses, guess)
}

// offerMarks adds a reading for each mark that v could have, leaving out those that hide it from sees.
func (g *game) offerMarks(fault *syntax.Error, v *plan.Var, sees plan.Sides) *syntax.Error {
	if g.choosers != plan.BothSides {
		g.mayMean(fault, "The "+g.choosers.String()+" sees "+v.Name+".", varSet{v}, g.everyone())
	} else {
		g.mayMean(fault, "Both sides see "+v.Name+".", varSet{v}, plan.BothSides)
		for _, side := range []plan.Sides{plan.Player, plan.Opponent} {
			if sees&^side == 0 {
				g.mayMean(fault, "Only the "+side.String()+" sees "+v.Name+".", varSet{v}, side)
			}
		}
	}
	if sees == 0 {
		g.mayMean(fault, "Nobody sees "+v.Name+".", varSet{v}, 0)
	}
	return fault
}

const markHint = "Give the roll a name on a line of its own, and end that with seen by nobody, player, opponent or both."

// doubtComparison looks for a guess or a showdown: a roll that came before a choice, held against a choice or another such roll.
func (f *follower) doubtComparison(at plan.Node, a, b flow) {
	delete(f.doubts, at)
	var open varSet
	for _, sides := range [...][2]flow{{a, b}, {b, a}} {
		own, other := sides[0], sides[1]
		for _, v := range own.past.without(other.past).union(own.gap) {
			others := other.past.without(own.past)
			// Beside a roll that nobody sees, and as a running total, a roll can only be meant to be in view.
			plain := v.Changes && slices.ContainsFunc(others, func(w *plan.Var) bool { return !w.Changes || w.Marked }) ||
				slices.ContainsFunc(others, func(w *plan.Var) bool { return w.Marked && w.SeenBy()&f.choosers == 0 })
			if !v.Marked && (slices.Contains(own.gap, v) || other.chosen || len(others) > 0 && !plain) {
				open = open.union(varSet{v})
			}
		}
	}
	slices.SortFunc(open, func(v, w *plan.Var) int { return v.Span.Start - w.Span.Start })
	open = slices.CompactFunc(open, func(v, w *plan.Var) bool { return v.Span == w.Span || f.names[v] != nil && f.names[v] == f.names[w] })
	if len(open) == 0 {
		return
	}
	f.doubts[at] = doubt{open[0].Span, func() *syntax.Error {
		v, line := open[0], at.About().Span.Line()
		if len(open) == 1 {
			return f.offerMarks(v.Span.Errorf("%s is rolled before a choice and compared on line %d, so say whom it is seen by",
				v.Name, line).WithHint(markHint), v, 0)
		}
		w := open[1]
		fault := v.Span.Errorf("%s and %s are rolled before a choice and compared on line %d, so say whom each is seen by",
			v.Name, w.Name, line).WithHint(markHint)
		f.mayMean(fault, "Both are in plain view.", open[:2], f.everyone(), f.everyone())
		if f.choosers == plan.BothSides {
			f.mayMean(fault, "Only the player sees "+v.Name+", and only the opponent sees "+w.Name+".", open[:2], plan.Player, plan.Opponent)
			f.mayMean(fault, "Only the opponent sees "+v.Name+", and only the player sees "+w.Name+".", open[:2], plan.Opponent, plan.Player)
		} else {
			f.mayMean(fault, "Nobody sees "+w.Name+".", open[:2], f.everyone(), 0)
			f.mayMean(fault, "Nobody sees "+v.Name+".", open[:2], 0, f.everyone())
		}
		f.mayMean(fault, "Nobody sees either.", open[:2], 0, 0)
		return fault
	}}
}

// doubtChild asks for the mark of a new name that step works out from what some sides do not see.
func (f *follower) doubtChild(step plan.Step, v *plan.Var, hiddenFrom plan.Sides) {
	blind := hiddenFrom & f.follows[step] &^ v.HiddenFrom
	if deal, ok := step.(*plan.Deal); v.Marked || blind == 0 || ok && deal.Rest == v {
		return
	}
	var sees plan.Sides
	if choice, ok := step.(*plan.Choose); ok {
		sees = choice.Side()
	}
	f.doubts[v] = doubt{v.Span, func() *syntax.Error {
		return f.offerMarks(v.Span.Errorf("%s is worked out from a secret, and a choice can follow, so say whom it is seen by", v.Name), v, sees)
	}}
}

// doubtFaceDown asks for the mark of a roll that is laid as it is in a place of a secret row. A deal needs a name on its way there.
func (f *follower) doubtFaceDown(place *plan.Var, value flow) {
	if place.Row == "" || len(value.fresh) != 1 || value.dice || value.secret != 0 {
		return
	}
	if v := value.fresh[0]; !v.Marked && f.names[v] != nil {
		f.doubts[v] = doubt{v.Span, func() *syntax.Error {
			return f.offerMarks(v.Span.Errorf("%s is put into the secret row %s, so say whom it is seen by", v.Name, place.Row), v, 0)
		}}
	}
}

// doubtOrder asks whether second is made in view of first, which had not been used by then. Second may be nil.
func (f *follower) doubtOrder(first, second *plan.Choose) {
	if second == nil {
		return
	}
	f.doubts[first] = doubt{first.Span, func() *syntax.Error {
		fault := second.Span.Errorf("the %s's choice of %s, on line %d, is not used before this one, so say whether it is seen by the %s, "+
			"or both are made at the same time", first.Side(), first.Var.Name, first.Span.Line(), second.Side())
		f.mayMean(fault, "The "+second.Side().String()+" sees "+first.Var.Name+" before choosing.", varSet{first.Var}, plan.BothSides)
		fault.MayMean("Neither sees the other's choice until both are made.").WithEdit(second.Span.After(), " at the same time")
		f.mayMean(fault, "The "+second.Side().String()+" never sees "+first.Var.Name+".", varSet{first.Var}, first.Side())
		return fault
	}}
}

// doubtCount asks whether the choosers in a loop know a rolled number of passes.
func (f *follower) doubtCount(loop *plan.Repeat, count flow) {
	if !count.dice || !plan.Contains(loop, plan.IsChoice) {
		return
	}
	at := loop.Count.About().Span
	f.doubts[loop] = doubt{at, func() *syntax.Error {
		fault := at.Errorf("the number of passes is rolled before a choice, so say whom it is seen by").WithHint(markHint)
		for i, sides := range []plan.Sides{f.everyone(), 0} {
			fault.MayMean("%s", [...]string{"The number of passes is known.", "Nobody knows when the loop will end."}[i]).
				WithEdit(loop.Span.Before(), "passes = %s seen by %s; ", at.Text(), sides).WithEdit(at, "passes")
			fault.Guesses[i].Kind = ""
		}
		return fault
	}}
}
