package plan

import (
	"fmt"
	"strconv"
)

// A Kind says what an integer stands for. The engines see only the integer.
// Besides the constants there is a kind for each scale: see [Scaled].
type Kind int64

// The kinds.
const (
	Numeric  Kind = iota // a whole number
	YesNo                // 1 or 0
	Word                 // an index into Plan.Words
	Card                 // 4 * rank + suit, where the rank is 2 to 14 and the suit indexes Suits
	Quotient             // a fraction with a rolled divisor, as fraction.go describes; only a question has this kind
)

// Scaled returns the kind of a number that is held as a count of 1/scale. With a scale of 4, 10 stands for 2.5.
func Scaled(scale int64) Kind { return Kind(1 - scale) }

// Scale returns how many units of the kind make 1.
func (k Kind) Scale() int64 {
	if k == Quotient {
		return QuotientScale
	}
	return 1 - int64(min(k, Numeric))
}

// IsNumber reports whether the kind is that of a number, whole or not.
func (k Kind) IsNumber() bool { return k <= Numeric || k == Quotient }

// Suits are the suits of the playing cards.
var Suits = [...]string{"clubs", "diamonds", "hearts", "spades"}

// Words spells the values of kind Word, in the order in which a program first writes them.
type Words []string

// Show returns n as a reader should see it: 7, 2.5, 1/3, yes, heads or ace of spades.
func (w Words) Show(kind Kind, n int64) string {
	switch {
	case kind.IsNumber():
		return kind.Fraction(n).String()
	case kind == YesNo:
		return [...]string{"no", "yes"}[n]
	case kind == Word:
		return w[n]
	case kind == Card:
		return rankName(n/4) + " of " + Suits[n%4]
	}
	panic(fmt.Sprintf("plan: unknown kind %d", kind))
}

// Plain returns n as an int64, a [Fraction] if it is not whole, a bool, or a string for a word or a card.
func (w Words) Plain(kind Kind, n int64) any {
	switch {
	case kind.IsNumber():
		return kind.Fraction(n).Plain()
	case kind == YesNo:
		return n != 0
	}
	return w.Show(kind, n)
}

func rankName(rank int64) string {
	if rank <= 10 {
		return strconv.FormatInt(rank, 10)
	}
	return [...]string{"jack", "queen", "king", "ace"}[rank-11]
}
