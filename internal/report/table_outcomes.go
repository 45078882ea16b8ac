package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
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

// summaryNotes sum one distribution up.
func summaryNotes(r *answer.Result) []string {
	notes := []string{"Mean " + meanInFull(r) + ", standard deviation " + deviation(r) + ", variance " + variance(r) + ", median " + median(r) + "."}
	if r.Check != nil {
		over := "Over all outcomes, the"
		if r.Check.Exact.Form == answer.MeanOnly {
			over = "The"
		}
		notes = append(notes, "The exact mean is "+mean(r.Check.Exact)+". "+over+" difference is "+verdict(r)+".")
	}
	return notes
}

func median(r *answer.Result) string {
	m := r.Median
	switch end := r.BinEnd(m); {
	case r.Method == answer.Simulated && len(r.Values) > screenLines && meanPlaces(r) < 0:
		return decimal(answer.FromRat(r.Number(m).Rat()), meanPlaces(r))
	case r.Kind != plan.Numeric && end != m:
		return edge(r.Kind, m) + ".." + edge(r.Kind, end)
	case r.Kind != plan.Numeric:
		return number(r.Kind, m)
	case end != m:
		return humanize.Comma(m) + ".." + humanize.Comma(end)
	}
	return humanize.Comma(m)
}

// summaryTable has a line for each distribution.
func summaryTable(s section, all []series) Table {
	results := s.results()
	var b builder[*answer.Result]
	b.add(results, keyField(s),
		textField("mean", DecimalKind, mean),
		textField("95% interval", FigureKind, meanInterval),
		exactField("exact", mean),
		textField("std dev", DecimalKind, deviation),
		textField("variance", DecimalKind, variance),
		textField("median", FigureKind, median),
		verdictField(),
	)
	if s.hasRows() {
		b.add(results, keptField())
	}
	b.add(results, shapeField(all))
	t := b.table(s.title())
	if !s.hasRows() {
		t.Notes = givenNotes(results)
	}
	return t
}

// meanTable has a line for each row of a goal whose outcomes were not all worked out.
func meanTable(s section) Table {
	results := s.results()
	var b builder[*answer.Result]
	b.add(results, keyField(s), textField("mean", DecimalKind, mean), textField("fraction", FigureKind, meanFraction), keptField())
	t := b.table(s.title())
	t.Notes = []string{meanOnlyNote(results[0])}
	return t
}

func meanOnlyNote(r *answer.Result) string {
	if r.Goal {
		return "The chance of each outcome would take too long to work out. fluke sim shows the spread."
	}
	return "The wait is too long to list the chance of each outcome."
}

// shapeField draws each distribution small, all on one scale of values.
func shapeField(all []series) resultField {
	const maxCells = 24
	all, shared := onOneScale(all)
	low, high := all[0].low, all[0].high
	for _, s := range all {
		low, high = min(low, s.low), max(high, s.high)
	}
	step := distance(low, high)/maxCells + 1
	return resultField{Column{Name: edge(all[0].Kind, low) + " to " + edge(all[0].Kind, high), Kind: ShapeKind}, func(r *answer.Result) Cell {
		if !shared {
			return Cell{}
		}
		heights := make([]float64, distance(low, high)/step+1)
		for i, v := range r.As(all[0].Kind).Values {
			if low <= v && v <= high {
				heights[distance(low, v)/step] += r.Roughly(i)
			}
		}
		tallest := slices.Max(heights)
		for i := range heights {
			heights[i] /= tallest
		}
		return Cell{Shape: heights}
	}}
}

// categoryTables shows a question about words, combinations or hands.
func categoryTables(s section, o Options) []Table {
	rows := s.questions[0]
	var tables []Table
	if categories, few := fewCategories(rows); few && s.hasRows() {
		tables = append(tables, categoriesGrid(s, categories).table())
		if !o.All && !slices.ContainsFunc(rows, saysMoreThanGrid) {
			return tables
		}
	}
	if !o.All {
		rows = sample(rows)
	}
	for _, r := range rows {
		t := categoryTable(r, o)
		t.Notes = append(t.Notes, givenNotes([]*answer.Result{r})...)
		if r.Check != nil {
			t.Notes = append(t.Notes, "Over all outcomes, the difference from the exact chances is "+verdict(r)+".")
		}
		tables = append(tables, t)
	}
	if all := len(s.questions[0]); len(rows) < all {
		last := &tables[len(tables)-1]
		last.Notes = append(last.Notes, "This is a sample of the "+counted(uint64(all), "row")+". "+o.everyOne())
	}
	return tables
}

// categoryTable has a line for each outcome of r, or is a grid of its two parts.
func categoryTable(r *answer.Result, o Options) Table {
	if g, ok := pairGrid(r, !o.All); ok && r.Check == nil {
		return g.table()
	}
	outcomes := outcomesOf(r, o.All)
	tallest := math.SmallestNonzeroFloat64
	for _, at := range outcomes {
		tallest = max(tallest, at.length())
	}
	var b builder[outcome]
	b.add(outcomes,
		textField(clip(categoriesName(r), 2*minLabel), LabelKind, func(at outcome) string { return at.name }),
		textField("chance", DecimalKind, func(at outcome) string { return percent(r, at.chance, coarse) }),
		textField("95% interval", FigureKind, func(at outcome) string { return chanceInterval(r, at.chance) }),
		textField("exact", DecimalKind, func(at outcome) string {
			if r.Check == nil {
				return ""
			}
			return percent(r.Check.Exact, at.exact, coarse)
		}),
		textField("fraction", FigureKind, func(at outcome) string { return fraction(r, at.chance) }),
		field[outcome]{Column{Kind: BarKind}, func(at outcome) Cell { return Cell{Bar: at.length() / tallest} }},
	)
	t := b.table(fullLabel(r))
	if last := len(outcomes) - 1; outcomes[last].rest {
		t.Notes = []string{fmt.Sprintf("These are the %d likeliest. %s", last, o.everyOne())}
	}
	return t
}
