package best

import (
	"iter"
	"math"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
)

// help runs work with a worker that has an empty stack.
func (s *staged) help(work func(k *worker)) {
	k := s.helpers.Get().(*worker)
	work(k)
	k.terms = k.terms[:0]
	s.helpers.Put(k)
}

// within returns the stage whose graph has the choices at p, or nil.
func (s *staged) within(p *compile.Point) *stage {
	if stage := s.stages[p.Index]; stage != nil && !stage.explorer.sites[p.Index].leaf {
		return stage
	}
	return nil
}

// split returns what a stage carries in a situation inside it, and the node of the rest.
func (s *stage) split(p *compile.Point, live []int64) (carried []int64, node int32) {
	site := &s.explorer.sites[p.Index]
	carried, own := make([]int64, len(s.entry.Live)), make([]int64, 0, 8)
	for i, v := range p.Live {
		if at := slices.Index(s.entry.Live, v); at >= 0 {
			carried[at] = live[i]
		} else {
			own = append(own, live[i])
		}
	}
	number, _ := site.index.Find(own)
	return carried, site.nodes[number]
}

// weigh returns the options of a situation and what each is worth.
func (s *staged) weigh(k *worker, p *compile.Point, live []int64) (*moves, []float64) {
	if stage := s.within(p); stage != nil {
		carried, n := stage.split(p, live)
		values, _ := k.solveStage(stage, carried, nil)
		return stage.options[n], k.worthsAt(stage, n, values)
	}
	k.walker.load(p.Live, live)
	options, worths, _ := k.weigh(p, live)
	return options, worths
}

func (s *staged) take(p *compile.Point, live []int64) (take int64) {
	if stage := s.stages[p.Index]; stage != nil {
		carried, n := stage.split(p, live)
		if take := s.playbook(stage, carried)[stage.slots[n]]; take != tooWide {
			return int64(take)
		}
	}
	s.help(func(k *worker) {
		options, worths := s.weigh(k, p, live)
		take = options.values[firstBest(worths, bestOf(kindOf(p), worths))]
	})
	return take
}

func (s *staged) rank(p *compile.Point, live []int64) (ranked []option) {
	s.help(func(k *worker) {
		options, worths := s.weigh(k, p, live)
		best := bestOf(kindOf(p), worths)
		for i, worth := range worths {
			ranked = append(ranked, option{take: options.values[i], worth: worth, best: equals(worth, best)})
		}
	})
	return ranked
}

func (s *staged) followed() int { return math.MaxInt }

func (s *staged) survey(p *compile.Point) (situations int64, ties bool) {
	return s.count(p), s.ties[p.Index].Load()
}

func (s *staged) rows(p *compile.Point, _ bool) iter.Seq[row] {
	return func(yield func(row) bool) {
		s.help(func(k *worker) {
			for live, at := range s.situations(k, p) {
				mark := len(k.terms)
				var options *moves
				var worths []float64
				if stage := s.within(p); stage != nil {
					options, worths = stage.options[at.node], k.worthsAt(stage, at.node, at.values)
				} else {
					options, worths = s.weigh(k, p, live)
				}
				best := bestOf(kindOf(p), worths)
				if !yield(row{live: live, take: options.values[firstBest(worths, best)], value: best}) {
					return
				}
				k.terms = k.terms[:mark]
			}
		})
	}
}

// A position is a node inside a stage, and the values of all its nodes.
type position struct {
	node   int32
	values []float64
}

// situations lists those at p in order. For one that is inside a stage it gives the position too.
func (s *staged) situations(k *worker, p *compile.Point) iter.Seq2[[]int64, position] {
	return func(yield func([]int64, position) bool) {
		stage := s.stages[p.Index]
		if stage == nil {
			index := s.kept[p.Index].index
			for _, number := range s.game.numbers(p.Live, index, true) {
				if !yield(index.At(number), position{}) {
					return
				}
			}
			return
		}
		site, entries := &stage.explorer.sites[p.Index], s.kept[stage.entry.Index].index
		inner, live := s.game.numbers(site.vars, site.index, true), []int64(nil)
		for _, entry := range s.game.numbers(stage.entry.Live, entries, true) {
			var values []float64
			if k.terms = k.terms[:0]; !site.leaf {
				values, _ = k.solveStage(stage, entries.At(entry), nil)
			}
			for _, number := range inner {
				k.walker.load(stage.entry.Live, entries.At(entry))
				k.walker.load(site.vars, site.index.At(number))
				if live = k.walker.save(p.Live, live[:0]); !yield(live, position{site.nodes[number], values}) {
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
	kept, dropped := s.kept[entry.Index].index, make([]bool, len(entry.Live))
	return slices.DeleteFunc(names.all(), func(n name) bool {
		place := slices.Index(entry.Live, n.v)
		if place < 0 || !slices.Contains(names.passes, n) {
			return false
		}
		dropped[place] = true
		rest, key := dist.NewTupleIndex(unlimited(), len(dropped)), make([]int64, len(dropped))
		for number := range kept.Len() {
			for i, value := range kept.At(number) {
				if key[i] = value; dropped[i] {
					key[i] = 0
				}
			}
			rest.Put(key)
		}
		dropped[place] = rest.Len() == kept.Len()
		return dropped[place]
	})
}
