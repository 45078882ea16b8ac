package best

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
)

// A sheet is the part of a stage that one state leads to, laid out as a spreadsheet: the values of the leaves are filled in, and
// each other cell is worked out from earlier ones. States that are alike share a cell. Throwing the 2 again from
// 2 3 4 5 6 is the same as throwing a 3 again from 3 3 4 5 6, however the program says it.
type sheet struct {
	start    int32       // a state of the stage
	leaves   []leaves    // their cells come first
	formulas []model.Row // for each other cell in turn; they lead to cells
	cells    int
	result   int32 // the cell of the start

	choices []sheetChoice // by point, and then by their fields
	places  map[int32]int // in choices, by state

	states, edges int     // before any were shared
	terms         int     // the most roundings along any path
	rewards       float64 // the most along any path, made positive
}

// leaves are the states of one point at which a sheet ends.
type leaves struct {
	point *compile.Point
	batch model.Batch // with the made-up values
}

// A sheetChoice is a state of a choice that the stage owns. One that is no leaf has a Row, which leads to cells.
type sheetChoice struct {
	model.Row
	point       int
	state, cell int32
}

// mostStage is the most edges that the graph of a stage may have.
const mostStage = 1 << 21

// mostRound is the most edges that one sheet of a round may add.
const mostRound = 1 << 15

// sheetFrom returns the sheet that starts from a state. It halts if the stage has a cycle, or is too large.
func (s *stage) sheetFrom(start int32) *sheet {
	if known := s.sheets[start]; known != nil {
		return known
	}
	fromEntry, most := s.States.Point(start) == s.entry.Index, mostStage
	if s.viewer != nil {
		most = min(most, s.Edges()+mostRound)
	}
	if fromEntry && (!s.Explore(func() bool { return s.Edges() < most }) || s.machine.Truncated || s.work > 2*mostStage) {
		budget.Must(errNotStaged)
	}
	var order []int32
	model.Components(s.Len(), []int32{start}, s.Next, func(states []int32) {
		if order = append(order, states[0]); s.Cyclic(states) {
			budget.Must(errNotStaged)
		}
	})
	h, cells := &sheet{start: start, states: len(order), places: map[int32]int{}}, make(map[int32]int32, len(order))
	s.addLeaves(h, order, cells)
	s.addFormulas(h, order, cells)
	var x, y []int64
	slices.SortFunc(h.choices, func(a, b sheetChoice) int {
		if a.point != b.point {
			return a.point - b.point
		}
		x, y = s.States.Values(a.state, x[:0]), s.States.Values(b.state, y[:0])
		return s.game.compareAll(s.game.Program.Points[a.point], x, y)
	})
	for i, c := range h.choices {
		if h.places[c.state] = i; fromEntry {
			s.homes = append(s.homes, make([]*sheet, int(s.Len())-len(s.homes))...)
			s.shared, s.homes[c.state] = s.shared || s.homes[c.state] != nil, cmp.Or(s.homes[c.state], h)
		}
	}
	if s.sheets[start], h.result = h, cells[start]; fromEntry {
		work := h.edges + 8*h.states + int(s.Len())/16
		if s.work, s.laidOut = s.work+work, s.laidOut+h.edges; s.viewer != nil && s.laidOut > 2*s.Edges() {
			budget.Must(errNotStaged) // its sheets overlap, so each would do again what others have done
		}
		s.meter.Spend(work, budget.LookupCost/2)
		s.meter.Hold(h.bytes())
	}
	return h
}

func (h *sheet) bytes() (bytes int) {
	for _, formula := range h.formulas {
		bytes += 4 * len(formula.To)
	}
	return 2*bytes + 64*(h.cells+len(h.choices)) + 500
}

func (s *stage) addLeaves(h *sheet, order []int32, cells map[int32]int32) {
	byPoint := map[int][]int32{}
	for _, n := range order {
		if point := s.States.Point(n); !s.inside[point] {
			byPoint[point] = append(byPoint[point], n)
		}
	}
	for _, p := range s.game.Program.Points {
		if byPoint[p.Index] == nil {
			continue
		}
		h.leaves = append(h.leaves, leaves{point: p})
		s.States.Load(&h.leaves[len(h.leaves)-1].batch, byPoint[p.Index])
		for _, n := range byPoint[p.Index] {
			if cells[n], h.cells = int32(h.cells), h.cells+1; s.owned[p.Index] {
				h.choices = append(h.choices, sheetChoice{point: p.Index, state: n, cell: cells[n]})
			}
		}
	}
}

func (s *stage) addFormulas(h *sheet, order []int32, cells map[int32]int32) {
	terms, rewards, alike := make([]int, h.cells), make([]float64, h.cells), map[string]int32{}
	var key []byte
	var to []int32
	for _, n := range order {
		row := s.Row(n)
		if len(row.To) == 0 {
			continue
		}
		key, to, h.edges = append(key[:0], byte(row.Kind)), to[:0], h.edges+len(row.To)
		for i, next := range row.To {
			to = append(to, cells[next])
			if key = binary.AppendVarint(binary.AppendUvarint(key, uint64(to[i])), row.Reward(i)); row.Chances != nil {
				key = binary.LittleEndian.AppendUint64(key, math.Float64bits(row.Chances[i]))
			}
		}
		cell, known := alike[string(key)]
		if len(to) == 1 && row.Rewards == nil {
			cell = to[0]
		} else if !known {
			cell, h.cells = int32(h.cells), h.cells+1
			alike[string(key)], h.formulas = cell, append(h.formulas, model.Row{To: slices.Clone(to), Shape: row.Shape})
			terms, rewards = append(terms, 0), append(rewards, 0)
			for i, next := range to {
				terms[cell] = max(terms[cell], terms[next]+roundings(row))
				rewards[cell] = max(rewards[cell], rewards[next]+math.Abs(float64(row.Reward(i))))
			}
		}
		if cells[n] = cell; row.Kind != model.Chance {
			h.choices = append(h.choices, sheetChoice{model.Row{To: slices.Clone(to), Shape: row.Shape}, s.States.Point(n), n, cell})
		}
	}
	h.terms, h.rewards = terms[cells[h.start]], rewards[cells[h.start]]
}

// roundings returns how many any term goes through in the backup of a row:
// three for a chance, one for each product and sum, and two for a reward.
func roundings(row model.Row) int {
	count := 2 * int(plan.OneIf(row.Rewards != nil))
	if row.Kind == model.Chance {
		count += 3 + row.Count
	}
	return count
}
