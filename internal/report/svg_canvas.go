package report

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"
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
var pens = [maxSeries]pen{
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

func newCanvas(width int) *canvas { return &canvas{width: float64(width)} }

func (c *canvas) add(format string, args ...any) {
	fmt.Fprintf(&c.body, format, args...)
	c.body.WriteByte('\n')
}

func (c *canvas) finish(w io.Writer, title string, bare bool) error {
	const paper = `<rect class="paper" color="#ffffff" fill="currentColor" width="100%" height="100%"/>` + "\n"
	background := paper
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
	for _, line := range wrap(text, int((c.width-2*margin)/glyph)) {
		c.height += lineHeight
		c.add(`<text x="%g" y="%.1f" %s>%s</text>`, margin, c.height-4, attributes, escape(line))
	}
}

// heading starts a chart. Either part may be empty.
func (c *canvas) heading(title, caption string) {
	c.height += margin
	if title != "" {
		c.lines(shorten(title), titleGlyph, `font-size="14" font-weight="bold"`)
	}
	if caption != "" {
		c.notes([]string{caption})
	}
}

// text writes one line. Its anchor at x is its start, middle or end.
func (c *canvas) text(x, y float64, anchor, attributes, text string) {
	c.add(`<text %s x="%.1f" y="%.1f" text-anchor="%s">%s</text>`, attributes, x, y, anchor, escape(text))
}

func (c *canvas) box(x, y, width, height float64, attributes string) {
	c.add(`<rect %s x="%.2f" y="%.2f" width="%.2f" height="%.2f"/>`, attributes, x, y, width, height)
}

func pixels(text string) float64 { return float64(textWidth(text)) * glyphWidth }

// shorten cuts a label that would crowd the picture out.
func shorten(label string) string { return clip(label, longestLabel) }

const longestLabel = 160

func (c *canvas) notes(notes []string) {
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
		x, y, width, height, escape(at), strings.Join(each(values, sixDigits), " "), escape(title))
}

func sixDigits(x float64) string { return strconv.FormatFloat(x, 'g', 6, 64) }

// legend lists names, each after the sample that draw puts at a point: 24 pixels wide, to the right of it.
// A long name takes more lines, since two may differ only at the end.
func (c *canvas) legend(names []string, draw func(i int, x, y float64)) {
	const sample, gap = 30.0, 14.0
	room := int((c.width - 2*margin - sample) / glyphWidth)
	x := c.width
	for i, name := range clipApart(names, longestLabel) {
		width := sample + pixels(name)
		if x+width > c.width-margin {
			x, c.height = margin, c.height+lineHeight+2
		}
		draw(i, x, c.height-7)
		for n, line := range wrap(name, room) {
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

func (p palette) isRamp() bool { return len(p) > maxSeries }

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
		c.ramp(clip(p[0], 12), clip(p[len(p)-1], 12))
		return
	}
	c.legend(p, func(i int, x, y float64) { p.paint(c, i, "", rectangle(x, y-6, 24, 12)) })
}
