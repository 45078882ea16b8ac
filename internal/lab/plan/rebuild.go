package plan

import "fmt"

// Rebuild returns a copy of item, a Step or a Node, whose nodes are replaced by what node gives for them,
// and whose blocks by what block gives. It takes them in the order in which they are evaluated, and leaves the facts as they were.
func Rebuild[T any](item T, node func(Node) Node, block func([]Step) []Step) T {
	numbers := func(places ...*Number) {
		for _, place := range places {
			if *place != nil {
				*place = node(*place).(Number)
			}
		}
	}
	pools := func(places ...*Pool) {
		for _, place := range places {
			if *place != nil {
				*place = node(*place).(Pool)
			}
		}
	}
	var built any
	switch x := any(item).(type) {
	case *Stop, *Const, *Ref, *Fail, *PoolRef, *List:
		return item
	case *Bind:
		x = copyOf(x, &built)
		x.Value = node(x.Value)
	case *Until:
		x = copyOf(x, &built)
		numbers(&x.Body, &x.Cond)
	case *Deal:
		x = copyOf(x, &built)
		numbers(&x.Count)
		pools(&x.Deck)
	case *Choose:
		x = copyOf(x, &built)
		numbers(&x.Count)
		pools(&x.From)
		numbers(&x.Where)
	case *Branch:
		x = copyOf(x, &built)
		numbers(&x.Cond)
		x.Then, x.Else = block(x.Then), block(x.Else)
	case *Repeat:
		x = copyOf(x, &built)
		numbers(&x.Count, &x.Until)
		x.Body = block(x.Body)
	case *Given:
		numbers(&copyOf(x, &built).Cond)
	case *Ask:
		x = copyOf(x, &built)
		numbers(&x.Value)
		pools(&x.Hand)
		x.Parts = append([]Number(nil), x.Parts...)
		for i := range x.Parts {
			numbers(&x.Parts[i])
		}
	case *Unary:
		numbers(&copyOf(x, &built).X)
	case *Binary:
		x = copyOf(x, &built)
		numbers(&x.X, &x.Y)
	case *If:
		x = copyOf(x, &built)
		numbers(&x.Cond, &x.Then, &x.Else)
	case *Stat:
		x = copyOf(x, &built)
		pools(&x.Pool)
		numbers(&x.Arg)
	case *Let:
		x = copyOf(x, &built)
		x.Steps = block(x.Steps)
		numbers(&x.Value)
	case *PoolLet:
		x = copyOf(x, &built)
		x.Steps = block(x.Steps)
		pools(&x.Value)
	case *Dice:
		x = copyOf(x, &built)
		numbers(&x.Count, &x.Sides)
	case *Draw:
		numbers(&copyOf(x, &built).Count)
	case *Sample:
		x = copyOf(x, &built)
		numbers(&x.Count)
		pools(&x.Bag)
	case *Times:
		x = copyOf(x, &built)
		numbers(&x.Count, &x.Body)
	case *Entry:
		numbers(&copyOf(x, &built).X)
	case *Merge:
		x = copyOf(x, &built)
		x.Parts = append([]Pool(nil), x.Parts...)
		for i := range x.Parts {
			pools(&x.Parts[i])
		}
	case *Keep:
		x = copyOf(x, &built)
		pools(&x.Pool)
		numbers(&x.Count)
	case *Interval:
		x = copyOf(x, &built)
		numbers(&x.First, &x.Last)
	case *PoolIf:
		x = copyOf(x, &built)
		numbers(&x.Cond)
		pools(&x.Then, &x.Else)
	case *Each:
		x = copyOf(x, &built)
		pools(&x.Pool, &x.Other, &x.Body)
	case *Without:
		x = copyOf(x, &built)
		pools(&x.Pool, &x.Other)
	case *Common:
		x = copyOf(x, &built)
		pools(&x.Pool, &x.Other)
	default:
		panic(fmt.Sprintf("plan: unknown step or node %T", item))
	}
	return built.(T)
}

// copyOf returns a shallow copy of x, and also stores it in built.
func copyOf[T any](x *T, built *any) *T {
	duplicate := *x
	*built = &duplicate
	return &duplicate
}

// SetSteps gives a copy of a plan other steps, and notes their loops.
func (p *Plan) SetSteps(steps []Step) {
	p.Steps, p.Loops = steps, nil
	EachStatement(steps, func(step Step) {
		if loop, ok := step.(*Repeat); ok {
			p.Loops = append(p.Loops, loop)
		}
	})
}

// Mention returns a node that reads v, of whose value nothing is known.
func Mention(v *Var) Node {
	facts := Facts{Span: v.Span, Value: Everything, Kind: v.Kind}
	if v.Pool {
		return &PoolRef{PoolFacts: PoolFacts{Facts: facts, Size: Range{Max: MaxRolls}, Face: Everything}, Var: v}
	}
	return &Ref{Facts: facts, Var: v}
}
