package check

import (
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// chance checks `chance(p)`. A constant gives a weighted coin, and anything else a die to roll against.
func (c *checker) chance(x *syntax.Call) value {
	c.diceTerms++
	at, p := x.Args[0].Where(), c.operand(x.Args[0])
	if p.isYesNo() {
		panic(x.Errorf("chance takes a number from 0 to 1, but this is a yes/no").
			WithHint("A yes/no is answered with its chance, so ask it as it is.").WithEdit(x.Span, "%s", at.Text()))
	}
	if n := p.node.(plan.Number); p.over == nil && picksConstant(n) {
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
			sound := c.both(at, c.compare(at, plan.Ge, n.at(at), integer(at, 0)), c.compare(at, plan.Le, n.at(at), sides.at(at)))
			return value{node: c.orFail(sound, fault, func() plan.Number { return n.at(at).node.(plan.Number) })}
		})
		return c.arithmetic(x.Span, plan.Ge, faces, c.plainDie(x.Span, sides.at(at)))
	})
}

func (c *checker) both(at syntax.Span, a, b plan.Number) plan.Number {
	return plan.NewIf(at, a, b, plan.NewConst(at, 0))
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
			fault = fault.WithEdit(written, "(%s) / 100", text)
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
	if err := c.numberedSides(die, at, sides.node.(plan.Number)); err != nil {
		return value{node: c.fail(err)}
	}
	die.Derive()
	return value{node: totalOf(die)}
}
