package mend_test

import (
	"errors"
	"math"
	"testing"

	"example.com/fluke/internal/lab/mend"
	"example.com/fluke/internal/lab/syntax"
)

// Each program is refused, and its rewrites have these chances or means, in order.
func TestHabitsGetRewritesThatMeanTheSame(t *testing.T) {
	const sevenOrMore, aSixInFour = 21.0 / 36, 671.0 / 1296
	for src, want := range map[string][]float64{
		// Python
		"p = 5d6; len([x for x in p if x > 4])":            {5.0 / 3},
		"p = 2d6; len(set(p))":                             {11.0 / 6},
		"sum([d6 for i in range(3)])":                      {10.5},
		"sum(d6 for _ in range(3))":                        {10.5},
		"n = 4; sum([x for x in range(2, n + 1)])":         {9},
		"any(x == 6 for x in 4d6)":                         {aSixInFour},
		"not any([x == 6 for x in 4d6])":                   {1 - aSixInFour},
		"all(x > 3 for x in 3d6)":                          {1.0 / 8},
		"randint(1, 6) + random.randint(0, 1)":             {4},
		"import random\nx = random.randrange(6)\nprint(x)": {2.5},
		"random.choice([1, 2, 6])":                         {3},
		"p = 2d6; sorted(p)[-1]":                           {161.0 / 36},
		"random.random() < 0.3":                            {0.3},
		"p = 2d6; p[-1] > p[-2]":                           {15.0 / 36},
		"p = 2d6; p[0] == highest(p)":                      {21.0 / 36, 1, 1.0 / 6},
		"p = 4d6; p.count(6)":                              {2.0 / 3},
		"x = d6; x ** 2":                                   {91.0 / 6},
		"x = d6; 10 if x > 4 else 1":                       {4},
		"x = d6; if x == 1: x = 6; x":                      {26.0 / 6},
		"x = d6\nif x == 1:\n    y = 0\nelif x == 2:  # low\n    y = 5\n\nelse:\n    y = x\ny": {23.0 / 6},
		"t = 0\r\nfor i in range(3):\r\n\tt += d6\r\nt":                                        {10.5},
		"n = 0\nwhile True:\n    n += 1\n    if d6 == 6:\n        break\nn":                    {6},
		"t = 0; while t < 2 { t += d2 }; t":                                                    {2.25},
		"def twice(x):\n    return 2 * x\ntwice(d6)":                                           {7},

		// Speech
		"2d6 at least 7":             {sevenOrMore},
		"2d6 is no less than 7":      {sevenOrMore},
		"2d6 7+":                     {sevenOrMore},
		"2d6 >= 7 or less":           nil,
		"2d6 is under 7":             {1 - sevenOrMore},
		"2d6 is 7":                   {1.0 / 6},
		"d6 is odd":                  {0.5},
		"4d6 drop lowest 15 or more": {300.0 / 1296},
		"at least one 6 in 4d6":      {aSixInFour},
		"2d6 between 6 and 8":        {16.0 / 36, 6.0 / 36},
		"x = d10; 30% of x > 2":      {0.4},
		"/r (2d8+5)/2 >= 10.5":       {1.0 / 64},
		"d20+5 vs 15":                {0.55},
		"d20+5 vs. DC 15":            {0.55},
		"d6 vs d6":                   {15.0 / 36, 21.0 / 36},
		`"Sword": /r 2d8+5[fire]`:    {14},
		"x = choose one of [1..2] seen by me; maximize x": {2},

		// Slips
		"dice = 2d6; dcie > 6":                  {sevenOrMore},
		"hihgest(2d6)":                          {161.0 / 36},
		"double(x) = 2 * x; duoble(d6)":         {7},
		"pow(d6, 2)":                            nil,
		`c = d{"heads", "tails"}; c == "haeds"`: {0.5},
	} {
		_, err := mend.Check(t.Context(), src)
		fault, refused := errors.AsType[*syntax.Error](err)
		if !refused || len(fault.Rewrites) != len(want) {
			t.Errorf("%q: got %v and %+v, want %d rewrites", src, err, fault, len(want))
			continue
		}
		for i, rewrite := range fault.Rewrites {
			if got := mean(t, rewrite.Program); math.Abs(got-want[i]) > 1e-9 {
				t.Errorf("%q became %q, which gives %v, want %v", src, rewrite.Program, got, want[i])
			}
		}
	}
}
