// Package eval works out the distribution of a lowered question.
//
// Independent parts are combined directly. A name that is used twice is conditioned on, and summed
// out after its last use (variable elimination). Queries go to the packages pool and sequence.
package eval

import (
	"fmt"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/exact/pool"
	"example.com/fluke/internal/lab/exact/sequence"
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

// block takes the steps in order, carrying the joint distribution of the live slots.
// Cases that differ only in slots that are no longer needed become one.
func (v *evaluator) block(e *lower.Expr) *dist.Dist {
	if !e.Rolls {
		for _, step := range e.Steps {
			if len(step.Slots) == 1 {
				v.env.Slots[step.Slots[0]] = v.value(step.Value)
			} else {
				v.scatter(v.eval(step.Value).Values, step.Slots)
			}
		}
		return dist.Certain(v.gather(nil, e.Steps[len(e.Steps)-1].Live)...)
	}
	cases, live := dist.Certain(), []int(nil)
	for _, step := range e.Steps {
		cases, live = v.step(cases, live, step), step.Live
		if step.Given != nil {
			cases = v.keepGiven(cases, slices.Index(live, step.Slots[0]), step.Given)
		}
	}
	return cases
}

// step turns cases over the live slots into cases over those that are live after the step.
func (v *evaluator) step(cases *dist.Dist, live []int, step *lower.Binding) *dist.Dist {
	if len(live) == 0 && cases.IsCertain() && slices.Equal(step.Live, step.Slots) {
		return v.eval(step.Value)
	}
	v.meter.Hold(cases.Bytes())
	defer v.meter.Free(cases.Bytes())
	mix := dist.NewMixture(v.meter, len(step.Live))
	var next []int64
	for i, weight := range cases.Weights {
		v.scatter(cases.Outcome(i), live)
		if !step.Value.Rolls && len(step.Slots) == 1 {
			v.env.Slots[step.Slots[0]] = v.value(step.Value)
			next = v.gather(next[:0], step.Live)
			mix.Add(next, weight, dist.One)
			continue
		}
		d := v.eval(step.Value)
		scale := v.meter.Times(weight, mix.Over(d.Total))
		mix.Truncated = mix.Truncated || d.Truncated
		for j, w := range d.Weights {
			v.scatter(d.Outcome(j), step.Slots)
			next = v.gather(next[:0], step.Live)
			mix.Add(next, w, scale)
		}
	}
	return mix.Finish(cases.Total, cases.Truncated)
}

// keepGiven drops the cases that have 0 in the given column. Their weight stays in the denominator.
func (v *evaluator) keepGiven(cases *dist.Dist, column int, given *plan.Given) *dist.Dist {
	kept := cases.Filter(v.meter, func(outcome []int64) bool { return outcome[column] != 0 })
	switch {
	case kept.Len() == 0 && !kept.Truncated:
		budget.Must(given.NeverHolds())
	case kept.Len() == 0 && v.meter.Depth == budget.LastDepth:
		budget.Must(given.NeverFoundToHold())
	}
	v.meter.Spend(3, budget.GCDCost(cases.Total, cases.Total))
	weight := dist.SumOf(kept.Weights)
	v.kept = new(big.Rat).SetFrac(weight, cases.Total)
	v.dropped.Add(v.dropped, new(big.Rat).SetFrac(weight.Sub(dist.SumOf(cases.Weights), weight), cases.Total))
	return kept
}

// query returns the joint distribution of e's statistics. It conditions on the params
// from number next on, so that the pools are rolled with all of them fixed.
func (v *evaluator) query(e *lower.Expr, next int) *dist.Dist {
	q := e.Query
	for ; next < len(q.Params); next++ {
		p := q.Params[next]
		switch {
		case p.Guess != nil:
			return v.guess(e, next)
		case p.Expr.Rolls:
			return v.eval(p.Expr).Then(v.meter, len(q.Stats), func(value []int64) *dist.Dist {
				p.N = value[0]
				return v.query(e, next+1)
			})
		}
		p.N = v.value(p.Expr)
	}
	if len(q.Params) == 0 {
		return v.read(q)
	}
	// Many values of the free slots may lead to the same params.
	var inputs []int64
	for _, p := range q.Params {
		if inputs = append(inputs, p.N); p.Fills {
			v.env.Slots[p.Expr.Slot] = p.N
		}
	}
	for _, body := range q.Bodies {
		inputs = v.gather(inputs, body.Free)
	}
	return v.remembered(q, inputs, func() *dist.Dist { return v.read(q) })
}

// guess tries each value of a param that depends on its own query. Every roll proves
// exactly one guess right, so those outcomes together make the whole distribution.
func (v *evaluator) guess(e *lower.Expr, next int) *dist.Dist {
	q := e.Query
	p, mix := q.Params[next], dist.NewMixture(v.meter, len(q.Stats))
	for i := range p.Guess.Max - p.Guess.Min + 1 {
		p.N = p.Guess.Min + i
		mix.AddAll(v.query(e, next+1).Filter(v.meter, func(outcome []int64) bool {
			for i, stat := range q.Stats {
				v.env.Slots[stat.Slot] = outcome[i]
			}
			return v.value(p.Expr) == p.N
		}), dist.One)
	}
	return mix.Finish(dist.One, false)
}

func (v *evaluator) read(q *lower.Query) *dist.Dist {
	if !q.NeedsOrder() {
		return pool.Read(v.env, q)
	}
	defer v.meter.Scope()()
	pool.NewFold(v.env, q.Sources, q.Stats) // this vets the keeps, even where nothing reads them
	switch src := q.Sources[0]; {
	case src.IsOff():
		return dist.Certain(make([]int64, len(q.Stats))...)
	case src.Kind == lower.LoopSource:
		return sequence.Until(v.env, src, q.Stats)
	default:
		return sequence.InOrder(v.env, src, q.Stats)
	}
}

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
