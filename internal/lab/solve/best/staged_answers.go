package best

import (
	"iter"
	"math"
	"slices"

	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// This file answers questions about a staged game, by working out again the turn that they are about.

// A weighing is the options of one state.
type weighing struct {
	model.Row
	shape  model.Shape // of a leaf
	values []float64   // that the row leads to
	value  float64
	best   []int // the options that are as good as any, but for rounding
}

// weighChoice weighs a choice in the turn that was last evaluated. The result is good until the next call.
func (s *staged) weighChoice(t *turn, c *sheetChoice) *weighing {
	w := &s.weighing
	if w.Row, w.values, w.value = c.Row, s.cells, s.cells[c.cell]; c.Shape == nil {
		w.Row, w.values = t.leaf(c.cell, &w.shape), s.values
	}
	best, found, near := model.Resize(w.best, len(w.To)), 0, 0x1p-46*math.Abs(w.value)
	if s.cyclic {
		near *= 16 // iteration leaves more than rounding does
	}
	rewards, values, value := w.Rewards, w.values, w.value
	for option, to := range w.To {
		worth := values[to]
		if rewards != nil {
			worth += float64(rewards[option])
		}
		if best[found] = option; math.Abs(worth-value) <= near {
			found++
		}
	}
	w.best = best[:found]
	return w
}

// take returns what best play takes.
func (w *weighing) take() int64 { return w.Values[w.best[0]] }

// locate finds a state that a stage owns: its like in the stage, and a kept state whose sheet has that, or -1.
func (s *staged) locate(stage *stage, p *compile.Point, live []int64) (inner, entry int32) {
	var cargoRoom, room [16]int64
	carried := stage.cargo(p, live, cargoRoom[:0])
	inner, _ = stage.States.Find(p.Index, stage.carry(p, append(room[:0], live...), stage.standIn(carried)))
	entry, found := s.kept.Find(stage.entry.Index, stage.carry(stage.entry, stage.States.Values(stage.homes[inner].start, room[:0]), carried))
	if !found {
		return inner, -1
	}
	return inner, entry
}

// weigh weighs any state of a choice. The result is good until the caller gives up the lock.
func (s *staged) weigh(p *compile.Point, live []int64) *weighing {
	t, place := &s.asked, 0
	if stage := s.stages[p.Index]; stage == nil {
		s.layLone(t, p, live)
	} else {
		inner, entry := s.locate(stage, p, live)
		h := stage.homes[inner]
		if entry < 0 { // Other leaves of its home may lead to states that were never kept.
			h = stage.sheetFrom(inner)
		}
		s.laySheet(t, stage, h, stage.cargo(p, live, nil))
		place = h.places[inner]
	}
	s.evaluate(t)
	return s.weighChoice(t, &t.choices[place])
}

// tooWide stands in a playbook for an option that does not fit.
const tooWide = math.MinInt32

func (s *staged) take(p *compile.Point, live []int64) int64 {
	if stage := s.stages[p.Index]; stage != nil {
		if inner, entry := s.locate(stage, p, live); entry >= 0 {
			if take := s.playbook(entry)[stage.homes[inner].places[inner]]; take != tooWide {
				return int64(take)
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.weigh(p, slices.Clone(live)).take()
}

// playbook forgets all the others when they take too much memory.
func (s *staged) playbook(entry int32) []int32 {
	const mostBooked = 1 << 25
	if book := s.playbooks[entry].Load(); book != nil {
		return *book
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	t := &s.asked
	s.layOut(t, entry)
	s.evaluate(t)
	book := slices.Repeat([]int32{tooWide}, len(t.choices))
	for i := range book {
		if take := s.weighChoice(t, &t.choices[i]).take(); int64(int32(take)) == take {
			book[i] = int32(take)
		}
	}
	if s.booked += len(book); s.booked > mostBooked {
		for i := range s.playbooks {
			s.playbooks[i].Store(nil)
		}
		s.booked = 0
	}
	s.playbooks[entry].Store(&book)
	return book
}

func (s *staged) rank(p *compile.Point, live []int64) []Option {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.weigh(p, live)
	options := s.game.Offer(p.Choose, w.Fan, w.best[0])
	for i, to := range w.To {
		options[i].Value = float64(w.Reward(i)) + w.values[to]
	}
	for _, i := range w.best {
		options[i].Best = true
	}
	return options
}

// flow returns the chance that best play comes to each cell of the turn that was last evaluated. It tells leave of each move from a leaf.
func (s *staged) flow(t *turn, chances []float64, leave func(to int32, chance float64)) []float64 {
	chances = append(chances[:0], make([]float64, t.cells)...)
	chances[t.result] = 1
	var shape model.Shape
	for cell := t.cells - 1; cell >= 0; cell-- {
		if chances[cell] == 0 {
			continue
		}
		row, pass, choice := model.Row{}, leave, sheetChoice{cell: int32(cell)}
		if cell < len(t.fans) {
			row = t.leaf(choice.cell, &shape)
		} else {
			choice.Row, pass = t.formulas[cell-len(t.fans)], func(to int32, chance float64) { chances[to] += chance }
			row = choice.Row
		}
		for i, chance := range row.Chances {
			pass(row.To[i], chance*chances[cell])
		}
		if row.Kind != model.Chance {
			pass(row.To[s.weighChoice(t, &choice).best[0]], chances[cell])
		}
	}
	return chances
}

// followed returns all the moves, as best play is slow to follow. It finds the visits too, unless that would take long.
func (s *staged) followed() (moves int) {
	const mostEdges = 50_000_000
	if s.visits != nil || s.edges > mostEdges {
		return s.edges
	}
	next, shares := make([][]int32, s.kept.Len()), make([][]float64, s.kept.Len())
	var chances []float64
	s.visits = decision.Visits(s.kept.Len(), 0, func(n int32) []int32 {
		if next[n] == nil {
			s.layOut(&s.asked, n)
			s.evaluate(&s.asked)
			next[n] = []int32{}
			chances = s.flow(&s.asked, chances, func(to int32, chance float64) { next[n], shares[n] = append(next[n], to), append(shares[n], chance) })
			s.reach += len(slices.DeleteFunc(chances, func(chance float64) bool { return chance == 0 }))
		}
		return next[n]
	}, func(n int32) []float64 { return shares[n] })
	return s.edges
}

func (s *staged) bytes() (bytes int) {
	for i, stage := range s.stages {
		if stage != nil && stage.entry.Index == i {
			bytes += stage.Bytes() + stage.States.Bytes() + 16*stage.work
		}
	}
	return bytes + s.kept.Bytes() + 24*cap(s.values)
}

func (s *staged) situations(p *compile.Point) (count int64, ties bool) {
	if stage := s.stages[p.Index]; stage == nil || !stage.shared || s.counts[p.Index] > 4*mostDigested {
		return s.counts[p.Index], s.ties[p.Index]
	}
	for range s.rows(p, false) {
		count++
	}
	return count, s.ties[p.Index]
}

// entry returns the point of the kept states whose turns have the states of p.
func (s *staged) entry(p *compile.Point) *compile.Point {
	if stage := s.stages[p.Index]; stage != nil {
		return stage.entry
	}
	return p
}

func (s *staged) rows(p *compile.Point, _ bool) iter.Seq[*row] {
	return func(yield func(*row) bool) {
		stage, entry, seen := s.stages[p.Index], s.entry(p), model.NewStore(unlimited(), []int{len(p.Live)})
		var rows []row
		for _, n := range s.game.sort(entry, s.kept, s.kept.All(entry.Index)) {
			rows = s.rowsOf(p, n, rows)
			for i := range rows {
				if known := seen.Len(); stage != nil && stage.shared && seen.Put(0, rows[i].live) < known {
					continue
				}
				if !yield(&rows[i]) {
					return
				}
			}
		}
	}
}

// rowsOf returns the states of p in the turn of a kept state. It reuses the memory of some earlier rows.
func (s *staged) rowsOf(p *compile.Point, n int32, rows []row) []row {
	s.mu.Lock()
	defer s.mu.Unlock()
	t, stage := &s.asked, s.stages[p.Index]
	s.layOut(t, n)
	s.evaluate(t)
	var chances []float64
	if s.visits != nil && s.visits[n] > 0 {
		chances = s.flow(t, nil, func(int32, float64) {})
	}
	rows = rows[:0]
	for i := range t.choices {
		c := &t.choices[i]
		if c.point != p.Index {
			continue
		}
		rows = model.Resize(rows, len(rows)+1)
		r, w := &rows[len(rows)-1], s.weighChoice(t, c)
		if stage == nil {
			r.live = s.kept.Values(n, r.live[:0])
		} else {
			r.live = stage.carry(p, stage.States.Values(c.state, r.live[:0]), s.cargo)
		}
		r.best, r.options, r.value, r.visits = r.best[:0], len(w.To), w.value, 0
		for _, option := range w.best {
			r.best = append(r.best, w.Values[option])
		}
		if chances != nil {
			r.visits = s.visits[n] * float32(chances[c.cell])
		}
	}
	return rows
}

// mayMatter returns the names at p, without any pass that the rest of what its stage carries gives away.
func (s *staged) mayMatter(p *compile.Point, names *names) []name {
	entry := s.entry(p)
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
