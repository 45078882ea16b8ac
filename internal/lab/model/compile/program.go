// Package compile compiles a plan that has loops or choices into the points at which a game
// can go more than one way. A situation is a point and the values of the names that are live there.
//
// The passes each rewrite the plan's steps, and all serve to make the situations fewer:
//
//  1. Slicing keeps only the steps that one question needs (slice.go).
//  2. Unnesting gives dice a statement of their own, apart from arithmetic on the situation (unnest.go, unroll.go).
//  3. A pool that is read only through statistics becomes those numbers (split.go, cut_down.go).
//     In a deck, one card stands for all that nothing tells apart (lump.go).
//  4. A counter, which is only added to, becomes a gain on the way from one situation to the next (counters.go).
//  5. A number that is only compared is capped where larger values make no difference (caps.go).
//  6. Statements that roll are gathered into chunks. The outcomes of a chunk are worked out by the
//     loop-free engine, once for each different input (gather.go, chunk.go).
//
// What is left between the points rolls nothing, and runs as closures (layout.go, machine.go).
package compile

import (
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// Options say what a program is for.
type Options struct {
	// Choosing compiles for working out best play. The question is the sum of the gains, every pass stops
	// at a Head, every step that may fail is kept, and only the plan's own Vars are live at a Choice,
	// or those with an Origin in them.
	Choosing bool

	// Unroll makes loops of explosions and of `roll … until`, so that no outcomes are truncated.
	Unroll bool

	// MeanOnly allows a program whose gains have the right mean, but not the right distribution.
	MeanOnly bool
}

// A Program is a plan, compiled for one question. Goroutines may share it.
type Program struct {
	Plan   *plan.Plan
	Vars   []*plan.Var // all registers: the plan's own, and then those that the compiler made
	Points []*Point
	Start  *Point

	// Counted says that the question's value is the sum of the gains, or if Test
	// is set, that sum compared with 0. Otherwise it is in the Live of the End.
	Counted bool
	Test    *plan.Op

	// Range holds every value of a question about a number, and Gains each gain after the first move.
	Range, Gains plan.Range

	// Hoards says that an unrolled loop keeps all its rolls, or their total, so that the situations have no end.
	Hoards bool

	// MeanOnly says that the program takes the liberty that Options.MeanOnly allows.
	MeanOnly bool

	blocks  []*block
	gain    *plan.Var
	origins map[*plan.Var]*plan.Stat
	caps    map[*plan.Var]plan.Range
	renamed map[*plan.Var]bool
	owed    map[int]coefficients
	heads   bool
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
