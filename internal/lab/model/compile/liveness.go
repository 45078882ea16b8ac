package compile

import (
	"fmt"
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
			panic(fmt.Sprintf("situation: unknown step %T", step))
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
// the pass, which a strategy may read. Any other only counts Passes down, which makes fewer situations.
func passVars(x *plan.Repeat) []*plan.Var {
	if plan.Contains(x, func(item any) bool { _, isChoice := item.(*plan.Choose); return isChoice }) {
		return []*plan.Var{x.Pass, x.Passes}
	}
	return []*plan.Var{x.Passes}
}
