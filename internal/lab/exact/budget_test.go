package exact

import (
	"context"
	"errors"
	"testing"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/plan/plantest"
)

// A step count does not depend on the machine, so this is no timed test.
func TestLargePoolsAreNotListed(t *testing.T) {
	for _, src := range []string{
		"matches(100d365) >= 2", "distinct(60d365)", "p = 30d10; count(p, highest(p))",
		"a = 100d6; b = 100d8; [a, b]", "p = 100d10; count(p, >= 8) - count(p, 1)",
		"p = 40d10; x = d10; count(p, >= x) - count(p, 1) + x", "q = 50d6kh3; times(2, count(q, d6))",
		"t = roll d365 until matches(t) == 2; size(t)", "[20d6, 20d8, 20d10]kl30", "streak(1000d2, 1) >= 10",
		"a = 3d6; b = 3d6; c = 3d6; e = 3d6; f = 3d6; g = 3d6; max(a, b, c, e, f, g) - min(a, b, c, e, f, g)",
		"t = roll d6 until last(t) == 6; given count(t, 1) + count(t, 3) + count(t, 5) == 0; size(t)",
		"a = 50d6; b = 50d6; c = 50d6; (a > 175) * a + (b > 175) * b + (c > 175) * c > 300",
		"a = 18d10; b = 18d10; sum([x > y for x, y in pairs(a, b)])", "a = 15d10; b = 15d10; sum(without(a, b))",
		"p = 30d20; sum([f * n for f, n in sets(p) if n >= 3])", "p = 40d20; best(p, 20) + count(p, 20) - lowest(p)",
		"deck = {1..13: 8}; a = deal(10, deck); b = deal(10, deck); c = deal(10, deck); highest(a) + count(b, 1) - count(c, 1)",
		"deck = {1..13: 8}; a = deal(14, deck); b = deal(14, deck); a > b",
		"h = draw(5, cards); (matches(suits(h)) >= 5, straight(ranks(h)) >= 5, size(common(ranks(h), [14, 2, 3, 4, 5])) == 5)",
		"hits = [x for x in 30d6 if x >= 3]; wounds = [x for x in hits if d6 >= 4]; (size(hits), size(wounds))",
		"p = 20d10; sum([x for x in p if x > lowest(p)])", "p = 30d10; if d2 == 1 { p = 20d10 }; count(p, highest(p))",
		"p = 30d10; if count(p, 10) > 2 { p = [p, 10d10] }; best(p, 5)",
		"sum([(x)d6 for x in 30d6])", "p = 30d10; if d2 == 1 { p = 40d8 }; matches(p) + highest(p)",
	} {
		answers, err := solveWithin(plantest.Plan(t, src), budget.DefaultSteps/5, true)
		if err != nil || answers[0] == nil {
			t.Fatalf("%s: answers %v, error %v", src, answers, err)
		}
		chancesOf(t, src, answers[0])
	}
}

func TestHardQuestionLeavesRoomForEasyOne(t *testing.T) {
	p := plantest.Plan(t, "p = 40d40; p + matches(p) + straight(p) + distinct(p); 2d6")
	answers, err := solveWithin(p, 20_000_000, true)
	if err != nil || answers[0] != nil || answers[1] == nil {
		t.Errorf("answers %v, error %v; want only the second", answers, err)
	}
}

func TestUnprovenStepLeavesLaterQuestionsOpen(t *testing.T) {
	p := plantest.Plan(t, "d4; t = roll d6 until t == 10 * size(t); d6")
	answers, err := solveWithin(p, 20_000_000, true)
	if err != nil || len(answers) != 2 || answers[0] == nil || answers[1] != nil {
		t.Errorf("answers %v, error %v; want only the first", answers, err)
	}
}

func TestMemoryLimit(t *testing.T) {
	for _, src := range []string{"100000d6", "d100000 * d100000"} {
		_, err := Solve(t.Context(), plantest.Plan(t, src), budget.New(budget.Limits{Bytes: 16 << 20}))
		if !errors.Is(err, budget.ErrTooBig) {
			t.Errorf("%s: got %v, want budget.ErrTooBig", src, err)
		}
	}
}

// Each of these would pass its limit if the engine kept what the comment names.
func TestMemoryIsNotWasted(t *testing.T) {
	for src, megabytes := range map[string]int64{
		"p = 16d20; matches(p) * straight(p) * sum(p) * distinct(p)": 100, // two whole layers of a walk
		"3000d6":                        18, // both halves of a symmetric sum, at full width
		"d800 * d800 + d800":            56, // a copy of each small weight
		"x = d400; y = d400; x * y + x": 12, // results that are never asked for again
	} {
		if _, err := Solve(t.Context(), plantest.Plan(t, src), budget.New(budget.Limits{Bytes: megabytes << 20})); err != nil {
			t.Errorf("%s in %d MB: %v", src, megabytes, err)
		}
	}
}

func TestMemoryLimitCountsOnlyTheEngine(t *testing.T) {
	var unrelated [][]byte
	allowance := budget.New(budget.Limits{Bytes: 16 << 20, Progress: func(int64) { unrelated = append(unrelated, make([]byte, 8<<20)) }})
	_, err := Solve(t.Context(), plantest.Plan(t, "p = 90d20; best(p, 45) + count(p, 20)"), allowance)
	if err != nil || len(unrelated) < 3 {
		t.Errorf("got %v beside %d unrelated blocks, want an answer beside at least 3", err, len(unrelated))
	}
}

func TestComparedSumIsNotHeldWhole(t *testing.T) {
	limits := budget.Limits{Bytes: 16 << 20}
	if _, err := Solve(t.Context(), plantest.Plan(t, "count(20000d2, 1) >= 10050"), budget.New(limits)); err != nil {
		t.Errorf("the comparison: %v", err)
	}
	if _, err := Solve(t.Context(), plantest.Plan(t, "count(20000d2, 1)"), budget.New(limits)); !errors.Is(err, budget.ErrTooBig) {
		t.Errorf("the whole distribution: got %v, want budget.ErrTooBig", err)
	}
}

func TestEveryBirthdayRowIsExact(t *testing.T) {
	program, allowance := plantest.Compile(t, "for n in 1..365; matches((n)d365) >= 2"), budget.New(budget.Limits{Steps: budget.DefaultSteps / 5})
	for row := range 365 {
		if answers, err := Solve(t.Context(), program.Row(row), allowance); err != nil || answers[0] == nil {
			t.Fatalf("row %d: answers %v, error %v", row+1, answers, err)
		}
	}
}

func TestTooManyHandsAreGivenUpAtOnce(t *testing.T) {
	allowance := budget.New(budget.Limits{Steps: budget.DefaultSteps})
	answers, err := Solve(t.Context(), plantest.Plan(t, "matches(40d8kl30ro3)"), allowance)
	if err != nil || answers[0] != nil || allowance.Spent() > budget.DefaultSteps/100 {
		t.Errorf("answers %v and error %v after %d steps, want to give up early", answers, err, allowance.Spent())
	}
}

func TestCancelFromProgress(t *testing.T) {
	const pollEvery = 1 << 23
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	allowance := budget.New(budget.Limits{Progress: func(steps int64) {
		if steps > pollEvery {
			cancel()
		}
	}})
	_, err := Solve(ctx, plantest.Plan(t, "p = 40d40; p + matches(p) + straight(p)"), allowance)
	if !errors.Is(err, context.Canceled) || allowance.Spent() > 10*pollEvery {
		t.Errorf("got %v after %d steps, want a prompt cancellation", err, allowance.Spent())
	}
}

func TestALongListCountsWhileItIsCopied(t *testing.T) {
	const width = 1 << 10
	m := budget.NewMeter(t.Context(), budget.New(budget.Limits{Bytes: 240 << 20}))
	limit, index := int(m.Room()), dist.NewTupleIndex(m, width)
	err := budget.Catch(func() {
		for tuple := make([]int64, width); ; tuple[0]++ {
			index.Put(tuple)
		}
	})
	if held := 8 * width * index.Len(); !errors.Is(err, budget.ErrTooBig) || held > limit*3/4 || held < limit/2 {
		t.Errorf("stopped at %d of %d bytes with %v", held, limit, err)
	}
}
