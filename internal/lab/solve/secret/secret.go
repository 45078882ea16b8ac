// Package secret works out best play where a chooser does not see everything.
//
// The plan is first given a look after each value that a side sees (watch.go). Its model is then spelled out
// as the world: the game as an onlooker would see it, in which each look shows a signal to some sides (world.go).
//
// With one chooser, all that matters of what was seen is a belief: a weight for each state of the world. In Monty Hall,
//
//	car 1, 2, 3 with weights 1:1:1    pick 1, and see door 2 opened    car 1, 3 with weights 1:2
//
// Beliefs are the states of a model with nothing hidden (belief.go), which the solver of open games takes (solo.go).
//
// With two choosers a belief would rest on the other side's strategy, so whole histories are kept, but only until both sides
// know the state again (subgame.go). Each such subgame is a finite game for package nash: all of Kuhn poker is one,
// and a throw of Rock, Paper, Scissors is one with a single information set for each side. Subgames are solved from
// the last to the first, and round a cycle by Shapley's iteration. The bound is proven by best replies (equilibrium.go).
//
// To follow either kind, an evaluator runs the plan with its looks. They keep a memory in one Var,
// which is all that the strategy reads, so it cannot use what its side has not seen (strategy.go).
package secret

import (
	"cmp"
	"context"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best"
)

// wantedBound is the most that a goal which is not a fraction may be off by, relative to its size if that is over 1.
const wantedBound = 1e-6

// Solve is best.Solve for a plan that has secrets.
func Solve(ctx context.Context, p *plan.Plan, limits best.Limits) (solution *best.Solution, err error) {
	w := &world{}
	if report := limits.Progress; report != nil {
		limits.Progress = func(steps, _ int64) { report(steps, w.found) }
	}
	err = budget.Catch(func() {
		w.watched = watch(p)
		w.Solver = best.NewSolver(ctx, w.Plan, limits)
		w.Listing, err = w.List()
		budget.Must(err)
		w.findRoles()
		solution = w.solve(limits.Bare)
	})
	if err = cmp.Or(ctx.Err(), w.explain(err)); err != nil {
		return nil, err
	}
	return solution, nil
}

func (w *world) solve(bare bool) *best.Solution {
	const situationBytes = 1000
	s := &strategy{world: w, reads: []*plan.Var{w.memory}}
	var start best.Amount
	if w.choosers == plan.BothSides {
		s.solved, start = solveDuel(w)
	} else {
		s.solved, start = solveSolo(w)
	}
	solution := w.Conclude(w.Following(s), start, wantedBound)
	if w.choosers != plan.BothSides { // against an opponent, ties are not free
		solution.Wayward = w.Following(wayward{s})
	}
	if !bare {
		s.advise(solution)
	}
	w.Close(solution, int64(w.Bytes()+w.States.Bytes())+situationBytes*w.found)
	return solution
}
