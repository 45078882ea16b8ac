package compile

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// This file bounds the numbers of a program, and caps those that are only compared.
// In a range here, the least and greatest int64 stand for no bound.

// nothing is the empty range.
var nothing = plan.Range{Min: math.MaxInt64, Max: math.MinInt64}

func bounded(r plan.Range) bool { return r.Min > math.MinInt64 && r.Max < math.MaxInt64 }

func plus(a, b plan.Range) plan.Range {
	if a == nothing || b == nothing {
		return nothing
	}
	return a.Plus(b)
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

// rising gives each Var a range that only grows.
type rising map[*plan.Var]plan.Range

func (r rising) get(v *plan.Var) plan.Range {
	if known, ok := r[v]; ok {
		return known
	}
	return nothing
}

func (r rising) include(more plan.Range, vars ...*plan.Var) {
	for _, v := range vars {
		r[v] = r.get(v).Union(more)
	}
}

// settle calls round until it widens no range. An end that keeps moving loses its bound.
func (r rising) settle(round func()) {
	const patience = 3
	falls, rises := map[*plan.Var]int{}, map[*plan.Var]int{}
	for before := rising(nil); before == nil || !maps.Equal(r, before); {
		before = maps.Clone(r)
		round()
		for v, old := range before {
			now := r[v]
			if falls[v] += int(plan.OneIf(now.Min < old.Min)); falls[v] > patience {
				now.Min = math.MinInt64
			}
			if rises[v] += int(plan.OneIf(now.Max > old.Max)); rises[v] > patience {
				now.Max = math.MaxInt64
			}
			r[v] = now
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
	r := &ranges{rising{}, map[plan.Number]plan.Range{}}
	r.vars.settle(func() {
		clear(r.nodes)
		plan.InspectSteps(steps, func(item any) bool {
			if bind, ok := item.(*plan.Bind); ok && !bind.Var.Pool {
				r.vars.include(r.of(bind.Value.(plan.Number)), bind.Var)
			} else {
				r.vars.include(plan.Everything, plan.Sets(item)...)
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
		case x.Op == plan.Min || x.Op == plan.Max:
			either, _ := x.Op.Bounds(a, b)
			return either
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
	for _, bind := range statements[*plan.Bind](steps) {
		if bind.Var == c.reward {
			rewards = rewards.Union(ranges.of(bind.Value.(*plan.Binary).Y))
		}
	}
	return rewards
}

// finalRange bounds the name that the last of the steps sets. If a loop comes just before, its way out may say more of a name:
// after `repeat until total >= 10`, total is at least 10, however low it went on the way.
func finalRange(steps []plan.Step) plan.Range {
	r, last, test := findRanges(steps), steps[len(steps)-1].(*plan.Bind), exitTest(steps[max(0, len(steps)-2)])
	if test == nil {
		return r.vars.get(last.Var)
	}
	limit, holds, strict := r.of(test.Y), plan.Everything, plan.OneIf(!test.Op.Holds(0, 0))
	if !test.Op.Holds(-1, 0) {
		holds.Min = plus(limit, plan.Only(strict)).Min
	}
	if !test.Op.Holds(1, 0) {
		holds.Max = plus(limit, plan.Only(-strict)).Max
	}
	v := plan.Reads(test.X)
	r.vars[v] = r.vars.get(v).Intersect(holds)
	clear(r.nodes)
	return r.of(last.Value.(plan.Number))
}

// exitTest returns the comparison that is the one way out of a loop, or nil if a step is anything else.
func exitTest(step plan.Step) *plan.Binary {
	if loop, ok := step.(*plan.Repeat); ok && loop.Count == nil {
		exits := filter(loop.Body, plan.MayStop)
		if exit, ok := cmp.Or(exits...).(*plan.Branch); ok && len(exits) == 1 && is[*plan.Stop](cmp.Or(exit.Then...)) && len(exit.Else) == 0 {
			if test, ok := exit.Cond.(*plan.Binary); ok && test.Op.Compares() {
				return test
			}
		}
	}
	return nil
}

// findCaps returns a window for each number that can be clamped to one. Nothing tells the values at or
// above its top apart, nor those at or below its bottom. A total that only rises and is only compared
// with 20 has the top 21, so a loop that jumps past 20 has few states, and is seen never to end.
//
// Windows pass down an expression from each comparison, and from a name to the values that it is given.
func (c *compiler) findCaps(steps []plan.Step, results []*plan.Var) map[*plan.Var]plan.Range {
	w := &windows{c.Program, findRanges(append([]plan.Step{assign(c.reward, &plan.Const{})}, steps...)), rising{}}
	w.vars.include(plan.Everything, append(results, c.reward)...)
	w.vars.settle(func() { w.block(steps) })
	caps := map[*plan.Var]plan.Range{}
	for v, window := range w.vars {
		values := w.ranges.vars.get(v)
		if window.Min <= values.Min {
			window.Min = math.MinInt64
		}
		if window.Max >= values.Max {
			window.Max = math.MaxInt64
		}
		if v.Kind.IsNumber() && window.Min <= window.Max && window != plan.Everything {
			caps[v] = window
		}
	}
	// Advice is clearer with the true values, and those are few unless a loop works out a capped name from others.
	feeds := func(bind *plan.Bind) bool {
		_, capped := caps[bind.Var]
		return capped && bind.Var.Changes && plan.FreeVars(bind.Value) != nil
	}
	if c.options.Choosing && !slices.ContainsFunc(all[*plan.Bind](statements[*plan.Repeat](steps)...), feeds) {
		return nil
	}
	return caps
}

// windows is the search of findCaps. Its methods fit plan.Rebuild, which serves here only to walk a step.
type windows struct {
	*Program
	ranges *ranges
	vars   rising
}

func (w *windows) block(steps []plan.Step) []plan.Step {
	for _, step := range slices.Backward(steps) {
		if bind, ok := step.(*plan.Bind); ok && !bind.Var.Pool {
			w.number(bind.Value.(plan.Number), w.vars.get(bind.Var))
		} else if is[*plan.Until](step) {
			w.vars.include(plan.Everything, plan.FreeVars(step)...)
		} else if plan.Rebuild(step, w.node, w.block); is[*plan.Choose](step) {
			w.vars.include(plan.Everything, w.decides(step.(*plan.Choose))...)
		}
	}
	return nil
}

// node notes that every value of x matters.
func (w *windows) node(x plan.Node) plan.Node {
	if number, ok := x.(plan.Number); ok && !is[*plan.Stat](x) {
		w.number(number, plan.Everything)
	} else {
		w.vars.include(plan.Everything, plan.FreeVars(x)...)
	}
	return x
}

// number notes that the values of x matter within a window.
func (w *windows) number(x plan.Number, window plan.Range) {
	// A clamped value must stay in the range of x, on which the windows of its neighbours rely.
	if values := w.ranges.of(x); window != nothing && values != nothing {
		window = plan.Range{Min: min(window.Min, values.Max), Max: max(window.Max, values.Min)}
	}
	switch x := x.(type) {
	case *plan.Ref:
		w.vars.include(window, x.Var)
	case *plan.If:
		w.number(x.Cond, plan.Everything)
		w.number(x.Then, window)
		w.number(x.Else, window)
	case *plan.Let:
		w.number(x.Value, window)
		w.block(x.Steps)
	case *plan.Unary:
		if x.Op != plan.Neg {
			window = plan.Everything
		}
		w.number(x.X, negated(window))
	case *plan.Binary:
		a, b := w.ranges.of(x.X), w.ranges.of(x.Y)
		if a == nothing || b == nothing {
			a, b = plan.Everything, plan.Everything
		}
		left, right := sideWindows(x.Op, window, a, b)
		w.number(x.X, left)
		w.number(x.Y, right)
	case *plan.Stat:
		w.node(x)
	case *plan.Const, *plan.Fail:
	}
}

// sideWindows returns the windows for the sides of an operator, given its own and their ranges.
func sideWindows(op plan.Op, window, a, b plan.Range) (left, right plan.Range) {
	if window == nothing && (op == plan.Min || op == plan.Max) {
		return nothing, nothing
	}
	below, above, around := plan.Range{Min: -1}, plan.Range{Max: 1}, plan.Range{Min: -1, Max: 1}
	switch op {
	case plan.Add:
		return plus(window, negated(b)), plus(window, negated(a))
	case plan.Sub:
		return plus(window, b), plus(negated(window), a)
	case plan.Min: // neither side counts above the other's highest
		return window.Clamp(math.MinInt64, b.Max), window.Clamp(math.MinInt64, a.Max)
	case plan.Max:
		return window.Clamp(b.Min, math.MaxInt64), window.Clamp(a.Min, math.MaxInt64)
	case plan.Eq, plan.Ne:
		return plus(b, around), plus(a, around)
	case plan.Lt, plan.Ge:
		return plus(b, below), plus(a, above)
	case plan.Le, plan.Gt:
		return plus(b, above), plus(a, below)
	case plan.Mul: // a factor that is at the top takes the product there too, unless the other is 0
		if top := max(window.Max, 1); a.Min >= 0 && b.Min >= 0 && top < 1<<31 {
			return plan.Range{Min: math.MinInt64, Max: top}, plan.Range{Min: math.MinInt64, Max: top}
		}
	case plan.FloorDiv, plan.CeilDiv, plan.RoundDiv, plan.Mod, plan.Neg, plan.Abs, plan.Not:
	}
	return plan.Everything, plan.Everything
}
