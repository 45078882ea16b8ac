package markov

import (
	"container/heap"
	"math"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/linear"
)

// An Estimate is a Solution in floats.
type Estimate struct {
	// Chances has the expected visits to each state. For one that is absorbing or not expanded, that is the chance of reaching it.
	Chances []Float

	// LetGo bounds the chances that were too small to follow, which no Error includes.
	LetGo float64
}

// Approximate returns the estimate for a graph that has no trap. It need not be complete.
func (g *Graph) Approximate() *Estimate {
	visits := make([]Float, g.Len())
	visits[0].Value = 1
	return &Estimate{visits, g.spread(visits)}
}

// spread replaces the weight that starts in each state by all that passes through it. It returns a bound on what it lets go.
func (g *Graph) spread(weights []Float) (letGo float64) {
	for c := range g.components() {
		if g.cyclic(c) {
			letGo += g.countVisits(c, weights)
		}
		for _, state := range c.states {
			visits, r := weights[state], g.rows[state]
			if visits.Value < smallest {
				continue
			}
			g.meter.Spend(len(r.edges)+1, g.chanceCost(r))
			for _, e := range r.edges {
				if _, inside := c.local(e.to); !inside {
					weights[e.to].add(visits, g.chance(e.weight, r.total))
				}
			}
		}
	}
	return letGo + underflow
}

// LongWait is the mean number of passes from which a counter has about a million outcomes, too many to list.
const LongWait = 20_000

// Earnings are the first two moments of the total reward, as far as the graph goes.
type Earnings struct {
	// Origin is left out of every total that comes to the end. It is what the first and the last move
	// earn, as when a counter starts from a million, which would drown the spread in rounding.
	Origin       int64
	Mean, Square Float

	Passes float64 // the mean number of moves that earn something and stay in a cycle
	LetGo  float64
}

// Earnings returns those of a graph in which the ways that earn anything come to the state end, if to any.
//
// A move that earns r after a total of t adds r to the mean and r² + 2rt to the mean square. The mean of t,
// times the visits, spreads through the graph as chance does. Gains and losses spread apart, so that nothing cancels.
func (g *Graph) Earnings(estimate *Estimate, end int) Earnings {
	var first, last int64
	var likeliest float64
	if r := g.rows[0]; len(r.edges) == 1 {
		first = g.rewards[r.edges[0].reward]
	}
	for from, r := range g.rows {
		for _, e := range r.edges {
			if e.to == 0 {
				first = 0
			} else if int(e.to) == end && from > 0 {
				if chance := estimate.Chances[from].Value * g.chance(e.weight, r.total); chance > likeliest {
					last, likeliest = g.rewards[e.reward], chance
				}
			}
		}
	}
	found := Earnings{Origin: addRewards(first, last)}
	// each passes on the moves that earn: the sign of the reward as 0 or 1, its size, and that times its chance.
	each := func(visit func(from, to int32, sign int, size, mean float64)) {
		for from, r := range g.rows {
			g.meter.Spend(len(r.edges)+1, g.chanceCost(r))
			for _, e := range r.edges {
				reward := g.rewards[e.reward]
				if from == 0 {
					reward -= first
				} else if int(e.to) == end {
					reward = addRewards(reward, -last)
				}
				if size := math.Abs(float64(reward)); reward != 0 {
					visit(int32(from), e.to, int(plan.OneIf(reward < 0)), size, size*g.chance(e.weight, r.total))
				}
			}
		}
	}
	var mean, square [2]longSum
	var earned [2][]Float
	each(func(from, to int32, sign int, size, share float64) {
		if earned[sign] == nil {
			earned[sign] = make([]Float, g.Len())
		}
		gain := estimate.Chances[from].times(share).times(1) // which allows for the rounding of share
		earned[sign][to].Add(gain)
		mean[sign].add(gain)
		square[0].add(gain.times(size))
	})
	for before, totals := range earned {
		if totals != nil {
			found.LetGo += g.spread(totals)
			each(func(from, _ int32, sign int, _, share float64) {
				square[sign^before].add(totals[from].times(share).times(2))
			})
		}
	}
	found.Mean, found.Square = mean[0].less(&mean[1]), square[0].less(&square[1])
	for c := range g.components() {
		for _, state := range c.states {
			for _, e := range g.rows[state].edges {
				if _, inside := c.local(e.to); inside && e.reward != 0 {
					found.Passes += float64(estimate.Chances[state].Value * g.chance(e.weight, g.rows[state].total))
				}
			}
		}
	}
	return found
}

// A longSum adds up many Floats with no more rounding than two would have.
type longSum struct {
	values linear.Sum
	error  float64
}

func (s *longSum) add(x Float) {
	s.values.Add(x.Value)
	s.error += x.Error
}

func (s *longSum) less(t *longSum) Float {
	a, b := s.values.Value(), t.values.Value()
	return Float{a - b, 1.001*(s.error+t.error) + float64(3*unit*(a+b))}
}

// LeastTotals returns, for each state, the least total of sign times the rewards with which it can be reached,
// by Dijkstra's algorithm in each component. It returns nil if a cycle can lower that total.
func (g *Graph) LeastTotals(sign int64) []int64 {
	g.meter.Spend(4*g.Len()+g.edges, edgeCost)
	least := make([]int64, g.Len())
	for state := 1; state < len(least); state++ {
		least[state] = math.MaxInt64
	}
	var queue rankedStates
	for c := range g.components() {
		for _, state := range c.states {
			if least[state] < math.MaxInt64 {
				queue = append(queue, ranked{rank: least[state], state: state})
			}
		}
		for heap.Init(&queue); len(queue) > 0; {
			from := heap.Pop(&queue).(ranked)
			if from.rank > least[from.state] {
				continue
			}
			for _, e := range g.rows[from.state].edges {
				_, inside := c.local(e.to)
				total, fits := plan.Add.Apply(from.rank, sign*g.rewards[e.reward])
				if !fits || inside && total < from.rank {
					return nil
				}
				if total < least[e.to] {
					if least[e.to] = total; inside {
						heap.Push(&queue, ranked{rank: total, state: e.to})
					}
				}
			}
		}
	}
	return least
}
