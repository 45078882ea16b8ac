package run

import (
	"slices"
	"sync"
	"sync/atomic"

	"example.com/fluke/internal/lab/model"
)

// Pools gives each different pool a small number, its ID. The empty pool is 0. Goroutines may share it.
type Pools struct {
	pages   atomic.Pointer[[]*page] // a pool never moves or changes, so readers need no lock
	bytes   atomic.Int64
	counted atomic.Int64 // of those bytes

	mu    sync.RWMutex
	count int64
	slots []poolSlot // a hash table with linear probing
	spare []int64    // room for the entries of new pools
}

const pageSize = 256

// A page has the entries of the pools with consecutive IDs.
type page [pageSize][]int64

type poolSlot struct {
	hash uint32
	id   int32 // 0 if the slot is free
}

// NewPools returns a table that holds only the empty pool.
func NewPools() *Pools {
	p := &Pools{count: 1, slots: make([]poolSlot, leastSlots)}
	p.pages.Store(&[]*page{{}})
	return p
}

// Intern returns the ID of a pool with no order. It sorts entries from the highest down, and does not keep them.
func (p *Pools) Intern(entries []int64) int64 {
	sortDown(entries)
	return p.InternOrdered(entries)
}

// InternOrdered returns the ID of entries as they stand, and does not keep them.
func (p *Pools) InternOrdered(entries []int64) int64 {
	if len(entries) == 0 {
		return 0
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	slot := p.find(entries)
	if slot.id == 0 {
		slot.id = int32(p.count)
		p.add(entries)
	}
	return int64(slot.id)
}

// Find returns the ID of entries as they stand, and whether they have one.
func (p *Pools) Find(entries []int64) (id int64, known bool) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	id = int64(p.probe(hashOf(entries), entries).id)
	return id, id != 0 || len(entries) == 0
}

func hashOf(entries []int64) uint32 {
	hash := uint64(len(entries))
	for _, entry := range entries {
		hash = (hash ^ hash>>29 + uint64(entry)) * 0x9e3779b97f4a7c15
	}
	return uint32(mix(hash))
}

// find returns the slot of the entries, or a free one that has their hash. It leaves room for one more.
func (p *Pools) find(entries []int64) *poolSlot {
	if old := p.slots; 2*p.count > int64(len(old)) {
		p.slots = model.Zeros[poolSlot](2 * len(old))
		for _, slot := range old {
			if slot.id != 0 {
				*p.probe(slot.hash, nil) = slot
			}
		}
	}
	hash := hashOf(entries)
	slot := p.probe(hash, entries)
	slot.hash = hash
	return slot
}

func (p *Pools) probe(hash uint32, entries []int64) *poolSlot {
	for i := hash; ; i++ {
		slot := &p.slots[i&uint32(len(p.slots)-1)]
		if slot.id == 0 || slot.hash == hash && slices.Equal(p.Entries(int64(slot.id)), entries) {
			return slot
		}
	}
}

func (p *Pools) add(entries []int64) {
	const overhead = 96 // bytes of its slots, its slice header, and what a Compiler remembers by ID
	if len(p.spare) < len(entries) {
		p.spare = make([]int64, len(entries)+int(min(8*p.count, 1<<14)))
	}
	pages, n := *p.pages.Load(), copy(p.spare, entries)
	if p.count%pageSize == 0 {
		pages = append(pages, new(page))
		p.pages.Store(new(pages))
	}
	pages[p.count/pageSize][p.count%pageSize], p.spare = p.spare[:n:n], p.spare[n:]
	p.count++
	p.bytes.Add(int64(overhead + 8*n))
}

// Entries returns the pool that has an ID. The caller must not change it.
func (p *Pools) Entries(id int64) []int64 { return (*p.pages.Load())[id/pageSize][id%pageSize] }

// Bytes returns about how much memory the table takes.
func (p *Pools) Bytes() int64 { return p.bytes.Load() }

// Uncounted returns how much of that is new since the last call, for a meter to hold.
func (p *Pools) Uncounted() int64 {
	bytes := p.Bytes()
	return bytes - p.counted.Swap(bytes)
}
