package syntax

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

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
	index, known := p.wordIndex[key]
	if !known {
		index = len(p.words)
		p.words, p.wordIndex[key] = append(p.words, Spelling{Text: text, Key: key}), index
	}
	p.words[index].uses++
	p.resume(end)
	return &Word{Span: at, Index: index, text: strings.Join(strings.Fields(text), " ")}
}

// Compared returns the word that x is, or that it tests for, or else nil.
func Compared(x Expr) *Word {
	if test, ok := x.(*Test); ok {
		x = test.X
	}
	word, _ := Unparen(x).(*Word)
	return word
}

// compares notes that x, if it is a word or lists some, is only tested for here.
func (p *parser) compares(x Expr) {
	switch x.(type) {
	case *Faces, *List, *Tuple:
		for _, part := range Parts(x) {
			p.compares(part.(Expr))
		}
	}
	if word := Compared(x); word != nil {
		word.compared = true
		p.words[word.Index].comparisons++
	}
}
