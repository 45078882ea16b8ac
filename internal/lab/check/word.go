package check

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// wordIndex returns the word of the program that has this key, or -1.
func (s *shared) wordIndex(key string) int {
	return slices.IndexFunc(s.file.Words, func(word syntax.Spelling) bool { return word.Key == key })
}

// listWords fills in words and suits. The suits follow the program's own words, unless it writes them.
func (s *shared) listWords() {
	for _, word := range s.file.Words {
		s.words = append(s.words, word.Text)
	}
	for i, suit := range plan.Suits {
		index := s.wordIndex(suit)
		if index < 0 {
			index, s.words = len(s.words), append(s.words, suit)
		}
		s.suits[i] = int64(index)
	}
}

// someWord returns a word that node, a word or a pool of them, may give. It is for hints.
func (c *checker) someWord(node plan.Node) string {
	index := int64(0)
	if pool, ok := node.(plan.Pool); ok {
		index = pool.AboutPool().Face.Min
	} else if node != nil {
		index = node.About().Value.Min
	}
	return c.words[min(max(index, 0), int64(len(c.words))-1)]
}

// noteCompared remembers x, if it is a word, for checkComparedWords.
// A function may serve several programs, so it is free to test for any word.
func (c *checker) noteCompared(x syntax.Expr) {
	if word := syntax.Compared(x); word != nil && c.scope.call == nil {
		c.compared = append(c.compared, word)
	}
}

// checkComparedWords refuses a test for a word that nothing can give, which is likely misspelt.
func (c *checker) checkComparedWords() {
	given := func(i int) bool {
		return i < len(c.file.Words) && !c.file.Words[i].OnlyCompared() || c.usesCards && slices.Contains(c.suits[:], int64(i))
	}
	i := slices.IndexFunc(c.compared, func(word *syntax.Word) bool { return !given(word.Index) })
	if i < 0 {
		return
	}
	word, known := c.compared[i], map[string]string{}
	var keys []string
	for i, text := range c.words {
		key := text
		if i < len(c.file.Words) {
			key = c.file.Words[i].Key
		}
		if given(i) {
			keys, known[key] = append(keys, key), text
		}
	}
	fault := word.Errorf("nothing in the program gives the word %s", word.Short())
	switch best, likely := nearest(c.file.Words[word.Index].Key, keys); {
	case likely:
		panic(didYouMean(fault, `"`+known[best]+`"`))
	case best != "":
		panic(fault.WithHint("The nearest word that it gives is %q.", known[best]))
	}
	panic(fault.WithHint("List it among the faces of a die, or give it to a name."))
}

// wordOf returns a statistic that is one entry of a pool of words. An empty pool has none to give.
func (c *checker) wordOf(at syntax.Span, kind *plan.Statistic, pool plan.Pool) plan.Number {
	if pool.AboutPool().Size.Min > 0 {
		return plan.NewStat(at, kind, pool, nil)
	}
	var word plan.Number
	steps := c.apart(newScope(c.scope), func() {
		named := c.hide(pool.About().Span, value{node: pool, kind: plan.Word})
		stat := func(kind *plan.Statistic) plan.Number {
			return plan.NewStat(at, kind, named.at(at).node.(plan.Pool), nil)
		}
		fault := at.Errorf("this pool is empty, so %s has no word to give", kind.Name).WithHint("Test its size first.")
		word = c.orFail(c.binary(at, plan.Gt, stat(plan.Size), plan.NewConst(at, 0)), fault, func() plan.Number { return stat(kind) })
	})
	return plan.NewLet(at, steps, word, "").(plan.Number)
}
