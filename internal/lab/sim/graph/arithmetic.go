package graph

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/kernel"
)

// The callers of this file's arithmetic rule out overflow, with plan.Op.Bounds.

// maxGroup is the most values that one step combines. Few are then alive at once,
// however large the pool, and they stay in the first-level cache.
const maxGroup = 12

// A change says that a value is `from op by`, where op is Add or Sub.
type change struct {
	from, by *Value
	op       plan.Op
}

// Sum adds values, in groups that stay in narrow lanes as long as they can.
func (g *Graph) Sum(values ...*Value) *Value {
	var fixed int64
	var terms []*Value
	for _, v := range values {
		if v.IsConstant() {
			fixed += v.Min
		} else {
			terms = append(terms, v)
		}
	}
	if fixed != 0 || len(terms) == 0 {
		terms = append(terms, g.Constant(fixed))
	}
	for len(terms) > 1 {
		var totals []*Value
		for len(terms) > 1 {
			n, total := 2, bound(plan.Add, terms[0].Range, terms[1].Range)
			for lane := laneFor(total.Union(cover(terms[:2]))); n < min(len(terms), maxGroup); n++ {
				more := bound(plan.Add, total, terms[n].Range)
				if laneFor(more.Union(terms[n].Range)) > lane {
					break
				}
				total = more
			}
			totals, terms = append(totals, g.emit(kernel.Add, total, terms[:n]...)), terms[n:]
		}
		terms = append(totals, terms...)
	}
	return terms[0]
}

// Add returns x + y.
func (g *Graph) Add(x, y *Value) *Value { return changed(g.Sum(x, y), change{x, y, plan.Add}) }

// Sub returns x - y.
func (g *Graph) Sub(x, y *Value) *Value {
	if y.Is(0) {
		return x
	}
	return changed(g.emit(kernel.Sub, bound(plan.Sub, x.Range, y.Range), x, y), change{x, y, plan.Sub})
}

func changed(v *Value, c change) *Value {
	if !v.IsConstant() && v != c.from && v != c.by {
		v.change = &c
	}
	return v
}

// Negate returns -x.
func (g *Graph) Negate(x *Value) *Value { return g.Sub(g.Constant(0), x) }

// Mul returns x * y.
func (g *Graph) Mul(x, y *Value) *Value {
	switch {
	case x.Is(1):
		return y
	case y.Is(1):
		return x
	case x.isYesNo():
		return g.Choose(x, y, g.Constant(0))
	case y.isYesNo():
		return g.Choose(y, x, g.Constant(0))
	default:
		return g.emitIn(kernel.Int16, kernel.Mul, bound(plan.Mul, x.Range, y.Range), x, y)
	}
}

// Min returns the least of values.
func (g *Graph) Min(values ...*Value) *Value { return g.extreme(plan.Min, kernel.Min, values) }

// Max returns the greatest of values.
func (g *Graph) Max(values ...*Value) *Value { return g.extreme(plan.Max, kernel.Max, values) }

func (g *Graph) extreme(op plan.Op, kernelOp kernel.Op, values []*Value) *Value {
	if len(values) > maxGroup {
		var winners []*Value
		for group := range slices.Chunk(values, maxGroup) {
			winners = append(winners, g.extreme(op, kernelOp, group))
		}
		return g.extreme(op, kernelOp, winners)
	}
	beats := func(x, y plan.Range) bool {
		return op == plan.Min && x.Max <= y.Min || op == plan.Max && x.Min >= y.Max
	}
	r, rivals := values[0].Range, []*Value{values[0]}
	for _, v := range values[1:] {
		switch {
		case beats(v.Range, r):
			rivals = []*Value{v}
		case !beats(r, v.Range) && !slices.Contains(rivals, v):
			rivals = append(rivals, v)
		}
		r = bound(op, r, v.Range)
	}
	if len(rivals) == 1 {
		return rivals[0]
	}
	return g.emit(kernelOp, r, rivals...)
}

// Clamp forces v into r.
func (g *Graph) Clamp(v *Value, r plan.Range) *Value {
	return g.Max(g.Min(v, g.Constant(r.Max)), g.Constant(r.Min))
}

// Choose returns yes where cond is 1 and no where it is 0.
func (g *Graph) Choose(cond, yes, no *Value) *Value {
	r := yes.Union(no.Range)
	switch c := yes.change; {
	case cond.Is(1) || yes == no:
		return yes
	case cond.Is(0):
		return no
	case yes.Is(1) && no.Is(0):
		return cond
	case c != nil && c.from == no && (c.by.Is(1) || laneFor(c.by.Range) < yes.lane):
		// Choosing the change is free for a step of 1, and otherwise takes narrower lanes.
		by := g.Choose(cond, c.by, g.Constant(0))
		if c.op == plan.Sub {
			return g.Known(g.Sub(no, by), r)
		}
		return g.Known(g.Add(no, by), r)
	case yes.isYesNo() && no.Is(0):
		return g.And(cond, yes)
	case yes.Is(0) && no.isYesNo():
		return g.AndNot(no, cond)
	case yes.Is(1) && no.isYesNo():
		return g.Max(cond, no)
	case yes.madeBy(kernel.Select, 3) && yes.lane == kernel.Int8 && yes.node.in[2] == no:
		return g.Known(g.Choose(g.And(cond, yes.node.in[0]), yes.node.in[1], no), r)
	case yes.madeBy(kernel.Select, 3) && yes.node.in[0].besides(cond) != nil:
		// Where cond does not hold, yes is not chosen, so it need not test that too.
		in := yes.node.in
		return g.Known(g.Choose(cond, g.Choose(in[0].besides(cond), in[1], in[2]), no), r)
	default:
		return g.emit(kernel.Select, r, cond, yes, no)
	}
}

func (v *Value) isYesNo() bool { return v.Range == Between(0, 1) }

// madeBy reports whether v is the result of op on so many inputs.
func (v *Value) madeBy(op kernel.Op, inputs int) bool {
	return !v.IsConstant() && v.node.effect == nil && v.node.op == op && len(v.node.in) == inputs
}

// isAnd reports whether v is And of its node's two inputs.
func (v *Value) isAnd() bool {
	return v.madeBy(kernel.Min, 2) && v.node.in[0].isYesNo() && v.node.in[1].isYesNo()
}

// besides returns x if v is And(cond, x), and otherwise nil.
func (v *Value) besides(cond *Value) *Value {
	if v.isAnd() && v.node.in[0] == cond {
		return v.node.in[1]
	}
	return nil
}

// small reports whether kernel.Divide takes v, leaving room for rounding's 2x + y.
func small(v *Value) bool { return -kernel.MaxDivide/4 <= v.Min && v.Max <= kernel.MaxDivide/4 }

// Divide does any of the divisions, where y is never 0. It leaves large values to apply, as Checked does.
func (g *Graph) Divide(live *Value, op plan.Op, x, y *Value, apply func(x, y int64) (int64, error)) *Value {
	if !small(x) || !small(y) {
		return g.Checked(live, bound(op, x.Range, y.Range), x, y, apply)
	}
	if y.IsConstant() {
		if v := g.tabulate(x, func(x int64) int64 { n, _ := op.Apply(x, y.Min); return n }); v != nil {
			return v
		}
	}
	floor := func(x, y *Value) *Value {
		return g.emitIn(kernel.Int32, kernel.Divide, bound(plan.FloorDiv, x.Range, y.Range), x, y)
	}
	switch op {
	case plan.FloorDiv:
		return floor(x, y)
	case plan.CeilDiv:
		return g.Negate(floor(g.Negate(x), y))
	case plan.RoundDiv:
		return floor(g.Sum(x, x, y), g.Sum(y, y))
	case plan.Mod:
		return g.Known(g.Sub(x, g.Mul(floor(x, y), y)), bound(op, x.Range, y.Range))
	case plan.Add, plan.Sub, plan.Mul, plan.Min, plan.Max, plan.Eq, plan.Ne, plan.Lt, plan.Le, plan.Gt, plan.Ge,
		plan.Neg, plan.Abs, plan.Not:
	}
	panic(fmt.Sprint("graph: not a division: ", op))
}
