package run

import (
	"math/bits"

	"example.com/fluke/internal/lab/plan"
)

// A fingerprint identifies a pool with no order. It is the sum of 128 well-mixed bits for each entry, so that of two
// pools together is the sum of theirs. Even among a billion pools, the chance that two share one is below 1e-14.
type fingerprint [2]uint64

func (a fingerprint) plus(b fingerprint) fingerprint { return fingerprint{a[0] + b[0], a[1] + b[1]} }

// mix is the output function of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// A merger finds the pool that named pools make together, without looking at their entries again.
// That is the inner loop of any game that keeps some dice and rolls the rest.
type merger struct {
	prints []fingerprint // by ID; zero until needed
	slots  []mergerSlot  // a hash table with linear probing
	used   int
}

type mergerSlot struct {
	print fingerprint
	id    int64 // 0 if the slot is free
}

func (m *merger) print(pools *Pools, id int64) fingerprint {
	if id >= int64(len(m.prints)) {
		m.prints = append(m.prints, make([]fingerprint, id+1-int64(len(m.prints)))...)
	}
	if m.prints[id] == (fingerprint{}) {
		for _, entry := range pools.Entries(id) {
			first := mix(uint64(entry) + 0x9e3779b97f4a7c15)
			m.prints[id] = m.prints[id].plus(fingerprint{first, mix(bits.Reverse64(first) + 1)})
		}
	}
	return m.prints[id]
}

func (m *merger) find(wanted fingerprint) *mergerSlot {
	for i := wanted[0] >> 32; ; i++ {
		if slot := &m.slots[i&uint64(len(m.slots)-1)]; slot.print == wanted || slot.id == 0 {
			return slot
		}
	}
}

func (m *merger) add(added mergerSlot) {
	if m.used++; 2*m.used > len(m.slots) {
		old := m.slots
		m.slots = make([]mergerSlot, 2*len(old))
		for _, slot := range old {
			if slot.id != 0 {
				*m.find(slot.print) = slot
			}
		}
	}
	*m.find(added.print) = added
}

// mergeOfNames compiles x to use the merger. It returns nil unless x only merges named pools.
func (c *Compiler) mergeOfNames(x plan.Pool) func(Frame) int64 {
	merge, ok := x.(*plan.Merge)
	if !ok || merge.Ordered || len(merge.Parts) < 2 {
		return nil
	}
	var registers []int
	for _, part := range merge.Parts {
		v := plan.Reads(part)
		if v == nil {
			return nil
		}
		registers = append(registers, v.Index)
	}
	m, compute := &c.merger, c.interned(x)
	if m.slots == nil {
		m.slots = make([]mergerSlot, leastSlots)
	}
	return func(f Frame) int64 {
		var sum fingerprint
		for _, register := range registers {
			sum = sum.plus(m.print(c.pools, f[register]))
		}
		id := m.find(sum).id
		if id == 0 {
			if id = compute(f); id != 0 {
				m.add(mergerSlot{sum, id})
			}
		}
		return id
	}
}
