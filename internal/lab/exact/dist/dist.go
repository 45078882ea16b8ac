// Package dist is exact arithmetic on probability distributions.
// A distribution is whole-number weights over one denominator.
package dist

import (
	"cmp"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
)

// A Dist gives each possible outcome a positive weight. An outcome is a tuple of numbers,
// most often just one, and then outcomes ascend. A finished Dist never changes.
type Dist struct {
	Width   int     // numbers in an outcome
	Values  []int64 // the outcomes, one after another
	Weights []*big.Int
	Total   *big.Int // the denominator

	// Truncated says that an endless roll was followed only so far, which leaves some
	// of the denominator unresolved. Otherwise the weights add up to it.
	Truncated bool

	// terms, if set, are the many dice that this is the sum of.
	terms []Term
}

// Len returns the number of outcomes.
func (d *Dist) Len() int { return len(d.Weights) }

// Outcome returns outcome number i.
func (d *Dist) Outcome(i int) []int64 { return d.Values[i*d.Width:][:d.Width:d.Width] }

// IsCertain reports whether one outcome has all the weight.
func (d *Dist) IsCertain() bool { return d.Len() == 1 && !d.Truncated }

// Lowest returns the least of the single numbers.
func (d *Dist) Lowest() int64 { return d.Values[0] }

// Highest returns the greatest of the single numbers.
func (d *Dist) Highest() int64 { return d.Values[len(d.Values)-1] }

// Bytes estimates the memory that d takes.
func (d *Dist) Bytes() int {
	bytes := 128 + 8*(len(d.Values)+d.Len())
	for i, w := range d.Weights {
		// A run of faces shares one weight, and so do the two halves of a symmetric sum.
		if mirror := d.Len() - 1 - i; i == 0 || w != d.Weights[i-1] && (i <= mirror || w != d.Weights[mirror]) {
			bytes += 32 + 8*cap(w.Bits())
		}
	}
	return bytes
}

// Resolved returns the sum of the weights.
func (d *Dist) Resolved() *big.Int {
	if d.Truncated {
		return SumOf(d.Weights)
	}
	return d.Total
}

// Push appends a value above those already there, unless its weight is 0.
func (d *Dist) Push(value int64, weight *big.Int) {
	if weight.Sign() != 0 {
		d.Values, d.Weights = append(d.Values, value), append(d.Weights, weight)
	}
}

// Equal reports whether the outcomes, weights and denominators are the same.
func (d *Dist) Equal(other *Dist) bool {
	same := func(a, b *big.Int) bool { return a.Cmp(b) == 0 }
	return d == other || slices.Equal(d.Values, other.Values) && same(d.Total, other.Total) &&
		slices.EqualFunc(d.Weights, other.Weights, same)
}

// isSymmetric reports whether the single numbers are their own mirror image.
func (d *Dist) isSymmetric() bool {
	for i, value := range d.Values {
		if mirror := d.Len() - 1 - i; value-d.Lowest() != d.Highest()-d.Values[mirror] || d.Weights[i].Cmp(d.Weights[mirror]) != 0 {
			return false
		}
	}
	return true
}

// IsDense reports whether an array with a place for every number from the lowest of some ascending
// values to the highest would be reasonably full, and sums of such values are far from overflow.
func IsDense(values []int64) bool {
	const far = 1 << 40
	last := len(values) - 1
	return last >= 0 && -far < values[0] && values[last] < far && values[last]-values[0] < 32*int64(len(values))
}

// Certain returns the Dist with one outcome.
func Certain(outcome ...int64) *Dist {
	return &Dist{Width: len(outcome), Values: outcome, Weights: []*big.Int{One}, Total: One}
}

// Either returns the Dist that is 1 with the weight yes and 0 with the weight no.
func Either(no, yes *big.Int) *Dist {
	d := &Dist{Width: 1, Total: new(big.Int).Add(no, yes)}
	d.Push(0, no)
	d.Push(1, yes)
	return d
}

// Unresolved returns the distribution of which nothing is known.
func Unresolved(width int) *Dist { return &Dist{Width: width, Total: One, Truncated: true} }

// Die returns the faces with their weights as written.
func Die(m *budget.Meter, faces plan.Faces) *Dist {
	d := &Dist{Width: 1, Total: big.NewInt(faces.Total())}
	for _, run := range faces {
		m.Spend(int(run.Max-run.Min+1), budget.LookupCost)
		weight := big.NewInt(run.Weight)
		for face := range plan.Uniform(run.Range).All() {
			d.Push(face, weight)
		}
	}
	return d
}

// Negated returns the distribution of minus the value.
func (d *Dist) Negated(m *budget.Meter) *Dist {
	m.Spend(d.Len(), 8)
	flipped := &Dist{Width: 1, Total: d.Total, Truncated: d.Truncated}
	for i, value := range slices.Backward(d.Values) {
		flipped.Push(-value, d.Weights[i])
	}
	return flipped
}

// Filter returns the outcomes of d that pass the test, over the same denominator.
func (d *Dist) Filter(m *budget.Meter, test func(outcome []int64) bool) *Dist {
	m.Spend(d.Len(), budget.LookupCost)
	kept := &Dist{Width: d.Width, Total: d.Total, Truncated: d.Truncated}
	for i, weight := range d.Weights {
		if outcome := d.Outcome(i); test(outcome) {
			kept.Values, kept.Weights = append(kept.Values, outcome...), append(kept.Weights, weight)
		}
	}
	return kept
}

// Reduced divides out what the weights and the denominator have in common.
func (d *Dist) Reduced(m *budget.Meter) *Dist {
	common := new(big.Int).Set(d.Total)
	for _, weight := range d.Weights {
		if IsOne(common) {
			break
		}
		m.Spend(budget.GCDCost(common, weight))
		common.GCD(nil, nil, common, weight)
	}
	if IsOne(common) {
		return d
	}
	small := &Dist{Width: d.Width, Values: d.Values, Total: new(big.Int).Quo(d.Total, common), Truncated: d.Truncated}
	for _, weight := range d.Weights {
		small.Weights = append(small.Weights, new(big.Int).Quo(weight, common))
	}
	return small
}

// NegligibleBits is the length of a truncated weight that is let go, out of the 48 bits in the margin.
const NegligibleBits = 24

// Rounded keeps a truncated distribution small. It rounds the weights down to a fixed
// denominator and lets go of outcomes too rare to matter at this depth.
func (d *Dist) Rounded(m *budget.Meter) *Dist {
	if !d.Truncated {
		return d
	}
	short := &Dist{Width: d.Width, Total: new(big.Int).Lsh(One, m.Precision()), Truncated: true}
	m.Spend(d.Len(), budget.OutcomeCost+4*budget.Words(d.Total))
	for i, weight := range d.Weights {
		w := new(big.Int).Lsh(weight, m.Precision())
		if w.Quo(w, d.Total).BitLen() > NegligibleBits {
			short.Values, short.Weights = append(short.Values, d.Outcome(i)...), append(short.Weights, w)
		}
	}
	return short
}

// sort puts single numbers in ascending order.
func (d *Dist) sort(m *budget.Meter) {
	if d.Width != 1 || slices.IsSorted(d.Values) {
		return
	}
	type entry struct {
		value  int64
		weight *big.Int
	}
	m.Spend(d.Len(), budget.OutcomeCost)
	entries := make([]entry, d.Len())
	for i := range entries {
		entries[i] = entry{d.Values[i], d.Weights[i]}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.value, b.value) })
	for i, e := range entries {
		d.Values[i], d.Weights[i] = e.value, e.weight
	}
}

// A Sweep passes over a distribution from below, and splits its weight around each value it is moved to.
type Sweep struct {
	Below, At, Above big.Int

	of   *Dist
	next int
}

// NewSweep returns a sweep that stands below every value of d.
func NewSweep(m *budget.Meter, d *Dist) *Sweep {
	m.Spend(d.Len(), budget.LookupCost+2*budget.Words(d.Total))
	s := &Sweep{of: d}
	s.Above.Set(d.Resolved())
	return s
}

// MoveTo moves up to a value.
func (s *Sweep) MoveTo(value int64) {
	s.Below.Add(&s.Below, &s.At)
	s.At.SetUint64(0)
	for ; s.next < s.of.Len() && s.of.Values[s.next] <= value; s.next++ {
		weight := s.of.Weights[s.next]
		s.Above.Sub(&s.Above, weight)
		if s.of.Values[s.next] < value {
			s.Below.Add(&s.Below, weight)
		} else {
			s.At.Set(weight)
		}
	}
}

// Combine applies an operator to two independent values.
func Combine(m *budget.Meter, node *plan.Binary, x, y *Dist) *Dist {
	switch op := node.Op; {
	case op == plan.Add:
		return Sum(m, node.Span, []Term{{x, 1}, {y, 1}})
	case op.Compares() && m.Shortcuts:
		return compare(m, op, x, y)
	case (op == plan.Min || op == plan.Max) && m.Shortcuts:
		return extreme(m, op, x, y)
	}
	apply := func(a, b int64) int64 {
		n, err := node.Apply(a, b)
		budget.Must(err)
		return n
	}
	if m.Shortcuts {
		if d := pairInWords(m, x, y, apply); d != nil {
			return d
		}
	}
	var result [1]int64
	return Pair(m, x, y, 1, func(a, b []int64) []int64 {
		result[0] = apply(a[0], b[0])
		return result[:]
	})
}

// compare weighs `x op y` in one pass over each.
func compare(m *budget.Meter, op plan.Op, x, y *Dist) *Dist {
	var weights [2]big.Int
	other := NewSweep(m, y)
	for i, value := range x.Values {
		other.MoveTo(value)
		for side, weight := range [...]*big.Int{&other.Below, &other.At, &other.Above} {
			m.Spend(budget.LookupCost)
			// Side 0 is y < x, side 1 is y == x and side 2 is y > x, so `x op y` is `1 op side`.
			sum := &weights[plan.OneIf(op.Holds(1, int64(side)))]
			sum.Add(sum, m.Times(x.Weights[i], weight))
		}
	}
	d := &Dist{Width: 1, Total: m.Times(x.Total, y.Total), Truncated: x.Truncated || y.Truncated}
	d.Push(0, &weights[0])
	d.Push(1, &weights[1])
	return d.Rounded(m)
}

// extreme returns the min or max of two independent values in one pass over each.
func extreme(m *budget.Meter, op plan.Op, x, y *Dist) *Dist {
	mix := NewMixture(m, 1)
	var beaten big.Int
	for turn, winner := range [...]*Dist{x, y} {
		loser := NewSweep(m, [...]*Dist{y, x}[turn])
		for i, value := range winner.Values {
			loser.MoveTo(value)
			if beaten.Set(&loser.Below); op == plan.Min {
				beaten.Set(&loser.Above)
			}
			if turn == 0 { // ties are counted once
				beaten.Add(&beaten, &loser.At)
			}
			if beaten.Sign() != 0 {
				mix.Add(winner.Outcome(i), winner.Weights[i], &beaten)
			}
		}
	}
	return mix.Finish(m.Times(x.Total, y.Total), x.Truncated || y.Truncated)
}
