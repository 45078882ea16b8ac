package mend

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file knows the notation of other dice tools. First come Roll20, Foundry and Avrae.

// chatRules take the command off a line from a chat, and settle what the command tells about the rest.
func chatRules() []rule {
	return []rule{
		newRule(`^(\s*(?:"[^"]*" *: *|\w+ *= *)?)([/!])(?:r|roll|gr|gmr|gmroll|br|broll|blindroll|sr|selfroll|pr|publicroll) +(.+)`, func(g []string) string {
			roll := g[3]
			if g[2] == "/" {
				roll = slashRoll(roll)
			}
			// These tools ignore text after the roll. It is kept as a comment, unless it may be meant as a rule.
			if !matches(`\b(adv|dis|drop|keep|reroll|explod|twice|times|plus|minus|low|high)`, roll) {
				roll = plainRule(`^([^#]*[\d)\]]) +(?:\\ *)?(\pL{3}[\pL ']*)$`, `${1} # ${2}`).all(roll)
			}
			return g[1] + roll
		}),
	}
}

// slashRoll rewrites what follows a / command. Forms that only Roll20 has are read its way, where < and > include their number.
func slashRoll(roll string) string {
	for _, r := range []rule{
		// On a single die, Roll20's cs and cf only colour a critical.
		plainRule(`\b(1?d\d+|2d20k[hl]?1?)(?:cs[<>=]?\d+cf[<>=]?\d+|cf[<>=]?\d+cs[<>=]?\d+)`, `${1}`),
		plainRule(`\b(1?d20|2d20k[hl]?1?)c[sf][<>=]?\d+( *[+-])`, `${1}${2}`),
		plainRule(`(\d(?:ro|!!?)[<>])(\d)`, `${1}=${2}`),
		plainRule(`\b(\d*d\d+(?:(?:k[hl]?|d[hl]?|ro|!!?)[<>]?=?\d+)*)([<>])(\d+)\b`, `${1}cs${2}=${3}`),
		// Foundry's x explodes, whatever the face.
		plainRule(`\b(\d*d\d+)x(\d+)\b( *[^<>= ]| *$)`, `${1}x=${2}${3}`),
	} {
		roll = r.all(roll)
	}
	return roll
}

const modifier = `(xo|x|min|max|mi|ma|e|p[hl]|cs|cf|k[hl]?|d[hl]?|ro|rr|r|!!?|s[ad]?)([<>]=?|=)?(\d*)`

func diceRules() []rule {
	modifiers := regexp.MustCompile("(?i)" + modifier)
	return []rule{
		newRule(`\b(\d*)d(\d+)((?:`+modifier+`)+)`, func(g []string) string {
			return modifiedDice(g[1], g[2], modifiers.FindAllStringSubmatch(strings.ToLower(g[3]), -1))
		}),
		// A kind of damage, as in 2d8[fire].
		plainRule(`([\d)\]!]|\d[kd][hl]?) *\[\pL[\pL ,'-]*\]`, `${1}`),
		newRule(`\{([^{}]+)\}(k[hl]?|d[hl]?)(\d*)`, group),
		newRule(`\B\(([^(),]+,[^()]+)\)(k[hl])(\d*)`, group),
	}
}

// modifiedDice rewrites dice and their modifiers, each of which is a match of modifier.
func modifiedDice(count, sides string, modifiers [][]string) string {
	dice, counted := count+"d"+sides, ""
	for i, m := range modifiers {
		name, test, n := m[1], m[2], m[3]
		switch name {
		case "x", "e":
			switch {
			case name == "x" && test == "" && n != "" && amount(n) > amount(sides) && i == len(modifiers)-1 && counted == "":
				return dice + " * " + n
			case name == "x" && test == "" && n != "" && (n != sides || amount(count) == 1 && n == "10"):
				return "" // it may as well multiply
			}
			dice += "!" + strings.TrimPrefix(test, "=") + n
		case "min", "mi", "max", "ma":
			if test != "" || n == "" {
				return ""
			}
			bound := map[byte]string{'i': "max", 'a': "min"}[name[1]]
			if len(modifiers) == 1 && amount(count) == 1 {
				return fmt.Sprintf("%s(%s, %s)", bound, dice, n)
			}
			dice = fmt.Sprintf("[%s(die, %s) for die in %s]", bound, n, dice)
		case "ph", "pl":
			dice += "d" + m[0][1:]
		case "cs", "cf":
			// Foundry counts the dice that an explosion adds, wherever the count is written.
			later := slices.ContainsFunc(modifiers[i+1:], func(m []string) bool { return m[1] != "x" })
			if later || name == "cf" && amount(count) == 1 {
				return ""
			}
			counted = "cs" + test + n
		case "s", "sa", "sd": // sorting changes no result
			if test+n != "" {
				return ""
			}
		default:
			dice += m[0]
		}
	}
	return dice + counted
}

// group rewrites a keep or a drop over several rolls, which ranks their totals.
func group(g []string) string {
	items, suffix, n := strings.Split(g[1], ","), strings.ToLower(g[2]), amount(g[3])
	if strings.ContainsAny(g[1], `:."([`) {
		return ""
	}
	if len(items) == 1 {
		// With no comma, Roll20 ranks the dice themselves.
		if !matches(`^ *\d*d\d+!?( *\+ *\d*d\d+!?)* *$`, g[1]) {
			return ""
		}
		return fmt.Sprintf("[%s]%s%d", strings.Join(trimmed(strings.Split(g[1], "+")), ", "), suffix, n)
	}
	items = trimmed(items)
	switch {
	case n == 1 && (suffix == "k" || suffix == "kh"):
		return "max(" + strings.Join(items, ", ") + ")"
	case n == 1 && suffix == "kl":
		return "min(" + strings.Join(items, ", ") + ")"
	}
	for i, item := range items {
		if !matches(`^1?d\d+$`, item) && matches(`^\d*d\d[^-+*/ ]*$`, item) {
			items[i] = "sum(" + item + ")"
		}
	}
	if suffix == "d" {
		suffix = "dl"
	}
	return fmt.Sprintf("[%s]%s%d", strings.Join(items, ", "), suffix, n)
}

func trimmed(items []string) []string {
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	return items
}

// The rest is AnyDice's notation, in which @ counts from the highest die.

const (
	plainDice = `(\d*)d(\d+|\{[-\d.,: ]+\})`
	sequence  = `(\d+|\{[\d., ]+\})`
)

func anyDiceRules() []rule {
	return []rule{
		newRule(`^(\s*)output +(.+?)(?: +named +("[^"]*"))?\s*(?:\\([^\\]*)\\\s*)?$`, output),
		plainRule(`^(\s*)\\([^\\]*?) *\\\s*$`, `${1}#${2}`),
		newRule(`\[ *(highest|lowest|middle) +(\d+) +of +`+plainDice+` *\]`, func(g []string) string {
			dice, kept := g[3]+"d"+g[4], amount(g[2])
			if !strings.EqualFold(g[1], "middle") {
				return fmt.Sprintf("%sk%s%d", dice, end(g[1]), kept)
			}
			return ranked(dice, 1+max(0, amount(g[3])-kept)/2, kept)
		}),
		newRule(`\[ *(highest|lowest) +of +([^\[\]]+?) +and +([^\[\]]+?) *\]`, func(g []string) string {
			return fmt.Sprintf("%s(%s, %s)", map[string]string{"h": "max", "l": "min"}[end(g[1])], g[2], g[3])
		}),
		plainRule(`\[ *absolute +([^\[\]]+?) *\]`, `abs(${1})`),
		plainRule(`(?:(\d+)d)?\[ *explode +1?d(\d+) *\]`, `${1}d${2}!!`),
		newRule(`\[ *count +`+sequence+` +in +`+plainDice+` *\]`, count),
		newRule(sequence+` *@ *`+plainDice, func(g []string) string {
			places := numbers(g[1])
			if !consecutive(places) || places[0] < 1 {
				return ""
			}
			return ranked(g[2]+"d"+g[3], places[0], len(places))
		}),
	}
}

// output rewrites a whole `output X named "Label"`.
func output(g []string) string {
	x := g[2]
	// In AnyDice, d(…) rolls the inside once for each die, and a division rounds toward zero.
	if matches(`d *\(|\boutput\b`, x) || strings.Contains(x, "/") && matches(`-|df`, x) {
		return ""
	}
	for _, r := range []rule{
		plainRule(`\b(\d*d\d+)(d\d+)`, `(${1})${2}`),
		plainRule(` *(<=|>=|!=|<|>) *`, ` ${1} `),
		plainRule(` */+ *`, ` // `),
	} {
		x = r.all(x)
	}
	// The insides of functions are rewritten first, since the fault is always at the outermost.
	for changed := true; changed; {
		before := x
		for _, r := range anyDiceRules()[2:] {
			x = r.all(x)
		}
		changed = x != before
	}
	if g[3] != "" {
		x = g[3] + ": " + x
	}
	if g[4] != "" {
		x += " # " + strings.TrimSpace(g[4])
	}
	return g[1] + x
}

// ranked writes the total of n dice, from the first highest down.
func ranked(dice string, first, n int) string {
	switch {
	case first == 1:
		return fmt.Sprintf("%skh%d", dice, n)
	case n == 1:
		return fmt.Sprintf("nth(%s, %d)", dice, first)
	}
	return fmt.Sprintf("%sdh%dkh%d", dice, first-1, n)
}

// count rewrites `[count FACES in DICE]`.
func count(g []string) string {
	faces, dice := numbers(g[1]), g[2]+"d"+g[3]
	sides, err := strconv.Atoi(g[3])
	switch numbered := err == nil && consecutive(faces); {
	case len(faces) == 0:
		return ""
	case len(faces) == 1:
		return fmt.Sprintf("count(%s, %d)", dice, faces[0])
	case numbered && faces[len(faces)-1] >= sides:
		return fmt.Sprintf("count(%s, >= %d)", dice, faces[0])
	case numbered && faces[0] <= 1:
		return fmt.Sprintf("count(%s, <= %d)", dice, faces[len(faces)-1])
	}
	return fmt.Sprintf("sum([count(%s, die) for die in %s])", g[1], dice)
}

// numbers returns the numbers of a sequence such as {1, 3..5} in order, or none if it is malformed or long.
func numbers(sequence string) (all []int) {
	const longest = 1000
	for _, item := range trimmed(strings.Split(strings.Trim(sequence, "{}"), ",")) {
		from, to, isRange := strings.Cut(item, "..")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(strings.TrimSpace(from))
		last, lastErr := strconv.Atoi(strings.TrimSpace(to))
		if firstErr != nil || lastErr != nil || last-first > longest-len(all) {
			return nil
		}
		for i := range last - first + 1 {
			all = append(all, first+i)
		}
	}
	slices.Sort(all)
	return all
}

func consecutive(sorted []int) bool {
	for i := range sorted {
		if sorted[i] != sorted[0]+i {
			return false
		}
	}
	return len(sorted) > 0
}
