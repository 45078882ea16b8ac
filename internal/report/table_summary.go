package report

import (
	"slices"

	"github.com/dustin/go-humanize"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
)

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
