package sight

import (
	"maps"
	"slices"

	"example.com/fluke/internal/lab/plan"
)

// A flow is what a value may have been worked out from, on any way to one point of the program.
type flow struct {
	dice   bool       // a roll that has no name yet
	stale  bool       // such a roll, made before the latest choice
	fresh  varSet     // the names of rolls made since the latest choice
	past   varSet     // the names of rolls made before it, and not among its options
	chosen bool       // a choice
	secret plan.Sides // names that these sides do not see

	// gap holds the past rolls whose difference from a choice this is, or which were searched for a choice.
	// That is scoring, until the result is itself compared.
	gap varSet

	// The value is a copy of a choice that nothing has used yet, and the other side may have chosen since.
	unused, overtakenBy *plan.Choose
}

// A varSet is never changed, so flows can share one.
type varSet []*plan.Var

func (s varSet) union(t varSet) varSet {
	for _, v := range t {
		if !slices.Contains(s, v) {
			s = append(slices.Clip(s), v)
		}
	}
	return s
}

func (s varSet) without(t varSet) varSet {
	return slices.DeleteFunc(slices.Clone(s), func(v *plan.Var) bool { return slices.Contains(t, v) })
}

func (f flow) join(g flow) flow {
	if f.overtakenBy == nil && (g.overtakenBy != nil || f.unused == nil) {
		f.unused, f.overtakenBy = g.unused, g.overtakenBy
	}
	f.dice, f.stale, f.chosen, f.secret = f.dice || g.dice, f.stale || g.stale, f.chosen || g.chosen, f.secret|g.secret
	f.fresh, f.past, f.gap = f.fresh.union(g.fresh), f.past.union(g.past), f.gap.union(g.gap)
	return f
}

// covers reports whether joining g to f adds nothing.
func (f flow) covers(g flow) bool {
	j := f.join(g)
	return j.dice == f.dice && j.stale == f.stale && j.chosen == f.chosen && j.secret == f.secret &&
		len(j.fresh)+len(j.past)+len(j.gap) == len(f.fresh)+len(f.past)+len(f.gap) &&
		j.unused == f.unused && j.overtakenBy == f.overtakenBy
}

// A state has the flow of each Var that is set. It is nil where no trial arrives.
type state map[*plan.Var]flow

// join adds t to s, and reports whether that changed it.
func (s *state) join(t state) (changed bool) {
	if *s == nil {
		*s = maps.Clone(t)
		return t != nil
	}
	for v, f := range t {
		if old, known := (*s)[v]; !known || !old.covers(f) {
			(*s)[v], changed = old.join(f), true
		}
	}
	return changed
}

// A loop keeps its states between visits, so that nested loops settle in few passes.
type loop struct {
	head, exit state
	ending     flow // of the tests that can end it
}

// A follower runs the steps of a game on flows in place of values.
type follower struct {
	*game
	state  state
	loops  map[*plan.Repeat]*loop
	loop   *loop
	doubts map[any]doubt // by the step or node that raises each, as of its latest visit
}

// follow finds the secrets of the steps, and panics with the first doubt.
func (g *game) follow(steps []plan.Step) {
	f := &follower{game: g, state: state{}, loops: map[*plan.Repeat]*loop{}, doubts: map[any]doubt{}}
	f.block(steps)
	f.raise()
}

func (f *follower) block(steps []plan.Step) {
	for i, step := range steps {
		if f.state == nil {
			return
		}
		switch s := step.(type) {
		case *plan.Bind:
			if from := plan.Reads(s.Value); f.state[from].unused != nil && (!s.Var.Marked || s.Var.HiddenFrom != 0) {
				f.set(s, s.Var, f.read(from)) // a copy is no use
			} else {
				f.set(s, s.Var, f.node(s.Value))
			}
		case *plan.Until:
			rolls := f.node(s.Body)
			f.state[s.Var] = rolls
			f.set(s, s.Var, rolls.join(f.node(s.Cond)))
		case *plan.Deal:
			deck := f.operands(s)
			f.set(s, s.Rest, deck)
			// What was dealt before only narrows what can come now.
			f.set(s, s.Hand, flow{dice: true, secret: deck.secret})
		case *plan.Choose:
			f.choose(s, i+1 < len(steps) && isSimultaneous(steps[i+1]))
		case *plan.Branch:
			f.branch(s)
		case *plan.Repeat:
			f.repeat(s)
		case *plan.Stop:
			f.loop.exit.join(f.state)
			f.state = nil
		case *plan.Given, *plan.Ask:
			f.operands(s)
		}
	}
}

func isSimultaneous(step plan.Step) bool {
	choice, ok := step.(*plan.Choose)
	return ok && choice.Simultaneous
}

// set gives v a value.
func (f *follower) set(step plan.Step, v *plan.Var, value flow) {
	n := f.names[v]
	if _, given := f.state[v]; !given && n != nil && n.first.Span == v.Span {
		f.doubtChild(step, v, value.secret)
	}
	if n == nil && v.HiddenFrom != plan.BothSides {
		v.HiddenFrom |= value.secret // a parameter, or the name of a `for`
	}
	if n != nil && v.HiddenFrom&f.follows[step] != 0 {
		v.Secret = true
		f.doubtFaceDown(v, value)
	}
	if value.dice && (n != nil || v.HiddenFrom != plan.BothSides) {
		value.dice, value.fresh = false, value.fresh.union(varSet{v})
	}
	f.state[v] = value
}

// read returns the flow of a mention of v.
func (f *follower) read(v *plan.Var) flow {
	value := f.state[v]
	if value.stale {
		v.Secret = true
	}
	if f.names[v] != nil {
		value.secret, value.stale = v.HiddenFrom, false
	}
	if value.chosen && v.Changes {
		// A running total that choices have shaped no longer stands for the rolls in it.
		value.fresh, value.past, value.gap = nil, nil, nil
	}
	return value
}

// use returns the flow of a mention of v, in anything but a copy.
func (f *follower) use(v *plan.Var) flow {
	value := f.read(v)
	if choice := value.unused; choice != nil {
		f.doubtOrder(choice, value.overtakenBy)
		for w, other := range f.state {
			if other.unused == choice {
				other.unused, other.overtakenBy = nil, nil
				f.state[w] = other
			}
		}
	}
	value.unused, value.overtakenBy = nil, nil
	return value
}

func (f *follower) operands(item any) (all flow) {
	plan.Inspect(item, func(part any) bool {
		if node, isNode := part.(plan.Node); isNode && part != item {
			all = all.join(f.node(node))
		}
		return part == item
	})
	return all
}

func (f *follower) node(n plan.Node) flow {
	switch x := n.(type) {
	case *plan.Ref, *plan.PoolRef:
		return f.use(plan.Reads(x))
	case *plan.Dice, *plan.Draw:
		return f.operands(x).join(flow{dice: true})
	case *plan.Sample:
		bag := f.operands(x)
		return flow{dice: true, chosen: bag.chosen, secret: bag.secret}
	case *plan.Let:
		f.block(x.Steps)
		return f.node(x.Value)
	case *plan.PoolLet:
		f.block(x.Steps)
		return f.node(x.Value)
	case *plan.Each:
		return f.each(x)
	case *plan.Binary:
		a, b := f.node(x.X), f.node(x.Y)
		switch v, w := plan.Reads(x.X), plan.Reads(x.Y); {
		case v != nil && w != nil && (f.scores[v] && w.Changes && b.chosen || f.scores[w] && v.Changes && a.chosen):
			return flow{chosen: true, secret: a.secret | b.secret} // a scoreboard is in view
		case x.Op.Compares() || x.Op == plan.Mul && a.gap != nil && b.gap != nil:
			return f.compare(x, a, b)
		case x.Op == plan.Sub:
			return withGap(a, b)
		}
		return a.join(b)
	case *plan.Unary:
		if x.Op == plan.Abs {
			return f.compare(x, f.node(x.X), flow{})
		}
	case *plan.Stat:
		if x.Arg != nil && x.Kind == plan.Count {
			return withGap(f.node(x.Pool), f.node(x.Arg))
		}
	case *plan.Common:
		return f.compare(x, f.node(x.Pool), f.node(x.Other))
	}
	return f.operands(n)
}

func (f *follower) each(x *plan.Each) flow {
	first := f.node(x.Pool)
	all := first
	if f.state[x.First] = first; x.Other != nil {
		f.state[x.Second] = f.node(x.Other)
		all = all.join(f.state[x.Second])
	} else if x.Second != nil {
		f.state[x.Second] = first
	}
	return all.join(f.node(x.Body))
}

func withGap(a, b flow) flow {
	both := a.join(b)
	if b.chosen {
		both.gap = both.gap.union(a.past.without(b.past))
	}
	if a.chosen {
		both.gap = both.gap.union(b.past.without(a.past))
	}
	return both
}

func (f *follower) compare(at plan.Node, a, b flow) flow {
	f.doubtComparison(at, a, b)
	result := a.join(b)
	if result.gap = nil; result.dice || result.fresh != nil {
		result.past = nil // held against a roll that is yet to come, as in higher or lower
	}
	return result
}

// choose makes a choice. It is the first of two if the other side's comes at the same time.
func (f *follower) choose(s *plan.Choose, firstOfTwo bool) {
	if s.Option != nil {
		f.state[s.Option] = flow{}
		if f.node(s.Where).secret&s.Side() != 0 {
			panic(s.Where.About().Span.Errorf("this where reads a name that the %s does not see, but a chooser always sees their options", s.Side()).
				WithHint("Show the name to the chooser, or allow every option and test the choice below."))
		}
	}
	options := f.operands(s)
	// A roll is among the options if they name it, or something that no choice has mixed it with.
	var inView varSet
	for _, node := range plan.Operands(s) {
		for _, v := range plan.FreeVars(node) {
			if inView = inView.union(varSet{v}); !f.state[v].chosen {
				inView = inView.union(f.state[v].fresh).union(f.state[v].past)
			}
		}
	}
	for v, value := range f.state {
		value.past, value.fresh = value.past.union(value.fresh).without(inView), nil
		value.stale = value.stale || value.dice && !slices.Contains(inView, v)
		if value.unused != nil && value.unused.Side() != s.Side() {
			value.overtakenBy = s
		}
		f.state[v] = value
	}
	value := flow{chosen: true, secret: options.secret &^ s.Side()}
	if firstOfTwo || s.Simultaneous {
		value.secret = 0
	} else if !s.Var.Marked {
		value.unused = s
	}
	f.set(s, s.Var, value)
}

// steer notes that the Vars which the steps set depend on a test, if they outlast the steps.
func (f *follower) steer(steps []plan.Step, test flow) {
	plan.EachStatement(steps, func(step plan.Step) {
		for _, v := range plan.Sets(step) {
			if value, outlasts := f.state[v]; outlasts {
				value = value.join(test)
				if value.dice && f.names[v] != nil {
					value.dice, value.fresh = false, value.fresh.union(varSet{v})
				}
				f.state[v] = value
			}
		}
	})
}

func (f *follower) branch(s *plan.Branch) {
	test, before := f.node(s.Cond), f.state
	f.state = maps.Clone(before)
	f.block(s.Then)
	then := f.state
	f.state = maps.Clone(before)
	f.block(s.Else)
	if plan.MayStop(s) {
		f.loop.ending = f.loop.ending.join(test)
	}
	if then != nil && f.state != nil {
		// A name that only one block gives ends with it. One that both give is new below them.
		for _, end := range [...]state{then, f.state} {
			maps.DeleteFunc(end, func(v *plan.Var, _ flow) bool {
				_, inThen := then[v]
				_, inElse := f.state[v]
				return !inThen || !inElse
			})
		}
		for v, value := range then {
			if _, old := before[v]; !old && f.names[v] != nil && !value.chosen {
				f.doubtChild(s, v, test.secret)
			}
		}
	}
	f.state.join(then)
	if f.state != nil {
		f.steer(s.Then, test)
		f.steer(s.Else, test)
	}
}

func (f *follower) repeat(s *plan.Repeat) {
	l, outer := f.loops[s], f.loop
	if l == nil {
		l = &loop{}
		f.loops[s] = l
	}
	if s.Count != nil {
		count := f.node(s.Count)
		l.ending = l.ending.join(count)
		f.doubtCount(s, count)
	}
	f.loop = l
	for changed := l.head.join(f.state); changed; {
		f.state = maps.Clone(l.head)
		if s.Until != nil {
			l.ending = l.ending.join(f.node(s.Until))
		}
		if s.Until != nil || s.Count != nil {
			l.exit.join(f.state)
		}
		f.block(s.Body)
		changed = f.state != nil && l.head.join(l.outside(f.state))
	}
	if f.loop, f.state = outer, l.outside(maps.Clone(l.exit)); f.state != nil {
		f.steer(s.Body, flow{chosen: l.ending.chosen, dice: l.ending.dice, fresh: l.ending.fresh, secret: l.ending.secret})
	}
}

// outside drops from s the names that end with the body of l.
func (l *loop) outside(s state) state {
	maps.DeleteFunc(s, func(v *plan.Var, _ flow) bool {
		_, atHead := l.head[v]
		return !atHead
	})
	return s
}
