package web

import (
	"encoding/json"
	"html/template"
	"net/http"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"

	"example.com/fluke/internal/lab/syntax"
)

// A colour is a token in the editor, which counts in UTF-16.
type colour struct {
	Start int          `json:"start"`
	End   int          `json:"end"`
	Class syntax.Class `json:"kind"`
}

// colours returns the tokens of a program, or none if it is too long to be one.
func colours(program string) []colour {
	all := []colour{}
	if len(program) > syntax.MaxBytes {
		return all
	}
	bytes, units := 0, 0
	advance := func(to int) int {
		bytes, units = to, units+utf16Len(program[bytes:to])
		return units
	}
	for _, token := range syntax.Highlight(program) {
		all = append(all, colour{advance(token.Start), advance(token.End), token.Class})
	}
	return all
}

// serveColours needs no worker, since scanning is quick and its input is bounded.
func serveColours(w http.ResponseWriter, r *http.Request) {
	l, err := parseLink(r.URL.RawQuery)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	body, err := json.Marshal(colours(l.Program))
	reply(w, http.StatusOK, "application/json", body, err)
}

// A fault is an error, laid out for its template.
type fault struct {
	Message, Hint   string
	Line            int
	Excerpt, Carets string
	Start, End      int // of the cause in the editor, which counts in UTF-16
	Fixes           []fix
}

// A fix is a rewrite, with the address of the program that it gives.
type fix struct {
	Meaning, Lines string
	Address        template.URL
}

// newFault takes the program as it stands in the editor.
func newFault(e *syntax.Error, typed string) *fault {
	f := &fault{Message: e.Message, Hint: e.Hint}
	f.Line, _ = e.Position()
	f.Excerpt, f.Carets = e.Excerpt()
	f.Start, f.End = editorOffset(typed, e.Span.Start), editorOffset(typed, e.Span.End)
	for _, rewrite := range e.Rewrites {
		f.Fixes = append(f.Fixes, fix{rewrite.Meaning, strings.Join(rewrite.Lines, "\n"), linkTo(rewrite.Program).Address()})
	}
	return f
}

// editorOffset finds a byte of the parsed text, which is composed and has no byte-order mark, in the text as typed.
func editorOffset(typed string, offset int) int {
	text := strings.TrimPrefix(typed, "\uFEFF")
	var composed norm.Iter
	for composed.InitString(norm.NFC, text); offset > 0 && !composed.Done(); {
		offset -= len(composed.Next())
	}
	return utf16Len(typed[:len(typed)-len(text)+composed.Pos()])
}

func utf16Len(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}
