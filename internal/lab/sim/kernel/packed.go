package kernel

import "unsafe"

// This file does arithmetic on all the lanes of a 64-bit word at once (SWAR). Each function is generic
// only so that its shifts are constants.
//
// In general each lane's top bit must be kept out of an addition, so that no carry crosses into the next lane.
// Where every value is natural, that is, not negative, the top bits are free: a sum is then a plain +, and
// (x | tops) - y leaves in them whether x >= y. A comparison and swap takes 7 operations in place of 15.

// constants returns the bottom bit of each lane, the top bit of each, and the shift between them.
func constants[T Integer]() (ones, tops uint64, top uintptr) {
	size := unsafe.Sizeof(T(0))
	return bottomBits[size], bottomBits[size] << (8*size - 1), 8*size - 1
}

// bottomBits is by the bytes in a lane. As a variable it stays in a register, where a constant is loaded for each use.
var bottomBits = [...]uint64{1: 0x0101010101010101, 2: 0x0001000100010001, 4: 0x0000000100000001, 8: 1}

func add(x, y, tops uint64) uint64 { return (x&^tops + y&^tops) ^ (x^y)&tops }
func sub(x, y, tops uint64) uint64 { return ((x | tops) - y&^tops) ^ tops&^(x^y) }

// nonzero and less answer in the top bits.
func nonzero(x, tops uint64) uint64 { return (x&^tops + ^tops | x) & tops }
func less(x, y, tops uint64) uint64 { return (x&^y | ^((x ^ y) | ((x | tops) - y&^tops))) & tops }

// fill turns answers in the top bits into all bits and none.
func fill(test uint64, top uintptr) uint64 { return test - test>>top | test }

// excess returns max(x - y, 0) of natural lanes.
func excess(x, y, tops uint64, top uintptr) uint64 {
	gap := x + tops - y
	atLeast := gap & tops
	return gap & (atLeast - atLeast>>top)
}

// A quad is the four words that one turn of a loop takes. The loops are unrolled by hand,
// as a jump is dear in WebAssembly.
type quad struct{ a, b, c, d uint64 }

const quadBytes = 32

// A cursor is a place in a column, or in scratch memory. Like vector code, it trusts its bounds.
type cursor struct {
	start unsafe.Pointer
	mask  uintptr // as a Column's
}

func (c cursor) at(i uintptr) *quad { return (*quad)(unsafe.Add(c.start, i&c.mask)) }

// The loops below take n bytes, rounded up to whole quads. Any output may be an input.

func addNatural(out, xs, ys cursor, n uintptr) {
	for i := uintptr(0); i < n; i += quadBytes {
		x, y := xs.at(i), ys.at(i)
		*out.at(i) = quad{x.a + y.a, x.b + y.b, x.c + y.c, x.d + y.d}
	}
}

func subNatural(out, xs, ys cursor, n uintptr) {
	for i := uintptr(0); i < n; i += quadBytes {
		x, y := xs.at(i), ys.at(i)
		*out.at(i) = quad{x.a - y.a, x.b - y.b, x.c - y.c, x.d - y.d}
	}
}

func addSigned[T Integer](out, xs, ys cursor, n uintptr) {
	_, tops, _ := constants[T]()
	for i := uintptr(0); i < n; i += quadBytes {
		x, y := xs.at(i), ys.at(i)
		*out.at(i) = quad{add(x.a, y.a, tops), add(x.b, y.b, tops), add(x.c, y.c, tops), add(x.d, y.d, tops)}
	}
}

func subSigned[T Integer](out, xs, ys cursor, n uintptr) {
	_, tops, _ := constants[T]()
	for i := uintptr(0); i < n; i += quadBytes {
		x, y := xs.at(i), ys.at(i)
		*out.at(i) = quad{sub(x.a, y.a, tops), sub(x.b, y.b, tops), sub(x.c, y.c, tops), sub(x.d, y.d, tops)}
	}
}

func minNatural[T Integer](out, xs, ys cursor, n uintptr) {
	_, tops, top := constants[T]()
	least := func(x, y uint64) uint64 { return x - excess(x, y, tops, top) }
	for i := uintptr(0); i < n; i += quadBytes {
		x, y := xs.at(i), ys.at(i)
		*out.at(i) = quad{least(x.a, y.a), least(x.b, y.b), least(x.c, y.c), least(x.d, y.d)}
	}
}

func maxNatural[T Integer](out, xs, ys cursor, n uintptr) {
	_, tops, top := constants[T]()
	most := func(x, y uint64) uint64 { return y + excess(x, y, tops, top) }
	for i := uintptr(0); i < n; i += quadBytes {
		x, y := xs.at(i), ys.at(i)
		*out.at(i) = quad{most(x.a, y.a), most(x.b, y.b), most(x.c, y.c), most(x.d, y.d)}
	}
}

// orderNatural puts the greater of each two lanes in high, and the lesser in low.
func orderNatural[T Integer](high, low, xs, ys unsafe.Pointer, n uintptr) {
	_, tops, top := constants[T]()
	order := func(x, y uint64) (uint64, uint64) {
		by := excess(x, y, tops, top)
		return y + by, x - by
	}
	for i := uintptr(0); i < n; i += quadBytes {
		h, l, x, y := (*quad)(unsafe.Add(high, i)), (*quad)(unsafe.Add(low, i)), (*quad)(unsafe.Add(xs, i)), (*quad)(unsafe.Add(ys, i))
		h.a, l.a = order(x.a, y.a)
		h.b, l.b = order(x.b, y.b)
		h.c, l.c = order(x.c, y.c)
		h.d, l.d = order(x.d, y.d)
	}
}

func orderSigned[T Integer](high, low, xs, ys cursor, n uintptr) {
	_, tops, top := constants[T]()
	order := func(x, y uint64) (uint64, uint64) {
		swap := (x ^ y) & fill(less(x, y, tops), top)
		return x ^ swap, y ^ swap
	}
	for i := uintptr(0); i < n; i += quadBytes {
		h, l, x, y := high.at(i), low.at(i), xs.at(i), ys.at(i)
		h.a, l.a = order(x.a, y.a)
		h.b, l.b = order(x.b, y.b)
		h.c, l.c = order(x.c, y.c)
		h.d, l.d = order(x.d, y.d)
	}
}

// countEqualNatural sets out to the counts so far, plus 1 where x == y.
func countEqualNatural[T Integer](out, counts, xs, ys cursor, n uintptr) {
	_, tops, top := constants[T]()
	one := func(x, y uint64) uint64 { return (tops - (x ^ y)) & tops >> top }
	for i := uintptr(0); i < n; i += quadBytes {
		to, c, x, y := out.at(i), counts.at(i), xs.at(i), ys.at(i)
		to.a = c.a + one(x.a, y.a)
		to.b = c.b + one(x.b, y.b)
		to.c = c.c + one(x.c, y.c)
		to.d = c.d + one(x.d, y.d)
	}
}

func countEqualSigned[T Integer](out, counts, xs, ys cursor, n uintptr) {
	ones, tops, top := constants[T]()
	one := func(x, y uint64) uint64 { return ones ^ nonzero(x^y, tops)>>top }
	for i := uintptr(0); i < n; i += quadBytes {
		to, c, x, y := out.at(i), counts.at(i), xs.at(i), ys.at(i)
		to.a = c.a + one(x.a, y.a)
		to.b = c.b + one(x.b, y.b)
		to.c = c.c + one(x.c, y.c)
		to.d = c.d + one(x.d, y.d)
	}
}

func countGreaterNatural[T Integer](out, counts, xs, ys cursor, n uintptr) {
	_, tops, top := constants[T]()
	one := func(x, y uint64) uint64 { return (x + ^tops - y) & tops >> top }
	for i := uintptr(0); i < n; i += quadBytes {
		to, c, x, y := out.at(i), counts.at(i), xs.at(i), ys.at(i)
		to.a = c.a + one(x.a, y.a)
		to.b = c.b + one(x.b, y.b)
		to.c = c.c + one(x.c, y.c)
		to.d = c.d + one(x.d, y.d)
	}
}

func countGreaterSigned[T Integer](out, counts, xs, ys cursor, n uintptr) {
	_, tops, top := constants[T]()
	one := func(x, y uint64) uint64 { return less(y, x, tops) >> top }
	for i := uintptr(0); i < n; i += quadBytes {
		to, c, x, y := out.at(i), counts.at(i), xs.at(i), ys.at(i)
		to.a = c.a + one(x.a, y.a)
		to.b = c.b + one(x.b, y.b)
		to.c = c.c + one(x.c, y.c)
		to.d = c.d + one(x.d, y.d)
	}
}

func choose[T Integer](out, conds, yeses, noes cursor, n uintptr) {
	ones, _, top := constants[T]()
	pick := func(cond, yes, no uint64) uint64 { return no ^ (yes^no)&(cond&ones*(2<<top-1)) }
	for i := uintptr(0); i < n; i += quadBytes {
		to, c, x, y := out.at(i), conds.at(i), yeses.at(i), noes.at(i)
		to.a = pick(c.a, x.a, y.a)
		to.b = pick(c.b, x.b, y.b)
		to.c = pick(c.c, x.c, y.c)
		to.d = pick(c.d, x.d, y.d)
	}
}

// extendRuns takes one more pair of a Streak or a Straight. It updates the runs that reach it, and the longest so far.
func extendRuns[T Integer](op Op, longest, runs, xs, ys cursor, n uintptr) {
	ones, tops, top := constants[T]()
	streak := func(run, x, y uint64) uint64 { return (run + ones) &^ fill(nonzero(x^y, tops), top) }
	straight := func(run, gap uint64) uint64 { return (run + gap&ones) &^ fill(nonzero(gap&^ones, tops), top) }
	for i := uintptr(0); i < n; i += quadBytes {
		r, x, y := runs.at(i), xs.at(i), ys.at(i)
		if op == Streak {
			*r = quad{streak(r.a, x.a, y.a), streak(r.b, x.b, y.b), streak(r.c, x.c, y.c), streak(r.d, x.d, y.d)}
		} else {
			gap := func(x, y uint64) uint64 { return sub(x, y, tops) }
			*r = quad{straight(r.a, gap(x.a, y.a)), straight(r.b, gap(x.b, y.b)), straight(r.c, gap(x.c, y.c)), straight(r.d, gap(x.d, y.d))}
		}
	}
	countGreaterNatural[T](longest, longest, runs, longest, n) // a run grows by one at most
}

// widen converts lanes of half the size of T.
func widen[T Integer](out cursor, in unsafe.Pointer, n uintptr, natural bool) {
	ones, _, top := constants[T]()
	lowWords, lowBytes := 0xffff*bottomBits[4], 0xff*bottomBits[2]
	wide := func(half uint32) uint64 {
		x := uint64(half)
		if top < 32 {
			x = (x | x<<16) & lowWords
		}
		if top < 16 {
			x = (x | x<<8) & lowBytes
		}
		return x
	}
	signed := func(x uint64) uint64 {
		signs := x & (ones << (top / 2))
		return x | (signs<<(top/2+2) - signs)
	}
	for i := uintptr(0); i < n; i += quadBytes {
		x := (*[4]uint32)(unsafe.Add(in, i/2))
		w := quad{wide(x[0]), wide(x[1]), wide(x[2]), wide(x[3])}
		if !natural {
			w = quad{signed(w.a), signed(w.b), signed(w.c), signed(w.d)}
		}
		*out.at(i) = w
	}
}

// narrow converts lanes of twice the size of T.
func narrow[T Integer](out, in unsafe.Pointer, n uintptr) {
	_, _, top := constants[T]()
	lowWords, lowBytes := 0xffff*bottomBits[4], 0xff*bottomBits[2]
	half := func(x uint64) uint32 {
		if top < 8 {
			x &= lowBytes
			x |= x >> 8
		}
		if top < 16 {
			x &= lowWords
			x |= x >> 16
		}
		return uint32(x)
	}
	for i := uintptr(0); i < n; i += quadBytes / 2 {
		x, to := (*quad)(unsafe.Add(in, 2*i)), (*[4]uint32)(unsafe.Add(out, i))
		to[0], to[1], to[2], to[3] = half(x.a), half(x.b), half(x.c), half(x.d)
	}
}

// anyOutside reports whether some lane of n bytes, a multiple of a quad, lies outside low to high.
func anyOutside[T Integer](in cursor, low, high int64, n uintptr) bool {
	ones, tops, top := constants[T]()
	lows, highs := uint64(low)&(2<<top-1)*ones, uint64(high)&(2<<top-1)*ones
	outside := func(x uint64) uint64 { return less(x, lows, tops) | less(highs, x, tops) }
	// Between natural bounds, a lane that is outside is negative or makes a difference so.
	negative := func(x uint64) uint64 { return x | (x - lows) | (highs - x) }
	var found uint64
	for i := uintptr(0); i < n; i += quadBytes {
		if x := in.at(i); low >= 0 {
			found |= negative(x.a) | negative(x.b) | negative(x.c) | negative(x.d)
		} else {
			found |= outside(x.a) | outside(x.b) | outside(x.c) | outside(x.d)
		}
	}
	return found&tops != 0
}
