package syntax

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// How tightly operators bind, loosest first.
const (
	noOperator = iota
	orLevel
	andLevel
	notLevel
	compareLevel
	sumLevel
	productLevel
	unaryLevel
)

func level(op string) int {
	switch op {
	case "or":
		return orLevel
	case "and":
		return andLevel
	case "==", "!=", "<", "<=", ">", ">=":
		return compareLevel
	case "+", "-":
		return sumLevel
	case "*", "/", "//", "%":
		return productLevel
	}
	return noOperator
}

func (p *parser) expr() Expr { return p.binary(orLevel) }

// binary reads an expression whose operators bind at least as tightly as loosest.
func (p *parser) binary(loosest int) Expr {
	x := p.unary(loosest)
	for level(p.tok.text) >= loosest || loosest <= compareLevel && p.atMembership() {
		if p.atMembership() {
			x = p.membership(x)
			continue
		}
		op := p.tok.text
		p.next()
		y := p.binary(level(op) + 1)
		joined := &Binary{x.To(y), op, x, y}
		if level(op) == compareLevel && level(p.tok.text) == compareLevel {
			panic(p.chained(joined))
		}
		x = joined
	}
	return x
}

func (p *parser) atMembership() bool { return p.is("in") || p.is("not") && p.peek().text == "in" }

// membership reads the `in Y` or `not in Y` that follows x.
func (p *parser) membership(x Expr) Expr {
	op := "in"
	if p.accept("not") {
		op = "not in"
	}
	p.next()
	y := p.binary(sumLevel)
	if p.accept("..") {
		last := p.binary(sumLevel)
		y = &Range{y.To(last), y, last}
	}
	return &Binary{x.To(y), op, x, y}
}

// chained is the fault of a comparison that follows first.
func (p *parser) chained(first *Binary) *Error {
	middleRolls := All[*Dice](first.Y) != nil || slices.ContainsFunc(All[*Call](first.Y), func(call *Call) bool { return call.Own || call.Func.Key == "draw" })
	fault, op := p.here().Errorf("comparisons do not chain: join them with and"), p.tok.text
	p.next()
	left, middle, right := first.X.Short(), first.Y.Short(), p.binary(sumLevel).Short()
	whole := p.from(first)
	switch rising := first.Op[0] == '<' && op[0] == '<'; {
	case middleRolls && rising:
		fault.WithEdit(whole, "%s in %s..%s", middle, inclusive(left, first.Op, "+"), inclusive(right, op, "-"))
		fallthrough
	case middleRolls:
		return fault.WithHint("Name the roll, so that both tests see the same dice: x = %s; %s %s x and x %s %s",
			middle, left, first.Op, op, right)
	case first.Op == "!=" && op == "!=":
		return fault.WithHint("Compare each pair.").
			MayMean("For three different values:").WithEdit(whole, "(%s != %s and %[2]s != %s and %[1]s != %[3]s)", left, middle, right).
			MayMean("For neighbours that differ:").WithEdit(whole, "(%s != %s and %[2]s != %s)", left, middle, right)
	}
	both := fmt.Sprintf("%s %s %s and %s %s %s", left, first.Op, middle, middle, op, right)
	if before := p.source.Text[:first.Start]; strings.HasSuffix(strings.ToLower(strings.TrimSpace(before)), "not") {
		return fault.WithHint("Compare twice, in brackets, as in: not (1 < x and x < 5)").WithEdit(whole, "(%s)", both)
	}
	return fault.WithHint("Compare twice, as in: 1 < x and x < 5").WithEdit(whole, "%s", both)
}

// inclusive returns the bound of a range of whole numbers, given that of a comparison and the way to step inward.
func inclusive(bound, op, inward string) string {
	n, err := strconv.ParseInt(bound, 10, 32)
	switch {
	case len(op) == 2:
		return bound
	case err != nil:
		return bound + " " + inward + " 1"
	case inward == "+":
		return strconv.FormatInt(n+1, 10)
	}
	return strconv.FormatInt(n-1, 10)
}

// unary reads an operand with any - or not before it.
func (p *parser) unary(loosest int) Expr {
	start, op, operandLevel := p.tok.start, p.tok.text, unaryLevel
	switch {
	case op == "not" && loosest > notLevel:
		panic(p.here().Errorf(`"not" needs brackets here`).WithHint("Write it as (not ...), or use != for not equal."))
	case op == "not":
		operandLevel = notLevel
	case op != "-":
		return p.operand()
	}
	p.nest()
	defer p.unnest()
	p.next()
	// The lowest number has no positive twin to negate.
	if op == "-" && p.is("9223372036854775808") && p.byteAt(p.tok.end) != 'd' {
		p.next()
		return &Number{p.since(start), math.MinInt64}
	}
	x := p.binary(operandLevel)
	return &Unary{p.since(start), op, x}
}

func (p *parser) nest() {
	if p.depth++; p.depth > maxNesting {
		panic(p.here().Errorf("this is nested too deeply: it passes the nesting limit of %d", maxNesting).
			WithHint("Give an inner part a name, on a line of its own."))
	}
}

func (p *parser) unnest() { p.depth-- }

func (p *parser) operand() Expr {
	start := p.tok.start
	switch {
	case p.tok.kind == digits && p.byteAt(p.tok.end) == 'd':
		count := &Number{p.here(), p.amount(start, p.tok.end)}
		return p.dice(start, count, p.tok.end)
	case p.tok.kind == digits || p.is(".") && isDigit(p.byteAt(p.tok.end)):
		return p.number()
	case p.atDice():
		return p.dice(start, &Number{p.span(start, start), 1}, start)
	case p.atQuote():
		return p.word()
	case p.atChoice():
		panic(p.misplacedChoice())
	case p.atIndex():
		return p.index()
	case p.tok.kind == word:
		name := p.name()
		if p.is("(") {
			return p.call(start, name)
		}
		return name
	case p.is("("):
		paren := p.paren()
		if p.byteAt(p.lastEnd) == 'd' && !strings.HasPrefix(p.tok.text, "dl") && !strings.HasPrefix(p.tok.text, "dh") {
			return p.dice(start, paren, p.lastEnd)
		}
		return paren
	case p.is("["):
		return p.list()
	case p.is("{"):
		return p.faces()
	case p.is("if"):
		return p.conditional()
	}
	panic(p.noOperand())
}

func (p *parser) conditional() Expr {
	start := p.tok.start
	p.nest()
	defer p.unnest()
	p.next()
	after := func(keyword string) Expr {
		if !p.accept(keyword) {
			panic(cmp.Or(p.misspelt(), p.expected(strconv.Quote(keyword)).
				WithHint("Write it as: if d6 == 6 then 10 else 0. To spread it over lines, put it in brackets.")))
		}
		return p.expr()
	}
	cond := p.expr()
	then := after("then")
	otherwise := after("else")
	return &If{p.since(start), cond, then, otherwise}
}

// checkNotDashedRange refuses a face such as 1-6, which would be read as the single face -5.
func checkNotDashedRange(face Expr) {
	dashed := Operation(face, "-")
	if dashed == nil {
		return
	}
	first, _ := dashed.X.(*Number)
	last, _ := dashed.Y.(*Number)
	if first != nil && last != nil && first.Value < last.Value {
		panic(dashed.Errorf("this looks like a range, but a dash subtracts").
			WithHint("Write %d..%d for the range, or %d for the one face.", first.Value, last.Value, first.Value-last.Value))
	}
}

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
	return &Range{first.To(last), first, last}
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
	each.Span = p.from(body)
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
		item.Span = p.from(item.First)
		faces.Items = append(faces.Items, item)
	})
	if len(faces.Items) == 0 {
		panic(faces.Errorf("this list of faces is empty: it needs at least one face").
			WithHint("List them, as in {1, 2, 3} or {1..6}."))
	}
	return faces
}
