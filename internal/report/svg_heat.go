package report

import (
	"fmt"
	"math"
	"slices"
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
func (c *canvas) heatMap(g grid) {
	c.heading(g.title, g.caption)
	faintest, fullest := g.shades()
	c.ramp(faintest.text, fullest.text)
	l := c.lattice(g.down, g.across, labelsAbove)
	c.openSeries(0)
	for y, line := range g.cells {
		for x, cell := range line {
			if cell.text != "" {
				attributes, _ := tint(cell.shade(faintest, fullest))
				seam := min(l.cellWidth, l.cellHeight, 12) / 12
				c.box(l.x(x), l.y(y), l.cellWidth-seam, l.cellHeight-seam, `class="cell" `+attributes)
			}
		}
	}
	c.add("</g>")
	figure := cellFigures(g, l, fullest)
	lines, columns := clipApart(g.down.labels, longestLabel), clipApart(g.across.labels, longestLabel)
	for y, line := range g.cells {
		for x, cell := range line {
			if cell.text == "" {
				continue
			}
			if _, attributes := tint(cell.shade(faintest, fullest)); l.holds(figure(cell)) {
				c.text(l.x(x)+l.cellWidth/2, l.y(y)+l.cellHeight/2+4, "middle", attributes, figure(cell))
			}
			where := g.down.name + " = " + lines[y] + ", " + g.across.name + " = " + columns[x]
			c.hover(l.x(x), l.y(y), l.cellWidth, l.cellHeight, where, []float64{cell.value}, where+": "+cell.detail)
		}
	}
}

// cellFigures returns what to write in a cell: its text, or a whole percentage if that is all that fits.
func cellFigures(g grid, l lattice, fullest gridCell) func(gridCell) string {
	crowded := slices.ContainsFunc(slices.Concat(g.cells...), func(cell gridCell) bool { return !l.holds(cell.text) })
	return func(cell gridCell) string {
		switch {
		case !crowded || !g.chances || fullest.value < 0.1 || cell.text == "0%":
			return cell.text
		case cell.text == "100%" && l.holds(cell.text):
			return cell.text
		case cell.text == "100%":
			return "100"
		case cell.value < 0.01:
			return "<1%"
		case cell.value > 0.99:
			return ">99%"
		}
		return fmt.Sprintf("%.0f%%", math.Round(100*cell.value))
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
func (c *canvas) lattice(down, across gridAxis, below bool) lattice {
	const gap, widestCell, tallestCell, tallestMap = 6, 110, 28, 440
	lines := clipApart(down.labels, int(0.35*c.width/glyphWidth))
	l := lattice{left: margin + float64(widest(lines))*glyphWidth + gap, cellHeight: min(tallestMap/float64(len(lines)), tallestCell)}
	if !down.numeric() {
		l.cellHeight = max(l.cellHeight, lineHeight)
	}
	height := l.cellHeight * float64(len(lines))
	nameBeside := pixels(down.name) <= height
	if nameBeside {
		l.left += lineHeight
	}
	l.cellWidth = min((c.width-margin-l.left)/float64(len(across.labels)), widestCell)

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
	for _, i := range down.thinned(lineHeight / l.cellHeight) {
		c.text(l.left-gap, l.y(i)+l.cellHeight/2+4, "end", faint, lines[i])
	}
	if nameBeside {
		x, y := margin+10, l.top+height/2
		c.text(x, y, "middle", `font-weight="bold"`+turned(x, y), down.name)
	} else {
		c.notes([]string{"Each line is a value of " + shorten(down.name) + "."})
	}
	return l
}

func (c *canvas) columnsName(l lattice, across gridAxis) {
	middle := (l.left + l.x(len(across.labels))) / 2
	c.height += lineHeight
	c.text(middle, c.height-4, "middle", `font-weight="bold"`, clip(across.name, int(2*min(middle, c.width-middle)/titleGlyph)))
}

// columnLabels writes numbers level, as many as have room. It turns words upright if they have none.
func (c *canvas) columnLabels(l lattice, across gridAxis, below bool) {
	const longest, gap = 20, 4
	labels := clipApart(across.labels, longest)
	width := float64(widest(labels))*glyphWidth + gap
	if across.numeric() || width <= l.cellWidth {
		c.height += lineHeight
		for _, i := range across.thinned(width / l.cellWidth) {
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
func (a gridAxis) thinned(cells float64) []int {
	var step int64
	for step = range roundNumbers(1) {
		if float64(step) >= cells {
			break
		}
	}
	dense := a.numeric() && distance(slices.Min(a.numbers), slices.Max(a.numbers)) < uint64(len(a.numbers)*5/4)
	var places []int
	for i := range a.labels {
		n := int64(i)
		if dense {
			n = a.numbers[i]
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
