package report

import (
	"slices"

	"example.com/fluke/internal/lab/answer"
)

// A field is a column whose cells each come from one T, such as a result.
type field[T any] struct {
	Column
	cell func(T) Cell
}

type resultField = field[*answer.Result]

func textField[T any](name string, kind Kind, text func(T) string) field[T] {
	return field[T]{Column{Name: name, Kind: kind}, func(line T) Cell { return Cell{Text: text(line)} }}
}

// keyField is the first column of a table that has a line for each result.
func keyField(s section) resultField {
	const longest = 20
	if !s.hasRows() {
		return textField("question", LabelKind, label)
	}
	kind := LabelKind
	if !s.isGrid() && s.axes[0].Values[0].Kind.IsNumber() {
		kind = FigureKind
	}
	return textField(clip(s.rowsName(), longest), kind, func(r *answer.Result) string { return rowValues(r.Row) })
}

// A builder makes a table a column at a time, with a line for each T.
type builder[T any] struct {
	columns []Column
	rows    [][]Cell
}

// add appends the fields that have something to say of the lines, and returns how many did.
func (b *builder[T]) add(lines []T, fields ...field[T]) (added int) {
	if b.rows == nil {
		b.rows = make([][]Cell, len(lines))
	}
	for _, f := range fields {
		cells := each(lines, f.cell)
		saysSomething := func(c Cell) bool { return c.Text != "" || c.Shape != nil }
		if len(b.columns) == 0 || f.Kind == BarKind || slices.ContainsFunc(cells, saysSomething) {
			added++
			b.columns = append(b.columns, f.Column)
			for i, cell := range cells {
				b.rows[i] = append(b.rows[i], cell)
			}
		}
	}
	return added
}

func (b *builder[T]) table(title string) Table {
	return Table{Title: title, Columns: b.columns, Rows: slices.Values(b.rows)}
}

// exactField shows a figure of the exact result that a simulated one is compared with.
func exactField(name string, figure func(*answer.Result) string) resultField {
	return textField(name, DecimalKind, func(r *answer.Result) string {
		if r.Check == nil {
			return ""
		}
		return figure(r.Check.Exact)
	})
}

func verdictField() resultField { return textField("difference", WordsKind, verdict) }

func keptField() resultField {
	return textField("kept by given", DecimalKind, func(r *answer.Result) string {
		if r.Given == nil {
			return ""
		}
		return percent(r, *r.Given, fine)
	})
}
