package syntax

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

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
		dice.Sides = &Faces{at, []FaceItem{{Span: at, First: &Number{at, -1}, Last: &Number{at, 1}}}}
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

// suffixName returns the suffix whose letters start text, or "". A bare `r` is one, so that it can be explained.
func suffixName(text string) (string, SuffixKind) {
	for _, suffix := range [...]struct {
		name string
		kind SuffixKind
	}{
		{"kh", KeepHighest}, {"kl", KeepLowest}, {"k", KeepHighest},
		{"dh", DropHighest}, {"dl", DropLowest}, {"d", DropLowest},
		{"ro", RerollOnce}, {"rr", RerollAlways}, {"r", RerollOnce},
		{"!!", Compound}, {"!", Explode}, {"cs", CountMatches},
	} {
		if strings.HasPrefix(text, suffix.name) {
			return suffix.name, suffix.kind
		}
	}
	return "", 0
}

// suffixes reads what follows, from text[i], the term that starts at start, and resumes after it.
func (p *parser) suffixes(start, i int) []Suffix {
	var suffixes []Suffix
	exploded := false
	for {
		p.checkBangEquals(start, i)
		name, kind := suffixName(p.text[i:])
		if name == "" || strings.HasPrefix(p.text[i:], "!=") {
			break
		}
		var suffix Suffix
		suffix, i = p.suffix(start, i, name, kind)
		last := len(suffixes) - 1
		switch {
		case last >= 0 && suffixes[last].Kind == CountMatches:
			panic(suffix.Errorf("nothing may follow cs, which is always the last suffix").
				WithHint("Move %s before the cs.", suffix.Short()))
		case exploded && (kind.Rerolls() || kind.Explodes()):
			panic(suffix.Errorf("only keep, drop and cs may follow an explosion").
				WithHint("Put rerolls first, as in d6ro1!. To explode on several faces, compare, as in d6!>=5."))
		case last >= 0 && kind.Rerolls() && suffixes[last].Kind == kind && !rerollsAgain(suffixes[last], suffix):
			suffixes[last].End = suffix.End
			suffixes[last].Tests = append(suffixes[last].Tests, suffix.Tests...)
		case len(suffixes) == maxNesting:
			panic(suffix.Errorf("this passes the limit of %d suffixes on one term", maxNesting))
		default:
			suffixes, exploded = append(suffixes, suffix), exploded || kind.Explodes()
		}
	}
	if r, _ := utf8.DecodeRuneInString(p.text[i:]); unicode.IsLetter(r) {
		panic(p.unknownSuffix(start, i))
	}
	p.resume(i)
	return suffixes
}

// rerollsAgain reports whether a ro repeats a test of the one before it. That can only mean a second reroll.
func rerollsAgain(before, suffix Suffix) bool {
	return suffix.Kind == RerollOnce && slices.Contains(before.Tests, suffix.Tests[0])
}

// suffix reads the suffix whose name is at text[at], and returns where it ends.
func (p *parser) suffix(start, at int, name string, kind SuffixKind) (Suffix, int) {
	suffix, i := Suffix{Kind: kind}, at+len(name)
	end := i
	switch next := p.byteAt(i); {
	case kind.Cuts() && isDigit(next):
		end = p.skipDigits(i)
		suffix.N = p.amount(i, end)
	case kind.Cuts() && next == '(':
		panic(p.span(at, i+1).Errorf("a suffix takes only a literal number, written out").
			WithHint("To work the number out, write best(%[1]s, n) or worst(%[1]s, n).", p.typed(start, at)))
	case kind.Cuts():
		suffix.N = 1
	case kind.Explodes() && !isDigit(next) && next != '<' && next != '>':
		// A bare explosion: a - or an = after it belongs to an operator.
	default:
		var test FaceTest
		if test, end = p.faceTest(i); end == i {
			panic(p.noFace(start, at, i, kind))
		}
		suffix.Tests = []FaceTest{test}
	}
	if name == "r" {
		panic(p.span(at, end).Errorf("a bare r means \"reroll once\" to some rollers and \"reroll until gone\" to others").
			WithHint("Write %[1]sro%[2]s to reroll once, or %[1]srr%[2]s to reroll until none is left.",
				p.typed(start, at), p.typed(i, end)))
	}
	suffix.Span = p.span(at, end)
	return suffix, end
}

// faceTest reads a face or a comparison at text[i] and returns where it ends, which is i if there is none.
func (p *parser) faceTest(i int) (FaceTest, int) {
	test, number := FaceTest{Op: "=="}, i
	if c := p.byteAt(number); c == '<' || c == '>' {
		number++
	}
	if p.byteAt(number) == '=' {
		number++
	}
	if op := p.text[i:number]; op != "" && op != "=" {
		test.Op = op
	}
	first := number
	if p.byteAt(first) == '-' {
		first++
	}
	end := p.skipDigits(first)
	if end == first {
		return test, i
	}
	test.Face = p.literal(number, end)
	return test, end
}

// noFace is the fault of the suffix text[at:i], which lacks its face.
func (p *parser) noFace(start, at, i int, kind SuffixKind) *Error {
	term, name := p.typed(start, i), p.text[at:i]
	if kind.Explodes() {
		op := p.scan(i)
		return p.span(at, op.end).Errorf("this could set the faces that explode, or compare the total").WithHint(
			"To explode on several faces, write a number and no space: %[1]s%[2]s5. "+
				"To compare the total, put a space first: %[1]s %[2]s 5",
			term, p.typed(op.start, op.end))
	}
	fault := p.span(at, i).Errorf("%s needs a face or a comparison right after it, with a literal number", name)
	switch {
	case kind == CountMatches:
		return fault.WithHint("Write %[1]s6 or %[1]s>=5. For any other test, use count, as in count(%[2]s, != 1).",
			term, p.typed(start, at))
	case name == "r":
		return p.unknownSuffix(start, at)
	}
	return fault.WithHint("Write %[1]s1 or %[1]s<3, with no space.", term)
}

// checkBangEquals refuses the runs of ! and = at text[i] that have two readings.
func (p *parser) checkBangEquals(start, i int) {
	rest := p.text[i:]
	if !strings.HasPrefix(rest, "!!=") && !strings.HasPrefix(rest, "!==") {
		return
	}
	end := p.skip(i+2, func(r rune) bool { return r == '=' })
	term, face := p.typed(start, i), "6"
	if after := p.scan(end); after.kind == digits {
		face = p.typed(after.start, after.end)
	}
	fault := p.span(i, end).Errorf("%s can be read in more than one way: a space must show where the dice end", p.text[i:end])
	hint := "Write %[1]s! == %[2]s or %[1]s != %[2]s to compare the total, or %[1]s!%[2]s to explode on that face."
	if rest[1] == '!' {
		hint = "Write %[1]s! != %[2]s or %[1]s!! == %[2]s to compare the total, or %[1]s!!%[2]s to explode on that face."
	}
	panic(fault.WithHint(hint, term, face))
}

func (p *parser) unknownSuffix(start, i int) *Error {
	after := p.scan(i)
	fault := p.span(i, after.end).Errorf("unknown suffix %q", p.typed(i, after.end))
	switch {
	case after.kind == keyword:
		return fault.WithHint("Put a space before it.")
	case trimDigits(after.text[1:]) == "" && after.text[0] == 'x' && isDigit(p.text[i-1]):
		test, end := p.faceTest(i + 1)
		face := strings.TrimPrefix(p.typed(i+1, end), "=")
		if test.Op != "==" || face == "" {
			return fault.WithHint("To explode, write ! in place of x: %s!%s", p.typed(start, i), face)
		}
		return fault.WithHint("To explode on %[2]s, write %[1]s!%[2]s. To multiply, write %[1]s * %[2]s.", p.typed(start, i), face)
	}
	return fault.WithHint("The suffixes are kh, kl, dh and dl (keep, drop), ro and rr (reroll), ! and !! (explode) and cs (count).")
}

// number reads a *Number, or a *Decimal if it has a point or a percent sign.
func (p *parser) number() Expr {
	start := p.tok.start
	end := p.numberEnd(start)
	percent := p.isPercentSign(start, end)
	if !percent && end == p.tok.end {
		number := &Number{p.here(), p.literal(start, end)}
		p.next()
		return number
	}
	p.checkWhole(start, end)
	value, _ := new(big.Rat).SetString(p.text[start:end] + "e0") // the exponent rules out octal
	if p.byteAt(end) == 'd' {
		panic(p.span(start, end).Errorf("a count of dice must be whole").
			WithHint("To scale a roll, multiply it, as in: %s * d6", p.typed(start, end)))
	}
	if percent {
		value.Quo(value, big.NewRat(100, 1))
		end++
	}
	p.resume(end)
	return &Decimal{p.since(start), value, percent}
}

// numberEnd returns the end of the digits at text[start], with any point among them.
func (p *parser) numberEnd(start int) int {
	end := p.skipDigits(start)
	if p.byteAt(end) == '.' && isDigit(p.byteAt(end+1)) {
		return p.skipDigits(end + 1)
	}
	return end
}

// isPercentSign reports whether the number text[start:end] has a % straight after it that takes no remainder.
func (p *parser) isPercentSign(start, end int) bool {
	if p.byteAt(end) != '%' {
		return false
	}
	after := p.scan(end + 1)
	if after.text != "-" {
		return !p.startsValue(after)
	}
	operand := p.scan(after.end)
	spaced := after.start > end+1 && operand.start > after.end
	if spaced || operand.kind == digits && p.byteAt(p.numberEnd(operand.start)) == '%' {
		return true
	}
	signs := p.span(end, operand.start)
	panic(p.span(start, operand.end).Errorf("this could subtract from a percentage, or take a remainder").
		WithHint("Put spaces around the minus for a percentage, or before the %% for a remainder.").
		MayMean("A percentage, less something:").WithEdit(signs, "%% - ").
		MayMean("The remainder after dividing by a negative number:").WithEdit(signs, " %% -"))
}

// literal returns the number text[start:end], having made sure that it is the whole of what was meant.
func (p *parser) literal(start, end int) int64 {
	p.checkWhole(start, end)
	n, err := strconv.ParseInt(p.text[start:end], 10, 64)
	if err != nil {
		panic(Overflow(p.span(start, end)))
	}
	return n
}

// amount is literal for a count or a number of sides. One beyond 64 bits becomes
// the largest number, so that it meets the limit that applies to it.
func (p *parser) amount(start, end int) int64 {
	p.checkWhole(start, end)
	n, _ := strconv.ParseInt(p.text[start:end], 10, 64)
	return n
}

// Overflow is the fault of a number that does not fit 64 bits.
func Overflow(at Span) *Error {
	return at.Errorf("overflow: this number does not fit in 64 bits").
		WithHint("Numbers must stay within about 9.2 quintillion (9.2e18) of zero.")
}

// checkWhole refuses digits, at text[start:end], that go on as a decimal or in groups.
func (p *parser) checkWhole(start, end int) {
	next, more := p.byteAt(end), end
	if end < len(p.text) {
		more = p.skipDigits(end + 1)
	}
	if more <= end+1 {
		return
	}
	at := p.span(start, more)
	switch {
	case next == '.' && strings.Contains(p.text[start:end], "."):
		panic(at.Errorf("a number can have only one decimal point").WithHint("Write large numbers with no separators, as in 1000000."))
	case next == '.':
		panic(at.Errorf("this number must be whole").
			WithHint("Dice have whole numbers of sides and whole suffixes. For other faces, list them: d{0.5, 1, 1.5}"))
	case next == 'e':
		panic(at.Errorf("numbers cannot have an exponent").WithHint("Write out all the digits, as in 1000000."))
	// A list such as {100,200} is left alone, but nobody lists the number 000.
	case next == '_', next == ',' && more == end+4 && p.text[end+1] == '0':
		panic(at.Errorf("numbers are written with no separators").
			WithHint("Write 1000 for a thousand. In a list, put a space after the comma."))
	}
}

// quoteStyle returns the double quotes that are of one style with r, or "" if r is none.
// Languages disagree about which of them opens, so any may.
func quoteStyle(r rune) string {
	for _, style := range [...]string{`"`, "“”„‟", "«»"} {
		if strings.ContainsRune(style, r) {
			return style
		}
	}
	return ""
}

func isQuote(r rune) bool { return quoteStyle(r) != "" }

func (p *parser) atQuote() bool { return strings.ContainsFunc(p.tok.text, isQuote) }

// label takes `"Label":` if it is next. Quotes of another style may stand inside.
// Text in quotes that no colon follows is a word, and is left where it is.
func (p *parser) label() (text string, found bool) {
	if !p.atQuote() {
		return "", false
	}
	open := p.tok
	for i, r := range p.text[open.end:] {
		if r == '\n' {
			break
		}
		style := quoteStyle(r)
		if style == "" {
			continue
		}
		closeAt := open.end + i
		closeEnd := closeAt + utf8.RuneLen(r)
		after := p.scan(closeEnd)
		switch {
		case after.text == ":":
			p.resume(after.end)
			return quotedText(p.between(open, closeAt), "label"), true
		case !strings.Contains(style, open.text):
		case after.text == "==" || after.text == "!=" || p.blocks > 0:
			return "", false
		default:
			panic(p.span(closeAt, closeEnd).Errorf("this quote ends the label, so a colon must follow it").
				WithHint(`Write "Label": and then the question. Inside a label, use 'single quotes'.`))
		}
	}
	if p.blocks > 0 {
		return "", false
	}
	panic(p.here().Errorf("this label has no closing quote").WithHint(`Write "Label": and then the question, on one line.`))
}

// between returns the place of what stands after the quote open and before text[closeAt].
func (p *parser) between(open token, closeAt int) Span {
	return Span{p.source, p.place(open).End, p.origin[closeAt]}
}

// quotedText returns the inside of a label or a word, or "" if it is blank.
func quotedText(inside Span, what string) string {
	for i, r := range inside.Text() {
		if r != '\t' && isUnsafe(r) {
			at := Span{inside.Source, inside.Start + i, inside.Start + i + utf8.RuneLen(r)}
			panic(at.Errorf("a %s cannot hold the control character %U", what, r).WithHint("Delete it, or type the %s afresh.", what))
		}
	}
	spaced := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, inside.Text())
	if strings.TrimSpace(spaced) == "" {
		return ""
	}
	return spaced
}

// wordEnd returns where the quote that closes the current one starts and ends, or false if the line has none.
func (p *parser) wordEnd() (start, end int, closed bool) {
	start = p.skip(p.tok.end, func(r rune) bool { return r != '\n' && !isQuote(r) })
	r, size := utf8.DecodeRuneInString(p.text[start:])
	return start, start + size, isQuote(r)
}

func (p *parser) word() *Word {
	open := p.tok
	closeAt, end, closed := p.wordEnd()
	if !closed {
		panic(p.here().Errorf("this word has no closing quote").WithHint(`Put it between double quotes on one line, as in "heads".`))
	}
	at := p.span(open.start, end)
	text := strings.TrimSpace(quotedText(p.between(open, closeAt), "word"))
	key := norm.NFC.String(strings.Join(strings.Fields(p.text[open.end:closeAt]), " "))
	if key == "" {
		panic(at.Errorf("this word is empty").WithHint(`Put something between the quotes, such as "none".`))
	}
	p.resume(end)
	return &Word{Span: at, spelling: Spelling{Text: text, Key: key}, text: strings.Join(strings.Fields(text), " ")}
}
