package graph

import (
	"fmt"
	"math"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/kernel"
)

// And returns where both of two yes/nos hold.
func (g *Graph) And(x, y *Value) *Value {
	if x.Is(1) {
		return y
	}
	if y.madeBy(kernel.Sub, 2) && y.node.in[0].Is(1) && y.node.in[1].isYesNo() {
		return g.AndNot(x, y.node.in[1])
	}
	return g.Min(x, y)
}

// AndNot returns where the yes/no x holds and y does not.
func (g *Graph) AndNot(x, y *Value) *Value {
	if y.Is(0) {
		return x
	}
	if y.madeBy(kernel.Max, 2) { // either of two comparisons: one step can count both
		a, b := y.node.in[0], y.node.in[1]
		for _, op := range [...]kernel.Op{kernel.CountEqual, kernel.CountGreater} {
			if a.madeBy(op, 2) && b.madeBy(op, 2) {
				y = g.emit(op, Between(0, 2), slices.Concat(a.node.in, b.node.in)...)
			}
		}
	}
	return g.Compare(x, plan.Gt, y)
}

// Not returns where x is 0.
func (g *Graph) Not(x *Value) *Value { return g.Compare(x, plan.Eq, g.Constant(0)) }

// Compare returns where `x test y` holds.
func (g *Graph) Compare(x *Value, test plan.Op, y *Value) *Value {
	if x.isYesNo() && y.IsConstant() && test.Holds(1, y.Min) && !test.Holds(0, y.Min) {
		return x
	}
	return g.Count([]*Value{x}, test, y)
}

// Above returns where x is more than n.
func (g *Graph) Above(x *Value, n int64) *Value {
	if x.IsConstant() {
		return g.Constant(plan.OneIf(x.Min > n))
	}
	return g.Compare(x, plan.Gt, g.Constant(n))
}

// Within returns where x lies in r.
func (g *Graph) Within(x *Value, r plan.Range) *Value {
	if r.Min == r.Max {
		return g.Compare(x, plan.Eq, g.Constant(r.Min))
	}
	return g.And(g.Compare(x, plan.Ge, g.Constant(r.Min)), g.Compare(x, plan.Le, g.Constant(r.Max)))
}

// Count returns how many of xs pass `x test y`.
func (g *Graph) Count(xs []*Value, test plan.Op, y *Value) *Value {
	ys := slices.Repeat([]*Value{y}, len(xs))
	allBut := func(opposite plan.Op) *Value { return g.Sub(g.Constant(int64(len(xs))), g.Count(xs, opposite, y)) }
	switch test {
	case plan.Eq:
		return g.CountEqual(xs, ys)
	case plan.Ne:
		return allBut(plan.Eq)
	case plan.Gt:
		return g.countPairs(kernel.CountGreater, xs, ys)
	case plan.Lt:
		return g.countPairs(kernel.CountGreater, ys, xs)
	case plan.Ge:
		if y.IsConstant() && y.Min > math.MinInt64 {
			return g.Count(xs, plan.Gt, g.Constant(y.Min-1))
		}
		return allBut(plan.Lt)
	case plan.Le:
		if y.IsConstant() && y.Max < math.MaxInt64 {
			return g.Count(xs, plan.Lt, g.Constant(y.Max+1))
		}
		return allBut(plan.Gt)
	case plan.Add, plan.Sub, plan.Mul, plan.FloorDiv, plan.CeilDiv, plan.RoundDiv, plan.Mod,
		plan.Min, plan.Max, plan.Neg, plan.Abs, plan.Not:
	}
	panic(fmt.Sprint("graph: not a comparison: ", test))
}

// CountEqual returns for how many i xs[i] equals ys[i].
func (g *Graph) CountEqual(xs, ys []*Value) *Value { return g.countPairs(kernel.CountEqual, xs, ys) }

// countPairs does CountEqual or CountGreater on the pairs whose ranges leave it open.
func (g *Graph) countPairs(op kernel.Op, xs, ys []*Value) *Value {
	g.Spend(int64(len(xs)))
	var sure int64
	var open []*Value
	for i, x := range xs {
		y := ys[i]
		always, never := x.Min > y.Max, x.Max <= y.Min || x == y
		if op == kernel.CountEqual {
			always, never = x.Min == x.Max && y.Is(x.Min) || x == y, x.Max < y.Min || x.Min > y.Max
		}
		if always {
			sure++
		} else if !never {
			open = append(open, x, y)
		}
	}
	counts := []*Value{g.Constant(sure)}
	for pairs := range slices.Chunk(open, 2*maxGroup) {
		counts = append(counts, g.emit(op, Between(0, int64(len(pairs)/2)), pairs...))
	}
	return g.Sum(counts...)
}

// Streak returns for how many i in a row, at most, xs[i] equals ys[i].
func (g *Graph) Streak(xs, ys []*Value) *Value {
	return g.emit(kernel.Streak, Between(0, int64(len(xs))), interleave(xs, ys)...)
}

// Straight returns the most consecutive numbers among values, which descend.
func (g *Graph) Straight(values []*Value) *Value {
	n, gaps := len(values), laneFor(Between(0, int64(Span(cover(values)))))
	return g.emitIn(gaps, kernel.Straight, Between(1, int64(n)), interleave(values[:n-1], values[1:])...)
}

func interleave(xs, ys []*Value) (pairs []*Value) {
	for i, x := range xs {
		pairs = append(pairs, x, ys[i])
	}
	return pairs
}

// Ranks returns values in descending order, from rank `from` up to `to`, where rank 0 is the highest.
// It sorts only from the nearer end.
func (g *Graph) Ranks(values []*Value, from, to int) []*Value {
	n := len(values)
	switch {
	case to == 1:
		return []*Value{g.Max(values...)}
	case from == n-1:
		return []*Value{g.Min(values...)}
	}
	s := sorter{g, laneFor(cover(values))}
	if to <= n-from {
		return s.sort(values, func(sorted []*Value) []*Value { return sorted[:min(len(sorted), to)] })[from:]
	}
	return s.sort(values, func(sorted []*Value) []*Value { return sorted[max(len(sorted)-(n-from), 0):] })[:to-from]
}

// A sorter builds Batcher's odd-even merge sort, down to pieces that a kernel sorts in registers.
type sorter struct {
	g    *Graph
	lane kernel.Lane
}

// sort returns values in descending order, less those that trim discards of any sorted part.
func (s sorter) sort(values []*Value, trim func([]*Value) []*Value) []*Value {
	if len(values) <= kernel.MaxSort {
		return trim(s.sortFew(values...))
	}
	half := len(values) / 2
	return trim(s.merge(s.sort(values[:half], trim), s.sort(values[half:], trim)))
}

func (s sorter) merge(a, b []*Value) []*Value {
	switch {
	case len(a) == 0 || len(b) == 0:
		return slices.Concat(a, b)
	case len(a)+len(b) <= kernel.MaxSort:
		return s.sortFew(slices.Concat(a, b)...)
	}
	evens := s.merge(everyOther(a), everyOther(b))
	odds := s.merge(everyOther(a[1:]), everyOther(b[1:]))
	merged := []*Value{evens[0]}
	for evens = evens[1:]; len(evens) > 0 && len(odds) > 0; evens, odds = evens[1:], odds[1:] {
		merged = append(merged, s.sortFew(odds[0], evens[0])...)
	}
	return slices.Concat(merged, odds, evens)
}

func everyOther(values []*Value) (picked []*Value) {
	for i := 0; i < len(values); i += 2 {
		picked = append(picked, values[i])
	}
	return picked
}

func (s sorter) sortFew(values ...*Value) []*Value {
	r := cover(values)
	if len(values) == 1 || r.Min == r.Max {
		return values
	}
	in := make([]*Value, len(values))
	for i, v := range values {
		in[i] = s.g.stored(s.lane, v)
	}
	return s.g.operation(kernel.Sort, s.lane, r, in...)
}
