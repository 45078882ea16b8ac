package check

import (
	"cmp"
	"math"
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// The engines know only integers, so the checker gives each number a constant denominator, its
// scale, and the plan works out the numerator. In `d6 * 2.50 - 0.2` the product is 5 * d6 halves.
// Both sides are brought to tenths before they meet, so the plan has 25 * d6 - 2 with a scale of 10.
// A divisor that is rolled has no such constant: see quotient.go.

// tooFine is the kind of a number whose scale would pass 64 bits.
var tooFine = plan.Scaled(math.MaxInt64)

func (v value) scale() int64 { return v.kind.Scale() }

func (v value) naturalKind() plan.Kind { return plan.Scaled(cmp.Or(v.natural, v.scale())) }

// commonKind returns the kind in which numbers of both kinds can be held.
func commonKind(a, b plan.Kind) plan.Kind {
	if scale, fits := plan.LCM(a.Scale(), b.Scale()); fits {
		return plan.Scaled(scale)
	}
	return tooFine
}

// fixed returns the number that v is, if it is a constant.
func (v value) fixed() (plan.Fraction, bool) {
	if constant, ok := v.node.(*plan.Const); ok && v.over == nil {
		return v.kind.Fraction(constant.N), true
	}
	return plan.Fraction{}, false
}

func fraction(at syntax.Span, f plan.Fraction) value {
	return value{node: plan.NewConst(at, f.Num), kind: plan.Scaled(f.Den)}
}

func integer(at syntax.Span, n int64) value { return value{node: plan.NewConst(at, n)} }

// scaled returns the number n/scale, in lowest terms if it is a constant.
func scaled(n plan.Number, scale int64) value {
	v := value{node: n, kind: plan.Scaled(scale)}
	if f, ok := v.fixed(); ok {
		return fraction(n.About().Span, f)
	}
	return v
}

func decimal(x *syntax.Decimal) value {
	if !x.Value.Num().IsInt64() || !x.Value.Denom().IsInt64() {
		panic(x.Errorf("overflow: this number has too many digits for 64 bits").WithHint("Round it to 18 digits or fewer."))
	}
	v := fraction(x.Span, plan.Fraction{Num: x.Value.Num().Int64(), Den: x.Value.Denom().Int64()})
	v.percent = x.Percent
	return v
}

func (c *checker) refuseScale(at syntax.Span) {
	fault := at.Errorf("overflow: the denominator of this fraction does not fit in 64 bits")
	if c.inLoop {
		fault = at.Errorf("overflow: this fraction gets finer with each pass, until its denominator does not fit in 64 bits")
	}
	rounded := "round(" + at.Text() + ", 2)"
	for _, sign := range [...]string{"+", "-"} {
		if name, change, found := strings.Cut(at.Text(), sign+"="); found {
			rounded = name + "= round(" + name + sign + change + ", 2)"
		}
	}
	c.refuse(fault.WithHint("Nothing is rounded unless you say so. Round each step, as in round(x, 2).").
		MayMean("Nothing is rounded unless you say so. To keep two decimal places:").WithEdit(at, "%s", rounded))
}

// operand checks x, which may be any number, even one with a rolled divisor.
func (c *checker) operand(x syntax.Expr) value { return c.numeric(x.Where(), c.unsettled(x)) }

// rescaled returns v, a number or a pool, as that kind holds it. The caller knows that nothing is lost.
func (c *checker) rescaled(at syntax.Span, v value, kind plan.Kind) value {
	if kind == tooFine {
		c.refuseScale(at)
	}
	if v.scale() == kind.Scale() {
		return v
	}
	factor := plan.NewFraction(kind.Scale(), v.scale())
	convert := func(n plan.Number) plan.Number {
		if factor.Den > 1 {
			n = c.binary(n.About().Span, plan.FloorDiv, n, plan.NewConst(at, factor.Den))
		}
		return c.multiple(n, factor.Num)
	}
	from := v.kind
	v.kind, v.anyKind = kind, false
	pool := v.pool()
	pick, isPick := pool.(*plan.PoolIf)
	switch faces, fixed := plan.FixedEntries(v.node); {
	case pool == nil:
		v.node = convert(v.number())
	case fixed && factor.Den == 1:
		v.node = plan.NewList(pool.About().Span, c.spread(at, faces, factor.Num))
	case pool.AboutPool().Size == plan.Only(1) && !isPick:
		v.node = plan.NewEntry(pool.About().Span, convert(totalOf(pool)))
	case isPick:
		side := func(side plan.Pool) plan.Pool {
			return c.rescaled(at, value{node: side, kind: from}, kind).pool()
		}
		c.guardedIf(true, func() { v.node = plan.NewPoolIf(pick.Span, pick.Cond, side(pick.Then), side(pick.Else)) })
	default:
		v.node = mapEntries(pool.About().Span, pool, func(entry func() plan.Number) plan.Pool { return plan.NewEntry(at, convert(entry())) })
	}
	return v.noted()
}

// spread returns faces with each one multiplied by factor.
func (c *checker) spread(at syntax.Span, faces plan.Faces, factor int64) plan.Faces {
	if factor == 1 {
		return faces
	}
	var runs plan.Faces
	for face, weight := range faces.All() {
		n, fits := plan.Mul.Apply(face, factor)
		switch {
		case !fits:
			c.refuse(plan.Overflow(at))
		case len(runs) == plan.MaxSides:
			c.refuse(tooManyFaces(at))
		}
		runs = append(runs, plan.Run{Range: plan.Only(n), Weight: weight})
	}
	return runs
}

// multiple returns factor times n. It goes into constants where it can, so that a trial need not multiply.
func (c *checker) multiple(n plan.Number, factor int64) plan.Number {
	at := n.About().Span
	if factor == 1 {
		return n
	}
	if picksConstant(n) {
		return c.eachConstant(n, func(leaf *plan.Const) plan.Number {
			return c.binary(leaf.Span, plan.Mul, leaf, plan.NewConst(at, factor))
		})
	}
	rest, first := factored(n)
	if both, fits := plan.Mul.Apply(first, factor); fits {
		n, factor = rest, both
	}
	return c.binary(at, plan.Mul, n, plan.NewConst(at, factor))
}

// picksConstant reports whether n is a constant, or only picks among some, as an `if` or a lookup may.
func picksConstant(n plan.Number) bool {
	if pick, ok := n.(*plan.If); ok {
		return picksConstant(pick.Then) && picksConstant(pick.Else)
	}
	if let, ok := n.(*plan.Let); ok {
		return let.Func == "" && picksConstant(let.Value)
	}
	return is[*plan.Const](n) || is[*plan.Fail](n)
}

// eachConstant returns n, which picks a constant, with something else in the place of each.
func (c *checker) eachConstant(n plan.Number, replace func(*plan.Const) plan.Number) (replaced plan.Number) {
	if pick, ok := n.(*plan.If); ok {
		c.guardedIf(true, func() {
			replaced = plan.NewIf(pick.Span, pick.Cond, c.eachConstant(pick.Then, replace), c.eachConstant(pick.Else, replace))
		})
		return replaced
	}
	if let, ok := n.(*plan.Let); ok {
		return plan.NewLet(let.Span, let.Steps, c.eachConstant(let.Value, replace), "").(plan.Number)
	}
	if leaf, ok := n.(*plan.Const); ok {
		return replace(leaf)
	}
	return n
}

// alike returns v and w, which must not mix, at one scale.
func (c *checker) alike(at syntax.Span, v, w value) (value, value) {
	kind := commonKind(v.kind, w.kind)
	return c.rescaled(at, v, kind), c.rescaled(at, w, kind)
}

// compare returns the yes/no `v op w`, of two single values that do not mix.
func (c *checker) compare(at syntax.Span, op plan.Op, v, w value) plan.Number {
	return c.arithmetic(at, op, v, w).number()
}

// arithmetic returns `v op w`, for single values. A division rounds as op says.
func (c *checker) arithmetic(at syntax.Span, op plan.Op, v, w value) value {
	switch {
	case v.over != nil || w.over != nil:
		return c.ofQuotients(at, op, v, w)
	case op == plan.Mul:
		return c.product(at, v, w)
	}
	v, w = c.alike(at, v, w)
	n := c.binary(at, op, v.number(), w.number())
	switch {
	case op.Compares():
		return value{node: n, kind: plan.YesNo}
	case op.Divides() && op != plan.Mod:
		return value{node: n}
	}
	return scaled(n, v.scale())
}

// product returns v times w. A constant cancels what it can of the other's scale, so that x / 3 * 3 is whole.
func (c *checker) product(at syntax.Span, v, w value) value {
	cancel := func(constant, other *value) {
		if f, ok := constant.fixed(); ok && other.scale() > 1 {
			left := plan.NewFraction(f.Num, other.scale())
			constant.node, constant.kind, other.kind = plan.NewConst(at, left.Num), plan.Scaled(f.Den), plan.Scaled(left.Den)
		}
		// Its own scale cancels against a factor in the other, so that x * 105 / 100 is as coarse as x * 1.05.
		if f, ok := constant.fixed(); ok && f.Den > 1 {
			if rest, factor := factored(other.node); plan.GCD(factor, f.Den) > 1 {
				left := plan.NewFraction(factor, f.Den)
				constant.node, constant.kind = plan.NewConst(at, f.Num), plan.Scaled(left.Den)
				other.node = c.binary(other.node.About().Span, plan.Mul, rest, plan.NewConst(at, left.Num))
			}
		}
	}
	cancel(&v, &w)
	cancel(&w, &v)
	scale, fits := plan.Mul.Apply(v.scale(), w.scale())
	if !fits {
		c.refuseScale(at)
	}
	return scaled(c.binary(at, plan.Mul, v.number(), w.number()), scale)
}

// factored returns n as something times a constant, which is 1 if n is no such product.
func factored(n plan.Node) (rest plan.Number, factor int64) {
	if product, ok := n.(*plan.Binary); ok && product.Op == plan.Mul {
		if constant, ok := product.Y.(*plan.Const); ok {
			return product.X, constant.N
		}
		if constant, ok := product.X.(*plan.Const); ok {
			return product.Y, constant.N
		}
	}
	return n.(plan.Number), 1
}

// signed returns the negative or the size of v.
func (c *checker) signed(at syntax.Span, op plan.Op, v value) value {
	return value{node: c.unary(at, op, v.number()), kind: plan.Scaled(v.scale()), over: v.over}
}

// rounding checks floor, ceil or round, with or without a number of decimal places.
func (c *checker) rounding(f *function, x *syntax.Call) value {
	if division := syntax.Operation(syntax.Unparen(x.Args[0]), "/"); division != nil && len(x.Args) == 1 {
		return c.arithmetic(x.Span, f.op, c.operand(division.X), c.operand(division.Y))
	}
	rounded := func(v value) value {
		if v.scale() == 1 && v.over == nil {
			return value{node: v.node}
		}
		return c.arithmetic(x.Span, f.op, v, integer(x.Span, 1))
	}
	v := c.operand(x.Args[0])
	if len(x.Args) == 1 {
		return rounded(v)
	}
	const mostPlaces = 18
	refuseDecimalComma(x.Args[0], x.Args[1])
	places, err := c.constant(x.Args[1], "the decimal places")
	if err == nil && (places < -mostPlaces || places > mostPlaces) {
		err = x.Args[1].Errorf("%s can keep at most %d decimal places", f.name, mostPlaces)
	}
	if err != nil {
		return value{node: c.fail(err)}
	}
	unit := plan.Fraction{Num: int64(math.Pow10(int(max(0, -places)))), Den: int64(math.Pow10(int(max(0, places))))}
	// The scale is that of the places even where a coarser would do, so that a loop which rounds settles at once.
	units := rounded(c.divided(x.Span, v, fraction(x.Span, unit))).number()
	return scaled(c.multiple(units, unit.Num), unit.Den)
}

// tested returns the pool v and a bound at one scale, for testing each entry by `entry op bound`.
// A finer bound is rounded to the pool's scale, so that the pool keeps its dice and its order.
func (c *checker) tested(at syntax.Span, v value, op plan.Op, bound value) (plan.Pool, plan.Number) {
	pool := v.pool()
	if v.scale()%bound.scale() == 0 {
		return pool, c.rescaled(at, bound, v.kind).number()
	}
	return pool, c.let(at, func() value {
		units := c.hide(at, c.product(at, bound, integer(at, v.scale())))
		rounded := func(op plan.Op) value { return c.arithmetic(at, op, units.at(at), integer(at, 1)) }
		if op == plan.Lt || op == plan.Ge {
			return rounded(plan.CeilDiv)
		}
		if op == plan.Le || op == plan.Gt {
			return rounded(plan.FloorDiv)
		}
		noEntry := plan.NewConst(at, max(math.MinInt64+1, pool.AboutPool().Face.Min)-1)
		return value{node: plan.NewIf(at, c.compare(at, plan.Eq, rounded(plan.FloorDiv), units.at(at)), rounded(plan.FloorDiv).number(), noEntry)}
	}).number()
}
