package best

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
)

// A strategy lets the evaluators follow a solved game.
type strategy struct {
	game    *game
	solved  solved
	choices []reading // by choice
}

// A reading turns what an evaluator knows at a choice into a situation. It is empty if no trial comes there.
type reading struct {
	point *compile.Point
	vars  []*plan.Var // of the plan: one for each that is live
	parts []func(values []int64) int64
}

func newStrategy(g *game, best solved) *strategy {
	s := &strategy{g, best, make([]reading, len(g.plan.Choices))}
	for _, p := range g.program.Points {
		if p.Kind != compile.Choice {
			continue
		}
		r := &s.choices[p.Choose.Index]
		r.point = p
		for _, v := range p.Live {
			source, part := g.reader(v)
			r.vars, r.parts = append(r.vars, source), append(r.parts, part)
		}
	}
	return s
}

// reader returns the Var of the plan that decides the register of v, and how it does.
func (g *game) reader(v *plan.Var) (*plan.Var, func(values []int64) int64) {
	if v.Pool {
		return v, func(entries []int64) int64 { return g.poolID(v, entries) }
	}
	clamp, stat := g.clamp(v), g.program.Origin(v)
	if stat == nil {
		return v, clamp
	}
	var arg int64
	if stat.Arg != nil {
		arg = stat.Arg.(*plan.Const).N
	}
	return plan.Reads(stat.Pool), func(entries []int64) int64 { return clamp([]int64{stat.Measure(entries, arg)}) }
}

// clamp returns what reader does for a number: it moves the number to within its caps.
func (g *game) clamp(v *plan.Var) func(values []int64) int64 {
	limits := g.program.Cap(v)
	return func(values []int64) int64 { return min(max(values[0], limits.Min), limits.Max) }
}

func (g *game) poolID(v *plan.Var, entries []int64) int64 {
	key := append(make([]int64, 0, 16), entries...)
	if !g.ordered[v] {
		slices.Sort(key)
		slices.Reverse(key)
	}
	id, known := g.pools.Find(key)
	if !known {
		panic(fmt.Sprintf("play: no way of playing gives %s = %v", v.Name, entries))
	}
	return id
}

func (s *strategy) Reads(choice *plan.Choose) []*plan.Var { return s.choices[choice.Index].vars }

func (s *strategy) Pick(choice *plan.Choose, values [][]int64, _ []int64) []int64 {
	r := &s.choices[choice.Index]
	live := make([]int64, len(r.parts))
	for i, part := range r.parts {
		live[i] = part(values[i])
	}
	return s.game.entries(choice.Var, s.solved.take(r.point, live))
}
