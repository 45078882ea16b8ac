package run

import (
	"math"
	"math/bits"
	"slices"

	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/plan"
)

// remembered returns the closure of x that compile makes, with a memo in front where that is likely to pay.
// It does not inside a node that has a memo on a pool alone, for a part that reads that pool: each comes only once.
func (c *Compiler) remembered(x plan.Node, compile func() func(Frame) int64) func(Frame) int64 {
	inputs := inputsOf(x)
	if c.watch != nil || !worthRemembering(x) || c.once != nil && slices.Contains(inputs, c.once.Index) {
		return compile()
	}
	outer := c.once
	plan.Inspect(x, func(item any) bool {
		if v := plan.Reads(item); v != nil && v.Pool && len(inputs) == 1 && v.Index == inputs[0] {
			c.once = v
		}
		return len(inputs) == 1
	})
	compute := compile()
	c.once = outer
	m := &memo{}
	hashed := func(f Frame) int64 {
		var key memoKey
		for i, register := range inputs {
			key[i] = f[register]
		}
		if m.used > 0 {
			if slot := m.find(&key); slot.set {
				return slot.value
			}
		}
		value := compute(f)
		m.add(key, value)
		return value
	}
	if len(inputs) == 1 {
		return tabulated(inputs[0], compute, hashed)
	}
	return hashed
}

// worthRemembering reports whether x is costly and reads few registers.
func worthRemembering(x plan.Node) bool {
	const costly = 24 // nodes; a pool counts as that many
	cost := 0
	plan.Inspect(x, func(item any) bool {
		if _, isPool := item.(plan.Pool); isPool {
			cost = costly
		}
		cost++
		return cost < costly
	})
	return cost >= costly && len(inputsOf(x)) <= len(memoKey{})
}

// tabulated remembers a function of one register in an array, for values from 0 up, as the IDs of pools are.
// It leaves to beyond any value that would make the array mostly empty.
func tabulated(register int, compute, beyond func(Frame) int64) func(Frame) int64 {
	const spread, most = 1 << 12, 1 << 20
	var table []int64
	var misses int64
	return func(f Frame) int64 {
		n := f[register]
		if uint64(n) < uint64(len(table)) && table[n] != unknown {
			return table[n]
		}
		if misses++; n < 0 || n >= min(spread+32*misses, most) {
			return beyond(f)
		}
		table = lengthened(table, int(n)+1)
		table[n] = compute(f)
		return table[n]
	}
}

// unknown marks a value of a table that is yet to be worked out.
const unknown = math.MinInt64

// lengthened returns a table with at least n values.
func lengthened(table []int64, n int) []int64 {
	longer := model.Resize(table, max(n, len(table)))
	for i := len(table); i < n; i++ {
		longer[i] = unknown
	}
	return longer
}

// inputsOf returns the registers that x reads and does not set itself. It stops at one more than a key holds.
func inputsOf(x plan.Node) (inputs []int) {
	own := map[*plan.Var]bool{}
	plan.Inspect(x, func(item any) bool {
		if len(inputs) > len(memoKey{}) {
			return false
		}
		for _, v := range plan.Sets(item) {
			own[v] = true
		}
		if v := plan.Reads(item); v != nil && !own[v] && !slices.Contains(inputs, v.Index) {
			inputs = append(inputs, v.Index)
		}
		return true
	})
	return inputs
}

// A memo is a hash table with linear probing. It forgets everything when it is as large as it may get.
type memo struct {
	slots []memoSlot
	used  int
}

type memoKey [3]int64

type memoSlot struct {
	key   memoKey
	value int64
	set   bool
}

const leastSlots, mostSlots = 8, 1 << 17

// find returns the slot that holds key, or the free one where it belongs.
func (m *memo) find(key *memoKey) *memoSlot {
	high, low := bits.Mul64(uint64(key[0]+key[1]<<21+key[2]<<42), 0x9e3779b97f4a7c15)
	for i := high ^ low>>32; ; i++ {
		slot := &m.slots[i&uint64(len(m.slots)-1)]
		if !slot.set || slot.key[0] == key[0] && slot.key[1] == key[1] && slot.key[2] == key[2] {
			return slot
		}
	}
}

func (m *memo) add(key memoKey, value int64) {
	switch {
	case 2*m.used < len(m.slots):
	case len(m.slots) == mostSlots:
		clear(m.slots)
		m.used = 0
	default:
		old := m.slots
		m.slots = make([]memoSlot, max(leastSlots, 2*len(old)))
		for _, slot := range old {
			if slot.set {
				*m.find(&slot.key) = slot
			}
		}
	}
	*m.find(&key) = memoSlot{key, value, true}
	m.used++
}
