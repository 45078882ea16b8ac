package best

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
)

// A stage is a stretch of a game that carries some fields through without looking at them: the rolls of a Yahtzee turn carry the score
// card, and a turn of Pig carries the other player's score. Its graph is spelled out once, with made-up values in the carried fields.
// Their real values are its cargo.
type stage struct {
	*model.Explorer
	game    *Game
	meter   *budget.Meter
	machine *compile.Machine

	entry   *compile.Point
	carried []*plan.Var
	madeUp  []int64 // by carried Var
	inside  []bool  // by point: its states have edges here
	owned   []bool  // by point: its states arise only here, so their values are not kept

	// Only a round has these.
	viewer   *compile.Viewer
	cargoes  *model.Store
	standIns [][]int64 // by cargo
	byView   map[string][]int64

	sheets  map[int32]*sheet // by the state that they start from
	homes   []*sheet         // by state of a choice: the first sheet from the entry that has it
	shared  bool             // some state of a choice is on several of those
	laidOut int              // the edges of those sheets
	work    int              // that making the sheets took
}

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

// errNotStaged halts the work on stages, where listing suits the game better.
var errNotStaged = errors.New("the game cannot be solved in stages")

// findStages returns the stages of a game, which own no point in common. Those of loops are sought only if ofLoops is set.
func findStages(g *Game, m *budget.Meter, leastEdges int, ofLoops bool) []*stage {
	taken := make([]bool, len(g.Program.Points))
	stages := findSingleSheets(g, m, leastEdges, taken)
	if ofLoops {
		if stages = append(stages, findInnerLoops(g, m, taken)...); len(stages) == 0 {
			stages = findRounds(g, m)
		}
	}
	for _, s := range stages {
		for _, other := range stages {
			s.owned[other.entry.Index] = s == other
		}
	}
	return stages
}

// claim marks the points that s owns as taken, and returns s.
func (s *stage) claim(taken []bool) *stage {
	for i, owned := range s.owned {
		taken[i] = taken[i] || owned
	}
	return s
}

// findSingleSheets returns the stages that carry all the fields of their entry, and so have one sheet, if that has enough edges.
func findSingleSheets(g *Game, m *budget.Meter, leastEdges int, taken []bool) (stages []*stage) {
	points, tried := g.Program.Points, make([]bool, len(taken))
	for _, entry := range points {
		if taken[entry.Index] || tried[entry.Index] {
			continue
		}
		s := newStage(g, m, entry, entry.Live, taken, false)
		if s == nil {
			continue
		}
		// A fault inside is the game's only if it comes to the entry, and then the search meets it again.
		if attempt(func() { s.sheetFrom(s.Add(entry.Index, s.madeUp)) }) == nil && s.Edges() >= leastEdges {
			stages = append(stages, s.claim(taken))
			continue
		}
		s.Free()
		for i, p := range points { // One that carries no more would only repeat the search.
			tried[i] = tried[i] || s.inside[i] && len(p.Live) == len(entry.Live) && p.Loop == entry.Loop
		}
	}
	return stages
}

// findInnerLoops returns a stage for each loop within a loop, which carries what that loop does not touch.
func findInnerLoops(g *Game, m *budget.Meter, taken []bool) (stages []*stage) {
	points := g.Program.Points
	cargoes := make([][]*plan.Var, len(points)) // by entry; none of those may be taken by another's stage
	for i, end := 1, 0; i < len(points); i++ {
		head := points[i]
		if i < end || head.Kind != compile.Head || head.Depth() < 2 || points[i-1].Kind != compile.Cut {
			continue
		}
		carried, free := points[i-1].Live, !taken[i-1]
		last := i - 1
		for ; last < i || points[last].Depth() >= head.Depth(); last++ {
			carried, free = untouched(points[last], carried), free && !taken[last]
		}
		if free && len(carried) > 0 {
			cargoes[i-1], taken[i-1], end = carried, true, last
		}
	}
	for i, carried := range cargoes {
		if s := newStage(g, m, points[i], carried, taken, false); s != nil {
			stages = append(stages, s.claim(taken))
		}
	}
	return stages
}

// unchanged returns those of vars that the code from p up to the next points keeps, and does not set.
func unchanged(p *compile.Point, vars []*plan.Var) []*plan.Var {
	return slices.DeleteFunc(slices.Clone(vars), func(v *plan.Var) bool {
		return len(p.Next) == 0 || !slices.Contains(p.Live, v) || slices.Contains(p.Sets, v)
	})
}

// untouched returns those that it does not read either.
func untouched(p *compile.Point, vars []*plan.Var) []*plan.Var {
	return slices.DeleteFunc(unchanged(p, vars), func(v *plan.Var) bool { return slices.Contains(p.Reads, v) })
}

// newStage returns the stage that goes on from an entry for as long as it carries some Vars, and can be come to in no other way.
// It is nil if that has nothing to share. Only a round (round.go) may read what it carries, and come back to its entry.
func newStage(g *Game, m *budget.Meter, entry *compile.Point, carried []*plan.Var, taken []bool, round bool) *stage {
	points, kept := g.Program.Points, untouched
	if round {
		kept = unchanged
	}
	carries := func(p *compile.Point) bool { return len(kept(p, carried)) == len(carried) }
	if len(carried) == 0 || !carries(entry) {
		return nil
	}
	inside := make([]bool, len(points)+1)
	inside[entry.Index] = true
	for queue := []*compile.Point{entry}; len(queue) > 0; queue = queue[1:] {
		for _, next := range queue[0].Next {
			if !inside[next.Index] && !taken[next.Index] && carries(next) {
				inside[next.Index], queue = true, append(queue, next)
			}
		}
	}
	private := slices.Clone(inside) // only the entry leads there
	follows := func(p *compile.Point, fromPrivate bool) bool {
		return slices.ContainsFunc(points, func(from *compile.Point) bool {
			return private[from.Index] == fromPrivate && slices.Contains(from.Next, p)
		})
	}
	for pruned := true; pruned; {
		pruned = false
		for _, p := range points {
			if private[p.Index] && p != entry && follows(p, false) {
				// All passes meet again at the end of a loop. No state arises at a Cut, so a round can go on through it.
				private[p.Index], inside[p.Index], pruned = false, round && p.Kind == compile.Cut, true
			}
		}
	}
	branches := func(p *compile.Point) bool {
		return inside[p.Index] && (p.Kind == compile.Chance || p.Kind == compile.Choice)
	}
	if !round && follows(entry, true) || !slices.ContainsFunc(points, branches) {
		return nil
	}

	s := &stage{
		game: g, meter: m, machine: g.Program.NewMachine(m, g.Pools), sheets: map[int32]*sheet{},
		entry: entry, carried: carried, inside: inside, owned: slices.Clone(private[:len(points)]),
	}
	for _, p := range points {
		if inside[p.Index] {
			continue
		}
		// A choice that only this stage leads to is soon worked out again from the kept values after it.
		s.machine.StopAt(p)
		s.owned[p.Index] = p.Kind == compile.Choice && !follows(p, false) && follows(p, true) &&
			!slices.ContainsFunc(carried, func(v *plan.Var) bool { return !slices.Contains(p.Live, v) })
	}
	for _, v := range carried {
		s.madeUp = append(s.madeUp, g.clamp(v)([]int64{0}))
	}
	leaf := func(point int) bool { return !inside[point] }
	s.Explorer = model.NewEmptyExplorer(m, until{s.machine, leaf})
	return s
}

// carry replaces the carried fields of a state at p, and returns the state.
func (s *stage) carry(p *compile.Point, live, carried []int64) []int64 {
	for i, v := range p.Live {
		if at := slices.Index(s.carried, v); at >= 0 {
			live[i] = carried[at]
		}
	}
	return live
}

// cargo appends the carried fields of a state at p.
func (s *stage) cargo(p *compile.Point, live, carried []int64) []int64 {
	for _, v := range s.carried {
		carried = append(carried, live[slices.Index(p.Live, v)])
	}
	return carried
}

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

// roundings returns how many any term goes through in the backup of a row: three for a chance, one for each product and sum, and two for a reward.
func roundings(row model.Row) int {
	count := 2 * int(plan.OneIf(row.Rewards != nil))
	if row.Kind == model.Chance {
		count += 3 + row.Count
	}
	return count
}
