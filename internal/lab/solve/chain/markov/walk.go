package markov

import (
	"math/big"

	"example.com/fluke/internal/lab/exact/dist"
)

// A Walk carries the weight of each state from one move to the next. The moves from all states
// must have the same total, by which each move multiplies the denominator, and must all earn something, so that none is left out.
type Walk struct {
	graph           *Graph
	reached, before []int
	weights, next   []big.Int // by state
	scratch, factor big.Int
}

// Walk returns a walk that has the given weight at the start.
func (g *Graph) Walk(weight *big.Int) *Walk {
	w := &Walk{graph: g, reached: []int{0}, weights: make([]big.Int, 1)}
	w.weights[0].Set(weight)
	return w
}

// Reached returns the states that may have weight after the latest move.
func (w *Walk) Reached() []int { return w.reached }

// Weight returns the weight of a state that was reached. It holds until the next move.
func (w *Walk) Weight(state int) *big.Int { return &w.weights[state] }

// Advance makes one more move. Weight that is in an absorbing state leaves.
func (w *Walk) Advance() {
	g := w.graph
	w.before, w.reached = w.reached, w.before[:0]
	for _, state := range w.before {
		weight := &w.weights[state]
		if weight.Sign() == 0 {
			continue
		}
		g.Expand(state)
		r := g.rows[state]
		w.next = append(w.next, make([]big.Int, g.Len()-len(w.next))...)
		g.meter.Spend(len(r.edges), dist.LookupCost+2*dist.Words(weight)*dist.Words(g.whole(r.total, &w.factor)))
		for _, e := range r.edges {
			to := &w.next[e.to]
			if to.Sign() == 0 {
				w.reached = append(w.reached, int(e.to))
			}
			if e.weight == 1 {
				to.Add(to, weight)
			} else {
				to.Add(to, w.scratch.Mul(weight, g.whole(e.weight, &w.factor)))
			}
		}
		weight.SetUint64(0)
	}
	w.weights, w.next = w.next, w.weights
}

// RoundDown divides the weights by the total of a move, and lets go of the negligible.
func (w *Walk) RoundDown(total *big.Int) {
	for _, state := range w.reached {
		weight := &w.weights[state]
		if weight.QuoRem(weight, total, &w.scratch); weight.BitLen() <= dist.NegligibleBits {
			weight.SetUint64(0)
		}
	}
}
