package mend

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/fluke/internal/lab/syntax"
)

// This file knows habits from Python, and from the languages with braces.

func pythonRules() []rule {
	return []rule{
		plainRule(`^\s*(?:import +random|from +random +import +[\w, *]+)\s*$`, ` `),
		plainRule(`(?:\brandom\.)?\brandom\(\) *<=? *([\w.]+|\([^()]*\))`+lineOrTestEnd, `chance(${1})${2}`),
		plainRule(`(^|[^.])\brandom\.(randint|randrange|choice|sample)\(`, `${1}${2}(`),
		plainRule(`\b(\w+)\.count\(`, `count(${1}, `),
		plainRule(`\bsorted\((\w+)\)\[0\]`, `lowest(${1})`),
		plainRule(`\bsorted\((\w+)\)\[-1\]`, `highest(${1})`),
		newRule(`\bsorted\((\w+)\)\[(-?)([1-9]\d?)\]`, func(g []string) string {
			if g[2] == "-" {
				return fmt.Sprintf("nth(%s, %s)", g[1], g[3])
			}
			return fmt.Sprintf("highest(worst(%s, %d))", g[1], amount(g[3])+1)
		}),
		// Only where neither value reads a name, so that the order cannot matter.
		plainRule(`((?:^|[;{]) *)(\w+), *(\w+) *= *(\d*d?\d+), *(\d*d?\d+)( *(?:[;}#]|$))`, `${1}${2} = ${4}; ${3} = ${5}${6}`),
		plainRule(`\b(\w+)\.append\((.*)\)( *(?:[;}#]|$))`, `${1} = [${1}, ${2}]${3}`),
		newRule(`\b([a-z_]\w*) *(?:\*\*|\^) *2\b`, func(g []string) string {
			if matches(`^d[\df]`, g[1]) {
				return "" // two mentions of a die would be two rolls
			}
			return fmt.Sprintf("(%s * %[1]s)", g[1])
		}),
		plainRule(`(^|[\s;(=])! *([(a-z])`, `${1}not ${2}`),
		plainRule(`((?:^|[;{]) *(?:\w+ *[-+]?= *|"[^"]*" *: *)?)([^;{}#=]+?) +if +([^;{}#]+?) +else +`, `${1}if ${3} then ${2} else `),
		plainRule(`\bif +([^;{}#:]+): *(\w+ *[-+]?= *[^;{}#]+?|break)( *(?:[;#]|$))`, `if ${1} { ${2} }${3}`),
		newRule(`\bwhile +([^;{}#]+?) *\{`, func(g []string) string { return whileLoop(g[1]) + " {" }),
		plainRule(`\bbreak\b`, `stop`),
		plainRule(`\bfor +_ +in\b`, `for turn in`),
	}
}

const lineOrTestEnd = `( *(?:[;#){}]|then\b|and\b|or\b|$))`

// plainTest matches a comparison of two names or numbers.
const plainTest = `^(\w+) *([<>]=?|[=!]=) *(\w+)$`

func opposite(sign string) string {
	return map[string]string{"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}[sign]
}

// whileLoop returns the head of a loop that runs while cond holds.
func whileLoop(cond string) string {
	if matches(`^\(?(true|1)\)?$`, cond) {
		return "repeat"
	}
	if g := groups(plainTest, cond); g != nil {
		return fmt.Sprintf("repeat until %s %s %s", g[1], opposite(g[2]), g[3])
	}
	return "repeat until not (" + cond + ")"
}

// pythonCall rewrites the call of one of Python's functions that starts at a byte of line,
// or the generator whose `for` is there.
func pythonCall(line string, at int) (string, bool) {
	if strings.HasPrefix(line[at:], "for ") {
		if open := openBracket(line[:at]); open >= 0 {
			if _, end := arguments(line, open); end > 0 {
				return line[:open] + "([" + line[open+1:end-1] + "])" + line[end:], true
			}
		}
	}
	name, _, isCall := strings.Cut(line[at:], "(")
	if !isCall {
		return "", false
	}
	args, end := arguments(line, at+len(name))
	call := builtIn(strings.ToLower(name), args)
	switch alone := matches(`(^|[;:])\s*$`, line[:at]) && matches(`^\s*([;#]|$)`, line[end:]); {
	case alone && len(args) == 1 && matches(`^(print|p|pr|prob|probability)$`, name):
		call = args[0] // a question needs no word
	case alone && strings.HasPrefix(call, "("):
		call = call[1 : len(call)-1]
	}
	return line[:at] + call + line[end:], call != ""
}

// builtIn returns what stands for a call of one of Python's functions, or "".
func builtIn(name string, args []string) string {
	if g := groups(plainTest, strings.Join(args, ",")); g != nil && name == "any" {
		return fmt.Sprintf("(count(%s, %s %s) > 0)", g[1], g[2], g[3])
	} else if g != nil && name == "all" {
		return fmt.Sprintf("(count(%s, %s %s) == 0)", g[1], opposite(g[2]), g[3])
	}
	switch fmt.Sprint(name, "/", len(args)) {
	case "binomial/2":
		return "times(" + args[0] + ", chance(" + args[1] + "))"
	case "len/1", "length/1":
		if pool, ok := strings.CutPrefix(args[0], "set("); ok {
			return "distinct(" + pool
		}
		return "size(" + args[0] + ")"
	case "any/1":
		return "(count(" + args[0] + ", yes) > 0)"
	case "all/1":
		return "(count(" + args[0] + ", no) == 0)"
	case "range/1":
		return "[0.." + lessOne(args[0]) + "]"
	case "range/2":
		return "[" + operand(args[0]) + ".." + lessOne(args[1]) + "]"
	case "randint/2":
		return uniform(args[0], operand(args[1]))
	case "randrange/1":
		return uniform("0", lessOne(args[0]))
	case "randrange/2":
		return uniform(args[0], lessOne(args[1]))
	case "choice/1":
		return "draw(1, " + args[0] + ")"
	case "sample/2":
		return "draw(" + args[1] + ", " + args[0] + ")"
	}
	return ""
}

func uniform(low, high string) string {
	switch {
	case low == "1" && matches(`^\d+$`, high):
		return "d" + high
	case matches(`^-?\d+$`, low) && matches(`^-?\d+$`, high):
		return "d{" + low + ".." + high + "}"
	}
	return "draw(1, [" + operand(low) + ".." + high + "])"
}

func operand(x string) string {
	if matches(`^-?\w+$`, x) {
		return x
	}
	return "(" + x + ")"
}

func lessOne(x string) string {
	if n, err := strconv.Atoi(x); err == nil {
		return strconv.Itoa(n - 1)
	}
	if g := groups(`^(\w+) *\+ *1$`, x); g != nil {
		return g[1]
	}
	return "(" + x + " - 1)"
}

// openBracket returns the place of the innermost bracket that text leaves open, if that is a round one, or else -1.
func openBracket(text string) int {
	depth := 0
	for i := len(text) - 1; i >= 0; i-- {
		if strings.IndexByte(")]}", text[i]) >= 0 {
			depth++
		} else if strings.IndexByte("([{", text[i]) >= 0 {
			if depth--; depth < 0 && text[i] == '(' {
				return i
			} else if depth < 0 {
				break
			}
		}
	}
	return -1
}

// arguments splits what the bracket at open encloses, and returns the place after it. That is 0 if it is not closed.
func arguments(line string, open int) (args []string, end int) {
	depth, start, quoted := 0, open+1, false
	for i := open; i < len(line); i++ {
		switch b := line[i]; {
		case b == '"' || quoted:
			quoted = quoted != (b == '"')
		case strings.IndexByte("([{", b) >= 0:
			depth++
		case strings.IndexByte(")]}", b) >= 0:
			if depth--; depth == 0 {
				return trimmed(append(args, line[start:i])), i + 1
			}
		case b == ',' && depth == 1:
			args, start = append(args, line[start:i]), i+1
		}
	}
	return nil, 0
}

// pythonIndex reads a fault such as p[0], where p is plain dice, as one die by its place in the order rolled.
func pythonIndex(fault syntax.Span) (guess syntax.Guess, ok bool) {
	g := groups(`^(\w+)\[-?\d+\]$`, fault.Text())
	if g == nil {
		return guess, false
	}
	name, text := g[1], fault.Source.Text
	mentions := regexp.MustCompile(`\b`+name+`\b(?:\[(-?\d+)\]| *= *(\d+)d(\d+) *(?:[;#}\r\n]|$)|( *[-+]?=[^=]))?`).FindAllStringSubmatchIndex(text, -1)
	first := mentions[0]
	if first[4] < 0 {
		return guess, false
	}
	count, die := amount(text[first[4]:first[5]]), "d"+text[first[6]:first[7]]
	edit := func(start, end int, with string) {
		guess.Edits = append(guess.Edits, syntax.Edit{Span: syntax.Span{Source: fault.Source, Start: start, End: end}, Text: with})
	}
	var dice []string
	whole := false
	for _, m := range mentions[1:] {
		switch {
		case m[4] >= 0 || m[8] >= 0:
			return guess, false // the pool changes
		case m[2] < 0:
			whole = true
		default:
			place := amount(text[m[2]:m[3]])
			if place < 0 {
				place += count
			}
			own := name + strconv.Itoa(place)
			if edit(m[0], m[1], own); place < 0 || place > count || matches(`\b`+own+`\b`, text) {
				return guess, false
			} else if !slices.Contains(dice, own) {
				dice = append(dice, own)
			}
		}
	}
	rolls := strings.Join(dice, " = "+die+"; ") + " = " + die
	if whole {
		rolls += fmt.Sprintf("; %s = [%s, %d%s]", name, strings.Join(dice, ", "), count-len(dice), die)
	}
	edit(first[0], first[7], strings.Replace(rolls, ", 0"+die, "", 1))
	guess.Meaning = "In the order rolled, each die needs a name of its own."
	return guess, len(dice) <= count
}

const blockHead = `^(\s*)(if|elif|else|for|while|def)\b *([^#]*?) *:(\s*(?:#.*)?)$`

// pythonBlocks puts braces round all the indented blocks of a program, if the fault is at the head of one.
func pythonBlocks(fault syntax.Span) (syntax.Edit, bool) {
	if groups(blockHead, fault.WholeLine().Text()) == nil {
		return syntax.Edit{}, false
	}
	lines, ok := braced(strings.Split(strings.ReplaceAll(fault.Source.Text, "\r\n", "\n"), "\n"))
	return syntax.Edit{Span: syntax.Span{Source: fault.Source, End: len(fault.Source.Text)}, Text: strings.Join(lines, "\n")}, ok
}

func braced(lines []string) (out []string, ok bool) {
	for len(lines) > 0 {
		head := groups(blockHead, lines[0])
		if head == nil {
			out, lines = append(out, lines[0]), lines[1:]
			continue
		}
		indent, end := head[1], 1
		for i := 1; i < len(lines) && (strings.TrimSpace(lines[i]) == "" || matches(`^`+indent+`\s`, lines[i])); i++ {
			if strings.TrimSpace(lines[i]) != "" {
				end = i + 1
			}
		}
		body, ok := braced(lines[1:end])
		opening := pythonHead(head[2], head[3], strings.Join(body, "\n"))
		if !ok || len(body) == 0 || opening == "" {
			return nil, false
		}
		if head[2] == "def" {
			body[len(body)-1] = plainRule(`^(\s*)return +`, `${1}`).all(body[len(body)-1])
		}
		if strings.HasPrefix(opening, "else") && len(out) > 0 && out[len(out)-1] == indent+"}" {
			out, opening = out[:len(out)-1], "} "+opening
		}
		out, lines = slices.Concat(out, []string{indent + opening + " {" + head[4]}, body, []string{indent + "}"}), lines[end:]
	}
	return out, true
}

// pythonHead returns what stands before the brace of a block, or "" if fluke has nothing that means the same.
func pythonHead(keyword, rest, body string) string {
	switch keyword {
	case "def":
		return rest
	case "elif":
		return "else if " + rest
	case "while":
		return whileLoop(rest)
	case "for":
		g := groups(`^(\w+) +in +range\(([^,]*)\)$`, rest)
		if g != nil && !matches(`\b`+g[1]+`\b`, body) {
			return "repeat " + operand(g[2])
		}
		if !strings.Contains(rest, "range(") && matches(`\bbreak\b`, body) {
			return "" // fluke goes through a pool from the highest down, so it would stop elsewhere
		}
	}
	return strings.TrimSpace(keyword + " " + rest)
}
