package plan

import (
	"fmt"
	"slices"
)

// Inspect calls visit for item, a Step or a Node, and if visit returns true goes on
// to the steps and nodes inside it, in the order in which they are evaluated.
func Inspect(item any, visit func(item any) bool) {
	if visit(item) {
		parts(item, func(part any) { Inspect(part, visit) })
	}
}

// InspectSteps is Inspect for each of steps.
func InspectSteps(steps []Step, visit func(item any) bool) {
	for _, step := range steps {
		Inspect(step, visit)
	}
}

// Operands returns the nodes that a step works out itself, leaving out the steps inside it.
func Operands(step Step) (nodes []Node) {
	Inspect(step, func(item any) bool {
		if node, isNode := item.(Node); isNode {
			nodes = append(nodes, node)
		}
		return item == any(step)
	})
	return nodes
}

// EachStatement calls visit for the steps and those in their blocks, but not for any inside an expression.
func EachStatement(steps []Step, visit func(Step)) {
	InspectSteps(steps, func(item any) bool {
		step, isStep := item.(Step)
		if isStep {
			visit(step)
		}
		return isStep
	})
}

// Sets returns the Vars that item, a Step or a Node, sets itself, leaving out what is inside it.
func Sets(item any) []*Var {
	switch x := item.(type) {
	case *Bind:
		return []*Var{x.Var}
	case *Until:
		return []*Var{x.Var}
	case *Deal:
		return []*Var{x.Hand, x.Rest}
	case *Choose:
		if x.Option != nil {
			return []*Var{x.Var, x.Option}
		}
		return []*Var{x.Var}
	case *Repeat:
		if x.Count != nil {
			return []*Var{x.Pass, x.Passes}
		}
	case *Each:
		if x.Second == nil {
			return []*Var{x.First}
		}
		return []*Var{x.First, x.Second}
	}
	return nil
}

// Reads returns the Var that item reads, if it is a Ref or a PoolRef, and otherwise nil.
func Reads(item any) *Var {
	switch x := item.(type) {
	case *Ref:
		return x.Var
	case *PoolRef:
		return x.Var
	}
	return nil
}

// FreeVars returns the Vars that item, a Node or an Until, reads from outside itself, each once.
func FreeVars(item any) (free []*Var) {
	seen := map[*Var]bool{}
	Inspect(item, func(item any) bool {
		for _, v := range Sets(item) {
			seen[v] = true
		}
		if v := Reads(item); v != nil && !seen[v] {
			seen[v], free = true, append(free, v)
		}
		return true
	})
	return free
}

// Contains reports whether item, a Step or a Node, or anything inside it passes the test.
func Contains(item any, test func(item any) bool) (found bool) {
	Inspect(item, func(item any) bool {
		found = found || test(item)
		return !found
	})
	return found
}

// IsChoice reports whether item is a Choose.
func IsChoice(item any) bool {
	_, ok := item.(*Choose)
	return ok
}

// MayStop reports whether step may stop the loop that it stands in.
func MayStop(step Step) bool {
	if branch, ok := step.(*Branch); ok {
		return slices.ContainsFunc(branch.Then, MayStop) || slices.ContainsFunc(branch.Else, MayStop)
	}
	_, isStop := step.(*Stop)
	return isStop
}

// parts calls each for the steps and nodes directly inside item.
func parts(item any, each func(part any)) {
	nodes := func(nodes ...Node) {
		for _, node := range nodes {
			if node != nil {
				each(node)
			}
		}
	}
	steps := func(steps []Step) {
		for _, step := range steps {
			each(step)
		}
	}
	switch x := item.(type) {
	case *Stop, *Const, *Ref, *Fail, *PoolRef, *List:
	case *Bind:
		nodes(x.Value)
	case *Until:
		nodes(x.Body, x.Cond)
	case *Deal:
		nodes(x.Count, x.Deck)
	case *Choose:
		nodes(x.Count, x.From, x.Where)
	case *Branch:
		nodes(x.Cond)
		steps(x.Then)
		steps(x.Else)
	case *Repeat:
		nodes(x.Count, x.Until)
		steps(x.Body)
	case *Given:
		nodes(x.Cond)
	case *Ask:
		nodes(x.Value, x.Hand)
		for _, part := range x.Parts {
			each(part)
		}
	case *Unary:
		nodes(x.X)
	case *Binary:
		nodes(x.X, x.Y)
	case *If:
		nodes(x.Cond, x.Then, x.Else)
	case *Stat:
		nodes(x.Pool, x.Arg)
	case *Let:
		steps(x.Steps)
		nodes(x.Value)
	case *PoolLet:
		steps(x.Steps)
		nodes(x.Value)
	case *Dice:
		nodes(x.Count, x.Sides)
	case *Draw:
		nodes(x.Count)
	case *Sample:
		nodes(x.Count, x.Bag)
	case *Times:
		nodes(x.Count, x.Body)
	case *Entry:
		nodes(x.X)
	case *Merge:
		for _, part := range x.Parts {
			each(part)
		}
	case *Keep:
		nodes(x.Pool, x.Count)
	case *Interval:
		nodes(x.First, x.Last)
	case *PoolIf:
		nodes(x.Cond, x.Then, x.Else)
	case *Each:
		nodes(x.Pool, x.Other, x.Body)
	case *Without:
		nodes(x.Pool, x.Other)
	case *Common:
		nodes(x.Pool, x.Other)
	default:
		panic(fmt.Sprintf("plan: unknown step or node %T", item))
	}
}
