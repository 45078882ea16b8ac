package dist

import (
	"math"
	"math/big"

	"example.com/fluke/internal/lab/budget"
)

// A Mixture adds up weighted outcomes. They may come over different denominators:
// it moves to their least common multiple as it goes.
type Mixture struct {
	// Truncated may be set to say that some weight was left out.
	Truncated bool

	meter    *budget.Meter
	outcomes *TupleIndex
	weights  []*big.Int
	total    *big.Int
	product  big.Int
	memory   slab
}

// NewMixture returns an empty mixture of outcomes that have width numbers.
func NewMixture(m *budget.Meter, width int) *Mixture {
	m.Spend(2 * budget.OutcomeCost)
	return &Mixture{meter: m, outcomes: NewTupleIndex(m, width), total: One, memory: slab{Account: m.Account()}}
}

// Over makes room for weights over total, and returns what to multiply them by.
// The result holds until the next call.
func (x *Mixture) Over(total *big.Int) *big.Int {
	switch {
	case len(x.weights) == 0:
		x.total = total
		return One
	case IsOne(total):
		return x.total
	case total.Cmp(x.total) == 0:
		return One
	}
	x.meter.Spend(budget.GCDCost(x.total, total))
	common := new(big.Int).GCD(nil, nil, x.total, total)
	scale := new(big.Int).Quo(x.total, common)
	if growth := common.Quo(total, common); !IsOne(growth) {
		before := budget.Words(x.total)
		x.total = x.meter.Times(x.total, growth)
		x.memory.Hold(8 * len(x.weights) * (budget.Words(x.total) - before))
		for _, weight := range x.weights {
			weight.Set(x.meter.Times(weight, growth))
		}
	}
	return scale
}

// Add gives the outcome a further weight of a*b.
func (x *Mixture) Add(outcome []int64, a, b *big.Int) {
	const cached, missCost = 1 << 18, 100 // beyond so many outcomes, each addition waits for memory
	steps := budget.LookupCost + 2*len(outcome) + budget.MultiplyCost(budget.Words(a), budget.Words(b))
	if len(x.weights) > cached {
		steps += missCost
	}
	x.meter.Spend(steps)
	if !IsOne(b) {
		a = x.product.Mul(a, b)
	}
	i, added := x.outcomes.Put(outcome)
	if added {
		x.meter.Spend(budget.OutcomeCost + 8*(budget.Words(a)+len(outcome)))
		x.memory.Hold(16) // for the pointer, in a list that grows
		x.weights = append(x.weights, x.memory.zero(budget.Words(a)+1))
	}
	x.weights[i].Add(x.weights[i], a)
}

// AddAll adds the outcomes of d, each with the given weight times its chance.
func (x *Mixture) AddAll(d *Dist, weight *big.Int) {
	scale := x.meter.Times(weight, x.Over(d.Total))
	x.Truncated = x.Truncated || d.Truncated
	for i, w := range d.Weights {
		x.Add(d.Outcome(i), w, scale)
	}
}

// Finish returns what was added, after dividing it by total. It ends the use of the mixture.
func (x *Mixture) Finish(total *big.Int, truncated bool) *Dist {
	d := &Dist{
		Width: x.outcomes.width, Values: x.outcomes.tuples, Weights: x.weights,
		Total: x.meter.Times(total, x.total), Truncated: truncated || x.Truncated,
	}
	d.sort(x.meter)
	x.outcomes.Free()
	x.memory.Free()
	return d.Rounded(x.meter)
}

// Then conditions on d: it mixes what next gives for each outcome, a distribution of that width.
func (d *Dist) Then(m *budget.Meter, width int, next func(outcome []int64) *Dist) *Dist {
	if d.IsCertain() {
		return next(d.Outcome(0))
	}
	mix := NewMixture(m, width)
	for i, weight := range d.Weights {
		mix.AddAll(next(d.Outcome(i)), weight)
	}
	return mix.Finish(d.Total, d.Truncated)
}

// Map returns the distribution of a function of d's outcome. The function may reuse its result.
func (d *Dist) Map(m *budget.Meter, width int, f func(outcome []int64) []int64) *Dist {
	mix := NewMixture(m, width)
	for i, weight := range d.Weights {
		mix.Add(f(d.Outcome(i)), weight, One)
	}
	return mix.Finish(d.Total, d.Truncated)
}

// Relabel is Map for single numbers.
func (d *Dist) Relabel(m *budget.Meter, f func(int64) int64) *Dist {
	var result [1]int64
	return d.Map(m, 1, func(outcome []int64) []int64 {
		result[0] = f(outcome[0])
		return result[:]
	})
}

// Pair returns the distribution of a function of two independent outcomes, by trying every pair.
func Pair(m *budget.Meter, x, y *Dist, width int, f func(a, b []int64) []int64) *Dist {
	m.Expect(x.Len(), y.Len(), budget.LookupCost)
	mix, total, least := NewMixture(m, width), m.Times(x.Total, y.Total), 0
	if x.Truncated && y.Truncated { // about half the pairs of two endless rolls are lost in rounding anyway
		least = total.BitLen() - int(m.Precision())
	}
	for i, a := range x.Weights {
		for j, b := range y.Weights {
			if a.BitLen()+b.BitLen() >= least {
				mix.Add(f(x.Outcome(i), y.Outcome(j)), a, b)
			}
		}
	}
	return mix.Finish(total, x.Truncated || y.Truncated)
}

// pairInWords is Pair for numbers whose weights fit a word, and whose results lie close enough to have a place each. Otherwise it is nil.
func pairInWords(m *budget.Meter, x, y *Dist, f func(a, b int64) int64) *Dist {
	const pairCost = 12
	total := m.Times(x.Total, y.Total)
	if budget.Words(total) > 1 || x.Truncated || y.Truncated || min(x.Len(), y.Len()) == 0 {
		return nil
	}
	m.Expect(x.Len(), y.Len(), 2*pairCost)
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for _, a := range x.Values {
		m.Spend(y.Len(), pairCost)
		for _, b := range y.Values {
			n := f(a, b)
			low, high = min(low, n), max(high, n)
		}
		if places := Gap(high, low); places > 4*float64(x.Len())*float64(y.Len()) {
			return nil
		} else if places > float64(m.Room()/8) { // and Pair would need more
			budget.Must(budget.ErrTooBig)
		}
	}
	sums := NewSeries(m, int(high-low)+1, 1)
	for i, a := range x.Values {
		m.Spend(y.Len(), pairCost)
		for j, b := range y.Values {
			sums.Words[f(a, b)-low] += x.Weights[i].Bits()[0] * y.Weights[j].Bits()[0]
		}
	}
	return sums.Dist(m, low, 1, total, false)
}
