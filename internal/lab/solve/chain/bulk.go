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
	steps := slices.DeleteFunc(stepsAbove(p, ask), isGiven)
	// A fault here is none of the program's, whose givens and branches may keep clear of it.
	_ = budget.Catch(func() { m.Try(min(4*patience, m.Left()/4), func() { bulk.Range = of(steps, ask.Value) }) })
	return bulk
}

// counterBulk returns that of x after some steps, which holds everything unless x is the total reward of a small chain.
func counterBulk(m *budget.Meter, p *plan.Plan, steps []plan.Step, x plan.Number) Bulk {
	g := gameOf(m, p, steps, x, compile.Options{Unroll: true})
	defer g.free()
	if !g.program.Counted || g.program.Hoards || !g.explore(patience/2) || g.machine.Truncated {
		return Bulk{Range: plan.Everything}
	}
	if c := g.chain(); c.Passes(c.Approximate()) >= longish { // following it would take too long
		const k, rest = 120, 1e-52 // e^-k is less
		if reach := c.Reach(k); reach < 1<<62 {
			return Bulk{plan.Range{Min: -int64(reach), Max: int64(reach)}, rest}
		}
	}
	seen := plan.Range{Min: math.MaxInt64, Max: math.MinInt64}
	rest, _ := g.chain().Tally(negligible*tail, nil, func(ending markov.Ending, _ markov.Float) { seen = seen.Union(plan.Only(ending.Reward)) })
	return Bulk{seen, rest}
}
