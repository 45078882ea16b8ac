package report

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/answer"
)

// distributionTables lists the outcomes of a section's distributions, side by
// side where their ranges allow. Several are then summed up in one table.
func distributionTables(s section, o Options) []Table {
	results := s.results()
	all := s.series(results)
	listed := o.All || !s.hasRows() || len(all) <= maxSeries

	var tables []Table
	if listed {
		for _, values := range shareAxes(all, maxAbreast, tableAxis) {
			if o.All {
				tables = append(tables, outcomeTable(fullAxis(values.series), s.title(), o.Mode))
				continue
			}
			t := outcomeTable(values, s.title(), o.Mode)
			t.Rows = slices.Values(slices.Collect(t.Rows)) // a screenful is cheaper to keep than to sum again
			tables = append(tables, t)
		}
	}
	if len(all) == 1 {
		tables[0].Notes = slices.Concat(summaryNotes(results[0]), givenNotes(results), tables[0].Notes)
		return tables
	}
	summary := summaryTable(s, all)
	if !listed {
		summary.Notes = append(summary.Notes, fewRowsNote(o))
	}
	return append(tables, summary)
}

func fewRowsNote(o Options) string {
	return fmt.Sprintf("Outcomes are listed for up to %d rows. %s", maxSeries, o.everyOne())
}

// outcomeTable has a line for each bin of the axis.
func outcomeTable(values axis, question string, mode Mode) Table {
	running := AtLeast
	if mode == AtMost {
		running = AtMost
	}
	t := Table{Title: question, Columns: []Column{{Name: "value", Kind: FigureKind}}}
	for _, s := range values.series {
		columns := []Column{{Name: "chance", Kind: DecimalKind}, {Name: running.words(), Kind: DecimalKind}, {Kind: BarKind}}
		if exactOutcomes(s.Result) != nil {
			columns = slices.Insert(columns, 1, Column{Name: "exact", Kind: DecimalKind})
		}
		t.Columns, t.Groups = append(t.Columns, columns...), append(t.Groups, Group{s.name, len(columns)})
	}
	if len(t.Groups) == 1 {
		t.Title, t.Groups = joinTitle(question, t.Groups[0].Name), nil
	}

	tallest := values.tallest()
	t.Rows = func(yield func([]Cell) bool) {
		exact := each(values.series, func(s series) *answer.Scan { return exactOutcomes(s.Result) })
		for b, shares := range values.shares(values.bins()) {
			row := append(make([]Cell, 0, len(t.Columns)), Cell{Text: values.name(b)})
			for i, s := range values.series {
				share := shares[i]
				within := !share.AtLeast.IsZero() && !share.AtMost.IsZero()
				row = append(row, cellIf(within, Exactly.percent(s.Result, b, share)))
				if exact[i] != nil {
					truth := exactShare(exact[i], values, b)
					row = append(row, cellIf(within || !truth.IsZero(), percent(s.Check.Exact, truth, coarse)))
				}
				row = append(row, Cell{Text: running.percent(s.Result, b, share)}, Cell{Bar: min(share.Exactly.Float64()/tallest, 1)})
			}
			if !yield(row) {
				return
			}
		}
	}
	return t
}

// cellIf leaves a chance blank beyond a distribution's outcomes, which shows its range at a glance.
func cellIf(within bool, text string) Cell {
	if !within {
		return Cell{}
	}
	return Cell{Text: text}
}

// exactShare returns the exact chance of a bin that was laid out for simulated
// outcomes. An open tail includes the outcomes beyond those that were seen.
func exactShare(exact *answer.Scan, values axis, b bin) answer.Fraction {
	share := exact.Between(b.low, b.high)
	switch {
	case !b.open:
		return share.Exactly
	case b.high < values.low:
		return share.AtMost
	}
	return share.AtLeast
}
