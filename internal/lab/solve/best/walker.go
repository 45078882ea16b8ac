package best

import (
	"errors"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// Steps for following one move, and for each situation that is kept.
const moveCost, situationCost = 60, 120

// mostHeads is how many heads of loops one move may go through.
const mostHeads = 64

// errEndlessRoll halts work at a roll that has no end of outcomes.
var errEndlessRoll = errors.New("a roll has endlessly many outcomes")

// A walker goes from one situation of a game to the next. It is for one goroutine.
type walker struct {
	game    *game
	meter   *dist.Meter
	machine *compile.Machine
	frame   run.Frame // the situation where it stands
	stops   []bool    // by point: heads that follow does not go through

	rolls  map[*compile.Outcomes]*moves
	offers map[*model.Fan]*moves
}

// The moves out of a situation are the outcomes of its roll, or the options of its choice.
type moves struct {
	count  int
	width  int     // how many registers each sets
	values []int64 // for those registers, move after move
	odds   *decision.Odds
}

// onward is the one move out of a point at which nothing is rolled or chosen.
var onward = &moves{count: 1, odds: decision.Certain}

func (m *moves) at(i int) []int64 { return m.values[i*m.width:][:m.width] }

func newWalker(g *game, m *dist.Meter) *walker {
	machine := g.program.NewMachine(m, g.pools)
	machine.Heads = false
	return &walker{
		game: g, meter: m, machine: machine, frame: g.program.NewFrame(),
		stops: make([]bool, len(g.program.Points)), rolls: map[*compile.Outcomes]*moves{}, offers: map[*model.Fan]*moves{},
	}
}

// stopAt makes follow stop at the head of a loop.
func (w *walker) stopAt(head *compile.Point) { w.stops[head.Index], w.machine.Heads = true, true }

// load puts values in the registers of vars.
func (w *walker) load(vars []*plan.Var, values []int64) {
	for i, v := range vars {
		w.frame[v.Index] = values[i]
	}
}

// save appends the registers of vars to values.
func (w *walker) save(vars []*plan.Var, values []int64) []int64 {
	for _, v := range vars {
		values = append(values, w.frame[v.Index])
	}
	return values
}

// movesFrom returns the moves out of the situation where the walker stands, which is at p.
func (w *walker) movesFrom(p *compile.Point) *moves {
	if p.Kind == compile.Choice {
		fan := w.machine.Fan(p, w.frame)
		if w.offers[fan] == nil {
			w.offers[fan] = &moves{count: fan.Count, width: 1, values: fan.Values}
		}
		return w.offers[fan]
	}
	if p.Kind != compile.Chance {
		return onward
	}
	outcomes := w.machine.Outcomes(p, w.frame)
	known := w.rolls[outcomes]
	if known == nil {
		if outcomes.Truncated {
			dist.Must(errEndlessRoll)
		}
		odds := &decision.Odds{Weights: outcomes.Weights, Total: outcomes.Total, Chances: outcomes.Chances}
		known = &moves{len(outcomes.Chances), len(p.Targets), outcomes.Values, odds}
		w.meter.Hold(200)
		w.rolls[outcomes] = known
	}
	return known
}

// step makes a move from p, and returns the next point and what the solver gains on the way.
func (w *walker) step(p *compile.Point, move []int64) (*compile.Point, int64) {
	next, gain := w.machine.Follow(p, w.frame, move)
	if w.game.goal.Goal == plan.Minimize {
		gain = w.combine(plan.Sub, 0, gain)
	}
	return next, gain
}

// follow is step, but goes on through the heads of loops, where nothing is decided. Unless
// told to, it stops at one only now and then, in case a loop neither rolls nor chooses.
func (w *walker) follow(p *compile.Point, move []int64) (*compile.Point, int64) {
	next, gain := w.step(p, move)
	for heads := 0; w.machine.Heads && next.Kind == compile.Head && heads < mostHeads && !w.stops[next.Index]; heads++ {
		if heads > 2 {
			w.meter.Spend(moveCost)
		}
		var more int64
		if next, more = w.step(next, nil); more != 0 {
			gain = w.combine(plan.Add, gain, more)
		}
	}
	return next, gain
}

func (w *walker) combine(op plan.Op, a, b int64) int64 {
	n, fits := op.Apply(a, b)
	if !fits {
		dist.Must(plan.Overflow(w.game.goal.Span))
	}
	return n
}
