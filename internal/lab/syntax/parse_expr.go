package syntax

import (
	"math"
	"math/big"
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
		op, rolled := p.tok.text, p.rolled
		p.next()
		y := p.binary(level(op) + 1)
		joined := &Binary{x.Where().To(y.Where()), op, x, y}
		if op == "==" || op == "!=" {
			p.compares(x)
			p.compares(y)
		}
		if level(op) == compareLevel && level(p.tok.text) == compareLevel {
			panic(p.chained(joined, p.rolled > rolled))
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
		y = &Range{y.Where().To(last.Where()), y, last}
	}
	p.compares(x)
	p.compares(y)
	return &Binary{x.Where().To(y.Where()), op, x, y}
}

// chained is the fault of a comparison that follows first.
func (p *parser) chained(first *Binary, middleRolls bool) *Error {
	fault, op := p.here().Errorf("comparisons do not chain: join them with and"), p.tok.text
	p.next()
	left, middle, right := first.X.Where().Short(), first.Y.Where().Short(), p.binary(sumLevel).Where().Short()
	whole := first.To(p.since(p.lastEnd - 1))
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
	if before := p.source.Text[:first.Start]; strings.HasSuffix(strings.ToLower(strings.TrimSpace(before)), "not") {
		return fault.WithHint("Compare twice, in brackets, as in: not (1 < x and x < 5)").
			WithEdit(whole, "(%s %s %s and %s %s %s)", left, first.Op, middle, middle, op, right)
	}
	return fault.WithHint("Compare twice, as in: 1 < x and x < 5").
		WithEdit(whole, "%s %s %s and %s %s %s", left, first.Op, middle, middle, op, right)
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

func (p *parser) conditional() Expr {
	start := p.tok.start
	p.nest()
	defer p.unnest()
	p.next()
	after := func(keyword string) Expr {
		if p.accept(keyword) {
			return p.expr()
		}
		if fault := p.misspelt(); fault != nil {
			panic(fault)
		}
		panic(p.expected(strconv.Quote(keyword)).
			WithHint("Write it as: if d6 == 6 then 10 else 0. To spread it over lines, put it in brackets."))
	}
	cond := p.expr()
	then := after("then")
	otherwise := after("else")
	return &If{p.since(start), cond, then, otherwise}
}
