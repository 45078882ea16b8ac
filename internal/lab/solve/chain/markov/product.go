package markov

import (
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/plan"
)

// An Ending is an absorbing state, with the total reward on the way to it.
type Ending struct {
	State  int32
	Reward int64
}

// Signs says that only the sign of the total matters, and only in one state. A way that is sure to end there
// with a certain sign then ends at once, with the reward 1 or -1. Where a *Signs is nil, every total matters.
type Signs struct {
	future []plan.Range // by state, bounds on the rewards still to come; none where the chain may stop short of end
	end    int32
}

// Signs returns those of the totals that come to a state.
func (c *Chain) Signs(end int32) *Signs {
	c.meter.Spend(int(c.Len())+c.Edges(), edgeCost)
	shift := func(bound, reward, none int64) int64 {
		if sum, fits := plan.Add.Apply(bound, reward); fits && bound != none {
			return sum
		}
		return none
	}
	future := make([]plan.Range, c.Len())
	for _, k := range slices.Backward(slices.Collect(c.components())) {
		r := plan.Range{Min: math.MaxInt64, Max: math.MinInt64}
		for _, state := range k.states {
			row := c.Row(state)
			for i, to := range row.To {
				switch reward := row.Reward(i); {
				case !c.inside(k, to):
					r.Min = min(r.Min, shift(future[to].Min, reward, math.MinInt64))
					r.Max = max(r.Max, shift(future[to].Max, reward, math.MaxInt64))
				case reward < 0:
					r.Min = math.MinInt64
				case reward > 0:
					r.Max = math.MaxInt64
				}
			}
		}
		if k.states[0] == end {
			r = plan.Range{}
		} else if r.Min > r.Max {
			r = plan.Everything
		}
		for _, state := range k.states {
			future[state] = r
		}
	}
	return &Signs{future, end}
}

// settle returns the ending that a state and a total are sure to lead to, or else them.
func (s *Signs) settle(at Ending) (ending Ending, settled bool) {
	if s == nil {
		return at, false
	}
	switch future := s.future[at.State]; {
	case future.Min != math.MinInt64 && at.Reward > -future.Min:
		return Ending{s.end, 1}, true
	case future.Max != math.MaxInt64 && at.Reward < -future.Max:
		return Ending{s.end, -1}, true
	}
	return at, false
}

// A product is the model whose states are those of a chain, each with the total so far.
type product struct {
	chain *Chain
	signs *Signs
}

// Widths implements model.Model.
func (product) Widths() []int { return []int{2} }

// Expand implements model.Model.
func (p product) Expand(_ int, in *model.Batch, out *model.Moves) {
	for i := 0; i < in.Len && !out.Full(); i++ {
		row := p.chain.Row(int32(in.Fields[0].At(i)))
		if len(row.To) == 0 {
			out.Branch(model.Absorbing)
			continue
		}
		p.chain.meter.Spend(len(row.To), edgeCost)
		first := out.Branch(row.Fan)
		for edge, to := range row.To {
			next, _ := p.signs.settle(Ending{to, addRewards(in.Fields[1].At(i), row.Reward(edge))})
			out.Set(first+edge, 0, []int64{int64(next.State), next.Reward}, 0)
		}
	}
}

func (p product) explorer() *model.Explorer {
	return model.NewExplorer(p.chain.meter, p, 0, []int64{0, 0})
}

func endingOf(pairs *model.Explorer, state int32) Ending {
	pair := pairs.States.Values(state, make([]int64, 0, 2))
	return Ending{int32(pair[0]), pair[1]}
}

// Within returns a function that reports whether no more than so many steps have been spent since, as an Explorer wants.
func Within(m *budget.Meter, steps int64) func() bool {
	start := m.Left()
	return func() bool { return start-m.Left() <= steps }
}

// SolveEndings returns the exact weight of each ending of a chain that has no trap, and the sum of the weights.
// It returns nil if the totals that matter are endlessly many, or if it would take more than about so many steps.
func (c *Chain) SolveEndings(steps int64, signs *Signs) (endings []Ending, weights []*big.Int, total *big.Int) {
	for _, s := range c.cycles {
		if k := c.cycle(s); (signs == nil || signs.future[k.states[0]] == plan.Everything) && c.earnsWithin(k) {
			return nil, nil, nil
		}
	}
	p := product{c, signs}
	pairs := p.explorer()
	defer pairs.Free()
	// The totals may be much fewer than their range, so even an outlook that is bad is worth a short try.
	exploring := steps / 4
	if p.mostEdges()*(budget.LookupCost+edgeCost) > float64(exploring) {
		exploring /= 16
	}
	if !pairs.Explore(Within(c.meter, exploring)) {
		return nil, nil, nil
	}
	paired := New(c.meter, pairs.Graph)
	defer paired.Free()
	solution := paired.Solve(steps)
	if solution == nil {
		return nil, nil, nil
	}
	for _, end := range solution.Ends {
		endings = append(endings, endingOf(pairs, end))
	}
	return endings, solution.Weights, solution.Total
}

// tally is Chain.Tally for a total that wanders up and down, and so would pass through each layer very many times.
// It solves more and more of the product, whose cycles are long and narrow and so are quickly eliminated.
func (p product) tally(least float64) (endings map[Ending]Float, letGo float64) {
	const slack = 1000 // a tally lets go of about so many chances that are just below least
	m, pairs := p.chain.meter, p.explorer()
	defer pairs.Free()
	for steps := int64(100_000); ; steps *= 2 {
		pairs.Explore(Within(m, steps))
		paired := New(m, pairs.Graph)
		estimate := paired.Approximate()
		paired.Free()
		var beyond Float
		for state := range pairs.Len() {
			if !pairs.Expanded(state) {
				beyond.Add(estimate.Visits[state])
			}
		}
		if letGo = beyond.Value + beyond.Error; letGo > slack*least {
			continue
		}
		endings = map[Ending]Float{}
		for state := range pairs.Len() {
			if chance := estimate.Visits[state]; paired.Absorbs(state) && chance.Value >= least {
				m.Hold(endingBytes)
				endings[endingOf(pairs, state)] = chance
			} else if paired.Absorbs(state) {
				letGo += chance.Value + chance.Error
			}
		}
		return endings, 1.001*letGo + estimate.LetGo
	}
}

// mostEdges bounds the size of the product, by the range of the totals that each state can have.
func (p product) mostEdges() (edges float64) {
	c := p.chain
	c.meter.Spend(int(c.Len())+c.Edges(), edgeCost)
	type interval struct{ low, high float64 }
	past := slices.Repeat([]interval{{math.Inf(1), math.Inf(-1)}}, int(c.Len()))
	past[0] = interval{}
	for k := range c.components() {
		totals := past[k.states[0]]
		for _, state := range k.states {
			totals = interval{min(totals.low, past[state].low), max(totals.high, past[state].high)}
		}
		if p.signs != nil {
			future := p.signs.future[k.states[0]]
			open := interval{-float64(future.Max), -float64(future.Min)}
			if earns := k.cyclic && c.earnsWithin(k); earns && open.low < -1e18 {
				totals.high = open.high
			} else if earns {
				totals.low = open.low
			}
			totals = interval{max(totals.low, open.low), min(totals.high, open.high)}
		}
		for _, state := range k.states {
			row := c.Row(state)
			edges += float64(float64(len(row.To)) * max(0, totals.high-totals.low+1))
			for i, to := range row.To {
				reward := float64(row.Reward(i))
				past[to] = interval{min(past[to].low, totals.low+reward), max(past[to].high, totals.high+reward)}
			}
		}
	}
	return edges
}
