package chain

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/chain/markov"
)

// A solver reads the answer to a question from its chain.
type solver struct {
	chain *chain
	ask   *plan.Ask
}

// affordable runs exact work, and gives it up if it needs too much memory.
func (s *solver) affordable(work func(steps int64)) {
	err := dist.Catch(func() { work(min(exactSteps, s.chain.meter.Left()/2)) })
	if !errors.Is(err, dist.ErrTooBig) {
		dist.Must(err)
	}
}

// exact returns the exact result of a complete chain, or nil if it has none that is affordable.
func (s *solver) exact() *Result {
	c := s.chain
	if c.truncated {
		return nil
	}
	var endings []markov.Ending
	var weights []*big.Int
	var total *big.Int
	s.affordable(func(steps int64) {
		switch {
		case !c.graph.HasRewards():
			if solution := c.graph.Solve(steps); solution != nil {
				weights, total = solution.Weights, solution.Total
				for _, end := range solution.Ends {
					endings = append(endings, markov.Ending{State: end})
				}
			}
		case c.program.Test != nil:
			endings, weights, total = c.graph.SolveSigns(steps, s.end())
		case !c.graph.RewardsRecur():
			endings, weights, total = c.graph.SolveEndings(steps)
		}
	})
	if total == nil {
		return nil
	}
	result, outcomes := &Result{}, s.newOutcomes()
	for i, ending := range endings {
		if at, counts := s.place(result, outcomes, ending); counts {
			result.Weights[at].Add(result.Weights[at], weights[i])
		}
	}
	result.Kept = big.NewRat(1, 1)
	if kept := dist.SumOf(result.Weights); kept.Cmp(total) != 0 {
		c.meter.Spend(dist.GCDCost(total, kept))
		result.Kept.SetFrac(kept, total)
	}
	return result
}

// end returns the one state in which a counted question has its value.
func (s *solver) end() int {
	for state := range s.chain.graph.Len() {
		if point, _ := s.chain.ending(state); point != nil && point.Kind == compile.End {
			return state
		}
	}
	panic("game: no trial counts")
}

// mean returns the exact mean of a counted number in a complete chain, or nil if it has none that is affordable.
func (s *solver) mean() (mean *big.Rat) {
	c := s.chain
	if !c.program.Counted || c.program.Test != nil || s.ask.YesNo || c.truncated {
		return nil
	}
	s.affordable(func(steps int64) {
		if solution := c.graph.Solve(steps); solution != nil {
			kept := solution.Weights[slices.Index(solution.Ends, s.end())]
			if mean = solution.Mean; kept.Cmp(solution.Total) != 0 {
				mean.Quo(mean, new(big.Rat).SetFrac(kept, solution.Total))
			}
		}
	})
	return mean
}

func (s *solver) newOutcomes() *dist.TupleIndex {
	return dist.NewTupleIndex(s.chain.meter, max(1, len(s.ask.Parts)))
}

// place returns where the outcome of an ending stands in the result, adding it if it is new. It reports false if the trial does not count.
func (s *solver) place(result *Result, outcomes *dist.TupleIndex, ending markov.Ending) (at int, counts bool) {
	c := s.chain
	point, values := c.ending(ending.State)
	switch {
	case point == nil || point.Kind != compile.End:
		return 0, false
	case c.program.Test != nil:
		values = []int64{plan.OneIf(c.program.Test.Holds(ending.Reward, 0))}
	case c.program.Counted:
		values = []int64{ending.Reward}
	}
	c.meter.Spend(dist.OutcomeCost)
	at, added := outcomes.Put(values)
	if added {
		if s.ask.Hand != nil {
			values = c.pools.Entries(values[0])
		}
		result.Outcomes, result.Weights = append(result.Outcomes, values), append(result.Weights, new(big.Int))
	}
	return at, true
}

// unresolved returns an upper bound on the chance of the missing outcomes, and if asked, of the states that are not expanded in g.
func (s *solver) unresolved(g *markov.Graph, estimate *markov.Estimate, unexpanded bool) float64 {
	var sum markov.Float
	for state, chance := range estimate.Chances {
		if unexpanded && !g.Expanded(state) || s.chain.situations.at(state)[0] == missing {
			sum.Add(chance)
		}
	}
	return sum.Value + sum.Error
}

// truncated is bounded for a chain that is not complete. It takes as few of the states as will do, since each adds to the rounding.
func (s *solver) truncated(tolerance float64) *Result {
	const fewest = 500
	g, shift := s.chain.graph, 0
	for g.Len()>>(shift+3) >= fewest {
		shift += 3
	}
	for ; shift >= 0; shift -= 3 {
		prefix := g.Prefix(g.Len() >> shift)
		result := s.bounded(prefix, tolerance)
		if prefix != g {
			prefix.Free()
		}
		if result != nil {
			return result
		}
	}
	return nil
}

// bounded returns the result in floats, from the chain's graph or a prefix of it. It is nil if more than
// the tolerance is unresolved, as a share of the trials that count, or if the bounds come out too wide.
func (s *solver) bounded(g *markov.Graph, tolerance float64) *Result {
	c := s.chain
	estimate := g.Approximate()
	endings, kept, complete := map[markov.Ending]markov.Float{}, 0.0, true
	for state, chance := range estimate.Chances {
		if complete = complete && g.Expanded(state); g.Absorbs(state) {
			if point, _ := c.ending(state); point != nil && point.Kind == compile.End {
				endings[markov.Ending{State: state}], kept = chance, kept+chance.Value
			}
		}
	}
	unresolved := s.unresolved(g, estimate, true)
	if !(unresolved <= tolerance*kept && kept > 0) {
		return nil
	}
	letGo := estimate.LetGo
	if earned := estimate.Gains.Value + estimate.Losses.Value; c.graph.HasRewards() {
		var dropped float64
		endings, dropped = g.Tally(1e-18 * min(kept, cmp.Or(earned, 1)))
		letGo += dropped
		maps.DeleteFunc(endings, func(ending markov.Ending, _ markov.Float) bool { return !g.Expanded(ending.State) })
	}

	result, chances := s.gather(endings)
	var sum, slack markov.Float
	for _, chance := range chances {
		sum.Add(markov.Float{Value: chance.Value})
		slack.Add(markov.Float{Value: chance.Error})
	}
	// An event and its opposite are off by so much between them, which moves their ratio by at most that share of the true sum.
	off := slack.Value + slack.Error + unresolved + letGo
	result.Bound, result.Kept = 1.001*off/(sum.Value-sum.Error-off), new(big.Rat).SetFloat64(min(sum.Value, 1))
	if !(0 < result.Bound && result.Bound <= widestBound) {
		return nil
	}
	if complete {
		result.Mean = s.mean()
	}
	if s.ask.Value != nil && s.ask.Kinds[0] == plan.Numeric && result.Mean == nil && !s.meanHolds(result, chances, estimate, unresolved) {
		return nil
	}
	setWeights(result, chances)
	return result
}

// gather returns a result that has the outcomes of the endings, and the chance of each.
func (s *solver) gather(endings map[markov.Ending]markov.Float) (result *Result, chances []markov.Float) {
	result, outcomes := &Result{}, s.newOutcomes()
	defer outcomes.Free()
	inOrder := func(a, b markov.Ending) int { return cmp.Or(a.State-b.State, cmp.Compare(a.Reward, b.Reward)) }
	for _, ending := range slices.SortedFunc(maps.Keys(endings), inOrder) {
		if at, counts := s.place(result, outcomes, ending); counts {
			if at == len(chances) {
				chances = append(chances, markov.Float{})
			}
			chances[at].Add(endings[ending])
		}
	}
	return result, chances
}

// meanHolds reports whether the mean of the outcomes is within widestBound of the truth, as a share of their mean size.
//
// What is unresolved could be worth anything, so that part is a judgement and not a proof: it must
// not matter even at the largest value seen. That refuses a prize which grows as fast as its chance falls.
func (s *solver) meanHolds(result *Result, chances []markov.Float, estimate *markov.Estimate, unresolved float64) bool {
	var mean, size, off, largest float64
	for i, chance := range chances {
		value := float64(result.Outcomes[i][0])
		mean, size = mean+float64(value*chance.Value), size+float64(math.Abs(value)*chance.Value)
		off, largest = off+float64(math.Abs(value)*chance.Error), max(largest, math.Abs(value))
	}
	if gains, losses := estimate.Gains, estimate.Losses; s.chain.graph.HasRewards() && s.chain.program.Test == nil {
		// The tally lets its tail go, but the estimate's mean is proven.
		off = math.Abs(gains.Value-losses.Value-mean) + gains.Error + losses.Error
		size, largest = gains.Value+losses.Value, max(largest, s.chain.graph.LargestReward())
	}
	return off+float64(unresolved*largest) <= (widestBound-result.Bound)*size
}

// setWeights gives the outcomes their chances as whole numbers, and leaves out any whose chance is 0.
func setWeights(result *Result, chances []markov.Float) {
	const mantissa = 53
	least := 0
	for _, chance := range chances {
		_, exponent := math.Frexp(chance.Value)
		least = min(least, exponent)
	}
	outcomes := result.Outcomes
	result.Outcomes, result.Weights = nil, nil
	for i, chance := range chances {
		if fraction, exponent := math.Frexp(chance.Value); fraction > 0 {
			weight := big.NewInt(int64(math.Ldexp(fraction, mantissa)))
			result.Outcomes, result.Weights = append(result.Outcomes, outcomes[i]), append(result.Weights, weight.Lsh(weight, uint(exponent-least)))
		}
	}
}
