package chain

import "example.com/fluke/internal/lab/exact/dist"

// An index numbers situations. Looking them up is most of the work of exploring, so one whose
// numbers are small is packed into a word, and found in a table that has the words in it.
type index struct {
	meter  *dist.Meter
	width  int
	tuples []int64 // by number: the index of a point and the values of its Live, padded with zeros

	bits   uint // for each value in a word
	slots  []slot
	packed int

	wide    *dist.TupleIndex // the situations that do not fit a word
	numbers []int32          // by their place in wide
	held    int
}

type slot struct {
	word   uint64 // 0 if it is free
	number int32
}

func newIndex(m *dist.Meter, width, pointBits int) *index {
	bits := uint((63 - pointBits) / max(1, width-1))
	return &index{meter: m, width: width, bits: bits, slots: make([]slot, 64), wide: dist.NewTupleIndex(m, width)}
}

func (x *index) at(number int) []int64 { return x.tuples[number*x.width:][:x.width] }

// cost returns the steps of a put, which are more once the table is too large for the processor's caches.
func (x *index) cost() int {
	const cached = 1 << 18
	if x.packed+x.wide.Len() > cached {
		return 2*dist.LookupCost + 4*x.width
	}
	return dist.LookupCost/2 + 2*x.width
}

func (x *index) free() {
	x.wide.Free()
	x.meter.Free(x.held)
}

func (x *index) hold(bytes int) {
	x.held += bytes
	x.meter.Hold(bytes)
}

// put returns the number of a situation, which is the next one if it is new.
func (x *index) put(tuple []int64) int {
	word, all := uint64(tuple[0]+2), uint64(0) // the least point is missing, -1
	for _, n := range tuple[1:] {
		zigzag := uint64(n<<1 ^ n>>63)
		word, all = word<<(x.bits&63)|zigzag, all|zigzag
	}
	if all>>(x.bits&63) != 0 {
		place, added := x.wide.Put(tuple)
		if added {
			x.numbers = append(x.numbers, x.add(tuple))
		}
		return int(x.numbers[place])
	}
	found := x.find(word)
	if found.word != 0 {
		return int(found.number)
	}
	number := x.add(tuple)
	*found = slot{word, number}
	if x.packed++; 2*x.packed > len(x.slots) {
		old := x.slots
		x.hold(16 * len(old))
		x.slots = make([]slot, 2*len(old))
		for _, s := range old {
			if s.word != 0 {
				*x.find(s.word) = s
			}
		}
	}
	return int(number)
}

// find keeps words that differ only in their lowest bits side by side, as they are often looked up together.
func (x *index) find(word uint64) *slot {
	const near = 4
	hash := (word >> near) * 0x9e3779b97f4a7c15
	hash = (hash ^ hash>>32) * 0x9e3779b97f4a7c15
	for i := hash>>32 + (word>>1)%(1<<(near-1)); ; i++ {
		if s := &x.slots[i&uint64(len(x.slots)-1)]; s.word == word || s.word == 0 {
			return s
		}
	}
}

func (x *index) add(tuple []int64) int32 {
	if len(x.tuples)+x.width > cap(x.tuples) {
		more := len(x.tuples) + 64*x.width
		x.hold(8 * more)
		x.tuples = dist.Grow(x.tuples, more)
	}
	x.tuples = append(x.tuples, tuple...)
	return int32(len(x.tuples)/x.width - 1)
}
