package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// knownNames returns the keys of the names that can be mentioned here.
func (c *checker) knownNames() []string {
	keys := slices.Collect(maps.Keys(c.globals.slots))
	for s := c.scope; s != nil && s != c.globals; s = s.parent {
		keys = slices.AppendSeq(keys, maps.Keys(s.slots))
	}
	return slices.DeleteFunc(keys, func(key string) bool { return c.find(key) == nil || c.find(key).inRow })
}

func (c *checker) unknownName(name *syntax.Name) *syntax.Error {
	if own := c.functions[name.Key]; own != nil {
		fault := name.Errorf("%s is a function, so it needs brackets", name.Short()).WithHint("Call it as: %s", own.example())
		if len(own.Params) == 0 {
			return fault.WithEdit(name, "%s()", name.Text())
		}
		return fault
	}
	fault, key := name.Errorf("unknown name %q", name.Short()), name.Key
	for s := c.scope; s != nil; s = s.parent {
		if given := s.ended[key]; given != nil {
			return fault.WithHint("The name on line %d ends with its block. "+
				"Give it a first value above the block, or in every branch of an if … else.", given.Line())
		}
	}
	if len(c.file.Fors) == 2 && c.file.Fors[0].Name.Key == key {
		return fault.WithHint("Two fors make a grid, so the values of the second cannot depend on the first.")
	}
	if c.givenLater(key) {
		if c.scope.call != nil {
			return fault.WithHint("A function reads only its own names, and those that are given above its definition.")
		}
		return fault.WithHint("A name can be used only below the statement that gives it.")
	}
	if f := functionNamed(key); f != nil {
		return name.Errorf("%s is a function, so it needs brackets", f.name).WithHint("Write, for example: %s", f.example)
	}
	if dice := c.asDice(key); dice != "" {
		return fault.WithHint("For dice, put the name in brackets: %s", dice).WithEdit(name, "%s", dice)
	}
	if key == "d" {
		return fault.WithHint("Dice need their number of sides right after the d, as in d6.")
	}
	if i := c.wordIndex(key); i >= 0 {
		return fault.WithHint("A word goes in double quotes: %q", c.words[i]).WithEdit(name, `"%s"`, name.Text())
	}
	switch known, likely := nearest(key, c.knownNames()); {
	case likely:
		return didYouMean(fault, c.find(known).name.Text())
	case len(key) > 1 && key[0] == 'd' && '0' <= key[1] && key[1] <= '9':
		return fault.WithHint("It does not read as dice either, whose suffixes are kh, kl, dh, dl, ro, rr, !, !! and cs.")
	case known != "":
		return fault.WithHint("The nearest name is %s. A new one needs a value on a line above.", c.find(known).name.Short())
	}
	return fault.WithHint("Give it a value on a line above, as in %[1]s = d6. If it is a word, put it in double quotes.", name.Short())
}

func (c *checker) givenLater(key string) bool {
	_, given := c.globals.lastGiven[key]
	for s := c.scope; s != nil && !given; s = s.parent {
		_, given = s.lastGiven[key]
	}
	return given
}

// asDice respells a word such as nd6 or dn, where n is a known name, or returns "".
func (c *checker) asDice(word string) string {
	if sides, ok := strings.CutPrefix(word, "d"); ok && c.find(sides) != nil {
		return "d(" + c.find(sides).name.Short() + ")"
	}
	letters := strings.TrimRight(word, "0123456789")
	if count, ok := strings.CutSuffix(letters, "d"); ok && letters != word && c.find(count) != nil {
		return "(" + c.find(count).name.Short() + ")d" + word[len(letters):]
	}
	return ""
}

// nearest returns the known word that is fewest edits from word, if there is any,
// and whether word is near enough to be a slip for it.
func nearest(word string, known []string) (best string, likely bool) {
	const longest = 64 // beyond this nobody has made a slip, and comparing is slow
	if len(word) > longest || len(known) == 0 {
		return "", false
	}
	edits := func(other string) int { return levenshtein.ComputeDistance(word, other) }
	best = slices.MinFunc(known, func(a, b string) int { return cmp.Or(edits(a)-edits(b), strings.Compare(a, b)) })
	letters := func(word string) []rune { return slices.Sorted(slices.Values([]rune(word))) }
	swapped := edits(best) == 2 && slices.Equal(letters(word), letters(best))
	return best, swapped || edits(best) <= (utf8.RuneCountInString(word)+1)/3
}

// didYouMean offers text in the place of the slip that fault points at.
func didYouMean(fault *syntax.Error, text string) *syntax.Error {
	return fault.WithHint("Did you mean %s?", text).WithEdit(fault.Span, "%s", text)
}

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
		return i < len(c.file.Words) && c.file.Words[i].Given || c.usesCards && slices.Contains(c.suits[:], int64(i))
	}
	i := slices.IndexFunc(c.compared, func(word *syntax.Word) bool { return !given(word.Index) })
	if i < 0 {
		return
	}
	word, known := c.compared[i], map[string]string{}
	for i, text := range c.words {
		key := text
		if i < len(c.file.Words) {
			key = c.file.Words[i].Key
		}
		if given(i) {
			known[key] = text
		}
	}
	fault := word.Errorf("nothing in the program gives the word %s", word.Short())
	switch best, likely := nearest(c.file.Words[word.Index].Key, slices.Collect(maps.Keys(known))); {
	case likely:
		panic(didYouMean(fault, `"`+known[best]+`"`))
	case best != "":
		panic(fault.WithHint("The nearest word that it gives is %q.", known[best]))
	}
	panic(fault.WithHint("List it among the faces of a die, or give it to a name."))
}
