package markov

import (
	"math"
	"math/big"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
)

// This file compares the total of a long wait with a far limit, in time that grows with the digits of the limit.
//
// Each reward is measured against the least that can still be earned, so that none is negative, and is paid a unit at a time.
// What happens from one unit to the next is always the same small matrix. Its nth power, found by squaring,
// gives the chance that the chain has ended within n units. Chances are fixed-point numbers, and always rounded down.

const (
	leapBits  = 192
	mostStops = 200 // the side of the matrix
)

// The stops are the rows of the matrix. After the start and these two, each is a state with units owed.
const (
	endStop = 1
	sumStop = 2 // adds up the chance of having ended, over all the steps so far
)

// A payment is the model of a chain up to its next unit. A state is one of the chain's, and the units owed before it goes on.
type payment struct {
	chain      *Chain
	future     []int64 // by state, the least of sign times the rewards to come
	sign, unit int64
}

func (p *payment) owed(from int32, row model.Row, edge int) int64 {
	return addRewards(addRewards(p.sign*row.Reward(edge), p.future[row.To[edge]]), -p.future[from])
}

// Widths implements model.Model.
func (*payment) Widths() []int { return []int{2} }

// Expand implements model.Model.
func (p *payment) Expand(_ int, in *model.Batch, out *model.Moves) {
	for i := 0; i < in.Len && !out.Full(); i++ {
		from := int32(in.Fields[0].At(i))
		row := p.chain.Row(from)
		if len(row.To) == 0 || in.Fields[1].At(i) > 0 {
			out.Branch(model.Absorbing)
			continue
		}
		first := out.Branch(row.Fan)
		for edge, to := range row.To {
			out.Set(first+edge, 0, []int64{int64(to), p.owed(from, row, edge) / p.unit}, 0)
		}
	}
}

// A Leap is what Tally gives for a whole chain in which only the sign of the total matters.
type Leap struct {
	Endings map[Ending]Float
	LetGo   float64

	// Shortfall is the mean of how far the total is below 0, within ShortfallError. It is nil for a total that can fall for ever.
	Shortfall *big.Rat
}

// ShortfallError allows for the rounding of 2^63 units, each of which adds to the shortfall as many times.
const ShortfallError = 1e-15

// Leap returns nil unless it is quicker than Tally, and takes at most so many steps.
func (c *Chain) Leap(signs *Signs, steps int64) (leap *Leap) {
	p := &payment{chain: c, sign: 1}
	if signs.future[0].Min == math.MinInt64 {
		p.sign = -1
	}
	for _, future := range signs.future {
		least := future.Min
		if p.sign < 0 {
			least = -future.Max
		}
		if least <= -math.MaxInt64 {
			return nil
		}
		p.future = append(p.future, least)
	}
	for from := range c.Len() {
		row := c.Row(from)
		for edge := range row.To {
			for rest := p.owed(from, row, edge); rest != 0; {
				p.unit, rest = rest, p.unit%rest
			}
		}
	}
	limit := -p.future[0]
	if limit <= 0 || p.unit == 0 {
		return nil
	}
	c.meter.Try(int64(min(float64(steps), float64(limit/p.unit)*float64(4*budget.OutcomeCost+8*c.Edges()))), func() {
		step := p.matrix(signs.end)
		if step == nil {
			return
		}
		// The first step leaves the start, and each further one pays a unit.
		below := matrix{step[0]}
		for power, units := step, (limit-1)/p.unit; units > 0; units /= 2 {
			if units%2 == 1 {
				below = below.times(c.meter, power)
			}
			power = power.times(c.meter, power)
		}
		within, one := below, new(big.Int).Lsh(dist.One, leapBits)
		if limit%p.unit == 0 {
			within = below.times(c.meter, step)
		}
		ended := within[0][endStop]
		going := dist.SumOf(within[0][sumStop+1:])
		lost := new(big.Int).Sub(one, ended)
		leap = &Leap{Endings: map[Ending]Float{}, LetGo: 4*model.Ratio(lost.Sub(lost, going), one) + underflow}
		for side, weight := range []*big.Int{below[0][endStop], new(big.Int).Sub(ended, below[0][endStop]), going} {
			chance := model.Ratio(weight, one)
			leap.Endings[Ending{signs.end, p.sign * int64(side-1)}] = Float{chance, 4 * unit * chance}
		}
		if p.sign > 0 {
			short := new(big.Int).Mul(below[0][sumStop], big.NewInt(p.unit))
			dist.AddProduct(short, below[0][endStop], big.NewInt((limit-1)%p.unit+1))
			leap.Shortfall = new(big.Rat).SetFrac(short, one)
		}
	})
	return leap
}

// matrix returns the chances of going from each stop to each, or nil if they are too many.
func (p *payment) matrix(end int32) (step matrix) {
	m, one := p.chain.meter, new(big.Int).Lsh(dist.One, leapBits)
	stops, numbers := []Ending{{}, endStop: {end, 0}, sumStop: {end, 0}}, map[Ending]int{{end, 0}: endStop}
	for i := 0; i < len(stops); i++ {
		row, from := dist.NewWeights(mostStops, one), stops[i]
		next, weights, total := []Ending{{from.State, from.Reward - 1}}, []*big.Int{dist.One}, dist.One
		if from.Reward <= 1 {
			states := model.NewExplorer(m, p, 0, []int64{int64(from.State), 0})
			states.Explore(nil)
			solution := New(m, states.Graph).Solve(m.Left())
			if solution == nil {
				return nil
			}
			next, weights, total = nil, solution.Weights, solution.Total
			for _, state := range solution.Ends {
				next = append(next, endingOf(states, state))
			}
		}
		for k, stop := range next {
			if numbers[stop] == 0 {
				if numbers[stop], stops = len(stops), append(stops, stop); len(stops) > mostStops {
					return nil
				}
			}
			row[numbers[stop]].Quo(m.Times(weights[k], one), total)
		}
		step = append(step, row)
	}
	step[endStop][sumStop], step[sumStop][endStop], step[sumStop][sumStop] = one, new(big.Int), one
	for i := range step {
		step[i] = step[i][:len(stops)]
	}
	return step
}

// A matrix has chances, in units of 2^-leapBits.
type matrix [][]*big.Int

func (a matrix) times(m *budget.Meter, b matrix) (product matrix) {
	for _, row := range a {
		sums := dist.NewWeights(len(b), new(big.Int).Lsh(dist.One, 2*leapBits+64))
		for k, x := range row {
			if x.Sign() != 0 {
				m.Spend(len(b), budget.LookupCost+leapBits/8)
				for j, y := range b[k] {
					dist.AddProduct(sums[j], x, y)
				}
			}
		}
		for _, sum := range sums {
			sum.Rsh(sum, leapBits)
		}
		product = append(product, sums)
	}
	return product
}
