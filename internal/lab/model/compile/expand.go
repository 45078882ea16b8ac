package compile

import (
	"cmp"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// Unresolved returns the index of one more point, which has no fields and no moves.
// What a Machine cannot follow leads there: the tail of an endless roll, and if it is Lenient an overflow.
func (p *Program) Unresolved() int { return len(p.Points) }

// Widths implements model.Model. The fields of a point are its Live.
func (m *Machine) Widths() []int {
	widths := make([]int, len(m.program.Points)+1)
	for i, point := range m.program.Points {
		widths[i] = len(point.Live)
	}
	return widths
}

// Expand implements model.Model.
func (m *Machine) Expand(index int, in *model.Batch, out *model.Moves) {
	if index == m.program.Unresolved() {
		out.Branch(model.Absorbing)
		return
	}
	if point := m.program.Points[index]; catch(func() { m.expand(point, in, out) }) != nil {
		out.Reset()
		m.expandWithCare(point, in, out)
	}
	if grown := int(m.pools.Uncounted()); grown > 0 {
		m.meter.Hold(grown)
		m.meter.Spend(grown, 3)
	}
}

func catch(work func()) (fault error) {
	defer run.Catch(&fault)
	work()
	return nil
}

// Load puts the fields of a state in a frame.
func (p *Point) Load(f run.Frame, values []int64) {
	for i, v := range p.Live {
		f[v.Index] = values[i]
	}
}

// Save appends the fields of the state that is in a frame to values.
func (p *Point) Save(f run.Frame, values []int64) []int64 {
	for _, v := range p.Live {
		values = append(values, f[v.Index])
	}
	return values
}

func (m *Machine) load(point *Point, in *model.Batch, state int) {
	for i, v := range point.Live {
		m.frame[v.Index] = in.Fields[i].At(state)
	}
}

// Fan returns the moves out of the state that is in a frame.
func (m *Machine) Fan(point *Point, f run.Frame) *model.Fan {
	switch point.Kind {
	case Chance:
		if point.offer != nil {
			return m.mix(point, f)
		}
		return m.outcomes(point, f)
	case Choice:
		return m.options(point, f)
	case End, Dropped:
		return model.Absorbing
	case Start, Head, Cut:
	}
	return model.Certain
}

func (m *Machine) expand(point *Point, in *model.Batch, out *model.Moves) {
	const leastLanes, mostSteps = 16, 1 << 20
	oneFan := !slices.ContainsFunc(m.stops[point.Index].fanFields, func(i int) bool { return len(in.Fields[i]) > 1 })
	var fan *model.Fan
	var moves int
	m.firsts = m.firsts[:0]
	for i, left := 0, m.meter.Left(); i < in.Len && !out.Full() && left-m.meter.Left() < mostSteps; i++ {
		if i == 0 || !oneFan {
			m.load(point, in, i)
			fan = m.Fan(point, m.frame)
		}
		m.firsts, moves = append(m.firsts, int32(out.Branch(fan))), moves+fan.Count
	}
	switch {
	case moves < leastLanes || len(m.endless) > 0:
		for i, fan := range out.Fans {
			for move := range fan.Count {
				m.load(point, in, i)
				m.setMove(point, fan, move, int(m.firsts[i]), out)
			}
		}
	case oneFan && len(out.Fans) >= leastLanes:
		m.expandByMove(point, in, out)
	default:
		m.expandFlat(point, in, out)
	}
}

// setMove follows one move from the state that is in the machine's frame.
func (m *Machine) setMove(point *Point, fan *model.Fan, move, first int, out *model.Moves) {
	if move == fan.Count-1 && m.endless[fan] {
		m.Truncated = true
		out.Set(first+move, m.program.Unresolved(), nil, 0)
		return
	}
	next, reward := m.Follow(point, m.frame, fan.At(move))
	m.values = next.Save(m.frame, m.values[:0])
	out.Set(first+move, next.Index, m.values, reward)
}

// expandWithCare takes one move at a time, to meet the first fault or to forgive each overflow.
//
// A number that doubles on a run of luck overflows at some depth, however unlikely. That is a fault only if it turns out to matter.
func (m *Machine) expandWithCare(point *Point, in *model.Batch, out *model.Moves) {
	forgiven := func(work func()) bool {
		err := catch(work)
		if m.Lenient && plan.IsOverflow(err) {
			m.meter.Spend(4 * budget.OutcomeCost)
			m.Overflow, m.Truncated = cmp.Or(m.Overflow, err), true
			return true
		}
		budget.Must(err)
		return false
	}
	for i := 0; i < in.Len && !out.Full(); i++ {
		fan := model.Certain
		m.load(point, in, i)
		lost := forgiven(func() { fan = m.Fan(point, m.frame) })
		first := out.Branch(fan)
		for move := range fan.Count {
			if m.load(point, in, i); lost || forgiven(func() { m.setMove(point, fan, move, first, out) }) {
				out.Set(first+move, m.program.Unresolved(), nil, 0)
			}
		}
	}
}

// expandByMove gives each state a lane, and makes one move at a time in them all. They have one fan.
func (m *Machine) expandByMove(point *Point, in *model.Batch, out *model.Moves) {
	l, fan := m.startLanes(len(out.Fans)), out.Fans[0]
	for i, v := range point.Live {
		l.Set(v.Index, in.Fields[i][:min(l.Len, len(in.Fields[i]))])
	}
	places := l.Make(l.Len)
	for i, first := range m.firsts {
		places[i] = int64(first)
	}
	l.Set(m.placeRegister(), places)
	start := l.Mark()
	for move := range fan.Count {
		for i, v := range point.Targets {
			l.Set(v.Index, fan.At(move)[i:i+1])
		}
		m.runLanes(m.stops[point.Index].resume, 0, move, out)
		l.Back(start)
	}
}

// expandFlat gives each move of each state a lane.
func (m *Machine) expandFlat(point *Point, in *model.Batch, out *model.Moves) {
	const mostLanes, manyLanes = 1024, 128
	end := func(state int) int { return int(m.firsts[state]) + out.Fans[state].Count }
	for first, state, all := 0, 0, len(out.Rewards); first < all; {
		for end(state) <= first {
			state++
		}
		// A state that has many moves gets the lanes to itself, so that its fields are the same in all.
		last, alone := min(first+mostLanes, all), end(state)-first >= manyLanes
		if alone {
			last = min(last, end(state))
		}
		l := m.startLanes(last - first)
		// column has fill write the lanes of each state in turn, given the move that they start from.
		column := func(fill func(lanes []int64, state, move int)) model.Column {
			values := l.Make(l.Len)
			for place, state := first, state; place < last; state++ {
				next := min(end(state), last)
				fill(values[place-first:next-first], state, place-int(m.firsts[state]))
				place = next
			}
			return values
		}
		for i, v := range point.Live {
			if field := in.Fields[i]; len(field) == 1 || last <= end(state) {
				l.Set(v.Index, l.Same(field.At(state)))
			} else {
				l.Set(v.Index, column(func(lanes []int64, state, _ int) {
					for j := range lanes {
						lanes[j] = field[state]
					}
				}))
			}
		}
		for t, v := range point.Targets {
			l.Set(v.Index, column(func(lanes []int64, state, move int) {
				values, width := out.Fans[state].Values, len(point.Targets)
				for j := range lanes {
					lanes[j] = values[(move+j)*width+t]
				}
			}))
		}
		places := l.Make(l.Len)
		for i := range places {
			places[i] = int64(first + i)
		}
		first = last
		l.Set(m.placeRegister(), places)
		m.runLanes(m.stops[point.Index].resume, 0, 0, out)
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

// runLanes is Follow for the lanes, from some code on. Where they part ways, each part goes on alone.
func (m *Machine) runLanes(c *code, passes, offset int, out *model.Moves) {
	for l := m.lanes; ; {
		if c.lanes == nil {
			c.lanes = m.compileForLanes(c.block)
		}
		m.steps += c.cost * (8 + l.Len) / 4
		cond := c.lanes(l)
		if c.point == nil {
			yes, no := l.Part(cond)
			if yes != nil {
				fork := l.Mark()
				l.Keep(no)
				m.runLanes(c.otherwise, passes, offset, out)
				l.Back(fork)
				l.Keep(yes)
			}
			if yes != nil || cond[0] != 0 {
				c = c.next
			} else {
				c = c.otherwise
			}
			continue
		}
		if !m.stopsAt(c.point, &passes) {
			c = m.stops[c.point.Index].resume
			continue
		}
		for _, t := range m.stops[c.point.Index].tidying {
			untidy := func(n int64) bool { return t.pool || n < t.limits.Min || n > t.limits.Max }
			if column := l.Get(t.register); slices.ContainsFunc(column, untidy) {
				l.Set(t.register, l.Map(column, func(n int64) int64 { return m.tidy(t, n) }))
			}
		}
		m.arrived.Len, m.arrived.Fields = l.Len, m.arrived.Fields[:0]
		for _, v := range c.point.Live {
			m.arrived.Fields = append(m.arrived.Fields, l.Get(v.Index))
		}
		out.SetAll(l.Get(m.placeRegister()), offset, c.point.Index, &m.arrived, l.Get(m.program.reward.Index))
		return
	}
}

// compileForLanes returns code that runs a block and gives its condition, which holds if it has none.
func (m *Machine) compileForLanes(b *block) run.Vector {
	var registers []int
	var values []run.Vector
	add := func(v *plan.Var, value run.Vector) {
		registers, values = append(registers, v.Index), append(values, value)
	}
	for _, step := range b.steps {
		add(step.(*plan.Bind).Var, m.pure.Vector(step.(*plan.Bind).Value))
	}
	if b.count != nil {
		add(b.count.Passes, func(l *run.Lanes) model.Column {
			passes := l.Get(b.count.Passes.Index)
			for _, n := range passes {
				run.Check(plan.CheckCount(b.count.Count, n))
			}
			return passes
		})
	}
	if b.choice != nil {
		add(b.choice.Var, run.Lift(noVars.with(readsOf(m.program.Plan, b.choice)...).among(m.program.Vars), m.follower(b.choice)))
	}
	cond := m.pure.Vector(cmp.Or[plan.Number](b.cond, constant(syntax.Span{}, 1)))
	return func(l *run.Lanes) model.Column {
		for i, value := range values {
			l.Set(registers[i], value(l))
		}
		return cond(l)
	}
}
