package lab

import (
	"math"
	"testing"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
)

func onlyOdds(t *testing.T, src string) (*answer.Result, error) {
	t.Helper()
	answers, err := parse(t, src).Odds(t.Context(), Options{Steps: 400_000_000})
	if err != nil {
		return nil, err
	}
	return answers.Results[0], nil
}

func TestFiguresAllowForWhatWasCutOff(t *testing.T) {
	unknown := math.NaN()
	for src, want := range map[string][2]float64{
		"x = d2!; x + (if x > 120 then 1000000000000000000 else 0)": {3 + 1e18/(1<<60), 1e18 / (1 << 30)},
		"d6!":                {4.2, math.Sqrt(10.64)},
		"a = d2!; a * a * a": {147, math.Sqrt(423857 - 147*147)},
		"d6! * d6!":          {17.64, math.Sqrt(28.28*28.28 - 17.64*17.64)},

		"x = 1; repeat until d3 != 1 { x = x * 2 }; x":                             {2, unknown},
		"x = 1; repeat until d2 != 1 { x = x * 2 }; x":                             {unknown, unknown},
		"x = 1; repeat until d10 != 1 { x = x * 2 }; x":                            {1.125, math.Sqrt(1.5 - 1.125*1.125)},
		"x = 1; repeat until d100000 > 1 or d100000 > 1 { x = x * 1000000000 }; x": {unknown, unknown},

		"n = 1000000; repeat until d6 == 6 { n += d4 - 2 }; n":                                         {1000002.5, math.Sqrt(13.75)},
		"n = 0; repeat until d2 == 1 { n += 1 }; n * n":                                                {3, math.Sqrt(66)},
		"n = 0; repeat until d2 == 1 { n += 1 }; n % 2 * 0 + n // 70 * 1000000000000000":               {1e15 / (1 << 70), 1e15 / (1 << 35)},
		"s = 0; repeat 2 { x = 2d2!kh1; y = d2!; if y * x > 260 { s += 1000000000000000000 } }; s + 1": {1 + 2e18*0.75/(1<<65), math.Sqrt(2e36 * 0.75 / (1 << 65))},
	} {
		r, err := onlyOdds(t, src)
		if err != nil || r.Method == answer.Simulated {
			t.Fatalf("%s: got %+v, %v", src, r, err)
		}
		if r.UnknownMean != math.IsNaN(want[0]) || math.Abs(r.Mean.Float64()/want[0]-1) > 1e-9 ||
			r.UnknownSD != math.IsNaN(want[1]) || math.Abs(r.SD/want[1]-1) > 1e-5 {
			t.Errorf("%s: got %v (unknown: %v) and %v (unknown: %v), want %v", src, r.Mean.Float64(), r.UnknownMean, r.SD, r.UnknownSD, want)
		}
	}
}

func TestFiguresOfOneOutcome(t *testing.T) {
	for src, want := range map[string]float64{
		"count(2d6, count(5d2!!, 0))":                                     0,
		"t = roll d3 until count(t, 3) >= 2; 5 + count(t, 0) * t":         5,
		"x = 5d2!! % 2; repeat { x = 2 * x % 2; if d2 == 1 { stop } }; x": 0,
	} {
		if r, err := onlyOdds(t, src); err != nil || r.UnknownMean || r.UnknownSD || r.Mean.Float64() != want || r.SD != 0 {
			t.Errorf("%s: got %+v, %v", src, r, err)
		}
	}
}

// The figures come from the moments of geometric waits and of a walk, and for the fight from the chance of each number of hit points.
func TestFiguresOfGamesWithManyValues(t *testing.T) {
	for src, want := range map[string][2]float64{
		"t = roll d8 until last(t) == 8; sum(t) * size(t)":                                          {512, math.Sqrt(1128512)},
		"n = 0; s = 0; repeat { x = d8; n += 1; s += x; if x == 8 { stop } }; both = n * s; both":   {512, math.Sqrt(1128512)},
		"s = 0; repeat until d6 == 1 { s += d6! * d4! }; s":                                         {70, math.Sqrt(5*(28.28*170/9-196) + 30*196)},
		"n = 0; repeat 30 { repeat until d1000 == 1 { n += 20000000000000 } }; n":                   {2e13 * 30 * 999, 2e13 * math.Sqrt(30*999*1000)},
		"s = 0; repeat 20000 { s += d2 }; s":                                                        {30000, math.Sqrt(5000)},
		"m = 30; n = 0; repeat until m == 0 or m == 60 { m += d{-1, 1}; n += 1 }; given m == 60; n": {900, math.Sqrt(2. / 3 * 900 * 899)},
		"hp = 30; n = 0; repeat until hp <= 0 { hp -= d6!; hp += d4 - 1; n += 1 }; n":               {12.1494779886, 4.2732874},
	} {
		answers, err := parse(t, src).Odds(t.Context(), Options{})
		if err != nil {
			t.Fatalf("%s: %v", src, err)
		}
		if r := answers.Results[0]; r.Method != answer.Bounded || r.UnknownSD || math.Abs(r.Mean.Float64()/want[0]-1) > 1e-9 || math.Abs(r.SD/want[1]-1) > 1e-5 {
			t.Errorf("%s: got %v and %v (%s, unknown: %v), want %v", src, r.Mean.Float64(), r.SD, r.Method, r.UnknownSD, want)
		}
	}
}

func TestLongWaitsHaveExactMeans(t *testing.T) {
	for src, want := range map[string]string{
		"n = 0; repeat until 7d6 == 42 { n += 1 }; n":                                                "279935",
		"n = 0; run = 0; repeat until run == 30 { n += 1; run = if d2 == 1 then run + 1 else 0 }; n": "2147483646",
		"n = 0; repeat { x = d100000; n += d6; if x == 777 { stop } }; n":                            "350000",
		"n = 7000000000000000000; repeat until d100000 == 1 { n += 1 }; n":                           "7000000000000099999",
		"n = 0; repeat 1000 { repeat until 20d6 == 120 { n += 1 } }; n":                              "3656158440062975000",
		"t = roll 7d6 until last(t) == 42; sum(t)":                                                   "6858432",
		"t = roll d2 until streak(t, 1) == 25; size(t)":                                              "67108862",
		"t = roll d100000 until last(t) == 1; 2 * size(t) + 1":                                       "200001",
	} {
		if r, err := onlyOdds(t, src); err != nil || r.Form != answer.MeanOnly || r.Method != answer.Exact || r.Mean.Rat().RatString() != want {
			t.Errorf("%s: got %+v, %v, want %s", src, r, err, want)
		}
	}
}

func TestLongWaitsThroughFormulas(t *testing.T) {
	const wait, rolls = "n = 0; repeat until 7d6 == 42 { n += 1 }; ", "t = roll 7d6 until last(t) == 42; "
	outlasts := func(n float64) float64 { return math.Exp(n * math.Log1p(-1./279936)) }
	for src, want := range map[string]float64{
		wait + "n > 2000000":                              outlasts(2000001),
		wait + "n // 60":                                  outlasts(60) / (1 - outlasts(60)),
		wait + "n % 2":                                    outlasts(1) / (1 + outlasts(1)),
		wait + "max(n, 10)":                               10 + 279935*outlasts(10),
		wait + "min(n, 3000000)":                          279935 * (1 - outlasts(3000000)),
		wait + "min(3000001, 3 * n)":                      3*279935*(1-outlasts(1000000)) + outlasts(1000001),
		wait + "given n > 10; n":                          279935 + 11,
		wait + "n given n >= 50000":                       279935 + 50000,
		wait + "given n < 2; 5 - n":                       5 - outlasts(1)/(1+outlasts(1)),
		wait + "if d2 == 1 then n else 0":                 279935. / 2,
		wait + "x = if d4 == 1 then 0 - n else d6 + 1; x": -279935./4 + 4.5*3/4,
		wait + "if d3 == 1 { n = 0 }; n":                  279935. * 2 / 3,
		wait + "n * d4":                                   279935 * 2.5,
		"k = d6; n = 0; repeat until 7d6 == 42 { n += k }; given k > 3; n":                   279935 * 5,
		"n = 0; x = 0; repeat until x == 7 or x == 42 { x = 7d6; n += 1 }; given x == 42; n": 279936 / 2,
		rolls + "given size(t) > 10; size(t)":                                                279936 + 10,
		rolls + "size(t) <= 2000000":                                                         1 - outlasts(2000000),
		rolls + "size(t) // 60":                                                              outlasts(59) / (1 - outlasts(60)),
		rolls + "min(size(t), 2000000)":                                                      279936 * (1 - outlasts(2000000)),
	} {
		r, err := onlyOdds(t, src)
		if err != nil || r.Method == answer.Simulated {
			t.Fatalf("%s: got %+v, %v", src, r, err)
		}
		got := r.Mean
		if r.Form == answer.Chance {
			got = r.Yes()
		}
		if !(math.Abs(got.Float64()/want-1) < 1e-9) {
			t.Errorf("%s: got %v, want %v", src, got.Float64(), want)
		}
	}
}

func TestWhatIsCertainIsExact(t *testing.T) {
	for src, certain := range map[string]bool{
		"highest(3d6!!) >= 1": true, "highest(3d6!!) == 0": true, "n = 0; repeat until d6 == 6 { n += 1 }; n * n >= 0": true,
		"highest(3d6!!) < 900": false, "highest(3d6!!) != 901": false,
	} {
		if r, err := onlyOdds(t, src); err != nil || (r.Method == answer.Exact) != certain {
			t.Errorf("%s: got %+v, %v", src, r, err)
		}
	}
}

func TestCountersOverflowInOdds(t *testing.T) {
	for _, src := range []string{
		"n = 0; repeat until d6 == 6 { n += 1000000000000000000 }; n > 5",
		"n = 0; repeat 20 { n += d2 * 1000000000000000000 }; d6",
		"a = 0; b = 0; repeat 10 { a += 1000000000000000000; b += 1000000000000000000 + d2 }; a - b",
		"n = 1; repeat 100 { n = n * 2 + d2 }; n > 5",
		"n = 0; repeat until 30d6 == 180 { n += 1 }; n",
		"n = 0; if d1000 == 1 { repeat until 25d6 == 150 { n += 1 } }; n",
		"money = 10; n = 0; repeat until money == 0 { money = min(money + d{-1, 1: 2}, 61); n += 1 }; n",
	} {
		if _, err := onlyOdds(t, src); !plan.IsOverflow(err) {
			t.Errorf("%s: got %v", src, err)
		}
	}
}

// A table says 100% of "at least" the lowest possible value, and of nothing that is only very likely.
func TestLowestPossibleValue(t *testing.T) {
	for src, want := range map[string]int64{
		"t = roll d6 until distinct(t) == 6; size(t)":                       6,
		"t = roll d6 until distinct(t) == 6; sum(t)":                        21,
		"t = roll d6 until last(t) == 6; sum(t) * size(t)":                  6,
		"x = 1; repeat until d3 != 1 { x = x * 2 }; x":                      1,
		"p = 0; n = 0; repeat until p >= 5 { p += d4 - 2; n += 1 }; n":      3,
		"p = 0; n = 0; repeat until p == 90 { p += d3 // 3; n += 1 }; n":    90,
		"x = 0; repeat until x > 9 { x += d4 - 2 }; x + 1":                  11,
		"x = 0; repeat until x > 9 { x += d4 - 2; if d9 == 1 { stop } }; x": math.MinInt64,
		"n = 0; repeat until d2 == 1 { n -= 1 }; n":                         math.MinInt64,
	} {
		if r, err := onlyOdds(t, src); err != nil || r.Possible.Min != want {
			t.Errorf("%s: got %+v, %v, want %d", src, r, err, want)
		}
	}
}
