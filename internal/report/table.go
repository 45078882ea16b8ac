package report

import (
	"iter"
	"math"
	"slices"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/report/show"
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

// How much stands together.
const (
	MaxSeries  = 10 // in one table or chart
	maxAbreast = 3  // distributions side by side
	MinLabel   = 16 // columns; longer labels may have to stand on a line of their own
)

// Tables lays the answers out in the order of the questions, and then the advice on how to play.
func Tables(a *answer.Answers, o Options) []Table {
	var tables []Table
	values := o
	values.All = o.All || o.AllValues
	for _, s := range Sections(a) {
		tables = append(tables, s.tables(values)...)
	}
	return append(tables, adviceTables(a.Plays, o)...)
}

// Abridged counts the outcomes of all the answers, and reports whether their tables would show more with AllValues.
func Abridged(a *answer.Answers) (values int, abridged bool) {
	for _, r := range a.Results {
		values += len(r.Values)
	}
	return values, slices.ContainsFunc(Sections(a), func(s Section) bool {
		if s.Form == answer.Chance || s.Form == answer.MeanOnly {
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

func (s Section) tables(o Options) []Table {
	switch {
	case s.Form.Categorical():
		return categoryTables(s, o)
	case s.IsGrid():
		return rowsGridTables(s, o)
	}
	return s.lists(o)
}

// lists shows chances, means or distributions with a line for each result or each outcome.
func (s Section) lists(o Options) []Table {
	if s.Form == answer.Chance {
		return []Table{chanceTable(s)}
	}
	if s.Form == answer.MeanOnly {
		return []Table{meanTable(s)}
	}
	return distributionTables(s, o)
}

// A builder makes a table a column at a time.
type builder struct {
	columns []Column
	rows    [][]Cell
}

// add appends a column, unless it has nothing to say.
func (b *builder) add(column Column, cells []Cell) {
	if b.rows == nil {
		b.rows = make([][]Cell, len(cells))
	} else if column.Kind != BarKind && !slices.ContainsFunc(cells, func(c Cell) bool { return c.Text != "" || c.Shape != nil }) {
		return
	}
	b.columns = append(b.columns, column)
	for i, cell := range cells {
		b.rows[i] = append(b.rows[i], cell)
	}
}

func (b *builder) addTexts(name string, kind Kind, texts []string) {
	b.add(Column{Name: name, Kind: kind}, show.Each(texts, textCell))
}

// addBars draws lengths, of which the longest fills the column. It draws nothing if one is negative.
func (b *builder) addBars(lengths []float64) {
	if longest := max(slices.Max(lengths), math.SmallestNonzeroFloat64); slices.Min(lengths) >= 0 {
		b.add(Column{Kind: BarKind}, show.Each(lengths, func(length float64) Cell { return Cell{Bar: length / longest} }))
	}
}

func (b *builder) table(title string, notes ...string) Table {
	return Table{Title: title, Columns: b.columns, Rows: slices.Values(b.rows), Notes: notes}
}

// keyed starts a table that has a line for each result, with the column that names them.
func (s Section) keyed(results []*answer.Result) (b builder) {
	const longest = 20
	if !s.HasRows() {
		b.addTexts("question", LabelKind, show.Each(results, show.Label))
		return b
	}
	kind := LabelKind
	if !s.IsGrid() && s.Axes[0].Values[0].Kind.IsNumber() {
		kind = FigureKind
	}
	b.addTexts(show.Clip(s.RowsName(), longest), kind, show.Each(results, func(r *answer.Result) string { return show.RowValues(r.Row) }))
	return b
}

// ofExact shows a figure of the exact result that each simulated one is compared with.
func ofExact(results []*answer.Result, figure func(*answer.Result) string) []string {
	return show.Each(results, func(r *answer.Result) string {
		if r.Check == nil {
			return ""
		}
		return figure(r.Check.Exact)
	})
}

func keptByGiven(r *answer.Result) string {
	if r.Given == nil {
		return ""
	}
	return show.Percent(r, *r.Given, show.Fine)
}

// chanceTable has a line for each question or, under a `for`, a line for each
// row and a group of columns for each question.
func chanceTable(s Section) Table {
	if results := s.Results(); !s.HasRows() {
		b := s.keyed(results)
		b.addChances(results, false)
		return b.table("", GivenNotes(results)...)
	}
	var groups []Group
	b := s.keyed(s.Questions[0])
	for _, rows := range s.Questions {
		before := len(b.columns)
		b.addChances(rows, true)
		groups = append(groups, Group{show.Label(rows[0]), len(b.columns) - before})
	}
	t := b.table(s.Title())
	if len(groups) > 1 {
		t.Groups = groups
	}
	return t
}

func (b *builder) addChances(results []*answer.Result, withKept bool) {
	chance := func(r *answer.Result) string { return show.Percent(r, r.Yes(), show.Fine) }
	b.addTexts("chance", DecimalKind, show.Each(results, chance))
	b.addTexts("95% interval", FigureKind, show.Each(results, func(r *answer.Result) string { return show.ChanceInterval(r, r.Yes()) }))
	b.addTexts("how often", WordsKind, show.Each(results, func(r *answer.Result) string { return show.OneIn(r, r.Yes()) }))
	b.addTexts("fraction", FigureKind, show.Each(results, func(r *answer.Result) string { return show.Fraction(r, r.Yes()) }))
	b.addTexts("exact", DecimalKind, ofExact(results, chance))
	b.addTexts("difference", WordsKind, show.Each(results, show.Verdict))
	if withKept {
		b.addTexts("kept by given", DecimalKind, show.Each(results, keptByGiven))
	}
	b.add(Column{Kind: BarKind, Absolute: true}, show.Each(results, func(r *answer.Result) Cell { return Cell{Bar: r.Yes().Float64()} }))
}

// table lays the grid out, with its totals if it has them.
func (g Grid) table() Table {
	const longestName = 24
	t := Table{Title: g.Title, Columns: []Column{{Name: show.Clip(g.Down.Name, MinLabel), Kind: LabelKind}}}
	if g.Down.Numeric() {
		t.Columns[0].Kind = FigureKind
	}
	if !g.Chances {
		t.Title = show.JoinTitle(t.Title, "mean")
	}
	for _, name := range show.ClipApart(g.Across.Labels, longestName) {
		t.Columns = append(t.Columns, Column{Name: name, Kind: DecimalKind})
	}

	var rows [][]Cell
	faintest, fullest := g.Shades()
	for y, line := range g.Cells {
		cells := show.Each(line, func(c GridCell) Cell { return Cell{Text: c.Text, Shade: c.Shade(faintest, fullest)} })
		rows = append(rows, slices.Insert(cells, 0, Cell{Text: g.Down.Labels[y]}))
	}
	if g.lineTotals != nil {
		t.Columns = append(t.Columns, Column{Name: "total", Kind: DecimalKind})
		for y, total := range g.lineTotals {
			rows[y] = append(rows[y], Cell{Text: total})
		}
		rows = append(rows, show.Each(slices.Concat([]string{"total"}, g.columnTotals, []string{"100%"}), textCell))
	}
	t.Groups, t.Rows = []Group{{g.Across.Name, len(t.Columns) - 1}}, slices.Values(rows)
	return t
}

func textCell(text string) Cell { return Cell{Text: text} }

// rowsGridTables shows a chance or a mean under two `for`s as a grid. The tables with a line
// for each row follow if they are asked for, or hold what a grid cannot.
func rowsGridTables(s Section, o Options) []Table {
	rows, t := s.Questions[0], RowsGrid(s).table()
	if o.All || slices.ContainsFunc(rows, saysMoreThanGrid) || s.Form == answer.Distribution && len(rows) <= MaxSeries {
		return append([]Table{t}, s.lists(o)...)
	}
	if s.Form == answer.Distribution {
		t.Notes = []string{fewRowsNote(o)}
	}
	if s.Form == answer.MeanOnly {
		t.Notes = []string{meanOnlyNote(s.Results()[0])}
	}
	return []Table{t}
}

// saysMoreThanGrid reports whether r has what a grid has no room for: a verdict, or a given's share.
func saysMoreThanGrid(r *answer.Result) bool { return r.Check != nil || r.Given != nil }
