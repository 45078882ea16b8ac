package lab

import (
	"context"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best"
)

// A Solved is one row of a program with its best play, for a person to play against. Goroutines may share it.
type Solved struct {
	*best.Solution
	Rules *plan.Plan // as the program wrote it, whereas Plan is the one to roll
}

// Rules returns the plan of a row, counted from 0.
func (p *Program) Rules(row int) *plan.Plan { return p.checked.Row(row) }

// Solve works out best play for a row that has choices. Errors are as for Odds.
func (p *Program) Solve(ctx context.Context, row int, o Options) (*Solved, error) {
	rows := newRows(p, o)
	rows.left.Bare = true
	if _, err := rows.plan(ctx, row); err != nil {
		return nil, err
	}
	return &Solved{rows.solved[row], p.Rules(row)}, nil
}
