// Package chain answers a question about a whole game that has no choices, or whose choices follow a strategy.
// It solves the game as an absorbing Markov chain.
//
//	you = 0; rounds = 0
//	repeat until you >= 10 { you += d6; rounds += 1 }
//	rounds
//
// Package compile keeps only what the question needs. Here a state is a value of you, and rounds, which is only added to,
// becomes a reward of 1 on each move. The states are explored breadth first, and package markov gives the chance of each
// total reward. The answer takes the best method that is affordable:
//
//  1. Finitely many states give exact fractions, unless those would take over about a billion steps.
//  2. Otherwise they give floats with a proven bound. So does a total that can grow for ever, though its mean is exact.
//  3. Endlessly many states are explored in rounds that double the work. After each, the chain is solved with the unexplored
//     states as absorbing, and their chance counts toward the bound. At first it must be under 1e-40, as the game may yet
//     prove finite. Later rounds accept more, and pass over the states that are least likely.
//
// A long wait has too many values to explore, so one that is read through //, %, max, min, an if or a given is asked another way (waits.go).
//
// A cycle that nothing leaves is a loop that can never end, which is a fault of the program. A bound on chances says nothing
// of a mean, since a rare outcome may be worth any amount, so moments.go and bulk.go prove the mean and the standard deviation apart.
//
// Package exact tests generated games against every path through the plain evaluator, against a
// dense solver over the rationals, and against simulation. It holds each stated bound against the exact value.
package chain

import (
	"errors"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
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
	patience   = 30_000_000    // of exploring, before asking whether the states may have no end
	exactSteps = 1_000_000_000 // for fractions

	// VetSteps is enough for Vet to go through any ordinary game.
	VetSteps = 5 * patience
)

// widestBound is the most that a game's chances may be off by.
const widestBound = 1e-9

// Solve answers a question of p. Faults and the end of the budget unwind through budget.Must.
// While exploring drags on it gives vet a small share of the steps, as a loop that never ends may be the cause.
func Solve(m *budget.Meter, p *plan.Plan, ask *plan.Ask, vet func(steps int64)) *Result {
	g, complete := open(m, p, ask, patience)
	defer g.free()
	least := 1e-20
	for spent := int64(patience); !complete; spent = min(2*spent, 1<<50) {
		// While little is spent, stop only if the rest is far out of reach: it may yet prove finite, and give fractions.
		tolerance, early := 1e-40, !g.machine.Truncated && spent < 8*patience && 8*spent < m.Left() && int64(g.Len()) < m.Room()/512
		if spent > 16*patience || 4*spent > m.Left() || int64(g.Len()) > m.Room()/256 {
			tolerance = widestBound / 2
		} else if !early {
			tolerance = 1e-14
		}
		const few = 2000 // so few states are slow only because of their dice, and that says nothing of their number
		if len(g.ends()) > 0 && (!early || g.Len() > few) {
			if result := g.truncated(tolerance); result != nil {
				return g.sharpened(result, min(4*spent, m.Left()/2))
			}
		}
		if spent == patience {
			if result := firstOf(m, p, ask, inLaps, cutShort, byCases); result != nil {
				return result
			}
		}
		if (spent == patience || spent == 8*patience) &&
			slices.ContainsFunc(p.Loops, func(loop *plan.Repeat) bool { return loop.Count == nil }) {
			vet(spent / 16)
		}
		if early {
			complete = g.explore(spent)
			continue
		}
		if g.exploreLikely(min(spent, m.Left()/2), least) {
			least *= least
		}
		complete = g.explore(0)
	}
	result := g.solve()
	if result == nil {
		budget.Must(g.machine.Overflow)
		budget.Must(ErrTooLoose)
	}
	return result
}

// solve returns the best result that a complete game has, or nil if none can be proven.
func (g *game) solve() *Result {
	if result := g.exact(); result != nil {
		return result
	}
	return g.bounded(g.chain(), widestBound/2)
}

// Vet halts at any fault that p is seen to reach within about so many steps, or at a loop that can never end.
// It reports whether it has seen all that p can do.
func Vet(m *budget.Meter, p *plan.Plan, steps int64) (complete bool) {
	g, complete := open(m, p, nil, min(steps, patience))
	defer g.free()
	if !complete && steps > patience {
		complete = g.explore(steps - patience)
	}
	if g.machine.Overflow != nil && g.chain().Approximate().Visits[g.States.All(g.program.Unresolved())[0]].Value > widestBound {
		budget.Must(g.machine.Overflow)
	}
	return complete
}

// open returns the game of a question after a first look, and whether that found all its states.
// It makes loops of endless rolls, if the states are then finitely many.
func open(m *budget.Meter, p *plan.Plan, ask *plan.Ask, steps int64) (g *game, complete bool) {
	if m.Depth == budget.FirstDepth { // else that has been tried
		if g = unrolled(m, p, ask, compile.Options{Unroll: true}, steps+steps/2); g != nil {
			return g, true
		}
	}
	g = newGame(m, p, ask, compile.Options{})
	return g, g.explore(steps)
}

// unrolled returns the complete game of a question with its endless rolls as loops, or nil if there is none.
func unrolled(m *budget.Meter, p *plan.Plan, ask *plan.Ask, o compile.Options, steps int64) *game {
	if !compile.Unrolls(p) {
		return nil
	}
	g := newGame(m, p, ask, o)
	if !g.program.Counted && o.MeanOnly {
		steps /= 16 // such a question is seldom finite
	}
	const few = 50 // states, which are slow only because of their dice
	more := markov.Within(m, steps)
	if !g.program.Hoards && g.Explore(func() bool { return g.Len() < few || more() }) && !g.machine.Truncated {
		written, fault := g.trapped()
		if written {
			budget.Must(fault)
		}
		if fault == nil {
			g.checkGivens()
			return g
		}
	}
	g.free()
	return nil
}

// looped is unrolled for a plan with no loops of its own, if that comes cheaply.
func looped(m *budget.Meter, p *plan.Plan, ask *plan.Ask, laps bool) *game {
	const mostNodes = 2000
	nodes := 0
	if plan.InspectSteps(p.Steps, func(any) bool { nodes++; return nodes <= mostNodes }); nodes > mostNodes {
		return nil
	}
	return unrolled(m, p, ask, compile.Options{Unroll: true, MeanOnly: true, Laps: laps}, min(2*patience, m.Left()/4))
}

// Refine looks for what can be known exactly of a question about endless rolls, in a plan with no loops.
// The result has exact weights, or only an exact Mean and what is Possible. It is nil if neither comes cheaply.
func Refine(m *budget.Meter, p *plan.Plan, ask *plan.Ask) *Result {
	g := looped(m, p, ask, false)
	if g == nil {
		return nil
	}
	defer g.free()
	if !g.program.MeanOnly {
		if result := g.exact(); result != nil {
			return result
		}
	}
	result := &Result{Possible: plan.Everything}
	if result.Mean, _ = g.mean(); result.Mean == nil {
		return nil
	}
	if !g.program.MeanOnly {
		result.Possible = g.possible(g.chain())
	}
	return result
}

// Unrolled is Solve for a plan with no loops, whose endless rolls go on too long to follow one by one.
// It returns nil unless they have few states as loops.
func Unrolled(m *budget.Meter, p *plan.Plan, ask *plan.Ask) *Result {
	if result := firstOf(m, p, ask, cutShort, byCases); result != nil {
		return result
	}
	g := looped(m, p, ask, true)
	if g == nil {
		return nil
	}
	defer g.free()
	if !g.program.MeanOnly {
		return g.solve()
	}
	estimate, end := g.chain().Approximate(), g.ends()[0]
	return g.meanAlone(g.chain().Earnings(estimate, end), estimate.Visits[end], estimate.LetGo)
}

// Explain returns an error that halted the work on a question, as the program's author should see it.
func Explain(err error, ask *plan.Ask) error {
	if errors.Is(err, markov.ErrOverflow) {
		return plan.Overflow(ask.Span)
	}
	return err
}
