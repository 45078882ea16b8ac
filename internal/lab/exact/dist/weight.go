package dist

import (
	"math/big"
	"math/bits"
)

// One is shared, like most weights here: no weight changes once it is in a distribution.
var One = big.NewInt(1)

// IsOne reports whether w is 1.
func IsOne(w *big.Int) bool { return len(w.Bits()) == 1 && w.Bits()[0] == 1 && w.Sign() > 0 }

// Words returns the machine words that w takes, at least 1.
func Words(w *big.Int) int { return max(1, len(w.Bits())) }

// Times returns a*b, which may be a or b itself.
func (m *Meter) Times(a, b *big.Int) *big.Int {
	switch {
	case IsOne(a):
		return b
	case IsOne(b):
		return a
	}
	m.Spend(OutcomeCost/2 + MultiplyCost(Words(a), Words(b)))
	return new(big.Int).Mul(a, b)
}

// MultiplyCost estimates the steps to multiply numbers of a and b words.
// Past a few dozen words, Karatsuba's method makes three half-size products do for four.
func MultiplyCost(a, b int) int {
	long, short := max(a, b), min(a, b)
	for ; short > 64; short /= 2 {
		long += long / 2
	}
	return long * short
}

// Power returns base to the n.
func (m *Meter) Power(base *big.Int, n int64) *big.Int {
	if n == 0 || IsOne(base) {
		return One
	}
	size := base.BitLen()*int(n)/bits.UintSize + 1
	m.Reserve(size)
	m.Spend(OutcomeCost + MultiplyCost(size/2, size/2))
	return new(big.Int).Exp(base, big.NewInt(n), nil)
}

// Binomial returns C(n, k), for k from 0 to n.
func (m *Meter) Binomial(n, k int64) *big.Int {
	if k = min(k, n-k); k == 0 {
		return One
	}
	if int(n) >= len(m.binomials) {
		m.Reserve(int(n)+1-len(m.binomials), 3)
		m.binomials = append(m.binomials, make([][]*big.Int, int(n)+1-len(m.binomials))...)
	}
	row := &m.binomials[n]
	if *row == nil {
		*row = []*big.Int{One}
	}
	for i := int64(len(*row)); i <= k; i++ {
		m.Spend(OutcomeCost + 40*Words((*row)[i-1])) // mostly for the memory, which is kept
		bytes := weightBytes + 8*Words((*row)[i-1])
		m.pascalBytes += int64(bytes)
		m.Hold(bytes)
		next := new(big.Int).Mul((*row)[i-1], big.NewInt(n-i+1))
		*row = append(*row, next.Quo(next, big.NewInt(i)))
	}
	return (*row)[k]
}

// SumOf adds up weights.
func SumOf(weights []*big.Int) *big.Int {
	sum := new(big.Int)
	for _, w := range weights {
		sum.Add(sum, w)
	}
	return sum
}

// NewWeights returns so many zeros, which need no more memory while they are at most limit.
func NewWeights(n int, limit *big.Int) []*big.Int {
	size := Words(limit) + 1 // math/big wants room for a carry
	ints, words, weights := make([]big.Int, n), make([]big.Word, n*size), make([]*big.Int, n)
	for i := range weights {
		weights[i] = ints[i].SetBits(words[i*size : i*size : (i+1)*size])
	}
	return weights
}
