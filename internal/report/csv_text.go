package report

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/printable"
)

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

// csvItem takes what [answer.Item.Plain] gives. A fraction is a decimal, because a spreadsheet takes 1/3 for a date.
func csvItem(item any) string {
	if word, ok := item.(string); ok {
		return inert(word)
	}
	if f, ok := item.(plan.Fraction); ok {
		return plainNumber(f)
	}
	return fmt.Sprint(item)
}

// csvItems returns an answer to a question of the given form. A list's brackets keep it text.
func csvItems(form answer.Form, items []answer.Item) string {
	if !isList(form) {
		return csvItem(items[0].Plain())
	}
	return inert("[" + commas(items, func(item answer.Item) string { return item.Text }) + "]")
}
