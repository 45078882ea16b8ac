package compile

import (
	"math"
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// This file makes a counter of a number that only rises, but is read through //, %, min, max or a comparison.
// From some value on, such a question goes up by the same amount in every period. So the number is wound back by whole
// periods, and those laps are counted: `n // 60` has n below 60, and earns 1 each time that it comes round.

// mostLapStates limits the values that a number has once it is wound back.
const mostLapStates = 1 << 20

// countLaps rewrites steps, the last of which sets the result, if some number in that allows it.
func (c *compiler) countLaps(steps []plan.Step) (_ []plan.Step, ok bool) {
	before, last := steps[:len(steps)-1], steps[len(steps)-1].(*plan.Bind)
	value, at, ranges := last.Value.(plan.Number), last.Value.About().Span, findRanges(steps)
	if !run.Pure(value) {
		return steps, false
	}
	for _, n := range plan.FreeVars(value) {
		if !c.notCounters[n] {
			continue
		}
		f := &forecast{ranges: ranges, of: n, period: periodOf(value, n), ok: true}
		rise := f.trend(value).rise
		if !f.ok || f.from+f.period > mostLapStates || math.Abs(rise) > largestCoefficient || rise == 0 && f.period == 1 || !c.onlyRises(before, n, ranges) {
			continue
		}
		laps, more := c.newChanging("laps", false), c.newChanging("laps", false)
		from, period := constant(at, int64(f.from)), constant(at, int64(f.period))
		var block func([]plan.Step) []plan.Step
		block = func(steps []plan.Step) (wound []plan.Step) {
			for _, step := range steps {
				wound = append(wound, plan.Rebuild(step, same, block))
				if bind, ok := step.(*plan.Bind); ok && bind.Var == n {
					beyond := binary(plan.Sub, binary(plan.Max, ref(at, n), from), from)
					wound = append(wound,
						&plan.Bind{Var: more, Value: binary(plan.FloorDiv, beyond, period)},
						&plan.Bind{Var: n, Value: binary(plan.Sub, ref(at, n), binary(plan.Mul, ref(at, more), period))})
					if rise != 0 {
						wound = append(wound, addTo(laps, ref(at, more)))
					}
				}
			}
			return wound
		}
		value = binary(plan.Add, value, binary(plan.Mul, constant(at, int64(rise)), ref(at, laps)))
		start := []plan.Step{&plan.Bind{Var: laps, Value: constant(at, 0)}}
		return slices.Concat(start, block(before), []plan.Step{&plan.Bind{Var: last.Var, Value: value}}), true
	}
	return steps, false
}

// onlyRises reports whether the steps set n once, outside any block, and then do nothing with it but add to it.
func (c *compiler) onlyRises(steps []plan.Step, n *plan.Var, ranges *ranges) bool {
	uses, additions := 0, 0
	plan.InspectSteps(steps, func(item any) bool {
		if plan.Reads(item) == n || slices.Contains(plan.Sets(item), n) {
			uses++
		}
		switch x := item.(type) {
		case *plan.Choose:
			uses += int(plan.OneIf(slices.Contains(decides(c.plan, x), n)))
		case *plan.Bind:
			if sum, ok := x.Value.(*plan.Binary); ok && x.Var == n && sum.Op == plan.Add && plan.Reads(sum.X) == n && ranges.of(sum.Y).Min >= 0 {
				additions++
			}
		}
		return true
	})
	return additions > 0 && uses == 2*additions+1 && slices.ContainsFunc(steps, func(step plan.Step) bool {
		bind, ok := step.(*plan.Bind)
		return ok && bind.Var == n && addedTo(bind) == nil
	})
}

// periodOf returns the product of the constants that x divides n by.
func periodOf(x plan.Number, n *plan.Var) float64 {
	period := 1.0
	plan.Inspect(x, func(item any) bool {
		if x, ok := item.(*plan.Binary); ok && x.Op.Divides() && slices.Contains(plan.FreeVars(x.X), n) {
			if by, fixed := x.Y.(*plan.Const); fixed && by.N > 0 {
				period *= float64(by.N)
			}
		}
		return true
	})
	return period
}

// A forecast finds how a question goes on once one number in it is large. Its floats are exact wherever the result is used.
type forecast struct {
	ranges       *ranges
	of           *plan.Var
	from, period float64 // the trends hold from that value on
	ok           bool
}

// A trend says that a value goes up by just rise in each period, and stays from low to high above that line through 0.
type trend struct{ rise, low, high float64 }

func (t trend) plus(u trend) trend { return trend{t.rise + u.rise, t.low + u.low, t.high + u.high} }

func (t trend) times(n float64) trend {
	return trend{t.rise * n, min(t.low*n, t.high*n), max(t.low*n, t.high*n)}
}

// sign returns the sign that a value keeps in the end, or 0 if it neither rises nor falls.
func (f *forecast) sign(t trend) int64 {
	if t.rise == 0 {
		return 0
	}
	f.from = max(f.from, math.Ceil(max(-t.low/t.rise, -t.high/t.rise)*f.period)+1)
	return int64(math.Copysign(1, t.rise))
}

// either returns the trend of a value that is now one and now another.
func (f *forecast) either(a, b trend) trend {
	f.ok = f.ok && a.rise == b.rise
	return trend{a.rise, min(a.low, b.low), max(a.high, b.high)}
}

func (f *forecast) trend(x plan.Number) (t trend) {
	defer func() { f.ok = f.ok && math.Abs(t.rise) < 1<<50 }()
	if !slices.Contains(plan.FreeVars(x), f.of) {
		r := f.ranges.of(x)
		return trend{0, float64(r.Min), float64(r.Max)}
	}
	switch x := x.(type) {
	case *plan.Ref:
		return trend{rise: f.period}
	case *plan.Binary:
		return f.binary(x, f.trend(x.X), f.trend(x.Y))
	case *plan.Unary:
		a := f.trend(x.X)
		if x.Op == plan.Neg || x.Op == plan.Abs && f.sign(a) < 0 {
			return a.times(-1)
		}
		if x.Op == plan.Abs && a.rise > 0 {
			return a
		}
	case *plan.If:
		switch cond := f.trend(x.Cond); {
		case cond == trend{}:
			return f.trend(x.Else)
		case f.sign(cond) != 0 || cond.low > 0:
			return f.trend(x.Then)
		}
		return f.either(f.trend(x.Then), f.trend(x.Else))
	case *plan.Let:
		if len(x.Steps) == 0 {
			return f.trend(x.Value)
		}
	case *plan.Const, *plan.Stat, *plan.Fail:
	}
	f.ok = false
	return trend{}
}

func (f *forecast) binary(x *plan.Binary, a, b trend) trend {
	_, fixedLeft := x.X.(*plan.Const)
	_, fixed := x.Y.(*plan.Const)
	switch gap := a.plus(b.times(-1)); {
	case x.Op == plan.Add:
		return a.plus(b)
	case x.Op == plan.Sub:
		return gap
	case x.Op == plan.Mul && fixed:
		return a.times(b.low)
	case x.Op == plan.Mul && fixedLeft:
		return b.times(a.low)
	case x.Op == plan.Mod && fixed && b.low > 0:
		return trend{high: b.low}
	case x.Op.Divides() && fixed && b.low > 0:
		return trend{a.rise / b.low, a.low/b.low - 1, a.high/b.low + 1}
	case x.Op.Compares() && gap.rise == 0:
		return trend{high: 1}
	case x.Op.Compares():
		holds := float64(plan.OneIf(x.Op.Holds(f.sign(gap), 0)))
		return trend{0, holds, holds}
	case x.Op != plan.Min && x.Op != plan.Max:
		f.ok = false
		return trend{}
	case gap.rise == 0:
		return f.either(a, b)
	case (f.sign(gap) > 0) == (x.Op == plan.Max):
		return a
	}
	return b
}
