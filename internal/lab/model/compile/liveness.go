package compile

import (
	"fmt"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/plan"
)

// liveness knows which Vars may still be read, before they are set again, around each statement.
type liveness struct {
	plan          *plan.Plan
	before, after map[plan.Step]varSet
	atHead        map[*plan.Repeat]varSet
	between       map[*plan.Repeat]varSet
}

func findLiveness(p *plan.Plan, steps []plan.Step, results []*plan.Var) *liveness {
	l := &liveness{plan: p, before: map[plan.Step]varSet{}, after: map[plan.Step]varSet{}, atHead: map[*plan.Repeat]varSet{}, between: map[*plan.Repeat]varSet{}}
	l.block(steps, noVars.with(results...), noVars)
	return l
}

// LiveAtChoices returns, by choice, the Vars that may still be read from there on, in order.
func LiveAtChoices(p *plan.Plan) (live [][]*plan.Var) {
	l := findLiveness(p, p.Steps, nil)
	for _, choice := range p.Choices {
		live = append(live, l.before[choice].among(p.Vars))
	}
	return live
}

// block returns what is live before steps, given what is live after them and after the loop around them.
func (l *liveness) block(steps []plan.Step, live, exit varSet) varSet {
	for _, step := range slices.Backward(steps) {
		l.after[step] = live
		switch x := step.(type) {
		case *plan.Branch:
			live = l.block(x.Then, live, exit).union(l.block(x.Else, live, exit))
		case *plan.Repeat:
			live = l.loop(x, live)
		case *plan.Stop:
			live = exit
		case *plan.Bind, *plan.Until, *plan.Deal, *plan.Choose, *plan.Given, *plan.Ask:
		default:
			panic(fmt.Sprintf("compile: unknown step %T", step))
		}
		live = live.without(plan.Sets(step)...).with(readsOf(l.plan, step)...)
		l.before[step] = live
	}
	return live
}

// loop returns what is live between two passes. It repeats until that settles, starting from
// what it found last time, so that a nest of loops is not walked once for each way through it.
func (l *liveness) loop(x *plan.Repeat, after varSet) varSet {
	between, known := l.between[x]
	if !known {
		between = noVars
	}
	if x.Count != nil {
		between = between.union(after).with(passVars(x)...)
	}
	for {
		l.atHead[x], l.between[x] = l.block(x.Body, between, after), between
		wider := between.union(l.atHead[x])
		if wider.bits.Cmp(between.bits) == 0 {
			return between
		}
		between = wider
	}
}

// passVars returns the Vars that a counted loop keeps. One that has a choice needs the number of
// the pass, which a strategy may read. Any other only counts Passes down, which makes fewer states.
func passVars(x *plan.Repeat) []*plan.Var {
	if plan.Contains(x, plan.IsChoice) {
		return []*plan.Var{x.Pass, x.Passes}
	}
	return []*plan.Var{x.Passes}
}

// readsOf returns the Vars that a step of p reads itself, leaving out the steps inside it.
func readsOf(p *plan.Plan, step plan.Step) (reads []*plan.Var) {
	if choice, ok := step.(*plan.Choose); ok {
		reads = append(reads, decides(p, choice)...)
	}
	if until, ok := step.(*plan.Until); ok {
		return plan.FreeVars(until)
	}
	for _, node := range plan.Operands(step) {
		reads = append(reads, plan.FreeVars(node)...)
	}
	if choice, ok := step.(*plan.Choose); ok {
		reads = slices.DeleteFunc(reads, func(v *plan.Var) bool { return v == choice.Option })
	}
	return reads
}

// decides returns the Vars that p's strategy, if it has one, reads to make a choice.
func decides(p *plan.Plan, choice *plan.Choose) []*plan.Var {
	if p.Strategy == nil {
		return nil
	}
	return p.Strategy.Reads(p.Choices[choice.Index])
}

// A varSet has a bit for each Var, by its Index. It never changes.
type varSet struct{ bits *big.Int }

var noVars = varSet{new(big.Int)}

func (s varSet) has(v *plan.Var) bool { return s.bits.Bit(v.Index) == 1 }

func (s varSet) union(t varSet) varSet { return varSet{new(big.Int).Or(s.bits, t.bits)} }

func (s varSet) with(vars ...*plan.Var) varSet { return s.setting(vars, 1) }

func (s varSet) without(vars ...*plan.Var) varSet { return s.setting(vars, 0) }

func (s varSet) setting(vars []*plan.Var, bit uint) varSet {
	bits := new(big.Int).Set(s.bits)
	for _, v := range vars {
		bits.SetBit(bits, v.Index, bit)
	}
	return varSet{bits}
}

// among returns the members, given all Vars.
func (s varSet) among(all []*plan.Var) (members []*plan.Var) {
	for _, v := range all[:s.bits.BitLen()] {
		if s.has(v) {
			members = append(members, v)
		}
	}
	return members
}
