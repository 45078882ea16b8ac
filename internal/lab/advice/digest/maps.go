package digest

import (
	"slices"

	"example.com/fluke/internal/lab/advice"
)

// mostMaps is as many grids as a reader will look through, as in a blackjack chart for hard and soft hands.
const mostMaps = 4

// maps returns the fewest maps of two of the columns that cover every row, or nil if there are too many.
func (t *Table) maps(columns []*Column) (fewest []*advice.Map) {
	const mostCells, mostColumns, mostRows = 250_000, 4, 50_000
	if len(columns) > mostColumns || len(columns) > 2 && len(t.Best.Cells) > mostRows ||
		slices.ContainsFunc(columns, func(c *Column) bool { return c.Pool }) {
		return nil
	}
	columns = slices.Clone(columns)
	slices.SortStableFunc(columns, func(a, b *Column) int { return int(b.Ranks - a.Ranks) })
	for i, x := range columns {
		for _, y := range columns[i+1:] {
			if int64(x.Ranks)*int64(y.Ranks) > mostCells {
				continue
			}
			others := slices.DeleteFunc(slices.Clone(columns), func(c *Column) bool { return c == x || c == y })
			slices.Reverse(others)
			if maps := t.mapsByCase(x, y, others); maps != nil && (fewest == nil || len(maps) < len(fewest)) {
				fewest = maps
			}
		}
	}
	return fewest
}

// mapsByCase returns a map of x across and y up for each case of the other columns, or nil if there are too many.
// Neighbouring numbers of the last of those share a map where they agree.
func (t *Table) mapsByCase(x, y *Column, others []*Column) (maps []*advice.Map) {
	var m *advice.Map
	var first int32 // a row of m's first case
	for rows := t.sorted(others); len(rows) > 0; {
		n := 1
		for n < len(rows) && compare(others, rows[0], rows[n]) == 0 {
			n++
		}
		cell := func(row int32) *int { return &m.Cells[y.Cells[row]][x.Cells[row]] }
		differs := func(row int32) bool { return *cell(row) >= 0 && *cell(row) != int(t.Best.Cells[row]) }
		if last := len(others) - 1; m == nil || !others[last].Numbers || compare(others[:last], first, rows[0]) != 0 || slices.ContainsFunc(rows[:n], differs) {
			if len(maps) == mostMaps {
				return nil
			}
			m = &advice.Map{X: x.axis(), Y: y.axis(), Options: t.Best.axis().Values}
			for range y.Ranks {
				m.Cells = append(m.Cells, slices.Repeat([]int{-1}, int(x.Ranks)))
			}
			maps, first = append(maps, m), rows[0]
		}
		for _, row := range rows[:n] {
			*cell(row) = int(t.Best.Cells[row])
		}
		var cases advice.Rule
		var names []string
		for _, c := range others {
			cases.When = append(cases.When, advice.Span{First: c.Value(c.Cells[first]), Last: c.Value(c.Cells[rows[0]])})
			names = append(names, c.Name)
			m.When = cases.Condition(names)
		}
		rows = rows[n:]
	}
	return maps
}

func (c *Column) axis() advice.Axis {
	axis := advice.Axis{Name: c.Name}
	for rank := range c.Ranks {
		axis.Values = append(axis.Values, c.Value(rank))
	}
	return axis
}
