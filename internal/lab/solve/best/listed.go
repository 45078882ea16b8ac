package best

import (
	"fmt"
	"iter"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// A listed game is solved as one graph of all its situations.
type listed struct {
	game     *game
	graph    *decision.Graph
	sites    []site
	solution *decision.Solution
	visits   []float64
	options  [][]*moves // by point, and by number at its site
}

func newListed(e *explorer, solution *decision.Solution) *listed {
	l := &listed{e.walker.game, e.graph, e.sites, solution, solution.Visits(), make([][]*moves, len(e.sites))}
	for i, s := range e.sites {
		if s.point.Kind == compile.Choice {
			l.options[i] = make([]*moves, len(s.nodes))
			for number, n := range s.nodes {
				l.options[i][number] = e.movesOf(n)
			}
		}
	}
	return l
}

func (l *listed) find(p *compile.Point, live []int64) (node int32, options *moves) {
	s := &l.sites[p.Index]
	number, found := s.index.Find(live)
	if !found {
		panic(fmt.Sprintf("best: no way of playing comes to %v at point %d", slices.Clone(live), p.Index))
	}
	return s.nodes[number], l.options[p.Index][number]
}

func (l *listed) take(p *compile.Point, live []int64) int64 {
	n, options := l.find(p, live)
	if !l.solution.Playable(n) {
		return options.values[0]
	}
	return options.values[l.solution.Pick(n)]
}

func (l *listed) rank(p *compile.Point, live []int64) []option {
	n, moves := l.find(p, live)
	to, rewards := l.graph.From(n)
	options := make([]option, len(to))
	for i, next := range to {
		value, _ := l.solution.Value(next)
		options[i] = option{
			take: moves.values[i], worth: float64(rewards[i]) + value,
			best: l.solution.Best(n)[i], endless: !l.solution.Playable(n) || !l.solution.Playable(next),
		}
		if fraction := l.solution.Fraction(next); fraction != nil {
			options[i].exact = new(big.Rat).Add(fraction, big.NewRat(rewards[i], 1))
		}
	}
	return options
}

func (l *listed) followed() (moves int) {
	for n, visits := range l.visits {
		if visits > 0 {
			moves += 1 + len(l.graph.Chances(int32(n)))
		}
	}
	return moves
}

func (l *listed) survey(p *compile.Point) (situations int64, ties bool) {
	for _, n := range l.sites[p.Index].nodes {
		if l.solution.Playable(n) {
			best := l.solution.Best(n)
			situations, ties = situations+1, ties || slices.Contains(best[slices.Index(best, true)+1:], true)
		}
	}
	return situations, ties
}

func (l *listed) rows(p *compile.Point, ordered bool) iter.Seq[row] {
	s := &l.sites[p.Index]
	return func(yield func(row) bool) {
		for _, number := range l.game.numbers(s.vars, s.index, ordered) {
			if n := s.nodes[number]; l.solution.Playable(n) {
				value, _ := l.solution.Value(n)
				take := l.options[p.Index][number].values[l.solution.Pick(n)]
				if !yield(row{s.index.At(number), take, value, l.visits[n]}) {
					return
				}
			}
		}
	}
}
