package compile

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
)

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
