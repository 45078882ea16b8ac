package plan

import "math"

// A Range is the integers from Min to Max, both included.
//
// In arithmetic on ranges, a bound that does not fit 64 bits stops at the nearest
// number that does, so a range that touches either end may hide an overflow.
type Range struct{ Min, Max int64 }

// Contains reports whether n is in r.
func (r Range) Contains(n int64) bool { return r.Min <= n && n <= r.Max }

// Everything is the range of a number about which nothing is known.
var Everything = Range{math.MinInt64, math.MaxInt64}

// Only returns the range that holds n alone.
func Only(n int64) Range { return Range{n, n} }

// Wider reports whether r holds more than n integers.
func (r Range) Wider(n uint64) bool { return uint64(r.Max)-uint64(r.Min) >= n }

// Union returns the least range that holds r and s.
func (r Range) Union(s Range) Range { return Range{min(r.Min, s.Min), max(r.Max, s.Max)} }

// Intersect returns the integers that are in both r and s. If there are none, its Min is above its Max.
func (r Range) Intersect(s Range) Range { return Range{max(r.Min, s.Min), min(r.Max, s.Max)} }

// Clamp returns the range of a number of r that is moved to between low and high.
func (r Range) Clamp(low, high int64) Range {
	return Range{min(max(r.Min, low), high), min(max(r.Max, low), high)}
}

// Reach returns how far from 0 a number of r can be.
func (r Range) Reach() float64 { return max(-float64(r.Min), float64(r.Max)) }

func (r Range) saturated() bool { return r.Min == math.MinInt64 || r.Max == math.MaxInt64 }

// Plus bounds a sum. An end that has saturated stays so, since the true bound is unknown.
func (r Range) Plus(s Range) Range {
	low, _ := Add.saturate(r.Min, s.Min)
	if r.Min == math.MinInt64 || s.Min == math.MinInt64 {
		low = math.MinInt64
	}
	return Range{low, addHigh(r.Max, s.Max)}
}

// addHigh adds two upper bounds.
func addHigh(a, b int64) int64 {
	if a == math.MaxInt64 || b == math.MaxInt64 {
		return math.MaxInt64
	}
	sum, _ := Add.saturate(a, b)
	return sum
}

// TotalOf bounds the sum of size entries.
func TotalOf(size, entry Range) Range {
	sum, _ := Mul.corners(size, entry)
	return sum
}

// What follows works out the range of what an operator or a cut gives.

// saturate is Apply with the nearest number in place of an overflow. It must not divide by zero.
func (op Op) saturate(x, y int64) (n int64, overflows bool) {
	n, ok := op.Apply(x, y)
	switch {
	case ok:
		return n, false
	case (op == Add || op == Sub) && x < 0, op == Mul && (x < 0) != (y < 0):
		return math.MinInt64, true
	default:
		return math.MaxInt64, true
	}
}

// corners bounds an operator that moves one way in each operand while the other is held.
func (op Op) corners(x, y Range) (result Range, overflows bool) {
	result = Range{math.MaxInt64, math.MinInt64}
	for _, corner := range [...][2]int64{{x.Min, y.Min}, {x.Min, y.Max}, {x.Max, y.Min}, {x.Max, y.Max}} {
		n, over := op.saturate(corner[0], corner[1])
		result, overflows = result.Union(Range{n, n}), overflows || over
	}
	return result, overflows
}

// Bounds returns the range of `x op y`, and whether working it out may fail.
func (op Op) Bounds(x, y Range) (result Range, mayFail bool) {
	switch {
	case op.Divides():
		return op.divisionBounds(x, y)
	case op == Eq || op == Ne:
		result = Range{OneIf(x.Min == x.Max && x == y), OneIf(x.Min <= y.Max && y.Min <= x.Max)}
		if op == Ne {
			result = Range{1 - result.Max, 1 - result.Min}
		}
		return result, false
	}
	result, mayFail = op.corners(x, y)
	if op == Abs && x.Contains(0) {
		result.Min = 0
	}
	return result, mayFail
}

func (op Op) divisionBounds(x, y Range) (Range, bool) {
	if y == (Range{}) {
		return Range{}, true
	}
	result, mayFail := Range{math.MaxInt64, math.MinInt64}, y.Contains(0)
	for _, divisor := range [...]Range{{y.Min, min(y.Max, -1)}, {max(y.Min, 1), y.Max}} {
		switch {
		case divisor.Min > divisor.Max:
		case op != Mod:
			quotient, overflows := op.corners(x, divisor)
			result, mayFail = result.Union(quotient), mayFail || overflows
		case divisor.Max < 0:
			result = result.Union(Range{divisor.Min + 1, 0})
		case x.Min >= 0:
			result = result.Union(Range{0, min(x.Max, divisor.Max-1)})
		default:
			result = result.Union(Range{0, divisor.Max - 1})
		}
	}
	return result, mayFail
}

// Passing returns the x for which `x op n` holds, or false if there are none. It is not for Ne.
func (op Op) Passing(n int64) (Range, bool) {
	switch op {
	case Lt:
		return Range{math.MinInt64, n - 1}, n > math.MinInt64
	case Le:
		return Range{math.MinInt64, n}, true
	case Gt:
		return Range{n + 1, math.MaxInt64}, n < math.MaxInt64
	case Ge:
		return Range{n, math.MaxInt64}, true
	case Eq:
		return Range{n, n}, true
	case Ne, Add, Sub, Mul, FloorDiv, CeilDiv, RoundDiv, Mod, Min, Max, Neg, Abs, Not:
	}
	panic("plan: what passes this operator is not a range")
}

// Left bounds how many of size entries remain after cutting n.
func (c Cut) Left(size, n Range) Range {
	n = n.Clamp(0, math.MaxInt64)
	if c == DropHighest || c == DropLowest {
		n.Min, n.Max = n.Max, n.Min
	}
	_, least := c.Window(size.Min, n.Min)
	_, most := c.Window(size.Max, n.Max)
	return Range{least, most}
}
