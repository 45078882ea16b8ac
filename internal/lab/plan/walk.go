package plan

import (
	"fmt"
	"reflect"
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

// places appends the address of each field of item that holds a node or a block, in the order in which they are
// evaluated: a *Number, a *Pool, a *Node or a *[]Step. Every walk and every rewrite goes by this one list.
func places(list []any, item any) []any {
	switch x := item.(type) {
	case *Stop, *Const, *Ref, *Fail, *PoolRef, *List:
		return list
	case *Bind:
		return append(list, &x.Value)
	case *Until:
		return append(list, &x.Body, &x.Cond)
	case *Deal:
		return append(list, &x.Count, &x.Deck)
	case *Choose:
		return append(list, &x.Count, &x.From, &x.Where)
	case *Branch:
		return append(list, &x.Cond, &x.Then, &x.Else)
	case *Repeat:
		return append(list, &x.Count, &x.Until, &x.Body)
	case *Given:
		return append(list, &x.Cond)
	case *Ask:
		return addresses(append(list, &x.Value, &x.Hand), x.Parts)
	case *Unary:
		return append(list, &x.X)
	case *Binary:
		return append(list, &x.X, &x.Y)
	case *If:
		return append(list, &x.Cond, &x.Then, &x.Else)
	case *Stat:
		return append(list, &x.Pool, &x.Arg)
	case *Let:
		return append(list, &x.Steps, &x.Value)
	case *PoolLet:
		return append(list, &x.Steps, &x.Value)
	case *Dice:
		return append(list, &x.Count, &x.Sides)
	case *Draw:
		return append(list, &x.Count)
	case *Sample:
		return append(list, &x.Count, &x.Bag)
	case *Times:
		return append(list, &x.Count, &x.Body)
	case *Entry:
		return append(list, &x.X)
	case *Merge:
		return addresses(list, x.Parts)
	case *Keep:
		return append(list, &x.Pool, &x.Count)
	case *Interval:
		return append(list, &x.First, &x.Last)
	case *PoolIf:
		return append(list, &x.Cond, &x.Then, &x.Else)
	case *Each:
		return append(list, &x.Pool, &x.Other, &x.Body)
	case *Without:
		return append(list, &x.Pool, &x.Other)
	case *Common:
		return append(list, &x.Pool, &x.Other)
	}
	panic(fmt.Sprintf("plan: unknown step or node %T", item))
}

func addresses[T Node](list []any, nodes []T) []any {
	for i := range nodes {
		list = append(list, &nodes[i])
	}
	return list
}

// nodeAt returns the node in a place, or nil if it has none.
func nodeAt(place any) Node {
	switch place := place.(type) {
	case *Number:
		return *place
	case *Pool:
		return *place
	case *Node:
		return *place
	}
	return nil
}

func setNode(place any, n Node) {
	switch place := place.(type) {
	case *Number:
		*place = n.(Number)
	case *Pool:
		*place = n.(Pool)
	case *Node:
		*place = n
	}
}

// parts calls each for the steps and nodes directly inside item.
func parts(item any, each func(part any)) {
	for _, place := range places(make([]any, 0, 3), item) {
		if block, ok := place.(*[]Step); ok {
			for _, step := range *block {
				each(step)
			}
		} else if n := nodeAt(place); n != nil {
			each(n)
		}
	}
}

// Rebuild returns a copy of item, a Step or a Node, whose nodes are replaced by what node gives for them,
// and whose blocks by what block gives. It takes them in the order in which they are evaluated, and leaves the facts as they were.
// An item with nothing inside it is not copied.
func Rebuild[T any](item T, node func(Node) Node, block func([]Step) []Step) T {
	if len(places(make([]any, 0, 3), item)) == 0 {
		return item
	}
	fields := reflect.ValueOf(item).Elem()
	duplicate := reflect.New(fields.Type())
	duplicate.Elem().Set(fields)
	built := duplicate.Interface()
	switch x := built.(type) {
	case *Ask:
		x.Parts = slices.Clone(x.Parts)
	case *Merge:
		x.Parts = slices.Clone(x.Parts)
	}
	for _, place := range places(make([]any, 0, 3), built) {
		if steps, ok := place.(*[]Step); ok {
			*steps = block(*steps)
		} else if n := nodeAt(place); n != nil {
			setNode(place, node(n))
		}
	}
	return built.(T)
}
