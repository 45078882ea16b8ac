package model_test

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan/plantest"
)

func newMeter(t *testing.T) *budget.Meter {
	return budget.NewMeter(t.Context(), budget.New(budget.Limits{}))
}

func TestStoreNumbersEachStateOnce(t *testing.T) {
	plantest.Seed()
	value := rapid.OneOf(rapid.Int64Range(-3, 9), rapid.Int64Range(0, 1<<20), rapid.Int64(), rapid.SampledFrom([]int64{math.MinInt64, math.MaxInt64}))
	rapid.Check(t, func(r *rapid.T) {
		store, numbers := model.NewStore(newMeter(t), []int{0, 1, 2, 3}), map[string]int32{}
		states := rapid.SliceOfN(rapid.SliceOfN(value, 0, 3), 1, 200).Draw(r, "states")
		for _, state := range states {
			want, known := numbers[fmt.Sprint(state)]
			if _, found := store.Find(len(state), state); found != known {
				r.Fatalf("%v is found: %v", state, found)
			}
			if !known {
				want = int32(len(numbers))
			}
			if numbers[fmt.Sprint(state)] = want; store.Put(len(state), state) != want {
				r.Fatalf("%v is not number %d", state, want)
			}
		}
		for _, state := range states {
			if n, _ := store.Find(len(state), state); store.Point(n) != len(state) || !slices.Equal(store.Values(n, nil), state) {
				r.Fatalf("%v comes back as %v", state, store.Values(n, nil))
			}
		}
	})
}

func TestSetRowMergesMovesOfChance(t *testing.T) {
	g := model.NewGraph(newMeter(t))
	g.Grow(3)
	g.SetRow(0, model.NewOdds(slices.Repeat([]*big.Int{dist.One}, 5), big.NewInt(5)), []int32{1, 0, 2, 1, 1}, []int64{0, 0, 0, 7, 0})
	row := g.Row(0)
	if got := fmt.Sprint(row.To, row.Rewards, row.Weights, row.Total); got != "[1 2 1] [0 0 7] [2 1 1] 4" {
		t.Errorf("got %s", got)
	}
}

// Batches must make just the moves that Follow makes one at a time.
func TestBatchesAgreeWithSingleMoves(t *testing.T) {
	for _, src := range []string{
		"a = 0; b = 0; n = 0\nrepeat until a >= 30 or b > 20 { x = d20; if x > a % 7 + b // 3 { a += x // 2 } else { b += min(x, 3); n -= 2 * b }\nn += a }\nn",
		"h = 4d4\nrepeat 2 { k = choose any of h where size(k) != 1; h = [k, (4 - size(k))d4] }\nmaximize if matches(h) > 2 then sum(h) else 1",
		"deck = [1..9]; t = 0\nrepeat until t > 12 { c = deal(2, deck); t += if t > 0 then highest(c) * 6 // t else 3\nif size(deck) < 2 { stop } }\nt",
		// A call, an arm that needs its guard, and one that overflows where it is not taken
		"f(x, y) { z = x - y; if z != 0 then 12 // z else x }\na = 0; b = 0\nrepeat 3 { a += d20; b = f(-a, b - 5) % 9 }\na * b",
		"a = 0; b = 0\nrepeat 3 { a += d20; b += (if a < 9 then a * 1000000000000000000 else a) % 5 }\na * b",
		// Merges of three pools, of one that has an order, and of the faces of few and of many
		"p = []; q = 2d3\nrepeat 3 { r = d12; p = [p, q, r]kh4; q = [q, r, p]; q = worst(q, 2) }\nfaces([p, q])",
		"p = 4d3; s = 0\nrepeat 2 { q = (d2 - 1)d12; h = [p, q]; s += last(p) * matches(h) + size(without(h, q)) }\ns * s",
		"h = 3d9\nrepeat 2 { k = [f for f, n in sets(h) if f > 1]; h = [k, (3 - size(k))d9] }\nstraight(h)",
		"h = d90\nrepeat 2 { k = [f for f, n in sets(h) if f > 75]; h = [k, d90] }\nstraight(h)",
	} {
		p, m, pools := plantest.Plan(t, src), newMeter(t), run.NewPools()
		program := compile.Compile(p, p.Questions()[0], compile.Options{Choosing: len(p.Choices) > 0})
		machine, frame := program.NewMachine(m, pools), program.NewFrame()
		e := model.NewExplorer(m, machine, program.Start.Index, nil)
		e.Explore(nil)
		var batch model.Batch
		var moves model.Moves
		for _, point := range program.Points {
			for states := e.States.All(point.Index); len(states) > 0; states = states[len(moves.Fans):] {
				e.States.Load(&batch, states)
				e.States.Expand(machine, point.Index, &batch, &moves)
				place := 0
				for i, fan := range moves.Fans {
					for move := range fan.Count {
						point.Load(frame, batch.State(i, nil))
						next, reward := machine.Follow(point, frame, fan.At(move))
						if want, _ := e.States.Find(next.Index, next.Save(frame, nil)); moves.To[place] != want || moves.Rewards[place] != reward {
							t.Fatalf("%s\nmove %d from %v differs", src, move, batch.State(i, nil))
						}
						place++
					}
				}
			}
		}
		if e.Len() < 100 {
			t.Errorf("%s\n%d states are too few for batches", src, e.Len())
		}
	}
}

func TestPoolsTellApartEntriesAndOrders(t *testing.T) {
	plantest.Seed()
	rapid.Check(t, func(r *rapid.T) {
		pools := run.NewPools()
		for _, entries := range rapid.SliceOfN(rapid.SliceOfN(rapid.Int64Range(-2, 3), 0, 5), 1, 200).Draw(r, "pools") {
			ordered, sorted := pools.InternOrdered(entries), slices.Sorted(slices.Values(entries))
			slices.Reverse(sorted)
			if id, _ := pools.Find(entries); id != ordered || !slices.Equal(pools.Entries(id), entries) {
				r.Fatalf("%v comes back as %v", entries, pools.Entries(ordered))
			}
			if id := pools.Intern(entries); id != pools.InternOrdered(sorted) || !slices.Equal(pools.Entries(id), sorted) {
				r.Fatalf("%v in no order comes back as %v", entries, pools.Entries(id))
			}
		}
	})
}
