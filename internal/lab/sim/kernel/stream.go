package kernel

import "math/bits"

// A Stream is random bits from Chris Doty-Humphrey's SFC64: eight generators side
// by side for columns, and a ninth for single numbers. A copy repeats the stream.
type Stream struct {
	wide   wideState
	single sfc64
}

// wideState is laid out as the vector code reads it.
type wideState struct {
	a, b, c [8]uint64
	counter uint64
}

type sfc64 struct{ a, b, c, counter uint64 }

func (g sfc64) next() (sfc64, uint64) {
	out := g.a + g.b + g.counter
	return sfc64{g.b ^ g.b>>11, g.c + g.c<<3, bits.RotateLeft64(g.c, 24) + out, g.counter + 1}, out
}

// Seed starts the stream that belongs to a seed and a block number.
func (s *Stream) Seed(seed, block uint64) {
	const (
		golden = 0x9e3779b97f4a7c15
		warmUp = 24 // twice SFC64's own, since neighbouring blocks start a bit apart
	)
	s.single = sfc64{seed, block, golden, 1}
	for range warmUp {
		s.Uint64()
	}
	for i := range s.wide.a {
		s.wide.a[i], s.wide.b[i], s.wide.c[i] = s.Uint64(), s.Uint64(), s.Uint64()
	}
	s.wide.counter = 1
}

// Uint64 returns 64 random bits.
func (s *Stream) Uint64() (out uint64) {
	s.single, out = s.single.next()
	return out
}

// Uint64N returns a number below n, each equally likely, by Lemire's method.
func (s *Stream) Uint64N(n uint64) uint64 {
	for {
		if high, low := bits.Mul64(s.Uint64(), n); low >= n || low >= -n%n {
			return high
		}
	}
}

// A draw is one output of each of the eight generators, or 32 words of 16 bits.
type draw [8]uint64

// draw is sfc64.next for each generator, unrolled.
func (w *wideState) draw(out *draw) {
	counter := w.counter
	next := func(i int) {
		b, c := w.b[i], w.c[i]
		x := w.a[i] + b + counter
		out[i], w.a[i], w.b[i], w.c[i] = x, b^b>>11, c+c<<3, bits.RotateLeft64(c, 24)+x
	}
	next(0)
	next(1)
	next(2)
	next(3)
	next(4)
	next(5)
	next(6)
	next(7)
	w.counter++
}
