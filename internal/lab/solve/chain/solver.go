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
		return s.certain()
	}
	result, outcomes := &Result{Possible: plan.Everything}, s.newOutcomes()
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

// certain returns the result of a complete chain that can end in only one way, or else nil. That needs no fractions.
func (s *solver) certain() *Result {
	g, result, outcomes := s.chain.graph, &Result{Kept: big.NewRat(1, 1), Possible: plan.Everything}, s.newOutcomes()
	defer outcomes.Free()
	totals := plan.Range{}
	if g.HasRewards() {
		if totals = s.totals(g); s.chain.program.Test != nil {
			totals = totals.Clamp(-1, 1)
		}
		if totals.Wider(2) && s.chain.program.Test == nil {
			return nil
		}
	}
	for state := range g.Len() {
		for i := range totals.Max - totals.Min + 1 {
			if g.Absorbs(state) {
				if at, counts := s.place(result, outcomes, markov.Ending{State: state, Reward: totals.Min + i}); !counts || at > 0 {
					return nil
				}
			}
		}
	}
	result.Weights[0].SetInt64(1)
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
func (s *solver) truncated(tolerance float64) (found *Result) {
	const fewest = 500
	g, shift := s.chain.graph, 0
	for g.Len()>>(shift+3) >= fewest {
		shift += 3
	}
	for ; shift >= 0 && (found == nil || !found.Margins.Known()); shift -= 3 {
		prefix := g.Prefix(g.Len() >> shift)
		if result := s.bounded(prefix, tolerance); result != nil {
			found, tolerance = result, min(tolerance, negligible)
		}
		if prefix != g {
			prefix.Free()
		}
	}
	return found
}

// bounded returns the result in floats, from the chain's graph or a prefix of it. It is nil if more than
// the tolerance is unresolved, as a share of the trials that count, or if the bounds come out too wide.
func (s *solver) bounded(g *markov.Graph, tolerance float64) *Result {
	c := s.chain
	estimate := g.Approximate()
	endings, kept := map[markov.Ending]markov.Float{}, 0.0
	for state, chance := range estimate.Chances {
		if g.Absorbs(state) {
			if point, _ := c.ending(state); point != nil && point.Kind == compile.End {
				endings[markov.Ending{State: state}], kept = chance, kept+chance.Value
			}
		}
	}
	unresolved := s.unresolved(g, estimate, true) + estimate.LetGo
	if !(unresolved <= tolerance*kept && kept > 0) {
		return nil
	}
	switch {
	case s.addsUp() && g.HasRewards():
		return s.total(g, estimate, unresolved)
	case g.HasRewards():
		endings, letGo := s.tally(g, tail*kept)
		result, _ := s.gather(endings, unresolved+letGo)
		return result
	}
	result, chances := s.gather(endings, unresolved)
	if result != nil && s.isNumber() {
		s.measure(g, result, chances, unresolved)
	}
	return result
}

// tally returns the chance of each ending with its total reward, and a bound on those that it lets go for being below least.
func (s *solver) tally(g *markov.Graph, least float64) (endings map[markov.Ending]markov.Float, letGo float64) {
	if s.chain.program.Test != nil {
		endings, letGo = g.TallySigns(least, s.end())
	} else {
		endings, letGo = g.Tally(least)
	}
	maps.DeleteFunc(endings, func(ending markov.Ending, _ markov.Float) bool { return !g.Expanded(ending.State) })
	return endings, letGo
}

// gather returns a result that has the outcomes of the endings, and the chance of each. It is nil if its bound would be too wide.
func (s *solver) gather(endings map[markov.Ending]markov.Float, unresolved float64) (result *Result, chances []markov.Float) {
	result, outcomes := &Result{Possible: plan.Everything, Shallow: s.chain.truncated}, s.newOutcomes()
	defer outcomes.Free()
	inOrder := func(a, b markov.Ending) int { return cmp.Or(a.State-b.State, cmp.Compare(a.Reward, b.Reward)) }
	for _, ending := range slices.SortedFunc(maps.Keys(endings), inOrder) {
		if endings[ending].Value == 0 {
			unresolved += endings[ending].Error
		} else if at, counts := s.place(result, outcomes, ending); counts {
			if at == len(chances) {
				chances = append(chances, markov.Float{})
			}
			chances[at].Add(endings[ending])
		}
	}
	var sum, slack markov.Float
	for _, chance := range chances {
		sum.Add(markov.Float{Value: chance.Value})
		slack.Add(markov.Float{Value: chance.Error})
	}
	// An event and its opposite are off by so much between them, which moves their ratio by at most that share of the true sum.
	off := slack.Value + slack.Error + unresolved
	result.Bound, result.Kept = 1.001*off/(sum.Value-sum.Error-off), new(big.Rat).SetFloat64(min(sum.Value, 1))
	if !(0 < result.Bound && result.Bound <= widestBound) {
		return nil, nil
	}
	setWeights(result, chances)
	return result, chances
}

// setWeights gives the outcomes their chances as whole numbers.
func setWeights(result *Result, chances []markov.Float) {
	const mantissa = 53
	least := 0
	for _, chance := range chances {
		_, exponent := math.Frexp(chance.Value)
		least = min(least, exponent)
	}
	for i, chance := range chances {
		fraction, exponent := math.Frexp(chance.Value)
		weight := result.Weights[i].SetInt64(int64(math.Ldexp(fraction, mantissa)))
		weight.Lsh(weight, uint(exponent-least))
	}
}
