package check_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/roll"
)

func TestLimitsFromBothSides(t *testing.T) {
	nested := func(open, inner, closer string) func(int) string {
		return func(n int) string { return strings.Repeat(open, n) + inner + strings.Repeat(closer, n) }
	}
	with := func(format string) func(int) string { return func(n int) string { return fmt.Sprintf(format, n) } }
	for _, test := range []struct {
		program func(n int) string
		most    int
		limit   string
	}{
		{func(n int) string { return "d6#" + strings.Repeat("x", n-3) }, 65536, "64 KiB"},
		{nested("(", "4d6kh3", ")"), 200, "nesting limit of 200"},
		{nested("[", "d6", "]"), 200, "nesting limit of 200"},
		{nested("-", "d6", ""), 200, "nesting limit of 200"},
		{nested("not ", "d6 > 3", ""), 200, "nesting limit of 200"},
		{nested("abs(", "d6", ")"), 200, "nesting limit of 200"},
		{nested("if d6 > 3 then 1 else ", "0", ""), 200, "nesting limit of 200"},
		{nested("", "d6", "kh1"), 200, "limit of 200 suffixes"},
		{with("%dd6"), 1_000_000, "1,000,000 dice"},
		{with("d6 + %dd6"), 999_999, "1,000,000 dice"},
		{with("d6; given d6 > 1; %dd6"), 999_998, "1,000,000 dice"},
		{with("if d6 > 1 then 0 else (%d)d6"), 1_000_000, "1,000,000 dice"},
		{with("times(%d, 1)"), 1_000_000, "1,000,000 dice"},
		{with("times(1000, times(%d, d6))"), 1000, "1,000,000 dice"},
		{with("p = %dd6; size([p, p])"), 500_000, "1,000,000 entries in one pool"},
		{with("for n in 999..%d; (1000 * n)d6"), 1000, "for n = 1001, this passes the limit of 1,000,000 dice"},
		{with("d%d"), 1_000_000, "1,000,000 sides"},
		{with("d{0, 2..%d}"), 1_000_000, "1,000,000 sides"},
		{with("draw(1, {1..%d: 2})"), 500_000, "1,000,000 sides or bag entries"},
		{with("for n in 1..%d; n"), 1000, "1,000 rows"},
	} {
		if _, err := plantest.Check(test.program(test.most)); err != nil {
			t.Errorf("%.40s: %v", test.program(test.most), err)
		}
		if _, err := plantest.Check(test.program(test.most + 1)); err == nil || !strings.Contains(err.Error(), test.limit) {
			t.Errorf("%.40s: got %v, want %q", test.program(test.most+1), err, test.limit)
		}
	}
}

// flat are programs near the size limit that nest hardly at all, with their answers when each die shows 1.
var flat = map[string]int64{
	strings.Repeat("d6+", 14_999) + "d6":                15_000,
	strings.Repeat("1*", 32_000) + "d6":                 1,
	strings.Repeat("d6>1 or ", 8000) + "d6<2":           1,
	"max(" + strings.Repeat("d6,", 20_000) + "0)":       1,
	"size([" + strings.Repeat("d6,", 20_000) + "0])":    20_001,
	"d{" + strings.Repeat("1..9,", 13_000) + "1}":       1,
	"d6" + strings.Repeat("rr2", 20_000):                1,
	strings.Repeat("2d6!k+", 10_000) + "0":              10_000,
	"x=d6;" + strings.Repeat("times(2,x)+", 5000) + "0": 10_000,
}

func TestLongFlatPrograms(t *testing.T) {
	for src, want := range flat {
		answer := make([]int64, 1)
		if _, err := roll.New(plantest.Plan(t, src)).Trial(plantest.Showing(0), answer); err != nil || answer[0] != want {
			t.Errorf("%.40s: got %d (%v), want %d", src, answer[0], err, want)
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	for src := range flat {
		b.Run(src[:12], func(b *testing.B) {
			for b.Loop() {
				plantest.Compile(b, src)
			}
		})
	}
}

func BenchmarkLongTable(b *testing.B) {
	for name, src := range map[string]string{
		"sum":       strings.Repeat("d6+", 21_000) + "n",
		"each term": strings.Repeat("(n)d6+", 10_000) + "n",
		"questions": strings.Repeat("4d6kh3>n;", 7000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				plantest.Compile(b, "for n in 1..1000;"+src)
			}
		})
	}
}
