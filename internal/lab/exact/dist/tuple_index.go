package dist

import (
	"math/bits"
	"runtime/debug"
	"slices"

	"example.com/fluke/internal/lab/budget"
)

// A TupleIndex numbers the distinct tuples put into it, from 0. Every state of every
// walk passes through one, so it is a hash table that allocates nothing per tuple.
type TupleIndex struct {
	width  int
	size   int
	tuples []int64 // one after another
	index  []int32 // number+1 of the tuple in each bucket, by linear probing
	memory budget.Account
}

// NewTupleIndex returns an empty index, whose memory counts against the meter until Free is called.
func NewTupleIndex(m *budget.Meter, width int) *TupleIndex {
	return &TupleIndex{memory: m.Account(), width: width, index: make([]int32, 8)}
}

// Len returns the number of tuples.
func (t *TupleIndex) Len() int { return t.size }

// Reset empties the index, but keeps its memory.
func (t *TupleIndex) Reset() {
	t.size, t.tuples = 0, t.tuples[:0]
	clear(t.index)
}

// Free tells the meter that the index is no longer in use.
func (t *TupleIndex) Free() { t.memory.Free() }

// At returns tuple number i, which must not be changed.
func (t *TupleIndex) At(i int) []int64 { return t.tuples[i*t.width:][:t.width:t.width] }

// Find returns the tuple's number, and whether it has one. It changes nothing.
func (t *TupleIndex) Find(tuple []int64) (number int, found bool) {
	entry := t.index[t.bucket(tuple)]
	return int(entry) - 1, entry != 0
}

// Put returns the tuple's number, and whether it is new.
func (t *TupleIndex) Put(tuple []int64) (number int, added bool) {
	bucket := t.bucket(tuple)
	if found := t.index[bucket]; found != 0 {
		return int(found) - 1, false
	}
	if cap(t.tuples)-len(t.tuples) < t.width {
		t.grow()
	}
	t.tuples = append(t.tuples, tuple...)
	t.size++
	t.index[bucket] = int32(t.size)
	if t.size*2 > len(t.index) {
		t.rebuild()
	}
	return t.size - 1, true
}

// grow makes room for more numbers. The old list lasts until it is copied, so a long one counts twice meanwhile.
func (t *TupleIndex) grow() {
	const garbage = 32 << 20                                           // bytes that the limit on memory leaves room for
	more := max(t.width, min(3*len(t.tuples), 1<<20), len(t.tuples)/4) // append alone would copy them many times
	old := max(0, 8*len(t.tuples)-garbage)
	if t.memory.Hold(8*more + old); old > garbage {
		debug.FreeOSMemory() // or the lists that it outgrew before would last too
	}
	t.tuples = Grow(t.tuples, more)
	t.memory.Hold(-old)
}

// rebuild makes room for more tuples.
func (t *TupleIndex) rebuild() {
	buckets := 2 << bits.Len(uint(2*t.size))
	t.memory.Hold(4 * (buckets - len(t.index)))
	t.index = make([]int32, buckets)
	for i := range t.size {
		t.index[t.bucket(t.At(i))] = int32(i + 1)
	}
}

// bucket returns where the tuple is, or the empty place where it belongs.
func (t *TupleIndex) bucket(tuple []int64) int {
	var hash uint64
	for _, n := range tuple {
		hash = (hash ^ uint64(n)) * 0x9e3779b97f4a7c15
		hash ^= hash >> 32
	}
	mask := len(t.index) - 1
	for i := int(hash) & mask; ; i = (i + 1) & mask {
		if found := t.index[i]; found == 0 || slices.Equal(t.At(int(found)-1), tuple) {
			return i
		}
	}
}

// Grow returns a copy of list with room for exactly so many more items. Unlike
// slices.Grow it need not clear the room, whose pages cost nothing until they are used.
func Grow[T any](list []T, more int) []T {
	return append(make([]T, 0, len(list)+more), list...)
}

// Push is append for lists that run to millions. It doubles a list
// that is full, where append would copy a long one five times over.
func Push[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = Grow(list, len(list)+8)
	}
	return append(list, item)
}
