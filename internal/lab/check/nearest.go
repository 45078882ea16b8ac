package check

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"example.com/fluke/internal/lab/syntax"
)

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
