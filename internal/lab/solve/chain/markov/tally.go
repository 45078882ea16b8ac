package markov

import (
	"container/heap"
	"math/bits"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
)

// A tally moves chance through a chain in layers, one for each total of the rewards so far.
// It takes the lowest total first, so if no reward is negative it takes each layer once.
// Otherwise it sweeps up and down until nothing is left.
//
// Moves only share an error out, and never enlarge it. So the roundings of all sums make one bound, which holds for any event.
type tally struct {
	*Chain
	least float64
	signs *Signs
	end   func(Ending, Float)
	rows  []placedRow // by place

	layers       map[int64]*layer // by total, those that have something waiting
	recent       []*layer         // some of them, by the lowest bits of the total
	ahead, after Queue            // their totals, times direction: in this sweep and in the next
	direction    int64

	spareLayers []*layer
	sparePages  []*page

	rounded float64 // the sizes of all results that were rounded, added up
	letGo   float64
}

// A placedRow is a row in the form that is quickest to go through many times.
type placedRow struct {
	places []int32 // of the next states
	runs   []run
}

// A run is neighbouring moves that have the same reward.
type run struct {
	reward  int64
	chances []float64
	sum     float64
}

// A layer is the chances that wait to be moved on from one total, by the place of their state.
// Few states may have that total, so only the pages that hold something exist.
type layer struct {
	total       int64
	pages       []*page
	first, last int // the pages outside these are nil
}

const pageSize = 32

type page [pageSize]float64

// Tally passes the chance of each ending of a chain that has no trap to end, perhaps in several parts.
// It lets go of chances below least, and returns bounds on their sum and on the errors that it has not passed on.
// Its memory counts against the meter until the caller's Scope ends.
func (c *Chain) Tally(least float64, signs *Signs, end func(Ending, Float)) (letGo, rounding float64) {
	least = max(least, smallest)
	if gains, losses := c.earnedWithin(c.cycles...); gains && losses {
		return c.tallyPairs(least, signs, end), 0
	}
	t := &tally{Chain: c, least: least, signs: signs, end: end, layers: map[int64]*layer{}, direction: 1}
	t.layOut()
	t.add(t.layer(0, 0), c.place, []float64{1}, 1)
	for len(t.ahead) > 0 {
		t.empty(t.layers[t.direction*heap.Pop(&t.ahead).(Ranked).Rank])
		if len(t.ahead) == 0 {
			t.ahead, t.after, t.direction = t.after, t.ahead, -t.direction
		}
	}
	return float64(1.001*t.letGo) + underflow, 1.001 * unit * t.rounded
}

// layOut makes the tables of a tally.
func (t *tally) layOut() {
	t.meter.Hold(48*len(t.order) + 4*t.Edges())
	t.meter.Spend(len(t.order)+t.Edges(), edgeCost)
	places, runs, most := make([]int32, 0, t.Edges()), map[*model.Shape][]run{}, 0
	t.rows = make([]placedRow, len(t.order))
	for place, state := range t.order {
		row := t.Row(state)
		if runs[row.Shape] == nil {
			runs[row.Shape] = runsOf(row.Shape)
			t.meter.Hold(40 * cap(runs[row.Shape]))
		}
		for _, next := range row.To {
			places = append(places, t.place[next])
		}
		t.rows[place] = placedRow{places[len(places)-len(row.To):], runs[row.Shape]}
		most = max(most, len(t.rows[place].runs))
	}
	t.recent = make([]*layer, 8<<bits.Len(uint(most)))
}

func runsOf(shape *model.Shape) (runs []run) {
	for i, chance := range shape.Chances {
		if i == 0 || shape.Reward(i) != shape.Reward(i-1) {
			runs = append(runs, run{reward: shape.Reward(i), chances: shape.Chances[i:i]})
		}
		last := &runs[len(runs)-1]
		last.chances, last.sum = last.chances[:len(last.chances)+1], last.sum+chance
	}
	return runs
}

// layer returns the layer that a reward leads to from a total.
func (t *tally) layer(total, reward int64) *layer {
	total = addRewards(total, reward)
	recent := &t.recent[total&int64(len(t.recent)-1)]
	if *recent != nil && (*recent).total == total {
		return *recent
	}
	t.meter.Spend(2 * budget.LookupCost)
	if *recent = t.layers[total]; *recent != nil {
		return *recent
	}
	l, pages := pop(&t.spareLayers), len(t.order)/pageSize+1
	if l == nil {
		t.meter.Hold(128 + 8*pages)
		l = &layer{pages: make([]*page, pages)}
	}
	l.total, l.first, l.last = total, pages, -1
	t.layers[total], *recent = l, l
	if reward*t.direction >= 0 {
		heap.Push(&t.ahead, Ranked{Rank: total * t.direction})
	} else {
		heap.Push(&t.after, Ranked{Rank: total * -t.direction})
	}
	return l
}

func (t *tally) addPage(l *layer, number int) *page {
	p := pop(&t.sparePages)
	if p == nil {
		t.meter.Hold(8 * pageSize)
		p = new(page)
	}
	l.pages[number], l.first, l.last = p, min(l.first, number), max(l.last, number)
	return p
}

// pop takes the last item off a list, or returns nil if there is none.
func pop[T any](list *[]*T) (item *T) {
	if last := len(*list) - 1; last >= 0 {
		item, *list = (*list)[last], (*list)[:last]
	}
	return item
}

// empty moves on all that is in a layer. A move that earns nothing stays in it, and one that also leads backward waits for another round.
func (t *tally) empty(l *layer) {
	for l.first <= l.last {
		number, steps := l.first, 2*budget.OutcomeCost+l.last-l.first
		for l.first = len(l.pages); number <= l.last; number++ {
			p := l.pages[number]
			if p == nil {
				continue
			}
			for i := range p {
				if moving := p[i]; moving > 0 {
					p[i] = 0
					steps += t.leave(l, number*pageSize+i, moving)
				}
			}
			if steps += pageSize; *p == (page{}) {
				l.pages[number], t.sparePages = nil, append(t.sparePages, p)
			} else {
				l.first = min(l.first, number)
			}
		}
		t.meter.Spend(steps)
	}
	delete(t.layers, l.total)
	t.recent[l.total&int64(len(t.recent)-1)], t.spareLayers = nil, append(t.spareLayers, l)
}

// leave moves on a chance from a place in a layer, and returns the steps that this took.
func (t *tally) leave(from *layer, place int, moving float64) (steps int) {
	const stateCost, runCost, moveCost = 16, 8, 2
	const slight = 1e-6 // times least; shares are far more numerous than the chances that they add up to
	row := &t.rows[place]
	if ending, settled := t.signs.settle(Ending{t.order[place], from.total}); settled || len(row.runs) == 0 {
		t.end(ending, Float{Value: moving})
		return stateCost
	}
	if moving < t.least {
		t.letGo += moving
		return stateCost
	}
	t.rounded += float64(4 * moving) // a share has the three roundings of its chance, and its own
	places := row.places
	for i := range row.runs {
		run := &row.runs[i]
		if share := float64(moving * run.sum); share < t.least*slight {
			t.letGo += share
		} else {
			t.add(t.layer(from.total, run.reward), places, run.chances, moving)
			steps += runCost
		}
		places = places[len(run.chances):]
	}
	return steps + stateCost + moveCost*len(row.places)
}

// add adds moving times each chance to a place in a layer.
func (t *tally) add(l *layer, places []int32, chances []float64, moving float64) {
	rounded := 0.0
	for i, chance := range chances {
		place := uint(places[i])
		p := l.pages[place/pageSize]
		if p == nil {
			p = t.addPage(l, int(place/pageSize))
		}
		p[place%pageSize] += float64(moving * chance)
		rounded += p[place%pageSize]
	}
	t.rounded += rounded
}

// tallyPairs is Tally for a total that wanders up and down, and so would pass through each layer very many times.
// It solves more and more of the product, whose cycles are long and narrow and so are quickly eliminated.
func (c *Chain) tallyPairs(least float64, signs *Signs, end func(Ending, Float)) (letGo float64) {
	const slack = 1000 // a tally lets go of about so many chances that are just below least
	pairs := c.totals(signs).from(Ending{})
	defer pairs.Free()
	for steps := int64(100_000); ; steps *= 2 {
		pairs.Explore(Within(c.meter, steps))
		paired := New(c.meter, pairs.Graph)
		estimate := paired.Approximate()
		paired.Free()
		var beyond Float
		for state, chance := range estimate.Visits {
			if !pairs.Expanded(int32(state)) {
				beyond.Add(chance)
			}
		}
		if letGo = beyond.Value + beyond.Error; letGo > slack*least {
			continue
		}
		for state := range pairs.Len() {
			if chance := estimate.Visits[state]; paired.Absorbs(state) && chance.Value >= least {
				end(pairOf(pairs, state), chance)
			} else if paired.Absorbs(state) {
				letGo += chance.Value + chance.Error
			}
		}
		return 1.001*letGo + estimate.LetGo
	}
}
