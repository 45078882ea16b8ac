package advice

import (
	"fmt"
	"math/big"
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

	// Mix is set for an option that best play takes only some of the time. It has all those that are taken, in the order of the options.
	Mix []Share

	// Or has the options that are as good as the one that best play takes. Any is set instead if those are all, and more than two.
	Or  []Value
	Any bool
}

// A Share is how often an option is taken.
type Share struct {
	Take   Value
	Chance float64
	Exact  *big.Rat // Chance as a fraction, or nil if that is not known
}

// leastShown is the least share that the words for a mix of more than two options mention.
const leastShown = 0.0005

// Percent returns the chance as 33%, with a decimal only where it would otherwise seem to be never or always.
func (s Share) Percent() string {
	switch percent := 100 * s.Chance; {
	case 0 < percent && percent < 100*leastShown:
		return "under 0.1%"
	case 100-100*leastShown <= percent && percent < 100:
		return "over 99.9%"
	case 0 < percent && percent < 1 || 99 < percent && percent < 100:
		return fmt.Sprintf("%.1f%%", percent)
	default:
		return fmt.Sprintf("%.0f%%", percent)
	}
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

// String returns the value as a program would write it, but for quotes: 7, yes, roll or [6, 4, 3]. A mix is "bet 33%, check 67%".
// A tie is "roll or hold", or "any".
func (v Value) String() string {
	if v.Any {
		return "any"
	}
	if v.Or != nil {
		const mostShown = 3
		ties := []string{Value{Pool: v.Pool, Items: v.Items}.String()}
		for _, other := range v.Or {
			ties = append(ties, other.String())
		}
		if more := len(ties) - mostShown; more > 1 {
			ties = append(ties[:mostShown], fmt.Sprintf("%d others", more))
		}
		return strings.Join(ties, " or ")
	}
	if v.Mix != nil {
		var shares []string
		for _, share := range v.Mix {
			switch {
			case share.Chance < leastShown && 2 < len(v.Mix) && len(v.Mix) < 1/leastShown:
			case share.Take.IsNumber():
				shares = append(shares, share.Take.String()+" ("+share.Percent()+")")
			default:
				shares = append(shares, share.Take.String()+" "+share.Percent())
			}
		}
		return strings.Join(shares, ", ")
	}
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
