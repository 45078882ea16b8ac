package compile

import (
	"math"
	"slices"

	"example.com/fluke/internal/lab/plan"
)

// findCaps returns a window for each number that can be clamped to one. Nothing tells the values at or
// above its top apart, nor those at or below its bottom. A total that only rises and is only compared
// with 20 has the top 21, so a loop that jumps past 20 has few states, and is seen never to end.
//
// Windows pass down an expression from each comparison, and from a name to the values that it is given.
func (c *compiler) findCaps(steps []plan.Step, results []*plan.Var) map[*plan.Var]plan.Range {
	w := &windows{plan: c.plan, ranges: findRanges(append([]plan.Step{&plan.Bind{Var: c.reward, Value: &plan.Const{}}}, steps...))}
	w.vars.settle(func() {
		for _, v := range append(results, c.reward) {
			w.vars.include(v, plan.Everything)
		}
		w.block(steps)
	})
	caps := map[*plan.Var]plan.Range{}
	for v, window := range w.vars.now {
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
	if c.Choosing && !changeInLoops(steps, caps) {
		return nil // Advice is clearer with the true values, and without a loop they are few.
	}
	return caps
}

// changeInLoops reports whether a loop works out one of the capped Vars from other values, so that it may keep growing.
func changeInLoops(steps []plan.Step, caps map[*plan.Var]plan.Range) bool {
	feeds := func(item any) bool {
		bind, isBind := item.(*plan.Bind)
		if !isBind {
			return false
		}
		_, capped := caps[bind.Var]
		return capped && bind.Var.Changes && len(plan.FreeVars(bind.Value)) > 0
	}
	return slices.ContainsFunc(steps, func(step plan.Step) bool {
		return plan.Contains(step, func(item any) bool {
			loop, isLoop := item.(*plan.Repeat)
			return isLoop && plan.Contains(loop, feeds)
		})
	})
}

// windows is the search of findCaps. Its methods fit plan.Rebuild, which serves here only to walk a step.
type windows struct {
	plan   *plan.Plan
	ranges *ranges
	vars   rising
}

func (w *windows) block(steps []plan.Step) []plan.Step {
	for _, step := range slices.Backward(steps) {
		if bind, ok := step.(*plan.Bind); ok && !bind.Var.Pool {
			w.number(bind.Value.(plan.Number), w.vars.get(bind.Var))
			continue
		}
		if choice, ok := step.(*plan.Choose); ok {
			w.whole(decides(w.plan, choice))
		}
		if until, ok := step.(*plan.Until); ok {
			w.whole(plan.FreeVars(until))
			continue
		}
		plan.Rebuild(step, w.node, w.block)
	}
	return nil
}

func (w *windows) whole(vars []*plan.Var) {
	for _, v := range vars {
		w.vars.include(v, plan.Everything)
	}
}

// node notes that every value of x matters.
func (w *windows) node(x plan.Node) plan.Node {
	if number, ok := x.(plan.Number); ok {
		w.number(number, plan.Everything)
	} else {
		w.whole(plan.FreeVars(x))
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
		w.vars.include(x.Var, window)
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
		w.whole(plan.FreeVars(x))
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
