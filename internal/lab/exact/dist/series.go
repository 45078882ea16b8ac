package dist

import "math/big"

// A Series is a dense array of weights, the coefficients of a polynomial. Each
// takes the same number of machine words, enough for the denominator.
//
// No weight can outgrow the denominator, so no carry ever passes from one to the
// next, and the whole array can be treated as one long number (Kronecker
// substitution). That makes the hot loops free of allocation and of cases for
// one-word, two-word and big weights.
type Series struct {
	Words []big.Word
	Width int // words in a weight
}

// NewSeries returns length weights of 0.
func NewSeries(m *Meter, length, width int) Series {
	m.Reserve(length, width)
	return Series{make([]big.Word, length*width), width}
}

// Len returns the number of weights.
func (s Series) Len() int { return len(s.Words) / s.Width }

// Slice returns the weights in the places from up to to, which share memory with s.
func (s Series) Slice(from, to int) Series {
	return Series{s.Words[from*s.Width : to*s.Width : to*s.Width], s.Width}
}

// View points w at weight i, and returns it. It must not be changed.
func (s Series) View(i int, w *big.Int) *big.Int { return w.SetBits(s.Slice(i, i+1).Words) }

// Set puts w in place i, which holds 0.
func (s Series) Set(i int, w *big.Int) { copy(s.Slice(i, i+1).Words, w.Bits()) }

// Number returns the whole series as one long number, which must not be changed.
func (s Series) Number() *big.Int { return new(big.Int).SetBits(s.Words) }

// Apply sets s to op(src, y), for a subtraction or exact division that suits each weight alone.
func (s Series) Apply(m *Meter, src Series, y *big.Int, op func(z, x, y *big.Int) *big.Int) {
	m.Spend(LookupCost + 3*len(src.Words))
	clear(s.Words[copy(s.Words, op(&m.long, src.Number(), y).Bits()):])
}

// AddTimes adds w times src to s, starting at place at.
func (s Series) AddTimes(m *Meter, at int, src Series, w *big.Int) {
	m.Spend(len(src.Words)+8, Words(w))
	AddTimesWords(s.Words[at*s.Width:], src.Words, w.Bits())
}

// AddTimesWords is AddTimes on the bare words, for a caller that has paid for it.
func AddTimesWords(z, x, factor []big.Word) {
	if len(factor) == 1 && factor[0] == 1 {
		addWords(z, x)
		return
	}
	for shift, word := range factor {
		// The words of x that fall off the end are zero, or the result would not fit.
		addTimesWord(z[shift:], x[:len(x)-shift], uint(word))
	}
}

// RunningSums returns the sums of s up to each place.
func (s Series) RunningSums(m *Meter) Series {
	sums := NewSeries(m, s.Len(), s.Width)
	copy(sums.Words, s.Words)
	addWords(sums.Words[s.Width:], sums.Words[:len(sums.Words)-s.Width])
	return sums
}

// windowSums fills s with src times 1 + x + ... + x^(n-1), by a sliding window.
func (s Series) windowSums(m *Meter, src Series, n int) {
	m.Spend(len(s.Words), 2)
	z, x := s.Words, src.Words
	clear(z[copy(z, x):])
	// The two passes are exact on the whole array as one number, whatever the first borrows.
	subtractWords(z[n*src.Width:], x[:len(x)-src.Width])
	addWords(z[src.Width:], z[:len(z)-src.Width])
}

// A Run is places in a row that have the same weight.
type Run struct {
	At, Length int
	Weight     *big.Int
}

// RunsOf returns d as runs, with value v in place (v-origin)/stride.
func RunsOf(d *Dist, origin, stride int64) []Run {
	var runs []Run
	for i, value := range d.Values {
		at, last := int((value-origin)/stride), len(runs)-1
		if last >= 0 && runs[last].At+runs[last].Length == at && runs[last].Weight.Cmp(d.Weights[i]) == 0 {
			runs[last].Length++
		} else {
			runs = append(runs, Run{at, 1, d.Weights[i]})
		}
	}
	return runs
}

// AddTimesRuns adds the product of src and the runs to s. Scratch is as long as s.
func (s Series) AddTimesRuns(m *Meter, src Series, runs []Run, scratch Series) {
	for _, r := range runs {
		spread := src
		if r.Length > 1 {
			spread = scratch.Slice(0, src.Len()+r.Length-1)
			spread.windowSums(m, src, r.Length)
		}
		s.AddTimes(m, r.At, spread, r.Weight)
	}
}

// addProduct adds the product of a and b to s by multiplying them as long
// numbers, in pieces small enough to be cancelled between.
func (s Series) addProduct(m *Meter, a, b Series) {
	piece := max(1, 1<<15/a.Width)
	var x, y, product big.Int
	for i := 0; i < a.Len(); i += piece {
		for j := 0; j < b.Len(); j += piece {
			x.SetBits(a.Slice(i, min(i+piece, a.Len())).Words)
			y.SetBits(b.Slice(j, min(j+piece, b.Len())).Words)
			m.Spend(MultiplyCost(Words(&x), Words(&y)))
			terms := product.Mul(&x, &y).Bits()
			// Padding to whole weights lets the last carry land.
			terms = append(terms, make([]big.Word, (a.Width-len(terms)%a.Width)%a.Width)...)
			s.AddTimes(m, i+j, Series{terms, a.Width}, One)
		}
	}
}

// seriesOf returns d with value v in place (v-lowest)/stride.
func seriesOf(m *Meter, d *Dist, stride int64, width int) Series {
	s := NewSeries(m, int((d.Highest()-d.Lowest())/stride)+1, width)
	for i, value := range d.Values {
		s.Set(int((value-d.Lowest())/stride), d.Weights[i])
	}
	return s
}

// Dist returns the distribution whose value origin + i*stride has weight i of the
// series. It takes over the series' memory.
func (s Series) Dist(m *Meter, origin, stride int64, total *big.Int, truncated bool) *Dist {
	n := s.Len()
	m.Reserve(n, 8)
	d := &Dist{Width: 1, Values: make([]int64, 0, n), Weights: make([]*big.Int, 0, n), Total: total, Truncated: truncated}
	views := make([]big.Int, n)
	for i := range views {
		d.Push(origin+int64(i)*stride, s.View(i, &views[i]))
	}
	return d.Rounded(m)
}
