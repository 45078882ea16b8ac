package syntax

import (
	"slices"
	"strings"
)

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
			fault = fault.WithEdit(p.here(), "of")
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
	choice.Span = name.To(p.since(p.lastEnd - 1))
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
	if !p.accept("by") {
		panic(p.expected(`"by"`).WithHint(hint))
	}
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
