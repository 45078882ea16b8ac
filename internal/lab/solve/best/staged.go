package best

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// A staged game keeps values only between its stages, and never has a whole graph. A kept state is opened when the search
// for components comes to it, and closed when its component is solved. What lies inside a stage is worked out again when it is asked for.
type staged struct {
	game   *Game
	stages []*stage // by point: the stage that owns it
	lone   []*sheet // by point: that of a state outside the stages, which is its own one leaf
	ties   []bool   // by point
	counts []int64  // by point: the states of a choice, where those that two sheets share count twice
	edges  int      // about how many the whole graph would have
	opened int      // kept states
	cyclic bool     // some of them lead round to each other
	round  *stage   // one of the stages, if they are rounds

	kept           *model.Store
	values, bounds []float64 // by kept state
	largest        float64   // the size of any of the values
	latest         float64   // the value that was last found
	visits         []float32 // by kept state; nil until followed is called
	reach          int       // about how many states of the whole graph best play comes to, likewise

	open      map[int32]*turn
	openMoves int
	spare     []*turn
	iteration decision.Iteration

	mu       sync.Mutex // guards the rest once the game is solved
	meter    *budget.Meter
	machine  *compile.Machine
	stay     stay
	batch    model.Batch
	moves    model.Moves
	live     []int64
	cargo    []int64
	cells    []float64 // of the turn that was last evaluated
	asked    turn
	weighing weighing

	// A simulation comes to the same states again and again, so the picks on a sheet are remembered.
	playbooks []atomic.Pointer[[]int32] // by kept state, and then by choice of its sheet
	booked    int                       // picks in them
}

// A turn is a sheet with the moves from its leaves, which lead to kept states.
type turn struct {
	*sheet
	fans    []*model.Fan // by leaf
	firsts  []int32      // by leaf: the place of its first move
	to      []int32
	rewards []int64

	terms int     // the most roundings on the way to a kept state
	size  float64 // the most of rewards on the way
	held  int     // bytes
}

func newStaged(g *Game, m *budget.Meter, stages []*stage) *staged {
	points := len(g.Program.Points)
	s := &staged{game: g, stages: make([]*stage, points), ties: make([]bool, points), counts: make([]int64, points), open: map[int32]*turn{}}
	for _, p := range g.Program.Points {
		if s.lone = append(s.lone, &sheet{cells: 1}); p.Kind == compile.Choice {
			s.lone[p.Index].choices = []sheetChoice{{point: p.Index}}
		}
	}
	for _, stage := range stages {
		for i, owned := range stage.owned {
			if owned {
				s.stages[i] = stage
			}
		}
		if stage.viewer != nil {
			s.round = stage
		}
	}
	s.charge(m)
	s.kept = model.NewStore(m, s.machine.Widths())
	return s
}

// charge has the work from now on charged to a meter.
func (s *staged) charge(m *budget.Meter) {
	s.meter, s.machine = m, s.game.Program.NewMachine(m, s.game.Pools)
	for _, stage := range s.stages {
		if stage != nil {
			s.machine.StopAt(stage.entry)
		}
	}
}

// solve returns the value of the game, and readies it for questions, which no limit halts.
func (s *staged) solve() Amount {
	s.kept.Put(s.game.Program.Start.Index, nil)
	model.Components(1, []int32{0}, s.openState, s.solveComponent)
	start := Amount{Value: s.values[0], Bound: s.bounds[0]}
	if !start.within(wantedBound) {
		budget.Must(errNotStaged)
	}
	s.charge(unlimited())
	s.kept.Charge(s.meter)
	s.spare, s.playbooks = nil, make([]atomic.Pointer[[]int32], s.kept.Len())
	return start
}

// openState returns the kept states that one leads to.
func (s *staged) openState(n int32) []int32 {
	const mostStates, mostMoves = 200_000, 1 << 23 // beyond these the game is very long, if it ends at all
	t := &turn{}
	if last := len(s.spare) - 1; last >= 0 {
		t, s.spare = s.spare[last], s.spare[:last]
	}
	s.layOut(t, n)
	if s.open[n], s.openMoves = t, s.openMoves+len(t.to); len(s.open) > mostStates || s.openMoves > mostMoves {
		budget.Must(errNotStaged)
	}
	if s.machine.Truncated {
		budget.Must(errEndlessRoll)
	}
	bytes, room := 200+12*(cap(t.fans)+cap(t.to)), cap(s.values)
	for len(s.values) < int(s.kept.Len()) {
		s.values, s.bounds = dist.Push(s.values, 0), dist.Push(s.bounds, 0)
	}
	s.meter.Hold(bytes - t.held + 32*(cap(s.values)-room))
	t.held, s.edges = bytes, s.edges+t.edges+len(t.to)
	// Rounds are only a guess. Give them up early unless they are long, their sheets are used again, and cycles put fractions out of reach.
	const trial, leastEdges = 2048, 32
	if s.opened++; s.opened == trial && s.round != nil && (!s.cyclic || s.edges < max(trial*leastEdges, 2*s.round.Edges())) {
		budget.Must(errNotStaged)
	}
	return t.to
}

// layOut makes t the turn of a kept state.
func (s *staged) layOut(t *turn, n int32) {
	p := s.game.Program.Points[s.kept.Point(n)]
	s.live = s.kept.Values(n, s.live[:0])
	if stage := s.stages[p.Index]; stage != nil {
		s.cargo = stage.cargo(p, s.live, s.cargo[:0])
		s.laySheet(t, stage, stage.sheetFrom(stage.Add(p.Index, stage.carry(p, s.live, stage.standIn(s.cargo)))), s.cargo)
		return
	}
	s.layLone(t, p, s.live)
}

func (s *staged) layLone(t *turn, p *compile.Point, live []int64) {
	t.reset(s.lone[p.Index])
	s.addMoves(t, s.machine, p, s.batch.Only(live))
}

func (t *turn) reset(h *sheet) {
	*t = turn{h, t.fans[:0], t.firsts[:0], t.to[:0], t.rewards[:0], h.terms, h.rewards, t.held}
}

func (s *staged) laySheet(t *turn, stage *stage, h *sheet, carried []int64) {
	t.reset(h)
	for _, l := range h.leaves {
		p, batch := l.point, &s.batch
		batch.Len, batch.Fields = l.batch.Len, append(batch.Fields[:0], l.batch.Fields...)
		for field, v := range p.Live {
			if at := slices.Index(stage.carried, v); at >= 0 {
				batch.Fields[field] = carried[at : at+1]
			}
		}
		if stage.owned[p.Index] || s.stages[p.Index] == nil && (p.Kind == compile.Cut || p.Kind == compile.Head) {
			s.addMoves(t, s.machine, p, batch)
		} else {
			s.addMoves(t, &s.stay, p, batch)
		}
	}
}

// stay is the model in which every state leads to itself. It serves for leaves whose own values are kept.
type stay struct {
	model.Model
	places model.Column
}

func (m *stay) Expand(point int, in *model.Batch, out *model.Moves) {
	m.places = m.places[:0]
	for range in.Len {
		m.places = append(m.places, int64(out.Branch(model.Certain)))
	}
	out.SetAll(m.places, 0, point, in, model.Column{0})
}

// addMoves adds those of a batch of leaves, and uses the batch up.
func (s *staged) addMoves(t *turn, rules model.Model, p *compile.Point, batch *model.Batch) {
	for ; batch.Len > 0; batch.Skip(len(s.moves.Fans)) {
		s.kept.Expand(rules, p.Index, batch, &s.moves)
		first, most, sizes := len(t.to), 0, int64(0)
		for _, fan := range s.moves.Fans {
			t.fans, t.firsts = append(t.fans, fan), append(t.firsts, int32(first))
			first, most = first+fan.Count, max(most, len(fan.Chances))
		}
		for _, reward := range s.moves.Rewards {
			sizes |= reward ^ reward>>63 // no reward is further from 0 than this and 1
		}
		t.to, t.rewards = append(t.to, s.moves.To...), append(t.rewards, s.moves.Rewards...)
		t.terms, t.size = max(t.terms, t.sheet.terms+most+5), max(t.size, t.sheet.rewards+float64(sizes)+1)
	}
}

// leaf returns the row of a leaf, which leads to kept states. It is good for as long as the shape.
func (t *turn) leaf(cell int32, shape *model.Shape) model.Row {
	first := t.firsts[cell]
	shape.Fan, shape.Rewards = t.fans[cell], t.rewards[first:]
	return model.Row{To: t.to[first:][:shape.Count], Shape: shape}
}

// evaluate works out the cells of a turn, and returns its value.
func (s *staged) evaluate(t *turn) float64 {
	s.cells = model.Resize(s.cells, t.cells)
	cells, values := s.cells, s.values
	var shape model.Shape
	for i, fan := range t.fans {
		if first := t.firsts[i]; fan.Count == 1 {
			cells[i] = float64(t.rewards[first]) + values[t.to[first]]
		} else {
			cells[i] = decision.BackUp(t.leaf(int32(i), &shape), values)
		}
	}
	steps := len(t.to) + 4*t.cells
	for i, formula := range t.formulas {
		cells[len(t.fans)+i], steps = decision.BackUp(formula, cells), steps+len(formula.To)
	}
	s.meter.Spend(steps)
	return cells[t.result]
}

// rounding bounds what evaluate loses, if no value that it reads is larger than size.
func (t *turn) rounding(size float64) float64 { return decision.Rounding(t.terms, t.size+size) }

// solveComponent solves open states that lead to each other, and closes them.
func (s *staged) solveComponent(states []int32) {
	turns, bound := make([]*turn, 0, 2), 0.0
	for _, n := range states {
		turns = append(turns, s.open[n])
		for _, next := range s.open[n].to { // The bounds of the component itself are still 0.
			if s.bounds[next] > bound {
				bound = s.bounds[next]
			}
		}
	}
	cyclic := len(states) > 1 || slices.Contains(turns[0].to, states[0])
	if cyclic {
		s.cyclic = true
		s.settle(states, turns)
		bound += s.prove(states, turns)
	}
	for i, n := range states {
		t := turns[i]
		value := s.evaluate(t)
		if s.tally(t); !cyclic {
			s.values[n], bound = value, bound+t.rounding(s.largest+bound)
		}
		s.bounds[n], s.latest, s.largest = bound*(1+0x1p-50), value, max(s.largest, math.Abs(value))
		s.spare, s.openMoves = append(s.spare, t), s.openMoves-len(t.to)
		delete(s.open, n)
	}
}

// mostSweeps are made of a cycle, before it is left to a listing, which has surer methods.
const mostSweeps = 500

// settle finds the values of a cycle by iteration.
func (s *staged) settle(states []int32, turns []*turn) {
	for _, n := range states {
		s.values[n] = s.latest // which is often a neighbour's
	}
	if !s.iteration.Settle(s.values, states, mostSweeps, func(changes []float64) (moving bool) {
		for i, n := range states {
			value := s.evaluate(turns[i])
			changes[i], s.values[n] = value-s.values[n], value
			moving = moving || math.Abs(changes[i]) > 0x1p-49*max(math.Abs(value), turns[i].size-1)
		}
		return moving
	}) {
		budget.Must(errNotStaged)
	}
}

// prove returns how far the values of a cycle may be from the truth, if those beyond it are right.
//
// It raises them until one more turn is sure to make each lower, and then lowers them until one is sure to make each higher.
// The truth lies between. Neither can be done if play can go round for ever without a loss, so that is ruled out too.
func (s *staged) prove(states []int32, turns []*turn) (bound float64) {
	settled := make([]float64, len(states))
	for i, n := range states {
		settled[i], s.largest = s.values[n], max(s.largest, math.Abs(s.values[n]))
	}
	size := 1.001*s.largest + 1e-9
	for _, side := range [...]float64{1, -1} {
		for i, n := range states {
			s.values[n] = settled[i] + float64(side*8*turns[i].rounding(size))
		}
		for sweeps, sure := 0, false; !sure; sweeps++ {
			if sure = true; sweeps == mostSweeps {
				budget.Must(errNotStaged)
			}
			for i, n := range states {
				if value, lost := s.evaluate(turns[i]), turns[i].rounding(size); !(side*(s.values[n]-value) > lost) {
					s.values[n], sure = value+float64(side*4*lost), false
				}
			}
		}
		for i, n := range states {
			if bound = max(bound, math.Abs(s.values[n]-settled[i])); math.Abs(s.values[n]) > size {
				budget.Must(errNotStaged)
			}
			s.values[n] = settled[i]
		}
	}
	return bound
}

// tally counts the choices of a turn that has just been evaluated, and looks for ties among them.
func (s *staged) tally(t *turn) {
	for i := range t.choices {
		c := &t.choices[i]
		if s.counts[c.point]++; !s.ties[c.point] {
			s.ties[c.point] = len(s.weighChoice(t, c).best) > 1
		}
	}
}
