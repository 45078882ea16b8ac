package roll

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"example.com/fluke/internal/lab/plan"
)

func (r *Roller) stat(x *plan.Stat) int64 {
	// No expression can change a name, so its pool need not be held while the argument is worked out.
	if ref, ok := x.Pool.(*plan.PoolRef); ok {
		return r.read(x, r.store.named[ref.Var.Index], r.argument(x))
	}
	n := r.read(x, r.pool(x.Pool), r.argument(x))
	r.store.pop()
	return n
}

func (r *Roller) argument(x *plan.Stat) int64 {
	if x.Arg == nil {
		return 0
	}
	arg := r.number(x.Arg)
	check(x.CheckArg(arg))
	return arg
}

// read runs the statistic's fold, unless the pool is one that a loop may read
// over and over, and the statistic can be read without going through it.
func (r *Roller) read(x *plan.Stat, p *pool, arg int64) int64 {
	switch {
	case x.Kind == plan.Size || p.size() == 0:
		return int64(p.size())
	case x.Kind == plan.Sum:
		total, fits := p.total()
		if !fits {
			check(plan.Overflow(x.Span))
		}
		return total
	case p.grows || p.named && len(p.faces) > few:
		before := p.arranged()
		if n, ok := p.readRunning(x, arg); ok {
			r.arrange(p.arranged()-before, len(p.faces))
			return n
		}
	}
	faces := p.faces
	if !x.Kind.Is(plan.Unsorted) {
		r.arrange(len(faces), len(faces))
	}
	return r.measurer.Measure(x, faces, arg)
}

// readRunning reads a statistic by its running form, if it has one.
func (p *pool) readRunning(x *plan.Stat, arg int64) (n int64, ok bool) {
	size := len(p.faces)
	switch x.Kind {
	case plan.Highest:
		return p.extent.of(p.faces).highest, true
	case plan.Lowest:
		return p.extent.of(p.faces).lowest, true
	case plan.Nth:
		var face [1]int64
		if i := place(x, arg, size); i >= 0 {
			n = p.ranking.of(p.faces).appendRanks(face[:0], i, i+1)[0]
		}
		return n, true
	case plan.Count:
		if size > few {
			below, equal := p.ranking.of(p.faces).around(arg)
			return passing(x.Test, below, equal, size), true
		}
	case plan.Distinct:
		return int64(len(p.tally.of(p.faces).sets)), true
	case plan.Matches:
		return p.tally.of(p.faces).largest, true
	case plan.Straight:
		return p.straights.of(p.faces).longest, true
	case plan.Shape:
		return 0, !mayHaveShape(x, size)
	case plan.Last:
		return p.faces[size-1], true
	case plan.Streak:
		return p.streaks.of(p.faces).longest[arg], true
	}
	return 0, false
}

// place returns the index, among size ascending entries, of the one that x picks, or -1 if there is none.
func place(x *plan.Stat, arg int64, size int) int {
	switch end, skip := x.Kind.Rank(arg); {
	case skip >= int64(size):
		return -1
	case end == plan.KeepHighest:
		return size - 1 - int(skip)
	default:
		return int(skip)
	}
}

// passing returns how many of size entries pass a test against a face, given how many are below it and equal to it.
func passing(test plan.Op, below, equal, size int) int64 {
	// An entry below, equal to or above the face stands to it as -1, 0 or 1 does to 0.
	return int64(below)*plan.OneIf(test.Holds(-1, 0)) + int64(equal)*plan.OneIf(test.Holds(0, 0)) +
		int64(size-below-equal)*plan.OneIf(test.Holds(1, 0))
}

func mayHaveShape(x *plan.Stat, size int) bool {
	for _, n := range x.Sizes {
		size -= int(n)
	}
	return size == 0
}

// Each of the running forms below keeps a statistic of a pool that may grow. Its seen is how many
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
