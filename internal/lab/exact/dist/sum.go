package dist

import (
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A Term of a sum is N independent values from one distribution.
type Term struct {
	Die *Dist
	N   int64
}

// SignedSum adds the addends whose sign is 1 and subtracts the others.
func SignedSum(m *budget.Meter, at syntax.Span, addends []*Dist, signs []int64) *Dist {
	// Two large sums cost more to multiply than to start again from their dice.
	large := 0
	for _, term := range addends {
		if term.terms != nil {
			large++
		}
	}
	var terms []Term
	for i, term := range addends {
		pieces := []Term{{term, 1}}
		if large > 1 && term.terms != nil {
			pieces = term.terms
		}
		for _, piece := range pieces {
			if signs[i] < 0 {
				piece.Die = piece.Die.Negated(m)
			}
			terms = append(terms, piece)
		}
	}
	return Sum(m, at, terms)
}

// Sum returns the distribution of the sum of the terms. An overflow is blamed on at.
func Sum(m *budget.Meter, at syntax.Span, terms []Term) *Dist {
	return SumWithin(m, at, terms, plan.Everything)
}

// SumWithin is Sum for a caller to whom the values beyond either end of
// the window are as good as that end. A huge sum is then never held whole.
func SumWithin(m *budget.Meter, at syntax.Span, terms []Term, window plan.Range) *Dist {
	terms = gathered(m, terms)
	if slices.ContainsFunc(terms, func(t Term) bool { return t.Die.Len() == 0 }) {
		return Unresolved(1)
	}
	var low, high, term big.Int
	for _, t := range terms {
		low.Add(&low, term.Mul(big.NewInt(t.Die.Lowest()), big.NewInt(t.N)))
		high.Add(&high, term.Mul(big.NewInt(t.Die.Highest()), big.NewInt(t.N)))
	}
	if !low.IsInt64() || !high.IsInt64() {
		budget.Must(plan.Overflow(at))
	}

	// From here on a partial sum may wrap around, as the whole is known to fit.
	total, rest := Certain(0), terms
	if r, others := newRecurrence(m, terms); r != nil {
		if len(others) == 0 && r.isWorthClamping(window) {
			return r.clamped(m, window)
		}
		total, rest = r.whole(m), others
	}
	for _, t := range rest {
		total = convolve(m, total, Repeated(m, t))
	}
	if len(rest) == 0 {
		total.terms = terms
	}
	return total
}

// gathered merges equal terms, and leaves out those that are taken no times.
func gathered(m *budget.Meter, terms []Term) []Term {
	type outline struct {
		low, high int64
		size      int
	}
	var merged []Term
	alike := map[outline][]int{}
next:
	for _, t := range terms {
		if t.N == 0 {
			continue
		}
		key := outline{size: t.Die.Len()}
		if t.Die.Len() > 0 {
			key.low, key.high = t.Die.Lowest(), t.Die.Highest()
		}
		for _, i := range alike[key] {
			if m.Spend(t.Die.Len(), 8); merged[i].Die.Equal(t.Die) {
				merged[i].N += t.N
				continue next
			}
		}
		m.Spend(budget.OutcomeCost)
		alike[key] = append(alike[key], len(merged))
		merged = append(merged, t)
	}
	return merged
}

// Repeated returns the sum of a term's values, by repeated doubling.
func Repeated(m *budget.Meter, t Term) *Dist {
	switch t.N {
	case 0:
		return Certain(0)
	case 1:
		return t.Die
	}
	half := Repeated(m, Term{t.Die, t.N / 2})
	whole := convolve(m, half, half)
	if t.N%2 == 1 {
		whole = convolve(m, whole, t.Die)
	}
	return whole
}

// convolve returns the distribution of the sum of two independent values, wrapping on overflow.
func convolve(m *budget.Meter, x, y *Dist) *Dist {
	if x.Len() < y.Len() {
		x, y = y, x
	}
	if x.IsCertain() {
		x, y = y, x
	}
	if y.IsCertain() && y.Lowest() == 0 {
		return x
	}
	stride, ok := commonStride(x, y)
	if ok && y.IsCertain() {
		m.Spend(x.Len(), 8)
		shifted := &Dist{Width: 1, Values: slices.Clone(x.Values), Weights: x.Weights, Total: x.Total, Truncated: x.Truncated}
		for i := range shifted.Values {
			shifted.Values[i] += y.Lowest()
		}
		return shifted
	}
	if !ok {
		var sum [1]int64
		return Pair(m, x, y, 1, func(a, b []int64) []int64 {
			sum[0] = a[0] + b[0]
			return sum[:]
		})
	}
	total := m.Times(x.Total, y.Total)
	width := budget.Words(total)
	long, short := seriesOf(m, x, stride, width), int((y.Highest()-y.Lowest())/stride)+1
	if 3*8*int64(long.Len()+short)*int64(width) > m.Room() { // the terms, the sum and scratch
		budget.Must(budget.ErrTooBig)
	}
	sum := NewSeries(m, long.Len()+short-1, width)
	runs := RunsOf(y, y.Lowest(), stride)
	if len(sum.Words)*len(runs)*(budget.Words(y.Total)+1) < budget.MultiplyCost(len(long.Words), short*width) {
		m.Expect(len(long.Words), len(runs))
		sum.AddTimesRuns(m, long, runs, NewSeries(m, sum.Len(), width))
	} else {
		m.Expect(budget.MultiplyCost(len(long.Words), short*width))
		sum.addProduct(m, long, seriesOf(m, y, stride, width))
	}
	return sum.Dist(m, x.Lowest()+y.Lowest(), stride, total, x.Truncated || y.Truncated)
}

// commonStride returns the widest step that reaches every value of each distribution from
// its lowest, and whether arrays with that step would be reasonably full.
func commonStride(dists ...*Dist) (stride int64, dense bool) {
	const far = 1 << 40
	for _, d := range dists {
		if d.Len() == 0 || d.Lowest() < -far || d.Highest() > far {
			return 0, false
		}
		for i := 1; i < d.Len() && stride != 1; i++ {
			for gap := d.Values[i] - d.Values[i-1]; gap != 0; {
				stride, gap = gap, stride%gap
			}
		}
	}
	stride = max(stride, 1)
	var places, values int64
	for _, d := range dists {
		places, values = places+(d.Highest()-d.Lowest())/stride, values+int64(d.Len())
	}
	return stride, places < 32*values
}
