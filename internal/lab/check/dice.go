package check

import (
	"cmp"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

func (c *checker) dice(x *syntax.Dice) value {
	c.diceTerms++
	c.checkNotRemainder(x)
	// Keeps and drops after the last reroll or explosion go around the dice.
	inner := len(x.Suffixes)
	for inner > 0 && !x.Suffixes[inner-1].Kind.Rerolls() && !x.Suffixes[inner-1].Kind.Explodes() {
		inner--
	}
	dice := &plan.Dice{Count: c.count(x.Count)}
	dice.Span = x.Span
	var v value
	sides := c.expr(x.Sides)
	for i, suffix := range x.Suffixes[:inner] {
		if sides.list != nil {
			suffix = c.scaledSuffix(suffix, sides.scale())
		}
		dice.Suffixes = append(dice.Suffixes, newSuffix(suffix))
		if suffix.Kind == syntax.Explode {
			v.exploded = &x.Suffixes[i].Span
		}
	}

	sidesErr := c.sides(dice, x, sides)
	if sides.list != nil {
		v.kind = sides.storedKind()
	}
	if err := cmp.Or(vetCount(&dice.Facts, dice.Count), sidesErr); err != nil {
		v.node = c.failPool(x.Span, err)
	} else if sides.list != nil && sides.list.varying != nil {
		v.node = c.rollVarying(x, dice.Count, sides)
	} else {
		dice.Derive()
		dice.Ordered = len(x.Suffixes) == 0
		c.limitRolls(x.Span, dice.Rolls.Min)
		v.node = dice
		if sides.list != nil && sides.list.shows != nil {
			v.node = c.showWords(dice, sides.list.shows)
		}
	}
	c.readDice(x)
	return c.outerSuffixes(x.Span, v, x.Suffixes[inner:])
}

// showWords returns the words that dice show, whose faces index shows.
func (c *checker) showWords(dice *plan.Dice, shows []plan.Faces) plan.Pool {
	words := mapEntries(dice.Span, dice, func(face func() plan.Number) plan.Pool {
		var pick func(first, end int) plan.Pool
		pick = func(first, end int) plan.Pool {
			if end-first == 1 {
				return plan.NewList(dice.Span, shows[first])
			}
			middle := (first + end) / 2
			below := c.binary(dice.Span, plan.Lt, face(), plan.NewConst(dice.Span, int64(middle)))
			return plan.NewPoolIf(dice.Span, below, pick(first, middle), pick(middle, end))
		}
		return pick(0, len(shows))
	})
	words.Symbols = true
	return words
}

// count checks a number of dice or repeats. A constant past the limit is refused even where it is guarded.
func (c *checker) count(x syntax.Expr) plan.Number {
	count := c.number(x)
	if constant, ok := count.(*plan.Const); ok {
		c.limitRolls(x.Where(), constant.N)
	}
	return count
}

func vetCount(facts *plan.Facts, count plan.Number) error {
	return vet(facts, count, func(n int64) error { return plan.CheckCount(count, n) })
}

// sides gives dice their faces or their rolled sides, which are v. It returns the fault that is certain, if any.
func (c *checker) sides(dice *plan.Dice, x *syntax.Dice, v value) error {
	if _, listed := x.Sides.(*syntax.Faces); !listed {
		if v.list != nil {
			panic(x.Sides.Where().Errorf("round brackets hold a number of sides, but this is a list").
				WithHint("Roll a list in braces, as in: 2d{boost}").WithEdit(x.Sides.Where(), "{%s}", syntax.Unparen(x.Sides).Where().Text()))
		}
		return c.numberedSides(dice, x.Sides, c.asNumber(x.Sides.Where(), v))
	}
	if !v.isNumeric() && len(x.Suffixes) > 0 {
		panic(noSuffix(x.Suffixes[0], v))
	}
	if dice.Faces = v.list.faces; v.list.fault != nil {
		return v.list.fault
	}
	if v.list.varying != nil && len(dice.Suffixes) > 0 {
		panic(x.Errorf("dice whose weights change cannot be rerolled or explode").WithHint("Name the roll, and roll again in an if or a repeat."))
	}
	return dice.CheckSuffixes(dice.Faces)
}

// scaledSuffix returns s for faces of that scale.
func (c *checker) scaledSuffix(s syntax.Suffix, scale int64) syntax.Suffix {
	s.Tests = slices.Clone(s.Tests)
	for i, test := range s.Tests {
		var fits bool
		if s.Tests[i].Face, fits = plan.Mul.Apply(test.Face, scale); !fits {
			c.refuse(plan.Overflow(s.Span))
		}
	}
	return s
}

func noSuffix(suffix syntax.Suffix, v value) *syntax.Error {
	return suffix.Errorf("%s take no suffix", v.entries()).
		WithHint(`To count one word, write count(p, "hit"). To leave some out, write without(p, q).`)
}

func (c *checker) numberedSides(dice *plan.Dice, x syntax.Expr, sides plan.Number) error {
	if constant, ok := sides.(*plan.Const); ok {
		if constant.N > plan.MaxSides {
			c.refuse(plan.TooManySides(x.Where()))
		}
		dice.Faces = plan.Numbered(constant.N)
		if err := plan.CheckSides(x.Where(), constant.N); err != nil {
			return err
		}
		return dice.CheckSuffixes(dice.Faces)
	}
	// A suffix that suits the fewest sides suits any more, so the ends of the range decide.
	dice.Sides = sides
	return vet(&dice.Facts, sides, func(n int64) error {
		_, err := dice.Die(n)
		return err
	})
}

func newSuffix(s syntax.Suffix) plan.Suffix {
	suffix := plan.Suffix{Match: newMatch(s.Tests)}
	switch s.Kind {
	case syntax.RerollOnce:
		suffix.Kind = plan.RerollOnce
	case syntax.RerollAlways:
		suffix.Kind = plan.RerollAlways
	case syntax.Explode:
		suffix.Kind = plan.Explode
	case syntax.Compound:
		suffix.Kind = plan.Compound
	case syntax.KeepHighest, syntax.KeepLowest, syntax.DropHighest, syntax.DropLowest:
		suffix.Cut, suffix.N = cutOf(s.Kind), s.N
	case syntax.CountMatches:
		panic("check: cs is not the last suffix")
	}
	return suffix
}

func cutOf(kind syntax.SuffixKind) plan.Cut {
	return [...]plan.Cut{
		syntax.KeepHighest: plan.KeepHighest, syntax.KeepLowest: plan.KeepLowest,
		syntax.DropHighest: plan.DropHighest, syntax.DropLowest: plan.DropLowest,
	}[kind]
}

// outerSuffixes applies keeps, drops and `cs` to the pool v.
func (c *checker) outerSuffixes(term syntax.Span, v value, suffixes []syntax.Suffix) value {
	for _, suffix := range suffixes {
		if !v.isNumeric() {
			panic(noSuffix(suffix, v))
		}
		if suffix.Kind == syntax.CountMatches {
			test := c.scaledSuffix(suffix, v.scale()).Tests[0]
			return value{node: plan.NewCount(term, v.node.(plan.Pool), operator(test.Op), plan.NewConst(suffix.Span, test.Face))}
		}
		v = c.keep(term, v, cutOf(suffix.Kind), plan.NewConst(suffix.Span, suffix.N))
	}
	return v
}

func (c *checker) keep(at syntax.Span, v value, cut plan.Cut, count plan.Number) value {
	pool := v.node.(plan.Pool)
	from := pool.AboutPool()
	keep := &plan.Keep{PoolFacts: plan.NewPoolFacts(at, cut.Left(from.Size, count.About().Value), from.Face), Pool: pool, Cut: cut, Count: count}
	keep.Include(pool)
	keep.Include(count)
	if err := vet(&keep.Facts, count, keep.CheckCount); err != nil {
		return value{node: c.failPool(at, err), kind: v.storedKind()}
	}
	return value{node: keep, kind: v.storedKind()}
}

// newMatch returns the faces that pass any of the tests, or nil if there are no tests.
func newMatch(tests []syntax.FaceTest) plan.Match {
	if len(tests) == 0 {
		return nil
	}
	ranges := plan.Match{}
	for _, test := range tests {
		if passing, ok := operator(test.Op).Passing(test.Face); ok {
			ranges = append(ranges, passing)
		}
	}
	slices.SortFunc(ranges, func(a, b plan.Range) int { return cmp.Compare(a.Min, b.Min) })
	match := ranges[:0]
	for _, r := range ranges {
		if last := len(match) - 1; last >= 0 && r.Min <= match[last].Plus(plan.Only(1)).Max {
			match[last].Max = max(match[last].Max, r.Max)
		} else {
			match = append(match, r)
		}
	}
	return match
}

// checkNotRemainder refuses `d%-1` and `d%k` where d is a name.
func (c *checker) checkNotRemainder(x *syntax.Dice) {
	percent := x.Sides.Where()
	if percent.Text() != "%" || percent.Start != x.Start+1 || c.find("d") == nil {
		return
	}
	if len(x.Suffixes) > 0 && x.Suffixes[0].Kind.Cuts() || strings.HasPrefix(x.Source.Text[percent.End:], "-") {
		panic(x.Errorf("d is a name here, so this could be a remainder or a hundred-sided die").
			WithHint("Write d %% with spaces for the remainder, or d100 for the die."))
	}
}
