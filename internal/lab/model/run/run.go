// Package run compiles the parts of a plan that roll no dice, for engines that
// run them once for each of millions of states.
//
// Each node becomes a closure over a Frame of registers. A pool is interned, so that it
// too fits a register. Costly nodes that read few registers remember their results,
// which turns a `lookup`, or a score worked out from a hand, into a table.
//
// A node can also be compiled to a Vector, which runs on many frames at once (lanes.go). For `total + die` with 500
// totals and one die, that is one loop of 500 additions, and `die == 1` is one comparison for them all.
package run

import (
	"fmt"

	"example.com/fluke/internal/lab/plan"
)

// A Frame holds at index i the value of the Var whose Index is i: a number, or the ID of a pool.
type Frame = []int64

// A Compiler makes closures that share its scratch space, so
// all of them are for one goroutine. They raise a fault by panicking with a Fault.
type Compiler struct {
	// Work counts the entries of pools that the closures have handled. A caller may reset it.
	Work int64

	watch    Watcher // may be nil
	pools    *Pools
	measurer plan.Measurer
	once     *plan.Var // the pool that alone decides the node being compiled, or one around it
	merger   merger
	uniter   merger  // keeps one entry of each face
	stack    []int64 // the entries of the pools that are being worked out
}

// NewCompiler returns a compiler whose frames hold IDs from pools. The watcher may be nil.
func NewCompiler(pools *Pools, watch Watcher) *Compiler {
	return &Compiler{pools: pools, watch: watch, uniter: merger{faces: map[int64]int{}}}
}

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
		compiled[i] = c.step(step)
	}
	if len(compiled) == 1 {
		return compiled[0]
	}
	return func(f Frame) {
		for _, run := range compiled {
			run(f)
		}
	}
}

func (c *Compiler) step(step plan.Step) func(Frame) {
	switch s := step.(type) {
	case *plan.Bind:
		register, value := s.Var.Index, c.Node(s.Value)
		return func(f Frame) { f[register] = value(f) }
	case *plan.Branch:
		cond, then, otherwise := c.Number(s.Cond), c.Steps(s.Then), c.Steps(s.Else)
		return func(f Frame) {
			if cond(f) != 0 {
				then(f)
			} else {
				otherwise(f)
			}
		}
	case *plan.Until, *plan.Deal, *plan.Choose, *plan.Repeat, *plan.Stop, *plan.Given, *plan.Ask:
	}
	panic(fmt.Sprintf("run: %T is not a pure step", step))
}

// Node is Number or Pool, whichever fits x.
func (c *Compiler) Node(x plan.Node) func(Frame) int64 {
	if pool, ok := x.(plan.Pool); ok {
		return c.Pool(pool)
	}
	return c.Number(x.(plan.Number))
}

// A Fault is the panic that carries a fault of the program out of a closure.
type Fault struct{ Err error }

// Check panics with a Fault unless err is nil.
func Check(err error) {
	if err != nil {
		panic(Fault{err})
	}
}

// Catch stores the error of a Fault in err. It must be deferred.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case Fault:
		*err = cause.Err
	default:
		panic(cause)
	}
}
