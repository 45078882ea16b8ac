package compile

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
)

// A slice is the steps of a plan that one question needs.
type slice struct {
	plan   *plan.Plan
	steps  []plan.Step
	needed map[*plan.Var]bool
	faults bool // a step that may fail or never end is needed too
	grown  bool
}

// newSlice returns the slice for a question, or for a nil one the slice of the whole plan.
func newSlice(p *plan.Plan, ask *plan.Ask, faults bool) *slice {
	s := &slice{plan: p, needed: map[*plan.Var]bool{}, faults: faults}
	above := p.Steps
	if ask != nil {
		above = above[:slices.Index(above, plan.Step(ask))]
		s.need(readsOf(p, ask))
	}
	for s.grown = true; s.grown; {
		s.grown = false
		s.steps = s.block(above)
	}
	return s
}

// Needs returns the plan that has only one question of p, and the steps that it needs. It has no Loops or
// Choices if it needs none. Needs also reports whether that leaves out anything that may fail or never end, other than questions.
func Needs(p *plan.Plan, ask *plan.Ask) (needed *plan.Plan, partial bool) {
	s, sliced := newSlice(p, ask, false), *p
	sliced.Steps = slices.Concat(s.steps, []plan.Step{ask})
	if !slices.ContainsFunc(sliced.Steps, func(step plan.Step) bool { return plan.Contains(step, loopsOrChooses) }) {
		sliced.Loops, sliced.Choices = nil, nil
	}
	return &sliced, countRisks(s.steps) < countRisks(p.Steps)
}

func loopsOrChooses(item any) bool {
	_, loops := item.(*plan.Repeat)
	return loops || plan.IsChoice(item)
}

func countRisks(steps []plan.Step) (risks int) {
	plan.InspectSteps(steps, func(item any) bool {
		if risky(item) {
			risks++
		}
		_, isQuestion := item.(*plan.Ask)
		return !isQuestion
	})
	return risks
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

func (s *slice) need(vars []*plan.Var) {
	for _, v := range vars {
		s.grown, s.needed[v] = s.grown || !s.needed[v], true
	}
}

// block returns the steps that are needed, given that the block is.
func (s *slice) block(steps []plan.Step) (kept []plan.Step) {
	for _, step := range slices.Backward(steps) {
		if s.reaches(step) {
			s.need(s.reads(step))
			kept = append(kept, plan.Rebuild(step, same, s.block))
		}
	}
	slices.Reverse(kept)
	return kept
}

// reads returns the Vars that a step needs, given that it is needed.
func (s *slice) reads(step plan.Step) (reads []*plan.Var) {
	if bind, ok := step.(*plan.Bind); ok && !s.needed[bind.Var] {
		for _, part := range riskyParts(bind.Value) {
			reads = append(reads, plan.FreeVars(part)...)
		}
		return reads
	}
	return readsOf(s.plan, step)
}

// reaches reports whether a step does anything that is needed: it sets such a name, drops trials or leaves the loop around it.
func (s *slice) reaches(step plan.Step) bool {
	if _, isQuestion := step.(*plan.Ask); isQuestion {
		return false
	}
	_, isGiven := step.(*plan.Given)
	return isGiven || plan.MayStop(step) || plan.Contains(step, func(item any) bool {
		return s.faults && risky(item) || slices.ContainsFunc(plan.Sets(item), func(v *plan.Var) bool { return s.needed[v] })
	})
}

// riskyParts returns the parts of a value that may fail, leaving out the other terms of a sum.
func riskyParts(value plan.Node) []plan.Node {
	if sum, ok := value.(*plan.Binary); ok && !risky(sum) {
		return append(riskyParts(sum.X), riskyParts(sum.Y)...)
	}
	if plan.Contains(value, risky) {
		return []plan.Node{value}
	}
	return nil
}

// withChecks returns the steps of a slice, in which a name that nothing needs gives way to a check of its faults.
func (c *compiler) withChecks(s *slice) []plan.Step {
	var block func([]plan.Step) []plan.Step
	block = func(steps []plan.Step) (checked []plan.Step) {
		for _, step := range steps {
			bind, isBind := step.(*plan.Bind)
			if !isBind || s.needed[bind.Var] {
				checked = append(checked, plan.Rebuild(step, same, block))
				continue
			}
			for _, part := range riskyParts(bind.Value) {
				if pool, isPool := part.(plan.Pool); isPool {
					part = statOf(&plan.Stat{Facts: *pool.About(), Kind: plan.Size}, pool)
				}
				check := c.newVar(bind.Var.Name, false)
				c.checks[check], checked = true, append(checked, &plan.Bind{Var: check, Value: part})
			}
		}
		return checked
	}
	return block(s.steps)
}
