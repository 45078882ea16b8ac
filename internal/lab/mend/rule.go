package mend

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/fluke/internal/lab/syntax"
)

// A rule rewrites one piece of notation. It is tried only where the fault is, so it
// never touches labels, comments or parts of the line that are right already.
type rule struct {
	pattern *regexp.Regexp
	// rewrite is given the match and its groups. It returns "" if the meaning is not plain.
	rewrite func(groups []string) string
	reading string // what it takes the notation to mean, if that can be read in several ways
}

func newRule(pattern string, rewrite func(g []string) string) rule {
	return rule{pattern: regexp.MustCompile("(?i)" + pattern), rewrite: rewrite}
}

// plainRule is a rule whose replacement is a template, in which ${1} is the first group.
func plainRule(pattern, template string) rule {
	r := newRule(pattern, nil)
	r.rewrite = func(g []string) string { return r.pattern.ReplaceAllString(g[0], template) }
	return r
}

// meaning returns r as one of several readings of its pattern, which stand together among the rules.
func (r rule) meaning(sentence string) rule {
	r.reading = sentence
	return r
}

// rules are compiled on first use, since most runs never need them.
var rules = sync.OnceValue(func() []rule {
	return slices.Concat(chatRules(), anyDiceRules(), diceRules(), slipRules(), pythonRules(), speechRules())
})

// respell returns the readings of the notation at a fault, if any rule knows it.
func respell(fault syntax.Span) (readings []syntax.Guess) {
	if edit, ok := pythonBlocks(fault); ok {
		return []syntax.Guess{{Edits: []syntax.Edit{edit}}}
	}
	line := fault.WholeLine()
	text, at := line.Text(), fault.Start-line.Start
	if respelt, ok := pythonCall(text, at); ok {
		return []syntax.Guess{{Edits: []syntax.Edit{{Span: line, Text: respelt}}}}
	}
	for _, r := range rules() {
		if readings != nil && (r.reading == "" || readings[0].Meaning == "") {
			break
		}
		if respelt, ok := r.at(text, at); ok {
			readings = append(readings, syntax.Guess{Meaning: r.reading, Kind: r.reading, Edits: []syntax.Edit{{Span: line, Text: respelt}}})
		}
	}
	return readings
}

// at applies r where it matches at a byte of line.
func (r rule) at(line string, at int) (string, bool) {
	for _, match := range r.pattern.FindAllStringSubmatchIndex(line, -1) {
		if at < match[0] || at >= match[1] {
			continue
		}
		var g []string
		for i := 0; i < len(match); i += 2 {
			g = append(g, line[max(0, match[i]):max(0, match[i+1])])
		}
		if text := r.rewrite(g); text != "" && text != g[0] {
			return line[:match[0]] + text + line[match[1]:], true
		}
	}
	return "", false
}

// all applies r wherever it matches in text.
func (r rule) all(text string) string {
	return r.pattern.ReplaceAllStringFunc(text, func(match string) string {
		if rewritten := r.rewrite(r.pattern.FindStringSubmatch(match)); rewritten != "" {
			return rewritten
		}
		return match
	})
}

// groups returns the first match of a pattern and its groups, or nil. Only a refusal pays for compiling it.
func groups(pattern, text string) []string {
	return regexp.MustCompile(pattern).FindStringSubmatch(text)
}

// matches ignores capitals.
func matches(pattern, text string) bool { return groups("(?i)"+pattern, text) != nil }

// amount reads a count in digits or in words. Where none is written, it is 1.
func amount(text string) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return max(1, slices.Index([]string{"", "one", "two", "three", "four", "five", "six"}, strings.ToLower(text)))
}

// suffixes matches fluke's own, where they end in a number or cannot take a comparison.
const suffixes = `(?:(?:k[hl]?|d[hl]?)\d*|(?:ro|rr|cs|!!?)(?:[<>]?=?\d+)?)*`

// slipRules mend typing.
func slipRules() []rule {
	const (
		timesDice    = `(^|[-+=<>(:;] *)(\d+) *x *(\d*d\d+` + suffixes + `)`
		timesBracket = `(^|[-+=<>(:;] *)(\d+)(?: *x *)?\(([^()]*\b\d*d\d[^()]*)\)`
	)
	return []rule{
		newRule(`\bif +([^;{}#]+?) +then +(\w+ *[-+]?= *[^=;{}#]+?)(?: +else +(\w+ *[-+]?= *[^=;{}#]+?))?( *(?:[;}#]|$))`, ifBlock),
		plainRule(`\b(\w+) *(\*|//|%)= *([^;{}#]+?)( *(?:[;}#]|$))`, `${1} = ${1} ${2} (${3})${4}`),
		plainRule(`\b(\w+)\+\+( *(?:[;}#]|$))`, `${1} += 1${2}`),
		plainRule(`(\w *)=\+ *`, `${1}+= `),
		plainRule(`^(\s*)\} *until +([^;{}#]+?)( *(?:[;#]|$))`, `${1}  if ${2} { stop } }${3}`),
		plainRule(` *\} *until +([^;{}#]+?)( *(?:[;#]|$))`, `; if ${1} { stop } }${2}`),
		plainRule(`([<>=]) +=([^=]|$)`, `${1}=${2}`),
		plainRule(` ! +=([^=]|$)`, ` !=${1}`),
		plainRule(`= +([<>])([^=]|$)`, `${1}=${2}`),
		plainRule(`\b(\d+) +d *(\d+)\b`, `${1}d${2}`),
		plainRule(`\b(\d*)d +(\d+)\b`, `${1}d${2}`),
		plainRule(`\b(\d*d\d+`+suffixes+`) +((?:k[hl]?|d[hl]|ro|rr|cs)[<>=]*\d+)`, `${1}${2}`),
		plainRule(`\b(\d*d\d+ *(?:k[hl]|d[hl])) +(\d+)\b`, `${1}${2}`),
		plainRule(`\((\d*d\d+`+suffixes+`)\)((?:k[hl]?|d[hl])\d*)\b`, `${1}${2}`),
		plainRule(timesDice, `${1}times(${2}, ${3})`).meaning("For that many, each rolled afresh:"),
		plainRule(timesDice, `${1}${2} * ${3}`).meaning("To multiply one roll:"),
		plainRule(timesBracket, `${1}times(${2}, ${3})`).meaning("For that many, each rolled afresh:"),
		plainRule(timesBracket, `${1}${2} * (${3})`).meaning("To multiply one roll:"),
		plainRule(`([\d)]) +x +([\d(]|d\d)`, `${1} * ${2}`),
		plainRule(`^(\s*)roll +(\d*d\d)`, `${1}${2}`),
		plainRule(`([\w)]) *\?\s*$`, `${1}`),
		plainRule(`^(\s*)['‘]([^'‘’"]+)['’] *:`, `${1}"${2}":`),
	}
}

// ifBlock rewrites `if C then x = A else x = B`.
func ifBlock(g []string) string {
	if g[3] == "" {
		return fmt.Sprintf("if %s { %s }%s", g[1], g[2], g[4])
	}
	return fmt.Sprintf("if %s { %s } else { %s }%s", g[1], g[2], g[3], g[4])
}
