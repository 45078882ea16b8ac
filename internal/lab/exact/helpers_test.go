package exact

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/syntax"
)

func solveWithin(p *plan.Plan, steps int64, shortcuts bool) ([]*Answer, error) {
	return solve(context.Background(), p, budget.New(budget.Limits{Steps: steps}), shortcuts)
}

// mustSolve answers every question within the usual budget.
func mustSolve(t rapid.TB, src string, shortcuts bool) []*Answer {
	t.Helper()
	answers, err := solveWithin(plantest.Plan(t, src), budget.DefaultSteps, shortcuts)
	if err != nil || slices.Contains(answers, nil) {
		t.Fatalf("%s: answers %v, error %v", src, answers, err)
	}
	return answers
}

func isFault(err error) bool { return errors.As(err, new(*syntax.Error)) }

// chances is a distribution as fractions, by value.
type chances map[int64]*big.Rat

func (c chances) add(value int64, chance *big.Rat) {
	if c[value] == nil {
		c[value] = new(big.Rat)
	}
	c[value].Add(c[value], chance)
}

func (c chances) String() string {
	var b strings.Builder
	for _, value := range slices.Sorted(maps.Keys(c)) {
		fmt.Fprintf(&b, "%d:%s ", value, c[value].RatString())
	}
	return strings.TrimSpace(b.String())
}

// chancesOf also checks all that an Answer promises of its form.
func chancesOf(t rapid.TB, src string, a *Answer) chances {
	t.Helper()
	if sum := dist.SumOf(a.Weights); sum.Cmp(a.Total) != 0 {
		t.Fatalf("%s: the weights add up to %v, not to the denominator %v", src, sum, a.Total)
	}
	if a.Bound >= 1e-15 {
		t.Fatalf("%s: the bound %g is too loose", src, a.Bound)
	}
	c := chances{}
	for i, value := range a.Values {
		if a.Weights[i].Sign() <= 0 || i > 0 && value <= a.Values[i-1] {
			t.Fatalf("%s: value %d is impossible or out of order in %v", src, value, a.Values)
		}
		c[value] = new(big.Rat).SetFrac(a.Weights[i], a.Total)
	}
	return c
}

// distance returns the most by which the chance of any event differs between a and b.
func distance(a, b chances) float64 {
	gaps := chances{}
	for value, chance := range a {
		gaps.add(value, chance)
	}
	for value, chance := range b {
		gaps.add(value, new(big.Rat).Neg(chance))
	}
	var sum float64
	for _, gap := range gaps {
		if f, _ := gap.Float64(); gap.Sign() > 0 {
			sum += max(f, 1e-300)
		}
	}
	return sum
}

// mustAgree fails unless the answers are equal, or as close as their bounds promise.
func mustAgree(t rapid.TB, what string, a, b *Answer) {
	t.Helper()
	x, y := chancesOf(t, what, a), chancesOf(t, what, b)
	if d := distance(x, y); d > (a.Bound+b.Bound)*1.0001 {
		t.Fatalf("%s: %g apart:\n%.600s\n%.600s", what, d, x, y)
	}
}

func mean(a *Answer) *big.Rat {
	sum := new(big.Int)
	for i, value := range a.Values {
		sum.Add(sum, new(big.Int).Mul(a.Weights[i], big.NewInt(value)))
	}
	return new(big.Rat).SetFrac(sum, a.Total)
}
