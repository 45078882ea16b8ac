package secret

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A look is a step at which some sides see a value.
type look struct {
	topic
	ordered bool  // the order of the entries is seen too
	copies  int64 // if not 0, no more copies of an entry than this are seen

	// A pause is where a belief is brought up to date, as the ways to go on from it could otherwise multiply without
	// end: at options, at what is rolled, and at what a loop shows with no choice in between. The looks of one topic agree on it.
	pause bool

	quiet bool // it tells a reader of the advice nothing

	signals map[string]int32 // by the key of what is seen; the looks of one topic share it
}

// A topic is who sees a look, and what they can tell about it besides its value. Looks on different lines may have the same one.
type topic struct {
	by    plan.Sides
	name  string
	kind  plan.Kind
	offer string // for the options of a choice, its prompt and its terms
}

// A watched plan has a look after each value that a side sees.
type watched struct {
	*plan.Plan
	choosers plan.Sides
	memory   *plan.Var // what the looks set
	looks    []*look   // by choice; nil for the plan's own
}

// A watcher adds the looks to a plan.
type watcher struct {
	watched
	ordered  map[*plan.Var]bool // the pools whose order matters
	counters map[*plan.Var]bool // loops add to them, and do nothing else

	// open says that every side can tell which way each branch goes. Then
	// a value that is worked out from what a side has seen is no news to it.
	open, foundSecretBranch bool

	// inStep says that, while choices are still to come, both sides can tell which step the game is at. Then it is no news that a
	// pass begins. They are shown that all the same, so that a subgame can end there if the secrets of the last pass no longer matter.
	inStep, foundOutOfStep bool
}

// watch returns p with its looks. Each is a choice of no entries from what is seen, so that every pass of
// the compiler keeps what a side may learn from, and a Strategy that makes those choices can remember it.
func watch(p *plan.Plan) *watched {
	w := newWatcher(p, true, false)
	if w.foundSecretBranch {
		w = newWatcher(p, false, false)
	}
	if w.choosers == plan.BothSides && !w.foundOutOfStep {
		w = newWatcher(p, w.open, true)
	}
	return &w.watched
}

func newWatcher(p *plan.Plan, open, inStep bool) *watcher {
	rewritten := *p
	rewritten.Vars, rewritten.Choices = slices.Clone(p.Vars), slices.Clone(p.Choices)
	w := &watcher{
		watched: watched{Plan: &rewritten, looks: make([]*look, len(p.Choices))},
		ordered: compile.ReadInOrder(p), counters: map[*plan.Var]bool{}, open: open, inStep: inStep,
	}
	for _, choice := range p.Choices {
		w.choosers |= choice.Side()
	}
	for _, loop := range p.Loops {
		plan.EachStatement(loop.Body, func(step plan.Step) {
			for _, v := range plan.Sets(step) {
				counts, found := w.counters[v]
				w.counters[v] = (counts || !found) && increase(step) != nil
			}
		})
	}
	at := p.Choices[0].Span
	w.memory = w.newVar(at, plan.Numeric)
	w.memory.Changes = true
	w.SetSteps(append([]plan.Step{&plan.Bind{Var: w.memory, Value: plan.NewConst(at, 0)}}, w.block(p.Steps, surroundings{})...))
	return w
}

// The surroundings are what is around a block.
type surroundings struct {
	more, moreAfterStop bool // a choice can follow the block, or the loop around it
	inLoop              bool
	idle                bool // a loop around it may go round with no choice
}

func (w *watcher) block(steps []plan.Step, c surroundings) (watched []plan.Step) {
	for i, step := range slices.Backward(steps) {
		var group []plan.Step
		switch x := step.(type) {
		case *plan.Choose:
			if i+1 < len(steps) && isSecond(steps[i+1]) {
				continue
			}
			choices := []*plan.Choose{x}
			if x.Simultaneous {
				choices = []*plan.Choose{steps[i-1].(*plan.Choose), x}
			}
			group, c.more = w.choices(choices, c), true
		case *plan.Branch:
			branch := *x
			branch.Then, branch.Else = w.block(x.Then, c), w.block(x.Else, c)
			c.more = c.more || plan.Contains(x, plan.IsChoice) || c.moreAfterStop && plan.MayStop(x)
			group = w.parting(&branch, c, plan.Contains(&branch, plan.IsChoice) || c.moreAfterStop && plan.MayStop(x))
		case *plan.Repeat:
			loop, after := *x, c.more
			c.more = c.more || plan.Contains(x, plan.IsChoice)
			loop.Body = w.block(x.Body, surroundings{c.more, after, true, !alwaysChooses(x.Body)})
			if w.inStep && hasRounds(x) {
				pass := &look{topic: topic{by: plan.BothSides}, quiet: true}
				loop.Body = slices.Insert(loop.Body, 0, w.look(pass, plan.NewConst(x.Span, 0), false))
			}
			group = w.parting(&loop, c, after && plan.Contains(&loop, plan.IsChoice))
		case *plan.Stop:
			group, c.more = []plan.Step{step}, c.moreAfterStop
		case *plan.Bind, *plan.Until, *plan.Deal, *plan.Given, *plan.Ask:
			if group = []plan.Step{step}; c.more {
				group = w.setting(step, c)
			}
		}
		slices.Reverse(group)
		watched = append(watched, group...)
	}
	slices.Reverse(watched)
	return watched
}

// hasRounds reports whether the passes of a loop may be subgames: they have secrets of their own, or may throw a tie again and again.
func hasRounds(loop *plan.Repeat) bool {
	return plan.Contains(loop, plan.IsChoice) && plan.Contains(loop, func(item any) bool {
		return loop.Count == nil && isSecond(item) ||
			slices.ContainsFunc(plan.Sets(item), func(v *plan.Var) bool { return v.HiddenFrom != 0 && !v.Hidden })
	})
}

func isSecond(step any) bool {
	choice, ok := step.(*plan.Choose)
	return ok && choice.Simultaneous
}

// alwaysChooses reports whether every way through some steps has a choice or a stop.
func alwaysChooses(steps []plan.Step) bool {
	return slices.ContainsFunc(steps, func(step plan.Step) bool {
		if branch, ok := step.(*plan.Branch); ok {
			return alwaysChooses(branch.Then) && alwaysChooses(branch.Else)
		}
		_, stops := step.(*plan.Stop)
		return stops || plan.IsChoice(step)
	})
}

// parting notes whether a side may be unable to tell which way a branch or a loop goes, where that changes what it sees.
// It forks if its ways can come to a choice by different looks.
func (w *watcher) parting(step plan.Step, c surroundings, forks bool) []plan.Step {
	shows := func(item any) bool {
		return plan.IsChoice(item) || slices.ContainsFunc(plan.Sets(item), func(v *plan.Var) bool { return v.SeenBy()&w.choosers != 0 })
	}
	if c.more && !known(w.choosers, plan.Operands(step)...) && (plan.MayStop(step) || plan.Contains(step, shows)) {
		w.foundSecretBranch, w.foundOutOfStep = true, w.foundOutOfStep || forks
	}
	return []plan.Step{step}
}

// known reports whether some sides can work the nodes out from what they have seen.
func known(by plan.Sides, nodes ...plan.Node) bool {
	return !slices.ContainsFunc(nodes, func(x plan.Node) bool {
		return !run.Pure(x) || slices.ContainsFunc(plan.FreeVars(x), func(v *plan.Var) bool { return v.HiddenFrom&by != 0 })
	})
}

// choices returns one choice, or two that are made at the same time, after their options and before what was taken is shown.
func (w *watcher) choices(choices []*plan.Choose, c surroundings) []plan.Step {
	var before, made, after []plan.Step
	for _, choice := range choices {
		v, side := choice.Var, choice.Side()
		options := &look{topic: topic{side, v.Name, v.Kind, fmt.Sprint(v.Pool, choice.Label)}, quiet: known(side, choice.From)}
		if fixed, ok := choice.Count.(*plan.Const); ok {
			options.copies, options.offer = max(fixed.N, 1), fmt.Sprint(options.offer, fixed.N)
		} else if choice.Count != nil {
			count := &look{topic: topic{by: side, name: "entries for " + v.Name}, quiet: known(side, choice.Count)}
			before = append(before, w.look(count, choice.Count, c.idle))
		}
		if choice.Where != nil {
			vetWhere(choice)
			options.offer += choice.Where.About().Span.Text()
		}
		var seen plan.Node = choice.From
		if options.quiet && !slices.ContainsFunc(w.Choices, func(other *plan.Choose) bool {
			return other != choice && !other.Look && other.Var.Name == v.Name && other.Side() == side
		}) {
			seen = plan.NewConst(choice.Span, 0) // that it is asked tells the side all
		}
		before, made = append(before, w.look(options, seen, true)), append(made, choice)
		if c.more {
			after = append(after, w.look(w.lookAt(v, v.SeenBy()|side), plan.Mention(v), false))
		}
	}
	return slices.Concat(before, made, after)
}

// vetWhere refuses a test of the parts of a secret pool. Its chooser would see the pool, which is more than the options.
func vetWhere(choice *plan.Choose) {
	for _, v := range plan.FreeVars(choice.From) {
		if v.HiddenFrom&choice.Side() != 0 && !v.Hidden {
			budget.Must(choice.Span.Errorf("a where cannot pick among the parts of a pool that rests on the secret %s", v.Name).
				WithHint("On a line above, give the pool a name that is seen by %s.", choice.Side()))
		}
	}
}

// setting returns a step that has no block, and the looks at what it sets.
func (w *watcher) setting(step plan.Step, c surroundings) []plan.Step {
	steps := []plan.Step{step}
	for i, v := range plan.Sets(step) {
		by, isRest := v.SeenBy()&w.choosers, i > 0
		old := isRest || run.Pure(step) && known(by, plan.Operands(step)...)
		if by == 0 || old && w.open {
			continue
		}
		l, value := w.lookAt(v, by), plan.Mention(v)
		if bind, ok := step.(*plan.Bind); ok && w.counters[v] {
			steps, value = w.counting(bind, c.inLoop)
			if c.inLoop {
				l.name += " up by"
			}
		}
		l.quiet = old
		steps = append(steps, w.look(l, value, c.idle || !run.Pure(step)))
	}
	return steps
}

// counting returns steps that set a counter, and what to look at in its place: its first value, and
// in a loop what is added. That tells the same as its total, which then need be no part of the state.
func (w *watcher) counting(bind *plan.Bind, inLoop bool) (steps []plan.Step, seen plan.Node) {
	facts := *bind.Value.About()
	part := w.newVar(facts.Span, bind.Var.Kind)
	first, second := &plan.Bind{Var: part, Value: bind.Value, Implied: bind.Implied}, *bind
	if second.Value = plan.Mention(part); inLoop {
		first.Value, facts.Rolls = increase(bind), plan.Range{}
		second.Value = &plan.Binary{Facts: facts, Op: plan.Add, X: plan.Mention(bind.Var).(plan.Number), Y: plan.Mention(part).(plan.Number)}
	}
	return []plan.Step{first, &second}, plan.Mention(part)
}

// increase returns a - b for the step x = x + a - b and the like, and otherwise nil.
func increase(step plan.Step) plan.Number {
	bind, ok := step.(*plan.Bind)
	if !ok {
		return nil
	}
	sum, ok := bind.Value.(*plan.Binary)
	if !ok || sum.Op != plan.Add && sum.Op != plan.Sub {
		return nil
	}
	rest := *sum
	rest.Value, rest.MayFail = plan.Everything, false
	switch {
	case plan.Reads(sum.X) == bind.Var && sum.Op == plan.Add:
		return sum.Y
	case plan.Reads(sum.Y) == bind.Var && sum.Op == plan.Add:
		return sum.X
	case plan.Reads(sum.X) == bind.Var:
		rest.X = plan.NewConst(sum.Span, 0)
	default:
		if rest.X = increase(&plan.Bind{Var: bind.Var, Value: sum.X}); rest.X == nil {
			return nil
		}
	}
	return &rest
}

func (w *watcher) lookAt(v *plan.Var, by plan.Sides) *look {
	return &look{topic: topic{by: by & w.choosers, name: v.Name, kind: v.Kind}, ordered: w.ordered[v]}
}

// look returns the step at which l sees a value.
func (w *watcher) look(l *look, value plan.Node, pause bool) plan.Step {
	at := value.About().Span
	seen, isPool := value.(plan.Pool)
	if !isPool {
		seen = plan.NewEntry(at, value.(plan.Number))
	}
	step := &plan.Choose{Span: at, Index: len(w.Choices), Var: w.memory, Count: plan.NewConst(at, 0), From: seen, Look: true}
	l.signals, l.pause = map[string]int32{}, pause
	for _, other := range w.looks {
		if other != nil && other.topic == l.topic {
			l.signals, l.pause, other.pause = other.signals, pause || other.pause, pause || other.pause
		}
	}
	w.Choices, w.looks = append(w.Choices, step), append(w.looks, l)
	return step
}

func (w *watcher) newVar(at syntax.Span, kind plan.Kind) *plan.Var {
	v := plan.HiddenVar(at, nil, kind)
	v.Index, w.Vars = len(w.Vars), append(w.Vars, v)
	return v
}
