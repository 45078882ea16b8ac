package pool

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/graph"
)

// Descending returns the pool whose entries are the first size of values, which descend that far.
func Descending(g *graph.Graph, face plan.Range, values []*graph.Value, size *graph.Value) *Pool {
	p := &Pool{Face: face, g: g, form: sorted, size: size}
	for i, v := range values[:min(int64(len(values)), size.Max)] {
		p.entries = append(p.entries, Entry{v, g.Above(size, int64(i))})
	}
	return p
}

// Sorted returns p in slots, highest first, with the absent last. That is the same whatever form p has.
func (p *Pool) Sorted() *Pool {
	if p.form == sorted {
		return p
	}
	return Descending(p.g, p.Face, p.Ranks(0, p.Size().Max), p.Size())
}

// slots returns p with a slot for each copy.
func (p *Pool) slots() *Pool {
	if p.InSlots() {
		return p
	}
	slots := &Pool{Face: p.Face, Shuffled: p.Shuffled, g: p.g, form: slotted, size: p.Size()}
	for _, e := range p.entries {
		p.g.Spend(e.Copies.Max)
		for i := range e.Copies.Max {
			slots.entries = append(slots.entries, Entry{e.Value, p.g.Above(e.Copies, i)})
		}
	}
	return slots
}

// Ranks returns p's entries from rank `from` up to `to`, where rank 0 is the highest.
// A rank past the last entry holds Absent, and those that no lane has are left out.
func (p *Pool) Ranks(from, to int64) []*graph.Value {
	g, size := p.g, p.Size()
	switch to = min(to, size.Max); {
	case from >= to || len(p.entries) == 0:
		return nil
	case p.form == sorted:
		return p.Filled(p.Absent())[from:to]
	case to == 1 || p.InSlots():
		return g.Ranks(p.Filled(p.Absent()), int(from), int(to))
	case !p.countable():
		return p.slots().Ranks(from, to)
	}
	g.Spend(to - from)
	at, ranks := p.ascending(), make([]*graph.Value, to-from)
	for i := range ranks {
		rank := from + int64(i)
		ranks[i] = g.Choose(g.Above(size, rank), at(g.Sub(size, g.Constant(rank+1))), g.Constant(p.Absent()))
	}
	return ranks
}

// window returns the ranks that cutting n entries leaves: those from `from` up to `to`.
func (p *Pool) window(cut plan.Cut, n *graph.Value) (from, to *graph.Value) {
	g, size := p.g, p.Size()
	switch n = g.Min(n, size); cut {
	case plan.KeepHighest:
		return g.Constant(0), n
	case plan.KeepLowest:
		return g.Sub(size, n), size
	case plan.DropHighest:
		return n, size
	case plan.DropLowest:
		return g.Constant(0), g.Sub(size, n)
	}
	panic(fmt.Sprint("pool: unknown cut ", cut))
}

// Keep cuts n entries from p.
func (p *Pool) Keep(cut plan.Cut, n *graph.Value) *Pool {
	g, size := p.g, p.Size()
	from, to := p.window(cut, n)
	first := max(from.Min, 0)
	ranks := p.Ranks(first, to.Max)
	left := int64(len(ranks))
	keptSize := g.Known(g.Sub(to, from), graph.Between(0, left))
	if cut == plan.KeepLowest {
		keptSize = g.Known(g.Min(n, size), graph.Between(0, left))
	}
	if !from.IsConstant() {
		kept := &Pool{Face: p.Face, g: g, form: slotted, size: keptSize}
		for i, v := range ranks {
			rank := g.Constant(first + int64(i))
			kept.entries = append(kept.entries, Entry{v, g.And(g.Compare(from, plan.Le, rank), g.Compare(to, plan.Gt, rank))})
		}
		return kept
	}

	kept := Descending(g, p.Face, ranks, keptSize)
	if left > 1 && keptSize.Is(left) && size.Is(left+1) {
		// Dropping one die needs no sorting: it is the lowest if the highest is kept, and else the highest.
		rank := left * plan.OneIf(first == 0)
		kept.total = g.Known(g.Sub(p.sum(), p.Ranks(rank, rank+1)[0]), graph.Between(left*p.Face.Min, left*p.Face.Max))
	}
	return kept
}

// Sets returns each different face of p, with its copies. Where there is none, a set has 0.
func (p *Pool) Sets() []Entry {
	if p.countable() || int64(graph.Span(p.Face)) < min(2*int64(len(p.entries)), fewFaces) {
		return p.faces().entries
	}
	return p.SortedSets()
}

// SortedSets is Sets with each set at the rank of its first entry, which is the same whatever form p has.
func (p *Pool) SortedSets() []Entry {
	g, slots := p.g, p.Sorted()
	faces, sets := slots.Filled(p.Absent()), slices.Clone(slots.entries)
	for i := len(sets) - 1; i > 0; i-- {
		same, later := g.Compare(faces[i-1], plan.Eq, faces[i]), sets[i].Copies
		sets[i-1].Copies = g.Sum(sets[i-1].Copies, g.Choose(same, later, g.Constant(0)))
		sets[i].Copies = g.Choose(same, g.Constant(0), later)
	}
	return sets
}

// Without returns p, less one equal entry for each entry of q that has one.
func (p *Pool) Without(q *Pool) *Pool {
	g := p.g
	if p.matchesByFace(q) {
		return p.matchFaces(q, func(ours, theirs *graph.Value) *graph.Value { return g.Max(g.Sub(ours, theirs), g.Constant(0)) })
	}
	return p.slots().matchSlots(q, g.AndNot)
}

// Common returns the entries that Without takes away.
func (p *Pool) Common(q *Pool) *Pool {
	if q.form == byFace && len(q.entries) < len(p.entries) || q.InSlots() && q.Size().Max < p.Size().Max {
		p, q = q, p
	}
	if p.matchesByFace(q) {
		return p.matchFaces(q, func(ours, theirs *graph.Value) *graph.Value { return p.g.Min(ours, theirs) })
	}
	return p.slots().matchSlots(q, p.g.And)
}

// matchesByFace reports whether counting each face in both pools takes fewer comparisons than matchSlots.
func (p *Pool) matchesByFace(q *Pool) bool {
	ours, theirs, faces := int64(len(p.entries)), int64(len(q.entries)), int64(graph.Span(p.Face))+1
	return p.countable() || faces <= fewFaces && faces*(ours+theirs) < ours*(ours/2+theirs+4)
}

// matchFaces keeps as many of each face as keep says, from its copies in p and in q.
func (p *Pool) matchFaces(q *Pool, keep func(ours, theirs *graph.Value) *graph.Value) *Pool {
	var entries []Entry
	for _, e := range p.faces().entries {
		entries = append(entries, Entry{e.Value, keep(e.Copies, q.Count(plan.Eq, e.Value))})
	}
	return ofFaces(p.g, entries).noLargerThan(p)
}

// matchSlots keeps the slots that keep says. A slot is matched if q has more of its face than the slots before it do.
func (p *Pool) matchSlots(q *Pool, keep func(present, matched *graph.Value) *graph.Value) *Pool {
	g, faces := p.g, p.Filled(p.Absent())
	var entries []Entry
	for i, e := range p.entries {
		matched := g.Compare(q.Count(plan.Eq, e.Value), plan.Gt, g.Count(faces[:i], plan.Eq, e.Value))
		entries = append(entries, Entry{e.Value, keep(e.Copies, matched)})
	}
	return Of(g, entries...).noLargerThan(p)
}

func (p *Pool) noLargerThan(other *Pool) *Pool {
	return p.Sized(p.g.Known(p.Size(), graph.Between(0, other.Size().Max)))
}
