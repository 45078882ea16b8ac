package secret

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/solve/best"
)

func BenchmarkSolve(b *testing.B) {
	for _, file := range []string{"examples/guessing-game", "examples/kuhn-poker", "bench/secrets/leduc", "bench/secrets/dudo"} {
		b.Run(filepath.Base(file), func(b *testing.B) {
			src, err := os.ReadFile("../../../../" + file + ".fluke")
			if err != nil {
				b.Fatal(err)
			}
			p := plantest.Plan(b, string(src))
			for b.Loop() {
				solution, err := Solve(b.Context(), p, best.Limits{})
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(solution.Steps), "steps/op")
			}
		})
	}
}
