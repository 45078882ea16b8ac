package advice

import (
	"fmt"
	"strings"
)

// A Value is what a name holds or an option takes: one item, or a pool of them.
type Value struct {
	Pool bool

	// Items are each an int64, a bool, or a string for a word or a card. A pool has its
	// numbers and cards from the highest down, and its words in the order first written.
	Items []any

	// Beyond is OrMore or OrLess for a number that stands for all those, as the game does not tell them apart.
	Beyond string
}

// The values of Beyond, as a reader sees them.
const (
	OrMore = "or more"
	OrLess = "or less"
)

// Plain returns the value as JSON shows it: the item, or a slice of them that is never nil.
func (v Value) Plain() any {
	if v.Pool {
		return append([]any{}, v.Items...)
	}
	return v.Items[0]
}

// String returns the value as a program would write it, but for quotes: 7, yes, roll or [6, 4, 3].
func (v Value) String() string {
	texts := make([]string, len(v.Items))
	for i, item := range v.Items {
		switch item {
		case true:
			texts[i] = "yes"
		case false:
			texts[i] = "no"
		default:
			texts[i] = fmt.Sprint(item)
		}
	}
	text := strings.Join(texts, ", ")
	if v.Pool {
		return "[" + text + "]"
	}
	if v.Beyond != "" {
		return text + " " + v.Beyond
	}
	return text
}

// IsNumber reports whether v is one number, so that a run of such values can be written by its ends.
func (v Value) IsNumber() bool {
	if v.Pool {
		return false
	}
	switch v.Items[0].(type) {
	case bool, string:
		return false
	}
	return true
}
