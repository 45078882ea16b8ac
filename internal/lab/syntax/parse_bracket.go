package syntax

// bracketed reads from the current opening bracket to its closer, calling inside for what lies between.
func (p *parser) bracketed(closer string, inside func()) Span {
	open := p.tok
	p.nest()
	defer p.unnest()
	p.brackets++
	p.next()
	inside()
	if !p.is(closer) {
		panic(p.unclosed(open, closer))
	}
	p.brackets--
	p.next()
	return p.since(open.start)
}

// items is bracketed for any number of items between commas. A comma may follow the last.
func (p *parser) items(closer string, item func()) Span {
	return p.bracketed(closer, func() {
		for !p.is(closer) && p.tok.kind != endOfText {
			item()
			if !p.accept(",") {
				return
			}
		}
	})
}

// paren reads a *Paren, or a *Tuple if it has commas.
func (p *parser) paren() Expr {
	var parts []Expr
	at := p.bracketed(")", func() {
		for more := true; more; more = p.accept(",") {
			parts = append(parts, p.expr())
		}
	})
	if len(parts) > 1 {
		return &Tuple{at, parts}
	}
	return &Paren{at, parts[0]}
}

func (p *parser) call(start int, name *Name) Expr {
	if p.function != nil && p.function.Key == name.Key {
		panic(name.Errorf("the function %s calls itself, which a function cannot do", name.Short()).
			WithHint("To do something again and again, use a loop: repeat until C { … }"))
	}
	call, argument := &Call{Func: name, Own: p.functions[name.Key]}, p.argument
	if name.Key == "lookup" {
		argument = p.arm
	}
	p.items(")", func() { call.Args = append(call.Args, argument()) })
	call.Span = p.since(start)
	if name.Key == "draw" || call.Own {
		p.rolled++
	}
	if (name.Key == "count" || name.Key == "streak") && len(call.Args) == 2 {
		p.compares(call.Args[1])
	}
	return call
}

// atIndex reports whether a name is next, with a square bracket straight after it.
func (p *parser) atIndex() bool {
	return p.tok.kind == word && p.byteAt(p.tok.end) == '[' && !p.atDice()
}

func (p *parser) index() *Index {
	index := &Index{Name: p.name()}
	index.Span = index.Name.To(p.bracketed("]", func() { index.At = p.orRange(p.expr()) }))
	return index
}

// arm reads an argument of lookup, which is an *Arm if it has a colon.
func (p *parser) arm() Expr {
	start := p.tok.start
	var pattern Expr
	if !p.accept("else") {
		if pattern = p.argument(); !p.is(":") {
			return pattern
		}
		checkNotDashedRange(pattern)
		p.compares(pattern)
	}
	if !p.accept(":") {
		panic(p.expected(`":" and the arm's value`).WithHint(`Write each arm like these: lookup(d6, 1..3: "low", else: "high")`))
	}
	value := p.expr()
	return &Arm{p.since(start), pattern, value}
}

// orRange returns first, or the *Range that it starts.
func (p *parser) orRange(first Expr) Expr {
	if !p.accept("..") {
		return first
	}
	last := p.expr()
	return &Range{first.Where().To(last.Where()), first, last}
}

func (p *parser) argument() Expr {
	start, op := p.tok.start, p.tok.text
	if level(op) != compareLevel {
		p.accept("in") // count(p, in {5, 6}) can mean only one thing
		return p.orRange(p.expr())
	}
	p.next()
	x := p.binary(sumLevel)
	if level(p.tok.text) != noOperator {
		panic(p.here().Errorf("count takes a single comparison").
			WithHint("Add or subtract counts, as in: count(p, >= 3) - count(p, > 5)"))
	}
	return &Test{p.since(start), op, x}
}

func (p *parser) list() Expr {
	start, list := p.tok.start, &List{}
	p.items("]", func() {
		item := p.orRange(p.expr())
		if p.is("for") {
			item = p.each(item, len(list.Items) == 0)
		}
		list.Items = append(list.Items, item)
	})
	list.Suffixes = p.suffixes(start, p.lastEnd)
	for _, suffix := range list.Suffixes {
		if suffix.Kind.Rerolls() || suffix.Kind.Explodes() {
			panic(suffix.Errorf("a list cannot be rerolled or explode: only keep, drop and cs may follow it").
				WithHint("Put the suffix on the dice inside, as in [d6%[1]s, d8%[1]s].", suffix.Short()))
		}
	}
	list.Span = p.since(start)
	return list
}

// each reads what follows body in `[body for names in source if cond]`.
func (p *parser) each(body Expr, first bool) *Each {
	const alone = "Give it square brackets of its own, as in: [d8, [x + 1 for x in 3d6]]"
	if !first {
		panic(p.here().Errorf("for must be all that its square brackets hold").WithHint(alone))
	}
	each := &Each{Body: body}
	each.Names, each.Source = p.forHead("[x + 1 for x in 3d6 if x > 2]")
	if p.accept("if") {
		each.Cond = p.expr()
	}
	switch {
	case p.is("for"):
		panic(p.here().Errorf("square brackets can hold only one for").
			WithHint("Put one inside the other, as in: [[a + b for b in q] for a in p]"))
	case p.is("else") || p.is("then"):
		panic(p.here().Errorf("an if after the for only leaves entries out, and has no %s", p.tok.text).
			WithHint("To pick between two values, put it first: [if x > 3 then x else 0 for x in p]"))
	case p.is(",") && p.peek().text != "]":
		panic(p.here().Errorf("for must be all that its square brackets hold").WithHint(alone))
	}
	each.Span = body.Where().To(p.since(p.lastEnd - 1))
	return each
}

func (p *parser) faces() *Faces {
	faces := &Faces{}
	faces.Span = p.items("}", func() {
		item := FaceItem{First: p.expr()}
		if p.accept("..") {
			item.Last = p.expr()
		} else {
			checkNotDashedRange(item.First)
		}
		if p.accept(":") {
			item.Weight = p.expr()
		}
		faces.Items = append(faces.Items, item)
	})
	if len(faces.Items) == 0 {
		panic(faces.Errorf("this list of faces is empty: it needs at least one face").
			WithHint("List them, as in {1, 2, 3} or {1..6}."))
	}
	return faces
}
