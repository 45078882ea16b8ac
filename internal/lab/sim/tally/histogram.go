// Package tally counts how often each value came up, in bounded memory. The
// counts do not depend on the order in which values arrive.
package tally

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"sync"

	"example.com/fluke/internal/lab/plan"
)

// An Outcome is a value, or the lowest of a bin, and how often it came up.
type Outcome struct {
	Value int64
	Count uint64
}

// A Histogram is the answers to one question. Goroutines add to it through a Counter each.
//
// Its bins are the narrowest power of two wide that keeps those in use within a limit.
type Histogram struct {
	values plan.Range
	limit  int
	trials uint64

	mu      sync.Mutex
	moments moments
	shift   uint      // a value's bin is value >> shift
	dense   []uint64  // every bin, where those are few enough
	sorted  []Outcome // or else those in use,
	pending []Outcome // and arrivals that are yet to be merged in
}

// NewHistogram returns a histogram for up to so many trials, with at most limit bins in use.
// The limit is at least 2.
func NewHistogram(values plan.Range, trials uint64, limit int) *Histogram {
	h := &Histogram{values: values, limit: limit, trials: trials}
	h.tryDense()
	return h
}

func (h *Histogram) tryDense() {
	const worthwhile = 8 // bins for each trial, past which scanning them costs more than sorting
	first := h.values.Min >> h.shift
	if last := uint64(h.values.Max>>h.shift - first); last < uint64(h.limit) && last/worthwhile < h.trials {
		h.dense = make([]uint64, last+1)
		for _, o := range h.sorted {
			h.dense[o.Value-first] = o.Count
		}
		h.sorted, h.pending = nil, nil
	}
}

func (h *Histogram) add(outcomes []Outcome) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, o := range outcomes {
		h.moments.add(o)
	}
	if h.dense != nil {
		first := h.values.Min >> h.shift
		for _, o := range outcomes {
			h.dense[o.Value>>h.shift-first] += o.Count
		}
		return
	}
	for _, o := range outcomes {
		h.pending = append(h.pending, Outcome{o.Value >> h.shift, o.Count})
	}
	// Merging often keeps each pause short, which a cancelled run waits for.
	if len(h.pending) > len(h.sorted)/16 {
		h.merge()
	}
}

// merge moves the pending outcomes among the sorted, and widens the bins if there are then too many.
func (h *Histogram) merge() {
	slices.SortFunc(h.pending, func(a, b Outcome) int { return cmp.Compare(a.Value, b.Value) })
	old := len(h.sorted)
	h.sorted = append(h.sorted, h.pending...)
	for left := len(h.pending); left > 0; {
		if to := old + left - 1; old > 0 && h.sorted[old-1].Value > h.pending[left-1].Value {
			old--
			h.sorted[to] = h.sorted[old]
		} else {
			left--
			h.sorted[to] = h.pending[left]
		}
	}
	h.pending = h.pending[:0]

	wider := h.excess()
	bins := h.sorted[:0]
	for _, o := range h.sorted {
		if o.Value >>= wider; len(bins) > 0 && bins[len(bins)-1].Value == o.Value {
			bins[len(bins)-1].Count += o.Count
		} else {
			bins = append(bins, o)
		}
	}
	h.sorted, h.shift = bins, h.shift+wider
	h.tryDense()
}

// excess returns how many low bits the sorted values must lose to be few enough.
func (h *Histogram) excess() (lose uint) {
	if len(h.sorted) <= h.limit {
		return 0
	}
	var joined [65]int // neighbours, by the bits that they must lose to be equal
	for i, o := range h.sorted[1:] {
		joined[bits.Len64(uint64(o.Value^h.sorted[i].Value))]++
	}
	for left := len(h.sorted) - joined[0]; left > h.limit; left -= joined[lose] {
		lose++
	}
	return lose
}

// Outcomes returns the bins in use, ascending, and their width. The counters
// must be closed, and it may be called only once.
func (h *Histogram) Outcomes() (outcomes []Outcome, width int64) {
	if len(h.pending) > 0 {
		h.merge()
	}
	outcomes = slices.Grow(h.sorted, int(min(uint64(len(h.dense)), h.moments.count)))
	for i, count := range h.dense {
		if count > 0 {
			outcomes = append(outcomes, Outcome{h.values.Min>>h.shift + int64(i), count})
		}
	}
	for i := range outcomes {
		outcomes[i].Value <<= h.shift
	}
	return outcomes, 1 << h.shift
}

// Moments returns how many values there are, and their mean and standard deviation
// before any binning. The counters must be closed.
func (h *Histogram) Moments() (count uint64, mean, sd float64) {
	mean, sd = h.moments.meanAndSD()
	return h.moments.count, mean, sd
}

// moments are exact sums, so that neither the order of adding nor the processor
// changes a digit, and values near 2^63 lose none.
type moments struct {
	count   uint64
	sum     wide // of value + 2^63, which is never negative
	squares wide // likewise
}

// A wide is an unsigned number of 192 bits, lowest word first.
type wide [3]uint64

// addProduct adds (high, low) × count.
func (w *wide) addProduct(high, low, count uint64) {
	carried, first := bits.Mul64(low, count)
	third, second := bits.Mul64(high, count)
	second, carry := bits.Add64(second, carried, 0)
	third += carry
	w[0], carry = bits.Add64(w[0], first, 0)
	w[1], carry = bits.Add64(w[1], second, carry)
	w[2] += third + carry
}

func (w *wide) big() *big.Int {
	n := new(big.Int)
	for i := range w {
		n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(w[len(w)-1-i]))
	}
	return n
}

func (m *moments) add(o Outcome) {
	shifted := uint64(o.Value) + 1<<63
	high, low := bits.Mul64(shifted, shifted)
	m.count += o.Count
	m.sum.addProduct(0, shifted, o.Count)
	m.squares.addProduct(high, low, o.Count)
}

// meanAndSD returns the mean and the sample standard deviation, or 0 where there are too few values.
func (m *moments) meanAndSD() (mean, sd float64) {
	if m.count == 0 {
		return 0, 0
	}
	n, sum := new(big.Int).SetUint64(m.count), m.sum.big()
	mean = ratio(new(big.Int).Sub(sum, new(big.Int).Lsh(n, 63)), n)
	if m.count == 1 {
		return mean, 0
	}
	spread := new(big.Int).Mul(n, m.squares.big())
	spread.Sub(spread, sum.Mul(sum, sum))
	return mean, math.Sqrt(ratio(spread, n.Mul(n, new(big.Int).SetUint64(m.count-1))))
}

func ratio(a, b *big.Int) float64 {
	f, _ := new(big.Rat).SetFrac(a, b).Float64()
	return f
}

// Counters are one goroutine's counters, by question. Each question has just one of the two.
type Counters struct {
	Values []*Counter
	Tuples []*TupleCounter
}

// Close passes on all that the counters hold.
func (c Counters) Close() {
	for i, values := range c.Values {
		if values != nil {
			values.Close()
		} else {
			c.Tuples[i].Close()
		}
	}
}

// A Counter is one goroutine's way into a Histogram. It keeps the counts of recent
// values in a small table, and passes on, in batches, those that it has to displace.
type Counter struct {
	passOn    func([]Outcome)
	recent    []Outcome
	shift     uint // leaves of a hash an index into recent
	displaced []Outcome
}

const mostSlots = 1 << 13

// NewCounter returns a counter whose memory is in proportion to h's limit, at most.
func (h *Histogram) NewCounter() *Counter {
	span := min(uint64(h.values.Max-h.values.Min), h.trials)
	return newCounter(span, min(max(uint64(h.limit)/8, 2), mostSlots), h.add)
}

// newCounter returns a counter for values that lie at most span apart.
func newCounter(span, slots uint64, passOn func([]Outcome)) *Counter {
	const room = 3 // slots for each value, at which consecutive ones never collide
	size := bits.Len64(min(room*(min(span, slots)+1), slots) - 1)
	return &Counter{passOn: passOn, recent: make([]Outcome, 1<<size), shift: uint(64 - size)}
}

// slot is Fibonacci hashing.
func slot(value int64, shift uint) uint64 { return uint64(value) * 0x9e3779b97f4a7c15 >> (shift & 63) }

// Add counts a value so many times.
func (c *Counter) Add(value int64, count uint64) {
	o := &c.recent[slot(value, c.shift)]
	if o.Value != value {
		c.displace(o, value)
	}
	o.Count += count
}

// AddEach counts each value once.
func AddEach[T int8 | int16 | int32 | int64](c *Counter, values []T) {
	recent, shift := c.recent, c.shift
	for _, v := range values {
		o := &recent[slot(int64(v), shift)]
		if o.Value != int64(v) {
			c.displace(o, int64(v))
		}
		o.Count++
	}
}

func (c *Counter) displace(o *Outcome, value int64) {
	if o.Count > 0 {
		c.displaced = append(c.displaced, *o)
	}
	*o = Outcome{Value: value}
	if len(c.displaced) >= len(c.recent)/4 {
		c.passOn(c.displaced)
		c.displaced = c.displaced[:0]
	}
}

// Close passes on all that the counter holds.
func (c *Counter) Close() {
	for _, o := range c.recent {
		if o.Count > 0 {
			c.displaced = append(c.displaced, o)
		}
	}
	c.passOn(c.displaced)
}
