package compile

import (
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// poolUses is what a program does with one pool.
type poolUses struct {
	stats  []*statUse
	stated bool // a statement sets it, and not a step inside an expression
	whole  bool // something reads more than a statistic with a constant argument
	grows  bool // it is appended to

	indirect bool // a statistic reads a pool that is made from it

	faces plan.Faces // of the fair die from which all its entries come, as far as is known
	mixed bool       // there is no such die

	several bool // more than one entry may be appended at a time
	renamed bool // no statistic tells its faces apart, so only the sizes of its sets are kept
}

// A statUse is one statistic of a pool.
type statUse struct {
	stat       *plan.Stat
	value, run *plan.Var // nil if it is still read from the pool; run is the present length of a streak
}

// fixedStat returns the statistic that item is, if one named pool decides it and it cannot fail, and that pool.
// A pool that several steps set must be read directly, as the facts of a node hold only where it stands.
func fixedStat(item any) (*plan.Stat, *plan.Var) {
	stat, ok := item.(*plan.Stat)
	if !ok {
		return nil, nil
	}
	if direct(stat) {
		return stat, plan.Reads(stat.Pool)
	}
	if free := plan.FreeVars(stat); len(free) == 1 && free[0].Pool && !free[0].Changes && run.Pure(stat) && !plan.Contains(stat, risky) {
		return stat, free[0]
	}
	return nil, nil
}

// direct reports whether a statistic reads a named pool as it is, with no argument or a sound constant.
func direct(stat *plan.Stat) bool {
	arg, fixed := stat.Arg.(*plan.Const)
	return plan.Reads(stat.Pool) != nil && (stat.Arg == nil || fixed && stat.CheckArg(arg.N) == nil)
}

func (u *poolUses) find(stat *plan.Stat) *statUse {
	for _, known := range u.stats {
		other := known.stat
		if other == stat || direct(other) && direct(stat) && other.Kind == stat.Kind && other.Test == stat.Test &&
			slices.Equal(other.Sizes, stat.Sizes) && (stat.Arg == nil || other.Arg.(*plan.Const).N == stat.Arg.(*plan.Const).N) {
			return known
		}
	}
	return nil
}

// appended returns what a step adds to its own pool, if it is p = [p, more].
func appended(step plan.Step) (more plan.Pool, ok bool) {
	bind, isBind := step.(*plan.Bind)
	if !isBind {
		return nil, false
	}
	merge, isMerge := bind.Value.(*plan.Merge)
	if !isMerge {
		return nil, false
	}
	i := slices.IndexFunc(merge.Parts, func(part plan.Pool) bool { return plan.Reads(part) == bind.Var })
	if i < 0 {
		return nil, false
	}
	others := slices.Delete(slices.Clone(merge.Parts), i, i+1)
	if len(others) == 1 {
		return others[0], true
	}
	return merged(merge.Span, false, others...), true
}

// advisesWhole reports whether best play keeps a pool of the plan whole, although only statistics
// of it are read. A player wants advice by the hand, unless it is just a total or the hands are too many.
func (u *poolUses) advisesWhole() bool {
	const mostHands = 2000
	has := func(test func(*plan.Stat) bool) bool {
		return slices.ContainsFunc(u.stats, func(use *statUse) bool { return test(use.stat) })
	}
	switch {
	case !has(func(stat *plan.Stat) bool { return stat.Kind != plan.Sum }):
		return false
	case u.grows: // the others need more than their own values to go on
		return has(func(stat *plan.Stat) bool { return !stat.Kind.Is(plan.Additive) && stat.Kind != plan.Last })
	}
	return !has(func(stat *plan.Stat) bool {
		pool, hands := stat.Pool.AboutPool(), 1.0
		for n := 1.0; n <= float64(pool.Size.Max) && hands <= mostHands; n++ {
			hands *= (float64(pool.Face.Max) - float64(pool.Face.Min) + n) / n
		}
		// The facts of a pool that a loop changes have no bounds, and say nothing.
		return stat.Kind.Is(plan.NeedsOrder) || hands > mostHands && pool.Face != plan.Everything
	})
}

func (u *poolUses) comesFrom(die plan.Faces) {
	u.mixed = u.mixed || die == nil || u.faces != nil && !slices.Equal(u.faces, die)
	u.faces = die
}

// sources returns the named pools whose statistics add up to those of value, or nil if there are none.
func (u *poolUses) sources(value plan.Pool) []plan.Pool {
	if u.indirect || slices.ContainsFunc(u.stats, (*statUse).readsPool) {
		return nil
	}
	if plan.Reads(value) != nil {
		return []plan.Pool{value}
	}
	merge, ok := value.(*plan.Merge)
	if !ok || slices.ContainsFunc(merge.Parts, func(part plan.Pool) bool { return plan.Reads(part) == nil }) ||
		slices.ContainsFunc(u.stats, func(use *statUse) bool { return !use.stat.Kind.Is(plan.Additive) }) || len(merge.Parts) == 0 {
		return nil
	}
	return merge.Parts
}

// needsSequence reports whether the statistic reads the order of the entries, and has no running form here.
func (u *statUse) needsSequence() bool {
	return u.stat.Kind.Is(plan.NeedsOrder) && u.stat.Kind != plan.Last && u.stat.Kind != plan.Streak
}

func (u *statUse) readsPool() bool { return u.value == nil }
