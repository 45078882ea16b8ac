package chart

import (
	"fmt"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/printable"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/show"
)

// advice draws how to play. A bare picture leaves out what is only words, which its page has as tables.
func (c *canvas) advice(plays []answer.Play, bare bool) {
	shown, note := report.ShownCounsels(plays, report.Options{})
	for _, counsel := range shown {
		switch {
		case counsel.Ranking != nil:
			c.barList(rankingBars(counsel))
		case counsel.Grid != nil:
			c.adviceMap(counsel)
		case isStrip(counsel):
			c.strip(counsel)
		case !bare:
			title, lines := counsel.ShortTable()
			c.heading("", "")
			c.lines(title, titleGlyph, `font-size="14" font-weight="bold"`)
			for _, line := range lines {
				c.lines(line.When+": "+line.Take, glyphWidth, `class="rule"`)
			}
		}
		if !bare {
			c.notes(counsel.Notes(report.Options{})...)
		}
	}
	if note != "" && !bare {
		c.notes(note)
	}
}

func rankingBars(c report.Counsel) barList {
	const most = 12
	list := barList{title: c.Title(), caption: "The " + c.Measure() + " after each option, the best first"}
	if len(c.Ranking) > most {
		list.caption = fmt.Sprintf("The %s after each of the best %d of %s", c.Measure(), most, show.Counted(len(c.Ranking), "option"))
	}
	if c.Mixed {
		list.caption = "How often to take each option"
	}
	list.bars = show.Each(c.Ranking[:min(len(c.Ranking), most)], func(o advice.Option) labelledBar {
		if c.Mixed {
			return labelledBar{name: show.OptionName(o.Take), figure: report.HowOften(o), point: point{y: o.Share.Chance, text: report.HowOften(o)}}
		}
		figure, short := c.Worth(o)
		at := point{y: report.BarLength(o), text: show.JoinTitle(figure+show.Bracketed(short), report.Remark(o))}
		return labelledBar{name: show.OptionName(o.Take), figure: show.JoinTitle(figure, report.Remark(o)), point: at, muted: !o.Best}
	})
	return list
}

// rectangle gives each edge outright, so that neighbours round alike and leave no seam.
func rectangle(x, y, width, height float64) string {
	return fmt.Sprintf("M%.2f %.2fH%.2fV%.2fH%.2fz", x, y, x+width, y+height, x)
}

// adviceMap colours each situation of two names by its best option. The second name rises up the page.
func (c *canvas) adviceMap(counsel report.Counsel) {
	const mostHovers = 3000
	m := counsel.Grid
	c.heading(counsel.Title(), "The best option, by "+m.X.Name+" and "+m.Y.Name)
	colours := palette(show.Each(m.Options, show.OptionName))
	colours.legend(c)
	across, up := mapAxis(m.X), mapAxis(m.Y)
	slices.Reverse(up.Labels)
	slices.Reverse(up.Numbers)
	l := c.lattice(up, across, labelsBelow)

	runs, paths := mapRuns(m), make([]strings.Builder, len(colours))
	place := func(r mapRun) (x, y, width, height float64) {
		return l.x(r.first), l.y(len(m.Cells) - 1 - r.line), l.x(r.last+1) - l.x(r.first), l.cellHeight
	}
	for _, r := range runs {
		paths[r.option].WriteString(rectangle(place(r)))
	}
	for i := range paths {
		colours.paint(c, i, `class="region" shape-rendering="crispEdges"`, paths[i].String())
	}
	if len(runs) > mostHovers {
		return
	}
	for _, r := range runs {
		x, y, width, height := place(r)
		if name := colours[r.option]; pixels(name)+3 <= width && height >= lineHeight-2 {
			c.text(x+width/2, y+height/2+4, "middle", colours.ink(r.option), name)
		}
		span := advice.Span{First: m.X.Values[r.first], Last: m.X.Values[r.last]}
		where := printable.Line(m.X.Name + " " + span.String() + ", " + m.Y.Name + " " + m.Y.Values[r.line].String())
		c.hover(x, y, width, height, where, []float64{float64(r.option)}, where+": "+show.Shorten(colours[r.option]))
	}
}

func mapAxis(a advice.Axis) report.GridAxis {
	axis := report.GridAxis{Name: a.Name, Labels: show.Each(a.Values, show.OptionName)}
	axis.Numbers, _ = inUnits(a.Values)
	return axis
}

// inUnits returns some values as counts of one unit, and its kind. It returns nil unless they are all numbers.
func inUnits(values []advice.Value) (counts []int64, kind plan.Kind) {
	var numbers []plan.Fraction
	for _, v := range values {
		if v.Pool || len(v.Items) == 0 {
			return nil, 0
		}
		f, isFraction := v.Items[0].(plan.Fraction)
		if n, isWhole := v.Items[0].(int64); isWhole {
			f = plan.Fraction{Num: n, Den: 1}
		} else if !isFraction {
			return nil, 0
		}
		scale, _ := plan.LCM(kind.Scale(), f.Den) // the values of one name have one scale
		numbers, kind = append(numbers, f), plan.Scaled(scale)
	}
	return show.Each(numbers, func(f plan.Fraction) int64 { return f.Num * (kind.Scale() / f.Den) }), kind
}

// A mapRun is neighbouring cells of one line that have the same option.
type mapRun struct{ line, first, last, option int }

func mapRuns(m *advice.Map) []mapRun {
	numeric := mapAxis(m.X).Numeric()
	var runs []mapRun
	for y, line := range m.Cells {
		for x, option := range line {
			switch {
			case option < 0:
			case numeric && x > 0 && line[x-1] == option:
				runs[len(runs)-1].last = x
			default:
				runs = append(runs, mapRun{y, x, x, option})
			}
		}
	}
	return runs
}

// isStrip reports whether the rules cut one number's whole range into stretches.
func isStrip(c report.Counsel) bool {
	if len(c.Names) != 1 || c.Cut || c.Mixed {
		return false
	}
	ends, _ := ruleEnds(c.Rules)
	return ends != nil
}

// ruleEnds returns where each rule of one name starts and ends, as inUnits does.
func ruleEnds(rules []advice.Rule) ([]int64, plan.Kind) {
	var ends []advice.Value
	for _, rule := range rules {
		ends = append(ends, rule.When[0].First, rule.When[0].Last)
	}
	return inUnits(ends)
}

// strip colours a number line by the best option, and labels where each stretch starts.
func (c *canvas) strip(counsel report.Counsel) {
	const thickness = 36
	c.heading(counsel.Title(), "The best option, by "+counsel.Names[0])
	var colours palette
	for _, rule := range counsel.Rules {
		if name := show.OptionName(rule.Take); !slices.Contains(colours, name) {
			colours = append(colours, name)
		}
	}
	ends, kind := ruleEnds(counsel.Rules)
	if !colours.isRamp() { // tints in the order of coming up would stand for no scale
		colours.legend(c)
	}
	low, high := ends[0], ends[len(ends)-1]
	f := viewport{left: margin, right: c.width - margin, top: c.height + 6, first: low, span: float64(report.Distance(low, high)) + 1}
	labelled := 0.0
	for i, rule := range counsel.Rules {
		first, last := ends[2*i], ends[2*i+1]
		name, stretch := show.OptionName(rule.Take), stop{Bin: report.Bin{Low: first, High: last}}
		x, width, option := f.x(first)-f.unit()/2, f.width(stretch), slices.Index(colours, name)
		colours.paint(c, option, `class="region"`, rectangle(x, f.top, max(width-1, 1), thickness))
		if pixels(name)+3 <= width {
			c.text(x+width/2, f.top+thickness/2+4, "middle", colours.ink(option)+` font-weight="bold"`, name)
		}
		if text := rule.When[0].String(); x >= labelled {
			if pixels(text)+4 > width {
				text = show.Number(kind, first)
			}
			c.text(min(x, c.width-pixels(text)-2), f.top+thickness+14, "start", `class="figure"`, text)
			labelled = x + pixels(text) + 4
		}
		where := counsel.Condition(rule)
		c.hover(x, f.top, width, thickness, where, []float64{float64(option)}, where+": "+show.Shorten(name))
	}
	c.height = f.top + thickness + 2*lineHeight + 2
	c.text(c.width/2, c.height-4, "middle", `font-weight="bold"`, show.Clip(counsel.Names[0], int(c.width/titleGlyph)))
}
