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
		for _, state := range c.states(k) {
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
		if c.order[k.first] == end {
			r = plan.Range{}
		} else if r.Min > r.Max {
			r = plan.Everything
		}
		for _, state := range c.states(k) {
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

// A product is a model whose states are those of a chain, each paired with a number.
type product struct {
	chain *Chain
	goes  func(at Ending) bool                            // whether a pair has the moves of its state
	next  func(at Ending, row model.Row, edge int) Ending // where one of them leads
}

// totals returns the product in which the number is the total so far.
func (c *Chain) totals(signs *Signs) product {
	return product{c, func(Ending) bool { return true }, func(at Ending, row model.Row, edge int) Ending {
		next, _ := signs.settle(Ending{row.To[edge], addRewards(at.Reward, row.Reward(edge))})
		return next
	}}
}

// Widths implements model.Model.
func (product) Widths() []int { return []int{2} }

// Expand implements model.Model.
func (p product) Expand(_ int, in *model.Batch, out *model.Moves) {
	for i := 0; i < in.Len && !out.Full(); i++ {
		at := Ending{int32(in.Fields[0].At(i)), in.Fields[1].At(i)}
		row := p.chain.Row(at.State)
		if len(row.To) == 0 || !p.goes(at) {
			out.Branch(model.Absorbing)
			continue
		}
		p.chain.meter.Spend(len(row.To), edgeCost)
		first := out.Branch(row.Fan)
		for edge := range row.To {
			next := p.next(at, row, edge)
			out.Set(first+edge, 0, []int64{int64(next.State), next.Reward}, 0)
		}
	}
}

func (p product) from(start Ending) *model.Explorer {
	return model.NewExplorer(p.chain.meter, p, 0, []int64{int64(start.State), start.Reward})
}

func pairOf(pairs *model.Explorer, state int32) Ending {
	pair := pairs.States.Values(state, make([]int64, 0, 2))
	return Ending{int32(pair[0]), pair[1]}
}

// solve passes the exact weight of each absorbing pair to end, and returns their sum.
// That is nil if exploring or solving would take more than about so many steps.
func (p product) solve(start Ending, exploring, solving int64, end func(Ending, *big.Int)) (total *big.Int) {
	pairs := p.from(start)
	defer pairs.Free()
	if !pairs.Explore(Within(p.chain.meter, exploring)) {
		return nil
	}
	paired := New(p.chain.meter, pairs.Graph)
	defer paired.Free()
	return paired.SolveEndings(solving, nil, func(pair Ending, weight *big.Int) { end(pairOf(pairs, pair.State), weight) })
}

// Within returns a function that reports whether no more than so many steps have been spent since, as an Explorer wants.
func Within(m *budget.Meter, steps int64) func() bool {
	start := m.Left()
	return func() bool { return start-m.Left() <= steps }
}

// SolveEndings passes the exact weight of each ending of a chain that has no trap to end, and returns their sum.
// That is nil if the totals that matter are endlessly many, or if it would take more than about so many steps.
func (c *Chain) SolveEndings(steps int64, signs *Signs, end func(Ending, *big.Int)) (total *big.Int) {
	if !c.HasRewards() {
		solution := c.Solve(steps)
		if solution == nil {
			return nil
		}
		for i, state := range solution.Ends {
			end(Ending{State: state}, solution.Weights[i])
		}
		return solution.Total
	}
	for _, k := range c.cycles {
		if gains, losses := c.earnedWithin(k); (gains || losses) && (signs == nil || signs.future[c.order[k.first]] == plan.Everything) {
			return nil
		}
	}
	// The totals may be much fewer than their range, so even an outlook that is bad is worth a short try.
	exploring := steps / 4
	if c.mostEdges(signs)*(budget.LookupCost+edgeCost) > float64(exploring) {
		exploring /= 16
	}
	return c.totals(signs).solve(Ending{}, exploring, steps, end)
}

// mostEdges bounds the size of the product, by the range of the totals that each state can have.
func (c *Chain) mostEdges(signs *Signs) (edges float64) {
	c.meter.Spend(int(c.Len())+c.Edges(), edgeCost)
	type interval struct{ low, high float64 }
	past := slices.Repeat([]interval{{math.Inf(1), math.Inf(-1)}}, int(c.Len()))
	past[0] = interval{}
	for k := range c.components() {
		totals := past[c.order[k.first]]
		for _, state := range c.states(k) {
			totals = interval{min(totals.low, past[state].low), max(totals.high, past[state].high)}
		}
		if signs != nil {
			future := signs.future[c.order[k.first]]
			open := interval{-float64(future.Max), -float64(future.Min)}
			if gains, losses := c.earnedWithin(k); gains {
				totals.high = open.high
			} else if losses {
				totals.low = open.low
			}
			totals = interval{max(totals.low, open.low), min(totals.high, open.high)}
		}
		for _, state := range c.states(k) {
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
