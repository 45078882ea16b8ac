package show

import (
	"math/big"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
)

func parseFraction(text string) answer.Fraction {
	rat, _ := new(big.Rat).SetString(text)
	return answer.FromRat(rat)
}

func TestExactChances(t *testing.T) {
	r := &answer.Result{Method: answer.Exact}
	for _, c := range []struct{ chance, fine, coarse, oneIn, fraction string }{
		{"0", "0%", "0%", "never", ""},
		{"1", "100%", "100%", "always", ""},
		{"1/6", "16.67%", "16.67%", "1 in 6", "1/6"},
		{"1/32", "3.125%", "3.13%", "1 in 32", "1/32"},
		{"105/1024", "10.25%", "10.25%", "1 in 9.75", "105/1024"},
		{"1/1000", "0.1000%", "0.10%", "1 in 1,000", "1/1000"},
		{"1/13983816", "7.151e-6%", "7.2e-6%", "1 in 13,983,816", "1/13983816"},
		{"9.9999e-13", "1.000e-10%", "1.0e-10%", "1 in 1.00e12", ""},
		{"2.5e-600", "2.500e-598%", "2.5e-598%", "1 in 4.00e599", ""},
		{"1295/1296", "99.923%", "99.92%", "all but 1 in 1,296", "1295/1296"},
		{"0.999996", "99.99960%", "99.9996%", "all but 1 in 250,000", "249999/250000"},
		{"0.99999999999999999999", ">99.9999999%", ">99.9999%", "all but 1 in 1.00e20", ""},
	} {
		f := parseFraction(c.chance)
		got := [...]string{Percent(r, f, Fine), Percent(r, f, Coarse), OneIn(r, f), Fraction(r, f)}
		if want := [...]string{c.fine, c.coarse, c.oneIn, c.fraction}; got != want {
			t.Errorf("%s is %q, want %q", c.chance, got, want)
		}
	}
}

func TestBoundedChances(t *testing.T) {
	r := &answer.Result{Method: answer.Bounded, Bound: 3e-16}
	for chance, want := range map[string]string{
		"0": "<1e-13%", "2e-15": "<1e-12%", "1.2345e-13": "1.2e-11%", "1/6": "16.67%", "1": ">99.9999999%",
	} {
		if got := Percent(r, parseFraction(chance), Fine); got != want {
			t.Errorf("%s is %s, want %s", chance, got, want)
		}
	}
	if got := RoundedUp(9.01e-16); got != "1e-15" {
		t.Errorf("a bound of 9.01e-16 is shown as %s", got)
	}
}

func TestSimulatedChances(t *testing.T) {
	r := &answer.Result{Method: answer.Simulated}
	for _, c := range []struct {
		count, trials            int64
		percent, interval, oneIn string
	}{
		{17, 100, "17%", "10 to 26%", "1 in 6"},
		{1664, 10_000, "16.6%", "15.9 to 17.4%", "1 in 6"},
		{166_412, 1e6, "16.64%", "16.56 to 16.72%", "1 in 6.01"},
		{0, 1e6, "<0.0004%", "0 to 0.0004%", ""},
		{1, 1e6, "0.0001%", "0.00001 to 0.0006%", "1 in 1,000,000"},
		{13, 1e6, "0.0013%", "0.0007 to 0.0023%", "1 in 80,000"},
		{1e6 - 1, 1e6, "99.9999%", "99.9994 to 99.99999%", "all but 1 in 1,000,000"},
		{1e6, 1e6, ">99.9996%", "99.9996 to 100%", ""},
		{1e15, 1e15, ">99.9999999999996%", "99.9999999999996 to 100%", ""},
		{0, 1, "<80%", "0 to 80%", ""},
		{1, 1, ">20%", "20 to 100%", ""},
	} {
		seen := answer.Fraction{Num: big.NewInt(c.count), Den: big.NewInt(c.trials)}
		got := [...]string{Percent(r, seen, Fine), estimate(seen).interval(), OneIn(r, seen)}
		if want := [...]string{c.percent, c.interval, c.oneIn}; got != want {
			t.Errorf("%d of %d is %q, want %q", c.count, c.trials, got, want)
		}
	}
}

func TestMeans(t *testing.T) {
	for _, c := range []struct {
		mean   string
		sd     float64
		trials uint64
		want   [3]string
	}{
		{"7", 2.41523, 0, [...]string{"7", "", "2.415"}},
		{"-15869/1296", 2.8468, 0, [...]string{"-12.24", "", "2.847"}},
		{"9223372036854775003.5", 1.70783, 0, [...]string{"9,223,372,036,854,775,003.5", "", "1.708"}},
		{"-1e-400", 1e-200, 0, [...]string{"-1.000e-400", "", "1.00e-200"}},
		{"12.24312", 2.8468, 1e6, [...]string{"12.243", "12.237 to 12.249", "2.847"}},
		{"500123.4", 288_675, 1e4, [...]string{"500,000", "494,000 to 506,000", "289,000"}},
		{"-0.00004", 1, 1e6, [...]string{"0.000", "-0.002 to 0.002", "1.000"}},
		{"4", 0, 1, [...]string{"4", "", "0"}},
	} {
		r := &answer.Result{Method: answer.Exact, Mean: parseFraction(c.mean), SD: c.sd, Trials: c.trials, Possible: plan.Everything}
		if c.trials > 0 {
			r.Method = answer.Simulated
		}
		if got := [...]string{Mean(r), MeanInterval(r), Deviation(r)}; got != c.want {
			t.Errorf("%s is %q, want %q", c.mean, got, c.want)
		}
	}
}

func TestClippedNamesStayApart(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "b", " ", "サイコロ", strings.Repeat("long ", 12)})
	name := rapid.Map(rapid.SliceOfN(piece, 0, 6), func(pieces []string) string { return strings.Join(pieces, "") })
	for seed := range 300 {
		names := rapid.SliceOfN(name, 2, 6).Example(seed)
		clipped := ClipApart(names, 24)
		for i := range names {
			if slices.Index(clipped, clipped[i]) != slices.Index(names, names[i]) || Width(clipped[i]) > 48 {
				t.Fatalf("%q became %q", names, clipped)
			}
		}
	}
}
