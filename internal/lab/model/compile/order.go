package compile

import (
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// lostOrder reports whether the program reads the order of a pool that is an outcome, which has none.
// If so it marks those rolls to be made one at a time.
func (c *compiler) lostOrder(program *Program) (lost bool) {
	read, sources := map[*plan.Var]bool{}, map[*plan.Var][]*plan.Var{}
	var pending []*plan.Var
	for _, b := range program.blocks {
		if b.choice != nil { // the strategy may read an order that this question does not
			ordered := ReadInOrder(c.plan)
			pending = append(pending, slices.DeleteFunc(slices.Clone(decides(c.plan, b.choice)), func(v *plan.Var) bool { return !ordered[v] })...)
		}
		for _, item := range b.items() {
			plan.Inspect(item, func(item any) bool {
				if stat, ok := item.(*plan.Stat); ok && stat.Kind.Is(plan.NeedsOrder) {
					pending = append(pending, plan.FreeVars(stat.Pool)...)
				} else if bind, ok := item.(*plan.Bind); ok && bind.Var.Pool && run.Pure(bind.Value) {
					sources[bind.Var] = append(sources[bind.Var], plan.FreeVars(bind.Value)...)
				}
				return true
			})
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if v := pending[0]; !read[v] {
			read[v], pending = true, append(pending, sources[v]...)
		}
	}
	for _, point := range program.Points {
		if point.dice == nil || !slices.ContainsFunc(point.Targets, func(v *plan.Var) bool { return v.Pool && read[v] }) {
			continue
		}
		plan.InspectSteps(point.dice.steps, func(item any) bool {
			at, ordered := syntax.Span{}, false
			if pool, ok := item.(plan.Pool); ok {
				at, ordered = pool.About().Span, pool.AboutPool().Ordered && pool.AboutPool().Size.Max > 1
			} else if until, ok := item.(*plan.Until); ok {
				at, ordered = until.Span, true
			}
			if ordered && !c.inOrder[at] {
				c.inOrder[at], lost = true, true
			}
			return true
		})
	}
	return lost
}

// ReadInOrder returns the pools of p whose order some statistic reads, at once or through a copy.
func ReadInOrder(p *plan.Plan) map[*plan.Var]bool {
	ordered := map[*plan.Var]bool{}
	for before := -1; before < len(ordered); {
		before = len(ordered)
		plan.InspectSteps(p.Steps, func(item any) bool {
			var read []*plan.Var
			if stat, ok := item.(*plan.Stat); ok && stat.Kind.Is(plan.NeedsOrder) {
				read = plan.FreeVars(stat.Pool)
			} else if bind, ok := item.(*plan.Bind); ok && ordered[bind.Var] {
				read = plan.FreeVars(bind.Value)
			}
			for _, v := range read {
				if v.Pool {
					ordered[v] = true
				}
			}
			return true
		})
	}
	return ordered
}
