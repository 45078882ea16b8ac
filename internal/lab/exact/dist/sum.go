package dist

import (
	"maps"
	"math/big"
	"slices"
	"sort"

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

// A recurrence gives the weights of a sum of many dice of a few kinds, from the lowest up.
//
// Their sum has the polynomial F = G1^n1 * G2^n2 * ..., so F'/F is the sum of
// n*G'/G, a ratio B/A of short polynomials. Comparing terms in A*F' = B*F gives each
// weight of F from the few before it (J. C. P. Miller's recurrence). A run of equal
// weights is (x^a - x^b)/(1-x), so a plain die of any size adds only two terms.
type recurrence struct {
	a, b           poly
	origin, stride int64 // weight k is that of the value origin + k*stride
	length         int
	first, total   *big.Int
	symmetric      bool // every die is, so the upper half of the weights mirrors the lower
}

// newRecurrence returns the recurrence for the terms that suit one, if any do, and the other terms.
func newRecurrence(m *budget.Meter, terms []Term) (r *recurrence, rest []Term) {
	var many []Term
	var dice []*Dist
	for _, t := range terms {
		if t.N >= 3 && !t.Die.Truncated && t.Die.Len() > 1 {
			many, dice = append(many, t), append(dice, t.Die)
		} else {
			rest = append(rest, t)
		}
	}
	stride, dense := commonStride(dice...)
	if len(many) == 0 || !dense || !m.Shortcuts {
		return nil, terms
	}

	a, b := poly{0: One}, poly{}
	include := func(g poly, n int64) {
		b = poly{}.addScaled(m, b, g, 1).addScaled(m, a, g.derivative(), n)
		a = poly{}.addScaled(m, a, g, 1)
	}
	var origin, windows int64
	length, first, total, symmetric := 1, One, One, true
	for _, t := range many {
		g, windowed := shortPoly(t.Die, stride)
		include(g, t.N)
		if windowed {
			windows += t.N
		}
		origin, symmetric = origin+t.N*t.Die.Lowest(), symmetric && t.Die.isSymmetric()
		length += int(t.N * ((t.Die.Highest() - t.Die.Lowest()) / stride))
		m.Expect(length, t.Die.Total.BitLen()/2, int(t.N)/8)
		first, total = m.Times(first, m.Power(t.Die.Weights[0], t.N)), m.Times(total, m.Power(t.Die.Total, t.N))
	}
	if windows > 0 {
		include(poly{0: One, 1: big.NewInt(-1)}, -windows)
	}
	return &recurrence{a, b, origin, stride, length, first, total, symmetric}, rest
}

func (r *recurrence) whole(m *budget.Meter) *Dist {
	defer m.Scope()()
	needed := r.length
	if r.symmetric {
		needed = (needed + 1) / 2
	}
	m.Reserve(needed, budget.Words(r.total)/2+8) // the weights at the ends are short
	weights, memory := make([]*big.Int, r.length), slab{Account: m.Account()}
	r.run(m, needed, func(k int, weight *big.Int) {
		if weights[k] = memory.copyOf(weight); r.symmetric {
			weights[r.length-1-k] = weights[k]
		}
	})
	d := &Dist{Width: 1, Values: make([]int64, 0, r.length), Weights: weights[:0], Total: r.total}
	for k, weight := range weights {
		d.Push(r.value(k), weight)
	}
	return d
}

func (r *recurrence) value(k int) int64 { return r.origin + int64(k)*r.stride }

// isWorthClamping reports whether the sum is huge, and most of it lies outside the window.
func (r *recurrence) isWorthClamping(window plan.Range) bool {
	const huge = 1 << 16 // words
	inside := min(window.Max, r.value(r.length)) - max(window.Min, r.origin)
	return r.length*budget.Words(r.total) > huge && inside/r.stride < int64(r.length/2)
}

// clamped returns the sum with the values outside the window moved to its ends.
// It keeps only the few weights that the next one depends on.
func (r *recurrence) clamped(m *budget.Meter, window plan.Range) *Dist {
	d := &Dist{Width: 1, Total: r.total}
	below, inside := new(big.Int), &Dist{}
	length := sort.Search(r.length, func(k int) bool { return r.value(k) >= window.Max })
	r.run(m, length, func(k int, weight *big.Int) {
		if r.value(k) <= window.Min {
			below.Add(below, weight)
		} else {
			m.Hold(budget.WeightBytes + 8*budget.Words(weight))
			inside.Push(r.value(k), new(big.Int).Set(weight))
		}
	})
	// No value may rise above the highest sum: whatever it is compared with may be capped just there.
	d.Push(min(window.Min, r.value(r.length-1)), below)
	d.Values, d.Weights = append(d.Values, inside.Values...), append(d.Weights, inside.Weights...)
	d.Push(window.Max, new(big.Int).Sub(r.total, SumOf(d.Weights)))
	return d
}

// run passes so many weights to each. They follow from
// k*a[0]*f[k] = the sum over i >= 1 of (b[i-1] - (k-i)*a[i]) * f[k-i].
func (r *recurrence) run(m *budget.Meter, length int, each func(k int, weight *big.Int)) {
	if length == 0 {
		return
	}
	a, b := r.a, r.b
	// A tap is one term of that sum.
	type tap struct {
		back         int
		factor, fall big.Int // the factor at the present k, and how it falls with each
	}
	backs := slices.Collect(maps.Keys(a))
	for degree := range b {
		backs = append(backs, degree+1)
	}
	slices.Sort(backs)
	backs = slices.Compact(backs)[1:]
	taps := make([]tap, len(backs))
	for i, back := range backs {
		t := &taps[i]
		t.back = back
		if c := b[back-1]; c != nil {
			t.factor.Set(c)
		}
		if c := a[back]; c != nil {
			t.fall.Set(c)
		}
	}

	ring := min(backs[len(backs)-1]+1, length)
	f := NewSeries(m, ring, budget.Words(r.total)) // the latest weights
	f.Set(0, r.first)
	each(0, r.first)
	cost := (len(taps) + 2) * (2*budget.LookupCost + f.Width*(budget.Words(a[0])+1))
	m.Expect(length, cost)
	var sum, product, earlier, divisor, remainder big.Int
	for k := 1; k < length; k++ {
		m.Spend(cost)
		sum.SetUint64(0)
		for i := 0; i < len(taps) && taps[i].back <= k; i++ {
			t := &taps[i]
			sum.Add(&sum, product.Mul(f.View((k-t.back)%ring, &earlier), &t.factor))
			t.factor.Sub(&t.factor, &t.fall)
		}
		product.QuoRem(&sum, divisor.Add(&divisor, a[0]), &remainder)
		if k >= ring {
			clear(f.Slice(k%ring, k%ring+1).Words)
		}
		f.Set(k%ring, &product)
		each(k, &product)
	}
}

// A poly is a sparse polynomial with whole, signed coefficients, by degree.
type poly map[int]*big.Int

// addScaled adds scale*a*b to p, and returns p.
func (p poly) addScaled(m *budget.Meter, a, b poly, scale int64) poly {
	for i, x := range a {
		x = m.Times(x, big.NewInt(scale))
		for j, y := range b {
			m.Spend(budget.OutcomeCost)
			sum := new(big.Int).Set(m.Times(x, y))
			if old := p[i+j]; old != nil {
				sum.Add(sum, old)
			}
			if p[i+j] = sum; sum.Sign() == 0 {
				delete(p, i+j)
			}
		}
	}
	return p
}

func (p poly) derivative() poly {
	d := poly{}
	for degree, c := range p {
		if degree > 0 {
			d[degree-1] = new(big.Int).Mul(c, big.NewInt(int64(degree)))
		}
	}
	return d
}

// shortPoly returns d's polynomial or, if that has fewer terms, its product with 1-x.
func shortPoly(d *Dist, stride int64) (g poly, windowed bool) {
	runs := RunsOf(d, d.Lowest(), stride)
	g, windowed = poly{}, 2*len(runs) < d.Len()
	for _, r := range runs {
		if !windowed {
			for i := range r.Length {
				g[r.At+i] = r.Weight
			}
			continue
		}
		rise := new(big.Int).Set(r.Weight)
		if fall := g[r.At]; fall != nil {
			rise.Add(rise, fall)
		}
		g[r.At], g[r.At+r.Length] = rise, new(big.Int).Neg(r.Weight)
	}
	return g, windowed
}
