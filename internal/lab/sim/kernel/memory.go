package kernel

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"unsafe"
)

// A Column is a place in a Memory.
type Column struct {
	offset uint32
	mask   uint32 // of positions in the column: 0 sends each tile to the first
}

// At returns the column that starts at a byte offset. It has room for whole tiles.
func At(offset int) Column { return Column{uint32(offset), ^uint32(0)} }

// ConstantAt returns an endless column that is stored as the Tile bytes at offset.
// They repeat one number, or one row of a Lookup.
func ConstantAt(offset int) Column { return Column{uint32(offset), 0} }

// CacheLine is the bytes to which columns should be aligned, for speed.
const CacheLine = 64

// Memory holds columns. Vector code trusts that those it is given lie within it.
type Memory []byte

// NewMemory returns size zero bytes that start on a cache line.
func NewMemory(size int) Memory {
	m := make(Memory, size+CacheLine)
	return m[-uintptr(unsafe.Pointer(&m[0]))%CacheLine:][:size]
}

// View returns the first n lanes of a column, or of a constant's one tile.
func View[T Integer](m Memory, c Column, n int) []T { return view[T](m, c, 0, n) }

func view[T Integer](m Memory, c Column, from, n int) []T {
	size := int(unsafe.Sizeof(T(0)))
	bytes := m[c.offset+uint32(from*size)&c.mask:][:n*size]
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(bytes))), n)
}

// Get returns lane i of a column. Of a constant it always returns the first.
func Get(m Memory, lane Lane, c Column, i int) int64 {
	switch lane {
	case Int8:
		return int64(view[int8](m, c, i, 1)[0])
	case Int16:
		return int64(view[int16](m, c, i, 1)[0])
	case Int32:
		return int64(view[int32](m, c, i, 1)[0])
	case Int64:
		return view[int64](m, c, i, 1)[0]
	}
	panic(fmt.Sprint("kernel: unknown lane ", lane))
}

// Put writes values to a column, starting at lane i.
func Put(m Memory, lane Lane, c Column, i int, values ...int64) {
	switch n := len(values); lane {
	case Int8:
		convert(view[int8](m, c, i, n), values)
	case Int16:
		convert(view[int16](m, c, i, n), values)
	case Int32:
		convert(view[int32](m, c, i, n), values)
	case Int64:
		copy(view[int64](m, c, i, n), values)
	}
}

// Find returns the first lane from `from` up to n in which an Int8 column holds 1, or n.
func Find(m Memory, in Column, from, n int) int {
	if in.mask == 0 {
		if m[in.offset] == 1 {
			return from
		}
	} else if i := bytes.IndexByte(m[in.offset:][from:n], 1); i >= 0 {
		return from + i
	}
	return n
}

// AnyBoth reports whether two Int8 columns of 1s and 0s both hold 1 in one of the first n lanes. Neither is a constant.
func AnyBoth(m Memory, a, b Column, n int) bool {
	from := Find(m, b, Find(m, a, 0, n), n)
	xs, ys := m[a.offset:][from:n], m[b.offset:][from:n]
	for ; len(xs) >= 8 && len(ys) >= 8; xs, ys = xs[8:], ys[8:] {
		if binary.LittleEndian.Uint64(xs)&binary.LittleEndian.Uint64(ys) != 0 {
			return true
		}
	}
	for i, x := range xs {
		if x&ys[i] != 0 {
			return true
		}
	}
	return false
}

func convert[To, From Integer](out []To, in []From) {
	for i, x := range in {
		out[i] = To(x)
	}
}

// What follows moves numbers from one lane to another, so that a loop can close up its unfinished trials.

// Places are the indexes of some lanes. Gather and Scatter trust that they lie within their columns.
type Places []uint16

// Bytes returns the first n lanes of a column that is not a constant.
func Bytes(m Memory, lane Lane, c Column, n int) []byte { return m[c.offset:][:n<<lane] }

// setBits lists the positions of each byte's set bits, lowest first, in 16 bits each.
var setBits = func() (table [256][2]uint64) {
	for b := range table {
		for rest, found := uint(b), 0; rest != 0; rest, found = rest&(rest-1), found+1 {
			table[b][found/4] |= uint64(bits.TrailingZeros(rest)) << (found % 4 * 16)
		}
	}
	return table
}()

// PlacesOfOnes returns the first n lanes of an Int8 column that hold 1, where the others hold 0.
// It writes them to room, whose capacity is at least n.
func PlacesOfOnes(room Places, m Memory, in Column, n int) Places {
	return best.placesOfOnes(room, m, in, n)
}

func (s *set) placesOfOnes(room Places, m Memory, in Column, n int) Places {
	flags, room, found, at := Bytes(m, Int8, in, n), room[:n], 0, 0
	if s.places != nil && n >= Tile {
		at = n &^ (Tile - 1)
		found = s.places(&room[0], &flags[0], &setBits[0][0], at)
	}
	for ; at < n; at++ {
		room[found] = uint16(at)
		found += int(flags[at])
	}
	return room[:found]
}

// Gather sets lane i of out to lane from[i] of in, for each i in turn.
func Gather(lane Lane, out, in []byte, from Places) { gathers[lane](start(out), start(in), from) }

// Gather is the function of that name for lists of places.
func (p Places) Gather(in, from Places) { gather[int16](start(p), start(in), from) }

// Scatter sets lane to[i] of out to lane i of in, for each i in turn.
func Scatter(lane Lane, out []byte, to Places, in []byte) { scatters[lane](start(out), start(in), to) }

func start[T any](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }

var (
	gathers  = [...]func(out, in unsafe.Pointer, from Places){gather[int8], gather[int16], gather[int32], gather[int64]}
	scatters = [...]func(out, in unsafe.Pointer, to Places){scatter[int8], scatter[int16], scatter[int32], scatter[int64]}
)

// laneAt leaves out the test of bounds, which would take as long as the move.
func laneAt[T Integer](column unsafe.Pointer, i int) *T {
	return (*T)(unsafe.Add(column, uintptr(i)*unsafe.Sizeof(T(0))))
}

func gather[T Integer](out, in unsafe.Pointer, from Places) {
	i := 0
	for ; i+4 <= len(from); i += 4 {
		four := (*[4]uint16)(from[i:])
		a, b, c, d := *laneAt[T](in, int(four[0])), *laneAt[T](in, int(four[1])), *laneAt[T](in, int(four[2])), *laneAt[T](in, int(four[3]))
		to := (*[4]T)(unsafe.Pointer(laneAt[T](out, i)))
		to[0], to[1], to[2], to[3] = a, b, c, d
	}
	for ; i < len(from); i++ {
		*laneAt[T](out, i) = *laneAt[T](in, int(from[i]))
	}
}

func scatter[T Integer](out, in unsafe.Pointer, to Places) {
	for i, place := range to {
		*laneAt[T](out, int(place)) = *laneAt[T](in, i)
	}
}
