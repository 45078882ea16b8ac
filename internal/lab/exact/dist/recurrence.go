package dist

import (
	"maps"
	"math/big"
	"slices"
	"sort"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
)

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
	weights, memory := make([]*big.Int, r.length), slab{meter: m}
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
