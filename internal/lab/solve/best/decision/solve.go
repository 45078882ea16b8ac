// Package decision solves a model.Graph: a Markov decision process, or with Min states a turn-based stochastic
// game. A play is worth the sum of its rewards, and ends at any state that has no edges. It knows nothing of dice or programs.
//
// Say a player may take 3, or toss a coin that pays 8 or else sends them back for a fee of 1:
//
//	choose = max(3, toss)
//	toss   = 8/2 + (choose - 1)/2
//
// The two states are one strongly connected component. Components are solved from the last to the first, in three passes.
//
//  1. Floats (component.go). Sweeps of the Bellman backup give choose = 3.5, 5.25, 6.125, and Aitken's extrapolation leaps
//     to 7. Where sweeps are slow, policy iteration takes over.
//  2. Proof (estimate.go). Iteration only proposes values. A bound on each is then proven, with rounding counted against it.
//     The bounds rule out most options: here 3 is 4 behind, and the bounds are near 1e-14.
//  3. Fractions (refine.go), where the caller can afford them. Policy iteration over the rationals settles the options that are left.
//
// Only ways of playing that are sure to end count (ending.go). Options after which the game may never end are left out. Where the
// player can dither for nothing, in an end component with no rewards, its states become one. A cycle that gains, or on which an
// opponent can stall, leaves the game with no value. Of equal options the first is taken, unless those would go round for ever.
package decision

import (
	"errors"
	"math"
	"math/big"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
)

// Steps for each edge.
const (
	sweepCost  = 2
	searchCost = 6
)

// A Solution is the value of each state of a graph, and the best edge out of it. Goroutines may share it, but not with Refine or the first Visits.
type Solution struct {
	graph    graph
	start    int32
	playable []bool   // nil if every state is
	inbound  *inbound // nil if every way of playing ends
	values   []float64
	bounds   []float64

	fractions map[int32]*big.Rat
	beaten    map[Move]bool // edges that are worse than another, although no bounds show it

	picks    []uint8 // by state: the edge to take, or farPick; plus tied
	farPicks map[int32]int
	visits   []float32 // nil until they are needed
}

// A byte holds nearly every pick, and whether another edge is as good.
const farPick, tied = 127, 128

// A Move is one of the edges out of a state, counted from 0.
type Move struct{ State, Edge int32 }

// Solve solves all that g reaches from a start, which must be expanded. The error is a *CycleError.
// Like all work on a meter, it is halted when the budget runs out.
func Solve(m *budget.Meter, g *model.Graph, start int32) (*Solution, error) {
	const stateBytes = 8 + 8 + 1 + 4 // a value, a bound, a pick, and a search for components
	m.Hold(stateBytes * int(g.Len()))
	s, es := &Solution{graph: graph{g}, start: start}, &estimator{graph: graph{g}, meter: m}
	err := es.estimate([]int32{start})
	if errors.Is(err, errMayNotEnd) {
		es, err = s.estimateEndless(m)
	}
	if err != nil {
		return nil, err
	}
	s.values, s.bounds = es.values, es.bounds
	s.pickAll()
	return s, nil
}

// Row returns the edges out of a state.
func (s *Solution) Row(n int32) model.Row { return s.graph.Row(n) }

// Playable reports whether some way of playing that is sure to end reaches a state. No other state has a value.
func (s *Solution) Playable(n int32) bool { return s.playable == nil || s.playable[n] }

// Value returns what a state is worth, and a proven bound on the error, which may be infinite.
func (s *Solution) Value(n int32) (value, bound float64) {
	if fraction := s.Fraction(n); fraction != nil {
		value, _ = fraction.Float64()
		return value, Rounding(1, math.Abs(value))
	}
	if s.bounds == nil || math.IsNaN(s.bounds[n]) {
		return s.values[n], math.Inf(1)
	}
	return s.values[n], s.bounds[n]
}

// Fraction returns exactly what a state is worth, or nil if Refine has not worked that out.
func (s *Solution) Fraction(n int32) *big.Rat { return s.fractions[n] }

// Pick returns which edge of a Max or Min state to take. That is the first unless the state is playable.
func (s *Solution) Pick(n int32) int {
	if pick := s.picks[n] &^ tied; pick != farPick {
		return int(pick)
	}
	return s.farPicks[n]
}

// Tied reports whether a playable Max or Min state has several best edges.
func (s *Solution) Tied(n int32) bool { return s.picks[n]&tied != 0 }

// Best reports whether an edge of a playable state is as good as any, as far as is known. All those of Chance are.
func (s *Solution) Best(n int32, edge int) bool { return s.best(n, s.graph.Row(n), edge) }

func (s *Solution) best(n int32, row model.Row, edge int) bool {
	if s.bounds == nil {
		return row.Kind == model.Chance || edge == s.Pick(n) || s.Tied(n) && !s.beaten[Move{n, int32(edge)}]
	}
	to, reward := row.To[edge], float64(row.Reward(edge))
	behind := row.Kind.Sign() * (s.values[n] - (reward + s.values[to]))
	doubt := s.bounds[n] + s.bounds[to] + Rounding(2, math.Abs(reward)+math.Abs(s.values[to]))
	return s.Playable(to) && (row.Kind == model.Chance || !(behind > doubt) && (len(s.beaten) == 0 || !s.beaten[Move{n, int32(edge)}]))
}

func (s *Solution) setPick(n int32, edge int) {
	if s.picks[n] = s.picks[n]&tied | uint8(min(edge, farPick)); edge >= farPick {
		s.farPicks[n] = edge
	}
}

// pickAll picks the first best edge of each state, and another only where the game would never end.
func (s *Solution) pickAll() {
	s.picks, s.farPicks = make([]uint8, s.graph.Len()), map[int32]int{}
	for n := range s.graph.Len() {
		s.pick(n)
	}
	s.leaveCycles()
}

func (s *Solution) pick(n int32) {
	row, found := s.graph.Row(n), false
	if s.picks[n] = 0; row.Kind == model.Chance || !s.Playable(n) {
		return
	}
	for edge := range row.To {
		switch {
		case !s.best(n, row, edge):
		case found:
			s.picks[n] |= tied
			return
		default:
			s.setPick(n, edge)
			found = true
		}
	}
}

// Trim lets go of the bounds, where it is cheaper to remember the ties. Refine must not be called after it.
func (s *Solution) Trim() {
	beaten := map[Move]bool{}
	for n := range s.graph.Len() {
		if !s.Tied(n) {
			continue
		}
		for _, move := range s.graph.moves(n, func(move Move) bool { return !s.Best(n, int(move.Edge)) }) {
			beaten[move] = true
		}
		if len(beaten) > len(s.bounds)/64 {
			return
		}
	}
	s.bounds, s.beaten = nil, beaten
}

// followed returns the states that a state leads to under best play.
func (s *Solution) followed(n int32) []int32 {
	row := s.graph.Row(n)
	if row.Kind == model.Chance {
		return row.To
	}
	return row.To[s.Pick(n):][:1]
}

// Visits returns those of best play, which it keeps.
func (s *Solution) Visits() []float32 {
	if s.visits == nil {
		s.visits = Visits(s.graph.Len(), s.start, s.followed, func(n int32) []float64 { return s.graph.Row(n).Chances })
	}
	return s.visits
}

// reach returns how many states best play comes to.
func (s *Solution) reach() (states int) {
	for _, visits := range s.Visits() {
		if visits > 0 {
			states++
		}
	}
	return states
}
