package screen

import (
	"math"
	"slices"
	"strings"

	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/show"
)

const (
	gutter   = 2
	minBar   = 3
	minScale = len("0 100%")
	maxBar   = 40
)

// A sizedColumn is a column that has been measured.
type sizedColumn struct {
	report.Column
	index         int // in a row
	width         int
	before, after int // the widest text on each side of the point
}

func (p *page) table(t report.Table) {
	if t.Pairs {
		p.pairs(t)
	} else {
		p.pieces(t)
	}
	for _, note := range t.Notes {
		p.wrapped(note)
	}
}

// pieces writes t in as many pieces as it takes to fit the screen.
func (p *page) pieces(t report.Table) {
	columns := measure(t)
	key, rest, groups := columns[0], columns[1:], t.Groups
	for first := true; first || len(rest) > 0; first = false {
		p.block()
		if t.Title != "" {
			p.wrapped(t.Title)
		}
		var shown []report.Group
		span := fitting(key, rest)
		if len(groups) > 0 {
			shown, groups, span = splitGroups(groups, span)
		}
		piece := stretch(append([]sizedColumn{key}, rest[:span]...))
		if rest = rest[span:]; len(rest) == 1 && rest[0].isPicture() {
			rest = nil // not worth a piece of its own
		}
		p.groupNames(piece, shown)
		p.row(piece, sizedColumn.heading)
		for cells := range t.Rows {
			if !slices.ContainsFunc(piece[1:], func(s sizedColumn) bool { return cells[s.index].Text != "" }) {
				continue // the line belongs to another piece
			}
			if text := cells[0].Text; show.Width(text) > piece[0].width {
				p.wrapped(text)
				cells = append([]report.Cell{{}}, cells[1:]...)
			}
			p.row(piece, func(s sizedColumn) (string, int, int) { return s.draw(cells[s.index]) })
		}
	}
}

func (p *page) pairs(t report.Table) {
	p.block()
	p.wrapped(t.Title)
	for cells := range t.Rows {
		for i, line := range show.Wrap(cells[0].Text+": "+cells[1].Text, screenWidth-2*gutter) {
			p.line(spaces(gutter*min(i+1, 2)) + line)
		}
	}
}

func measure(t report.Table) []sizedColumn {
	columns := make([]sizedColumn, len(t.Columns))
	for i, c := range t.Columns {
		columns[i] = sizedColumn{Column: c, index: i, width: show.Width(c.Name)}
	}
	for cells := range t.Rows {
		for i, cell := range cells {
			s := &columns[i]
			s.width = max(s.width, show.Width(cell.Text), len(cell.Shape))
			if s.Kind == report.DecimalKind {
				point := pointOf(cell.Text)
				s.before, s.after = max(s.before, point), max(s.after, len(cell.Text)-point)
				s.width = max(s.width, s.before+s.after)
			}
		}
	}
	return columns
}

// pointOf returns where a figure's decimal point is or would be.
func pointOf(figure string) int { return strings.IndexAny(figure+".", ".e%") }

func (s sizedColumn) isPicture() bool { return s.Kind == report.BarKind || s.Kind == report.ShapeKind }

// least is the fewest columns of the screen that s can do with.
func (s sizedColumn) least() int {
	switch {
	case s.Absolute:
		return minScale
	case s.Kind == report.BarKind:
		return minBar
	case s.Kind == report.LabelKind:
		return min(s.width, report.MinLabel)
	}
	return s.width
}

// fitting returns how many columns fit the screen beside the key: at least one, if there is one.
func fitting(key sizedColumn, columns []sizedColumn) int {
	used := key.least()
	for i, s := range columns {
		if used += gutter + s.least(); used > screenWidth && i > 0 {
			return i
		}
	}
	return len(columns)
}

// splitGroups takes the whole groups within so many columns or, if there is none, part of the first.
func splitGroups(groups []report.Group, columns int) (taken, left []report.Group, span int) {
	n := 0
	for ; n < len(groups) && span+groups[n].Span <= columns; n++ {
		span += groups[n].Span
	}
	if n > 0 {
		return groups[:n], groups[n:], span
	}
	left = slices.Clone(groups)
	left[0].Span -= columns
	return []report.Group{{Name: groups[0].Name, Span: columns}}, left, columns
}

// stretch gives the room that is left first to the labels and then to the bars.
func stretch(columns []sizedColumn) []sizedColumn {
	spare, bars := screenWidth+gutter, 0
	for _, s := range columns {
		spare -= gutter + s.least()
		if s.Kind == report.BarKind {
			bars++
		}
	}
	spare = max(spare, 0)
	for i := range columns {
		switch s := &columns[i]; s.Kind {
		case report.LabelKind:
			extra := min(s.width-s.least(), spare)
			s.width, spare = s.least()+extra, spare-extra
		case report.BarKind:
			s.width = min(s.least()+spare/bars, maxBar)
		case report.WordsKind, report.FigureKind, report.DecimalKind, report.ShapeKind:
		}
	}
	return columns
}

// groupNames writes each name over its columns, wrapped to their width.
func (p *page) groupNames(columns []sizedColumn, groups []report.Group) {
	var lines []string
	start, columns := columns[0].width+gutter, columns[1:]
	for _, g := range groups {
		width := -gutter
		for _, s := range columns[:g.Span] {
			width += gutter + s.width
		}
		for i, part := range show.Wrap(g.Name, width) {
			if i == len(lines) {
				lines = append(lines, "")
			}
			lines[i] += spaces(start-show.Width(lines[i])) + part
		}
		start, columns = start+width+gutter, columns[g.Span:]
	}
	for _, line := range lines {
		p.line(line)
	}
}

// row writes a line of cells, one for each column.
func (p *page) row(columns []sizedColumn, cell func(sizedColumn) (text string, before, after int)) {
	owed := 0 // spaces, which wait for more text so that no line ends in them
	for _, s := range columns {
		text, before, after := cell(s)
		if owed += before; text != "" {
			_, _ = p.WriteString(spaces(owed))
			_, _ = p.WriteString(text)
			owed = 0
		}
		owed += after + gutter
	}
	p.line("")
}

func (s sizedColumn) heading() (text string, before, after int) {
	if s.Absolute {
		return "0" + spaces(s.width-len("0100%")) + "100%", 0, 0
	}
	return s.align(show.Clip(s.Name, s.width))
}

// draw returns a cell's text, and the spaces on each side that make it as wide as the column.
func (s sizedColumn) draw(cell report.Cell) (text string, before, after int) {
	switch s.Kind {
	case report.BarKind:
		text = bar(cell.Bar, s.width)
		return text, 0, s.width - len(text)/len("█")
	case report.ShapeKind:
		return s.align(strings.TrimRight(sparkline(cell.Shape), " "))
	case report.DecimalKind:
		after = s.after - len(cell.Text) + pointOf(cell.Text)
		return cell.Text, s.width - len(cell.Text) - after, after
	case report.LabelKind, report.WordsKind, report.FigureKind:
		return s.align(cell.Text)
	}
	panic("screen: unknown kind of column " + s.Kind)
}

func (s sizedColumn) align(text string) (_ string, before, after int) {
	padding := max(s.width-show.Width(text), 0)
	if s.Kind == report.FigureKind || s.Kind == report.DecimalKind {
		return text, padding, 0
	}
	return text, 0, padding
}

// bar draws a share of the width, to an eighth of a column.
func bar(share float64, width int) string {
	eighths := int(math.Round(share * float64(8*width)))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

func sparkline(heights []float64) string {
	var line strings.Builder
	for _, height := range heights {
		line.WriteRune([]rune(" ▁▂▃▄▅▆▇█")[int(math.Ceil(8*height-0.1))])
	}
	return line.String()
}
