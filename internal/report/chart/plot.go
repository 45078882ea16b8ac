package chart

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/show"
)

// A plot is some curves over one axis, which counts in whole units.
type plot struct {
	title, caption, xName string
	stops                 []stop
	curves                []curve
	kind                  plan.Kind // of the values on the axis
	percentages           bool      // they are shown as such
	percent               bool      // the heights are chances
	first                 style     // of the first curve; the others are lines
}

// A style is a way to draw a curve.
type style int

const (
	asLine style = iota
	asBars
	asArea // under its line
)

// A stop is a place on the axis that has a height on each curve, and gives them when pointed at.
type stop struct {
	report.Bin
	name string
}

// A curve has a point for each stop, and a line that has the right height at every value it passes.
type curve struct {
	name   string
	points []point
	line   []vertex
}

type point struct {
	y, low, high float64 // low and high differ if there is an interval
	text         string
	absent       bool // beyond the ends of the curve
}

// A vertex is a corner of a line.
type vertex struct {
	at     int64
	y      float64
	marked bool // it may carry the curve's mark
}

// addCurve adds a curve whose line is level across each stop.
func (p *plot) addCurve(name string, points []point) {
	c := curve{name: name, points: points}
	for i, s := range p.stops {
		if at := points[i]; !at.absent {
			c.line = append(c.line, vertex{s.Low, at.y, !s.Empty})
			if s.High > s.Low {
				c.line = append(c.line, vertex{s.High, at.y, false})
			}
		}
	}
	p.curves = append(p.curves, c)
}

// A viewport maps a plot's values to pixels.
type viewport struct {
	left, right, top, bottom float64

	first   int64   // the lowest value
	span    float64 // how many values the axis covers
	yLow    float64
	yHigh   float64
	spacing float64 // the pixels between the closest stops that are not empty
}

// x returns the place of a value's middle.
func (f viewport) x(v int64) float64 {
	return f.left + (float64(report.Distance(f.first, v))+0.5)*f.unit()
}

// unit returns the width of one value.
func (f viewport) unit() float64 { return (f.right - f.left) / f.span }

func (f viewport) middle(s stop) float64 { return (f.x(s.Low) + f.x(s.High)) / 2 }

func (f viewport) width(s stop) float64 {
	return (float64(report.Distance(s.Low, s.High)) + 1) * f.unit()
}

func (f viewport) y(v float64) float64 {
	return f.bottom - min(max((v-f.yLow)/(f.yHigh-f.yLow), 0), 1)*(f.bottom-f.top)
}

func (c *canvas) plot(p plot) {
	c.heading(p.title, p.caption)
	if len(p.curves) > 1 {
		c.legend(show.Each(p.curves, func(c curve) string { return c.name }), func(i int, x, y float64) {
			if c.openSeries(i); i == 0 && p.first != asLine {
				c.box(x, y-5, 24, 10, "")
			} else {
				c.stroke(fmt.Sprintf("M%.1f %.1fh24", x, y), "", pens[i])
				c.add(`<path d="M%.1f %.1f%s"/>`, x+12, y, pens[i].mark)
			}
			c.add("</g>")
		})
	}
	ticks := p.yTicks()
	f := c.viewport(p, ticks)
	c.yAxis(f, ticks)
	c.xAxis(f, p)
	for i, curve := range p.curves {
		c.openSeries(i)
		switch {
		case i == 0 && p.first == asBars:
			c.bars(f, p.stops, curve)
		case i == 0 && p.first == asArea:
			c.add(`<path class="area" fill-opacity="0.75" d="%sV%.1fH%.2fz"/>`, f.path(curve.line), f.bottom, f.x(curve.line[0].at))
		default:
			c.intervals(f, p.stops, curve)
			c.stroke(f.path(curve.line), `class="line"`, pens[i])
			c.marks(f, curve.line, pens[i])
		}
		c.add("</g>")
	}
	c.hovers(f, p)
}

func (c *canvas) viewport(p plot, ticks []tick) viewport {
	f := viewport{
		left:  margin + pixels(show.Each(ticks, func(t tick) string { return t.text })...) + 8,
		right: c.width - margin, top: c.height + margin,
		first: p.stops[0].Low, yLow: ticks[0].at, yHigh: ticks[len(ticks)-1].at,
	}
	f.bottom = f.top + min(max(0.4*c.width, 180), 300)
	f.span = float64(report.Distance(f.first, p.stops[len(p.stops)-1].High)) + 1
	f.spacing = f.right - f.left
	before := math.Inf(-1)
	for _, s := range p.stops {
		if !s.Empty {
			f.spacing, before = min(f.spacing, f.middle(s)-before), f.middle(s)
		}
	}
	return f
}

func (f viewport) path(line []vertex) string {
	var path strings.Builder
	command := 'M'
	for _, v := range line {
		fmt.Fprintf(&path, "%c%.2f %.1f", command, f.x(v.at), f.y(v.y))
		command = 'L'
	}
	return path.String()
}

func (c *canvas) stroke(path, attributes string, p pen) {
	c.add(`<path %s d="%s" fill="none" stroke="currentColor" stroke-width="2" stroke-linejoin="round" stroke-dasharray="%s"/>`,
		attributes, path, p.dashes)
}

func (c *canvas) bars(f viewport, stops []stop, heights curve) {
	var path strings.Builder
	spacing := f.spacing
	for i, s := range stops {
		if s.Empty && heights.points[i].y > 0 {
			spacing = f.unit()
		}
	}
	for i, s := range stops {
		if y := heights.points[i].y; y > 0 {
			width := max(min(0.86*f.width(s), 64), min(0.86*spacing, 6), 1.5)
			fmt.Fprintf(&path, "M%.2f %.1fV%.1fh%.2fV%.1fz", f.middle(s)-width/2, f.bottom, f.y(y), width, f.bottom)
		}
	}
	c.add(`<path class="bars" d="%s"/>`, path.String())
}

func (c *canvas) marks(f viewport, line []vertex, p pen) {
	const markGap = 14 // crowded marks would hide the line
	var marks strings.Builder
	marked := math.Inf(-1)
	for _, v := range line {
		if gap := f.x(v.at) - marked; v.marked && (gap >= markGap && f.spacing >= markGap || gap >= 3*markGap) {
			marked = f.x(v.at)
			fmt.Fprintf(&marks, "M%.2f %.1f%s", marked, f.y(v.y), p.mark)
		}
	}
	c.add(`<path class="marks" d="%s"/>`, marks.String())
}

func (c *canvas) intervals(f viewport, stops []stop, heights curve) {
	var path strings.Builder
	for i, at := range heights.points {
		if f.y(at.low)-f.y(at.high) > 2 {
			fmt.Fprintf(&path, "M%.1f %.1fV%.1f", f.middle(stops[i]), f.y(at.low), f.y(at.high))
		}
	}
	if path.Len() > 0 {
		c.add(`<path d="%s" stroke="currentColor" stroke-opacity="0.45"/>`, path.String())
	}
}

// hovers gives each stop its strip of the plot. A thin one borrows from an empty neighbour, so that it can be hit.
func (c *canvas) hovers(f viewport, p plot) {
	const wideEnough = 8
	loan := func(from, to stop) float64 {
		if !from.Empty || to.Empty {
			return 0
		}
		return min(max(wideEnough-f.width(to), 0)/2, f.width(from)/4)
	}
	left, names := f.left, show.ClipApart(show.Each(p.curves, func(c curve) string { return c.name }), show.LongestLabel)
	for i, s := range p.stops {
		right := f.x(s.High) + f.unit()/2
		if i+1 < len(p.stops) {
			right += loan(p.stops[i+1], s) - loan(s, p.stops[i+1])
		}
		title := s.name + ": " + p.curves[0].points[i].text
		if len(p.curves) > 1 {
			title = s.name
			for k, curve := range p.curves {
				title += "\n" + names[k] + ": " + curve.points[i].text
			}
		}
		values := show.Each(p.curves, func(c curve) float64 { return c.points[i].y })
		c.hover(left, f.top, max(right-left, 0), f.bottom-f.top, show.PlainNumber(p.kind.Fraction(s.Low)), values, title)
		left = right
	}
}

// A tick is a place on an axis and its label.
type tick struct {
	at   float64
	text string
}

// yTicks returns round heights, from one at or below every point and 0 to one at or above them.
func (p plot) yTicks() []tick {
	var low, high float64
	for _, curve := range p.curves {
		for _, at := range curve.points {
			low, high = min(low, at.y), max(high, at.y, at.high)
		}
		for _, v := range curve.line {
			high = max(high, v.y)
		}
	}
	if high-low < 1e-300 {
		high = 1
	}
	const steps = 5
	step := roundStep((high - low) / steps)
	scale, suffix := 1.0, ""
	if p.percent {
		scale, suffix = 100, "%"
	}
	var ticks []tick
	for i := math.Floor(low / step); i <= math.Ceil(high/step-1e-9); i++ {
		ticks = append(ticks, tick{i * step, tickText(i*step*scale, step*scale) + suffix})
	}
	return ticks
}

func tickText(at, step float64) string {
	switch {
	case at == 0:
		return "0"
	case step < 1e-4 || step >= 1e6:
		return strconv.FormatFloat(at, 'e', 1, 64)
	}
	return show.Decimal(answer.FromFloat(at), max(0, -show.Magnitude(step)))
}

func (c *canvas) yAxis(f viewport, ticks []tick) {
	for _, t := range ticks {
		y := math.Round(f.y(t.at)) + 0.5
		c.add(`<path %s stroke="currentColor" d="M%.1f %.1fH%.1f"/>`, gridLines, f.left, y, f.right)
		c.text(f.left-6, y+4, "end", faint, t.text)
	}
}

// xAxis labels round values, as many as have room, and moves the canvas below the plot.
func (c *canvas) xAxis(f viewport, p plot) {
	for _, t := range p.xTicks(f) {
		half := float64(len(t.text)) * glyphWidth / 2
		c.add(`<path %s stroke="currentColor" d="M%.1f %.1fv5"/>`, gridLines, t.at, f.bottom)
		c.text(min(max(t.at, half+2), c.width-half-2), f.bottom+18, "middle", faint, t.text)
	}
	c.height = f.bottom + 24
	if p.xName != "" {
		c.height += lineHeight
		c.add(`<text x="%.1f" y="%.1f" text-anchor="middle">%s</text>`, (f.left+f.right)/2, c.height-6, escape(p.xName))
	}
}

// xTicks returns the labels of the axis and their places in pixels: one for each stop if there is room, and otherwise round values.
func (p plot) xTicks(f viewport) (ticks []tick) {
	times, suffix := int64(1), ""
	if p.percentages {
		times, suffix = 100, "%"
	}
	label := func(v int64) tick { return tick{f.x(v), show.Number(p.kind, v*times) + suffix} }
	last := p.stops[len(p.stops)-1].High
	longest := max(len(label(f.first).text), len(label(last).text))
	for _, s := range p.stops {
		if !s.Empty && p.kind != plan.Numeric {
			longest = max(longest, len(label(s.Low).text))
		}
	}
	room := float64(longest+1) * glyphWidth
	if f.spacing >= room && !slices.ContainsFunc(p.stops, func(s stop) bool { return !s.Empty && s.Low != s.High }) {
		for _, s := range p.stops {
			if !s.Empty || s.Low == s.High && f.unit() >= room {
				ticks = append(ticks, label(s.Low))
			}
		}
		return ticks
	}
	if p.kind == plan.Numeric {
		return show.Each(roundValues(f.first, last, (room+2*glyphWidth)/(f.right-f.left)*f.span), label)
	}
	// Round decimals need not be whole units.
	units := float64(p.kind.Scale()) / float64(times)
	low, high := float64(f.first)/units, float64(last)/units
	room = float64(max(len(show.Whole(int64(low))), len(show.Whole(int64(high))))+len(".00%   ")) * glyphWidth
	step := roundStep((high - low) * room / (f.right - f.left))
	for i := math.Ceil(low/step - 1e-9); i <= high/step+1e-9 && len(ticks) < report.ChartBins; i++ {
		text := show.TrimZeros(show.Decimal(answer.FromFloat(i*step), max(0, -show.Magnitude(step))))
		ticks = append(ticks, tick{f.x(f.first) + (i*step-low)*units*f.unit(), text + suffix})
	}
	return ticks
}

// roundStep returns the first of 1, 2 or 5 times a power of ten that is at least gap.
func roundStep(gap float64) float64 {
	power := math.Pow10(show.Magnitude(gap))
	steps := []float64{power, 2 * power, 5 * power, 10 * power}
	return steps[slices.IndexFunc(steps, func(step float64) bool { return step*(1+1e-9) >= gap })]
}

// roundValues returns the multiples from low to high of the first round number that is at least gap, or low if there is none.
func roundValues(low, high int64, gap float64) (values []int64) {
	if round := roundStep(max(gap, 1)); round < math.MaxInt64 {
		step := int64(round)
		for i := range min(high/step-low/step+1, report.ChartBins) {
			if v := (low/step + i) * step; low <= v && v <= high {
				values = append(values, v)
			}
		}
	}
	if values == nil {
		return []int64{low}
	}
	return values
}
