package chain

import (
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/chain/markov"
)

// This file proves the mean and the standard deviation of a number whose chances are only bounded.
// What is unresolved may be worth anything in the number's range, which at worst is all that fits 64 bits.

// negligible is a chance that moves neither figure, whatever it is worth.
const negligible = 1e-48

// tail is the chance below which a counter is usually followed no further.
const tail = 1e-18

// longish is the mean passes of a wait from which simulation does little better than a mean alone.
const longish = 1000

func (g *game) isNumber() bool { return g.ask.Value != nil && g.ask.Kinds[0].IsNumber() }

// addsUp reports whether the question is the total reward itself.
func (g *game) addsUp() bool { return g.isNumber() && g.program.Counted }

// sharpened explores further for so many steps, if that makes the result's mean or standard deviation known.
func (g *game) sharpened(result *Result, steps int64) *Result {
	g.meter.Try(steps, func() {
		for done := false; !done && !result.Margins.Known(); {
			done = g.exploreLikely(steps/4, negligible*1e-8)
			g.explore(0)
			if better := g.bounded(g.chain(), result.Bound); better != nil {
				result = better
			}
		}
	})
	if math.IsInf(result.Margins.Mean, 0) {
		if found, _ := meanByCases(g.meter, g.program.Plan, g.ask); found != nil {
			result.Mean, result.Margins.Mean = found.Mean, found.Margins.Mean
		}
	}
	return result
}

// mean returns the exact mean of a total in a complete game, and the share of trials that count. They are nil if they are not affordable.
func (g *game) mean() (mean, kept *big.Rat) {
	if !g.addsUp() || g.machine.Truncated {
		return nil, nil
	}
	c := g.chain()
	g.affordable(func(steps int64) {
		if solution := c.Solve(steps); solution != nil {
			mean, kept = solution.Mean, big.NewRat(1, 1)
			if weight := solution.Weights[slices.Index(solution.Ends, g.ends()[0])]; weight.Cmp(solution.Total) != 0 {
				mean.Quo(mean, kept.SetFrac(weight, solution.Total))
			}
		}
	})
	return mean, kept
}

// measure sets the margins of outcomes that are states.
func (g *game) measure(c *markov.Chain, found *outcomes, unresolved float64) {
	moments, kept := found.moments()
	var rounding dist.Doubt
	furthest := 0
	for i, chance := range found.chances {
		deviation := moments.Deviation(found.Outcomes[i][0])
		rounding.Allow(chance.Error/kept, deviation, moments.Variance)
		if math.Abs(deviation) > math.Abs(moments.Deviation(found.Outcomes[furthest][0])) {
			furthest = i
		}
	}
	// If the values go on past 64 bits, the last that fit must not matter either.
	if last := found.Outcomes[furthest][0]; g.machine.Overflow != nil && math.Abs(float64(last)) > 1<<32 {
		rounding.Allow(found.chances[furthest].Value/kept, moments.Deviation(last), 0)
	}
	found.Possible = g.possible(c)
	within := func(bulk Bulk) dist.Margins {
		return moments.Margins(bulk.Doubt(moments, unresolved/kept, kept, found.Possible).Plus(rounding))
	}
	if found.Margins = within(Bulk{Range: plan.Everything}); !found.Margins.Known() {
		found.Margins = within(g.bulk())
	}
}

// moments returns those of a number's chances, and their sum.
func (o *outcomes) moments() (moments dist.Moments, kept float64) {
	values, weights := make([]int64, len(o.chances)), make([]float64, len(o.chances))
	for i, chance := range o.chances {
		values[i], weights[i], kept = o.Outcomes[i][0], chance.Value, kept+chance.Value
	}
	return dist.MomentsOf(values, weights), kept
}

// total returns the bounded result of a question that is the total reward. A long wait gets its mean alone.
func (g *game) total(c *markov.Chain, estimate *markov.Estimate, unresolved float64) (result *Result) {
	m, end := g.meter, g.ends()[0]
	earnings, kept := c.Earnings(estimate, end), estimate.Visits[end]
	unresolved, possible := unresolved+earnings.LetGo, g.possible(c)
	mean, square := earnings.Mean.Value/kept.Value, earnings.Square.Value/kept.Value

	// The tally lets its tail go, which the earnings include. So the gap between their moments bounds what it missed.
	tally := func(least float64) {
		defer m.Scope()()
		found := g.newOutcomes()
		if letGo, rounding := c.Tally(least*kept.Value, nil, found.addChance); found.bound(unresolved+letGo+rounding) == nil {
			return
		}
		moments, _ := found.moments()
		doubt := moments.Unresolved(unresolved/kept.Value, plan.Everything)
		tallied, inKept := -moments.Deviation(earnings.Origin), kept.Error/kept.Value+1e-15
		doubt.Mean += math.Abs(mean-tallied) + earnings.Mean.Error/kept.Value + float64(inKept*math.Abs(mean))
		doubt.Square += math.Abs(square-moments.Variance-float64(tallied*tallied)) + earnings.Square.Error/kept.Value +
			float64(inKept*square) + float64(2*math.Abs(tallied)*doubt.Mean)
		if result, found.Margins = found.Result, moments.Margins(doubt); !found.Margins.Known() {
			// The gap is lost in rounding if the spread is slight beside the mean. But the values may have a narrow range.
			narrow := moments.Unresolved(found.Bound, possible)
			found.Margins = moments.Margins(doubt.Least(narrow))
		}
	}
	before, passes := m.Left(), c.Passes(estimate)
	if passes < longish {
		tally(tail)
	} else if passes < markov.LongWait || math.Sqrt(square-float64(mean*mean)) < markov.LongWait*float64(c.Stride()) {
		m.Try(m.Left()/8*7, func() { tally(tail) })
	}
	switch {
	case result == nil && passes >= longish:
		return g.meanAlone(earnings, kept, unresolved)
	case result == nil:
		return nil
	case !result.Margins.Known() && unresolved < 1e-29: // else not even the mean can be known
		m.Try(min(8*(before-m.Left())+patience, m.Left()/2), func() { tally(negligible * tail) })
	}
	result.Possible = possible
	if g.complete() {
		if result.Mean, _ = g.mean(); result.Mean != nil {
			result.Margins.Mean = 0
		}
	}
	return result
}

// meanAlone returns a result that has no outcomes, or nil if the mean is unknown too.
func (g *game) meanAlone(earnings markov.Earnings, kept markov.Float, unresolved float64) *Result {
	checkTail(earnings, kept.Value)
	if g.complete() {
		if mean, kept := g.mean(); mean != nil {
			return &Result{Mean: mean, Kept: kept, Possible: plan.Everything}
		}
	}
	result := boundedMean(earnings.Origin, earnings.Mean, kept, unresolved)
	if result != nil {
		result.Shallow = g.machine.Truncated
	}
	return result
}

// checkTail halts if a long wait is likely to pass 64 bits.
func checkTail(earnings markov.Earnings, kept float64) {
	const rareTail = 20 // standard deviations, by which a wait passes its mean once in a billion trials
	mean := earnings.Mean.Value / kept
	spread := math.Sqrt(max(0, earnings.Square.Value/kept-float64(mean*mean)))
	if math.Abs(float64(earnings.Origin)+mean)+float64(rareTail*spread) >= math.MaxInt64 {
		budget.Must(markov.ErrOverflow)
	}
}

// boundedMean returns the result whose mean is origin + sum/kept, or nil if that is not proven closely enough.
func boundedMean(origin int64, sum, kept markov.Float, unresolved float64) *Result {
	mean := sum.Value / kept.Value
	moments := dist.Moments{Origin: origin, Mean: mean, Size: math.Abs(float64(origin) + mean)}
	doubt := moments.Unresolved(unresolved/kept.Value, plan.Everything)
	doubt.Mean += (sum.Error + float64((kept.Error+1e-15*kept.Value)*math.Abs(mean))) / kept.Value
	margins := dist.Margins{Mean: moments.Margins(doubt).Mean}
	if !margins.Known() {
		return nil
	}
	return &Result{
		Mean: new(big.Rat).Add(new(big.Rat).SetFloat64(mean), big.NewRat(origin, 1)), Kept: new(big.Rat).SetFloat64(min(kept.Value, 1)),
		Bound: margins.Mean, Margins: margins, Possible: plan.Everything,
	}
}

// possible bounds a number by what the program says of it and by where the chain can end.
func (g *game) possible(c *markov.Chain) plan.Range {
	if g.program.Counted {
		return g.totals(c).Intersect(g.program.Range)
	}
	seen := plan.Range{Min: math.MaxInt64, Max: math.MinInt64}
	for state := range c.Len() {
		if g.isOpen(c, state) {
			return g.program.Range
		}
		if g.counts(state) {
			seen = seen.Union(plan.Only(g.States.Values(state, nil)[0]))
		}
	}
	return seen
}

// totals bounds the total reward of the trials that count.
func (g *game) totals(c *markov.Chain) plan.Range {
	least := func(sign int64, neverFalls bool) int64 {
		totals := c.LeastTotals(sign)
		if totals == nil {
			return math.MinInt64
		}
		least := totals[g.ends()[0]]
		for state := range c.Len() {
			if !g.isOpen(c, state) {
				continue
			}
			if least = min(least, totals[state]); !neverFalls {
				return math.MinInt64
			}
		}
		return least
	}
	totals := plan.Range{Min: least(1, g.program.Rewards.Min >= 0), Max: math.MaxInt64}
	if most := least(-1, g.program.Rewards.Max <= 0); most > math.MinInt64 {
		totals.Max = -most
	}
	return totals
}
