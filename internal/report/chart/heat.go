package chart

import (
	"fmt"
	"math"
	"slices"

	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/show"
)

// tint returns the attributes of a cell with a shade from 0 to 1, and of text on it.
func tint(shade float64) (cell, text string) {
	const faintest, middling, dark = 0.06, 0.5, 0.8
	switch {
	case shade > dark:
		text = onDark
	case shade > middling:
		text = onTint
	default:
		text = `class="figure"`
	}
	return fmt.Sprintf(`fill-opacity="%.3f"`, faintest+(1-faintest)*shade), text
}

// heatMap tints each cell by its figure, and writes the figures in where there is room.
func (c *canvas) heatMap(g report.Grid) {
	c.heading(g.Title, g.Caption)
	faintest, fullest := g.Shades()
	c.ramp(faintest.Text, fullest.Text)
	l := c.lattice(g.Down, g.Across, labelsAbove)
	c.openSeries(0)
	for y, line := range g.Cells {
		for x, cell := range line {
			if cell.Text != "" {
				attributes, _ := tint(cell.Shade(faintest, fullest))
				seam := min(l.cellWidth, l.cellHeight, 12) / 12
				c.box(l.x(x), l.y(y), l.cellWidth-seam, l.cellHeight-seam, `class="cell" `+attributes)
			}
		}
	}
	c.add("</g>")
	figure := cellFigures(g, l, fullest)
	lines, columns := show.ClipApart(g.Down.Labels, show.LongestLabel), show.ClipApart(g.Across.Labels, show.LongestLabel)
	for y, line := range g.Cells {
		for x, cell := range line {
			if cell.Text == "" {
				continue
			}
			if _, attributes := tint(cell.Shade(faintest, fullest)); l.holds(figure(cell)) {
				c.text(l.x(x)+l.cellWidth/2, l.y(y)+l.cellHeight/2+4, "middle", attributes, figure(cell))
			}
			where := g.Down.Name + " = " + lines[y] + ", " + g.Across.Name + " = " + columns[x]
			c.hover(l.x(x), l.y(y), l.cellWidth, l.cellHeight, where, []float64{cell.Value}, where+": "+cell.Detail)
		}
	}
}

// cellFigures returns what to write in a cell: its text, or a whole percentage if that is all that fits.
func cellFigures(g report.Grid, l lattice, fullest report.GridCell) func(report.GridCell) string {
	crowded := slices.ContainsFunc(slices.Concat(g.Cells...), func(cell report.GridCell) bool { return !l.holds(cell.Text) })
	return func(cell report.GridCell) string {
		switch {
		case !crowded || !g.Chances || fullest.Value < 0.1 || cell.Text == "0%":
			return cell.Text
		case cell.Text == "100%" && l.holds(cell.Text):
			return cell.Text
		case cell.Text == "100%":
			return "100"
		case cell.Value < 0.01:
			return "<1%"
		case cell.Value > 0.99:
			return ">99%"
		}
		return fmt.Sprintf("%.0f%%", math.Round(100*cell.Value))
	}
}

// ramp is the legend of a scale of tints, given what its ends stand for.
func (c *canvas) ramp(faintest, fullest string) {
	const steps, width = 8, 12
	c.height += lineHeight + 2
	left := min(margin+pixels(faintest)+6, c.width/3)
	c.text(margin, c.height-3, "start", faint, faintest)
	c.openSeries(0)
	for i := range steps {
		attributes, _ := tint(float64(i) / (steps - 1))
		c.box(left+float64(i*width), c.height-13, width, 12, attributes)
	}
	c.add("</g>")
	c.text(left+steps*width+6, c.height-3, "start", faint, fullest)
}

// A lattice is where the cells of a heat map or of a map of advice stand, in pixels.
type lattice struct{ left, top, cellWidth, cellHeight float64 }

func (l lattice) x(column int) float64 { return l.left + float64(column)*l.cellWidth }
func (l lattice) y(line int) float64   { return l.top + float64(line)*l.cellHeight }

// holds reports whether a cell has room for some text.
func (l lattice) holds(text string) bool {
	return pixels(text)+3 <= l.cellWidth && l.cellHeight >= lineHeight-2
}

// Where a lattice has the labels of its columns.
const labelsAbove, labelsBelow = false, true

// lattice draws the names and labels of two axes, and moves the canvas below them and the cells.
func (c *canvas) lattice(down, across report.GridAxis, below bool) lattice {
	const gap, widestCell, tallestCell, tallestMap = 6, 110, 28, 440
	lines := show.ClipApart(down.Labels, int(0.35*c.width/glyphWidth))
	l := lattice{left: margin + pixels(lines...) + gap, cellHeight: min(tallestMap/float64(len(lines)), tallestCell)}
	if !down.Numeric() {
		l.cellHeight = max(l.cellHeight, lineHeight)
	}
	height := l.cellHeight * float64(len(lines))
	nameBeside := pixels(down.Name) <= height
	if nameBeside {
		l.left += lineHeight
	}
	l.cellWidth = min((c.width-margin-l.left)/float64(len(across.Labels)), widestCell)

	c.height += 4
	if !below {
		c.columnsName(l, across)
		c.columnLabels(l, across, below)
	}
	l.top, c.height = c.height, c.height+height
	if below {
		c.columnLabels(l, across, below)
		c.columnsName(l, across)
	}
	for _, i := range thinned(down, lineHeight/l.cellHeight) {
		c.text(l.left-gap, l.y(i)+l.cellHeight/2+4, "end", faint, lines[i])
	}
	if nameBeside {
		x, y := margin+10, l.top+height/2
		c.text(x, y, "middle", `font-weight="bold"`+turned(x, y), down.Name)
	} else {
		c.notes("Each line is a value of " + show.Shorten(down.Name) + ".")
	}
	return l
}

func (c *canvas) columnsName(l lattice, across report.GridAxis) {
	middle := (l.left + l.x(len(across.Labels))) / 2
	c.height += lineHeight
	c.text(middle, c.height-4, "middle", `font-weight="bold"`, show.Clip(across.Name, int(2*min(middle, c.width-middle)/titleGlyph)))
}

// columnLabels writes numbers level, as many as have room. It turns words upright if they have none.
func (c *canvas) columnLabels(l lattice, across report.GridAxis, below bool) {
	const longest, gap = 20, 4
	labels := show.ClipApart(across.Labels, longest)
	width := pixels(labels...) + gap
	if across.Numeric() || width <= l.cellWidth {
		c.height += lineHeight
		for _, i := range thinned(across, width/l.cellWidth) {
			c.text(min(l.x(i)+l.cellWidth/2, c.width-pixels(labels[i])/2-2), c.height-gap, "middle", faint, labels[i])
		}
		return
	}
	size, y, anchor := min(12, l.cellWidth), c.height+width-gap, "start"
	if below {
		y, anchor = c.height+gap, "end"
	}
	for i, text := range labels {
		x := l.x(i) + l.cellWidth/2 + size/3
		c.text(x, y, anchor, fmt.Sprintf(`%s font-size="%.1f"`, faint, size)+turned(x, y), text)
	}
	c.height += width
}

// turned is the attribute that makes text at a point read upward.
func turned(x, y float64) string { return fmt.Sprintf(` transform="rotate(-90 %.1f %.1f)"`, x, y) }

// thinned returns the places of the labels to write, when each needs the room of so many cells.
// It takes round numbers where the axis counts by ones, or nearly.
func thinned(a report.GridAxis, cells float64) []int {
	step := int64(roundStep(max(cells, 1)))
	dense := a.Numeric() && report.Distance(slices.Min(a.Numbers), slices.Max(a.Numbers)) < uint64(len(a.Numbers)*5/4)
	var places []int
	for i := range a.Labels {
		n := int64(i)
		if dense {
			n = a.Numbers[i]
		}
		if n%step == 0 && (places == nil || float64(i-places[len(places)-1]) >= cells) {
			places = append(places, i)
		}
	}
	if places == nil {
		return []int{0}
	}
	return places
}
