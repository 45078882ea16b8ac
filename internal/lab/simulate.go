package lab

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/roll"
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

// defaultRolls takes the plain evaluator a few seconds.
const defaultRolls = 200_000_000

// fallBack simulates rows with as many trials as Options.Rolls pays for: a round
// number that depends on the program alone, so that a seed repeats the answer.
func (r *run) fallBack(ctx context.Context, rows []int) error {
	const fewest, sampled = 10, 16
	var cost, measured float64 // over a sample of the rows that starts from the last
	for i := 0; i < len(rows); i += 1 + len(rows)/sampled {
		work, err := r.trialCost(ctx, rows[len(rows)-1-i])
		if err != nil {
			return err
		}
		cost, measured = cost+work, measured+1
	}
	affordable := float64(r.Rolls) / (cost / measured * float64(len(rows)))

	trials := uint64(fewest)
	for decade := trials; decade < r.Trials; decade *= 10 {
		for _, n := range []uint64{2 * decade, 5 * decade, 10 * decade} {
			if float64(n) <= affordable {
				trials = n
			}
		}
	}
	return r.simulate(ctx, rows, min(trials, r.Trials))
}

// trialCost counts the work of a few trials with fixed dice. The plan's own bounds would
// not do: all they can say of an explosion or an `until` is that it may reach the limit.
func (r *run) trialCost(ctx context.Context, row int) (float64, error) {
	const mostTrials, mostWork = 64, 1 << 22
	trial, err := r.rows.plan(ctx, row)
	if err != nil {
		return 0, err
	}
	roller, dice := roll.New(trial).Watch(ctx), newDice(0)
	answers := make([]int64, r.answers.Questions)
	trials := 0
	for ; trials < mostTrials && roller.Work() < mostWork; trials++ {
		if _, err := roller.Trial(dice, answers); err != nil {
			return 0, r.checked.InRow(row, err)
		}
	}
	return float64(roller.Work()) / float64(trials), nil
}

// findOverflow returns the fault of a number that a loop takes past 64 bits, if simulation meets one.
// The exact engine may not: it caps a number that is only compared, and drops one that no question reads.
func (r *run) findOverflow(ctx context.Context, row int, trial *plan.Plan) error {
	const rolls = 20_000_000
	if !trial.GrowsFast() {
		return nil
	}
	cost, err := r.trialCost(ctx, row)
	if err == nil {
		trials := min(rolls/float64(r.checked.Rows())/max(cost, 1), DefaultTrials)
		_, err = sim.Run(ctx, trial, sim.Options{Trials: uint64(trials) + 1, Threads: r.Threads})
		err = r.checked.InRow(row, err)
	}
	if plan.IsOverflow(err) {
		return err
	}
	return ctx.Err()
}
