package show

import (
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/printable"
)

// Label names a result by its question.
func Label(r *answer.Result) string { return printable.Line(r.Label) }

// FullLabel names a result by its question and its row.
func FullLabel(r *answer.Result) string { return JoinTitle(Label(r), RowName(r.Row)) }

// JoinTitle joins two parts of a title, of which either may be empty.
func JoinTitle(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + ", " + second
}

// ItemName shows one value of a `for` or of a combination.
func ItemName(item answer.Item) string {
	if item.Kind.IsNumber() && !item.IsPercentage() {
		return Number(item.Kind, item.N)
	}
	return printable.Line(item.Text)
}

// RowName shows a row as in "style = plain, sides = 8".
func RowName(row answer.Row) string {
	return Commas(row, func(s answer.Setting) string { return s.Name + " = " + ItemName(s.Item) })
}

// RowValues shows a row as in "plain, 8".
func RowValues(row answer.Row) string {
	return Commas(row, func(s answer.Setting) string { return ItemName(s.Item) })
}

// CategoryName shows a word, or the parts or entries with commas between.
func CategoryName(r *answer.Result, c answer.Category) string {
	if len(c) == 0 {
		return "(empty)"
	}
	return Commas(r.Spelling.Items(c), func(item answer.Item) string { return printable.Line(item.Text) })
}

// CategoriesName says what a categorical result's outcomes are.
func CategoriesName(r *answer.Result) string {
	if r.Form == answer.Hands {
		return "hand"
	}
	if r.Form == answer.Combinations {
		return Commas(r.Spelling.Parts, PartName)
	}
	return "outcome"
}

// PartName names one part of a combination.
func PartName(text string) string { return Clip(printable.Line(text), 30) }

// Clip cuts text to a width.
func Clip(text string, width int) string { return displaywidth.TruncateString(text, width, "…") }

// ClipApart cuts names to a width without making different ones read alike.
// Where their beginnings would, it keeps the part in which they differ.
func ClipApart(names []string, width int) []string {
	clipped := Each(names, func(name string) string { return Clip(name, width) })
	alike := map[string][]int{}
	for i, short := range clipped {
		alike[short] = append(alike[short], i)
	}
	for _, places := range alike {
		group := Each(places, func(i int) string { return names[i] })
		first, last := []rune(slices.Min(group)), []rune(slices.Max(group))
		shared := 0
		for shared < len(first) && first[shared] == last[shared] {
			shared++
		}
		if shared == len(last) {
			continue // they are one name
		}
		head := Clip(group[0], width/3)
		from := max(shared-width/6, 1)
		ends := Each(group, func(name string) string { return string([]rune(name)[min(from, shared):]) })
		for k, end := range ClipApart(ends, max(width-Width(head), 8)) {
			clipped[places[k]] = head + end
		}
	}
	return clipped
}

// Each returns f of each item.
func Each[T, U any](items []T, f func(T) U) []U {
	mapped := make([]U, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}

// Bracketed returns text in brackets after a space, unless it is empty.
func Bracketed(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

// Wrap breaks text at spaces, and inside a word only if that is longer than a line.
func Wrap(text string, width int) []string {
	if Width(text) <= width {
		return []string{text}
	}
	var lines []string
	for text != "" {
		line := displaywidth.TruncateString(text, max(width, 2), "")
		if len(line) < len(text) && text[len(line)] != ' ' {
			if space := strings.LastIndexByte(line, ' '); space > 0 {
				line = line[:space]
			}
		}
		lines, text = append(lines, line), strings.TrimLeft(text[len(line):], " ")
	}
	return lines
}

// Width returns the columns that text takes on a terminal.
func Width(text string) int { return displaywidth.String(text) }

// Shorten cuts a label that would crowd the picture out.
func Shorten(label string) string { return Clip(label, LongestLabel) }

// LongestLabel is the width to which Shorten cuts.
const LongestLabel = 160

// OptionName shows an option of a choice.
func OptionName(v advice.Value) string {
	if v.Pool && len(v.Items) == 0 && v.Mix == nil {
		return "[] (none)"
	}
	return printable.Line(v.String())
}

// Commas names each item, with commas between.
func Commas[T any](items []T, name func(T) string) string {
	return strings.Join(Each(items, name), ", ")
}
