package report

import (
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/report/show"
)

// A Grid is figures by two names. It is shown as a table, and drawn as a heat map.
type Grid struct {
	Title, Caption string
	Down, Across   GridAxis
	Cells          [][]GridCell // by line, then by column
	Chances        bool         // the figures are chances, and not means

	// The chance of each line and of each column, where the cells are the outcomes of one question.
	lineTotals, columnTotals []string
}

// A GridCell is blank where there is no figure.
type GridCell struct {
	Value        float64
	Text, Detail string
}

// A GridAxis labels the lines or the columns of a grid.
type GridAxis struct {
	Name    string
	Labels  []string
	Numbers []int64 // if the labels are numbers or ranges, so that a chart may leave some out: the first value of each
}

func newGridAxis(name string, items []answer.Item) GridAxis {
	a := GridAxis{Name: name, Labels: show.Each(items, show.ItemName)}
	if items[0].Kind.IsNumber() {
		a.Numbers = show.Each(items, func(item answer.Item) int64 { return item.N })
	}
	return a
}

// Numeric reports whether the labels are numbers or ranges.
func (a GridAxis) Numeric() bool { return a.Numbers != nil }

func newGrid(title, caption string, down, across GridAxis) Grid {
	g := Grid{Title: title, Caption: caption, Down: down, Across: across, Cells: make([][]GridCell, len(down.Labels))}
	for y := range g.Cells {
		g.Cells[y] = make([]GridCell, len(across.Labels))
	}
	return g
}

// RowsGrid has the chance or the mean of a question under two `for`s.
func RowsGrid(s Section) Grid {
	down, across := s.Axes[0], s.Axes[1]
	g := newGrid(s.Title(), "Mean", newGridAxis(down.Name, down.Values), newGridAxis(across.Name, across.Values))
	if g.Chances = s.Form == answer.Chance; g.Chances {
		g.Caption = "Chance"
	}
	g.Caption += " for each " + down.Name + " and " + across.Name
	for i, r := range s.Questions[0] {
		cell := &g.Cells[i/len(across.Values)][i%len(across.Values)]
		switch {
		case g.Chances:
			*cell = GridCell{r.Yes().Float64(), show.Percent(r, r.Yes(), show.Coarse), show.ChanceInFull(r, r.Yes())}
		case r.UnknownMean:
			*cell = GridCell{math.NaN(), show.Mean(r), "mean " + show.Mean(r)}
		default:
			*cell = GridCell{r.Mean.Float64(), show.Mean(r), "mean " + show.MeanInFull(r)}
		}
	}
	return g
}

// CategoriesGrid has a line for each row of a question, and a column for each category, if those are few
// enough to be the columns of one table or the curves of one chart. Pairs keep a grid for each row instead.
func CategoriesGrid(s Section) (_ Grid, few bool) {
	rows := s.Questions[0]
	if !s.HasRows() || slices.ContainsFunc(rows, func(r *answer.Result) bool { return len(r.Categories) > MaxSeries }) {
		return Grid{}, false
	}
	categories := answer.Union(rows...)
	if len(categories) > MaxSeries || isPair(rows[0]) && len(rows) <= maxAbreast {
		return Grid{}, false
	}
	down := GridAxis{Name: s.RowsName(), Labels: show.Each(rows, func(r *answer.Result) string { return show.RowValues(r.Row) })}
	if !s.IsGrid() {
		down = newGridAxis(s.Axes[0].Name, s.Axes[0].Values[:len(rows)])
	}
	across := GridAxis{Name: show.CategoriesName(rows[0])}
	across.Labels = show.Each(categories, func(c answer.Category) string { return show.CategoryName(rows[0], c) })

	g := newGrid(s.Title(), "Chance of each outcome, for each "+s.RowsName(), down, across)
	g.Chances = true
	for y, r := range rows {
		for x, c := range categories {
			g.Cells[y][x] = chanceCell(r, r.ChanceOf(c))
		}
	}
	return g, true
}

func chanceCell(r *answer.Result, chance answer.Fraction) GridCell {
	return GridCell{chance.Float64(), show.Percent(r, chance, show.Coarse), show.ChanceInFull(r, chance)}
}

// PairGrid has the chances of a combination of two parts. It reports false if r is no such thing or
// would make too large a grid. With merge, neighbouring numbers may share a line or a column.
func PairGrid(r *answer.Result, merge bool) (_ Grid, ok bool) {
	const mostColumns = 20
	if !isPair(r) {
		return Grid{}, false
	}
	lines, columns := show.ScreenLines, mostColumns
	if !merge {
		lines, columns = len(r.Categories), len(r.Categories)
	}
	down, lineOf := bands(r, 0, lines)
	across, columnOf := bands(r, 1, columns)
	if max(len(down.Labels), len(across.Labels)) > mostCategories {
		return Grid{}, false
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
	g := newGrid(show.FullLabel(r), "Chance of each combination", down, across)
	g.Chances, g.lineTotals, g.columnTotals = true, make([]string, len(down.Labels)), make([]string, len(across.Labels))
	for at, weight := range weights {
		cell := chanceCell(r, answer.Fraction{Num: weight, Den: r.Chance(0).Den})
		switch {
		case at.x == total:
			g.lineTotals[at.y] = cell.Text
		case at.y == total:
			g.columnTotals[at.x] = cell.Text
		default:
			g.Cells[at.y][at.x] = cell
		}
	}
	return g, true
}

// Shades returns the cells that stand for no tint and for a full one. The scale of chances starts at 0.
func (g Grid) Shades() (faintest, fullest GridCell) {
	if g.Chances {
		faintest.Text = "0%"
	}
	for _, line := range g.Cells {
		for _, cell := range line {
			if cell.shaded() && (faintest.Text == "" || cell.Value < faintest.Value) {
				faintest = cell
			}
			if cell.shaded() && (fullest.Text == "" || cell.Value > fullest.Value) {
				fullest = cell
			}
		}
	}
	return faintest, fullest
}

// shaded reports whether the cell has a figure, and it is known.
func (c GridCell) shaded() bool { return c.Text != "" && !math.IsNaN(c.Value) }

// Shade returns the cell's tint, from 0 to 1.
func (c GridCell) Shade(faintest, fullest GridCell) float64 {
	if !c.shaded() || fullest.Value == faintest.Value {
		return 0
	}
	return (c.Value - faintest.Value) / (fullest.Value - faintest.Value)
}

// An Outcome is one category of a result, or all those that are left out.
type Outcome struct {
	Name   string
	Chance answer.Fraction
	exact  answer.Fraction // if the result was compared
	Rest   bool            // it gets no bar, which would dwarf the others
}

func (o Outcome) length() float64 {
	if o.Rest {
		return 0
	}
	return o.Chance.Float64()
}

// mostCategories may be listed in full, as the 52 cards are. Of more, only the likeliest are.
const mostCategories = 2 * show.ScreenLines

// OutcomesOf lists the categories of r in order. If they are too many and not all are
// wanted, it lists the likeliest and then the rest as one.
func OutcomesOf(r *answer.Result, all bool) []Outcome {
	places := make([]int, len(r.Categories))
	for i := range places {
		places[i] = i
	}
	cut := !all && len(places) > mostCategories
	if cut {
		slices.SortStableFunc(places, func(i, k int) int { return r.Chance(k).Num.Cmp(r.Chance(i).Num) })
		places = places[:show.ScreenLines-1]
	}
	truth := TruthOf(r)
	outcomes := show.Each(places, func(i int) Outcome {
		return Outcome{show.CategoryName(r, r.Categories[i]), r.Chance(i), truth.ChanceOf(r.Categories[i]), false}
	})
	if !cut {
		return outcomes
	}
	rest := Outcome{
		Name:   show.Counted(len(r.Categories)-len(places), "other"),
		Rest:   true,
		Chance: sum(show.Each(outcomes, func(o Outcome) answer.Fraction { return o.Chance })).Rest(),
		exact:  sum(show.Each(outcomes, func(o Outcome) answer.Fraction { return o.exact })).Rest(),
	}
	return append(outcomes, rest)
}

// sum adds chances of one result, which share a denominator.
func sum(chances []answer.Fraction) answer.Fraction {
	total := new(big.Int)
	for _, chance := range chances {
		total.Add(total, chance.Num)
	}
	return answer.Fraction{Num: total, Den: chances[0].Den}
}

func isPair(r *answer.Result) bool { return len(r.Spelling.Parts) == 2 }

// bands cuts the values that one part of r's combinations takes into the lines or columns of
// a grid, and returns the line of each value. Numbers beyond the limit share lines of a round width.
func bands(r *answer.Result, part, limit int) (scale GridAxis, place map[int64]int) {
	values := show.Each(r.Categories, func(c answer.Category) int64 { return c[part] })
	slices.Sort(values)
	values = slices.Compact(values)
	items := show.Each(values, func(v int64) answer.Item { return r.Spelling.Item(part, v) })

	scale, place = newGridAxis(show.PartName(r.Spelling.Parts[part]), items), map[int64]int{}
	if !scale.Numeric() || len(values) <= limit {
		for i, v := range values {
			place[v] = i
		}
		return scale, place
	}
	low, high := values[0], values[len(values)-1]
	ranges := fullAxis([]Series{{Result: &answer.Result{Values: values, Kind: items[0].Kind, Width: 1, Method: answer.Exact}, low: low, high: high}}).fit(limit)
	scale.Labels, scale.Numbers = nil, nil
	for b := range ranges.Bins() {
		for ; len(values) > 0 && values[0] <= b.High; values = values[1:] {
			place[values[0]] = len(scale.Labels)
		}
		scale.Labels, scale.Numbers = append(scale.Labels, ranges.name(b)), append(scale.Numbers, b.Low)
	}
	return scale, place
}
