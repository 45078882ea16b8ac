package graph

import (
	"cmp"
	"slices"

	"example.com/fluke/internal/lab/sim/kernel"
)

// A layout is a graph's nodes in the order of running, with a slot for each value.
type layout struct {
	nodes     []*node
	constants []*Value
	laneBytes int // that one lane of all slots takes
	cost      int // bytes read or written for one lane
	mostRolls int
	stride    int // bytes from one slot to the next, once it is bound
}

// arrange lays g out. For a loop's body, state is the values that last from pass to pass,
// and the inputs of the node last are the next values of the first of them.
func (g *Graph) arrange(state []*Value, last *node) *layout {
	g.loop = nil // it is too late to import anything
	g.prune()
	g.useTables()
	g.fuseSums()

	// Dice are used as soon as they are rolled, so a large pool's are not all kept at once.
	slices.SortStableFunc(g.nodes, func(a, b *node) int { return cmp.Compare(a.after, b.after) })
	g.prune()
	l := &layout{nodes: g.nodes, mostRolls: g.mostRolls}
	for _, v := range g.constants {
		if v.uses > 0 {
			l.constants = append(l.constants, v)
		}
	}
	for i, v := range state {
		if i < len(last.in) {
			last.in[i].home = v
		}
		if i < len(last.in) || v.uses > 0 {
			v.slot, v.pinned = l.newSlot(v), true
		}
	}
	l.allocate()
	for _, n := range l.nodes {
		g.program.Work += len(n.in) + len(n.out)
		for v := range n.operands {
			l.cost += v.lane.Size()
		}
	}
	return l
}

// prune drops the operations that no effect depends on, and notes each value's uses.
func (g *Graph) prune() {
	for _, n := range g.nodes {
		for v := range n.operands {
			v.uses, v.lastUse = 0, nil
		}
	}
	first := len(g.nodes) // of those that are needed, which move to the end
	for _, n := range slices.Backward(g.nodes) {
		if n.effect == nil && !slices.ContainsFunc(n.out, func(v *Value) bool { return v.uses > 0 }) {
			continue
		}
		first--
		g.nodes[first] = n
		for _, v := range n.in {
			if v.uses++; v.uses == 1 {
				v.lastUse = n
			}
		}
	}
	g.nodes = g.nodes[first:]
}

func (l *layout) newSlot(v *Value) int {
	l.laneBytes += v.lane.Size()
	return l.laneBytes - v.lane.Size()
}

// allocate gives each value a slot, reusing those of values that are finished with.
func (l *layout) allocate() {
	var free [kernel.Int64 + 1][]int
	release := func(v *Value) {
		if !v.pinned {
			free[v.lane] = append(free[v.lane], v.slot)
		}
	}
	for _, n := range l.nodes {
		for _, v := range slices.Backward(n.in) {
			if v.lastUse == n && !v.IsConstant() {
				release(v)
				v.lastUse = nil // it may be an input twice
			}
		}
		for _, v := range n.out {
			switch last := len(free[v.lane]) - 1; {
			case v.home != nil && v.home.lastUse == nil:
				v.slot, v.pinned = v.home.slot, true
			case last >= 0:
				v.slot, free[v.lane] = free[v.lane][last], free[v.lane][:last]
			default:
				v.slot = l.newSlot(v)
			}
		}
		for _, v := range n.out {
			if v.uses == 0 {
				release(v)
			}
		}
	}
}

// column returns where a value is, once its layout is bound.
func (l *layout) column(v *Value) kernel.Column {
	if v.IsConstant() {
		return kernel.ConstantAt(v.slot)
	}
	return kernel.At(v.slot * l.stride)
}

// bind turns the nodes into steps, now that the number of lanes is known.
func (l *layout) bind(lanes int) *routine {
	// Columns a power of two apart would compete for the same few places in a cache.
	l.stride = lanes + kernel.CacheLine
	r := &routine{steps: make([]step, 0, len(l.nodes)), memory: l.laneBytes * l.stride, mostRolls: l.mostRolls, cost: l.cost}
	for _, v := range l.constants {
		v.slot, r.constants = r.memory, append(r.constants, constant{r.memory, v.lane, v.pattern})
		r.memory += kernel.Tile
	}
	for _, n := range l.nodes {
		columns := make([]kernel.Column, 0, len(n.out)+len(n.in))
		for v := range n.operands {
			columns = append(columns, l.column(v))
		}
		if n.effect == nil {
			s := kernel.NewStep(n.op, n.out[0].lane, columns)
			if mayBeNegative := func(v *Value) bool { return v.Min < 0 }; !slices.ContainsFunc(n.in, mayBeNegative) && !mayBeNegative(n.out[0]) {
				s = s.Natural()
			}
			r.steps = append(r.steps, step{Step: s})
		} else if act := n.effect(columns[:len(n.out)], columns[len(n.out):]); act != nil {
			r.steps = append(r.steps, step{action: act})
		}
	}
	return r
}

// A routine is the steps of a program, or of one pass of a loop. Each has a memory of its own.
type routine struct {
	steps     []step
	constants []constant
	memory    int // bytes
	cost      int // bytes read or written for one lane
	mostRolls int
}

// A step is an action, if it has one, and otherwise a kernel's.
type step struct {
	kernel.Step
	action action
}

// An action rolls, checks or counts the first n lanes.
type action func(m *Machine, n int) error

// A constant is a pattern that fills the tile at an offset.
type constant struct {
	offset  int
	lane    kernel.Lane
	pattern []int64
}

// copyStep copies a column, or spreads a constant over one, as the greater of it and itself.
func copyStep(lane kernel.Lane, to, from kernel.Column) kernel.Step {
	return kernel.NewStep(kernel.Max, lane, []kernel.Column{to, from, from})
}

func (r *routine) newMemory() kernel.Memory {
	memory := kernel.NewMemory(r.memory)
	for _, c := range r.constants {
		kernel.Put(memory, c.lane, kernel.At(c.offset), 0, slices.Repeat(c.pattern, kernel.Tile/c.lane.Size()/len(c.pattern))...)
	}
	return memory
}

// run does the steps in the first n lanes of m.memory.
func (r *routine) run(m *Machine, n int) error {
	m.rolls, m.cost = m.rolls+r.mostRolls, m.cost+int64(r.cost*n)
	for i := range r.steps {
		if s := &r.steps[i]; s.action == nil {
			s.Run(m.memory, n)
		} else if err := s.action(m, n); err != nil {
			return err
		}
	}
	return nil
}
