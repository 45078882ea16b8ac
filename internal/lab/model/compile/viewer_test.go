package compile

import (
	"slices"
	"testing"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/plan/plantest"
)

func TestViewsTellApartJustWhatTheCodeDoes(t *testing.T) {
	type scores = [][]int64 // of a, b and turn
	for _, c := range []struct {
		test          string
		alike, unlike scores // against a = 30, b = 50 and turn = 1
	}{
		{"(if turn == 1 then a else b) + total >= 100", scores{{30, 0, 1}, {7, 30, 2}}, scores{{31, 50, 1}, {30, 50, 2}}},
		{"a + total * (turn == 1) >= 100 or b + total * (turn == 2) >= 100", scores{{30, 99, 1}}, scores{{30, 100, 1}, {29, 50, 1}, {30, 50, 2}}},
		{"a + (if turn == 1 then total else 0) > 99 or b + (if turn == 1 then 0 else total) > 99", scores{{30, 0, 1}}, scores{{30, 100, 1}, {0, 50, 1}}},
		{"a + total >= 100 or 99 < total + b", scores{{50, 30, 1}, {0, 50, 2}}, scores{{51, 50, 1}, {30, 49, 1}}},
		{"a + total >= 100 or b + 2 * total >= 100", nil, scores{{50, 30, 1}, {0, 50, 1}}},
		{"a + total >= 100 or b - total >= 100", nil, scores{{50, 30, 1}, {0, 50, 1}}},
		{"a + total == 100 or b + total == 100", nil, scores{{0, 50, 1}, {30, 0, 1}}},
	} {
		p := plantest.Plan(t, "a = 0; b = 0; turn = 0; total = 0\nrepeat 2 { a += d99; b += d99; turn = d2 + 0 }\nrepeat until "+c.test+
			" { total += d6 }\nx = choose one of {0, 1}\nmaximize x * a * b * turn")
		program := Compile(p, p.Goal(), Options{Choosing: true})
		var inside []bool
		for _, point := range program.Points {
			inside = append(inside, point.Loop == p.Loops[1])
		}
		head := program.Points[slices.Index(inside, true)]
		viewer := program.NewViewer(head, inside, filter(head.Live, func(v *plan.Var) bool { return v.Name != "total" }), run.NewPools())
		want, _ := viewer.View([]int64{30, 50, 1})
		want = slices.Clone(want)
		for i, values := range slices.Concat(c.alike, c.unlike) {
			if got, _ := viewer.View(values); slices.Equal(got, want) != (i < len(c.alike)) {
				t.Errorf("%s: %v has the view %v, against %v", c.test, values, got, want)
			}
		}
	}
}
