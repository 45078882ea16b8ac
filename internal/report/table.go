package report

import (
	"iter"
	"math"
	"slices"

	"example.com/fluke/internal/lab/answer"
)

// A Table is figures that are ready to show. Its strings are plain text.
type Table struct {
	Title   string // may be empty
	Columns []Column

	// Groups are headings over runs of the columns after the first. There may be none.
	Groups []Group

	// Rows yields a cell for each column. It may be ranged over more than once.
	Rows  iter.Seq[[]Cell]
	Notes []string

	Advice bool // it says how to play
	Pairs  bool // each row reads well as "first: second", under no headings
}

// A Group is a heading over Span columns.
type Group struct {
	Name string
	Span int
}

// A Column has a heading and one kind of cell.
type Column struct {
	Name string
	Kind Kind

	// Absolute says that a full bar is 100%. Otherwise it is the table's largest chance.
	Absolute bool
}

// A Kind says what a column's cells hold.
type Kind string

// The kinds of column.
const (
	LabelKind   Kind = "label"   // Text that a user wrote, of any length
	WordsKind   Kind = "words"   // Text
	FigureKind  Kind = "figure"  // Text, best aligned right
	DecimalKind Kind = "decimal" // Text, best aligned on its point
	BarKind     Kind = "bar"     // Bar
	ShapeKind   Kind = "shape"   // Shape
)

// A Cell is one figure or picture.
type Cell struct {
	Text  string
	Bar   float64   // a length from 0 to 1
	Shape []float64 // the heights of a small histogram, from 0 to 1
	Shade float64   // a tint for a cell of a grid, from 0 to 1
	Best  bool      // it names an option that none beats
}

const (
	maxSeries  = 10 // in one table or chart
	maxAbreast = 3  // distributions side by side
)

// Tables lays the answers out in the order of the questions, and then the advice on how to play.
func Tables(a *answer.Answers, o Options) []Table {
	var tables []Table
	values := o
	values.All = o.All || o.AllValues
	for _, s := range sections(a) {
		tables = append(tables, s.tables(values)...)
	}
	return append(tables, adviceTables(a.Plays, o)...)
}

// Abridged counts the outcomes of all the answers, and reports whether their tables would show more with AllValues.
func Abridged(a *answer.Answers) (values int, abridged bool) {
	for _, r := range a.Results {
		values += len(r.Values)
	}
	return values, slices.ContainsFunc(sections(a), func(s section) bool {
		if s.form == answer.Chance || s.form == answer.MeanOnly {
			return false
		}
		few := countLines(s.tables(Options{}), math.MaxInt)
		return countLines(s.tables(Options{All: true}), few+1) > few
	})
}

// countLines counts the rows of the tables, up to most.
func countLines(tables []Table, most int) (n int) {
	for _, t := range tables {
		for range t.Rows {
			if n++; n == most {
				return n
			}
		}
	}
	return n
}

func (s section) tables(o Options) []Table {
	long := func() []Table {
		switch s.form {
		case answer.Chance:
			return []Table{chanceTable(s)}
		case answer.Distribution:
			return distributionTables(s, o)
		case answer.MeanOnly:
			return []Table{meanTable(s)}
		case answer.Words, answer.Combinations, answer.Hands:
			return categoryTables(s, o)
		}
		panic("report: unknown form " + s.form)
	}
	if s.isGrid() && !s.form.Categorical() {
		return rowsGridTables(s, o, long)
	}
	return long()
}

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
