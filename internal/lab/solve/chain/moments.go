package chain

import (
	"math"
	"math/big"
	"slices"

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

func (s *solver) isNumber() bool { return s.ask.Value != nil && s.ask.Kinds[0].IsNumber() }

// addsUp reports whether the question is the total reward itself.
func (s *solver) addsUp() bool { return s.isNumber() && s.chain.program.Counted }

// sharpened explores further for so many steps, if that makes the result's mean or standard deviation known.
func (s *solver) sharpened(result *Result, steps int64) *Result {
	g := s.chain.graph
	s.chain.meter.Try(steps, func() {
		for done := false; !done && !result.Margins.Known(); {
			done = g.ExploreLikely(steps/4, g.Approximate(), negligible*1e-8)
			_, fault := s.chain.trapped()
			dist.Must(fault)
			if better := s.bounded(g, result.Bound); better != nil {
				result = better
			}
		}
	})
	return result
}

// mean returns the exact mean of a total in a complete chain, and the share of trials that count. They are nil if they are not affordable.
func (s *solver) mean() (mean, kept *big.Rat) {
	c := s.chain
	if !s.addsUp() || c.truncated {
		return nil, nil
	}
	s.affordable(func(steps int64) {
		if solution := c.graph.Solve(steps); solution != nil {
			mean, kept = solution.Mean, big.NewRat(1, 1)
			if weight := solution.Weights[slices.Index(solution.Ends, s.end())]; weight.Cmp(solution.Total) != 0 {
				mean.Quo(mean, kept.SetFrac(weight, solution.Total))
			}
		}
	})
	return mean, kept
}

// measure sets the margins of a result whose outcomes are states.
func (s *solver) measure(g *markov.Graph, result *Result, chances []markov.Float, unresolved float64) {
	moments, kept := momentsOf(result, chances)
	result.Possible = s.possible(g)
	doubt := moments.Unresolved(unresolved/kept, result.Possible)
	for i, chance := range chances {
		doubt.Allow(chance.Error/kept, moments.Deviation(result.Outcomes[i][0]), moments.Variance)
	}
	if s.chain.overflow != nil { // the values go on past 64 bits, so the last that fit must not matter either
		furthest := 0
		for i := range chances {
			if math.Abs(moments.Deviation(result.Outcomes[i][0])) > math.Abs(moments.Deviation(result.Outcomes[furthest][0])) {
				furthest = i
			}
		}
		if last := result.Outcomes[furthest][0]; math.Abs(float64(last)) > 1<<32 {
			doubt.Allow(chances[furthest].Value/kept, moments.Deviation(last), 0)
		}
	}
	result.Margins = moments.Margins(doubt)
}

func momentsOf(result *Result, chances []markov.Float) (moments dist.Moments, kept float64) {
	values, weights := make([]int64, len(chances)), make([]float64, len(chances))
	for i, chance := range chances {
		values[i], weights[i], kept = result.Outcomes[i][0], chance.Value, kept+chance.Value
	}
	return dist.MomentsOf(values, weights), kept
}

// total returns the bounded result of a question that is the total reward. A long wait gets its mean alone.
func (s *solver) total(g *markov.Graph, estimate *markov.Estimate, unresolved float64) (result *Result) {
	const longish = 1000 // passes, from which simulation does little better
	m, end := s.chain.meter, s.end()
	earnings, kept := g.Earnings(estimate, end), estimate.Chances[end]
	unresolved += earnings.LetGo
	mean, square := earnings.Mean.Value/kept.Value, earnings.Square.Value/kept.Value

	// The tally lets its tail go, which the earnings include. So the gap between their moments bounds what it missed.
	tally := func(least float64) {
		endings, letGo := s.tally(g, least*kept.Value)
		found, chances := s.gather(endings, unresolved+letGo)
		if found == nil {
			return
		}
		moments, _ := momentsOf(found, chances)
		doubt := moments.Unresolved(unresolved/kept.Value, plan.Everything)
		tallied, inKept := -moments.Deviation(earnings.Origin), kept.Error/kept.Value+1e-15
		doubt.Mean += math.Abs(mean-tallied) + earnings.Mean.Error/kept.Value + float64(inKept*math.Abs(mean))
		doubt.Square += math.Abs(square-moments.Variance-float64(tallied*tallied)) + earnings.Square.Error/kept.Value +
			float64(inKept*square) + float64(2*math.Abs(tallied)*doubt.Mean)
		result, found.Margins = found, moments.Margins(doubt)
	}
	before := m.Left()
	if earnings.Passes < longish {
		tally(tail)
	} else if earnings.Passes < markov.LongWait || math.Sqrt(square-float64(mean*mean)) < markov.LongWait {
		m.Try(m.Left()/8*7, func() { tally(tail) })
	}
	switch {
	case result == nil && earnings.Passes >= longish:
		return s.meanAlone(earnings, kept, unresolved)
	case result == nil:
		return nil
	case !result.Margins.Known() && unresolved < 1e-29: // else not even the mean can be known
		m.Try(min(8*(before-m.Left())+patience, m.Left()/2), func() { tally(negligible * tail) })
	}
	result.Possible = s.possible(g)
	if g == s.chain.graph && g.Explore(0) {
		if result.Mean, _ = s.mean(); result.Mean != nil {
			result.Margins.Mean = 0
		}
	}
	return result
}

// meanAlone returns a result that has no outcomes, or nil if the mean is unknown too.
func (s *solver) meanAlone(earnings markov.Earnings, kept markov.Float, unresolved float64) *Result {
	const rareTail = 20 // times the mean, which a wait passes once in a billion trials
	mean := earnings.Mean.Value / kept.Value
	if math.Abs(float64(earnings.Origin))+float64(rareTail*math.Abs(mean)) >= math.MaxInt64 {
		dist.Must(markov.ErrOverflow)
	}
	result := &Result{Possible: plan.Everything, Shallow: s.chain.truncated}
	if s.chain.graph.Explore(0) {
		if result.Mean, result.Kept = s.mean(); result.Mean != nil {
			return result
		}
	}
	moments := dist.Moments{Origin: earnings.Origin, Mean: mean, Size: math.Abs(float64(earnings.Origin) + mean)}
	doubt := moments.Unresolved(unresolved/kept.Value, plan.Everything)
	doubt.Mean += (earnings.Mean.Error + float64((kept.Error+1e-15*kept.Value)*math.Abs(mean))) / kept.Value
	if result.Margins.Mean = moments.Margins(doubt).Mean; !result.Margins.Known() {
		return nil
	}
	result.Mean, result.Kept = new(big.Rat).SetFloat64(mean), new(big.Rat).SetFloat64(min(kept.Value, 1))
	result.Mean.Add(result.Mean, big.NewRat(earnings.Origin, 1))
	result.Bound = result.Margins.Mean
	return result
}

// possible bounds a number by what the program says of it and by where the graph can end.
func (s *solver) possible(g *markov.Graph) plan.Range {
	c := s.chain
	if c.program.Counted {
		return s.totals(g).Intersect(c.program.Range)
	}
	seen := plan.Range{Min: math.MaxInt64, Max: math.MinInt64}
	for state := range g.Len() {
		if s.isOpen(g, state) {
			return c.program.Range
		}
		if _, values := c.ending(state); g.Absorbs(state) && len(values) > 0 {
			seen = seen.Union(plan.Only(values[0]))
		}
	}
	return seen
}

// isOpen reports whether g does not know what follows a state.
func (s *solver) isOpen(g *markov.Graph, state int) bool {
	point, _ := s.chain.ending(state)
	return point == nil || !g.Expanded(state)
}

// totals bounds the total reward of the trials that count.
func (s *solver) totals(g *markov.Graph) plan.Range {
	least := func(sign int64, neverFalls bool) int64 {
		totals := g.LeastTotals(sign)
		if totals == nil {
			return math.MinInt64
		}
		least := totals[s.end()]
		for state, total := range totals {
			if !s.isOpen(g, state) {
				continue
			}
			if least = min(least, total); !neverFalls {
				return math.MinInt64
			}
		}
		return least
	}
	gains := s.chain.program.Gains
	totals := plan.Range{Min: least(1, gains.Min >= 0), Max: math.MaxInt64}
	if most := least(-1, gains.Max <= 0); most > math.MinInt64 {
		totals.Max = -most
	}
	return totals
}
