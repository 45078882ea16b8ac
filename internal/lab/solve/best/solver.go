package best

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"
	"runtime/debug"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best/decision"
	"example.com/fluke/internal/lab/syntax"
)

// A Solver is the work on one plan, as far as that is the same with secrets and without. Its methods halt on a fault or a limit.
type Solver struct {
	*Game
	Meter *budget.Meter

	ctx    context.Context
	limits Limits
	tuning tuning
	total  *budget.Budget

	listing *Listing
	staged  *staged // nil unless the game is staged
}

// A tuning says when one method gives way to another. Only tests change it.
type tuning struct {
	listedEdges   int   // the size of graph from which a game is staged if it can be
	stageEdges    int   // the size from which a stage is worth sharing
	fractionSteps int64 // what fractions may cost where decimals would do
}

var usual = tuning{listedEdges: 2_500_000, stageEdges: 100, fractionSteps: 1_000_000_000}

// NewSolver compiles p, which must have a goal.
func NewSolver(ctx context.Context, p *plan.Plan, limits Limits) *Solver {
	s := &Solver{Game: newGame(p, p.Goal(), false), ctx: ctx, limits: limits, tuning: usual}
	// A meter leaves half of its memory to the garbage collector. Graphs make little garbage, so they may have most of it.
	s.total = budget.New(budget.Limits{Steps: limits.Steps, Bytes: cmp.Or(limits.Bytes, budget.DefaultBytes) * 8 / 5, Progress: s.report})
	s.Meter = budget.NewMeter(ctx, s.total)
	return s
}

// List spells out the whole game. Its errors are those of Solve.
func (s *Solver) List() (*Listing, error) {
	err := s.run(func() { s.listing.finish(s.ctx) })
	return s.listing, err
}

// run starts a listing and does some work on it. It returns what halted that, in the terms of the program.
func (s *Solver) run(work func()) error {
	start := func() {
		s.listing, s.staged = newListing(s.Game, s.Meter), nil
		work()
	}
	err := budget.Catch(start)
	if errors.Is(err, errEndlessRoll) {
		// Taken one die at a time, it may yet make few states. If it makes many, the roll is the likely cause.
		if s.Game = newGame(s.plan, s.goal, true); !s.Program.Hoards && s.listsQuickly() {
			err = budget.Catch(start)
		}
	}
	if err == nil {
		err = faultElsewhere(s.ctx, s.plan)
	}
	return cmp.Or(s.ctx.Err(), s.explain(err))
}

// listsQuickly reports whether the game is small enough that it need not be staged, or else soon shows a fault.
func (s *Solver) listsQuickly() (small bool) {
	edges := s.tuning.listedEdges
	meter := budget.NewMeter(s.ctx, budget.New(budget.Limits{Steps: 200 * int64(edges)}))
	_, isFault := errors.AsType[*syntax.Error](budget.Catch(func() { small = newListing(s.Game, meter).explore(edges) }))
	return small || isFault
}

// unlimited returns a meter for work that has been done once already.
func unlimited() *budget.Meter {
	return budget.NewMeter(context.Background(), budget.New(budget.Limits{Bytes: 1 << 60}))
}

// Decide solves a whole graph, and returns the value of its start. If that comes out as a fraction and there is to be advice,
// it also tries for fractions at the states that ranked returns, as a ranking shows options that best play passes over.
func (s *Solver) Decide(g *model.Graph, ranked func(*decision.Solution) []int32) (*decision.Solution, Amount) {
	solution, err := decision.Solve(s.Meter, g, 0)
	budget.Must(err)
	if freeGarbage(g); !s.limits.Bare {
		solution.Visits()
		freeGarbage(g)
	}
	start := s.refine(solution, []int32{0})
	if start.Exact != nil && !s.limits.Bare && ranked != nil {
		s.refine(solution, slices.DeleteFunc(ranked(solution), func(n int32) bool { return !solution.Playable(n) }))
	}
	solution.Trim()
	freeGarbage(g)
	return solution, start
}

// freeGarbage lets the next pass over a large graph have the memory that the last has done with.
// The garbage collector would wait until the heap had doubled.
func freeGarbage(g *model.Graph) {
	if g.Len() > 1<<19 {
		debug.FreeOSMemory()
	}
}

// Allowance returns a meter for work that is optional, as fractions are. It has so many steps, or half of those that are left.
func (s *Solver) Allowance(steps int64) *budget.Meter {
	before := s.total.Spent()
	return budget.NewMeter(s.ctx, budget.New(budget.Limits{
		Steps: 1 + min(steps, s.Meter.Left()/2), Bytes: s.limits.Bytes / 4, Progress: func(steps int64) { s.report(before + steps) },
	}))
}

// Affords does some work on an Allowance, and reports whether that was enough.
func Affords(work func()) bool {
	err := budget.Catch(work)
	if !errors.Is(err, budget.ErrTooLong) && !errors.Is(err, budget.ErrTooBig) {
		budget.Must(err)
	}
	return err == nil
}

// refine tries for fractions at some roots, and returns the value of the start.
func (s *Solver) refine(solution *decision.Solution, roots []int32) Amount {
	steps := s.tuning.fractionSteps
	if value, bound := solution.Value(0); !(bound <= wantedBound/4*math.Abs(value)) && bound > 1e-200 {
		steps *= 20 // Decimals may not do.
	} else if s.limits.Bare {
		return Amount{Value: value, Bound: bound}
	}
	meter := s.Allowance(steps)
	allowed := meter.Left()
	Affords(func() { budget.Must(solution.Refine(meter, roots)) })
	// Fractions are optional, so those of one row must not use up the steps that the next needs.
	s.Meter.Spend(int(min(allowed-meter.Left(), s.total.Spent())))
	value, bound := solution.Value(0)
	return Amount{value, bound, solution.Fraction(0)}
}

// ErrUnproven halts a game for which neither fractions nor a bound can be had.
var ErrUnproven = errors.New("no bound can be proven")

// Conclude returns the solution for a plan whose Strategy earns the rewards. Unless the goal
// is then a fraction, it must be proven to within a tolerance, which is relative to its size if that is over 1.
func (s *Solver) Conclude(played *plan.Plan, rewards Amount, tolerance float64) *Solution {
	solution := &Solution{Plan: played, game: s.Game}
	if given := s.lastGiven(); given != nil {
		share := s.givenShare()
		if share.Value == 0 {
			budget.Must(given.NeverHolds())
		}
		rewards, solution.Given = rewards.over(share), cmp.Or(share.Exact, new(big.Rat).SetFloat64(share.Value))
	}
	solution.Value, solution.Exact = s.Signed(rewards.Value), s.signedFraction(rewards.Exact)
	if rewards.Exact == nil {
		if solution.Bound = rewards.Bound; !rewards.within(tolerance) {
			budget.Must(ErrUnproven)
		}
		if s.goal.YesNo {
			solution.Value = min(max(solution.Value, 0), 1)
		}
	}
	return solution
}

// Close notes in a solution what it has cost, given the bytes that it holds besides pools. The solution
// outlasts the context and the limits, and what is left to work out has been done once already, so the Meter then has neither.
func (s *Solver) Close(solution *Solution, bytes int64) {
	solution.Steps, solution.Bytes, s.Meter = s.total.Spent(), bytes+s.Pools.Bytes(), unlimited()
}

// givenShare returns the chance of passing the givens, which is that of coming to a choice or to the end.
func (s *Solver) givenShare() Amount {
	passed := func(point int) bool {
		p := s.Program.Points[point]
		return p.Kind == compile.Choice && !p.Choose.Look || p.Kind == compile.End
	}
	e := model.NewExplorer(s.Meter, until{s.Program.NewMachine(s.Meter, s.Pools), passed}, s.Program.Start.Index, nil)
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
	_, share := s.Decide(e.Graph, nil)
	return share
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
func (s *Solver) report(steps int64) {
	if s.limits.Progress != nil {
		s.limits.Progress(steps, s.found())
	}
}

// found returns how many situations have been found: the states of the choices, or if there are none yet then all.
func (s *Solver) found() (situations int64) {
	if s.listing == nil {
		return 0
	}
	var staged int64
	for _, p := range s.choices {
		if situations += int64(s.listing.States.Count(p.Index)); s.staged != nil {
			staged += s.staged.counts[p.Index]
		}
	}
	return max(cmp.Or(situations, int64(s.listing.Len())), staged)
}
