package compile

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// These make the nodes and steps that the passes add. Their facts are the widest unless they are given.

func constant(at syntax.Span, n int64) plan.Number { return plan.NewConst(at, n) }

func ref(at syntax.Span, v *plan.Var) plan.Number {
	return &plan.Ref{Facts: plan.Facts{Span: at, Value: plan.Everything}, Var: v}
}

// refLike returns a Ref or PoolRef to v, which holds a value of the node like.
func refLike(v *plan.Var, like plan.Node) plan.Node {
	return plan.NewRef(like.About().Span, v, like)
}

func binary(op plan.Op, x, y plan.Number) plan.Number {
	facts := plan.Facts{Span: y.About().Span, Value: plan.Everything, Rolls: plus(x.About().Rolls, y.About().Rolls)}
	switch {
	case op.Compares():
		facts.Value = plan.Range{Max: 1}
	case op == plan.Add:
		facts.Value = plus(x.About().Value, y.About().Value)
	case op == plan.Sub:
		facts.Value = plus(x.About().Value, negated(y.About().Value))
	}
	facts.MayFail = x.About().MayFail || y.About().MayFail || !bounded(facts.Value)
	return &plan.Binary{Facts: facts, Op: op, X: x, Y: y}
}

func ifElse(cond, then, otherwise plan.Number) plan.Number {
	facts := plan.Facts{Span: cond.About().Span, Value: then.About().Value.Union(otherwise.About().Value)}
	return &plan.If{Facts: facts, Cond: cond, Then: then, Else: otherwise}
}

// addTo returns v += x.
func addTo(v *plan.Var, x plan.Number) plan.Step {
	return &plan.Bind{Var: v, Value: binary(plan.Add, ref(x.About().Span, v), x)}
}

// statOf returns the statistic like, read from another pool.
func statOf(like *plan.Stat, pool plan.Pool) *plan.Stat {
	stat, arg := *like, plan.Range{}
	if stat.Arg != nil {
		arg = stat.Arg.About().Value
	}
	stat.Pool, stat.Value = pool, stat.Kind.Bounds(pool.AboutPool(), arg)
	stat.Rolls, stat.MayFail = pool.About().Rolls, like.MayFail || pool.About().MayFail
	return &stat
}

// entry returns the pool of one number.
func entry(x plan.Number) plan.Pool { return plan.NewEntry(x.About().Span, x) }

// merged returns the entries of the parts, in their order if ordered is set.
func merged(at syntax.Span, ordered bool, parts ...plan.Pool) plan.Pool {
	merge := &plan.Merge{PoolFacts: plan.PoolFacts{Facts: plan.Facts{Span: at}, Ordered: ordered}, Parts: parts}
	for i, part := range parts {
		about := part.AboutPool()
		if i == 0 {
			merge.Face = about.Face
		}
		merge.Value, merge.Rolls = plus(merge.Value, about.Value), plus(merge.Rolls, about.Rolls)
		merge.Size, merge.Face = plus(merge.Size, about.Size), merge.Face.Union(about.Face)
		merge.MayFail = merge.MayFail || about.MayFail
	}
	return merge
}

// anyPool returns a PoolRef to v, of whose entries nothing is known.
func anyPool(at syntax.Span, v *plan.Var) plan.Pool {
	facts := plan.PoolFacts{Facts: plan.Facts{Span: at, Value: plan.Everything}, Size: plan.Range{Max: plan.MaxRolls}, Face: plan.Everything}
	return &plan.PoolRef{PoolFacts: facts, Var: v}
}

// withOperands returns a copy of a step or a node, with replace applied to each node directly inside it.
func withOperands[T any](item T, replace func(plan.Node) plan.Node) T {
	return plan.Rebuild(item, replace, slices.Clone)
}

// substituted returns a copy of a step or a node, in which each node for which replace is not nil gives way to that.
func substituted[T any](item T, replace func(plan.Node) plan.Node) T {
	var node func(plan.Node) plan.Node
	var steps func([]plan.Step) []plan.Step
	node = func(x plan.Node) plan.Node {
		if other := replace(x); other != nil {
			return other
		}
		return plan.Rebuild(x, node, steps)
	}
	steps = func(old []plan.Step) (rebuilt []plan.Step) {
		for _, step := range old {
			rebuilt = append(rebuilt, plan.Rebuild(step, node, steps))
		}
		return rebuilt
	}
	if x, isNode := any(item).(plan.Node); isNode {
		return node(x).(T)
	}
	return plan.Rebuild(item, node, steps)
}

func same(x plan.Node) plan.Node { return x }

// listOf returns the fixed pool of the entries.
func listOf(at syntax.Span, entries []int64) plan.Pool {
	var faces plan.Faces
	for _, set := range bagOf(slices.Sorted(slices.Values(entries))) {
		faces = append(faces, plan.Run{Range: plan.Only(set.Face), Weight: set.Count})
	}
	return plan.NewList(at, faces)
}
