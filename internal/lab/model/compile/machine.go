package compile

import (
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// A Machine runs a program from one point to the next, and so is its model.Model. It is for one goroutine.
// Faults and the end of the budget unwind through budget.Must, and outside Expand through run.Check too.
type Machine struct {
	// Heads makes every pass stop at its Head. Otherwise a pass stops there only
	// after very many with no roll, so that a loop with no dice still has states.
	Heads bool

	// Lenient makes a move that overflows lead to the Unresolved point. The first such fault is kept in Overflow.
	Lenient  bool
	Overflow error

	// Truncated says that some move has led to the Unresolved point.
	Truncated bool

	program *Program
	meter   *budget.Meter
	pools   *run.Pools
	pure    *run.Compiler
	stops   []stop // by point
	steps   int    // that the meter is yet to be told of

	offers  map[offer]*model.Fan
	endless map[*model.Fan]bool // those whose last move is the tail of an endless roll

	// Scratch for Expand.
	frame   run.Frame
	lanes   *run.Lanes
	firsts  []int32 // by state of the batch, the place of its first move
	values  []int64
	arrived model.Batch
}

// code is a compiled block.
type code struct {
	block           *block
	run             func(run.Frame) // may be nil
	cond            func(run.Frame) int64
	lanes           run.Vector // both of those for a batch; nil until it is needed
	next, otherwise *code
	point           *Point
	cost            int
}

// A stop is what a machine keeps for one point.
type stop struct {
	resume  *code
	always  bool // even a Head or a Cut
	tidying []tidying

	fanFields          []int                 // those that decide the fan
	count, pool, legal func(run.Frame) int64 // of a choice, or of taking entries from a pool
	keyVars            []*plan.Var           // with the count and the pool, they make the input
	inputs             *dist.TupleIndex
	key                []int64
	summariser         *summariser
	fans               []*model.Fan // by input; nil until it is worked out
	mixes              map[*plan.Mix]*model.Fan
}

// A tidying makes states equal that nothing tells apart. It clamps a number, or sorts a pool whose order is never read.
type tidying struct {
	register int
	limits   plan.Range
	pool     bool
}

// NewMachine returns a machine whose frames hold IDs from pools.
func (p *Program) NewMachine(meter *budget.Meter, pools *run.Pools) *Machine {
	return p.newMachine(meter, pools, nil)
}

func (p *Program) newMachine(meter *budget.Meter, pools *run.Pools, watch run.Watcher) *Machine {
	m := &Machine{
		program: p, meter: meter, pools: pools, pure: run.NewCompiler(pools, watch), stops: make([]stop, len(p.Points)),
		offers: map[offer]*model.Fan{}, endless: map[*model.Fan]bool{}, frame: p.NewFrame(),
	}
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
		codes[i] = code{block: b, run: m.compile(b), next: link(b.next), otherwise: link(b.otherwise), point: b.point, cost: cost(b)}
		if b.cond != nil {
			codes[i].cond = m.pure.Number(b.cond)
		}
	}
	var ordered map[*plan.Var]bool
	if p.choosing {
		ordered = ReadInOrder(p.Plan)
	}
	for i, point := range p.Points {
		s := &m.stops[i]
		s.resume, s.always = link(point.resume), point.Kind != Head && point.Kind != Cut
		var deciding []*plan.Var
		if point.offer != nil {
			deciding = m.prepareChoice(s, point.offer)
		} else if point.dice != nil {
			deciding = m.prepareDice(s, point.dice)
		}
		for field, v := range point.Live {
			if limits, capped := p.caps[v]; capped {
				s.tidying = append(s.tidying, tidying{register: v.Index, limits: limits})
			} else if v.Pool && len(ordered) > 0 && !ordered[v] && v.Index < len(p.Plan.Vars) { // it may be a copy of one whose order is read
				s.tidying = append(s.tidying, tidying{register: v.Index, pool: true})
			}
			if slices.Contains(deciding, v) {
				s.fanFields = append(s.fanFields, field)
			}
		}
	}
	return m
}

// StopAt makes the machine stop at a Head or a Cut, which it would go through.
func (m *Machine) StopAt(point *Point) { m.stops[point.Index].always = true }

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
	steps := m.pure.Steps(b.steps)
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
			f[b.choice.Var.Index] = choose(f)
		}
	}
	return steps
}

// count compiles how many entries a choice takes, which is -1 for any.
func (m *Machine) count(choice *plan.Choose) func(run.Frame) int64 {
	if choice.Count == nil {
		return func(run.Frame) int64 { return -1 }
	}
	return m.pure.Number(choice.Count)
}

// follower compiles a choice that the plan's strategy makes.
func (m *Machine) follower(choice *plan.Choose) func(run.Frame) int64 {
	p := m.program.Plan
	count, from, reads := m.count(choice), m.pure.Pool(choice.From), decides(p, choice)
	state := make([][]int64, len(reads))
	var picked []int64
	return func(f run.Frame) int64 {
		n, options := count(f), m.pools.Entries(from(f))
		if choice.Count != nil {
			run.Check(choice.CheckCount(n, int64(len(options))))
		}
		for i, v := range reads {
			state[i] = m.entries(v, f)
		}
		m.steps += budget.OutcomeCost
		picked = append(picked[:0], p.Strategy.Pick(p.Choices[choice.Index], state, options)...)
		if choice.Var.Pool {
			return m.pools.Intern(picked)
		}
		return picked[0]
	}
}

// Follow puts values in the point's Targets, and runs up to the next point. The frame must have the
// point's Live, and then has the next one's. The rest of it is scratch.
func (m *Machine) Follow(point *Point, f run.Frame, values []int64) (next *Point, reward int64) {
	for i, value := range values {
		f[point.Targets[i].Index] = value
	}
	earned := &f[m.program.reward.Index]
	*earned = 0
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
		if !m.stopsAt(next, &passes) {
			c = m.stops[next.Index].resume
			continue
		}
		for _, t := range m.stops[next.Index].tidying {
			f[t.register] = m.tidy(t, f[t.register])
		}
		return next, *earned
	}
}

// stopsAt reports whether a move ends at a point that it has come to, after so many passes of loops.
func (m *Machine) stopsAt(point *Point, passes *int) bool {
	const mostIdlePasses, mostOwed = 256, 1 << 14
	if m.steps+int(m.pure.Work) > mostOwed {
		m.meter.Spend(m.steps + 12*int(m.pure.Work))
		m.steps, m.pure.Work = 0, 0
	}
	if point.Kind == Head {
		if *passes++; m.Heads || *passes >= mostIdlePasses {
			return true
		}
	}
	return m.stops[point.Index].always
}

func (m *Machine) tidy(t tidying, n int64) int64 {
	if t.pool {
		return m.pools.Intern(slices.Clone(m.pools.Entries(n)))
	}
	return min(max(n, t.limits.Min), t.limits.Max)
}

// input returns the number of what decides the fan of the state in a frame, and whether it is new.
func (s *stop) input(f run.Frame) (number int, added bool) {
	s.key = s.key[:0]
	if s.pool != nil {
		s.key = append(s.key, s.count(f), s.pool(f))
	}
	for _, v := range s.keyVars {
		s.key = append(s.key, f[v.Index])
	}
	if number, added = s.inputs.Put(s.key); added {
		s.fans = append(s.fans, nil)
	}
	return number, added
}
