package best

import (
	"errors"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/model/run"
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
	standIns [][]int64  // by cargo
	views    *run.Pools // numbers them
	byView   map[int64][]int64

	sheets  map[int32]*sheet // by the state that they start from
	homes   []*sheet         // by state of a choice: the first sheet from the entry that has it
	shared  bool             // some state of a choice is on several of those
	laidOut int              // the edges of those sheets
	work    int              // that making the sheets took
}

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
		if budget.Catch(func() { s.sheetFrom(s.Add(entry.Index, s.madeUp)) }) == nil && s.Edges() >= leastEdges {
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

// findRounds returns the round of each innermost loop that has one.
//
// A round is a stage that no loop of its own marks out. Pig for two may be one loop, in which `turn` says whose score is read:
//
//	repeat until a >= 100 or b >= 100 { … if (if turn == 1 then a else b) + total >= 100 { … a += total; turn = 3 - turn } }
//
// The passes up to the next change of a, b or turn are a round, which carries those three. It does read them, but only
// through `a >= 100 or b >= 100` and `if turn == 1 then a else b`. All scores with the same view (see compile.Viewer) share a sheet.
func findRounds(g *Game, m *budget.Meter) (rounds []*stage) {
	points := g.Program.Points
	for i, head := range points {
		if head.Kind != compile.Head {
			continue
		}
		end, outside := i+1, slices.Repeat([]bool{true}, len(points))
		for ; points[end].Depth() == head.Depth() && points[end].Kind != compile.Head; end++ {
			outside[end] = false
		}
		if points[end].Depth() > head.Depth() {
			continue
		}
		var carried []*plan.Var
		for _, v := range head.Live {
			more := append(slices.Clone(carried), v)
			keeping := reach(g, head, func(p *compile.Point) bool { return !outside[p.Index] && len(unchanged(p, more)) == len(more) })
			if len(unchanged(head, more)) == len(more) && follows(g, head, keeping, true) { // some pass leaves them as they are
				carried = more
			}
		}
		if s := newStage(g, m, head, carried, outside, true); s != nil {
			s.viewer = g.Program.NewViewer(head, s.inside, carried, g.Pools)
			s.cargoes, s.views, s.byView = model.NewStore(m, []int{len(carried)}), run.NewPools(), map[int64][]int64{}
			rounds = append(rounds, s)
		}
	}
	return rounds
}

// reach returns, by point, those to which a start leads through points that pass a test. The start need not pass.
func reach(g *Game, start *compile.Point, passes func(*compile.Point) bool) []bool {
	reached := make([]bool, len(g.Program.Points)+1) // and Unresolved
	reached[start.Index] = true
	for queue := []*compile.Point{start}; len(queue) > 0; queue = queue[1:] {
		for _, next := range queue[0].Next {
			if !reached[next.Index] && passes(next) {
				reached[next.Index], queue = true, append(queue, next)
			}
		}
	}
	return reached
}

// follows reports whether p comes straight after some point that is in a set, or else after one that is not.
func follows(g *Game, p *compile.Point, set []bool, in bool) bool {
	return slices.ContainsFunc(g.Program.Points, func(from *compile.Point) bool { return set[from.Index] == in && slices.Contains(from.Next, p) })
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
// It is nil if that has nothing to share. Only a round may read what it carries, and come back to its entry.
func newStage(g *Game, m *budget.Meter, entry *compile.Point, carried []*plan.Var, taken []bool, round bool) *stage {
	points, kept := g.Program.Points, untouched
	if round {
		kept = unchanged
	}
	carries := func(p *compile.Point) bool { return len(kept(p, carried)) == len(carried) }
	if len(carried) == 0 || !carries(entry) {
		return nil
	}
	inside := reach(g, entry, func(p *compile.Point) bool { return !taken[p.Index] && carries(p) })
	private := slices.Clone(inside) // only the entry leads there
	for pruned := true; pruned; {
		pruned = false
		for _, p := range points {
			if private[p.Index] && p != entry && follows(g, p, private, false) {
				// All passes meet again at the end of a loop. No state arises at a Cut, so a round can go on through it.
				private[p.Index], inside[p.Index], pruned = false, round && p.Kind == compile.Cut, true
			}
		}
	}
	branches := func(p *compile.Point) bool {
		return inside[p.Index] && (p.Kind == compile.Chance || p.Kind == compile.Choice)
	}
	if !round && follows(g, entry, private, true) || !slices.ContainsFunc(points, branches) {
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
		s.owned[p.Index] = p.Kind == compile.Choice && !follows(g, p, private, false) && follows(g, p, private, true) &&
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

// standIn returns the carried fields with which the stage is spelled out, in place of some real ones. For a round,
// they are the first that had the same view. Goroutines may share it once every cargo is known.
func (s *stage) standIn(cargo []int64) []int64 {
	if s.viewer == nil {
		return s.madeUp
	}
	n, known := s.cargoes.Find(0, cargo)
	if !known {
		var view []int64
		var full bool
		if budget.Catch(func() { view, full = s.viewer.View(cargo) }) != nil || full {
			budget.Must(errNotStaged)
		}
		id := s.views.InternOrdered(view)
		if s.byView[id] == nil {
			s.byView[id] = slices.Clone(cargo)
		}
		n, s.standIns = s.cargoes.Put(0, cargo), append(s.standIns, s.byView[id])
	}
	return s.standIns[n]
}
