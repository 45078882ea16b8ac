package report

import (
	"slices"

	"example.com/fluke/internal/lab/answer"
)

// chanceTable has a line for each question or, under a `for`, a line for each
// row and a group of columns for each question.
func chanceTable(s section) Table {
	var b builder[*answer.Result]
	if !s.hasRows() {
		results := s.results()
		b.add(results, keyField(s))
		b.add(results, chanceFields(false)...)
		t := b.table("")
		t.Notes = givenNotes(results)
		return t
	}
	var groups []Group
	b.add(s.questions[0], keyField(s))
	for _, rows := range s.questions {
		groups = append(groups, Group{label(rows[0]), b.add(rows, chanceFields(true)...)})
	}
	t := b.table(s.title())
	if len(groups) > 1 {
		t.Groups = groups
	}
	return t
}

func chanceFields(withKept bool) []resultField {
	fields := []resultField{
		textField("chance", DecimalKind, func(r *answer.Result) string { return percent(r, r.Yes(), fine) }),
		textField("95% interval", FigureKind, func(r *answer.Result) string { return chanceInterval(r, r.Yes()) }),
		textField("how often", WordsKind, func(r *answer.Result) string {
			if r.Check != nil {
				return "" // the comparison needs the room
			}
			return oneIn(r, r.Yes())
		}),
		textField("fraction", FigureKind, func(r *answer.Result) string { return fraction(r, r.Yes()) }),
		exactField("exact", func(r *answer.Result) string { return percent(r, r.Yes(), fine) }),
		verdictField(),
	}
	if withKept {
		fields = append(fields, keptField())
	}
	bar := func(r *answer.Result) Cell { return Cell{Bar: r.Yes().Float64()} }
	return append(fields, resultField{Column{Kind: BarKind, Absolute: true}, bar})
}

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
