package compile

import (
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// A Machine runs a program from one point to the next. It is for one goroutine.
// Faults and the end of the budget unwind through run.Check and dist.Must.
type Machine struct {
	// Heads makes every pass stop at its Head. Otherwise a pass stops there only
	// after very many with no roll, so that a loop with no dice still has situations.
	Heads bool

	program *Program
	meter   *dist.Meter
	pools   *run.Pools
	calc    *run.Compiler
	stops   []stop // by point
	steps   int    // that the meter is yet to be told of
}

// code is a compiled block.
type code struct {
	run             func(run.Frame) // may be nil
	cond            func(run.Frame) int64
	next, otherwise *code
	point           *Point
	cost            int
}

// A stop is what a machine keeps for one point.
type stop struct {
	resume *code
	clamps []clamp

	count, pool func(run.Frame) int64 // of a choice, or of taking entries from a pool
	inputs      *dist.TupleIndex
	key         []int64
	outcomes    []*Outcomes // by input
}

type clamp struct {
	register int
	limits   plan.Range
}

// NewMachine returns a machine whose frames hold IDs from pools. The caller counts their memory.
func (p *Program) NewMachine(meter *dist.Meter, pools *run.Pools) *Machine {
	m := &Machine{Heads: p.heads, program: p, meter: meter, pools: pools, calc: run.NewCompiler(pools), stops: make([]stop, len(p.Points))}
	codes := make([]code, len(p.blocks))
	link := func(b *block) *code {
		for b != nil && b.next != nil && len(b.items()) == 0 { // it only jumps; every cycle has a Head
			b = b.next
		}
		if b == nil {
			return nil
		}
		return &codes[b.index]
	}
	for i, b := range p.blocks {
		codes[i] = code{run: m.compile(b), next: link(b.next), otherwise: link(b.otherwise), point: b.point, cost: cost(b)}
		if b.cond != nil {
			codes[i].cond = m.calc.Number(b.cond)
		}
	}
	for i, point := range p.Points {
		s := &m.stops[i]
		s.resume = link(point.resume)
		for _, v := range point.Live {
			if limits, capped := p.caps[v]; capped {
				s.clamps = append(s.clamps, clamp{v.Index, limits})
			}
		}
		if point.offer != nil {
			s.count, s.pool = m.count(point.offer), m.calc.Pool(point.offer.From)
		}
		if point.dice != nil {
			m.prepare(s, point.dice)
		}
	}
	return m
}

// cost estimates the steps to run a block. The work on pools is counted apart, as it is done.
func cost(b *block) int {
	const remembered = 16
	steps := 2
	for _, item := range b.items() {
		plan.Inspect(item, func(item any) bool {
			switch item.(type) {
			case *plan.If, *plan.Let, *plan.Stat, plan.Pool: // most of it is skipped or remembered
				steps += remembered
				return false
			}
			steps += 2
			return true
		})
	}
	return steps
}

func (m *Machine) compile(b *block) func(run.Frame) {
	if len(b.steps) == 0 && b.choice == nil {
		return nil
	}
	steps := m.calc.Steps(b.steps)
	switch {
	case b.count != nil:
		return func(f run.Frame) {
			steps(f)
			run.Check(plan.CheckCount(b.count.Count, f[b.count.Passes.Index]))
		}
	case b.choice != nil:
		choose := m.follower(b.choice)
		return func(f run.Frame) {
			steps(f)
			choose(f)
		}
	}
	return steps
}

// count compiles how many entries a choice takes, which is -1 for any.
func (m *Machine) count(choice *plan.Choose) func(run.Frame) int64 {
	if choice.Count == nil {
		return func(run.Frame) int64 { return -1 }
	}
	return m.calc.Number(choice.Count)
}

// follower compiles a choice that the plan's strategy makes.
func (m *Machine) follower(choice *plan.Choose) func(run.Frame) {
	p := m.program.Plan
	count, from, reads := m.count(choice), m.calc.Pool(choice.From), decides(p, choice)
	situation := make([][]int64, len(reads))
	var picked []int64
	return func(f run.Frame) {
		n, options := count(f), m.pools.Entries(from(f))
		if choice.Count != nil {
			run.Check(choice.CheckCount(n, int64(len(options))))
		}
		for i, v := range reads {
			if situation[i] = f[v.Index:][:1]; v.Pool {
				situation[i] = m.pools.Entries(f[v.Index])
			}
		}
		m.steps += dist.OutcomeCost
		picked = append(picked[:0], p.Strategy.Pick(p.Choices[choice.Index], situation, options)...)
		if choice.Var.Pool {
			f[choice.Var.Index] = m.pools.Intern(picked)
		} else {
			f[choice.Var.Index] = picked[0]
		}
	}
}

// Follow puts values in the point's Targets, and runs up to the next point. The frame must have the
// point's Live, and then has the next one's. The rest of it is scratch.
func (m *Machine) Follow(point *Point, f run.Frame, values []int64) (next *Point, gain int64) {
	const mostIdlePasses, mostOwed = 256, 1 << 14
	for i, value := range values {
		f[point.Targets[i].Index] = value
	}
	gained := &f[m.program.gain.Index]
	*gained = 0
	for c, passes := m.stops[point.Index].resume, 0; ; {
		if m.steps += c.cost; c.run != nil {
			c.run(f)
		}
		if next = c.point; next == nil {
			if c.cond == nil || c.cond(f) != 0 {
				c = c.next
			} else {
				c = c.otherwise
			}
			continue
		}
		if m.steps+int(m.calc.Work) > mostOwed {
			m.meter.Spend(m.steps + 12*int(m.calc.Work))
			m.steps, m.calc.Work = 0, 0
		}
		s := &m.stops[next.Index]
		if passes++; next.Kind == Head && !m.Heads && passes < mostIdlePasses {
			c = s.resume
			continue
		}
		for _, clamp := range s.clamps {
			f[clamp.register] = min(max(f[clamp.register], clamp.limits.Min), clamp.limits.Max)
		}
		return next, *gained
	}
}

// Offer returns how many entries a Choice takes, or -1 for any, and the pool that it takes them from.
func (m *Machine) Offer(point *Point, f run.Frame) (count, pool int64) {
	s := &m.stops[point.Index]
	if count, pool = s.count(f), s.pool(f); point.offer.Count != nil {
		run.Check(point.offer.CheckCount(count, int64(len(m.pools.Entries(pool)))))
	}
	return count, pool
}
