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
// It looks for a pump on the path to the latest state: moves that come back to their point with some numbers shifted or a pool
// longer, and that can be made again from there with the same effect. In a turn of Pig with no cap, rolling a 6 is one.
func (l *listing) grows(ctx context.Context) (err error) {
	const ends, longest, steps = 8, 64, 200_000_000
	parents := make([]int32, l.Len())
	for n := l.Len() - 1; n >= 0; n-- {
		for _, next := range l.Next(n) {
			if n < next {
				parents[next] = n
			}
		}
	}
	w := l.newWalker(dist.NewMeter(ctx, dist.NewBudget(dist.Limits{Steps: steps, Bytes: 256 << 20})))
	for last, tried := l.Len()-1, 0; last != 0 && tried < ends; last, tried = parents[last], tried+1 {
		for path := []int32{last}; path[0] != 0 && len(path) < longest && err == nil; {
			if path = slices.Insert(path, 0, parents[path[0]]); l.point(path[0]) == l.point(last) {
				_ = attempt(func() { err = w.pump(path) }) // a fault or a limit proves nothing
			}
		}
	}
	return err
}

// pump returns an error if the moves along a path can be made again and again, and something grows each time.
func (w *walker) pump(path []int32) error {
	p, first, shift := w.point(path[0]), w.States.Values(path[0], nil), w.States.Values(path[len(path)-1], nil)
	moves := make([][]int64, len(path)-1)
	for i := range moves {
		moves[i] = w.moveTo(path[i], path[i+1])
	}
	var growing *plan.Var
	var falls, poolChanges bool
	for i, v := range p.Live {
		if v.Pool && w.size(shift[i]) > w.size(first[i]) && w.pumpsPool(path, moves, v) {
			return endless(v, false)
		}
		if shift[i] -= first[i]; shift[i] != 0 && (growing == nil || growing.Hidden) {
			growing, falls = v, shift[i] < 0
		}
		poolChanges = poolChanges || v.Pool && shift[i] != 0
	}
	if growing == nil || poolChanges || max(slices.Max(shift), -slices.Min(shift)) > 1<<20 {
		return nil
	}
	shifted := func(times int64) []int64 {
		state := slices.Clone(first)
		for i := range state {
			state[i] += times * shift[i]
		}
		return state
	}
	// Try it from ever further on, beyond any limit that a game with an end could have, and then very many times in a row.
	// Options that grow with the numbers become too many on the way, but then no such game could be solved either.
	const far, furthest = 1 << 16, 1 << 40
	var times int64
	holds := true
	try := func(next func() int64, end int64) error {
		return attempt(func() {
			for times = 1; holds && times < end; times = next() {
				p.Load(w.frame, shifted(times))
				holds = w.replay(path, moves) && slices.Equal(p.Save(w.frame, nil), shifted(times+1))
			}
		})
	}
	if try(func() int64 { return 3*times + 1 }, furthest) == nil {
		_ = try(func() int64 { return times + 1 }, far)
	} else if times*max(slices.Max(shift), -slices.Min(shift)) < far {
		return nil
	}
	if !holds {
		return nil
	}
	return endless(growing, falls)
}

// pumpsPool reports whether the moves along a path can be made until a pool is far longer than any that a game could keep.
func (w *walker) pumpsPool(path []int32, moves [][]int64, v *plan.Var) bool {
	const longest = 2000
	w.load(path[0])
	for size := 0; size < longest; size = w.size(w.frame[v.Index]) {
		if !w.replay(path, moves) || w.size(w.frame[v.Index]) <= size {
			return false
		}
	}
	return true
}

func (w *walker) size(pool int64) int { return len(w.game.pools.Entries(pool)) }

// replay makes the moves of a path from the state in the frame. It reports whether they are legal, and lead through the same points.
func (w *walker) replay(path []int32, moves [][]int64) bool {
	for i, move := range moves {
		from := w.point(path[i])
		fan, legal := w.machine.Fan(from, w.frame), false
		for k := 0; k < fan.Count && !legal; k++ {
			legal = slices.Equal(fan.At(k), move)
		}
		if !legal {
			return false
		}
		if next, _ := w.machine.Follow(from, w.frame, move); next != w.point(path[i+1]) {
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
