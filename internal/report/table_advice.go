package report

import (
	"slices"
	"strings"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/printable"
	"example.com/fluke/internal/report/show"
)

// adviceTables says how to play, in a table for each choice.
func adviceTables(plays []answer.Play, o Options) []Table {
	shown, note := ShownCounsels(plays, o)
	tables := show.Each(shown, func(c Counsel) Table {
		var t Table
		switch {
		case c.Ranking != nil:
			t = rankingTable(c, o)
		case c.Grid != nil && c.needsGrid():
			t = mapTable(c)
		default:
			t = pairsTable(c.ShortTable())
		}
		t.Advice, t.Notes = true, append(t.Notes, c.Notes(o)...)
		return t
	})
	if note != "" {
		last := &tables[len(tables)-1]
		last.Notes = append(last.Notes, note)
	}
	return tables
}

// pairsTable has a line for each case, which says what to choose.
func pairsTable(title string, lines []RuleLine) Table {
	return Table{
		Title:   title,
		Columns: []Column{{Name: "when", Kind: LabelKind}, {Name: "choose", Kind: LabelKind}},
		Rows:    slices.Values(show.Each(lines, func(line RuleLine) []Cell { return []Cell{{Text: line.When}, {Text: line.Take}} })),
		Pairs:   true,
	}
}

// A band is neighbouring lines of a map that agree wherever both have a situation.
type band struct {
	span  advice.Span
	cells []int
}

// mergedLines merges the lines that run across a map, or those that run down it.
func mergedLines(m *advice.Map, down bool) (bands []band) {
	lines, places := m.Y, m.X
	if down {
		lines, places = places, lines
	}
	for i, value := range lines.Values {
		line, agrees := band{span: advice.Span{First: value, Last: value}}, len(bands) > 0 && value.IsNumber()
		for j := range places.Values {
			y, x := i, j
			if down {
				y, x = j, i
			}
			cell := m.Cells[y][x]
			line.cells = append(line.cells, cell)
			agrees = agrees && (cell < 0 || bands[len(bands)-1].cells[j] < 0 || cell == bands[len(bands)-1].cells[j])
		}
		switch {
		case slices.Max(line.cells) < 0:
		case agrees:
			last := &bands[len(bands)-1]
			for j, cell := range line.cells {
				last.cells[j] = max(last.cells[j], cell)
			}
			last.span.Last = value
		default:
			bands = append(bands, line)
		}
	}
	return bands
}

// mapTable shows every situation of a map: a cell for each where that fits, and otherwise the stretches of each line.
func mapTable(c Counsel) Table {
	const widest = 68
	m, t := c.Grid, Table{Title: c.Title()}
	var rows [][]Cell
	options, lines := show.Each(m.Options, show.OptionName), mergedLines(m, false)
	if width := len(slices.MaxFunc(options, func(a, b string) int { return len(a) - len(b) })); len(lines)*(width+2) <= widest {
		t.Columns, t.Groups = []Column{{Name: printable.Line(m.X.Name), Kind: LabelKind}}, []Group{{printable.Line(m.Y.Name), len(lines)}}
		merged := &advice.Map{X: m.X}
		for _, b := range lines {
			t.Columns = append(t.Columns, Column{Name: printable.Line(b.span.String()), Kind: WordsKind})
			merged.Y.Values, merged.Cells = append(merged.Y.Values, b.span.First), append(merged.Cells, b.cells)
		}
		for _, b := range mergedLines(merged, true) {
			row := []Cell{{Text: printable.Line(b.span.String())}}
			for _, option := range b.cells {
				if row = append(row, Cell{}); option >= 0 {
					row[len(row)-1] = Cell{Text: options[option], Shade: float64(option) / float64(2*len(options))}
				}
			}
			rows = append(rows, row)
		}
		t.Rows = slices.Values(rows)
		return t
	}
	across, down := stretches(lines, m.Y, m.X, options), stretches(mergedLines(m, true), m.X, m.Y, options)
	if longestLine(down) < longestLine(across) {
		return pairsTable(t.Title, down)
	}
	return pairsTable(t.Title, across)
}

// stretches words each band, as in "score 0..2" and "pot 0..18 roll, 19..99 hold".
func stretches(bands []band, lines, places advice.Axis, options []string) (rows []RuleLine) {
	for _, b := range bands {
		var runs []string
		first := slices.IndexFunc(b.cells, func(option int) bool { return option >= 0 })
		for first < len(b.cells) {
			last, next := first, first+1
			for ; next < len(b.cells) && (b.cells[next] < 0 || b.cells[next] == b.cells[first] && places.Values[0].IsNumber()); next++ {
				if b.cells[next] >= 0 {
					last = next
				}
			}
			runs = append(runs, advice.Span{First: places.Values[first], Last: places.Values[last]}.String()+" "+options[b.cells[first]])
			first = next
		}
		rows = append(rows, RuleLine{printable.Line(lines.Name + " " + b.span.String()), printable.Line(places.Name + " " + strings.Join(runs, ", "))})
	}
	return rows
}

func longestLine(lines []RuleLine) int {
	return slices.Max(show.Each(lines, func(line RuleLine) int { return len(line.Take) }))
}

func rankingTable(c Counsel, o Options) Table {
	// Above the rules for all situations, the best few options are enough.
	const mostOpening = 8
	var notes []string
	if all := len(c.Ranking); c.Opening != nil && !o.All && all > mostOpening {
		c.Ranking, notes = c.Ranking[:mostOpening], []string{"These are the best " + show.Whole(mostOpening) + " of " + show.Counted(all, "option") + "."}
	}
	var b builder
	b.add(Column{Name: "choose", Kind: LabelKind}, show.Each(c.Ranking, func(o advice.Option) Cell { return Cell{Text: show.OptionName(o.Take), Best: o.Best} }))
	b.addTexts(c.Measure(), DecimalKind, show.Each(c.Ranking, func(o advice.Option) string { figure, _ := c.Worth(o); return figure }))
	b.addTexts("fraction", FigureKind, show.Each(c.Ranking, func(o advice.Option) string { _, short := c.Worth(o); return short }))
	if c.Mixed {
		b.addTexts("how often", FigureKind, show.Each(c.Ranking, HowOften))
		b.add(Column{Kind: BarKind}, show.Each(c.Ranking, func(o advice.Option) Cell { return Cell{Bar: o.Share.Chance} }))
	} else {
		b.addTexts("", WordsKind, show.Each(c.Ranking, Remark))
		b.addBars(show.Each(c.Ranking, BarLength))
	}
	return b.table(c.Title(), notes...)
}
