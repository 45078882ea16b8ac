package sequence

import (
	"math/big"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/solve/chain/markov"
)

// A graph is the states of a fold and the rolls between them, found as they are needed.
// State 0 is the one before any roll.
//
// For a loop, the first of the fold's statistics are the condition's. A state in
// which it holds is an exit: a 1, and then the values of the other statistics.
type graph struct {
	fold   *fold
	loop   *lower.Source // nil if the number of rolls is fixed
	states *dist.TupleIndex
	chain  *markov.Graph

	reward       int64 // of every roll: 1 where the rolls are counted
	moves        []markov.Move
	next, values []int64
}

func newGraph(f *fold, loop *lower.Source, reward int64) *graph {
	g := &graph{fold: f, loop: loop, states: dist.NewTupleIndex(f.env.Meter, 1+f.width()), reward: reward}
	g.chain, g.next = markov.NewGraph(f.env.Meter, g), make([]int64, g.states.Width())
	g.states.Put(g.next)
	return g
}

func (g *graph) isExit(state int) bool { return g.states.At(state)[0] == 1 }

// tracked returns the fold's part of a state that is not an exit.
func (g *graph) tracked(state int) []int64 { return g.states.At(state)[1:] }

// outcome returns what an exit yields.
func (g *graph) outcome(exit int) []int64 {
	return g.states.At(exit)[1:][:g.outcomeWidth()]
}

// outcomeWidth returns how many statistics are not the condition's.
func (g *graph) outcomeWidth() int { return len(g.fold.stats) - len(g.loop.Control) }

// Next implements markov.Chain.
func (g *graph) Next(from int) ([]markov.Move, *big.Int) {
	m := g.fold.env.Meter
	m.Spend(dist.OutcomeCost + 32*g.states.Width())
	g.moves = g.moves[:0]
	for face, weight := range g.fold.moves(g.tracked(from)) {
		m.Spend(dist.OutcomeCost / 2)
		copy(g.next, g.states.At(from))
		g.fold.roll(g.next[1:], face)
		if g.loop != nil {
			g.values = g.fold.values(g.values[:0], g.next[1:])
			g.test(g.next, g.values)
		}
		to, _ := g.states.Put(g.next)
		g.moves = append(g.moves, markov.Move{To: to, Reward: g.reward, Weight: weight, Ends: g.isExit(to)})
	}
	return g.moves, g.fold.die.Total
}

// test turns a state whose statistics have the given values into an exit, if the loop stops there.
func (g *graph) test(state, values []int64) {
	for i, r := range g.loop.Control {
		g.fold.env.Slots[r.Slot] = values[i]
	}
	if g.fold.env.Value(g.loop.Cond) == 0 {
		g.fold.forgetLast(state[1:])
		return
	}
	clear(state)
	state[0] = 1
	copy(state[1:], values[len(g.loop.Control):])
}

// explore finds every state, unless one has an extent beyond the horizon. It goes
// depth first, so that a count which can grow for ever is soon found out.
func (g *graph) explore(horizon int64) (complete bool) {
	for pending := []int{0}; len(pending) > 0; {
		state := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; g.isExit(state) {
			continue
		}
		if g.fold.extent(g.tracked(state)) > horizon {
			return false
		}
		known := g.states.Len()
		g.chain.Expand(state)
		for found := known; found < g.states.Len(); found++ {
			pending = append(pending, found)
		}
	}
	return true
}
