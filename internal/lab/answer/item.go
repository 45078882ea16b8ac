package answer

import (
	"strings"

	"example.com/fluke/internal/lab/plan"
)

// An Item is one number, yes/no, word or card, as both the engines and a reader know it.
type Item struct {
	Kind plan.Kind
	N    int64
	Text string // a word is a user's text, which each format must make safe
}

// NewItem returns the item that n stands for in a program with these words.
func NewItem(words plan.Words, kind plan.Kind, n int64) Item {
	return Item{kind, n, words.Show(kind, n)}
}

// Plain returns the item as an int64, a [plan.Fraction], a bool or a string.
func (i Item) Plain() any {
	if i.Kind == plan.Word {
		return i.Text
	}
	return plan.Words{}.Plain(i.Kind, i.N)
}

// IsPercentage reports whether the item is a number whose Text is a percentage, as a `for` may write it.
func (i Item) IsPercentage() bool { return i.Kind.IsNumber() && strings.HasSuffix(i.Text, "%") }
