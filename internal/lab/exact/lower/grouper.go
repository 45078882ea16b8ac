package lower

import (
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
)

// A grouper gathers the statistics of named pools into queries.
//
// A named pool is rolled once, so everything that a question reads from it must come from one
// query. That query's binding is its group, and pools that are read together, as in
// matches([a, b]), share one. Each statistic then becomes a name for one of the group's
// numbers, and the pool itself is never kept.
//
// This needs the statistic's params before the pool is rolled. Where they cannot be had that
// early, the group yields the hand, and the statistic is read from it in place.
type grouper struct {
	meter *budget.Meter
	slots *slotTable
	known *hindsight
	stats map[statKey]*Stat
}

// A statKey is equal for statistics that give the same number.
type statKey struct {
	kind    *plan.Statistic
	view    *View
	test    plan.Op
	argKind ExprKind
	arg     int64
	control bool
}

// key returns false for a statistic that no key can describe.
func (s *Stat) key(control bool) (key statKey, ok bool) {
	key = statKey{kind: s.Kind, view: s.View, control: control}
	if s.Arg != nil {
		// Constants have slot 0 and names have N 0, so slot + N identifies either.
		key.test, key.argKind, key.arg = s.Node.Test, s.Arg.Expr.Kind, s.Arg.Expr.N+int64(s.Arg.Expr.Slot)
	}
	return key, s.Kind.Takes != plan.SizesArgument && (key.argKind == ConstantExpr || key.argKind == NameExpr)
}

// start gives a named source a group of its own.
func (g *grouper) start(src *Source, depth int) {
	query := &Query{}
	query.addSource(src)
	src.group, src.depth = &Binding{Value: query.asExpr(), guarded: src.guarded}, depth
}

// follow adds a sample of what a deal leaves to that deal's group, or reports that it cannot.
func (g *grouper) follow(deal, src *Source, depth int) bool {
	var needs Query
	needs.addNeeds(src)
	if deal.followed || deal.guarded || deal.depth != depth || !g.ready(needs.asExpr().Children(), []*Binding{deal.group}, depth) {
		return false
	}
	deal.followed, src.Deck, src.group, src.depth = true, deal.Deck, deal.group, depth
	deal.group.Value.Query.addSource(src)
	return true
}

// A survey is what a statistic involves.
type survey struct {
	own     Query      // the sources that have no name, and all params and closures outside named sources
	named   []*Source  // the sources that have one
	groups  []*Binding // and their groups
	guarded bool
}

func (g *grouper) survey(stat *Stat) *survey {
	s := &survey{}
	seen := map[any]bool{}
	var visit func(v *View)
	visit = func(v *View) {
		if g.meter.Spend(budget.OutcomeCost); seen[v] {
			return
		}
		seen[v], s.guarded = true, s.guarded || v.guarded
		if s.own.addParams(v.Param); v.Mapping != nil {
			s.own.Bodies = append(s.own.Bodies, v.Mapping.Body)
		}
		for _, part := range v.Parts {
			visit(part)
		}
		switch src := v.Source; {
		case src == nil || seen[src]:
		case src.group == nil:
			seen[src] = true
			s.own.addSource(src)
		default:
			s.named = append(s.named, src)
			if !seen[src.group] {
				seen[src.group], s.groups = true, append(s.groups, src.group)
			}
		}
	}
	visit(stat.View)
	s.own.addParams(stat.Arg)
	return s
}

// read returns an expr for a statistic that stands at the given depth.
func (g *grouper) read(stat *Stat, mayFail bool, depth int) *Expr {
	if src := stat.View.Source; stat.Kind == WholeHand && src != nil && src.Kind == HandSource {
		return src.Hand.Expr.mention()
	}
	s := g.survey(stat)
	if len(s.named) == 0 {
		s.own.Stats = []*Stat{stat}
		return s.own.asExpr()
	}
	first := s.named[0]
	if stat.Kind.Is(plan.NeedsOrder) {
		if first.Kind != LoopSource && !g.known.inOrder[first.Node] {
			g.known.inOrder[first.Node], g.known.grew = true, true
		}
		mayFail = mayFail && stat.Arg != nil && stat.Node.Arg.About().MayFail
	}
	if mayFail || !g.canReadEarly(stat, s, depth) {
		return g.read(g.fromHands(stat, depth), mayFail, depth)
	}

	control := first.Kind == LoopSource && first.Cond == nil // it stands in the condition of its own loop
	key, repeatable := stat.key(control)
	if same := g.stats[key]; same != nil && repeatable {
		same.Cap, same.Window = max(same.Cap, stat.Cap), same.Window.Union(stat.Window)
		return name(same.Slot)
	}
	if repeatable && !s.own.rolls() {
		g.stats[key] = stat
	}
	group := g.merge(s.groups)
	query := group.Value.Query
	query.absorb(&s.own)
	if control {
		stat.Slot, first.Control = g.slots.add(nil, first.depth+1), append(first.Control, stat)
	} else {
		stat.Slot, query.Stats = g.slots.add(group, first.depth), append(query.Stats, stat)
		group.Slots = append(group.Slots, stat.Slot)
	}
	return name(stat.Slot)
}

// merge makes the groups one.
func (g *grouper) merge(groups []*Binding) *Binding {
	whole := groups[0]
	for _, group := range groups[1:] {
		for _, src := range group.Value.Query.Sources {
			if src.group != nil {
				src.group = whole
			}
		}
		for _, slot := range group.Slots {
			g.slots.owners[slot] = whole
		}
		whole.Slots = append(whole.Slots, group.Slots...)
		whole.Value.Query.absorb(group.Value.Query)
	}
	return whole
}

// canReadEarly reports whether the statistic can be read when its pools are rolled.
// If that takes guessing its arg, it marks the arg.
func (g *grouper) canReadEarly(stat *Stat, s *survey, depth int) bool {
	home := s.named[0].depth
	if s.guarded || depth > home && s.own.rolls() {
		return false
	}
	if len(s.named)+len(s.own.Sources) > 1 {
		for _, src := range s.named {
			if src.Kind == LoopSource || g.known.inOrder[src.Node] || src.guarded || src.depth != home {
				return false
			}
		}
	}
	needs := s.own.asExpr().Children()
	if len(s.groups) > 1 {
		for _, group := range s.groups {
			needs = append(needs, g.outerNeeds(group)...)
		}
	}
	return g.ready(needs, s.groups, home) || g.canGuess(stat, s)
}

// outerNeeds returns what must be known before a binding is worked out.
func (g *grouper) outerNeeds(b *Binding) []*Expr { return g.namesOutside(nil, b.Value, b) }

// namesOutside appends the names in e that the group does not itself bind.
func (g *grouper) namesOutside(names []*Expr, e *Expr, group *Binding) []*Expr {
	g.meter.Spend(budget.LookupCost)
	if e.Kind == NameExpr && g.slots.owners[e.Slot] != group {
		return append(names, e)
	}
	for _, child := range e.Children() {
		names = g.namesOutside(names, child, group)
	}
	return names
}

// ready reports whether the exprs can be worked out before the groups are rolled, at their depth.
func (g *grouper) ready(exprs []*Expr, groups []*Binding, depth int) bool {
	seen := map[*Binding]bool{}
	for pending := slices.Clone(exprs); len(pending) > 0; {
		g.meter.Spend(budget.LookupCost + len(groups))
		e := pending[len(pending)-1]
		if pending = append(pending[:len(pending)-1], e.Children()...); e.Kind != NameExpr {
			continue
		}
		owner := g.slots.owners[e.Slot]
		if g.slots.depths[e.Slot] > depth || owner != nil && (owner.guarded || slices.Contains(groups, owner)) {
			return false
		}
		if owner != nil && !seen[owner] {
			seen[owner] = true
			pending = append(pending, g.outerNeeds(owner)...)
		}
	}
	return true
}

// close returns the closure of body, and places the bindings of that depth within it.
func (g *grouper) close(body *Expr, depth int) *Expr {
	newPlacer(g.meter, g.slots, depth).within(body)
	body.Reused = true
	closure := &Expr{Kind: ClosureExpr, Body: body, Rolls: body.Rolls}
	for _, slot := range body.Free {
		if g.slots.depths[slot] < depth {
			closure.Args = append(closure.Args, name(slot))
		}
	}
	return closure
}

// canGuess reports whether all that keeps a statistic from being read early is numbers
// with few values that its own group decides. If so it marks them to be guessed.
func (g *grouper) canGuess(stat *Stat, s *survey) bool {
	if first := s.named[0]; len(s.groups) > 1 || len(s.own.Sources) > 0 || first.Kind == LoopSource && first.Cond == nil {
		return false
	}
	if len(s.own.Bodies) > 0 {
		return g.canGuessForMappings(s)
	}
	arg, group, depth := stat.Arg, s.groups[0], s.named[0].depth
	if !slices.Equal(s.own.Params, []*Param{arg}) || arg.Expr.Rolls {
		return false
	}
	values := stat.Node.Arg.About().Value
	if arg.Expr.Kind == IfExpr { // it may be the 1 of a branch that is not taken
		values = values.Union(plan.Only(1))
	}
	if !areFewGuesses(group, &Param{Guess: &values}) || !g.ready(g.namesOutside(nil, arg.Expr, group), s.groups, depth) {
		return false
	}
	arg.Expr, arg.Guess = g.close(arg.Expr, depth+1), &values
	return true
}

// canGuessForMappings guesses the group's own statistics that mappings read, as in [x for x in p if x > lowest(p)].
func (g *grouper) canGuessForMappings(s *survey) bool {
	group, depth := s.groups[0], s.named[0].depth
	query := group.Value.Query
	var needs []*Expr
	var guesses []*Param
	for _, p := range s.own.Params {
		needs = append(needs, p.Expr)
	}
	for _, body := range s.own.Bodies {
		for _, mention := range body.Args {
			at := slices.Index(group.Slots, mention.Slot)
			fills := func(p *Param) bool { return p.Fills && p.Expr.Slot == mention.Slot }
			switch {
			case at < 0:
				needs = append(needs, mention)
			case !query.Stats[at].staysInRange():
				return false
			case !slices.ContainsFunc(query.Params, fills) && !slices.ContainsFunc(guesses, fills):
				guesses = append(guesses, &Param{Expr: name(mention.Slot), Guess: &query.Stats[at].Node.Value, Fills: true})
			}
		}
	}
	if query.NeedsOrder() || !areFewGuesses(group, guesses...) || !g.ready(needs, s.groups, depth) {
		return false
	}
	s.own.Params = append(s.own.Params, guesses...)
	return true
}

// areFewGuesses reports whether a group can afford every combination of its guesses and some more.
func areFewGuesses(group *Binding, more ...*Param) bool {
	const mostGuesses = 1000
	guesses := uint64(1)
	for _, p := range slices.Concat(group.Value.Query.Params, more) {
		if p.Guess != nil && guesses <= mostGuesses {
			guesses *= min(uint64(p.Guess.Max-p.Guess.Min), mostGuesses) + 1
		}
	}
	return guesses <= mostGuesses
}
