package best

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// grows returns an error if the game is seen to have endlessly many states, so that they need not fill the memory first.
//
// It looks for a pump on the path to the latest state: moves that come back to their point with some number further on or a pool
// longer, and that can be made again and again. In a turn of Pig with no cap, rolling a 6 is one.
func (l *Listing) grows(ctx context.Context) (err error) {
	const ends, longest, steps = 24, 64, 200_000_000
	parents := make([]int32, l.Len())
	for n := l.Len() - 1; n >= 0; n-- {
		for _, next := range l.Next(n) {
			if n < next {
				parents[next] = n
			}
		}
	}
	w := l.newWalker(budget.NewMeter(ctx, budget.New(budget.Limits{Steps: steps, Bytes: 256 << 20})))
	for last, tried := l.Len()-1, 0; last != 0 && tried < ends; last, tried = parents[last], tried+1 {
		for path := []int32{last}; path[0] != 0 && len(path) < longest && err == nil; {
			if path = slices.Insert(path, 0, parents[path[0]]); l.Point(path[0]) == l.Point(last) {
				_ = budget.Catch(func() { err = w.pump(path) }) // a fault or a limit proves nothing
			}
		}
	}
	return err
}

// pump returns an error if the moves along a path can be made for ever, and something grows each time.
//
// It makes them many times over. A limit may lie far beyond those, but shows itself as a gap that shrinks (see run.Watcher).
func (w *walker) pump(path []int32) error {
	const leastRounds, mostRounds, mostSteps = 2, 1 << 14, 20_000_000
	moves := make([][]int64, len(path)-1)
	for i := range moves {
		moves[i] = w.moveTo(path[i], path[i+1])
	}
	p := w.load(path[0])
	var first, last []compile.Gap
	var rounds int
	strides, growing := make([]int64, len(p.Live)), slices.Clone(p.Live) // nil where a Var has stopped
	holds, left := true, w.meter.Left()
	err := budget.Catch(func() {
		for ; holds && rounds < mostRounds && left-w.meter.Left() < mostSteps; rounds++ {
			before := w.sizes(p)
			if holds = w.replay(path, moves) && (rounds == 0 || slices.EqualFunc(last, w.machine.Gaps, widens)); rounds == 0 {
				first = slices.Clone(w.machine.Gaps)
			}
			last = append(last[:0], w.machine.Gaps...)
			for i, size := range w.sizes(p) {
				stride, limits := size-before[i], w.game.Program.Cap(p.Live[i])
				capped := stride > 0 && limits.Max < math.MaxInt64 || stride < 0 && (limits.Min > math.MinInt64 || p.Live[i].Pool)
				if stride == 0 || !outwards(strides[i], stride) {
					growing[i] = nil
				}
				holds, strides[i] = holds && !capped, stride
			}
			holds = holds && cmp.Or(growing...) != nil
		}
	})
	cycled := func(from, to compile.Gap) bool {
		return from == to || max(to.Size-from.Size, from.Size-to.Size) >= to.Period
	}
	if err != nil && !plan.IsOverflow(err) || !holds || rounds < leastRounds || !slices.EqualFunc(first, last, cycled) {
		return nil
	}
	named := slices.IndexFunc(growing, func(v *plan.Var) bool { return v != nil && !v.Hidden })
	if named < 0 {
		named = slices.Index(growing, cmp.Or(growing...))
	}
	return endless(growing[named], strides[named] < 0)
}

// outwards reports whether a number has stayed, or moved away from 0.
func outwards(from, to int64) bool { return from >= 0 && to >= from || from <= 0 && to <= from }

func widens(from, to compile.Gap) bool { return outwards(from.Size, to.Size) }

// sizes returns the fields of the state in the frame, with the length of each pool in its place.
func (w *walker) sizes(p *compile.Point) []int64 {
	sizes := p.Save(w.frame, nil)
	for i, v := range p.Live {
		if v.Pool {
			sizes[i] = int64(len(w.game.Pools.Entries(sizes[i])))
		}
	}
	return sizes
}

// replay makes the moves of a path from the state in the frame. It reports whether they are legal, and lead through the same points.
func (w *walker) replay(path []int32, moves [][]int64) bool {
	w.machine.Gaps = w.machine.Gaps[:0]
	for i, move := range moves {
		if w.machine.Trace(w.Point(path[i]), w.frame, move) != w.Point(path[i+1]) {
			return false
		}
	}
	return true
}

func endless(v *plan.Var, falls bool) error {
	way := "growing"
	if falls {
		way = "falling"
	}
	message := fmt.Sprintf("this game has endlessly many situations, because %s can keep %s, and best play is never estimated", v.Name, way)
	return &TooManyError{message, capHint(v, falls)}
}

// A walker retraces the edges of a listing, one move at a time.
type walker struct {
	*Listing
	meter   *budget.Meter
	machine *compile.Tracer
	frame   run.Frame
}

func (l *Listing) newWalker(m *budget.Meter) *walker {
	return &walker{l, m, l.game.Program.NewTracer(m, l.game.Pools), l.game.Program.NewFrame()}
}

// load puts a state in the frame, and returns its point.
func (w *walker) load(n int32) *compile.Point {
	w.Point(n).Load(w.frame, w.States.Values(n, nil))
	return w.Point(n)
}

// moveTo returns what is rolled or chosen on the way from a state to one that it leads to.
func (w *walker) moveTo(from, to int32) []int64 {
	fan, want := w.machine.Fan(w.load(from), w.frame), w.States.Values(to, nil)
	for move := 0; ; move++ {
		w.meter.Spend(budget.LookupCost)
		if next, _ := w.machine.Follow(w.load(from), w.frame, fan.At(move)); next == w.Point(to) && slices.Equal(next.Save(w.frame, nil), want) {
			return fan.At(move)
		}
	}
}
