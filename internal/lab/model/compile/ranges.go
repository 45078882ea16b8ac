package compile

import (
	"math"
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// In a range here, the least and greatest int64 stand for no bound.

// nothing is the empty range.
var nothing = plan.Range{Min: math.MaxInt64, Max: math.MinInt64}

func bounded(r plan.Range) bool { return r.Min > math.MinInt64 && r.Max < math.MaxInt64 }

func plus(a, b plan.Range) plan.Range {
	if a == nothing || b == nothing {
		return nothing
	}
	end := func(x, y, unbounded int64) int64 {
		if sum, fits := plan.Add.Apply(x, y); fits && x != unbounded && y != unbounded {
			return sum
		}
		return unbounded
	}
	return plan.Range{Min: end(a.Min, b.Min, math.MinInt64), Max: end(a.Max, b.Max, math.MaxInt64)}
}

func negated(r plan.Range) plan.Range {
	flip := func(n int64) int64 {
		if n == math.MinInt64 || n == math.MaxInt64 {
			return ^n
		}
		return -n
	}
	return plan.Range{Min: flip(r.Max), Max: flip(r.Min)}
}

// rising gives each Var a range that only grows. An end that keeps moving loses its bound.
type rising struct {
	now, before map[*plan.Var]plan.Range
}

func (r *rising) get(v *plan.Var) plan.Range {
	if known, ok := r.now[v]; ok {
		return known
	}
	return nothing
}

func (r *rising) include(v *plan.Var, more plan.Range) { r.now[v] = r.get(v).Union(more) }

// settle calls round until it widens no range.
func (r *rising) settle(round func()) {
	const patience = 3
	r.now, r.before = map[*plan.Var]plan.Range{}, map[*plan.Var]plan.Range{}
	falls, rises := map[*plan.Var]int{}, map[*plan.Var]int{}
	for changed := true; changed; {
		round()
		changed = false
		for v, now := range r.now {
			before, known := r.before[v]
			if known && now.Min < before.Min {
				if falls[v]++; falls[v] > patience {
					now.Min = math.MinInt64
				}
			}
			if known && now.Max > before.Max {
				if rises[v]++; rises[v] > patience {
					now.Max = math.MaxInt64
				}
			}
			changed = changed || !known || now != before
			r.now[v], r.before[v] = now, now
		}
	}
}

// ranges bounds the numbers of some steps. It knows more than their facts do of a
// name that changes in a loop: chiefly, that one which starts at 0 and is only added to is never negative.
type ranges struct {
	vars  rising
	nodes map[plan.Number]plan.Range
}

func findRanges(steps []plan.Step) *ranges {
	r := &ranges{}
	r.vars.settle(func() {
		r.nodes = map[plan.Number]plan.Range{}
		plan.InspectSteps(steps, func(item any) bool {
			if bind, ok := item.(*plan.Bind); ok && !bind.Var.Pool {
				r.vars.include(bind.Var, r.of(bind.Value.(plan.Number)))
				return true
			}
			for _, v := range plan.Sets(item) {
				r.vars.include(v, plan.Everything)
			}
			return true
		})
	})
	return r
}

func (r *ranges) of(x plan.Number) plan.Range {
	found, known := r.nodes[x]
	if !known {
		if found = r.derive(x).Intersect(x.About().Value); found.Min > found.Max {
			found = nothing
		}
		r.nodes[x] = found
	}
	return found
}

func (r *ranges) derive(x plan.Number) plan.Range {
	switch x := x.(type) {
	case *plan.Ref:
		return r.vars.get(x.Var)
	case *plan.If:
		return r.of(x.Then).Union(r.of(x.Else))
	case *plan.Let:
		return r.of(x.Value)
	case *plan.Unary:
		if x.Op == plan.Neg {
			return negated(r.of(x.X))
		}
	case *plan.Binary:
		switch a, b := r.of(x.X), r.of(x.Y); {
		case a == nothing || b == nothing:
			return nothing
		case x.Op == plan.Add:
			return plus(a, b)
		case x.Op == plan.Sub:
			return plus(a, negated(b))
		case x.Op == plan.Min:
			return plan.Range{Min: min(a.Min, b.Min), Max: min(a.Max, b.Max)}
		case x.Op == plan.Max:
			return plan.Range{Min: max(a.Min, b.Min), Max: max(a.Max, b.Max)}
		case x.Op == plan.Mul && a.Min >= 0 && b.Min >= 0:
			return plan.Range{Min: plan.TotalOf(a, b).Min, Max: math.MaxInt64}
		case a.Min >= 0 && b.Min >= 0:
			return plan.Range{Max: math.MaxInt64}
		}
	case *plan.Const, *plan.Stat, *plan.Fail:
	}
	return plan.Everything
}

// laterRewards bounds each reward that may follow a roll or a pass of a loop.
func (c *compiler) laterRewards(steps []plan.Step) plan.Range {
	ranges, rewards := findRanges(steps), plan.Range{}
	for len(steps) > 0 && run.Pure(steps[0]) {
		steps = steps[1:]
	}
	plan.EachStatement(steps, func(step plan.Step) {
		if bind, ok := step.(*plan.Bind); ok && bind.Var == c.reward {
			rewards = rewards.Union(ranges.of(bind.Value.(*plan.Binary).Y))
		}
	})
	return rewards
}

// finalRange bounds the name that the last of the steps sets. If a loop comes just before, its way out may say more of a name:
// after `repeat until total >= 10`, total is at least 10, however low it went on the way.
func finalRange(steps []plan.Step, result *plan.Var) plan.Range {
	r, last := findRanges(steps), steps[len(steps)-1].(*plan.Bind)
	loop, follows := steps[max(0, len(steps)-2)].(*plan.Repeat)
	if !follows || loop.Count != nil || len(loop.Body) == 0 {
		return r.vars.get(result)
	}
	exit := slices.IndexFunc(loop.Body, plan.MayStop)
	branch, ok := loop.Body[max(0, exit)].(*plan.Branch)
	if !ok || len(branch.Then) != 1 || len(branch.Else) > 0 || slices.ContainsFunc(loop.Body[exit+1:], plan.MayStop) {
		return r.vars.get(result)
	}
	_, stops := branch.Then[0].(*plan.Stop)
	if test, ok := branch.Cond.(*plan.Binary); ok && stops && test.Op.Compares() && plan.Reads(test.X) != nil {
		v, limit, holds := plan.Reads(test.X), r.of(test.Y), plan.Everything
		if !test.Op.Holds(-1, 0) {
			holds.Min = plus(limit, plan.Only(plan.OneIf(!test.Op.Holds(0, 0)))).Min
		}
		if !test.Op.Holds(1, 0) {
			holds.Max = plus(limit, plan.Only(-plan.OneIf(!test.Op.Holds(0, 0)))).Max
		}
		r.vars.now[v], r.nodes = r.vars.get(v).Intersect(holds), map[plan.Number]plan.Range{}
	}
	return r.of(last.Value.(plan.Number))
}
