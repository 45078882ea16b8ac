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
	dice := &plan.Dice{Count: c.count(x.Count, c.expr(x.Count))}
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

// count returns v, the value of x, as a number of dice or repeats. A constant past the limit is refused even where it is guarded.
func (c *checker) count(x syntax.Expr, v value) plan.Number {
	count := c.asWhole(x.Where(), v)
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
			panic(x.Sides.Errorf("round brackets hold a number of sides, but this is a list").
				WithHint("Roll a list in braces, as in: 2d{boost}").WithEdit(x.Sides, "{%s}", syntax.Unparen(x.Sides).Text()))
		}
		return c.numberedSides(dice, x.Sides, c.asWhole(x.Sides.Where(), v))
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

// newSuffix is for any suffix but cs.
func newSuffix(s syntax.Suffix) plan.Suffix {
	suffix := [...]plan.Suffix{
		syntax.KeepHighest: {Cut: plan.KeepHighest}, syntax.KeepLowest: {Cut: plan.KeepLowest},
		syntax.DropHighest: {Cut: plan.DropHighest}, syntax.DropLowest: {Cut: plan.DropLowest},
		syntax.RerollOnce: {Kind: plan.RerollOnce}, syntax.RerollAlways: {Kind: plan.RerollAlways},
		syntax.Explode: {Kind: plan.Explode}, syntax.Compound: {Kind: plan.Compound},
	}[s.Kind]
	suffix.N, suffix.Match = s.N, newMatch(s.Tests)
	return suffix
}

// outerSuffixes applies keeps, drops and `cs` to the pool v.
func (c *checker) outerSuffixes(term syntax.Span, v value, suffixes []syntax.Suffix) value {
	for _, suffix := range suffixes {
		if !v.isNumeric() {
			panic(noSuffix(suffix, v))
		}
		if suffix.Kind == syntax.CountMatches {
			test := c.scaledSuffix(suffix, v.scale()).Tests[0]
			return value{node: plan.NewCount(term, v.pool(), Operator(test.Op), plan.NewConst(suffix.Span, test.Face))}
		}
		v = c.keep(term, v, newSuffix(suffix).Cut, plan.NewConst(suffix.Span, suffix.N))
	}
	return v
}

func (c *checker) keep(at syntax.Span, v value, cut plan.Cut, count plan.Number) value {
	pool := v.pool()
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
		if passing, ok := Operator(test.Op).Passing(test.Face); ok {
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

// chance checks `chance(p)`. A constant gives a weighted coin, and anything else a die to roll against.
func (c *checker) chance(x *syntax.Call) value {
	c.diceTerms++
	at, p := x.Args[0].Where(), c.operand(x.Args[0])
	if p.isYesNo() {
		panic(x.Errorf("chance takes a number from 0 to 1, but this is a yes/no").
			WithHint("A yes/no is answered with its chance, so ask it as it is.").WithEdit(x, "%s", at.Text()))
	}
	if n := p.number(); p.over == nil && picksConstant(n) {
		return value{kind: plan.YesNo, node: c.eachConstant(n, func(leaf *plan.Const) plan.Number {
			return c.coin(x.Span, leaf.Span, p.kind.Fraction(leaf.N))
		})}
	}
	if p.scale() > plan.MaxSides {
		c.refuse(at.Errorf("a chance that changes can have at most six decimal places").
			WithHint("Round it, as in round(p, 6).").WithEdit(at, "round(%s, 6)", at.Text()))
	}
	fault := at.Errorf("a chance must be from 0 to 1, but this one can be outside that").
		WithHint("If it is a percentage, divide it by 100. To hold it in range, write max(0, min(1, p)).")
	if may := p.node.About().Value; p.scale() == 1 && p.over == nil && may.Min >= 1 && may.Max > 1 && may.Max <= 100 && !c.guarded {
		c.refuse(fault.WithEdit(at, "(%s) / 100", at.Text()))
	}
	return c.let(x.Span, func() value {
		top, sides := state{value: p}, state{value: integer(at, p.scale())}
		if p.over != nil {
			var bottom state
			top, bottom = c.open(at, p)
			sides = c.hide(at, c.timesWhole(at, sides, bottom))
		}
		// Where it can, the working stays on one side of the comparison, so that an engine does it once for all faces.
		faces := c.let(at, func() value {
			n := c.hide(at, value{node: top.at(at).node})
			sound := both(at, c.compare(at, plan.Ge, n.at(at), integer(at, 0)), c.compare(at, plan.Le, n.at(at), sides.at(at)))
			return value{node: c.orFail(sound, fault, n.at(at).number())}
		})
		return c.arithmetic(x.Span, plan.Ge, faces, c.plainDie(x.Span, sides.at(at)))
	})
}

// coin returns a fresh yes/no that is yes with the chance p, which is written at written.
func (c *checker) coin(at, written syntax.Span, p plan.Fraction) plan.Number {
	switch {
	case p.Num < 0 || p.Num > p.Den:
		fault := written.Errorf("a chance must be from 0 to 1, but this is %s", p).WithHint("Write it as 30%%, as 0.3 or as 3 / 10.")
		switch text := written.Text(); {
		case p.Num < 0 || p.Num/p.Den > 100 || strings.Contains(text, "%"):
		case strings.Trim(text, "0123456789.") == "":
			c.refuse(fault.WithEdit(written.After(), "%%"))
		case p.Den == 1 && c.scope.call == nil && c.find(strings.ToLower(text)) != nil:
			c.refuse(fault.WithEdit(written.After(), " / 100"))
		case !strings.Contains(text, "/"):
			fault.WithEdit(written, "(%s) / 100", text)
		}
		return c.fail(fault)
	case p.Den == 1:
		return plan.NewConst(at, p.Num)
	}
	return c.oneRoll(at, plan.YesNo, plan.Overlay([]plan.Run{{Range: plan.Only(0), Weight: p.Den - p.Num}, {Range: plan.Only(1), Weight: p.Num}}))
}

// oneRoll returns a fresh roll of a die with these faces.
func (c *checker) oneRoll(at syntax.Span, kind plan.Kind, faces plan.Faces) plan.Number {
	die := &plan.Dice{Count: plan.NewConst(at, 1), Faces: faces}
	die.Span, die.Kind = at, kind
	die.Derive()
	return totalOf(die)
}

// plainDie returns a fresh roll from 1 to sides.
func (c *checker) plainDie(at syntax.Span, sides value) value {
	die := &plan.Dice{Count: plan.NewConst(at, 1)}
	die.Span = at
	if err := c.numberedSides(die, at, sides.number()); err != nil {
		return value{node: c.fail(err)}
	}
	die.Derive()
	return value{node: totalOf(die)}
}
