package export

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/printable"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/show"
)

// advice writes the short advice for each choice: its ranking or its rules.
func (j jsonWriter) advice(plays []answer.Play) {
	j.field("advice", "[")
	for i, c := range report.Counsels(plays) {
		j.item(i, "\n  ")
		j.choice(c)
		j.field("situation_count", show.Integer(c.Situations))
		j.field("depends_on", array(c.Names, quote))
		j.field("ties", strconv.FormatBool(c.Ties))
		if c.Ranking != nil {
			j.ranking(c.Ranking, c.Mixed)
		}
		if c.Ranking == nil || c.Opening != nil {
			j.field("complete", strconv.FormatBool(!c.Cut))
			j.rules("rules", c.Names, c.Rules)
		}
		if c.Priorities != nil {
			j.rules("priorities", c.Names, c.Priorities)
		}
		j.raw("}")
	}
	j.raw("\n]")
}

// choice opens an object with the fields that say which choice it is about.
func (j jsonWriter) choice(c report.Counsel) {
	j.raw(`{"line": ` + strconv.Itoa(c.Line))
	j.field("name", quote(c.Name))
	if c.Label != "" {
		j.field("label", quote(c.Label))
	}
	j.row(c.Play.Row)
	if c.Opponent {
		j.field("opponent", "true")
	}
}

func (j jsonWriter) ranking(options []advice.Option, mixed bool) {
	j.field("options", "[")
	for i, o := range options {
		j.item(i, "\n    ")
		j.raw(`{"option": ` + jsonValue(o.Take))
		if o.Endless {
			j.field("endless", "true")
		} else {
			j.field("value", show.Float(o.Worth))
		}
		if o.Exact != nil {
			j.field("fraction", `"`+o.Exact.String()+`"`)
		}
		j.field("best", strconv.FormatBool(o.Best))
		if mixed {
			j.field("share", show.Float(o.Share.Chance))
		}
		j.raw("}")
	}
	j.raw("]")
}

func (j jsonWriter) rules(field string, names []string, rules []advice.Rule) {
	j.field(field, "[")
	for i, rule := range rules {
		var when []string
		for k, span := range rule.When {
			if !span.Any {
				when = append(when, quote(names[k])+": "+jsonSpan(span))
			}
		}
		j.item(i, "\n    ")
		j.raw(`{"when": {` + strings.Join(when, ", ") + "}")
		if j.best(rule.Take); rule.MayTie {
			j.field("may_tie", "true")
		}
		j.raw("}")
	}
	j.raw("]")
}

// best writes the option that is taken most, and if it is one of a mix then the shares of all.
func (j jsonWriter) best(take advice.Value) {
	j.field("best", jsonValue(take))
	if take.Any {
		j.field("as_good", `"any"`)
	} else if take.Or != nil {
		j.field("as_good", array(take.Or, jsonValue))
	}
	if take.Mix == nil {
		return
	}
	j.field("shares", array(take.Mix, func(s advice.Share) string {
		text := `{"option": ` + jsonValue(s.Take) + `, "share": ` + show.Float(s.Chance)
		if s.Exact != nil {
			text += `, "fraction": "` + s.Exact.String() + `"`
		}
		return text + "}"
	}))
}

func jsonSpan(s advice.Span) string {
	if s.Has {
		return `{"has": ` + jsonValue(s.First) + "}"
	}
	var ends []string
	below, above := s.Open()
	if !below {
		ends = append(ends, `"from": `+jsonValue(s.First))
	}
	if !above {
		ends = append(ends, `"to": `+jsonValue(s.Last))
	}
	return "{" + strings.Join(ends, ", ") + "}"
}

func jsonValue(v advice.Value) string {
	if v.Pool {
		return array(v.Items, jsonItem)
	}
	return jsonItem(v.Items[0])
}

// A strategy may have hundreds of millions of situations. So each format below reads
// a table once, writes as it goes, and stops at the first write that fails.

// StrategyJSON writes every situation of each choice.
func StrategyJSON(w io.Writer, plays []answer.Play) error {
	j := newJSONWriter(w)
	j.raw(`{"choices": [`)
	for i, c := range report.Counsels(plays) {
		j.item(i, "\n  ")
		j.choice(c)
		j.field("situations", "[")
		names, written := show.Each(c.State, quote), 0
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
	j.field("passes", array(row.Passes, show.Integer))
	j.best(row.Best)
	j.field("value", show.Float(row.Value))
	j.raw("}")
}

// StrategyCSV writes a line for each situation of each choice, or for each option of a mix. Each name that
// some choice knows has a column, which is empty on the lines of the others.
func StrategyCSV(w io.Writer, plays []answer.Play) error {
	all := report.Counsels(plays)
	header, passes, names := strategyColumns(all)
	stateAt, bestAt := len(header)-2-len(names), len(header)-2
	mixed := slices.ContainsFunc(all, func(c report.Counsel) bool { return c.Mixed })
	if mixed {
		header = append(header, "share")
	}
	tied := slices.ContainsFunc(all, func(c report.Counsel) bool { return c.Ties })
	if tied {
		header = append(header, "as_good")
	}
	out := newCSVWriter(w)
	if err := out.Write(header); err != nil {
		return err
	}
	for _, c := range all {
		fields := append([]string{strconv.Itoa(c.Line), inert(c.Name), strconv.FormatBool(c.Opponent)}, csvRow(c.Play.Row)...)
		fields = append(fields, make([]string, len(header)-len(fields))...)
		columns := show.Each(c.State, func(name string) int { return stateAt + slices.Index(names, name) })
		for row := range c.Table {
			for i, pass := range row.Passes {
				fields[stateAt-passes+i] = show.Integer(pass)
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
				if fields[bestAt], fields[bestAt+1] = csvValue(share.Take), show.Float(row.Value); mixed {
					fields[bestAt+2] = show.Float(share.Chance)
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
func strategyColumns(all []report.Counsel) (header []string, passes int, names []string) {
	rows := 0
	for _, c := range all {
		rows = len(c.Play.Row)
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
		show.Each(names, func(name string) string { return "state_" + name }), []string{"best", "value"})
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
	return show.Each(row, func(s answer.Setting) string { return csvItem(s.Plain()) })
}

// csvTies returns the options that are as good as the one that is taken.
func csvTies(take advice.Value) string {
	if take.Any {
		return "any"
	}
	return strings.Join(show.Each(take.Or, csvValue), " or ")
}

// csvValue returns a value without its ties.
func csvValue(v advice.Value) string {
	if v.Pool || v.Beyond != "" {
		v.Or, v.Any = nil, false
		return printable.Line(v.String())
	}
	return csvItem(v.Items[0])
}
