package dist

import (
	"math/big"

	"example.com/fluke/internal/lab/budget"
)

// One is shared, like most weights here: no weight changes once it is in a distribution.
var One = big.NewInt(1)

// IsOne reports whether w is 1.
func IsOne(w *big.Int) bool { return len(w.Bits()) == 1 && w.Bits()[0] == 1 && w.Sign() > 0 }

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
	size := budget.Words(limit) + 1 // math/big wants room for a carry
	ints, words, weights := make([]big.Int, n), make([]big.Word, n*size), make([]*big.Int, n)
	for i := range weights {
		weights[i] = ints[i].SetBits(words[i*size : i*size : (i+1)*size])
	}
	return weights
}
