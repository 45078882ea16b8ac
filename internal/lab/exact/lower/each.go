package lower

import (
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
)

// each lowers a `[… for …]` in the first of three ways that suits it:
//
//   - Over the entries of fresh dice, it is other dice.
//   - With a body that rolls nothing and cannot fail, it is a view that the walk follows.
//   - Otherwise the hands of its pools are listed, and each makes its own dice.
func (l *lowerer) each(node *plan.Each) *View {
	src := &Source{Kind: EachSource, Node: node}
	body := node.Body.About()
	switch {
	case l.makesDice(node):
		restore := l.unnamed()
		src.Inputs = l.pool(l.unfolded(node.Pool)).sources(nil)
		restore()
	case body.Rolls.Max == 0 && !body.MayFail:
		return l.mappedView(node)
	case node.Over == plan.OverEntries:
		src.Mapping = l.mapping(node)
		src.Inputs = []*Source{handView(l.guard(l.lumpedHand(node, *src.Mapping), 0)).Source}
		return l.leaf(src, node.MayFail)
	default:
		if src.Hand = newParam(l.guard(l.hand(node.Pool), 0)); node.Other != nil {
			src.Other = newParam(l.guard(l.hand(node.Other), 0))
		}
	}
	src.Mapping = l.mapping(node)
	return l.leaf(src, node.MayFail)
}

// lumpedHand returns the hand that the turns go over, with no more faces than the body tells apart.
func (l *lowerer) lumpedHand(node *plan.Each, m Mapping) *Expr {
	if node.Body.About().MayFail {
		return l.hand(node.Pool)
	}
	defer l.unnamed()()
	m.KeepsFace, m.Lumps = false, true
	lumped := (&View{Kind: MappedView, Mapping: &m}).setParts(l.pool(node.Pool))
	return l.read(NewStat(WholeHand, lumped, NoCap), node.Pool.About().MayFail)
}

func (l *lowerer) mappedView(node *plan.Each) *View {
	v := l.newView(MappedView, node)
	var parts []*View
	switch node.Over {
	case plan.OverEntries:
		parts = []*View{l.pool(node.Pool)}
	case plan.OverSets:
		parts = []*View{l.sorted(node.Pool)}
	case plan.OverPairs:
		parts = []*View{l.sorted(node.Pool), l.sorted(node.Other)}
	}
	v.Mapping = l.mapping(node)
	return v.setParts(parts...)
}

func (l *lowerer) mapping(node *plan.Each) *Mapping {
	m := &Mapping{Over: node.Over, Ranges: []plan.Range{node.Pool.AboutPool().Face}}
	if node.Other != nil {
		m.Ranges = append(m.Ranges, node.Other.AboutPool().Face)
	}
	m.KeepsFace = node.Over != plan.OverPairs && givesOnly(node.Body, node.First)
	m.Body = l.closure(func() *Expr {
		for _, v := range plan.Sets(node) {
			slot := l.slots.add(nil, l.depth())
			m.Slots, l.scope.frames[l.depth()].numbers[l.program.turns[v]] = append(m.Slots, slot), name(slot)
		}
		if l.isSoundAnywhere(node) {
			return l.hand(node.Body)
		}
		return l.guard(l.hand(node.Body), 0)
	})
	return m
}

// givesOnly reports whether every entry of the pool is a plain mention of v.
func givesOnly(node plan.Pool, v *plan.Var) bool {
	if choice, ok := node.(*plan.PoolIf); ok {
		return givesOnly(choice.Then, v) && givesOnly(choice.Else, v)
	}
	if merge, ok := node.(*plan.Merge); ok {
		return !slices.ContainsFunc(merge.Parts, func(part plan.Pool) bool { return !givesOnly(part, v) })
	}
	entry, ok := node.(*plan.Entry)
	return ok && plan.Reads(entry.X) == v
}

// makesDice reports whether the turns are the entries of dice that nothing else reads.
// A bag will do if the body merely renames each entry.
func (l *lowerer) makesDice(node *plan.Each) bool {
	if node.Over != plan.OverEntries {
		return false
	}
	_, isDraw := l.unfolded(node.Pool).(*plan.Draw)
	body := node.Body.AboutPool()
	return l.isFreshDice(l.unfolded(node.Pool)) ||
		isDraw && body.Rolls.Max == 0 && !body.MayFail && body.Size == plan.Only(1)
}

func (l *lowerer) isFreshDice(node plan.Pool) bool {
	l.meter.Spend(budget.LookupCost)
	switch node := node.(type) {
	case *plan.Dice, *plan.Times, *plan.Entry:
		return true
	case *plan.Merge:
		return !slices.ContainsFunc(node.Parts, func(part plan.Pool) bool { return !l.isFreshDice(part) })
	case *plan.Each:
		return node.Over == plan.OverEntries && l.isFreshDice(l.unfolded(node.Pool))
	case *plan.Draw, *plan.Sample, *plan.Keep, *plan.PoolRef, *plan.PoolLet, *plan.PoolIf,
		*plan.List, *plan.Interval, *plan.Without, *plan.Common:
	}
	return false
}

// unfolded returns the definition of a pool's name in place of its only mention,
// and the value of a call in place of the call.
func (l *lowerer) unfolded(node plan.Pool) plan.Pool {
	if call, ok := node.(*plan.PoolLet); ok && len(l.program.checks[call]) == 0 {
		return l.unfolded(call.Value)
	}
	def := l.program.reads[node]
	if def == nil || def.loop != nil || def.depth != l.depth() || l.known.mentions[def] != 1 || def.value.About().MayFail {
		return node
	}
	return l.unfolded(def.value.(plan.Pool))
}

// summedByTurn rewrites an additive statistic of a `[… for …]` whose turns roll dice, as the sum
// of that statistic for each turn. A turn is then one number, however many entries it has.
func (l *lowerer) summedByTurn(node *plan.Stat) *plan.Stat {
	_, fixed := node.Arg.(*plan.Const)
	if !node.Kind.Is(plan.Additive) || node.Arg != nil && !fixed {
		return node
	}
	each, ok := l.unfolded(node.Pool).(*plan.Each)
	if !ok || each.Body.About().Rolls.Max == 0 && !l.isFreshDice(each) || !isModest(node.Value) {
		return node
	}
	turn := *node
	turn.Pool, turn.Facts = each.Body, *each.Body.About()
	turn.Value = node.Kind.Bounds(each.Body.AboutPool(), plan.Range{})
	summed := *each
	summed.Face = turn.Value
	summed.Body = &plan.Entry{PoolFacts: plan.PoolFacts{Facts: turn.Facts, Size: plan.Only(1), Face: turn.Value}, X: &turn}
	return &plan.Stat{Facts: node.Facts, Kind: plan.Sum, Pool: &summed}
}

// hand returns an expr for the ID of a pool's entries. The simplest pools need no query for that.
func (l *lowerer) hand(node plan.Pool) *Expr {
	defer l.unnamed()()
	l.meter.Spend(budget.OutcomeCost)
	switch node := node.(type) {
	case *plan.List:
		return newExpr(HandExpr, node)
	case *plan.Interval:
		return newExpr(HandExpr, node, l.number(node.First), l.number(node.Last))
	case *plan.Entry:
		return newExpr(HandExpr, node, l.number(node.X))
	case *plan.PoolIf:
		if sides, written := l.program.arms[node]; written {
			return newExpr(IfExpr, nil, l.namedNumber(sides[0], plan.Everything), l.hand(node.Then), l.hand(node.Else))
		}
	case *plan.Merge:
		if node.Rolls.Max == 0 && !slices.ContainsFunc(node.Parts, func(part plan.Pool) bool { return part.AboutPool().Size.Max > 1 }) {
			parts := make([]*Expr, len(node.Parts))
			for i, part := range node.Parts {
				parts[i] = l.hand(part)
			}
			return newExpr(HandExpr, node, parts...)
		}
	case *plan.PoolLet:
		return l.after(node, l.hand(node.Value))
	case *plan.Dice, *plan.Draw, *plan.Times, *plan.Keep, *plan.PoolRef, *plan.Each, *plan.Without, *plan.Common, *plan.Sample:
	}
	return l.read(NewStat(WholeHand, l.pool(node), NoCap), node.About().MayFail)
}
