package best

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
)

// A strategy lets the evaluators follow a solved game.
type strategy struct {
	game    *Game
	solved  solved
	choices []reading // by choice
}

// A reading turns what an evaluator knows at a choice into a situation. It is empty if no trial comes there.
type reading struct {
	point *compile.Point
	vars  []*plan.Var // of the plan: one for each that is live
	parts []func(values []int64) int64
}

func newStrategy(g *Game, best solved) *strategy {
	s := &strategy{g, best, make([]reading, len(g.plan.Choices))}
	for _, p := range g.choices {
		r := &s.choices[p.Choose.Index]
		r.point = p
		for _, v := range p.Live {
			r.vars, r.parts = append(r.vars, g.Source(v)), append(r.parts, g.reader(v))
		}
	}
	return s
}

// reader returns how the register of v follows from the value of its Source.
func (g *Game) reader(v *plan.Var) func(values []int64) int64 {
	if v.Pool {
		return func(entries []int64) int64 { return g.poolID(v, entries) }
	}
	clamp, stat := g.clamp(v), g.Program.Origin(v)
	if stat == nil {
		return clamp
	}
	var arg int64
	if stat.Arg != nil {
		arg = stat.Arg.(*plan.Const).N
	}
	return func(entries []int64) int64 { return clamp([]int64{stat.Measure(entries, arg)}) }
}

// clamp returns what reader does for a number: it moves the number to within its caps.
func (g *Game) clamp(v *plan.Var) func(values []int64) int64 {
	limits := g.Program.Cap(v)
	return func(values []int64) int64 { return min(max(values[0], limits.Min), limits.Max) }
}

func (g *Game) poolID(v *plan.Var, entries []int64) int64 {
	key := append(make([]int64, 0, 16), entries...)
	if !g.ordered[v] {
		slices.Sort(key)
		slices.Reverse(key)
	}
	id, known := g.Pools.Find(key)
	if !known {
		panic(fmt.Sprintf("best: no way of playing gives %s = %v", v.Name, entries))
	}
	return id
}

func (s *strategy) Reads(choice *plan.Choose) []*plan.Var { return s.choices[choice.Index].vars }

func (s *strategy) Pick(choice *plan.Choose, values [][]int64, _ []int64) []int64 {
	r := &s.choices[choice.Index]
	live := r.state(values)
	take := s.solved.take(r.point, live)
	if choice.Var.Pool {
		return s.game.Pools.Entries(take)
	}
	return append(live[:0], take) // which saves a simulation one allocation
}

func (s *strategy) Rank(choice *plan.Choose, values [][]int64) []Option {
	r := &s.choices[choice.Index]
	return s.solved.rank(r.point, r.state(values))
}

func (r *reading) state(values [][]int64) []int64 {
	live := make([]int64, len(r.parts))
	for i, part := range r.parts {
		live[i] = part(values[i])
	}
	return live
}

// Narrow implements plan.Narrower.
func (s *strategy) Narrow(p *plan.Plan) *plan.Plan {
	narrow, narrowed := *p, &strategy{s.game, s.solved, slices.Clone(s.choices)}
	narrow.Vars, narrow.Loops, narrow.Strategy = slices.Clone(p.Vars), nil, narrowed
	var block func([]plan.Step) []plan.Step
	block = func(steps []plan.Step) (rebuilt []plan.Step) {
		for _, step := range steps {
			if choice, ok := step.(*plan.Choose); ok {
				rebuilt = append(rebuilt, narrowed.bindStatistics(&narrow, choice)...)
			}
			_, isBranch := step.(*plan.Branch)
			if _, isLoop := step.(*plan.Repeat); isLoop || isBranch {
				step = plan.Rebuild(step, func(x plan.Node) plan.Node { return x }, block)
			}
			rebuilt = append(rebuilt, step)
		}
		return rebuilt
	}
	if narrow.Steps = block(p.Steps); len(narrow.Vars) == len(p.Vars) {
		return p
	}
	plan.InspectSteps(narrow.Steps, func(item any) bool {
		if loop, ok := item.(*plan.Repeat); ok {
			narrow.Loops = append(narrow.Loops, loop)
		}
		return true
	})
	return &narrow
}

// bindStatistics returns steps that put the statistics which decide a choice in new Vars of p, and makes s read those.
func (s *strategy) bindStatistics(p *plan.Plan, choice *plan.Choose) (binds []plan.Step) {
	r := &s.choices[choice.Index]
	r.vars, r.parts = slices.Clone(r.vars), slices.Clone(r.parts)
	for i, source := range r.vars {
		live := r.point.Live[i]
		origin := s.game.Program.Origin(live)
		if origin == nil || !source.Pool {
			continue
		}
		// What is known of the pool where the statistic was written need not hold here.
		pool := &plan.PoolRef{Var: source, PoolFacts: plan.PoolFacts{
			Facts: plan.Facts{Span: origin.Span, Value: plan.Everything, Kind: source.Kind},
			Size:  plan.Range{Max: plan.MaxRolls}, Face: plan.Everything, Ordered: origin.Pool.AboutPool().Ordered,
		}}
		stat := *origin
		stat.Pool, stat.Value = pool, plan.Everything
		v := &plan.Var{Name: live.Name, Index: len(p.Vars), Span: live.Span, Kind: live.Kind, Hidden: true}
		p.Vars, binds = append(p.Vars, v), append(binds, &plan.Bind{Var: v, Value: &stat})
		r.vars[i], r.parts[i] = v, s.game.clamp(live)
	}
	return binds
}
