package best

import (
	"context"
	"errors"
	"math"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// A solver is one call of Solve. Its methods halt on a fault or a limit.
type solver struct {
	limits Limits
	tuning tuning
	budget *dist.Budget
	meter  *dist.Meter

	game     *game
	explorer *explorer
	staged   *staged // nil unless the game is staged
}

// wantedBound is the most that a goal which is not a fraction may be off by, relative to its size if that is over 1.
const wantedBound = 1e-9

// errUnproven halts a game for which neither fractions nor a bound can be had.
var errUnproven = errors.New("no bound can be proven")

func (s *solver) solve(ctx context.Context) *Solution {
	s.explorer, s.staged = exploreAll(s.game, s.meter), nil
	var best solved
	var start amount
	if !s.explorer.explore(s.tuning.listedEdges) {
		best, start = s.stage(ctx)
	}
	if best == nil {
		if !s.explorer.explore(math.MaxInt32 / 2) {
			dist.Must(dist.ErrTooBig)
		}
		best, start = s.list(ctx)
	}

	strategy := newStrategy(s.game, best)
	solution := &Solution{
		Large: best.followed() >= s.tuning.listedEdges, Strategy: strategy, strategy: strategy,
		Advice: (&adviser{s.game, best, s.explorer, start}).advise(),
	}
	if given := s.game.lastGiven(); given != nil {
		share := s.givenShare(ctx)
		if share.value == 0 {
			dist.Must(given.NeverHolds())
		}
		start, solution.Given = start.over(share), share.fraction()
	}
	solution.Value, solution.Exact = s.game.signed(start.value), s.game.signedFraction(start.exact)
	if start.exact == nil {
		if solution.Bound = start.bound; !(start.bound <= wantedBound*max(1, math.Abs(start.value))) {
			dist.Must(errUnproven)
		}
		if s.game.goal.YesNo {
			solution.Value = min(max(solution.Value, 0), 1)
		}
	}
	solution.Steps, solution.Bytes = s.budget.Spent(), s.explorer.held+s.game.pools.Bytes()
	return solution
}

// stage solves the game in stages, or returns nil if it has none or has a cycle.
func (s *solver) stage(ctx context.Context) (solved, amount) {
	stages := findStages(s.game, s.meter)
	if len(stages) == 0 {
		return nil, amount{}
	}
	s.staged = newStaged(s.game, s.meter, stages)
	start, err := s.staged.solve(ctx, s.limits)
	if errors.Is(err, errTooDeep) {
		s.staged = nil
		return nil, amount{}
	}
	dist.Must(err)
	return s.staged, amount{estimate: start}
}

// list solves the explorer's graph.
func (s *solver) list(ctx context.Context) (solved, amount) {
	e := s.explorer
	solution, err := decision.Solve(s.meter, e.graph)
	dist.Must(err)
	start := s.refine(ctx, solution, []int32{decision.Start})

	// A choice with one situation has all its options ranked, even those that best play passes over.
	roots := []int32{decision.Start}
	for _, site := range e.sites {
		if n, lone := loneNode(site, solution); lone {
			to, _ := e.graph.From(n)
			for _, next := range append([]int32{n}, to...) {
				if solution.Playable(next) && solution.Fraction(next) == nil {
					roots = append(roots, next)
				}
			}
		}
	}
	if start.exact != nil && len(roots) > 1 {
		s.refine(ctx, solution, roots)
	}
	return newListed(e, solution), start
}

// loneNode returns the node of a choice that has just one playable situation.
func loneNode(s site, solution *decision.Solution) (node int32, lone bool) {
	if s.point.Kind != compile.Choice {
		return 0, false
	}
	for _, n := range s.nodes {
		if solution.Playable(n) {
			if lone {
				return 0, false
			}
			node, lone = n, true
		}
	}
	return node, lone
}

// refine tries for fractions at some roots, and returns the value of the start.
func (s *solver) refine(ctx context.Context, solution *decision.Solution, roots []int32) amount {
	allowed := min(s.tuning.fractionSteps, s.meter.Left()/2)
	if value, bound := solution.Value(decision.Start); !(bound <= wantedBound/4*math.Abs(value)) && bound > 1e-200 {
		allowed = min(20*s.tuning.fractionSteps, s.meter.Left()/2) // Decimals may not do.
	}
	before := s.budget.Spent()
	budget := dist.NewBudget(dist.Limits{
		Steps: allowed + 1, Bytes: s.limits.Bytes / 4, Progress: func(steps int64) { s.report(before + steps) },
	})
	err := dist.Catch(func() { dist.Must(solution.Refine(dist.NewMeter(ctx, budget), roots)) })
	if !errors.Is(err, dist.ErrTooLong) && !errors.Is(err, dist.ErrTooBig) {
		dist.Must(err)
	}
	// Fractions are optional, so those of one row must not use up the steps that the next needs.
	s.meter.Spend(int(min(budget.Spent(), before)))
	value, bound := solution.Value(decision.Start)
	return amount{estimate{value, bound}, solution.Fraction(decision.Start)}
}

// report tells Limits.Progress how far the work has come.
func (s *solver) report(steps int64) {
	if s.limits.Progress != nil {
		s.limits.Progress(steps, s.found())
	}
}

// found returns how many situations have been found: those of the choices, or if there are none yet then all.
func (s *solver) found() (situations int64) {
	if s.explorer == nil {
		return 0
	}
	var staged int64
	for _, site := range s.explorer.sites {
		if site.point.Kind == compile.Choice {
			if situations += int64(len(site.nodes)); s.staged != nil {
				staged += s.staged.count(site.point)
			}
		}
	}
	if situations == 0 {
		situations = int64(len(s.explorer.places)) - 1
	}
	return max(situations, staged)
}
