package graph

import (
	"context"
	"errors"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/kernel"
	"example.com/fluke/internal/lab/sim/tally"
)

// A Program is a finished graph. Goroutines may share it, each with its own Machine.
type Program struct {
	Lanes int // trials in a full batch
	Work  int // columns read or written in a batch, with each loop's body counted once
	Spent int // of the budget

	budget    int
	main      *routine
	loops     []*Loop
	tallies   []smallTally
	packings  []packing
	tableSize int // the most that a loop has
	memory    int // bytes, in all loops
}

// Build finishes a graph that New began. It uses at most so many lanes, or exactly that many if they are fixed.
func (g *Graph) Build(lanes int, fixed bool) *Program {
	const mostMemory = 1 << 26
	p := g.program
	g.delayAnswers()
	arranged := g.arrange(nil, nil)
	if p.Lanes = lanes; !fixed {
		p.Lanes = min(lanes, p.chooseLanes(arranged.laneBytes))
	}
	if p.main = arranged.bind(p.Lanes); p.memory+p.main.memory > mostMemory {
		panic(Refusal{})
	}
	return p
}

// chooseLanes reads nothing of the machine, since lanes decide which trial gets which dice.
func (p *Program) chooseLanes(laneBytes int) int {
	const (
		batchWork   = 1 << 24 // keeps a batch brief
		secondCache = 256 << 10
	)
	lanes := fitCache(laneBytes)
	if len(p.loops) > 0 {
		// A loop's last few trials take a whole tile for many passes, so a long batch wastes less.
		lanes = kernel.MaxLanes
		for lanes > 4*kernel.Tile && lanes*max(laneBytes, p.tableSize) > secondCache {
			lanes /= 2
		}
	}
	for lanes > kernel.Tile && lanes*p.Work > batchWork {
		lanes /= 2
	}
	return lanes
}

// fitCache makes columns as long as fit a first-level cache, to spread the cost of starting each step.
func fitCache(laneBytes int) int {
	const (
		cache = 48 << 10
		long  = 16 * kernel.Tile
		short = 8 * kernel.Tile // below this, starting steps costs more than missing the cache
	)
	if long*laneBytes > cache {
		return short
	}
	return long
}

// ErrManyRolls ends a batch in which, by the bounds given to MayRoll, a trial might pass plan.MaxRolls.
var ErrManyRolls = errors.New("graph: a trial may pass the limit on rolls")

// MayRoll adds one to the bound on what a trial, or one pass of a loop, counts toward plan.MaxRolls.
func (g *Graph) MayRoll() { g.mostRolls++ }

// A Machine runs a program on one goroutine.
type Machine struct {
	ctx     context.Context
	program *Program
	stream  *kernel.Stream

	main   kernel.Memory
	memory kernel.Memory // of the routine that is running
	frames []*frame      // by loop
	found  []int         // scratch for lanes

	values []*tally.Counter // by question
	tuples []*tally.TupleCounter
	bins   [][]kernel.Bin // by smallTally
	trials uint64         // in those bins

	rolls         int     // the most that a trial of this batch may have counted
	misses        []error // of the guards in this pass
	cost, askedAt int64   // bytes read or written in all, and when ctx was last asked
}

// NewMachine returns a machine that rolls from stream and counts each question in its counter.
// A long loop stops with ctx's error soon after ctx is done.
func (p *Program) NewMachine(ctx context.Context, stream *kernel.Stream, counters tally.Counters) *Machine {
	m := &Machine{
		ctx: ctx, program: p, stream: stream,
		main: p.main.newMemory(), frames: make([]*frame, len(p.loops)),
		values: slices.Clone(counters.Values), tuples: counters.Tuples,
	}
	for _, t := range p.tallies {
		m.bins = append(m.bins, make([]kernel.Bin, t.bins))
	}
	for _, packed := range p.packings {
		m.values[packed.question] = m.tuples[packed.question].ByCode(packed.last, packed.unpack)
	}
	return m
}

// Run rolls a batch of n trials, at most the program's Lanes. A batch that ends in an error counts nothing.
func (m *Machine) Run(n int) error {
	m.memory, m.rolls, m.misses = m.main, 0, nil
	if err := m.program.main.run(m, n); err != nil {
		return err
	}
	m.trials += uint64(n)
	return nil
}

// Cost returns how many bytes the steps have read or written, as a measure of their time.
func (m *Machine) Cost() int64 { return m.cost }

// endPass returns any reason not to go on with a loop.
func (m *Machine) endPass() error {
	const between = 1 << 24
	switch {
	case m.misses != nil:
		return errors.Join(m.misses...)
	case m.rolls > plan.MaxRolls:
		return ErrManyRolls
	case m.cost-m.askedAt > between:
		m.askedAt = m.cost
		return m.ctx.Err()
	default:
		return nil
	}
}

// Close hands the counts that the machine still holds to its counters.
func (m *Machine) Close() {
	for i, t := range m.program.tallies {
		t.flush(m.bins[i], m.trials, m.values[t.question])
	}
	for _, packed := range m.program.packings {
		m.values[packed.question].Close()
	}
}
