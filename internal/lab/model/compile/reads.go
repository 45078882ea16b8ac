package compile

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
)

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
