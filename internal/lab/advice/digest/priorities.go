package digest

import (
	"slices"

	"example.com/fluke/internal/lab/advice"
)

// A priority takes an option whenever the hand has it: in every row, or in those that agree with one row in all else.
type priority struct {
	option int32
	like   int32 // a row, or anywhere
}

const anywhere = -1

// mostListed is the most rows for which a decision list is sought.
const mostListed = 5000

// A lister makes a decision list, as players' charts for Yahtzee and video poker are: take the first of these that you have.
type lister struct {
	table  *Table
	hand   *Column
	others []*Column
	rows   []int32 // that no priority covers yet

	hands, takes []advice.Value // by rank
}

// priorities returns a decision list for a choice from the pool in one of the columns, or nil if there is no short one.
func (t *Table) priorities(columns []*Column) (rules []advice.Rule) {
	const mostOptions = 200
	place := slices.IndexFunc(columns, func(c *Column) bool { return c.Hand })
	if place < 0 || len(slices.Compact(slices.Sorted(slices.Values(t.Best.Cells)))) > mostOptions {
		return nil
	}
	l := &lister{table: t, hand: columns[place], others: slices.Delete(slices.Clone(columns), place, place+1)}
	l.rows, l.hands, l.takes = t.sorted(l.others), l.hand.axis().Values, t.Best.axis().Values
	for len(l.rows) > 0 {
		next, found := l.next()
		if !found || len(rules) == advice.MaxRules {
			return nil
		}
		l.rows = slices.DeleteFunc(l.rows, func(row int32) bool { return l.applies(next, row) })
		rule := t.taking(next.option)
		for _, column := range columns {
			when := advice.Span{Any: true}
			if column == l.hand && len(rule.Take.Items) > 0 {
				when = advice.Span{First: alone(rule.Take), Last: alone(rule.Take), Has: true}
			} else if column != l.hand && next.like != anywhere {
				value := column.Value(column.Cells[next.like])
				when = advice.Span{First: value, Last: value}
			}
			rule.When = append(rule.When, when)
		}
		rules = append(rules, rule)
	}
	return rules
}

// untied returns the table in which rows that take the same option agree, whatever else is as good in each.
// Ties depend on the rest of the hand, so a line for each would leave no list short.
func (t *Table) untied() *Table {
	untied, best := *t, *t.Best
	untied.Best, untied.mayTie, best.Cells = &best, make([]bool, best.Ranks), nil
	firsts := make([]int32, best.Ranks) // Values that take the same option are neighbours.
	for rank := int32(1); rank < best.Ranks; rank++ {
		if firsts[rank] = rank; alone(best.Value(rank)).String() == alone(best.Value(rank-1)).String() {
			firsts[rank], untied.mayTie[firsts[rank-1]] = firsts[rank-1], true
		}
	}
	for _, rank := range t.Best.Cells {
		best.Cells = append(best.Cells, firsts[rank])
	}
	best.Value = func(rank int32) advice.Value {
		if untied.mayTie[rank] {
			return alone(t.Best.Value(rank))
		}
		return t.Best.Value(rank)
	}
	return &untied
}

// alone returns an option without those that are as good.
func alone(take advice.Value) advice.Value {
	take.Or, take.Any = nil, false
	return take
}

func (l *lister) applies(p priority, row int32) bool {
	return (p.like == anywhere || compare(l.others, p.like, row) == 0) && includes(l.hands[l.hand.Cells[row]].Items, l.takes[p.option].Items)
}

// includes reports whether a pool has all the entries of a part. Both are in the same order.
func includes(pool, part []any) bool {
	for _, entry := range pool {
		if len(part) > 0 && part[0] == entry {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// next returns a priority that is right in all the rows to which it applies. It prefers one that
// holds anywhere, and then the largest option. Taking one never spoils another, so no search is needed.
func (l *lister) next() (priority, bool) {
	var candidates []priority
	for _, row := range l.rows {
		candidates = append(candidates, priority{l.table.Best.Cells[row], row})
	}
	slices.SortStableFunc(candidates, func(a, b priority) int { return int(b.option - a.option) })
	candidates = slices.CompactFunc(candidates, func(a, b priority) bool {
		return a.option == b.option && compare(l.others, a.like, b.like) == 0
	})
	var general []priority
	for _, p := range candidates {
		general = append(general, priority{p.option, anywhere})
	}
	for _, p := range append(slices.Compact(general), candidates...) {
		wrong := func(row int32) bool { return l.table.Best.Cells[row] != p.option && l.applies(p, row) }
		if !slices.ContainsFunc(l.rows, wrong) {
			return p, true
		}
	}
	return priority{}, false
}
