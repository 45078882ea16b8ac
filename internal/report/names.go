package report

import (
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/printable"
)

func label(r *answer.Result) string { return printable.Line(r.Label) }

// fullLabel names a result by its question and its row.
func fullLabel(r *answer.Result) string { return joinTitle(label(r), rowName(r.Row)) }

// joinTitle joins two parts of a title, of which either may be empty.
func joinTitle(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + ", " + second
}

func itemName(item answer.Item) string {
	if item.Kind.IsNumber() && !item.IsPercentage() {
		return number(item.Kind, item.N)
	}
	return printable.Line(item.Text)
}

// rowName shows a row as in "style = plain, sides = 8".
func rowName(row answer.Row) string {
	return commas(row, func(s answer.Setting) string { return s.Name + " = " + itemName(s.Item) })
}

// rowValues shows a row as in "plain, 8".
func rowValues(row answer.Row) string {
	return commas(row, func(s answer.Setting) string { return itemName(s.Item) })
}

// categoryName shows a word, or the parts or entries with commas between.
func categoryName(r *answer.Result, c answer.Category) string {
	if len(c) == 0 {
		return "(empty)"
	}
	return commas(r.Spelling.Items(c), func(item answer.Item) string { return printable.Line(item.Text) })
}

// categoriesName says what a categorical result's outcomes are.
func categoriesName(r *answer.Result) string {
	if r.Form == answer.Hands {
		return "hand"
	}
	if r.Form == answer.Combinations {
		return commas(r.Spelling.Parts, partName)
	}
	return "outcome"
}

func partName(text string) string { return clip(printable.Line(text), 30) }

func commas[T any](items []T, name func(T) string) string {
	return strings.Join(each(items, name), ", ")
}

func clip(text string, width int) string { return displaywidth.TruncateString(text, width, "…") }

// clipApart cuts names to a width without making different ones read alike.
// Where their beginnings would, it keeps the part in which they differ.
func clipApart(names []string, width int) []string {
	clipped := each(names, func(name string) string { return clip(name, width) })
	alike := map[string][]int{}
	for i, short := range clipped {
		alike[short] = append(alike[short], i)
	}
	for _, places := range alike {
		group := each(places, func(i int) string { return names[i] })
		first, last := []rune(slices.Min(group)), []rune(slices.Max(group))
		shared := 0
		for shared < len(first) && first[shared] == last[shared] {
			shared++
		}
		if shared == len(last) {
			continue // they are one name
		}
		head := clip(group[0], width/3)
		from := max(shared-width/6, 1)
		ends := each(group, func(name string) string { return string([]rune(name)[min(from, shared):]) })
		for k, end := range clipApart(ends, max(width-textWidth(head), 8)) {
			clipped[places[k]] = head + end
		}
	}
	return clipped
}

func widest(texts []string) int {
	width := 0
	for _, text := range texts {
		width = max(width, textWidth(text))
	}
	return width
}
