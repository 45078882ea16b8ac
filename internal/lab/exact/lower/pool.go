package lower

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
)

func (l *lowerer) pool(node plan.Pool) *View {
	l.meter.Spend(2 * budget.OutcomeCost)
	switch node := node.(type) {
	case *plan.PoolRef:
		return l.namedPool(l.program.reads[node])
	case *plan.Merge:
		return l.merge(node)
	case *plan.Keep:
		return l.keep(node)
	case *plan.PoolIf:
		return l.choice(node)
	case *plan.PoolLet:
		return l.poolLet(node)
	case *plan.Without:
		return l.newView(WithoutView, node).setParts(l.sorted(node.Pool), l.sorted(node.Other))
	case *plan.Common:
		return l.newView(CommonView, node).setParts(l.sorted(node.Pool), l.sorted(node.Other))
	case *plan.Each:
		return l.each(node)
	case *plan.Sample:
		return l.sample(node)
	case *plan.List, *plan.Interval:
		return l.knownHand(l.hand(node), node)
	case *plan.Dice:
		src := &Source{Kind: DiceSource, Node: node, Count: newParam(l.param(node.Count, node))}
		if node.Sides != nil {
			src.Sides = newParam(l.param(node.Sides, node))
		}
		return l.leaf(src, node.MayFail)
	case *plan.Draw:
		return l.leaf(&Source{Kind: DrawSource, Node: node, Count: newParam(l.param(node.Count, node))}, node.MayFail)
	case *plan.Times:
		count := newParam(l.param(node.Count, node))
		return l.leaf(&Source{Kind: TimesSource, Node: node, Count: count, Body: l.repeated(node.Body)}, node.MayFail)
	case *plan.Entry:
		if fixed, ok := node.X.(*plan.Const); ok {
			return handView(newExpr(HandExpr, node, constant(fixed.N)))
		}
		return l.leaf(&Source{Kind: TimesSource, Node: node, Count: newParam(constant(1)), Body: l.number(node.X)}, node.MayFail)
	default:
		panic(fmt.Sprintf("lower: unknown pool %T", node))
	}
}

func (l *lowerer) newView(kind ViewKind, node plan.Pool) *View {
	return &View{Kind: kind, named: l.scope.naming, guarded: l.scope.naming && l.scope.conditional && node.About().MayFail}
}

func (l *lowerer) repeated(node plan.Number) *Expr {
	return l.closure(func() *Expr { return l.number(node) })
}

// leaf returns the view of one source. A named source starts in a group of its own.
func (l *lowerer) leaf(src *Source, mayFail bool) *View {
	l.switchByBranch(src)
	if l.scope.naming {
		src.guarded = l.scope.conditional && mayFail
		l.groups.start(src, l.depth())
	}
	return &View{Kind: SourceView, Source: src, named: l.scope.naming}
}

func (l *lowerer) switchByBranch(src *Source) {
	if l.inBranch() && (src.Kind == LoopSource || src.Kind == SampleSource || !l.isSoundAnywhere(src.Node)) {
		src.On = newParam(l.guard(constant(1), 0))
	}
}

func (l *lowerer) namedPool(def *definition) *View {
	pools := l.scope.frames[def.depth].pools
	if known := pools[def]; known != nil {
		return known
	}
	defer l.enter(def)()
	l.scope.naming = true
	if def.loop == nil {
		pools[def] = l.pool(def.value.(plan.Pool))
		return pools[def]
	}
	src := &Source{Kind: LoopSource, Loop: def.loop, Body: l.repeated(def.loop.Body)}
	pools[def] = l.leaf(src, true)
	src.Cond = l.repeated(def.loop.Cond) // until this is set, reads of the pool are the condition's
	query := src.group.Value.Query
	query.Bodies = append(query.Bodies, src.Cond)
	return pools[def]
}

func (l *lowerer) merge(node *plan.Merge) *View {
	if faces, fixed := plan.FixedEntries(node); fixed && len(faces) > 0 {
		return l.pool(plan.NewList(node.Span, faces))
	}
	parts := make([]*View, len(node.Parts))
	for i, part := range node.Parts {
		parts[i] = l.pool(part)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return l.newView(MergeView, node).setParts(parts...)
}

// A keepKey lets keeps that are written twice on one name be one view.
type keepKey struct {
	of    *View
	cut   plan.Cut
	count int64
}

func (l *lowerer) keep(node *plan.Keep) *View {
	of := l.pool(node.Pool)
	if of.inOrder().CanCut(node.Cut) {
		of = of.inOrder()
	} else {
		of = l.listed(of, node.Pool)
	}
	v := l.newView(KeepView, node).setParts(of)
	count := l.param(node.Count, node)
	if l.scope.naming {
		count = l.shared(count, node.Count.About().MayFail)
	}
	if v.Keep, v.Param = node, newParam(count); count.Kind != ConstantExpr || l.scope.naming {
		return v
	}
	key := keepKey{of, node.Cut, count.N}
	if l.keeps[key] == nil {
		l.keeps[key] = v
	}
	return l.keeps[key]
}

func (l *lowerer) choice(node *plan.PoolIf) *View {
	sides, written := l.program.arms[node]
	v := l.newView(ChoiceView, node)
	if !written { // it picks between two names after a branch
		v.Param = newParam(l.number(node.Cond))
		return v.setParts(l.pool(node.Then), l.pool(node.Else))
	}
	v.Param = newParam(l.namedNumber(sides[0], plan.Everything))
	lower := func(when *definition, node plan.Pool) *View {
		defer l.within(func(s *scope) { s.when = when })()
		return l.pool(node)
	}
	return v.setParts(lower(sides[0], node.Then), lower(sides[1], node.Else))
}

// poolLet hangs the checks of a call on a choice that always takes the call's value.
func (l *lowerer) poolLet(node *plan.PoolLet) *View {
	value := l.pool(node.Value)
	if len(l.program.checks[node]) == 0 {
		return value
	}
	defer l.within(func(s *scope) { s.conditional = true })()
	v := l.newView(ChoiceView, node).setParts(value, &View{Kind: MergeView})
	v.Param = newParam(l.shared(l.after(node, constant(1)), true))
	return v
}

// sorted lowers a pool whose entries a walk must meet in order.
func (l *lowerer) sorted(node plan.Pool) *View {
	v := l.pool(node).inOrder()
	if v.Scattered {
		return l.listed(v, node)
	}
	return v
}

// listed returns a view of the same entries that a walk can read in any way, at the cost of listing its hands.
func (l *lowerer) listed(v *View, node plan.Pool) *View {
	return l.knownHand(l.read(NewStat(WholeHand, v, NoCap), node.About().MayFail), node)
}

func (l *lowerer) knownHand(hand *Expr, node plan.Pool) *View {
	if _, fixed := node.(*plan.List); fixed {
		return handView(hand)
	}
	if hand = l.guard(hand, 0); l.scope.naming {
		hand = l.shared(hand, node.About().MayFail)
	}
	return handView(hand)
}

// sample lowers a draw or a deal from any pool. One from the rest of a deck joins the query
// of the deal before it if it can, so that one walk over the deck serves all the hands.
func (l *lowerer) sample(node *plan.Sample) *View {
	src := &Source{Kind: SampleSource, Node: node, Deal: l.program.deals[node], Count: newParam(l.param(node.Count, node))}
	if bag := l.program.reads[node.Bag]; bag != nil && bag.dealt != nil {
		l.switchByBranch(src)
		unsafe := node.MayFail && (l.scope.conditional || !l.scope.naming)
		if !unsafe && l.groups.follow(l.namedPool(bag.dealt).Source, src, l.depth()) {
			return &View{Kind: SourceView, Source: src, named: true}
		}
	}
	src.Deck, src.Hand = src, newParam(l.guard(l.hand(node.Bag), 0))
	return l.leaf(src, node.MayFail)
}

// An arm is one of the two parts of a ChoiceView.
type arm struct {
	choice *View
	part   int
}

// An armKey is a view as it is when one arm is taken.
type armKey struct {
	view  *View
	taken arm
}

// nextChoice returns a choice in the view whose arms should be read one by one, or nil.
//
// A choice that stays in a view must be made before the dice are rolled, but its condition often
// reads those very dice. Each one taken out may double the statistics, so there must be few.
func (l *lowerer) nextChoice(v *View) *View {
	const mostChoices = 4
	if v.Kind == ChoiceView {
		return v
	}
	var choices []*View
	var visit func(v *View)
	visit = func(v *View) {
		if l.meter.Spend(8); v.Kind == ChoiceView && !slices.Contains(choices, v) {
			choices = append(choices, v)
		}
		for _, part := range v.Parts {
			if part.chooses && len(choices) <= mostChoices {
				visit(part)
			}
		}
	}
	if visit(v); len(choices) == 0 || len(choices) > mostChoices {
		return nil
	}
	return choices[0]
}

// readArms reads a statistic for each arm of a choice on its own. Within its
// argument, as in count(p, highest(p)), the choice has then been made.
func (l *lowerer) readArms(stat Stat, choice *View, mayFail bool) *Expr {
	if i := slices.IndexFunc(l.scope.taken, func(a arm) bool { return a.choice == choice }); i >= 0 {
		stat.View = l.taking(stat.View, l.scope.taken[i])
		return l.read(&stat, mayFail)
	}
	args := []*Expr{choice.Param.Expr.mention()}
	for part := range choice.Parts {
		restore := l.within(func(s *scope) { s.taken = append(slices.Clip(s.taken), arm{choice, part}) })
		args = append(args, l.readArms(stat, choice, mayFail))
		restore()
	}
	return newExpr(IfExpr, nil, args...)
}

// taking returns a view with one arm in place of its choice.
func (l *lowerer) taking(v *View, taken arm) *View {
	if v == taken.choice {
		return v.Parts[taken.part]
	}
	key := armKey{v, taken}
	if !v.chooses || l.armViews[key] != nil {
		return cmp.Or(l.armViews[key], v)
	}
	l.meter.Spend(budget.OutcomeCost)
	rebuilt, parts := *v, make([]*View, len(v.Parts))
	for i, part := range v.Parts {
		parts[i] = l.taking(part, taken)
	}
	if l.armViews[key] = v; !slices.Equal(parts, v.Parts) {
		l.armViews[key] = rebuilt.setParts(parts...)
	}
	return l.armViews[key]
}

// ErrNoMethod ends a question that reads the order of a pool in a way that no hand can stand in for.
var ErrNoMethod = errors.New("there is no exact method for this question")

// fromHands returns the same statistic, read from the hands of the named pools in its view.
func (g *grouper) fromHands(stat *Stat, depth int) *Stat {
	late := *stat
	switch {
	case stat.Kind == plan.Streak:
		count := *stat.Node
		count.Kind, count.Test = plan.Count, plan.Eq
		late.Kind, late.Node, late.View = plan.Count, &count, g.handOf(stat.View, Streaks, depth)
	case stat.Kind.Is(plan.NeedsOrder): // one with no argument has nothing to wait for, and never comes here
		budget.Must(ErrNoMethod)
	case stat.Kind == WholeHand && stat.View.Kind != SourceView:
		late.View = g.handsWithin(stat.View, depth)
	default:
		late.View = g.handOrHandsWithin(stat.View, depth)
	}
	return &late
}

func (g *grouper) handOf(v *View, kind *plan.Statistic, depth int) *View {
	return handView(g.read(NewStat(kind, v, NoCap), false, depth))
}

func (g *grouper) handOrHandsWithin(v *View, depth int) *View {
	if v.named {
		return g.handOf(v, WholeHand, depth)
	}
	return g.handsWithin(v, depth)
}

func (g *grouper) handsWithin(v *View, depth int) *View {
	rebuilt := &View{Kind: v.Kind, Source: v.Source, Keep: v.Keep, Param: v.Param, Mapping: v.Mapping}
	parts := make([]*View, len(v.Parts))
	for i, part := range v.Parts {
		parts[i] = g.handOrHandsWithin(part, depth)
	}
	return rebuilt.setParts(parts...)
}
