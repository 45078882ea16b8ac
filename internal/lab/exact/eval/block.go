package eval

import (
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/plan"
)

// block takes the steps in order, carrying the joint distribution of the live slots.
// Cases that differ only in slots that are no longer needed become one.
func (v *evaluator) block(e *lower.Expr) *dist.Dist {
	if !e.Rolls {
		for _, step := range e.Steps {
			if len(step.Slots) == 1 {
				v.env.Slots[step.Slots[0]] = v.value(step.Value)
			} else {
				v.scatter(v.eval(step.Value).Values, step.Slots)
			}
		}
		return dist.Certain(v.gather(nil, e.Steps[len(e.Steps)-1].Live)...)
	}
	cases, live := dist.Certain(), []int(nil)
	for _, step := range e.Steps {
		cases, live = v.step(cases, live, step), step.Live
		if step.Given != nil {
			cases = v.keepGiven(cases, slices.Index(live, step.Slots[0]), step.Given)
		}
	}
	return cases
}

// step turns cases over the live slots into cases over those that are live after the step.
func (v *evaluator) step(cases *dist.Dist, live []int, step *lower.Binding) *dist.Dist {
	if len(live) == 0 && cases.IsCertain() && slices.Equal(step.Live, step.Slots) {
		return v.eval(step.Value)
	}
	v.meter.Hold(cases.Bytes())
	defer v.meter.Free(cases.Bytes())
	mix := dist.NewMixture(v.meter, len(step.Live))
	var next []int64
	for i, weight := range cases.Weights {
		v.scatter(cases.Outcome(i), live)
		if !step.Value.Rolls && len(step.Slots) == 1 {
			v.env.Slots[step.Slots[0]] = v.value(step.Value)
			next = v.gather(next[:0], step.Live)
			mix.Add(next, weight, dist.One)
			continue
		}
		d := v.eval(step.Value)
		scale := v.meter.Times(weight, mix.Over(d.Total))
		mix.Truncated = mix.Truncated || d.Truncated
		for j, w := range d.Weights {
			v.scatter(d.Outcome(j), step.Slots)
			next = v.gather(next[:0], step.Live)
			mix.Add(next, w, scale)
		}
	}
	return mix.Finish(cases.Total, cases.Truncated)
}

// keepGiven drops the cases that have 0 in the given column. Their weight stays in the denominator.
func (v *evaluator) keepGiven(cases *dist.Dist, column int, given *plan.Given) *dist.Dist {
	kept := cases.Filter(v.meter, func(outcome []int64) bool { return outcome[column] != 0 })
	switch {
	case kept.Len() == 0 && !kept.Truncated:
		budget.Must(given.NeverHolds())
	case kept.Len() == 0 && v.meter.Depth == budget.LastDepth:
		budget.Must(given.NeverFoundToHold())
	}
	v.meter.Spend(3, budget.GCDCost(cases.Total, cases.Total))
	weight := dist.SumOf(kept.Weights)
	v.kept = new(big.Rat).SetFrac(weight, cases.Total)
	v.dropped.Add(v.dropped, new(big.Rat).SetFrac(weight.Sub(dist.SumOf(cases.Weights), weight), cases.Total))
	return kept
}
