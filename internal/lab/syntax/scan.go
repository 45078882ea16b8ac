package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type tokenKind uint8

const (
	endOfText tokenKind = iota
	endOfLine
	digits
	word
	keyword
	sign // an operator, a bracket or any other single character
)

// A token is the bytes start up to end of the scanner's text.
type token struct {
	kind       tokenKind
	text       string
	start, end int
}

// A scanner splits a program into tokens, one at a time. Dice and labels are not
// tokens: the parser reads them from text and then calls resume.
type scanner struct {
	source   *Source
	text     string // the source in plain signs and small letters
	origin   []int  // for each byte of text, and its end, where that character starts in the source
	tok      token
	lastEnd  int // where the token before tok ended
	brackets int // how many are open; inside them a line break is a space
}

func newScanner(source *Source) scanner {
	var text strings.Builder
	origin := make([]int, 0, len(source.Text)+1)
	for at, r := range source.Text {
		writePlain(&text, foldCase(r))
		for len(origin) < text.Len() {
			origin = append(origin, at)
		}
	}
	return scanner{source: source, text: text.String(), origin: append(origin, len(source.Text))}
}

// span returns the place in the source of text[start:end].
func (s *scanner) span(start, end int) Span {
	if start == end {
		return Span{s.source, s.origin[start], s.origin[start]}
	}
	last := s.origin[end-1]
	_, size := utf8.DecodeRuneInString(s.source.Text[last:])
	return Span{s.source, s.origin[start], last + size}
}

// place returns where a token is in the source.
func (s *scanner) place(t token) Span { return s.span(t.start, t.end) }

// here returns the place of the current token.
func (s *scanner) here() Span { return s.place(s.tok) }

// since returns the place from start to the end of the last token taken.
func (s *scanner) since(start int) Span { return s.span(start, s.lastEnd) }

// from is since for the start of a node.
func (s *scanner) from(x Expr) Span { return x.To(s.since(s.lastEnd - 1)) }

// typed returns text[start:end] as it was typed, for a message.
func (s *scanner) typed(start, end int) string { return s.span(start, end).Short() }

// byteAt returns text[i], or 0 past the end.
func (s *scanner) byteAt(i int) byte {
	if i < len(s.text) {
		return s.text[i]
	}
	return 0
}

// skip returns the end of the run of characters from i that satisfy in.
func (s *scanner) skip(i int, in func(rune) bool) int {
	return len(s.text) - len(strings.TrimLeftFunc(s.text[i:], in))
}

func (s *scanner) skipDigits(i int) int {
	for isDigit(s.byteAt(i)) {
		i++
	}
	return i
}

func (s *scanner) skipSpaces(i int) int { return s.skip(i, func(r rune) bool { return r == ' ' }) }

// is reports whether the current token is this sign or keyword.
func (s *scanner) is(text string) bool { return s.tok.text == text }

// peek returns the token after the current one.
func (s *scanner) peek() token { return s.scan(s.tok.end) }

// pastLineEnds returns the first token from t on that is not the end of a line.
func (s *scanner) pastLineEnds(t token) token {
	for t.kind == endOfLine {
		t = s.scan(t.end)
	}
	return t
}

// acceptOnAnyLine is accept for a token that may start a later line.
func (s *scanner) acceptOnAnyLine(text string) bool {
	if t := s.pastLineEnds(s.tok); t.text == text {
		s.tok = t
	}
	return s.accept(text)
}

// accept takes the current token if it is this sign or keyword.
func (s *scanner) accept(text string) bool {
	if !s.is(text) {
		return false
	}
	s.next()
	return true
}

func (s *scanner) next() { s.resume(s.tok.end) }

// resume takes all text before i, and makes the first token after it the current one.
func (s *scanner) resume(i int) { s.lastEnd, s.tok = i, s.scan(i) }

func (s *scanner) scan(i int) token {
	for {
		i = s.skipSpaces(i)
		if s.byteAt(i) == '#' {
			i = s.skip(i, func(r rune) bool { return r != '\n' })
		}
		if s.byteAt(i) != '\n' || s.brackets == 0 {
			break
		}
		i++
	}
	r, size := utf8.DecodeRuneInString(s.text[i:])
	kind, end := sign, i+size
	switch {
	case size == 0:
		kind = endOfText
	case r == '\n':
		kind = endOfLine
	case isDigit(s.text[i]):
		kind, end = digits, s.skipDigits(i)
	case unicode.IsLetter(r):
		kind, end = word, s.skip(i, continuesName)
		if slices.Contains(keywords, s.text[i:end]) {
			kind = keyword
		}
	default:
		end = max(end, i+longSign(s.text[i:]))
	}
	return token{kind, s.text[i:end], i, end}
}

var (
	goals = []string{"maximize", "minimize", "maximise", "minimise"}
	// keywords are the only words that cannot be names.
	keywords = append([]string{"if", "then", "else", "and", "or", "not", "given", "for", "in", "until", "repeat", "stop"}, goals...)
)

// longSign returns the length of the sign of several characters that starts text, or 0.
// Other languages' signs are among them, so that each can be answered as a whole.
func longSign(text string) int {
	for _, long := range [...]string{
		"===", "!==", "...", "==", "!=", "<=", ">=", "//", "..",
		"=<", "=>", "<>", "&&", "||", "**", ":=", "+=", "-=",
	} {
		if strings.HasPrefix(text, long) {
			return len(long)
		}
	}
	return 0
}

// name takes the current token, a word, as a name.
func (s *scanner) name() *Name {
	name := &Name{s.here(), norm.NFC.String(s.tok.text)}
	s.next()
	return name
}
