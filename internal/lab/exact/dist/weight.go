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

// A slab makes the weights of one distribution, many to an allocation.
type slab struct {
	budget.Account
	ints  []big.Int
	words []big.Word
	made  int
	small []*big.Int // by value, the copies that can be handed out again
}

// zero returns a new weight that has room for so many words.
func (s *slab) zero(room int) *big.Int {
	const intBytes, mostInts, mostWords = 32, 1 << 10, 1 << 15
	if len(s.ints) == 0 {
		s.ints = make([]big.Int, min(s.made+2, mostInts))
	}
	if len(s.words) < room {
		s.words = make([]big.Word, room*min(s.made+2, mostWords/room+1))
	}
	w := s.ints[0].SetBits(s.words[:0:room])
	s.ints, s.words, s.made = s.ints[1:], s.words[room:], s.made+1
	s.Hold(intBytes + 8*room)
	return w
}

// copyOf returns a weight equal to w, which must not be changed. Where there are
// millions of outcomes, most weights are small and many are equal, so they are shared.
func (s *slab) copyOf(w *big.Int) *big.Int {
	const many = 1 << 16
	if s.made < many || !w.IsUint64() || w.Uint64() >= many {
		return s.zero(len(w.Bits())).Set(w)
	}
	if s.small == nil {
		s.small = make([]*big.Int, many)
	}
	shared := &s.small[w.Uint64()]
	if *shared == nil {
		*shared = s.zero(1).Set(w)
	}
	return *shared
}
