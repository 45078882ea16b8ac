package compile

import (
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// This file finds what is read: the steps that a question needs at all, and the names that are live around each of those.

// slice returns the steps above a question that it needs. A nil one stands below them all, and needs only the givens.
// With faults, what may fail or never end is needed too.
func (c *compiler) slice(ask *plan.Ask, faults bool) (sliced []plan.Step) {
	var needed varSet
	above, known := c.Plan.Steps, len(c.Vars)
	if ask != nil {
		above, needed = above[:slices.Index(above, plan.Step(ask))], setOf(c.readsOf(ask)...)
	}
	matters := func(item any) bool { return faults && risky(item) || slices.ContainsFunc(plan.Sets(item), needed.has) }
	var block func([]plan.Step) []plan.Step
	block = func(steps []plan.Step) (kept []plan.Step) {
		for _, step := range slices.Backward(steps) {
			if is[*plan.Ask](step) || !is[*plan.Given](step) && !plan.MayStop(step) && !plan.Contains(step, matters) {
				continue
			}
			parts := []plan.Step{step}
			if bind, ok := step.(*plan.Bind); ok && !needed.has(bind.Var) {
				parts = c.checksOf(bind.Var.Name, bind.Value)
			}
			for _, part := range slices.Backward(parts) {
				needed = needed.with(c.readsOf(part)...)
				kept = append(kept, plan.Rebuild(part, same, block))
			}
		}
		slices.Reverse(kept)
		return kept
	}
	settle(&needed, func() {
		c.forgetVars(known)
		sliced = block(above)
	})
	return sliced
}

// checksOf returns steps that work out the parts of a value that may fail, leaving out the other terms of a sum.
func (c *compiler) checksOf(name string, value plan.Node) []plan.Step {
	if sum, ok := value.(*plan.Binary); ok && !risky(sum) {
		return append(c.checksOf(name, sum.X), c.checksOf(name, sum.Y)...)
	}
	if !plan.Contains(value, risky) {
		return nil
	}
	if pool, ok := value.(plan.Pool); ok {
		value = plan.NewStat(pool.About().Span, plan.Size, pool, nil)
	}
	return []plan.Step{assign(c.newVar(name, false), value)}
}

// Needs returns the plan that has only one question of p, and the steps that it needs. It has no Loops or
// Choices if it needs none. Needs also reports whether that leaves out anything that may fail or never end, other than questions.
func Needs(p *plan.Plan, ask *plan.Ask) (needed *plan.Plan, partial bool) {
	steps, sliced := (&compiler{Program: &Program{Plan: p}}).slice(ask, false), *p
	sliced.Steps = append(slices.Clip(steps), ask)
	if len(all[*plan.Repeat](sliced.Steps...))+len(statements[*plan.Choose](steps)) == 0 {
		sliced.Loops, sliced.Choices = nil, nil
	}
	risks := func(steps []plan.Step) int {
		return len(filter(all[any](filter(steps, func(step plan.Step) bool { return !is[*plan.Ask](step) })...), risky))
	}
	return &sliced, risks(steps) < risks(p.Steps)
}

// risky reports whether item itself, leaving out what is inside it, may fail or never end.
//
// The facts of a name that a loop changes have no bounds, so every sum with it is said to
// overflow. Such a sum does not count, or no counter could ever be left out.
func risky(item any) bool {
	switch x := item.(type) {
	case *plan.Fail, *plan.Repeat, *plan.Until, *plan.Deal, *plan.Choose, *plan.Given:
		return true
	case *plan.Binary:
		if x.Op.Divides() {
			return x.Y.About().Value.Contains(0)
		}
		return x.MayFail && !bounded(x.Value) && bounded(x.X.About().Value) && bounded(x.Y.About().Value)
	case *plan.Stat:
		return x.MayFail && (x.Kind.Takes == plan.RankArgument || x.Kind.Is(plan.MayOverflow) && x.Pool.AboutPool().Face != plan.Everything)
	case *plan.Dice, *plan.Draw, *plan.Sample, *plan.Times, *plan.Keep, *plan.Interval:
		return x.(plan.Node).About().MayFail
	}
	return false
}

// movable reports whether x neither rolls nor fails, so that it may be worked out early, even where the program would not come to it.
func movable(x plan.Node) bool { return run.Pure(x) && !plan.Contains(x, risky) }

// readsOf returns the Vars that a step reads itself, leaving out the steps inside it.
func (p *Program) readsOf(step plan.Step) (reads []*plan.Var) {
	if is[*plan.Until](step) {
		return plan.FreeVars(step)
	}
	for _, node := range plan.Operands(step) {
		reads = append(reads, plan.FreeVars(node)...)
	}
	if choice, ok := step.(*plan.Choose); ok {
		return append(filter(reads, func(v *plan.Var) bool { return v != choice.Option }), p.decides(choice)...)
	}
	return reads
}

// decides returns the Vars that the plan's strategy, if it has one, reads to make a choice.
func (p *Program) decides(choice *plan.Choose) []*plan.Var {
	if p.Plan.Strategy == nil {
		return nil
	}
	return p.Plan.Strategy.Reads(p.Plan.Choices[choice.Index])
}

// temporaries returns the values of the names that are given in one statement, and read only once, by a Bind just after it.
func (c *compiler) temporaries(steps []plan.Step) map[*plan.Var]plan.Node {
	reads, _ := c.countUses(steps...)
	values := map[*plan.Var]plan.Node{}
	blocks := [][]plan.Step{steps}
	for _, step := range statements[plan.Step](steps) {
		plan.Rebuild(step, same, func(block []plan.Step) []plan.Step { blocks = append(blocks, block); return block })
	}
	for _, block := range blocks {
		for i := 1; i < len(block); i++ {
			bind, ok := block[i-1].(*plan.Bind)
			if ok && !bind.Var.Changes && reads[bind.Var] == 1 && is[*plan.Bind](block[i]) && slices.Contains(c.readsOf(block[i]), bind.Var) {
				values[bind.Var] = bind.Value
			}
		}
	}
	return values
}

// countUses returns how often some steps read each Var, even by way of the strategy, and how often they set it.
func (p *Program) countUses(steps ...plan.Step) (reads, sets map[*plan.Var]int) {
	reads, sets = map[*plan.Var]int{}, map[*plan.Var]int{}
	read, set := uses(steps...)
	for _, choice := range statements[*plan.Choose](steps) {
		read = append(read, p.decides(choice)...)
	}
	for _, v := range read {
		reads[v]++
	}
	for _, v := range set {
		sets[v]++
	}
	return reads, sets
}

// liveness knows which Vars may still be read, before they are set again, around each statement.
type liveness struct {
	program         *Program
	before, after   map[plan.Step]varSet
	atHead, between map[plan.Step]varSet // of a loop: as a pass begins, and from one to the next
}

func (p *Program) findLiveness(steps []plan.Step, results []*plan.Var) *liveness {
	type byStep = map[plan.Step]varSet
	l := &liveness{p, byStep{}, byStep{}, byStep{}, byStep{}}
	l.block(steps, setOf(results...), varSet{})
	return l
}

// LiveAtChoices returns, by choice, the Vars that may still be read from there on, in order.
func LiveAtChoices(p *plan.Plan) (live [][]*plan.Var) {
	program := &Program{Plan: p, Vars: p.Vars}
	l := program.findLiveness(p.Steps, nil)
	for _, choice := range p.Choices {
		live = append(live, program.members(l.before[choice]))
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
		}
		live = live.without(plan.Sets(step)...).with(l.program.readsOf(step)...)
		l.before[step] = live
	}
	return live
}

// loop returns what is live between two passes. It starts from what it
// found last time, so that a nest of loops is not walked once for each way through it.
func (l *liveness) loop(x *plan.Repeat, after varSet) varSet {
	between := l.between[x]
	if x.Count != nil {
		if between = between.union(after).with(x.Passes); countsUp(x) {
			between = between.with(x.Pass)
		}
	}
	settle(&between, func() {
		l.atHead[x] = l.block(x.Body, between, after)
		between = between.union(l.atHead[x])
	})
	l.between[x] = between
	return between
}

// countsUp reports whether a counted loop needs the number of its Pass, which a strategy may read.
// Any other only counts its Passes down, which makes fewer states.
func countsUp(x *plan.Repeat) bool { return plan.Contains(x, plan.IsChoice) }
