package report_test

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"math/big"
	"slices"
	"strings"
	"testing"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/chart"
	"example.com/fluke/internal/report/export"
	"example.com/fluke/internal/report/screen"
	"example.com/fluke/internal/report/show"
)

func item(v any) advice.Value { return advice.Value{Items: []any{v}} }

func between(first, last int64) advice.Span { return advice.Span{First: item(first), Last: item(last)} }

// advised returns answers that carry some advice, so that it can be shown with no game to solve.
func advised(t *testing.T, choices ...*advice.Choice) *answer.Answers {
	t.Helper()
	a := run(t, `"Wins": d6 > 3`, 0)
	a.Plays = []answer.Play{{Advice: &advice.Advice{Choices: choices}, Goal: a.Results[0]}}
	return a
}

// holdAt advises the option hold from a total of 21, and roll below it.
func holdAt(roll, hold string) *advice.Choice {
	return &advice.Choice{
		Line: 4, Name: "move", Situations: 100, Names: []string{"total"}, State: []string{"total", "hand"},
		Rules: []advice.Rule{
			{When: []advice.Span{between(0, 20)}, Take: item(roll)},
			{When: []advice.Span{between(21, 99)}, Take: item(hold)},
		},
		Table: func(yield func(advice.Row) bool) {
			for total := range int64(100) {
				row := advice.Row{State: []advice.Value{item(total), {Pool: true, Items: []any{int64(6), int64(4)}}}, Passes: []int64{2}, Best: item(roll), Value: 0.25}
				if total >= 21 {
					row.Best = item(hold)
				}
				if !yield(row) {
					return
				}
			}
		},
	}
}

// mapped advises by two names, with the option that pick gives, or none where that is -1.
func mapped(width, height, options int, pick func(x, y int) int) *advice.Choice {
	numbers := func(n int) (values []advice.Value) {
		for i := range int64(n) {
			values = append(values, item(i))
		}
		return values
	}
	m := &advice.Map{X: advice.Axis{Name: "score", Values: numbers(width)}, Y: advice.Axis{Name: "total", Values: numbers(height)}, Options: numbers(options)}
	for y := range height {
		m.Cells = append(m.Cells, make([]int, width))
		for x := range width {
			m.Cells[y][x] = pick(x, y)
		}
	}
	return &advice.Choice{Line: 1, Name: "move", Names: []string{"score", "total"}, Cut: true, Maps: []*advice.Map{m}}
}

func strategyFormat(write func(io.Writer, []answer.Play) error) format {
	return func(w io.Writer, a *answer.Answers) error { return write(w, a.Plays) }
}

func TestRulesReadAtAGlance(t *testing.T) {
	text := textFormat(report.Options{}).of(t, advised(t, holdAt("roll", "hold")))
	const want = "Best play for move (line 4)\n  total 0..20: roll\n  total 21..99: hold\nThe best option depends on total.\n"
	if !strings.Contains(text, want) || !strings.Contains(text, "knows everything rolled or chosen so far") {
		t.Errorf("the advice is\n%s", text)
	}
}

func TestStripChangesColourWhereTheRuleDoes(t *testing.T) {
	regions := picture(t, advised(t, holdAt("roll", "hold")), chart.Options{Width: 1024}).all("region")
	starts := show.Each(regions, func(e element) float64 { return (e.numbers("d")[0] - 12) / 10 })
	if !slices.Equal(starts, []float64{0, 21}) {
		t.Errorf("the stretches start at the totals %v", starts)
	}
}

func TestMapColoursEachSituationByItsOption(t *testing.T) {
	const width, height = 37, 23
	for _, options := range []int{2, 15} {
		pick := func(x, y int) int { return (x/3*7+y*y)%(options+1) - 1 }
		root := picture(t, advised(t, mapped(width, height, options, pick)), chart.Options{})
		places := map[string][]element{}
		for _, e := range root.all("faint") {
			places[e.get("text-anchor")+e.Text] = append(places[e.get("text-anchor")+e.Text], e)
		}
		scale := func(anchor, coordinate string, shift float64) ruler {
			at := func(label string) float64 { return places[anchor+label][0].numbers(coordinate)[0] + shift }
			return ruler{[]float64{at("0"), at("20")}, []float64{0, 20}}
		}
		across, up := scale("middle", "x", 0), scale("end", "y", -4)
		regions := show.Each(root.all("region"), func(e element) []float64 { return e.numbers("d") })
		for cell := range width * height {
			x, y, drawn := across.pixel(float64(cell%width)), up.pixel(float64(cell/width)), -1
			for option, region := range regions {
				for box := range slices.Chunk(region, 5) { // left, top, right, bottom, left
					if box[0] < x && x < box[2] && box[1] < y && y < box[3] {
						drawn = option
					}
				}
			}
			if want := pick(cell%width, cell/width); drawn != want {
				t.Fatalf("score %d, total %d has the colour of option %d, want %d", cell%width, cell/width, drawn, want)
			}
		}
	}
}

func TestRankingShowsEveryOption(t *testing.T) {
	a := advised(t, &advice.Choice{Line: 2, Name: "kept", Situations: 1, Ties: true, Ranking: []advice.Option{
		{Take: advice.Value{Pool: true, Items: []any{int64(3), int64(3)}}, Worth: 0.5, Exact: big.NewRat(1, 2), Best: true},
		{Take: advice.Value{Pool: true}, Worth: 0.1234567},
		{Take: item("wait"), Endless: true},
	}})
	checkFormats(t, a)
	text := strings.Join(strings.Fields(textFormat(report.Options{}).of(t, a)), " ")
	for _, want := range []string{"[3, 3] 50.00% 1/2 best", "[] (none) 12.35% █", "wait may never end", "There are ties"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from %s", want, text)
		}
	}
}

func TestStrategyFormatsAgree(t *testing.T) {
	a := advised(t, holdAt("=roll", "hold"))
	var decoded struct {
		Choices []struct {
			Line       int
			Situations []json.RawMessage
		}
	}
	if err := json.Unmarshal([]byte(strategyFormat(export.StrategyJSON).of(t, a)), &decoded); err != nil {
		t.Fatal(err)
	}
	lines, err := csv.NewReader(strings.NewReader(strategyFormat(export.StrategyCSV).of(t, a))).ReadAll()
	if err != nil || len(lines) != 101 || len(decoded.Choices[0].Situations) != 100 {
		t.Fatalf("%d lines and %d situations, %v", len(lines), len(decoded.Choices[0].Situations), err)
	}
	for got, want := range map[string]string{
		string(decoded.Choices[0].Situations[21]): `{"state": {"total": 21, "hand": [6, 4]}, "passes": [2], "best": "hold", "value": 0.25}`,
		strings.Join(lines[0], "|"):               "line|name|opponent|pass|state_total|state_hand|best|value",
		strings.Join(lines[21], "|"):              "4|move|false|2|20|[6, 4]|'=roll|0.25",

		strings.Split(strategyFormat(screen.Strategy).of(t, a), "\n")[22]: "  pass 2, total 21, hand [6, 4]: hold (25%)",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTiesAreShownInEveryFormat(t *testing.T) {
	tied, always := item("roll"), []advice.Span{{Any: true}}
	tied.Or = []advice.Value{item("=hold"), item("wait")}
	a := advised(t, &advice.Choice{
		Name: "move", Ties: true, Cut: true, Situations: 2, Names: []string{"hand"},
		Priorities: []advice.Rule{{When: always, Take: item("roll"), MayTie: true}},
		Table:      slices.Values([]advice.Row{{Best: tied}, {Best: item("roll")}}),
	})
	for got, want := range map[string]string{
		strategyFormat(export.StrategyCSV).of(t, a): "best,value,as_good\n0,move,false,roll,0,'=hold or wait\n0,move,false,roll,0,\n",
		textFormat(report.Options{}).of(t, a):       "otherwise: roll (can be a tie)",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from %s", want, got)
		}
	}
}

func TestEndlessStrategyStopsAtAFailedWrite(t *testing.T) {
	endless := &advice.Choice{Table: func(yield func(advice.Row) bool) {
		for more := true; more; {
			more = yield(advice.Row{Best: item("roll")})
		}
	}}
	for i, write := range []func(io.Writer, []answer.Play) error{screen.Strategy, export.StrategyJSON, export.StrategyCSV} {
		if err := write(fullDisk{}, advised(t, endless).Plays); !errors.Is(err, errFull) {
			t.Errorf("format %d gave %v", i, err)
		}
	}
}

func TestOptionsStayText(t *testing.T) {
	a := advised(t, holdAt(hostile, strings.Repeat("long ", 60)))
	checkFormats(t, a)
	checkHarmless(t, a, strategyFormat(screen.Strategy), strategyFormat(export.StrategyJSON), strategyFormat(export.StrategyCSV))
}

func TestMeanAloneInEveryFormat(t *testing.T) {
	for _, rows := range []string{"", "for n in 1..2;", "for n in {3, 1};", "for n in 1..2; for m in 1..2;"} {
		a := run(t, rows+`"Score": 2d2 + d4`, 0)
		seen := run(t, rows+`"Score": 2d2 + d4`, 1000)
		last := len(a.Results) - 1
		whole := a.Results[last]
		a.Results[last] = &answer.Result{Label: whole.Label, Row: whole.Row, Form: answer.MeanOnly, Method: answer.Exact, Mean: whole.Mean, ExactMean: true}
		seen.Results[last].Check = answer.Compare(seen.Results[last], a.Results[last], 1)
		checkFormats(t, a)
		checkFormats(t, seen)
		for i, f := range []format{textFormat(report.Options{}), export.JSON, export.CSV, svgFormat(chart.Options{})} {
			if out := f.of(t, a); !strings.Contains(out, "5.5") {
				t.Errorf("%s format %d lacks the mean:\n%s", rows, i, out)
			}
		}
		a.Results[last].Mean = answer.Ratio(6, 1)
		if answer.Compare(seen.Results[last], a.Results[last], 1).WithinChance {
			t.Error("a wrong mean passed")
		}
	}
}

func TestNotesOnAPageNameNoFlag(t *testing.T) {
	cut := holdAt("roll", "hold")
	cut.Cut = true
	a := run(t, "for n in 1..11; d(n); faces(4d6)", 0)
	a.Plays = advised(t, slices.Repeat([]*advice.Choice{cut}, 13)...).Plays
	for page, want := range map[bool]bool{true: false, false: true} {
		notes := strings.Join(slices.Concat(show.Each(report.Tables(a, report.Options{Page: page}), func(t report.Table) []string { return t.Notes })...), " ")
		if strings.Contains(notes, "--") != want {
			t.Errorf("the notes are %s", notes)
		}
	}
}

func TestWhatAllRulesShareIsSaidOnce(t *testing.T) {
	c := holdAt("roll", "hold")
	c.Names = []string{"total", "score"}
	c.Rules[1].When[0].Last.Beyond = "or more"
	for i := range c.Rules {
		c.Rules[i].When = append(c.Rules[i].When, between(0, 9))
	}
	a := advised(t, c)
	const want = "(line 4), with score 0..9\n  total 0..20: roll\n  total 21 or more: hold\n"
	if text := textFormat(report.Options{}).of(t, a); !strings.Contains(text, want) {
		t.Errorf("the advice is\n%s", text)
	}
	if text := format(export.JSON).of(t, a); !strings.Contains(text, `{"total": {"from": 21}, "score": {"from": 0, "to": 9}}`) {
		t.Errorf("the JSON is\n%s", text)
	}
}

func adviceText(t *testing.T, choice *advice.Choice) (lines []string) {
	t.Helper()
	for _, table := range report.Tables(&answer.Answers{Plays: advised(t, choice).Plays}, report.Options{}) {
		lines = append(lines, table.Title)
		for row := range table.Rows {
			lines = append(lines, strings.Join(show.Each(row, func(c report.Cell) string { return c.Text }), "|"))
		}
	}
	return lines
}

func TestTwoNumbersGetTheirWholeGrid(t *testing.T) {
	small := adviceText(t, mapped(5, 3, 2, func(x, y int) int { return min(1, x/(2+y/2)) }))[1:]
	if want := []string{"0..1|0|0", "2|1|0", "3..4|1|1"}; !slices.Equal(small, want) {
		t.Errorf("got %q, want %q", small, want)
	}
	large := adviceText(t, mapped(90, 80, 2, func(x, y int) int { return min(1, x/(10+y/2)) }))[1:]
	if len(large) < 40 || !slices.Contains(large, "total 78..79|score 0..48 0, 49..89 1") {
		t.Errorf("got %q", large)
	}
}

func TestTheFirstSituationIsRankedAboveTheRules(t *testing.T) {
	choice := holdAt("roll", "hold")
	choice.Label, choice.Opening = "Roll or hold?", []advice.Value{item(int64(7)), {Pool: true}}
	choice.Ranking = []advice.Option{{Take: item("roll"), Worth: 0.5, Best: true}, {Take: item("hold"), Worth: 0.25}}
	got := adviceText(t, choice)
	if len(got) != 6 || got[0] != "Best play for “Roll or hold?” (line 4), the first time, with total 7" ||
		!strings.HasPrefix(got[1], "roll|50.00%") || got[4] != "total 0..20|roll" {
		t.Errorf("got %q", got)
	}
}
