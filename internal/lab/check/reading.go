package check

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// Rollers disagree about notation, so each suffixed term is said in words.
// A reading depends on the text alone, and so holds for every row.

// notes gathers what is learnt of all rows, without repeats.
type notes struct {
	Info
	readings []string
	read     map[string]bool // the terms of readings, in small letters
	allRead  bool            // a whole row has been checked
}

func (c *checker) readDice(x *syntax.Dice) {
	if !c.firstMention(x.Span, x.Suffixes) {
		return
	}
	count, die := x.Count.Where().Plain(), "d"+x.Sides.Where().Plain()
	if literal, ok := x.Count.(*syntax.Number); ok {
		count = inWords(literal.Value)
	}
	faces := plan.Everything
	if sides, ok := x.Sides.(*syntax.Number); ok {
		faces = plan.Range{Min: 1, Max: sides.Value}
	} else if strings.EqualFold(die, "dF") {
		die, faces = "dF", plan.Range{Min: -1, Max: 1}
	}
	c.read(x.Span, "roll "+count+" "+die, x.Suffixes, faces)
}

func (c *checker) readList(x *syntax.List) {
	if !c.firstMention(x.Span, x.Suffixes) {
		return
	}
	var items []string
	for _, item := range x.Items {
		items = append(items, item.Where().Plain())
	}
	c.read(x.Span, "pool "+english.WordSeries(items, "and"), x.Suffixes, plan.Everything)
}

// firstMention reports whether a term needs a reading that it does not have yet.
func (c *checker) firstMention(term syntax.Span, suffixes []syntax.Suffix) bool {
	if c.notes == nil || c.notes.allRead || len(suffixes) == 0 {
		return false
	}
	key := strings.ToLower(term.Plain())
	if c.notes.read[key] {
		return false
	}
	c.notes.read[key] = true
	return true
}

// note adds a reading of a term that has no suffix.
func (c *checker) note(term, reading string) {
	if key := strings.ToLower(term); c.notes != nil && !c.notes.read[key] {
		c.notes.read[key], c.notes.readings = true, append(c.notes.readings, term+": "+reading)
	}
}

// readDraw says that the draws of a loop are independent, where a reader might take them to empty one bag.
func (c *checker) readDraw(x *syntax.Call) {
	switch syntax.Unparen(x.Args[1]).(type) {
	case *syntax.Name, *syntax.Faces:
		if c.inLoop {
			c.note("draw from "+x.Args[1].Where().Short(), "each draw puts back what it took; to leave it out of later ones, use deal")
		}
	}
}

func (c *checker) read(term syntax.Span, first string, suffixes []syntax.Suffix, faces plan.Range) {
	steps := []string{first}
	for _, suffix := range suffixes {
		steps = append(steps, suffixInWords(suffix, faces))
		if suffix.Kind == syntax.Compound {
			faces = plan.Everything
		}
	}
	c.notes.readings = append(c.notes.readings, term.Plain()+": "+strings.Join(steps, ", "))
}

func suffixInWords(suffix syntax.Suffix, faces plan.Range) string {
	matching, many := "its highest face", ""
	if suffix.Tests != nil {
		matching = matchInWords(newMatch(suffix.Tests), faces, suffix.Kind.Rerolls())
	} else if faces.Max < math.MaxInt64 {
		matching = strconv.FormatInt(faces.Max, 10)
	}
	if suffix.N != 1 {
		many = " " + inWords(suffix.N)
	}
	switch suffix.Kind {
	case syntax.KeepHighest:
		return "keep the highest" + many
	case syntax.KeepLowest:
		return "keep the lowest" + many
	case syntax.DropHighest:
		return "drop the highest" + many
	case syntax.DropLowest:
		return "drop the lowest" + many
	case syntax.RerollOnce:
		return "reroll " + matching + " once"
	case syntax.RerollAlways:
		return "reroll " + matching + " until none is left"
	case syntax.Explode:
		return "add another die whenever one shows " + matching
	case syntax.Compound:
		return "roll again and add to the same die whenever it shows " + matching
	case syntax.CountMatches:
		return "count the dice that show " + matching
	}
	panic(fmt.Sprintf("check: unknown suffix %d", suffix.Kind))
}

// matchInWords names the faces that match: as "1 and 2" if all of them are meant, else as "1 or 2".
func matchInWords(match plan.Match, faces plan.Range, all bool) string {
	const mostListed = 3
	var parts []string
	for _, r := range match {
		shown := r.Intersect(faces)
		switch {
		case shown.Min <= shown.Max && !shown.Wider(mostListed):
			for i := range shown.Max - shown.Min + 1 {
				parts = append(parts, strconv.FormatInt(shown.Min+i, 10))
			}
		case r.Min == r.Max:
			parts = append(parts, strconv.FormatInt(r.Min, 10))
		case r == plan.Everything:
			parts = append(parts, "any face")
		case r.Min == math.MinInt64:
			parts = append(parts, fmt.Sprintf("%d or less", r.Max))
		case r.Max == math.MaxInt64:
			parts = append(parts, fmt.Sprintf("%d or more", r.Min))
		default:
			parts = append(parts, fmt.Sprintf("%d to %d", r.Min, r.Max))
		}
	}
	switch {
	case len(parts) == 0:
		return "no face"
	case all:
		return english.WordSeries(parts, "and")
	default:
		return english.WordSeries(parts, "or")
	}
}

func inWords(n int64) string {
	words := [...]string{
		"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
	}
	if n < int64(len(words)) {
		return words[n]
	}
	return strconv.FormatInt(n, 10)
}
