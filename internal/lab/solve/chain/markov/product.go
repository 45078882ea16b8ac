package markov

import (
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/plan"
)

// SolveEndings returns the exact weight of each ending of a graph that is complete, has no trap and whose
// rewards do not recur, and the sum of the weights. It returns nil if that would take more than about so many steps.
func (g *Graph) SolveEndings(steps int64) (endings []Ending, weights []*big.Int, total *big.Int) {
	return g.solveProduct(steps, &product{})
}

// SolveSigns is SolveEndings for when only the sign of the total matters, and only in the given state. A way that is sure to
// end there with a certain sign ends at once, with the reward 1 or -1. So rewards may recur, if all those that do have one sign.
func (g *Graph) SolveSigns(steps int64, end int) (endings []Ending, weights []*big.Int, total *big.Int) {
	future := g.futureRewards(end)
	for c := range g.components() {
		if g.cyclic(c) && future[c.states[0]] == plan.Everything && g.earnsWithin(c) {
			return nil, nil, nil
		}
	}
	return g.solveProduct(steps, &product{signs: &settling{future, end}})
}

// A settling ends the ways whose total is sure to have a certain sign when they come to the state end.
type settling struct {
	future []plan.Range // by state
	end    int
}

// settle returns the ending that a state and a total lead to, or else them. A nil settling ends nothing.
func (s *settling) settle(at Ending) (ending Ending, settled bool) {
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

// futureRewards bounds, for each state, the rewards still to come. There is no bound where the chain may stop short of end.
func (g *Graph) futureRewards(end int) []plan.Range {
	g.meter.Spend(g.Len()+g.edges, edgeCost)
	shift := func(bound, reward, none int64) int64 {
		if sum, fits := plan.Add.Apply(bound, reward); fits && bound != none {
			return sum
		}
		return none
	}
	future := make([]plan.Range, g.Len())
	for _, c := range slices.Backward(slices.Collect(g.components())) {
		r := plan.Range{Min: math.MaxInt64, Max: math.MinInt64}
		for _, state := range c.states {
			for _, e := range g.rows[state].edges {
				reward := g.rewards[e.reward]
				switch _, inside := c.local(e.to); {
				case !inside:
					r.Min = min(r.Min, shift(future[e.to].Min, reward, math.MinInt64))
					r.Max = max(r.Max, shift(future[e.to].Max, reward, math.MaxInt64))
				case reward < 0:
					r.Min = math.MinInt64
				case reward > 0:
					r.Max = math.MaxInt64
				}
			}
		}
		if int(c.states[0]) == end {
			r = plan.Range{}
		} else if r.Min > r.Max {
			r = plan.Everything
		}
		for _, state := range c.states {
			future[state] = r
		}
	}
	return future
}

func (g *Graph) solveProduct(steps int64, chain *product) (endings []Ending, weights []*big.Int, total *big.Int) {
	paired := chain.pair(g)
	defer chain.states.Free()
	defer paired.Free()
	// The totals may be much fewer than their range, so even an outlook that is bad is worth a short try.
	exploring := steps / 4
	if chain.mostEdges()*(dist.LookupCost+edgeCost) > float64(exploring) {
		exploring /= 16
	}
	if !paired.Explore(exploring) {
		return nil, nil, nil
	}
	solution := paired.Solve(steps)
	if solution == nil {
		return nil, nil, nil
	}
	for _, end := range solution.Ends {
		pair := chain.states.At(end)
		endings = append(endings, Ending{int(pair[0]), pair[1]})
	}
	return endings, solution.Weights, solution.Total
}

// A product is the chain whose states are those of a graph, each with the reward so far.
type product struct {
	graph  *Graph
	states *dist.TupleIndex
	wholes map[weight]*big.Int
	moves  []Move
	signs  *settling // if only the sign of the total matters
}

// pair makes p the product of g, and returns its graph.
func (p *product) pair(g *Graph) *Graph {
	p.graph, p.states, p.wholes = g, dist.NewTupleIndex(g.meter, 2), map[weight]*big.Int{}
	p.states.Put([]int64{0, 0})
	return NewGraph(g.meter, p)
}

// tallyProduct is Tally for a total that wanders up and down, and so would pass through each layer very many times.
// It solves more and more of the product, whose cycles are long and narrow and so are quickly eliminated.
func (g *Graph) tallyProduct(least float64, signs *settling) (endings map[Ending]Float, unresolved float64) {
	const slack = 1000 // a Tally lets go of about so many chances that are just below least
	chain := &product{signs: signs}
	paired := chain.pair(g)
	defer chain.states.Free()
	defer paired.Free()
	for steps := int64(100_000); ; steps *= 2 {
		paired.Explore(steps)
		estimate := paired.Approximate()
		var beyond Float
		for state, chance := range estimate.Chances {
			if !paired.Expanded(state) {
				beyond.Add(chance)
			}
		}
		if unresolved = beyond.Value + beyond.Error; unresolved > slack*least {
			continue
		}
		g.hold(160 * paired.Len())
		endings = map[Ending]Float{}
		for state, chance := range estimate.Chances {
			if pair := chain.states.At(state); paired.Absorbs(state) && chance.Value >= least {
				endings[Ending{int(pair[0]), pair[1]}] = chance
			} else if paired.Absorbs(state) {
				unresolved += chance.Value + chance.Error
			}
		}
		return endings, 1.001*unresolved + estimate.LetGo
	}
}

// mostEdges bounds the size of the product, by the range of the totals that each state can have.
func (p *product) mostEdges() (edges float64) {
	g := p.graph
	g.meter.Spend(g.Len()+g.edges, edgeCost)
	type span struct{ low, high float64 }
	past := slices.Repeat([]span{{math.Inf(1), math.Inf(-1)}}, g.Len())
	past[0] = span{}
	for c := range g.components() {
		totals := past[c.states[0]]
		for _, state := range c.states {
			totals = span{min(totals.low, past[state].low), max(totals.high, past[state].high)}
		}
		if p.signs != nil {
			future := p.signs.future[c.states[0]]
			open := span{-float64(future.Max), -float64(future.Min)}
			if g.earnsWithin(c) && open.low < -1e18 {
				totals.high = open.high
			} else if g.earnsWithin(c) {
				totals.low = open.low
			}
			totals = span{max(totals.low, open.low), min(totals.high, open.high)}
		}
		for _, state := range c.states {
			edges += float64(float64(len(g.rows[state].edges)) * max(0, totals.high-totals.low+1))
			for _, e := range g.rows[state].edges {
				reward := float64(g.rewards[e.reward])
				past[e.to] = span{min(past[e.to].low, totals.low+reward), max(past[e.to].high, totals.high+reward)}
			}
		}
	}
	return edges
}

// Next implements Chain.
func (p *product) Next(state int) ([]Move, *big.Int) {
	pair := p.states.At(state)
	r, earned := p.graph.rows[pair[0]], pair[1]
	p.graph.meter.Spend(len(r.edges), dist.LookupCost)
	p.moves = p.moves[:0]
	for _, e := range r.edges {
		next, _ := p.signs.settle(Ending{int(e.to), addRewards(earned, p.graph.rewards[e.reward])})
		to, _ := p.states.Put([]int64{int64(next.State), next.Reward})
		p.moves = append(p.moves, Move{To: to, Weight: p.whole(e.weight)})
	}
	return p.moves, p.whole(r.total)
}

func (p *product) whole(w weight) *big.Int {
	n := p.wholes[w]
	if n == nil {
		n = p.graph.whole(w, new(big.Int))
		p.wholes[w] = n
	}
	return n
}
