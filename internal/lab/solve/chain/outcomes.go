package chain

import (
	"cmp"
	"maps"
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/chain/markov"
)

// This file reads the outcomes of a question from the endings of its chain, in fractions or in floats.

// affordable runs work in fractions, which is told how many steps it may take, and gives it up if it needs too much memory.
func (g *game) affordable(work func(steps int64)) {
	g.meter.Try(math.MaxInt64, func() { work(min(exactSteps, g.meter.Left()/2)) })
}

// signs returns those of a question that compares the total reward with 0, and otherwise nil.
func (g *game) signs(c *markov.Chain) *markov.Signs {
	if g.program.Test == nil {
		return nil
	}
	return c.Signs(g.ends()[0])
}

// exact returns the exact result of a complete game, or nil if it has none that is affordable.
func (g *game) exact() *Result {
	if g.machine.Truncated {
		return nil
	}
	var endings []markov.Ending
	var weights []*big.Int
	var total *big.Int
	c := g.chain()
	g.affordable(func(steps int64) {
		if c.HasRewards() {
			endings, weights, total = c.SolveEndings(steps, g.signs(c))
		} else if solution := c.Solve(steps); solution != nil {
			weights, total = solution.Weights, solution.Total
			for _, end := range solution.Ends {
				endings = append(endings, markov.Ending{State: end})
			}
		}
	})
	if total == nil {
		return g.certain()
	}
	result := g.newOutcomes()
	defer result.index.Free()
	for i, ending := range endings {
		if g.counts(ending.State) {
			weight := result.Weights[result.place(ending)]
			weight.Add(weight, weights[i])
		}
	}
	if kept := dist.SumOf(result.Weights); kept.Cmp(total) != 0 {
		g.meter.Spend(budget.GCDCost(total, kept))
		result.Kept.SetFrac(kept, total)
	}
	return result.Result
}

// certain returns the result of a complete game that can end in only one way, or else nil. That needs no fractions.
func (g *game) certain() *Result {
	c, ends, totals := g.chain(), g.ends(), plan.Range{}
	for state := range c.Len() {
		if len(ends) > 1 || c.Absorbs(state) && state != ends[0] {
			return nil
		}
	}
	if c.HasRewards() {
		totals = g.totals(c)
	}
	if g.program.Test != nil {
		totals = totals.Clamp(-1, 1)
	}
	result := g.newOutcomes()
	defer result.index.Free()
	for _, total := range []int64{totals.Min, min(max(0, totals.Min), totals.Max), totals.Max} {
		if result.place(markov.Ending{State: ends[0], Reward: total}) > 0 {
			return nil
		}
	}
	result.Weights[0].SetInt64(1)
	return result.Result
}

// outcomes are a Result in the making.
type outcomes struct {
	*Result
	game  *game
	index *dist.TupleIndex
}

func (g *game) newOutcomes() outcomes {
	return outcomes{&Result{Kept: big.NewRat(1, 1), Possible: plan.Everything}, g, dist.NewTupleIndex(g.meter, max(1, len(g.ask.Parts)))}
}

// place returns where the outcome of an ending that counts stands in the result, adding it with no weight if it is new.
func (o outcomes) place(ending markov.Ending) int {
	g, values := o.game, []int64{ending.Reward}
	if g.program.Test != nil {
		values[0] = plan.OneIf(g.program.Test.Holds(ending.Reward, 0))
	} else if !g.program.Counted {
		values = g.States.Values(ending.State, values[:0])
	}
	g.meter.Spend(budget.OutcomeCost)
	at, added := o.index.Put(values)
	if added {
		if g.ask.Hand != nil {
			values = g.pools.Entries(values[0])
		}
		o.Outcomes, o.Weights = append(o.Outcomes, values), append(o.Weights, new(big.Int))
	}
	return at
}

// truncated is bounded for a game that is not complete. It takes as few of the states as will do, since each adds to the rounding.
func (g *game) truncated(tolerance float64) (found *Result) {
	const fewest = 500
	shift := 0
	for g.Len()>>(shift+3) >= fewest {
		shift += 3
	}
	for ; shift >= 0 && (found == nil || !found.Margins.Known()); shift -= 3 {
		c := g.chain()
		if shift > 0 {
			c = markov.New(g.meter, g.Prefix(g.Len()>>shift))
		}
		if result := g.bounded(c, tolerance); result != nil {
			found, tolerance = result, min(tolerance, negligible)
		}
		if shift > 0 {
			c.Graph.Free()
			c.Free()
		}
	}
	return found
}

// bounded returns the result in floats, from the game's chain or a prefix of it. It is nil if more than
// the tolerance is unresolved, as a share of the trials that count, or if the bounds come out too wide.
func (g *game) bounded(c *markov.Chain, tolerance float64) *Result {
	estimate, endings := c.Approximate(), map[markov.Ending]markov.Float{}
	var kept, open markov.Float
	for state := range c.Len() {
		if chance := estimate.Visits[state]; g.counts(state) {
			endings[markov.Ending{State: state}] = chance
			kept.Add(chance)
		} else if g.isOpen(c, state) {
			open.Add(chance)
		}
	}
	unresolved := open.Value + open.Error + estimate.LetGo
	switch {
	case !(unresolved <= tolerance*kept.Value):
		return nil
	case c.HasRewards() && g.addsUp():
		return g.total(c, estimate, unresolved)
	case c.HasRewards():
		signs := g.signs(c)
		if signs != nil && open.Value == 0 && c.Passes(estimate) >= longish {
			if leap := c.Leap(signs, g.meter.Left()/2); leap != nil {
				result, _ := g.gather(leap.Endings, unresolved+leap.LetGo)
				return result
			}
		}
		endings, letGo := c.Tally(tail*kept.Value, signs)
		result, _ := g.gather(endings, unresolved+letGo)
		return result
	}
	result, chances := g.gather(endings, unresolved)
	if result != nil && g.isNumber() {
		g.measure(c, result, chances, unresolved)
	}
	return result
}

// gather returns a result that has the outcomes of the endings, and the chance of each. It is nil if its bound would be too wide.
func (g *game) gather(endings map[markov.Ending]markov.Float, unresolved float64) (_ *Result, chances []markov.Float) {
	result := g.newOutcomes()
	defer result.index.Free()
	inOrder := func(a, b markov.Ending) int { return cmp.Or(int(a.State-b.State), cmp.Compare(a.Reward, b.Reward)) }
	for _, ending := range slices.SortedFunc(maps.Keys(endings), inOrder) {
		if chance := endings[ending]; chance.Value == 0 {
			unresolved += chance.Error
		} else if g.counts(ending.State) {
			at := result.place(ending)
			if at == len(chances) {
				chances = append(chances, markov.Float{})
			}
			chances[at].Add(chance)
		}
	}
	var sum, slack markov.Float
	for _, chance := range chances {
		sum.Add(markov.Float{Value: chance.Value})
		slack.Add(markov.Float{Value: chance.Error})
	}
	// An event and its opposite are off by so much between them, which moves their ratio by at most that share of the true sum.
	off := slack.Value + slack.Error + unresolved
	if result.Bound = 1.001 * off / (sum.Value - sum.Error - off); !(0 < result.Bound && result.Bound <= widestBound) {
		return nil, nil
	}
	result.Kept.SetFloat64(min(sum.Value, 1))
	result.Shallow = g.machine.Truncated
	setWeights(result.Weights, chances)
	return result.Result, chances
}

// setWeights makes whole numbers of the chances.
func setWeights(weights []*big.Int, chances []markov.Float) {
	const mantissa = 53
	least := 0
	for _, chance := range chances {
		_, exponent := math.Frexp(chance.Value)
		least = min(least, exponent)
	}
	for i, chance := range chances {
		fraction, exponent := math.Frexp(chance.Value)
		weights[i].Lsh(weights[i].SetInt64(int64(math.Ldexp(fraction, mantissa))), uint(exponent-least))
	}
}
