package export

import (
	"bufio"
	"encoding/csv"
	"io"
	"iter"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/printable"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/show"
)

// A record is one line of CSV: a chance, a mean alone, or one outcome of any other result.
type record struct {
	*answer.Result
	label   string
	first   bool // of the whole file
	value   int64
	items   []answer.Item // of a category
	chance  answer.Fraction
	running answer.Share
	reduced *big.Rat        // chance, if it is exact
	exact   answer.Fraction // if it was compared
}

// A csvColumn is left out unless it applies to some result, and empty where it does not.
type csvColumn struct {
	name    string
	applies func(*answer.Result) bool
	text    func(record) string
}

// csvColumns gives a fraction two columns, because a spreadsheet takes 1/6 for a date.
// New columns go at the end, where they move no other.
func csvColumns(a *answer.Answers) []csvColumn {
	when := func(yes bool) func(*answer.Result) bool { return func(*answer.Result) bool { return yes } }
	meanOnly := func(r *answer.Result) bool { return r.Form == answer.MeanOnly }
	hasChances := func(r *answer.Result) bool { return !meanOnly(r) }
	hasOutcomes := func(r *answer.Result) bool { return r.Form != answer.Chance && !meanOnly(r) }
	distribution := func(r *answer.Result) bool { return r.Form == answer.Distribution }
	hasMean := func(r *answer.Result) bool { return (distribution(r) || meanOnly(r)) && !r.UnknownMean }
	fractional := func(r *answer.Result) bool { return distribution(r) && r.Kind.Scale() > 1 && r.Width == 1 }
	exact := func(r *answer.Result) bool { return r.Method == answer.Exact && !meanOnly(r) }
	bounded := func(r *answer.Result) bool { return r.Method == answer.Bounded }
	simulated := func(r *answer.Result) bool { return r.Method == answer.Simulated }
	binned := func(r *answer.Result) bool { return r.Width > 1 }
	belowGiven := func(r *answer.Result) bool { return r.Given != nil }
	compared := func(r *answer.Result) bool { return r.Check != nil }
	comparedChances := func(r *answer.Result) bool { return compared(r) && !meanOnly(r.Check.Exact) }
	columns := []csvColumn{
		{"label", when(true), func(r record) string { return r.label }},
		{"for", when(len(a.For) > 0), func(r record) string { return csvItem(r.Row[0].Plain()) }},
		{"method", when(true), func(r record) string { return string(r.Method) }},
		{"value", hasOutcomes, record.valueText},
		{"value_max", binned, func(r record) string { return show.PlainNumber(r.Number(r.BinEnd(r.value))) }},
		{"probability", hasChances, func(r record) string { return show.FloatOf(r.chance) }},
		{"at_least", distribution, func(r record) string { return show.FloatOf(r.running.AtLeast) }},
		{"numerator", exact, func(r record) string { return r.reduced.Num().String() }},
		{"denominator", exact, func(r record) string { return r.reduced.Denom().String() }},
		{"error_bound", bounded, func(r record) string { return show.Float(r.Bound) }},
		{"count", simulated, func(r record) string { return r.chance.Num.String() }},
		{"trials", simulated, func(r record) string { return r.chance.Den.String() }},
		{"interval_low", simulated, func(r record) string { low, _ := answer.Wilson(r.chance); return show.Float(low) }},
		{"interval_high", simulated, func(r record) string { _, high := answer.Wilson(r.chance); return show.Float(high) }},
		{"seed", simulated, func(record) string { return strconv.FormatUint(a.Seed, 10) }},
		{"given_probability", belowGiven, func(r record) string { return show.FloatOf(*r.Given) }},
		{"exact_probability", comparedChances, func(r record) string { return show.FloatOf(r.exact) }},
		{"within_chance", compared, func(r record) string { return strconv.FormatBool(r.Check.WithinChance) }},
		{"partial", when(a.Partial), func(record) string { return "true" }},
		{"at_most", distribution, func(r record) string { return show.FloatOf(r.running.AtMost) }},
		{"for_2", when(len(a.For) > 1), func(r record) string { return csvItem(r.Row[1].Plain()) }},
		{"mean", hasMean, func(r record) string { return show.FloatOf(r.Mean) }},
		{"value_numerator", fractional, func(r record) string { return show.Integer(r.Number(r.value).Num) }},
		{"value_denominator", fractional, func(r record) string { return show.Integer(r.Number(r.value).Den) }},
	}
	for i := range mostParts(a.Results) {
		hasPart := func(r *answer.Result) bool { return i < len(r.Spelling.Parts) }
		columns = append(columns, csvColumn{"part_" + strconv.Itoa(i+1), hasPart, func(r record) string { return csvItem(r.items[i].Plain()) }})
	}
	return append(columns, csvColumn{"reading", when(len(a.Readings) > 0), func(r record) string {
		if !r.first {
			return ""
		}
		return inert(strings.Join(a.Readings, "; "))
	}})
}

func mostParts(results []*answer.Result) int {
	return slices.Max(show.Each(results, func(r *answer.Result) int { return len(r.Spelling.Parts) }))
}

func (r record) valueText() string {
	if r.Form.Categorical() {
		return csvItems(r.Form, r.items)
	}
	return show.PlainNumber(r.Number(r.value))
}

// CSV writes a line for each chance, each mean that stands alone, and each outcome of any other result.
func CSV(w io.Writer, a *answer.Answers) error {
	columns := slices.DeleteFunc(csvColumns(a), func(c csvColumn) bool { return !slices.ContainsFunc(a.Results, c.applies) })
	out, fields := newCSVWriter(w), show.Each(columns, func(c csvColumn) string { return c.name })
	if err := out.Write(fields); err != nil {
		return err
	}
	first := true
	for _, r := range a.Results {
		reduce := r.Reducer()
		for line := range records(r) {
			if r.Method == answer.Exact && r.Form != answer.MeanOnly {
				line.reduced = reduce(line.chance)
			}
			line.first, first = first, false
			for i, c := range columns {
				if fields[i] = ""; c.applies(r) {
					fields[i] = c.text(line)
				}
			}
			if err := out.Write(fields); err != nil {
				return err
			}
		}
	}
	out.Flush()
	return out.Error()
}

func newCSVWriter(w io.Writer) *csv.Writer { return csv.NewWriter(bufio.NewWriterSize(w, 1<<16)) }

func records(r *answer.Result) iter.Seq[record] {
	line, truth := record{Result: r, label: inert(r.Label)}, report.TruthOf(r)
	return func(yield func(record) bool) {
		switch r.Form {
		case answer.MeanOnly:
			yield(line)
		case answer.Chance:
			line.chance, line.exact = r.Yes(), truth.Yes()
			yield(line)
		case answer.Words, answer.Combinations, answer.Hands:
			for i, c := range r.Categories {
				if line.items, line.chance, line.exact = r.Spelling.Items(c), r.Chance(i), truth.ChanceOf(c); !yield(line) {
					return
				}
			}
		case answer.Distribution:
			scan, exact := r.Scan(), report.ExactOutcomes(r)
			for _, value := range r.Values {
				line.value, line.running = value, scan.Through(value)
				if line.chance = line.running.Exactly; exact != nil {
					line.exact = exact.Between(value, r.BinEnd(value)).Exactly
				}
				if !yield(line) {
					return
				}
			}
		default:
			panic("export: unknown form " + r.Form)
		}
	}
}

// notText matches what a spreadsheet would not keep as it is written.
var notText = sync.OnceValue(func() *regexp.Regexp {
	const month = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?`
	return regexp.MustCompile(`(?i)^[\s\pZ]*(` + strings.Join([]string{
		`[=+\-@＝＋－＠].*`,                           // a formula
		`[.,\p{Sc}%]?\s*\pN\PL*`,                  // a number, amount, fraction, date or time
		`\([\d\s.,%\p{Sc}]+\)`,                    // a loss, as accountants write it
		`[\d.,(\p{Sc}]+e[+-]?\d+[)%]?`,            // 3e2
		`[\d ./-]*` + month + `[\d ,./:-]*\d`,     // May 5, 5 May 2020
		`\d[\d ./-]*` + month,                     // 5-May
		`\d[\d :./-]*([ap]m| [ap]|t[\d:.]+z?)`,    // 3 pm
		`true|false|#(n/a|name\?|[a-z]+!|div/0!)`, // a truth value or an error
	}, "|") + `)[\s\pZ]*$`)
})

// inert returns a user's text, with an apostrophe in front if a spreadsheet would take it for anything else.
// In much of the world a spreadsheet splits lines at semicolons, and then quotes do not hold a field
// together. So what follows a usual separator gets an apostrophe too, if it could be a formula.
func inert(text string) string {
	text = formulaWithin().ReplaceAllString(printable.Line(text), "$1'$2")
	if notText().MatchString(text) {
		return "'" + text
	}
	return text
}

// formulaWithin matches a separator, and then the start of a formula. Quotes take
// care of commas, and no tab survives [printable.Line].
var formulaWithin = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([;|])([\s\pZ"]*[=+\-@＝＋－＠])`)
})

func csvItem(item any) string { return plainItem(item, inert) }

// csvItems returns an answer to a question of the given form. A list's brackets keep it text.
func csvItems(form answer.Form, items []answer.Item) string {
	if !isList(form) {
		return csvItem(items[0].Plain())
	}
	return inert("[" + show.Commas(items, func(item answer.Item) string { return item.Text }) + "]")
}
