package kernel

import "encoding/binary"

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
