package run

import (
	"slices"
	"sync"
	"sync/atomic"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
)

// Pools gives each different pool a small number, its ID. The empty pool is 0. Goroutines may share it.
type Pools struct {
	pages   atomic.Pointer[[]*page] // a pool never moves or changes, so readers need no lock
	bytes   atomic.Int64
	counted atomic.Int64 // of those bytes

	mu     sync.RWMutex
	prints []fingerprint // by ID
	slots  []int32       // the IDs, in a hash table with linear probing; 0 is free
	spare  []int64       // room for the entries of new pools
}

const pageSize = 256

// A page has the entries of the pools with consecutive IDs.
type page [pageSize][]int64

// A fingerprint identifies a pool: even among a billion, the chance that two share one is below 1e-14. It is the sum of
// well-mixed bits for each entry, so a pool is found without sorting it, and two pools together without looking at their entries.
// Only a pool that is kept in another order than from the highest down has an odd one, which is no such sum.
type fingerprint struct{ low, high uint64 }

func printOf(entries []int64, ordered bool) (sum fingerprint) {
	ordered = ordered && !descends(entries)
	for _, entry := range entries {
		bits := uint64(entry) + 0x9e3779b97f4a7c15
		sum = fingerprint{sum.low + mix(bits)<<1, sum.high + mix(^bits)}
		if ordered {
			sum = fingerprint{mix(sum.high) | 1, mix(sum.low)}
		}
	}
	return sum
}

// mix is the output function of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// NewPools returns a table that holds only the empty pool.
func NewPools() *Pools {
	p := &Pools{prints: []fingerprint{{}}, slots: make([]int32, 8)}
	p.pages.Store(&[]*page{{}})
	return p
}

// Intern returns the ID of a pool with no order, whose Entries run from the highest down. It does not keep or change entries.
func (p *Pools) Intern(entries []int64) int64 { return p.intern(entries, false) }

// InternOrdered is Intern for entries whose order is kept.
func (p *Pools) InternOrdered(entries []int64) int64 { return p.intern(entries, true) }

func (p *Pools) intern(entries []int64, ordered bool) int64 {
	key := printOf(entries, ordered)
	p.mu.Lock()
	defer p.mu.Unlock()
	slot := p.slot(key)
	if *slot != 0 || len(entries) == 0 {
		return int64(*slot)
	}
	id := len(p.prints)
	if kept := p.keep(id, entries); !ordered {
		sortDown(kept)
	}
	if *slot, p.prints = int32(id), dist.Push(p.prints, key); 2*id > len(p.slots) {
		p.slots = model.Zeros[int32](4 * len(p.slots))
		for id, key := range p.prints {
			*p.slot(key) = int32(id)
		}
	}
	return int64(id)
}

// Find returns the ID of entries as they stand, and whether they have one.
func (p *Pools) Find(entries []int64) (id int64, known bool) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	id = int64(*p.slot(printOf(entries, true)))
	return id, id != 0 || len(entries) == 0
}

// findMerged fills in the ID of each two pools together, or 0 where that has none yet.
// It is the inner loop of any game that keeps some dice and rolls the rest.
func (p *Pools) findMerged(ids, a, b model.Column) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	for i := range ids {
		x, y := p.prints[a.At(i)], p.prints[b.At(i)]
		ids[i] = int64(*p.slot(fingerprint{(x.low + y.low) &^ 1, x.high + y.high}))
	}
}

// slot returns where a pool is, or the free place where it belongs.
func (p *Pools) slot(key fingerprint) *int32 {
	for i := key.high; ; i++ {
		if slot := &p.slots[i&uint64(len(p.slots)-1)]; p.prints[*slot] == key || *slot == 0 {
			return slot
		}
	}
}

// keep stores a copy of the entries of a new pool, and returns it.
func (p *Pools) keep(id int, entries []int64) (kept []int64) {
	const overhead = 96 // bytes of its fingerprint, its slots, its slice header, and what a Compiler remembers by ID
	if len(p.spare) < len(entries) {
		p.spare = make([]int64, len(entries)+min(8*id, 1<<14))
	}
	pages, n := *p.pages.Load(), copy(p.spare, entries)
	if id%pageSize == 0 {
		pages = append(pages, new(page))
		p.pages.Store(new(pages))
	}
	kept, p.spare = p.spare[:n:n], p.spare[n:]
	pages[id/pageSize][id%pageSize] = kept
	p.bytes.Add(int64(overhead + 8*n))
	return kept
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

func descends(entries []int64) bool {
	for i := 1; i < len(entries); i++ {
		if entries[i-1] < entries[i] {
			return false
		}
	}
	return true
}

func sortDown(entries []int64) {
	if !descends(entries) {
		slices.Sort(entries)
		slices.Reverse(entries)
	}
}
