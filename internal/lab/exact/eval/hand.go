package eval

import (
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/exact/pool"
	"example.com/fluke/internal/lab/plan"
)

// knownHand returns the ID of a HandExpr that rolls nothing.
func (v *evaluator) knownHand(e *lower.Expr) int64 {
	if list, ok := e.Node.(*plan.List); ok {
		return v.remembered(e.Node, nil, func() *dist.Dist { return dist.Certain(v.handOfFaces(list.Faces)) }).Values[0]
	}
	args := make([]int64, 0, 2)
	for _, arg := range e.Args {
		args = append(args, v.value(arg))
	}
	return v.makeHand(e.Node, args)
}

func (v *evaluator) rolledHand(e *lower.Expr) *dist.Dist {
	args := dist.Certain()
	for i, arg := range e.Args {
		args = dist.Pair(v.meter, args, v.eval(arg), i+1, func(a, b []int64) []int64 { return slices.Concat(a, b) })
	}
	return args.Map(v.meter, 1, func(args []int64) []int64 { return []int64{v.makeHand(e.Node, args)} })
}

// makeHand returns the ID of what an Entry or an Interval makes of numbers, or a Merge makes of hands.
func (v *evaluator) makeHand(node plan.Node, args []int64) (id int64) {
	hands := v.env.Hands
	if _, ok := node.(*plan.Entry); ok {
		return hands.Add(0, pool.Set{Face: args[0], Count: 1})
	}
	if interval, ok := node.(*plan.Interval); ok {
		if budget.Must(interval.CheckEnds(args[0], args[1])); args[0] > args[1] {
			return 0
		}
		return v.handOfFaces(plan.Uniform(plan.Range{Min: args[0], Max: args[1]}))
	}
	for _, part := range args {
		for _, set := range hands.Sets(part) {
			id = hands.Add(id, set)
		}
	}
	return id
}

func (v *evaluator) handOfFaces(faces plan.Faces) int64 {
	var sets []pool.Set
	for face, copies := range faces.All() {
		sets = append(sets, pool.Set{Face: face, Count: copies})
	}
	return v.env.Hands.ID(sets)
}
