// Package decision solves a game that is spelled out as a Graph. It knows nothing of dice or programs.
//
// The strongly connected components are solved in floats, from the last to the first (problem.go), and a
// bound on each value's error is proven (estimator.go). That rules out most options. Where the caller can afford
// it, policy iteration over the rest gives the values as fractions (refiner.go). Last, ties are broken (pick.go).
//
// Only ways of playing that are sure to end count. If there are others, the graph is first cut down to what can
// be played (ending.go), and the places where the player can dither for nothing are collapsed (collapse.go).
package decision

import (
	"errors"
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
)

// Start is the node at which the game begins.
const Start = 1

// Steps for each edge.
const (
	sweepCost  = 2
	searchCost = 10
)

// A Solution is the value of each node of a graph, and the best edge out of it.
type Solution struct {
	graph     *Graph
	playable  []bool   // nil if every node is
	inbound   *inbound // nil if every way of playing ends
	values    []float64
	bounds    []float64
	fractions []*big.Rat // nil until Refine
	best      []bool     // by edge: no other out of its node is known to be better
	picks     policy
}

// Solve solves g, all of whose nodes Start reaches. The error is a *CycleError.
// Like all work on a meter, it is halted when the budget runs out.
func Solve(m *dist.Meter, g *Graph) (*Solution, error) {
	s, es := &Solution{graph: g}, &estimator{graph: g, meter: m}
	err := es.estimate([]int32{Start})
	if errors.Is(err, errMayNotEnd) {
		es, err = s.estimateEndless(m)
	}
	if err != nil {
		return nil, err
	}
	s.values, s.bounds = es.values, es.bounds
	s.markBest()
	s.breakTies()
	return s, nil
}

// estimateEndless deals with a graph in which some way of playing never ends.
func (s *Solution) estimateEndless(m *dist.Meter) (*estimator, error) {
	g := s.graph
	m.Spend(2, searchCost, g.Edges())
	s.inbound = g.inbound()
	if g.hasMin {
		ways := g.waysOut(s.inbound, nil, true)
		return nil, g.stuck(ways, g.staying(ways), Stalled)
	}
	var err error
	if s.playable, err = g.playable(m, s.inbound); err != nil {
		return nil, err
	}
	c := newCollapse(m, g, s.playable)
	es := &estimator{graph: c.graph, meter: m, collapsed: true}
	err = es.estimate(g.nodesWhere(s.Playable))
	if unbounded, ok := errors.AsType[*CycleError](err); ok {
		unbounded.Cycle = c.expand(unbounded.Cycle)
	}
	return es, err
}

// Playable reports whether some way of playing that is sure to end reaches node n. No other node has a value.
func (s *Solution) Playable(n int32) bool { return s.playable == nil || s.playable[n] }

// Value returns what node n is worth, and a proven bound on the error, which may be infinite.
func (s *Solution) Value(n int32) (value, bound float64) {
	if fraction := s.Fraction(n); fraction != nil {
		value, _ = fraction.Float64()
		return value, Rounding(1, math.Abs(value))
	}
	if math.IsNaN(s.bounds[n]) {
		return s.values[n], math.Inf(1)
	}
	return s.values[n], s.bounds[n]
}

// Fraction returns exactly what node n is worth, or nil if Refine has not worked that out.
func (s *Solution) Fraction(n int32) *big.Rat {
	if s.fractions == nil {
		return nil
	}
	return s.fractions[n]
}

// Pick returns which edge of a playable Max or Min node to take, counting from 0.
func (s *Solution) Pick(n int32) int { return int(s.picks[n] - s.graph.first[n]) }

// Best reports for each edge of a playable Max or Min node whether it is as good as any.
func (s *Solution) Best(n int32) []bool { return s.best[s.graph.first[n]:s.graph.first[n+1]] }

// Visits returns roughly how often best play comes to each node. It leaves out the coming back round a cycle.
func (s *Solution) Visits() []float64 {
	g, order := s.graph, []int32(nil)
	g.components([]int32{Start}, s.picks.edges(g), func(nodes []int32) { order = append(order, nodes...) })
	visits := make([]float64, g.Nodes())
	visits[Start] = 1
	for _, n := range slices.Backward(order) {
		if g.kinds[n] != Chance {
			visits[g.to[s.picks[n]]] += visits[n]
			continue
		}
		to, _ := g.From(n)
		for i, chance := range g.odds[n].Chances {
			visits[to[i]] += float64(chance * visits[n])
		}
	}
	return visits
}
