package dist

import (
	"math"
	"math/bits"
	"slices"
)

// A TupleIndex numbers the distinct tuples put into it, from 0. Every state of every
// walk passes through one, so it is a hash table that allocates nothing per tuple.
type TupleIndex struct {
	meter  *Meter
	width  int
	size   int
	tuples []int64 // one after another
	index  []int32 // number+1 of the tuple in each bucket, by linear probing
	held   int     // bytes

	mayBox bool
	box    box // nil while tuples are hashed
}

// NewTupleIndex returns an empty index, whose memory counts against the meter until Free is called.
func NewTupleIndex(m *Meter, width int) *TupleIndex {
	return &TupleIndex{meter: m, width: width, index: make([]int32, 8)}
}

// Len returns the number of tuples.
func (t *TupleIndex) Len() int { return t.size }

// Width returns the length of each tuple.
func (t *TupleIndex) Width() int { return t.width }

// Reset empties the index, but keeps its memory.
func (t *TupleIndex) Reset() {
	t.size, t.tuples = 0, t.tuples[:0]
	clear(t.index)
}

// Free tells the meter that the index is no longer in use.
func (t *TupleIndex) Free() {
	t.meter.Free(t.held)
	t.held = 0
}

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
		more := max(t.width, min(3*len(t.tuples), 1<<20), len(t.tuples)/4) // append alone would copy them many times
		t.hold(8 * more)
		t.tuples = Grow(t.tuples, more)
	}
	t.tuples = append(t.tuples, tuple...)
	t.size++
	t.index[bucket] = int32(t.size)
	if t.box == nil && t.size*2 > len(t.index) || t.box != nil && bucket == outside {
		t.rebuild()
	}
	return t.size - 1, true
}

// rebuild makes room for more tuples.
func (t *TupleIndex) rebuild() {
	var buckets int
	if t.mayBox {
		t.box, buckets = t.fitBox()
	}
	if t.box == nil {
		buckets = 2 << bits.Len(uint(2*t.size))
	}
	t.hold(4 * (buckets - len(t.index)))
	t.index = make([]int32, buckets)
	for i := range t.size {
		t.index[t.bucket(t.At(i))] = int32(i + 1)
	}
}

func (t *TupleIndex) hold(bytes int) {
	t.held += bytes
	t.meter.Hold(bytes)
}

// bucket returns where the tuple is, or the empty place where it belongs.
func (t *TupleIndex) bucket(tuple []int64) int {
	if t.box != nil {
		return t.box.bucket(tuple)
	}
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

// A box gives each tuple within some ranges a bucket of its own. Neighbouring tuples then have
// neighbouring buckets, and none need be compared, which saves most misses of the processor's cache.
type box []side

type side struct {
	low  int64
	size uint64
}

// outside is the bucket of all tuples that are not in the box. It stays empty.
const outside = 0

// NewBoxedIndex is NewTupleIndex for tuples that may well fill a box, as the scores of a game do.
// It uses one in place of hashing for as long as they are dense enough.
func NewBoxedIndex(m *Meter, width int) *TupleIndex {
	t := NewTupleIndex(m, width)
	t.mayBox = true
	return t
}

func (b box) bucket(tuple []int64) int {
	var place uint64
	for i, s := range b {
		offset := uint64(tuple[i] - s.low)
		if offset >= s.size {
			return outside
		}
		place = place*s.size + offset
	}
	return int(place) + 1
}

// fitBox returns a box that holds the tuples with room to grow, and its buckets, or nil if it would be too empty.
func (t *TupleIndex) fitBox() (b box, buckets int) {
	most := float64(max(16*t.size, min(128*t.size, 1<<22)))
	volume := 1.0
	for column := range t.width {
		low, high := int64(math.MaxInt64), int64(math.MinInt64)
		for i := column; i < len(t.tuples); i += t.width {
			low, high = min(low, t.tuples[i]), max(high, t.tuples[i])
		}
		// Scores mostly move one way, so each end gets room by how far it has come from the first tuple.
		first := t.tuples[column]
		span, below, above := uint64(high-low), uint64(first-low)/2, uint64(high-first)/2
		if volume *= float64(span) + float64(below+above) + 1; volume > most {
			return nil, 0
		}
		b = append(b, side{low - int64(below), span + below + above + 1})
	}
	return b, int(volume) + 1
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
