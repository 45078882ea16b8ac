package compile

import (
	"fmt"
	"maps"
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// count rewrites steps, the last of which sets result, so that the rewards add up to it. If the result is
// a comparison, they add up to the difference of its sides instead, and test is the operator.
// Unless best play needs it, it declines where no loop has a counter.
//
// It works backward. At each step, what is still to be earned is a sum of counters, each with
// a coefficient, plus later rewards. A name that is read in any other way is no counter, nor is
// one that has different coefficients where two ways part.
func (c *compiler) count(steps []plan.Step, result *plan.Var) (counted []plan.Step, test *plan.Op, ok bool) {
	last := steps[len(steps)-1].(*plan.Bind)
	if x, isBinary := last.Value.(*plan.Binary); isBinary && x.Op.Compares() && !c.Choosing && run.Pure(x) {
		steps, test = slices.Clone(steps), &x.Op
		steps[len(steps)-1] = &plan.Bind{Var: result, Value: binary(plan.Sub, x.X, x.Y)}
	}
	// Nothing may be earned above a given, as the trials that it drops must not count.
	first := 0
	for i, step := range steps {
		if _, isGiven := step.(*plan.Given); isGiven {
			first = i + 1
		}
	}
	k := &counting{compiler: c, state: maps.Clone(c.checks), changed: true}
	for k.changed {
		k.changed, k.inLoops = false, false
		owed := coefficients{result: 1}
		if c.Choosing && c.plan.Goal().Goal == plan.Minimize { // so that the player always wants the rewards high
			owed[result] = -1
		}
		counted = k.block(steps[first:], owed, nil)
		for _, v := range owed.vars() {
			counted = slices.Insert(counted, 0, k.reward(ref(last.Value.About().Span, v), owed[v]))
		}
	}
	c.notCounters = k.state
	plan.EachStatement(steps[:first], func(step plan.Step) { k.keep(plan.Sets(step)...) })
	return slices.Concat(steps[:first], counted), test, k.inLoops || c.Choosing
}

// countsOnly reports whether the Vars serve only as counters in a total that is asked for itself.
func (c *compiler) countsOnly(program *Program, vars []*plan.Var) bool {
	return program.Counted && program.Test == nil && !slices.ContainsFunc(vars, func(v *plan.Var) bool { return c.notCounters[v] })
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
	return slices.DeleteFunc(counters, func(v *plan.Var) bool {
		if stat := c.origins[v]; stat != nil && plan.Reads(stat.Pool) != nil {
			v = plan.Reads(stat.Pool)
		}
		return !c.Choosing || choice.Look || v.HiddenFrom&choice.Side() == 0 || !c.plan.HasSecrets()
	})
}

// A counting is one search for counters.
type counting struct {
	compiler *compiler
	state    map[*plan.Var]bool // the names that are known not to be counters
	changed  bool               // state has grown, so the steps in hand are no good
	inLoops  bool               // a loop sets a counter
}

// coefficients are those of a sum of counters. None is 0.
type coefficients map[*plan.Var]int64

// largestCoefficient keeps their products far from overflow.
const largestCoefficient = 1 << 30

func (s coefficients) vars() []*plan.Var {
	return slices.SortedFunc(maps.Keys(s), func(a, b *plan.Var) int { return a.Index - b.Index })
}

func (s coefficients) add(v *plan.Var, n int64) {
	if s[v] += n; s[v] == 0 {
		delete(s, v)
	}
}

func (k *counting) keep(vars ...*plan.Var) {
	for _, v := range vars {
		k.changed, k.state[v] = k.changed || !k.state[v], true
	}
}

// join notes that the same sum must be owed on two ways.
func (k *counting) join(a, b coefficients) {
	for _, v := range slices.Concat(a.vars(), b.vars()) {
		if a[v] != b[v] {
			k.keep(v)
		}
	}
}

func (k *counting) reward(x plan.Number, times int64) plan.Step {
	if times != 1 {
		x = binary(plan.Mul, constant(x.About().Span, times), x)
	}
	return addTo(k.compiler.reward, x)
}

// block rewrites steps, and changes owed from what is owed after them to what is owed before.
// What is owed after the loop around them is in exit, which is nil outside loops.
func (k *counting) block(steps []plan.Step, owed, exit coefficients) (counted []plan.Step) {
	for _, step := range slices.Backward(steps) {
		if bind, ok := step.(*plan.Bind); ok && !bind.Var.Pool && !k.state[bind.Var] {
			counted = append(counted, k.bind(bind, owed, exit != nil)...)
			continue
		}
		k.keep(readsOf(k.compiler.plan, step)...)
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
			k.compiler.owed[x.Index] = maps.Clone(owed)
			k.keep(k.compiler.unseen(x, owed.vars())...)
		case *plan.Bind, *plan.Until, *plan.Deal, *plan.Given, *plan.Ask:
		default:
			panic(fmt.Sprintf("compile: unknown step %T", step))
		}
		counted = append(counted, step)
	}
	slices.Reverse(counted)
	return counted
}

// bind returns the rewards that take the place of setting a counter.
func (k *counting) bind(x *plan.Bind, owed coefficients, inLoop bool) (rewards []plan.Step) {
	times, value := owed[x.Var], x.Value.(plan.Number)
	delete(owed, x.Var)
	if times == 0 && plan.Contains(value, risky) || max(times, -times) > largestCoefficient {
		k.keep(x.Var)
	}
	if times == 0 {
		k.inLoops = k.inLoops || inLoop
		return nil
	}
	counters, rest := coefficients{}, value
	if run.Pure(value) {
		rest = k.linear(value, 1, counters)
	}
	for v, n := range counters {
		owed.add(v, n*times)
	}
	if rest == nil {
		return nil
	}
	k.keep(plan.FreeVars(rest)...)
	k.inLoops = k.inLoops || inLoop
	return []plan.Step{k.reward(rest, times)}
}

// linear adds the counters of x to a sum, each multiplied by times. It returns the rest of x, or nil if that is 0.
func (k *counting) linear(x plan.Number, times int64, sum coefficients) (rest plan.Number) {
	switch x := x.(type) {
	case *plan.Const:
		if x.N == 0 {
			return nil
		}
	case *plan.Ref:
		if !k.state[x.Var] {
			sum.add(x.Var, times)
			return nil
		}
	case *plan.Unary:
		if x.Op == plan.Neg {
			return combined(plan.Sub, nil, k.linear(x.X, -times, sum))
		}
	case *plan.Binary:
		return k.linearBinary(x, times, sum)
	case *plan.If:
		then, otherwise := coefficients{}, coefficients{}
		a, b := k.linear(x.Then, times, then), k.linear(x.Else, times, otherwise)
		if len(then) > 0 && maps.Equal(then, otherwise) {
			for v, n := range then {
				sum.add(v, n)
			}
			return ifElse(x.Cond, orZero(a, x), orZero(b, x))
		}
	case *plan.Let:
		if len(x.Steps) == 0 {
			return k.linear(x.Value, times, sum)
		}
	case *plan.Stat, *plan.Fail:
	}
	return x
}

func (k *counting) linearBinary(x *plan.Binary, times int64, sum coefficients) plan.Number {
	if risky(x) {
		return x
	}
	if x.Op == plan.Add {
		return combined(x.Op, k.linear(x.X, times, sum), k.linear(x.Y, times, sum))
	}
	if x.Op == plan.Sub {
		return combined(x.Op, k.linear(x.X, times, sum), k.linear(x.Y, -times, sum))
	}
	for _, sides := range [][2]plan.Number{{x.X, x.Y}, {x.Y, x.X}} {
		factor, fixed := sides[0].(*plan.Const)
		if x.Op != plan.Mul || !fixed {
			continue
		}
		if product, fits := plan.Mul.Apply(times, factor.N); fits && -largestCoefficient <= product && product <= largestCoefficient {
			if rest := k.linear(sides[1], product, sum); rest != nil {
				return binary(plan.Mul, factor, rest)
			}
			return nil
		}
	}
	return x
}

// combined returns x + y or x - y, where nil is 0.
func combined(op plan.Op, x, y plan.Number) plan.Number {
	switch {
	case y == nil:
		return x
	case x == nil && op == plan.Add:
		return y
	}
	return binary(op, orZero(x, y), y)
}

func orZero(x, near plan.Number) plan.Number {
	if x == nil {
		return constant(near.About().Span, 0)
	}
	return x
}
