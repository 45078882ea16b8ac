package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Limits on a program's text.
const (
	// MaxBytes limits a program's size, as UTF-8.
	MaxBytes = 64 << 10
	// MaxRawBytes is the most that a caller need read: in any encoding, a file
	// cut off here is still refused as too long.
	MaxRawBytes = 2*MaxBytes + 8
	// maxNesting limits how deep brackets, blocks, ifs and unary operators may go, and the suffixes of one term.
	maxNesting = 200
)

// decode turns a file's bytes into text, and refuses what is not plain text.
func decode(raw string) (*Source, error) {
	text, _, err := transform.String(xunicode.BOMOverride(transform.Nop), raw[:min(len(raw), MaxRawBytes)])
	if err != nil {
		return nil, err
	}
	refuse := func(at int, message, hint string) (*Source, error) {
		return nil, &Error{Span: Span{&Source{text}, at, at}, Message: message, Hint: hint}
	}
	const saveAsText = "Save the program as plain text, in UTF-8."
	switch {
	case strings.HasPrefix(text, `{\rtf`):
		return refuse(0, "this is a rich text (RTF) document, not plain text", saveAsText)
	case strings.HasPrefix(text, "PK\x03\x04"):
		return refuse(0, "this is a word processor's document (.docx, .odt) or a zip archive, not plain text", saveAsText)
	case strings.Contains(text, "\x00"):
		return refuse(strings.IndexByte(text, 0),
			"this is not UTF-8 text: it has NUL bytes, like a binary file or UTF-16 with no byte-order mark", saveAsText)
	case len(text) > MaxBytes:
		past := MaxBytes
		for past > MaxBytes-utf8.UTFMax && !utf8.RuneStart(text[past]) {
			past--
		}
		return refuse(past, "this program is too long: it passes the limit of 64 KiB (65,536 bytes)",
			"Split its questions among several programs.")
	}
	if at := strings.IndexRune(text, utf8.RuneError); at >= 0 {
		return refuse(at, "this character is not valid UTF-8: the file is damaged, "+
			"or in another encoding such as Windows-1252 or Latin-1", saveAsText)
	}
	return &Source{norm.NFC.String(text)}, nil
}

// writePlain writes what r stands for outside a label, so that text from a word
// processor or an input method reads as it looks.
func writePlain(b *strings.Builder, r rune) {
	switch {
	case ' ' <= r && r <= '~':
		b.WriteRune(r)
	case endsLine(r):
		b.WriteByte('\n')
	case unicode.IsSpace(r):
		b.WriteByte(' ')
	case isInvisible(r):
	case '！' <= r && r <= '～': // full-width ASCII
		b.WriteRune(r - '！' + '!')
	default:
		b.WriteString(plainSign(r))
	}
}

// plainSign leaves the em dash alone: word processors make it from two minus signs as well as one.
func plainSign(r rune) string {
	switch r {
	case '−', '–', '‐', '‑', '‒':
		return "-"
	case '×', '∗', '⋅':
		return "*"
	case '÷':
		return "/"
	case '≤', '⩽', '≦':
		return "<="
	case '≥', '⩾', '≧':
		return ">="
	case '≠':
		return "!="
	}
	return string(r)
}

func endsLine(r rune) bool {
	return '\n' <= r && r <= '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// isInvisible reports whether r is a zero-width space, a soft hyphen, a direction mark or the like.
func isInvisible(r rune) bool { return unicode.Is(unicode.Cf, r) }

// isUnsafe reports whether r could command a terminal, reorder the text after it or break an XML file.
func isUnsafe(r rune) bool {
	reorders := '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
	return reorders || unicode.IsControl(r) || unicode.Is(unicode.Noncharacter_Code_Point, r)
}

// foldCase goes through upper case so that letters with two small forms, as σ and ς, agree.
func foldCase(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func continuesName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_'
}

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
func (s Span) To(last Expr) Span { return Span{s.Source, s.Start, last.Where().End} }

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

// Before returns the empty span at the start of s, where an edit can insert text.
func (s Span) Before() Span { return Span{s.Source, s.Start, s.Start} }

// After returns the empty span at the end of s.
func (s Span) After() Span { return Span{s.Source, s.End, s.End} }
