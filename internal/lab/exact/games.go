package exact

import (
	"context"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/chain"
)

func isGame(p *plan.Plan) bool { return len(p.Loops) > 0 || len(p.Choices) > 0 }

// solveGame is Solve for a plan with loops or choices. Each question runs only the steps
// that it needs. If each leaves out something that may fail, those are searched apart.
func solveGame(ctx context.Context, p *plan.Plan, allowance *budget.Budget, shortcuts bool) ([]*Answer, error) {
	newMeter := func() *budget.Meter {
		m := budget.NewMeter(ctx, allowance)
		m.Shortcuts = shortcuts
		return m
	}
	vetted := false
	vet := func(steps int64) (err error) {
		if !vetted {
			err = budget.Catch(func() { vetted = chain.Vet(newMeter(), p, steps) })
		}
		if isTooHard(err) {
			return nil
		}
		return err
	}
	answers := make([]*Answer, len(p.Questions()))
	for i, ask := range p.Questions() {
		needed, partial := compile.Needs(p, ask)
		if !isGame(needed) {
			found, err := solve(ctx, needed, allowance, shortcuts)
			if err != nil {
				return nil, err
			}
			answers[i] = found[0]
		} else if err := budget.Catch(func() {
			m := newMeter()
			work := func() *Answer {
				return fromGame(m, needed, ask, chain.Solve(m, needed, ask, func(steps int64) { budget.Must(vet(steps)) }))
			}
			before := m.Left()
			answer := work()
			answers[i] = sharpened(m, answer, before-m.Left(), work)
			proveEnds(ctx, needed, ask, allowance, answers[i])
		}); err != nil && (!isTooHard(err) || !allowance.LimitsSteps()) {
			return nil, chain.Explain(err, ask)
		}
		vetted = vetted || !partial && answers[i] != nil
	}
	if err := vet(chain.VetSteps); err != nil {
		return nil, err
	}
	return answers, ctx.Err()
}

// refined returns a bounded answer with its exact mean, or an exact answer in its place, if either comes cheaply.
func refined(ctx context.Context, p *plan.Plan, ask *plan.Ask, allowance *budget.Budget, answer *Answer) *Answer {
	needed, _ := compile.Needs(p, ask)
	m := budget.NewMeter(ctx, allowance)
	var result *chain.Result
	// The answer stands whatever halts this: it has met the faults that matter.
	_ = budget.Catch(func() { result = chain.Refine(m, needed, ask) })
	switch {
	case result == nil:
	case result.Weights == nil:
		answer.Mean, answer.Margins.Mean, answer.Possible = result.Mean, 0, answer.Possible.Intersect(result.Possible)
	default:
		return fromGame(m, needed, ask, result)
	}
	return answer
}

// proveEnds tries to show that nothing lies beyond the outcomes of a bounded number, so that what is certain shows as 100%.
// It leaves an end that is too rare to be anything but the place where a tail was cut off.
func proveEnds(ctx context.Context, p *plan.Plan, ask *plan.Ask, allowance *budget.Budget, a *Answer) {
	const rare, steps = 1e-12, 6_000_000
	if a.Bound == 0 || len(a.Values) == 0 || ask.Value == nil {
		return
	}
	if test, ok := ask.Value.(*plan.Binary); ok && test.Op.Compares() && a.Given == nil {
		if answers, _ := test.Op.Bounds(test.X.About().Value, test.Y.About().Value); !answers.Wider(1) {
			*a = Answer{Values: a.Values[:1], Weights: []*big.Int{dist.One}, Total: dist.One, Possible: a.Possible}
		}
	}
	if a.Bound == 0 || ask.YesNo || !ask.Kinds[0].IsNumber() {
		return
	}
	prove := func(end *int64, op plan.Op, i int) {
		if m := budget.NewMeter(ctx, allowance); *end != a.Values[i] && model.Ratio(a.Weights[i], a.Total) > rare {
			_ = budget.Catch(func() { // the answer stands whatever halts this
				m.Try(steps, func() {
					if needed, _ := compile.Needs(p, ask); chain.Never(m, needed, ask, op, a.Values[i]) {
						*end = a.Values[i]
					}
				})
			})
		}
	}
	prove(&a.Possible.Min, plan.Lt, 0)
	prove(&a.Possible.Max, plan.Gt, len(a.Values)-1)
}

// asGame answers a question whose endless rolls go on too long to follow, as a game in which each is a loop.
// If that fails too, it returns the error that halted the first try.
func asGame(ctx context.Context, p *plan.Plan, ask *plan.Ask, allowance *budget.Budget, halted error) (answer *Answer, err error) {
	needed, _ := compile.Needs(p, ask)
	m := budget.NewMeter(ctx, allowance)
	err = budget.Catch(func() {
		if result := chain.Unrolled(m, needed, ask); result != nil {
			answer = fromGame(m, needed, ask, result)
		}
	})
	if answer == nil && (err == nil || isTooHard(err)) {
		return nil, halted
	}
	return answer, chain.Explain(err, ask)
}

// fromGame returns the result of the one question of p as an answer.
func fromGame(m *budget.Meter, p *plan.Plan, ask *plan.Ask, result *chain.Result) *Answer {
	answer := &Answer{Total: dist.SumOf(result.Weights), Bound: result.Bound, Mean: result.Mean, Margins: result.Margins, Possible: result.Possible}
	if result.Shallow {
		answer.depth = m.Depth
	}
	if slices.ContainsFunc(p.Steps, func(step plan.Step) bool { _, isGiven := step.(*plan.Given); return isGiven }) {
		answer.Given = result.Kept
	}
	order := make([]int, len(result.Outcomes))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return slices.Compare(result.Outcomes[a], result.Outcomes[b]) })
	for place, i := range order {
		value := int64(place)
		if ask.Value != nil {
			value = result.Outcomes[i][0]
		} else {
			answer.Tuples = append(answer.Tuples, result.Outcomes[i])
		}
		answer.Values, answer.Weights = append(answer.Values, value), append(answer.Weights, result.Weights[i])
	}
	return answer
}
