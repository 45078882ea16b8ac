package compile

import (
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// survey fills in what the steps do with each pool.
func (s *splitter) survey(steps []plan.Step, results []*plan.Var) {
	visit := func(item any) bool {
		if stat, v := fixedStat(item); stat != nil {
			if u := s.of(v); u.find(stat) == nil {
				u.indirect = u.indirect || !direct(stat)
				u.stats = append(u.stats, &statUse{stat: stat})
			}
			return false
		}
		if v := plan.Reads(item); v != nil {
			s.of(v).whole = true
		}
		return true
	}
	for _, v := range results {
		s.of(v).whole = true
	}
	dice := s.fairDice(steps)
	plan.EachStatement(steps, func(step plan.Step) {
		for _, v := range plan.Sets(step) {
			s.of(v).stated = v.Pool
		}
		more, grows := appended(step)
		nodes := plan.Operands(step)
		switch x := step.(type) {
		case *plan.Bind:
			if u := s.of(x.Var); grows {
				u.grows, nodes = true, []plan.Node{more}
				u.several = u.several || more.AboutPool().Size != plan.Only(1)
				u.comesFrom(dice(more))
			} else if merge, ok := x.Value.(*plan.Merge); !ok || len(merge.Parts) > 0 {
				u.comesFrom(dice(x.Value))
			}
		case *plan.Until: // its condition reads the rolls so far, which are the loop-free engine's business
			s.of(x.Var).mixed, nodes = true, nil
			plan.Inspect(x, func(item any) bool {
				_, v := fixedStat(item)
				return v != x.Var && plan.Reads(item) != x.Var && visit(item)
			})
		case *plan.Choose:
			if s.of(x.Var).mixed = true; x.Option != nil {
				s.of(x.Option).whole = true
			}
			for _, v := range decides(s.compiler.plan, x) {
				s.of(v).whole = true
			}
		case *plan.Deal:
			s.of(x.Hand).mixed, s.of(x.Rest).mixed = true, true
		default:
		}
		for _, node := range nodes {
			plan.Inspect(node, visit)
		}
	})
}

func (s *splitter) of(v *plan.Var) *poolUses {
	if s.uses[v] == nil {
		s.uses[v] = &poolUses{}
	}
	return s.uses[v]
}

// fairDice returns a function that gives the faces of a node that is fresh rolls of one fair die, and otherwise nil.
// It sees through a name that is given in one statement and read only in the next, as nothing else can know its faces.
func (s *splitter) fairDice(steps []plan.Step) func(plan.Node) plan.Faces {
	reads, values := map[*plan.Var]int{}, map[*plan.Var]plan.Node{}
	plan.InspectSteps(steps, func(item any) bool {
		reads[plan.Reads(item)]++
		return true
	})
	pair := func(block []plan.Step) {
		for i := 1; i < len(block); i++ {
			bind, isBind := block[i-1].(*plan.Bind)
			next, isNextBind := block[i].(*plan.Bind)
			if isBind && isNextBind && !bind.Var.Changes && reads[bind.Var] == 1 && slices.Contains(plan.FreeVars(next.Value), bind.Var) {
				values[bind.Var] = bind.Value
			}
		}
	}
	pair(steps)
	plan.EachStatement(steps, func(step plan.Step) {
		plan.Rebuild(step, same, func(block []plan.Step) []plan.Step { pair(block); return nil })
		if choice, ok := step.(*plan.Choose); ok {
			for _, v := range decides(s.compiler.plan, choice) {
				reads[v]++
			}
		}
	})
	var faces func(plan.Node) plan.Faces
	faces = func(x plan.Node) plan.Faces {
		switch x := x.(type) {
		case *plan.Ref, *plan.PoolRef:
			if v := plan.Reads(x); values[v] != nil && reads[v] == 1 {
				return faces(values[v])
			}
		case *plan.Entry:
			return faces(x.X)
		case *plan.Merge:
			if len(x.Parts) == 1 {
				return faces(x.Parts[0])
			}
		case *plan.Stat:
			if x.Kind == plan.Sum && x.Pool.AboutPool().Size == plan.Only(1) {
				return faces(x.Pool)
			}
		case *plan.Dice:
			unlike := func(run plan.Run) bool { return run.Weight != x.Faces[0].Weight }
			if x.Sides == nil && len(x.Suffixes) == 0 && !slices.ContainsFunc(x.Faces, unlike) {
				return x.Faces
			}
		}
		return nil
	}
	return faces
}

// hoards reports whether an endless loop of the compiler's own still appends to a pool that is not cut down.
func (s *splitter) hoards(steps []plan.Step) (found bool) {
	plan.EachStatement(steps, func(step plan.Step) {
		loop, ok := step.(*plan.Repeat)
		if !ok || loop.Count != nil || slices.ContainsFunc(s.compiler.plan.Loops, func(own *plan.Repeat) bool { return own.Span == loop.Span }) {
			return
		}
		plan.EachStatement(loop.Body, func(step plan.Step) {
			_, grows := appended(step)
			found = found || grows
		})
	})
	return found
}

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
