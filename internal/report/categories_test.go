package report_test

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/chart"
	"example.com/fluke/internal/report/export"
	"example.com/fluke/internal/report/show"
)

func TestHeatMapTintsEachCellByItsChance(t *testing.T) {
	root := picture(t, run(t, "for bonus in {5, 0, 2}; for armour in 11..14; d20 + bonus >= armour", 0), chart.Options{})
	labelAt := func(anchor, coordinate string, low, high float64) float64 {
		for _, e := range root.all("faint") {
			if at := e.numbers(coordinate); e.get("text-anchor") == anchor && low < at[0] && at[0] < high {
				return numbersIn(e.Text)[0]
			}
		}
		return math.NaN()
	}
	cells := root.all("cell")
	for _, cell := range cells {
		x, y := cell.numbers("x")[0], cell.numbers("y")[0]
		bonus, armour := labelAt("end", "y", y, y+cell.numbers("height")[0]), labelAt("middle", "x", x, x+cell.numbers("width")[0])
		const likeliest, faintest = 0.75, 0.06
		want := faintest + (1-faintest)*(21+bonus-armour)/20/likeliest
		if got := cell.numbers("fill-opacity")[0]; !(math.Abs(got-want) < 0.001) {
			t.Errorf("bonus %v against armour %v has the tint %v, want %v", bonus, armour, got, want)
		}
	}
	if len(cells) != 12 {
		t.Errorf("there are %d cells", len(cells))
	}
}

func TestLabelledBarsAreInProportion(t *testing.T) {
	for src, want := range map[string]map[string]float64{
		`d{"rock": 4, "paper": 2, "scissors"}`:   {"rock": 1, "paper": 0.5, "scissors": 0.25},
		"faces(2d2)":                             {"1, 1": 0.5, "2, 1": 1, "2, 2": 0.5},
		"for sides in {20, 4, 8}; d(sides) == 1": {"20": 0.2, "4": 1, "8": 0.5},
	} {
		root := picture(t, run(t, src, 0), chart.Options{})
		lengths := show.Each(root.all("bar"), func(e element) float64 { return e.numbers("width")[0] })
		if len(lengths) != len(want) {
			t.Fatalf("%s has %d bars", src, len(lengths))
		}
		for i, name := range root.all("name") {
			if got := lengths[i] / slices.Max(lengths); math.Abs(got-want[name.Text]) > 0.001 {
				t.Errorf("%s: the bar for %s is %v of the longest", src, name.Text, got)
			}
		}
	}
}

func TestMergedGridHoldsEachCombinationOnce(t *testing.T) {
	g, ok := report.PairGrid(run(t, "a = d100; (a, a + d50)", 0).Results[0], true)
	if !ok || len(g.Down.Labels) > show.ScreenLines {
		t.Fatalf("the grid has the lines %q", g.Down.Labels)
	}
	for y, line := range g.Cells {
		for x, cell := range line {
			down, across := rangeIn(g.Down.Labels[y]), rangeIn(g.Across.Labels[x])
			ways := 0
			for a := down[0]; a <= down[1]; a++ {
				ways += max(min(across[1], a+50)-max(across[0], a+1)+1, 0)
			}
			if math.Abs(cell.Value-float64(ways)/5000) > 1e-12 || cell.Text == "" != (ways == 0) {
				t.Errorf("%v by %v has %+v, want %d in 5000", down, across, cell, ways)
			}
		}
	}
}

func rangeIn(label string) (ends [2]int) {
	first, last, _ := strings.Cut(label+".."+label, "..")
	last, _, _ = strings.Cut(last, "..")
	ends[0], _ = strconv.Atoi(first)
	ends[1], _ = strconv.Atoi(last)
	return ends
}

func TestWordsStayText(t *testing.T) {
	const word = `=1+1</text><script>&amp;`
	for _, src := range []string{
		`d{"W", "b"}`, `(d{"W", "b"}, d{"W", "c"})`, `faces(2d{"W", "b"})`, `for w in {"W", "b"}; d6 > 2`,
		`for w in {"W", "b"}; for v in {"W", "c"}; d6; d6 > 2; d{"W", "b"}`,
	} {
		a := run(t, strings.ReplaceAll(src, "W", word), 0)
		checkFormats(t, a)
		if text := checkSVG(t, svgFormat(chart.Options{}).of(t, a), 720); !strings.Contains(text, word) {
			t.Errorf("%s: the picture lost the word: %q", src, text)
		}
		lines, err := csv.NewReader(strings.NewReader(format(export.CSV).of(t, a))).ReadAll()
		if fields := slices.Concat(lines...); err != nil || slices.ContainsFunc(fields, func(f string) bool { return strings.HasPrefix(f, "=") }) {
			t.Errorf("%s: the CSV has a formula: %q, %v", src, fields, err)
		}
	}
}

func TestTrialsAreTheSameInEachFormat(t *testing.T) {
	const trials = 200
	program, err := lab.Parse(`for n in 1..2; p = 2d6; "total": p + n; given p > 4; (highest(p), p > 7); faces(p)`)
	if err != nil {
		t.Fatal(err)
	}
	var asCSV, asJSON strings.Builder
	o := lab.Options{Trials: trials, Seed: 5}
	if err := cmp.Or(export.TrialsCSV(t.Context(), &asCSV, program, o), export.TrialsJSON(t.Context(), &asJSON, program, o)); err != nil {
		t.Fatal(err)
	}
	lines, err := csv.NewReader(strings.NewReader(asCSV.String())).ReadAll()
	objects := slices.Collect(strings.Lines(asJSON.String()))
	if err != nil || len(lines) != 2*trials+1 || len(objects) != 2*trials {
		t.Fatalf("%d lines and %d objects, %v", len(lines), len(objects), err)
	}
	if got := strings.Join(lines[0], "|"); got != "trial|n|total|highest(p)|p > 7|faces(p)|seed" {
		t.Errorf("the header is %s", got)
	}
	for i, line := range lines[1:] {
		var trial struct {
			Results []struct{ Value json.RawMessage }
		}
		if err := json.Unmarshal([]byte(objects[i]), &trial); err != nil {
			t.Fatal(err)
		}
		total, n := int(numbersIn(line[2])[0]), 1+i/trials
		want := []string{line[2], "null", "null"}
		if total-n > 4 {
			want[1], want[2] = "["+line[3]+", "+strconv.FormatBool(total-n > 7)+"]", line[5]
			if dice := numbersIn(line[5]); int(dice[0]+dice[1]) != total-n || dice[0] != numbersIn(line[3])[0] {
				t.Fatalf("the line %q is not one trial", line)
			}
		}
		for q, result := range trial.Results {
			if string(result.Value) != want[q] || line[0] != strconv.Itoa(1+i%trials) {
				t.Fatalf("the line %q is %s", line, objects[i])
			}
		}
	}
}
