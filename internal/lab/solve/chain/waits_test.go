package chain

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/solve/chain/markov"
)

func TestMain(m *testing.M) {
	plantest.Seed()
	m.Run()
}

func meanOf(r *Result) float64 {
	mean := r.Mean
	if mean == nil {
		sum := new(big.Int)
		for i, weight := range r.Weights {
			sum.Add(sum, new(big.Int).Mul(weight, big.NewInt(r.Outcomes[i][0])))
		}
		mean = new(big.Rat).SetFrac(sum, dist.SumOf(r.Weights))
	}
	f, _ := mean.Float64()
	return f
}

func formula(t *rapid.T, depth int) string {
	if depth == 0 {
		return "n"
	}
	form := rapid.SampledFrom([]string{
		"%[1]s // %[3]d", "%[1]s %% %[3]d", "ceil(%[1]s / %[3]d)", "round(%[1]s / %[3]d)", "max(%[1]s, 3 * %[3]d)", "min(%[1]s, %[2]s)", "max(%[1]s, %[2]s)",
		"%[1]s - %[2]s", "%[1]s + %[2]s", "abs(%[1]s - 4 * %[3]d)", "%[3]d - 2 * %[1]s", "%[1]s + k", "max(%[1]s, 5 * k)",
		"if %[1]s > %[3]d then %[2]s else k", "if %[1]s == %[2]s then %[3]d else n", "%[1]s + (%[2]s <= %[3]d)",
	}).Draw(t, "form")
	return "(" + fmt.Sprintf(form, formula(t, depth-1), formula(t, rapid.IntRange(0, depth-1).Draw(t, "depth")), rapid.IntRange(2, 5).Draw(t, "constant")) + ")"
}

func TestLapsKeepTheMean(t *testing.T) {
	ctx, lapped := t.Context(), 0
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.IntRange(-9, 30).Draw(t, "start")
		src := fmt.Sprintf("k = d3; n = %d; repeat until d2 == 1 { n += d3 - 1; if d2 == 1 { n += 5 } }; %s", start, formula(t, rapid.IntRange(1, 3).Draw(t, "depth")))
		p, m := plantest.Plan(t, src), budget.NewMeter(ctx, budget.New(budget.Limits{}))
		ask := p.Questions()[0]
		if got := inLaps(m, p, ask); got != nil {
			lapped++
			g, _ := open(m, p, ask, patience/8)
			if want := meanOf(g.bounded(g.chain(), 1e-12)); math.Abs(meanOf(got)-want) > 1e-8 {
				t.Fatalf("%s: got %v, want %v", src, meanOf(got), want)
			}
		}
	})
	if lapped < 10 {
		t.Errorf("only %d questions were counted in laps", lapped)
	}
}

func TestCasesKeepTheMean(t *testing.T) {
	ctx, split := t.Context(), 0
	rapid.Check(t, func(t *rapid.T) {
		given := rapid.SampledFrom([]string{"", "given n > 6; ", "given k < 3; ", "given n + k != 7; ", "if k == 2 { n = 4 - n }; "}).Draw(t, "given")
		value := rapid.SampledFrom([]string{"n * k", "k - 2 * n", "(k - 2) * (n + k)", "if n > 8 then k else n", "if d3 == k then n else 1 - n", "n"}).Draw(t, "value")
		src := fmt.Sprintf("k = d3; n = %d; repeat until d(k + 1) == 1 { n += d3 - 1 }; %s%s", rapid.IntRange(-3, 9).Draw(t, "start"), given, value)
		p, m := plantest.Plan(t, src), budget.NewMeter(ctx, budget.New(budget.Limits{}))
		if got, _ := meanByCases(m, p, p.Questions()[0]); got != nil {
			split++
			g := newGame(m, p, p.Questions()[0], compile.Options{})
			for complete := false; !complete && g.Len() < 3000; {
				complete = g.explore(patience / 100)
			}
			if want := meanOf(g.bounded(g.chain(), 1e-12)); math.Abs(meanOf(got)-want) > 1e-8 {
				t.Fatalf("%s: got %v, want %v", src, meanOf(got), want)
			}
		}
	})
	if split < 50 {
		t.Errorf("only %d questions were taken by cases", split)
	}
}

func TestReachHoldsTheTally(t *testing.T) {
	for _, src := range []string{
		"n = 0; repeat until d50 == 1 { n += 1 }; n",
		"n = 9; run = 0; repeat until run == 3 { n -= d6; run = if d2 == 1 then run + 1 else 0 }; n",
		"n = 0; if d1000 == 1 { repeat until d90 == 1 { n += 7 } }; n",
	} {
		p, m := plantest.Plan(t, src), budget.NewMeter(t.Context(), budget.New(budget.Limits{}))
		g, _ := open(m, p, p.Questions()[0], patience)
		reach, beyond := g.chain().Reach(10), 0.0
		g.chain().Tally(tail, nil, func(ending markov.Ending, chance markov.Float) {
			if math.Abs(float64(ending.Reward)) > reach {
				beyond += chance.Value
			}
		})
		if beyond > math.Exp(-10) || reach > 1e5 {
			t.Errorf("%s: the total passes %g with the chance %g", src, reach, beyond)
		}
	}
}

func TestLeapMatchesTally(t *testing.T) {
	for _, src := range []string{
		"n = 0; repeat until d2000 == 1 { n += 1 }; n > 9000",
		"n = 7; repeat until d2000 == 1 { n += 4 * d3 }; n == 40007",
		"n = d5; repeat until d2000 == 1 { n += 6 }; n > 40000",
		"n = 50000; repeat until d2000 == 1 { n -= 2 * d2 }; n > 0",
		"n = 0; repeat 3 { repeat until d900 == 1 { repeat until d3 == 1 { n += d2 - 1 } } }; n - d4 > 9000",
	} {
		p, m := plantest.Plan(t, src), budget.NewMeter(t.Context(), budget.New(budget.Limits{}))
		g, _ := open(m, p, p.Questions()[0], patience)
		signs := g.signs(g.chain())
		leap := g.chain().Leap(signs, m.Left())
		if leap == nil {
			t.Fatalf("%s: no leap", src)
		}
		want := map[markov.Ending]float64{}
		g.chain().Tally(tail, signs, func(ending markov.Ending, chance markov.Float) {
			ending.Reward = min(max(ending.Reward, -1), 1)
			want[ending] += chance.Value
		})
		for i, ending := range leap.Endings {
			if got := leap.Chances[i]; math.Abs(got.Value-want[ending]) > 1e-10 {
				t.Errorf("%s: got %v for the sign %d, want %v", src, got.Value, ending.Reward, want[ending])
			}
		}
	}
}

func TestBulkHoldsTheOutcomes(t *testing.T) {
	ctx, narrowed := t.Context(), 0
	rapid.Check(t, func(t *rapid.T) {
		change := rapid.SampledFrom([]string{"k += 1", "k = if d3 == 1 then 0 else k + 1"}).Draw(t, "change")
		src := fmt.Sprintf("k = d3; n = 0; repeat until d2 == 1 { n += d3 - 1; %s }; given n != 2; %s * k", change, formula(t, rapid.IntRange(0, 2).Draw(t, "depth")))
		p, m := plantest.Plan(t, src), budget.NewMeter(ctx, budget.New(budget.Limits{}))
		bulk := BulkOf(m, p, p.Questions()[0])
		if !bulk.Wider(1e9) && bulk.Rest < negligible {
			narrowed++
		}
		g, _ := open(m, p, p.Questions()[0], patience/300)
		chances := g.chain().Approximate().Visits
		for _, end := range g.ends() {
			if value := g.States.Values(end, nil)[0]; !bulk.Contains(value) && chances[end].Value > bulk.Rest {
				t.Fatalf("%s: %d is outside %v", src, value, bulk)
			}
		}
	})
	if narrowed < 90 {
		t.Errorf("only %d ranges were narrow", narrowed)
	}
}
