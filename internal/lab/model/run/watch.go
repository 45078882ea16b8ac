package run

import (
	"math"

	"example.com/fluke/internal/lab/plan"
)

// A Watcher is told each gap on which the closures of Number and Pool may take another turn: for `total == 100` that is total - 100.
// Code that is run again and again goes the same way for ever if no gap shrinks, however far off its limits are.
//
// A gap with a period, as n has in n % 1000, shows all that it can do only once it has moved so far.
type Watcher func(gap, period int64)

// Opaque is the period of a number that goes where a Watcher cannot follow it, such as into a pool.
const Opaque = math.MaxInt64

// watched returns a closure for x that tells its value as a gap.
func (c *Compiler) watched(x plan.Number, period int64) func(Frame) int64 {
	value := c.Number(x)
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
		c.watch(b, Opaque)
	case op == plan.Mul:
		c.watch(a, 0)
		c.watch(b, 0)
	default:
		c.watch(a-b, 0)
	}
}
