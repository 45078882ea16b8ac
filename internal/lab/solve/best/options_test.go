package best

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/roll"
)

// A blunderer takes any option, and adds up what that costs.
type blunderer struct {
	*Solution
	random *rand.Rand
	cost   float64
}

func (b *blunderer) Pick(choice *plan.Choose, values [][]int64, _ []int64) []int64 {
	options := b.Options(choice, values)
	taken, best := options[b.random.IntN(len(options))], slices.IndexFunc(options, func(o Option) bool { return o.Share == 1 })
	b.cost += options[best].Value - taken.Value
	return taken.Take
}

func TestResultAndCostsAverageTheValue(t *testing.T) {
	for _, src := range []string{
		card("[2..5]", ""),
		"paid = 3; all = []\nrepeat 3 { n = choose one of [1..3]; all = [all, (n)d4]; paid += n * n }\nminimize 2 * paid - sum(all)",
	} {
		p := plantest.Plan(t, src)
		solution, err := Solve(t.Context(), p, Limits{})
		if err != nil {
			t.Fatal(err)
		}
		player := &blunderer{Solution: solution, random: rand.New(rand.NewPCG(1, 2))}
		roller, result, total := roll.New(solution.Plan.Following(player)), []int64{0}, 0.0
		const games = 4000
		for range games {
			if _, err := roller.Trial(player.random, result); err != nil {
				t.Fatal(err)
			}
			total += float64(result[0])
		}
		if mean := (total + player.cost) / games; math.Abs(mean-solution.Value) > 0.5 {
			t.Errorf("%s\nresults and costs average %v, want %v", src, mean, solution.Value)
		}
	}
}
