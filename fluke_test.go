package fluke_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"sync"
	"testing"

	"example.com/fluke"
)

func parse(t *testing.T, src string) *fluke.Program {
	t.Helper()
	program, err := fluke.Parse(src)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestProgramIsSafeToShare(t *testing.T) {
	program := parse(t, "for n in 1..3; p = (n)d6; given p > 1; highest(p); p >= 4")
	answer := func(threads int) []fluke.Result {
		exact, exactErr := program.Odds(t.Context(), fluke.OddsOptions{Exact: true})
		rolled, rolledErr := program.Simulate(t.Context(), fluke.SimOptions{Trials: 20_000, Seed: 7, Threads: threads})
		if err := errors.Join(exactErr, rolledErr); err != nil {
			t.Error(err)
		}
		return append(exact, rolled...)
	}
	want := answer(1)
	var group sync.WaitGroup
	for threads := range 6 {
		group.Go(func() {
			got := answer(threads)
			if !reflect.DeepEqual(got, want) {
				t.Errorf("with %d threads the results differ", threads)
				return
			}
			got[1].Fraction.SetInt64(9) // the caller's own, so no other goroutine may see it
		})
	}
	group.Wait()
}

func TestResultFields(t *testing.T) {
	program := parse(t, "x = d6; x > 6; given x > 2; x; d6! > 6 + d6!")
	exact, err := program.Odds(t.Context(), fluke.OddsOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if r := exact[0]; !r.YesNo || r.Fraction.Sign() != 0 || r.GivenProbability != 1 || r.For != nil || r.Outcomes != nil {
		t.Errorf("an impossible yes/no is %+v", r)
	}
	if r := exact[1]; r.YesNo || r.Mean != 4.5 || r.Median != 4 || r.GivenProbability != 2.0/3 || r.Outcomes[3].ValueMax != 6 {
		t.Errorf("a distribution under a given is %+v", r)
	}
	if r := exact[2]; r.Method != fluke.Bounded || r.Fraction != nil || r.ErrorBound <= 0 || r.ErrorBound > 1e-13 {
		t.Errorf("a bounded chance is %+v", r)
	}

	rolled, err := program.Simulate(t.Context(), fluke.SimOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if r := rolled[0]; r.Trials != 1_000_000 || r.Count != 0 || r.Interval[0] != 0 || r.Interval[1] <= 0 {
		t.Errorf("a chance never seen is %+v", r)
	}
	r, counted := rolled[1], int64(0)
	for _, o := range r.Outcomes {
		counted += o.Count
	}
	if counted != r.Trials || r.GivenProbability != float64(r.Trials)/1e6 || r.Interval[0] >= r.Mean || r.Mean >= r.Interval[1] {
		t.Errorf("a simulated distribution under a given is %+v", r)
	}
}

func TestFaultsWhileRollingHavePositions(t *testing.T) {
	program := parse(t, "x = d6\n6 // (x - 1)")
	_, exactErr := program.Odds(t.Context(), fluke.OddsOptions{})
	_, rolledErr := program.Simulate(t.Context(), fluke.SimOptions{Trials: 1000})
	for _, err := range []error{exactErr, rolledErr} {
		if fault, ok := errors.AsType[*fluke.Error](err); !ok || fault.Line != 2 || fault.Column < 6 {
			t.Errorf("the error is %#v, want one at the divisor", err)
		}
	}
}

func TestFixes(t *testing.T) {
	_, err := fluke.Parse("d6\n6d10!kh3")
	fault, _ := errors.AsType[*fluke.Error](err)
	if fault == nil || fault.Line != 2 || len(fault.Fixes) != 2 || fault.Fixes[0].Program != "d6\n6d10!!kh3" || fault.Fixes[0].Meaning == "" {
		t.Errorf("the error is %#v, want one on line 2 with a fix for each of two readings", err)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	program := parse(t, "d6 > 3")
	if results, err := program.Odds(ctx, fluke.OddsOptions{}); results != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("Odds gave %v, %v", results, err)
	}
	if results, err := program.Simulate(ctx, fluke.SimOptions{}); results != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("Simulate gave %v, %v", results, err)
	}
}

func TestTooBig(t *testing.T) {
	if _, err := parse(t, "1000000d1000000").Odds(t.Context(), fluke.OddsOptions{Exact: true}); !errors.Is(err, fluke.ErrTooBig) {
		t.Errorf("the error is %v", err)
	}
}

func TestWrongOptions(t *testing.T) {
	for _, o := range []fluke.SimOptions{{Trials: -1}, {Trials: 1e15 + 1}, {Threads: -1}} {
		if _, err := parse(t, "d6").Simulate(t.Context(), o); err == nil {
			t.Errorf("%+v was taken", o)
		}
	}
}

func TestParseStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := fluke.ParseContext(ctx, "for n in 1..1000; (n)d6"); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func TestRewriteIsTheWholeProgram(t *testing.T) {
	_, err := fluke.Parse("bonus = 2\noutput 2d6 + bonus")
	if fault, ok := errors.AsType[*fluke.Error](err); !ok || fault.Rewrite != "bonus = 2\n2d6 + bonus" {
		t.Errorf("the error is %#v", err)
	}
}

func TestRowsAndCombinations(t *testing.T) {
	results, err := parse(t, `for coin in {"heads", "tails"}; for n in {5, 2}; (coin, d(n) > 1, n)`).Odds(t.Context(), fluke.OddsOptions{})
	if err != nil {
		t.Fatal(err)
	}
	r := results[2]
	if want := []fluke.Row{{Name: "coin", Word: "tails"}, {Name: "n", Value: 5}}; !reflect.DeepEqual(r.Fors, want) || *r.For != want[0] {
		t.Errorf("the third row is %v", r.Fors)
	}
	want := [][]any{{"tails", false, int64(5)}, {"tails", true, int64(5)}}
	if r.Form != fluke.Combinations || !reflect.DeepEqual(r.Items, want) || r.Outcomes[1].Fraction.String() != "4/5" || r.MeanFraction != nil {
		t.Errorf("its result is %+v", r)
	}
}

func TestFractions(t *testing.T) {
	results, err := parse(t, "for p in {-25%}; bet = choose one of {0.5, 1}; maximize d2 * bet * p; (bet, p * 4)").Odds(t.Context(), fluke.OddsOptions{})
	if err != nil {
		t.Fatal(err)
	}
	r := results[0]
	got := fmt.Sprint(r.For.Value, r.For.Fraction, r.Fractional, r.Outcomes[0].Value, r.Outcomes[0].ValueFraction, r.MedianFraction,
		r.MeanFraction, r.VarianceFraction, r.Advice[0].Options[0].Take, r.Advice[0].Options[0].Fraction, results[1].Items)
	if want := "-1 -1/4 true -1 -1/4 -1/4 -3/16 1/256 1/2 -3/16 [[1/2 -1]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBoundedResultHasItsExactMean(t *testing.T) {
	results, err := parse(t, "d6!").Odds(t.Context(), fluke.OddsOptions{})
	if err != nil || results[0].Method != fluke.Bounded || results[0].MeanFraction.String() != "21/5" {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestAdviceComesWithTheGoal(t *testing.T) {
	program := parse(t, "for n in {2, 5}; kept = choose any of [n]; size(kept); maximize sum([kept, (1 - size(kept))d6])")
	exact, exactErr := program.Odds(t.Context(), fluke.OddsOptions{})
	rolled, rolledErr := program.Simulate(t.Context(), fluke.SimOptions{Trials: 100})
	if err := errors.Join(exactErr, rolledErr); err != nil {
		t.Fatal(err)
	}
	for _, results := range [][]fluke.Result{exact, rolled} {
		for row, want := range []fluke.Option{
			{Take: []any{}, Value: 3.5, Fraction: big.NewRat(7, 2), Best: true},
			{Take: []any{int64(5)}, Value: 5, Fraction: big.NewRat(5, 1), Best: true},
		} {
			choice := results[2*row+1].Advice[0]
			if best := choice.Options[0]; results[2*row].Advice != nil || fmt.Sprint(best) != fmt.Sprint(want) {
				t.Errorf("in row %d the best option is %+v", row, best)
			}
			if table := slices.Collect(choice.Table); len(table) != 1 || !reflect.DeepEqual(table[0].Best, want.Take) {
				t.Errorf("in row %d the table is %+v", row, table)
			}
		}
	}
}
