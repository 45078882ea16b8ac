package pool

import (
	"cmp"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/plan"
)

// A pairing is a `[… for …]` over pairs. Going down the faces, the entries of the side that
// leads wait in a queue for their partners. Its first slot of state is the ID of that queue,
// negated if the second side leads. The next two, if it cuts a side, are 1 more than the entries left to take from it.
//
// Waiting entries that the body treats alike against every lower face are lumped together. So
// for a body that only compares, such as a > b, the queue is no more than how far one side leads.
//
// If the turns are only added up, entries are also alike when what they add differs by a constant,
// which is paid at once. For max(a - b, 0), a waiting 9 pays 1 and becomes an 8 as the walk passes the 8s.
// That needs each waiting entry to be sure of a partner, so the longer side is first cut to the shorter.
type pairing struct {
	sides  [2]filter
	body   *body
	slot   int
	sized  bool       // the sizes of both sides are known at the start
	queues *Multisets // of sets in the order of the queue, which need not be sorted

	// worth is what an entry that a turn gives adds to the reader's value.
	// It is nil unless that value is their sum and the pairing is sized.
	worth func(face int64) int64

	faces   []int64      // of the walk, descending; nil if the entries are known, and nothing is lumped
	alike   [2][][]int32 // by side, the present face and an earlier one: the face that stands for it
	base    [2][]int64   // by side and face: what it adds against the lowest partner, or 0 without worth
	prepays bool         // some face stands for one of another base
	queue   []Set        // scratch, with the front last
}

func (p *pairing) inputs() []*filter { return []*filter{&p.sides[0], &p.sides[1]} }

func (p *pairing) start(state, sizes []int64, ascending bool) int64 {
	size := [2]int64{p.sides[0].start(state, sizes, ascending), p.sides[1].start(state, sizes, ascending)}
	pairs := min(size[0], size[1])
	for side, n := range size {
		if p.prepays && n > pairs {
			state[p.slot+1+side] = pairs + 1
		}
	}
	return pairs
}

// lump finds the faces that are alike at each point of a walk, by refining from the lowest face up.
func (p *pairing) lump(faces []int64) {
	m, ranges := p.body.env.Meter, p.body.mapping.Ranges
	m.Reserve(len(faces), len(faces))
	p.faces = faces
	classes := dist.NewTupleIndex(m, 2)
	defer classes.Free()
	for side := range p.alike {
		p.alike[side] = make([][]int32, len(faces))
		later, base, priced := make([]int32, len(faces)), make([]int64, len(faces)), false
		for at := range slices.Backward(faces) {
			m.Spend(at+1, budget.LookupCost)
			classes.Reset()
			meets := at+1 < len(faces) && ranges[1-side].Contains(faces[at+1])
			var cheapest []int32 // by class; with the least base, so that what is paid early is never negative
			alike := make([]int32, at+1)
			for i, face := range faces[:at+1] {
				key := []int64{int64(later[i]), 0}
				if !ranges[side].Contains(face) { // it never waits, and the body may not be sound for it
					key[0] = -1
				} else if meets {
					key[1] = p.gives(side, face, faces[at+1])
					if p.worth != nil && !priced {
						base[i] = key[1]
					}
					key[1] -= base[i]
				}
				class, added := classes.Put(key)
				if added {
					cheapest = append(cheapest, int32(i))
				} else if base[i] != base[cheapest[class]] {
					if p.prepays = true; base[i] < base[cheapest[class]] {
						cheapest[class] = int32(i)
					}
				}
				alike[i] = int32(class)
			}
			for i, class := range alike {
				alike[i] = cheapest[class]
			}
			p.alike[side][at], later, priced = alike, alike, priced || meets
		}
		p.base[side] = base
	}
}

// gives returns all that the reader can tell of one turn: its worth, or else the ID of its entries.
func (p *pairing) gives(side int, own, partner int64) int64 {
	hand := p.body.hand(ordered(side, own, partner))
	if p.worth == nil {
		return hand
	}
	return worthOf(p.body.env.Hands.Sets(hand), p.worth)
}

func worthOf(sets []Set, worth func(face int64) int64) (total int64) {
	for _, set := range sets {
		total += set.Count * worth(set.Face)
	}
	return total
}

// price tells the pairings whose entries reach the filter one by one what each adds to a sum.
func (in *filter) price(worth func(face int64) int64) {
	for _, s := range in.stages {
		switch s := s.(type) {
		case *pairing:
			if s.sized {
				s.worth = worth
			}
		case *mapping:
			if m := s.body.mapping; m.Over == plan.OverEntries && !m.Lumps {
				s.input.price(func(face int64) int64 {
					if !m.Ranges[0].Contains(face) { // no turn that happens gives it
						return 0
					}
					return worthOf(s.body.sets(face, 0), worth)
				})
			}
		}
	}
}

// ordered returns an entry of the given side and its partner, with the first side's first.
func ordered(side int, own, partner int64) (first, second int64) {
	if side == 0 {
		return own, partner
	}
	return partner, own
}

func (p *pairing) pass(state []int64, step *faceStep) (count int64, more bool) {
	var counts [2]int64
	var come [2]bool
	for side := range p.sides {
		counts[side], come[side] = p.sides[side].pass(state, step)
		if room := &state[p.slot+1+side]; *room > 0 {
			counts[side] = min(counts[side], *room-1)
			*room -= counts[side]
			come[side] = come[side] && *room > 1
		}
	}
	leader, id := 0, state[p.slot]
	if id < 0 {
		leader, id = 1, -id
	}
	p.queue = p.queues.appendSets(p.queue[:0], id)
	queue, partners := p.queue, &counts[1-leader]
	for len(queue) > 0 && *partners > 0 {
		front := queue[len(queue)-1]
		n := min(front.Count, *partners)
		first, second := ordered(leader, front.Face, step.face)
		count += p.body.turn(step, first, second, n)
		queue, *partners = takeFromLast(queue, n), *partners-n
	}
	if ties := min(counts[0], counts[1]); ties > 0 {
		count += p.body.turn(step, step.face, step.face, ties)
		counts[0], counts[1] = counts[0]-ties, counts[1]-ties
	}
	if *partners > 0 {
		leader = 1 - leader
	}
	if state[p.slot] = 0; !come[1-leader] {
		return count, false
	}
	id = p.queueID(leader, step, queue, Set{step.face, counts[leader]})
	state[p.slot] = id * int64(1-2*leader)
	return count, id != 0 || come[leader]
}

// queueID returns the ID of a queue with a set added at its back, after lumping.
func (p *pairing) queueID(side int, step *faceStep, queue []Set, back Set) (id int64) {
	var run Set
	for i := len(queue); i >= 0; i-- {
		set := back
		if i > 0 {
			set = queue[i-1]
		}
		if set.Count == 0 {
			continue
		}
		if p.faces != nil {
			place, _ := slices.BinarySearchFunc(p.faces, set.Face, func(a, b int64) int { return cmp.Compare(b, a) })
			like := p.alike[side][step.index][place]
			set.Face = p.faces[like]
			step.prepaid += set.Count * (p.base[side][place] - p.base[side][like])
		}
		if run.Count > 0 && run.Face != set.Face {
			id, run.Count = p.queues.link(id, run), 0
		}
		run = Set{set.Face, run.Count + set.Count}
	}
	if run.Count > 0 {
		id = p.queues.link(id, run)
	}
	return id
}
