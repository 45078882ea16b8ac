// Package chain answers questions about plans that have loops, by solving them as absorbing Markov chains.
//
// It takes the best method that it can afford. Finitely many situations give exact fractions, unless those
// would be too long, and then floats with a proven bound. Endlessly many are explored until the rest are negligible.
// A counter is a reward and no part of a situation, so its mean is exact even where its distribution has no end.
package chain

import (
	"errors"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/chain/markov"
)

// A Result is the distribution of a question among the trials that count.
type Result struct {
	Outcomes [][]int64 // a value, the parts of a combination or the entries of a hand; in no order
	Weights  []*big.Int
	Bound    float64  // 0 if the weights are exact
	Kept     *big.Rat // the share of trials that count

	// The rest is for a number whose weights are bounded, or that has too many outcomes to have any.
	Mean     *big.Rat // if it is set, it stands for that of the outcomes
	Margins  dist.Margins
	Possible plan.Range // holds every value, resolved or not

	Shallow bool // endless rolls were cut off at the meter's Depth
}

// ErrTooLoose halts the work when no bound that is of any use can be proven.
var ErrTooLoose = errors.New("the game is too long for a proven answer")

// Limits in steps. They are fixed, so that every machine takes the same method.
const (
	patience   = 30_000_000    // of exploring, before asking whether the situations may have no end
	exactSteps = 1_000_000_000 // for fractions
)

// widestBound is the most that a game's chances may be off by.
const widestBound = 1e-9

// Solve answers a question of p. Faults and the end of the budget unwind through dist.Must.
// While exploring drags on it gives vet a small share of the steps, as a loop that never ends may be the cause.
func Solve(m *dist.Meter, p *plan.Plan, ask *plan.Ask, vet func(steps int64)) *Result {
	c, complete := open(m, p, ask, patience)
	defer c.free()
	s := &solver{chain: c, ask: ask}
	least := 1e-20
	for spent := int64(patience); !complete; spent = min(2*spent, 1<<50) {
		// While little is spent, stop only if the rest is far out of reach: it may yet prove finite, and give fractions.
		tolerance, early := 1e-40, spent < 8*patience && 8*spent < m.Left()
		if spent > 16*patience || 4*spent > m.Left() {
			tolerance = widestBound / 2
		} else if !early {
			tolerance = 1e-14
		}
		const few = 2000 // so few situations are slow only because of their dice, and that says nothing of their number
		if c.ends && (!early || c.graph.Len() > few) {
			if result := s.truncated(tolerance); result != nil {
				return s.sharpened(result, min(4*spent, m.Left()/2))
			}
		}
		if (spent == patience || spent == 8*patience) &&
			slices.ContainsFunc(p.Loops, func(loop *plan.Repeat) bool { return loop.Count == nil }) {
			vet(spent / 16)
		}
		if early {
			complete = c.explore(spent)
			continue
		}
		if c.graph.ExploreLikely(min(spent, m.Left()/2), c.graph.Approximate(), least) {
			least *= least
		}
		complete = c.explore(0)
	}
	if result := s.exact(); result != nil {
		return result
	}
	if result := s.bounded(c.graph, widestBound/2); result != nil {
		return result
	}
	dist.Must(c.overflow)
	dist.Must(ErrTooLoose)
	return nil
}

// VetSteps is enough for Vet to go through any ordinary game.
const VetSteps = 5 * patience

// Vet halts at any fault that p is seen to reach within about so many steps, or at a loop that can never end.
// It reports whether it has seen all that p can do.
func Vet(m *dist.Meter, p *plan.Plan, steps int64) (complete bool) {
	c, complete := open(m, p, nil, min(steps, patience))
	defer c.free()
	if !complete && steps > patience {
		complete = c.explore(steps - patience)
	}
	if c.overflow != nil && (&solver{chain: c}).unresolved(c.graph, c.graph.Approximate(), false) > widestBound {
		dist.Must(c.overflow)
	}
	return complete
}

// open returns the chain of a question after a first look, and whether that found all its situations.
// It makes loops of endless rolls, if the situations are then finitely many.
func open(m *dist.Meter, p *plan.Plan, ask *plan.Ask, steps int64) (c *chain, complete bool) {
	if c = unrolled(m, p, ask, compile.Options{Unroll: true}, steps); c != nil {
		return c, true
	}
	c = newChain(m, compile.Compile(p, ask, compile.Options{}))
	return c, c.explore(steps)
}

// unrolled returns the complete chain of a question with its endless rolls as loops, or nil if there is none.
func unrolled(m *dist.Meter, p *plan.Plan, ask *plan.Ask, o compile.Options, steps int64) *chain {
	if !compile.Unrolls(p) {
		return nil
	}
	program := compile.Compile(p, ask, o)
	if program.Hoards {
		return nil
	}
	if !program.Counted && o.MeanOnly {
		steps /= 16 // such a question is seldom finite
	}
	c := newChain(m, program)
	if c.graph.Explore(steps) && !c.truncated {
		written, fault := c.trapped()
		if written {
			dist.Must(fault)
		}
		if fault == nil {
			c.checkGivens()
			return c
		}
	}
	c.free()
	return nil
}

// explore goes on for about so many steps, and reports whether all situations are found. It halts at a trap.
func (c *chain) explore(steps int64) (complete bool) {
	complete = c.graph.Explore(steps)
	_, fault := c.trapped()
	if dist.Must(fault); complete {
		c.checkGivens()
	}
	return complete
}

// looped returns the complete chain of a question in a plan with no loops but its endless rolls, or nil if it does not come cheaply.
func looped(m *dist.Meter, p *plan.Plan, ask *plan.Ask) *chain {
	const mostNodes = 2000
	nodes := 0
	if plan.InspectSteps(p.Steps, func(any) bool { nodes++; return nodes <= mostNodes }); nodes > mostNodes {
		return nil
	}
	return unrolled(m, p, ask, compile.Options{Unroll: true, MeanOnly: true}, min(2*patience, m.Left()/4))
}

// Refine looks for what can be known exactly of a question about endless rolls, in a plan with no loops.
// The result has exact weights, or only an exact Mean and what is Possible. It is nil if neither comes cheaply.
func Refine(m *dist.Meter, p *plan.Plan, ask *plan.Ask) *Result {
	c := looped(m, p, ask)
	if c == nil {
		return nil
	}
	defer c.free()
	s := &solver{chain: c, ask: ask}
	if !c.program.MeanOnly {
		if result := s.exact(); result != nil {
			return result
		}
	}
	if mean, _ := s.mean(); mean != nil {
		result := &Result{Mean: mean, Possible: plan.Everything}
		if !c.program.MeanOnly {
			result.Possible = s.possible(c.graph)
		}
		return result
	}
	return nil
}

// Explain returns an error that halted the work on a question, as the program's author should see it.
func Explain(err error, ask *plan.Ask) error {
	if errors.Is(err, markov.ErrOverflow) {
		return plan.Overflow(ask.Span)
	}
	return err
}

// Unrolled is Solve for a plan with no loops, whose endless rolls go on too long to follow one by one.
// It returns nil unless they have few situations as loops.
func Unrolled(m *dist.Meter, p *plan.Plan, ask *plan.Ask) *Result {
	c := looped(m, p, ask)
	if c == nil {
		return nil
	}
	defer c.free()
	s := &solver{chain: c, ask: ask}
	if c.program.MeanOnly {
		estimate := c.graph.Approximate()
		return s.meanAlone(c.graph.Earnings(estimate, s.end()), estimate.Chances[s.end()], estimate.LetGo)
	}
	if result := s.exact(); result != nil {
		return result
	}
	return s.bounded(c.graph, widestBound/2)
}
