package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// block reads `{ statements }`. An expression among them comes back as a *Question.
func (p *parser) block(example string) *Block {
	open := p.pastLineEnds(p.tok)
	if !p.acceptOnAnyLine("{") {
		panic(cmp.Or(p.misspelt(), p.expected(`"{"`).WithHint("Put what it does in braces: %s", example)))
	}
	p.nest()
	defer p.unnest()
	p.blocks++
	block, outer := &Block{}, p.lineStart
	p.statements(func() {
		if n := len(block.Statements); n > 0 && Is[*Stop](block.Statements[n-1]) {
			panic(p.here().Errorf("this can never run, because stop comes before it").WithHint("Make stop the last statement of its block."))
		}
		block.Statements = append(block.Statements, placed(p, p.statement))
	})
	if !p.is("}") {
		panic(p.place(open).Errorf("this bracket is never closed").WithHint("Add the missing } at the end of its block."))
	}
	p.blocks--
	p.lineStart = outer
	p.next()
	p.places[block] = p.since(open.start)
	return block
}

// plainBlock is block where no line may be an expression.
func (p *parser) plainBlock(example string) *Block {
	block := p.block(example)
	p.checkNoQuestions(block.Statements)
	return block
}

func (p *parser) checkNoQuestions(statements []Statement) {
	i := slices.IndexFunc(statements, isQuestion)
	if i < 0 {
		return
	}
	x := statements[i].(*Question).X
	fault := x.Errorf("a question cannot stand in a block, so this value would be lost")
	name, _ := x.(*Name)
	if change := Operation(x, "+", "-", "=="); change != nil && Is[*Name](change.X) && p.function == nil {
		sign := map[string]string{"+": "+=", "-": "-=", "==": "="}[change.Op]
		fault.MayMean("To change %s:", change.X.Short()).WithEdit(change.X.After().To(change.Y.Before()), " %s ", sign)
	}
	switch {
	case name != nil && (name.Key == "break" || name.Key == "exit"):
		panic(fault.WithHint("To leave a loop, write stop.").WithEdit(name, "stop"))
	case p.function != nil:
		panic(fault.WithHint("A function's value is its last line. Keep this in a name and end with that, or use if C then A else B."))
	}
	panic(fault.WithHint("Keep it in a name that is given above the block, and ask about that below it."))
}

// atBranch reports whether an `if` starts a statement with blocks rather than an expression.
func (p *parser) atBranch() bool {
	return p.is("if") && p.ahead(func() bool { p.next(); p.expr(); return p.atBlock() })
}

func (p *parser) atBlock() bool { return p.pastLineEnds(p.tok).text == "{" }

func (p *parser) branch() *Branch {
	const example = "if x > 3 { y += 1 } else { y = 0 }"
	start := p.tok.start
	p.next()
	cond := p.expr()
	branch := &Branch{Span: p.since(start), Cond: cond, Else: &Block{}}
	branch.Then = p.plainBlock(example)
	switch {
	case p.pastLineEnds(p.tok).text == "elif":
		if at := p.pastLineEnds(p.tok); !p.fitsName(p.scan(at.end)) && !isBindingSign(p.scan(at.end)) {
			panic(p.place(at).Errorf("elif has no meaning in a program").
				WithHint("Write two words: else if").WithEdit(p.place(at), "else if"))
		}
	case !p.acceptOnAnyLine("else"):
	case p.is("if"):
		p.nest()
		defer p.unnest()
		branch.Else.Statements = []Statement{p.branch()}
	default:
		branch.Else = p.plainBlock(example)
	}
	return branch
}

func (p *parser) repeat() *Repeat {
	const example = "repeat 3 { … }, repeat until x >= 10 { … }, or repeat { … } with a stop inside"
	start, loop := p.tok.start, &Repeat{}
	p.next()
	switch {
	case p.accept("until"):
		loop.Until = p.expr()
	case p.is("while") && (p.startsValue(p.peek()) || p.peek().text == "not"):
		panic(p.here().Errorf("a loop says when to stop, not when to go on").WithHint("Write it as: repeat until x >= 10 { … }"))
	case !p.is("{") && !p.atStatementEnd():
		loop.Count = p.expr()
	}
	if loop.Count != nil && p.is("times") {
		panic(p.expected(`"{"`).WithHint("Leave out times: repeat 3 { … }").WithEdit(p.span(p.lastEnd, p.tok.end), ""))
	}
	loop.Span = p.since(start)
	loop.Body = p.loopBody(&loop.Stops, example)
	if p.is("until") {
		panic(p.here().Errorf("until goes before the block").
			WithHint("Write repeat until C { … }, which tests before each pass. To test after it, end the block with: if C { stop }"))
	}
	return loop
}

// loopBody reads the block of a loop, and sets stops if it has a stop of its own.
func (p *parser) loopBody(stops *bool, example string) *Block {
	outer := p.stops
	defer func() { p.stops = outer }()
	p.stops = stops
	return p.plainBlock(example)
}

const loopExample = "for x in 3d6 { total += x }"

// atLoop reports whether a `for` has a block, and so is no table.
func (p *parser) atLoop() bool {
	return p.ahead(func() bool { p.forHead(loopExample); return p.atBlock() })
}

func (p *parser) loop() *Loop {
	start, loop := p.tok.start, &Loop{}
	loop.Names, loop.Source = p.forHead(loopExample)
	loop.Span = p.since(start)
	loop.Body = p.loopBody(&loop.Stops, loopExample)
	return loop
}

// forHead reads `for names in source`.
func (p *parser) forHead(example string) (names []*Name, source Expr) {
	p.next()
	for more := true; more; more = p.accept(",") {
		names = append(names, p.expectName("Write it as: "+example))
	}
	p.expect("in", "Write it as: "+example)
	return names, p.orRange(p.expr())
}

func (p *parser) stop() *Stop {
	at := p.here()
	if p.stops == nil {
		panic(at.Errorf("stop leaves a loop, but this one is not inside any").
			WithHint("It must stand in the block of a repeat or a for, in the same function. To skip some lines, put them in an if block."))
	}
	*p.stops = true
	p.next()
	return &Stop{at}
}

// atFunction reports whether `name(names…)` is next, with = or a block after it.
func (p *parser) atFunction() bool {
	if p.tok.kind != word && !p.is("stop") || p.atDice() || p.peek().text != "(" {
		return false
	}
	t := p.scan(p.peek().end)
	for t.kind == word && !readsAsDice(t.text) || t.kind == keyword || t.kind == endOfLine || t.text == "," {
		t = p.scan(t.end)
	}
	after := p.scan(t.end)
	return t.text == ")" && (after.text == "=" || p.pastLineEnds(after).text == "{")
}

func (p *parser) definition() *Function {
	if p.blocks > 0 {
		panic(p.here().Errorf("a function cannot be defined inside a block").WithHint("Move it above, outside all braces."))
	}
	if p.is("choose") || p.is("chooses") {
		panic(p.here().Errorf("%q cannot be the name of a function", p.tok.text).WithHint("Choose another name, such as my_%s.", p.tok.text))
	}
	function := &Function{Name: p.nameToGive(), Body: &Block{}}
	p.function = function.Name
	p.items(")", func() {
		function.Params = append(function.Params, p.expectName("List the parameters between commas, as in: attack(bonus, armour)"))
	})
	if equals := p.here(); p.accept("=") {
		function.Equals = &equals
		function.Value = p.expr()
	} else {
		function.Body, function.Value = p.functionBody(function.Name)
	}
	p.function, p.functions[function.Name.Key] = nil, true
	return function
}

func (p *parser) functionBody(name *Name) (*Block, Expr) {
	statements := p.block("twice(x) { 2 * x }").Statements
	last := len(statements) - 1
	p.checkNoQuestions(statements[:max(0, last)])
	if last < 0 || !isQuestion(statements[last]) {
		panic(p.since(p.lastEnd-1).Errorf("the function %s ends without a value", name.Short()).
			WithHint("Its last line must be an expression. To give back a name, write that name on a line by itself."))
	}
	return &Block{statements[:last]}, statements[last].(*Question).X
}

const choiceExamples = "Write it as: x = choose one of p, x = choose 2 of p, or x = choose any of p"

// atChoice reports whether `choose` or `opponent chooses` is next. Neither is a reserved
// word, so only what follows tells them from names.
func (p *parser) atChoice() bool {
	if p.is("opponent") {
		return p.peek().text == "chooses" || p.peek().text == "choose"
	}
	if !p.is("choose") && !p.is("chooses") {
		return false
	}
	after := p.peek()
	return after.kind == word || after.kind == digits || after.text == "(" || after.text == "{" || after.text == "[" && after.start > p.tok.end
}

// atLabelledChoice reports whether `"Label": name = choose` is next.
func (p *parser) atLabelledChoice() bool {
	return p.atQuote() && p.ahead(func() bool {
		if _, labelled := p.label(); !labelled || !p.atName() {
			return false
		}
		p.next()
		return p.accept("=") && p.atChoice()
	})
}

func (p *parser) choice(name *Name) *Choice {
	choice, verb := &Choice{Name: name}, "choose"
	if p.accept("opponent") {
		choice.Opponent, verb = true, "chooses"
	}
	if !p.accept(verb) {
		panic(p.expected(`"`+verb+`"`).
			WithHint("Write choose for the player, and opponent chooses for the other.").WithEdit(p.here(), "%s", verb))
	}
	switch {
	case p.accept("any"):
	case p.accept("one"):
		choice.One = true
	case p.is("("):
		choice.Count = p.paren()
	case p.tok.kind == digits && p.byteAt(p.tok.end) != 'd':
		choice.Count = p.operand()
	case p.tok.kind == word && !p.atDice() && (!p.is("of") || p.peek().text == "of"):
		choice.Count = p.name()
	default:
		panic(p.expected("one, any, a number, a name or a count in round brackets").WithHint(choiceExamples))
	}
	if !p.accept("of") {
		fault := p.expected(`"of"`).WithHint(choiceExamples)
		if p.is("from") {
			fault.WithEdit(p.here(), "of")
		}
		panic(fault)
	}
	choice.From = p.expr()
	if p.is("..") {
		values := p.orRange(choice.From).Where()
		panic(values.Errorf("a range needs square brackets to be a pool").WithHint("Write it as: [1..6]").
			WithEdit(values, "[%s]", values.Text()))
	}
	for p.choiceClause(choice) {
	}
	choice.Span = p.from(name)
	return choice
}

// choiceClause reads one of the clauses that may end a choice, in any order, and reports whether there was one.
func (p *parser) choiceClause(choice *Choice) bool {
	switch start := p.tok.start; {
	case p.is("where") && choice.Cond == nil:
		p.next()
		choice.Cond = p.expr()
	case p.is("at") && choice.SameTime == nil:
		for part := range strings.FieldsSeq(sameTime) {
			if !p.accept(part) {
				panic(p.expected(`"` + sameTime + `"`).WithHint("Those four words make this choice and the other side's above it unseen by each other."))
			}
		}
		choice.SameTime = new(p.since(start))
	case p.is("seen") && choice.Seen == nil:
		choice.Seen = p.mark()
	default:
		return false
	}
	return true
}

const (
	seenBy   = "seen by"
	sameTime = "at the same time"
)

// clauseAt returns the clause that starts at t, or "". Its words are not reserved, but no two names can stand side by side.
func (p *parser) clauseAt(t token) string {
	for _, clause := range [...]string{seenBy, sameTime} {
		if words := strings.Fields(clause); t.text == words[0] && p.scan(t.end).text == words[1] {
			return clause
		}
	}
	return ""
}

// mark reads `seen by …`, if it is next.
func (p *parser) mark() *Mark {
	start := p.tok.start
	if !p.accept("seen") {
		return nil
	}
	const hint = "Write seen by nobody, seen by player, seen by opponent or seen by both."
	p.expect("by", hint)
	who := p.tok.text
	if !slices.Contains([]string{"nobody", "player", "opponent", "both"}, who) {
		panic(p.expected("nobody, player, opponent or both").WithHint(hint))
	}
	p.next()
	return &Mark{p.since(start), who == "player" || who == "both", who == "opponent" || who == "both"}
}

// misplacedChoice is the fault of a choice inside an expression.
func (p *parser) misplacedChoice() *Error {
	return p.here().Errorf("a choice must be the whole right side of =").
		WithHint("Name it on a line above: x = choose one of p. To decide about each entry of a pool, write: kept = choose any of p")
}
