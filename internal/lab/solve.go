package lab

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact"
	"example.com/fluke/internal/lab/plan"
)

// Exact work that simulation can stand in for holds at most half of promptBytes. The rest is garbage,
// so a process that tells the collector to keep its heap to PromptHeap stays within 512 MB.
const (
	promptBytes = 780 << 20
	PromptHeap  = 460 << 20
)

// solve fills in the results that best play and the exact engine can find within the limits.
func (r *run) solve(ctx context.Context, results []*answer.Result) error {
	limits := budget.Limits{Steps: r.Steps, Bytes: r.Bytes, Progress: func(steps int64) { r.Progress(Progress{Steps: steps}) }}
	if r.Exact && r.answers.Fallback { // a comparison can do without an answer that takes too long
		limits.Steps = 0
	} else if !r.HasChoices() {
		limits.Bytes = min(limits.Bytes, promptBytes)
	}
	allowance, weights := budget.New(limits), newWeightStore(r.rows, r.Bytes)
	for i := range r.checked.Rows() {
		trial, err := r.rows.plan(ctx, i)
		if err != nil {
			return err
		}
		if err := r.findOverflow(ctx, i, trial); err != nil {
			return err
		}
		// Best play has settled a goal's chance or mean, which leaves only a number's outcomes.
		solved, played := r.rows.solved[i]
		isGoal := func(ask *plan.Ask) bool { return played && ask.Goal != plan.NoGoal }
		settled := func(ask *plan.Ask) bool { return isGoal(ask) && (ask.YesNo || solved.Large) }
		found, err := solveExcept(ctx, trial, allowance, settled)
		if err != nil {
			return r.checked.InRow(i, err)
		}
		for q, ask := range trial.Questions() {
			result := exactResult(r.settings(i), trial, ask, found[ask])
			if result != nil && played && solved.Rounded { // it is right for the mix that is played, whose long fractions mean nothing
				if result.Bound == 0 && result.Form == answer.Distribution {
					result.Possible = plan.Range{Min: result.Values[0], Max: result.Values[len(result.Values)-1]}
				}
				result.Method, result.Bound, result.ExactMean = answer.Bounded, max(result.Bound, solved.Bound, 1e-12), false
			}
			if isGoal(ask) {
				result = withOutcomes(r.rows.goal(i), result)
			}
			if result == nil {
				continue
			}
			weights.add(result, found[ask], i, q)
			if err := r.keep(result); err != nil {
				return err
			}
			r.row(results, i)[q] = result
		}
	}
	return nil
}

// solveExcept answers the questions that are not skipped, but for those that take too long.
func solveExcept(ctx context.Context, trial *plan.Plan, allowance *budget.Budget, skip func(*plan.Ask) bool) (map[*plan.Ask]*exact.Answer, error) {
	asks, answers := trial.Questions(), map[*plan.Ask]*exact.Answer{}
	for _, part := range trial.Split() {
		var wanted []*plan.Ask
		rest := *part.Plan
		rest.Steps = slices.DeleteFunc(slices.Clone(part.Steps), func(step plan.Step) bool {
			if _, ok := step.(*plan.Ask); !ok {
				return false
			}
			ask := asks[part.Places[0]]
			if part.Places = part.Places[1:]; !skip(ask) {
				wanted = append(wanted, ask)
			}
			return skip(ask)
		})
		if wanted == nil {
			continue
		}
		found, err := exact.Solve(ctx, &rest, allowance)
		if errors.Is(err, budget.ErrTooBig) {
			return nil, ErrTooBig
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for k, ask := range wanted {
			answers[ask] = found[k]
		}
	}
	return answers, nil
}

// exactResult returns nil if nothing was found.
func exactResult(row answer.Row, trial *plan.Plan, ask *plan.Ask, found *exact.Answer) *answer.Result {
	if found == nil {
		return nil
	}
	result := newResult(row, ask, answer.Exact)
	if found.Values == nil {
		result.Form = answer.MeanOnly
	} else {
		result.SetWeights(found.Values, found.Weights, found.Total)
	}
	if result.Form.Categorical() {
		result.Categorize(answer.NewSpelling(trial, ask), found.Tuples)
	}
	if result.Bound = found.Bound; found.Bound > 0 {
		result.Method = answer.Bounded
	}
	if result.Form == answer.Distribution || result.Form == answer.MeanOnly {
		// The engine's mean of a Quotient is that of the values as they are held, so the result's own is better.
		rounded := result.Kind == plan.Quotient
		if found.Mean != nil && (!rounded || found.Bound > 0 || found.Values == nil) {
			result.Mean = result.Unscaled(answer.FromRat(found.Mean))
		}
		if !rounded || found.Bound > 0 {
			result.ExactMean = !rounded && (found.Bound == 0 || found.Mean != nil && found.Margins.Mean == 0)
		}
		if result.Form == answer.MeanOnly {
			result.Bound /= float64(result.Kind.Scale())
		}
		result.UnknownMean, result.UnknownSD = math.IsInf(found.Margins.Mean, 0), math.IsInf(found.Margins.SD, 0)
		result.Possible = result.Possible.Intersect(found.Possible)
	}
	if found.Given != nil {
		result.Given = new(answer.FromRat(found.Given))
	}
	return result
}

// withOutcomes returns a goal's distribution, if there is one, with the surer of the two means.
func withOutcomes(goal, distribution *answer.Result) *answer.Result {
	if distribution == nil {
		return goal
	}
	if !distribution.ExactMean {
		distribution.Mean, distribution.ExactMean, distribution.UnknownMean = goal.Mean, goal.ExactMean, false
	}
	return distribution
}
