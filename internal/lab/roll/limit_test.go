package roll_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/roll"
)

// long are trials near the limit on rolls. Each would take minutes or more if it read its pool afresh on every turn.
var long = []string{
	"t = roll d6 until t >= 3000000; t >= 3000000",
	"t = roll d1000000 until distinct(t) == 100000; size(t) >= 100000",
	"t = roll d6 until streak(t, 6) == 9 or size(t) == 500000; size(t) > 8",
	"t = roll d6 until count(t, >= 5) == 100000; last(t) >= 5",
	"t = roll d1000000 until best(t, 3) < nth(t, 4) or size(t) == 100000; size(t) == 100000",
	"t = roll d1000 until matches(t) == 300 and straight(t) == 1000; distinct(t) == 1000",
	"t = []; repeat until distinct(t) == 100000 { t = [t, d1000000] }; size(t) >= 100000",
	"t = []; repeat until matches(t) == 20000 { t = [d6, t] }; size(t) > 100000",
	"p = 500000d6; times(100000, highest(p)) == 600000",
	"p = 200000d6; times(100000, nth(p, d6) + count(p, > d6 + 5)) == 600000",
	"times(1000, draw(5, {1..1000000})) > 0",
	"draw(200000, {1..200000}) == 20000100000",
	"matches(300000d1000000) < 20",
}

func TestLongTrials(t *testing.T) {
	for _, src := range long {
		answer := make([]int64, 1)
		if _, err := roll.New(plantest.Plan(t, src)).Trial(rand.New(rand.NewPCG(1, 1)), answer); err != nil || answer[0] != 1 {
			t.Errorf("%s: got %d (%v), want yes", src, answer[0], err)
		}
	}
}

func TestLimitsWhileRolling(t *testing.T) {
	copies := func(n int) string {
		lines := []string{"p = 999999d1"}
		for i := range n - 1 {
			lines = append(lines, fmt.Sprintf("q%d = [p, 1]", i))
		}
		return strings.Join(lines, "; ") + "; 1"
	}
	for _, test := range []struct{ within, past, limit string }{
		{"(999999 // d2)d6", "(1000000 // d2)d6", "1,000,000 dice"},
		{"500000d2ro1", "500001d2ro1", "1,000,000 dice"},
		{"t = roll d6 until t >= 1000000; t", "t = roll d6 until t >= 1000001; t", "1,000,000 dice"},
		{"t = roll 1 until t >= 1000000; t", "x = d2; t = roll x until t >= 1000001; t", "1,000,000 dice"},
		{"times(999999 // d2, 1)", "times(1000000 // d2, 1)", "1,000,000 dice"},
		{"p = (500000 // d2)d6; [p, p]", "p = (500000 // d2)d6; [p, p, 1]", "1,000,000 entries"},
		{"d(1000000 // d2)", "d(1000001 // d2)", "1,000,000 sides"},
		{"x = d2; repeat until x > 999999 { x += 1 }; x", "x = d2; repeat until x > 1000000 { x += 1 }; x", "1,000,000 dice"},
		{"p = 4000d6; repeat 1000 { p = [p]dl0 }; 1", "p = 4000d6; repeat 30000 { p = [p]dl0 }; 1", "too many times"},
		{copies(10), copies(11), "10,000,000 dice"},
	} {
		if _, err := roll.New(plantest.Plan(t, test.within)).Trial(plantest.Showing(0), make([]int64, 1)); err != nil {
			t.Errorf("%s: %v", test.within, err)
		}
		_, err := roll.New(plantest.Plan(t, test.past)).Trial(plantest.Showing(0), make([]int64, 1))
		if err == nil || !strings.Contains(err.Error(), test.limit) {
			t.Errorf("%s: got %v, want the limit of %s", test.past, err, test.limit)
		}
	}
}

func TestAppendingLeavesOtherNamesAlone(t *testing.T) {
	src := "p = 100d1; q = p; p = [p, 1]; r = p; p = [p, p, p]; p = [p, size(p)]; size(q) == 100 and size(r) == 101 and p == 606"
	answer := make([]int64, 1)
	if _, err := roll.New(plantest.Plan(t, src)).Trial(plantest.Showing(0), answer); err != nil || answer[0] != 1 {
		t.Errorf("got %d (%v), want yes", answer[0], err)
	}
}

func TestWatchStopsALongTrial(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	roller := roll.New(plantest.Plan(t, "p = 1000d6; times(900000, matches([p, d6]))")).Watch(ctx)
	if _, err := roller.Trial(plantest.Showing(0), make([]int64, 1)); !errors.Is(err, context.Canceled) || roller.Rolls() > 2000 {
		t.Errorf("got %v after %d rolls, want it cancelled early", err, roller.Rolls())
	}
}

// everyday are the kinds of program that the simulator leaves to this package.
var everyday = []string{
	"f = 2d6; t = roll 2d6 until last(t) == f or last(t) == 7; last(t) == f",
	"t = roll d6 until distinct(t) == 6; size(t)",
	"shape(draw(5, {1..13: 4}), 3, 2)",
	"(d4)d6ro1!kh3",
	"streak(times(d4, d{0: 3, 1: 1}), 1)",
	"deck = cards; a = deal(2, deck); b = deal(5, deck); matches(suits([a, b]))",
	"hand = 5d6; repeat 2 { kept = [x for x in hand if x > 3]; hand = [kept, (5 - size(kept))d6] }; hand",
	"wins(p, q) = sum([a > b for a, b in pairs(p, q)]); wins(without(4d6, [1]), 2d6)",
}

func TestEverydayTrialsDoNotAllocate(t *testing.T) {
	for _, src := range everyday {
		roller, random, answer := roll.New(plantest.Plan(t, src)), rand.New(rand.NewPCG(1, 1)), make([]int64, 1)
		if n := testing.AllocsPerRun(1000, func() { _, _ = roller.Trial(random, answer) }); n > 0 {
			t.Errorf("%s: %v allocations a trial", src, n)
		}
	}
}

func BenchmarkTrial(b *testing.B) {
	for _, src := range append(everyday, long...) {
		b.Run(src, func(b *testing.B) {
			roller, random, answer := roll.New(plantest.Plan(b, src)), rand.New(rand.NewPCG(1, 1)), make([]int64, 1)
			for b.Loop() {
				if _, err := roller.Trial(random, answer); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
