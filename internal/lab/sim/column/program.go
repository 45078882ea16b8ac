// Package column compiles a plan to a graph, so that many of its trials run at once.
//
// Explosions and loops have no bound, but a graph needs a range for every value. So a program
// rests on assumptions: that no explosion is very long, that each name which a loop changes stays
// within a guessed range, and that no trial comes near the limit on rolls. It checks them as it runs.
// When one fails, a program that assumes less runs the batch again from the same random stream.
//
// That program sees the same dice, because nothing that decides which trial gets which die depends
// on an assumption. So no trial is cut off or favoured, and the assumptions change only the speed.
//
// In `x = 0; repeat until d20 == 1 { x += d6 }; x`, a rehearsal of a few trials suggests a range for x.
// When a longer game leaves that range, the batch counts nothing and is run again with a wider one, in wider integers if need be.
package column

import (
	"context"
	"errors"
	"sync"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/graph"
	"example.com/fluke/internal/lab/sim/kernel"
	"example.com/fluke/internal/lab/sim/tally"
)

const (
	// budget limits a program's operands, and so the time to compile it and to run one batch.
	// One that is compiled to run a batch again gets twice as much, which is still below plan.MaxRolls.
	budget = 1 << 18

	// A short run gets less, since it would end before a large program was compiled.
	leastBudget, budgetPerTrial = 1 << 12, 64

	// leastLoopTrials is the shortest run that repays a rehearsal.
	leastLoopTrials = 2 * kernel.Tile
)

// ErrUnsuited ends a run whose trials turn out to need more than columns can do.
var ErrUnsuited = errors.New("column: the plan does not suit columns")

// A Program is a compiled plan. Goroutines may share it, each with its own Machine.
type Program struct {
	Lanes int // trials in a full batch
	Work  int // columns read or written in a batch, as a measure of its time

	source  *source
	assumed assumptions
	built   *graph.Program
	paces   map[plan.Step]graph.Pace // of each loop; like Lanes, later programs keep to them
	deeper  func() *Program          // with room for longer explosions, or nil if that is refused
}

// Compile returns nil for a plan that columns do not suit: one with choices, huge faces,
// or too many dice for a run of so many trials. It may do so too if ctx ends.
func Compile(ctx context.Context, p *plan.Plan, trials uint64) *Program {
	s, assumed, lanes := newSource(p), firstAssumptions(), kernel.MaxLanes
	earned := max(int(min(trials, budget/budgetPerTrial))*budgetPerTrial, leastBudget)
	var costOfTrial int
	if len(p.Choices) > 0 || s.loops && trials < leastLoopTrials {
		return nil
	}
	if s.loops {
		var ok bool
		if assumed, costOfTrial, ok = rehearse(ctx, s, earned, trials); !ok {
			return nil
		}
		const batchCost, batches = 1 << 32, 16 // keep a batch brief, and leave some for each thread
		for lanes > kernel.Tile && int64(lanes)*int64(costOfTrial) > batchCost || lanes > 4*kernel.Tile && uint64(lanes) > trials/batches {
			lanes /= 2
		}
	}
	program := s.compile(assumed, earned, lanes, nil)
	if program != nil {
		program.Work = max(program.Work, costOfTrial)
	}
	return program
}

// compile returns nil if the plan is refused. Unless like is nil, the program rolls the same dice as it.
func (s *source) compile(assumed assumptions, budget, lanes int, like *Program) *Program {
	defer func() {
		if r := recover(); r != nil && r != (graph.Refusal{}) {
			panic(r)
		}
	}()
	c := newCompiler(s, assumed, budget, like)
	c.steps(s.plan.Steps)
	return c.finish(lanes)
}

// assuming returns p under other assumptions, or nil if that is refused.
func (p *Program) assuming(assumed assumptions) *Program {
	return p.source.compile(assumed, 2*budget, p.Lanes, p)
}

func (c *compiler) finish(lanes int) *Program {
	c.checkRolls(c.lastLoop)
	built := c.g.Build(lanes, c.like != nil)
	p := &Program{Lanes: built.Lanes, Work: built.Work, source: c.source, assumed: c.assumed, built: built, paces: c.paces}
	p.deeper = sync.OnceValue(func() *Program { return p.assuming(p.assumed.deeper()) })
	return p
}

// A source is a plan, and what is known of it whatever a program assumes.
type source struct {
	plan  *plan.Plan
	loops bool

	stats     map[*plan.Var][]*plan.Stat // that are read straight from each pool's name
	mentions  map[*plan.Var]int          // of each pool's name, in those or anywhere else
	afterward map[*plan.Stat]bool        // whether each stands outside the condition of its pool's Until
}

func newSource(p *plan.Plan) *source {
	s := &source{plan: p, stats: map[*plan.Var][]*plan.Stat{}, mentions: map[*plan.Var]int{}, afterward: map[*plan.Stat]bool{}}
	var untils []*plan.Until
	plan.InspectSteps(p.Steps, func(item any) bool {
		switch item := item.(type) {
		case *plan.Repeat:
			s.loops = true
		case *plan.Until:
			s.loops, untils = true, append(untils, item)
		case *plan.PoolRef:
			s.mentions[item.Var]++
		case *plan.Stat:
			if name := plan.Reads(item.Pool); name != nil {
				s.stats[name], s.afterward[item] = append(s.stats[name], item), true
			}
		}
		return true
	})
	for _, until := range untils {
		plan.Inspect(until.Cond, func(item any) bool {
			if stat, ok := item.(*plan.Stat); ok && plan.Reads(stat.Pool) == until.Var {
				s.afterward[stat] = false
			}
			return true
		})
	}
	return s
}

// setBy returns the Vars that steps set, each once, leaving out those of the expressions inside them.
func setBy(steps ...[]plan.Step) (vars []*plan.Var) {
	seen := map[*plan.Var]bool{}
	for _, steps := range steps {
		plan.EachStatement(steps, func(step plan.Step) {
			for _, v := range plan.Sets(step) {
				if !seen[v] {
					seen[v], vars = true, append(vars, v)
				}
			}
		})
	}
	return vars
}

// A Machine runs a program on one goroutine, and replaces it when its assumptions fail.
type Machine struct {
	ctx      context.Context
	stream   *kernel.Stream
	counters tally.Counters

	first, current *Program
	running        []*graph.Machine // current, and then ever deeper ones
}

// NewMachine returns a machine that rolls from stream and counts each question in its counter.
// A long loop stops with ctx's error soon after ctx is done.
func (p *Program) NewMachine(ctx context.Context, stream *kernel.Stream, counters tally.Counters) *Machine {
	return &Machine{ctx: ctx, stream: stream, counters: counters, first: p, current: p}
}

// Run rolls a batch of n trials, at most the program's Lanes. A batch that ends in an error counts nothing.
func (m *Machine) Run(n int) error {
	start, inherited := *m.stream, m.current != m.first
	err := m.runFrom(start, n)
	if inherited && errors.Is(err, ErrUnsuited) {
		// Other batches made the program as large as it is, and which those were depends on the threads.
		m.replace(m.first)
		err = m.runFrom(start, n)
	}
	return err
}

// runFrom keeps the wider ranges that a batch needs, since others are likely to need them too.
// Deeper explosions are so rare that the next batch goes back to the shallow ones.
func (m *Machine) runFrom(start kernel.Stream, n int) error {
	for program, depth := m.current, 0; program != nil; {
		if depth == len(m.running) {
			m.running = append(m.running, program.built.NewMachine(m.ctx, m.stream, m.counters))
		}
		*m.stream = start
		err := m.running[depth].Run(n)
		if errors.Is(err, errTooShallow) {
			program, depth = program.deeper(), depth+1
			continue
		}
		relaxed, ok := m.current.assumed.relaxed(err)
		if !ok {
			return err
		}
		if program, depth = m.first.assuming(relaxed), 0; program != nil {
			m.replace(program)
		}
	}
	return ErrUnsuited
}

func (m *Machine) replace(program *Program) {
	m.Close()
	m.current = program
}

// Close hands the counts that the machine still holds to its counters.
func (m *Machine) Close() {
	for _, running := range m.running {
		running.Close()
	}
	m.running = nil
}
