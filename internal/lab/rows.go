package lab

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"reflect"
	"slices"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best"
	"example.com/fluke/internal/lab/solve/secret"
)

// rows gives the plan of each row of a program, ready for any evaluator. Where there are
// choices, it works out best play when a row is first wanted, within one budget for all rows.
type rows struct {
	program *Program
	left    best.Limits
	solved  map[int]*best.Solution
}

func newRows(p *Program, o Options) *rows {
	o = o.withDefaults()
	limits := best.Limits{Steps: cmp.Or(o.PlaySteps, o.Steps), Bytes: cmp.Or(o.PlayBytes, o.Bytes), Progress: func(steps, situations int64) {
		o.Progress(Progress{Steps: steps, Situations: situations})
	}}
	if o.Exact || o.PlaySteps == NoLimit {
		limits.Steps = 0
	}
	return &rows{program: p, left: limits, solved: map[int]*best.Solution{}}
}

func (r *rows) plan(ctx context.Context, row int) (*plan.Plan, error) {
	if known, ok := r.solved[row]; ok {
		return known.Plan, nil
	}
	trial := r.program.checked.Row(row)
	if len(trial.Choices) == 0 { // even under a goal, if constants rule them out
		return trial, nil
	}
	solution, err := solveRow(ctx, trial, r.left)
	if tooMany, ok := errors.AsType[*TooManyError](err); ok && len(r.program.checked.Axes) > 0 {
		return nil, &TooManyError{Message: "for " + r.program.settings(row).String() + ", " + tooMany.Message, Hint: tooMany.Hint}
	}
	if err != nil {
		return nil, r.program.checked.InRow(row, err)
	}
	// A limit of 0 would mean none.
	if r.left.Steps > 0 {
		r.left.Steps = max(r.left.Steps-solution.Steps, 1)
	}
	r.left.Bytes = max(r.left.Bytes-solution.Bytes, 1)
	r.solved[row] = solution
	return solution.Plan, nil
}

func solveRow(ctx context.Context, trial *plan.Plan, limits best.Limits) (*best.Solution, error) {
	if !trial.HasSecrets() {
		return best.Solve(ctx, trial, limits)
	}
	solution, err := secret.Solve(ctx, trial, limits)
	ties := func(c *advice.Choice) bool { return c.Ties }
	if err == nil && !limits.Bare && len(trial.Questions()) > 1 && slices.ContainsFunc(solution.Advice.Choices, ties) {
		solution.Advice.OthersMayDiffer = solution.Wayward == nil || !sameAnswers(ctx, solution.Plan, solution.Wayward)
	}
	return solution, err
}

// sameAnswers reports whether it is quickly seen that two ways of playing agree on every question but the goal.
func sameAnswers(ctx context.Context, a, b *plan.Plan) bool {
	allowance, isGoal := budget.New(budget.Limits{Steps: 20_000_000}), func(ask *plan.Ask) bool { return ask.Goal != plan.NoGoal }
	first, errA := solveExcept(ctx, a, allowance, isGoal)
	second, errB := solveExcept(ctx, b, allowance, isGoal)
	return errA == nil && errB == nil && slices.EqualFunc(a.Questions(), b.Questions(), func(askA, askB *plan.Ask) bool {
		x, y := first[askA], second[askB]
		if x == nil || y == nil || x.Values == nil || x.Bound+y.Bound > 0 {
			return isGoal(askA)
		}
		return slices.Equal(x.Values, y.Values) && reflect.DeepEqual(x.Tuples, y.Tuples) && slices.EqualFunc(x.Weights, y.Weights, func(p, q *big.Int) bool {
			return new(big.Int).Mul(p, y.Total).Cmp(new(big.Int).Mul(q, x.Total)) == 0
		})
	})
}

// goal returns the chance or the mean of a row's goal, once its plan has been asked for.
func (r *rows) goal(row int) *answer.Result {
	solved := r.solved[row]
	result := newResult(r.program.settings(row), solved.Plan.Goal(), answer.Exact)
	value := solved.Exact
	if value == nil {
		value, result.Method, result.Bound = new(big.Rat).SetFloat64(solved.Value), answer.Bounded, solved.Bound
	}
	if result.Form == answer.Chance {
		result.SetYes(answer.FromRat(value))
	} else {
		result.Form, result.Mean, result.ExactMean = answer.MeanOnly, result.Unscaled(answer.FromRat(value)), solved.Exact != nil
		result.Bound /= float64(result.Kind.Scale())
	}
	if solved.Given != nil {
		result.Given = new(answer.FromRat(solved.Given))
	}
	return result
}

// plays returns the best play for the first n rows, or nil if there are no choices.
func (r *rows) plays(n int) []answer.Play {
	if !r.program.HasChoices() {
		return nil
	}
	plays := make([]answer.Play, n)
	for row := range plays {
		plays[row] = answer.Play{Advice: new(advice.Advice), Row: r.program.settings(row)}
		if solved, ok := r.solved[row]; ok {
			plays[row].Advice, plays[row].Goal = unscaled(solved.Advice, solved.Plan.Goal().Kinds[0].Scale()), r.goal(row)
		}
	}
	return plays
}

// unscaled returns advice whose worths, which best play counts in the units of its goal, are plain numbers.
func unscaled(held *advice.Advice, scale int64) *advice.Advice {
	if scale == 1 {
		return held
	}
	plain := *held
	plain.Choices = nil
	for _, c := range held.Choices {
		choice := *c
		choice.Ranking = slices.Clone(c.Ranking)
		for i, o := range c.Ranking {
			if choice.Ranking[i].Worth /= float64(scale); o.Exact != nil {
				choice.Ranking[i].Exact = new(big.Rat).Quo(o.Exact, big.NewRat(scale, 1))
				choice.Ranking[i].Worth, _ = choice.Ranking[i].Exact.Float64()
			}
		}
		choice.Table = func(yield func(advice.Row) bool) {
			for row := range c.Table {
				if row.Value /= float64(scale); !yield(row) {
					return
				}
			}
		}
		plain.Choices = append(plain.Choices, &choice)
	}
	return &plain
}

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
