package report

import (
	"example.com/fluke/internal/lab/syntax"
	"example.com/fluke/internal/printable"
)

// Fault shows an error: the place and the message, the line with
// carets under the cause, and the hint. Neither message nor hint is wrapped, so
// that the one can be searched for and the other copied.
func Fault(e *syntax.Error) string {
	text := printable.Line(e.Error())
	if excerpt, carets := e.Excerpt(); excerpt != "" {
		text += "\n    " + excerpt + "\n    " + carets
	}
	if e.Hint != "" {
		text += "\n" + printable.Lines(e.Hint)
	}
	return text
}
