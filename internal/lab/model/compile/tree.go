package compile

import (
	"cmp"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// This file has what all the passes use to search, build and rewrite steps.

// is reports whether a step or a node has the type T.
func is[T any](item any) bool {
	_, ok := item.(T)
	return ok
}

// all returns the steps or nodes of type T among some items and inside them.
func all[T, Item any](items ...Item) (found []T) {
	for _, item := range items {
		plan.Inspect(item, func(item any) bool {
			if x, ok := item.(T); ok {
				found = append(found, x)
			}
			return true
		})
	}
	return found
}

// statements is all, but does not look inside expressions.
func statements[T plan.Step](steps []plan.Step) (found []T) {
	plan.EachStatement(steps, func(step plan.Step) {
		if x, ok := step.(T); ok {
			found = append(found, x)
		}
	})
	return found
}

// uses returns the Vars that some steps or nodes read and set, once for each time.
func uses[Item any](items ...Item) (reads, sets []*plan.Var) {
	for _, item := range all[any](items...) {
		if sets = append(sets, plan.Sets(item)...); plan.Reads(item) != nil {
			reads = append(reads, plan.Reads(item))
		}
	}
	return reads, sets
}

func every[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(x T) bool { return !test(x) })
}

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(x T) bool { return !keep(x) })
}

func isName(x plan.Pool) bool { return plan.Reads(x) != nil }

// rewritten returns steps in which each statement, however deep, gives way to what replace makes of it. Inner ones go first.
func rewritten(steps []plan.Step, replace func(plan.Step) []plan.Step) (result []plan.Step) {
	for _, step := range steps {
		result = append(result, replace(plan.Rebuild(step, same, func(block []plan.Step) []plan.Step { return rewritten(block, replace) }))...)
	}
	return result
}

// withOperands returns a copy of a step or a node, with replace applied to each outermost node inside it.
func withOperands[T any](item T, replace func(plan.Node) plan.Node) T {
	return plan.Rebuild(item, replace, func(steps []plan.Step) (rebuilt []plan.Step) {
		for _, step := range steps {
			rebuilt = append(rebuilt, withOperands(step, replace))
		}
		return rebuilt
	})
}

// substituted returns a copy of a step or a node, in which each node for which replace is not nil gives way to that.
func substituted[T any](item T, replace func(plan.Node) plan.Node) T {
	if x, isNode := any(item).(plan.Node); isNode {
		if other := replace(x); other != nil {
			return other.(T)
		}
	}
	return withOperands(item, func(x plan.Node) plan.Node { return substituted(x, replace) })
}

// withOwnNodes is substituted, but leaves the blocks of a statement as they are.
func withOwnNodes(step plan.Step, replace func(plan.Node) plan.Node) plan.Step {
	return plan.Rebuild(step, func(x plan.Node) plan.Node { return substituted(x, replace) }, slices.Clip)
}

func same(x plan.Node) plan.Node { return x }

// The facts of the nodes that the passes add are the widest, unless they are given.

func constant(at syntax.Span, n int64) plan.Number { return plan.NewConst(at, n) }

func ref(at syntax.Span, v *plan.Var) plan.Number {
	return &plan.Ref{Facts: plan.Facts{Span: at, Value: plan.Everything}, Var: v}
}

func poolRef(at syntax.Span, v *plan.Var) plan.Pool {
	facts := plan.PoolFacts{Facts: plan.Facts{Span: at, Value: plan.Everything}, Size: plan.Range{Max: plan.MaxRolls}, Face: plan.Everything}
	return &plan.PoolRef{PoolFacts: facts, Var: v}
}

// mentions returns a ref or a poolRef to each Var.
func mentions(vars []*plan.Var) (nodes []plan.Node) {
	for _, v := range vars {
		nodes = append(nodes, plan.Mention(v))
	}
	return nodes
}

// refLike returns a Ref or PoolRef to v, which holds a value of the node like.
func refLike(v *plan.Var, like plan.Node) plan.Node { return plan.NewRef(like.About().Span, v, like) }

func binary(op plan.Op, x, y plan.Number) plan.Number {
	node := &plan.Binary{Facts: plan.Facts{Span: y.About().Span}, Op: op, X: x, Y: y}
	a, b := x.About().Value, y.About().Value
	node.Value, node.MayFail = op.Bounds(a, b)
	if op == plan.Sub {
		b = negated(b)
	}
	if op == plan.Add || op == plan.Sub { // a sum that has no bound must not seem to get one back
		node.Value = plus(a, b)
	}
	node.Include(x)
	node.Include(y)
	return node
}

// offset returns x + n.
func offset(x plan.Number, n int64) plan.Number {
	return binary(plan.Add, x, constant(x.About().Span, n))
}

// combined returns x + y or x - y, where nil is 0.
func combined(op plan.Op, x, y plan.Number) plan.Number {
	switch {
	case y == nil:
		return x
	case x == nil && op == plan.Add:
		return y
	}
	return binary(op, cmp.Or(x, constant(y.About().Span, 0)), y)
}

// statOf returns the statistic like, read from another pool.
func statOf(like *plan.Stat, pool plan.Pool) *plan.Stat {
	stat := plan.NewStat(like.Span, like.Kind, pool, like.Arg)
	stat.Test, stat.Sizes, stat.Facts.Kind, stat.MayFail = like.Test, like.Sizes, like.Facts.Kind, like.MayFail || pool.About().MayFail
	return stat
}

// entry returns the pool of one number.
func entry(x plan.Number) plan.Pool { return plan.NewEntry(x.About().Span, x) }

// merged returns the entries of the parts, in no order.
func merged(at syntax.Span, parts ...plan.Pool) *plan.Merge {
	merge := &plan.Merge{PoolFacts: plan.PoolFacts{Facts: plan.Facts{Span: at}}, Parts: parts}
	merge.Derive()
	return merge
}

// listOf returns the fixed pool of the entries.
func listOf(at syntax.Span, entries []int64) plan.Pool {
	var faces plan.Faces
	for _, set := range bagOf(slices.Sorted(slices.Values(entries))) {
		faces = append(faces, plan.Run{Range: plan.Only(set.Face), Weight: set.Count})
	}
	return plan.NewList(at, faces)
}

func assign(v *plan.Var, value plan.Node) plan.Step { return &plan.Bind{Var: v, Value: value} }

// addTo returns v += x.
func addTo(v *plan.Var, x plan.Number) plan.Step {
	return assign(v, binary(plan.Add, ref(x.About().Span, v), x))
}

// addedTo returns the mention of x in x = x + a - b and the like, or nil if the step has another form.
func addedTo(bind *plan.Bind) plan.Node {
	for sum, ok := bind.Value.(*plan.Binary); ok && (sum.Op == plan.Add || sum.Op == plan.Sub); sum, ok = sum.X.(*plan.Binary) {
		if plan.Reads(sum.X) == bind.Var {
			return sum.X
		}
	}
	return nil
}

// additions returns, for each Var, the statements that add to it.
func additions(steps []plan.Step) map[*plan.Var][]*plan.Bind {
	found := map[*plan.Var][]*plan.Bind{}
	for _, bind := range statements[*plan.Bind](steps) {
		if addedTo(bind) != nil {
			found[bind.Var] = append(found[bind.Var], bind)
		}
	}
	return found
}

// appended returns what a step adds to its own pool if it is p = [p, more], and otherwise nil.
func appended(bind *plan.Bind) (more plan.Pool) {
	merge, ok := bind.Value.(*plan.Merge)
	if !ok {
		return nil
	}
	i := slices.IndexFunc(merge.Parts, func(part plan.Pool) bool { return plan.Reads(part) == bind.Var })
	if i < 0 {
		return nil
	}
	others := slices.Delete(slices.Clone(merge.Parts), i, i+1)
	if len(others) == 1 {
		return others[0]
	}
	return merged(merge.Span, others...)
}

// A varSet has a bit for each Var, by its Index. It never changes, and its zero value is empty.
type varSet struct{ bits big.Int }

func setOf(vars ...*plan.Var) (s varSet) {
	for _, v := range vars {
		s.bits.SetBit(&s.bits, v.Index, 1)
	}
	return s
}

func (s varSet) has(v *plan.Var) bool { return v != nil && s.bits.Bit(v.Index) == 1 }

func (s varSet) equals(t varSet) bool { return s.bits.Cmp(&t.bits) == 0 }

func (s varSet) union(t varSet) varSet { return varSet{*new(big.Int).Or(&s.bits, &t.bits)} }

func (s varSet) with(vars ...*plan.Var) varSet { return s.union(setOf(vars...)) }

func (s varSet) without(vars ...*plan.Var) varSet {
	t := setOf(vars...)
	return varSet{*t.bits.AndNot(&s.bits, &t.bits)}
}

// members returns the Vars of a set, in the order of their registers.
func (p *Program) members(s varSet) []*plan.Var { return filter(p.Vars[:s.bits.BitLen()], s.has) }

// settle calls round until that leaves a set as it was.
func settle(s *varSet, round func()) {
	for before, first := *s, true; first || !s.equals(before); first = false {
		before = *s
		round()
	}
}
