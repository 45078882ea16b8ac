// Package best works out best play for a plan with choices: what the goal is worth, a
// strategy for the evaluators to follow, the value of every option for a coach, and advice for a reader.
//
// Package compile makes the plan a model.Model, whose rewards add up to the goal, or to its negative if that is to be minimized.
// Most games are then listed (listed.go): spelled out as one graph, which package decision solves, in fractions if it can.
//
// A large game may be staged instead (stage.go). A Yahtzee card has 8,191 sets of open boxes, and each starts a
// turn of about 1,700 states. But the rolls of a turn never look at the card: they only carry it along. So the graph of one turn is
// built once (sheet.go), and is solved again for each card, with other values at its leaves, where a box is filled. Only the 8,191
// values between turns are kept (staged.go), and the rest are worked out again when they are asked for (staged_answers.go).
// Stages are found from which statements touch which names, so nothing here knows one game from another.
//
// Turns may lead round to each other, as they do in Pig when both players roll a 1. They are then iterated together, and a bound
// is proven. Stages give no fractions, so a game that proves small enough is listed after all, as is one whose stages will not do.
//
// A game may also have no value, or too many states. Then the program's author is told why, in its own terms (faults.go, growth.go).
//
// Package secret solves games in which a chooser does not see everything. It shares the Solver (solver.go), which keeps
// the budget and makes a Solution of a strategy, and the Game (game.go), which values options and puts them into words.
package best

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// Limits cap the work on one plan.
type Limits struct {
	Steps int64 // counted as the exact engine counts them; 0 means no cap
	Bytes int64 // of memory; 0 means 2 GiB

	// Bare leaves out what playing a game does not need: Advice, and fractions where decimals are proven.
	Bare bool

	// Progress, if set, is told the steps taken and the situations found so far, many times a second.
	Progress func(steps, situations int64)
}

// A Solution is best play and what it is worth. Goroutines may share it.
type Solution struct {
	Amount          // the goal's chance or mean; its Bound is 0 if it is Exact
	Given  *big.Rat // the share of trials that the givens above the goal keep, or nil if there are none
	Steps  int64    // that the work took
	Bytes  int64    // that the solution holds
	Advice *advice.Advice

	Plan    *plan.Plan // follows best play, a Strategy; it may have more steps than the program
	Large   bool       // best play comes to too many states for the exact engine to follow it quickly
	Rounded bool       // it draws lots, with shares that are only near the best

	// Wayward is set for one chooser with secrets. It is Plan with every tie broken by lot, at odds of no
	// pattern. So a question that rests on how ties are broken all but surely has another answer there.
	Wayward *plan.Plan

	game *Game
}

// An Amount is a value with a proven bound on its error, and the same as a fraction unless that was too long to work out.
type Amount struct {
	Value, Bound float64
	Exact        *big.Rat
}

// within reports whether the bound is at most a tolerance, which is relative to the value if that is over 1.
func (a Amount) within(tolerance float64) bool {
	return a.Bound <= tolerance*max(1, math.Abs(a.Value))
}

// over returns a divided by b, which is positive.
func (a Amount) over(b Amount) Amount {
	if a.Exact != nil && b.Exact != nil {
		return Exactly(new(big.Rat).Quo(a.Exact, b.Exact))
	}
	value := a.Value / b.Value
	bound := (a.Bound + math.Abs(value)*b.Bound) / max(0, b.Value-b.Bound)
	return Amount{Value: value, Bound: bound + decision.Rounding(1, math.Abs(value)+bound)}
}

// Exactly returns a fraction as an amount.
func Exactly(x *big.Rat) Amount {
	value, _ := x.Float64()
	return Amount{Value: value, Exact: x}
}

// wantedBound is the tolerance for a goal that is not a fraction.
const wantedBound = 1e-9

// Solve works out best play for p, which must have a goal. Its errors are
// a *syntax.Error for a fault of the program, a *TooManyError, and ctx.Err().
func Solve(ctx context.Context, p *plan.Plan, limits Limits) (*Solution, error) {
	return NewSolver(ctx, p, limits).solve()
}

func (s *Solver) solve() (solution *Solution, err error) {
	err = s.run(func() {
		var best solved
		var start Amount
		if !s.listing.explore(s.tuning.listedEdges / 16) {
			best, start = s.inStages()
		}
		if best == nil {
			best, start = s.asOneGraph()
		}
		solution = s.Conclude(s.following(best), start, wantedBound)
		if !s.limits.Bare {
			solution.Large = best.followed() >= s.tuning.listedEdges*4/5
			solution.Advice = (&adviser{s.listing, best, start}).advise()
		}
		s.Close(solution, int64(best.bytes()))
	})
	if err != nil {
		return nil, err
	}
	return solution, nil
}

// inStages solves the game in stages. It returns nil if it has none that will do, or if a listing may well give fractions.
func (s *Solver) inStages() (solved, Amount) {
	for ofLoops := true; ; ofLoops = false {
		release := s.Meter.Scope()
		stages := findStages(s.Game, s.Meter, s.tuning.stageEdges, ofLoops)
		var start Amount
		err := errNotStaged
		if len(stages) > 0 {
			s.staged = newStaged(s.Game, s.Meter, stages)
			err = budget.Catch(func() { start = s.staged.solve() })
		}
		if !errors.Is(err, errNotStaged) {
			if budget.Must(err); s.limits.Bare || !s.mayGiveFractions() {
				return s.staged, start
			}
		}
		release()
		hasLoops := slices.ContainsFunc(stages, func(s *stage) bool { return len(s.carried) < len(s.entry.Live) })
		if s.staged = nil; err == nil || !hasLoops {
			return nil, Amount{}
		}
	}
}

// mayGiveFractions reports whether the staged game is small enough to list, and best play comes to few enough of its states.
func (s *Solver) mayGiveFractions() bool {
	const edgeBytes, edgeSteps = 24, 200
	edges, most := s.staged.followed(), s.tuning.listedEdges
	few := edges < 4*most && s.staged.reach < most/10
	if s.staged.round != nil {
		few = s.staged.reach < most/10 || !s.staged.cyclic
	}
	return edges < most || few &&
		int64(edgeBytes*edges) < cmp.Or(s.limits.Bytes, budget.DefaultBytes)/2 && int64(edgeSteps*edges) < s.Meter.Left()/2
}
