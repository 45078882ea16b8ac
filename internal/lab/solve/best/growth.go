package best

import (
	"context"
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// grows returns an error if the game is seen to have endlessly many states, so that they need not fill the memory first.
//
// It looks for a pump on the paths to the latest states: moves that come back to their point with some numbers shifted, and
// that can be made again from there with the same shift. In a turn of Pig with no cap, rolling a 6 is one.
func (l *listing) grows(ctx context.Context) (err error) {
	const paths, longest, steps = 4, 64, 200_000_000
	parents := make([]int32, l.Len())
	for n := l.Len() - 1; n >= 0; n-- {
		for _, next := range l.Next(n) {
			if n < next {
				parents[next] = n
			}
		}
	}
	// A fault or a limit, far beyond the states that were found, proves nothing.
	w := l.newWalker(dist.NewMeter(ctx, dist.NewBudget(dist.Limits{Steps: steps, Bytes: 64 << 20})))
	for last := l.Len() - 1; last > max(0, l.Len()-1-paths); last-- {
		for path := []int32{last}; path[0] != 0 && len(path) < longest && err == nil; {
			if path = slices.Insert(path, 0, parents[path[0]]); l.point(path[0]) == l.point(last) {
				_ = attempt(func() { err = w.pump(path) })
			}
		}
	}
	return err
}

// pump returns an error if the moves along a path can be made again and again. It makes them very
// many times in a row, and then from ever further on, beyond any limit that a game with an end could have.
func (w *walker) pump(path []int32) error {
	const inARow, furthest = 1 << 16, 1 << 40
	p, first, shift := w.point(path[0]), w.States.Values(path[0], nil), w.States.Values(path[len(path)-1], nil)
	var growing *plan.Var
	var falls bool
	for i, v := range p.Live {
		if shift[i] -= first[i]; shift[i] == 0 {
			continue
		}
		if v.Pool || max(shift[i], -shift[i]) > 1<<20 {
			return nil
		}
		if growing == nil || growing.Hidden {
			growing, falls = v, shift[i] < 0
		}
	}
	moves := make([][]int64, len(path)-1)
	for i := range moves {
		moves[i] = w.moveTo(path[i], path[i+1])
	}
	for times := int64(1); times < furthest; times += 1 + times/3*plan.OneIf(times > inARow) {
		for i, v := range p.Live {
			w.frame[v.Index] = first[i] + times*shift[i]
		}
		for i, move := range moves {
			from := w.point(path[i])
			fan, legal := w.machine.Fan(from, w.frame), false
			for k := 0; k < fan.Count && !legal; k++ {
				legal = slices.Equal(fan.At(k), move)
			}
			if !legal {
				return nil
			}
			if next, _ := w.machine.Follow(from, w.frame, move); next != w.point(path[i+1]) {
				return nil
			}
		}
		for i, v := range p.Live {
			if w.frame[v.Index] != first[i]+(times+1)*shift[i] {
				return nil
			}
		}
	}
	message := fmt.Sprintf("this game has endlessly many situations, because %s can keep %s, and best play is never estimated",
		growing.Name, map[bool]string{false: "growing", true: "falling"}[falls])
	return &TooManyError{message, capHint(growing, falls)}
}

// A walker retraces the edges of a listing, one move at a time.
type walker struct {
	*listing
	machine *compile.Machine
	frame   run.Frame
}

func (l *listing) newWalker(m *dist.Meter) *walker {
	return &walker{l, l.game.program.NewMachine(m, l.game.pools), l.game.program.NewFrame()}
}

// load puts a state in the frame, and returns its point.
func (w *walker) load(n int32) *compile.Point {
	w.point(n).Load(w.frame, w.States.Values(n, nil))
	return w.point(n)
}

// moveTo returns what is rolled or chosen on the way from a state to one that it leads to.
func (w *walker) moveTo(from, to int32) []int64 {
	fan, want := w.machine.Fan(w.load(from), w.frame), w.States.Values(to, nil)
	for move := 0; ; move++ {
		if next, _ := w.machine.Follow(w.load(from), w.frame, fan.At(move)); next == w.point(to) && slices.Equal(next.Save(w.frame, nil), want) {
			return fan.At(move)
		}
	}
}
