package model

import (
	"math/bits"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
)

// A Store numbers states from 0, in the order in which they are put. Goroutines may share one that no longer grows.
//
// A state is kept as a key: one word that has its point, and then each field in as many bits as the values so far have
// needed. Where keys fill a fair share of their range, as scores do, a key is its own place in the index. Otherwise it is hashed.
type Store struct {
	meter  *budget.Meter
	tables []table // by point
	shift  uint    // of the point in a key
	keys   chunked[uint64]
	held   int // bytes

	packed []uint64 // scratch for Moves.SetAll
}

// A table has the states of one point.
type table struct {
	fields []field
	bits   uint             // of all fields together
	wide   *dist.TupleIndex // numbers the states instead, once the fields do not fit a key

	count  int
	slots  []int32 // 1 more than the number of a state, or 0
	direct bool    // a key is its own slot
}

// A field has the values from low up to low+mask.
type field struct {
	low   int64
	mask  uint64
	shift uint
}

// NewStore returns an empty store for the points of a Model, whose memory counts against the meter until Free is called.
func NewStore(m *budget.Meter, widths []int) *Store {
	s := &Store{meter: m, tables: make([]table, len(widths)), shift: uint(63 - bits.Len(uint(len(widths))))}
	for point, width := range widths {
		s.tables[point].fields = make([]field, width)
	}
	return s
}

// Len returns how many states there are.
func (s *Store) Len() int32 { return s.keys.len }

// Count returns how many states a point has.
func (s *Store) Count(point int) int { return s.tables[point].count }

// Point returns the point of a state.
func (s *Store) Point(state int32) int { return int(*s.keys.at(state) >> (s.shift & 63)) }

// Values appends the fields of a state to values.
func (s *Store) Values(state int32, values []int64) []int64 {
	key, t := *s.keys.at(state), &s.tables[s.Point(state)]
	if t.wide != nil {
		return append(values, t.wide.At(int(uint32(key)))...)
	}
	for _, f := range t.fields {
		values = append(values, f.of(key))
	}
	return values
}

// All returns the states of a point, in ascending order.
func (s *Store) All(point int) []int32 {
	states := s.statesOf(point)
	slices.Sort(states)
	return states
}

func (s *Store) statesOf(point int) []int32 {
	states := make([]int32, 0, s.Count(point))
	if cap(states) > int(s.Len()/16) { // so many are found sooner by reading all keys in order
		for state := range s.Len() {
			if s.Point(state) == point {
				states = append(states, state)
			}
		}
		return states
	}
	for _, slot := range s.tables[point].slots {
		if slot != 0 {
			states = append(states, slot-1)
		}
	}
	return states
}

// Put returns the number of a state, which is the next one if it is new.
func (s *Store) Put(point int, values []int64) int32 { return s.number(s.pack(point, values, nil)) }

// Find returns the number of a state, and whether it has one.
func (s *Store) Find(point int, values []int64) (state int32, found bool) {
	t := &s.tables[point]
	key, fits := t.key(values)
	if t.wide != nil {
		number, known := t.wide.Find(values)
		key, fits = uint64(number), known
	}
	if !fits || t.count == 0 {
		return 0, false
	}
	slot := *s.slot(t, uint64(point)<<s.shift|key)
	return slot - 1, slot != 0
}

// Expand asks a Model for the moves of a batch, or of its start, and numbers the states that they lead to.
// It does so only then, and in order, so that the new states which one state leads to are neighbours.
func (s *Store) Expand(model Model, point int, in *Batch, out *Moves) {
	*out = Moves{out.Fans[:0], out.To, out.Rewards[:0], s, out.keys[:0]}
	model.Expand(point, in, out)
	s.meter.Spend(len(out.keys), s.lookupCost())
	out.To = Resize(out.To, len(out.keys))
	to, shift := out.To, s.shift&63
	for i, key := range out.keys {
		t := &s.tables[key>>shift]
		if to[i] = t.slots[t.home(key)] - 1; to[i] < 0 || !t.direct && *s.keys.at(to[i]) != key {
			to[i] = s.number(key)
		}
	}
}

// lookupCost returns the steps to number a key, which are more once the index is too large for the processor's caches.
func (s *Store) lookupCost() int {
	if s.Len() > 1<<18 {
		return budget.LookupCost
	}
	return budget.LookupCost / 4
}

// Load makes b the batch of some states, which have one point.
func (s *Store) Load(b *Batch, states []int32) {
	t := &s.tables[s.Point(states[0])]
	b.Len, b.Fields = len(states), Resize(b.Fields, len(t.fields))
	for i, f := range t.fields {
		column, varies := Resize(b.Fields[i], len(states)), false
		for j, state := range states {
			if key := *s.keys.at(state); t.wide == nil {
				column[j] = f.of(key)
			} else {
				column[j] = t.wide.At(int(uint32(key)))[i]
			}
			varies = varies || column[j] != column[0]
		}
		if b.Fields[i] = column; !varies {
			b.Fields[i] = column[:1]
		}
	}
}

// Charge has the work and the memory from now on charged to another meter.
func (s *Store) Charge(m *budget.Meter) { s.meter = m }

// Bytes returns about how much memory the store takes.
func (s *Store) Bytes() int { return s.held }

// Free tells the meter that the store is no longer in use.
func (s *Store) Free() {
	s.hold(-s.held)
	for _, t := range s.tables {
		if t.wide != nil {
			t.wide.Free()
		}
	}
}

// Unindex gives back the memory by which the states of a point are found. After it they only have their Point and Values.
func (s *Store) Unindex(point int) {
	t := &s.tables[point]
	s.hold(-4 * len(t.slots))
	t.slots = nil
}

func (s *Store) hold(bytes int) {
	s.held += bytes
	s.meter.Hold(bytes)
}

func (f field) of(key uint64) int64 { return f.low + int64(key>>(f.shift&63)&f.mask) }

// key returns the fields of a key, and whether the values fit them.
func (t *table) key(values []int64) (key uint64, fits bool) {
	var beyond uint64
	for i, f := range t.fields {
		offset := uint64(values[i] - f.low)
		key, beyond = key|offset<<(f.shift&63), beyond|offset&^f.mask
	}
	return key, beyond == 0
}

// keys is key for a batch, whose keys all have some common bits.
func (t *table) keys(b *Batch, common uint64, keys []uint64) (fits bool) {
	var beyond uint64
	for i, f := range t.fields {
		if offset := uint64(b.Fields[i][0] - f.low); len(b.Fields[i]) == 1 {
			common, beyond = common|offset<<(f.shift&63), beyond|offset&^f.mask
		}
	}
	for j := range keys {
		keys[j] = common
	}
	for i, f := range t.fields {
		if column := b.Fields[i]; len(column) > 1 {
			var all uint64
			for j, value := range column[:len(keys)] {
				offset := uint64(value - f.low)
				keys[j], all = keys[j]|offset<<(f.shift&63), all|offset
			}
			beyond |= all &^ f.mask
		}
	}
	return beyond == 0 && t.slots != nil && t.wide == nil
}

// pack returns the key of a state. If the fields must be widened for it, the pending keys are brought up to date.
func (s *Store) pack(point int, values []int64, pending []uint64) uint64 {
	t := &s.tables[point]
	if key, fits := t.key(values); t.wide == nil && fits && t.slots != nil {
		return uint64(point)<<(s.shift&63) | key
	}
	if t.wide == nil {
		s.widen(point, values, pending)
		return s.pack(point, values, nil)
	}
	s.meter.Spend(budget.LookupCost + 4*len(values))
	number, _ := t.wide.Put(values)
	return uint64(point)<<s.shift | uint64(number)
}

// widen makes the fields of a point hold some values, and packs its keys again.
func (s *Store) widen(point int, values []int64, pending []uint64) {
	t := &s.tables[point]
	old := slices.Clone(t.fields)
	s.meter.Spend(t.count+len(pending)/8+8, 4+4*len(old))
	t.bits = 0
	for i := range slices.Backward(old) {
		f := &t.fields[i]
		if t.slots == nil {
			f.low = values[i]
		}
		f.include(values[i])
		f.shift, t.bits = t.bits, t.bits+uint(bits.Len64(f.mask))
	}
	if t.bits > s.shift {
		t.wide, t.bits = dist.NewTupleIndex(s.meter, len(old)), 31
	}
	state, fresh := make([]int64, len(old)), t.slots == nil
	repack := func(key uint64) uint64 {
		packed := uint64(point) << (s.shift & 63)
		for i, f := range t.fields {
			state[i] = old[i].of(key)
			packed |= uint64(state[i]-f.low) << (f.shift & 63)
		}
		if t.wide != nil {
			return s.pack(point, state, nil)
		}
		return packed
	}
	s.index(point, repack)
	for i, key := range pending {
		if key>>s.shift == uint64(point) && !fresh {
			pending[i] = repack(key)
		}
	}
}

// include at least doubles a field that does not hold the value. It stays above 0 if it can, as most values do.
func (f *field) include(value int64) {
	switch high := f.low + int64(f.mask); {
	case uint64(value-f.low) <= f.mask:
	case value-f.low > 0:
		f.mask = 1<<bits.Len64(uint64(value-f.low)) - 1
	default:
		natural := value >= 0 && f.low >= 0 && high >= 0
		f.mask = 1<<bits.Len64(max(uint64(high-value), f.mask)) - 1
		if f.low = high - int64(f.mask); natural && f.low < 0 {
			f.low = 0
		}
	}
}

// index gives a point new slots for its states, with room for more, and changes each key on the way.
func (s *Store) index(point int, change func(key uint64) uint64) {
	const sparsest, small = 16, 1 << 16 // slots for each state up to which a key is its own slot, and four times as many in a small table
	t := &s.tables[point]
	states, size := s.statesOf(point), 2<<bits.Len(uint(t.count+1))
	if t.direct = 1<<t.bits <= uint64(max(sparsest*t.count, min(4*sparsest*(t.count+1), small))); t.direct {
		size = 1 << t.bits
	}
	if s.hold(4 * (size - len(t.slots))); size != len(t.slots) {
		t.slots = make([]int32, size)
	}
	clear(t.slots)
	for _, state := range states {
		key := s.keys.at(state)
		*key = change(*key)
		*s.slot(t, *key) = state + 1
	}
}

// home returns the first slot to try for a key. Keys that differ only in
// their lowest bits stay side by side, as they are often looked up together.
func (t *table) home(key uint64) uint64 {
	const near = 3
	if !t.direct {
		key += (key>>near ^ key>>32) * 0x9e3779b97f4a7c15 >> 32
	}
	return key & uint64(len(t.slots)-1)
}

// slot returns where a key is, or the empty place where it belongs.
func (s *Store) slot(t *table, key uint64) *int32 {
	const stride = 9 // gets clear of such neighbours at once
	for i := t.home(key); ; i = (i + stride) & uint64(len(t.slots)-1) {
		if slot := &t.slots[i]; *slot == 0 || t.direct || *s.keys.at(*slot - 1) == key {
			return slot
		}
	}
}

func (s *Store) number(key uint64) int32 {
	point := int(key >> (s.shift & 63))
	t := &s.tables[point]
	slot := s.slot(t, key)
	if *slot != 0 {
		return *slot - 1
	}
	if s.keys.full() {
		s.hold(8 * s.keys.grow())
	}
	s.keys.push(key)
	*slot = s.Len()
	if t.count++; !t.direct && 2*t.count > len(t.slots) {
		s.meter.Spend(t.count, s.lookupCost())
		s.index(point, func(key uint64) uint64 { return key })
	}
	return s.Len() - 1
}

// Zeros is make for a table that is read before it is written. Each fresh page of that would take two faults, so it writes first.
func Zeros[T any](n int) []T {
	table := make([]T, n)
	clear(table)
	return table
}

// A chunked list grows without being copied, which would leave as much again for the garbage collector.
type chunked[T any] struct {
	chunks    [][]T
	len, room int32
}

const chunkBits = 14

func (c *chunked[T]) at(i int32) *T { return &c.chunks[i>>chunkBits][i&(1<<chunkBits-1)] }

func (c *chunked[T]) full() bool { return c.len == c.room }

// grow makes room, and returns for how many items. Only the first chunk starts small.
func (c *chunked[T]) grow() (more int) {
	switch {
	case c.room > 1<<30:
		budget.Must(budget.ErrTooBig)
	case c.room == 0:
		c.chunks, more = [][]T{make([]T, 16)}, 16
	case c.room < 1<<chunkBits:
		more = 3 * int(c.room)
		c.chunks[0] = append(c.chunks[0], make([]T, more)...)
	default:
		more = 1 << chunkBits
		c.chunks = append(c.chunks, make([]T, more))
	}
	c.room += int32(more)
	return more
}

func (c *chunked[T]) push(item T) {
	*c.at(c.len) = item
	c.len++
}
