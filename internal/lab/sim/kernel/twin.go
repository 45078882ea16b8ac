package kernel

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

// stretchBytes is how much of each column a twin takes at once, so that its scratch stays small.
const stretchBytes = 1024

type scratch [stretchBytes / quadBytes]quad

func (s *scratch) cursor() cursor { return cursor{unsafe.Pointer(s), ^uintptr(0)} }

var zeros = cursor{unsafe.Pointer(new(quad)), 0}

// A twin is a step at work on a stretch of its columns.
type twin struct {
	*Step
	memory Memory
	at, n  uintptr // bytes done, and to do
}

func (t *twin) column(k int, at uintptr) cursor {
	c := t.columns[k]
	return cursor{unsafe.Pointer(&t.memory[c.offset+uint32(at)&c.mask]), uintptr(c.mask)}
}

func (t *twin) out(k int) cursor { return t.column(k, t.at) }
func (t *twin) in(k int) cursor  { return t.column(len(t.columns)-t.inputs+k, t.at) }

// runTwin does the step in Go, for the lanes from the start of a tile up to end.
func (s *Step) runTwin(m Memory, from, end int) {
	t := twin{Step: s, memory: m}
	for t.at = uintptr(from << s.lane); t.at < uintptr(end<<s.lane); t.at += t.n {
		if t.n = uintptr(end<<s.lane) - t.at; s.op != Sort { // which has more scratch, and clears it only once
			t.n = min(t.n, stretchBytes)
		}
		switch s.lane {
		case Int8:
			runStretch[int8](&t)
		case Int16:
			runStretch[int16](&t)
		case Int32:
			runStretch[int32](&t)
		case Int64:
			runStretch[int64](&t)
		}
	}
}

func runStretch[T Integer](t *twin) {
	switch t.op {
	case Add, Sub, Mul, Min, Max, CountEqual, CountGreater, LookupSum:
		if t.inputs == 2 {
			combine[T](t, t.out(0), zeros, t.in(0), t.in(1))
		} else {
			fold[T](t)
		}
	case Streak, Straight:
		longest[T](t)
	case Select:
		choose[T](t.out(0), t.in(0), t.in(1), t.in(2), t.n)
	case Divide:
		divide(t.out(0), t.in(0), t.in(1), t.n)
	case Lookup:
		var table [256]byte
		for k := 1; k < t.inputs; k++ {
			*(*[LookupRow]byte)(table[(k-1)*LookupRow:]) = *(*[LookupRow]byte)(t.in(k).start)
		}
		lookUp(t.out(0), t.in(0), &table, t.n)
	case Widen:
		widen[T](t.out(0), t.column(1, t.at/2).start, t.n, t.natural)
	case AddWiden:
		var wide scratch
		widen[T](wide.cursor(), t.column(2, t.at/2).start, t.n, t.natural)
		combine[T](t, t.out(0), zeros, t.in(0), wide.cursor())
	case Narrow:
		narrow[T](t.out(0).start, t.column(1, t.at*2).start, t.n)
	case Sort:
		if t.inputs == 2 {
			order[T](t, t.out(0), t.out(1), t.in(0), t.in(1))
		} else {
			sort[T](t)
		}
	default:
		panic(fmt.Sprint("kernel: unknown operation ", t.op))
	}
}

// fold takes the inputs one by one, or pair by pair. Only the last writes the output, which may be an input.
func fold[T Integer](t *twin) {
	var partial scratch
	stride, sofar, out := 1, t.in(0), partial.cursor()
	if t.op > Max {
		stride, sofar = 2, zeros
	}
	for k := 1; k < t.inputs; k += stride {
		if k == t.inputs-1 {
			out = t.out(0)
		}
		if stride == 2 {
			combine[T](t, out, sofar, t.in(k-1), t.in(k))
		} else {
			combine[T](t, out, zeros, sofar, t.in(k))
		}
		sofar = out
	}
}

// combine does the operation on two inputs. One that takes them in pairs adds to the sums so far.
func combine[T Integer](t *twin, out, sums, x, y cursor) {
	var unwanted quad
	switch op, n, discard := t.op, t.n, (cursor{unsafe.Pointer(&unwanted), 0}); {
	case (op == Add || op == AddWiden) && t.natural:
		addNatural(out, x, y, n)
	case op == Add || op == AddWiden:
		addSigned[T](out, x, y, n)
	case op == Sub && t.natural:
		subNatural(out, x, y, n)
	case op == Sub:
		subSigned[T](out, x, y, n)
	case op == Min && t.natural:
		minNatural[T](out, x, y, n)
	case op == Min:
		orderSigned[T](discard, out, x, y, n)
	case op == Max && x == y:
		addNatural(out, x, zeros, n) // a copy
	case op == Max && t.natural:
		maxNatural[T](out, x, y, n)
	case op == Max:
		orderSigned[T](out, discard, x, y, n)
	case op == CountEqual && t.natural:
		countEqualNatural[T](out, sums, x, y, n)
	case op == CountEqual:
		countEqualSigned[T](out, sums, x, y, n)
	case op == CountGreater && t.natural:
		countGreaterNatural[T](out, sums, x, y, n)
	case op == CountGreater:
		countGreaterSigned[T](out, sums, x, y, n)
	case op == Mul:
		multiply[T](out, x, y, n)
	case op == LookupSum:
		var table [256]byte
		var entries scratch
		*(*[LookupRow]byte)(table[:]) = *(*[LookupRow]byte)(y.start)
		lookUp(entries.cursor(), x, &table, n)
		addSigned[T](out, sums, entries.cursor(), n)
	}
}

func longest[T Integer](t *twin) {
	var most, runs scratch
	for k := 0; k < t.inputs; k += 2 {
		extendRuns[T](t.op, most.cursor(), runs.cursor(), t.in(k), t.in(k+1), t.n)
	}
	if t.op == Streak {
		addNatural(t.out(0), most.cursor(), zeros, t.n)
	} else {
		countEqualNatural[T](t.out(0), most.cursor(), zeros, zeros, t.n) // k steps join k+1 values
	}
}

// A comparator orders two rows of a sorting network.
type comparator struct {
	rows [2]int
	last [2]bool // no later one has that row
}

// networks are Batcher's odd-even merge sorts, by their number of rows.
var networks = func() (all [MaxSort + 1][]comparator) {
	for rows := range all {
		var network []comparator
		for size := 1; size < rows; size *= 2 {
			for gap := size; gap > 0; gap /= 2 {
				for k := range rows - gap {
					if (k&gap == 0) == (gap == size) && bits.Len(uint(k^(k+gap))) <= bits.Len(uint(size)) {
						network = append(network, comparator{rows: [2]int{k, k + gap}})
					}
				}
			}
		}
		var seen [MaxSort]bool
		for i, c := range slices.Backward(network) {
			for side, row := range c.rows {
				network[i].last[side], seen[row] = !seen[row], true
			}
		}
		all[rows] = network
	}
	return all
}()

// sort writes an output only at its last comparator. That depends on every input, so all have been read.
func sort[T Integer](t *twin) {
	var between [MaxSort]scratch
	var rows [MaxSort]cursor
	for part := *t; part.at < t.at+t.n; part.at += stretchBytes {
		part.n = min(stretchBytes, t.at+t.n-part.at)
		for k := range t.inputs {
			rows[k] = part.in(k)
		}
		for _, c := range networks[t.inputs] {
			x, y := rows[c.rows[0]], rows[c.rows[1]]
			for side, row := range c.rows {
				if rows[row].start = unsafe.Pointer(&between[row]); c.last[side] {
					rows[row] = part.out(row)
				}
			}
			order[T](&part, rows[c.rows[0]], rows[c.rows[1]], x, y)
		}
	}
}

func order[T Integer](t *twin, high, low, x, y cursor) {
	if t.natural {
		orderNatural[T](high.start, low.start, x.start, y.start, t.n)
	} else {
		orderSigned[T](high, low, x, y, t.n)
	}
}

// The rest go lane by lane.

func lanesAt[T Integer | byte](c cursor, i uintptr) *[4]T {
	return (*[4]T)(unsafe.Add(c.start, i&c.mask))
}

func multiply[T Integer](out, xs, ys cursor, n uintptr) {
	for i := uintptr(0); i < n; i += 4 * unsafe.Sizeof(T(0)) {
		to, x, y := lanesAt[T](out, i), lanesAt[T](xs, i), lanesAt[T](ys, i)
		to[0], to[1], to[2], to[3] = x[0]*y[0], x[1]*y[1], x[2]*y[2], x[3]*y[3]
	}
}

// divide goes by floats, as vector code does. They are quicker, and do not mind a 0 past the last lane.
func divide(out, xs, ys cursor, n uintptr) {
	floor := func(x, y int32) int32 { return int32(math.Floor(float64(x) / float64(y))) }
	for i := uintptr(0); i < n; i += 4 * 4 {
		to, x, y := lanesAt[int32](out, i), lanesAt[int32](xs, i), lanesAt[int32](ys, i)
		to[0], to[1], to[2], to[3] = floor(x[0], y[0]), floor(x[1], y[1]), floor(x[2], y[2]), floor(x[3], y[3])
	}
}

func lookUp(out, keys cursor, table *[256]byte, n uintptr) {
	for i := uintptr(0); i < n; i += 8 {
		to, x := (*[8]byte)(unsafe.Add(out.start, i)), (*[8]byte)(unsafe.Add(keys.start, i&keys.mask))
		to[0], to[1], to[2], to[3] = table[x[0]], table[x[1]], table[x[2]], table[x[3]]
		to[4], to[5], to[6], to[7] = table[x[4]], table[x[5]], table[x[6]], table[x[7]]
	}
}
