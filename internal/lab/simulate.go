package lab

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim"
)

// simulate fills in the results that some rows lack.
func (r *run) simulate(ctx context.Context, rows []int, trials uint64) error {
	r.answers.Trials, r.answers.Done = trials, trials
	for before, i := range rows {
		trial, err := r.rows.plan(ctx, i)
		if err != nil {
			return err
		}
		parts := trial.Split()
		for k, part := range parts {
			counts, err := sim.Run(ctx, part.Plan, sim.Options{
				Trials: trials, Seed: r.Seed, Threads: r.Threads,
				Progress: func(done uint64) {
					ofRow := (float64(k) + float64(done)/float64(trials)) / float64(len(parts))
					r.Progress(Progress{Share: (float64(before) + ofRow) / float64(len(rows))})
				},
			})
			// A row that ctx cut short is kept, if each of its questions has counted something.
			uncounted := func(t sim.Tally) bool { return t.Trials == 0 }
			if err != nil && (!errors.Is(err, ctx.Err()) || counts.Trials == 0 || slices.ContainsFunc(counts.Tallies, uncounted)) {
				return r.checked.InRow(i, err)
			}
			r.answers.Done = counts.Trials
			if err := cmp.Or(r.record(i, trial, part, counts), err); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) record(row int, trial *plan.Plan, part plan.Part, counts sim.Result) error {
	results, asks, k, belowGiven := r.row(r.answers.Results, row), trial.Questions(), -1, false
	for _, step := range part.Steps {
		if _, ok := step.(*plan.Given); ok {
			belowGiven = true
		}
		ask, ok := step.(*plan.Ask)
		if !ok {
			continue
		}
		k++
		q := part.Places[k]
		if results[q] != nil {
			continue
		}
		results[q] = simulatedResult(r.settings(row), part.Plan, ask, counts.Tallies[k])
		results[q].OwnGiven = asks[q].Only != nil
		if belowGiven {
			results[q].Given = new(answer.Ratio(counts.Tallies[k].Trials, counts.Trials))
		}
		if err := r.keep(results[q]); err != nil {
			return err
		}
	}
	return nil
}

func simulatedResult(row answer.Row, trial *plan.Plan, ask *plan.Ask, tally sim.Tally) *answer.Result {
	result := newResult(row, ask, answer.Simulated)
	values, counts := make([]int64, len(tally.Outcomes)), make([]uint64, len(tally.Outcomes))
	for i, outcome := range tally.Outcomes {
		values[i], counts[i] = max(outcome.Value, result.Possible.Min), outcome.Count
	}
	result.SetCounts(values, counts)
	if result.Form == answer.Distribution {
		result.Leap = trial.Leap(ask) / float64(result.Kind.Scale())
	}
	switch {
	case result.Form.Categorical():
		result.Categorize(answer.NewSpelling(trial, ask), tally.Tuples)
	case tally.Width > 1:
		result.Width, result.Mean, result.SD = tally.Width, result.Unscaled(answer.FromFloat(tally.Mean)), tally.SD/float64(result.Kind.Scale())
	}
	return result
}
