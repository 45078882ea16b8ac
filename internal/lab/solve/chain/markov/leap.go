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

// A payment measures the rewards of a chain in units that are owed.
type payment struct {
	chain      *Chain
	future     []int64 // by state, the least of sign times the rewards to come
	sign, unit int64
}

func (p *payment) owed(from int32, row model.Row, edge int) int64 {
	return addRewards(addRewards(p.sign*row.Reward(edge), p.future[row.To[edge]]), -p.future[from])
}

// newPayment returns nil for a total that can both rise and fall for ever.
func (c *Chain) newPayment(signs *Signs) *payment {
	p := &payment{chain: c, sign: 1}
	if signs.future[0].Min == math.MinInt64 {
		p.sign = -1
	}
	for _, future := range signs.future {
		least := min(p.sign*max(future.Min, -math.MaxInt64), p.sign*future.Max)
		if p.future = append(p.future, least); least == -math.MaxInt64 {
			return nil
		}
	}
	for from := range c.Len() {
		row := c.Row(from)
		for edge := range row.To {
			p.unit = gcd(p.unit, p.owed(from, row, edge))
		}
	}
	return p
}

// A Leap is what Tally gives for a whole chain in which only the sign of the total matters.
type Leap struct {
	Endings []Ending
	Chances []Float
	LetGo   float64

	// Shortfall is the mean of how far the total is below 0, within ShortfallError. It is nil for a total that can fall for ever.
	Shortfall *big.Rat
}

// ShortfallError allows for the rounding of 2^63 units, each of which adds to the shortfall as many times.
const ShortfallError = 1e-15

// Leap returns nil unless it is quicker than Tally, and takes at most so many steps.
func (c *Chain) Leap(signs *Signs, steps int64) (leap *Leap) {
	p := c.newPayment(signs)
	if p == nil || p.future[0] >= 0 || p.unit == 0 {
		return nil
	}
	limit := -p.future[0]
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
		within := below
		if limit%p.unit == 0 {
			within = below.times(c.meter, step)
		}
		ended := within[0][endStop]
		going := dist.SumOf(within[0][sumStop+1:])
		lost := new(big.Int).Sub(certainty, ended)
		leap = &Leap{LetGo: 4*model.Ratio(lost.Sub(lost, going), certainty) + underflow}
		for side, weight := range []*big.Int{below[0][endStop], new(big.Int).Sub(ended, below[0][endStop]), going} {
			chance := model.Ratio(weight, certainty)
			leap.Endings, leap.Chances = append(leap.Endings, Ending{signs.end, p.sign * int64(side-1)}), append(leap.Chances, Float{chance, 4 * unit * chance})
		}
		if p.sign > 0 {
			short := new(big.Int).Mul(below[0][sumStop], big.NewInt(p.unit))
			dist.AddProduct(short, below[0][endStop], big.NewInt((limit-1)%p.unit+1))
			leap.Shortfall = new(big.Rat).SetFrac(short, certainty)
		}
	})
	return leap
}

// matrix returns the chances of going from each stop to each, or nil if they are too many.
func (p *payment) matrix(end int32) (step matrix) {
	m := p.chain.meter
	untilOwed := product{p.chain, func(at Ending) bool { return at.Reward == 0 }, func(at Ending, row model.Row, edge int) Ending {
		return Ending{row.To[edge], p.owed(at.State, row, edge) / p.unit}
	}}
	stops, numbers := []Ending{{}, endStop: {end, 0}, sumStop: {end, 0}}, map[Ending]int{{end, 0}: endStop}
	for i := 0; i < len(stops); i++ {
		row, paid := dist.NewWeights(mostStops, certainty), Ending{stops[i].State, max(stops[i].Reward-1, 0)}
		total := untilOwed.solve(paid, m.Left(), m.Left(), func(stop Ending, weight *big.Int) {
			if numbers[stop] == 0 {
				numbers[stop], stops = len(stops), append(stops, stop)
			}
			if len(stops) <= mostStops {
				row[numbers[stop]].Lsh(weight, leapBits)
			}
		})
		if total == nil || len(stops) > mostStops {
			return nil
		}
		for _, chance := range row {
			chance.Quo(chance, total)
		}
		step = append(step, row)
	}
	step[endStop][sumStop], step[sumStop][endStop], step[sumStop][sumStop] = certainty, new(big.Int), certainty
	for i := range step {
		step[i] = step[i][:len(stops)]
	}
	return step
}

// A matrix has chances, as shares of certainty.
type matrix [][]*big.Int

var certainty = new(big.Int).Lsh(big.NewInt(1), leapBits)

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
