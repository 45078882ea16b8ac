package kernel

import "slices"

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
