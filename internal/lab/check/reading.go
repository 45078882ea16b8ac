package check

import (
	"cmp"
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

// readings gathers those of a program, without repeats.
type readings struct {
	all  []string
	seen map[string]bool // their terms, in small letters
}

func (r *readings) add(term, reading string) {
	if key := strings.ToLower(term); !r.seen[key] {
		r.seen[key], r.all = true, append(r.all, term+": "+reading)
	}
}

func (c *checker) readDice(x *syntax.Dice) {
	if c.readings == nil || len(x.Suffixes) == 0 {
		return
	}
	count, die := x.Count.Plain(), "d"+x.Sides.Plain()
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
	if c.readings == nil || len(x.Suffixes) == 0 {
		return
	}
	var items []string
	for _, item := range x.Items {
		items = append(items, item.Plain())
	}
	c.read(x.Span, "pool "+english.WordSeries(items, "and"), x.Suffixes, plan.Everything)
}

// readDraw says that the draws of a loop are independent, where a reader might take them to empty one bag.
func (c *checker) readDraw(bag syntax.Expr) {
	if x := syntax.Unparen(bag); c.readings != nil && c.inLoop && (is[*syntax.Name](x) || is[*syntax.Faces](x)) {
		c.readings.add("draw from "+bag.Short(), "each draw puts back what it took; to leave it out of later ones, use deal")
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
	c.readings.add(term.Plain(), strings.Join(steps, ", "))
}

func suffixInWords(suffix syntax.Suffix, faces plan.Range) string {
	matching, many := "its highest face", ""
	switch {
	case suffix.Kind.Rerolls():
		matching = matchInWords(newMatch(suffix.Tests), faces, "and")
	case suffix.Tests != nil:
		matching = matchInWords(newMatch(suffix.Tests), faces, "or")
	case faces.Max < math.MaxInt64:
		matching = strconv.FormatInt(faces.Max, 10)
	}
	if suffix.N != 1 {
		many = " " + inWords(suffix.N)
	}
	return [...]string{
		syntax.KeepHighest:  "keep the highest" + many,
		syntax.KeepLowest:   "keep the lowest" + many,
		syntax.DropHighest:  "drop the highest" + many,
		syntax.DropLowest:   "drop the lowest" + many,
		syntax.RerollOnce:   "reroll " + matching + " once",
		syntax.RerollAlways: "reroll " + matching + " until none is left",
		syntax.Explode:      "add another die whenever one shows " + matching,
		syntax.Compound:     "roll again and add to the same die whenever it shows " + matching,
		syntax.CountMatches: "count the dice that show " + matching,
	}[suffix.Kind]
}

// matchInWords names the faces that match, as "1 and 2" or "1 or 2".
func matchInWords(match plan.Match, faces plan.Range, conjunction string) string {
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
	return cmp.Or(english.WordSeries(parts, conjunction), "no face")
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
