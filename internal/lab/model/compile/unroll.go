package compile

import (
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// Unrolling writes a pool as a loop that appends one roll after another.

// loops reports whether item, a Step or a Node, holds a loop or something that must become one.
func (c *compiler) loops(item any) bool { return plan.Contains(item, c.unrolls) }

// unrolls reports whether item itself is a loop or must become one.
func (c *compiler) unrolls(item any) bool {
	switch x := item.(type) {
	case *plan.Repeat:
		return true
	case *plan.Until:
		return c.Unroll || c.inOrder[x.Span] || readsOuterOrder(x)
	case *plan.Times:
		return c.inOrder[x.Span] || readsOuterOrder(x)
	case *plan.Each:
		return readsOuterOrder(x)
	case *plan.Dice:
		return c.inOrder[x.Span] && x.Ordered || c.Unroll && explodes(x)
	}
	return false
}

// readsOuterOrder reports whether item rolls, and reads the order of a pool from outside, which an input does not keep.
func readsOuterOrder(item any) bool {
	return !run.Pure(item) && plan.Contains(item, func(inner any) bool {
		stat, ok := inner.(*plan.Stat)
		return ok && stat.Kind.Is(plan.NeedsOrder) &&
			slices.ContainsFunc(plan.FreeVars(stat.Pool), func(v *plan.Var) bool { return v.Pool && slices.Contains(plan.FreeVars(item), v) })
	})
}

// explodes reports whether the suffixes of the dice are an explosion after any rerolls, and make sense whatever their sides.
func explodes(x *plan.Dice) bool {
	rerolls := func(s plan.Suffix) bool { return s.Kind == plan.RerollOnce || s.Kind == plan.RerollAlways }
	i := slices.IndexFunc(x.Suffixes, func(s plan.Suffix) bool { return !rerolls(s) })
	return i >= 0 && i == len(x.Suffixes)-1 && x.Suffixes[i].Kind != plan.CutSuffix &&
		(x.Sides == nil || i == 0 && x.Suffixes[0].Match == nil && x.Sides.About().Value.Min > 1)
}

// Unrolls reports whether Options.Unroll makes any difference to a plan.
func Unrolls(p *plan.Plan) bool {
	return slices.ContainsFunc(p.Steps, func(step plan.Step) bool {
		return plan.Contains(step, func(item any) bool {
			dice, isDice := item.(*plan.Dice)
			_, isUntil := item.(*plan.Until)
			return isUntil || isDice && explodes(dice)
		})
	})
}

// gathering returns the pool like, as steps that fill the pool v, which starts empty.
func gathering(like plan.Pool, v *plan.Var, steps ...plan.Step) plan.Pool {
	empty := &plan.Bind{Var: v, Value: merged(like.About().Span, false)}
	return &plan.PoolLet{PoolFacts: *like.AboutPool(), Steps: append([]plan.Step{empty}, steps...), Value: refLike(v, like).(plan.Pool)}
}

// appendTo returns v = [v, more].
func appendTo(v *plan.Var, more plan.Pool, ordered bool) plan.Step {
	at := more.About().Span
	return &plan.Bind{Var: v, Value: merged(at, ordered, anyPool(at, v), more)}
}

func (c *compiler) repeat(at syntax.Span, count plan.Number, body ...plan.Step) plan.Step {
	return &plan.Repeat{Span: at, Count: count, Body: body, Pass: c.newChanging("pass", false), Passes: c.newChanging("passes", false)}
}

func stopIf(cond plan.Number) plan.Step {
	at := cond.About().Span
	return &plan.Branch{Span: at, Cond: cond, Then: []plan.Step{&plan.Stop{Span: at}}}
}

func (c *compiler) unrollUntil(x *plan.Until) []plan.Step {
	return []plan.Step{
		&plan.Bind{Var: x.Var, Value: merged(x.Span, false)},
		&plan.Repeat{Span: x.Span, Body: []plan.Step{appendTo(x.Var, entry(x.Body), true), stopIf(x.Cond)}},
	}
}

func (c *compiler) unrollTimes(x *plan.Times) plan.Pool {
	rolls := c.newChanging(x.Span.Short(), true)
	return gathering(x, rolls, c.repeat(x.Span, x.Count, appendTo(rolls, entry(x.Body), c.inOrder[x.Span])))
}

// unrollEach takes the turns from the highest entry down, and keeps the entries that are still to come.
func (c *compiler) unrollEach(x *plan.Each) plan.Pool {
	at := x.Span
	read := func(kind *plan.Statistic, v *plan.Var, arg plan.Number) plan.Number {
		return statOf(&plan.Stat{Facts: plan.Facts{Span: at}, Kind: kind, Arg: arg, Test: plan.Eq}, anyPool(at, v))
	}
	var start, turn []plan.Step
	take := func(pool plan.Pool, into *plan.Var) {
		left, used := c.newChanging(pool.About().Span.Short(), true), constant(at, 1)
		start = append(start, &plan.Bind{Var: left, Value: pool})
		turn = append(turn,
			stopIf(binary(plan.Eq, read(plan.Size, left, nil), constant(at, 0))),
			&plan.Bind{Var: into, Value: read(plan.Highest, left, nil)})
		if x.Over == plan.OverSets {
			turn, used = append(turn, &plan.Bind{Var: x.Second, Value: read(plan.Count, left, ref(at, into))}), ref(at, x.Second)
		}
		rest := &plan.Keep{PoolFacts: *anyPool(at, left).AboutPool(), Pool: anyPool(at, left), Cut: plan.DropHighest, Count: used}
		turn = append(turn, &plan.Bind{Var: left, Value: rest})
	}
	if take(x.Pool, x.First); x.Over == plan.OverPairs {
		take(x.Other, x.Second)
	}
	results := c.newChanging(at.Short(), true)
	return gathering(x, results, append(start, &plan.Repeat{Span: at, Body: append(turn, appendTo(results, x.Body, false))})...)
}

func (c *compiler) unrollDice(x *plan.Dice) plan.Pool {
	at, rolls := x.Span, c.newChanging(x.Span.Short(), true)
	var steps []plan.Step
	die := &plan.Dice{PoolFacts: plan.PoolFacts{Size: plan.Only(1), Face: x.Face}, Count: constant(at, 1), Faces: x.Faces}
	count := x.Count
	if x.Sides == nil {
		die.Face = x.Faces.Range()
	} else {
		counted, sides := c.newVar("count", false), c.newVar("sides", false)
		steps = []plan.Step{&plan.Bind{Var: counted, Value: count}, &plan.Bind{Var: sides, Value: x.Sides}}
		count, die.Sides, die.MayFail = refLike(counted, count).(plan.Number), refLike(sides, x.Sides).(plan.Number), x.MayFail
	}
	die.Span, die.Value, die.Rolls = at, die.Face, die.Size
	face := statOf(&plan.Stat{Facts: die.Facts, Kind: plan.Sum}, die)
	if len(x.Suffixes) == 0 {
		return gathering(x, rolls, append(steps, c.repeat(at, count, appendTo(rolls, entry(face), true)))...)
	}

	last := len(x.Suffixes) - 1
	rerolled := *die
	rerolled.Suffixes, rerolled.Rolls.Max = x.Suffixes[:last], x.Rolls.Max
	shown, again := c.newChanging("face", false), constant(at, 0)
	if x.Sides != nil {
		again = binary(plan.Eq, ref(at, shown), ref(at, plan.Reads(die.Sides)))
	} else {
		for _, r := range x.Suffixes[last].On(x.Faces) {
			atLeast, atMost := binary(plan.Ge, ref(at, shown), constant(at, r.Min)), binary(plan.Le, ref(at, shown), constant(at, r.Max))
			within := ifElse(atLeast, atMost, constant(at, 0))
			again = ifElse(within, constant(at, 1), again)
		}
	}
	c.explosions = append(c.explosions, at)
	first := &plan.Bind{Var: shown, Value: statOf(face, &rerolled)}
	chain := func(keep plan.Step) plan.Step {
		return &plan.Repeat{Span: at, Body: []plan.Step{keep, stopIf(binary(plan.Eq, again, constant(at, 0))), &plan.Bind{Var: shown, Value: face}}}
	}
	rolled := refLike(shown, face).(plan.Number)
	if x.Suffixes[last].Kind == plan.Explode {
		return gathering(x, rolls, append(steps, c.repeat(at, count, first, chain(appendTo(rolls, entry(rolled), false))))...)
	}
	total := c.newChanging(at.Short(), false)
	return gathering(x, rolls, append(steps, c.repeat(at, count,
		&plan.Bind{Var: total, Value: constant(at, 0)}, first, chain(addTo(total, rolled)), appendTo(rolls, entry(ref(at, total)), false)))...)
}

// explodesFreely reports whether an explosion adds to a number that is neither a counter nor capped, and so has no end of values.
func (c *compiler) explodesFreely(steps []plan.Step, caps map[*plan.Var]plan.Range) (found bool) {
	plan.EachStatement(steps, func(step plan.Step) {
		if loop, ok := step.(*plan.Repeat); ok && loop.Count == nil && slices.Contains(c.explosions, loop.Span) {
			plan.EachStatement(loop.Body, func(step plan.Step) {
				if bind, ok := step.(*plan.Bind); ok && addedTo(bind) != nil && bind.Var != c.reward {
					_, capped := caps[bind.Var]
					found = found || !capped
				}
			})
		}
	})
	return found
}
