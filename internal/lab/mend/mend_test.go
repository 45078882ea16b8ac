package mend_test

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/mend"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/syntax"
)

func TestMain(m *testing.M) {
	plantest.Seed()
	os.Exit(m.Run())
}

// complaint returns the fault of src, or nil.
func complaint(t rapid.TB, src string) *syntax.Error {
	_, err := mend.Check(context.Background(), src)
	fault, ok := errors.AsType[*syntax.Error](err)
	if err != nil && !ok {
		t.Fatalf("%q: %v", src, err)
	}
	return fault
}

// mean returns the mean or the chance of the last question of src.
func mean(t *testing.T, src string) float64 {
	t.Helper()
	program, err := lab.Parse(src)
	if err != nil {
		t.Fatalf("%q: %v", src, err)
	}
	answers, err := program.Odds(t.Context(), lab.Options{Exact: true})
	if err != nil {
		t.Fatalf("%q: %v", src, err)
	}
	result, total := answers.Results[len(answers.Results)-1], 0.0
	for i, value := range result.Values {
		total += float64(value) * result.Roughly(i)
	}
	return total
}

func TestOffersMeanWhatWasMeant(t *testing.T) {
	const advantage, abilityScore = 553.0 / 40, 15869.0 / 1296
	for src, want := range map[string]float64{
		// Roll20
		"/r 1d20+5":              15.5,
		"/roll 3d6>4":            1.5,
		"/roll 3d6<2":            1,
		"/r 2d6ro<2":             2 * 25.0 / 6,
		"/r d6!>5":               3.5 * 1.5,
		"/r 1d20cs>19cf<2+5":     15.5,
		"2d8+5[fire]":            14,
		"1d8[cut] + 2d6 [fire]":  11.5,
		"{1d20,1d20}kh1":         advantage,
		"{2d2,2d2,2d2}kh2":       9 - (2 + 27.0/64 + 1.0/64),
		"{3d6+1d6}k3":            abilityScore,
		"/gmroll d20 Spot check": 10.5,

		// Foundry
		"5d10x>=9cs>=8": 15.0 / 8,
		"5d10cs>=8x>=9": 15.0 / 8,
		"3d6x":          3 * 4.2,
		"/r d6x2":       4.2,
		"1d10min3":      5.8,
		"2d10min3":      11.6,
		"1d4max2":       1.75,

		// Avrae
		"4d6e6":            16.8,
		"1d20+5 adv":       advantage + 5,
		"!r 1d20 dis":      21 - advantage,
		"!r 1d6ro<2":       25.0 / 6,
		"8d6mi2[fire]":     8 * 22.0 / 6,
		"4d6pl1":           abilityScore,
		"(1d20, 1d20)kl1":  21 - advantage,
		"d20, with adv >9": 1 - 0.45*0.45,

		// AnyDice
		"output [highest 3 of 4d6]":                    abilityScore,
		"output [lowest 1 of 2d20]":                    21 - advantage,
		"output [middle 1 of 3d20]":                    10.5,
		"output [middle 2 of 4d6]":                     7,
		"output 1@2d20+5":                              advantage + 5,
		"output {1..3}@4d6":                            abilityScore,
		`output [count 6 in 5d6] named "sixes"`:        5.0 / 6,
		"output [count {1,3} in 6d6]":                  2,
		"output [count {5,6} in 6d6]":                  2,
		"output 3d6 = 10":                              1.0 / 8,
		"output 2d4d6":                                 17.5,
		"output [highest of d20 and [absolute -d20]]":  advantage,
		"\\ stats \\\noutput d6\noutput 2d6 \\ two \\": 7,

		// English, and slips
		"4d6 drop lowest":          abilityScore,
		"4d6, keep the best three": abilityScore,
		"4d6-lowest>=15":           25.0 / 108,
		"2d6 > = 7":                7.0 / 12,
		"2d6 => 7?":                7.0 / 12,
		"2 d6":                     7,
		"2d6x10":                   70,
		"d20 = 20":                 0.05,
		"Low roll: d6":             3.5,
		"x = 2d6; x = 7 or x = 11": 2.0 / 9,
		"x = d6; 1 < x < 5":        0.5,
		"x = d6; not 1 < x < 6":    1.0 / 3,
		"x = d6; x > 1 && x < 5":   0.5,
		"p = 2d6; highest(p) = 6":  11.0 / 36,
		"p = 4d6; count(p, p > 3)": 2,
		"f() = d6\nf + f":          7,

		// Changing a name as other languages do
		"x = d6; if x > 3 then x = 0; x":             1,
		"x = d6; if x > 3 then x = 0 else x += 1; x": 1.5,
		"x = 1; repeat 2 { x *= d2 + 1 }; x":         6.25,
		"x = d2; repeat 2 { x++ }; x":                3.5,
	} {
		fault := complaint(t, src)
		if fault == nil || len(fault.Rewrites) == 0 {
			t.Errorf("%q gets no offer: %v", src, fault)
		} else if got := mean(t, fault.Rewrites[0].Program); math.Abs(got-want) > 1e-9 {
			t.Errorf("%q is offered %q, which gives %v; want %v", src, fault.Rewrites[0].Program, got, want)
		}
	}
}

func TestNoOfferWhereTheMeaningIsOpen(t *testing.T) {
	for _, src := range []string{
		"4d6r1", "/r 4d6r1", "2d6x2", "1d10x10", "3d6xo", "2d6 > == 7", "1 < d6 > 5", "x = 7", "X: 3d6",
		"output 2d(d6)", "output (d6-4)/2", "output {1,3}@4d6", "/r d20 reroll ones", "p = 4d6; count(p, p + 1 > 3)",
	} {
		if fault := complaint(t, src); fault == nil || len(fault.Rewrites) > 0 || strings.Contains(fault.Hint, "Write: ") {
			t.Errorf("%q: got %+v, want a refusal with no offer", src, fault)
		}
	}
}

// damage is what fingers and other tools put into a program.
var damage = strings.Fields(`= == > < => =< && | ! x x>=9 e6 min2 cs>3 kh1 d @ # , ; ( ) [ ] { } " ' ? : / // .. ... 1 6
	output /r adv drop lowest [fire] named not if else repeat stop choose`)

func TestEveryOfferPasses(t *testing.T) {
	offers := 0
	programs := rapid.OneOf(plantest.Programs(plantest.Options{}), rapid.SampledFrom([]string{
		"2d6 >= 7", "x = 2d6; x == 7 or x == 11", "5d10cs>=8", `"Hit": d20 + 5 >= 15`, "4d6kh3",
		"output [highest 3 of 4d6]", "/r 1d20+5", "{1d20,1d20}kh1", "p = 5d6\ncount(p, >= 5) > 1 and highest(p) < 6",
	}))
	rapid.Check(t, func(t *rapid.T) {
		whole := programs.Draw(t, "program")
		for range 20 {
			at := rapid.IntRange(0, len(whole)).Draw(t, "at")
			cut := min(len(whole), at+rapid.IntRange(0, 2).Draw(t, "cut"))
			added := rapid.SampledFrom(append([]string{"", "", " ", " "}, damage...)).Draw(t, "added")
			fault := complaint(t, whole[:at]+added+whole[cut:])
			if fault == nil {
				continue
			}
			offers += len(fault.Rewrites)
			checkOffers(t, fault)
		}
	})
	if offers < 20 {
		t.Errorf("only %d damaged programs got an offer", offers)
	}
}

func checkOffers(t rapid.TB, fault *syntax.Error) {
	if strings.Count("\n"+fault.Hint, "\nWrite: ") != len(fault.Rewrites) {
		t.Fatalf("the hint %q goes with the programs %q", fault.Hint, fault.Rewrites)
	}
	for _, offer := range fault.Rewrites {
		if _, err := plantest.Check(offer.Program); err != nil {
			t.Fatalf("%q is offered, but refused: %v", offer.Program, err)
		}
		if !slices.ContainsFunc(strings.Split(offer.Program, "\n"), func(l string) bool { return strings.TrimSpace(l) == strings.TrimSpace(offer.Lines[0]) }) {
			t.Fatalf("%q is not a line of %q", offer.Lines[0], offer.Program)
		}
	}
}

// FuzzCheck wants no panic from the rules, whatever the text.
func FuzzCheck(f *testing.F) {
	for _, src := range []string{"output [count {1..3} in 4d6] named \"x\"", "/r {2d6x>3,1d4mi2}kh1 adv", "4d6 drop two lowest", "{1,2}@3d6"} {
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src string) {
		if fault := complaint(t, src); fault != nil {
			checkOffers(t, fault)
		}
	})
}
