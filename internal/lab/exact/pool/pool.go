// Package pool finds the joint distribution of statistics of dice that have no order.
//
// The sources of a query become a Spec: groups of like dice, and how many there are of each. Its statistics become a Fold: a small
// state that is told, face by face, how many dice show that face. Sources that no statistic tells apart share a lane, and so a count.
//
// The walk (walker.go) takes the fold over every way in which the dice can fall, and never lists the hands (Liu, "Icepool:
// Efficient Computation of Dice Pool Probabilities", AIIDE 2022). A state is the dice left and the state of the fold. Each half's
// moves are worked out once and shared. One output, usually a total, is a dense row in each state.
//
// For best(3d6, 2), the walk starts at the 6 with three dice left and two to keep. In 3 ways one die shows it, which leads to the state
// "two left, one to keep" and adds 6 to the total. If two show it, the keep is full: the total is 12 in 3 × 5 ways, as the
// third die may show any later face. So no layer has more than two open states, however many faces there are.
//
// Every operation joins that walk:
//
//	without, common, sets, a filter   A function of the counts of the present face
//	pairs                             The entries that lead wait in a queue, lumped where the body treats them alike
//	A mapping, such as ranks          Added up as they come, or each waits until no later face can make one as high
//	Several hands from one deck       One group for each hand, drawing on the same copies of each face
//
// A number that depends on its own pool, as in count(p, highest(p)), is guessed value by value and checked. The hands are listed
// only where nothing else applies, which is always right but slow for a large pool: where each turn of a `for` asks its own question
// of the pool, rolls dice or may fail; where the lowest are cut from a pool of unknown size; where a deal depends on the cards before.
//
// Common shapes have shortcuts (shortcut.go). Tests hold each against the walk, and assert by step count that it runs.
//
//	300d6 + 200d8                  Miller's recurrence for a product of powers of polynomials
//	count(100000d2, 1) >= 50100    The same, keeping only the weights that the recurrence still needs
//	140d20kh70                     Condition on the lowest kept face; Horner's rule with a sliding window
//	[50d6, 50d8]kl60               Condition on the same face; a recurrence in the number of dice above it
//	nth(200d20, 100)               Binomial tails
//	matches(200d10)                A recurrence for "no face more than m times"
//	matches([70d8, 70d10])         Condition on how many dice land in each class of like faces
//	straight(70d40)                Count sets of faces, then weigh them by inclusion and exclusion
//	count(p, >= 8) * count(p, 1)   Lump the faces that no statistic tells apart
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
