package digest

import (
	"cmp"
	"slices"

	"example.com/fluke/internal/lab/advice"
)

// A cell stands for the rows that agree in the columns that are still to be split.
type cell struct {
	row    int32 // one of them
	visits float32
}

// A span is a run of ranks in one column.
type span struct {
	first, last int32
	whole       bool // it is all that comes up, so it need not be said
}

type rule struct {
	spans  []span
	best   int32
	visits float32
}

// A merger makes rules by splitting on one column after another.
type merger struct {
	table   *Table
	columns []*Column
	spans   []span // of the columns that are split so far
	rules   []rule
	levels  []level // by column
}

// A level is scratch space for splitting on one column.
type level struct {
	groups [][]cell // one for each value
	unions [2][]cell
}

// rules returns the shortest table that it finds, and whether that had to be cut to those that come up most.
func (t *Table) rules(columns []*Column) (rules []advice.Rule, cut bool) {
	const fewRows = 50_000
	shortest := t.merge(columns)
	// Which column is merged last makes a difference, so try each where that is cheap.
	for i := 0; i < len(columns)-1 && len(t.Visits) <= fewRows; i++ {
		other := t.merge(append(slices.Delete(slices.Clone(columns), i, i+1), columns[i]))
		if len(other.rules) < len(shortest.rules) {
			shortest = other
		}
	}
	places := make([]int, len(shortest.rules))
	for i := range places {
		places[i] = i
	}
	if cut = len(places) > advice.MaxRules; cut {
		shortest.weighTogether()
		slices.SortFunc(places, func(a, b int) int {
			return cmp.Or(cmp.Compare(shortest.rules[b].visits, shortest.rules[a].visits), a-b)
		})
		places = places[:advice.MaxRules]
		slices.Sort(places)
	}
	for _, place := range places {
		rules = append(rules, shortest.worded(shortest.rules[place], columns))
	}
	return rules, cut
}

func (t *Table) merge(columns []*Column) *merger {
	cells := make([]cell, 0, len(t.Visits))
	for _, row := range t.sorted(columns) {
		if last := len(cells) - 1; last >= 0 && compare(columns, cells[last].row, row) == 0 {
			cells[last].visits += t.Visits[row]
		} else {
			cells = append(cells, cell{row, t.Visits[row]})
		}
	}
	m := &merger{table: t, columns: columns, levels: make([]level, len(columns))}
	m.split(cells)
	return m
}

// weighTogether gives a few rules that differ only in their last span the visits of them all.
// Then a table that says when to roll goes on to say when to hold.
func (m *merger) weighTogether() {
	const few = 4
	last := len(m.columns) - 1
	for rules := m.rules; len(rules) > 0; {
		n, visits := 0, float32(0)
		for ; n < len(rules) && slices.Equal(rules[n].spans[:last], rules[0].spans[:last]); n++ {
			visits += rules[n].visits
		}
		for i := 0; i < n && n <= few; i++ {
			rules[i].visits = visits / float32(n)
		}
		rules = rules[n:]
	}
}

// split makes the rules for sorted cells that differ only in the columns that have no span yet.
func (m *merger) split(cells []cell) {
	depth := len(m.spans)
	if depth == len(m.columns) {
		m.rules = append(m.rules, rule{slices.Clone(m.spans), m.table.Best.Cells[cells[0].row], cells[0].visits})
		return
	}
	column, rest := m.columns[depth], m.columns[depth+1:]
	groups, unions := m.levels[depth].groups[:0], &m.levels[depth].unions
	for len(cells) > 0 {
		n := 1
		for n < len(cells) && column.Cells[cells[n].row] == column.Cells[cells[0].row] {
			n++
		}
		groups, cells = append(groups, cells[:n]), cells[n:]
	}
	m.levels[depth].groups = groups
	rank := func(group int) int32 { return column.Cells[groups[group][0].row] }
	for first := 0; first < len(groups); {
		joined, last := groups[first], first
		for last+1 < len(groups) && (column.Numbers || first == 0) {
			wider, agree := m.join(rest, unions[last%2][:0], joined, groups[last+1])
			if !agree {
				break
			}
			joined, unions[last%2], last = wider, wider, last+1
		}
		whole := last-first+1 == len(groups) && len(groups) > 1
		if !column.Numbers && !whole {
			joined, last = groups[first], first
		}
		m.spans = append(m.spans[:depth], span{rank(first), rank(last), whole})
		m.split(joined)
		first = last + 1
	}
	m.spans = m.spans[:depth]
}

// join appends the union of two sorted groups, and reports whether they overlap and take the same options where they do.
// A situation that never comes up agrees with anything.
func (m *merger) join(columns []*Column, union, a, b []cell) (_ []cell, agree bool) {
	best := m.table.Best.Cells
	for len(a) > 0 && len(b) > 0 {
		switch order := compare(columns, a[0].row, b[0].row); {
		case order < 0:
			union, a = append(union, a[0]), a[1:]
		case order > 0:
			union, b = append(union, b[0]), b[1:]
		case best[a[0].row] != best[b[0].row]:
			return nil, false
		default:
			union, a, b, agree = append(union, cell{a[0].row, a[0].visits + b[0].visits}), a[1:], b[1:], true
		}
	}
	return append(append(union, a...), b...), agree
}

// worded returns r with a span for each of columns, in their order.
func (m *merger) worded(r rule, columns []*Column) advice.Rule {
	worded := m.table.taking(r.best)
	for _, column := range columns {
		s := r.spans[slices.Index(m.columns, column)]
		when := advice.Span{Any: s.whole}
		if !s.whole {
			when.First, when.Last = column.Value(s.first), column.Value(s.last)
		}
		worded.When = append(worded.When, when)
	}
	return worded
}
