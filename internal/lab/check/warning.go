package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// notes gathers the warnings and readings of all rows, without repeats.
type notes struct {
	Info
	warnings map[syntax.Span]*syntax.Error
	readings []string
	read     map[string]bool // the terms of readings, in small letters
	allRead  bool            // a whole row has been checked
}

func (n *notes) sortedWarnings() []*syntax.Error {
	return slices.SortedFunc(maps.Values(n.warnings), func(a, b *syntax.Error) int {
		return cmp.Or(a.Span.Start-b.Span.Start, a.Span.End-b.Span.End)
	})
}

// warn records the first warning at each place.
func (c *checker) warn(warning *syntax.Error) {
	if c.notes == nil || c.notes.warnings[warning.Span] != nil {
		return
	}
	c.notes.warnings[warning.Span] = warning
}

// warnOfExplosion is for a pool whose dice are about to be ranked.
func (c *checker) warnOfExplosion(pool value) {
	if pool.exploded != nil {
		c.warn(pool.exploded.Errorf("! adds separate dice, and each is ranked on its own rather than with the die that exploded").
			WithHint("To add the extra rolls into that die, write !! instead."))
	}
}

// warnOfKeptTotal catches [2d6, 2d6]kh1, which some rollers read as the better of two totals.
func (c *checker) warnOfKeptTotal(x *syntax.List, merge *plan.Merge) {
	if len(x.Items) < 2 || len(x.Suffixes) == 0 || !x.Suffixes[0].Kind.Cuts() {
		return
	}
	handfuls := 0
	for _, part := range merge.Parts {
		if part.AboutPool().Size.Min > 1 {
			handfuls++
		}
	}
	suffix, items := x.Suffixes[0], x.Items[0].Where().To(x.Items[len(x.Items)-1].Where())
	const oneDie = "this keeps one die out of all the dice listed, not one total"
	switch {
	case handfuls > 0 && suffix.N == 1 && suffix.Kind == syntax.KeepHighest:
		c.warn(x.Errorf(oneDie).WithHint("To keep the highest total, write max(%s).", items.Short()))
	case handfuls > 0 && suffix.N == 1 && suffix.Kind == syntax.KeepLowest:
		c.warn(x.Errorf(oneDie).WithHint("To keep the lowest total, write min(%s).", items.Short()))
	case handfuls == len(x.Items) && suffix.N < int64(handfuls):
		c.warn(x.Errorf("this keeps or drops single dice, not totals").
			WithHint("To rank totals, list each as sum(%s).", x.Items[0].Where().Short()))
	}
}

// warnOfDiceAsCount catches 2d4d6 and (4d6)d1, which each read as the other was probably meant to.
func (c *checker) warnOfDiceAsCount(x *syntax.Dice, count plan.Number) {
	if sides, ok := x.Sides.(*syntax.Number); ok && sides.Value == 1 {
		if counted, ok := syntax.Unparen(x.Count).(*syntax.Dice); ok {
			c.warn(x.Errorf("this rolls that many one-sided dice, and drops nothing").
				WithHint("To drop the lowest, write %sdl1.", counted.Short()))
		}
	}
	for _, suffix := range x.Suffixes {
		if isBareDrop(suffix) && suffix.N >= count.About().Value.Max {
			before := syntax.Span{Source: x.Source, Start: x.Start, End: suffix.Start}
			c.warn(suffix.Errorf("after dice, d drops the lowest, and this drops as many dice as were rolled, or more").
				WithHint("To roll that many dice, write (%[1]s)d%[2]d. To add a die, write %[1]s + d%[2]d.",
					before.Short(), suffix.N))
		}
	}
}

func (c *checker) warnOfFixedBody(body syntax.Expr) {
	c.warn(body.Where().Errorf("this rolls no dice, so every repeat gives the same value").
		WithHint("A name keeps its value through a trial. To roll afresh each time, write the dice here."))
}

func (c *checker) warnOfUnreadName(unread *slot) {
	warning := unread.name.Errorf("%s is a new name that ends with its block, and nothing reads it", unread.name.Short())
	if known, likely := nearest(unread.name.Key, c.knownNames()); likely && known != unread.name.Key {
		c.warn(warning.WithHint("Did you mean %s?", c.find(known).name.Short()))
		return
	}
	hint := "To use it after the block, give it a first value above the block."
	if unread.scope.call != nil && c.globals.slots[unread.name.Key] != nil {
		hint = "A function cannot change a name from outside. End the function with the new value, and give it to the name at the call."
	}
	c.warn(warning.WithHint("%s", hint))
}

func (c *checker) warnOfDoubleRounding(f *function, division *syntax.Binary) {
	c.warn(division.Errorf("// has already rounded down, so %s changes nothing", f.name).
		WithHint("Write %s(%s / %s).", f.name, division.X.Where().Short(), division.Y.Where().Short()).
		WithEdit(division.Span, "%s / %s", division.X.Where().Text(), division.Y.Where().Text()))
}

// warnOfIdleGiven catches a `given` written after its question, as it is in a sentence.
func (c *checker) warnOfIdleGiven() {
	for _, step := range slices.Backward(c.steps) {
		if _, ok := step.(*plan.Ask); ok {
			return
		}
		if given, ok := step.(*plan.Given); ok {
			c.warn(given.Span.Errorf("no question comes below this given, so it changes no answer").
				WithHint("Move it above the questions that it applies to."))
		}
	}
}

const noSeparators = "Write a number with no separators, as in 1500. Between two items, put a space after the comma."

func (c *checker) warnOfThousands(items []syntax.Span) {
	if at, ok := thousands(items); ok {
		c.warn(at.Errorf("this comma separates two items, not thousands").WithHint(noSeparators))
	}
}

// thousands finds a comma that looks like the one in 1,500: it touches a digit on one side and just
// three on the other. A list with no spaces at all, such as {100,200}, is taken at its word
// unless the comma follows a range, as in {1..1,500}.
func thousands(items []syntax.Span) (comma syntax.Span, found bool) {
	const digits = "0123456789"
	spaced := false
	for i := 1; i < len(items); i++ {
		gap := syntax.Span{Source: items[i].Source, Start: items[i-1].End, End: items[i].Start}
		left, right := items[i-1].Text(), items[i].Text()
		switch {
		case gap.Text() != ",":
			spaced = true
		case !found && strings.TrimRight(left, digits) != left && len(right)-len(strings.TrimLeft(right, digits)) == 3:
			comma, found, spaced = gap, true, spaced || strings.Contains(left, "..")
		}
	}
	return comma, found && spaced
}

func places(items []syntax.Expr) []syntax.Span {
	spans := make([]syntax.Span, len(items))
	for i, item := range items {
		spans[i] = item.Where()
	}
	return spans
}
