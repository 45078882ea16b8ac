package syntax

import "slices"

// block reads `{ statements }`. An expression among them comes back as a *Question.
func (p *parser) block(example string) *Block {
	open := p.pastLineEnds(p.tok)
	if !p.acceptOnAnyLine("{") {
		if fault := p.misspelt(); fault != nil {
			panic(fault)
		}
		panic(p.expected(`"{"`).WithHint("Put what it does in braces: %s", example))
	}
	p.nest()
	defer p.unnest()
	p.blocks++
	block, outer := &Block{}, p.lineStart
	for !p.is("}") {
		switch {
		case p.tok.kind == endOfText:
			panic(p.span(open.start, open.end).Errorf("this bracket is never closed").WithHint("Add the missing } at the end of its block."))
		case p.atStatementEnd():
			p.next()
			continue
		case len(block.Statements) > 0:
			if _, stopped := block.Statements[len(block.Statements)-1].(*Stop); stopped {
				panic(p.here().Errorf("this can never run, because stop comes before it").WithHint("Make stop the last statement of its block."))
			}
		}
		p.lineStart = p.tok.start
		block.Statements = append(block.Statements, placed(p, p.statement))
		if !p.atStatementEnd() {
			panic(p.stray())
		}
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
	fault := x.Where().Errorf("a question cannot stand in a block, so this value would be lost")
	name, _ := x.(*Name)
	if change, ok := x.(*Binary); ok && slices.Contains([]string{"+", "-", "=="}, change.Op) && p.function == nil {
		if _, named := change.X.(*Name); named {
			sign := map[string]string{"+": "+=", "-": "-=", "==": "="}[change.Op]
			fault.MayMean("To change %s:", change.X.Where().Short()).WithEdit(change.X.Where().After().To(change.Y.Where().Before()), " %s ", sign)
		}
	}
	switch {
	case name != nil && (name.Key == "break" || name.Key == "exit"):
		panic(fault.WithHint("To leave a loop, write stop.").WithEdit(name.Span, "stop"))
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
			panic(p.span(at.start, at.end).Errorf("elif has no meaning in a program").
				WithHint("Write two words: else if").WithEdit(p.span(at.start, at.end), "else if"))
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
		if !p.atName() {
			panic(p.expected("a name").WithHint("Write it as: %s", example))
		}
		names = append(names, p.nameToGive())
	}
	if !p.accept("in") {
		panic(p.expected(`"in"`).WithHint("Write it as: %s", example))
	}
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
		if !p.atName() {
			panic(p.expected("a name").WithHint("List the parameters between commas, as in: attack(bonus, armour)"))
		}
		function.Params = append(function.Params, p.nameToGive())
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
