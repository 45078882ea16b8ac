package run

import (
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"
)

// Pools gives each different pool a small number, its ID. The empty pool is 0. Goroutines may share it.
type Pools struct {
	entries atomic.Pointer[[][]int64] // by ID; it only grows, so readers need no lock
	bytes   atomic.Int64
	counted atomic.Int64 // of those bytes

	mu  sync.RWMutex
	ids map[string]int64
	key []byte
}

// NewPools returns a table that holds only the empty pool.
func NewPools() *Pools {
	p := &Pools{ids: map[string]int64{"": 0}}
	p.entries.Store(&[][]int64{nil})
	return p
}

// Intern returns the ID of a pool with no order. It sorts entries from the highest down, and does not keep them.
func (p *Pools) Intern(entries []int64) int64 {
	sortDown(entries)
	return p.InternOrdered(entries)
}

// InternOrdered returns the ID of entries as they stand, and does not keep them.
func (p *Pools) InternOrdered(entries []int64) int64 {
	const overhead = 112 // bytes of a map slot, slice headers and slack
	p.mu.Lock()
	defer p.mu.Unlock()
	p.key = appendKey(p.key[:0], entries)
	id, known := p.ids[string(p.key)]
	if !known {
		id = int64(len(p.ids))
		p.ids[string(p.key)] = id
		all := append(*p.entries.Load(), slices.Clone(entries))
		p.entries.Store(&all)
		p.bytes.Add(int64(overhead + len(p.key) + 8*len(entries)))
	}
	return id
}

// Find returns the ID of entries as they stand, and whether they have one.
func (p *Pools) Find(entries []int64) (id int64, known bool) {
	key := appendKey(make([]byte, 0, 64), entries)
	p.mu.RLock()
	defer p.mu.RUnlock()
	id, known = p.ids[string(key)]
	return id, known
}

func appendKey(key []byte, entries []int64) []byte {
	for _, entry := range entries {
		key = binary.AppendVarint(key, entry)
	}
	return key
}

// Entries returns the pool that has an ID. The caller must not change it.
func (p *Pools) Entries(id int64) []int64 { return (*p.entries.Load())[id] }

// Bytes returns about how much memory the table takes.
func (p *Pools) Bytes() int64 { return p.bytes.Load() }

// Uncounted returns how much of that is new since the last call, for a meter to hold.
func (p *Pools) Uncounted() int64 {
	bytes := p.Bytes()
	return bytes - p.counted.Swap(bytes)
}
