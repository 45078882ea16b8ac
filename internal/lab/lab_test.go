package lab

import (
	"context"
	"errors"
	"strings"
	"testing"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan/plantest"
)

func parse(t *testing.T, src string) *Program {
	t.Helper()
	checked, err := plantest.Check(src)
	if err != nil {
		t.Fatal(err)
	}
	return Checked(checked)
}

func TestYahtzeeCountsOfAllRolls(t *testing.T) {
	for fullHouse, want := range map[bool][]float64{false: {32, 3360, 480}, true: {32, 3920, 480}} {
		a, err := parse(t, Yahtzee(8, fullHouse)).Odds(t.Context(), Options{Exact: true})
		if err != nil {
			t.Fatal(err)
		}
		for i, r := range a.Results {
			if got := r.Yes().Float64() * 32768; got != want[i] {
				t.Errorf("%s: %v of 32,768 rolls, want %v", r.Label, got, want[i])
			}
		}
	}
}

const easyAndHard = "d6 == 1; p = 60d60; distinct(p) * straight(p) + matches(p) * p"

func TestOddsSimulatesOnlyWhatTakesTooLong(t *testing.T) {
	a, err := parse(t, easyAndHard).Odds(t.Context(), Options{Steps: 1e6, Rolls: 200_000})
	if err != nil {
		t.Fatal(err)
	}
	easy, hard := a.Results[0], a.Results[1]
	if easy.Method != answer.Exact || hard.Method != answer.Simulated || hard.Trials < 50 || hard.Trials > 500 || !a.Fallback {
		t.Errorf("the methods are %s and %s, with %d trials", easy.Method, hard.Method, hard.Trials)
	}
}

func TestFallbackPaysForLongLoops(t *testing.T) {
	program := parse(t, "for n in 1..4; t = roll d5000 until last(t) == n; distinct(t)")
	a, err := program.Odds(t.Context(), Options{Steps: 1, Rolls: 11e6})
	if err != nil || a.Trials != 20 {
		t.Errorf("four rows of about 5,000 rolls gave %+v, %v; want 20 trials", a, err)
	}
}

func TestCompareLeavesOutWhatTakesTooLong(t *testing.T) {
	a, err := parse(t, easyAndHard).Simulate(t.Context(), Options{Trials: 1000, Steps: 1e6, Compare: true})
	if err != nil {
		t.Fatal(err)
	}
	if easy, hard := a.Results[0].Check, a.Results[1].Check; easy == nil || !easy.WithinChance || hard != nil {
		t.Errorf("the checks are %+v and %+v", easy, hard)
	}
}

func TestStoppedRunKeepsItsCounts(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	a, err := parse(t, "for n in 1..3; d6 > n").Simulate(ctx, Options{Trials: MaxTrials, Progress: func(p Progress) {
		if p.Share > 0 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || a == nil || !a.Partial || len(a.Results) != 1 {
		t.Fatalf("got %+v, %v", a, err)
	}
	if r := a.Results[0]; r.Trials != a.Done || a.Done == 0 || a.Done >= a.Trials {
		t.Errorf("%d trials count, and %d of %d were done", r.Trials, a.Done, a.Trials)
	}
}

func TestAnswersAreLimitedInMemory(t *testing.T) {
	for _, src := range []string{"for n in 1..1000; d2", "for n in 1..20; d1000"} {
		if _, err := parse(t, src).Simulate(t.Context(), Options{Trials: 2000, Bytes: 100_000}); !errors.Is(err, ErrTooBig) {
			t.Errorf("%s: the error is %v", src, err)
		}
	}
}

func TestReducerAgreesWithRat(t *testing.T) {
	for _, src := range []string{"150d6", "60d{1: 1009, 2: 1009, 3: 1009}", "60d6ro1kh30", "p = 120d6; given p > 400; p"} {
		a, err := parse(t, src).Odds(t.Context(), Options{Exact: true})
		if err != nil {
			t.Fatal(err)
		}
		r := a.Results[0]
		reduce := r.Reducer()
		for i := range r.Values {
			if got, want := reduce(r.Chance(i)).String(), r.Chance(i).Rat().String(); got != want {
				t.Fatalf("%s: got %s, want %s", src, got, want)
			}
		}
	}
}

func TestLongTableShedsItsFractionsAndFindsThemAgain(t *testing.T) {
	program := parse(t, "for n in 1..40; p = (n)d6; given p > 1; p; p > 30; highest(p)")
	kept, err := program.Odds(t.Context(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	shed, err := program.Odds(t.Context(), Options{Bytes: 400_000})
	if err != nil {
		t.Fatal(err)
	}
	rough := 0
	for i, want := range kept.Results {
		got := shed.Results[i]
		for k := range want.Values {
			if got.Chance(k).Rat().Cmp(want.Chance(k).Rat()) != 0 {
				t.Fatalf("%s for %v: outcome %d is %v, want %v", got.Label, got.Row, k, got.Chance(k).Rat(), want.Chance(k).Rat())
			}
		}
		if got.Roughly(0) != want.Roughly(0) {
			rough++
		}
	}
	if rough == 0 {
		t.Error("no result shed its fractions")
	}
}

func TestBestPlayIsNeverSimulated(t *testing.T) {
	program := parse(t, "for n in 3..4; a = sum(d1000); b = sum(d1000); x = choose one of [1, 2]; maximize (a * b + x) % n")
	o := Options{Steps: 1e6}
	_, odds := program.Odds(t.Context(), o)
	_, rolled := program.Simulate(t.Context(), o)
	_, plays := program.Plays(t.Context(), o)
	errs := []error{odds, rolled, plays}
	for _, err := range program.Roll(t.Context(), o) {
		errs = append(errs, err)
	}
	for _, err := range errs {
		if tooMany, ok := errors.AsType[*TooManyError](err); !ok || !strings.HasPrefix(tooMany.Message, "for n = 3, ") {
			t.Errorf("the error is %v", err)
		}
	}
}
