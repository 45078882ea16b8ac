// Package markov solves absorbing Markov chains. It knows a chain only by the moves
// that leave each state, and the reward that each move earns. Every chain starts in state 0.
//
// A Graph holds the states found so far. Its strongly connected components are taken in
// topological order, and the chance of reaching each is passed on to those after it:
//
//   - Solve does so exactly. Where there is no cycle it only multiplies and adds whole numbers,
//     and it eliminates the states of a cycle modulo primes (System).
//   - Approximate does so in floats, each with a proven bound on its error.
//   - Tally gives the distribution of the total reward, which is never part of a state.
//   - Flow and Walk follow an endless chain to any depth, with weights that are rounded down.
//
// Work is charged to a dist.Meter, which halts it when the budget runs out.
package markov

import (
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
)

// A Chain numbers its states from 0, the start, in the order in which it first moves to them.
type Chain interface {
	// Next returns the moves that leave a state, whose weights add up to total.
	// An absorbing state has none. The chain may reuse the slice, but not change a weight.
	Next(state int) (moves []Move, total *big.Int)
}

// A Move leads to a state and earns a reward.
type Move struct {
	To     int
	Reward int64
	Weight *big.Int
	Ends   bool // To is absorbing; a chain need not say so, except to Flow
}

// A Graph is the part of a chain that has been found.
type Graph struct {
	meter *dist.Meter
	chain Chain

	rows     []row  // by state
	block    []edge // the rows that were added last, with room for more
	stays    []bool // by state, whether one of its edges leads back to it
	explored int    // all states below this one have their rows
	edges    int

	long    []*big.Int // the weights that do not fit a weight
	longIDs map[*big.Int]weight

	rewards   []int64 // the different rewards, starting with 0
	rewardIDs map[int64]int32

	latest []int32     // by state, where the row being added may have an edge to it
	order  *components // nil until it is needed
	held   int         // bytes
}

// A row is the moves from one state. Its total is 0 until the state is expanded.
type row struct {
	edges []edge
	total weight
}

type edge struct {
	to     int32
	reward int32 // an index into Graph.rewards
	weight weight
}

const (
	rowBytes, edgeBytes = 96, 16 // a row's share includes the tables that the solvers keep by state
	edgeCost            = 12
)

// NewGraph returns a graph that holds only the start.
func NewGraph(m *dist.Meter, chain Chain) *Graph {
	return &Graph{
		meter: m, chain: chain, rows: make([]row, 1), stays: make([]bool, 1), latest: make([]int32, 1),
		longIDs: map[*big.Int]weight{}, rewards: []int64{0}, rewardIDs: map[int64]int32{0: 0},
	}
}

// Len returns the number of states found.
func (g *Graph) Len() int { return len(g.rows) }

// Expanded reports whether the moves from a state are known.
func (g *Graph) Expanded(state int) bool { return g.rows[state].total != 0 }

// Absorbs reports whether a state is known to have no moves.
func (g *Graph) Absorbs(state int) bool { return g.Expanded(state) && len(g.rows[state].edges) == 0 }

// HasRewards reports whether any move earns something.
func (g *Graph) HasRewards() bool { return len(g.rewards) > 1 }

// LargestReward returns the size of the reward that is furthest from 0.
func (g *Graph) LargestReward() float64 {
	return max(float64(slices.Max(g.rewards)), -float64(slices.Min(g.rewards)))
}

// Free tells the meter that the graph is no longer in use.
func (g *Graph) Free() {
	g.meter.Free(g.held)
	g.held = 0
}

func (g *Graph) hold(bytes int) {
	g.held += bytes
	g.meter.Hold(bytes)
}

// Explore expands states, breadth first, for about so many steps. It reports whether all are expanded.
func (g *Graph) Explore(steps int64) (complete bool) {
	for start := g.meter.Left(); g.explored < len(g.rows); g.explored++ {
		if start-g.meter.Left() > steps {
			return false
		}
		g.Expand(g.explored)
	}
	return true
}

// ExploreLikely is Explore for a chain that has many states too unlikely to matter. It passes over those whose chance seems
// to be below least, going by an estimate of the graph as it is. It reports whether it came to the end of the others.
func (g *Graph) ExploreLikely(steps int64, estimate *Estimate, least float64) (done bool) {
	chances := make([]float64, g.Len())
	for state, chance := range estimate.Chances {
		chances[state] = chance.Value
	}
	for state, start := g.explored, g.meter.Left(); state < g.Len(); state++ {
		if start-g.meter.Left() > steps {
			return false
		}
		if g.Expanded(state) || chances[state] < least {
			continue
		}
		g.Expand(state)
		chances = append(chances, make([]float64, g.Len()-len(chances))...)
		r := g.rows[state]
		g.meter.Spend(len(r.edges), g.chanceCost(r))
		for _, e := range r.edges {
			chances[e.to] += float64(chances[state] * g.chance(e.weight, r.total))
		}
	}
	return true
}

// Prefix returns the graph in which only the first so many states may be expanded. It must not be explored further.
func (g *Graph) Prefix(states int) *Graph {
	if states >= g.Len() {
		return g
	}
	g.meter.Spend(states, 4*edgeCost)
	prefix := &Graph{meter: g.meter, rows: slices.Clone(g.rows[:states]), long: g.long, rewards: g.rewards}
	for _, r := range g.rows[:states] {
		prefix.edges += len(r.edges)
		for _, e := range r.edges {
			prefix.rows = append(prefix.rows, make([]row, max(0, int(e.to)+1-len(prefix.rows)))...)
		}
	}
	prefix.stays = append(slices.Clone(g.stays[:states]), make([]bool, prefix.Len()-states)...)
	return prefix
}

// Expand asks the chain for the moves from a state, unless they are known.
//
// Moves to the same state with the same reward become one. A move that stays and
// earns nothing is as if it had not been made, so it is left out if there is any other.
func (g *Graph) Expand(state int) {
	if g.Expanded(state) {
		return
	}
	moves, total := g.chain.Next(state)
	if len(moves) == 0 {
		g.rows[state].total = 1
		return
	}
	g.order = nil
	g.meter.Spend(len(moves)+4, edgeCost)
	if cap(g.block)-len(g.block) < len(moves) {
		g.block = make([]edge, 0, max(len(moves), min(g.edges, 1<<14), 32))
		g.hold(edgeBytes * cap(g.block))
	}
	edges, idle := g.block[len(g.block):], -1
	for _, move := range moves {
		if move.To >= len(g.rows) {
			g.grow(move.To + 1)
		}
		if move.Ends {
			g.rows[move.To].total = 1
		}
		e := edge{to: int32(move.To), weight: g.weightOf(move.Weight)}
		if move.Reward != 0 {
			e.reward = g.rewardID(move.Reward)
		}
		if i := int(g.latest[e.to]); i < len(edges) && edges[i].to == e.to && edges[i].reward == e.reward {
			edges[i].weight = g.sum(edges[i].weight, e.weight, 1)
			continue
		}
		if move.To == state && e.reward == 0 {
			idle = len(edges)
		} else if move.To == state {
			g.stays[state] = true
		}
		g.latest[e.to], edges = int32(len(edges)), append(edges, e)
	}
	r := row{edges, g.weightOf(total)}
	if idle >= 0 && len(edges) > 1 {
		r.total = g.sum(r.total, edges[idle].weight, -1)
		r.edges = slices.Delete(edges, idle, idle+1)
	} else if idle >= 0 {
		g.stays[state] = true
	}
	g.rows[state], g.block = r, g.block[:len(g.block)+len(r.edges)]
	g.edges += len(r.edges)
}

func (g *Graph) grow(states int) {
	if states > cap(g.rows) {
		more := max(states, 2*cap(g.rows)) - len(g.rows)
		g.hold(rowBytes * more)
		g.rows, g.stays, g.latest = slices.Grow(g.rows, more), slices.Grow(g.stays, more), slices.Grow(g.latest, more)
	}
	for len(g.rows) < states {
		g.rows, g.stays, g.latest = append(g.rows, row{}), append(g.stays, false), append(g.latest, 0)
	}
}

func (g *Graph) rewardID(reward int64) int32 {
	if last := len(g.rewards) - 1; g.rewards[last] == reward {
		return int32(last)
	}
	id, known := g.rewardIDs[reward]
	if !known {
		g.hold(48)
		id = int32(len(g.rewards))
		g.rewardIDs[reward], g.rewards = id, append(g.rewards, reward)
	}
	return id
}
