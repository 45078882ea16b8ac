package compile

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/plan"
)

// splitPools replaces each pool that is read only through statistics by one number for each of them.
// A pool that grows, by p = [p, more], keeps running totals, and only as many entries as its other statistics need.
func (c *compiler) splitPools(steps []plan.Step, results []*plan.Var) []plan.Step {
	done, advised := map[*plan.Var]bool{}, map[*plan.Var]bool{}
	if c.Choosing {
		live := findLiveness(c.plan, steps, results)
		plan.EachStatement(steps, func(step plan.Step) {
			if choice, ok := step.(*plan.Choose); ok {
				for _, v := range live.after[step].with(readsOf(c.plan, choice)...).among(c.vars) {
					advised[v] = true
				}
			}
		})
	}
	// Splitting one pool may leave only statistics of those that it was made from.
	const mostRounds = 20
	for round := 0; ; round++ {
		s := &splitter{compiler: c, uses: map[*plan.Var]*poolUses{}}
		s.survey(steps, results)
		for v, u := range s.uses {
			if u.whole || !u.stated || done[v] || advised[v] && (u.indirect || u.advisesWhole()) ||
				u.grows && (u.indirect || slices.ContainsFunc(u.stats, (*statUse).needsSequence)) {
				delete(s.uses, v)
			}
		}
		if len(s.uses) == 0 || round == mostRounds {
			c.hoards = s.hoards(steps)
			return steps
		}
		for _, v := range c.vars {
			if u := s.uses[v]; u != nil {
				done[v] = true
				s.allot(u)
			}
		}
		steps = s.block(steps)
	}
}

// A splitter is one round of splitPools.
type splitter struct {
	compiler *compiler
	uses     map[*plan.Var]*poolUses
}

// allot gives a register to each statistic that can be kept up without the pool.
func (s *splitter) allot(u *poolUses) {
	// Renaming the faces unties a running total of them from the pool, but leaves its mean.
	untied := func(use *statUse) bool { return !use.stat.Kind.Is(plan.Faceless) }
	u.renamed = u.grows && !u.mixed && u.faces != nil &&
		!slices.ContainsFunc(u.stats, func(use *statUse) bool {
			return untied(use) && (!s.compiler.MeanOnly || !use.stat.Kind.Is(plan.Additive))
		}) &&
		slices.ContainsFunc(u.stats, func(use *statUse) bool { return !use.stat.Kind.Is(plan.Additive) })
	collects := u.renamed && !u.several && len(u.faces) == 1 &&
		!slices.ContainsFunc(u.stats, func(use *statUse) bool { return use.stat.Kind != plan.Distinct && !use.stat.Kind.Is(plan.Additive) })
	for _, use := range u.stats {
		if kind := use.stat.Kind; !u.grows || kind.Is(plan.Additive) || kind.Is(plan.NeedsOrder) || collects {
			use.value = s.compiler.newChanging(nameOf(use.stat), false)
			use.value.Hidden, use.value.Span = false, plan.FreeVars(use.stat)[0].Span
			s.compiler.origins[use.value] = use.stat
			if u.renamed && untied(use) {
				s.compiler.untied = append(s.compiler.untied, use.value)
			}
			// A pool of one word is read as that word by its total.
			if of := entryKind(use.stat.Pool); kind.Is(plan.GivesEntry) || kind == plan.Sum && of == plan.Word {
				use.value.Kind = of
			}
			if u.grows && kind == plan.Streak {
				use.run = s.compiler.newChanging("run", false)
			}
		}
	}
}

func entryKind(pool plan.Pool) plan.Kind {
	if v := plan.Reads(pool); v != nil {
		return v.Kind
	}
	return pool.About().Kind
}

func (s *splitter) block(steps []plan.Step) (split []plan.Step) {
	for _, step := range steps {
		var own *plan.Var
		if until, ok := step.(*plan.Until); ok {
			own = until.Var
		}
		step = plan.Rebuild(step, func(x plan.Node) plan.Node { return s.replaceStats(x, own) }, s.block)
		if more, grows := appended(step); grows && s.uses[plan.Sets(step)[0]] != nil {
			split = append(split, s.grow(step.(*plan.Bind), more)...)
			continue
		}
		split = append(split, s.set(step)...)
	}
	return split
}

// replaceStats returns x, reading registers in place of the statistics of all pools but one.
func (s *splitter) replaceStats(x plan.Node, but *plan.Var) plan.Node {
	return substituted(x, func(x plan.Node) plan.Node {
		if stat, v := fixedStat(x); stat != nil && v != but && s.uses[v] != nil {
			if use := s.uses[v].find(stat); use.value != nil {
				return refLike(use.value, stat)
			}
		}
		return nil
	})
}

// set returns a step that does not append, followed by those that read the statistics of the pools that it sets.
func (s *splitter) set(step plan.Step) (steps []plan.Step) {
	needed := true
	for _, v := range plan.Sets(step) {
		u := s.uses[v]
		if u == nil {
			continue
		}
		// A copy or a merge of other names is left out if it can be, so that they may be split in turn.
		bind, isBind := step.(*plan.Bind)
		var sources []plan.Pool
		if isBind {
			sources = u.sources(bind.Value.(plan.Pool))
			needed = sources == nil
		}
		for _, use := range u.stats {
			var value plan.Number
			switch {
			case use.readsPool():
				continue
			case sources != nil:
				for _, source := range sources {
					value = combined(plan.Add, value, statOf(use.stat, source))
				}
			case !v.Changes:
				value = use.stat
			case isBind:
				value = statOf(use.stat, refLike(v, bind.Value).(plan.Pool))
			default:
				value = statOf(use.stat, anyPool(use.stat.Span, v))
			}
			if steps = append(steps, &plan.Bind{Var: use.value, Value: value}); use.run != nil {
				steps = append(steps, &plan.Bind{Var: use.run, Value: constant(use.stat.Span, 0)})
			}
		}
	}
	if needed {
		return append([]plan.Step{step}, steps...)
	}
	return steps
}

// grow returns the steps that take the place of p = [p, more].
func (s *splitter) grow(bind *plan.Bind, more plan.Pool) []plan.Step {
	c, u, at := s.compiler, s.uses[bind.Var], bind.Value.About().Span
	fresh := c.newVar(more.About().Span.Short(), true)
	steps, added := []plan.Step{&plan.Bind{Var: fresh, Value: more}}, refLike(fresh, more).(plan.Pool)
	read := func(stat *plan.Stat) plan.Number { return statOf(stat, added) }
	if one, ok := more.(*plan.Entry); ok && plan.Reads(one.X) != nil {
		read = func(stat *plan.Stat) plan.Number { // a plain sum of names can be a counter, and can be capped
			if stat.Kind == plan.Sum {
				return one.X
			}
			return statOf(stat, added)
		}
		if !slices.ContainsFunc(u.stats, func(use *statUse) bool { return use.stat.Kind != plan.Sum }) {
			steps = nil
		}
	}
	var left []*plan.Stat
	for _, use := range u.stats {
		switch kind := use.stat.Kind; {
		case use.readsPool():
			left = append(left, use.stat)
		case kind.Is(plan.Additive):
			steps = append(steps, addTo(use.value, read(use.stat)))
		case kind == plan.Distinct: // the faces seen so far are taken to be the lowest
			face := statOf(&plan.Stat{Facts: use.stat.Facts, Kind: plan.Highest}, added)
			place := binary(plan.Sub, face, constant(at, u.faces[0].Min))
			steps = append(steps, addTo(use.value, binary(plan.Ge, place, ref(at, use.value))))
		case kind == plan.Last: // only unrolling appends in order, and always one entry
			steps = append(steps, &plan.Bind{Var: use.value, Value: statOf(&plan.Stat{Facts: use.stat.Facts, Kind: plan.Highest}, added)})
		case kind == plan.Streak:
			longer := ifElse(read(use.stat), binary(plan.Add, ref(at, use.run), constant(at, 1)), constant(at, 0))
			steps = append(steps,
				&plan.Bind{Var: use.run, Value: longer},
				&plan.Bind{Var: use.value, Value: binary(plan.Max, ref(at, use.value), ref(at, use.run))})
		default:
			panic(fmt.Sprintf("compile: no running form of %v", kind))
		}
	}
	if len(left) == 0 {
		return steps
	}
	return append(steps, c.cutDown(bind.Var, added, left, u)...)
}

// cutDown returns steps that append to the pool v, and keep only as much as gives the same statistics, now and later.
func (c *compiler) cutDown(v *plan.Var, added plan.Pool, stats []*plan.Stat, u *poolUses) (steps []plan.Step) {
	at := added.About().Span
	pool := merged(at, false, anyPool(at, v), added)
	facts := *pool.AboutPool()
	presence := !slices.ContainsFunc(stats, func(stat *plan.Stat) bool { return !stat.Kind.Is(plan.PresenceOnly) })
	end, entries, atOneEnd := oneEnd(stats)
	switch {
	case atOneEnd:
		pool = &plan.Keep{PoolFacts: facts, Pool: pool, Cut: end, Count: constant(at, entries)}
	case presence:
		pool = c.eachSet(pool, false)
	case !u.renamed:
		return []plan.Step{&plan.Bind{Var: v, Value: pool}}
	}
	if c.renamed[v] = true; !u.renamed {
		return []plan.Step{&plan.Bind{Var: v, Value: pool}}
	}

	// No statistic tells one face from another, and all are equally likely. So the faces are
	// renamed: the commonest becomes the die's highest, and so on down.
	sizes := c.eachSet(pool, true)
	if !presence && !u.several { // only the size of the set that it joins matters, and few sizes make few pools to work out
		joined := c.newVar("copies", false)
		face := plan.NewStat(at, plan.Highest, added, nil)
		steps = append(steps, &plan.Bind{Var: joined, Value: plan.NewStat(at, plan.Count, anyPool(at, v), face)})
		others := &plan.Without{PoolFacts: facts, Pool: c.eachSet(anyPool(at, v), true), Other: entry(ref(at, joined))}
		sizes = merged(at, false, others, entry(binary(plan.Add, ref(at, joined), constant(at, 1))))
	}
	name, size := c.newVar("face", false), c.newVar("copies", false)
	set := &plan.Times{PoolFacts: facts, Count: ref(at, size), Body: ref(at, name)}
	die := slices.Clone(u.faces)
	for i := range die {
		die[i].Weight = 1
	}
	pool = &plan.Each{PoolFacts: facts, Over: plan.OverPairs, Pool: plan.NewList(at, die), Other: sizes, First: name, Second: size, Body: set}
	return append(steps, &plan.Bind{Var: v, Value: pool})
}

// oneEnd reports whether the statistics read only so many entries at one end of the sorted pool.
func oneEnd(stats []*plan.Stat) (end plan.Cut, entries int64, ok bool) {
	for i, stat := range stats {
		if stat.Kind.Rank == nil {
			return 0, 0, false
		}
		var arg int64
		if stat.Arg != nil {
			arg = stat.Arg.(*plan.Const).N
		}
		own, skip := stat.Kind.Rank(arg)
		if i > 0 && own != end {
			return 0, 0, false
		}
		end, entries = own, max(entries, skip+1)
	}
	return end, entries, true
}
