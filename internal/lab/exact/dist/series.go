package dist

import (
	"math/big"
	"math/bits"

	"example.com/fluke/internal/lab/budget"
)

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
func NewSeries(m *budget.Meter, length, width int) Series {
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
func (s Series) Apply(m *budget.Meter, src Series, y *big.Int, op func(z, x, y *big.Int) *big.Int) {
	m.Spend(budget.LookupCost + 3*len(src.Words))
	clear(s.Words[copy(s.Words, op(&m.Scratch, src.Number(), y).Bits()):])
}

// AddTimes adds w times src to s, starting at place at.
func (s Series) AddTimes(m *budget.Meter, at int, src Series, w *big.Int) {
	m.Spend(len(src.Words)+8, budget.Words(w))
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
func (s Series) RunningSums(m *budget.Meter) Series {
	sums := NewSeries(m, s.Len(), s.Width)
	copy(sums.Words, s.Words)
	addWords(sums.Words[s.Width:], sums.Words[:len(sums.Words)-s.Width])
	return sums
}

// windowSums fills s with src times 1 + x + ... + x^(n-1), by a sliding window.
func (s Series) windowSums(m *budget.Meter, src Series, n int) {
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
func (s Series) AddTimesRuns(m *budget.Meter, src Series, runs []Run, scratch Series) {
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
func (s Series) addProduct(m *budget.Meter, a, b Series) {
	piece := max(1, 1<<15/a.Width)
	var x, y, product big.Int
	for i := 0; i < a.Len(); i += piece {
		for j := 0; j < b.Len(); j += piece {
			x.SetBits(a.Slice(i, min(i+piece, a.Len())).Words)
			y.SetBits(b.Slice(j, min(j+piece, b.Len())).Words)
			m.Spend(budget.MultiplyCost(budget.Words(&x), budget.Words(&y)))
			terms := product.Mul(&x, &y).Bits()
			// Padding to whole weights lets the last carry land.
			terms = append(terms, make([]big.Word, (a.Width-len(terms)%a.Width)%a.Width)...)
			s.AddTimes(m, i+j, Series{terms, a.Width}, One)
		}
	}
}

// seriesOf returns d with value v in place (v-lowest)/stride.
func seriesOf(m *budget.Meter, d *Dist, stride int64, width int) Series {
	s := NewSeries(m, int((d.Highest()-d.Lowest())/stride)+1, width)
	for i, value := range d.Values {
		s.Set(int((value-d.Lowest())/stride), d.Weights[i])
	}
	return s
}

// Dist returns the distribution whose value origin + i*stride has weight i of the
// series. It takes over the series' memory.
func (s Series) Dist(m *budget.Meter, origin, stride int64, total *big.Int, truncated bool) *Dist {
	defer m.Scope()()
	var weight big.Int
	n := 0
	for i := range s.Len() {
		n += s.View(i, &weight).Sign()
	}
	m.Spend(n, 32)
	m.Hold(8*len(s.Words) + 16*n)
	d := &Dist{Width: 1, Values: make([]int64, 0, n), Weights: make([]*big.Int, 0, n), Total: total, Truncated: truncated}
	memory := slab{Account: m.Account()}
	for i := range s.Len() {
		switch value := origin + int64(i)*stride; {
		case s.View(i, &weight).Sign() == 0:
		case s.Width == 1:
			d.Push(value, memory.copyOf(&weight))
		default:
			d.Push(value, s.View(i, memory.zero(0)))
		}
	}
	return d.Rounded(m)
}

// These loops change long numbers in place, which math/big does not offer. Each drops its
// last carry, and takes four words at a time to keep the others in the processor's flags.

// addWords adds x to z. It goes word by word, so x may be z itself from further back.
func addWords(z, x []big.Word) {
	z = z[:len(x)]
	var carry, word uint
	for ; len(x) >= 4 && len(z) >= 4; z, x = z[4:], x[4:] {
		word, carry = bits.Add(uint(z[0]), uint(x[0]), carry)
		z[0] = big.Word(word)
		word, carry = bits.Add(uint(z[1]), uint(x[1]), carry)
		z[1] = big.Word(word)
		word, carry = bits.Add(uint(z[2]), uint(x[2]), carry)
		z[2] = big.Word(word)
		word, carry = bits.Add(uint(z[3]), uint(x[3]), carry)
		z[3] = big.Word(word)
	}
	for i := range x {
		word, carry = bits.Add(uint(z[i]), uint(x[i]), carry)
		z[i] = big.Word(word)
	}
}

// subtractWords takes x from z.
func subtractWords(z, x []big.Word) {
	z = z[:len(x)]
	var carry, word uint
	for ; len(x) >= 4 && len(z) >= 4; z, x = z[4:], x[4:] {
		word, carry = bits.Sub(uint(z[0]), uint(x[0]), carry)
		z[0] = big.Word(word)
		word, carry = bits.Sub(uint(z[1]), uint(x[1]), carry)
		z[1] = big.Word(word)
		word, carry = bits.Sub(uint(z[2]), uint(x[2]), carry)
		z[2] = big.Word(word)
		word, carry = bits.Sub(uint(z[3]), uint(x[3]), carry)
		z[3] = big.Word(word)
	}
	for i := range x {
		word, carry = bits.Sub(uint(z[i]), uint(x[i]), carry)
		z[i] = big.Word(word)
	}
}

// addTimesWord adds x times factor to z, and returns what is carried out.
func addTimesWord(z, x []big.Word, factor uint) (carry uint) {
	z = z[:len(x)]
	for ; len(x) >= 4 && len(z) >= 4; z, x = z[4:], x[4:] {
		high0, low0 := bits.Mul(uint(x[0]), factor)
		high1, low1 := bits.Mul(uint(x[1]), factor)
		high2, low2 := bits.Mul(uint(x[2]), factor)
		high3, low3 := bits.Mul(uint(x[3]), factor)
		low0, c := bits.Add(low0, carry, 0)
		low1, c = bits.Add(low1, high0, c)
		low2, c = bits.Add(low2, high1, c)
		low3, c = bits.Add(low3, high2, c)
		high3, _ = bits.Add(high3, 0, c)
		low0, c = bits.Add(low0, uint(z[0]), 0)
		low1, c = bits.Add(low1, uint(z[1]), c)
		low2, c = bits.Add(low2, uint(z[2]), c)
		low3, c = bits.Add(low3, uint(z[3]), c)
		carry, _ = bits.Add(high3, 0, c)
		z[0], z[1], z[2], z[3] = big.Word(low0), big.Word(low1), big.Word(low2), big.Word(low3)
	}
	for i, word := range x {
		high, low := bits.Mul(uint(word), factor)
		low, c := bits.Add(low, uint(z[i]), 0)
		high, _ = bits.Add(high, 0, c)
		low, c = bits.Add(low, carry, 0)
		carry, _ = bits.Add(high, 0, c)
		z[i] = big.Word(low)
	}
	return carry
}

// AddProduct adds x times y to z, in place. None may be negative, and z must be neither of the others.
func AddProduct(z, x, y *big.Int) {
	const short = 16 // words, beyond which math/big multiplies faster
	xs, ys, zs := x.Bits(), y.Bits(), z.Bits()
	if len(ys) > short {
		z.Add(z, new(big.Int).Mul(x, y))
		return
	}
	if len(ys) == 1 && len(xs) <= len(zs) { // the usual case in a game
		carry := addTimesWord(zs, xs, uint(ys[0]))
		for j, word := len(xs), uint(0); carry != 0 && j < len(zs); j++ {
			word, carry = bits.Add(uint(zs[j]), carry, 0)
			zs[j] = big.Word(word)
		}
		if carry != 0 {
			z.SetBits(append(zs, big.Word(carry)))
		}
		return
	}
	size := max(len(zs), len(xs)+len(ys)) + 1
	if size > cap(zs) {
		zs = Grow(zs, size+size/4+2-len(zs))
	}
	clear(zs[len(zs):size])
	zs = zs[:size]
	for i, factor := range ys {
		carry := addTimesWord(zs[i:], xs, uint(factor))
		for j, word := i+len(xs), uint(0); carry != 0; j++ {
			word, carry = bits.Add(uint(zs[j]), carry, 0)
			zs[j] = big.Word(word)
		}
	}
	z.SetBits(zs)
}
