package chain

import (
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/chain/markov"
)

// This file answers a question about a number that has no end of values by way of another, whose states are few.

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

// compared returns the game that asks `x op limit` in place of a question, and whether a short look found all its states.
func compared(m *budget.Meter, p *plan.Plan, ask *plan.Ask, x plan.Number, op plan.Op, limit int64) (g *game, complete bool) {
	test, asking, facts := *ask, *p, *x.About()
	facts.Value = plan.Range{Max: 1}
	test.Value = &plan.Binary{Facts: facts, Op: op, X: x, Y: plan.NewConst(ask.Span, limit)}
	asking.Steps = append(slices.Clone(p.Steps[:slices.Index(p.Steps, plan.Step(ask))]), &test)
	g = newGame(m, &asking, &test, compile.Options{Unroll: true})
	return g, !g.program.Hoards && g.explore(patience/10) && !g.machine.Truncated
}
