package report

import (
	"fmt"
	"math"
	"strings"

	"example.com/fluke/internal/lab/plan"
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
	bin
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
			c.line = append(c.line, vertex{s.low, at.y, !s.empty})
			if s.high > s.low {
				c.line = append(c.line, vertex{s.high, at.y, false})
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
	return f.left + (float64(distance(f.first, v))+0.5)*f.unit()
}

// unit returns the width of one value.
func (f viewport) unit() float64 { return (f.right - f.left) / f.span }

func (f viewport) middle(s stop) float64 { return (f.x(s.low) + f.x(s.high)) / 2 }

func (f viewport) width(s stop) float64 { return (float64(distance(s.low, s.high)) + 1) * f.unit() }

func (f viewport) y(v float64) float64 {
	return f.bottom - min(max((v-f.yLow)/(f.yHigh-f.yLow), 0), 1)*(f.bottom-f.top)
}

func (c *canvas) plot(p plot) {
	c.heading(p.title, p.caption)
	if len(p.curves) > 1 {
		c.legend(each(p.curves, func(c curve) string { return c.name }), func(i int, x, y float64) {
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
		left:  margin + float64(widest(each(ticks, func(t tick) string { return t.text })))*glyphWidth + 8,
		right: c.width - margin, top: c.height + margin,
		first: p.stops[0].low, yLow: ticks[0].at, yHigh: ticks[len(ticks)-1].at,
	}
	f.bottom = f.top + min(max(0.4*c.width, 180), 300)
	f.span = float64(distance(f.first, p.stops[len(p.stops)-1].high)) + 1
	f.spacing = f.right - f.left
	before := math.Inf(-1)
	for _, s := range p.stops {
		if !s.empty {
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
		if s.empty && heights.points[i].y > 0 {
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
		if !from.empty || to.empty {
			return 0
		}
		return min(max(wideEnough-f.width(to), 0)/2, f.width(from)/4)
	}
	left, names := f.left, clipApart(each(p.curves, func(c curve) string { return c.name }), longestLabel)
	for i, s := range p.stops {
		right := f.x(s.high) + f.unit()/2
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
		values := each(p.curves, func(c curve) float64 { return c.points[i].y })
		c.hover(left, f.top, max(right-left, 0), f.bottom-f.top, plainNumber(p.kind.Fraction(s.low)), values, title)
		left = right
	}
}
