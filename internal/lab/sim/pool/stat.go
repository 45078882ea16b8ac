package pool

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/graph"
)

// Stat reads s from p, where arg is the value of its argument.
func (p *Pool) Stat(s *plan.Stat, arg *graph.Value) *graph.Value {
	g := p.g
	if len(p.entries) == 0 {
		return g.Constant(0)
	}
	if s.Kind.Is(plan.NeedsOrder) && p.Shuffled && p.Size().Max > 1 {
		panic(graph.Refusal{})
	}
	switch s.Kind {
	case plan.Sum:
		return p.sum()
	case plan.Size:
		return p.Size()
	case plan.Highest:
		return p.nth(g.Constant(1))
	case plan.Lowest:
		return g.Choose(g.Above(p.Size(), 0), g.Min(p.Filled(p.Face.Max)...), g.Constant(0))
	case plan.Nth:
		return p.nth(arg)
	case plan.Count:
		return p.Count(s.Test, arg)
	case plan.Last:
		return p.last()
	case plan.Streak:
		faces := p.Filled(p.Absent())
		return g.Choose(g.Within(arg, p.Face), g.Streak(faces, slices.Repeat([]*graph.Value{arg}, len(faces))), g.Constant(0))
	case plan.Distinct:
		return p.distinct()
	case plan.Matches:
		return p.matches()
	case plan.Straight:
		return p.straight()
	case plan.Shape:
		return p.hasShape(s.Sizes)
	default: // it has no column form, so the plain evaluator runs its fold
		panic(graph.Refusal{})
	}
}

// sum returns the total of p's entries.
func (p *Pool) sum() *graph.Value {
	if p.total == nil {
		g, size, terms := p.g, p.Size().Max, make([]*graph.Value, len(p.entries))
		g.Spend(int64(len(terms)))
		for i, e := range p.entries {
			terms[i] = g.Mul(e.Copies, e.Value)
		}
		p.total = g.Known(g.Sum(terms...), graph.Between(size*min(p.Face.Min, 0), size*max(p.Face.Max, 0)))
	}
	return p.total
}

// Count returns how many entries pass `entry test arg`.
func (p *Pool) Count(test plan.Op, arg *graph.Value) *graph.Value {
	g, size := p.g, p.Size()
	if !p.InSlots() {
		return g.Known(g.Sum(p.passing(test, arg)...), graph.Between(0, size.Max))
	}
	// The absent are tested too, and taken off again if they pass.
	passed := g.Count(p.Filled(p.Absent()), test, arg)
	missing := g.Sub(g.Constant(int64(len(p.entries))), size)
	extra := g.Choose(g.Compare(g.Constant(p.Absent()), test, arg), missing, g.Constant(0))
	return g.Known(g.Sub(passed, extra), graph.Between(0, size.Max))
}

// passing returns each entry's copies where it passes a test, and elsewhere 0.
func (p *Pool) passing(test plan.Op, arg *graph.Value) (copies []*graph.Value) {
	g := p.g
	g.Spend(int64(len(p.entries)) / 8)
	for _, e := range p.entries {
		if test != plan.Eq || e.Value.Min <= arg.Max && arg.Min <= e.Value.Max {
			copies = append(copies, g.Choose(g.Compare(e.Value, test, arg), e.Copies, g.Constant(0)))
		}
	}
	return copies
}

func (p *Pool) last() *graph.Value {
	p.g.Spend(int64(len(p.entries)))
	last := p.g.Constant(0)
	for _, e := range p.entries {
		last = p.g.Choose(p.g.Above(e.Copies, 0), e.Value, last)
	}
	return last
}

func (p *Pool) nth(n *graph.Value) *graph.Value {
	g, face := p.g, p.g.Constant(0)
	for i, v := range p.Ranks(n.Min-1, n.Max) {
		rank := g.Constant(n.Min + int64(i))
		there := g.Compare(n, plan.Eq, rank)
		if p.Absent() != 0 {
			there = g.And(there, g.Compare(p.Size(), plan.Ge, rank))
		}
		face = g.Choose(there, v, face)
	}
	return face
}

// These statistics are read from the copies of each face, or else from neighbours in the sorted pool.

func (p *Pool) copies() (copies []*graph.Value) {
	for _, e := range p.faces().entries {
		copies = append(copies, e.Copies)
	}
	return copies
}

// neighbours returns the sorted entries. The absent get values that neither match nor continue any other.
func (p *Pool) neighbours() []*graph.Value {
	g, faces := p.g, slices.Clone(p.Ranks(0, p.Size().Max))
	for i, face := range faces {
		faces[i] = g.Choose(g.Above(p.Size(), int64(i)), face, g.Constant(p.Absent()-2*int64(i+1)))
	}
	return faces
}

// beyond returns how many entries are left if each set of equal ones loses n.
func (p *Pool) beyond(n int) *graph.Value {
	g := p.g
	if p.countable() {
		var left []*graph.Value
		for _, copies := range p.copies() {
			left = append(left, g.Max(g.Sub(copies, g.Constant(int64(n))), g.Constant(0)))
		}
		return g.Sum(left...)
	}
	// A set of m equal faces has m-n pairs of them that are n places apart.
	faces := p.neighbours()
	n = min(n, len(faces))
	return g.CountEqual(faces[:len(faces)-n], faces[n:])
}

func (p *Pool) distinct() *graph.Value {
	if p.countable() {
		return p.g.Count(p.copies(), plan.Gt, p.g.Constant(0))
	}
	return p.g.Sub(p.Size(), p.beyond(1))
}

func (p *Pool) matches() *graph.Value {
	g := p.g
	if p.countable() {
		return g.Max(append(p.copies(), g.Constant(0))...)
	}
	faces := p.neighbours()
	if len(faces) < 2 {
		return p.Size()
	}
	return g.Min(p.Size(), g.Sum(g.Streak(faces[:len(faces)-1], faces[1:]), g.Constant(1)))
}

func (p *Pool) straight() *graph.Value {
	g := p.g
	if p.Size().Max < 2 {
		return p.Size()
	}
	if !p.countable() {
		return g.Min(p.Size(), g.Straight(p.neighbours()))
	}
	var shown, ones []*graph.Value
	entries := p.faces().entries
	for i, e := range entries {
		if i > 0 && e.Value.Min > entries[i-1].Value.Min+1 {
			shown, ones = append(shown, g.Constant(0)), append(ones, g.Constant(1))
		}
		shown, ones = append(shown, g.Above(e.Copies, 0)), append(ones, g.Constant(1))
	}
	return g.Streak(shown, ones)
}

// hasShape returns where the sets of equal entries have exactly these sizes.
func (p *Pool) hasShape(sizes []int64) *graph.Value {
	g := p.g
	// The counts beyond each n settle the shape. Once one is below 2, the rest are 0.
	var tests []*graph.Value
	for n := 0; ; n++ {
		var want int64
		for _, m := range sizes {
			want += max(min(m, p.Size().Max+1)-int64(n), 0)
		}
		got := p.Size()
		if n > 0 {
			got = p.beyond(n)
		}
		if tests = append(tests, g.Compare(got, plan.Eq, g.Constant(want))); want < 2 {
			return g.Min(tests...)
		}
	}
}
