package chain

import (
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/chain/markov"
)

// This file learns about a number that has no end of values by way of other questions, whose states are few.

// inLaps is Solve for a long wait that is read through //, % or max. It returns nil unless counting laps leaves few states.
func inLaps(m *budget.Meter, p *plan.Plan, ask *plan.Ask) *Result {
	g := newGame(m, p, ask, compile.Options{Laps: true})
	defer g.free()
	if g.program.Laps && g.explore(min(4*patience, m.Left()/4)) && !g.machine.Truncated {
		return g.solve()
	}
	return nil
}

// cutShort returns the mean alone of `min(wait, limit)`, for a limit with too many values below it to list. Otherwise it is nil.
func cutShort(m *budget.Meter, p *plan.Plan, ask *plan.Ask) *Result {
	const far = 1 << 20
	least, ok := ask.Value.(*plan.Binary)
	if !ok || least.Op != plan.Min {
		return nil
	}
	for _, sides := range [][2]plan.Number{{least.X, least.Y}, {least.Y, least.X}} {
		limit, fixed := sides[1].(*plan.Const)
		if !fixed || limit.N < far {
			continue
		}
		g, complete := compared(m, p, ask, sides[0], plan.Lt, limit.N)
		defer g.free()
		if !complete || g.program.Test == nil || g.chain().Passes(g.chain().Approximate()) < markov.LongWait {
			return nil
		}
		if leap := g.chain().Leap(g.signs(g.chain()), m.Left()/2); leap != nil && leap.Shortfall != nil {
			return &Result{
				Mean: new(big.Rat).Sub(big.NewRat(limit.N, 1), leap.Shortfall), Kept: big.NewRat(1, 1), Possible: plan.Everything,
				Bound: markov.ShortfallError, Margins: dist.Margins{Mean: markov.ShortfallError},
			}
		}
	}
	return nil
}

// Never reports whether the value of a question is proven, within a few steps, not to compare so with a limit.
func Never(m *budget.Meter, p *plan.Plan, ask *plan.Ask, op plan.Op, limit int64) bool {
	g, complete := compared(m, p, ask, ask.Value, op, limit)
	defer g.free()
	if !complete {
		return false
	}
	result := g.certain()
	return result != nil && result.Outcomes[0][0] == 0
}

// compared is instead for the question `x op limit`.
func compared(m *budget.Meter, p *plan.Plan, ask *plan.Ask, x plan.Number, op plan.Op, limit int64) (g *game, complete bool) {
	facts := *x.About()
	facts.Value = plan.Range{Max: 1}
	return instead(m, p, stepsAbove(p, ask), &plan.Binary{Facts: facts, Op: op, X: x, Y: plan.NewConst(ask.Span, limit)})
}

func stepsAbove(p *plan.Plan, ask *plan.Ask) []plan.Step {
	return slices.Clone(p.Steps[:slices.Index(p.Steps, plan.Step(ask))])
}

// instead returns the game that asks for x after some steps of p, and whether a short look found all its states.
func instead(m *budget.Meter, p *plan.Plan, steps []plan.Step, x plan.Number) (g *game, complete bool) {
	ask, asking := &plan.Ask{Span: x.About().Span, Value: x, Kinds: []plan.Kind{plan.Numeric}}, *p
	asking.Steps = slices.Concat(steps, []plan.Step{ask})
	g = newGame(m, &asking, ask, compile.Options{Unroll: true})
	return g, !g.program.Hoards && g.explore(patience/10) && !g.machine.Truncated
}

// A Bulk is a range that a number leaves with a chance of at most Rest, whether or not the trial counts.
type Bulk struct {
	plan.Range
	Rest float64
}

// Doubt returns that of a share of the trials that count, whose values are unresolved.
func (b Bulk) Doubt(moments dist.Moments, unresolved, kept float64, possible plan.Range) dist.Doubt {
	within, beyond := moments.Unresolved(unresolved, b.Intersect(possible)), moments.Unresolved(b.Rest/kept, possible)
	return dist.Doubt{Mean: within.Mean + beyond.Mean, Square: within.Square + beyond.Square}
}

// BulkOf bounds a formula of counters, such as `sum(t) * size(t)`. Together they have too many values to follow far,
// but each alone is the reward of a small chain, and so can be followed until what is left is negligible.
func BulkOf(m *budget.Meter, p *plan.Plan, ask *plan.Ask) (bulk Bulk) {
	var of func(steps []plan.Step, x plan.Node) plan.Range
	of = func(steps []plan.Step, x plan.Node) plan.Range {
		const narrow = 1000
		m.Spend(budget.OutcomeCost + len(steps))
		r := x.About().Value
		if !r.Wider(narrow) {
			return r
		}
		switch x := x.(type) {
		case *plan.Binary:
			bounds, _ := x.Op.Bounds(of(steps, x.X), of(steps, x.Y))
			return r.Intersect(bounds)
		case *plan.Unary:
			bounds, _ := x.Op.Bounds(of(steps, x.X), plan.Range{})
			return r.Intersect(bounds)
		case *plan.If:
			return of(steps, x.Then).Union(of(steps, x.Else))
		case *plan.Let:
			return of(slices.Concat(steps, x.Steps), x.Value)
		case *plan.Ref:
			for i, step := range steps {
				if bind, ok := step.(*plan.Bind); ok && bind.Var == x.Var && !x.Var.Changes {
					return of(steps[:i], bind.Value)
				}
			}
		}
		alone := counterBulk(m, p, steps, x.(plan.Number))
		bulk.Rest += alone.Rest
		return r.Intersect(alone.Range)
	}
	bulk.Range = plan.Everything
	steps := slices.DeleteFunc(stepsAbove(p, ask), func(step plan.Step) bool { _, isGiven := step.(*plan.Given); return isGiven })
	// A fault here is none of the program's, whose givens and branches may keep clear of it.
	_ = budget.Catch(func() { m.Try(min(4*patience, m.Left()/4), func() { bulk.Range = of(steps, ask.Value) }) })
	return bulk
}

func counterBulk(m *budget.Meter, p *plan.Plan, steps []plan.Step, x plan.Number) Bulk {
	g, complete := instead(m, p, steps, x)
	defer g.free()
	if !complete || !g.program.Counted || g.machine.Overflow != nil {
		return Bulk{Range: plan.Everything}
	}
	seen := plan.Range{Min: math.MaxInt64, Max: math.MinInt64}
	rest, _ := g.chain().Tally(negligible*tail, nil, func(ending markov.Ending, _ markov.Float) { seen = seen.Union(plan.Only(ending.Reward)) })
	return Bulk{seen, rest}
}
