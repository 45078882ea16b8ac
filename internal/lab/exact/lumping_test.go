package exact

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan/plantest"
)

func mustMatchEveryPath(t *rapid.T, src string) {
	p := plantest.Plan(t, src)
	c, complete := enumerate(p, 20_000)
	if !complete {
		t.Skip("too many paths")
	}
	mustMatchCensus(t, src, p, c)
}

func oneOf(t *rapid.T, label string, choices ...string) string {
	return rapid.SampledFrom(choices).Draw(t, label)
}

func TestSumsOverPairsMatchEnumeration(t *testing.T) {
	sides := []string{"2d4", "3d3", "1d6", "(d3 - 1)d4", "3d4kh2", "2d{-3, 0, 5}", "[2d3, 7]", "draw(3, {1..3: 2})", "[x for x in 3d3 if x > 1]", "without(3d3, [2])"}
	rapid.Check(t, func(t *rapid.T) {
		turn := oneOf(t, "turn", "a - b", "b - a", "abs(a - b)", "a", "b", "a * b", "min(a - b, 2)", "[a, a - b]", "a > b")
		pool := fmt.Sprintf("[%s for a, b in pairs(%s, %s)%s]", turn, oneOf(t, "a", sides...), oneOf(t, "b", sides...), oneOf(t, "if", "", " if a > b", " if a <= b"))
		question := oneOf(t, "question", "sum(m)", "sum(m) >= 3", "count(m, >= 2)", "sum(m) - size(m)", "sum([2 * x for x in m if x > 1])", "sum([m, 1]) * size(m)")
		mustMatchEveryPath(t, "m = "+pool+"\n"+question)
	})
}

func TestHeldFacesMatchEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		held := oneOf(t, "held", "[f for f, n in sets(hand) if f > 1]", "[f for f, n in sets(hand) if n > 1]", "common(hand, [2, 3])", "common([3, 3], hand)",
			"[f for f in [1..3] if count(hand, f) > 0]", "[f for f in [1..3] if count(hand, f) == 1]", "[f for f in hand if f > 1]")
		question := oneOf(t, "question", "straight(hand)", "distinct([x % 2 for x in hand])", "sum(hand)", "faces(hand)", "lowest(hand) + 3 * highest(hand)")
		mustMatchEveryPath(t, "hand = 3d3; repeat 2 { held = "+held+"; hand = [held, (min(3 - size(held), 2))d3] }\n"+question)
	})
}

func TestMarginsArePaidEarly(t *testing.T) {
	for _, src := range []string{
		"sum([a - b for a, b in pairs(13d12, 13d10) if a > b])",
		"sum([abs(a - b) for a, b in pairs(13d12, 10d10)]) > 20",
		"m = [a - b for a, b in pairs(13d12, 13d10)]; sum([x for x in m if x > 0])",
	} {
		mustSolve(t, src, true) // a queue of every waiting face would not fit in memory
	}
}

func TestRepeatsAreDropped(t *testing.T) {
	steps := func(held string) int64 {
		steps, _ := stepsOf(t, "hand = 9d8; repeat 2 { held = "+held+"; hand = [held, (9 - size(held))d8] }; straight(hand)", true, budget.DefaultSteps)
		return steps
	}
	counted := steps("[f for f, n in sets(hand) if f > 2 and n < 10]")
	for _, held := range []string{"[f for f, n in sets(hand) if f > 2]", "common(hand, [3..8])", "[f for f in [3..8] if count(hand, f) >= 1]"} {
		if got := steps(held); got > counted/2 {
			t.Errorf("%s takes %d steps, and %d where repeats count", held, got, counted)
		}
	}
}
