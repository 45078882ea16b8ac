package run

import (
	"math/bits"

	"example.com/fluke/internal/lab/model"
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
	slots  []int32       // the IDs of merged pools, in a hash table with linear probing; 0 is free
	used   int
}

func (m *merger) print(pools *Pools, id int64) fingerprint {
	if id >= int64(len(m.prints)) || m.prints[id][0] == 0 {
		m.takePrint(pools, id)
	}
	return m.prints[id]
}

func (m *merger) takePrint(pools *Pools, id int64) {
	for id >= int64(len(m.prints)) {
		m.prints = append(m.prints, make([]fingerprint, len(m.prints)+leastSlots)...)
	}
	var sum fingerprint
	for _, entry := range pools.Entries(id) {
		first := mix(uint64(entry) + 0x9e3779b97f4a7c15)
		sum = sum.plus(fingerprint{first, mix(bits.Reverse64(first) + 1)})
	}
	m.prints[id] = sum
}

func (m *merger) home(of fingerprint) uint64 { return of[0] >> 32 & uint64(len(m.slots)-1) }

func (m *merger) find(wanted fingerprint) *int32 {
	for i := m.home(wanted); ; i++ {
		if slot := &m.slots[i&uint64(len(m.slots)-1)]; *slot == 0 || m.prints[*slot] == wanted {
			return slot
		}
	}
}

func (m *merger) add(pools *Pools, id int64) {
	if m.used++; 4*m.used > len(m.slots) { // so that most are found at the first try
		old := m.slots
		m.slots = make([]int32, 4*len(old))
		for _, id := range old {
			if id != 0 {
				*m.find(m.prints[id]) = id
			}
		}
	}
	*m.find(m.print(pools, id)) = int32(id)
}

// namesOf returns the registers of the pools that x merges, or nil if it does anything else.
func namesOf(x plan.Pool) (registers []int) {
	merge, ok := x.(*plan.Merge)
	if !ok || merge.Ordered || len(merge.Parts) < 2 {
		return nil
	}
	for _, part := range merge.Parts {
		v := plan.Reads(part)
		if v == nil {
			return nil
		}
		registers = append(registers, v.Index)
	}
	return registers
}

// mergeOfNames compiles x to use the merger. It returns nil unless x only merges named pools.
func (c *Compiler) mergeOfNames(x plan.Pool) func(Frame) int64 {
	registers := namesOf(x)
	if registers == nil {
		return nil
	}
	m, compute := &c.merger, c.interned(x)
	if m.slots == nil {
		m.slots, m.prints = make([]int32, leastSlots), make([]fingerprint, leastSlots)
	}
	return func(f Frame) int64 {
		var sum fingerprint
		for _, register := range registers {
			sum = sum.plus(m.print(c.pools, f[register]))
		}
		id := int64(*m.find(sum))
		if id == 0 {
			if id = compute(f); id != 0 {
				m.add(c.pools, id)
			}
		}
		return id
	}
}

// vectorMerge is mergeOfNames for lanes. Each loop is short and has no branch that
// is hard to predict, so the processor waits for many lanes' memory at once.
func (c *Compiler) vectorMerge(x *plan.Merge) Vector {
	registers, m, one := namesOf(x), &c.merger, c.mergeOfNames(x)
	if one == nil {
		return c.lifted(x)
	}
	var sums []fingerprint
	return func(l *Lanes) model.Column {
		lanes := 1
		for _, register := range registers {
			lanes = max(lanes, len(l.columns[register]))
		}
		sums = model.Resize(sums, lanes)
		clear(sums)
		for _, register := range registers {
			column := l.columns[register]
			for i := range sums {
				sums[i] = sums[i].plus(m.print(c.pools, column.At(i)))
			}
		}
		ids := l.Make(lanes)
		for i, sum := range sums {
			ids[i] = int64(m.slots[m.home(sum)])
		}
		for i, sum := range sums {
			found := m.prints[ids[i]]
			ids[i] &= -plan.OneIf(found[0]^sum[0]|(found[1]^sum[1]) == 0)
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
