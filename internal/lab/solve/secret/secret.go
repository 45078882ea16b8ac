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
// know the state again (stage.go). Each such stage is a finite game for package nash: all of Kuhn poker is one,
// and a throw of Rock, Paper, Scissors is one with a single information set for each side. Stages are solved from the last to the
// first, and round a cycle by Shapley's iteration. The bound is proven by best replies (equilibrium.go).
//
// To follow either kind, an evaluator runs the plan with its looks. They keep a memory in one Var,
// which is all that the strategy reads, so it cannot use what its side has not seen (strategy.go).
package secret

import (
	"cmp"
	"context"
	"math"
	"math/big"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best"
)

// wantedBound is the most that a goal which is not a fraction may be off by, relative to its size if that is over 1.
const wantedBound = 1e-6

// A Solution is best play with secrets.
type Solution struct {
	*best.Solution
	Plan *plan.Plan // has looks, and follows the Strategy

	// Rounded says that the Strategy's shares are only near those of best play.
	Rounded bool

	// Wayward is Plan with every tie broken by lot, at odds of no pattern. So a question that rests on
	// how ties are broken all but surely has another answer there. It is nil for two choosers, whose ties are not free.
	Wayward *plan.Plan
}

// Solve is best.Solve for a plan that has secrets.
func Solve(ctx context.Context, p *plan.Plan, limits best.Limits) (solution Solution, err error) {
	w := &world{}
	bytes := cmp.Or(limits.Bytes, budget.DefaultBytes) * 8 / 5 // as best.Solve does, and for its reason
	allowance := budget.New(budget.Limits{Steps: limits.Steps, Bytes: bytes, Progress: func(steps int64) {
		if limits.Progress != nil {
			limits.Progress(steps, w.found)
		}
	}})
	w.meter = budget.NewMeter(ctx, allowance)
	err = budget.Catch(func() {
		w.watched = watch(p)
		whole, err := best.Explore(ctx, w.meter, w.Plan)
		budget.Must(err)
		w.Whole = whole
		w.findRoles()
		solution = (&strategy{world: w, reads: []*plan.Var{w.memory}}).solve(ctx, limits.Bare)
	})
	if err = cmp.Or(ctx.Err(), w.explain(err)); err != nil {
		return Solution{}, err
	}
	const situationBytes = 1000
	solution.Steps, solution.Bytes = allowance.Spent(), int64(w.Bytes()+w.States.Bytes())+w.Pools.Bytes()+situationBytes*w.found

	// The solution outlasts ctx, and what is left to work out has been done once already.
	w.meter = budget.NewMeter(context.Background(), budget.New(budget.Limits{Bytes: 1 << 60}))
	return solution, nil
}

func (s *strategy) solve(ctx context.Context, bare bool) Solution {
	// Fractions are optional, so they have an allowance of their own.
	fractions := func(steps int64) *budget.Meter {
		return budget.NewMeter(ctx, budget.New(budget.Limits{Steps: 1 + min(steps, s.meter.Left()/2)}))
	}
	kept := s.kept()
	if s.choosers == plan.BothSides {
		d := newDuel(s.world)
		d.spellOut()
		d.solve(fractions(300_000_000))
		s.solved = d
	} else {
		alone := &solo{beliefs: newBeliefs(s.world)}
		alone.solve(fractions(1_000_000_000))
		s.solved = alone
	}

	value, bound, exact := s.result()
	if kept != nil {
		share, _ := kept.Float64()
		if value, bound = value/share, (bound+0x1p-50*math.Abs(value))/share; exact != nil {
			exact = new(big.Rat).Quo(exact, kept)
		}
	}
	found := &best.Solution{Value: s.signed(value), Exact: s.signedFraction(exact), Given: kept, Strategy: s, Coach: coach{s}}
	if exact == nil {
		if found.Bound = bound; !(bound <= wantedBound*max(1, math.Abs(value))) {
			budget.Must(errUnproven)
		}
		if s.Goal().YesNo {
			found.Value = min(max(found.Value, 0), 1)
		}
	}
	if !bare {
		const fewSituations = 20_000
		found.Advice = s.advise()
		found.Large = found.Advice.Situations > fewSituations
	}
	solution := Solution{Solution: found, Plan: s.Following(s), Rounded: s.rounded}
	if s.choosers != plan.BothSides {
		solution.Wayward = s.Following(wayward{s})
	}
	return solution
}
