// Package pool does the operations on pools of dice, in the lanes of a graph.
//
// A pool is a list of entries, each with a value and a number of copies, which may differ from lane
// to lane. Rolled dice have a slot each: an entry with one copy, or none where the die is absent.
// A deck is held by face: its entries' values are constants, and only their copies vary.
// Each operation takes the form that is cheaper for it.
package pool

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/graph"
)

// A Pool never changes once it is made, though it remembers what has been worked out from it.
type Pool struct {
	Face plan.Range // of the entries that are there

	// Shuffled says that the entries may not be in the order rolled, though the plan says they are.
	Shuffled bool

	g       *graph.Graph
	entries []Entry
	form    form
	size    *graph.Value
	total   *graph.Value // if there is a cheaper way to it than adding the entries
	dealing *dealing     // if it is what a deal has left
	asFaces *Pool
}

// An Entry is so many copies of a value. Where there are none, the value means nothing.
type Entry struct{ Value, Copies *graph.Value }

// A form is what is known of a pool's entries.
type form uint8

const (
	mixed   form = iota // nothing
	slotted             // none has more than one copy
	sorted              // they are slots in descending order, and the absent come last
	byFace              // their values are ascending constants
)

// Of returns the pool of some entries.
func Of(g *graph.Graph, entries ...Entry) *Pool {
	g.Spend(int64(len(entries)) / 8)
	p := &Pool{g: g, form: slotted}
	for _, e := range entries {
		if e.Copies.Is(0) {
			continue
		}
		if len(p.entries) == 0 {
			p.Face = e.Value.Range
		}
		if e.Copies.Max > 1 {
			p.form = mixed
		}
		p.entries, p.Face = append(p.entries, e), p.Face.Union(e.Value.Range)
	}
	Vet(p.Face)
	return p
}

// Vet refuses faces so large that arithmetic on a whole pool of them could overflow.
func Vet(face plan.Range) {
	const limit = 1 << 40
	if face.Min < -limit || face.Max > limit {
		panic(graph.Refusal{})
	}
}

// Sized tells a new pool its size, to save adding it up, and returns it.
func (p *Pool) Sized(size *graph.Value) *Pool {
	if size.Max > plan.MaxRolls { // the plain evaluator sees whether any trial really has so many
		panic(graph.Refusal{})
	}
	p.size = size
	return p
}

// Size returns how many entries p has.
func (p *Pool) Size() *graph.Value {
	if p.size == nil {
		copies := make([]*graph.Value, len(p.entries))
		for i, e := range p.entries {
			copies[i] = e.Copies
		}
		p.g.Spend(int64(len(copies)) / 8) // mostly constants, and cheap
		p.Sized(p.g.Sum(copies...))
	}
	return p.size
}

// Entries returns p's entries in whatever form it has.
func (p *Pool) Entries() []Entry { return p.entries }

// InSlots reports whether no entry has more than one copy.
func (p *Pool) InSlots() bool { return p.form == slotted || p.form == sorted }

// Into returns p in another graph, to which move takes each value.
func (p *Pool) Into(g *graph.Graph, move func(*graph.Value) *graph.Value) *Pool {
	g.Spend(int64(len(p.entries)))
	moved := &Pool{Face: p.Face, Shuffled: p.Shuffled, g: g, form: p.form, size: move(p.Size())}
	for _, e := range p.entries {
		moved.entries = append(moved.entries, Entry{move(e.Value), move(e.Copies)})
	}
	return moved
}

// Merge returns the entries of all of parts.
func Merge(g *graph.Graph, parts ...*Pool) *Pool {
	if len(parts) == 1 {
		return parts[0]
	}
	var entries []Entry
	var sizes []*graph.Value
	for _, part := range parts {
		g.Spend(int64(len(part.entries)))
		entries, sizes = append(entries, part.entries...), append(sizes, part.Size())
	}
	return Of(g, entries...).Sized(g.Sum(sizes...))
}

// Times returns p with each entry so many times over.
func (p *Pool) Times(copies *graph.Value) *Pool {
	if copies.Is(1) {
		return p
	}
	size := p.g.Mul(copies, p.Size())
	entries := slices.Clone(p.entries)
	for i, e := range entries {
		entries[i].Copies = p.g.Mul(copies, e.Copies)
	}
	return Of(p.g, entries...).Sized(size)
}

// Choose returns yes where cond holds, and elsewhere no.
func Choose(cond *graph.Value, yes, no *Pool) *Pool {
	g, face := yes.g, yes.Face.Union(no.Face)
	var chosen *Pool
	switch {
	case cond.Is(1) || yes == no:
		return yes
	case cond.Is(0):
		return no
	case len(no.entries) == 0:
		chosen = new(*yes.Times(cond))
	case len(yes.entries) == 0:
		chosen = new(*no.Times(g.Not(cond)))
	case yes.InSlots() && no.InSlots():
		chosen = Of(g, chooseSlots(g, cond, yes.entries, no.entries)...)
		if yes.form == sorted && no.form == sorted {
			chosen.form = sorted
		}
	case graph.Span(face) < fewFaces:
		chosen = countEach(g, face, func(face *graph.Value) *graph.Value {
			return g.Choose(cond, yes.Count(plan.Eq, face), no.Count(plan.Eq, face))
		})
	default:
		chosen = Merge(g, yes.Times(cond), no.Times(g.Not(cond)))
	}
	chosen.Shuffled = yes.Shuffled || no.Shuffled
	return chosen.Sized(g.Choose(cond, yes.Size(), no.Size()))
}

func chooseSlots(g *graph.Graph, cond *graph.Value, yes, no []Entry) []Entry {
	slots := make([]Entry, max(len(yes), len(no)))
	g.Spend(int64(len(slots)))
	for i := range slots {
		switch {
		case i >= len(no):
			slots[i] = Entry{yes[i].Value, g.And(cond, yes[i].Copies)}
		case i >= len(yes):
			slots[i] = Entry{no[i].Value, g.AndNot(no[i].Copies, cond)}
		default:
			slots[i] = Entry{g.Choose(cond, yes[i].Value, no[i].Value), g.Choose(cond, yes[i].Copies, no[i].Copies)}
		}
	}
	return slots
}

// Absent returns a stand-in that is below every face and, if it can be, adds nothing to a sum.
func (p *Pool) Absent() int64 { return min(p.Face.Min-1, 0) }

// Filled returns the entries' values, with filler for those of which there is no copy.
func (p *Pool) Filled(filler int64) []*graph.Value {
	g := p.g
	g.Spend(int64(len(p.entries)))
	values, other := make([]*graph.Value, len(p.entries)), g.Constant(filler)
	for i, e := range p.entries {
		values[i] = g.Choose(g.Above(e.Copies, 0), e.Value, other)
	}
	return values
}

// fewFaces is the most faces for which counting each is ever the better way. It holds a deck of cards.
const fewFaces = 64

// List returns the pool with each of faces as often as its weight.
func List(g *graph.Graph, faces plan.Faces) *Pool {
	Vet(faces.Range())
	if faces.Total() > plan.MaxRolls {
		panic(graph.Refusal{})
	}
	var entries []Entry
	for face, weight := range faces.All() {
		g.Spend(1)
		entries = append(entries, Entry{g.Constant(face), g.Constant(weight)})
	}
	return ofFaces(g, entries)
}

// Interval returns the pool of the numbers from first to last.
func Interval(g *graph.Graph, first, last *graph.Value) *Pool {
	Vet(first.Union(last.Range))
	size := g.Max(g.Sum(g.Sub(last, first), g.Constant(1)), g.Constant(0))
	return countEach(g, graph.Between(first.Min, last.Max), func(face *graph.Value) *graph.Value {
		return g.And(g.Compare(first, plan.Le, face), g.Compare(last, plan.Ge, face))
	}).Sized(size)
}

// Counted returns the pool that has copies[i] of the face first+i.
func Counted(g *graph.Graph, first int64, copies []*graph.Value) *Pool {
	faces := graph.Between(first, first+int64(len(copies))-1)
	return countEach(g, faces, func(face *graph.Value) *graph.Value { return copies[face.Min-first] })
}

// countEach returns the pool that has copies(face) of each of faces.
func countEach(g *graph.Graph, faces plan.Range, copies func(face *graph.Value) *graph.Value) *Pool {
	var entries []Entry
	for n := faces.Min; n <= faces.Max; n++ {
		g.Spend(1)
		face := g.Constant(n)
		entries = append(entries, Entry{face, copies(face)})
	}
	return ofFaces(g, entries)
}

func ofFaces(g *graph.Graph, entries []Entry) *Pool {
	p := Of(g, entries...)
	p.form = byFace
	return p
}

// SuitsFaces reports whether a pool like p, with such faces and at most such a size, is better held by face.
func (p *Pool) SuitsFaces(face plan.Range, size int64) bool {
	return graph.Span(face) < fewFaces && (!p.InSlots() || int64(graph.Span(face))+1 < size)
}

// countable reports whether p is held by face, or is better so than in a slot for each copy.
func (p *Pool) countable() bool {
	return p.form == byFace || p.form == mixed && graph.Span(p.Face) < fewFaces
}

// faces returns p held by face.
func (p *Pool) faces() *Pool {
	if p.form == byFace {
		return p
	}
	if p.asFaces == nil {
		p.asFaces = countEach(p.g, p.Face, func(face *graph.Value) *graph.Value { return p.Count(plan.Eq, face) }).Sized(p.Size())
	}
	return p.asFaces
}

// fixed returns the faces of a pool that is held by face, if they are the same in every lane.
func (p *Pool) fixed() (faces plan.Faces, ok bool) {
	for _, e := range p.entries {
		last := len(faces) - 1
		switch face, copies := e.Value.Min, e.Copies.Min; {
		case !e.Copies.IsConstant():
			return nil, false
		case last >= 0 && faces[last].Max == face-1 && faces[last].Weight == copies:
			faces[last].Max = face
		default:
			faces = append(faces, plan.Run{Range: e.Value.Range, Weight: copies})
		}
	}
	return faces, true
}

// ascending returns a function that finds p's entry at a place, counting from 0 at the lowest.
// Past the last it gives any face. The pool is not empty in every lane.
func (p *Pool) ascending() func(place *graph.Value) *graph.Value {
	g := p.g
	if !p.countable() {
		slots, last := p.Sorted().entries, g.Sub(p.Size(), g.Constant(1))
		return func(place *graph.Value) *graph.Value {
			rank, face := g.Sub(last, place), slots[0].Value
			for i, slot := range slots[1:] {
				face = g.Choose(g.Above(rank, int64(i)), slot.Value, face)
			}
			return g.Clamp(face, p.Face)
		}
	}

	p = p.faces()
	if faces, ok := p.fixed(); ok {
		return func(place *graph.Value) *graph.Value {
			return g.Face(faces, g.Clamp(place, graph.Between(0, faces.Total()-1)))
		}
	}
	var each plan.Faces // one ticket for each entry
	var ends []*graph.Value
	end := g.Constant(0)
	for _, e := range p.entries {
		if last := len(each) - 1; last >= 0 && each[last].Max == e.Value.Min-1 {
			each[last].Max++
		} else {
			each = append(each, plan.Run{Range: e.Value.Range, Weight: 1})
		}
		end = g.Known(g.Sum(end, e.Copies), graph.Between(0, p.Size().Max))
		ends = append(ends, end)
	}
	return func(place *graph.Value) *graph.Value {
		return g.Face(each, g.Count(ends[:len(ends)-1], plan.Le, place))
	}
}

// A dealing is a deck and the tickets that have taken entries from it.
type dealing struct {
	at      func(place *graph.Value) *graph.Value // the entry at a place in the full deck
	size    int64                                 // the most that the full deck holds
	tickets []*graph.Value
}

// Draw takes entries from a fixed bag, as Deal does from a pool.
func Draw(g *graph.Graph, bag plan.Faces, tickets []Entry) *Pool {
	d := dealing{at: func(place *graph.Value) *graph.Value { return g.Face(bag, place) }}
	return Of(g, d.deal(g, tickets)...)
}

// deal finds each ticket's entry. Putting the earlier ones back, last first,
// turns a place among those left into a place in the full deck.
func (d *dealing) deal(g *graph.Graph, tickets []Entry) (hand []Entry) {
	for _, ticket := range tickets {
		place := ticket.Value
		for _, earlier := range slices.Backward(d.tickets) {
			place = g.Sum(place, g.Compare(place, plan.Gt, g.Sub(earlier, g.Constant(1))))
		}
		hand, d.tickets = append(hand, Entry{d.at(place), ticket.Copies}), append(d.tickets, ticket.Value)
	}
	return hand
}

// Deal takes an entry for each ticket that is present, of which there are n. A ticket is a place among
// the entries left, counting from 0 at the lowest. In no lane do the tickets ask for more than p has.
func (p *Pool) Deal(tickets []Entry, n *graph.Value) (hand, rest *Pool) {
	g := p.g
	if len(tickets) == 0 || len(p.entries) == 0 {
		return Of(g), p
	}
	// While few are gone, going on from the full deck is cheaper than searching what is left.
	d := p.dealing
	if d == nil || len(d.tickets) > 2*len(p.entries) {
		d = &dealing{at: p.ascending(), size: p.Size().Max}
	}
	d = &dealing{d.at, d.size, slices.Clone(d.tickets)}
	hand = Of(g, d.deal(g, tickets)...).Sized(n)
	for i, ticket := range tickets { // an absent ticket moves no later one
		d.tickets[len(d.tickets)-len(tickets)+i] = g.Choose(ticket.Copies, ticket.Value, g.Constant(d.size))
	}

	if p.countable() {
		rest = p.matchFaces(hand, func(ours, theirs *graph.Value) *graph.Value {
			return g.Known(g.Sub(ours, theirs), graph.Between(0, ours.Max))
		})
	} else {
		rest = p.Without(hand)
	}
	rest.dealing = d
	return hand, rest.Sized(g.Known(g.Sub(p.Size(), n), graph.Between(0, rest.Size().Max)))
}
