package report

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
		j.raw(`"readings": [` + commas(a.Readings, quote) + "], ")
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
		j.field("given_probability", floatOf(*r.Given))
		j.fraction(r, "given_fraction", *r.Given)
	}
	if c := r.Check; c != nil {
		j.field("exact", `{"method": `+quote(string(c.Exact.Method)))
		j.headline(c.Exact)
		j.raw("}")
		j.field("p_value", float(c.Luck))
		j.field("within_chance", strconv.FormatBool(c.WithinChance))
	}
	if r.Form == answer.Combinations {
		j.field("parts", "["+commas(r.Spelling.Parts, quote)+"]")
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
		j.field("mean", orNull(floatOf(r.Mean), r.UnknownMean))
	}
	if r.ExactMean {
		j.field("mean_fraction", `"`+r.Mean.Rat().String()+`"`)
	}
	if r.Form == answer.Distribution {
		j.field("sd", orNull(float(r.SD), r.UnknownSD))
		variance, exact := r.Variance()
		if j.field("variance", orNull(floatOf(variance), r.UnknownSD)); exact {
			j.field("variance_fraction", `"`+variance.Rat().String()+`"`)
		}
		if j.field("median", plainNumber(r.Number(r.Median))); r.Kind.Scale() > 1 && r.Width == 1 {
			j.field("median_fraction", jsonFraction(r.Number(r.Median)))
		}
	}
	if r.Method == answer.Bounded {
		j.field("error_bound", float(r.Bound))
	}
	if r.Method == answer.Simulated && !r.Form.Categorical() {
		low, high := r.Interval()
		j.field("interval", "["+float(low)+", "+float(high)+"]")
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
		j.raw(`"value": ` + plainNumber(r.Number(r.Values[i])))
		j.field("value_max", plainNumber(r.Number(r.BinEnd(r.Values[i]))))
	default:
		j.raw(`"value": ` + plainNumber(r.Number(r.Values[i])))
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
	j.field("probability", floatOf(chance))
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
		j.field("for", "{"+commas(row, func(s answer.Setting) string { return quote(s.Name) + ": " + jsonItem(s.Plain()) })+"}")
	}
}

// jsonItems returns an answer to a question of the given form: an array, or else its one item.
func jsonItems(form answer.Form, items []answer.Item) string {
	text := commas(items, func(item answer.Item) string { return jsonItem(item.Plain()) })
	if isList(form) {
		return "[" + text + "]"
	}
	return text
}

// value writes the items of an answer. Numbers that need not be whole have their fractions beside them.
func (j jsonWriter) value(form answer.Form, items []answer.Item) {
	j.raw(`"value": ` + jsonItems(form, items))
	if !slices.ContainsFunc(items, func(item answer.Item) bool { return item.Kind.Scale() > 1 }) {
		return
	}
	fractions := commas(items, func(item answer.Item) string {
		if !item.Kind.IsNumber() {
			return "null"
		}
		return jsonFraction(item.Kind.Fraction(item.N))
	})
	if isList(form) {
		fractions = "[" + fractions + "]"
	}
	j.field("value_fraction", fractions)
}

func jsonFraction(f plan.Fraction) string { return `"` + integer(f.Num) + "/" + integer(f.Den) + `"` }

// jsonItem takes what [answer.Item.Plain] gives.
func jsonItem(item any) string {
	if word, ok := item.(string); ok {
		return quote(word)
	}
	return csvItem(item)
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
