package roll

import (
	"fmt"
	"math/bits"
	"slices"

	"example.com/fluke/internal/lab/plan"
)

// A pool is rolled entries, in the order of rolling if they have one. It does not change once it is made,
// except that the pool of a `roll … until` grows, as does that of `p = [p, more]`. Each statistic
// then goes on from where it stopped, so such a loop stays linear.
type pool struct {
	faces []int64

	holders int
	named   bool // it outlives the expression that reads it
	grows   bool

	extent    extent
	tally     tally
	straights straights
	streaks   streaks
	ranking   ranking
}

// few is so many entries that going through them again is quicker than keeping track of them.
const few = 64

func (p *pool) empty() {
	p.faces, p.named, p.grows = p.faces[:0], false, false
	p.extent.seen, p.tally.seen, p.straights.seen, p.streaks.seen, p.ranking.seen = 0, 0, 0, 0, 0
}

func (p *pool) size() int { return len(p.faces) }

func (p *pool) total() (n int64, fits bool) {
	if len(p.faces) == 0 {
		return 0, true
	}
	e := p.extent.of(p.faces)
	return int64(e.totalLow), e.totalHigh == int64(e.totalLow)>>63
}

// ranked returns p's entries in order. They are good until p grows.
func (r *Roller) ranked(p *pool) *ranking {
	r.arrange(p.size()-p.ranking.seen, p.size())
	return p.ranking.of(p.faces)
}

// arranged returns how often a face has been ranked or grouped.
func (p *pool) arranged() int {
	return p.tally.seen + p.straights.seen + p.streaks.seen + p.ranking.seen
}

// arrange accounts for ranking or grouping n faces, which is slower among many.
func (r *Roller) arrange(n, among int) {
	r.spend(n * bits.Len(uint(among)))
	if n > few {
		r.handled += int64(n * bits.Len(uint(among)))
	}
}

// pool evaluates x, and leaves the result on the store's stack. The caller must not change it.
func (r *Roller) pool(x plan.Pool) *pool {
	switch x := x.(type) {
	case *plan.PoolRef:
		return r.store.share(r.store.named[x.Var.Index])
	case *plan.Dice:
		return r.dice(x)
	case *plan.Draw:
		return r.draw(x)
	case *plan.Sample:
		return r.sample(x)
	case *plan.Times:
		return r.times(x)
	case *plan.Entry:
		entry := r.store.push()
		entry.faces = append(entry.faces, r.number(x.X))
		return entry
	case *plan.List:
		return r.list(x)
	case *plan.Interval:
		return r.interval(x)
	case *plan.Merge:
		return r.merge(x, nil)
	case *plan.Keep:
		return r.keep(x)
	case *plan.Without:
		return r.cancel(x, x.Pool, x.Other, false)
	case *plan.Common:
		return r.cancel(x, x.Pool, x.Other, true)
	case *plan.Each:
		return r.each(x)
	case *plan.PoolIf:
		if r.number(x.Cond) != 0 {
			return r.pool(x.Then)
		}
		return r.pool(x.Else)
	case *plan.PoolLet:
		return r.poolLet(x)
	}
	panic(fmt.Sprintf("roll: unknown pool %T", x))
}

func (r *Roller) poolLet(x *plan.PoolLet) *pool {
	trace := r.trace
	r.trace = trace.enter()
	r.steps(x.Steps)
	p := r.pool(x.Value)
	r.trace.pool(p)
	r.trace.leave(x)
	r.trace = trace
	return p
}

func (r *Roller) times(x *plan.Times) *pool {
	n := r.number(x.Count)
	check(plan.CheckCount(x.Count, n))
	totals := r.store.push()
	for range n {
		totals.faces = append(totals.faces, r.turn(x.Body, x.Span))
	}
	r.trace.gathered(x, totals)
	return totals
}

func (r *Roller) list(x *plan.List) *pool {
	p := r.store.push()
	if known, ok := r.lists[x]; ok {
		p.faces = append(p.faces, known...)
	} else {
		for face, copies := range x.Faces.All() {
			for range copies {
				p.faces = append(p.faces, face)
			}
		}
		if len(p.faces) <= large {
			r.lists[x] = slices.Clone(p.faces)
		}
	}
	r.copied(x, len(p.faces))
	return p
}

func (r *Roller) interval(x *plan.Interval) *pool {
	first, last := r.number(x.First), r.number(x.Last)
	check(x.CheckEnds(first, last))
	p := r.store.push()
	if first <= last {
		for i := range last - first + 1 {
			p.faces = append(p.faces, first+i)
		}
	}
	r.copied(x, len(p.faces))
	return p
}

// merge makes a pool of all the entries of the parts. If it is to replace the pool of a name
// that is one of them, and nothing else holds that, then it only appends the others.
func (r *Roller) merge(x *plan.Merge, replaces *plan.Var) *pool {
	if len(x.Parts) == 1 {
		return r.pool(x.Parts[0])
	}
	size := 0
	for _, part := range x.Parts {
		if size += r.pool(part).size(); size > plan.MaxRolls {
			check(plan.TooManyEntries(x.Span))
		}
	}
	parts, own := r.store.top(len(x.Parts)), -1
	if size > few && replaces != nil {
		own = slices.IndexFunc(x.Parts, func(part plan.Pool) bool { return plan.Reads(part) == replaces })
	}
	var merged *pool
	if (own == 0 || own > 0 && !x.Ordered) && parts[own].holders == 2 { // the name and the stack
		merged, size = r.store.share(parts[own]), size-parts[own].size()
	} else {
		merged = r.store.push()
	}
	for _, part := range parts {
		if part != merged {
			merged.faces = append(merged.faces, part.faces...)
		}
	}
	r.store.collapse(len(x.Parts))
	r.copied(x, size)
	return merged
}

func (r *Roller) keep(x *plan.Keep) *pool {
	from := r.pool(x.Pool)
	term := r.trace.toCut(x, from)
	n := r.number(x.Count)
	check(x.CheckCount(n))

	low, high := window(x.Cut, from.size(), n)
	kept := r.store.push()
	kept.faces = r.ranked(from).appendRanks(kept.faces, low, high)
	r.copied(x, kept.size())
	r.trace.cut(term, low, high)
	return r.store.collapse(1)
}

// window returns what cutting n of size ascending faces leaves, as the bounds of a slice.
func window(cut plan.Cut, size int, n int64) (low, high int) {
	skip, take := cut.Window(int64(size), n)
	return size - int(skip+take), size - int(skip)
}

// cancel matches entries of one pool with equal entries of another. It keeps those of
// the first that were matched, or else those that were not.
func (r *Roller) cancel(x, from, other plan.Pool, matched bool) *pool {
	p, q := r.pool(from), r.pool(other)
	kept, others := r.store.push(), r.ranked(q).all()
	for _, face := range r.ranked(p).all() {
		for len(others) > 0 && others[0] < face {
			others = others[1:]
		}
		found := len(others) > 0 && others[0] == face
		if found {
			others = others[1:]
		}
		if found == matched {
			kept.faces = append(kept.faces, face)
		}
	}
	r.copied(x, p.size()+q.size())
	return r.store.collapse(2)
}

func (r *Roller) each(x *plan.Each) *pool {
	operands := 1
	if r.pool(x.Pool); x.Other != nil {
		r.pool(x.Other)
		operands++
	}
	over, made := r.store.top(operands), r.store.push()
	trace, symbolDice := r.trace, r.trace.symbolDice(x)
	if x.Body.About().Rolls.Max == 0 {
		r.trace = nil // turns that roll nothing have no story
	}
	r.turns(x, made, over, symbolDice)
	r.trace = trace
	if turns := over[0].size(); turns > few {
		const copiesPerTurn = 16 // that take as long
		r.handled += int64(copiesPerTurn * turns)
	}
	r.copied(x, made.size())
	return r.store.collapse(operands)
}

// turns fills made with the body's value for each turn over the pools.
func (r *Roller) turns(x *plan.Each, made *pool, over []*pool, symbolDice *liveTerm) {
	switch x.Over {
	case plan.OverEntries:
		for i, face := range over[0].faces {
			before := len(made.faces)
			r.gather(x, made, face, 0)
			symbolDice.shows(i, made.faces[before:])
		}
	case plan.OverSets:
		for faces := r.ranked(over[0]).all(); len(faces) > 0; {
			n := 1
			for n < len(faces) && faces[n] == faces[0] {
				n++
			}
			r.gather(x, made, faces[0], int64(n))
			faces = faces[n:]
		}
	case plan.OverPairs:
		first, second := r.ranked(over[0]).all(), r.ranked(over[1]).all()
		for i := 1; i <= min(len(first), len(second)); i++ {
			r.gather(x, made, first[len(first)-i], second[len(second)-i])
		}
	default:
		panic(fmt.Sprintf("roll: unknown kind of turn %d", x.Over))
	}
}

// gather appends the body's value for one turn to made.
func (r *Roller) gather(x *plan.Each, made *pool, first, second int64) {
	r.numbers[x.First.Index] = first
	if x.Second != nil {
		r.numbers[x.Second.Index] = second
	}
	if entry, ok := x.Body.(*plan.Entry); ok {
		made.faces = append(made.faces, r.number(entry.X))
	} else {
		made.faces = append(made.faces, r.pool(x.Body).faces...)
		r.store.pop()
	}
	if len(made.faces) > plan.MaxRolls {
		check(plan.TooManyEntries(x.Span))
	}
	r.spend(1)
}
