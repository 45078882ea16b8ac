package best

import (
	"fmt"
	"math/big"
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
	for _, p := range g.choices {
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
		return s.game.pools.Entries(take)
	}
	return append(live[:0], take) // which saves a simulation one allocation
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

// An Option is one thing that a chooser may take.
type Option struct {
	Take []int64 // as plan.Strategy's Pick returns it

	// Value is the chance or mean of the whole goal, with all that has been scored so far, if best play follows.
	Value float64
	Exact *big.Rat // Value as a fraction, or nil if that is not known

	Best    bool    // no option is better for the chooser
	Taken   bool    // Strategy takes it, or where it draws lots is likeliest to; just one option is
	Share   float64 // how often Strategy takes it
	Endless bool    // the game may never end after it, so it has no Value
}

// A Coach values the options of a choice, after any way of playing, however bad.
type Coach interface {
	// Reads returns the Vars of the plan whose values Options needs: those that decide the choice, and the scores so far.
	Reads(choice *plan.Choose) []*plan.Var

	// Options returns every legal option, with the fewest entries first and then the lowest.
	// It takes a value for each Var of Reads, as plan.Strategy's Pick does.
	Options(choice *plan.Choose, values [][]int64) []Option
}

type coach struct{ strategy *strategy }

func (s coach) Reads(choice *plan.Choose) []*plan.Var {
	reads := slices.Clone(s.strategy.Reads(choice))
	counters, _ := s.strategy.game.program.Counters(choice)
	for _, v := range counters {
		source, _ := s.strategy.game.reader(v)
		reads = append(reads, source)
	}
	return reads
}

func (s coach) Options(choice *plan.Choose, values [][]int64) []Option {
	g, r := s.strategy.game, &s.strategy.choices[choice.Index]
	live, scored := r.state(values), new(big.Rat)
	counters, factors := g.program.Counters(choice)
	for i, v := range counters {
		_, part := g.reader(v)
		term := big.NewRat(part(values[len(live)+i]), 1)
		scored.Add(scored, term.Mul(term, big.NewRat(factors[i], 1)))
	}
	soFar, _ := scored.Float64()

	var options []Option
	taken := s.strategy.solved.take(r.point, live)
	for _, o := range s.strategy.solved.rank(r.point, live) {
		option := Option{Take: g.entries(choice.Var, o.take), Best: o.best, Taken: o.take == taken, Endless: o.endless}
		if option.Share = float64(plan.OneIf(option.Taken)); !o.endless {
			option.Value = g.signed(soFar + o.worth)
			if o.exact != nil {
				option.Exact = g.signedFraction(new(big.Rat).Add(scored, o.exact))
			}
		}
		options = append(options, option)
	}
	return options
}
