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
//	 3. A pool that is read only through statistics becomes those numbers, so dice becomes its highest (split.go, survey.go). In a
//	    deck, one card stands for all that nothing tells apart (lump.go), and a roll may forget its repeats (presence.go).
//	 4. A counter, which is only added to, is no field but a reward on each move. That is rounds (counters.go).
//	 5. A number that is only compared is capped where larger values make no difference: miles at 10 (caps.go, ranges.go).
//	 6. Statements that roll are gathered into chunks. The outcomes of a chunk are worked out by the loop-free engine, once for each
//	    different input (chunk.go, outcomes.go, compared.go). An inner loop may be solved in the same way (summary.go).
//
// That leaves one point of chance, with the field miles from 0 to 9 and six outcomes. What lies between points rolls
// nothing (layout.go). A Machine runs it as closures, for one move (machine.go) or for a batch by columns (expand.go).
package compile

import (
	"slices"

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

	// Laps lets a number that only rises be wound back and counted in laps, which suits a long wait (laps.go).
	Laps bool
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

	// MeanOnly says that the program takes the liberty that Options.MeanOnly allows.
	MeanOnly bool

	// Laps says that it makes use of Options.Laps.
	Laps bool

	blocks  []*block
	reward  *plan.Var
	origins map[*plan.Var]*plan.Stat
	caps    map[*plan.Var]plan.Range
	renamed map[*plan.Var]bool
	owed    map[int]coefficients
	sorted  map[*plan.Var]bool
}

// Compile returns the program for one of p's questions. For a nil question,
// it only runs the steps that may fail or never end.
func Compile(p *plan.Plan, ask *plan.Ask, o Options) *Program {
	sliced := newSlice(p, ask, o.Choosing || ask == nil)
	for inOrder := map[syntax.Span]bool{}; ; {
		c := &compiler{
			Options: o, plan: p, vars: slices.Clone(p.Vars), inOrder: inOrder,
			origins: map[*plan.Var]*plan.Stat{}, checks: map[*plan.Var]bool{}, renamed: map[*plan.Var]bool{},
		}
		program := c.compile(sliced, ask)
		if program.MeanOnly && !c.countsOnly(program, c.untied) {
			o.MeanOnly = false
		} else if !c.lostOrder(program) {
			return program
		}
	}
}

// Cap returns the range to which a Machine clamps v. Nothing tells a value beyond it from the nearest end.
func (p *Program) Cap(v *plan.Var) plan.Range {
	if limits, capped := p.caps[v]; capped {
		return limits
	}
	return plan.Everything
}

// NewFrame returns the registers for the Start.
func (p *Program) NewFrame() run.Frame { return make(run.Frame, len(p.Vars)) }

// A compiler holds what the passes share.
type compiler struct {
	Options
	plan   *plan.Plan
	vars   []*plan.Var
	reward *plan.Var

	origins     map[*plan.Var]*plan.Stat // of the numbers that stand for a pool
	checks      map[*plan.Var]bool       // are set only so that a fault is met
	inOrder     map[syntax.Span]bool     // the rolls that must be made one at a time, as their order is read later
	untied      []*plan.Var              // running totals of a pool whose faces are renamed
	notCounters map[*plan.Var]bool       // the names that count found to be part of a state
	renamed     map[*plan.Var]bool       // hold stand-ins for the faces that were rolled
	explosions  []syntax.Span            // those that are unrolled
	owed        map[int]coefficients     // at each choice, by its Index
	hoards      bool
}

func (c *compiler) compile(sliced *slice, ask *plan.Ask) *Program {
	program := &Program{Plan: c.plan, origins: c.origins}
	if ordered := ReadInOrder(c.plan); c.Choosing && len(ordered) > 0 {
		program.sorted = map[*plan.Var]bool{}
		for _, v := range c.plan.Vars {
			program.sorted[v] = v.Pool && !ordered[v]
		}
	}
	c.owed = map[int]coefficients{}
	program.owed = c.owed
	c.reward = c.newVar("reward", false)
	steps, results := c.withChecks(sliced), []*plan.Var(nil)
	var values []plan.Node
	if ask != nil {
		values = plan.Operands(ask)
	}
	for _, value := range values {
		_, isPool := value.(plan.Pool)
		result := c.newVar("result", isPool)
		steps, results = append(steps, &plan.Bind{Var: result, Value: value}), append(results, result)
	}
	steps = c.lumpDecks(c.splitPools(c.unnest(steps), results), results)
	steps = c.dropRepeats(steps, results)
	if ask != nil && ask.Value != nil && ask.Kinds[0] != plan.Word {
		program.Range = finalRange(steps, results[0])
		counted, test, ok := c.count(steps, results[0])
		if c.Laps {
			if steps, program.Laps = c.countLaps(steps); program.Laps {
				counted, test, ok = c.count(steps, results[0])
			}
		}
		if ok {
			program.Rewards = c.laterRewards(counted)
			steps, results, program.Counted, program.Test = counted, nil, true, test
		}
	}
	program.caps = c.findCaps(steps, results)
	c.layOut(program, steps, results)
	program.Vars, program.reward, program.renamed = c.vars, c.reward, c.renamed
	program.Hoards, program.MeanOnly = c.hoards || c.explodesFreely(steps, program.caps), len(c.untied) > 0
	return program
}

// newVar returns a register of the compiler's own.
func (c *compiler) newVar(name string, pool bool) *plan.Var {
	v := &plan.Var{Name: name, Index: len(c.vars), Pool: pool, Hidden: true}
	c.vars = append(c.vars, v)
	return v
}

// newChanging is newVar for a register that several steps set.
func (c *compiler) newChanging(name string, pool bool) *plan.Var {
	v := c.newVar(name, pool)
	v.Changes = true
	return v
}

// forgetVars takes back the registers that were made after the first so many.
func (c *compiler) forgetVars(keep int) { c.vars = c.vars[:keep] }
