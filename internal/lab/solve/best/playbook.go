package best

import (
	"math"
	"sync/atomic"
)

// A playbook says what to take at each choice of a stage, by its slot, while it carries one situation.
// A simulation comes to the same situations again and again, so playbooks are remembered.
type playbook []int32

// tooWide stands in a playbook for an option that does not fit.
const tooWide = math.MinInt32

// playbooks holds those of a staged game. It forgets them all when they take too much memory.
type playbooks struct {
	known   [][]atomic.Pointer[playbook] // by point, and by the number of the situation that is kept there
	entries atomic.Int64
}

// mostEntries is how many options all playbooks together may hold.
const mostEntries = 1 << 26

func (b *playbooks) open(s *staged) {
	for _, kept := range s.kept {
		b.known = append(b.known, make([]atomic.Pointer[playbook], kept.index.Len()))
	}
}

func (b *playbooks) makeRoom(entries int) {
	if b.entries.Add(int64(entries)) <= mostEntries {
		return
	}
	b.entries.Store(0)
	for _, known := range b.known {
		for i := range known {
			known[i].Store(nil)
		}
	}
}

func (s *staged) playbook(stage *stage, carried []int64) playbook {
	number, _ := s.kept[stage.entry.Index].index.Find(carried)
	known := &s.playbooks.known[stage.entry.Index][number]
	if book := known.Load(); book != nil {
		return *book
	}
	book := make(playbook, stage.choices)
	write := func(node int32, take int64) {
		if book[stage.slots[node]] = int32(take); int64(int32(take)) != take {
			book[stage.slots[node]] = tooWide
		}
	}
	s.help(func(k *worker) {
		values, _ := k.solveStage(stage, carried, write)
		for n, options := range stage.options {
			if options != nil {
				write(int32(n), options.values[firstBest(k.worthsAt(stage, int32(n), values), values[n])])
			}
		}
	})
	s.playbooks.makeRoom(len(book))
	known.Store(&book)
	return book
}
