package plan_test

import (
	"testing"

	"example.com/fluke/internal/lab/plan/plantest"
)

func TestGrowsFast(t *testing.T) {
	for src, want := range map[string]bool{
		"x = 1; repeat until d2 == 1 { x = x * 2 }; x > 5":                             true,
		"x = 0; repeat until d2 == 1 { x += d{4000000000000000000, 1} }; x > 5":        true,
		"x = 0; repeat until d2 == 1 { x += d6 }; x > 5":                               false,
		"x = 0; repeat until x >= 12 { p = [(x + 1)..12]; x = draw(1, p) + 0 }; x > 5": false,
	} {
		if got := plantest.Plan(t, src).GrowsFast(); got != want {
			t.Errorf("%s: got %v", src, got)
		}
	}
}
