package chain

import (
	"cmp"
	"errors"
	"math/big"
	"math/bits"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/chain/markov"
	"example.com/fluke/internal/lab/syntax"
)

// A chain is the Markov chain of a program. Its states are situations, and its rewards are the gains.
type chain struct {
	meter   *dist.Meter
	program *compile.Program
	machine *compile.Machine
	pools   *run.Pools
	graph   *markov.Graph

	situations *index
	live       [][]int // by point, the registers of its Live
	frame      run.Frame
	key        []int64
	moves      []markov.Move
	total      *big.Int
	poolBytes  int

	ends      bool  // some trial is known to count
	truncated bool  // some outcomes are missing
	overflow  error // the first one met, which left them so
}

// missing stands in the place of a point for the outcomes that an endless roll leaves out.
const missing = -1

func newChain(m *dist.Meter, program *compile.Program) *chain {
	c := &chain{meter: m, program: program, pools: run.NewPools(), frame: program.NewFrame()}
	c.machine, c.graph = program.NewMachine(m, c.pools), markov.NewGraph(m, c)
	width := 0
	for _, point := range program.Points {
		registers := make([]int, len(point.Live))
		for i, v := range point.Live {
			registers[i] = v.Index
		}
		c.live, width = append(c.live, registers), max(width, len(registers))
	}
	c.situations, c.key = newIndex(m, 1+width, bits.Len(uint(len(program.Points)+1))), make([]int64, 1+width)
	c.state(program.Start)
	return c
}

// free tells the meter that the chain is no longer in use.
func (c *chain) free() {
	c.graph.Free()
	c.situations.free()
	c.meter.Free(c.poolBytes)
}

// state returns the number of the situation that is in the frame.
func (c *chain) state(point *compile.Point) int {
	key, live := c.key, c.live[point.Index]
	key[0] = int64(point.Index)
	for i, register := range live {
		key[1+i] = c.frame[register]
	}
	for i := 1 + len(live); i < len(key); i++ {
		key[i] = 0
	}
	return c.situations.put(key)
}

// load puts a situation in the frame, and returns its point.
func (c *chain) load(tuple []int64) *compile.Point {
	for i, register := range c.live[tuple[0]] {
		c.frame[register] = tuple[1+i]
	}
	return c.program.Points[tuple[0]]
}

// Next implements markov.Chain.
//
// A number that doubles on a run of luck overflows at some depth, however unlikely. So an overflow
// leaves the rest of a state's moves unresolved, and is a fault only if that turns out to matter.
func (c *chain) Next(state int) (moves []markov.Move, total *big.Int) {
	tuple := c.situations.at(state)
	if tuple[0] == missing {
		return nil, nil
	}
	if err := c.follow(tuple); isOverflow(err) {
		c.overflow = cmp.Or(c.overflow, err)
		c.fallShort()
	} else {
		dist.Must(err)
	}
	if grown := int(c.pools.Bytes()) - c.poolBytes; grown > 0 {
		c.poolBytes += grown
		c.meter.Hold(grown)
		c.meter.Spend(grown, 3)
	}
	return c.moves, c.total
}

func isOverflow(err error) bool {
	if err == nil {
		return false
	}
	var fault, overflow *syntax.Error
	return errors.As(err, &fault) && errors.As(plan.Overflow(fault.Span), &overflow) && fault.Message == overflow.Message
}

// follow fills in the moves from a situation, and their total.
func (c *chain) follow(tuple []int64) (err error) {
	defer run.Catch(&err)
	c.moves, c.total = c.moves[:0], dist.One
	switch point := c.load(tuple); point.Kind {
	case compile.Start, compile.Head, compile.Cut:
		c.move(point, nil, dist.One)
	case compile.Chance:
		outcomes, width := c.machine.Outcomes(point, c.frame), len(point.Targets)
		c.meter.Spend(len(outcomes.Weights)+1, c.situations.cost())
		c.total = outcomes.Total
		for i, weight := range outcomes.Weights {
			c.move(c.load(tuple), outcomes.Values[i*width:][:width], weight)
		}
		if outcomes.Truncated {
			c.fallShort()
		}
	case compile.End:
		c.ends = true
	case compile.Dropped:
	case compile.Choice:
		panic("game: the plan has a choice and no strategy")
	}
	return nil
}

func (c *chain) move(from *compile.Point, values []int64, weight *big.Int) {
	next, gain := c.machine.Follow(from, c.frame, values)
	c.moves = append(c.moves, markov.Move{To: c.state(next), Reward: gain, Weight: weight})
}

// fallShort adds a move to the unresolved state, for what the other moves leave of the total.
func (c *chain) fallShort() {
	rest := new(big.Int).Set(c.total)
	for _, move := range c.moves {
		rest.Sub(rest, move.Weight)
	}
	if rest.Sign() > 0 {
		clear(c.key)
		c.key[0], c.truncated = missing, true
		c.moves = append(c.moves, markov.Move{To: c.situations.put(c.key), Weight: rest})
	}
}

// ending returns the point of an absorbing state and the values of its Live. The point is nil if the state is not resolved.
func (c *chain) ending(state int) (*compile.Point, []int64) {
	tuple := c.situations.at(state)
	if !c.graph.Expanded(state) || tuple[0] == missing {
		return nil, nil
	}
	point := c.program.Points[tuple[0]]
	return point, tuple[1:][:len(point.Live)]
}

// trapped returns the fault of a loop that can never end, if the states found so far have one.
// It also reports whether the program wrote that loop, rather than the compiler. After a fault the chain is of no more use.
func (c *chain) trapped() (written bool, fault error) {
	state, found := c.graph.Trap()
	if !found {
		return false, nil
	}
	// All ways from here come round again. The loop to blame is the outermost one whose head they pass.
	const enough = 10_000
	c.machine.Heads = true
	var loop *compile.Point
	var described string
	seen := map[int]bool{state: true}
	for pending := []int{state}; len(pending) > 0 && (len(seen) < enough || loop == nil); pending = pending[1:] {
		tuple := c.situations.at(pending[0])
		if point := c.load(tuple); point.Kind == compile.Head && (loop == nil || point.Depth() < loop.Depth()) {
			loop, described = point, c.program.Describe(point, c.frame, c.pools)
		}
		dist.Must(c.follow(tuple))
		for _, move := range c.moves {
			if !seen[move.To] {
				seen[move.To], pending = true, append(pending, move.To)
			}
		}
	}
	return slices.Contains(c.program.Plan.Loops, loop.Loop), loop.Loop.NeverEnds(described)
}

// checkGivens halts if a complete chain drops every trial.
func (c *chain) checkGivens() {
	var last *compile.Point
	for state := range c.graph.Len() {
		if !c.graph.Absorbs(state) {
			continue
		}
		point, _ := c.ending(state)
		if point == nil || point.Kind == compile.End {
			return
		}
		if last == nil || point.Index > last.Index {
			last = point
		}
	}
	dist.Must(last.Given.NeverHolds())
}
