// Package digest boils the whole table of a choice down to what a player can use:
// the names that matter, a few rules and a map.
package digest

import (
	"slices"

	"example.com/fluke/internal/lab/advice"
)

// A Table has a row for each situation of a choice.
type Table struct {
	Columns []*Column // of two that tell the same, the later one is kept
	Best    *Column   // the option to take
	Visits  []float32 // about how often each row comes up in best play

	mayTie  []bool // by rank of Best, in a table that is untied
	scratch []int32
}

// A Column is one name's value in each row.
type Column struct {
	Name    string
	Numbers bool    // so neighbouring values may be merged
	Pool    bool    // so it makes no axis
	Cells   []int32 // by row: the rank of its value among those of the column
	Ranks   int32   // how many different values there are

	Value func(rank int32) advice.Value

	// Hand marks the pool that the choice is made from, if any part of it may be taken.
	Hand bool
}

// NewColumn takes over the cells of a column, which number its values from 0 in any order, and ranks them.
func NewColumn(name string, cells []int32, value func(number int32) advice.Value, order func(a, b int32) int) *Column {
	c := &Column{Name: name, Numbers: true, Cells: cells, Ranks: slices.Max(cells) + 1}
	numbers, ranks := make([]int32, c.Ranks), make([]int32, c.Ranks)
	for number := range c.Ranks {
		v := value(number)
		numbers[number], c.Numbers, c.Pool = number, c.Numbers && v.IsNumber(), c.Pool || v.Pool
	}
	slices.SortFunc(numbers, order)
	for rank, number := range numbers {
		ranks[number] = int32(rank)
	}
	for row, number := range cells {
		cells[row] = ranks[number]
	}
	c.Value = func(rank int32) advice.Value { return value(numbers[rank]) }
	return c
}

// Fill sets the names, the rules and the map of choice from its whole table.
func (t *Table) Fill(choice *advice.Choice) {
	columns := t.deciding()
	choice.Rules, choice.Cut = t.rules(columns)
	choice.Maps = t.maps(columns)
	if choice.Cut && len(t.Visits) <= mostListed {
		untied := t.untied()
		fewer := untied.deciding()
		if choice.Priorities = untied.priorities(fewer); choice.Priorities != nil {
			columns = fewer
			choice.Rules, choice.Cut = untied.rules(columns)
		}
		if !choice.Cut {
			choice.Priorities = nil
		}
	}
	for _, column := range columns {
		choice.Names = append(choice.Names, column.Name)
	}
}

// deciding returns columns that decide the best option, of which none can be left out.
func (t *Table) deciding() []*Column {
	columns := slices.DeleteFunc(slices.Clone(t.Columns), func(c *Column) bool { return c.Ranks == 1 })
	for i := 0; i < len(columns); {
		if others := slices.Delete(slices.Clone(columns), i, i+1); t.decidedBy(others) {
			columns = others
		} else {
			i++
		}
	}
	return columns
}

// taking returns a rule that takes an option, and has no conditions yet.
func (t *Table) taking(option int32) advice.Rule {
	return advice.Rule{Take: t.Best.Value(option), MayTie: t.mayTie != nil && t.mayTie[option]}
}

// decidedBy reports whether rows that agree in some columns always have the same best option.
func (t *Table) decidedBy(columns []*Column) bool {
	// Most columns do matter, and a part of a large table is enough to show it.
	if part := len(t.Best.Cells) / 16; part > 1000 {
		if !(&Table{Best: &Column{Cells: t.Best.Cells[:part]}}).decidedBy(columns) {
			return false
		}
	}
	rows := t.sorted(columns)
	for i := 1; i < len(rows); i++ {
		if t.Best.Cells[rows[i-1]] != t.Best.Cells[rows[i]] && compare(columns, rows[i-1], rows[i]) == 0 {
			return false
		}
	}
	return true
}

// sorted returns the rows in order of some columns, by radix sort. They are good until the next call.
func (t *Table) sorted(columns []*Column) []int32 {
	if t.scratch == nil {
		t.scratch = make([]int32, 2*len(t.Best.Cells))
	}
	rows, next := t.scratch[:len(t.Best.Cells)], t.scratch[len(t.Best.Cells):]
	for i := range rows {
		rows[i] = int32(i)
	}
	for _, column := range slices.Backward(columns) {
		starts := make([]int32, column.Ranks+1)
		for _, rank := range column.Cells[:len(rows)] {
			starts[rank+1]++
		}
		for rank := range column.Ranks {
			starts[rank+1] += starts[rank]
		}
		for _, row := range rows {
			place := &starts[column.Cells[row]]
			next[*place] = row
			*place++
		}
		rows, next = next, rows
	}
	return rows
}

func compare(columns []*Column, a, b int32) int32 {
	for _, column := range columns {
		if difference := column.Cells[a] - column.Cells[b]; difference != 0 {
			return difference
		}
	}
	return 0
}
