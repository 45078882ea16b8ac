package syntax

import "strings"

// readsAsDice reports whether a whole word is dice, as d6, dF and d20kh are. Any other word is a name.
func readsAsDice(word string) bool {
	if rest, ok := strings.CutPrefix(word, "df"); ok {
		return isSuffixes(rest)
	}
	return len(word) > 1 && word[0] == 'd' && isDigit(word[1]) && isSuffixes(trimDigits(word[1:]))
}

// isSuffixes reports whether word is nothing but suffixes.
func isSuffixes(word string) bool {
	for word != "" {
		name, _ := suffixName(word)
		if name == "" {
			return false
		}
		word = trimDigits(word[len(name):])
	}
	return true
}

func trimDigits(s string) string { return strings.TrimLeft(s, "0123456789") }

// atDice reports whether the current token starts dice that have no count.
func (p *parser) atDice() bool {
	if !p.is("d") {
		return p.tok.kind == word && readsAsDice(p.tok.text)
	}
	switch p.byteAt(p.tok.end) {
	case '{', '(':
		return true
	case '%':
		// In d%2, d can only be a name.
		after := p.scan(p.tok.end + 1)
		return !p.startsValue(after) || after.text == "if" || after.start == p.tok.end+1 && isSuffixes(after.text)
	}
	return false
}

// dice reads the rest of a term that starts at start and whose `d` is at text[d].
func (p *parser) dice(start int, count Expr, d int) Expr {
	p.rolled++
	dice := &Dice{Count: count}
	end := d + 2
	switch first := p.byteAt(d + 1); {
	case isDigit(first):
		end = p.skipDigits(d + 1)
		dice.Sides = &Number{p.span(d+1, end), p.amount(d+1, end)}
	case first == '%':
		dice.Sides = &Number{p.span(d+1, end), 100}
	case first == 'f':
		at := p.span(d+1, end)
		dice.Sides = &Faces{at, []FaceItem{{First: &Number{at, -1}, Last: &Number{at, 1}}}}
	case first == '{':
		p.resume(d + 1)
		dice.Sides = p.faces()
	case first == '(':
		p.resume(d + 1)
		dice.Sides = p.paren()
	default:
		panic(p.noSides(start, d+1))
	}
	dice.Suffixes = p.suffixes(start, max(end, p.lastEnd))
	dice.Span = p.since(start)
	return dice
}

func (p *parser) noSides(start, end int) *Error {
	fault, dice := p.span(start, end).Errorf("dice need a number of sides right after the d"), p.typed(start, end)
	switch after := p.scan(end); {
	case after.kind == digits:
		return fault.WithHint("Leave out the space: %s%s", dice, p.typed(after.start, after.end))
	case after.kind == word && after.start == end:
		return fault.WithHint("Write a number, as in %[1]s6, or a name in brackets: %[1]s(%[2]s)", dice, p.typed(end, after.end))
	}
	return fault.WithHint("Write, for example: %s6", dice)
}
