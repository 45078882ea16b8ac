package markov

import (
	"math/big"
	"math/bits"

	"example.com/fluke/internal/lab/exact/dist"
)

// A scale is a product that stays in a machine word for as long as it can.
type scale struct {
	short       uint64
	isLong      bool
	long, spare *big.Int
	word        big.Int
}

func (s *scale) reset() { s.short, s.isLong = 1, false }

func (s *scale) times(m *dist.Meter, f *factor, exponent int32) {
	most := int32(len(f.powers) - 1)
	if exponent > 8*most {
		s.timesLong(m.Power(f.value, int64(exponent)))
		m.Spend(dist.Words(s.long), dist.Words(s.long)/4+1)
		return
	}
	for ; exponent > most; exponent -= most {
		s.timesWord(f.powers[most])
	}
	s.timesWord(f.powers[exponent])
}

func (s *scale) timesWord(n uint64) {
	if high, low := bits.Mul64(s.short, n); high == 0 {
		s.short = low
		return
	}
	s.timesLong(s.word.SetUint64(s.short))
	s.short = n
}

func (s *scale) timesLong(n *big.Int) {
	if s.long == nil {
		s.long, s.spare = new(big.Int), new(big.Int)
	}
	if s.isLong {
		s.long, s.spare = s.spare.Mul(s.long, n), s.long
	} else {
		s.long.Set(n)
	}
	s.isLong = true
}

func (s *scale) value() *big.Int {
	if s.word.SetUint64(s.short); !s.isLong {
		return &s.word
	}
	s.timesLong(&s.word)
	s.short = 1
	return s.long
}
