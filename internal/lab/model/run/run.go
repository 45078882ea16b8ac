// Package run compiles the parts of a plan that roll no dice, for engines that run them once for each of millions of states.
//
// Each node becomes a closure over a Frame of registers. A pool is interned, so that it too fits a register (pools.go). Costly nodes
// that read few registers remember their results, which turns a `lookup`, or a score worked out from a hand, into a table (memo.go).
//
// A node can also be compiled to a Vector, which runs on many frames at once (lanes.go). For `total + die` with 500
// totals and one die, that is one loop of 500 additions, and `die == 1` is one comparison for them all.
//
// Faults of the program unwind through budget.Must.
package run

import (
	"fmt"
	"math"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
)

// A Frame holds at index i the value of the Var whose Index is i: a number, or the ID of a pool.
type Frame = []int64

// A Func is a compiled node, which gives a number or the ID of a pool.
type Func = func(Frame) int64

// A Compiler makes closures that share its scratch space, so all of them are for one goroutine.
type Compiler struct {
	// Work counts the entries of pools that the closures have handled. A caller may reset it.
	Work int64

	watch    Watcher // may be nil
	pools    *Pools
	measurer plan.Measurer
	once     *plan.Var // the pool that alone decides the node being compiled, or one around it
	stack    []int64   // the entries of the pools that are being worked out
}

// NewCompiler returns a compiler whose frames hold IDs from pools. The watcher may be nil.
func NewCompiler(pools *Pools, watch Watcher) *Compiler { return &Compiler{pools: pools, watch: watch} }

// Pure reports whether item, a Step or a Node, is one that a Compiler takes: it neither rolls nor loops.
func Pure(item any) bool {
	return !plan.Contains(item, func(item any) bool {
		switch item.(type) {
		case *plan.Dice, *plan.Draw, *plan.Sample,
			*plan.Deal, *plan.Until, *plan.Repeat, *plan.Stop, *plan.Choose, *plan.Given, *plan.Ask:
			return true
		}
		return false
	})
}

// Steps compiles steps that are all Pure.
func (c *Compiler) Steps(steps []plan.Step) func(Frame) {
	compiled := make([]func(Frame), len(steps))
	for i, step := range steps {
		if branch, ok := step.(*plan.Branch); ok {
			compiled[i] = either(c.Node(branch.Cond), c.Steps(branch.Then), c.Steps(branch.Else))
			continue
		}
		register, value := step.(*plan.Bind).Var.Index, c.Node(step.(*plan.Bind).Value)
		compiled[i] = func(f Frame) { f[register] = value(f) }
	}
	return func(f Frame) {
		for _, run := range compiled {
			run(f)
		}
	}
}

func either(cond Func, then, otherwise func(Frame)) func(Frame) {
	return func(f Frame) {
		if cond(f) != 0 {
			then(f)
		} else {
			otherwise(f)
		}
	}
}

// Node compiles a Pure node. The ID of a pool keeps the order of its entries only if the node has one.
func (c *Compiler) Node(x plan.Node) Func {
	switch x := x.(type) {
	case *plan.Const:
		n := x.N
		return func(Frame) int64 { return n }
	case *plan.Ref, *plan.PoolRef:
		register := plan.Reads(x).Index
		return func(f Frame) int64 { return f[register] }
	case *plan.Unary:
		operand := c.Node(x.X)
		return func(f Frame) int64 { return c.unary(x, operand(f)) }
	case *plan.Binary:
		return c.binary(x)
	case *plan.Fail:
		return func(Frame) int64 { return checked(0, x.Err) }
	case *plan.If:
		return c.remembered(x, func() Func { return c.chain(x) })
	case *plan.Stat:
		return c.remembered(x, func() Func { return c.stat(x) })
	case *plan.Let:
		return c.remembered(x, func() Func { return c.let(x) })
	case plan.Pool:
		return c.remembered(x, func() Func { return c.interned(x) })
	}
	panic(fmt.Sprintf("run: unknown node %T", x))
}

func checked(n int64, err error) int64 {
	budget.Must(err)
	return n
}

func (c *Compiler) unary(x *plan.Unary, n int64) int64 {
	c.tell(x.Op, n, 0)
	return checked(x.Apply(n))
}

func (c *Compiler) binary(x *plan.Binary) Func {
	left, right := c.Node(x.X), c.Node(x.Y)
	return func(f Frame) int64 {
		a, b := left(f), right(f)
		if c.watch != nil {
			c.tell(x.Op, a, b)
		}
		if n, ok := x.Op.Apply(a, b); ok {
			return n
		}
		return checked(x.Apply(a, b))
	}
}

// chain compiles Ifs that each stand in the Else of the one before. Only the first is worth remembering.
func (c *Compiler) chain(x plan.Number) Func {
	choice, ok := x.(*plan.If)
	if !ok {
		return c.Node(x)
	}
	cond, then, otherwise := c.Node(choice.Cond), c.Node(choice.Then), c.chain(choice.Else)
	return func(f Frame) int64 {
		if cond(f) != 0 {
			return then(f)
		}
		return otherwise(f)
	}
}

func (c *Compiler) let(x *plan.Let) Func {
	steps, value := c.Steps(x.Steps), c.Node(x.Value)
	return func(f Frame) int64 {
		steps(f)
		return value(f)
	}
}

// A Watcher is told each gap on which a Func may take another turn: for `total == 100` that is total - 100.
// Code that is run again and again goes the same way for ever if no gap shrinks, however far off its limits are.
//
// A gap with a period, as n has in n % 1000, shows all that it can do only once it has moved so far.
type Watcher func(gap, period int64)

// opaque is the period of a number that goes where a Watcher cannot follow it, such as into a pool.
const opaque = math.MaxInt64

// watched is Node, but tells the value as a gap.
func (c *Compiler) watched(x plan.Number, period int64) Func {
	value := c.Node(x)
	if c.watch == nil {
		return value
	}
	return func(f Frame) int64 {
		n := value(f)
		c.watch(n, period)
		return n
	}
}

// tell tells the watcher the gaps of an operator. A sum has none.
func (c *Compiler) tell(op plan.Op, a, b int64) {
	switch {
	case c.watch == nil || op == plan.Add || op == plan.Sub || op == plan.Neg:
	case op.Divides():
		c.watch(a, max(b, -b))
		c.watch(b, opaque)
	case op == plan.Mul:
		c.watch(a, 0)
		c.watch(b, 0)
	default:
		c.watch(a-b, 0)
	}
}
