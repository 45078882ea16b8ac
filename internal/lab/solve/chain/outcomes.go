package chain

import (
	"math"
	"math/big"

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
	var result *Result
	c := g.chain()
	g.affordable(func(steps int64) {
		found := g.newOutcomes()
		total := c.SolveEndings(steps, g.signs(c), found.addWeight)
		if total == nil {
			return
		}
		if kept := dist.SumOf(found.Weights); kept.Cmp(total) != 0 {
			g.meter.Spend(budget.GCDCost(total, kept))
			found.Kept.SetFrac(kept, total)
		}
		result = found.Result
	})
	if result == nil {
		return g.certain()
	}
	return result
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
	defer g.meter.Scope()()
	found := g.newOutcomes()
	for _, total := range []int64{totals.Min, min(max(0, totals.Min), totals.Max), totals.Max} {
		if found.place(markov.Ending{State: ends[0], Reward: total}) > 0 {
			return nil
		}
	}
	found.Weights[0].SetInt64(1)
	return found.Result
}

// outcomes are a Result in the making, from exact weights or from chances in floats.
// Their memory counts against the meter until its Scope ends.
type outcomes struct {
	*Result
	game     *game
	index    *dist.TupleIndex
	chances  []markov.Float
	vanished float64 // bounds the chances that were too small for a float
}

func (g *game) newOutcomes() *outcomes {
	return &outcomes{Result: &Result{Kept: big.NewRat(1, 1), Possible: plan.Everything}, game: g, index: dist.NewTupleIndex(g.meter, max(1, len(g.ask.Parts)))}
}

// place returns where the outcome of an ending that counts stands in the result, adding it with no weight if it is new.
func (o *outcomes) place(ending markov.Ending) int {
	const outcomeBytes = 160
	g, values := o.game, []int64{ending.Reward}
	if g.program.Test != nil {
		values[0] = plan.OneIf(g.program.Test.Holds(ending.Reward, 0))
	} else if !g.program.Counted {
		values = g.States.Values(ending.State, values[:0])
	}
	g.meter.Spend(2 * budget.LookupCost)
	at, added := o.index.Put(values)
	if added {
		g.meter.Spend(budget.OutcomeCost)
		if g.program.Counted { // otherwise there are no more than the states, whose memory is counted
			g.meter.Hold(outcomeBytes)
		}
		if g.ask.Hand != nil {
			values = g.pools.Entries(values[0])
		}
		o.Outcomes, o.Weights, o.chances = append(o.Outcomes, values), append(o.Weights, new(big.Int)), append(o.chances, markov.Float{})
	}
	return at
}

func (o *outcomes) addWeight(ending markov.Ending, weight *big.Int) {
	if o.game.counts(ending.State) {
		at := o.place(ending)
		o.Weights[at].Add(o.Weights[at], weight)
	}
}

func (o *outcomes) addChance(ending markov.Ending, chance markov.Float) {
	if chance.Value == 0 {
		o.vanished += chance.Error
	} else if o.game.counts(ending.State) {
		at := o.place(ending)
		o.chances[at].Add(chance)
	}
}

// bound returns the result that the chances make while so much is unresolved, or nil if its bound would be too wide.
func (o *outcomes) bound(unresolved float64) *Result {
	const mantissa = 53
	var sum, slack markov.Float
	least := 0 // of the exponents
	for _, chance := range o.chances {
		sum.Add(markov.Float{Value: chance.Value})
		slack.Add(markov.Float{Value: chance.Error})
		_, exponent := math.Frexp(chance.Value)
		least = min(least, exponent)
	}
	// An event and its opposite are off by so much between them, which moves their ratio by at most that share of the true sum.
	off := slack.Value + slack.Error + unresolved + o.vanished
	if o.Bound = 1.001 * off / (sum.Value - sum.Error - off); !(0 < o.Bound && o.Bound <= widestBound) {
		return nil
	}
	o.Kept.SetFloat64(min(sum.Value, 1))
	o.Shallow = o.game.machine.Truncated
	for i, chance := range o.chances {
		fraction, exponent := math.Frexp(chance.Value)
		o.Weights[i].Lsh(o.Weights[i].SetInt64(int64(math.Ldexp(fraction, mantissa))), uint(exponent-least))
	}
	return o.Result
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
	estimate := c.Approximate()
	var kept, open markov.Float
	for state := range c.Len() {
		if g.counts(state) {
			kept.Add(estimate.Visits[state])
		} else if g.isOpen(c, state) {
			open.Add(estimate.Visits[state])
		}
	}
	unresolved := open.Value + open.Error + estimate.LetGo
	if !(unresolved <= tolerance*kept.Value) {
		return nil
	}
	if c.HasRewards() && g.addsUp() {
		return g.total(c, estimate, unresolved)
	}
	defer g.meter.Scope()()
	found := g.newOutcomes()
	if !c.HasRewards() {
		for state := range c.Len() {
			if g.counts(state) {
				found.addChance(markov.Ending{State: state}, estimate.Visits[state])
			}
		}
		result := found.bound(unresolved)
		if result != nil && g.isNumber() {
			g.measure(c, found, unresolved)
		}
		return result
	}
	signs := g.signs(c)
	if signs != nil && open.Value == 0 && c.Passes(estimate) >= longish {
		if leap := c.Leap(signs, g.meter.Left()/2); leap != nil {
			for i, ending := range leap.Endings {
				found.addChance(ending, leap.Chances[i])
			}
			return found.bound(unresolved + leap.LetGo)
		}
	}
	letGo, rounding := c.Tally(tail*kept.Value, signs, found.addChance)
	return found.bound(unresolved + letGo + rounding)
}
