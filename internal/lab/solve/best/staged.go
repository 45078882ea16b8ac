package best

import (
	"errors"
	"iter"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// A staged game is too large to list, but has stages and no cycle. It is solved by backward induction, depth first,
// and values are kept only between stages. What lies inside one is worked out again when it is asked for.
type staged struct {
	game   *game
	stages []*stage // by point: the stage that it starts, or that owns it
	ties   []bool   // by point
	edges  int      // about how many the whole graph would have

	kept           *model.Store
	values, bounds []float64 // by kept state; a bound may be unsolved or underWay
	largest        float64   // the size of any of the values

	mu      sync.Mutex // guards the rest once the game is solved
	meter   *dist.Meter
	machine *compile.Machine
	levels  []*level
	depth   int

	// A simulation comes to the same states again and again, so the picks inside a stage are remembered.
	madeUp    [][]int64                  // by owned point: the fields that the stage's graph carries there
	playbooks []atomic.Pointer[playbook] // by kept state
	booked    int                        // picks in them
}

const unsolved, underWay = -1, -2

// A level is the scratch space of one depth of the search.
type level struct {
	batch  model.Batch
	moves  model.Moves
	live   []int64
	values []float64 // by slot
}

// A playbook has the option to take in each state of a stage that is a choice.
type playbook []int32

// errTooDeep halts a search that has gone round a cycle, or into a very long game. Listing suits both.
var errTooDeep = errors.New("the game is too deep to search")

func newStaged(g *game, m *dist.Meter, stages []*stage) *staged {
	points := g.program.Points
	s := &staged{game: g, stages: make([]*stage, len(points)), ties: make([]bool, len(points)), madeUp: make([][]int64, len(points))}
	for _, stage := range stages {
		for i, p := range points {
			if stage.owned[i] || p == stage.entry {
				s.stages[i] = stage
				if states := stage.States.All(i); len(states) > 0 {
					s.madeUp[i] = stage.carried(p, stage.States.Values(states[0], nil), nil)
				}
			}
		}
	}
	s.charge(m)
	s.kept = model.NewStore(m, s.machine.Widths())
	return s
}

// charge has the work from now on charged to a meter.
func (s *staged) charge(m *dist.Meter) {
	s.meter, s.machine = m, s.game.program.NewMachine(m, s.game.pools)
	for i, stage := range s.stages {
		if stage != nil && stage.entry.Index == i {
			s.machine.StopAt(stage.entry)
		}
	}
}

func (s *staged) solveStart() amount {
	start := s.kept.Put(s.game.program.Start.Index, nil)
	s.solveAll([]int32{start})
	return amount{value: s.values[start], bound: s.bounds[start]}
}

// finish readies a solved game for questions, which no limit halts.
func (s *staged) finish() {
	s.charge(unlimited())
	s.kept.Charge(s.meter)
	s.playbooks = make([]atomic.Pointer[playbook], s.kept.Len())
}

func (s *staged) free() {
	s.kept.Free()
	s.meter.Free(16 * cap(s.values))
	for i, stage := range s.stages {
		if stage != nil && stage.entry.Index == i {
			stage.Free()
		}
	}
}

// level returns the scratch space of the present depth.
func (s *staged) level() *level {
	for s.depth >= len(s.levels) {
		s.levels = append(s.levels, &level{})
	}
	return s.levels[s.depth]
}

// solveAll solves some kept states, and returns a bound on their errors.
func (s *staged) solveAll(states []int32) (bound float64) {
	for held := cap(s.values); len(s.values) < int(s.kept.Len()); held = cap(s.values) {
		s.values, s.bounds = dist.Push(s.values, 0), dist.Push(s.bounds, unsolved)
		s.meter.Hold(16 * (cap(s.values) - held))
	}
	for _, n := range states {
		if s.bounds[n] < 0 {
			s.solve(n)
		}
		if s.bounds[n] > bound {
			bound = s.bounds[n]
		}
	}
	return bound
}

func (s *staged) solve(n int32) {
	const mostDepth = 2000
	if s.machine.Truncated {
		dist.Must(errEndlessRoll)
	}
	if s.depth++; s.bounds[n] == underWay || s.depth > mostDepth {
		dist.Must(errTooDeep)
	}
	l, p := s.level(), s.game.program.Points[s.kept.Point(n)]
	s.bounds[n], l.live = underWay, s.kept.Values(n, l.live[:0])
	var value [1]float64
	var bound float64
	if stage := s.stages[p.Index]; stage != nil {
		bound = s.solveStage(stage, l.live, nil)
		value[0] = l.values[stage.slots[0]]
		s.noteTies(stage, l.values)
	} else {
		bound = s.lookAhead(p, l.batch.Only(l.live), value[:], nil)
	}
	s.values[n], s.bounds[n], s.largest = value[0], bound, max(s.largest, math.Abs(value[0]))
	s.depth--
}

// A watcher is shown what the options of a leaf are worth, by its slot.
type watcher func(slot int, worths worths)

// solveStage works out the values of the level, for a stage that carries some fields. It returns a bound on their errors.
func (s *staged) solveStage(stage *stage, carried []int64, watch watcher) (bound float64) {
	l := s.level()
	l.values = model.Resize(l.values, stage.slotCount)
	for i, leaves := range stage.leaves {
		if leaves == nil {
			continue
		}
		p, values := s.game.program.Points[i], l.values[leaves.first:]
		l.batch.Len, l.batch.Fields = leaves.batch.Len, append(l.batch.Fields[:0], leaves.batch.Fields...)
		for field, v := range p.Live {
			if at := slices.Index(stage.entry.Live, v); at >= 0 {
				l.batch.Fields[field] = carried[at : at+1]
			}
		}
		switch {
		case stage.owned[i] && watch != nil:
			bound = max(bound, s.lookAhead(p, &l.batch, values, func(i int, worths worths) { watch(leaves.first+i, worths) }))
		case stage.owned[i] || s.stages[i] == nil && (p.Kind == compile.Cut || p.Kind == compile.Head):
			bound = max(bound, s.lookAhead(p, &l.batch, values, nil))
		default:
			states, live := make([]int32, l.batch.Len), []int64(nil)
			for k := range states {
				live = l.batch.State(k, live[:0])
				states[k] = s.kept.Put(i, live)
			}
			s.meter.Spend(len(states), dist.LookupCost)
			bound = max(bound, s.solveAll(states))
			for k, n := range states {
				values[k] = s.values[n]
			}
		}
	}
	s.edges += stage.Edges()
	s.meter.Spend(stage.edges + 4*stage.slotCount + dist.OutcomeCost)
	return stage.fill(l.values, bound)
}

// lookAhead works out the values of a batch from the kept states that follow it, and uses the batch up. It returns a bound on their errors.
func (s *staged) lookAhead(p *compile.Point, batch *model.Batch, values []float64, watch watcher) (bound float64) {
	moves := &s.level().moves
	for done := 0; batch.Len > 0; batch.Skip(len(moves.Fans)) {
		s.kept.Expand(s.machine, p.Index, batch, moves)
		after, to, rewards := s.solveAll(moves.To), moves.To, moves.Rewards
		var sizes int64 // no reward is further from 0 than this and 1
		for _, reward := range rewards {
			sizes |= reward ^ reward>>63
		}
		terms := 0
		for _, fan := range moves.Fans {
			values[done] = decision.BackUp(model.Row{To: to[:fan.Count], Shape: &model.Shape{Fan: fan, Rewards: rewards}}, s.values)
			if fan.Kind != model.Chance && (watch != nil || !s.ties[p.Index]) {
				w := worths{fan, to[:fan.Count], rewards, s.values, values[done]}
				if s.ties[p.Index] = s.ties[p.Index] || w.tied(); watch != nil {
					watch(done, w)
				}
			}
			done, terms, to, rewards = done+1, max(terms, fan.Count), to[fan.Count:], rewards[fan.Count:]
		}
		s.edges += len(moves.To)
		bound = max(bound, after+decision.Rounding(terms, float64(sizes)+1+s.largest+after))
	}
	return bound
}

// worths are what the options of one state are worth. They are good until the search goes on.
type worths struct {
	*model.Fan
	to      []int32
	rewards []int64 // may be nil
	values  []float64
	best    float64
}

// worthsAt returns those of a choice inside a stage.
func (s *stage) worthsAt(n int32, values []float64) worths {
	row := s.Row(n)
	return worths{row.Fan, s.options[n], row.Rewards, values, values[s.slots[n]]}
}

func (w *worths) of(option int) float64 {
	if w.rewards == nil {
		return w.values[w.to[option]]
	}
	return float64(w.rewards[option]) + w.values[w.to[option]]
}

// isBest reports whether an option is as good as any, but for rounding.
func (w *worths) isBest(option int) bool {
	return math.Abs(w.of(option)-w.best) <= 0x1p-46*math.Abs(w.best)
}

// nextBest returns the first such option from some on, or else their count.
func (w *worths) nextBest(option int) int {
	for option < len(w.to) && !w.isBest(option) {
		option++
	}
	return option
}

func (w *worths) tied() bool {
	var best int64
	for option := range w.to {
		best += plan.OneIf(w.isBest(option))
	}
	return best > 1
}

func (s *staged) noteTies(stage *stage, values []float64) {
	for _, p := range s.game.choices {
		if stage.inside[p.Index] && !s.ties[p.Index] {
			s.ties[p.Index] = slices.ContainsFunc(stage.States.All(p.Index), func(n int32) bool {
				w := stage.worthsAt(n, values)
				return w.tied()
			})
		}
	}
}

// split returns the kept state that a state of a stage carries, and its like in the graph of the stage.
func (s *staged) split(stage *stage, p *compile.Point, live []int64) (entry, inner int32) {
	var room [16]int64
	entry, _ = s.kept.Find(stage.entry.Index, stage.carried(p, live, room[:0]))
	inner, _ = stage.States.Find(p.Index, stage.carry(p, append(room[:0], live...), s.madeUp[p.Index]))
	return entry, inner
}

// weigh returns the worths of a state. The caller holds the lock.
func (s *staged) weigh(p *compile.Point, live []int64) (found worths) {
	if stage := s.stages[p.Index]; stage != nil && stage.inside[p.Index] {
		_, inner := s.split(stage, p, live)
		s.solveStage(stage, stage.carried(p, live, nil), nil)
		return stage.worthsAt(inner, s.level().values)
	}
	s.lookAhead(p, s.level().batch.Only(live), []float64{0}, func(_ int, w worths) { found = w })
	return found
}

func (s *staged) take(p *compile.Point, live []int64) int64 {
	if stage := s.stages[p.Index]; stage != nil {
		entry, inner := s.split(stage, p, live)
		book := s.playbooks[entry].Load()
		if book == nil {
			book = s.writePlaybook(stage, entry)
		}
		if take := (*book)[stage.choices[inner]]; take != tooWide {
			return int64(take)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.weigh(p, slices.Clone(live))
	return w.Values[w.nextBest(0)]
}

// tooWide stands in a playbook for an option that does not fit.
const tooWide = math.MinInt32

// writePlaybook forgets all the others when they take too much memory.
func (s *staged) writePlaybook(stage *stage, entry int32) *playbook {
	const mostBooked = 1 << 25
	s.mu.Lock()
	defer s.mu.Unlock()
	book := make(playbook, stage.slotCount-len(stage.steps), stage.choiceCount)
	pick := func(w worths) int32 {
		if take := w.Values[w.nextBest(0)]; int64(int32(take)) == take {
			return int32(take)
		}
		return tooWide
	}
	s.solveStage(stage, s.kept.Values(entry, nil), func(slot int, w worths) { book[slot] = pick(w) })
	for n, place := range stage.choices {
		if int(place) == len(book) {
			book = append(book, pick(stage.worthsAt(int32(n), s.level().values)))
		}
	}
	if s.booked += len(book); s.booked > mostBooked {
		for i := range s.playbooks {
			s.playbooks[i].Store(nil)
		}
		s.booked = 0
	}
	s.playbooks[entry].Store(&book)
	return &book
}

func (s *staged) rank(p *compile.Point, live []int64) (ranked []option) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.weigh(p, live)
	for i, take := range w.Values {
		ranked = append(ranked, option{take: take, worth: w.of(i), best: w.isBest(i)})
	}
	return ranked
}

func (s *staged) followed() int { return math.MaxInt }

func (s *staged) bytes() (bytes int) {
	for i, stage := range s.stages {
		if stage != nil && stage.entry.Index == i {
			bytes += stage.Bytes() + stage.States.Bytes()
		}
	}
	return bytes + s.kept.Bytes() + 24*cap(s.values)
}

// count returns how many states have been found at p.
func (s *staged) count(p *compile.Point) int64 {
	if stage := s.stages[p.Index]; stage != nil {
		return int64(s.kept.Count(stage.entry.Index)) * int64(stage.States.Count(p.Index))
	}
	return int64(s.kept.Count(p.Index))
}

func (s *staged) survey(p *compile.Point) (situations int64, ties bool) {
	return s.count(p), s.ties[p.Index]
}

func (s *staged) rows(p *compile.Point, _ bool) iter.Seq[*row] {
	sorted := func(p *compile.Point, store *model.Store) []int32 { return s.game.sort(p, store, store.All(p.Index)) }
	return func(yield func(*row) bool) {
		var values []float64
		r := &row{}
		// The lock is held for one row at a time, as the reader may ask for more.
		give := func(weigh func() worths) bool {
			s.mu.Lock()
			w := weigh()
			r.best, r.options, r.value = r.best[:0], len(w.to), w.best
			for option := w.nextBest(0); option < len(w.to); option = w.nextBest(option + 1) {
				r.best = append(r.best, w.Values[option])
			}
			s.mu.Unlock()
			return yield(r)
		}
		stage, weighAlone := s.stages[p.Index], func() worths { return s.weigh(p, r.live) }
		if stage == nil {
			for _, n := range sorted(p, s.kept) {
				if r.live = s.kept.Values(n, r.live[:0]); !give(weighAlone) {
					return
				}
			}
			return
		}
		inner := sorted(p, stage.States)
		for _, entry := range sorted(stage.entry, s.kept) {
			carried := s.kept.Values(entry, nil)
			for i, n := range inner {
				r.live = stage.carry(p, stage.States.Values(n, r.live[:0]), carried)
				if !give(func() worths {
					if !stage.inside[p.Index] {
						return weighAlone()
					}
					if i == 0 {
						s.solveStage(stage, carried, nil)
						values = append(values[:0], s.level().values...)
					}
					return stage.worthsAt(n, values)
				}) {
					return
				}
			}
		}
	}
}

// mayMatter returns the names at p, without any pass that the rest of what its stage carries gives away.
func (s *staged) mayMatter(p *compile.Point, names *names) []name {
	entry := p
	if stage := s.stages[p.Index]; stage != nil {
		entry = stage.entry
	}
	states, dropped := s.kept.All(entry.Index), make([]bool, len(entry.Live))
	return slices.DeleteFunc(names.all(), func(n name) bool {
		place := slices.Index(entry.Live, n.v)
		if place < 0 || !slices.Contains(names.passes, n) {
			return false
		}
		dropped[place] = true
		rest, live := model.NewStore(unlimited(), []int{len(dropped)}), []int64(nil)
		for _, state := range states {
			live = s.kept.Values(state, live[:0])
			for i := range live {
				if dropped[i] {
					live[i] = 0
				}
			}
			rest.Put(0, live)
		}
		dropped[place] = int(rest.Len()) == len(states)
		return dropped[place]
	})
}
