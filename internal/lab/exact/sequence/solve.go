package sequence

import (
	"math/big"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/exact/pool"
	"example.com/fluke/internal/lab/plan"
)

// InOrder returns the joint distribution of statistics of a fixed number of rolls.
func InOrder(env *pool.Env, src *lower.Source, stats []*lower.Stat) *dist.Dist {
	m := env.Meter
	g := newGraph(newFold(env, src, pool.DieOf(env, src).Reduced(m), stats), nil, 1)
	walk, total := g.chain.Walk(dist.One), m.Power(g.fold.die.Total, src.Count.N)
	for range src.Count.N {
		walk.Advance()
	}
	results := dist.NewMixture(m, len(stats))
	for _, state := range walk.Reached() {
		results.Add(g.fold.values(nil, g.tracked(state)), walk.Weight(state), dist.One)
	}
	return results.Finish(total, g.fold.die.Truncated)
}

// solve returns the exact chance of each exit of a complete graph that has no trap, or nil if that is too much work.
func (g *graph) solve() *dist.Dist {
	m := g.fold.env.Meter
	if rolls, _ := g.chain.LongestPath(); rolls > plan.MaxRolls {
		dist.Must(ErrLongWait)
	}
	solution := g.chain.Solve(m.Left() / 4 * 3)
	if solution == nil {
		return nil
	}
	results := dist.NewMixture(m, g.outcomeWidth())
	for i, exit := range solution.Ends {
		results.Add(g.outcome(exit), solution.Weights[i], dist.One)
	}
	return results.Finish(solution.Total, false).Reduced(m)
}

// approximate follows a loop's graph, which need not be finite, until nearly all weight has reached an exit.
func (g *graph) approximate() *dist.Dist {
	weights, total, ok := g.chain.Flow(g.progress)
	if !ok {
		dist.Must(g.loop.Loop.NeverStops())
	}
	results := dist.NewMixture(g.fold.env.Meter, g.outcomeWidth())
	for state := range weights {
		if weight := &weights[state]; g.isExit(state) && weight.Sign() != 0 {
			results.Add(g.outcome(state), weight, dist.One)
		}
	}
	return results.Finish(total, true)
}

// progress returns a number that no roll lowers.
func (g *graph) progress(state int) (progress int64) {
	tracked := g.tracked(state)
	for _, held := range g.fold.env.Hands.Sets(tracked[0]) {
		progress += held.Count
	}
	for i, r := range g.fold.stats {
		switch value := tracked[g.fold.starts[i]]; {
		case r.Kind == plan.Size && value > plan.MaxRolls:
			dist.Must(ErrLongWait)
		case r.Kind.Is(plan.NeverFalls) || r.Kind == plan.Sum && g.fold.die.Lowest() >= 0:
			progress += value
		}
	}
	return progress
}

// withRollCount returns the chance of each exit of a complete graph, with the number of
// rolls that it took in the given column. Keeping that number out of the states lets one
// small graph serve every roll. Only a graph with no cycle gives exact weights.
func (g *graph) withRollCount(column int) *dist.Dist {
	m, die := g.fold.env.Meter, g.fold.die
	longest, ends := g.chain.LongestPath()
	truncated := die.Truncated || !ends
	// Exact weights grow with each roll, and scale brings them to the denominator.
	// Truncated ones are rounded to the same denominator throughout.
	start, scale := dist.One, dist.One
	if truncated {
		start = new(big.Int).Lsh(dist.One, m.Precision())
	} else {
		scale = m.Power(die.Total, longest)
	}
	total, enough := m.Times(start, scale), new(big.Int).Rsh(start, uint(m.Depth))
	walk, results := g.chain.Walk(start), dist.NewMixture(m, g.outcomeWidth())
	var outcome []int64
	for rolls, left := int64(1), new(big.Int).Set(start); left.Cmp(enough) > 0; rolls++ {
		if rolls > plan.MaxRolls {
			dist.Must(ErrLongWait)
		}
		walk.Advance()
		m.Spend(len(walk.Reached())+1, 2*dist.LookupCost+4*dist.Words(scale))
		if truncated {
			walk.RoundDown(die.Total)
		} else {
			scale = new(big.Int).Quo(scale, die.Total)
		}
		left.SetUint64(0)
		for _, state := range walk.Reached() {
			if weight := walk.Weight(state); !g.isExit(state) {
				left.Add(left, weight)
			} else if weight.Sign() != 0 {
				outcome = append(outcome[:0], g.outcome(state)...)
				outcome[column] = rolls
				results.Add(outcome, weight, scale)
			}
		}
	}
	return results.Finish(total, truncated)
}
