package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/syntax"
	"example.com/fluke/internal/printable"
)

// Text writes the answers for a terminal: the readings, the tables and the notes.
func Text(w io.Writer, a *answer.Answers, o Options) error {
	p := newPage(w)
	p.paragraphs(a.Readings)
	for _, t := range Tables(a, o) {
		p.table(t)
	}
	p.paragraphs(Notes(a))
	return p.Flush()
}

// Fault shows an error: the place and the message, the line with
// carets under the cause, and the hint. Neither message nor hint is wrapped, so
// that the one can be searched for and the other copied.
func Fault(e *syntax.Error) string {
	text := printable.Line(e.Error())
	if excerpt, carets := e.Excerpt(); excerpt != "" {
		text += "\n    " + excerpt + "\n    " + carets
	}
	if e.Hint != "" {
		text += "\n" + printable.Lines(e.Hint)
	}
	return text
}

// Yahtzee writes a simulation of [lab.Yahtzee] in the words of the classroom exercise.
func Yahtzee(w io.Writer, a *answer.Answers) error {
	p := newPage(w)
	p.line(fmt.Sprintf("Number of Rolls: %d", a.Done))
	p.line("---------------------")
	for i, name := range []string{"Low Rolls", "Three of a Kinds", "Large Straights"} {
		r := a.Results[i]
		count := r.Yes().Num.Uint64()
		p.block()
		p.line(fmt.Sprintf("Number of %s: %d", name, count))
		p.line(fmt.Sprintf("Percent: %.2f%%", float64(count)*100/float64(a.Done)))
		switch {
		case r.Check != nil:
			p.wrapped("Exact: " + yesInFull(r.Check.Exact) + "; the difference is " + verdict(r))
		case a.Compared:
			p.line("Exact: would take too long to work out")
		}
	}
	if a.Partial {
		p.paragraphs([]string{fmt.Sprintf("These counts are partial: stopped after %d of %d rolls.", a.Done, a.Trials)})
	}
	return p.Flush()
}

const (
	gutter   = 2
	minBar   = 3
	minScale = len("0 100%")
	maxBar   = 40
	minLabel = 16 // longer labels may have to stand on a line of their own
)

// A sizedColumn is a column that has been measured.
type sizedColumn struct {
	Column
	index         int // in a row
	width         int
	before, after int // the widest text on each side of the point
}

// table writes t, in as many pieces as it takes to fit the screen.
func (p *page) table(t Table) {
	if t.Pairs {
		p.pairs(t)
		return
	}
	slots := measure(t)
	key, rest, groups := slots[0], slots[1:], t.Groups
	for first := true; first || len(rest) > 0; first = false {
		p.block()
		if t.Title != "" {
			p.wrapped(t.Title)
		}
		var shown []Group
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
			if text := cells[0].Text; textWidth(text) > piece[0].width {
				p.wrapped(text)
				cells = append([]Cell{{}}, cells[1:]...)
			}
			p.row(piece, func(s sizedColumn) (string, int, int) { return s.draw(cells[s.index]) })
		}
	}
	for _, note := range t.Notes {
		p.wrapped(note)
	}
}

func (p *page) pairs(t Table) {
	p.block()
	p.wrapped(t.Title)
	for cells := range t.Rows {
		for i, line := range wrap(cells[0].Text+": "+cells[1].Text, screenWidth-2*gutter) {
			p.line(spaces(gutter*min(i+1, 2)) + line)
		}
	}
	for _, note := range t.Notes {
		p.wrapped(note)
	}
}

func measure(t Table) []sizedColumn {
	slots := make([]sizedColumn, len(t.Columns))
	for i, c := range t.Columns {
		slots[i] = sizedColumn{Column: c, index: i, width: textWidth(c.Name)}
	}
	for cells := range t.Rows {
		for i, cell := range cells {
			s := &slots[i]
			s.width = max(s.width, textWidth(cell.Text), len(cell.Shape))
			if s.Kind == DecimalKind {
				point := pointOf(cell.Text)
				s.before, s.after = max(s.before, point), max(s.after, len(cell.Text)-point)
				s.width = max(s.width, s.before+s.after)
			}
		}
	}
	return slots
}

// pointOf returns where a figure's decimal point is or would be.
func pointOf(figure string) int {
	for i := range len(figure) {
		if c := figure[i]; c == '.' || c == 'e' || c == '%' {
			return i
		}
	}
	return len(figure)
}

func (s sizedColumn) isPicture() bool { return s.Kind == BarKind || s.Kind == ShapeKind }

// least is the fewest columns of the screen that s can do with.
func (s sizedColumn) least() int {
	switch {
	case s.Absolute:
		return minScale
	case s.Kind == BarKind:
		return minBar
	case s.Kind == LabelKind:
		return min(s.width, minLabel)
	}
	return s.width
}

// fitting returns how many slots fit the screen beside the key: at least one, if there is one.
func fitting(key sizedColumn, slots []sizedColumn) int {
	used := key.least()
	for i, s := range slots {
		if used += gutter + s.least(); used > screenWidth && i > 0 {
			return i
		}
	}
	return len(slots)
}

// splitGroups takes the whole groups within so many columns or, if there is none, part of the first.
func splitGroups(groups []Group, columns int) (taken, left []Group, span int) {
	n := 0
	for ; n < len(groups) && span+groups[n].Span <= columns; n++ {
		span += groups[n].Span
	}
	if n > 0 {
		return groups[:n], groups[n:], span
	}
	left = slices.Clone(groups)
	left[0].Span -= columns
	return []Group{{groups[0].Name, columns}}, left, columns
}

// stretch gives the room that is left first to the labels and then to the bars.
func stretch(slots []sizedColumn) []sizedColumn {
	spare, bars := screenWidth+gutter, 0
	for _, s := range slots {
		spare -= gutter + s.least()
		if s.Kind == BarKind {
			bars++
		}
	}
	spare = max(spare, 0)
	for i := range slots {
		switch s := &slots[i]; s.Kind {
		case LabelKind:
			extra := min(s.width-s.least(), spare)
			s.width, spare = s.least()+extra, spare-extra
		case BarKind:
			s.width = min(s.least()+spare/bars, maxBar)
		case WordsKind, FigureKind, DecimalKind, ShapeKind:
		}
	}
	return slots
}

// groupNames writes each name over its columns, wrapped to their width.
func (p *page) groupNames(slots []sizedColumn, groups []Group) {
	var lines []string
	start, slots := slots[0].width+gutter, slots[1:]
	for _, g := range groups {
		width := -gutter
		for _, s := range slots[:g.Span] {
			width += gutter + s.width
		}
		for i, part := range wrap(g.Name, width) {
			if i == len(lines) {
				lines = append(lines, "")
			}
			lines[i] += spaces(start-textWidth(lines[i])) + part
		}
		start, slots = start+width+gutter, slots[g.Span:]
	}
	for _, line := range lines {
		p.line(line)
	}
}

// row writes a line of cells, one for each column.
func (p *page) row(slots []sizedColumn, cell func(sizedColumn) (text string, before, after int)) {
	owed := 0 // spaces, which wait for more text so that no line ends in them
	for _, s := range slots {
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
	return s.align(clip(s.Name, s.width))
}

// draw returns a cell's text, and the spaces on each side that make it as wide as the column.
func (s sizedColumn) draw(cell Cell) (text string, before, after int) {
	switch s.Kind {
	case BarKind:
		text = bar(cell.Bar, s.width)
		return text, 0, s.width - len(text)/len("█")
	case ShapeKind:
		return s.align(strings.TrimRight(sparkline(cell.Shape), " "))
	case DecimalKind:
		after = s.after - len(cell.Text) + pointOf(cell.Text)
		return cell.Text, s.width - len(cell.Text) - after, after
	case LabelKind, WordsKind, FigureKind:
		return s.align(cell.Text)
	}
	panic("report: unknown kind of column " + s.Kind)
}

func (s sizedColumn) align(text string) (_ string, before, after int) {
	padding := max(s.width-textWidth(text), 0)
	if s.Kind == FigureKind || s.Kind == DecimalKind {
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
