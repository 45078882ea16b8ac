package syntax

import (
	"slices"
	"strings"
)

// A Token is the bytes Start up to End of a text, and how an editor should colour them.
type Token struct {
	Start, End int
	Class      Class
}

// A Class is a kind of Token.
type Class string

// The classes. Names, signs and spaces have none.
const (
	CommentClass  Class = "comment"
	KeywordClass  Class = "keyword"
	NumberClass   Class = "number"
	DiceClass     Class = "dice"
	WordClass     Class = "word" // a word or a label, with its quotes
	FunctionClass Class = "function"
)

// Highlight returns the tokens of text that have a class, in order. The text need not be a valid program.
func Highlight(text string) []Token {
	p := newParser(&Source{text})
	var tokens []Token
	mark := func(start, end int, class Class) {
		if at := p.span(start, end); class != "" {
			tokens = append(tokens, Token{at.Start, at.End, class})
		}
	}
	var phrase []string // the unreserved words that are keywords until the phrase ends
	for {
		if i := strings.IndexByte(p.text[p.lastEnd:p.tok.start], '#'); i >= 0 {
			mark(p.lastEnd+i, p.tok.start, CommentClass)
		}
		switch clause := p.clauseAt(p.tok); {
		case p.tok.kind == endOfText:
			return tokens
		case p.atStatementEnd():
			phrase = nil
		case clause != "":
			phrase = append(strings.Fields(clause), "nobody", "player", "opponent", "both")
		case p.atChoice():
			phrase = []string{"opponent", "choose", "chooses", "one", "any", "of"}
		}
		start, inPhrase := p.tok.start, slices.Contains(phrase, p.tok.text)
		if inPhrase && p.is("of") {
			phrase = []string{"where"}
		}
		end, class := p.classify(inPhrase)
		mark(start, end, class)
		p.resume(end)
	}
}

// classify returns the end and the class of what starts at the current token.
func (p *parser) classify(inPhrase bool) (end int, class Class) {
	switch {
	case p.atQuote():
		closeAt, end, closed := p.wordEnd()
		if !closed {
			return closeAt, WordClass
		}
		return end, WordClass
	case p.tok.kind == keyword || inPhrase || p.is("roll") && p.startsValue(p.peek()) && p.peek().start > p.tok.end:
		return p.tok.end, KeywordClass
	case p.tok.kind == digits && p.byteAt(p.tok.end) == 'd':
		return p.diceEnd(p.tok.end), DiceClass
	case p.tok.kind == digits:
		if end = p.numberEnd(p.tok.start); p.byteAt(end) == '%' && !p.startsValue(p.scan(end+1)) {
			end++
		}
		return end, NumberClass
	case p.tok.kind != word:
	case readsAsDice(p.tok.text) || p.is("d") && strings.IndexByte("{(%", p.byteAt(p.tok.end)) >= 0:
		return p.diceEnd(p.tok.start), DiceClass
	case slices.Contains([]string{"yes", "no", "true", "false"}, p.tok.text):
		return p.tok.end, KeywordClass
	case p.peek().text == "(":
		return p.tok.end, FunctionClass
	}
	return p.tok.end, ""
}

// diceEnd returns the end of the dice whose d is at text[d]. Sides in brackets, and suffixes with a fault, are left out.
func (p *parser) diceEnd(d int) (end int) {
	end = p.skipDigits(d + 1)
	if sides := p.byteAt(d + 1); sides == '%' || sides == 'f' {
		end = d + 2
	}
	var ignored error
	defer Catch(&ignored)
	p.suffixes(d, end)
	return p.lastEnd
}
