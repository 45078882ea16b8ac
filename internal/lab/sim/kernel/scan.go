package kernel

import (
	"encoding/binary"
	"slices"
	"unsafe"
)

// MaxLanes is the longest column.
const MaxLanes = 1 << 14

// maxTallied is how many values one pass counts, with all in registers.
const maxTallied = 6

// A Bin is a count, kept in parts so that vector code need not add across lanes.
type Bin [8]uint64

// Count returns the count.
func (b *Bin) Count() (count uint64) {
	for _, part := range b {
		count += part
	}
	return count
}

// Tally adds to bins[i] how many of the first n lanes of an Int8 column hold first+i.
// The column is not a constant.
func Tally(bins []Bin, first int, m Memory, in Column, n int) { best.tally(bins, first, m, in, n) }

func (s *set) tally(bins []Bin, first int, m Memory, in Column, n int) {
	const most = 4096 // lanes at once, since vector code counts in bytes
	lanes := m[in.offset:][:n]
	for len(lanes) >= Tile && s.tallies[1] != nil {
		whole := min(len(lanes)&^(Tile-1), most)
		for i := 0; i < len(bins); i += maxTallied {
			s.tallies[min(len(bins)-i, maxTallied)](&bins[i][0], &lanes[0], first+i, whole)
		}
		lanes = lanes[whole:]
	}
	const fewBins = 3
	if len(bins) > fewBins {
		tallyByLane(bins, first, lanes)
		return
	}
	for i := range bins {
		bins[i][0] += countByte(lanes, byte(first+i))
	}
}

func tallyByLane(bins []Bin, first int, lanes []byte) {
	var counts [4][256]uint16 // apart, so that a run of one value does not wait for its own count
	for ; len(lanes) >= 8; lanes = lanes[8:] {
		counts[0][lanes[0]]++
		counts[1][lanes[1]]++
		counts[2][lanes[2]]++
		counts[3][lanes[3]]++
		counts[0][lanes[4]]++
		counts[1][lanes[5]]++
		counts[2][lanes[6]]++
		counts[3][lanes[7]]++
	}
	for _, x := range lanes {
		counts[0][x]++
	}
	for i := range bins {
		x := byte(first + i)
		bins[i][0] += uint64(counts[0][x] + counts[1][x] + counts[2][x] + counts[3][x])
	}
}

func countByte(lanes []byte, wanted byte) uint64 {
	ones, tops, top := constants[int8]()
	count, pattern := uint64(len(lanes)), uint64(wanted)*ones
	others := func(eight []byte) uint64 { return nonzero(binary.LittleEndian.Uint64(eight)^pattern, tops) >> top }
	for ; len(lanes) >= quadBytes; lanes = lanes[quadBytes:] {
		count -= (others(lanes) + others(lanes[8:]) + others(lanes[16:]) + others(lanes[24:])) * ones >> 56
	}
	for _, x := range lanes {
		if x != wanted {
			count--
		}
	}
	return count
}

// Within reports whether the first n lanes of a column all lie from low to high.
// The column is not a constant, and both bounds fit its lane.
func Within(m Memory, lane Lane, in Column, n int, low, high int64) bool {
	return best.within(m, lane, in, n, low, high)
}

func (s *set) within(m Memory, lane Lane, in Column, n int, low, high int64) bool {
	whole := 0
	if vector := s.withins[lane]; vector != nil && n >= Tile {
		if whole = n &^ (Tile - 1); !vector(&m[in.offset], low, high, whole) {
			return false
		}
	}
	if quads := (n - whole) << lane &^ (quadBytes - 1); quads > 0 {
		if outsides[lane](cursor{start(m[int(in.offset)+whole<<lane:]), ^uintptr(0)}, low, high, uintptr(quads)) {
			return false
		}
		whole += quads >> lane
	}
	if whole == n {
		return true
	}
	lowest, highest := extremes[lane](m, in, whole, n)
	return low <= lowest && highest <= high
}

var outsides = [...]func(in cursor, low, high int64, n uintptr) bool{anyOutside[int8], anyOutside[int16], anyOutside[int32], anyOutside[int64]}

// Extremes returns the lowest and highest of the first n lanes of a column that is not a constant.
func Extremes(m Memory, lane Lane, in Column, n int) (lowest, highest int64) {
	return extremes[lane](m, in, 0, n)
}

var extremes = [...]func(m Memory, in Column, from, to int) (lowest, highest int64){
	extremesOf[int8], extremesOf[int16], extremesOf[int32], extremesOf[int64],
}

func extremesOf[T Integer](m Memory, in Column, from, to int) (lowest, highest int64) {
	lanes := view[T](m, in, from, to-from)
	return int64(slices.Min(lanes)), int64(slices.Max(lanes))
}

// MostMarks is how many different values Mark tells apart.
const MostMarks = 120

// Mark adds a value to a set in each of the first n lanes. The sets are columns of bytes, in which
// value x has bit x%8 of column x/8. It sets out to 1 where the bit was clear, and else to 0.
// A value outside the set, from -1 to MostMarks, marks nothing. All are Int8 and not constants, and out may be in.
func Mark(m Memory, out, in Column, set []Column, n int) { best.mark(m, out, in, set, n) }

var bitOf = [8]byte{1, 2, 4, 8, 16, 32, 64, 128}

func (s *set) mark(m Memory, out, in Column, set []Column, n int) {
	whole := 0
	if s.marks != nil && n >= Tile {
		whole = n &^ (Tile - 1)
		s.marks(&m[0], &m[out.offset], &m[in.offset], &set[0].offset, len(set), whole)
	}
	if whole == n {
		return
	}
	var columns [1 << 8 / 8]unsafe.Pointer // by x/8, for a byte x
	for k, c := range set {
		columns[k] = start(m[c.offset:][:n])
	}
	isNew := m[out.offset:][:n]
	for i, x := range m[in.offset:][whole:n] {
		var fresh byte
		if column := columns[x/8]; column != nil {
			bits := (*byte)(unsafe.Add(column, whole+i))
			bit, before := bitOf[x%8], *bits
			fresh, *bits = byte((uint(bit&^before)+0xff)>>8), before|bit
		}
		isNew[whole+i] = fresh
	}
}
