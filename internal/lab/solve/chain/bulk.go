package chain

import (
	"math"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/chain/markov"
)

// A Bulk is a range that a number leaves with a chance of at most Rest, whether or not the trial counts.
type Bulk struct {
	plan.Range
	Rest float64
}

// Doubt returns that of a share of the trials that count, whose values are unresolved.
func (b Bulk) Doubt(moments dist.Moments, unresolved, kept float64, possible plan.Range) dist.Doubt {
	return moments.Unresolved(unresolved, b.Intersect(possible)).Plus(moments.Unresolved(b.Rest/kept, possible))
}

// BulkOf bounds a formula such as `sum(t) * size(t)`. Its terms have too many values together to be followed far,
// but each alone mostly has a small chain, which can be followed until what is left is negligible.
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
		alone := bulkAlone(m, p, steps, x.(plan.Number))
		bulk.Rest += alone.Rest
		return r.Intersect(alone.Range)
	}
	bulk.Range = plan.Everything
	steps := slices.DeleteFunc(stepsAbove(p, ask), isGiven)
	// A fault here is none of the program's, whose givens and branches may keep clear of it.
	_ = budget.Catch(func() { m.Try(min(4*patience, m.Left()/4), func() { bulk.Range = of(steps, ask.Value) }) })
	return bulk
}

// bulkAlone returns that of x after some steps, from the game that asks for nothing else.
func bulkAlone(m *budget.Meter, p *plan.Plan, steps []plan.Step, x plan.Number) Bulk {
	const least = negligible * tail
	g := gameOf(m, p, steps, x, compile.Options{Unroll: true})
	defer g.free()
	g.explore(patience / 4)
	c, estimate := g.chain(), g.chain().Approximate()
	bulk := Bulk{plan.Range{Min: math.MaxInt64, Max: math.MinInt64}, estimate.LetGo}
	for state := range c.Len() {
		if chance := estimate.Visits[state]; g.isOpen(c, state) || g.counts(state) && chance.Value < least {
			bulk.Rest += chance.Value + chance.Error
		} else if g.counts(state) && !g.program.Counted {
			bulk.Range = bulk.Union(plan.Only(g.States.Values(state, nil)[0]))
		}
	}
	if bulk.Rest > negligible {
		return Bulk{Range: plan.Everything}
	}
	if !g.program.Counted {
		return bulk
	}
	tally := func() {
		letGo, _ := c.Tally(least, nil, func(ending markov.Ending, _ markov.Float) { bulk.Range = bulk.Union(plan.Only(ending.Reward)) })
		bulk.Rest += letGo
	}
	if c.Passes(estimate) < longish && m.Try(patience, tally) {
		return bulk
	}
	const k, beyondReach = 120, 1e-52 // e^-k is less
	if reach := c.Reach(k); reach < 1<<62 {
		return Bulk{plan.Range{Min: -int64(reach), Max: int64(reach)}, bulk.Rest + beyondReach}
	}
	return Bulk{Range: plan.Everything}
}
