package compile

import (
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/eval"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// dice is what a Chance rolls: the steps of a chunk, one step that takes entries from a pool, or the summary of a loop.
type dice struct {
	inputs  []*plan.Var
	steps   []plan.Step
	outputs []plan.Node // one for each of the point's Targets

	taking plan.Step
	loop   *Program // its Start has the inputs, and its End the outputs
}

// prepareDice returns the Vars that decide the outcomes.
func (m *Machine) prepareDice(s *stop, d *dice) []*plan.Var {
	if d.loop != nil {
		s.summariser = m.newSummariser(d.loop)
	}
	if d.taking == nil {
		s.keyVars, s.inputs = d.inputs, dist.NewTupleIndex(m.meter, len(d.inputs))
		return d.inputs
	}
	count, bag := taking(d.taking)
	s.count, s.pool, s.inputs = m.pure.Number(count), m.pure.Pool(bag), dist.NewTupleIndex(m.meter, 2)
	return readsOf(m.program.Plan, d.taking)
}

// outcomes returns the moves of a Chance, whose Values are for its Targets. They are worked out once for each different input.
func (m *Machine) outcomes(point *Point, f run.Frame) *model.Fan {
	s, d := &m.stops[point.Index], point.dice
	i, added := s.input(f)
	if !added && d.loop != nil {
		s.summariser.credit += s.summariser.saves[i]
	}
	if s.fans[i] != nil {
		return s.fans[i]
	}
	var found *dist.Dist
	switch {
	case d.taking != nil:
		found = m.take(d.taking, s.key[0], m.pools.Entries(s.key[1]))
	case d.loop != nil:
		found = s.summariser.outcomes(point, s.key)
	default:
		found = m.roll(d, s.key)
	}
	found = found.Reduced(m.meter)
	m.meter.Hold(found.Bytes())
	weights, values := found.Weights, found.Values[:found.Len()*len(point.Targets)]
	// An endless roll is followed only so far. One more move has the weight that the others leave.
	rest := new(big.Int)
	endless := found.Truncated && rest.Sub(found.Total, dist.SumOf(weights)).Sign() > 0
	if endless {
		weights, values = append(slices.Clip(weights), rest), slices.Concat(values, make([]int64, len(point.Targets)))
	}
	s.fans[i] = model.NewOdds(weights, found.Total)
	if s.fans[i].Values = values; endless {
		m.endless[s.fans[i]] = true
	}
	return s.fans[i]
}

// roll has the loop-free engine work out a chunk.
func (m *Machine) roll(d *dice, inputs []int64) *dist.Dist {
	if hands := m.plainThrow(d, inputs); hands != nil {
		return hands
	}
	p := &plan.Plan{Vars: m.program.Vars, Words: m.program.Plan.Words}
	at := plan.Operands(d.steps[len(d.steps)-1])[0].About().Span
	for i, v := range d.inputs {
		bind := &plan.Bind{Var: v, Value: constant(at, inputs[i])}
		if v.Pool {
			bind.Value = listOf(at, m.pools.Entries(inputs[i]))
		}
		p.Steps = append(p.Steps, bind)
	}
	for _, step := range d.steps { // the passes may have used one mention twice, which a plan must not
		p.Steps = append(p.Steps, substituted(step, func(x plan.Node) plan.Node {
			if v := plan.Reads(x); v != nil {
				return refLike(v, x)
			}
			return d.lumpedDie(x, inputs)
		}))
	}
	ask := &plan.Ask{Span: at}
	for _, output := range d.outputs {
		if hand, isPool := output.(plan.Pool); isPool {
			ask.Hand = hand
		} else {
			ask.Parts = append(ask.Parts, m.program.capped(output.(plan.Number)))
		}
	}
	if len(d.outputs) == 0 {
		ask.Value = constant(at, 0)
	}
	p.Steps = append(p.Steps, ask)
	found, multisets := eval.Joint(m.meter, p)
	if ask.Hand == nil {
		return found
	}
	hands := *found
	hands.Values = make([]int64, found.Len())
	for i, id := range found.Values {
		hand := multisets.Entries(id)
		m.meter.Spend(budget.OutcomeCost + 8*len(hand))
		hands.Values[i] = m.pools.Intern(hand)
	}
	return &hands
}

// capped returns a mention of a name, within its cap. A lottery ticket that is only compared then has three outcomes.
func (p *Program) capped(x plan.Number) plan.Number {
	limits, at := p.Cap(plan.Reads(x)), x.About().Span
	if limits.Min > x.About().Value.Min {
		x = binary(plan.Max, x, constant(at, limits.Min))
	}
	if limits.Max < x.About().Value.Max {
		x = binary(plan.Min, x, constant(at, limits.Max))
	}
	return x
}

// listOf returns the fixed pool of the entries.
func listOf(at syntax.Span, entries []int64) plan.Pool {
	var faces plan.Faces
	for entries = slices.Sorted(slices.Values(entries)); len(entries) > 0; {
		n := run.LeadingSet(entries)
		faces, entries = append(faces, plan.Run{Range: plan.Only(entries[0]), Weight: int64(n)}), entries[n:]
	}
	return plan.NewList(at, faces)
}
