package compile

import (
	"cmp"
	"maps"
	"slices"

	"example.com/fluke/internal/lab/plan"
)

// splitPools replaces each pool that is read only through statistics by one number for each of them.
// A pool that grows, by p = [p, more], keeps running totals, and only as many entries as its other statistics need.
func (c *compiler) splitPools(steps []plan.Step, results []*plan.Var) []plan.Step {
	var done, advised varSet
	if c.options.Choosing {
		live := c.findLiveness(steps, results)
		for _, choice := range statements[*plan.Choose](steps) {
			advised = advised.union(live.after[choice]).with(c.readsOf(choice)...)
		}
	}
	// Splitting one pool may leave only statistics of those that it was made from.
	const mostRounds = 20
	for range mostRounds {
		s := &splitter{c, map[*plan.Var]*poolUses{}}
		s.survey(steps, results)
		maps.DeleteFunc(s.uses, func(v *plan.Var, u *poolUses) bool {
			return u.whole || !u.stated || done.has(v) || advised.has(v) && (u.indirect || u.advisesWhole()) ||
				u.grows && (u.indirect || !u.only(hasRunningForm))
		})
		if len(s.uses) == 0 {
			break
		}
		for _, v := range c.Vars {
			if u := s.uses[v]; u != nil {
				done = done.with(v)
				s.allot(u)
			}
		}
		steps = rewritten(steps, s.split)
	}
	return steps
}

// A splitter is one round of splitPools.
type splitter struct {
	*compiler
	uses map[*plan.Var]*poolUses
}

// poolUses is what a program does with one pool.
type poolUses struct {
	stats    []*statUse
	stated   bool // a statement sets it, and not a step inside an expression
	whole    bool // something reads more than a statistic with a constant argument
	indirect bool // a statistic reads a pool that is made from it
	grows    bool // it is appended to
	several  bool // more than one entry may be appended at a time

	faces   plan.Faces // of the fair die from which all its entries come, as far as is known
	mixed   bool       // there is no such die
	renamed bool       // no statistic tells its faces apart, so only the sizes of its sets are kept
}

// A statUse is one statistic of a pool.
type statUse struct {
	*plan.Stat
	value, run *plan.Var // nil if it is still read from the pool; run is the present length of a streak
}

func (s *splitter) of(v *plan.Var) *poolUses {
	if s.uses[v] == nil {
		s.uses[v] = &poolUses{}
	}
	return s.uses[v]
}

// survey fills in what the steps do with each pool.
func (s *splitter) survey(steps []plan.Step, results []*plan.Var) {
	temporaries, whole := s.temporaries(steps), slices.Clone(results)
	for _, step := range statements[plan.Step](steps) {
		for _, v := range plan.Sets(step) {
			s.of(v).stated, s.of(v).mixed = v.Pool, s.of(v).mixed || !is[*plan.Bind](step)
		}
		nodes := plan.Operands(step)
		if choice, ok := step.(*plan.Choose); ok {
			whole = append(append(whole, choice.Option), s.decides(choice)...)
		} else if bind, ok := step.(*plan.Bind); ok && bind.Var.Pool {
			u, rolled := s.of(bind.Var), bind.Value
			if more := appended(bind); more != nil {
				u.grows, u.several, rolled, nodes = true, u.several || more.AboutPool().Size != plan.Only(1), more, []plan.Node{more}
			}
			if merge, ok := rolled.(*plan.Merge); !ok || len(merge.Parts) > 0 {
				die := fairDie(rolled, temporaries)
				u.faces, u.mixed = die, u.mixed || die == nil || u.faces != nil && !slices.Equal(u.faces, die)
			}
		}
		for _, node := range nodes {
			plan.Inspect(node, func(item any) bool {
				switch stat, v := fixedStat(item); {
				case v != nil && v == ownPool(step):
				case stat == nil:
					whole = append(whole, v)
					return true
				case s.of(v).find(stat) == nil:
					s.of(v).indirect, s.of(v).stats = s.of(v).indirect || !direct(stat), append(s.of(v).stats, &statUse{Stat: stat})
				}
				return false
			})
		}
	}
	for _, v := range whole {
		s.of(v).whole = true
	}
}

// ownPool returns the rolls so far of an Until, which are the loop-free engine's business. For any other step it is nil.
func ownPool(step plan.Step) *plan.Var {
	if until, ok := step.(*plan.Until); ok {
		return until.Var
	}
	return nil
}

// fairDie returns the faces of a node that is fresh rolls of one fair die, and otherwise nil.
// It sees through temporaries, as nothing else can know their faces.
func fairDie(x plan.Node, temporaries map[*plan.Var]plan.Node) plan.Faces {
	switch x := x.(type) {
	case *plan.Ref, *plan.PoolRef:
		return fairDie(temporaries[plan.Reads(x)], temporaries)
	case *plan.Entry:
		return fairDie(x.X, temporaries)
	case *plan.Merge:
		if len(x.Parts) == 1 {
			return fairDie(x.Parts[0], temporaries)
		}
	case *plan.Stat:
		if x.Kind == plan.Sum && x.Pool.AboutPool().Size == plan.Only(1) {
			return fairDie(x.Pool, temporaries)
		}
	case *plan.Dice:
		if isPlain(x) && every(x.Faces, func(run plan.Run) bool { return run.Weight == x.Faces[0].Weight }) {
			return x.Faces
		}
	}
	return nil
}

func isPlain(x *plan.Dice) bool { return x.Sides == nil && len(x.Suffixes) == 0 }

// fixedStat returns the statistic that item is, if one named pool decides it and it cannot fail, and that pool. Otherwise v is what item Reads.
// A pool that several steps set must be read directly, as the facts of a node hold only where it stands.
func fixedStat(item any) (stat *plan.Stat, v *plan.Var) {
	stat, ok := item.(*plan.Stat)
	if !ok {
		return nil, plan.Reads(item)
	}
	if free := plan.FreeVars(stat); direct(stat) || len(free) == 1 && free[0].Pool && !free[0].Changes && movable(stat) {
		return stat, free[0]
	}
	return nil, nil
}

// direct reports whether a statistic reads a named pool as it is, with no argument or a sound constant.
func direct(stat *plan.Stat) bool {
	arg, fixed := valueOf(stat.Arg, nil)
	return isName(stat.Pool) && (stat.Arg == nil || fixed && stat.CheckArg(arg) == nil)
}

// argOf returns the argument of a direct statistic, or 0 if it has none.
func argOf(stat *plan.Stat) int64 {
	arg, _ := valueOf(stat.Arg, nil)
	return arg
}

func (u *poolUses) find(stat *plan.Stat) *statUse {
	return cmp.Or(filter(u.stats, func(use *statUse) bool {
		return use.Stat == stat || direct(use.Stat) && direct(stat) &&
			use.Kind == stat.Kind && use.Test == stat.Test && slices.Equal(use.Sizes, stat.Sizes) && argOf(use.Stat) == argOf(stat)
	})...)
}

// only reports whether all the statistics of the pool pass one of the tests.
func (u *poolUses) only(tests ...func(*plan.Statistic) bool) bool {
	return every(u.stats, func(use *statUse) bool {
		return slices.ContainsFunc(tests, func(test func(*plan.Statistic) bool) bool { return test(use.Kind) })
	})
}

func additive(kind *plan.Statistic) bool { return kind.Is(plan.Additive) }

func faceless(kind *plan.Statistic) bool { return kind.Is(plan.Faceless) }

func just(wanted *plan.Statistic) func(*plan.Statistic) bool {
	return func(kind *plan.Statistic) bool { return kind == wanted }
}

// hasRunningForm reports whether a statistic of a growing pool can do without the order of its entries.
func hasRunningForm(kind *plan.Statistic) bool {
	return !kind.Is(plan.NeedsOrder) || kind == plan.Last || kind == plan.Streak
}

// advisesWhole reports whether best play keeps a pool of the plan whole, although only statistics
// of it are read. A player wants advice by the hand, unless it is just a total or the hands are too many.
func (u *poolUses) advisesWhole() bool {
	const mostHands = 2000
	if u.grows || u.only(just(plan.Sum)) {
		return !u.only(additive, just(plan.Last)) // the others need more than their own values to go on
	}
	return every(u.stats, func(use *statUse) bool {
		pool, hands := use.Pool.AboutPool(), 1.0
		for n := 1.0; n <= float64(pool.Size.Max) && hands <= mostHands; n++ {
			hands *= (float64(pool.Face.Max) - float64(pool.Face.Min) + n) / n
		}
		// The facts of a pool that a loop changes have no bounds, and say nothing.
		return !use.Kind.Is(plan.NeedsOrder) && (hands <= mostHands || pool.Face == plan.Everything)
	})
}

// allot gives a register to each statistic that can be kept up without the pool.
func (s *splitter) allot(u *poolUses) {
	// Renaming the faces unties a running total of them from the pool, but leaves its mean.
	u.renamed = u.grows && !u.mixed && u.faces != nil && !u.only(additive) && (u.only(faceless) || s.options.MeanOnly && u.only(faceless, additive))
	collects := u.renamed && !u.several && len(u.faces) == 1 && u.only(additive, just(plan.Distinct))
	for _, use := range u.stats {
		if u.grows && !additive(use.Kind) && !use.Kind.Is(plan.NeedsOrder) && !collects {
			continue
		}
		use.value = changing(s.newVar(nameOf(use.Stat), false))
		use.value.Hidden, use.value.Span, s.origins[use.value] = false, plan.FreeVars(use.Stat)[0].Span, use.Stat
		if u.renamed && !faceless(use.Kind) {
			s.untied = append(s.untied, use.value)
		}
		entries := use.Pool.About().Kind
		if isName(use.Pool) {
			entries = plan.Reads(use.Pool).Kind
		}
		if use.Kind.Is(plan.GivesEntry) || use.Kind == plan.Sum && entries == plan.Word { // a pool of one word is read by its total
			use.value.Kind = entries
		}
		if u.grows && use.Kind == plan.Streak {
			use.run = changing(s.newVar("run", false))
		}
	}
}

// nameOf returns a statistic of a named pool as it is written, but by the pool's own name where a function calls it otherwise.
func nameOf(stat *plan.Stat) string {
	v, before, after, mention := plan.Reads(stat.Pool), stat.Span, stat.Span, stat.Pool.About().Span
	if v != nil && stat.Kind == plan.Sum {
		return v.Name
	}
	if v == nil || mention.Start <= before.Start || mention.End >= after.End {
		return stat.Span.Short()
	}
	before.End, after.Start = mention.Start, mention.End
	return before.Short() + v.Name + after.Short()
}

// split returns a step that reads registers in place of statistics, followed by those that keep up the registers of the pools that it sets.
func (s *splitter) split(step plan.Step) []plan.Step {
	register := func(x plan.Node) plan.Node {
		if stat, v := fixedStat(x); stat != nil && v != ownPool(step) && s.uses[v] != nil && s.uses[v].find(stat).value != nil {
			return refLike(s.uses[v].find(stat).value, stat)
		}
		return nil
	}
	step = withOwnNodes(step, register)
	steps, sources := []plan.Step{step}, []plan.Pool(nil)
	bind, isBind := step.(*plan.Bind)
	if isBind && s.uses[bind.Var] != nil {
		if more := appended(bind); more != nil {
			return s.grow(bind, more)
		}
		// A copy or a merge of other names is left out if it can be, so that they may be split in turn.
		if sources = s.uses[bind.Var].sources(bind.Value.(plan.Pool)); sources != nil {
			steps = nil
		}
	}
	for _, v := range filter(plan.Sets(step), func(v *plan.Var) bool { return s.uses[v] != nil }) {
		for _, use := range s.uses[v].stats {
			var value plan.Number
			switch {
			case use.value == nil:
				continue
			case sources != nil:
				for _, source := range sources {
					value = combined(plan.Add, value, statOf(use.Stat, source))
				}
			case !v.Changes:
				value = use.Stat
			case isBind:
				value = statOf(use.Stat, refLike(v, bind.Value).(plan.Pool))
			default:
				value = statOf(use.Stat, poolRef(use.Span, v))
			}
			if steps = append(steps, assign(use.value, value)); use.run != nil {
				steps = append(steps, assign(use.run, constant(use.Span, 0)))
			}
		}
	}
	return steps
}

// sources returns the named pools whose statistics add up to those of value, or nil if there are none.
func (u *poolUses) sources(value plan.Pool) []plan.Pool {
	switch merge, isMerge := value.(*plan.Merge); {
	case u.indirect || !every(u.stats, func(use *statUse) bool { return use.value != nil }):
	case isName(value):
		return []plan.Pool{value}
	case isMerge && len(merge.Parts) > 0 && every(merge.Parts, isName) && u.only(additive):
		return merge.Parts
	}
	return nil
}

// grow returns the steps that take the place of p = [p, more].
func (s *splitter) grow(bind *plan.Bind, more plan.Pool) (steps []plan.Step) {
	u, at, fresh := s.uses[bind.Var], bind.Value.About().Span, s.newVarFor(more)
	added := refLike(fresh, more).(plan.Pool)
	face := plan.NewStat(at, plan.Highest, added, nil) // where just one entry is added
	one, isNumber := more.(*plan.Entry)
	if isNumber = isNumber && plan.Reads(one.X) != nil; !isNumber || !u.only(just(plan.Sum)) {
		steps = append(steps, assign(fresh, more))
	}
	var left []*plan.Stat
	for _, use := range u.stats {
		switch {
		case use.value == nil:
			left = append(left, use.Stat)
		case use.Kind == plan.Sum && isNumber: // a plain sum of names can be a counter, and can be capped
			steps = append(steps, addTo(use.value, one.X))
		case additive(use.Kind):
			steps = append(steps, addTo(use.value, statOf(use.Stat, added)))
		case use.Kind == plan.Distinct: // the faces seen so far are taken to be the lowest
			steps = append(steps, addTo(use.value, binary(plan.Ge, binary(plan.Sub, face, constant(at, u.faces[0].Min)), ref(at, use.value))))
		case use.Kind == plan.Last: // only unrolling appends in order, and always one entry
			steps = append(steps, assign(use.value, face))
		case use.Kind == plan.Streak:
			steps = append(steps,
				assign(use.run, plan.NewIf(at, statOf(use.Stat, added), offset(ref(at, use.run), 1), constant(at, 0))),
				assign(use.value, binary(plan.Max, ref(at, use.value), ref(at, use.run))))
		}
	}
	if left == nil {
		return steps
	}
	return append(steps, s.cutDown(bind.Var, added, left)...)
}

// cutDown returns steps that append to the pool v, and keep only as much as gives the same statistics, now and later.
func (s *splitter) cutDown(v *plan.Var, added plan.Pool, stats []*plan.Stat) (steps []plan.Step) {
	u, at := s.uses[v], added.About().Span
	pool := plan.Pool(merged(at, poolRef(at, v), added))
	facts, presence := *pool.AboutPool(), every(stats, func(stat *plan.Stat) bool { return stat.Kind.Is(plan.PresenceOnly) })
	if end, entries, ok := oneEnd(stats); ok {
		pool = &plan.Keep{PoolFacts: facts, Pool: pool, Cut: end, Count: constant(at, entries)}
	} else if presence {
		pool = s.eachSet(pool, false)
	}
	if u.renamed || !is[*plan.Merge](pool) {
		s.renamed = s.renamed.with(v)
	}
	if !u.renamed {
		return []plan.Step{assign(v, pool)}
	}

	// No statistic tells one face from another, and all are equally likely. So the faces are
	// renamed: the commonest becomes the die's highest, and so on down.
	sizes := s.eachSet(pool, true)
	if !presence && !u.several { // only the size of the set that it joins matters, and few sizes make few pools to work out
		joined := s.newVar("copies", false)
		steps = append(steps, assign(joined, plan.NewStat(at, plan.Count, poolRef(at, v), plan.NewStat(at, plan.Highest, added, nil))))
		others := &plan.Without{PoolFacts: facts, Pool: s.eachSet(poolRef(at, v), true), Other: entry(ref(at, joined))}
		sizes = merged(at, others, entry(offset(ref(at, joined), 1)))
	}
	name, size, die := s.newVar("face", false), s.newVar("copies", false), slices.Clone(u.faces)
	for i := range die {
		die[i].Weight = 1
	}
	return append(steps, assign(v, &plan.Each{
		PoolFacts: facts, Over: plan.OverPairs, Pool: plan.NewList(at, die), Other: sizes, First: name, Second: size,
		Body: &plan.Times{PoolFacts: facts, Count: ref(at, size), Body: ref(at, name)},
	}))
}

// oneEnd reports whether the statistics read only so many entries at one end of the sorted pool.
func oneEnd(stats []*plan.Stat) (end plan.Cut, entries int64, ok bool) {
	for i, stat := range stats {
		if stat.Kind.Rank == nil {
			return 0, 0, false
		}
		own, skip := stat.Kind.Rank(argOf(stat))
		if i > 0 && own != end {
			return 0, 0, false
		}
		end, entries = own, max(entries, skip+1)
	}
	return end, entries, true
}
