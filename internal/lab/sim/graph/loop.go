package graph

import (
	"cmp"
	"math"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/kernel"
)

// A Loop runs Body again and again, for as long as some lane is running. Lanes that have
// finished go through Body too, until they are dropped, so it must leave what they carry unchanged.
type Loop struct {
	Body    *Graph
	Running *Carried // a yes/no, which never goes from 0 to 1
	Passes  int64    // if it is set, every lane that runs at all makes this many

	outer    *Graph
	index    int
	carried  []*Carried
	imports  []*Carried
	imported map[*Value]*Value

	pace      Pace
	strip     int // lanes
	pass      *routine
	state     []link // from outside into Body
	results   []link // out again
	tableSize int    // bytes that Occurrences takes for one lane
}

const endless = math.MaxInt64

// A Carried is a value that lasts from one pass of a loop to the next.
type Carried struct {
	Head *Value // in the body, at the start of a pass
	Next *Value // in the body, at the end of a pass; the caller sets it before Close
	Exit *Value // outside, after the loop; Close sets it

	entry *Value
	miss  Miss
}

// A link pairs a column outside a loop with one inside.
type link struct {
	lane         kernel.Lane
	outer, inner kernel.Column
}

// NewLoop begins a loop that runs in the lanes where running holds. Unless lanes may stop, they all make every pass.
func (g *Graph) NewLoop(running *Value, mayStop bool) *Loop {
	l := &Loop{Body: newGraph(g.program), Passes: endless, outer: g, imported: map[*Value]*Value{}}
	l.Body.loop = l
	l.index, g.program.loops = len(g.program.loops), append(g.program.loops, l)
	r := Between(0, 1)
	if running.Is(1) && !mayStop {
		r = running.Range
	}
	l.Running = l.Carry(running, r, nil)
	return l
}

// inside returns a value of the body that is there before its first step.
func (l *Loop) inside(r plan.Range) *Value {
	l.Body.Spend(1)
	if r.Min == r.Max {
		return l.Body.Constant(r.Min)
	}
	return l.Body.newValue(r, laneFor(r), &node{})
}

// Import makes a value from outside readable in the body.
func (l *Loop) Import(v *Value) *Value {
	if l.imported[v] == nil {
		if l.imported[v] = l.inside(v.Range); !l.imported[v].IsConstant() {
			l.imported[v].outside = v
		}
		l.imports = append(l.imports, &Carried{Head: l.imported[v], entry: v})
	}
	return l.imported[v]
}

// invariant returns the values outside that the body has imported as in, or nil if any may change from pass to pass.
func (l *Loop) invariant(in []*Value) (outside []*Value) {
	if slices.ContainsFunc(in, func(v *Value) bool { return v.outside == nil && !v.IsConstant() }) {
		return nil
	}
	for _, v := range in {
		if v.IsConstant() {
			outside = append(outside, l.outer.repeat(v.lane, v.pattern...))
		} else {
			outside = append(outside, v.outside)
		}
	}
	return outside
}

// Carry adds a value that starts as entry, from outside, and is assumed to stay within r, which
// holds entry. Should it not, the batch ends in miss. That may be nil if Next's range is within r.
func (l *Loop) Carry(entry *Value, r plan.Range, miss Miss) *Carried {
	c := &Carried{Head: l.inside(r), entry: entry, miss: miss}
	l.carried = append(l.carried, c)
	return c
}

// Close finishes the body and adds the loop to the graph outside.
//
// It passes the best pace for this body to setPace, and uses what that returns.
func (l *Loop) Close(setPace func(best Pace) Pace) {
	var columns []*Carried // those that are not constants: first the carried, then the imports
	var heads []*Value
	last := &node{after: l.Body.rolls, effect: func(_, _ []kernel.Column) action { return nil }}
	for _, c := range l.carried {
		l.guardAfter(c.safePasses(), c.Next, c.Head.Range, c.miss)
		if c.Head.IsConstant() {
			c.Exit = l.outer.Constant(c.Head.Min)
		} else {
			columns, heads, last.in = append(columns, c), append(heads, c.Head), append(last.in, l.handOver(c))
		}
	}
	for _, c := range l.imports {
		if !c.Head.IsConstant() {
			heads = append(heads, c.Head)
		}
	}
	body := l.Body.arrange(heads, l.Body.add(last))
	for _, c := range l.imports {
		if c.Head.pinned {
			columns = append(columns, c)
		}
	}
	l.outer.program.tableSize = max(l.outer.program.tableSize, l.tableSize)
	l.pace = setPace(bestPace(body, len(columns), len(l.outer.program.loops) > l.index+1))

	n := &node{}
	for _, c := range columns {
		n.in = append(n.in, l.outer.stored(c.Head.lane, c.entry))
		if c.Next != nil {
			c.Exit = l.outer.output(n, c.Head.Range, c.Head.lane)
		}
	}
	n.effect = func(out, in []kernel.Column) action {
		l.bind(body, columns, last.in, out, in)
		return l.run
	}
	l.outer.lastCheck = l.outer.addRoll(n)
}

// handOver returns c.Next as it is to be stored in c.Head's column.
func (l *Loop) handOver(c *Carried) *Value {
	next := c.Next
	if next.IsConstant() {
		return l.Body.repeat(c.Head.lane, min(max(next.Min, c.Head.Min), c.Head.Max))
	}
	if next = l.Body.as(c.Head.lane, next); next != c.Head && next.node.out == nil {
		return l.Body.copied(next) // it is another head, whose column may be overwritten first
	}
	return next
}

// bind makes the body a routine that leaves each of nexts in its head's column.
func (l *Loop) bind(body *layout, columns []*Carried, nexts []*Value, out, in []kernel.Column) {
	p := l.outer.program
	l.strip = min(cmp.Or(l.pace.strip, p.Lanes), p.Lanes)
	l.pass = body.bind(l.strip)
	p.memory += l.pass.memory + (l.tableSize+body.laneBytes)*p.Lanes
	for i, c := range columns {
		lane, head := c.Head.lane, body.column(c.Head)
		l.state = append(l.state, link{lane, in[i], head})
		if i >= len(nexts) {
			continue
		}
		if next := body.column(nexts[i]); next != head {
			l.pass.steps = append(l.pass.steps, step{Step: copyStep(lane, head, next)})
		}
		if c.Exit.uses > 0 {
			l.results = append(l.results, link{lane, out[i], head})
		}
	}
}

// A Pace says how a loop groups its trials, and so which trial gets which dice. The zero value will do for any loop.
type Pace struct {
	strip int // the most lanes in a pass, or 0 for a whole batch
	move  int // the time to move one trial, where its part of a pass takes moveUnit
}

const moveUnit = 16

// bestPace suits a loop that carries so many columns, and that may have others nested in it.
func bestPace(body *layout, columns int, nested bool) Pace {
	const (
		move      = 120 // as many bytes as vector code takes in the time of one move
		innerLoop = 8   // a guess at its passes
	)
	strip, cost := fitCache(body.laneBytes), body.cost
	if nested { // the inner loop does most of the work, and makes strips of its own
		strip, cost = 0, cost*innerLoop
	}
	return Pace{strip, moveUnit * move * (columns + 1) / (cost + move/2)}
}

// These remember, in each lane, the values that earlier passes of a loop have given.

// IsNew returns where no earlier pass has given v the value that it has now. It keeps a bit for each of v's values.
func (l *Loop) IsNew(v *Value) *Value {
	g := l.Body
	var pieces []*Value
	start := v.Min
	if v.Min >= 0 && v.Max/8 == (v.Max-v.Min)/8 {
		start = 0 // which takes no more columns, and saves subtracting
	}
	for first := start; first <= v.Max; first += kernel.MostMarks {
		x := g.Clamp(g.Sub(v, g.Constant(first)), Between(-1, kernel.MostMarks))
		in := []*Value{g.stored(kernel.Int8, x)}
		for range min(v.Max-first, kernel.MostMarks-1)/8 + 1 {
			bits := l.Carry(l.outer.Constant(0), Between(math.MinInt8, math.MaxInt8), nil)
			bits.Next, in = bits.Head, append(in, bits.Head) // the kernel changes it in place
		}
		pieces = append(pieces, g.output(g.add(&node{
			in: in,
			effect: func(out, in []kernel.Column) action {
				return func(m *Machine, n int) error {
					kernel.Mark(m.memory, out[0], in[0], in[1:], n)
					return nil
				}
			},
		}), Between(0, 1), kernel.Int8))
	}
	return g.Max(pieces...)
}

// MostOccurrences is where Occurrences stops counting.
const MostOccurrences = math.MaxInt8

// Occurrences returns how many passes so far, with this one, have given v the value that it has now.
// It keeps a byte for each of v's values in each lane. It is 0 in a lane that is not running.
func (l *Loop) Occurrences(v *Value) *Value {
	g, start, values := l.Body, l.tableSize, int(Span(v.Range))+1
	l.tableSize += values
	return g.output(g.add(&node{
		in: []*Value{g.stored(kernel.Int16, g.Sub(v, g.Constant(v.Min))), g.stored(kernel.Int8, l.Running.Head)},
		effect: func(out, in []kernel.Column) action {
			return func(m *Machine, n int) error {
				f, counts := m.frames[l.index], kernel.View[int8](m.memory, out[0], n)
				running, origins := kernel.View[int8](m.memory, in[1], n), f.origins
				table, size := f.table[start:], l.tableSize
				for i, value := range kernel.View[int16](m.memory, in[0], len(origins)) {
					count := &table[int(origins[i])*size+int(value)]
					*count = min(*count, MostOccurrences-running[i]) + running[i]
					counts[i] = *count * running[i]
				}
				clear(counts[len(origins):])
				return nil
			}
		},
	}), Between(0, MostOccurrences), kernel.Int8)
}
