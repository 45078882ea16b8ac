package plan

import (
	"errors"
	"strings"

	"example.com/fluke/internal/lab/syntax"
)

// Limits on one trial and on a program's table.
const (
	// MaxRolls limits the rolls of one trial, and the entries of one pool. Each die
	// rolled, rerolled or drawn counts one, as does a turn of `times` or `until` that rolls none.
	MaxRolls = 1_000_000
	// MaxSides limits the sides of a die and the entries of a bag.
	MaxSides = 1_000_000
	// MaxRows limits the rows of a table, with one `for` or two.
	MaxRows = 1_000
	// MaxExpansion limits the terms that calls of a program's own functions add to it.
	MaxExpansion = 100_000
)

// Overflow is the fault of a number that does not fit 64 bits.
func Overflow(at syntax.Span) error { return syntax.Overflow(at) }

// IsOverflow reports whether err is an Overflow.
func IsOverflow(err error) bool {
	var fault, overflow *syntax.Error
	return errors.As(err, &fault) && errors.As(Overflow(fault.Span), &overflow) && strings.HasSuffix(fault.Message, overflow.Message)
}

// TooManyRolls is the fault of passing MaxRolls.
func TooManyRolls(at syntax.Span) error {
	return at.Errorf("this passes the limit of 1,000,000 dice or rolls in one trial")
}

// TooManyEntries is the fault of a pool that holds more than MaxRolls.
func TooManyEntries(at syntax.Span) error {
	return at.Errorf("this passes the limit of 1,000,000 entries in one pool")
}

// TooManySides is the fault of passing MaxSides.
func TooManySides(at syntax.Span) error {
	return at.Errorf("this passes the limit of 1,000,000 sides")
}

// Apply returns the operator's value for the operand x.
func (u *Unary) Apply(x int64) (int64, error) {
	n, ok := u.Op.Apply(x, 0)
	if !ok {
		return 0, Overflow(u.Span)
	}
	return n, nil
}

// Apply returns the operator's value for the operands x and y.
func (b *Binary) Apply(x, y int64) (int64, error) {
	n, ok := b.Op.Apply(x, y)
	switch {
	case ok:
		return n, nil
	case y == 0 && b.Op.Divides():
		return 0, b.Y.About().Span.Errorf("division by zero").
			WithHint("Guard it, as in: if n == 0 then 0 else 6 // n")
	default:
		return 0, Overflow(b.Span)
	}
}

// CheckCount vets n, the value of count, as a number of dice or repeats.
func CheckCount(count Number, n int64) error {
	if n > MaxRolls {
		return TooManyRolls(count.About().Span)
	}
	return checkNotNegative(count, n)
}

// CheckCount vets n as the number of entries to keep or drop.
func (k *Keep) CheckCount(n int64) error { return checkNotNegative(k.Count, n) }

// CheckCount vets n as the number of entries to draw.
func (d *Draw) CheckCount(n int64) error { return CheckDraw(d.Count, n, d.Bag.Total()) }

// CheckDraw vets n, the value of count, as the number of entries to draw from a bag that holds held.
func CheckDraw(count Number, n, held int64) error {
	if n > held {
		return count.About().Span.Errorf("cannot draw %d from a bag that holds only %d", n, held).
			WithHint("Draw fewer, or give each face copies: {1..13: 4} holds 52.")
	}
	return checkNotNegative(count, n)
}

func checkNotNegative(count Number, n int64) error {
	if n < 0 {
		return count.About().Span.Errorf("a count cannot be negative, but this one is %d", n).
			WithHint("To treat a negative count n as none, write max(0, n).")
	}
	return nil
}

// CheckArg vets n as the value of Arg.
func (s *Stat) CheckArg(n int64) error {
	if s.Kind.Takes == RankArgument && n < 1 {
		return s.Arg.About().Span.Errorf("nth counts from 1, the highest die, but this is %d", n).
			WithHint("The highest is nth(p, 1), and the lowest is lowest(p).")
	}
	return nil
}

// Die returns the faces for a rolled number of sides, if the suffixes make sense on them.
func (d *Dice) Die(sides int64) (Faces, error) {
	if err := CheckSides(d.Sides.About().Span, sides); err != nil {
		return nil, err
	}
	die := Numbered(sides)
	return die, d.CheckSuffixes(die)
}

// CheckSides vets a number of sides.
func CheckSides(at syntax.Span, sides int64) error {
	switch {
	case sides < 1:
		return at.Errorf("a die needs at least 1 side, but this one has %d sides", sides)
	case sides > MaxSides:
		return TooManySides(at)
	}
	return nil
}

// CheckSuffixes makes sure that each reroll and explosion can happen on die, and can end.
func (d *Dice) CheckSuffixes(die Faces) error {
	for _, suffix := range d.Suffixes {
		if suffix.Kind == CutSuffix {
			continue
		}
		what, hint := "reroll", "Name a face that the die has. < and > are strict, so ro<3 is 1 and 2."
		if suffix.Kind >= Explode {
			what = "explosion"
			hint = "Name a face that the die has. To compare the total, put a space after the !, as in d6! > 10."
		}
		switch weight := suffix.On(die).Weight(die); {
		case weight == 0:
			return d.Span.Errorf("this %s matches no face of the die", what).WithHint("%s", hint)
		case weight == die.Total() && suffix.Kind != RerollOnce:
			return d.Span.Errorf("this %s matches every face of the die, so it would never stop", what).
				WithHint("Leave at least one face that does not match.")
		}
	}
	return nil
}

// NeverStops is the fault of a loop that can reach a state with no way out.
func (u *Until) NeverStops() error {
	return u.Span.Errorf("this loop may never stop: it can reach rolls after which its condition can no longer hold").
		WithHint("If a total can jump past its target, test it with >= rather than ==.")
}

// NeverHolds is the fault of a `given` that keeps no trial.
func (g *Given) NeverHolds() error {
	return g.Span.Errorf("this condition never holds, so no trial is left to count").
		WithHint("Loosen it, so that some rolls meet it.")
}

// NeverFoundToHold is NeverHolds where endless rolls were followed only so far.
func (g *Given) NeverFoundToHold() error {
	return g.Span.Errorf("this condition never holds, or too rarely to work out, so no trial is left to count").
		WithHint("Loosen it, so that more rolls meet it.")
}
