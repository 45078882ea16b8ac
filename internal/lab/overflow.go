package lab

import (
	"context"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim"
)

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
