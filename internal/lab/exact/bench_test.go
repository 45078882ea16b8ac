package exact

import (
	"testing"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan/plantest"
)

// BenchmarkSolve also reports the time of a step, which the costs in package budget aim to keep near 1 ns.
func BenchmarkSolve(b *testing.B) {
	for _, src := range []string{
		"700d6", "60d100", "300d6 + 200d8", "300d{1, 1, 2, 3, 5, 8}",
		"140d20kh70", "200d10kl100", "60d20dl10dh10", "[40d6, 40d8, 40d10]kh60",
		"[40d6, 40d8]kl40", "[20d{1, 3, 5, 7}, 20d6]kh20", "nth(200d20, 100)",
		"matches(200d10)", "matches([60d8, 60d10])", "matches(100d{1..8, 9: 2, 10: 3})",
		"straight(70d40)", "straight([20d20, 20d30])", "distinct(200d100)",
		"p = 20d12; matches(p) * 100000 + straight(p) * 1000 + p",
		"6d10!!kh3", "6d10!kh3", "100d6!", "streak(100d2, 1)", "draw(13, {1..13: 4})",
		"t = roll d6 until streak(t, 6) == 2; size(t)", "t = roll d6 until distinct(t) == 6; t",
		"t = roll d6 until t >= 200; size(t)", "t = roll d{-1, 1} until abs(t) == 100; t", "d1000 * d1000",
	} {
		p := plantest.Plan(b, src)
		b.Run(src, func(b *testing.B) {
			allowance := budget.New(budget.Limits{})
			for b.Loop() {
				if _, err := Solve(b.Context(), p, allowance); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(allowance.Spent()), "ns/step")
		})
	}
}
