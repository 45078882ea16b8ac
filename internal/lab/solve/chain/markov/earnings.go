package markov

import (
	"container/heap"
	"errors"
	"math"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/linear"
)

// ErrOverflow halts the work when a total reward does not fit 64 bits.
var ErrOverflow = errors.New("a total is too large")

func addRewards(a, b int64) int64 {
	sum, fits := plan.Add.Apply(a, b)
	if !fits {
		budget.Must(ErrOverflow)
	}
	return sum
}

// LongWait is the mean number of passes from which a counter has about a million outcomes, too many to list.
const LongWait = 20_000

// eachPass visits the moves that earn something and stay in one of some cycles.
func (c *Chain) eachPass(cycles []component, visit func(from int32, reward int64, chance float64)) {
	for _, k := range cycles {
		for _, state := range c.states(k) {
			row := c.Row(state)
			for i, reward := range row.Rewards {
				if reward != 0 && c.inside(k, row.To[i]) {
					visit(state, reward, row.Chances[i])
				}
			}
		}
	}
}

// earnedWithin reports whether some passes round the cycles earn more than nothing, and whether some earn less.
func (c *Chain) earnedWithin(cycles ...component) (gains, losses bool) {
	c.eachPass(cycles, func(_ int32, reward int64, _ float64) { gains, losses = gains || reward > 0, losses || reward < 0 })
	return gains, losses
}

// Passes returns the mean number of moves that earn something and stay in a cycle.
func (c *Chain) Passes(estimate *Estimate) (passes float64) {
	c.eachPass(c.cycles, func(from int32, _ int64, chance float64) { passes += float64(estimate.Visits[from].Value * chance) })
	return passes
}

// Stride returns the greatest common divisor of what those moves earn, which is how far apart their totals lie.
func (c *Chain) Stride() (stride int64) {
	c.eachPass(c.cycles, func(_ int32, reward int64, _ float64) { stride = gcd(stride, reward) })
	return stride
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// Earnings are the first two moments of the total reward, as far as the graph goes.
type Earnings struct {
	// Origin is left out of every total that comes to the end. It is what the first and the likeliest last
	// move earn, as when a counter starts from a million, which would drown the spread in rounding.
	Origin       int64
	Mean, Square Float
	Ended        Float // the part of Mean that is earned on the ways that come to the end
	LetGo        float64
}

// Earnings returns those of a chain in which the trials that count come to the state end.
//
// A move that earns r after a total of t adds r to the mean and r² + 2rt to the mean square. The mean of t,
// times the visits, spreads through the chain as chance does. Gains and losses spread apart, so that nothing cancels.
func (c *Chain) Earnings(estimate *Estimate, end int32) Earnings {
	first, last := c.offsets(estimate, end)
	// each passes on the moves that earn: whether it is a loss as 0 or 1, its size, and that times its chance.
	each := func(visit func(from, to int32, loss int64, size, share float64)) {
		c.meter.Spend(int(c.Len())+c.Edges(), 2*floatCost)
		for from := range c.Len() {
			row := c.Row(from)
			for i, to := range row.To {
				reward := row.Reward(i)
				if from == 0 {
					reward -= first
				} else if to == end {
					reward = addRewards(reward, -last)
				}
				if size := math.Abs(float64(reward)); reward != 0 {
					visit(from, to, plan.OneIf(reward < 0), size, size*row.Chances[i])
				}
			}
		}
	}
	var mean, square, ended [2]longSum
	var earned [2][]Float
	each(func(from, to int32, loss int64, size, share float64) {
		if earned[loss] == nil {
			earned[loss] = make([]Float, c.Len())
		}
		gain := estimate.Visits[from].times(share).times(1) // which allows for the rounding of share
		earned[loss][to].Add(gain)
		mean[loss].add(gain)
		square[0].add(gain.times(size))
	})
	found := Earnings{Origin: addRewards(first, last)}
	for before, totals := range earned {
		if totals != nil {
			found.LetGo += c.spread(totals)
			ended[before].add(totals[end])
			each(func(from, _ int32, loss int64, _, share float64) {
				square[loss^int64(before)].add(totals[from].times(share).times(2))
			})
		}
	}
	found.Mean, found.Square, found.Ended = mean[0].less(&mean[1]), square[0].less(&square[1]), ended[0].less(&ended[1])
	return found
}

// offsets returns the reward of the first move, if it is certain and made only once, and that of the likeliest move to end.
func (c *Chain) offsets(estimate *Estimate, end int32) (first, last int64) {
	if row := c.Row(0); len(row.To) == 1 {
		first = row.Reward(0)
	}
	var likeliest float64
	for from := range c.Len() {
		row := c.Row(from)
		for i, to := range row.To {
			if chance := estimate.Visits[from].Value * row.Chances[i]; to == 0 {
				first = 0
			} else if to == end && from > 0 && chance > likeliest {
				last, likeliest = row.Reward(i), chance
			}
		}
	}
	return first, last
}

// Reach returns a size that the total passes with a chance of at most e^-k, in a chain that has no trap.
// From any state, the chance of earning over e times the mean that is to come is at most 1/e (Markov's inequality), and so on k times.
func (c *Chain) Reach(k float64) float64 {
	visits := slices.Repeat([]Float{{Value: 1}}, int(c.Len())) // so the means of all states are added up
	c.spread(visits)
	var mean, largest float64
	for state := range c.Len() {
		row := c.Row(state)
		for i, reward := range row.Rewards {
			size := math.Abs(float64(reward))
			mean, largest = mean+float64(visits[state].Value*row.Chances[i]*size), max(largest, size)
		}
	}
	const aboveE = 2.72 // which allows for rounding
	return k * (float64(aboveE*mean) + largest)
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
func (c *Chain) LeastTotals(sign int64) []int64 {
	c.meter.Spend(4*int(c.Len())+c.Edges(), edgeCost)
	least := make([]int64, c.Len())
	for state := 1; state < len(least); state++ {
		least[state] = math.MaxInt64
	}
	var queue Queue
	for k := range c.components() {
		for _, state := range c.states(k) {
			if least[state] < math.MaxInt64 {
				queue = append(queue, Ranked{Rank: least[state], State: state})
			}
		}
		for heap.Init(&queue); len(queue) > 0; {
			from := heap.Pop(&queue).(Ranked)
			if from.Rank > least[from.State] {
				continue
			}
			row := c.Row(from.State)
			for i, to := range row.To {
				total, fits := plan.Add.Apply(from.Rank, sign*row.Reward(i))
				if !fits || c.inside(k, to) && total < from.Rank {
					return nil
				}
				if total < least[to] {
					if least[to] = total; c.inside(k, to) {
						heap.Push(&queue, Ranked{Rank: total, State: to})
					}
				}
			}
		}
	}
	return least
}
