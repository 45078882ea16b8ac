package markov

import (
	"cmp"
	"container/heap"
	"math/bits"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
)

// A tally moves chance through a chain in layers, one for each total of the rewards so far.
// It takes the lowest total first, so if no reward is negative it takes each layer once.
// Otherwise it sweeps up and down until nothing is left.
type tally struct {
	*Chain
	least float64
	signs *Signs

	layers       map[int64]*layer // those that have something waiting
	ahead, after Queue            // their totals, times direction: in this sweep and in the next
	direction    int64
	spare        []*layer

	// These are for the layer in hand.
	targets [64]target // by the lowest bits of a reward
	turn    int
	present []Float  // by place in the order
	pending []uint64 // a bit for each place that has something present

	// Most counters have one usual reward, such as 1. What earns it is added up by place before it waits.
	usual   int64
	earning []Float
	earners []int32

	endings map[Ending]Float
	letGo   float64
}

// A layer is the chances that wait to be moved on from one total.
type layer struct{ arrivals []arrival }

type arrival struct {
	place  int32
	chance Float
}

// A target is the layer that a reward leads to in one turn.
type target struct {
	reward int64
	turn   int
	layer  *layer
}

const endingBytes = 160

// Tally returns the chance of each ending of a chain that has no trap.
// Chances below least are let go, and letGo is an upper bound on their sum.
func (c *Chain) Tally(least float64, signs *Signs) (endings map[Ending]Float, letGo float64) {
	least = max(least, smallest)
	if gains, losses := c.earnedWithin(c.cycles...); gains && losses {
		return product{c, signs}.tally(least)
	}
	t := &tally{
		Chain: c, least: least, signs: signs, layers: map[int64]*layer{}, direction: 1,
		present: make([]Float, c.Len()), earning: make([]Float, c.Len()), pending: make([]uint64, c.Len()/64+1), endings: map[Ending]Float{},
	}
	if !slices.ContainsFunc(c.Shapes(), func(s *model.Shape) bool { return s.Rewards != nil && slices.Max(s.Rewards) > 0 }) {
		t.direction = -1
	}
	for _, s := range c.cycles {
		for _, state := range c.cycle(s).states {
			for _, reward := range c.Row(state).Rewards {
				t.usual = cmp.Or(t.usual, reward)
			}
		}
	}
	t.layer(0, 0).arrivals = []arrival{{c.place[0], Float{Value: 1}}}
	for len(t.ahead) > 0 {
		t.move(t.direction * heap.Pop(&t.ahead).(Ranked).Rank)
		if len(t.ahead) == 0 {
			t.ahead, t.after, t.direction = t.after, t.ahead, -t.direction
		}
	}
	return t.endings, t.letGo * 1.001
}

// layer returns the layer that a reward leads to from a total.
func (t *tally) layer(total, reward int64) *layer {
	t.meter.Spend(2 * budget.LookupCost)
	total = addRewards(total, reward)
	l := t.layers[total]
	if l != nil {
		return l
	}
	if last := len(t.spare) - 1; last >= 0 {
		l, t.spare = t.spare[last], t.spare[:last]
	} else {
		l = &layer{}
		t.meter.Hold(128)
	}
	t.layers[total] = l
	if reward*t.direction >= 0 {
		heap.Push(&t.ahead, Ranked{Rank: total * t.direction})
	} else {
		heap.Push(&t.after, Ranked{Rank: total * -t.direction})
	}
	return l
}

// move empties the layer of a total.
func (t *tally) move(total int64) {
	l := t.layers[total]
	delete(t.layers, total)
	t.meter.Spend(4*budget.OutcomeCost + 3*len(l.arrivals))
	first, last := len(t.pending), -1 // the words of pending that may have bits
	for _, a := range l.arrivals {
		t.present[a.place].Add(a.chance)
		t.pending[a.place/64] |= 1 << (a.place % 64)
		first, last = min(first, int(a.place/64)), max(last, int(a.place/64))
	}
	l.arrivals, t.spare = l.arrivals[:0], append(t.spare, l)
	t.turn++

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
		t.meter.Spend(steps + last - first)
		first = again
	}
	for _, place := range t.earners {
		t.send(total, t.usual, arrival{place, t.earning[place]})
		t.earning[place] = Float{}
	}
	t.earners = t.earners[:0]
}

// send has an arrival wait in the layer that a reward leads to.
func (t *tally) send(total, reward int64, a arrival) {
	known := &t.targets[reward&63]
	if known.turn != t.turn || known.reward != reward {
		*known = target{reward, t.turn, t.layer(total, reward)}
	}
	l := known.layer
	if len(l.arrivals) == cap(l.arrivals) {
		t.meter.Hold(24 * (len(l.arrivals) + 4))
		l.arrivals = slices.Grow(l.arrivals, len(l.arrivals)+4)
	}
	l.arrivals = append(l.arrivals, a)
}

// leave moves on what is present at a place. It returns the range of the
// places in the same layer that it moved to, and the number of all its moves.
func (t *tally) leave(place int32, total int64) (lowest, highest int32, moves int) {
	state, moving := t.order[place], t.present[place]
	row := t.Row(state)
	t.present[place], lowest = Float{}, 1<<31-1
	if ending, settled := t.signs.settle(Ending{state, total}); settled || len(row.To) == 0 {
		sum, known := t.endings[ending]
		if !known {
			t.meter.Hold(endingBytes)
		}
		sum.Add(moving)
		t.endings[ending] = sum
		return lowest, 0, 8
	}
	if moving.Value < t.least {
		t.letGo += moving.Value + moving.Error
		return lowest, 0, 0
	}
	for i, next := range row.To {
		switch to, reward := t.place[next], row.Reward(i); reward {
		case 0:
			t.present[to].add(moving, row.Chances[i])
			t.pending[to/64] |= 1 << (to % 64)
			lowest, highest = min(lowest, to), max(highest, to)
		case t.usual:
			if t.earning[to].Value == 0 {
				t.earners = append(t.earners, to)
			}
			t.earning[to].add(moving, row.Chances[i])
		default:
			t.send(total, reward, arrival{to, moving.times(row.Chances[i])})
		}
	}
	return lowest, highest, len(row.To)
}
