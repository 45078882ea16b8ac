package best

import (
	"encoding/binary"
	"math"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// A stage is a stretch of a game that carries some fields through without looking at them, as the three rolls
// of a Yahtzee turn carry the score card. Its graph is the same for every state at its entry, so it
// is spelled out once, with made-up values in the carried fields. Only the values at its leaves differ.
type stage struct {
	*model.Explorer
	entry  *compile.Point // all its fields are carried
	inside []bool         // by point: its states have edges here
	owned  []bool         // by point: its states arise only here, so their values are not kept
	leaves []*leaves      // by point; nil where there are none

	// States that are alike share a slot for their value. Throwing a 2 again from
	// 2 3 4 5 6 is the same as throwing a 3 again from 3 3 4 5 6, however the program says it.
	slots     []int32   // by state
	steps     []slotRow // how each slot that is no leaf is worked out, after all that it reads
	options   [][]int32 // by state of a choice: the slot that each option leads to
	slotCount int
	edges     int // of the steps

	// A playbook has a place for each leaf, which is its slot, and then for each choice inside.
	choices     []int32 // by state: its place, or -1
	choiceCount int

	// The most that any path has of terms to round, and of rewards made positive.
	terms   int
	rewards float64
}

// leaves are the states of one point at which a stage ends.
type leaves struct {
	batch model.Batch // with the made-up values
	first int         // their slots run on from this one
}

type slotRow struct {
	model.Row // leads to slots
	slot      int32
}

// The sizes of graph that are worth sharing, in edges.
const leastStage, mostStage = 100, 1 << 21

// findStages returns the stages of a game, which own no point in common.
func findStages(g *game, m *dist.Meter) (stages []*stage) {
	taken, tried := make([]bool, len(g.program.Points)), make([]bool, len(g.program.Points))
	for _, entry := range g.program.Points {
		if taken[entry.Index] || tried[entry.Index] || len(entry.Live) == 0 || !carries(entry, entry.Live) {
			continue
		}
		s := &stage{entry: entry, inside: carrying(g.program.Points, entry, taken)}
		if s.spellOut(g, m) {
			stages, taken[entry.Index] = append(stages, s), true
			for i, owned := range s.owned {
				taken[i] = taken[i] || owned
			}
		}
		for i, p := range g.program.Points { // One that carries no more would only repeat the search.
			tried[i] = tried[i] || s.inside[i] && len(p.Live) == len(entry.Live) && p.Loop == entry.Loop
		}
	}
	for _, s := range stages {
		for _, other := range stages {
			s.owned[other.entry.Index] = false
		}
	}
	return stages
}

// carries reports whether the code from p up to the next points keeps vars and does not touch them.
func carries(p *compile.Point, vars []*plan.Var) bool {
	return holds(p, vars) && len(p.Next) > 0 &&
		!slices.ContainsFunc(vars, func(v *plan.Var) bool { return slices.Contains(p.Touches, v) })
}

func holds(p *compile.Point, vars []*plan.Var) bool {
	return !slices.ContainsFunc(vars, func(v *plan.Var) bool { return !slices.Contains(p.Live, v) })
}

// carrying returns the points that carry the fields of an entry, and can be come to only through it.
func carrying(points []*compile.Point, entry *compile.Point, taken []bool) []bool {
	inside := make([]bool, len(points))
	inside[entry.Index] = true
	for queue := []*compile.Point{entry}; len(queue) > 0; queue = queue[1:] {
		for _, next := range queue[0].Next {
			if !inside[next.Index] && !taken[next.Index] && carries(next, entry.Live) {
				inside[next.Index], queue = true, append(queue, next)
			}
		}
	}
	for pruned := true; pruned; {
		pruned = false
		for _, p := range points {
			for _, next := range p.Next {
				if !inside[p.Index] && inside[next.Index] && next != entry {
					inside[next.Index], pruned = false, true
				}
			}
		}
	}
	return inside
}

// spellOut builds the graph of a stage, and reports whether it is worth sharing.
func (s *stage) spellOut(g *game, m *dist.Meter) (worthIt bool) {
	points := g.program.Points
	if !slices.ContainsFunc(points, func(p *compile.Point) bool {
		return s.inside[p.Index] && (p.Kind == compile.Chance || p.Kind == compile.Choice)
	}) {
		return false
	}
	machine := g.program.NewMachine(m, g.pools)
	s.owned, s.leaves = slices.Clone(s.inside), make([]*leaves, len(points))
	for _, p := range points {
		if !s.inside[p.Index] || p == s.entry {
			machine.StopAt(p)
		}
	}
	outside := func(point int) bool { return point == len(points) || !s.inside[point] }
	s.Explorer = model.NewExplorer(m, until{machine, outside}, s.entry.Index, make([]int64, len(s.entry.Live)))
	// A fault inside is the game's only if it comes to the entry, and then the search meets it again.
	_ = attempt(func() {
		worthIt = s.Explore(func() bool { return s.Edges() < mostStage }) && s.Edges() >= leastStage && !machine.Truncated &&
			s.States.Count(s.entry.Index) == 1 && s.allotSlots(points)
	})
	if !worthIt {
		s.Free()
		return false
	}
	for _, p := range points {
		// A choice that only this stage leads to is soon worked out again from the kept values after it.
		if p.Kind == compile.Choice && s.leaves[p.Index] != nil && holds(p, s.entry.Live) {
			s.owned[p.Index] = !slices.ContainsFunc(points, func(from *compile.Point) bool { return outside(from.Index) && slices.Contains(from.Next, p) })
		}
	}
	return true
}

// allotSlots reports whether the graph has no cycle.
func (s *stage) allotSlots(points []*compile.Point) (acyclic bool) {
	s.slots, s.options, acyclic = make([]int32, s.Len()), make([][]int32, s.Len()), true
	for _, p := range points {
		if states := s.States.All(p.Index); len(states) > 0 && !s.inside[p.Index] {
			s.leaves[p.Index] = &leaves{first: s.slotCount}
			s.States.Load(&s.leaves[p.Index].batch, states)
			for _, n := range states {
				s.slots[n], s.slotCount = int32(s.slotCount), s.slotCount+1
			}
		}
	}
	s.choices, s.choiceCount = slices.Clone(s.slots), s.slotCount
	for n := range s.Len() {
		if row := s.Row(n); row.Kind != model.Chance {
			s.choices[n], s.choiceCount = int32(s.choiceCount), s.choiceCount+1
		} else if len(row.To) > 0 {
			s.choices[n] = -1
		}
	}
	terms, rewards, alike := make([]int, s.Len()), make([]float64, s.Len()), map[string]int32{}
	var key []byte
	var to []int32
	model.Components(s.Len(), []int32{0}, s.Next, func(states []int32) {
		n, row := states[0], s.Row(states[0])
		if acyclic = acyclic && !s.Cyclic(states); !acyclic || len(row.To) == 0 {
			return
		}
		key, to = append(key[:0], byte(row.Kind)), to[:0]
		for i, next := range row.To {
			to = append(to, s.slots[next])
			terms[n], rewards[n] = max(terms[n], terms[next]+len(row.To)+6), max(rewards[n], rewards[next]+math.Abs(float64(row.Reward(i))))
			if key = binary.AppendVarint(binary.AppendUvarint(key, uint64(s.slots[next])), row.Reward(i)); row.Chances != nil {
				key = binary.LittleEndian.AppendUint64(key, math.Float64bits(row.Chances[i]))
			}
		}
		if row.Kind != model.Chance {
			s.options[n] = slices.Clone(to)
		}
		slot, known := alike[string(key)]
		if len(row.To) == 1 && row.Rewards == nil {
			slot = s.slots[row.To[0]]
		} else if !known {
			slot, s.slotCount, s.edges = int32(s.slotCount), s.slotCount+1, s.edges+len(row.To)
			alike[string(key)], s.steps = slot, append(s.steps, slotRow{model.Row{To: slices.Clone(to), Shape: row.Shape}, slot})
		}
		s.slots[n] = slot
	})
	s.terms, s.rewards = terms[0], rewards[0]
	return acyclic
}

// fill works out the values of all slots from those of the leaves. Given a bound on the errors of those, it returns one for all.
func (s *stage) fill(values []float64, bound float64) float64 {
	var size float64
	for _, value := range values[:s.slotCount-len(s.steps)] {
		size = max(size, math.Abs(value))
	}
	for i := range s.steps {
		r := &s.steps[i]
		values[r.slot] = decision.BackUp(r.Row, values)
	}
	return bound + decision.Rounding(s.terms, size+s.rewards+bound)
}

// carry replaces the made-up fields of a state at p by those of the entry.
func (s *stage) carry(p *compile.Point, live, carried []int64) []int64 {
	for i, v := range p.Live {
		if at := slices.Index(s.entry.Live, v); at >= 0 {
			live[i] = carried[at]
		}
	}
	return live
}

// carried returns the fields of the entry that a state at p carries.
func (s *stage) carried(p *compile.Point, live, carried []int64) []int64 {
	for _, v := range s.entry.Live {
		carried = append(carried, live[slices.Index(p.Live, v)])
	}
	return carried
}
