package markov

import (
	"container/heap"
	"errors"
	"math/bits"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/plan"
)

// An Ending is an absorbing state, with the total reward on the way to it.
type Ending struct {
	State  int
	Reward int64
}

// ErrOverflow halts the work when a total reward does not fit 64 bits.
var ErrOverflow = errors.New("a total is too large")

func addRewards(a, b int64) int64 {
	sum, fits := plan.Add.Apply(a, b)
	if !fits {
		dist.Must(ErrOverflow)
	}
	return sum
}

// A tally moves chance through a graph in layers, one for each total of the rewards so far.
// It takes the lowest total first, so if no reward is negative it takes each layer once.
// Otherwise it sweeps up and down until nothing is left.
type tally struct {
	graph   *Graph
	order   *components
	least   float64
	signs   *settling
	chances [][]float64 // by state, of each of its edges

	layers       map[int64]*layer // those that have something waiting
	ahead, after rankedStates     // their totals, times direction: in this sweep and in the next
	direction    int64
	spare        []*layer

	targets []*layer // by reward, where it leads from the layer in hand
	present []Float  // by place in the order, for the layer in hand
	pending []uint64 // a bit for each place that has something present

	endings    map[Ending]Float
	unresolved float64
}

// A layer is the chances that wait to be moved on from one total.
type layer struct{ arrivals []arrival }

type arrival struct {
	place  int32
	chance Float
}

// Tally returns the chance of each ending of a graph that has no trap. A state that is not expanded
// counts as absorbing. Chances below least are let go, and unresolved is an upper bound on their sum.
func (g *Graph) Tally(least float64) (endings map[Ending]Float, unresolved float64) {
	return g.tally(least, nil)
}

// TallySigns is to Tally as SolveSigns is to SolveEndings.
func (g *Graph) TallySigns(least float64, end int) (endings map[Ending]Float, unresolved float64) {
	return g.tally(least, &settling{g.futureRewards(end), end})
}

func (g *Graph) tally(least float64, signs *settling) (endings map[Ending]Float, unresolved float64) {
	if g.rewardsWander() {
		return g.tallyProduct(max(least, smallest), signs)
	}
	t := &tally{
		graph: g, order: g.sorted(), least: max(least, smallest), signs: signs, chances: make([][]float64, g.Len()),
		layers: map[int64]*layer{}, direction: 1, targets: make([]*layer, len(g.rewards)),
		present: make([]Float, g.Len()), pending: make([]uint64, g.Len()/64+1), endings: map[Ending]Float{},
	}
	if slices.Max(g.rewards) == 0 {
		t.direction = -1
	}
	t.layer(0, 0).arrivals = []arrival{{t.order.place[0], Float{Value: 1}}}
	for len(t.ahead) > 0 {
		t.move(t.direction * heap.Pop(&t.ahead).(ranked).rank)
		if len(t.ahead) == 0 {
			t.ahead, t.after, t.direction = t.after, t.ahead, -t.direction
		}
	}
	return t.endings, t.unresolved * 1.001
}

// layer returns the layer that a reward leads to from a total.
func (t *tally) layer(total, reward int64) *layer {
	t.graph.meter.Spend(2 * dist.LookupCost)
	total = addRewards(total, reward)
	l := t.layers[total]
	if l != nil {
		return l
	}
	if last := len(t.spare) - 1; last >= 0 {
		l, t.spare = t.spare[last], t.spare[:last]
	} else {
		l = &layer{}
		t.graph.hold(128)
	}
	t.layers[total] = l
	if reward*t.direction >= 0 {
		heap.Push(&t.ahead, ranked{rank: total * t.direction})
	} else {
		heap.Push(&t.after, ranked{rank: total * -t.direction})
	}
	return l
}

// move empties the layer of a total.
func (t *tally) move(total int64) {
	l := t.layers[total]
	delete(t.layers, total)
	t.graph.meter.Spend(4*dist.OutcomeCost + len(t.targets) + 3*len(l.arrivals))
	first, last := len(t.pending), -1 // the words of pending that may have bits
	for _, a := range l.arrivals {
		t.present[a.place].Add(a.chance)
		t.pending[a.place/64] |= 1 << (a.place % 64)
		first, last = min(first, int(a.place/64)), max(last, int(a.place/64))
	}
	l.arrivals, t.spare = l.arrivals[:0], append(t.spare, l)
	clear(t.targets)

	// A move that earns nothing stays in the layer. One that leads backward waits for another round.
	for first <= last {
		again, steps := len(t.pending), 0
		for word := first; word <= last; word++ {
			for done := uint64(0); t.pending[word]&^done != 0; {
				bit := bits.TrailingZeros64(t.pending[word] &^ done)
				done = 2<<bit - 1
				t.pending[word] &^= 1 << bit
				lowest, highest, moves := t.leave(int32(64*word+bit), total)
				if last, steps = max(last, int(highest/64)), steps+8*(moves+2); int(lowest) <= 64*word+bit {
					again = min(again, int(lowest/64))
				}
			}
		}
		t.graph.meter.Spend(steps + last - first)
		first = again
	}
}

// leave moves on what is present at a place. It returns the range of the
// places in the same layer that it moved to, and the number of all its moves.
func (t *tally) leave(place int32, total int64) (lowest, highest int32, moves int) {
	g, state, moving := t.graph, t.order.states[place], t.present[place]
	r := g.rows[state]
	t.present[place], lowest = Float{}, 1<<31-1
	switch ending, settled := t.signs.settle(Ending{int(state), total}); {
	case settled || len(r.edges) == 0:
		sum, known := t.endings[ending]
		if !known {
			g.hold(160)
		}
		sum.Add(moving)
		t.endings[ending] = sum
		return lowest, 0, 8
	case moving.Value < t.least:
		t.unresolved += moving.Value + moving.Error
		return lowest, 0, 0
	case t.chances[state] == nil:
		g.meter.Spend(len(r.edges)+4, g.chanceCost(r))
		g.hold(8 * len(r.edges))
		t.chances[state] = make([]float64, len(r.edges))
		for i, e := range r.edges {
			t.chances[state][i] = g.chance(e.weight, r.total)
		}
	}
	for i, chance := range t.chances[state] {
		e := r.edges[i]
		to := t.order.place[e.to]
		if e.reward == 0 {
			t.present[to].add(moving, chance)
			t.pending[to/64] |= 1 << (to % 64)
			lowest, highest = min(lowest, to), max(highest, to)
			continue
		}
		l := t.targets[e.reward]
		if l == nil {
			l = t.layer(total, g.rewards[e.reward])
			t.targets[e.reward] = l
		}
		if len(l.arrivals) == cap(l.arrivals) {
			g.hold(24 * (len(l.arrivals) + 4))
			l.arrivals = slices.Grow(l.arrivals, len(l.arrivals)+4)
		}
		l.arrivals = append(l.arrivals, arrival{to, moving.times(chance)})
	}
	return lowest, highest, len(r.edges)
}
