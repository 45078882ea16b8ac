package graph

import (
	"fmt"
	"math"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/kernel"
)

// A table lists a value for each value of a narrow one, its key, on which alone it depends.
// That gives its exact range, and lets one Lookup stand for a long chain of operations.
type table struct {
	key     *Value
	first   int64 // the key of entries[0]
	entries []int64
}

// narrow reports whether v can be the key of a Lookup.
func narrow(v *Value) bool { return Span(v.Range) <= math.MaxInt8 }

// keyOf returns the value that v is a function of, which may be v.
func keyOf(v *Value) *Value {
	if v.table != nil {
		return v.table.key
	}
	return v
}

// given returns what v is where its key has a value.
func (v *Value) given(key int64) int64 {
	if v.table != nil {
		key = v.table.entries[key-v.table.first]
	}
	return min(max(key, v.Min), v.Max)
}

func newTable(key *Value, f func(key int64) int64) *table {
	t := &table{key, key.Min, make([]int64, Span(key.Range)+1)}
	for i := range t.entries {
		t.entries[i] = f(key.Min + int64(i))
	}
	return t
}

func (t *table) bounds() plan.Range { return Between(slices.Min(t.entries), slices.Max(t.entries)) }

// compose returns the table of an operation with results within r, or nil unless its inputs share a key.
func compose(op kernel.Op, r plan.Range, in []*Value) *table {
	if op == kernel.Lookup || op == kernel.Streak || op == kernel.Straight {
		return nil
	}
	var key *Value
	for _, v := range in {
		if v.IsConstant() {
			continue
		}
		if key != nil && key != keyOf(v) {
			return nil
		}
		key = keyOf(v)
	}
	if key == nil || !narrow(key) {
		return nil
	}
	operands := make([]int64, len(in))
	return newTable(key, func(key int64) int64 {
		for i, v := range in {
			operands[i] = v.given(key)
		}
		return min(max(apply(op, operands), r.Min), r.Max)
	})
}

// apply does an operation in one lane.
func apply(op kernel.Op, in []int64) int64 {
	fold := func(op plan.Op) int64 {
		result := in[0]
		for _, x := range in[1:] {
			result, _ = op.Apply(result, x)
		}
		return result
	}
	count := func(test plan.Op) (n int64) {
		for i := 0; i < len(in); i += 2 {
			n += plan.OneIf(test.Holds(in[i], in[i+1]))
		}
		return n
	}
	switch op {
	case kernel.Add:
		return fold(plan.Add)
	case kernel.Sub:
		return fold(plan.Sub)
	case kernel.Mul:
		return fold(plan.Mul)
	case kernel.Min:
		return fold(plan.Min)
	case kernel.Max:
		return fold(plan.Max)
	case kernel.Divide:
		return fold(plan.FloorDiv)
	case kernel.CountEqual:
		return count(plan.Eq)
	case kernel.CountGreater:
		return count(plan.Gt)
	case kernel.Select:
		return in[1+plan.OneIf(in[0] == 0)]
	case kernel.Streak, kernel.Straight, kernel.Lookup, kernel.LookupSum,
		kernel.Widen, kernel.AddWiden, kernel.Narrow, kernel.Sort:
	}
	panic(fmt.Sprint("graph: no table for operation ", op))
}

// tabulate returns f(x) by a lookup in registers, or nil unless x is narrow and the results fit a byte.
func (g *Graph) tabulate(x *Value, f func(int64) int64) *Value {
	if !narrow(x) {
		return nil
	}
	r := newTable(x, f).bounds()
	if laneFor(r) != kernel.Int8 {
		return nil
	}
	base := lookupBase(x)
	in := []*Value{g.Sub(x, g.Constant(base))}
	for start := int64(0); start <= x.Max-base; start += kernel.LookupRow {
		var row [kernel.LookupRow]int64
		for i := range row {
			row[i] = f(max(x.Min, base+min(start+int64(i), x.Max-base)))
		}
		in = append(in, g.repeat(kernel.Int8, row[:]...))
	}
	v := g.emit(kernel.Lookup, r, in...)
	if !v.IsConstant() {
		v.table = newTable(keyOf(x), func(key int64) int64 { return f(x.given(key)) })
	}
	return v
}

// lookupBase returns the value of x that a Lookup's first entry stands for.
func lookupBase(x *Value) int64 {
	if 0 <= x.Min && x.Min < kernel.LookupRow && x.Max <= math.MaxInt8 {
		return 0 // cheaper than subtracting
	}
	return x.Min
}

// What follows swaps operations for cheaper ones, once it is known what reads each value.

// lookUp works v out afresh from its key. It fits a byte, or with two lookups 15 bits.
func (g *Graph) lookUp(v *Value) *Value {
	if found := g.tabulate(v.table.key, v.given); found != nil {
		return found
	}
	low := g.tabulate(v.table.key, func(key int64) int64 { return v.given(key) & math.MaxInt8 })
	high := g.tabulate(v.table.key, func(key int64) int64 { return v.given(key) >> 7 })
	return g.Sum(g.Mul(high, g.Constant(1<<7)), low)
}

// lookUpCost returns the cost of lookUp, in the units of a node's cost.
func lookUpCost(v *Value) int {
	key := v.table.key
	once := 2 + int(key.Max-lookupBase(key))/kernel.LookupRow + int(key.lane)
	switch {
	case laneFor(v.Range) == kernel.Int8:
		return once + int(v.lane)
	case laneFor(Between(v.Min>>7, v.Max>>7)) == kernel.Int8:
		return 2*once + 8
	default:
		return math.MaxInt
	}
}

// cost returns a node's time, where an operation on two columns of bytes takes 1.
func (n *node) cost() int {
	if n.op == kernel.Lookup {
		return len(n.in)
	}
	return (len(n.in) + 1) / 2 * n.out[0].lane.Size()
}

// useTables replaces each chain of operations on one key with a lookup, where that is cheaper.
func (g *Graph) useTables() {
	old := g.nodes
	worthwhile, replaced := findChains(old, g.values), map[*Value]*Value{}
	if len(worthwhile) == 0 {
		return
	}
	g.nodes, g.made = nil, map[string][]*Value{} // nothing new may depend on a later node
	for _, n := range old {
		if len(n.out) == 1 && worthwhile[n.out[0]] {
			v := n.out[0]
			replaced[v] = g.stored(v.lane, g.lookUp(v))
			continue
		}
		for i, v := range n.in {
			if by := replaced[v]; by != nil {
				n.in[i] = by
			}
		}
		g.nodes = append(g.nodes, n)
	}
	g.prune()
}

// findChains returns the values for which a lookup costs less than the operations that only they need.
func findChains(nodes []*node, values int) map[*Value]bool {
	tabulated := func(n *node) bool { return n.effect == nil && n.out[0].table != nil }
	needed, worthwhile := make([]bool, values+1), map[*Value]bool{} // needed is by id
	need := func(n *node) {
		for _, v := range n.in {
			needed[v.id], needed[unconverted(v).id] = true, true
		}
	}
	for _, n := range nodes {
		if !tabulated(n) && !n.converts() {
			need(n)
		}
	}
	for _, n := range slices.Backward(nodes) {
		if !tabulated(n) || !needed[n.out[0].id] {
			continue
		}
		v := n.out[0]
		if limit := lookUpCost(v); limit < math.MaxInt && ownCost(v, needed, limit) > limit {
			worthwhile[v] = true
		} else {
			need(n)
		}
	}
	return worthwhile
}

func (n *node) converts() bool {
	return n.effect == nil && (n.op == kernel.Widen || n.op == kernel.Narrow)
}

// unconverted returns the value that v is a wider or narrower copy of, or else v.
func unconverted(v *Value) *Value {
	for !v.IsConstant() && v.node.converts() {
		v = v.node.in[0]
	}
	return v
}

// ownCost adds up, until it passes limit, the operations between v and its key that are not needed anyway.
func ownCost(v *Value, needed []bool, limit int) (cost int) {
	for chain, i := []*Value{v}, 0; i < len(chain) && cost <= limit; i++ {
		cost += chain[i].node.cost()
		for _, in := range chain[i].node.in {
			if !in.IsConstant() && !needed[in.id] && (in.table != nil || in.node.converts()) && !slices.Contains(chain, in) {
				chain = append(chain, in)
			}
		}
	}
	return cost
}

// fuseSums lets each sum do the lookups or the widening that only it reads, which saves storing them.
func (g *Graph) fuseSums() {
	old := g.nodes
	g.nodes = make([]*node, 0, len(old))
	for _, n := range old {
		if n.effect == nil && n.op == kernel.Add {
			g.fuseSum(n)
		}
		g.nodes = append(g.nodes, n)
	}
}

func (g *Graph) fuseSum(sum *node) {
	var pairs, others []*Value
	for i, term := range sum.in {
		switch {
		case term.uses == 1 && term.madeBy(kernel.Widen, 1) && len(sum.in) == 2:
			sum.op, sum.in = kernel.AddWiden, []*Value{sum.in[1-i], term.node.in[0]}
			return
		case term.uses == 1 && term.madeBy(kernel.Lookup, 2):
			pairs = append(pairs, term.node.in...)
		default:
			others = append(others, term)
		}
	}
	if len(others) == 0 {
		sum.op, sum.in = kernel.LookupSum, pairs
	} else if len(pairs) > 2 { // it wraps around, so its range does not matter
		sum.in = slices.Concat(others, g.operation(kernel.LookupSum, kernel.Int8, plan.Everything, pairs...))
	}
}
