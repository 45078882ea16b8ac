package check

import (
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A number with a rolled divisor, such as a / b, is kept as a numerator and a divisor for as long
// as the expression allows. A comparison multiplies out, a rounding divides, and a question may hold
// it as a plan.Quotient. Any other use settles it: its scale becomes a multiple of every value that
// the divisor can take, which is 60 for a d6 and too much for a d100.

// A divisor is what a value has still to be divided by.
type divisor struct {
	steps []plan.Step // to run before the value's node and this one
	node  plan.Number // whole and positive
	at    syntax.Span // of the whole division
}

// open adds the steps that work out v's numerator and divisor, so that each can be mentioned again and again.
func (c *checker) open(at syntax.Span, v value) (top, bottom state) {
	over := v.over
	if v.over = nil; over == nil {
		return c.hide(v.node.About().Span, v), state{value: integer(at, 1)}
	}
	c.steps = append(c.steps, over.steps...)
	return c.hide(v.node.About().Span, v), c.hide(over.node.About().Span, value{node: over.node})
}

// timesWhole returns a mention of a times one of the whole number b.
func (c *checker) timesWhole(at syntax.Span, a, b state) value {
	if f, _ := b.value.fixed(); f.Num == 1 {
		return a.at(at)
	}
	return c.product(at, a.at(at), b.at(at))
}

// divided returns v / w, exactly.
func (c *checker) divided(at syntax.Span, v, w value) value {
	f, fixed := w.fixed()
	switch size, fits := plan.Abs.Apply(f.Num, 0); {
	case is[*plan.Fail](w.node) || fixed && f.Num == 0:
		return c.arithmetic(at, plan.FloorDiv, v, w) // for its fault
	case fixed && fits:
		return c.arithmetic(at, plan.Mul, v, fraction(at, plan.Fraction{Num: f.Den * (f.Num / size), Den: size}))
	}
	return c.let(at, func() value {
		where := w.node.About().Span
		a, b := c.open(at, v)
		p, q := c.open(at, w)
		top := c.timesWhole(at, a, q)
		if scale := p.value.scale(); scale > 1 {
			top = c.product(at, top, integer(at, scale))
		}
		p.value.kind = plan.Numeric
		size := c.positive(p, where.Errorf("division by zero").WithHint("Guard it, as in: if n == 0 then 0 else 6 / n"))
		if p.value.node.About().Value.Min < 0 {
			negative := c.compare(at, plan.Lt, p.at(at), integer(at, 0))
			top = c.product(at, top, value{node: plan.NewIf(at, negative, plan.NewConst(at, -1), plan.NewConst(at, 1))})
		}
		if b.variable != nil {
			size = c.binary(where, plan.Mul, size, b.at(at).number())
		}
		top.over = &divisor{node: size}
		return top
	})
}

// positive returns the size of the whole number n, which raises fault if it is 0.
func (c *checker) positive(n state, fault *syntax.Error) plan.Number {
	at := fault.Span
	size := n.at(at).number()
	if size.About().Value.Min < 0 {
		size = c.unary(at, plan.Abs, size)
	}
	size = c.orFail(c.compare(at, plan.Ne, n.at(at), integer(at, 0)), fault, size)
	size.About().Value = size.About().Value.Clamp(1, plan.Everything.Max)
	return size
}

// ofQuotients is arithmetic where a side has a rolled divisor.
func (c *checker) ofQuotients(at syntax.Span, op plan.Op, v, w value) value {
	return c.let(at, func() value {
		a, b := c.open(at, v)
		p, q := c.open(at, w)
		var result value
		if op == plan.Mul {
			result = c.product(at, a.at(at), p.at(at))
		} else {
			result = c.arithmetic(at, op, c.timesWhole(at, a, q), c.timesWhole(at, p, b))
		}
		if !op.Compares() && (!op.Divides() || op == plan.Mod) {
			result.over = &divisor{node: c.timesWhole(at, b, q).number()}
		}
		return result
	})
}

// eitherQuotient is `if cond then v else w` where a side has a rolled divisor.
func (c *checker) eitherQuotient(at syntax.Span, cond plan.Number, v, w value) value {
	v, w = c.alike(at, v, w)
	top, bottom := plan.HiddenVar(at, nil, v.storedKind()), plan.HiddenVar(at, nil, plan.Numeric)
	var tops, bottoms []plan.Node
	block := func(v value) []plan.Step {
		return c.aside(func() {
			a, b := c.open(at, v)
			tops, bottoms = append(tops, a.at(at).node), append(bottoms, b.at(at).node)
			c.steps = append(c.steps, &plan.Bind{Var: top, Value: a.at(at).node}, &plan.Bind{Var: bottom, Value: b.at(at).node})
		})
	}
	steps := []plan.Step{&plan.Branch{Span: at, Cond: cond, Then: block(v), Else: block(w)}}
	over := &divisor{steps, plan.NewRef(at, bottom, eitherNode(at, bottoms[0], bottoms[1])).(plan.Number), at}
	return value{node: plan.NewRef(at, top, eitherNode(at, tops[0], tops[1])), kind: plan.Scaled(v.scale()), over: over}
}

// settledScale returns the scale that suits all values of v, which has a rolled divisor, or false if it passes 64 bits.
func (v value) settledScale() (scale int64, fits bool) {
	divisors := v.over.node.About().Value
	scale, fits = divisors.Max, !divisors.Wider(64)
	for n := divisors.Min; fits && n < divisors.Max; n++ {
		scale, fits = plan.LCM(scale, max(1, n))
	}
	if !fits {
		return 0, false
	}
	return plan.Mul.Apply(max(1, scale), v.scale())
}

// settled returns v with a constant scale.
func (c *checker) settled(v value) value {
	if v.over == nil {
		return v
	}
	at := v.over.at
	scale, fits := v.settledScale()
	if !fits {
		panic(at.Errorf("this divisor can take too many values for the fraction to be kept exactly").
			WithHint("Ask for it or compare it right here, or else round it, as in round(a / b, 2).").
			MayMean("It can be a question of its own, or be compared. For any other use, round it:").WithEdit(at, "round(%s, 4)", at.Text()))
	}
	return c.let(at, func() value {
		top, bottom := c.open(at, v)
		units := c.binary(at, plan.FloorDiv, plan.NewConst(at, scale/v.scale()), bottom.at(at).number())
		return scaled(c.binary(at, plan.Mul, top.at(at).number(), units), scale)
	})
}

// asked checks x, which is a question or a part of one.
func (c *checker) asked(x syntax.Expr) value {
	at := x.Where()
	v := c.single(at, c.unsettled(x))
	if v.over == nil {
		return v
	}
	if scale, fits := v.settledScale(); fits && scale <= plan.QuotientScale {
		return c.settled(v)
	}
	return c.let(at, func() value {
		top, bottom := c.open(at, v)
		top.value.kind = plan.Numeric
		below := c.hide(at, c.timesWhole(at, bottom, state{value: integer(at, v.scale())}))
		fault := at.Errorf("this divides by more than 1,000,000, so its outcomes cannot be told apart exactly").
			WithHint("Round it, as in round(a / b, 6).")
		apply := func(op plan.Op, v, w value) value { return c.arithmetic(at, op, v, w) }
		unit := func() value { return integer(at, plan.QuotientScale) }
		// The whole part goes apart, so that only the quotient need be small and not the numerator.
		wholes, rest := apply(plan.FloorDiv, top.at(at), below.at(at)), apply(plan.Mod, top.at(at), below.at(at))
		parts := apply(plan.FloorDiv, apply(plan.Mul, rest, unit()), below.at(at))
		parts.node.About().Value = plan.Range{Max: plan.QuotientScale - 1}
		held := apply(plan.Add, apply(plan.Mul, wholes, unit()), parts).number()
		held = c.orFail(c.compare(at, plan.Le, below.at(at), integer(at, plan.MaxDivisor)), fault, held)
		return value{node: held, kind: plan.Quotient}
	})
}

// average checks `average(pool)`.
func (c *checker) average(f *function, x *syntax.Call) value {
	v := c.poolFor(f, x.Args[0], false, false)
	if size := v.pool().AboutPool().Size; size.Min == size.Max && size.Min > 0 {
		return c.divided(x.Span, c.single(x.Span, v), integer(x.Span, size.Min))
	}
	return c.let(x.Span, func() value {
		pool := c.hide(x.Args[0].Where(), v)
		size := c.hide(x.Span, value{node: plan.NewStat(x.Span, plan.Size, pool.at(x.Span).pool(), nil)})
		sum := c.single(x.Span, pool.at(x.Span))
		sum.over = &divisor{node: c.positive(size, x.Errorf("this pool is empty, so it has no average").
			WithHint("Guard it, as in: if size(p) == 0 then 0 else average(p)"))}
		return sum
	})
}
