package kernel

import "unsafe"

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
