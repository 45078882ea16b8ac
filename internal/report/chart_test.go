package report_test

import (
	"encoding/xml"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/chart"
	"example.com/fluke/internal/report/show"
)

// An element is part of a picture, as a browser would parse it.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Children   []element  `xml:",any"`
}

func (e element) get(name string) string {
	for _, a := range e.Attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

var numeral = regexp.MustCompile(`-?[\d.]+(e[+-]?\d+)?`)

func (e element) numbers(name string) []float64 { return numbersIn(e.get(name)) }

func numbersIn(text string) []float64 {
	return show.Each(numeral.FindAllString(strings.ReplaceAll(text, ",", ""), -1), func(digits string) float64 {
		x, _ := strconv.ParseFloat(digits, 64)
		return x
	})
}

// all returns the elements of a class, at any depth.
func (e element) all(class string) (found []element) {
	for _, child := range e.Children {
		if child.get("class") == class {
			found = append(found, child)
		}
		found = append(found, child.all(class)...)
	}
	return found
}

func parsePicture(t rapid.TB, svg string) (root element) {
	t.Helper()
	if err := xml.Unmarshal([]byte(svg), &root); err != nil {
		t.Fatal(err)
	}
	return root
}

func picture(t rapid.TB, a *answer.Answers, o chart.Options) element {
	t.Helper()
	var svg strings.Builder
	if err := chart.SVG(&svg, a, o); err != nil {
		t.Fatal(err)
	}
	return parsePicture(t, svg.String())
}

// A ruler is an axis as a reader sees it: where its ticks are, and what their labels say.
type ruler struct{ pixels, values []float64 }

func (r ruler) pixel(value float64) float64 {
	last := len(r.values) - 1
	return r.pixels[0] + (value-r.values[0])/(r.values[last]-r.values[0])*(r.pixels[last]-r.pixels[0])
}

// A drawnPlot is one plot, read back from a picture.
type drawnPlot struct {
	x, y   ruler
	shapes []element // the bars, area or line of each series
	hovers []element
	ranges bool // the caption says that heights are for ranges of values
}

func readPlots(root element) []*drawnPlot {
	plots := []*drawnPlot{{}}
	for i, e := range root.Children {
		p := plots[len(plots)-1]
		if len(p.hovers) > 0 && e.get("class") != "hover" {
			p = new(drawnPlot)
			plots = append(plots, p)
		}
		switch class := e.get("class"); {
		case class == "grid" && strings.Contains(e.get("d"), "H"):
			p.y.pixels, p.y.values = append(p.y.pixels, e.numbers("d")[1]), append(p.y.values, numbersIn(root.Children[i+1].Text)[0]/100)
		case class == "grid":
			p.x.pixels, p.x.values = append(p.x.pixels, e.numbers("d")[0]), append(p.x.values, numbersIn(root.Children[i+1].Text)[0])
		case class == "hover":
			p.hovers = append(p.hovers, e)
		case strings.Contains(e.Text, "each range of"):
			p.ranges = true
		default:
			p.shapes = slices.Concat(p.shapes, e.all("bars"), e.all("area"), e.all("line"))
		}
	}
	return slices.DeleteFunc(plots, func(p *drawnPlot) bool { return p.hovers == nil })
}

// heights returns the highest and lowest pixel of a path d within reach of x. Where it has nothing, that is the floor.
func heights(class string, d []float64, x, reach, floor float64) (top, bottom float64) {
	top, bottom = math.Inf(1), math.Inf(-1)
	see := func(y float64) { top, bottom = min(top, y), max(bottom, y) }
	covered := false
	if class == "bars" {
		for bar := range slices.Chunk(d, 5) { // left, floor, top, width, floor
			if bar[0]-reach <= x && x <= bar[0]+bar[3]+reach {
				see(bar[2])
			}
			covered = covered || bar[0] <= x-reach && x+reach <= bar[0]+bar[3]
		}
	} else {
		if class == "area" {
			d = d[:len(d)-2] // its way back along the floor
		}
		for i := 0; i < len(d); i += 2 {
			if math.Abs(d[i]-x) <= reach {
				see(d[i+1])
			}
			for _, at := range []float64{x - reach, x + reach} {
				if i > 0 && d[i-2] < at && at < d[i] {
					see(d[i-1] + (at-d[i-2])/(d[i]-d[i-2])*(d[i+1]-d[i-1]))
				}
			}
		}
		covered = d[0] <= x-reach && x+reach <= d[len(d)-2]
	}
	if !covered {
		see(floor)
	}
	return top, bottom
}

// checkGeometry compares what each shape reads at each value with the answer. It returns how many it compared.
func checkGeometry(t rapid.TB, a *answer.Answers, o chart.Options) (compared int) {
	results := a.Results
	for _, p := range readPlots(picture(t, a, o)) {
		if len(p.x.values) > 1 {
			for i, shape := range p.shapes {
				compared += p.check(t, shape, results[i], o.Mode)
			}
		}
		results = results[len(p.shapes):]
	}
	if len(results) > 0 {
		t.Fatalf("%s is not drawn", results[0].Label)
	}
	return compared
}

func (p *drawnPlot) check(t rapid.TB, shape element, r *answer.Result, mode report.Mode) (compared int) {
	const slack = 1.5 // pixels of height, since ticks are drawn on whole ones
	class, d, below := shape.get("class"), shape.numbers("d"), []float64{0}
	for i := range r.Values {
		below = append(below, below[i]+r.Chance(i).Float64())
	}
	chance := func(low, high int64) float64 {
		first, _ := slices.BinarySearch(r.Values, low)
		after, _ := slices.BinarySearch(r.Values, high+1)
		return below[after] - below[first]
	}
	last := p.hovers[len(p.hovers)-1]
	edge := last.numbers("x")[0] + last.numbers("width")[0]
	starts := show.Each(p.hovers, func(h element) int64 { return int64(h.numbers("data-x")[0]) })
	end := starts[len(starts)-1]
	for p.x.pixel(float64(end+1)) < edge-0.2 {
		end++
	}
	if p.ranges && r.Values[len(r.Values)-1] > end {
		end = starts[len(starts)-1] - 1 // a pixel is too coarse to say where the last range ends
	}
	for v := starts[0]; v <= end; v++ {
		low, high, x, reach := v, v, p.x.pixel(float64(v)), 0.15
		switch next, _ := slices.BinarySearch(starts, v+1); {
		case mode == report.AtLeast:
			high = math.MaxInt32
		case mode == report.AtMost:
			low = math.MinInt64
		case p.ranges:
			if low, high = starts[next-1], end; next < len(starts) {
				high = starts[next] - 1
			}
		}
		if class == "bars" && p.x.pixel(1)-p.x.pixel(0) < 7 {
			reach = 3.5 // bars have gaps between them, and a least width
		}
		if class == "bars" && p.ranges {
			x = p.x.pixel(float64(low+high) / 2)
		}
		want := chance(low, high)
		if top, bottom := heights(class, d, x, reach, p.y.pixels[0]); p.y.pixel(want) < top-slack || p.y.pixel(want) > bottom+slack {
			t.Fatalf("%s, %s %d: the chance %.4f is at pixel %.1f, but the %s is from %.1f to %.1f",
				r.Label, mode, v, want, p.y.pixel(want), class, top, bottom)
		}
		compared++
	}
	return compared
}

func TestChartsWithGaps(t *testing.T) {
	for _, src := range []string{
		"if d20 == 20 then 20 else 0; 2d6",
		"if d20 >= 11 then 2d6 + 8 else 0",
		"if d20 >= 11 then 2d6 + 8 else 0; 2d6",
		"if d4 == 1 then 500 + d6 else d6",
		"if d2 == 1 then 203 else d400; d300",
	} {
		for _, mode := range []report.Mode{report.Exactly, report.AtLeast, report.AtMost} {
			if checkGeometry(t, run(t, src, 0), chart.Options{Mode: mode}) < 20 {
				t.Errorf("%s, %s: too little was compared", src, mode)
			}
		}
	}
}

func TestChartsSayWhatTheAnswersSay(t *testing.T) {
	term := rapid.Custom(func(t *rapid.T) string {
		return fmt.Sprintf("%d * %dd%d + %d", rapid.SampledFrom([]int{0, 1, 1, 2, 7, -3}).Draw(t, "scale"), rapid.IntRange(1, 4).Draw(t, "dice"),
			rapid.SampledFrom([]int{2, 6, 20, 90}).Draw(t, "sides"), rapid.SampledFrom([]int{0, 8, -30, 400}).Draw(t, "shift"))
	})
	question := rapid.Custom(func(t *rapid.T) string {
		return fmt.Sprintf("if d20 > %d then %s else %s", rapid.IntRange(0, 19).Draw(t, "split"), term.Draw(t, "then"), term.Draw(t, "else"))
	})
	compared := 0
	for seed := range 40 {
		src := strings.Join(rapid.SliceOfN(question, 1, 3).Example(seed), "; ")
		t.Run(src, func(t *testing.T) {
			a := run(t, src, 0)
			for mode, width := range map[report.Mode]int{report.Exactly: 720, report.AtLeast: 560, report.AtMost: 320} {
				compared += checkGeometry(t, a, chart.Options{Mode: mode, Width: width})
			}
		})
	}
	if compared < 20_000 {
		t.Errorf("only %d heights were compared", compared)
	}
}

func TestLongLegendLabelsAreWhole(t *testing.T) {
	const start = "A greatsword against an armoured foe, with advantage and "
	legend := picture(t, run(t, `"`+start+`rerolls": 2d6; "`+start+`no rerolls": d12`, 0), chart.Options{Width: 320}).all("legend")
	if got := strings.Join(show.Each(legend, func(e element) string { return e.Text }), " "); got != start+"rerolls "+start+"no rerolls" {
		t.Errorf("the legend reads %q", got)
	}
}

func TestGuessIsAlwaysOnTheChart(t *testing.T) {
	for _, guess := range []float64{0, 0.002, 0.2, 1} {
		var svg strings.Builder
		if err := (chart.Settling{Exact: run(t, "d1000 == 1", 0).Results[0], Guess: guess}).SVG(&svg, 300); err != nil {
			t.Fatal(err)
		}
		root := parsePicture(t, svg.String())
		dotted := slices.IndexFunc(root.Children, func(e element) bool { return e.get("stroke-dasharray") == "1 5" })
		if dotted < 0 {
			t.Fatalf("the guess %v is not drawn", guess)
		}
		// Each height that has a label is a tick, the guess among them if it is off the scale.
		y, says := root.Children[dotted].numbers("d")[1], -1.0
		for _, e := range root.all("faint") {
			if strings.HasSuffix(e.Text, "%") && max(e.numbers("y")[0]-4-y, y+4-e.numbers("y")[0]) <= 1 {
				says = numbersIn(e.Text)[0] / 100
			}
		}
		if says != guess {
			t.Errorf("the guess %v is drawn at a label of %v", guess, says)
		}
	}
}
