package compile

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
)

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
