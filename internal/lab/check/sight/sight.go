// Package sight works out who sees each value of a game, and refuses a program that leaves it open.
//
// The checker tells a Names which mentions give the same name, and which carry a `seen by`. Resolve then
// fills in the plan's Vars, and follows values through the steps (flow.go) to find the three
// shapes that could mean either an open game or one with secrets (doubt.go). Take Monty Hall:
//
//	car = d3
//	pick = choose one of [1..3]
//	opened = draw(1, without([1..3], [car, pick]))
//	final = choose one of without([1..3], opened)
//	maximize final == car
//
// The roll of car comes before a choice, and is compared with one, so it needs a mark. Once it is `seen by
// nobody`, opened is worked out from a secret with a choice still to come, and needs a mark too.
package sight

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// Names records what the statements of a program say about who sees its names. The zero value is empty.
type Names struct {
	statements map[syntax.Span]*name // by the name that the statement gives, as if that were new
	names      map[syntax.Span]*name // by each mention that gives a value
}

// A name is one name of the program, over all its Vars.
type name struct {
	first *syntax.Name
	mark  *syntax.Mark
	end   syntax.Span // where a mark goes
}

func seenBy(mark *syntax.Mark) (sides plan.Sides) {
	if mark == nil || mark.Player {
		sides |= plan.Player
	}
	if mark == nil || mark.Opponent {
		sides |= plan.Opponent
	}
	return sides
}

// Statement notes a statement before it is checked.
func (ns *Names) Statement(statement syntax.Statement) {
	var n *name
	switch s := statement.(type) {
	case *syntax.Binding:
		n = &name{first: s.Name, mark: s.Seen, end: s.X.After()}
	case *syntax.Until:
		n = &name{first: s.Name, mark: s.Seen, end: s.Cond.After()}
	case *syntax.Choice:
		n = &name{first: s.Name, mark: s.Seen, end: s.After()}
	case *syntax.Branch, *syntax.Repeat, *syntax.Loop, *syntax.Function, *syntax.Question, *syntax.Given, *syntax.Stop:
		return
	}
	if ns.statements == nil {
		ns.statements, ns.names = map[syntax.Span]*name{}, map[syntax.Span]*name{}
	}
	if ns.statements[n.first.Span] == nil {
		ns.statements[n.first.Span] = n
	}
}

// Give notes that mention gives a value to the name that first declared, and reports whether that has a mark.
func (ns *Names) Give(mention, first *syntax.Name) bool {
	n, own := ns.statements[first.Span], ns.statements[mention.Span]
	if own != nil && own != n && own.mark != nil && (n == nil || n.mark == nil || seenBy(n.mark) != seenBy(own.mark)) {
		fault := own.mark.Errorf("a mark holds for every value of a name, so it belongs where %s is first given, on line %d",
			mention.Short(), first.Line()).WithHint("To hide or show just this value, give it a new name.")
		if n != nil && n.mark == nil {
			fault.WithEdit(n.end, " %s", own.mark.Text())
		}
		panic(fault)
	}
	if n == nil {
		return false
	}
	ns.names[mention.Span] = n
	return n.mark != nil
}

// Join notes that the names which the two blocks of an `if` declare are one name below it.
func (ns *Names) Join(then, otherwise *syntax.Name) {
	a, b := ns.statements[then.Span], ns.statements[otherwise.Span]
	switch {
	case a == nil || b == nil || a == b:
		return
	case a.mark == nil:
		a.mark = b.mark
	case b.mark == nil:
		b.mark = a.mark
	case seenBy(a.mark) != seenBy(b.mark):
		panic(b.mark.Errorf("%s is %s on line %d, and a name has only one mark", then.Short(), a.mark.Text(), a.mark.Line()).
			WithHint("Give each side's secret a name of its own, with a first value above the if: mine = 0 seen by player"))
	}
}

// Resolve says in each Var of a game's steps who sees it, and returns the steps with their choices hoisted.
// It panics with a *syntax.Error if the program does not say enough.
func (ns *Names) Resolve(steps []plan.Step) []plan.Step {
	g := &game{names: map[*plan.Var]*name{}, follows: map[plan.Step]plan.Sides{}, scores: map[*plan.Var]bool{}}
	for _, step := range steps {
		g.name(ns, step, false)
	}
	steps = plan.New(steps, nil).Steps
	g.choosers = g.findFollowers(steps, 0, 0)
	g.hideDecks(steps)
	g.findScores(steps, false)
	g.follow(steps)
	return g.showDecks(steps)
}

// A game is what is known of the steps of one row.
type game struct {
	names    map[*plan.Var]*name      // without the Vars that nobody sees, and those that can have no mark
	follows  map[plan.Step]plan.Sides // who can choose after the step
	scores   map[*plan.Var]bool
	choosers plan.Sides
}

// name finds the names of the Vars that item sets. They are private inside an expression that holds no choice.
func (g *game) name(ns *Names, item any, private bool) {
	plan.Inspect(item, func(part any) bool {
		if _, isNode := part.(plan.Node); isNode && !private && !plan.Contains(part, plan.IsChoice) {
			g.name(ns, part, true)
			return false
		}
		for _, v := range plan.Sets(part) {
			if n := ns.names[v.Span]; private || v.Hidden {
				v.HiddenFrom = plan.BothSides
			} else if n != nil {
				g.names[v], v.Marked, v.HiddenFrom = n, n.mark != nil, plan.BothSides&^seenBy(n.mark)
			}
		}
		if choice, ok := part.(*plan.Choose); ok && choice.Var.HiddenFrom&choice.Side() != 0 && choice.Var.Marked {
			mark := g.names[choice.Var].mark
			panic(mark.Errorf("the %s chooses %s, and a chooser always sees their own choice", choice.Side(), choice.Var.Name).
				WithEdit(mark, "seen by %s", choice.Var.SeenBy()|choice.Side()))
		}
		return true
	})
}

// findFollowers fills in g.follows, given who can choose after the steps and after a stop among them.
// It returns who can choose from their start on.
func (g *game) findFollowers(steps []plan.Step, after, afterStop plan.Sides) plan.Sides {
	for _, step := range slices.Backward(steps) {
		g.follows[step] = after
		switch s := step.(type) {
		case *plan.Choose:
			after |= s.Side()
		case *plan.Stop:
			after = afterStop
		case *plan.Branch:
			after = g.findFollowers(s.Then, after, afterStop) | g.findFollowers(s.Else, after, afterStop)
		case *plan.Repeat:
			exit := after
			plan.EachStatement(s.Body, func(step plan.Step) {
				if choice, ok := step.(*plan.Choose); ok {
					after |= choice.Side()
				}
			})
			g.findFollowers(s.Body, after, exit)
		case *plan.Bind, *plan.Until, *plan.Deal, *plan.Given, *plan.Ask:
		}
	}
	return after
}

// findScores finds the names that start as a constant and are then only added to, turn by turn, in a loop with choices.
func (g *game) findScores(steps []plan.Step, inPlay bool) {
	for _, step := range steps {
		switch s := step.(type) {
		case *plan.Branch:
			g.findScores(s.Then, inPlay)
			g.findScores(s.Else, inPlay)
		case *plan.Repeat:
			g.findScores(s.Body, inPlay || plan.Contains(s, plan.IsChoice))
		case *plan.Bind:
			_, starts := s.Value.(*plan.Const)
			sum, _ := s.Value.(*plan.Binary)
			adds := sum != nil && (sum.Op == plan.Add || sum.Op == plan.Sub) && plan.Reads(sum.X) == s.Var
			so, known := g.scores[s.Var]
			g.scores[s.Var] = (so || !known) && (starts && !inPlay || adds && inPlay)
		case *plan.Until, *plan.Deal, *plan.Choose:
			g.scores[plan.Sets(s)[0]] = false
		case *plan.Stop, *plan.Given, *plan.Ask:
		}
	}
}

// hideDecks hides what is left of a deck from whoever did not see what was dealt, through all the deck's later Vars.
func (g *game) hideDecks(steps []plan.Step) {
	for changed := true; changed; {
		changed = false
		hide := func(deck *plan.Var, like ...*plan.Var) {
			for _, v := range like {
				if v != nil && v.HiddenFrom&^deck.HiddenFrom != 0 {
					deck.HiddenFrom, changed = deck.HiddenFrom|v.HiddenFrom, true
				}
			}
		}
		plan.EachStatement(steps, func(step plan.Step) {
			if deal, ok := step.(*plan.Deal); ok {
				hide(deal.Rest, deal.Hand, plan.Reads(deal.Deck))
			} else if bind, ok := step.(*plan.Bind); ok && bind.Var.Pool {
				hide(bind.Var, g.earlierValues(bind)...)
			}
		})
	}
}

// earlierValues returns the Vars of its own name that bind reads.
func (g *game) earlierValues(bind *plan.Bind) (own []*plan.Var) {
	for _, v := range plan.FreeVars(bind.Value) {
		if n := g.names[v]; n != nil && n == g.names[bind.Var] {
			own = append(own, v)
		}
	}
	return own
}

// showDecks returns steps that copy each fresh value of a deck to a Var which is seen as the deck's mark says.
// A loop keeps a deck in one Var, which a secret deal hides, but the deck was in view before that deal.
func (g *game) showDecks(steps []plan.Step) (shown []plan.Step) {
	for _, step := range steps {
		shown = append(shown, step)
		var deck *plan.Var
		switch s := step.(type) {
		case *plan.Branch:
			s.Then, s.Else = g.showDecks(s.Then), g.showDecks(s.Else)
		case *plan.Repeat:
			s.Body = g.showDecks(s.Body)
		case *plan.Bind:
			if _, fixed := s.Value.(*plan.List); !fixed && g.earlierValues(s) == nil {
				deck = s.Var
			}
		case *plan.Until, *plan.Deal, *plan.Choose:
			deck = plan.Sets(s)[0]
		case *plan.Stop, *plan.Given, *plan.Ask:
		}
		if n := g.names[deck]; n != nil && deck.SeenBy() != seenBy(n.mark) {
			view := &plan.Var{Name: deck.Name, Span: deck.Span, Pool: true, Kind: deck.Kind, HiddenFrom: plan.BothSides &^ seenBy(n.mark)}
			facts := plan.NewPoolFacts(deck.Span, plan.Range{Min: 0, Max: plan.MaxRolls}, plan.Everything)
			if bind, ok := step.(*plan.Bind); ok {
				facts = *bind.Value.(plan.Pool).AboutPool()
			}
			shown = append(shown, &plan.Bind{Var: view, Value: plan.NewRef(deck.Span, deck, &plan.PoolRef{PoolFacts: facts})})
		}
	}
	return shown
}
