package best

import (
	"context"
	"errors"
	"math"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// faultElsewhere looks for a fault that some way of playing can reach in what the goal does not need:
// the other questions, and the steps below it. Those may read counters, which makes the situations
// endless, so the search is a short one. The evaluators still meet any fault that best play can.
func faultElsewhere(ctx context.Context, p *plan.Plan) error {
	const steps = 100_000_000
	goal := p.Goal()
	checked, elsewhere := *p, []plan.Step{goal}
	checked.Steps, checked.Vars = nil, slices.Clone(p.Vars)
	for i, step := range p.Steps {
		same := []plan.Step{step}
		ask, isQuestion := step.(*plan.Ask)
		if isQuestion {
			same = bindsOf(&checked, ask)
		}
		checked.Steps = append(checked.Steps, same...)
		if _, isGiven := step.(*plan.Given); !isGiven && step != goal && (isQuestion || i > slices.Index(p.Steps, plan.Step(goal))) {
			elsewhere = append(elsewhere, same...)
		}
	}
	if _, risky := compile.Needs(&plan.Plan{Steps: elsewhere, Vars: checked.Vars}, goal); !risky {
		return nil
	}
	g := newGame(&checked, nil, false)
	g.goal = goal
	err := attempt(func() {
		exploreAll(g, dist.NewMeter(ctx, dist.NewBudget(dist.Limits{Steps: steps}))).explore(math.MaxInt)
	})
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return fault
	}
	return nil
}

// bindsOf returns steps that work out what a question does, into new Vars of p.
func bindsOf(p *plan.Plan, ask *plan.Ask) (binds []plan.Step) {
	for _, value := range plan.Operands(ask) {
		_, isPool := value.(plan.Pool)
		v := &plan.Var{Name: ask.Label, Index: len(p.Vars), Span: ask.Span, Pool: isPool, Hidden: true}
		p.Vars, binds = append(p.Vars, v), append(binds, &plan.Bind{Var: v, Value: value})
	}
	return binds
}
