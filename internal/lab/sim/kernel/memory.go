package kernel

import (
	"bytes"
	"encoding/binary"
	"fmt"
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
