package budget

import (
	"math/big"
	"math/bits"
)

// WeightBytes is the memory for a big.Int beside its words: itself, a pointer to it and its spare capacity.
const WeightBytes = 64

var one = big.NewInt(1)

func isOne(w *big.Int) bool { return w.IsUint64() && w.Uint64() == 1 }

// Words returns the machine words that w takes, at least 1.
func Words(w *big.Int) int { return max(1, len(w.Bits())) }

// Times returns a*b, which may be a or b itself.
func (m *Meter) Times(a, b *big.Int) *big.Int {
	switch {
	case isOne(a):
		return b
	case isOne(b):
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

// GCDCost estimates the steps to find a greatest common divisor.
func GCDCost(a, b *big.Int) int { return OutcomeCost + 8*(Words(a)+30)*Words(b) }

// Power returns base to the n.
func (m *Meter) Power(base *big.Int, n int64) *big.Int {
	if n == 0 || isOne(base) {
		return one
	}
	size := base.BitLen()*int(n)/bits.UintSize + 1
	m.Reserve(size)
	m.Spend(OutcomeCost + MultiplyCost(size/2, size/2))
	return new(big.Int).Exp(base, big.NewInt(n), nil)
}

// Binomial returns C(n, k), for k from 0 to n.
func (m *Meter) Binomial(n, k int64) *big.Int {
	if k = min(k, n-k); k == 0 {
		return one
	}
	if int(n) >= len(m.binomials) {
		m.Reserve(int(n)+1-len(m.binomials), 3)
		m.binomials = append(m.binomials, make([][]*big.Int, int(n)+1-len(m.binomials))...)
	}
	row := &m.binomials[n]
	if *row == nil {
		*row = []*big.Int{one}
	}
	for i := int64(len(*row)); i <= k; i++ {
		m.Spend(OutcomeCost + 40*Words((*row)[i-1])) // mostly for the memory, which is kept
		bytes := WeightBytes + 8*Words((*row)[i-1])
		m.pascalBytes += int64(bytes)
		m.Hold(bytes)
		next := new(big.Int).Mul((*row)[i-1], big.NewInt(n-i+1))
		*row = append(*row, next.Quo(next, big.NewInt(i)))
	}
	return (*row)[k]
}
