package mend

import "fmt"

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
