package report

import (
	"slices"

	"example.com/fluke/internal/lab/answer"
)

// table lays the grid out, with its totals if it has them.
func (g grid) table() Table {
	const longestName = 24
	t := Table{Title: g.title, Columns: []Column{{Name: clip(g.down.name, minLabel), Kind: LabelKind}}}
	if g.down.numeric() {
		t.Columns[0].Kind = FigureKind
	}
	if !g.chances {
		t.Title = joinTitle(t.Title, "mean")
	}
	for _, name := range clipApart(g.across.labels, longestName) {
		t.Columns = append(t.Columns, Column{Name: name, Kind: DecimalKind})
	}

	var rows [][]Cell
	faintest, fullest := g.shades()
	for y, line := range g.cells {
		cells := each(line, func(c gridCell) Cell { return Cell{Text: c.text, Shade: c.shade(faintest, fullest)} })
		rows = append(rows, slices.Insert(cells, 0, Cell{Text: g.down.labels[y]}))
	}
	if g.lineTotals != nil {
		t.Columns = append(t.Columns, Column{Name: "total", Kind: DecimalKind})
		for y, total := range g.lineTotals {
			rows[y] = append(rows[y], Cell{Text: total})
		}
		rows = append(rows, each(slices.Concat([]string{"total"}, g.columnTotals, []string{"100%"}), textCell))
	}
	t.Groups, t.Rows = []Group{{g.across.name, len(t.Columns) - 1}}, slices.Values(rows)
	return t
}

func textCell(text string) Cell { return Cell{Text: text} }

// rowsGridTables shows a chance or a mean under two `for`s as a grid. The tables with a line
// for each row follow if they are asked for, or hold what a grid cannot.
func rowsGridTables(s section, o Options, long func() []Table) []Table {
	rows, t := s.questions[0], rowsGrid(s).table()
	if o.All || slices.ContainsFunc(rows, saysMoreThanGrid) || s.form == answer.Distribution && len(rows) <= maxSeries {
		return append([]Table{t}, long()...)
	}
	if s.form == answer.Distribution {
		t.Notes = []string{fewRowsNote(o)}
	}
	if s.form == answer.MeanOnly {
		t.Notes = []string{meanOnlyNote(s.results()[0])}
	}
	return []Table{t}
}

// saysMoreThanGrid reports whether r has what a grid has no room for: a verdict, or a given's share.
func saysMoreThanGrid(r *answer.Result) bool { return r.Check != nil || r.Given != nil }
