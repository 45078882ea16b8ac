package compile

import "example.com/fluke/internal/lab/plan"

// Origin returns the statistic of a named pool that v holds in place of that pool, or nil.
// Its argument is a constant.
func (p *Program) Origin(v *plan.Var) *plan.Stat { return p.origins[v] }

// nameOf returns a statistic of a named pool as it is written, but by the pool's own name where a function calls it otherwise.
func nameOf(stat *plan.Stat) string {
	if plan.Reads(stat.Pool) == nil {
		return stat.Span.Short()
	}
	name, whole, mention := plan.Reads(stat.Pool).Name, stat.Span, stat.Pool.About().Span
	if stat.Kind == plan.Sum {
		return name
	}
	if mention.Start <= whole.Start || mention.End >= whole.End {
		return whole.Short()
	}
	before, after := whole, whole
	before.End, after.Start = mention.Start, mention.End
	return before.Short() + name + after.Short()
}
