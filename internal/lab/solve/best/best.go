// Package best works out best play for a plan with choices: what the goal is worth, a
// strategy for the evaluators to follow, the value of every option for a coach, and advice for a reader.
//
// Package compile makes the plan a model.Model, whose rewards add up to the goal, or to its negative if that is to be minimized.
// Most games are then listed (listed.go): spelled out as one graph, which package decision solves, in fractions if it can.
//
// A large game may be staged instead (stage.go). A Yahtzee card has 8,191 sets of open boxes, and each starts a
// turn of about 1,700 states. But the rolls of a turn never look at the card: they only carry it along. So the graph of one turn is
// built once, and is solved again for each card, with other values at its leaves, where a box is filled. Only the 8,191 values
// between turns are kept (staged.go), and the rest are worked out again when they are asked for (staged_answers.go).
// Stages are found from which statements touch which names, so nothing here knows one game from another. Where one loop serves both
// players, a stage is the passes between two changes of the scores (round.go).
//
// Turns may lead round to each other, as they do in Pig when both players roll a 1. They are then iterated together, and a bound
// is proven. Stages give no fractions, so a game that proves small enough is listed after all, as is one whose stages will not do.
//
// A game may also have no value, or too many states. Then the program's author is told why, in its own terms (faults.go, growth.go).
package best

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"
	"runtime/debug"
	"slices"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best/decision"
	"example.com/fluke/internal/lab/syntax"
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
	Value float64  // the goal's chance or mean
	Exact *big.Rat // Value as a fraction, or nil if that was too long to work out
	Bound float64  // Value is proven to be this near the truth; 0 if Exact is set
	Given *big.Rat // the share of trials that the givens above the goal keep, or nil if there are none
	Steps int64    // that the work took
	Bytes int64    // that the solution holds

	// Large says that Strategy comes to too many states for the exact engine to follow it quickly.
	Large bool

	Strategy plan.Strategy
	Advice   *advice.Advice
	Coach
}

// Solve works out best play for p, which must have a goal. Its errors are
// a *syntax.Error for a fault of the program, a *TooManyError, and ctx.Err().
func Solve(ctx context.Context, p *plan.Plan, limits Limits) (*Solution, error) {
	return solve(ctx, p, limits, usual)
}

// A tuning says when one method gives way to another. Only tests change it.
type tuning struct {
	listedEdges   int   // the size of graph from which a game is staged if it can be
	stageEdges    int   // the size from which a stage is worth sharing
	fractionSteps int64 // what fractions may cost where decimals would do
}

var usual = tuning{listedEdges: 2_500_000, stageEdges: 100, fractionSteps: 1_000_000_000}

// A solver is one call of Solve. Its methods halt on a fault or a limit.
type solver struct {
	ctx       context.Context
	limits    Limits
	tuning    tuning
	allowance *budget.Budget
	meter     *budget.Meter

	game    *game
	listing *listing
	staged  *staged // nil unless the game is staged
}

func solve(ctx context.Context, p *plan.Plan, limits Limits, t tuning) (solution *Solution, err error) {
	s := &solver{ctx: ctx, limits: limits, tuning: t, game: newGame(p, p.Goal(), false)}
	// A meter leaves half of its memory to the garbage collector. Graphs make little garbage, so they may have most of it.
	s.allowance = budget.New(budget.Limits{Steps: limits.Steps, Bytes: cmp.Or(limits.Bytes, budget.DefaultBytes) * 8 / 5, Progress: s.report})
	s.meter = budget.NewMeter(ctx, s.allowance)
	if err := s.run(func() { solution = s.solve() }); err != nil {
		return nil, err
	}
	return solution, nil
}

// A Whole is a game that is spelled out, for a solver of another kind.
type Whole struct {
	*model.Explorer
	Program *compile.Program
	Pools   *run.Pools
	Machine *compile.Machine
}

// Explore spells out the whole game of p on a meter. Its errors are those of Solve.
func Explore(ctx context.Context, m *budget.Meter, p *plan.Plan) (*Whole, error) {
	s := &solver{ctx: ctx, tuning: usual, meter: m, game: newGame(p, p.Goal(), false)}
	err := s.run(func() {
		s.listing = newListing(s.game, m)
		s.listing.finish(ctx)
	})
	if err != nil {
		return nil, err
	}
	return &Whole{s.listing.Explorer, s.game.program, s.game.pools, s.listing.machine}, nil
}

// run does some work on the game, and returns what halted it in the terms of the program.
func (s *solver) run(work func()) error {
	p, err := s.game.plan, attempt(work)
	if errors.Is(err, errEndlessRoll) {
		// Taken one die at a time, it may yet make few states. If it makes many, the roll is the likely cause.
		if s.game = newGame(p, p.Goal(), true); !s.game.program.Hoards && listsWithin(s.ctx, s.game, s.tuning.listedEdges) {
			err = attempt(work)
		}
	}
	if err == nil {
		err = faultElsewhere(s.ctx, p)
	}
	return cmp.Or(s.ctx.Err(), s.explain(err))
}

// listsWithin reports whether a game has at most so many edges, or else a fault among them.
func listsWithin(ctx context.Context, g *game, edges int) (small bool) {
	meter := budget.NewMeter(ctx, budget.New(budget.Limits{Steps: 200 * int64(edges)}))
	_, isFault := errors.AsType[*syntax.Error](attempt(func() { small = newListing(g, meter).explore(edges) }))
	return small || isFault
}

// attempt runs work, and returns the fault or the limit that halted it.
func attempt(work func()) (err error) {
	defer run.Catch(&err)
	return budget.Catch(work)
}

// unlimited returns a meter for work that has been done once already.
func unlimited() *budget.Meter {
	return budget.NewMeter(context.Background(), budget.New(budget.Limits{Bytes: 1 << 60}))
}

// wantedBound is the most that a goal which is not a fraction may be off by, relative to its size if that is over 1.
const wantedBound = 1e-9

// errUnproven halts a game for which neither fractions nor a bound can be had.
var errUnproven = errors.New("no bound can be proven")

func (s *solver) solve() *Solution {
	s.listing, s.staged = newListing(s.game, s.meter), nil
	var best solved
	var start amount
	if !s.listing.explore(s.tuning.listedEdges / 16) {
		best, start = s.stage()
	}
	if best == nil {
		best, start = s.list()
	}

	strategy := newStrategy(s.game, best)
	solution := &Solution{Strategy: strategy, Coach: coach{strategy}}
	if !s.limits.Bare {
		solution.Large = best.followed() >= s.tuning.listedEdges*4/5
		solution.Advice = (&adviser{s.game, best, s.listing, start}).advise()
	}
	if given := s.game.lastGiven(); given != nil {
		share := s.givenShare()
		if share.value == 0 {
			budget.Must(given.NeverHolds())
		}
		start, solution.Given = start.over(share), cmp.Or(share.exact, new(big.Rat).SetFloat64(share.value))
	}
	solution.Value, solution.Exact = s.game.signed(start.value), s.game.signedFraction(start.exact)
	if start.exact == nil {
		if solution.Bound = start.bound; !(start.bound <= wantedBound*max(1, math.Abs(start.value))) {
			budget.Must(errUnproven)
		}
		if s.game.goal.YesNo {
			solution.Value = min(max(solution.Value, 0), 1)
		}
	}
	solution.Steps, solution.Bytes = s.allowance.Spent(), int64(best.bytes())+s.game.pools.Bytes()
	return solution
}

// stage solves the game in stages. It returns nil if it has none that will do, or if a listing may well give fractions.
func (s *solver) stage() (solved, amount) {
	for ofLoops := true; ; ofLoops = false {
		release := s.meter.Scope()
		stages := findStages(s.game, s.meter, s.tuning.stageEdges, ofLoops)
		var start amount
		err := errNotStaged
		if len(stages) > 0 {
			s.staged = newStaged(s.game, s.meter, stages)
			err = attempt(func() { start = s.staged.solve() })
		}
		if !errors.Is(err, errNotStaged) {
			if budget.Must(err); s.limits.Bare || !s.mayGiveFractions() {
				return s.staged, start
			}
		}
		release()
		hasLoops := slices.ContainsFunc(stages, func(s *stage) bool { return len(s.carried) < len(s.entry.Live) })
		if s.staged = nil; err == nil || !hasLoops {
			return nil, amount{}
		}
	}
}

// mayGiveFractions reports whether the staged game is small enough to list, and best play comes to few enough of its states.
func (s *solver) mayGiveFractions() bool {
	const edgeBytes, edgeSteps = 24, 200
	edges, most := s.staged.followed(), s.tuning.listedEdges
	few := edges < 4*most && s.staged.reach < most/10
	if s.staged.round != nil {
		few = s.staged.reach < most/10 || !s.staged.cyclic
	}
	return edges < most || few &&
		int64(edgeBytes*edges) < cmp.Or(s.limits.Bytes, budget.DefaultBytes)/2 && int64(edgeSteps*edges) < s.meter.Left()/2
}

// list spells out the whole game, and solves its graph.
func (s *solver) list() (solved, amount) {
	l := s.listing
	l.finish(s.ctx)
	for _, p := range s.game.program.Points {
		if p.Kind != compile.Choice {
			l.States.Unindex(p.Index)
		}
	}
	l.freeGarbage()
	solution, err := decision.Solve(s.meter, l.Graph, 0)
	budget.Must(err)
	if l.freeGarbage(); !s.limits.Bare {
		solution.Visits()
		l.freeGarbage()
	}
	start := s.refine(solution, []int32{0})

	// Advice ranks all the options of some states, even those that best play passes over.
	best := &listed{listing: l, solution: solution, doomed: map[int32]bool{}}
	if start.exact != nil && !s.limits.Bare {
		s.refine(solution, best.ranked())
	}
	solution.Trim()
	l.freeGarbage()
	return best, start
}

// freeGarbage lets the next pass over a large graph have the memory that the last has done with.
// The garbage collector would wait until the heap had doubled.
func (l *listing) freeGarbage() {
	if l.Len() > 1<<19 {
		debug.FreeOSMemory()
	}
}

// refine tries for fractions at some roots, and returns the value of the start.
func (s *solver) refine(solution *decision.Solution, roots []int32) amount {
	allowed := min(s.tuning.fractionSteps, s.meter.Left()/2)
	if value, bound := solution.Value(0); !(bound <= wantedBound/4*math.Abs(value)) && bound > 1e-200 {
		allowed = min(20*s.tuning.fractionSteps, s.meter.Left()/2) // Decimals may not do.
	} else if s.limits.Bare {
		return amount{value: value, bound: bound}
	}
	before := s.allowance.Spent()
	allowance := budget.New(budget.Limits{
		Steps: allowed + 1, Bytes: s.limits.Bytes / 4, Progress: func(steps int64) { s.report(before + steps) },
	})
	err := budget.Catch(func() { budget.Must(solution.Refine(budget.NewMeter(s.ctx, allowance), roots)) })
	if !errors.Is(err, budget.ErrTooLong) && !errors.Is(err, budget.ErrTooBig) {
		budget.Must(err)
	}
	// Fractions are optional, so those of one row must not use up the steps that the next needs.
	s.meter.Spend(int(min(allowance.Spent(), before)))
	value, bound := solution.Value(0)
	return amount{value, bound, solution.Fraction(0)}
}

// givenShare returns the chance of passing the givens, which is that of coming to a choice or to the end.
func (s *solver) givenShare() amount {
	points := s.game.program.Points
	passed := func(point int) bool { return points[point].Kind == compile.Choice || points[point].Kind == compile.End }
	e := model.NewExplorer(s.meter, until{s.game.program.NewMachine(s.meter, s.game.pools), passed}, s.game.program.Start.Index, nil)
	e.Explore(nil)
	end := e.Len()
	e.Grow(end + 1)
	for n := range end {
		if passed(e.States.Point(n)) {
			e.SetRow(n, model.Certain, []int32{end}, []int64{1})
		} else if row := e.Row(n); row.Rewards != nil {
			e.SetRow(n, row.Fan, slices.Clone(row.To), nil)
		}
	}
	solution, err := decision.Solve(s.meter, e.Graph, 0)
	budget.Must(err)
	return s.refine(solution, []int32{0})
}

// until is a model in which the game is over at some more points.
type until struct {
	model.Model
	over func(point int) bool
}

func (u until) Expand(point int, in *model.Batch, out *model.Moves) {
	if !u.over(point) {
		u.Model.Expand(point, in, out)
		return
	}
	for range in.Len {
		out.Branch(model.Absorbing)
	}
}

// report tells Limits.Progress how far the work has come.
func (s *solver) report(steps int64) {
	if s.limits.Progress != nil {
		s.limits.Progress(steps, s.found())
	}
}

// found returns how many situations have been found: the states of the choices, or if there are none yet then all.
func (s *solver) found() (situations int64) {
	if s.listing == nil {
		return 0
	}
	var staged int64
	for _, p := range s.game.choices {
		if situations += int64(s.listing.States.Count(p.Index)); s.staged != nil {
			staged += s.staged.counts[p.Index]
		}
	}
	return max(cmp.Or(situations, int64(s.listing.Len())), staged)
}

// An amount is a value with a proven bound on its error, and the exact value too unless that is nil.
type amount struct {
	value, bound float64
	exact        *big.Rat
}

// over returns a divided by b, which is positive.
func (a amount) over(b amount) amount {
	if a.exact != nil && b.exact != nil {
		exact := new(big.Rat).Quo(a.exact, b.exact)
		value, _ := exact.Float64()
		return amount{value: value, exact: exact}
	}
	value := a.value / b.value
	bound := (a.bound + math.Abs(value)*b.bound) / max(0, b.value-b.bound)
	return amount{value: value, bound: bound + decision.Rounding(1, math.Abs(value)+bound)}
}
