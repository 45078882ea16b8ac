package chart

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/show"
)

// Sizes in pixels. The reader's font is not known, so a glyph is reckoned as wide as a digit of a wide one.
const (
	margin     = 12.0
	lineHeight = 17.0
	glyphWidth = 7.4
	titleGlyph = 9.4
)

// A pen tells a series from the others by colour, by dashes and by the shape of its marks.
type pen struct{ color, dashes, mark string }

// pens has colours that keep a contrast of 3 to 1 on white. A mark is a path around the current point.
var pens = [report.MaxSeries]pen{
	{"#0072b2", "none", circleMark},
	{"#d55e00", "7 3", squareMark},
	{"#00865f", "2 3", triangleMark},
	{"#b0508a", "9 3 2 3", diamondMark},
	{"#9a7000", "4 4", wedgeMark},
	{"#5d3fd3", "none", squareMark},
	{"#00838f", "7 3", triangleMark},
	{"#c62828", "2 3", diamondMark},
	{"#5f6b00", "9 3 2 3", wedgeMark},
	{"#6b7280", "4 4", circleMark},
}

const (
	circleMark   = "m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0z"
	squareMark   = "m-3-3h6v6h-6z"
	triangleMark = "m0-4.2l4 7h-8z"
	diamondMark  = "m0-4.2l4.2 4.2l-4.2 4.2l-4.2-4.2z"
	wedgeMark    = "m0 4.2l4-7h-8z"
)

const (
	faint     = `class="faint" color="#59636e" fill="currentColor"`
	onDark    = `class="on-dark" color="#ffffff" fill="currentColor"`
	onTint    = `class="on-tint" color="#1f2328" fill="currentColor"`
	gridLines = `class="grid" color="#d8dee4"`
)

// A canvas is the inside of an SVG picture, which grows downward.
type canvas struct {
	body          bytes.Buffer
	width, height float64
}

func (c *canvas) add(format string, args ...any) {
	fmt.Fprintf(&c.body, format, args...)
	c.body.WriteByte('\n')
}

func (c *canvas) finish(w io.Writer, title string, bare bool) error {
	background := `<rect class="paper" color="#ffffff" fill="currentColor" width="100%" height="100%"/>` + "\n"
	if bare {
		background = ""
	}
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" class="fluke-chart" role="img" `+
		`width="%.0[1]f" height="%.0[2]f" viewBox="0 0 %.0[1]f %.0[2]f" color="#1f2328" fill="currentColor" `+
		`font-family="system-ui, sans-serif" font-size="12">`+"\n<title>%s</title>\n%s%s</svg>\n",
		c.width, c.height+margin, escape(title), background, c.body.Bytes())
	return err
}

// escape makes text safe as an element's content and as an attribute's value.
func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder cannot fail
	return escaped.String()
}

// lines writes text across the picture, wrapped for glyphs of the given width.
func (c *canvas) lines(text string, glyph float64, attributes string) {
	for _, line := range show.Wrap(text, int((c.width-2*margin)/glyph)) {
		c.height += lineHeight
		c.add(`<text x="%g" y="%.1f" %s>%s</text>`, margin, c.height-4, attributes, escape(line))
	}
}

// heading starts a chart. Either part may be empty.
func (c *canvas) heading(title, caption string) {
	c.height += margin
	if title != "" {
		c.lines(show.Shorten(title), titleGlyph, `font-size="14" font-weight="bold"`)
	}
	if caption != "" {
		c.notes(caption)
	}
}

// text writes one line. Its anchor at x is its start, middle or end.
func (c *canvas) text(x, y float64, anchor, attributes, text string) {
	c.add(`<text %s x="%.1f" y="%.1f" text-anchor="%s">%s</text>`, attributes, x, y, anchor, escape(text))
}

func (c *canvas) box(x, y, width, height float64, attributes string) {
	c.add(`<rect %s x="%.2f" y="%.2f" width="%.2f" height="%.2f"/>`, attributes, x, y, width, height)
}

// pixels returns the width of the widest text.
func pixels(texts ...string) float64 {
	return float64(slices.Max(show.Each(texts, show.Width))) * glyphWidth
}

func (c *canvas) notes(notes ...string) {
	const proseGlyph = 6.6
	for _, note := range notes {
		c.lines(note, proseGlyph, faint)
	}
}

// openSeries starts a group whose current colour is that of series i.
func (c *canvas) openSeries(i int) {
	c.add(`<g class="series series-%d" color="%s" fill="currentColor">`, i, pens[i].color)
}

// hover covers a box with an unseen one that gives its values.
func (c *canvas) hover(x, y, width, height float64, at string, values []float64, title string) {
	c.add(`<rect class="hover" x="%.2f" y="%.2f" width="%.2f" height="%.2f" fill-opacity="0" `+
		`data-x="%s" data-y="%s"><title>%s</title></rect>`,
		x, y, width, height, escape(at), strings.Join(show.Each(values, sixDigits), " "), escape(title))
}

func sixDigits(x float64) string { return strconv.FormatFloat(x, 'g', 6, 64) }

// legend lists names, each after the sample that draw puts at a point: 24 pixels wide, to the right of it.
// A long name takes more lines, since two may differ only at the end.
func (c *canvas) legend(names []string, draw func(i int, x, y float64)) {
	const sample, gap = 30.0, 14.0
	room := int((c.width - 2*margin - sample) / glyphWidth)
	x := c.width
	for i, name := range show.ClipApart(names, show.LongestLabel) {
		width := sample + pixels(name)
		if x+width > c.width-margin {
			x, c.height = margin, c.height+lineHeight+2
		}
		draw(i, x, c.height-7)
		for n, line := range show.Wrap(name, room) {
			if n > 0 {
				c.height += lineHeight
			}
			c.text(x+sample, c.height-3, "start", `class="legend"`, line)
		}
		x += width + gap
	}
}

// A palette colours options: each with a pen of its own or, if there are too many, with a deeper tint than the last.
type palette []string

func (p palette) isRamp() bool { return len(p) > report.MaxSeries }

// depth returns how deep a tint option i has on a ramp.
func (p palette) depth(i int) float64 { return 0.1 + 0.9*float64(i)/float64(len(p)-1) }

// paint fills a path with the colour of option i.
func (p palette) paint(c *canvas, i int, attributes, path string) {
	if p.isRamp() {
		tinted, _ := tint(p.depth(i))
		attributes, i = attributes+" "+tinted, 0
	}
	c.openSeries(i)
	c.add(`<path %s d="%s"/></g>`, attributes, path)
}

// ink returns the attributes of text on the colour of option i.
func (p palette) ink(i int) string {
	if !p.isRamp() {
		return onDark
	}
	_, text := tint(p.depth(i))
	return text
}

func (p palette) legend(c *canvas) {
	if p.isRamp() {
		c.ramp(show.Clip(p[0], 12), show.Clip(p[len(p)-1], 12))
		return
	}
	c.legend(p, func(i int, x, y float64) { p.paint(c, i, "", rectangle(x, y-6, 24, 12)) })
}

const barThickness = 14

// chanceBars draws each chance as its share of a bar.
func (c *canvas) chanceBars(results []*answer.Result) {
	length := c.width - 2*margin
	titles := show.ClipApart(show.Each(results, show.Label), show.LongestLabel)
	for i, r := range results {
		top, chance, figures := c.height+margin, r.Yes().Float64(), show.JoinTitle(show.YesInFull(r), show.OneIn(r, r.Yes()))
		c.heading(titles[i], "")
		c.lines(figures, glyphWidth, `class="figure"`)
		c.height += 3
		c.box(margin, c.height, length, barThickness, gridLines+` fill="currentColor" rx="2"`)
		c.openSeries(0)
		c.box(margin, c.height, chance*length, barThickness, `class="bar" rx="2"`)
		c.add("</g>")
		if r.Method == answer.Simulated {
			if low, high := r.Interval(); (high-low)*length > 3 {
				c.add(`<path d="M%.1f %.1fv8m0-4H%.1fm0-4v8" fill="none" stroke="currentColor"/>`,
					margin+low*length, c.height+3, margin+high*length)
			}
		}
		c.height += barThickness + 4
		c.hover(margin, top, length, c.height-top, show.Label(r), []float64{chance}, show.Label(r)+": "+figures)
	}
}

// A barList is level bars on one scale, each with a name before it and a figure after it.
type barList struct {
	title, caption string
	bars           []labelledBar
	full           float64 // if set, the most that a bar can be, which is drawn behind it
}

type labelledBar struct {
	point
	name, figure string
	muted        bool
}

func (c *canvas) barList(list barList) {
	const gap, pitch = 8, barThickness + 6
	c.heading(list.title, list.caption)
	c.height += 4

	low, high := 0.0, max(list.full, math.SmallestNonzeroFloat64)
	for _, b := range list.bars {
		low, high = min(low, b.y), max(high, b.y)
	}
	names := show.ClipApart(show.Each(list.bars, func(b labelledBar) string { return b.name }), show.LongestLabel)
	left := margin + pixels(names...) + gap
	namesAbove := left > 0.45*c.width
	if namesAbove {
		left = margin
	}
	right := c.width - margin - gap - pixels(show.Each(list.bars, func(b labelledBar) string { return b.figure })...)
	right = max(right, left+40)
	x := func(v float64) float64 { return left + (v-low)/(high-low)*(right-left) }

	for i, b := range list.bars {
		top := c.height
		if namesAbove {
			c.lines(names[i], glyphWidth, `class="name"`)
		} else {
			c.text(left-gap, c.height+barThickness, "end", `class="name"`, names[i])
		}
		y, end := c.height+3, x(max(b.y, 0, list.full))
		if list.full > 0 {
			c.box(left, y, right-left, barThickness, gridLines+` fill="currentColor" rx="2"`)
		}
		attributes := `class="bar" rx="2"`
		if b.muted {
			attributes += ` fill-opacity="0.35"`
		}
		c.openSeries(0)
		c.box(x(min(b.y, 0)), y, math.Abs(x(b.y)-x(0)), barThickness, attributes)
		c.add("</g>")
		c.text(end+gap/2, c.height+barThickness, "start", `class="figure"`, b.figure)
		c.height += pitch
		c.hover(margin, top, c.width-2*margin, c.height-top, b.name, []float64{b.y}, names[i]+": "+b.text)
	}
}
