package syntax

import (
	"slices"
	"strings"
)

// A parser builds a File by recursive descent. It stops at the first fault, by panicking with an *Error.
type parser struct {
	scanner
	depth     int // of nesting
	lineStart int // where the current statement starts

	blocks    int             // how many are open
	function  *Name           // the one being defined
	stops     *bool           // the Stops of the innermost loop
	functions map[string]bool // defined so far, which only Call.Own depends on

	places map[Node]Span
}

func newParser(source *Source) *parser {
	p := &parser{scanner: newScanner(source), functions: map[string]bool{}, places: map[Node]Span{}}
	p.resume(0)
	return p
}

// ahead reports whether test holds when it reads on from here with no fault, and takes nothing.
func (p *parser) ahead(test func() bool) bool {
	scanner, depth := p.scanner, p.depth
	var ignored error
	defer func() { p.scanner, p.depth = scanner, depth }()
	defer Catch(&ignored)
	return test()
}

// Parse reads a program from the bytes of a file, in UTF-8 or, after a byte-order mark, UTF-16.
// A fault of the program is an *Error.
func Parse(src string) (_ *File, err error) {
	source, err := decode(src)
	if err != nil {
		return nil, err
	}
	defer Catch(&err)
	return newParser(source).file(), nil
}

func (p *parser) file() *File {
	file := &File{Source: p.source, Body: &Block{}}
	p.statements(func() {
		if p.is("for") && !p.atBinding() && !p.atLoop() {
			file.Fors = append(file.Fors, placed(p, func() *For { return p.table(file) }))
		} else {
			file.Body.Statements = append(file.Body.Statements, placed(p, p.statement))
		}
	})
	if !slices.ContainsFunc(file.Body.Statements, isQuestion) {
		panic(p.noQuestion(file))
	}
	file.Places = p.places
	listWords(file)
	partNames(file)
	return file
}

// statements calls read for each statement, up to the end of the text or of the open block.
func (p *parser) statements(read func()) {
	for p.tok.kind != endOfText && (p.blocks == 0 || !p.is("}")) {
		if p.atStatementEnd() {
			p.next()
			continue
		}
		p.lineStart = p.tok.start
		if read(); !p.atStatementEnd() {
			panic(p.stray())
		}
	}
}

// placed returns what read reads, and records its place.
func placed[T Node](p *parser, read func() T) T {
	start := p.tok.start
	node := read()
	p.places[node] = p.since(start)
	return node
}

func isQuestion(s Statement) bool { return Is[*Question](s) }

func (p *parser) endsStatement(t token) bool {
	return t.kind == endOfText || t.kind == endOfLine || t.text == ";" || t.text == "}" && p.blocks > 0
}

func (p *parser) atStatementEnd() bool { return p.endsStatement(p.tok) }

// atName reports whether the current token could be meant as a name.
func (p *parser) atName() bool { return p.tok.kind == word || p.tok.kind == keyword }

// fitsName reports whether t could follow a name in an expression.
func (p *parser) fitsName(t token) bool {
	return p.endsStatement(t) || level(t.text) != noOperator ||
		slices.Contains([]string{")", "]", "}", ",", ":", "..", "then", "else", "for", "in", "given"}, t.text)
}

// startsValue reports whether an operand starts at t. Braces are taken as a block.
func (p *parser) startsValue(t token) bool {
	return t.kind == digits || t.kind == word && p.clauseAt(t) == "" || t.text == "(" || t.text == "[" || t.text == "if"
}

func isBindingSign(t token) bool { return t.text == "=" || t.text == "+=" || t.text == "-=" }

func (p *parser) atBinding() bool {
	if !p.atName() {
		return false
	}
	if p.atIndex() {
		return p.ahead(func() bool { p.index(); return isBindingSign(p.tok) })
	}
	if sign := p.peek(); sign.text != "=" {
		return isBindingSign(sign)
	}
	// In d6ro=1 and d6cs=6 the = belongs to the suffix.
	wantsFace := strings.ContainsAny(p.text[p.tok.end-1:p.tok.end], "ors")
	return !readsAsDice(p.tok.text) || !wantsFace || p.byteAt(p.tok.end) != '='
}

const loopHint = "To do something for each value, add a block: for x in 3d6 { … }"

// table reads a `for`.
func (p *parser) table(file *File) *For {
	const example = "A table is asked for like this: for n in 1..10, or for n in {4, 6, 8}"
	switch {
	case len(file.Body.Statements) > 0:
		panic(p.here().Errorf("a for with no block makes a table of answers, and must come before all other statements").
			WithHint("Move it to the top of the program. " + loopHint))
	case len(file.Fors) == 2:
		panic(p.here().Errorf("a program may have only two fors").WithHint("Write a question for each value of the third name."))
	}
	p.next()
	table := &For{Name: p.expectName(example)}
	p.expect("in", example)
	table.Values = p.orRange(p.expr())
	switch values := table.Values.(type) {
	case *Range, *Faces:
	case *List:
		panic(values.Errorf("a table takes its values in braces").WithHint(example+". "+loopHint).
			WithEdit(values, "{%s}", strings.Trim(values.Text(), "[]")))
	default:
		panic(p.expected(`".." and the last value`).WithHint(example + ". " + loopHint))
	}
	if !p.atStatementEnd() {
		panic(p.expected("the end of the statement").WithHint("Put the questions on the lines below, or after a semicolon."))
	}
	return table
}

func (p *parser) statement() Statement {
	switch {
	case p.atBinding():
		return p.binding()
	case p.atLabelledChoice():
		label, _ := p.label()
		choice := p.binding().(*Choice)
		choice.Label = label
		return choice
	case p.is("for"):
		return p.loop()
	case p.is("given"):
		return p.given()
	case p.atFunction():
		return p.definition()
	case p.is("repeat"):
		return p.repeat()
	case p.is("stop"):
		return p.stop()
	case p.atGoal():
		p.checkOutsideBlocks("a goal")
		return p.question(p.name())
	case p.atBranch():
		return p.branch()
	}
	return p.question(nil)
}

func (p *parser) atGoal() bool { return slices.Contains(goals, p.tok.text) }

func (p *parser) given() *Given {
	p.checkOutsideBlocks("given")
	start := p.tok.start
	p.next()
	cond := p.expr()
	return &Given{p.since(start), cond}
}

func (p *parser) checkOutsideBlocks(what string) {
	if p.blocks > 0 {
		panic(p.here().Errorf("%s cannot stand in a block", what).
			WithHint("Keep what you need in a name that is given above the block, and move this line below it."))
	}
}

// question also reads an expression in a block, where only a function's last line may be one.
func (p *parser) question(goal *Name) *Question {
	start := p.tok
	label, labelled := p.label()
	switch {
	case labelled && p.blocks > 0:
		p.tok = start
		p.checkOutsideBlocks("a question or a label")
	case labelled && p.is("given"):
		panic(p.here().Errorf("only a question can have a label").WithHint("Remove the label, or make it a comment with #."))
	case labelled && p.atGoal():
		panic(p.here().Errorf("%s goes before the label", p.tok.text).WithHint(`Write it as: %s "Score": score`, p.tok.text).
			WithEdit(p.span(start.start, p.tok.end), "%s %s", p.here().Text(), p.since(start.start).Text()))
	}
	question := &Question{Label: label, X: p.expr(), Goal: goal}
	if p.is("given") {
		question.Given = p.given()
	}
	if label == "" {
		question.Label = p.from(question.X).Plain()
	}
	return question
}

func (p *parser) binding() Statement {
	var target Expr
	binding := &Binding{}
	if p.atIndex() {
		index := p.index()
		target, binding.Name, binding.At = index, index.Name, index.At
	} else {
		binding.Name = p.nameToGive()
		target = binding.Name
	}
	sign := p.tok.text
	binding.Sign = p.here()
	p.next()
	switch {
	case sign != "=":
		x := p.expr()
		binding.X = &Binary{target.To(x), sign[:1], target, x}
	case binding.At == nil && p.atRoll():
		return p.until(binding.Name)
	case binding.At == nil && p.atChoice():
		return p.choice(binding.Name)
	default:
		binding.X = p.expr()
	}
	binding.Seen = p.mark()
	return binding
}

// atRoll reports whether `roll` starts a `roll … until`, rather than being a name.
func (p *parser) atRoll() bool {
	if !p.is("roll") {
		return false
	}
	if after := p.peek(); after.text != "(" && after.text != "[" && p.startsValue(after) {
		return true
	}
	return p.ahead(func() bool { p.next(); p.expr(); return p.is("until") })
}

func (p *parser) until(name *Name) *Until {
	roll := p.here()
	p.next()
	body := p.expr()
	if p.atStatementEnd() {
		panic(p.expected(`"until"`).WithHint(
			"To roll once, write %[1]s = %[2]s. To roll on, say when to stop: %[1]s = roll %[2]s until last(%[1]s) == 1",
			name.Short(), body.Short()).WithEdit(roll.To(body), "%s", body.Text()))
	}
	if !p.accept("until") {
		panic(p.stray())
	}
	cond := p.expr()
	return &Until{p.since(p.lineStart), name, body, cond, p.mark()}
}

// expectName is nameToGive where the current token need not be a word.
func (p *parser) expectName(hint string) *Name {
	if !p.atName() {
		panic(p.expected("a name").WithHint("%s", hint))
	}
	return p.nameToGive()
}

// nameToGive takes the current word, if it can be a name.
func (p *parser) nameToGive() *Name {
	at, typed := p.here(), p.here().Short()
	switch {
	case p.tok.kind == keyword:
		panic(p.keywordAsName())
	case readsAsDice(p.tok.text):
		fault := at.Errorf("%q reads as dice, so it cannot be a name", typed).
			WithHint("Choose another name, such as my_%s. To compare, write == rather than =.", typed)
		if sign := p.peek(); sign.text == "=" && p.scan(sign.end).kind == digits && p.endsStatement(p.scan(p.scan(sign.end).end)) {
			fault.WithEdit(p.place(sign), "==")
		}
		panic(fault)
	}
	return p.name()
}
