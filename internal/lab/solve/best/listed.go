package best

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// A Listing is the graph of a game, from its start. It need not be whole.
type Listing struct {
	*model.Explorer
	Machine *compile.Machine
	game    *Game
}

func newListing(g *Game, m *budget.Meter) *Listing {
	machine := g.Program.NewMachine(m, g.Pools)
	return &Listing{model.NewExplorer(m, machine, g.Program.Start.Index, nil), machine, g}
}

// nearEdges are explored breadth first, so that the start of a game is known even if the rest never is.
const nearEdges = 200_000

// explore goes on until the graph has so many edges, and reports whether it is whole.
func (l *Listing) explore(edges int) bool {
	more := func() bool { return l.Edges() < edges && !l.Machine.Truncated }
	whole := l.Explore(func() bool { return l.Edges() < nearEdges && more() }) || l.Dive(more)
	if l.Machine.Truncated {
		budget.Must(errEndlessRoll)
	}
	return whole
}

// finish makes the graph whole. Now and then it asks whether that can be done.
func (l *Listing) finish(ctx context.Context) {
	for edges := nearEdges; !l.explore(edges); edges += min(7*edges, 1<<27) {
		budget.Must(l.grows(ctx))
	}
	for _, p := range l.game.Program.Points {
		if p.Kind != compile.Choice || p.Choose.Look { // only situations are ever looked up
			l.States.Unindex(p.Index)
		}
	}
	freeGarbage(l.Graph)
}

// Point returns that of a state.
func (l *Listing) Point(n int32) *compile.Point { return l.game.Program.Points[l.States.Point(n)] }

// opening returns the state in which the game first comes to p, if that is always the same one.
func (l *Listing) opening(p *compile.Point) (state int32, lone bool) {
	seen := make([]bool, l.Len())
	for stack := []int32{0}; len(stack) > 0; {
		n := stack[len(stack)-1]
		switch stack = stack[:len(stack)-1]; {
		case l.States.Point(n) != p.Index && l.Expanded(n):
			for _, next := range l.Next(n) {
				if !seen[next] {
					seen[next], stack = true, append(stack, next)
				}
			}
		case lone || l.States.Point(n) != p.Index:
			return 0, false
		default:
			state, lone = n, true
		}
	}
	return state, lone
}

// likeliest returns at most n states of p: of those that are found first, the ones to which the likeliest paths lead.
func (l *Listing) likeliest(p *compile.Point, n int) (states [][]int64) {
	chances := make([]float64, l.Len())
	chances[0] = 1
	for state := range l.Len() {
		row := l.Row(state)
		for i := 0; i < len(row.To) && l.States.Point(state) != p.Index; i++ {
			chance := chances[state]
			if row.Kind == model.Chance {
				chance *= row.Chances[i]
			}
			chances[row.To[i]] = max(chances[row.To[i]], chance)
		}
	}
	all := l.States.All(p.Index)
	slices.SortFunc(all, func(a, b int32) int { return cmp.Or(cmp.Compare(chances[b], chances[a]), int(a-b)) })
	for _, state := range all[:min(n, len(all))] {
		states = append(states, l.States.Values(state, nil))
	}
	return states
}

// rewardsUpTo looks at all paths from the start until they first come to a state. It
// reports whether they all earn the same, and if so the sum, and whether there is no other path.
func (l *Listing) rewardsUpTo(target int32) (sum int64, same, always bool) {
	const unseen, steady, varying = 0, 1, 2
	marks, sums := make([]uint8, l.Len()), make([]int64, l.Len())
	marks[0], always = steady, true
	for queue := []int32{0}; len(queue) > 0; queue = queue[1:] {
		n, row := queue[0], l.Row(queue[0])
		if n == target {
			continue
		}
		always = always && len(row.To) > 0
		for i, next := range row.To {
			mark := marks[n]
			if marks[next] != unseen && sums[next] != sums[n]+row.Reward(i) {
				mark = varying
			}
			if mark > marks[next] {
				marks[next], sums[next], queue = mark, sums[n]+row.Reward(i), append(queue, next)
			}
		}
	}
	return sums[target], marks[target] == steady, always
}

// A listed game is solved as one graph of all its states.
type listed struct {
	*Listing
	solution *decision.Solution
	visits   []float32 // nil until followed is called

	mu      sync.Mutex
	detours []*decision.Solution // from states that only a move which may never end leads to
	doomed  map[int32]bool       // those that have no value
}

// asOneGraph spells out the whole game, and solves its graph.
func (s *Solver) asOneGraph() (solved, Amount) {
	l := &listed{Listing: s.listing, doomed: map[int32]bool{}}
	l.finish(s.ctx)
	solution, start := s.Decide(l.Graph, l.ranked)
	l.solution = solution
	return l, start
}

// find returns the state of a choice, and a solution in which it is playable, unless it has no value.
func (l *listed) find(p *compile.Point, live []int64) (int32, *decision.Solution) {
	n, found := l.States.Find(p.Index, live)
	if !found {
		panic(fmt.Sprintf("best: no way of playing comes to %v at point %d", slices.Clone(live), p.Index))
	}
	if l.solution.Playable(n) {
		return n, l.solution
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.IndexFunc(l.detours, func(s *decision.Solution) bool { return s.Playable(n) }); i >= 0 {
		return n, l.detours[i]
	}
	if !l.doomed[n] {
		if detour, err := decision.Solve(unlimited(), l.Graph, n); err == nil {
			l.detours = append(l.detours[:min(len(l.detours), 3)], detour)
			return n, detour
		}
	}
	l.doomed[n] = true
	return n, l.solution
}

func (l *listed) take(p *compile.Point, live []int64) int64 {
	n, solution := l.find(p, live)
	return l.Row(n).Values[solution.Pick(n)]
}

func (l *listed) rank(p *compile.Point, live []int64) []Option {
	n, solution := l.find(p, live)
	return l.game.Rank(p.Choose, solution, n)
}

// playable returns the states of p that have a value.
func (l *Listing) playable(p *compile.Point, solution *decision.Solution) []int32 {
	return slices.DeleteFunc(l.States.All(p.Index), func(n int32) bool { return !solution.Playable(n) })
}

// ranked returns the states whose values the rankings of the advice show.
func (l *Listing) ranked(solution *decision.Solution) (states []int32) {
	for _, p := range l.game.choices {
		n, lone := l.opening(p)
		if all := l.playable(p, solution); len(all) == 1 {
			n, lone = all[0], true
		}
		if lone {
			states = append(append(states, n), l.Next(n)...)
		}
	}
	return states
}

func (l *listed) followed() (moves int) {
	l.visits = l.solution.Visits()
	for n, visits := range l.visits {
		if visits > 0 {
			moves += 1 + len(l.Row(int32(n)).Chances)
		}
	}
	return moves
}

func (l *listed) bytes() int { return l.Bytes() + l.States.Bytes() + 9*int(l.Len()) + 4*len(l.visits) }

func (l *listed) situations(p *compile.Point) (count int64, ties bool) {
	states := l.playable(p, l.solution)
	return int64(len(states)), slices.ContainsFunc(states, l.solution.Tied)
}

func (l *listed) rows(p *compile.Point, ordered bool) iter.Seq[*row] {
	return func(yield func(*row) bool) {
		states, r := l.playable(p, l.solution), &row{}
		if ordered {
			l.game.sort(p, l.States, states)
		}
		for _, n := range states {
			options, pick := l.Row(n).Values, l.solution.Pick(n)
			r.live, r.best, r.options = l.States.Values(n, r.live[:0]), append(r.best[:0], options[pick]), len(options)
			for edge := 0; l.solution.Tied(n) && edge < len(options); edge++ {
				if edge != pick && l.solution.Best(n, edge) {
					r.best = append(r.best, options[edge])
				}
			}
			if r.visits = l.visits[n]; ordered {
				r.value, _ = l.solution.Value(n)
			}
			if !yield(r) {
				return
			}
		}
	}
}
