package best

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
)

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
		origin := s.game.program.Origin(live)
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
