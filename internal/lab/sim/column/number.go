package column

import (
	"fmt"
	"math"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/graph"
	"example.com/fluke/internal/lab/syntax"
)

func (c *compiler) number(n plan.Number) *graph.Value {
	g := c.g
	g.Spend(1)
	switch n := n.(type) {
	case *plan.Const:
		return g.Constant(n.N)
	case *plan.Ref:
		return c.names[n.Var].number
	case *plan.Unary:
		return c.unary(n)
	case *plan.Binary:
		return c.binary(n)
	case *plan.If:
		return either(c, n.Cond, n.Then, n.Else, c.number, g.Choose)
	case *plan.Let:
		return let(c, n.Steps, n.Value, c.number)
	case *plan.Stat:
		return c.stat(n)
	case *plan.Fail:
		c.failWhere(g.Constant(1), g.Constant(0), func(int64) error { return n.Err })
		return g.Constant(0)
	default:
		panic(fmt.Sprintf("column: unknown number %T", n))
	}
}

func (c *compiler) stat(s *plan.Stat) *graph.Value {
	if v := c.names[plan.Reads(s.Pool)].kept(s); v != nil {
		return v
	}
	p := c.pool(s.Pool)
	var arg *graph.Value
	if s.Kind.Takes == plan.RankArgument {
		arg = c.atLeast(1, s.Arg, s.CheckArg)
	} else if s.Arg != nil {
		arg = c.number(s.Arg)
	}
	return p.Stat(s, arg)
}

func (c *compiler) unary(u *plan.Unary) *graph.Value {
	g, x := c.g, c.number(u.X)
	switch {
	case u.Op == plan.Not:
		return g.Not(x)
	case x.Min == math.MinInt64:
		return g.Checked(c.live, plan.Everything, x, x, func(x, _ int64) (int64, error) { return u.Apply(x) })
	case u.Op == plan.Neg:
		return g.Negate(x)
	default:
		return g.Known(g.Max(x, g.Negate(x)), graph.Between(0, math.MaxInt64))
	}
}

func (c *compiler) binary(b *plan.Binary) *graph.Value {
	x, y := c.number(b.X), c.number(b.Y)
	switch b.Op {
	case plan.Eq, plan.Ne, plan.Lt, plan.Le, plan.Gt, plan.Ge:
		return c.g.Compare(x, b.Op, y)
	case plan.Add:
		return c.arithmetic(b, x, y, c.g.Add)
	case plan.Sub:
		return c.arithmetic(b, x, y, c.g.Sub)
	case plan.Mul:
		return c.arithmetic(b, x, y, c.g.Mul)
	case plan.FloorDiv, plan.CeilDiv, plan.RoundDiv, plan.Mod:
		return c.division(b, x, y)
	case plan.Min:
		return c.g.Min(x, y)
	case plan.Max:
		return c.g.Max(x, y)
	case plan.Neg, plan.Abs, plan.Not:
	}
	panic(fmt.Sprint("column: not a binary operator: ", b.Op))
}

// arithmetic uses unchecked where the ranges rule overflow out.
func (c *compiler) arithmetic(b *plan.Binary, x, y *graph.Value, unchecked func(x, y *graph.Value) *graph.Value) *graph.Value {
	if _, mayOverflow := b.Op.Bounds(x.Range, y.Range); !mayOverflow {
		return unchecked(x, y)
	}
	return c.g.Checked(c.live, plan.Everything, x, y, b.Apply)
}

func (c *compiler) division(b *plan.Binary, x, y *graph.Value) *graph.Value {
	g := c.g
	if y.Contains(0) {
		zero := g.Not(y)
		c.failWhere(zero, x, func(x int64) error {
			_, err := b.Apply(x, 0)
			return err
		})
		y = g.Choose(zero, g.Constant(1), y)
	}
	return g.Divide(c.live, b.Op, x, y, b.Apply)
}

// failWhere ends the run with fault(x) if bad holds in a live lane.
func (c *compiler) failWhere(bad, x *graph.Value, fault func(x int64) error) {
	c.g.FailWhere(c.g.And(c.live, bad), x, x, func(x, _ int64) error { return fault(x) })
}

// vetted returns v, which check refuses if it lies outside r.
func (c *compiler) vetted(v *graph.Value, r plan.Range, check func(int64) error) *graph.Value {
	g := c.g
	c.failWhere(g.Max(g.Compare(v, plan.Lt, g.Constant(r.Min)), g.Above(v, r.Max)), v, check)
	return g.Clamp(v, r)
}

// atLeast compiles n, a count or a rank, which check refuses if it is below least.
func (c *compiler) atLeast(least int64, n plan.Number, check func(int64) error) *graph.Value {
	return c.vetted(c.number(n), graph.Between(least, math.MaxInt64), check)
}

// count compiles a number of dice, turns or passes.
func (c *compiler) count(n plan.Number) *graph.Value {
	v := c.vetted(c.number(n), graph.Between(0, plan.MaxRolls), func(v int64) error { return plan.CheckCount(n, v) })
	return c.g.Min(v, c.g.Constant(max(n.About().Value.Max, 0)))
}

// countRoll counts one roll toward the limit, where need holds.
func (c *compiler) countRoll(need *graph.Value) {
	if c.rolled == nil {
		c.g.MayRoll()
	} else {
		c.rolled = c.g.Sum(c.rolled, need)
	}
}

// countTurn counts one roll in each of the lanes live that has counted none since it stood at before.
func (c *compiler) countTurn(live, before *graph.Value) {
	if c.rolled == nil {
		c.g.MayRoll()
	} else {
		c.rolled = c.g.Max(c.rolled, c.g.Sum(before, live))
	}
}

// checkRolls blames a loop for any lane that has passed the limit.
func (c *compiler) checkRolls(loop syntax.Span) {
	if g := c.g; c.rolled != nil {
		g.FailWhere(g.Above(c.rolled, plan.MaxRolls), c.rolled, c.rolled, func(_, _ int64) error { return plan.TooManyRolls(loop) })
		c.rolled = g.Min(c.rolled, g.Constant(plan.MaxRolls))
	}
}
