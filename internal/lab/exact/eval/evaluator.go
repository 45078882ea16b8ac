// Package eval works out the distribution of a lowered question.
//
// Independent parts are combined directly. A name that is used twice is conditioned on, and summed
// out after its last use (variable elimination). Queries go to the packages pool and sequence.
package eval

import (
	"fmt"
	"math/big"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/exact/pool"
	"example.com/fluke/internal/lab/plan"
)

// A Result is a question's distribution over all trials. Those that a given drops are missing from its weights.
type Result struct {
	Dist  *dist.Dist
	Hands *pool.Multisets // for a question about a hand, whose outcomes are IDs

	// The chances of being dropped by a given, and of passing them all. Kept is nil if there is none.
	Dropped, Kept *big.Rat
}

// Run works out a question, following endless rolls to the meter's depth.
func Run(m *budget.Meter, q lower.Question) Result {
	defer m.Scope()()
	v := &evaluator{meter: m, memos: map[any]*memo{}, dropped: new(big.Rat)}
	v.env = &pool.Env{Meter: m, Hands: pool.NewMultisets(m), Slots: make([]int64, q.Slots), Eval: v.eval, Value: v.value}
	d := v.eval(q.Root)
	return Result{Dist: d, Hands: v.env.Hands, Dropped: v.dropped, Kept: v.kept}
}

// Joint works out the last question of a loop-free plan, after searching the steps above it for faults.
// The result has a column for each part of the question, or one for the ID of its hand.
func Joint(m *budget.Meter, p *plan.Plan) (*dist.Dist, *pool.Multisets) {
	var result Result
	program := lower.Resolve(p)
	for _, task := range program.Tasks {
		result = Run(m, program.Lower(m, task))
	}
	return result.Dist, result.Hands
}

// An evaluator works out one question at one depth.
type evaluator struct {
	meter         *budget.Meter
	env           *pool.Env
	memos         map[any]*memo
	dropped, kept *big.Rat
}

// value returns the value of an expr that has no dice. It may still count as rolling,
// since the number in [t, x] is a source like any other.
func (v *evaluator) value(e *lower.Expr) int64 {
	if v.meter.Spend(8); e.Rolls {
		return v.eval(e).Values[0]
	}
	var n int64
	var err error
	switch e.Kind {
	case lower.ConstantExpr:
		n = e.N
	case lower.NameExpr:
		n = v.env.Slots[e.Slot]
	case lower.FailExpr:
		err = e.Node.(*plan.Fail).Err
	case lower.UnaryExpr:
		n, err = e.Node.(*plan.Unary).Apply(v.value(e.Args[0]))
	case lower.BinaryExpr:
		n, err = e.Node.(*plan.Binary).Apply(v.value(e.Args[0]), v.value(e.Args[1]))
	case lower.SumExpr:
		for i, arg := range e.Args {
			n += e.Signs[i] * v.value(arg)
		}
	case lower.IfExpr:
		n = v.value(e.Branch(v.value(e.Args[0])))
	case lower.AfterExpr:
		v.value(e.Args[0])
		n = v.value(e.Args[1])
	case lower.HandExpr:
		n = v.knownHand(e)
	case lower.ClosureExpr:
		n = v.value(e.Body)
	case lower.QueryExpr:
		n = v.query(e, 0).Values[0]
	case lower.BlockExpr:
		n = v.block(e).Values[0]
	default:
		panic(fmt.Sprintf("eval: unknown kind of expression %d", e.Kind))
	}
	budget.Must(err)
	return n
}

// eval returns the distribution of e, given the values now in its free slots.
func (v *evaluator) eval(e *lower.Expr) *dist.Dist {
	switch {
	case e.Kind == lower.ClosureExpr: // its free slots leave out those of its turn
		return v.eval(e.Body)
	case !e.Rolls && e.Kind != lower.BlockExpr && e.Kind != lower.QueryExpr:
		v.meter.Spend(budget.OutcomeCost)
		return dist.Certain(v.value(e))
	case e.Reused && e.Rolls:
		return v.remembered(e, v.gather(nil, e.Free), func() *dist.Dist { return v.roll(e) })
	default:
		return v.roll(e)
	}
}

func (v *evaluator) roll(e *lower.Expr) *dist.Dist {
	m := v.meter
	switch e.Kind {
	case lower.UnaryExpr:
		return v.eval(e.Args[0]).Relabel(m, func(x int64) int64 {
			n, err := e.Node.(*plan.Unary).Apply(x)
			budget.Must(err)
			return n
		})
	case lower.BinaryExpr:
		return dist.Combine(m, e.Node.(*plan.Binary), v.eval(e.Args[0]), v.eval(e.Args[1]))
	case lower.SumExpr:
		terms := make([]*dist.Dist, len(e.Args))
		for i, arg := range e.Args {
			terms[i] = v.eval(arg)
		}
		return dist.SignedSum(m, e.Node.About().Span, terms, e.Signs)
	case lower.IfExpr:
		return v.eval(e.Args[0]).Then(m, 1, func(cond []int64) *dist.Dist { return v.eval(e.Branch(cond[0])) })
	case lower.AfterExpr:
		v.eval(e.Args[0])
		return v.eval(e.Args[1])
	case lower.HandExpr:
		return v.rolledHand(e)
	case lower.QueryExpr:
		return v.query(e, 0)
	case lower.BlockExpr:
		return v.block(e)
	case lower.ConstantExpr, lower.NameExpr, lower.FailExpr, lower.ClosureExpr:
	}
	panic(fmt.Sprintf("eval: an expression of kind %d cannot roll", e.Kind))
}

func (v *evaluator) scatter(values []int64, slots []int) {
	for i, slot := range slots {
		v.env.Slots[slot] = values[i]
	}
}

func (v *evaluator) gather(values []int64, slots []int) []int64 {
	for _, slot := range slots {
		values = append(values, v.env.Slots[slot])
	}
	return values
}

// A memo is the distributions already worked out for one piece of work, by its inputs.
type memo struct {
	inputs  *dist.TupleIndex
	results []*dist.Dist
}

// remembered calls compute only the first time that the work has these inputs.
func (v *evaluator) remembered(work any, inputs []int64, compute func() *dist.Dist) *dist.Dist {
	v.meter.Spend(2*budget.LookupCost + 2*len(inputs))
	known := v.memos[work]
	if known == nil {
		known = &memo{inputs: dist.NewTupleIndex(v.meter, len(inputs))}
		v.memos[work] = known
	}
	i, added := known.inputs.Put(inputs)
	if added {
		known.results = append(known.results, compute())
		if i > 0 { // a first result is often the very one that the work around it remembers
			v.meter.Hold(known.results[i].Bytes())
		}
	}
	return known.results[i]
}
