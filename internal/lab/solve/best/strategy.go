package best

import (
	"fmt"
	"iter"
	"slices"

	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
)

// A solved game is a listed or a staged one. Its methods take the point of a
// choice, and the values of the Vars that are live there. Goroutines may share it.
type solved interface {
	// take returns what best play puts in the register of the choice.
	take(p *compile.Point, live []int64) int64

	// rank is Strategy.Rank.
	rank(p *compile.Point, live []int64) []Option

	// followed returns about how many moves best play can come to.
	followed() int

	// bytes returns about how much memory it holds.
	bytes() int

	// situations returns how many states p has, and whether some have several best options.
	situations(p *compile.Point) (count int64, ties bool)

	// rows lists those states. A row is good until the next. They come in the same order on every run.
	// If ordered, that is one which suits a reader, and they have their values. It must not be called before followed.
	rows(p *compile.Point, ordered bool) iter.Seq[*row]
}

// A row is one state of a choice.
type row struct {
	live    []int64
	best    []int64 // the option that is taken, and then any that are as good
	options int     // how many there are in all
	value   float64
	visits  float32 // about how often best play comes there, where that is known
}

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

// following returns the plan that follows a solved game. Where a choice rests only on
// a statistic of a pool, a step of its own works that out, so that an evaluator need not keep the pool.
func (g *Game) following(best solved) *plan.Plan {
	s := &strategy{g, best, make([]reading, len(g.plan.Choices))}
	p, binds := g.plan.Following(s), map[plan.Step][]plan.Step{}
	p.Vars = slices.Clone(p.Vars)
	for _, point := range g.choices {
		r, choice := &s.choices[point.Choose.Index], p.Choices[point.Choose.Index]
		r.point = point
		for _, v := range point.Live {
			source, part := v, g.reader(v)
			if origin := g.Program.Origin(v); origin != nil {
				// What is known of the pool where the statistic was written need not hold here.
				stat, pool := *origin, plan.Mention(g.Source(v)).(*plan.PoolRef)
				stat.Pool, stat.Value, pool.Ordered = pool, plan.Everything, origin.Pool.AboutPool().Ordered
				source, part = &plan.Var{Name: v.Name, Index: len(p.Vars), Span: v.Span, Kind: v.Kind, Hidden: true}, g.clamp(v)
				p.Vars, binds[choice] = append(p.Vars, source), append(binds[choice], &plan.Bind{Var: source, Value: &stat})
			}
			r.vars, r.parts = append(r.vars, source), append(r.parts, part)
		}
	}
	if len(binds) == 0 {
		return g.plan.Following(s)
	}
	var block func([]plan.Step) []plan.Step
	block = func(steps []plan.Step) (rebuilt []plan.Step) {
		for _, step := range steps {
			_, isBranch := step.(*plan.Branch)
			if _, isLoop := step.(*plan.Repeat); isLoop || isBranch {
				step = plan.Rebuild(step, func(x plan.Node) plan.Node { return x }, block)
			}
			rebuilt = append(append(rebuilt, binds[step]...), step)
		}
		return rebuilt
	}
	p.SetSteps(block(p.Steps))
	return p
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
