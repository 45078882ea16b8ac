package referee

import (
	"cmp"
	"slices"

	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
)

// A layout is what the text of a program says about how to show it.
// It knows a Var by its Index, since the plan that is rolled may be a copy.
type layout struct {
	plan    *plan.Plan
	goal    *plan.Ask
	sides   plan.Sides // that have a choice
	secrets bool
	sites   []site // by Choose.Index

	dice     varSet // holds faces of six-sided dice
	offered  varSet // is a pool to choose from
	shrinks  varSet // is a pool that loses entries
	decks    varSet // is dealt from
	constant varSet // is given once, and the same in every game
	chosen   varSet // is set by a choice
	certain  varSet // is given in every game, so that to show it face down gives nothing away

	// These hold statements that give a value, by where that starts in the text.
	setup map[int]bool // gives a name its first value, a constant
	clues map[int]bool // runs or not as a secret decides, so that even a dull one is news
}

// A site is the place of a choice.
type site struct {
	live  []*plan.Var    // may be read from here on
	loops []*plan.Repeat // around it, from the outside in
}

func (s site) outermost() *plan.Repeat { return cmp.Or(s.loops...) }

type varSet map[int]bool

func newLayout(p *plan.Plan) layout {
	l := layout{
		plan: p, goal: p.Goal(), secrets: p.HasSecrets(), sites: make([]site, len(p.Choices)),
		dice: varSet{}, offered: varSet{}, shrinks: varSet{}, decks: varSet{}, constant: varSet{}, chosen: varSet{}, certain: varSet{},
		setup: map[int]bool{}, clues: map[int]bool{},
	}
	for _, step := range p.Steps {
		for _, v := range plan.Sets(step) {
			l.certain[v.Index] = true
		}
	}
	plan.EachStatement(p.Steps, l.note)
	plan.EachStatement(p.Steps, l.note) // again, for what a loop carries round
	for i, live := range compile.LiveAtChoices(p) {
		l.sites[i].live = live
		for _, loop := range p.Loops {
			if plan.Contains(loop, func(item any) bool { return item == p.Choices[i] }) {
				l.sites[i].loops = append(l.sites[i].loops, loop)
			}
		}
	}
	return l
}

func (l *layout) note(step plan.Step) {
	switch step := step.(type) {
	case *plan.Bind:
		// A number that is ever anything else is a total, whereas a pool may hold both dice and written faces.
		was, known := l.dice[step.Var.Index]
		if !known && isConstant(step.Value) {
			l.setup[step.Value.About().Span.Start] = true
		}
		if is := l.isDice(step.Value); step.Var.Pool {
			l.dice[step.Var.Index] = is || was
		} else {
			l.dice[step.Var.Index] = is && (was || !known)
		}
		l.shrinks[step.Var.Index] = l.shrinks[step.Var.Index] || takesFrom(step)
		givenAgain := slices.ContainsFunc(l.plan.Vars, func(v *plan.Var) bool { return v.Name == step.Var.Name && v.Index != step.Var.Index })
		l.constant[step.Var.Index] = !step.Var.Changes && isConstant(step.Value) && !givenAgain
	case *plan.Until:
		l.dice[step.Var.Index] = l.isDice(step.Body)
	case *plan.Choose:
		l.sides |= step.Side()
		l.chosen[step.Var.Index] = true
		l.dice[step.Var.Index] = l.isDice(step.From)
		if v := source(step); v != nil {
			l.offered[v.Index] = true
		}
	case *plan.Branch:
		if l.secrets && (step.Cond.About().Rolls.Max > 0 || slices.ContainsFunc(plan.FreeVars(step.Cond), func(v *plan.Var) bool { return v.HiddenFrom != 0 })) {
			plan.EachStatement(slices.Concat(step.Then, step.Else), func(inner plan.Step) {
				if bind, ok := inner.(*plan.Bind); ok {
					l.clues[bind.Value.About().Span.Start] = true
				}
			})
		}
	case *plan.Deal:
		l.decks[step.Rest.Index] = true
	case *plan.Repeat, *plan.Stop, *plan.Given, *plan.Ask:
	}
}

// source returns the name that a choice is made from, if it has one.
func source(choice *plan.Choose) *plan.Var {
	if allowed, ok := choice.From.(*plan.Each); ok && choice.Filtered {
		return plan.Reads(allowed.Pool)
	}
	return plan.Reads(choice.From)
}

// takesFrom reports whether a step only takes entries from its pool.
func takesFrom(bind *plan.Bind) bool {
	less, ok := bind.Value.(*plan.Without)
	return ok && plan.Reads(less.Pool) == bind.Var
}

// isCard reports whether v is a score card.
func (l *layout) isCard(v *plan.Var) bool {
	return v != nil && v.Kind == plan.Word && l.offered[v.Index] && l.shrinks[v.Index] && l.sides != plan.BothSides
}

func isConstant(node plan.Node) bool {
	return node.About().Rolls.Max == 0 && len(plan.FreeVars(node)) == 0
}

// isDice reports whether a node gives faces of six-sided dice, and not their total.
func (l *layout) isDice(node plan.Node) bool {
	if v := plan.Reads(node); v != nil {
		return l.dice[v.Index]
	}
	switch x := node.(type) {
	case *plan.Dice:
		return slices.Equal(x.Faces, plan.Numbered(6))
	case *plan.Stat:
		return x.Kind == plan.Sum && x.Pool.AboutPool().Size.Max == 1 && l.isDice(x.Pool)
	case *plan.Entry:
		return l.isDice(x.X)
	case *plan.Keep:
		return l.isDice(x.Pool)
	case *plan.Without:
		return l.isDice(x.Pool)
	case *plan.Merge:
		return slices.ContainsFunc(x.Parts, func(part plan.Pool) bool { return l.isDice(part) })
	}
	return false
}
