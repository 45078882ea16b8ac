package roll

import (
	"math"
	"math/bits"
	"slices"
	"sort"
)

// Each of these keeps a statistic of a pool that may grow. Its seen is how many
// faces it has taken in, and setting that to 0 starts it afresh.

// An extent is a pool's total, highest and lowest.
type extent struct {
	seen            int
	highest, lowest int64

	// The total has 128 bits, so that the order of its terms cannot make it overflow.
	totalHigh int64
	totalLow  uint64
}

// of brings e up to date with faces, of which there is at least one.
func (e *extent) of(faces []int64) *extent {
	if e.seen == 0 {
		*e = extent{highest: faces[0], lowest: faces[0]}
	}
	for _, face := range faces[e.seen:] {
		low, carry := bits.Add64(e.totalLow, uint64(face), 0)
		e.totalHigh, e.totalLow = e.totalHigh+face>>63+int64(carry), low
		e.highest, e.lowest = max(e.highest, face), min(e.lowest, face)
	}
	e.seen = len(faces)
	return e
}

// A tally groups a pool's equal faces.
type tally struct {
	seen    int
	sets    map[int64]int64 // how many of each face
	largest int64
}

// of brings t up to date with faces.
func (t *tally) of(faces []int64) *tally {
	if t.seen == 0 {
		t.sets, t.largest = emptied(t.sets), 0
	}
	for _, face := range faces[t.seen:] {
		size := t.sets[face] + 1
		t.sets[face], t.largest = size, max(t.largest, size)
	}
	t.seen = len(faces)
	return t
}

// straights are a pool's runs of consecutive faces.
type straights struct {
	seen    int
	runs    map[int64]int64 // the length of each face's run, kept up only at a run's two ends
	longest int64
}

// of brings s up to date with faces.
func (s *straights) of(faces []int64) *straights {
	if s.seen == 0 {
		s.runs, s.longest = emptied(s.runs), 0
	}
	for _, face := range faces[s.seen:] {
		if s.runs[face] > 0 {
			continue
		}
		// A new face joins the runs on either side of it.
		first, last := face, face
		if face > math.MinInt64 {
			first -= s.runs[face-1]
		}
		if face < math.MaxInt64 {
			last += s.runs[face+1]
		}
		length := last - first + 1
		s.runs[first], s.runs[face], s.runs[last] = length, length, length
		s.longest = max(s.longest, length)
	}
	s.seen = len(faces)
	return s
}

// streaks are the most of each face in a row.
type streaks struct {
	seen    int
	current int64
	longest map[int64]int64
}

// of brings s up to date with faces.
func (s *streaks) of(faces []int64) *streaks {
	if s.seen == 0 {
		s.longest = emptied(s.longest)
	}
	for ; s.seen < len(faces); s.seen++ {
		face := faces[s.seen]
		if s.seen == 0 || face != faces[s.seen-1] {
			s.current = 0
		}
		if s.current++; s.current > s.longest[face] {
			s.longest[face] = s.current
		}
	}
	return s
}

// emptied returns an empty map, which is m unless m is huge: clearing costs as much as a map ever held.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	if m == nil || len(m) > 512 {
		return map[K]V{}
	}
	clear(m)
	return m
}

// A ranking is a pool's faces in ascending order. It is held as two sorted lists, so that
// a growing pool files each new face among a few recent ones and seldom moves the rest.
type ranking struct {
	seen           int
	settled, fresh []int64
}

// of brings k up to date with faces.
func (k *ranking) of(faces []int64) *ranking {
	const mostFresh = 2048
	if k.seen == 0 {
		k.settled, k.fresh = append(k.settled[:0], faces...), k.fresh[:0]
		slices.Sort(k.settled)
		k.seen = len(faces)
	}
	for _, face := range faces[k.seen:] {
		k.fresh = slices.Insert(k.fresh, atMost(k.fresh, face), face)
		if len(k.fresh) == mostFresh {
			k.settle()
		}
	}
	k.seen = len(faces)
	return k
}

// all returns the faces as one list.
func (k *ranking) all() []int64 {
	k.settle()
	return k.settled
}

// settle merges the fresh faces into the settled ones, from the top down.
func (k *ranking) settle() {
	end := len(k.settled)
	k.settled = append(k.settled, k.fresh...)
	for i, face := range slices.Backward(k.fresh) {
		start := atMost(k.settled[:end], face)
		copy(k.settled[start+i+1:], k.settled[start:end])
		k.settled[start+i], end = face, start
	}
	k.fresh = k.fresh[:0]
}

// appendRanks appends, in no particular order, what would be faces[low:high] of the sorted pool.
func (k *ranking) appendRanks(to []int64, low, high int) []int64 {
	freshLow, freshHigh := k.freshAmong(low), k.freshAmong(high)
	return append(append(to, k.settled[low-freshLow:high-freshHigh]...), k.fresh[freshLow:freshHigh]...)
}

// freshAmong returns how many of the n lowest faces are fresh ones.
func (k *ranking) freshAmong(n int) int {
	// The fresh face i is not among them if n-i settled ones come before it.
	return sort.Search(len(k.fresh), func(i int) bool { return i >= n || n-i <= len(k.settled) && k.settled[n-i-1] <= k.fresh[i] })
}

// around returns how many faces are below face, and how many equal it.
func (k *ranking) around(face int64) (below, equal int) {
	for _, list := range [...][]int64{k.settled, k.fresh} {
		start, _ := slices.BinarySearch(list, face)
		below, equal = below+start, equal+atMost(list, face)-start
	}
	return below, equal
}

func atMost(sorted []int64, face int64) int {
	return sort.Search(len(sorted), func(i int) bool { return sorted[i] > face })
}
