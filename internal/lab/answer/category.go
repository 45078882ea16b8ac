package answer

import (
	"math/big"
	"slices"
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

// A Category is an outcome of a categorical result as the engines see it: one word, the parts
// of a combination, or the entries of a hand. Categories are in the order of [slices.Compare].
type Category []int64

// A Spelling turns the categories of one question into items.
type Spelling struct {
	Parts []string // the text of each part of a combination

	words plan.Words
	kinds []plan.Kind
	hand  bool
}

// NewSpelling returns the spelling for a question of p.
func NewSpelling(p *plan.Plan, ask *plan.Ask) Spelling {
	s := Spelling{words: p.Words, kinds: ask.Kinds, hand: ask.Hand != nil}
	for _, part := range ask.Parts {
		s.Parts = append(s.Parts, part.About().Span.Plain())
	}
	return s
}

// Category returns a copy of an engine's tuple in the form that is shown.
// A hand has its words in the order first written, and anything else from the highest down.
func (s Spelling) Category(tuple []int64) Category { return s.arranged(slices.Clone(tuple)) }

func (s Spelling) arranged(c Category) Category {
	if s.hand {
		if slices.Sort(c); s.kinds[0] != plan.Word {
			slices.Reverse(c)
		}
	}
	return c
}

// Items returns the word, parts or entries of c.
func (s Spelling) Items(c Category) []Item {
	items := make([]Item, len(c))
	for i, n := range c {
		items[i] = s.Item(i, n)
	}
	return items
}

// Item returns what n stands for in place i of a category.
func (s Spelling) Item(i int, n int64) Item {
	if s.hand {
		i = 0
	}
	return NewItem(s.words, s.kinds[i], n)
}

// Categorize turns r's values into categories, and puts them in order. The value i stands for
// tuples[i], but a word for itself. Afterwards it stands for r.Categories[i]. It takes over the tuples.
func (r *Result) Categorize(s Spelling, tuples [][]int64) {
	type outcome struct {
		Category
		weight *big.Int
	}
	outcomes := make([]outcome, len(r.Values))
	for i, v := range r.Values {
		if r.Form == Words {
			outcomes[i] = outcome{Category{v}, r.weight(i)}
		} else {
			outcomes[i] = outcome{s.arranged(tuples[v]), r.weight(i)}
		}
	}
	slices.SortFunc(outcomes, func(a, b outcome) int { return slices.Compare(a.Category, b.Category) })

	weights := make([]*big.Int, 0, len(outcomes))
	r.Spelling, r.Values, r.Categories = s, make([]int64, 0, len(outcomes)), make([]Category, 0, len(outcomes))
	for i, o := range outcomes {
		if last := len(weights) - 1; i > 0 && slices.Equal(o.Category, r.Categories[last]) {
			weights[last] = new(big.Int).Add(weights[last], o.weight) // one hand, rolled in another order
			continue
		}
		r.Values, r.Categories, weights = append(r.Values, int64(len(weights))), append(r.Categories, o.Category), append(weights, o.weight)
	}
	r.weight = func(i int) *big.Int { return weights[i] }
}

// ChanceOf returns the chance of a category, which is 0 if r does not have it.
func (r *Result) ChanceOf(c Category) Fraction {
	if i, found := slices.BinarySearchFunc(r.Categories, c, slices.Compare); found {
		return r.Chance(i)
	}
	return Fraction{new(big.Int), r.total}
}

// Union returns, in order, each category that any of the results has.
func Union(results ...*Result) []Category {
	var all []Category
	for _, r := range results {
		all = append(all, r.Categories...)
	}
	slices.SortFunc(all, slices.Compare)
	return slices.CompactFunc(all, slices.Equal)
}
