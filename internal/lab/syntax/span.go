package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Source is a program's text, decoded to UTF-8 with accents composed (NFC).
type Source struct {
	Text string
}

// A Span is the bytes Start up to End of a source.
type Span struct {
	Source     *Source
	Start, End int
}

// Where returns s. It lets each node of a tree give its place by embedding a Span.
func (s Span) Where() Span { return s }

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Source, s.Start, last.End} }

// Text returns what was typed there.
func (s Span) Text() string { return s.Source.Text[s.Start:s.End] }

// Line returns the line on which s starts, counting from 1.
func (s Span) Line() int {
	line, _ := s.position()
	return line
}

func (s Span) position() (line, column int) {
	line, column = 1, 1
	if s.Source == nil {
		return line, column
	}
	previous := rune(0)
	for _, r := range s.Source.Text[:s.Start] {
		switch {
		case previous == '\r' && r == '\n':
		case endsLine(r):
			line, column = line+1, 1
		default:
			column++
		}
		previous = r
	}
	return line, column
}

// WholeLine returns the line on which s starts, without its end.
func (s Span) WholeLine() Span {
	text := s.Source.Text
	line := Span{s.Source, 0, len(text)}
	if i := strings.LastIndexFunc(text[:s.Start], endsLine); i >= 0 {
		_, size := utf8.DecodeRuneInString(text[i:])
		line.Start = i + size
	}
	if i := strings.IndexFunc(text[line.Start:], endsLine); i >= 0 {
		line.End = line.Start + i
	}
	return line
}

// Plain returns an expression's text on one line: without comments, with single
// spaces, and outside quotes with typographic signs as their ASCII twins.
func (s Span) Plain() string {
	var plain strings.Builder
	inWord, inComment := false, false
	for _, r := range s.Text() {
		switch {
		case endsLine(r):
			inWord, inComment = false, false
			plain.WriteByte(' ')
		case inComment:
		case isQuote(r) || inWord:
			inWord = inWord != isQuote(r)
			plain.WriteRune(r)
		case r == '#' || r == '＃':
			inComment = true
		default:
			writePlain(&plain, r)
		}
	}
	return strings.Join(strings.Fields(plain.String()), " ")
}

// Short returns Plain for use in a message, or "..." if it is too long to repeat.
func (s Span) Short() string {
	const longest = 80
	if s.End-s.Start > longest {
		return "..."
	}
	return harmless(s.Plain())
}

// Errorf returns a fault whose cause is at s.
func (s Span) Errorf(format string, args ...any) *Error {
	return &Error{Span: s, Message: fmt.Sprintf(format, args...)}
}

// Edited returns the text of s with edits, which lie inside it. One that overlaps an earlier one is left out.
func (s Span) Edited(edits []Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Span.Start-b.Span.Start, a.Span.End-b.Span.End) })
	var result strings.Builder
	for _, edit := range edits {
		if edit.Span.Start >= s.Start {
			result.WriteString(s.To(edit.Span.Before()).Text() + edit.Text)
			s.Start = edit.Span.End
		}
	}
	return result.String() + s.Text()
}
