package exact

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan/plantest"
)

// The pools here are too large to enumerate, and have the shapes that shortcuts take.
func TestShortcutsMatchTheWalk(t *testing.T) {
	dice := rapid.Custom(func(t *rapid.T) string {
		count := rapid.IntRange(1, 14).Draw(t, "count")
		if rapid.Bool().Draw(t, "plain") {
			suffix := rapid.SampledFrom([]string{"", "", "", "ro1", "rr2"}).Draw(t, "suffix")
			return fmt.Sprintf("%dd%d%s", count, rapid.IntRange(2, 9).Draw(t, "sides"), suffix)
		}
		var faces []string
		for _, face := range rapid.SliceOfN(rapid.IntRange(-4, 9), 1, 7).Draw(t, "faces") {
			faces = append(faces, fmt.Sprintf("%d: %d", face, rapid.SampledFrom([]int64{1, 1, 2, 1 << 40}).Draw(t, "weight")))
		}
		return fmt.Sprintf("%dd{%s}", count, strings.Join(faces, ", "))
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b, n := dice.Draw(t, "a"), dice.Draw(t, "b"), rapid.IntRange(1, 9).Draw(t, "n")
		src := strings.NewReplacer("A", a, "B", b, "N", fmt.Sprint(n)).Replace(`
			A; A - B; [A, B]; 3 * A + 3 * B; count([A, B], > N); A > B; A == B; min(A, B); max(A, B)
			best(A, N); worst(A, N); nth(A, N); lowest(A); worst(best(A, N), 1); AdlN; [A, B]dlN; [A, B, 3d4]dhN
			matches(A); matches(A) >= N; matches([A, B]); matches([A, B, 3d4]) >= N; straight(A); distinct([A, B]); straight([A, B]) > N
			matches(Nd50); q = A; straight(q) * 20 + highest(q); r = A; s = B; count(r, > N) - s + 2 * size(r)
			p = A; straight(p) * 20 + distinct(p); count(p, > N) * 20 + count(p, 2)
			t = roll dN until matches(t) == 2 or size(t) == 5; size(t) * 10 + distinct(t)`)
		quick, general := mustSolve(t, src, true), mustSolve(t, src, false)
		for i, question := range plantest.Plan(t, src).Questions() {
			mustAgree(t, question.Label, quick[i], general[i])
		}
	})
}

func TestLargestSetByClassMatchesTheWalk(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low := rapid.IntRange(1, 6).Draw(t, "faces in the first class")
		high := low + rapid.IntRange(1, 6).Draw(t, "faces in the second")
		die := rapid.Custom(func(t *rapid.T) string {
			weight := rapid.SampledFrom([]int64{1, 2, 3, 1 << 40})
			first, second := fmt.Sprintf("1..%d: %d", low, weight.Draw(t, "first")), fmt.Sprintf("%d..%d: %d", low+1, high, weight.Draw(t, "second"))
			faces := rapid.SampledFrom([]string{first + ", " + second, first, second}).Draw(t, "faces")
			return fmt.Sprintf("%dd{%s}", rapid.IntRange(1, 9).Draw(t, "count"), faces)
		})
		pool := "[" + strings.Join(rapid.SliceOfN(die, 2, 3).Draw(t, "dice"), ", ") + "]"
		for _, src := range []string{"matches(" + pool + ")", fmt.Sprintf("matches(%s) >= %d", pool, rapid.IntRange(1, 9).Draw(t, "size"))} {
			mustAgree(t, src, mustSolve(t, src, true)[0], mustSolve(t, src, false)[0])
		}
	})
}

func TestShortcutsMatchTheWalkOnEndlessRolls(t *testing.T) {
	for _, src := range []string{
		"3d4!", "3d4!!", "3d4!>2cs>1", "3d4!!kh2", "3d4!!kl2", "nth(3d4!!, 2)", "matches(3d4!!)", "straight(3d4!!)",
		"[7d2!!, 7d3]kh12", "matches([2d2!!, 2d3])", "d4! > d6!", "max(d4!, d6!!)", "t = roll d4 until distinct(t) == 4; size(t)",
	} {
		mustAgree(t, src, mustSolve(t, src, true)[0], mustSolve(t, src, false)[0])
	}
}

// Answers alone cannot show that a shortcut runs, since the walk gives the same. Steps can.
func TestEachShortcutRuns(t *testing.T) {
	for shortcut, src := range map[string]string{
		"recurrence":                 "150d6 + 100d8",
		"additive combination":       "p = 150d10; p - count(p, 1)",
		"kept sum":                   "60d20kh30",
		"kept sum, lowest":           "60d20kl30",
		"kept sum of unlike dice":    "[50d6, 50d8, 50d10]kh80",
		"lowest of unlike dice":      "[25d{1, 3, 5, 7}, 25d6]kl25",
		"one die by rank":            "nth(200d20, 90)",
		"one die by rank, low":       "nth(200d20, 110)",
		"largest set":                "matches(200d10)",
		"largest set, weighted":      "matches(150d{1..7, 8: 2, 9: 3})",
		"largest set, many faces":    "matches(100d365) >= 3",
		"largest set, two sizes":     "matches([70d8, 70d10])",
		"largest set, three classes": "matches([30d6, 30d{3..9}])",
		"presence":                   "straight(30d20)",
		"presence of unlike dice":    "straight([12d10, 12d15])",
		"presence with a rank":       "p = 30d20; straight(p) + highest(p)",
		"lumped faces":               "p = 20d100; count(p, >= 80) * count(p, < 20)",
		"lumped faces, in order":     "streak(4d10000, 1)",
		"renamed faces":              "t = roll d10 until distinct(t) == 10; size(t) <= 12",
		"comparison":                 "d1000 > d1000",
		"min and max":                "max(d1000, d1000)",
	} {
		quick, _ := stepsOf(t, src, true, budget.DefaultSteps)
		if general, finished := stepsOf(t, src, false, quick+quick/4); finished {
			t.Errorf("%s: %s takes %d steps, and only %d without shortcuts", shortcut, src, quick, general)
		}
	}
}

func stepsOf(t *testing.T, src string, shortcuts bool, most int64) (steps int64, finished bool) {
	t.Helper()
	allowance := budget.New(budget.Limits{Steps: most})
	answers, err := solve(t.Context(), plantest.Plan(t, src), allowance, shortcuts)
	if err != nil || shortcuts && answers[0] == nil {
		t.Fatalf("%s: answers %v, error %v", src, answers, err)
	}
	return allowance.Spent(), answers[0] != nil
}

// A huge sum that is only compared is never held whole. Dividing it by 1 hides its window.
func TestClampedSumsMatchWholeOnes(t *testing.T) {
	for _, form := range []string{
		"count(2200d2, 1)%s >= 1111", "count(2200d2, 1)%s == 1100", "3100 < 900d6%s", "900d6%s > 3100 + d40", "900d6%s <= 900",
		"x = 900d6%s; (x > 3100) + (x > 3200)", "900d6%s < 6000d6", "900d6%s > 6000d6", "max(900d6%s, 3000) != 3000", "900d{-6, 0, 3, 9}%s < -4",
	} {
		src, whole := fmt.Sprintf(form, ""), fmt.Sprintf(form, " // (d1 + 0)")
		mustAgree(t, src, mustSolve(t, src, true)[0], mustSolve(t, whole, true)[0])
	}
}

// The denominators pass 64, 128 and 192 bits, where a weight takes one more word.
func TestWordBoundaries(t *testing.T) {
	for _, n := range []int{31, 32, 33, 63, 64, 65, 95, 96, 97} {
		for _, form := range []string{
			"%dd4", "%dd4kh20", "%dd{1: 3, 2}dh2dl3", "matches(%dd4)", "matches([(%d - 9)d4, 9d2])", "straight(%dd4)", "nth(%dd4, 9)",
			"count(%dd4, 1) + 3d2", "(%d - 10)d4 - 10d{1, 2, 3, 5}", "p = %dd4; p + distinct(p)", "streak(%dd4, 1)",
		} {
			src := fmt.Sprintf(form, n)
			mustAgree(t, src, mustSolve(t, src, true)[0], mustSolve(t, src, false)[0])
		}
	}
}
