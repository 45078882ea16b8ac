package report_test

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/syntax"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/chart"
	"example.com/fluke/internal/report/export"
	"example.com/fluke/internal/report/screen"
	"example.com/fluke/internal/report/show"
)

type format func(io.Writer, *answer.Answers) error

func textFormat(o report.Options) format {
	return func(w io.Writer, a *answer.Answers) error { return screen.Answers(w, a, o) }
}

func svgFormat(o chart.Options) format {
	return func(w io.Writer, a *answer.Answers) error { return chart.SVG(w, a, o) }
}

func (f format) of(t *testing.T, a *answer.Answers) string {
	t.Helper()
	var out strings.Builder
	if err := f(&out, a); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// parse takes src at its word, since these tests are of awkward programs rather than of likely ones.
func parse(t testing.TB, src string) *lab.Program {
	t.Helper()
	checked, err := plantest.Check(src)
	if err != nil {
		t.Fatal(err)
	}
	return lab.Checked(checked)
}

// run answers src exactly or, if there are trials, by a simulation that is compared.
func run(t testing.TB, src string, trials uint64) *answer.Answers {
	t.Helper()
	program := parse(t, src)
	engine := program.Odds
	if trials > 0 {
		engine = program.Simulate
	}
	a, err := engine(t.Context(), lab.Options{Trials: trials, Seed: 1, Compare: true})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

var awkwardPrograms = []string{
	"0", "d6 > 6; d6 > 0", "d6!; d6! > 200; d6! - d6!", "450d6; 450d6 == 450; 450d6 > 450",
	"d{-9223372036854775807, 9223372036854775807}; d6",
	"d100 * 92233720368547758; d100 - 1 - 9223372036854775807; d100 + 9223372036854775707",
	"d6 + 9223372036854775801; d8 + 9223372036854775799",
	"(d200 - 100) * 92233720368547758",
	"if d1000 == 1 then 1000000 else d100; d2; 20d6; -d50",
	"for n in -500..499; d6 + n > 3; d4 * n",
	"for n in 9223372036854775805..9223372036854775807; n - d6; n - d6 > 9223372036854775803",
	"for n in 7..7; (n)d6; d8 > n",
	"for n in 1..3; x = d20; given x > n; x" + strings.Repeat("; x > 10", 12),
	"for " + strings.Repeat("n", 90) + " in 1..2; d6; d6 > 3; d6 > 4",
	`x = d6; "` + strings.Repeat("サイコロ", 30) + `": x; "` + strings.Repeat("long ", 60) + `": x > 2; given x > 1; x > 2; "` +
		strings.Repeat("w", 200) + `": x; x + 1; x + 2`,
	strings.Repeat("2d6;", 13),
	`d{"only"}; faces([]); (1, yes); faces(draw(2, cards)); (d100, d100 * 92233720368547758); (d2, d2, d2, d2, d2, d{"a", "b"})`,
	`x = d{"` + strings.Repeat("long ", 60) + `a", "` + strings.Repeat("long ", 60) + `b"}; x; (x, x); given d2 == 1; faces([x, x])`,
	`for a in {"` + strings.Repeat("サイコロ", 30) + `", "b"}; for ` + strings.Repeat("n", 90) + ` in {"` + strings.Repeat("w", 90) + `", "c"}; d6 > 2; d6; (a, d2)`,
	"for a in 1..70; for b in {-1000000, 7, 3}; d6 > a // 15; d2 * b; lookup(d6 + a, < 30: \"low\", else: \"high\")",
	"for a in 1..2; for b in 1..40; x = d6; given x > a; x > 3; faces(2d(b // 9 + 1))",
	"for n in {9, 1, 8, 2, 7, 3, 6, 4, 5, 0, -1, 100}; d6 - n; d6 > n; (d(abs(n) + 1), d2)",
}

func TestAwkwardAnswersInEveryFormat(t *testing.T) {
	for i, src := range awkwardPrograms {
		for _, trials := range []uint64{0, 1, 3000} {
			if trials == 1 && strings.Contains(src, "given") {
				continue
			}
			t.Run(fmt.Sprint(i, "/", trials), func(t *testing.T) {
				t.Parallel()
				checkFormats(t, run(t, src, trials))
			})
		}
	}
}

func TestRandomProgramsInEveryFormat(t *testing.T) {
	kinds := []plantest.Options{
		{Endless: true}, {Rich: true, Tuples: true}, {Loops: true, Endless: true, Tuples: true}, {Choices: true, Opponent: true, Rich: true},
	}
	for seed := range 80 {
		src := plantest.Programs(kinds[seed%len(kinds)]).Example(seed)
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Log(src)
			program := parse(t, src)
			var trial strings.Builder
			err := screen.Roll(t.Context(), &trial, program, lab.Options{Seed: 1, Steps: 3e7}, report.Options{})
			if errors.As(err, new(*lab.TooManyError)) {
				t.Skip(err)
			} else if err != nil {
				t.Fatal(err)
			}
			checkText(t, trial.String())
			checkTrials(t, program)
			for _, engine := range []func(context.Context, lab.Options) (*answer.Answers, error){program.Odds, program.Simulate} {
				a, err := engine(t.Context(), lab.Options{Trials: 500, Steps: 3e7, Compare: true})
				if fault, ok := errors.AsType[*syntax.Error](err); ok && strings.Contains(fault.Message, "left to count") {
					continue
				} else if err != nil {
					t.Fatal(err)
				}
				checkFormats(t, a)
			}
		})
	}
}

func checkFormats(t *testing.T, a *answer.Answers) {
	t.Helper()
	checkText(t, textFormat(report.Options{}).of(t, a))
	checkText(t, textFormat(report.Options{All: len(a.Results) < 100}).of(t, a))
	checkJSON(t, format(export.JSON).of(t, a), len(a.Results))
	if _, err := csv.NewReader(strings.NewReader(format(export.CSV).of(t, a))).ReadAll(); err != nil {
		t.Error(err)
	}
	for mode, width := range map[report.Mode]int{report.Exactly: 340, report.AtLeast: 720, report.AtMost: 280} {
		checkSVG(t, svgFormat(chart.Options{Mode: mode, Width: width}).of(t, a), width)
	}
}

// neverShown matches failed arithmetic or formatting, and engines that disagree.
var neverShown = regexp.MustCompile(`NaN|Inf|%!\w*\(|BEYOND`)

func checkTrials(t *testing.T, program *lab.Program) {
	t.Helper()
	var lines strings.Builder
	if err := export.TrialsCSV(t.Context(), &lines, program, lab.Options{Trials: 5}); err != nil {
		t.Fatal(err)
	}
	if _, err := csv.NewReader(strings.NewReader(lines.String())).ReadAll(); err != nil {
		t.Error(err)
	}
}

func checkText(t *testing.T, text string) {
	t.Helper()
	for line := range strings.Lines(text) {
		if show.Width(line) > 80 || neverShown.MatchString(line) {
			t.Fatalf("bad line: %s", line)
		}
	}
}

func checkJSON(t *testing.T, text string, want int) {
	t.Helper()
	var got struct {
		Results []struct {
			Probability *float64
			Outcomes    []struct {
				Value       any
				Probability float64
			}
		}
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&got); err != nil || len(got.Results) != want {
		t.Fatalf("%d results, want %d (%v)", len(got.Results), want, err)
	}
	for _, r := range got.Results {
		sum := 0.0
		for i, o := range r.Outcomes {
			sum += o.Probability
			if n, ok := o.Value.(json.Number); ok && i > 0 && exactly(n).Cmp(exactly(r.Outcomes[i-1].Value.(json.Number))) <= 0 {
				t.Fatalf("the outcome %s is out of order", n)
			}
		}
		if r.Outcomes != nil && math.Abs(sum-1) > 1e-12 {
			t.Fatalf("the outcomes add up to %v", sum)
		}
	}
}

// checkSVG returns the picture's text, having checked that it is made only of harmless parts within its width.
func checkSVG(t *testing.T, svg string, width int) (text string) {
	t.Helper()
	if bad := neverShown.FindString(svg); bad != "" {
		t.Fatalf("the picture holds %s", bad)
	}
	var content strings.Builder
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return content.String()
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			content.Write(token)
		case xml.StartElement:
			if !slices.Contains([]string{"svg", "title", "g", "rect", "path", "text"}, token.Name.Local) {
				t.Fatalf("the picture has the element %s", token.Name.Local)
			}
			for _, attribute := range token.Attr {
				x, _ := strconv.ParseFloat(attribute.Value, 64)
				name, outside := attribute.Name.Local, x < 0 || x > float64(width)
				if name == "style" || name == "id" || name == "onload" || name == "x" && outside {
					t.Fatalf("a %s has %s=%q", token.Name.Local, name, attribute.Value)
				}
			}
		}
	}
}

func TestBinsHoldEveryOutcomeOnce(t *testing.T) {
	for _, src := range awkwardPrograms[:9] {
		for _, r := range run(t, src, 0).Results {
			values, lines := report.TableAxis(r), 0
			var last answer.Share
			scan := r.Scan()
			for b := range values.Bins() {
				want := r.Scan().Between(b.Low, b.High).Exactly
				if last, lines = scan.Between(b.Low, b.High), lines+1; want.IsZero() || last.Exactly.Num.Cmp(want.Num) != 0 {
					t.Fatalf("%s: the bin %v holds %v, want %v", r.Label, b, last.Exactly.Rat(), want.Rat())
				}
			}
			if lines > show.ScreenLines || !last.AtMost.IsOne() {
				t.Errorf("%s: %d bins hold %v", r.Label, lines, last.AtMost.Rat())
			}
		}
	}
}

func TestOutcomesCountedTogether(t *testing.T) {
	// Many questions with wide ranges leave the simulator few bins for each.
	a := run(t, "d5000 - 2002; x = d{0, 5000}"+strings.Repeat(";x", 4100), 6000)
	a.Results, a.Questions = a.Results[:1], 1
	if r := a.Results[0]; r.Width != 8 || !r.Check.WithinChance || math.Abs(r.SD/1443-1) > 0.03 {
		t.Fatalf("the width is %d, the deviation %v and the p-value %v", r.Width, r.SD, r.Check.Luck)
	}
	for _, c := range []struct {
		format
		want string
	}{
		{export.JSON, `{"value": 2992, "value_max": 2998, `},
		{export.CSV, ",simulated,-2000,-1993,"},
		{textFormat(report.Options{All: true}), "  -8..-1  "},
		{textFormat(report.Options{}), "too many outcomes"},
	} {
		if out := c.of(t, a); !strings.Contains(out, c.want) {
			t.Errorf("%q is missing from %.500s", c.want, out)
		}
	}
}

func TestChartModes(t *testing.T) {
	a := run(t, `"one": d4; "two": 2d2`, 0)
	for mode, want := range map[report.Mode]string{
		report.Exactly: `data-x="3" data-y="0.25 0.5"><title>3&#xA;one: 25.00%&#xA;two: 50.00%<`,
		report.AtLeast: `data-x="3" data-y="0.5 0.75"><title>at least 3&#xA;one: 50.00%&#xA;two: 75.00%<`,
		report.AtMost:  `data-x="1" data-y="0.25 0"><title>at most 1&#xA;one: 25.00%&#xA;two: 0%<`,
	} {
		if svg := svgFormat(chart.Options{Mode: mode}).of(t, a); !strings.Contains(svg, want) {
			t.Errorf("%s lacks %s:\n%s", mode, want, svg)
		}
	}
}

const (
	markup  = `=1+1"/><script onload="x">&amp;]]>`
	hostile = markup + "\x1b[2J\u009b\u202e\r\n\uffff"
)

// checkHarmless looks for control characters in the usual formats and some more.
func checkHarmless(t *testing.T, a *answer.Answers, more ...format) {
	t.Helper()
	for _, f := range append(more, textFormat(report.Options{}), export.JSON, export.CSV, svgFormat(chart.Options{})) {
		if out := f.of(t, a); strings.ContainsAny(out, "\x1b\u009b\u202e\r") {
			t.Errorf("a control character came through in %q", out)
		}
	}
}

func TestLabelsStayText(t *testing.T) {
	for _, src := range []string{"d6 > 3", "d6", "d6; d8", "for n in 1..2; d6; d6 > 1; d6 > 2"} {
		a := run(t, src, 0)
		for _, r := range a.Results {
			r.Label = hostile
		}
		checkHarmless(t, a)
		if text := checkSVG(t, svgFormat(chart.Options{}).of(t, a), 720); !strings.Contains(text, markup) {
			t.Errorf("the picture lost the label: %q", text)
		}
		var decoded struct{ Results []struct{ Label string } }
		if err := json.Unmarshal([]byte(format(export.JSON).of(t, a)), &decoded); err != nil || decoded.Results[0].Label != hostile {
			t.Errorf("JSON changed the label: %q, %v", decoded, err)
		}
	}
}

func TestSpreadsheetsKeepLabelsAsText(t *testing.T) {
	marked := []string{
		"=SUM(A1)", "  +1", "-d6", "@x", "1/6", "3-4", ".5", ",5", "3e2", "1.5E-3", "50%", "$5", "(12)", "12:30",
		"3 pm", "May 5", "5-May", "1 March 2020", "TRUE", "false", "#N/A",
	}
	plain := []string{"2d6", "'quoted'", "(2 + 3) * 4", "a=b", "d20", "3 of a kind", "May", "e2", "Marching 5", "(a, b)", "true grit", "#1 pick"}
	for _, label := range slices.Concat(marked, plain) {
		want := label
		if slices.Contains(marked, label) {
			want = "'" + label
		}
		lines, err := csv.NewReader(strings.NewReader(format(export.CSV).of(t, run(t, `"`+label+`": -d2`, 0)))).ReadAll()
		if got := strings.Join(lines[1], "|"); err != nil || got != want+"|exact|-2|0.5|1|1|2|0.5|-1.5" {
			t.Errorf("%q gave %s, %v", label, got, err)
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("the disk is full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestFailedWriteIsAnError(t *testing.T) {
	a := run(t, lab.Yahtzee(8, false), 100)
	for i, f := range []format{textFormat(report.Options{}), export.JSON, export.CSV, svgFormat(chart.Options{}), screen.Yahtzee} {
		if err := f(fullDisk{}, a); !errors.Is(err, errFull) {
			t.Errorf("format %d gave %v", i, err)
		}
	}
}

func exactly(n json.Number) *big.Rat {
	rat, _ := new(big.Rat).SetString(string(n))
	return rat
}
