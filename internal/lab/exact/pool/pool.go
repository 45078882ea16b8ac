package pool

import (
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/lower"
)

// An Env is what reading a pool needs from the evaluator of the whole question.
type Env struct {
	Meter *budget.Meter
	Hands *Multisets
	Slots []int64 // the value of each in the case under way

	// Eval returns the distribution of an expression, given the values now in the slots.
	// Value is the same for one that has no dice.
	Eval  func(*lower.Expr) *dist.Dist
	Value func(*lower.Expr) int64
}

// Read returns the joint distribution of a query's statistics, for the values that its params have now.
func Read(env *Env, q *lower.Query) *dist.Dist {
	f := NewFold(env, q.Sources, q.Stats)
	if q.OnlyHands() {
		var entries []laneSet
		for _, src := range q.Sources {
			if lane, isRead := f.laneOf[src]; isRead {
				entries = inLane(entries, env.Hands.Sets(src.Hand.N), lane)
			}
		}
		return dist.Certain(f.readSets(entries)...)
	}
	dice, decks := emptySpec(), decks{}
	for _, src := range q.Sources {
		more := specOf(env, src, decks) // even if nothing reads it, as it may hold a fault
		if lane, isRead := f.laneOf[src]; isRead && lower.AnyMatters(q.Stats) {
			dice = dice.with(env.Meter, more.inLane(lane))
		}
	}
	if !lower.AnyMatters(q.Stats) {
		return dist.Certain(make([]int64, len(q.Stats))...)
	}
	return f.read(dice)
}

// read returns the joint distribution of what the fold reads from the dice.
func (f *Fold) read(dice Spec) *dist.Dist {
	m := f.env.Meter
	if dice = dice.tidied(m); m.Shortcuts && f.plain {
		dice = lumped(f, dice)
		if d := shortcut(f, dice); d != nil {
			return d
		}
	}
	expectHands(f, dice)
	return walk(f, dice)
}

// A Set is some entries with the same face.
type Set struct{ Face, Count int64 }

// Multisets gives each hand an ID, so that it fits in a slot. Equal hands have equal IDs.
// The empty hand is 0, and each other is an earlier one with a set of lower faces added.
type Multisets struct {
	meter *budget.Meter
	links *dist.TupleIndex // the earlier hand, a face and a count
}

// NewMultisets returns a table that holds only the empty hand.
func NewMultisets(m *budget.Meter) *Multisets { return &Multisets{m, dist.NewTupleIndex(m, 3)} }

func (h *Multisets) link(id int64, last Set) int64 {
	h.meter.Spend(2 * budget.LookupCost)
	i, _ := h.links.Put([]int64{id, last.Face, last.Count})
	return int64(i + 1)
}

func (h *Multisets) unlink(id int64) (earlier int64, last Set) {
	link := h.links.At(int(id - 1))
	return link[0], Set{link[1], link[2]}
}

// Add returns the ID of a hand with some more entries.
func (h *Multisets) Add(id int64, added Set) int64 {
	if id == 0 {
		return h.link(0, added)
	}
	switch earlier, last := h.unlink(id); {
	case added.Face < last.Face:
		return h.link(id, added)
	case added.Face == last.Face:
		return h.link(earlier, Set{last.Face, last.Count + added.Count})
	default:
		return h.link(h.Add(earlier, added), last)
	}
}

// ID returns the ID of the hand whose sets are given in ascending order.
func (h *Multisets) ID(sets []Set) (id int64) {
	for _, set := range slices.Backward(sets) {
		id = h.link(id, set)
	}
	return id
}

// Sets returns a hand's sets, ascending by face.
func (h *Multisets) Sets(id int64) []Set { return h.appendSets(nil, id) }

func (h *Multisets) appendSets(sets []Set, id int64) []Set {
	for id != 0 {
		h.meter.Spend(budget.LookupCost)
		var last Set
		id, last = h.unlink(id)
		sets = append(sets, last)
	}
	return sets
}

// Entries returns a hand's entries, ascending.
func (h *Multisets) Entries(id int64) []int64 {
	sets, size := h.appendSets(make([]Set, 0, 16), id), 0
	for _, set := range sets {
		size += int(set.Count)
	}
	h.meter.Reserve(size)
	entries := make([]int64, 0, size)
	for _, set := range sets {
		for range set.Count {
			entries = append(entries, set.Face)
		}
	}
	return entries
}
