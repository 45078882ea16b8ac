package best

import (
	"math/rand/v2"
	"os"
	"testing"

	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/roll"
)

func BenchmarkSolve(b *testing.B) {
	for _, name := range []string{"pig-solitaire", "pig", "yahtzee-card"} {
		b.Run(name, func(b *testing.B) {
			p := plantest.Plan(b, source(b, name))
			for b.Loop() {
				solution, err := Solve(b.Context(), p, Limits{})
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(solution.Steps), "steps")
			}
		})
	}
}

func BenchmarkFollow(b *testing.B) {
	for _, name := range []string{"pig-solitaire", "yahtzee-card"} {
		b.Run(name, func(b *testing.B) {
			p := plantest.Plan(b, source(b, name))
			solution, err := Solve(b.Context(), p, Limits{})
			if err != nil {
				b.Fatal(err)
			}
			roller, dice, answers := roll.New(solution.Plan), rand.New(rand.NewPCG(1, 2)), []int64{0}
			for b.Loop() {
				if _, err := roller.Trial(dice, answers); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func source(t testing.TB, name string) string {
	t.Helper()
	src, err := os.ReadFile("../../../../bench/choices/" + name + ".fluke")
	if err != nil {
		t.Fatal(err)
	}
	return string(src)
}
