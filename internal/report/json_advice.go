package report

import (
	"strconv"
	"strings"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/answer"
)

// advice writes the short advice for each choice: its ranking or its rules.
func (j jsonWriter) advice(plays []answer.Play) {
	j.field("advice", "[")
	for i, c := range counsels(plays) {
		j.item(i, "\n  ")
		j.choice(c)
		j.field("situation_count", integer(c.Situations))
		j.field("depends_on", "["+commas(c.Names, quote)+"]")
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
func (j jsonWriter) choice(c counsel) {
	j.raw(`{"line": ` + strconv.Itoa(c.Line))
	j.field("name", quote(c.Name))
	if c.Label != "" {
		j.field("label", quote(c.Label))
	}
	j.row(c.play.Row)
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
			j.field("value", float(o.Worth))
		}
		if o.Exact != nil {
			j.field("fraction", `"`+o.Exact.String()+`"`)
		}
		j.field("best", strconv.FormatBool(o.Best))
		if mixed {
			j.field("share", float(o.Share.Chance))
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
		j.field("as_good", "["+commas(take.Or, jsonValue)+"]")
	}
	if take.Mix == nil {
		return
	}
	j.field("shares", "["+commas(take.Mix, func(s advice.Share) string {
		text := `{"option": ` + jsonValue(s.Take) + `, "share": ` + float(s.Chance)
		if s.Exact != nil {
			text += `, "fraction": "` + s.Exact.String() + `"`
		}
		return text + "}"
	})+"]")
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
		return "[" + commas(v.Items, jsonItem) + "]"
	}
	return jsonItem(v.Items[0])
}
