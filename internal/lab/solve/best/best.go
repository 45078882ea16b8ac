// Package best works out best play for a plan with choices: what the goal is worth, a
// strategy for the evaluators to follow, and advice for a reader. docs/solving.md has the method.
//
// Package situation compiles the plan. Most games are then listed: an explorer spells out every
// situation as a graph, and package decision solves it. A large game with no cycle may be staged
// instead, which shares one graph among all turns and keeps values only between them.
package best

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"runtime"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// Limits cap the work on one plan.
type Limits struct {
	Steps   int64 // counted as the exact engine counts them; 0 means no cap
	Bytes   int64 // of memory; 0 means 2 GiB
	Threads int   // 0 means all cores

	// Progress, if set, is told the steps taken and the situations found so far, many times
	// a second, from one goroutine at a time.
	Progress func(steps, situations int64)
}

// A Solution is best play and what it is worth. Goroutines may share it.
type Solution struct {
	Value float64  // the goal's chance or mean
	Exact *big.Rat // Value as a fraction, or nil if that was too long to work out
	Bound float64  // Value is proven to be this near the truth; 0 if Exact is set
	Given *big.Rat // the share of trials that the givens above the goal keep, or nil if there are none
	Steps int64    // that the work took
	Bytes int64    // that Strategy and Advice hold

	// Large says that Strategy comes to too many situations for the exact engine to follow it quickly.
	Large bool

	Strategy plan.Strategy
	Advice   *advice.Advice

	strategy *strategy
}

// Solve works out best play for p, which must have a goal. Its errors are
// a *syntax.Error for a fault of the program, a *TooManyError, and ctx.Err().
func Solve(ctx context.Context, p *plan.Plan, limits Limits) (*Solution, error) {
	return solve(ctx, p, limits, usual)
}

// A tuning says when one method gives way to another. Only tests change it.
type tuning struct {
	listedEdges   int   // the size of graph from which a game is staged if it can be
	fractionSteps int64 // what fractions may cost where decimals would do
}

var usual = tuning{listedEdges: 2_000_000, fractionSteps: 1_000_000_000}

func solve(ctx context.Context, p *plan.Plan, limits Limits, t tuning) (solution *Solution, err error) {
	limits.Threads = min(cmp.Or(limits.Threads, runtime.GOMAXPROCS(0)), runtime.GOMAXPROCS(0))
	s := &solver{limits: limits, tuning: t}
	s.budget = dist.NewBudget(dist.Limits{Steps: limits.Steps, Bytes: limits.Bytes, Progress: s.report})
	s.meter = dist.NewMeter(ctx, s.budget)
	s.game = newGame(p, p.Goal(), false)
	err = attempt(func() { solution = s.solve(ctx) })
	if errors.Is(err, errEndlessRoll) {
		// Taken one die at a time, it may yet make few situations. If it makes many, the roll is the likely cause.
		if s.game = newGame(p, p.Goal(), true); !s.game.program.Hoards && exploresWithin(ctx, s.game, t.listedEdges) {
			err = attempt(func() { solution = s.solve(ctx) })
		}
	}
	if err == nil {
		err = faultElsewhere(ctx, p)
	}
	if err = cmp.Or(ctx.Err(), s.explain(err)); err != nil {
		return nil, err
	}
	return solution, nil
}

// exploresWithin reports whether a game has at most so many edges, or else a fault among them.
func exploresWithin(ctx context.Context, g *game, edges int) (small bool) {
	meter := dist.NewMeter(ctx, dist.NewBudget(dist.Limits{Steps: 200 * int64(edges)}))
	_, isFault := errors.AsType[*syntax.Error](attempt(func() { small = exploreAll(g, meter).explore(edges) }))
	return small || isFault
}

// attempt runs work, and returns the fault or the limit that halted it.
func attempt(work func()) (err error) {
	defer run.Catch(&err)
	return dist.Catch(work)
}
