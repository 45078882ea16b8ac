package compile

import (
	"cmp"
	"errors"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A Machine runs a program from one point to the next, and so is its model.Model. It is for one goroutine.
// Faults and the end of the budget unwind through budget.Must.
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
	endless map[*model.Fan]bool // those whose last move is not followed, as the tail of an endless roll is not

	// Scratch for Expand.
	frame   run.Frame
	lanes   *run.Lanes
	firsts  []int64 // by state of the batch, the place of its first move
	groups  []group
	values  []int64
	arrived model.Batch
}

// code is a compiled block.
type code struct {
	steps           []assignment
	test            *assignment // picks next or otherwise, and sets no register
	next, otherwise *code
	point           *Point
	cost            int
}

// An assignment is a step, compiled for one frame and for lanes.
type assignment struct {
	register int
	one      run.Func
	all      run.Vector
}

// A stop is what a machine keeps for one point.
type stop struct {
	fanMaker
	resume  *code
	always  bool // even a Head or a Cut
	tidying []tidying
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
	codes := map[*block]*code{nil: nil}
	var link func(*block) *code
	link = func(b *block) *code {
		for b != nil && b.next != nil && len(b.items()) == 0 { // it only jumps; every cycle has a Head
			b = b.next
		}
		if _, known := codes[b]; !known {
			c := m.compile(b)
			codes[b], c.next, c.otherwise = c, link(b.next), link(b.otherwise)
		}
		return codes[b]
	}
	for i, point := range p.Points {
		s := &m.stops[i]
		s.fanMaker, s.resume, s.always = m.newFanMaker(point), link(point.resume), point.Kind != Head && point.Kind != Cut
		for _, v := range point.Live {
			if limits, capped := p.caps[v]; capped || p.sorted.has(v) {
				s.tidying = append(s.tidying, tidying{v.Index, limits, v.Pool})
			}
		}
	}
	return m
}

// StopAt makes the machine stop at a Head or a Cut, which it would go through.
func (m *Machine) StopAt(point *Point) { m.stops[point.Index].always = true }

func (m *Machine) compile(b *block) *code {
	c := &code{point: b.point, cost: cost(b)}
	lift := func(v *plan.Var, reads []*plan.Var, value run.Func) {
		c.steps = append(c.steps, assignment{v.Index, value, run.Lift(reads, value)})
	}
	for _, bind := range b.binds {
		c.steps = append(c.steps, assignment{bind.Var.Index, m.pure.Node(bind.Value), m.pure.Vector(bind.Value)})
	}
	if loop := b.count; loop != nil {
		lift(loop.Passes, []*plan.Var{loop.Passes}, func(f run.Frame) int64 {
			budget.Must(plan.CheckCount(loop.Count, f[loop.Passes.Index]))
			return f[loop.Passes.Index]
		})
	}
	if b.choice != nil {
		lift(b.choice.Var, m.program.members(setOf(m.program.readsOf(b.choice)...)), m.follower(b.choice))
	}
	if b.cond != nil {
		c.test = &assignment{one: m.pure.Node(b.cond), all: m.pure.Vector(b.cond)}
	}
	return c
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

// Follow puts values in the point's Targets, and runs up to the next point. The frame must have the
// point's Live, and then has the next one's. The rest of it is scratch.
func (m *Machine) Follow(point *Point, f run.Frame, values []int64) (next *Point, reward int64) {
	for i, value := range values {
		f[point.Targets[i].Index] = value
	}
	earned := &f[m.program.reward.Index]
	*earned = 0
	for c, passes := m.stops[point.Index].resume, 0; ; {
		m.steps += c.cost
		for i := range c.steps {
			f[c.steps[i].register] = c.steps[i].one(f)
		}
		switch {
		case c.test != nil && c.test.one(f) == 0:
			c = c.otherwise
		case c.point == nil:
			c = c.next
		case !m.stopsAt(c.point, &passes):
			c = m.stops[c.point.Index].resume
		default:
			for _, t := range m.stops[c.point.Index].tidying {
				f[t.register] = m.tidy(t, f[t.register])
			}
			return c.point, *earned
		}
	}
}

// followLanes is Follow for the lanes, from some code on. Where they part ways, each part goes on alone.
func (m *Machine) followLanes(c *code, passes, offset int, out *model.Moves) {
	for l := m.lanes; ; {
		m.steps += c.cost * (8 + l.Len) / 4
		for i := range c.steps {
			l.Set(c.steps[i].register, c.steps[i].all(l))
		}
		switch {
		case c.test != nil:
			cond := c.test.all(l)
			if yes, no := l.Part(cond); yes != nil {
				fork := l.Mark()
				l.Keep(no)
				m.followLanes(c.otherwise, passes, offset, out)
				l.Back(fork)
				l.Keep(yes)
			} else if cond[0] == 0 {
				c = c.otherwise
				continue
			}
			c = c.next
		case c.point == nil:
			c = c.next
		case !m.stopsAt(c.point, &passes):
			c = m.stops[c.point.Index].resume
		default:
			m.arrive(c.point, offset, out)
			return
		}
	}
}

// arrive ends the moves of all the lanes at a point.
func (m *Machine) arrive(point *Point, offset int, out *model.Moves) {
	l := m.lanes
	for _, t := range m.stops[point.Index].tidying {
		untidy := func(n int64) bool { return t.pool || !t.limits.Contains(n) }
		if column := l.Get(t.register); slices.ContainsFunc(column, untidy) {
			l.Set(t.register, l.Map(column, func(n int64) int64 { return m.tidy(t, n) }))
		}
	}
	m.arrived.Len, m.arrived.Fields = l.Len, m.arrived.Fields[:0]
	for _, v := range point.Live {
		m.arrived.Fields = append(m.arrived.Fields, l.Get(v.Index))
	}
	out.SetAll(l.Get(m.placeRegister()), offset, point.Index, &m.arrived, l.Get(m.program.reward.Index))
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
		return m.pools.Intern(m.pools.Entries(n))
	}
	return min(max(n, t.limits.Min), t.limits.Max)
}

// Widths implements model.Model. The fields of a point are its Live.
func (m *Machine) Widths() []int {
	widths := make([]int, len(m.program.Points)+1)
	for i, point := range m.program.Points {
		widths[i] = len(point.Live)
	}
	return widths
}

// A group is states of a batch that have one fan.
type group struct {
	fan    *model.Fan
	states []int64
}

// Expand implements model.Model.
func (m *Machine) Expand(index int, in *model.Batch, out *model.Moves) {
	if index == m.program.Unresolved() {
		out.Branch(model.Absorbing)
		return
	}
	point := m.program.Points[index]
	for _, g := range m.branch(point, in, out) {
		moves := g.fan.Count
		if len(m.endless) > 0 && m.endless[g.fan] {
			moves--
			for _, state := range g.states {
				m.giveUp(int(m.firsts[state])+moves, out)
			}
		}
		err := budget.Catch(func() { m.expandGroup(point, in, g, moves, out) })
		if _, isFault := errors.AsType[*syntax.Error](err); isFault {
			m.expandWithCare(point, in, g, moves, out)
		} else {
			budget.Must(err)
		}
	}
	if grown := int(m.pools.Uncounted()); grown > 0 {
		m.meter.Hold(grown)
		m.meter.Spend(grown, 3)
	}
}

// branch gives a fan to as many states of a batch as suit one call of Expand, and returns them in groups.
func (m *Machine) branch(point *Point, in *model.Batch, out *model.Moves) []group {
	const mostSteps, mostSought = 1 << 20, 16
	oneFan := !slices.ContainsFunc(m.stops[point.Index].deciding, func(field int) bool { return len(in.Fields[field]) > 1 })
	m.firsts, m.groups = m.firsts[:0], m.groups[:0]
	var g *group
	for i, left := 0, m.meter.Left(); i < in.Len && !out.Full() && left-m.meter.Left() < mostSteps; i++ {
		if i == 0 || !oneFan {
			m.load(point, in, int64(i))
			fan := m.Fan(point, m.frame)
			n := slices.IndexFunc(m.groups[:min(len(m.groups), mostSought)], func(g group) bool { return g.fan == fan })
			if n < 0 {
				n, m.groups = len(m.groups), slices.Grow(m.groups, 1)[:len(m.groups)+1]
				m.groups[n] = group{fan, m.groups[n].states[:0]}
			}
			g = &m.groups[n]
		}
		m.firsts, g.states = append(m.firsts, int64(out.Branch(g.fan))), append(g.states, int64(i))
	}
	return m.groups
}

// expandGroup makes the first so many moves of each state. Whichever are more, the states or the moves, each get a lane.
func (m *Machine) expandGroup(point *Point, in *model.Batch, g group, moves int, out *model.Moves) {
	const leastLanes, mostLanes = 10, 1024
	resume := m.stops[point.Index].resume
	switch {
	case max(len(g.states), moves) < leastLanes:
		for _, state := range g.states {
			for move := range moves {
				m.makeMove(point, in, state, g.fan, move, out)
			}
		}
	case len(g.states) >= moves:
		l := m.startLanes(len(g.states))
		for i, v := range point.Live {
			l.Set(v.Index, l.Gather(in.Fields[i], g.states))
		}
		l.Set(m.placeRegister(), l.Gather(m.firsts, g.states))
		for move, start := 0, l.Mark(); move < moves; move++ {
			for i, v := range point.Targets {
				l.Set(v.Index, g.fan.At(move)[i:i+1])
			}
			m.followLanes(resume, 0, move, out)
			l.Back(start)
		}
	default:
		for first := 0; first < moves; first += mostLanes {
			l := m.startLanes(min(mostLanes, moves-first))
			l.Set(m.placeRegister(), l.Make(l.Len))
			for _, v := range point.Targets {
				l.Set(v.Index, l.Make(l.Len))
			}
			for lane := range l.Len {
				l.Get(m.placeRegister())[lane] = int64(first + lane)
				for i, v := range point.Targets {
					l.Get(v.Index)[lane] = g.fan.Values[(first+lane)*len(point.Targets)+i]
				}
			}
			start := l.Mark()
			for _, state := range g.states {
				for i, v := range point.Live {
					if !slices.Contains(point.Targets, v) {
						l.Set(v.Index, l.Same(in.Fields[i].At(int(state))))
					}
				}
				m.followLanes(resume, 0, int(m.firsts[state]), out)
				l.Back(start)
			}
		}
	}
}

// expandWithCare is expandGroup one move at a time, to meet a real fault or to forgive each overflow.
func (m *Machine) expandWithCare(point *Point, in *model.Batch, g group, moves int, out *model.Moves) {
	for _, state := range g.states {
		for move := range moves {
			if m.forgives(budget.Catch(func() { m.makeMove(point, in, state, g.fan, move, out) })) {
				m.giveUp(int(m.firsts[state])+move, out)
			}
		}
	}
}

// forgives reports whether err is an overflow that the machine lets pass. It halts at any other.
//
// A number that doubles on a run of luck overflows at some depth, however unlikely. That is a fault only if it turns out to matter.
func (m *Machine) forgives(err error) bool {
	if err == nil || !m.Lenient || !plan.IsOverflow(err) {
		budget.Must(err)
		return false
	}
	m.meter.Spend(4 * budget.OutcomeCost)
	m.Overflow = cmp.Or(m.Overflow, err)
	return true
}

func (m *Machine) makeMove(point *Point, in *model.Batch, state int64, fan *model.Fan, move int, out *model.Moves) {
	m.load(point, in, state)
	next, reward := m.Follow(point, m.frame, fan.At(move))
	m.values = next.Save(m.frame, m.values[:0])
	out.Set(int(m.firsts[state])+move, next.Index, m.values, reward)
}

// giveUp leads the move at a place to the Unresolved point.
func (m *Machine) giveUp(place int, out *model.Moves) {
	m.Truncated = true
	out.Set(place, m.program.Unresolved(), nil, 0)
}

func (m *Machine) load(point *Point, in *model.Batch, state int64) {
	for i, v := range point.Live {
		m.frame[v.Index] = in.Fields[i].At(int(state))
	}
}

// placeRegister is one more than the program has. It holds the place of each lane's move, less an offset.
func (m *Machine) placeRegister() int { return len(m.program.Vars) }

func (m *Machine) startLanes(n int) *run.Lanes {
	if m.lanes == nil {
		m.lanes = run.NewLanes(m.placeRegister() + 1)
	}
	m.lanes.Back(run.Mark{})
	m.lanes.Len = n
	m.lanes.Set(m.program.reward.Index, m.lanes.Same(0))
	return m.lanes
}

// A Tracer is a Machine that notes how near each move comes to going another way.
type Tracer struct {
	*Machine
	Gaps []Gap // of the moves so far; a caller may reset it
}

// A Gap is what a run.Watcher is told.
type Gap struct{ Size, Period int64 }

// NewTracer is NewMachine for a Tracer.
func (p *Program) NewTracer(meter *budget.Meter, pools *run.Pools) *Tracer {
	t := &Tracer{}
	t.Machine = p.newMachine(meter, pools, func(gap, period int64) { t.Gaps = append(t.Gaps, Gap{gap, period}) })
	return t
}

// Trace is Follow, but returns nil if the move is not legal.
func (t *Tracer) Trace(point *Point, f run.Frame, move []int64) (next *Point) {
	s, known := &t.stops[point.Index], len(t.Gaps)
	fan, legal := t.Fan(point, f), false
	for i := 0; i < fan.Count && !legal; i++ {
		t.meter.Spend(1 + len(move))
		legal = slices.Equal(fan.At(i), move)
	}
	if !legal {
		return nil
	}
	// A fan may have been remembered, so go over what allows this one move.
	t.Gaps = t.Gaps[:known]
	for i, input := range s.inputs {
		if n := input(f); is[plan.Number](point.inputs[i]) && (i == 0 || point.taking == nil) {
			t.Gaps = append(t.Gaps, Gap{Size: n})
		}
	}
	if s.legal != nil {
		f[point.taking.(*plan.Choose).Option.Index] = move[0]
		s.legal(f)
	}
	next, _ = t.Follow(point, f, move)
	return next
}
