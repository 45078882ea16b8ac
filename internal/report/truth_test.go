package report_test

import (
	"encoding/csv"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/export"
	"example.com/fluke/internal/report/show"
)

func simulate(t *testing.T, src string, trials, seed uint64) *answer.Result {
	t.Helper()
	program, err := lab.Parse(src)
	if err != nil {
		t.Fatal(err)
	}
	a, err := program.Simulate(t.Context(), lab.Options{Trials: trials, Seed: seed, Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	return a.Results[0]
}

func TestIntervalsAllowForUnseenJackpots(t *testing.T) {
	for src, truth := range map[string]float64{
		"if d10000 == 1 then 1000000 else 0":                                 100,
		"if d300 == 1 then 300000 else 0":                                    1000,
		"d6 - 1000000 * (d10000 == 1)":                                       -96.5,
		"if count(5d6, 6) == 5 then 7776000 else d6!":                        1004.2,
		"x = d6!; if d10000 == 1 { x += 1000000 }; x":                        104.2,
		"x = 0; repeat until d2 == 1 { if d10000 == 1 { x += 1000000 } }; x": 100,
		"(if d5000 == 1 then 1000 else 1)d100":                               60.59,
	} {
		missed := 0
		for seed := range uint64(60) {
			if low, high := simulate(t, src, 1000, seed).Interval(); truth < low || high < truth {
				missed++
			}
		}
		if missed > 6 {
			t.Errorf("%s: %d of 60 intervals miss the mean", src, missed)
		}
	}
	if got := show.MeanInFull(simulate(t, "if d10000 == 1 then 1000000 else 0", 1000, 2)); got != "0 (0 to 3,900)" {
		t.Errorf("the mean is shown as %s", got)
	}
}

func TestOrdinaryIntervalsAreStudents(t *testing.T) {
	for _, src := range []string{
		"d6", "4d6kh3", "1000d6", "d6!", "3d6!!", "count(200d6, 6)", "max(100d6, 100d6)", "(d6)d6", "d20 * d20", "2d6 // 2",
		"if d20 >= 11 then 12d10 + 5 else 0", "if d20 == 20 then 4d6! else d6!", "distinct(30d100)", "100d6 - 100d6",
		"n = 0; repeat until d6 == 6 { n += 1 }; n", "x = 0; repeat 100 { x += d6 }; x", "100d20kh50",
		"x = 0; n = 0; repeat until x >= 100 { x += d6; n += 1 }; n",
	} {
		r := simulate(t, src, 1000, 1)
		if low, high := r.Interval(); math.Abs((high-low)/(2*1.9623*r.SD/math.Sqrt(1000))-1) > 0.01 {
			t.Errorf("%s has the interval %v to %v, the deviation %v and the leap %v", src, low, high, r.SD, r.Leap)
		}
	}
}

func rowNames(a *answer.Answers, o report.Options) (names []string) {
	for row := range report.Tables(a, o)[0].Rows {
		names = append(names, row[0].Text)
	}
	return names
}

func TestRowsBreakWhereTheValuesDo(t *testing.T) {
	for _, c := range []struct {
		src    string
		trials uint64
		rows   string // some that follow each other
	}{
		{"if d20 >= 11 then 12d10 + 5 else 0", 0, "^0 17\\.\\."},
		{"if d20 >= 11 then 12d10 + 5 else 0", 10_000, "^0 "},
		{"if d5000 == 1 then 0 else 12d10 + 5", 0, "^0 17\\.\\."},
		{"if d10000 == 1 then 1000000 else d100", 0, " 96..100 1,000,000$"},
		{"if d10000 == 1 then 1000000 else 10d10!", 0, " 1,000,000$"},
		{"max(0, 12d10 - 60)", 0, "^0 1 "},
		{"x = d100; if x > 52 then x + 1 else x", 0, " 51..52 54..55 "},
		{"2 * d100", 0, " 12..20 by 2 22..30 by 2 "},
		{"x = 1; repeat until d3 != 1 { x = x * 2 }; x", 0, " 64 ≥ \\d+$"},
		{"d6!", 0, " ≥ \\d+$"},
	} {
		if got := strings.Join(rowNames(run(t, c.src, c.trials), report.Options{}), " "); !regexp.MustCompile(c.rows).MatchString(got) {
			t.Errorf("%s has the rows %s", c.src, got)
		}
	}
}

func TestDistributionsShareAChartAcrossAChance(t *testing.T) {
	var got [][]string
	for _, s := range report.Sections(run(t, "2d6; d6 > 3; d12; d8 > 3; 3d4", 0)) {
		got = append(got, show.Each(s.Results(), show.Label))
	}
	if want := [][]string{{"2d6", "d12", "3d4"}, {"d6 > 3", "d8 > 3"}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("the sections are %q", got)
	}
}

func TestEveryValueCanBeListed(t *testing.T) {
	for src, want := range map[string]bool{"d6; d6 > 2": false, "d30": false, "d100": true, "for n in 1..20; (n)d2": true, "faces(4d10)": true} {
		if _, got := report.Abridged(run(t, src, 0)); got != want {
			t.Errorf("%s is abridged: %v", src, got)
		}
	}
	if rows := rowNames(run(t, "d100", 0), report.Options{AllValues: true}); len(rows) != 100 {
		t.Errorf("a d100 has the rows %q", rows)
	}
}

func TestCSVHasTheMeans(t *testing.T) {
	lines, err := csv.NewReader(strings.NewReader(format(export.CSV).of(t, run(t, "for n in 1..20; (n)d6", 0)))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	if at := slices.Index(lines[0], "mean"); at < 0 || lines[1][at] != "3.5" || lines[len(lines)-1][at] != "70" {
		t.Errorf("the lines are %q, %q and on", lines[0], lines[1])
	}
}

func TestNoSeparatorStartsAFormula(t *testing.T) {
	formula := regexp.MustCompile(`[;|\t][ "]*[=+@-]`)
	for _, text := range []string{"a;=1+1;b", "a|+1", "a; @x;-2", ";;=1"} {
		a := run(t, `for w in {"`+text+`", "b"}; "`+text+`": d2; d{"`+text+`"}; (w, d2)`, 0)
		if out := format(export.CSV).of(t, a); formula.MatchString(out) {
			t.Errorf("%s gives\n%s", text, out)
		}
	}
}
