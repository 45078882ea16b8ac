package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/printable"
)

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
