package report

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/report/show"
)

// distributionTables lists the outcomes of a section's distributions, side by
// side where their ranges allow. Several are then summed up in one table.
func distributionTables(s Section, o Options) []Table {
	results := s.Results()
	all := s.Series(results)
	listed := o.All || !s.HasRows() || len(all) <= MaxSeries

	var tables []Table
	if listed {
		for _, values := range ShareAxes(all, maxAbreast, tableAxis) {
			if o.All {
				tables = append(tables, outcomeTable(fullAxis(values.Series), s.Title(), o.Mode))
				continue
			}
			t := outcomeTable(values, s.Title(), o.Mode)
			t.Rows = slices.Values(slices.Collect(t.Rows)) // a screenful is cheaper to keep than to sum again
			tables = append(tables, t)
		}
	}
	if len(all) == 1 {
		tables[0].Notes = slices.Concat(SummaryNotes(results[0]), GivenNotes(results), tables[0].Notes)
		return tables
	}
	summary := summaryTable(s, all)
	if !listed {
		summary.Notes = append(summary.Notes, fewRowsNote(o))
	}
	return append(tables, summary)
}

func fewRowsNote(o Options) string {
	return fmt.Sprintf("Outcomes are listed for up to %d rows. %s", MaxSeries, o.everyOne())
}

// outcomeTable has a line for each bin of the axis.
func outcomeTable(values Axis, question string, mode Mode) Table {
	running := AtLeast
	if mode == AtMost {
		running = AtMost
	}
	t := Table{Title: question, Columns: []Column{{Name: "value", Kind: FigureKind}}}
	for _, s := range values.Series {
		columns := []Column{{Name: "chance", Kind: DecimalKind}, {Name: running.words(), Kind: DecimalKind}, {Kind: BarKind}}
		if ExactOutcomes(s.Result) != nil {
			columns = slices.Insert(columns, 1, Column{Name: "exact", Kind: DecimalKind})
		}
		t.Columns, t.Groups = append(t.Columns, columns...), append(t.Groups, Group{s.Name, len(columns)})
	}
	if len(t.Groups) == 1 {
		t.Title, t.Groups = show.JoinTitle(question, t.Groups[0].Name), nil
	}

	tallest := values.tallest()
	t.Rows = func(yield func([]Cell) bool) {
		scans := show.Each(values.Series, Series.Scan)
		exact := show.Each(values.Series, func(s Series) *answer.Scan { return ExactOutcomes(s.Result) })
		for b := range values.Bins() {
			row := append(make([]Cell, 0, len(t.Columns)), Cell{Text: values.name(b)})
			for i, s := range values.Series {
				share := scans[i].Between(b.Low, b.High)
				within := !share.AtLeast.IsZero() && !share.AtMost.IsZero()
				row = append(row, cellIf(within, Exactly.Percent(s.Result, b, share)))
				if exact[i] != nil {
					truth := exactShare(exact[i], values, b)
					row = append(row, cellIf(within || !truth.IsZero(), show.Percent(s.Check.Exact, truth, show.Coarse)))
				}
				row = append(row, Cell{Text: running.Percent(s.Result, b, share)}, Cell{Bar: min(share.Exactly.Float64()/tallest, 1)})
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
func exactShare(exact *answer.Scan, values Axis, b Bin) answer.Fraction {
	share := exact.Between(b.Low, b.High)
	switch {
	case !b.open:
		return share.Exactly
	case b.High < values.Low:
		return share.AtMost
	}
	return share.AtLeast
}

// summaryTable has a line for each distribution.
func summaryTable(s Section, all []Series) Table {
	results := s.Results()
	b := s.keyed(results)
	b.addTexts("mean", DecimalKind, show.Each(results, show.Mean))
	b.addTexts("95% interval", FigureKind, show.Each(results, show.MeanInterval))
	b.addTexts("exact", DecimalKind, ofExact(results, show.Mean))
	b.addTexts("std dev", DecimalKind, show.Each(results, show.Deviation))
	b.addTexts("variance", DecimalKind, show.Each(results, show.Variance))
	b.addTexts("median", FigureKind, show.Each(results, show.Median))
	b.addTexts("difference", WordsKind, show.Each(results, show.Verdict))
	var notes []string
	if s.HasRows() {
		b.addTexts("kept by given", DecimalKind, show.Each(results, keptByGiven))
	} else {
		notes = GivenNotes(results)
	}
	b.addShapes(all)
	return b.table(s.Title(), notes...)
}

// meanTable has a line for each row of a goal whose outcomes were not all worked out.
func meanTable(s Section) Table {
	results := s.Results()
	b := s.keyed(results)
	b.addTexts("mean", DecimalKind, show.Each(results, show.Mean))
	b.addTexts("fraction", FigureKind, show.Each(results, show.MeanFraction))
	b.addTexts("kept by given", DecimalKind, show.Each(results, keptByGiven))
	return b.table(s.Title(), meanOnlyNote(results[0]))
}

func meanOnlyNote(r *answer.Result) string {
	if r.Goal {
		return "The chance of each outcome would take too long to work out. fluke sim shows the spread."
	}
	return "The wait is too long to list the chance of each outcome."
}

// addShapes draws each distribution small, if all can have one scale of values.
func (b *builder) addShapes(all []Series) {
	const maxCells = 24
	all, shared := onOneScale(all)
	if !shared {
		return
	}
	low, high := coreOf(all)
	step := Distance(low, high)/maxCells + 1
	b.add(Column{Name: show.Edge(all[0].Kind, low) + " to " + show.Edge(all[0].Kind, high), Kind: ShapeKind}, show.Each(all, func(s Series) Cell {
		heights := make([]float64, Distance(low, high)/step+1)
		for i, v := range s.Values {
			if low <= v && v <= high {
				heights[Distance(low, v)/step] += s.Roughly(i)
			}
		}
		tallest := slices.Max(heights)
		return Cell{Shape: show.Each(heights, func(height float64) float64 { return height / tallest })}
	}))
}

// categoryTables shows a question about words, combinations or hands.
func categoryTables(s Section, o Options) []Table {
	rows := s.Questions[0]
	var tables []Table
	if g, few := CategoriesGrid(s); few {
		tables = append(tables, g.table())
		if !o.All && !slices.ContainsFunc(rows, saysMoreThanGrid) {
			return tables
		}
	}
	if !o.All {
		rows = Sample(rows)
	}
	for _, r := range rows {
		t := categoryTable(r, o)
		t.Notes = append(t.Notes, GivenNotes([]*answer.Result{r})...)
		if r.Check != nil {
			t.Notes = append(t.Notes, "Over all outcomes, the difference from the exact chances is "+show.Verdict(r)+".")
		}
		tables = append(tables, t)
	}
	if all := len(s.Questions[0]); len(rows) < all {
		last := &tables[len(tables)-1]
		last.Notes = append(last.Notes, "This is a sample of the "+show.Counted(all, "row")+". "+o.everyOne())
	}
	return tables
}

// categoryTable has a line for each outcome of r, or is a grid of its two parts.
func categoryTable(r *answer.Result, o Options) Table {
	if g, ok := PairGrid(r, !o.All); ok && r.Check == nil {
		return g.table()
	}
	outcomes := OutcomesOf(r, o.All)
	var b builder
	b.addTexts(show.Clip(show.CategoriesName(r), 2*MinLabel), LabelKind, show.Each(outcomes, func(at Outcome) string { return at.Name }))
	b.addTexts("chance", DecimalKind, show.Each(outcomes, func(at Outcome) string { return show.Percent(r, at.Chance, show.Coarse) }))
	b.addTexts("95% interval", FigureKind, show.Each(outcomes, func(at Outcome) string { return show.ChanceInterval(r, at.Chance) }))
	if r.Check != nil {
		b.addTexts("exact", DecimalKind, show.Each(outcomes, func(at Outcome) string { return show.Percent(r.Check.Exact, at.exact, show.Coarse) }))
	}
	b.addTexts("fraction", FigureKind, show.Each(outcomes, func(at Outcome) string { return show.Fraction(r, at.Chance) }))
	b.addBars(show.Each(outcomes, Outcome.length))
	t := b.table(show.FullLabel(r))
	if last := len(outcomes) - 1; outcomes[last].Rest {
		t.Notes = []string{fmt.Sprintf("These are the %d likeliest. %s", last, o.everyOne())}
	}
	return t
}
