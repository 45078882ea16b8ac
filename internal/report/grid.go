package report

import (
	"math"
	"math/big"

	"example.com/fluke/internal/lab/answer"
)

// A grid is figures by two names. It is shown as a table, and drawn as a heat map.
type grid struct {
	title, caption string
	down, across   gridAxis
	cells          [][]gridCell // by line, then by column
	chances        bool         // the figures are chances, and not means

	// The chance of each line and of each column, where the cells are the outcomes of one question.
	lineTotals, columnTotals []string
}

// A gridCell is blank where there is no figure.
type gridCell struct {
	value        float64
	text, detail string
}

// A gridAxis labels the lines or the columns of a grid.
type gridAxis struct {
	name    string
	labels  []string
	numbers []int64 // if the labels are numbers or ranges, so that a chart may leave some out: the first value of each
}

func newGridAxis(name string, items []answer.Item) gridAxis {
	a := gridAxis{name: name, labels: each(items, itemName)}
	if items[0].Kind.IsNumber() {
		a.numbers = each(items, func(item answer.Item) int64 { return item.N })
	}
	return a
}

func (a gridAxis) numeric() bool { return a.numbers != nil }

func newGrid(title, caption string, down, across gridAxis) grid {
	g := grid{title: title, caption: caption, down: down, across: across, cells: make([][]gridCell, len(down.labels))}
	for y := range g.cells {
		g.cells[y] = make([]gridCell, len(across.labels))
	}
	return g
}

// rowsGrid has the chance or the mean of a question under two `for`s.
func rowsGrid(s section) grid {
	down, across := s.axes[0], s.axes[1]
	g := newGrid(s.title(), "Mean", newGridAxis(down.Name, down.Values), newGridAxis(across.Name, across.Values))
	if g.chances = s.form == answer.Chance; g.chances {
		g.caption = "Chance"
	}
	g.caption += " for each " + down.Name + " and " + across.Name
	for i, r := range s.questions[0] {
		cell := &g.cells[i/len(across.Values)][i%len(across.Values)]
		switch {
		case g.chances:
			*cell = gridCell{r.Yes().Float64(), percent(r, r.Yes(), coarse), chanceInFull(r, r.Yes())}
		case r.UnknownMean:
			*cell = gridCell{math.NaN(), mean(r), "mean " + mean(r)}
		default:
			*cell = gridCell{r.Mean.Float64(), mean(r), "mean " + meanInFull(r)}
		}
	}
	return g
}

// categoriesGrid has a line for each row of a question, and a column for each category.
func categoriesGrid(s section, categories []answer.Category) grid {
	rows := s.questions[0]
	down := gridAxis{name: s.rowsName(), labels: each(rows, func(r *answer.Result) string { return rowValues(r.Row) })}
	if !s.isGrid() {
		down = newGridAxis(s.axes[0].Name, s.axes[0].Values[:len(rows)])
	}
	across := gridAxis{name: categoriesName(rows[0])}
	across.labels = each(categories, func(c answer.Category) string { return categoryName(rows[0], c) })

	g := newGrid(s.title(), "Chance of each outcome, for each "+s.rowsName(), down, across)
	g.chances = true
	for y, r := range rows {
		for x, c := range categories {
			g.cells[y][x] = chanceCell(r, r.ChanceOf(c))
		}
	}
	return g
}

func chanceCell(r *answer.Result, chance answer.Fraction) gridCell {
	return gridCell{chance.Float64(), percent(r, chance, coarse), chanceInFull(r, chance)}
}

// pairGrid has the chances of a combination of two parts. It reports false if r is no such thing or
// would make too large a grid. With merge, neighbouring numbers may share a line or a column.
func pairGrid(r *answer.Result, merge bool) (_ grid, ok bool) {
	const mostColumns = 20
	if !isPair(r) {
		return grid{}, false
	}
	lines, columns := screenLines, mostColumns
	if !merge {
		lines, columns = len(r.Categories), len(r.Categories)
	}
	down, lineOf := bands(r, 0, lines)
	across, columnOf := bands(r, 1, columns)
	if max(len(down.labels), len(across.labels)) > mostCategories {
		return grid{}, false
	}

	type place struct{ y, x int }
	const total = -1
	weights := map[place]*big.Int{}
	for i, c := range r.Categories {
		y, x := lineOf[c[0]], columnOf[c[1]]
		for _, at := range []place{{y, x}, {y, total}, {total, x}} {
			if weights[at] == nil {
				weights[at] = new(big.Int)
			}
			weights[at].Add(weights[at], r.Chance(i).Num)
		}
	}
	g := newGrid(fullLabel(r), "Chance of each combination", down, across)
	g.chances, g.lineTotals, g.columnTotals = true, make([]string, len(down.labels)), make([]string, len(across.labels))
	for at, weight := range weights {
		cell := chanceCell(r, answer.Fraction{Num: weight, Den: r.Chance(0).Den})
		switch {
		case at.x == total:
			g.lineTotals[at.y] = cell.text
		case at.y == total:
			g.columnTotals[at.x] = cell.text
		default:
			g.cells[at.y][at.x] = cell
		}
	}
	return g, true
}

// shades returns the cells that stand for no tint and for a full one. The scale of chances starts at 0.
func (g grid) shades() (faintest, fullest gridCell) {
	if g.chances {
		faintest.text = "0%"
	}
	for _, line := range g.cells {
		for _, cell := range line {
			if cell.shaded() && (faintest.text == "" || cell.value < faintest.value) {
				faintest = cell
			}
			if cell.shaded() && (fullest.text == "" || cell.value > fullest.value) {
				fullest = cell
			}
		}
	}
	return faintest, fullest
}

// shaded reports whether the cell has a figure, and it is known.
func (c gridCell) shaded() bool { return c.text != "" && !math.IsNaN(c.value) }

// shade returns the cell's tint, from 0 to 1.
func (c gridCell) shade(faintest, fullest gridCell) float64 {
	if !c.shaded() || fullest.value == faintest.value {
		return 0
	}
	return (c.value - faintest.value) / (fullest.value - faintest.value)
}
