package report

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/printable"
)

// A strategy may have hundreds of millions of situations. So each format below reads
// a table once, writes as it goes, and stops at the first write that fails.

// StrategyText writes a line for each situation of each choice.
func StrategyText(w io.Writer, plays []answer.Play) error {
	p := newPage(w)
	for _, c := range counsels(plays) {
		p.block()
		p.wrapped(c.title() + ", in " + counted(uint64(c.Situations), "situation"))
		for row := range c.Table {
			p.line("  " + situationName(c, row) + ": " + optionName(row.Best) + " (" + c.value(row.Value) + ")")
			if _, err := p.WriteString(""); err != nil {
				return err
			}
		}
	}
	p.paragraphs([]string{
		"In brackets is the goal's value from there, leaving out what counters have gathered so far.",
		knowledgeNote(plays),
	})
	return p.Flush()
}

func situationName(c counsel, row advice.Row) string {
	parts := each(row.Passes, func(pass int64) string { return "pass " + integer(pass) })
	for i, v := range row.State {
		parts = append(parts, c.State[i]+" "+v.String())
	}
	if len(parts) == 0 {
		return "always"
	}
	return printable.Line(strings.Join(parts, ", "))
}

// StrategyJSON writes every situation of each choice.
func StrategyJSON(w io.Writer, plays []answer.Play) error {
	j := newJSONWriter(w)
	j.raw(`{"choices": [`)
	for i, c := range counsels(plays) {
		j.item(i, "\n  ")
		j.choice(c)
		j.field("situations", "[")
		names, written := each(c.State, quote), 0
		for row := range c.Table {
			j.item(written, "\n    ")
			j.situation(names, row)
			if written++; j.failure() != nil {
				return j.failure()
			}
		}
		j.raw("]}")
	}
	j.raw("\n]}\n")
	return j.Flush()
}

func (j jsonWriter) situation(quotedNames []string, row advice.Row) {
	var beyond []string
	j.raw(`{"state": {`)
	for i, v := range row.State {
		if i > 0 {
			j.raw(", ")
		}
		j.raw(quotedNames[i] + ": " + jsonValue(v))
		if v.Beyond != "" {
			beyond = append(beyond, quotedNames[i]+": "+quote(v.Beyond))
		}
	}
	j.raw("}")
	if beyond != nil {
		j.field("beyond", "{"+strings.Join(beyond, ", ")+"}")
	}
	j.field("passes", "["+commas(row.Passes, integer)+"]")
	j.best(row.Best)
	j.field("value", float(row.Value))
	j.raw("}")
}

// StrategyCSV writes a line for each situation of each choice, or for each option of a mix. Each name that
// some choice knows has a column, which is empty on the lines of the others.
func StrategyCSV(w io.Writer, plays []answer.Play) error {
	all := counsels(plays)
	header, passes, names := strategyColumns(all)
	stateAt, bestAt := len(header)-2-len(names), len(header)-2
	mixed := slices.ContainsFunc(all, func(c counsel) bool { return c.Mixed })
	if mixed {
		header = append(header, "share")
	}
	tied := slices.ContainsFunc(all, func(c counsel) bool { return c.Ties })
	if tied {
		header = append(header, "as_good")
	}
	out := newCSVWriter(w)
	if err := out.Write(header); err != nil {
		return err
	}
	for _, c := range all {
		fields := append([]string{strconv.Itoa(c.Line), inert(c.Name), strconv.FormatBool(c.Opponent)}, csvRow(c.play.Row)...)
		fields = append(fields, make([]string, len(header)-len(fields))...)
		columns := each(c.State, func(name string) int { return stateAt + slices.Index(names, name) })
		for row := range c.Table {
			for i, pass := range row.Passes {
				fields[stateAt-passes+i] = integer(pass)
			}
			for i, v := range row.State {
				fields[columns[i]] = csvValue(v)
			}
			if tied {
				fields[len(fields)-1] = csvTies(row.Best)
			}
			shares := row.Best.Mix
			if shares == nil {
				shares = []advice.Share{{Take: row.Best, Chance: 1}}
			}
			for _, share := range shares {
				if fields[bestAt], fields[bestAt+1] = csvValue(share.Take), float(row.Value); mixed {
					fields[bestAt+2] = float(share.Chance)
				}
				if err := out.Write(fields); err != nil {
					return err
				}
			}
		}
	}
	out.Flush()
	return out.Error()
}

// strategyColumns returns the header, how many of its columns are passes, and the names that have one.
func strategyColumns(all []counsel) (header []string, passes int, names []string) {
	rows := 0
	for _, c := range all {
		rows = len(c.play.Row)
		for first := range c.Table {
			passes = max(passes, len(first.Passes))
			break
		}
		for _, name := range c.State {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	header = slices.Concat([]string{"line", "name", "opponent"}, numbered("for", rows), numbered("pass", passes),
		each(names, func(name string) string { return "state_" + name }), []string{"best", "value"})
	return header, passes, names
}

// numbered returns n headings: name, name_2 and so on.
func numbered(name string, n int) []string {
	headings := slices.Repeat([]string{name}, n)
	for i := 1; i < n; i++ {
		headings[i] += "_" + strconv.Itoa(i+1)
	}
	return headings
}

func csvRow(row answer.Row) []string {
	return each(row, func(s answer.Setting) string { return csvItem(s.Plain()) })
}

// csvTies returns the options that are as good as the one that is taken.
func csvTies(take advice.Value) string {
	if take.Any {
		return "any"
	}
	return strings.Join(each(take.Or, csvValue), " or ")
}

// csvValue returns a value without its ties.
func csvValue(v advice.Value) string {
	if v.Pool || v.Beyond != "" {
		v.Or, v.Any = nil, false
		return printable.Line(v.String())
	}
	return csvItem(v.Items[0])
}
