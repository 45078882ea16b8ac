package roll

import "example.com/fluke/internal/lab/plan"

func (r *Roller) stat(x *plan.Stat) int64 {
	// No expression can change a name, so its pool need not be held while the argument is worked out.
	if ref, ok := x.Pool.(*plan.PoolRef); ok {
		return r.read(x, r.store.named[ref.Var.Index], r.argument(x))
	}
	n := r.read(x, r.pool(x.Pool), r.argument(x))
	r.store.pop()
	return n
}

func (r *Roller) argument(x *plan.Stat) int64 {
	if x.Arg == nil {
		return 0
	}
	arg := r.number(x.Arg)
	check(x.CheckArg(arg))
	return arg
}

// read runs the statistic's fold, unless the pool is one that a loop may read
// over and over, and the statistic can be read without going through it.
func (r *Roller) read(x *plan.Stat, p *pool, arg int64) int64 {
	switch {
	case x.Kind == plan.Size || p.size() == 0:
		return int64(p.size())
	case x.Kind == plan.Sum:
		total, fits := p.total()
		if !fits {
			check(plan.Overflow(x.Span))
		}
		return total
	case p.grows || p.named && len(p.faces) > few:
		before := p.arranged()
		if n, ok := p.readRunning(x, arg); ok {
			r.arrange(p.arranged()-before, len(p.faces))
			return n
		}
	}
	faces := p.faces
	if !x.Kind.Is(plan.Unsorted) {
		r.arrange(len(faces), len(faces))
	}
	return r.measurer.Measure(x, faces, arg)
}

// readRunning reads a statistic by its running form, if it has one.
func (p *pool) readRunning(x *plan.Stat, arg int64) (n int64, ok bool) {
	size := len(p.faces)
	switch x.Kind {
	case plan.Highest:
		return p.extent.of(p.faces).highest, true
	case plan.Lowest:
		return p.extent.of(p.faces).lowest, true
	case plan.Nth:
		var face [1]int64
		if i := place(x, arg, size); i >= 0 {
			n = p.ranking.of(p.faces).appendRanks(face[:0], i, i+1)[0]
		}
		return n, true
	case plan.Count:
		if size > few {
			below, equal := p.ranking.of(p.faces).around(arg)
			return passing(x.Test, below, equal, size), true
		}
	case plan.Distinct:
		return int64(len(p.tally.of(p.faces).sets)), true
	case plan.Matches:
		return p.tally.of(p.faces).largest, true
	case plan.Straight:
		return p.straights.of(p.faces).longest, true
	case plan.Shape:
		return 0, !mayHaveShape(x, size)
	case plan.Last:
		return p.faces[size-1], true
	case plan.Streak:
		return p.streaks.of(p.faces).longest[arg], true
	}
	return 0, false
}

// place returns the index, among size ascending entries, of the one that x picks, or -1 if there is none.
func place(x *plan.Stat, arg int64, size int) int {
	switch end, skip := x.Kind.Rank(arg); {
	case skip >= int64(size):
		return -1
	case end == plan.KeepHighest:
		return size - 1 - int(skip)
	default:
		return int(skip)
	}
}

// passing returns how many of size entries pass a test against a face, given how many are below it and equal to it.
func passing(test plan.Op, below, equal, size int) int64 {
	// An entry below, equal to or above the face stands to it as -1, 0 or 1 does to 0.
	return int64(below)*plan.OneIf(test.Holds(-1, 0)) + int64(equal)*plan.OneIf(test.Holds(0, 0)) +
		int64(size-below-equal)*plan.OneIf(test.Holds(1, 0))
}

func mayHaveShape(x *plan.Stat, size int) bool {
	for _, n := range x.Sizes {
		size -= int(n)
	}
	return size == 0
}
