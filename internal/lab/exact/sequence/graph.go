package sequence

import (
	"math/big"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/solve/chain/markov"
)

// A graph is the states of a fold and the rolls between them, found as they are needed. State 0 is the one before any roll.
//
// For a loop, the first of the fold's statistics are the condition's. A state in
// which it holds is an exit, which has the values of the other statistics and is never expanded.
type graph struct {
	*model.Explorer
	fold   *fold
	loop   *lower.Source // nil if the number of rolls is fixed
	reward int64         // of every roll: 1 where the rolls are counted

	fans                 map[int64]*model.Fan // by hand, where faces are renamed
	from, next, read, at []int64
}

// The points of a graph.
const rolling, exit = 0, 1

func newGraph(f *fold, loop *lower.Source, reward int64) *graph {
	g := &graph{fold: f, loop: loop, reward: reward, fans: map[int64]*model.Fan{}}
	g.Explorer = model.NewExplorer(f.env.Meter, rolls{g}, rolling, make([]int64, f.width()))
	return g
}

func (g *graph) sorted() *markov.Chain { return markov.New(g.fold.env.Meter, g.Graph) }

func (g *graph) isExit(state int32) bool { return g.States.Point(state) == exit }

// values returns the fold's state, or what an exit yields. They are good until the next call.
func (g *graph) values(state int32) []int64 {
	g.at = g.States.Values(state, g.at[:0])
	return g.at
}

// outcomeWidth returns how many statistics are not the condition's.
func (g *graph) outcomeWidth() int {
	if g.loop == nil {
		return len(g.fold.stats)
	}
	return len(g.fold.stats) - len(g.loop.Control)
}

// rolls is a graph as a model.Model.
type rolls struct{ *graph }

func (g rolls) Widths() []int { return []int{rolling: g.fold.width(), exit: g.outcomeWidth()} }

func (g rolls) Expand(_ int, in *model.Batch, out *model.Moves) {
	m := g.fold.env.Meter
	g.from = in.State(0, g.from[:0])
	m.Spend(budget.OutcomeCost + 32*len(g.from))
	fan := g.fan(g.from)
	first := out.Branch(fan)
	for i, face := range fan.Values {
		m.Spend(budget.OutcomeCost / 3)
		g.next = append(g.next[:0], g.from...)
		if g.fold.roll(g.next, face); g.loop != nil && g.stops(g.next) {
			out.Set(first+i, exit, g.read[len(g.loop.Control):], g.reward)
		} else {
			out.Set(first+i, rolling, g.next, g.reward)
		}
	}
}

// fan returns the faces that the next roll may show.
func (g *graph) fan(state []int64) *model.Fan {
	var hand int64
	if g.fold.classes != nil {
		hand = state[0]
	}
	if g.fans[hand] == nil {
		var faces []int64
		var weights []*big.Int
		for face, weight := range g.fold.moves(state) {
			faces, weights = append(faces, face), append(weights, weight)
		}
		g.fold.env.Meter.Hold(160 + 64*len(faces))
		g.fans[hand] = model.NewOdds(weights, g.fold.die.Total)
		g.fans[hand].Values = faces
	}
	return g.fans[hand]
}

// stops reads the statistics of a state, and reports whether the loop ends there. If not, the state forgets its last roll.
func (g *graph) stops(state []int64) bool {
	g.read = g.fold.values(g.read[:0], state)
	for i, r := range g.loop.Control {
		g.fold.env.Slots[r.Slot] = g.read[i]
	}
	g.fold.forgetLast(state)
	return g.fold.env.Value(g.loop.Cond) != 0
}

// explore finds every state, unless one has an extent beyond the horizon. It goes
// depth first, so that a count which can grow for ever is soon found out.
func (g *graph) explore(horizon int64) (complete bool) {
	for pending := []int32{0}; len(pending) > 0; {
		state := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; g.isExit(state) {
			continue
		}
		if g.fold.extent(g.values(state)) > horizon {
			return false
		}
		known := g.Len()
		g.Expand(state)
		for found := known; found < g.Len(); found++ {
			pending = append(pending, found)
		}
	}
	return true
}
