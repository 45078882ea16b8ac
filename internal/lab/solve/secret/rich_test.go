package secret

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/roll"
	"example.com/fluke/internal/lab/solve/best"
)

func TestMain(m *testing.M) {
	plantest.Seed()
	m.Run()
}

// TestEveryFormCanBeWatched holds the looks against the passes of the compiler, which cut pools down, lump cards and cap numbers.
func TestEveryFormCanBeWatched(t *testing.T) {
	limits, hidden := best.Limits{Steps: 3e7}, 0
	options := plantest.Options{Paths: 300, Rich: true, Choices: true, Opponent: true}
	rapid.Check(t, func(t *rapid.T) {
		options.Loops, options.Endless = rapid.Bool().Draw(t, "loops"), rapid.IntRange(0, 3).Draw(t, "endless") == 0
		src, random := plantest.Programs(options).Draw(t, "program"), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "marks"), 1))
		open := plantest.Compile(t, src).Row(0)
		src = plantest.WithMarks(src, random)
		for _, p := range []*plan.Plan{open, plantest.Compile(t, src).Row(0)} {
			if len(p.Choices) == 0 {
				continue
			}
			want, openErr := best.Solve(t.Context(), p, limits)
			got, err := Solve(t.Context(), p, limits)
			if _, large := errors.AsType[*best.TooManyError](err); large || openErr != nil {
				continue
			}
			if err != nil || !p.HasSecrets() && math.Abs(got.Value-want.Value) > 1e-7*max(1, math.Abs(want.Value)) {
				t.Fatalf("got %v (%v), but as an open game %v:\n%s", got, err, want.Value, src)
			}
			if _, err := exact.Solve(t.Context(), got.Plan.Split()[0].Plan, budget.New(budget.Limits{Steps: 3e7})); err != nil && !strings.Contains(err.Error(), "given") {
				t.Fatalf("following the mix gives %v:\n%s", err, src)
			}
			hidden += int(plan.OneIf(p.HasSecrets()))
			if mean, margin := meanGoal(t, got.Plan, random); math.Abs(mean-got.Value) > margin {
				t.Fatalf("trials average %v, want %v:\n%s", mean, got.Value, src)
			}
		}
	})
	if hidden < 10 {
		t.Errorf("only %d games had secrets", hidden)
	}
}

// meanGoal returns the goal's mean over some trials, and how far off that may be.
func meanGoal(t *rapid.T, p *plan.Plan, dice *rand.Rand) (mean, margin float64) {
	const trials = 1000
	roller, answers, goal := roll.New(p), make([]int64, len(p.Questions())), slices.Index(p.Questions(), p.Goal())
	var kept, sum, squares, largest float64
	for range trials {
		asked, err := roller.Trial(dice, answers)
		if err != nil {
			t.Fatal(err)
		}
		if x := float64(answers[goal]); asked > goal {
			kept, sum, squares, largest = kept+1, sum+x, squares+x*x, max(largest, math.Abs(x))
		}
	}
	mean = sum / kept
	return mean, 5*math.Sqrt(max(squares/kept-mean*mean, 0)/kept) + 20*(1+largest)/kept
}
