package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
)

// An Error is a fault of the program, found while reading or while rolling it.
type Error struct {
	Span    Span
	Message string
	Hint    string // what to type instead, where there is such a thing

	// Guesses are what the writer may have meant. They have not been tried.
	Guesses []Guess

	// Rewrites are the guesses that lead to a program which passes. Package mend
	// fills them in, and then Hint is their text.
	Rewrites []Rewrite
}

// A Guess is one thing that a refused program may mean, and the edits that would say it.
type Guess struct {
	Meaning string // a sentence; empty where what was meant is plain
	Kind    string // the same for all guesses that read a fault in the same way
	Edits   []Edit // in any order, and without overlaps
}

// An Edit puts Text in the place of a span, which may be empty.
type Edit struct {
	Span Span
	Text string
}

// A Rewrite is a checked program that says one thing which a refused one may mean.
type Rewrite struct {
	Meaning string   // as in a Guess
	Lines   []string // those that change, as they are afterwards
	Program string
}

// WithHint sets the hint and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// MayMean starts another guess, to which WithEdit then adds, and returns e.
func (e *Error) MayMean(format string, args ...any) *Error {
	e.Guesses = append(e.Guesses, Guess{Meaning: fmt.Sprintf(format, args...), Kind: format})
	return e
}

// WithEdit adds an edit to the latest guess, or starts one that needs no sentence, and returns e.
func (e *Error) WithEdit(at Expr, format string, args ...any) *Error {
	if len(e.Guesses) == 0 {
		e.Guesses = []Guess{{}}
	}
	latest := &e.Guesses[len(e.Guesses)-1]
	latest.Edits = append(latest.Edits, Edit{at.Where(), fmt.Sprintf(format, args...)})
	return e
}

func (e *Error) Error() string {
	line, column := e.Position()
	return fmt.Sprintf("line %d, column %d: %s", line, column, e.Message)
}

// Position returns where the cause starts, counting lines and characters from 1.
func (e *Error) Position() (line, column int) { return e.Span.position() }

// Excerpt returns the line of the cause, and carets that stand under the cause when
// printed below it. Both are safe for a terminal and at most 76 columns wide.
func (e *Error) Excerpt() (line, carets string) {
	const (
		width   = 76
		context = 30 // columns that a long line keeps to the left of the cause
		cut     = "..."
	)
	if e.Span.Source == nil {
		return "", "^"
	}
	text, whole := e.Span.Source.Text, e.Span.WholeLine()
	before, rest := text[whole.Start:e.Span.Start], text[e.Span.Start:whole.End]
	cause := harmless(rest[:min(len(rest), e.Span.End-e.Span.Start)])
	before, rest = harmless(before), strings.TrimRight(harmless(rest), " ")

	room := max(context, width-max(1, displaywidth.String(rest)))
	if excess := displaywidth.String(before) - room; excess > 0 {
		before = cut + dropColumns(before, excess+len(cut))
	}
	indent := displaywidth.String(before)
	rest = displaywidth.TruncateString(rest, width-indent, cut)
	marked := max(1, min(displaywidth.String(cause), displaywidth.String(rest)))
	return before + rest, strings.Repeat(" ", indent) + strings.Repeat("^", marked)
}

// dropColumns returns s without its first n columns.
func dropColumns(s string, n int) string {
	for glyphs := displaywidth.StringGraphemes(s); n > 0 && glyphs.Next(); {
		s, n = s[len(glyphs.Value()):], n-glyphs.Width()
	}
	return s
}

// harmless returns s with nothing left in it that a terminal would act on.
func harmless(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case isInvisible(r):
			return -1
		case isUnsafe(r):
			return utf8.RuneError
		}
		return r
	}, s)
}

// Catch ends a pass over a program that stopped by panicking with an *Error,
// and stores that error in err. It must be deferred.
func Catch(err *error) {
	switch fault := recover().(type) {
	case nil:
	case *Error:
		*err = fault
	default:
		panic(fault)
	}
}
