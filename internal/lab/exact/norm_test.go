package exact

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/plan/plantest"
)

func TestNormsCoverTheOutcomes(t *testing.T) {
	useful := 0
	check := func(t rapid.TB, src string) {
		p := plantest.Plan(t, src)
		answers, _ := solveWithin(p, 20_000_000, true)
		for i, a := range answers {
			if value := p.Questions()[i].Value; a != nil && a.Given == nil && value != nil {
				bound, sum := newNorms(p).of(value, tailOrder), 0.0
				for k, n := range a.Values {
					sum += math.Pow(float64(n), tailOrder) * model.Ratio(a.Weights[k], a.Total)
				}
				if norm := math.Pow(sum, 1.0/tailOrder); !(norm <= bound*(1+1e-9)) {
					t.Fatalf("%s: the outcomes have the norm %g, which is over %g", src, norm, bound)
				}
				if bound < value.About().Value.Reach() {
					useful++
				}
			}
		}
	}
	for _, src := range []string{"d6!; d2! * d4!!; a = d2!; a * a * a; 0 - a", "(d4!)d6; 3d6!!kh2 * d{-5, 1}; d10!>=4; if d2 == 1 then 1 else 9 * d2!"} {
		check(t, src)
	}
	if useful < 5 {
		t.Fatalf("only %d norms were below the range", useful)
	}
	rapid.Check(t, func(t *rapid.T) {
		check(t, plantest.Programs(plantest.Options{Endless: true, Paths: 1 << 10}).Draw(t, "program"))
	})
}
