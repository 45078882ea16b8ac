package exact

import (
	"math"
	"math/big"
	"strings"
	"testing"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/plan/plantest"
)

func TestFiniteLoopsAreExact(t *testing.T) {
	for _, c := range []struct{ src, want string }{
		{"f = 2d6; t = roll 2d6 until last(t) == f or last(t) == 7; " +
			"f == 7 or f == 11 or (f > 3 and f < 11 and last(t) == f)", "244/495"},
		{"t = roll d{-1, 1} until t <= -3 or t >= 7; t > 0", "3/10"},
		{"t = roll d{-1: 2, 1} until abs(t) == 2; t > 0", "1/5"},
		{"t = roll d6 until last(t) == 6; size(t) <= 2", "11/36"},
		{"t = roll d2 until streak(t, 1) == 2; streak(t, 1)", "2"},
		{"t = roll d6 until distinct(t) == 6; last(t)", "7/2"},
		{"t = roll d4 until last(t) == 1; highest(t)", "35/12"},
		{"t = roll d3 until count(t, 1) == 2; count(t, 1) + last(t)", "3"},
		{"t = roll d2 until count(t, 1) > 1 and count(t, 2) > 1; last(t)", "3/2"},
		{"t = roll d6 until last(t) == 6; n = size(t); n <= 2", "11/36"},
		{"t = roll d6 until last(t) == 6; count(t, 1) + count(t, 2) == 0", "1/3"},
		{"t = roll d100 until distinct(t) < size(t); size(t) <= 2", "1/100"},
		{"t = roll d4 until t > 4; size(t)", "625/256"},
		{"t = roll d6 until t // 100 >= 3; t >= 300", "1"},
	} {
		answer := mustSolve(t, c.src, true)[0]
		chancesOf(t, c.src, answer)
		if got := mean(answer).RatString(); got != c.want || answer.Bound != 0 {
			t.Errorf("%s: mean %s with bound %g, want exactly %s", c.src, got, answer.Bound, c.want)
		}
	}
}

func TestEndlessRollsAreBounded(t *testing.T) {
	var collector float64
	for k := 1; k <= 30; k++ {
		collector += 30 / float64(k)
	}
	for src, want := range map[string]float64{
		"d6!":            4.2,
		"100d6!!":        420,
		"size(10d6!>=5)": 15,
		"d6ro1!":         141.0/36 + 7.0/36*4.2,
		"2d6kh1!":        161.0/36 + 11.0/36*4.2,
		"t = roll d1000 until last(t) == 1; size(t)":                   1000,
		"x = d6!; given x > 300; x":                                    304.2,
		"t = roll d6 until last(t) == 6; t":                            21,
		"t = roll d6! until last(t) > 6; size(t)":                      6,
		"t = roll d6 until streak(t, 6) == 3; size(t)":                 258,
		"t = roll d2 until streak(t, 1) == 9; size(t)":                 1022,
		"t = roll d{-1, 1} until abs(t) == 9; size(t)":                 81,
		"t = roll d30 until distinct(t) == 30; size(t)":                collector,
		"t = roll d{-1, 1: 3} until t == 4; size(t)":                   8,
		"t = roll d6 until distinct(t) == 6; t":                        14.7 * 3.5,
		"t = roll d6 until t % 7 == 0; size(t)":                        7,
		"t = roll d6 until last(t) == 6; given lowest(t) > 3; size(t)": 1.5,
	} {
		answer := mustSolve(t, src, true)[0]
		chancesOf(t, src, answer)
		if got, _ := mean(answer).Float64(); math.Abs(got-want) > 1e-11*want || answer.Bound == 0 {
			t.Errorf("%s: mean %v with bound %g, want about %v", src, got, answer.Bound, want)
		}
	}
}

func TestBoundCoversTheError(t *testing.T) {
	const src = "t = roll d2 until last(t) == 1; size(t)"
	answer := mustSolve(t, src, true)[0]
	truth := chances{}
	for n := range int64(200) {
		truth[n+1] = new(big.Rat).SetFrac(dist.One, new(big.Int).Lsh(dist.One, uint(n+1)))
	}
	if d := distance(truth, chancesOf(t, src, answer)); d == 0 || d > answer.Bound*1.0001 {
		t.Errorf("the error is %g, but the bound is %g", d, answer.Bound)
	}
}

func TestRefusals(t *testing.T) {
	for src, want := range map[string]string{
		"t = roll d{1, 3} until last(t) == 2; 1":             "never stop",
		"t = roll d6 until t == 10; size(t)":                 "never stop",
		"t = roll d6 until lowest(t) == 6; size(t)":          "never stop",
		"x = d7; t = roll d6 until last(t) == x; size(t)":    "never stop",
		"t = roll d6! until last(t) == 6; size(t)":           "never stop",
		"t = roll d6 until 6 // (size(t) - 3) == 6; last(t)": "division by zero",
		"x = d6!; given x == 6; x":                           "never holds",
		"x = d6!; given x > 3000; x":                         "too rarely",
		"x = d6; given x * x == 5; x":                        "never holds, so",
		"(d2 * 600000)d1":                                    "1,000,000",
		"draw(d6, {1..5})":                                   "holds only 5",
		"d(d2)!":                                             "every face",
	} {
		_, err := solveWithin(plantest.Plan(t, src), budget.DefaultSteps, true)
		if !isFault(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", src, err, want)
		}
	}
}
