package mend

import (
	"fmt"
	"slices"
	"strings"
)

// This file knows rolls and questions as they are said in English.

const (
	smallNumber = `(\d+|one|two|three|four|five|six)`
	orBeyond    = `(?:or|and) +(?:more|higher|above|over|up|greater|better|less|fewer|lower|below|under)\b`
	lineEnd     = `( *(?:[;#)}]|$))`
)

// comparisons gives the words for each sign, the longer phrases first.
var comparisons = [...]struct{ words, sign string }{
	{`at +least|(?:no|not) +(?:less|fewer) +than|(?:greater|more) +than +or +equal +to|meets +or +beats`, ">="},
	{`at +most|(?:no|not) +more +than|less +than +or +equal +to`, "<="},
	{`(?:more|greater|higher|bigger) +than|over|above|beats|exceeds`, ">"},
	{`(?:less|fewer|lower|smaller) +than|under|below`, "<"},
	{`exactly|equals|equal +to`, "=="},
}

func speechRules() []rule { return slices.Concat(spokenRolls(), spokenTests(), spokenMarks()) }

func spokenRolls() []rule {
	return []rule{
		newRule(`\b(\d*d\d+`+suffixes+`)[ ,]+(drop|keep)(?:ping|ing)? +(?:the +)?(?:`+smallNumber+` +)?(lowest|worst|highest|best)(?: +`+smallNumber+`)?(?: +(?:die|dice|rolls?))?\b( +`+orBeyond+`)?`,
			func(g []string) string {
				if g[6] != "" { // the number is a target, as in "4d6 drop lowest 15 or more"
					g[5], g[6] = "", " "+g[5]+g[6]
				}
				if g[3] != "" && g[5] != "" {
					return ""
				}
				return fmt.Sprintf("%s%c%s%d%s", g[1], strings.ToLower(g[2])[0], end(g[4]), amount(g[3]+g[5]), g[6])
			}),
		newRule(`\b(\d+d\d+`+suffixes+`) *- *(lowest|highest|l|h)\b( *[^ (]| *$)`,
			func(g []string) string { return g[1] + "d" + end(g[2]) + "1" + g[3] }),
		newRule(`^(.*?)\b1?d20\b([^"#;]*?)[ ,]+(?:with +)?(adv|advantage|dis|disadv|disadvantage)\b`, func(g []string) string {
			if strings.ContainsAny(g[1], ";#") {
				return ""
			}
			return g[1] + map[byte]string{'a': "2d20kh1", 'd': "2d20kl1"}[strings.ToLower(g[3])[0]] + g[2]
		}),
		plainRule(`\b(?:the +)?(?:sum|total) +of +(\d*d\d+)\b`, `sum(${1})`),
		plainRule(`\b(?:the +)?(highest|lowest|average) +of +(\d*d\d+)\b`, `${1}(${2})`),
		plainRule(`(\d) *% +of +([\w(])`, `${1}% * ${2}`),
		newRule(`\b`+smallNumber+` +(dice|coins)\b`, func(g []string) string {
			return fmt.Sprint(amount(g[1]), map[bool]string{true: "d6", false: `d{"heads", "tails"}`}[strings.EqualFold(g[2], "dice")])
		}),
		newRule(`\{ *\d+ +[a-z]+(?: *, *\d+ +[a-z]+)* *\}`, func(g []string) string { return plainRule(`(\d+) +([a-z]+)`, `"${2}": ${1}`).all(g[0]) }),
		plainRule(`\b(chooses?) +(?:some|any +number) +of\b`, `${1} any of`),
		plainRule(` +plus +`, ` + `),
		plainRule(` +minus +`, ` - `),
		plainRule(` +divided +by +`, ` / `),
		plainRule(`^(\s*)(?:what +is +)?(?:the +)?(?:chance|odds|probability) +(?:of|that) +(?:rolling +)?`, `${1}`),
	}
}

func spokenTests() []rule {
	const versus = ` +(?:vs\.?|versus|against) +`
	rules := []rule{
		newRule(`\b(at +least|at +most|exactly) +`+smallNumber+` +(\d+|one|two|three|four|five|six)(?:'?s|es)? +(?:in|on|with|from) +(\d*d\d+)\b`,
			func(g []string) string {
				return fmt.Sprintf("count(%s, %d) %s %d", g[4], amount(g[3]), signOf(g[1]), amount(g[2]))
			}),
		plainRule(`((?:^|[;:(]|\b(?:if|and|or|given|until)\b) *)(\w+) +(?:contains|includes|has) +(?:an? +)?(\d+|"[^"]*")`+lineOrTestEnd, `${1}${3} in ${2}${4}`),
		plainRule(`(?:`+versus+`| +)(?:DC|AC) *(\d)`, ` >= ${1}`),
		plainRule(versus+`(\d+)`+lineEnd, ` >= ${1}${2}`),
		plainRule(versus, ` > `).meaning("The first must be higher."),
		plainRule(versus, ` >= `).meaning("A tie is enough for the first."),
		newRule(`(?: +is| +of| *([=<>]=?))? +(\d+)(?: +(`+orBeyond+`)|\+`+lineEnd+`)`, func(g []string) string {
			sign := ">="
			if matches(`less|fewer|lower|below|under`, g[3]) {
				sign = "<="
			}
			if matches(`[<>]`, g[1]) && g[1] != sign {
				return ""
			}
			return " " + sign + " " + g[2] + g[4]
		}),
		plainRule(`(?: +is)? +between +(\d+) +and +(\d+)\b`, ` in ${1}..${2}`).meaning("Both ends count."),
		newRule(`(?: +is)? +between +(\d+) +and +(\d+)\b`, func(g []string) string {
			return fmt.Sprintf(" in %d..%d", amount(g[1])+1, amount(g[2])-1)
		}).meaning("Neither end counts."),
		// Only a lone roll or name: a remainder binds more tightly than a sum.
		newRule(`((?:^|[;:(]|\b(?:if|and|or|given|until)\b) *\w+) +(?:is|==) +(even|odd)\b`, func(g []string) string {
			return fmt.Sprintf("%s %% 2 == %d", g[1], map[bool]int{true: 1}[strings.EqualFold(g[2], "odd")])
		}),
	}
	for _, c := range comparisons {
		rules = append(rules, plainRule(`(?: +is)? +(?:`+c.words+`) +`, " "+c.sign+" "))
	}
	return append(rules, plainRule(` +is +not +([\d"])`, ` != ${1}`), plainRule(` +is +([\d"])`, ` == ${1}`))
}

func signOf(words string) string {
	for _, c := range comparisons {
		if matches(`^(?:`+c.words+`)$`, words) {
			return c.sign
		}
	}
	return ""
}

func spokenMarks() []rule {
	const seenBy = `\b(?:seen|known) +(?:only +)?(?:by|to) +(?:only +)?(?:the +)?`
	return []rule{
		plainRule(seenBy+`(?:everyone|everybody|all|both(?: +players| +sides)?|player +and +opponent)\b`, `seen by both`),
		plainRule(seenBy+`(?:me|you|player)\b`, `seen by player`),
		plainRule(seenBy+`(?:them|opponent|rival|computer)\b`, `seen by opponent`),
		plainRule(seenBy+`(?:no[- ]?one|none|neither|nobody)\b`, `seen by nobody`),
		plainRule(` +hidden +from +(?:the +)?(?:me|you|player)\b`, ` seen by opponent`),
		plainRule(` +hidden +from +(?:the +)?opponent\b`, ` seen by player`),
		plainRule(` +(?:hidden|secret|secretly|in +secret|face +down)`+lineEnd, ` seen by nobody${1}`),
		plainRule(` +(?:simultaneously|at +once)`+lineEnd, ` at the same time${1}`),
	}
}

// end returns the h or l of a suffix for a word such as "best" or "lowest".
func end(word string) string {
	if matches(`^[hb]`, word) {
		return "h"
	}
	return "l"
}
