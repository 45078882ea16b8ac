// Package compile makes a model.Model of a plan that has loops or choices. The points are the places at which a game can go more
// than one way, and the fields of a point are the names that are live there: those that may still be read.
//
// The passes each rewrite the plan's steps, and all serve to make the states fewer. Take the question "rounds" of
//
//		miles = 0; rounds = 0; luck = 0
//		repeat until miles >= 10 { dice = 2d6; miles += highest(dice); rounds += 1; luck += d20 }
//
//	 1. Slicing keeps only the steps that one question needs, so luck goes (slice.go).
//	 2. Unnesting gives dice a statement of their own, apart from arithmetic on the state (unnest.go, unroll.go).
//	 3. A pool that is read only through statistics becomes those numbers, so dice becomes its highest (split.go).
//	 4. In a deck, one card stands for all that nothing tells apart, and a roll may forget its repeats (lump.go).
//	 5. A counter, which is only added to, is no field but a reward on each move. That is rounds (counters.go).
//	 6. A number that is only compared is capped where larger values make no difference: miles at 10 (ranges.go).
//	 7. Statements that roll are gathered into chunks. The outcomes of a chunk are worked out by the loop-free engine, once for
//	    each different input (chunk.go, fans.go, hands.go). An inner loop may be solved in the same way (summary.go).
//
// That leaves one point of chance, with the field miles from 0 to 9 and six outcomes. What lies between points rolls
// nothing (layout.go). A Machine runs it as closures, for one move or for a batch by columns (machine.go).
package compile

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// Options say what a program is for.
type Options struct {
	// Choosing compiles for working out best play. The rewards add up to the goal, or to its negative if that is to be
	// minimized. Every step that may fail is kept, and only the plan's own Vars are live at a Choice,
	// or those with an Origin in them.
	Choosing bool

	// Unroll makes loops of explosions and of `roll … until`, so that no outcomes are truncated.
	Unroll bool

	// MeanOnly allows a program whose rewards have the right mean, but not the right distribution.
	MeanOnly bool

	// Laps lets a number that only rises be wound back and counted in laps, which suits a long wait.
	Laps bool

	// Sifted lets rewards be earned above a given. Whoever adds them up must leave out the trials that it drops.
	Sifted bool
}

// A Program is a plan, compiled for one question. Goroutines may share it.
type Program struct {
	Plan   *plan.Plan
	Vars   []*plan.Var // all registers: the plan's own, and then those that the compiler made
	Points []*Point
	Start  *Point

	// Counted says that the question's value is the sum of the rewards, or if Test
	// is set, that sum compared with 0. Otherwise it is in the Live of the End.
	Counted bool
	Test    *plan.Op

	// Range holds every value of a question about a number, and Rewards each reward after the first move.
	Range, Rewards plan.Range

	// Hoards says that an unrolled loop keeps all its rolls, or their total, so that the states have no end.
	Hoards bool

	// MeanOnly and Laps say that the program makes use of those Options.
	MeanOnly, Laps bool

	reward  *plan.Var
	origins map[*plan.Var]*plan.Stat // of the numbers that stand for a pool
	caps    map[*plan.Var]plan.Range
	sorted  varSet               // the pools that may be copies of one whose order is read, while theirs is not
	renamed varSet               // hold stand-ins for the faces that were rolled
	owed    map[int]coefficients // at each choice, by its Index
}

// A compiler holds what the passes share.
type compiler struct {
	*Program
	options Options

	notCounters varSet               // the names that count found to be part of a state
	untied      []*plan.Var          // running totals of a pool whose faces are renamed
	inOrder     map[syntax.Span]bool // the rolls that must be made one at a time, as their order is read later
	explosions  []syntax.Span        // those that are unrolled
	blocks      []*block
}

// Compile returns the program for one of p's questions. For a nil question,
// it only runs the steps that may fail or never end.
func Compile(p *plan.Plan, ask *plan.Ask, o Options) *Program {
	for inOrder := map[syntax.Span]bool{}; ; {
		program := &Program{Plan: p, Vars: slices.Clone(p.Vars), origins: map[*plan.Var]*plan.Stat{}, owed: map[int]coefficients{}}
		c := &compiler{Program: program, options: o, inOrder: inOrder}
		c.compile(ask)
		// Untied totals have the right mean only if they are no more than terms of what is asked.
		if c.MeanOnly && (!c.Counted || c.Test != nil || slices.ContainsFunc(c.untied, c.notCounters.has)) {
			o.MeanOnly = false
		} else if !c.lostOrder() {
			return program
		}
	}
}

func (c *compiler) compile(ask *plan.Ask) {
	c.reward = c.newVar("reward", false)
	steps, results := c.slice(ask, c.options.Choosing || ask == nil), []*plan.Var(nil)
	if ask != nil {
		for _, value := range plan.Operands(ask) {
			result := c.newVar("result", is[plan.Pool](value))
			steps, results = append(steps, assign(result, value)), append(results, result)
		}
	}
	steps = c.splitPools(c.unnest(steps), results)
	if len(c.Plan.Choices) == 0 { // a strategy sees the real cards and dice
		steps = c.dropRepeats(c.lumpDecks(steps, results), results)
	}
	if ask != nil && ask.Value != nil && ask.Kinds[0] != plan.Word {
		if c.options.Sifted {
			steps = c.twinCounters(steps)
		}
		c.Range = finalRange(steps)
		counted, test, ok := c.count(steps)
		if c.options.Laps {
			if steps, c.Laps = c.countLaps(steps); c.Laps {
				counted, test, ok = c.count(steps)
			}
		}
		if ok {
			steps, results, c.Counted, c.Test, c.Rewards = counted, nil, true, test, c.laterRewards(counted)
		}
	}
	c.caps = c.findCaps(steps, results)
	c.Hoards, c.MeanOnly = c.hoards(steps), len(c.untied) > 0
	if ordered := ReadInOrder(c.Plan); c.options.Choosing && len(ordered) > 0 {
		c.sorted = setOf(filter(c.Plan.Vars, func(v *plan.Var) bool { return v.Pool && !ordered[v] })...)
	}
	c.layOut(c.Program, steps, results)
}

// newVar returns a register of the compiler's own.
func (c *compiler) newVar(name string, pool bool) *plan.Var {
	v := &plan.Var{Name: name, Index: len(c.Vars), Pool: pool, Hidden: true}
	c.Vars = append(c.Vars, v)
	return v
}

// newVarFor is newVar for the value of a node.
func (c *compiler) newVarFor(x plan.Node) *plan.Var {
	return c.newVar(x.About().Span.Short(), is[plan.Pool](x))
}

// changing marks a new register as one that several steps set.
func changing(v *plan.Var) *plan.Var {
	v.Changes = true
	return v
}

// forgetVars takes back the registers that were made after the first so many.
func (c *compiler) forgetVars(keep int) { c.Vars = c.Vars[:keep] }

// Cap returns the range to which a Machine clamps v. Nothing tells a value beyond it from the nearest end.
func (p *Program) Cap(v *plan.Var) plan.Range {
	if limits, capped := p.caps[v]; capped {
		return limits
	}
	return plan.Everything
}

// Origin returns the statistic of a named pool that v holds in place of that pool, or nil. Its argument is a constant.
func (p *Program) Origin(v *plan.Var) *plan.Stat { return p.origins[v] }

// NewFrame returns the registers for the Start.
func (p *Program) NewFrame() run.Frame { return make(run.Frame, len(p.Vars)) }

// Unresolved returns the index of one more point, which has no fields and no moves.
// What a Machine cannot follow leads there: the tail of an endless roll, and if it is Lenient an overflow.
func (p *Program) Unresolved() int { return len(p.Points) }

// A Kind says what happens at a point.
type Kind uint8

// The kinds of point.
const (
	Start   Kind = iota // nothing has run yet
	Chance              // dice are rolled
	Choice              // a player chooses, and the plan has no strategy
	Head                // a pass of a loop begins
	Cut                 // a statement begins; only a program for best play has these, to mark where stages may start and end
	End                 // the question has its value
	Dropped             // the trial has failed a given
)

// A Point is a place at which a Machine stops.
type Point struct {
	Index int // its place in Program.Points
	Kind  Kind

	Live    []*plan.Var // their values make the state
	Targets []*plan.Var // an outcome or a choice sets them

	Next        []*Point
	Reads, Sets []*plan.Var // from here up to any of Next

	Loop   *plan.Repeat // the innermost loop around it, or the one that it heads
	Choose *plan.Choose // for a Choice
	Given  *plan.Given  // for Dropped

	depth  int // of loops around it
	resume *block

	// The moves of a Chance or a Choice are decided by its inputs, and come from one of the other three.
	inputs  []plan.Node
	taking  plan.Step // a Choose as the passes have rewritten it, or a step that takes entries at random; the count and the pool are the first inputs
	chunk   *chunk
	summary *Program // of a loop: its Start has the inputs, and its End the outputs
}

// Depth returns how many loops are around the point, counting one that it heads.
func (p *Point) Depth() int { return p.depth }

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

// Describe returns a state as a reader should see it, such as "square = 97". It is empty if no name is live.
func (p *Program) Describe(point *Point, f run.Frame, pools *run.Pools) string {
	const mostEntries = 20
	var names []string
	for _, v := range point.Live {
		switch value, limits := f[v.Index], p.Cap(v); {
		case v.Hidden || p.renamed.has(v):
		case v.Pool:
			var entries []string
			for i, entry := range pools.Entries(value) {
				if i == mostEntries {
					entries = append(entries, "…")
					break
				}
				entries = append(entries, p.Plan.Words.Show(v.Kind, entry))
			}
			names = append(names, v.Name+" = ["+strings.Join(entries, ", ")+"]")
		case value == limits.Max:
			names = append(names, v.Name+" >= "+p.Plan.Words.Show(v.Kind, value))
		case value == limits.Min:
			names = append(names, v.Name+" <= "+p.Plan.Words.Show(v.Kind, value))
		default:
			names = append(names, v.Name+" = "+p.Plan.Words.Show(v.Kind, value))
		}
	}
	return english.WordSeries(names, "and")
}
