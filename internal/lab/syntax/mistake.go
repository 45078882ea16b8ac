package syntax

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file guesses what was meant where the parser cannot go on.

const neverOpenedHint = "This bracket was never opened. Remove it, or add its partner."

// found describes the current token.
func (p *parser) found() string {
	switch p.tok.kind {
	case endOfText:
		return "the end of the program"
	case endOfLine:
		return "the end of the line"
	case digits, word, keyword, sign:
	}
	if p.atQuote() {
		return "a quote"
	}
	if r, _ := utf8.DecodeRuneInString(p.tok.text); p.tok.kind == sign && (r < ' ' || r > '~') {
		if !unicode.IsGraphic(r) {
			return fmt.Sprintf("the control character %U", r)
		}
		return fmt.Sprintf(`"%s" (%U)`, p.here().Short(), r)
	}
	return `"` + p.here().Short() + `"`
}

// expected is the fault of finding the current token in place of what.
func (p *parser) expected(what string) *Error {
	at := p.here()
	if p.tok.kind == endOfText || p.tok.kind == endOfLine {
		end := p.span(max(0, p.lastEnd-1), p.lastEnd).End
		at = Span{p.source, end, end}
	}
	return at.Errorf("expected %s, but found %s", what, p.found())
}

// expect takes the current token, which must be this word or sign.
func (p *parser) expect(text, hint string) {
	if !p.accept(text) {
		panic(p.expected(`"`+text+`"`).WithHint("%s", hint))
	}
}

// misspelt returns the fault of a sign that belongs to another notation, or nil.
func (p *parser) misspelt() *Error {
	if fault := p.misplacedChange(); fault != nil {
		return fault
	}
	fault := p.here().Errorf("%s has no meaning in a program", p.found())
	switch p.tok.text {
	case "=":
		return p.singleEquals()
	case "===":
		return fault.WithHint("To compare, write ==.").WithEdit(p.here(), "==")
	case "!==", "<>":
		return fault.WithHint("For not equal, write !=.").WithEdit(p.here(), "!=")
	case "=<":
		return fault.WithHint("For at most, write <=.").WithEdit(p.here(), "<=")
	case "=>":
		return fault.WithHint("For at least, write >=.").WithEdit(p.here(), ">=")
	case "&&", "&":
		return fault.WithHint("Write the word: and").WithEdit(p.withSpaces(), " and ")
	case "||", "|":
		return fault.WithHint("Write the word: or").WithEdit(p.withSpaces(), " or ")
	case "**", "^", "²", "³":
		return fault.WithHint("There are no powers. Name the value and multiply: x = d6; x * x")
	case ":=":
		return fault.WithHint("To give a name, write a plain =, as in: x = d6").WithEdit(p.here(), "=")
	case "+=", "-=":
		return p.here().Errorf("%s changes a name, at the start of a statement", p.tok.text).
			WithHint("Give it a line of its own, as in: x %s 1", p.tok.text)
	case "...", "…":
		return fault.WithHint("A range has two dots, as in 1..6.").WithEdit(p.here(), "..")
	case "—", "―":
		return fault.WithHint("This is a long dash. To subtract, write a minus sign: -")
	case "'", "‘", "’", "`":
		return fault.WithHint(`Labels and words take double quotes, as in "Seven": 2d6 == 7`)
	case "?":
		return fault.WithHint("A question needs no question mark. To choose, write: if C then A else B")
	case ".":
		return fault.WithHint("A decimal point has digits after it, a range has two dots (1..6), and a statement needs no full stop.")
	case "$", "£", "€", "¥", "₹":
		return fault.WithHint("Write money as a plain number, such as 2.50. The currency can go in a label.").WithEdit(p.here(), "")
	case "_":
		return fault.WithHint("A name starts with a letter.")
	}
	if p.tok.kind == sign && !p.atQuote() && !strings.ContainsAny(p.tok.text, "+-*/%<>=!()[]{},;:.") {
		return fault.WithHint("Delete it. Free text belongs in a \"label\" or after a #.")
	}
	return nil
}

// misplacedChange returns the fault of changing a name as other languages do, or nil.
func (p *parser) misplacedChange() *Error {
	before := strings.Fields(p.text[p.lineStart:max(p.lineStart, p.lastEnd)])
	afterThen := len(before) > 2 && before[0] == "if" && (before[len(before)-2] == "then" || before[len(before)-2] == "else")
	switch touching := p.tok.start == p.lastEnd && p.lastEnd > p.lineStart; {
	case afterThen && (p.is("=") || p.is("+=") || p.is("-=")):
		return p.here().Errorf("if … then gives a value, and cannot change a name").WithHint("Use a block: if x > 3 { x = 0 }")
	case touching && p.is("=") && strings.IndexByte("*/%", p.text[p.lastEnd-1]) >= 0:
		return p.here().Errorf("only += and -= change a name by an operator").WithHint("Write it out, as in: x = x * 2")
	case touching && p.is("+") && p.text[p.lastEnd-1] == '+' && p.endsStatement(p.peek()):
		return p.here().Errorf("++ has no meaning in a program").WithHint("To add one, write: x += 1")
	}
	return nil
}

func (p *parser) singleEquals() *Error {
	fault := p.here().Errorf("a single = gives a name, at the start of a statement; to compare, write ==")
	// In `x = 7 or x = 11`, the first = is the same slip.
	if name := p.scan(p.lineStart); name.kind == word && strings.HasSuffix(p.text[name.end:p.lastEnd], " "+name.text) {
		if sign := p.scan(name.end); sign.text == "=" {
			fault.WithEdit(p.place(sign), "==")
		}
	}
	return fault.WithEdit(p.here(), "==")
}

// keywordAsName is the fault of the current token, a keyword that stands as a name.
func (p *parser) keywordAsName() *Error {
	keyword, typed := p.tok.text, p.here().Short()
	fault := p.here().Errorf("%q is a keyword, so it cannot be a name", typed).WithHint("Choose another name, such as my_%s.", typed)
	name := "my_" + keyword
	for strings.Contains(p.text, name) {
		name += "_"
	}
	startsStatement := true
	for p.resume(0); p.tok.kind != endOfText; {
		end, after := p.tok.end, p.peek()
		if p.atQuote() {
			_, end, _ = p.wordEnd()
		}
		if p.is(keyword) && (!startsStatement || p.fitsName(after) || isBindingSign(after) || keyword == "stop") {
			fault.WithEdit(p.here(), "%s", name)
		}
		startsStatement = p.atStatementEnd() || p.is("{")
		p.resume(min(end, len(p.text)))
	}
	return fault
}

// noOperand is the fault of the current token, which stands where a value should.
func (p *parser) noOperand() *Error {
	if fault := p.misspelt(); fault != nil {
		return fault
	}
	if (p.is("repeat") || p.is("stop") || p.atGoal()) && p.fitsName(p.peek()) && p.brackets > 0 {
		return p.keywordAsName()
	}
	fault, first := p.expected("a number, dice or a name"), p.tok.start == p.lineStart
	before, afterPercent := strings.CutSuffix(p.text[:p.lastEnd], "%")
	name := len(strings.TrimRightFunc(before, continuesName))
	switch {
	case afterPercent && name < len(before) && !isDigit(before[name]):
		return p.span(name, p.lastEnd).Errorf("a percent sign can follow only a number").
			WithHint("Divide by 100, as in: p / 100").WithEdit(p.span(name, p.lastEnd), "(%s / 100)", p.typed(name, len(before)))
	case p.atStatementEnd() && p.text[p.lastEnd-1] == '%':
		return fault.WithHint("A percentage has its sign straight after a number, as in 30%%. Elsewhere %% is the remainder after dividing.")
	case p.atStatementEnd():
		return fault.WithHint("Finish the statement. To spread one over lines, put it in brackets.")
	case p.is("//") && first:
		return fault.WithHint("A comment starts with #.")
	case first && (p.is("/") || p.is("!")) && strings.HasPrefix(p.peek().text, "r"):
		return fault.WithHint("This looks like a chat command. Write only the roll, as in: d20 + 5")
	case p.is("!"):
		return fault.WithHint("To negate, write the word: not")
	case first && p.is("else"):
		return fault.WithHint("An else follows the } of an if block. To spread if … then … else over lines, put it in brackets.")
	case first && p.is("}"):
		return fault.WithHint(neverOpenedHint)
	case first && (level(p.tok.text) != noOperator || p.is("then") || p.is("until")):
		return fault.WithHint("A statement ends with its line. To spread an expression over lines, put it in brackets.")
	case p.is("+"):
		return fault.WithHint("Leave out this plus sign.")
	case level(p.tok.text) == compareLevel:
		return fault.WithHint("A comparison needs both its sides, as in: x > 1 and x < 5")
	case p.is("for") && p.brackets > 0:
		return fault.WithHint("Say first what to gather, as in: [x + 1 for x in 3d6]")
	}
	return fault
}

// unclosed is the fault of the current token, which stands where the bracket open should close.
func (p *parser) unclosed(open token, closer string) *Error {
	if p.atStatementEnd() && !p.is("}") || strings.Contains(p.text[p.lastEnd:p.tok.start], "\n") {
		return p.place(open).Errorf("this bracket is never closed").
			WithHint("Add the missing %s, or a comma or an operator if the next line belongs inside.", closer)
	}
	if p.is(")") || p.is("]") || p.is("}") {
		return p.here().Errorf("this bracket does not match the %s before it", open.text).
			WithHint("Close that one with %s first.", closer)
	}
	return p.stray()
}

// stray is the fault of the current token, which follows a complete expression.
func (p *parser) stray() *Error {
	if fault := p.misspelt(); fault != nil {
		return fault
	}
	fault := p.expected("an operator or the end of the statement")
	if p.brackets > 0 {
		fault = p.expected("an operator, a comma or a closing bracket")
	}
	if places := p.skipDigits(p.tok.end) - p.tok.end; p.is(",") && p.tok.start == p.lastEnd && isDigit(p.text[p.lastEnd-1]) && places > 0 && places != 3 &&
		p.byteAt(p.tok.end+places) != 'd' {
		return p.here().Errorf("a decimal has a point, and not a comma").WithHint("Write it as 2.50.").WithEdit(p.here(), ".")
	}
	// A colon in a comment, in a list of faces or after a quote ends no bare label.
	bare := func(r rune) bool { return !strings.ContainsRune("\n;#{", r) && !isQuote(r) }
	statement := p.text[p.lineStart:p.skip(p.lineStart, bare)]
	if hint := p.borrowedStatementHint(); hint != "" {
		return fault.WithHint("%s", hint)
	}
	if colon := strings.IndexByte(statement, ':'); colon >= 0 && p.brackets == 0 {
		label := p.span(p.lineStart, p.lineStart+colon)
		fault.WithHint(`A label goes in double quotes: "%s":`, label.Short())
		switch text := label.Text(); {
		case strings.TrimFunc(text, isLabelRune) != "":
			return fault
		case text == strings.ToUpper(text):
			// In AnyDice, a name in capitals and a colon stand for dice that are rolled at each mention.
			return fault.WithHint(`Write "%[1]s": for a label, %[1]s = to roll once and keep it, or %[1]s() = to roll afresh at each %[1]s().`,
				label.Short())
		}
		return fault.WithEdit(label, `"%s"`, label.Text())
	}
	return fault.WithHint("%s", p.strayHint())
}

// borrowedStatementHint answers a statement that starts with a word from another programming language.
func (p *parser) borrowedStatementHint() string {
	first := p.scan(p.lineStart)
	if first.end != p.lastEnd {
		return ""
	}
	switch first.text {
	case "while", "loop", "do":
		return "A loop says when to stop: repeat until x >= 10 { … }"
	case "def", "func", "function", "fn":
		return "A function needs no word before it: twice(x) = 2 * x, or twice(x) { … }"
	case "return":
		return "A function's value is its last line, with no word before it."
	case "let", "var", "const", "set":
		return "A name needs no word before it: x = d6"
	case "elif", "elsif":
		return "Write two words: else if"
	}
	return ""
}

func (p *parser) strayHint() string {
	before := p.text[p.lineStart:p.lastEnd]
	afterDigit, lastWord := isDigit(p.text[p.lastEnd-1]), before[len(strings.TrimRightFunc(before, unicode.IsLetter)):]
	switch {
	case p.is(")") || p.is("]") || p.is("}"):
		return neverOpenedHint
	case afterDigit && p.is(",") && p.skipDigits(p.tok.end) == p.tok.end+3,
		afterDigit && p.tok.kind == digits && len(p.tok.text) == 3 && p.byteAt(p.tok.end) != 'd':
		return "Write a number with no separators, as in 1500."
	case p.is(","):
		return "Separate statements with a semicolon. To pool dice, list them in square brackets: [d6, d8]"
	case p.is(":") && isQuote(lastRune(before)) && p.brackets == 0:
		return `A label goes at the start of a question, as in "Seven": 2d6 == 7`
	case p.is("..") || p.is(":"):
		return "Ranges and weights belong in braces, as in d{1..5, 6: 2}. The pool of a range is [1..6]."
	case p.is("for"):
		return "To go through a pool, use square brackets: sum([x + 1 for x in 3d6])"
	case p.is("{"):
		return "A block follows if, else, repeat, for or a function's name. Dice with listed faces have no space: 2d{1, 2, 4}"
	case p.is("until"):
		return "Name the rolls, as in: t = roll d6 until last(t) == 6"
	case p.is("given"):
		return "Put given after a whole question, or in a statement of its own above the questions that it applies to."
	case p.is("seen"):
		return "A mark ends the statement that gives a name, as in: car = d3 seen by nobody"
	case p.is("where") || p.clauseAt(p.tok) == sameTime:
		return "This can only end a choice, as in: x = choose one of [1..3] where x <= pile"
	case before == "roll":
		return "To roll once, write just the dice: 3d6. To roll on, name the rolls: t = roll d6 until last(t) == 6"
	case p.is("if") || p.is("then") || p.is("else"):
		return "Write it as: if d6 == 6 then 10 else 0"
	case p.is("not") || p.is("is"):
		return "To compare, write == or !=."
	case before == "output":
		return "A question needs no word before it: leave out output."
	case p.atDice() || p.is("d") || lastWord == "d" && p.tok.kind == digits:
		return "Write dice with no space, and a worked-out count in brackets: 3d6, (n)d6. To add dice, put + between them."
	case p.is("!"), p.tok.kind == word && isSuffixes(p.tok.text),
		p.tok.kind == digits && lastWord != "" && isSuffixes(lastWord):
		return "A suffix follows dice or [...] with no space, as in 4d6kh3, d6! or [p]kh3."
	case p.tok.kind == word && (p.tok.text == "x" || p.tok.start == p.lastEnd) || p.is("("):
		return "To multiply, write *."
	}
	return "Join the two with an operator such as + or *, or start a new line."
}

func isLabelRune(r rune) bool { return continuesName(r) || r == ' ' }

// withSpaces returns the place of the current token and the spaces around it.
func (p *parser) withSpaces() Span {
	return p.span(len(strings.TrimRight(p.text[:p.tok.start], " ")), p.skipSpaces(p.tok.end))
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func (p *parser) noQuestion(file *File) *Error {
	statements := file.Body.Statements
	if len(statements) == 0 && file.Fors == nil {
		return p.span(0, 0).Errorf("the program is empty: it asks no question").WithHint("Try one, such as: 2d6 == 7")
	}
	fault := p.span(p.lineStart, p.lineStart).Errorf("the program asks no question").
		WithHint("Add a line below with the number or the yes/no that you want to know.")
	if len(statements) == 0 {
		return fault
	}
	last := statements[len(statements)-1]
	if function, ok := last.(*Function); ok && function.Equals != nil {
		// If the line was meant to compare, as in `highest(p) = 6`, it makes sense with ==.
		return fault.WithEdit(*function.Equals, "==")
	}
	if binding, ok := last.(*Binding); ok {
		fault.WithHint("A single = only gives a name, and == compares. To ask about %[1]s, add a line that says: %[1]s",
			binding.Name.Short())
		if mayCompare(file, binding) && binding.Sign.Plain() == "=" {
			return fault.WithEdit(binding.Sign, "==")
		}
	}
	return fault
}

// mayCompare reports whether the program's last statement may be a test with too few equals signs.
func mayCompare(file *File, last *Binding) bool {
	givenAbove := slices.ContainsFunc(file.Body.Statements, func(s Statement) bool {
		earlier, ok := s.(*Binding)
		return ok && earlier != last && earlier.Name.Key == last.Name.Key
	})
	return Is[*Number](last.X) || givenAbove && (Is[*Name](last.X) || Operation(last.X, "and", "or") != nil)
}
