package run

import (
	"fmt"

	"example.com/fluke/internal/lab/plan"
)

// Number compiles a Pure number.
func (c *Compiler) Number(x plan.Number) func(Frame) int64 {
	switch x := x.(type) {
	case *plan.Const:
		n := x.N
		return func(Frame) int64 { return n }
	case *plan.Ref:
		return register(x.Var)
	case *plan.Unary:
		operand := c.Number(x.X)
		return func(f Frame) int64 {
			n := operand(f)
			c.tell(x.Op, n, 0)
			n, err := x.Apply(n)
			Check(err)
			return n
		}
	case *plan.Binary:
		return c.binary(x)
	case *plan.If:
		return c.remembered(x, func() func(Frame) int64 { return c.choose(x) })
	case *plan.Stat:
		return c.remembered(x, func() func(Frame) int64 { return c.stat(x) })
	case *plan.Let:
		if len(x.Steps) == 0 {
			return c.Number(x.Value)
		}
		return c.remembered(x, func() func(Frame) int64 {
			steps, value := c.Steps(x.Steps), c.Number(x.Value)
			return func(f Frame) int64 {
				steps(f)
				return value(f)
			}
		})
	case *plan.Fail:
		return func(Frame) int64 { panic(Fault{x.Err}) }
	}
	panic(fmt.Sprintf("run: unknown number %T", x))
}

func register(v *plan.Var) func(Frame) int64 {
	i := v.Index
	return func(f Frame) int64 { return f[i] }
}

// choose compiles a chain of Ifs. Only its head is worth remembering.
func (c *Compiler) choose(x *plan.If) func(Frame) int64 {
	cond, then := c.Number(x.Cond), c.Number(x.Then)
	var otherwise func(Frame) int64
	if next, ok := x.Else.(*plan.If); ok {
		otherwise = c.choose(next)
	} else {
		otherwise = c.Number(x.Else)
	}
	return func(f Frame) int64 {
		if cond(f) != 0 {
			return then(f)
		}
		return otherwise(f)
	}
}

func (c *Compiler) binary(x *plan.Binary) func(Frame) int64 {
	left, right := c.Number(x.X), c.Number(x.Y)
	return func(f Frame) int64 {
		a, b := left(f), right(f)
		if c.watch != nil {
			c.tell(x.Op, a, b)
		}
		n, ok := x.Op.Apply(a, b)
		if !ok {
			_, err := x.Apply(a, b)
			Check(err)
		}
		return n
	}
}

// outcomesOf returns what a comparison gives where its left side is below, equal to and above its right.
func outcomesOf(op plan.Op) [3]int64 {
	return [3]int64{plan.OneIf(op.Holds(-1, 0)), plan.OneIf(op.Holds(0, 0)), plan.OneIf(op.Holds(1, 0))}
}

func (c *Compiler) stat(x *plan.Stat) func(Frame) int64 {
	push, argument := c.pusher(x.Pool), func(Frame) int64 { return 0 }
	if x.Arg != nil {
		argument = c.watched(x.Arg, Opaque)
	}
	return func(f Frame) int64 {
		mark := len(c.stack)
		push(f)
		arg := argument(f)
		Check(x.CheckArg(arg))
		entries := c.pop(mark)
		if x.Kind.Is(plan.MayOverflow) && !totalFits(entries) {
			Check(plan.Overflow(x.Span))
		}
		return c.measurer.Measure(x, entries, arg)
	}
}

func totalFits(entries []int64) bool {
	var total, wraps int64
	for _, entry := range entries {
		if _, fits := plan.Add.Apply(total, entry); !fits {
			wraps += 2*plan.OneIf(entry > 0) - 1
		}
		total += entry
	}
	return wraps == 0
}
