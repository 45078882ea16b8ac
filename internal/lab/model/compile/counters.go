package compile

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// count rewrites steps, the last of which sets the result, so that the rewards add up to it. If the result is
// a comparison, they add up to the difference of its sides instead, and test is the operator.
// Unless best play needs it, it declines where no loop has a counter.
//
// It works backward. At each step, what is still to be earned is a sum of counters, each with
// a coefficient, plus later rewards. A name that is read in any other way is no counter, nor is
// one that has different coefficients where two ways part.
func (c *compiler) count(steps []plan.Step) (counted []plan.Step, test *plan.Op, ok bool) {
	last, sign := steps[len(steps)-1].(*plan.Bind), int64(1)
	if c.options.Choosing && c.Plan.Goal().Goal == plan.Minimize { // so that the player always wants the rewards high
		sign = -1
	}
	if x, isBinary := last.Value.(*plan.Binary); isBinary && x.Op.Compares() && !c.options.Choosing && run.Pure(x) {
		steps, test = append(slices.Clone(steps[:len(steps)-1]), assign(last.Var, binary(plan.Sub, x.X, x.Y))), &x.Op
	}
	// Nothing may be earned above a given, as the trials that it drops must not count.
	first := len(steps)
	for first > 0 && (c.options.Sifted || !is[*plan.Given](steps[first-1])) {
		first--
	}
	k := &counting{compiler: c}
	settle(&k.state, func() {
		owed := coefficients{last.Var: sign}
		k.inLoops = false
		counted = k.block(steps[first:], owed, nil)
		for _, v := range owed.vars() {
			counted = slices.Insert(counted, 0, k.earn(ref(last.Value.About().Span, v), owed[v]))
		}
	})
	_, above := uses(steps[:first]...)
	c.notCounters = k.state.with(above...)
	return slices.Concat(steps[:first], counted), test, k.inLoops || c.options.Choosing
}

// twinCounters has all other steps read a twin of each name in the result. The twin can then be capped, and the name be a counter.
func (c *compiler) twinCounters(steps []plan.Step) []plan.Step {
	steps, result := steps[:len(steps)-1], steps[len(steps)-1].(*plan.Bind)
	for _, n := range filter(plan.FreeVars(result.Value), func(v *plan.Var) bool { return v.Changes && !v.Pool }) {
		twin, copied := changing(c.newVar(n.Name, false)), true
		toTwin := func(x plan.Node) plan.Node {
			if plan.Reads(x) == n {
				return refLike(twin, x)
			}
			return nil
		}
		twinned := rewritten(steps, func(step plan.Step) []plan.Step {
			if bind, ok := step.(*plan.Bind); ok && bind.Var == n && run.Pure(bind.Value) {
				return []plan.Step{assign(twin, substituted(bind.Value, toTwin)), step}
			}
			copied = copied && !slices.Contains(plan.Sets(step), n)
			return []plan.Step{plan.Rebuild(step, func(x plan.Node) plan.Node { return substituted(x, toTwin) }, slices.Clone)}
		})
		if copied {
			steps = twinned
		}
	}
	return append(slices.Clip(steps), result)
}

// Counters returns the counters at a choice. The rewards so far are their sum, each times its factor.
func (p *Program) Counters(choice *plan.Choose) (counters []*plan.Var, factors []int64) {
	counters = p.owed[choice.Index].vars()
	for _, v := range counters {
		factors = append(factors, p.owed[choice.Index][v])
	}
	return counters, factors
}

// unseen returns the counters that a chooser has not seen. They must stay in the state, as what they hold tells the chooser's worth.
func (c *compiler) unseen(choice *plan.Choose, counters []*plan.Var) []*plan.Var {
	return filter(counters, func(v *plan.Var) bool {
		if stat := c.origins[v]; stat != nil && isName(stat.Pool) {
			v = plan.Reads(stat.Pool)
		}
		return c.options.Choosing && !choice.Look && v.HiddenFrom&choice.Side() != 0 && c.Plan.HasSecrets()
	})
}

// A counting is one search for counters.
type counting struct {
	*compiler
	state   varSet // the names that are known not to be counters
	inLoops bool   // a loop sets a counter
}

// coefficients are those of a sum of counters. None is 0.
type coefficients map[*plan.Var]int64

// largestCoefficient keeps their products far from overflow.
const largestCoefficient = 1 << 30

func (s coefficients) vars() []*plan.Var {
	return slices.SortedFunc(maps.Keys(s), func(a, b *plan.Var) int { return a.Index - b.Index })
}

// add adds so many times another sum.
func (s coefficients) add(other coefficients, times int64) {
	for v, n := range other {
		if s[v] += n * times; s[v] == 0 {
			delete(s, v)
		}
	}
}

func (k *counting) keep(vars ...*plan.Var) { k.state = k.state.with(vars...) }

// join notes that the same sum must be owed on two ways.
func (k *counting) join(a, b coefficients) {
	k.keep(filter(slices.Concat(a.vars(), b.vars()), func(v *plan.Var) bool { return a[v] != b[v] })...)
}

func (k *counting) earn(x plan.Number, times int64) plan.Step {
	if times != 1 {
		x = binary(plan.Mul, constant(x.About().Span, times), x)
	}
	return addTo(k.reward, x)
}

// block rewrites steps, and changes owed from what is owed after them to what is owed before.
// What is owed after the loop around them is in exit, which is nil outside loops.
func (k *counting) block(steps []plan.Step, owed, exit coefficients) (counted []plan.Step) {
	for _, step := range slices.Backward(steps) {
		if bind, ok := step.(*plan.Bind); ok && !bind.Var.Pool && !k.state.has(bind.Var) {
			counted = append(counted, k.bind(bind, owed, exit != nil)...)
			continue
		}
		k.keep(k.readsOf(step)...)
		k.keep(plan.Sets(step)...)
		switch x := step.(type) {
		case *plan.Branch:
			branch, otherwise := *x, maps.Clone(owed)
			branch.Then, branch.Else = k.block(x.Then, owed, exit), k.block(x.Else, otherwise, exit)
			k.join(owed, otherwise)
			step = &branch
		case *plan.Repeat:
			loop, atHead := *x, maps.Clone(owed)
			loop.Body = k.block(x.Body, atHead, owed)
			k.join(owed, atHead)
			step = &loop
		case *plan.Stop:
			clear(owed)
			maps.Copy(owed, exit)
		case *plan.Choose:
			k.owed[x.Index] = maps.Clone(owed)
			k.keep(k.unseen(x, owed.vars())...)
		case *plan.Bind, *plan.Until, *plan.Deal, *plan.Given, *plan.Ask:
		}
		counted = append(counted, step)
	}
	slices.Reverse(counted)
	return counted
}

// bind returns the rewards that take the place of setting a counter.
func (k *counting) bind(x *plan.Bind, owed coefficients, inLoop bool) (rewards []plan.Step) {
	times, rest := owed[x.Var], x.Value.(plan.Number)
	delete(owed, x.Var)
	if times == 0 && plan.Contains(rest, risky) || max(times, -times) > largestCoefficient {
		k.keep(x.Var)
	}
	if times != 0 && run.Pure(rest) {
		counters := coefficients{}
		if rest = linear(rest, k.state, 1, counters); rest == nil {
			inLoop = false
		}
		owed.add(counters, times)
	}
	if k.inLoops = k.inLoops || inLoop; times == 0 || rest == nil {
		return nil
	}
	k.keep(plan.FreeVars(rest)...)
	return []plan.Step{k.earn(rest, times)}
}

// linear adds the names in x to a sum, each multiplied by times, as far as x is linear in them and they are not fixed.
// It returns the rest of x, or nil if that is 0.
func linear(x plan.Number, fixed varSet, times int64, sum coefficients) (rest plan.Number) {
	switch x := x.(type) {
	case *plan.Const:
		if x.N == 0 {
			return nil
		}
	case *plan.Ref:
		if !fixed.has(x.Var) {
			sum.add(coefficients{x.Var: 1}, times)
			return nil
		}
	case *plan.Unary:
		if x.Op == plan.Neg {
			return combined(plan.Sub, nil, linear(x.X, fixed, -times, sum))
		}
	case *plan.Binary:
		if isSum(x) {
			left := linear(x.X, fixed, times, sum)
			if x.Op == plan.Sub {
				times = -times
			}
			return combined(x.Op, left, linear(x.Y, fixed, times, sum))
		}
		if factor, other := constantFactor(x); factor != nil && !risky(x) && math.Abs(float64(times)*float64(factor.N)) <= largestCoefficient {
			if rest := linear(other, fixed, times*factor.N, sum); rest != nil {
				return binary(plan.Mul, factor, rest)
			}
			return nil
		}
	case *plan.If:
		then, otherwise, zero := coefficients{}, coefficients{}, constant(x.Span, 0)
		a, b := linear(x.Then, fixed, times, then), linear(x.Else, fixed, times, otherwise)
		if len(then) > 0 && maps.Equal(then, otherwise) {
			sum.add(then, 1)
			return plan.NewIf(x.Span, x.Cond, cmp.Or(a, zero), cmp.Or(b, zero))
		}
	case *plan.Let, *plan.Stat, *plan.Fail:
	}
	return x
}

// constantFactor returns the two sides of a product that has a constant one. Otherwise factor is nil.
func constantFactor(x *plan.Binary) (factor *plan.Const, other plan.Number) {
	if x.Op != plan.Mul {
		return nil, nil
	}
	if factor, ok := x.X.(*plan.Const); ok {
		return factor, x.Y
	}
	factor, _ = x.Y.(*plan.Const)
	return factor, x.X
}

// Laps make a counter of a number that only rises, but is read through //, %, min, max or a comparison.
// From some value on, such a question goes up by the same amount in every period. So the number is wound back by whole
// periods, and those laps are counted: `n // 60` has n below 60, and earns 1 each time that it comes round.

// mostLapStates limits the values that a number has once it is wound back.
const mostLapStates = 1 << 20

// countLaps rewrites steps, the last of which sets the result, if some number in that allows it.
func (c *compiler) countLaps(steps []plan.Step) (_ []plan.Step, ok bool) {
	before, last := steps[:len(steps)-1], steps[len(steps)-1].(*plan.Bind)
	value, at, ranges := last.Value.(plan.Number), last.Value.About().Span, findRanges(steps)
	for _, n := range filter(plan.FreeVars(value), c.notCounters.has) {
		f := &forecast{ranges: ranges, of: n, period: periodOf(value, n), ok: run.Pure(value)}
		rise := f.trend(value).rise
		if !f.ok || f.from+f.period > mostLapStates || math.Abs(rise) > largestCoefficient ||
			rise == 0 && f.period == 1 || !c.onlyRises(before, n, ranges) {
			continue
		}
		laps, more := changing(c.newVar("laps", false)), changing(c.newVar("laps", false))
		from, period := constant(at, int64(f.from)), constant(at, int64(f.period))
		wound := rewritten(before, func(step plan.Step) []plan.Step {
			if !slices.Contains(plan.Sets(step), n) {
				return []plan.Step{step}
			}
			return []plan.Step{
				step,
				assign(more, binary(plan.FloorDiv, binary(plan.Sub, binary(plan.Max, ref(at, n), from), from), period)),
				assign(n, binary(plan.Sub, ref(at, n), binary(plan.Mul, ref(at, more), period))),
				addTo(laps, binary(plan.Mul, constant(at, int64(rise)), ref(at, more))),
			}
		})
		result := assign(last.Var, binary(plan.Add, value, ref(at, laps)))
		return slices.Concat([]plan.Step{assign(laps, constant(at, 0))}, wound, []plan.Step{result}), true
	}
	return steps, false
}

// onlyRises reports whether the steps set n once, outside any block, and then do nothing with it but add to it.
func (c *compiler) onlyRises(steps []plan.Step, n *plan.Var, ranges *ranges) bool {
	reads, sets := c.countUses(steps...)
	rises := len(filter(additions(steps)[n], func(bind *plan.Bind) bool {
		sum := bind.Value.(*plan.Binary)
		return sum.Op == plan.Add && plan.Reads(sum.X) == n && ranges.of(sum.Y).Min >= 0
	}))
	return rises > 0 && reads[n] == rises && sets[n] == rises+1 && slices.ContainsFunc(steps, func(step plan.Step) bool {
		bind, ok := step.(*plan.Bind)
		return ok && bind.Var == n && addedTo(bind) == nil
	})
}

// periodOf returns the product of the constants that x divides n by.
func periodOf(x plan.Number, n *plan.Var) float64 {
	period := 1.0
	for _, x := range all[*plan.Binary](x) {
		if by, _ := valueOf(x.Y, nil); x.Op.Divides() && by > 0 && slices.Contains(plan.FreeVars(x.X), n) {
			period *= float64(by)
		}
	}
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
	case *plan.Const, *plan.Let, *plan.Stat, *plan.Fail:
	}
	f.ok = false
	return trend{}
}

func (f *forecast) binary(x *plan.Binary, a, b trend) trend {
	fixed := is[*plan.Const](x.Y)
	switch gap := a.plus(b.times(-1)); {
	case x.Op == plan.Add:
		return a.plus(b)
	case x.Op == plan.Sub:
		return gap
	case x.Op == plan.Mul && fixed:
		return a.times(b.low)
	case x.Op == plan.Mul && is[*plan.Const](x.X):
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
