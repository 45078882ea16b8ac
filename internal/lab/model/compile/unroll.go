package compile

import (
	"cmp"
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// Unrolling writes a pool as a loop that appends one roll after another. An endless roll needs that to be exact,
// and so does a roll whose order is read later, since the outcome of a chunk has none.

// loops reports whether item, a Step or a Node, holds a loop or something that must become one.
func (c *compiler) loops(item any) bool { return plan.Contains(item, c.unrolls) }

// unrolls reports whether item itself is a loop or must become one.
func (c *compiler) unrolls(item any) bool {
	switch x := item.(type) {
	case *plan.Repeat:
		return true
	case *plan.Until:
		return c.options.Unroll || c.inOrder[x.Span] || readsOuterOrder(x)
	case *plan.Times:
		return c.inOrder[x.Span] || readsOuterOrder(x)
	case *plan.Each:
		return readsOuterOrder(x)
	case *plan.Dice:
		return c.inOrder[x.Span] && x.Ordered || c.options.Unroll && explodes(x)
	}
	return false
}

// explodes reports whether the suffixes of the dice are an explosion after any rerolls, and make sense whatever their sides.
func explodes(x *plan.Dice) bool {
	i := slices.IndexFunc(x.Suffixes, func(s plan.Suffix) bool { return s.Kind != plan.RerollOnce && s.Kind != plan.RerollAlways })
	return i >= 0 && i == len(x.Suffixes)-1 && x.Suffixes[i].Kind != plan.CutSuffix &&
		(x.Sides == nil || i == 0 && x.Suffixes[0].Match == nil && x.Sides.About().Value.Min > 1)
}

// Unrolls reports whether Options.Unroll makes any difference to a plan.
func Unrolls(p *plan.Plan) bool {
	return all[*plan.Until](p.Steps...) != nil || slices.ContainsFunc(all[*plan.Dice](p.Steps...), explodes)
}

// ReadInOrder returns the pools of p whose order some statistic reads, at once or through a copy.
func ReadInOrder(p *plan.Plan) map[*plan.Var]bool { return readInOrder(nil, p.Steps...) }

// readInOrder is ReadInOrder for some steps or nodes, and for Vars that are known to be read so.
func readInOrder[Item any](pending []*plan.Var, items ...Item) map[*plan.Var]bool {
	for _, stat := range all[*plan.Stat](items...) {
		if stat.Kind.Is(plan.NeedsOrder) {
			pending = append(pending, plan.FreeVars(stat.Pool)...)
		}
	}
	ordered, binds := map[*plan.Var]bool{}, all[*plan.Bind](items...)
	for ; len(pending) > 0; pending = pending[1:] {
		if v := pending[0]; v.Pool && !ordered[v] {
			ordered[v] = true
			for _, bind := range filter(binds, func(bind *plan.Bind) bool { return bind.Var == v }) {
				pending = append(pending, plan.FreeVars(bind.Value)...)
			}
		}
	}
	return ordered
}

// readsOuterOrder reports whether item rolls, and reads the order of a pool from outside, which an input does not keep.
func readsOuterOrder(item any) bool {
	if run.Pure(item) {
		return false
	}
	ordered := readInOrder(nil, item)
	return slices.ContainsFunc(plan.FreeVars(item), func(v *plan.Var) bool { return ordered[v] })
}

// lostOrder reports whether the program reads the order of a pool that is an outcome. If so it marks those rolls to be unrolled.
func (c *compiler) lostOrder() bool {
	var items []any
	var seen []*plan.Var // the strategy may read an order that this question does not
	ordered, marked := ReadInOrder(c.Plan), len(c.inOrder)
	for _, b := range c.blocks {
		if items = append(items, b.items()...); b.choice != nil {
			seen = append(seen, filter(c.decides(b.choice), func(v *plan.Var) bool { return ordered[v] })...)
		}
	}
	read := readInOrder(seen, items...)
	for _, point := range c.Points {
		if point.chunk == nil || !slices.ContainsFunc(point.Targets, func(v *plan.Var) bool { return read[v] }) {
			continue
		}
		for _, pool := range all[plan.Pool](point.chunk.steps...) {
			if facts := pool.AboutPool(); facts.Ordered && facts.Size.Max > 1 {
				c.inOrder[facts.Span] = true
			}
		}
		for _, until := range all[*plan.Until](point.chunk.steps...) {
			c.inOrder[until.Span] = true
		}
	}
	return len(c.inOrder) > marked
}

// hoards reports whether an unrolled loop with no count still appends to a pool that is not cut down,
// or an explosion adds to a number that is neither a counter nor capped.
func (c *compiler) hoards(steps []plan.Step) bool {
	return slices.ContainsFunc(statements[*plan.Repeat](steps), func(loop *plan.Repeat) bool {
		return loop.Count == nil && c.written(loop) == nil && slices.ContainsFunc(statements[*plan.Bind](loop.Body), func(bind *plan.Bind) bool {
			return appended(bind) != nil ||
				slices.Contains(c.explosions, loop.Span) && addedTo(bind) != nil && bind.Var != c.reward && c.Cap(bind.Var) == plan.Everything
		})
	})
}

// written returns a loop as the plan has it, or nil for one that the compiler made.
func (c *compiler) written(x *plan.Repeat) *plan.Repeat {
	return cmp.Or(filter(c.Plan.Loops, func(own *plan.Repeat) bool { return own.Span == x.Span && own.Pass == x.Pass })...)
}

// gathering returns the pool like, as steps that fill the pool v, which starts empty.
func gathering(like plan.Pool, v *plan.Var, steps ...plan.Step) plan.Pool {
	return &plan.PoolLet{
		PoolFacts: *like.AboutPool(), Steps: slices.Insert(steps, 0, assign(v, merged(like.About().Span))), Value: refLike(v, like).(plan.Pool),
	}
}

// appendTo returns v = [v, more].
func appendTo(v *plan.Var, more plan.Pool, ordered bool) plan.Step {
	merge := merged(more.About().Span, poolRef(more.About().Span, v), more)
	merge.Ordered = ordered
	return assign(v, merge)
}

// repeat returns a loop, which goes on until it is stopped if count is nil.
func (c *compiler) repeat(at syntax.Span, count plan.Number, body ...plan.Step) plan.Step {
	return &plan.Repeat{Span: at, Count: count, Body: body, Pass: changing(c.newVar("pass", false)), Passes: changing(c.newVar("passes", false))}
}

func stopIf(cond plan.Number) plan.Step {
	at := cond.About().Span
	return &plan.Branch{Span: at, Cond: cond, Then: []plan.Step{&plan.Stop{Span: at}}}
}

func isZero(x plan.Number) plan.Number { return binary(plan.Eq, x, constant(x.About().Span, 0)) }

func unrollUntil(x *plan.Until) []plan.Step {
	return []plan.Step{
		assign(x.Var, merged(x.Span)),
		&plan.Repeat{Span: x.Span, Body: []plan.Step{appendTo(x.Var, entry(x.Body), true), stopIf(x.Cond)}},
	}
}

func (c *compiler) unrollTimes(x *plan.Times) plan.Pool {
	rolls := changing(c.newVarFor(x))
	return gathering(x, rolls, c.repeat(x.Span, x.Count, appendTo(rolls, entry(x.Body), c.inOrder[x.Span])))
}

// unrollEach takes the turns from the highest entry down, and keeps the entries that are still to come.
func (c *compiler) unrollEach(x *plan.Each) plan.Pool {
	var start, turn []plan.Step
	at := x.Span
	take := func(pool plan.Pool, into *plan.Var) {
		v, used := changing(c.newVarFor(pool)), constant(at, 1)
		left := poolRef(at, v)
		start = append(start, assign(v, pool))
		turn = append(turn, stopIf(isZero(plan.NewStat(at, plan.Size, left, nil))), assign(into, plan.NewStat(at, plan.Highest, left, nil)))
		if x.Over == plan.OverSets {
			turn, used = append(turn, assign(x.Second, plan.NewStat(at, plan.Count, left, ref(at, into)))), ref(at, x.Second)
		}
		turn = append(turn, assign(v, &plan.Keep{PoolFacts: *left.AboutPool(), Pool: left, Cut: plan.DropHighest, Count: used}))
	}
	if take(x.Pool, x.First); x.Over == plan.OverPairs {
		take(x.Other, x.Second)
	}
	results := changing(c.newVarFor(x))
	return gathering(x, results, append(start, c.repeat(at, nil, append(turn, appendTo(results, x.Body, false))...))...)
}

func (c *compiler) unrollDice(x *plan.Dice) plan.Pool {
	var steps []plan.Step
	at, rolls, count := x.Span, changing(c.newVarFor(x)), x.Count
	die := &plan.Dice{Count: constant(at, 1), Sides: x.Sides, Faces: x.Faces}
	die.Span, die.MayFail = at, x.MayFail && x.Sides != nil
	die.Derive()
	if x.Sides != nil {
		counted, sides := c.newVar("count", false), c.newVar("sides", false)
		steps = []plan.Step{assign(counted, count), assign(sides, x.Sides)}
		count, die.Sides = refLike(counted, count).(plan.Number), refLike(sides, x.Sides).(plan.Number)
	}
	face := plan.NewStat(at, plan.Sum, die, nil)
	forEachDie := func(body ...plan.Step) plan.Pool {
		return gathering(x, rolls, append(steps, c.repeat(at, count, body...))...)
	}
	if len(x.Suffixes) == 0 {
		return forEachDie(appendTo(rolls, entry(face), true))
	}

	last, rerolled := len(x.Suffixes)-1, *die
	rerolled.Suffixes, rerolled.Rolls.Max = x.Suffixes[:last], x.Rolls.Max
	shown, again := changing(c.newVar("face", false)), constant(at, 0)
	if x.Sides != nil {
		again = binary(plan.Eq, ref(at, shown), ref(at, plan.Reads(die.Sides)))
	} else {
		for _, r := range x.Suffixes[last].On(x.Faces) {
			atLeast, atMost := binary(plan.Ge, ref(at, shown), constant(at, r.Min)), binary(plan.Le, ref(at, shown), constant(at, r.Max))
			again = binary(plan.Max, again, binary(plan.Min, atLeast, atMost))
		}
	}
	c.explosions = append(c.explosions, at)
	first, rolled := assign(shown, statOf(face, &rerolled)), refLike(shown, face).(plan.Number)
	chain := func(keep plan.Step) plan.Step {
		return c.repeat(at, nil, keep, stopIf(isZero(again)), assign(shown, face))
	}
	if x.Suffixes[last].Kind == plan.Explode {
		return forEachDie(first, chain(appendTo(rolls, entry(rolled), false)))
	}
	total := changing(c.newVar(at.Short(), false))
	return forEachDie(assign(total, constant(at, 0)), first, chain(addTo(total, rolled)), appendTo(rolls, entry(ref(at, total)), false))
}
