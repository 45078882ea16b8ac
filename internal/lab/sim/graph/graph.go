// Package graph builds and runs programs that work on many trials at once, one in each lane of a column.
//
// A Graph's methods take Values and return new ones. Each Value has a range, which picks the
// narrowest integers that will do and settles many comparisons in advance. There are no branches:
// both sides of a choice are worked out, and a yes/no called live says in which lanes faults and
// answers count. A Loop has a graph of its own for its body.
//
// Build orders the operations, drops those that nothing reads and gives each value a column.
// A Machine then runs the Program on package kernel.
//
// For `if d20 >= 11 then 2d6 else 0`, Roll gives a Value in 1..20, and Compare one in 0..1. Two more rolls and their Sum
// give 2..12, and Choose gives 0..12, all in bytes. The sum can take the column of a die, which is finished with by then.
package graph

import (
	"encoding/binary"
	"math"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/kernel"
)

// A node is a step whose columns have no place yet. It is either a kernel's
// operation, dropped if nothing reads it, or an effect, which always runs.
type node struct {
	op      kernel.Op
	effect  func(out, in []kernel.Column) action
	out, in []*Value
	id      int // its place in the order of making
	after   int // how many rolls must come first
}

// operands yields the outputs, and then the inputs.
func (n *node) operands(yield func(*Value) bool) {
	for _, values := range [...][]*Value{n.out, n.in} {
		for _, v := range values {
			if !yield(v) {
				return
			}
		}
	}
}

// A Graph is the nodes of a program, or of a loop's body, in the order of their making.
// It folds constants, and makes no operation twice.
type Graph struct {
	program   *Program // under construction, and shared with the bodies of loops
	loop      *Loop    // whose body it is, if any
	nodes     []*node
	constants []*Value
	yesNo     [2]*Value // the constants that are asked for most
	made      map[string][]*Value
	values    int
	rolls     int // nodes that read the random stream, which must stay in order
	mostRolls int // toward plan.MaxRolls, leaving out loops

	answers   []*node
	lastCheck *node // that can end a batch early
}

// New returns an empty graph that may have so many operands.
func New(budget int) *Graph { return newGraph(&Program{budget: budget}) }

func newGraph(p *Program) *Graph {
	g := &Graph{program: p, made: map[string][]*Value{}}
	g.yesNo = [...]*Value{g.repeat(kernel.Int8, 0), g.repeat(kernel.Int8, 1)}
	return g
}

// Refusal is the panic that abandons a plan which columns cannot run, or not well.
type Refusal struct{}

// Spend takes from the budget, and panics with Refusal if there is too little.
func (g *Graph) Spend(operands int64) {
	if operands > int64(g.program.budget-g.program.Spent) {
		panic(Refusal{})
	}
	g.program.Spent += int(operands)
}

// add appends a node that may run as soon as its inputs are there.
func (g *Graph) add(n *node) *node {
	g.Spend(int64(len(n.in)) + 1)
	for _, v := range n.in {
		if !v.IsConstant() {
			n.after = max(n.after, v.node.after)
		}
	}
	n.id, g.nodes = len(g.nodes), append(g.nodes, n)
	return n
}

// addRoll appends an effect that reads the random stream.
func (g *Graph) addRoll(n *node) *node {
	g.rolls++
	n.after = g.rolls
	return g.add(n)
}

// output gives an effect one more output.
func (g *Graph) output(n *node, r plan.Range, lane kernel.Lane) *Value {
	v := g.newValue(r, lane, n)
	n.out = append(n.out, v)
	return v
}

// operation returns the outputs of op, all within r, on inputs that are in the lanes it needs.
func (g *Graph) operation(op kernel.Op, lane kernel.Lane, r plan.Range, in ...*Value) []*Value {
	key := append(make([]byte, 0, 64), byte(op), byte(lane))
	for _, v := range in {
		key = binary.AppendUvarint(key, uint64(v.id))
	}
	if made, ok := g.made[string(key)]; ok {
		g.Spend(1) // else asking again and again would never end
		return made
	}
	n := g.add(&node{op: op, in: in, out: make([]*Value, 1)})
	if op == kernel.Sort {
		n.out = make([]*Value, len(in))
	}
	for i := range n.out {
		n.out[i] = g.newValue(r, lane, n)
	}
	g.made[string(key)] = n.out
	return n.out
}

// emit returns the result of op, which lies within r, in the narrowest lane that will do.
func (g *Graph) emit(op kernel.Op, r plan.Range, in ...*Value) *Value {
	return g.emitIn(kernel.Int8, op, r, in...)
}

// emitIn is emit in a lane no narrower than the one given.
func (g *Graph) emitIn(lane kernel.Lane, op kernel.Op, r plan.Range, in ...*Value) *Value {
	if g.loop != nil && r.Min < r.Max {
		if outside := g.loop.invariant(in); outside != nil {
			return g.loop.Import(g.loop.outer.emitIn(lane, op, r, outside...))
		}
	}
	t := compose(op, r, in)
	if t != nil {
		r = t.bounds()
	}
	if r.Min == r.Max {
		return g.Constant(r.Min)
	}
	lane = max(lane, laneFor(r.Union(cover(in))))
	converted := make([]*Value, len(in))
	for i, v := range in {
		converted[i] = g.as(lane, v)
	}
	before := g.values
	v := g.operation(op, lane, r, converted...)[0]
	if v.id > before { // an older one may be a key already
		v.table = t
	}
	return v
}

// A Value is a number in every lane. Its range holds in all of them, even in
// lanes that a condition has set aside. A yes/no is 1 or 0.
type Value struct {
	plan.Range
	lane    kernel.Lane
	id      int
	node    *node   // what computes it; nil for a constant
	pattern []int64 // what a constant repeats

	table   *table  // if it is a function of one narrow value
	change  *change // if it is another value plus or minus something
	outside *Value  // if a loop has imported it

	// These are set when the graph is laid out.
	uses    int
	lastUse *node
	slot    int    // bytes before it: in one lane of all columns or, for a constant, in memory
	pinned  bool   // its slot lasts from one pass of a loop to the next
	home    *Value // a pinned value, whose slot it should take over if that is finished with
}

// IsConstant reports whether v is the same in all lanes, and known before any rolling.
func (v *Value) IsConstant() bool { return v.node == nil }

// Is reports whether v is n in every lane.
func (v *Value) Is(n int64) bool { return v.Min == n && v.Max == n }

func (g *Graph) newValue(r plan.Range, lane kernel.Lane, from *node) *Value {
	g.values++
	return &Value{Range: r, lane: lane, id: g.values, node: from}
}

// Constant returns n in every lane.
func (g *Graph) Constant(n int64) *Value {
	if n == 0 || n == 1 {
		return g.yesNo[n]
	}
	return g.repeat(laneFor(plan.Only(n)), n)
}

// repeat returns the constant that repeats pattern.
func (g *Graph) repeat(lane kernel.Lane, pattern ...int64) *Value {
	const noOp = 0xff // keeps these keys apart from those of operations
	key := append(make([]byte, 0, 32), noOp, byte(lane))
	for _, n := range pattern {
		key = binary.AppendVarint(key, n)
	}
	if made, ok := g.made[string(key)]; ok {
		return made[0]
	}
	v := g.newValue(Between(slices.Min(pattern), slices.Max(pattern)), lane, nil)
	v.pattern = slices.Clone(pattern)
	g.constants, g.made[string(key)] = append(g.constants, v), []*Value{v}
	return v
}

// as converts v to a lane that holds its range.
func (g *Graph) as(lane kernel.Lane, v *Value) *Value {
	switch {
	case v.lane == lane:
		return v
	case v.IsConstant():
		return g.repeat(lane, v.pattern...)
	case v.lane < lane:
		return g.operation(kernel.Widen, lane, v.Range, g.as(lane-1, v))[0]
	default:
		return g.operation(kernel.Narrow, lane, v.Range, g.as(lane+1, v))[0]
	}
}

// stored converts v like as, but to a whole column even if it is a constant.
func (g *Graph) stored(lane kernel.Lane, v *Value) *Value {
	if v = g.as(lane, v); v.IsConstant() {
		return g.copied(v)
	}
	return v
}

// copied returns v in a column of its own, as copyStep makes one.
func (g *Graph) copied(v *Value) *Value { return g.operation(kernel.Max, v.lane, v.Range, v, v)[0] }

// Known records that v lies within r in every lane, where its operands' ranges do not show it.
func (g *Graph) Known(v *Value, r plan.Range) *Value {
	v.Range = Between(max(v.Min, r.Min), min(v.Max, r.Max))
	if v.Min == v.Max {
		return g.Constant(v.Min)
	}
	return v
}

// Between returns the range from low to high.
func Between(low, high int64) plan.Range { return plan.Range{Min: low, Max: high} }

// Span returns how far r's ends are apart.
func Span(r plan.Range) uint64 { return uint64(r.Max) - uint64(r.Min) }

// bound is op.Bounds where the caller has ruled overflow out.
func bound(op plan.Op, x, y plan.Range) plan.Range {
	r, _ := op.Bounds(x, y)
	return r
}

// cover returns the least range that holds all of values.
func cover(values []*Value) plan.Range {
	r := values[0].Range
	for _, v := range values {
		r = r.Union(v.Range)
	}
	return r
}

// laneFor returns the narrowest lane that holds r.
func laneFor(r plan.Range) kernel.Lane {
	switch reach := max(r.Max, ^r.Min); {
	case reach <= math.MaxInt8:
		return kernel.Int8
	case reach <= math.MaxInt16:
		return kernel.Int16
	case reach <= math.MaxInt32:
		return kernel.Int32
	default:
		return kernel.Int64
	}
}
