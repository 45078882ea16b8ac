// Package export writes answers, strategies and trials in full, as JSON and CSV for programs and spreadsheets.
package export

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/printable"
	"example.com/fluke/internal/report/show"
)

// JSON writes the answers in full. It streams, because one answer may have a
// million outcomes with thousands of digits each.
func JSON(w io.Writer, a *answer.Answers) error {
	j := newJSONWriter(w)
	j.raw("{")
	if a.Partial {
		j.raw(`"partial": true, `)
	}
	if len(a.Readings) > 0 {
		j.raw(`"readings": [` + show.Commas(a.Readings, quote) + "], ")
	}
	j.raw(`"results": [`)
	for i, r := range a.Results {
		j.item(i, "\n  ")
		if err := j.result(a, r); err != nil {
			return err
		}
	}
	j.raw("\n]")
	if a.Plays != nil {
		j.advice(a.Plays)
	}
	j.raw("}\n")
	return j.Flush()
}

func (j jsonWriter) result(a *answer.Answers, r *answer.Result) error {
	j.reduce = answer.Fraction.Rat
	j.raw(`{"label": ` + quote(r.Label))
	j.row(r.Row)
	j.field("method", quote(string(r.Method)))
	if r.Method == answer.Simulated {
		j.field("trials", strconv.FormatUint(r.Trials, 10))
		j.field("seed", `"`+strconv.FormatUint(a.Seed, 10)+`"`)
	}
	j.headline(r)
	if r.Given != nil {
		j.field("given_probability", show.FloatOf(*r.Given))
		j.fraction(r, "given_fraction", *r.Given)
	}
	if c := r.Check; c != nil {
		j.field("exact", `{"method": `+quote(string(c.Exact.Method)))
		j.headline(c.Exact)
		j.raw("}")
		j.field("p_value", show.Float(c.Luck))
		j.field("within_chance", strconv.FormatBool(c.WithinChance))
	}
	if r.Form == answer.Combinations {
		j.field("parts", array(r.Spelling.Parts, quote))
	}
	if r.Form == answer.Distribution || r.Form.Categorical() {
		j.field("outcomes", "[")
		j.reduce = r.Reducer()
		for i := 0; i < len(r.Values) && j.failure() == nil; i++ {
			j.item(i, "\n    ")
			j.outcome(r, i)
		}
		j.raw("]")
	}
	j.raw("}")
	return j.failure()
}

// headline writes a chance, or the summary of a distribution.
func (j jsonWriter) headline(r *answer.Result) {
	if r.Form == answer.Chance {
		j.chance(r, r.Yes())
	} else if !r.Form.Categorical() {
		j.field("mean", orNull(show.FloatOf(r.Mean), r.UnknownMean))
	}
	if r.ExactMean {
		j.field("mean_fraction", `"`+r.Mean.Rat().String()+`"`)
	}
	if r.Form == answer.Distribution {
		j.field("sd", orNull(show.Float(r.SD), r.UnknownSD))
		variance, exact := r.Variance()
		if j.field("variance", orNull(show.FloatOf(variance), r.UnknownSD)); exact {
			j.field("variance_fraction", `"`+variance.Rat().String()+`"`)
		}
		if j.field("median", show.PlainNumber(r.Number(r.Median))); r.Kind.Scale() > 1 && r.Width == 1 {
			j.field("median_fraction", jsonFraction(r.Number(r.Median)))
		}
	}
	if r.Method == answer.Bounded {
		j.field("error_bound", show.Float(r.Bound))
	}
	if r.Method == answer.Simulated && !r.Form.Categorical() {
		low, high := r.Interval()
		j.field("interval", "["+show.Float(low)+", "+show.Float(high)+"]")
	}
}

func orNull(figure string, unknown bool) string {
	if unknown {
		return "null"
	}
	return figure
}

func (j jsonWriter) outcome(r *answer.Result, i int) {
	switch j.raw("{"); {
	case r.Form.Categorical():
		j.value(r.Form, r.Spelling.Items(r.Categories[i]))
	case r.Width > 1:
		j.raw(`"value": ` + show.PlainNumber(r.Number(r.Values[i])))
		j.field("value_max", show.PlainNumber(r.Number(r.BinEnd(r.Values[i]))))
	default:
		j.raw(`"value": ` + show.PlainNumber(r.Number(r.Values[i])))
		if r.Kind.Scale() > 1 {
			j.field("value_fraction", jsonFraction(r.Number(r.Values[i])))
		}
	}
	j.chance(r, r.Chance(i))
	j.raw("}")
}

func (j jsonWriter) chance(r *answer.Result, chance answer.Fraction) {
	if r.Method == answer.Simulated {
		j.field("count", chance.Num.String())
	}
	j.field("probability", show.FloatOf(chance))
	j.fraction(r, "fraction", chance)
}

func (j jsonWriter) fraction(r *answer.Result, name string, f answer.Fraction) {
	if r.Method == answer.Exact {
		j.field(name, `"`+j.reduce(f).String()+`"`)
	}
}

func isList(form answer.Form) bool { return form == answer.Combinations || form == answer.Hands }

// A jsonWriter streams JSON for the answers, the advice, a strategy or trials.
type jsonWriter struct {
	*bufio.Writer
	reduce func(answer.Fraction) *big.Rat // for the fractions being written
}

func newJSONWriter(w io.Writer) jsonWriter { return jsonWriter{Writer: bufio.NewWriterSize(w, 1<<16)} }

// raw leaves a failed write to be found by failure or Flush.
func (j jsonWriter) raw(text string) { _, _ = j.WriteString(text) }

func (j jsonWriter) failure() error {
	_, err := j.WriteString("")
	return err
}

func (j jsonWriter) item(i int, indent string) {
	if i > 0 {
		j.raw(",")
	}
	j.raw(indent)
}

func (j jsonWriter) field(name, value string) {
	j.raw(`, "`)
	j.raw(name)
	j.raw(`": `)
	j.raw(value)
}

func (j jsonWriter) row(row answer.Row) {
	if len(row) > 0 {
		j.field("for", "{"+show.Commas(row, func(s answer.Setting) string { return quote(s.Name) + ": " + jsonItem(s.Plain()) })+"}")
	}
}

// value writes an answer to a question of the given form: an array, or else its one item.
// Numbers that need not be whole have their fractions beside them.
func (j jsonWriter) value(form answer.Form, items []answer.Item) {
	all := func(text func(answer.Item) string) string {
		if isList(form) {
			return array(items, text)
		}
		return text(items[0])
	}
	j.raw(`"value": ` + all(func(item answer.Item) string { return jsonItem(item.Plain()) }))
	if slices.ContainsFunc(items, func(item answer.Item) bool { return item.Kind.Scale() > 1 }) {
		j.field("value_fraction", all(func(item answer.Item) string {
			return orNull(jsonFraction(item.Kind.Fraction(item.N)), !item.Kind.IsNumber())
		}))
	}
}

func array[T any](items []T, text func(T) string) string { return "[" + show.Commas(items, text) + "]" }

func jsonFraction(f plan.Fraction) string {
	return `"` + show.Integer(f.Num) + "/" + show.Integer(f.Den) + `"`
}

func jsonItem(item any) string { return plainItem(item, quote) }

// plainItem writes what [answer.Item.Plain] gives. A fraction is a decimal, because a spreadsheet takes 1/3 for a date.
func plainItem(item any, escape func(word string) string) string {
	switch item := item.(type) {
	case string:
		return escape(item)
	case plan.Fraction:
		return show.PlainNumber(item)
	}
	return fmt.Sprint(item)
}

// quote returns text as a JSON string that is as harmless on a terminal as any other output.
func quote(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return `"` + text + `"`
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	var safe strings.Builder
	for _, r := range strings.TrimSuffix(quoted.String(), "\n") {
		if printable.Line(string(r)) == string(r) {
			safe.WriteRune(r)
		} else {
			fmt.Fprintf(&safe, `\u%04x`, r)
		}
	}
	return safe.String()
}
