package run

import (
	"cmp"
	"math/bits"

	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/plan"
)

// A fingerprint identifies a pool with no order. It is the sum of 128 well-mixed bits for each entry, so that of two
// pools together is the sum of theirs. Even among a billion pools, the chance that two share one is below 1e-14.
type fingerprint struct{ low, high uint64 }

// mix is the output function of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// A merger finds the pool that named pools make together, without looking at their entries again.
// That is the inner loop of any game that keeps some dice and rolls the rest.
//
// One that has faces keeps a single entry of each. Its prints are then sets, with a bit for each face.
type merger struct {
	prints []fingerprint // by ID; zero until needed
	slots  []int32       // the IDs of merged pools, in a hash table with linear probing; 0 is free
	used   int
	faces  map[int64]int // their bits, from 1
}

// lastFace is the bit of all the faces that come too late to have their own. A set that has it is never remembered.
const lastFace = 127

func (m *merger) join(a, b fingerprint) fingerprint {
	if m.faces != nil {
		return fingerprint{a.low | b.low, a.high | b.high}
	}
	return fingerprint{a.low + b.low, a.high + b.high}
}

func (m *merger) print(pools *Pools, id int64) fingerprint {
	if id >= int64(len(m.prints)) || m.prints[id].low == 0 {
		m.takePrint(pools, id)
	}
	return m.prints[id]
}

// joinAll joins the print of each ID to its sum.
func (m *merger) joinAll(pools *Pools, sums []fingerprint, ids []int64) {
	for i, id := range ids {
		if id >= int64(len(m.prints)) || m.prints[id].low == 0 {
			m.takePrint(pools, id)
		}
		sums[i] = m.join(sums[i], m.prints[id])
	}
}

func (m *merger) setPrint(id int64, of fingerprint) {
	for id >= int64(len(m.prints)) {
		m.prints = append(m.prints, make([]fingerprint, len(m.prints))...)
	}
	m.prints[id] = of
}

func (m *merger) takePrint(pools *Pools, id int64) {
	var sum fingerprint
	for _, entry := range pools.Entries(id) {
		if m.faces == nil {
			first := mix(uint64(entry) + 0x9e3779b97f4a7c15)
			sum = m.join(sum, fingerprint{first, mix(bits.Reverse64(first) + 1)})
			continue
		}
		bit := cmp.Or(m.faces[entry], len(m.faces)+1)
		if bit < lastFace {
			m.faces[entry] = bit
		}
		sum = m.join(sum, fingerprint{1 | 1<<bit, uint64(bit/64) << (bit % 64)})
	}
	m.setPrint(id, sum)
}

func (m *merger) home(of fingerprint) uint64 {
	return (of.low + bits.RotateLeft64(of.high, 21)) * 0x9e3779b97f4a7c15 >> (bits.LeadingZeros64(uint64(len(m.slots)-1)) & 63)
}

func (m *merger) find(wanted fingerprint) *int32 {
	for i := m.home(wanted); ; i++ {
		if slot := &m.slots[i&uint64(len(m.slots)-1)]; *slot == 0 || m.prints[*slot] == wanted {
			return slot
		}
	}
}

func (m *merger) add(id int64, of fingerprint) {
	if m.used++; 4*m.used > len(m.slots) { // so that most are found at the first try
		old := m.slots
		m.slots = model.Zeros[int32](2 * len(old))
		for _, id := range old {
			if id != 0 {
				*m.find(m.prints[id]) = id
			}
		}
	}
	m.setPrint(id, of)
	*m.find(of) = int32(id)
}

// mergerOf returns the merger for x, and the registers of the pools that x merges. It is nil if x does anything else.
func (c *Compiler) mergerOf(x plan.Pool) (m *merger, registers []int) {
	m = &c.merger
	if faces := FacesOf(x); faces != nil {
		m, x = &c.uniter, faces
	}
	merge, ok := x.(*plan.Merge)
	if !ok || merge.Ordered || len(merge.Parts) < 2 {
		return nil, nil
	}
	for _, part := range merge.Parts {
		v := plan.Reads(part)
		if v == nil {
			return nil, nil
		}
		registers = append(registers, v.Index)
	}
	if m.slots == nil {
		m.slots, m.prints = make([]int32, leastSlots), make([]fingerprint, leastSlots)
	}
	return m, registers
}

// Merges reports whether x only merges named pools, or takes the faces that they have between them.
func Merges(x plan.Pool) bool {
	m, _ := new(Compiler).mergerOf(x)
	return m != nil
}

// mergeOfNames compiles x to use a merger. It returns nil unless x Merges.
func (c *Compiler) mergeOfNames(x plan.Pool) func(Frame) int64 {
	m, registers := c.mergerOf(x)
	if m == nil {
		return nil
	}
	compute := c.interned(x)
	return func(f Frame) int64 {
		var sum fingerprint
		for _, register := range registers {
			sum = m.join(sum, m.print(c.pools, f[register]))
		}
		id := int64(*m.find(sum))
		if id == 0 {
			if id = compute(f); id != 0 && (m.faces == nil || sum.high>>(lastFace-64) == 0) {
				m.add(id, sum)
			}
		}
		return id
	}
}

// vectorMerge is mergeOfNames for lanes. Each loop is short and has no branch that
// is hard to predict, so the processor waits for many lanes' memory at once.
func (c *Compiler) vectorMerge(x plan.Pool) Vector {
	m, registers := c.mergerOf(x)
	if m == nil {
		return c.lifted(x)
	}
	one := c.mergeOfNames(x)
	var sums []fingerprint
	return func(l *Lanes) model.Column {
		lanes, shared := 1, fingerprint{}
		for _, register := range registers {
			if column := l.columns[register]; len(column) == 1 {
				shared = m.join(shared, m.print(c.pools, column[0]))
			} else {
				lanes = len(column)
			}
		}
		sums = model.Resize(sums, lanes)
		for i := range sums {
			sums[i] = shared
		}
		for _, register := range registers {
			if column := l.columns[register]; len(column) > 1 {
				m.joinAll(c.pools, sums, column)
			}
		}
		ids := l.Make(lanes)
		for i, sum := range sums {
			ids[i] = int64(m.slots[m.home(sum)])
		}
		for i, sum := range sums {
			found := m.prints[ids[i]]
			ids[i] &= -plan.OneIf(found.low^sum.low|(found.high^sum.high) == 0)
		}
		for i, id := range ids {
			if id == 0 {
				for _, register := range registers {
					l.frame[register] = l.columns[register].At(i)
				}
				ids[i] = one(l.frame)
			}
		}
		return ids
	}
}

// FacesOf returns the pool of which x has one entry for each face, or nil if x is anything else.
func FacesOf(x plan.Node) plan.Pool {
	if each, ok := x.(*plan.Each); ok && each.Over == plan.OverSets {
		if body, ok := each.Body.(*plan.Entry); ok && plan.Reads(body.X) == each.First {
			return each.Pool
		}
	}
	return nil
}
