package check

import (
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// Info is what checking has learnt of a program's text, over all rows, calls and passes.
// Package misread judges by it what the writer meant.
type Info struct {
	Terms    map[syntax.Expr]Term  // of each expression that was checked, without its round brackets
	Totalled map[syntax.Span]bool  // the pools that stand where a number is wanted
	Unread   map[*syntax.Name]bool // new names that end with their block before anything reads them
}

// A Term is what holds of an expression wherever it was checked.
type Term struct {
	Kind  plan.Kind
	Pool  bool
	Fixed bool // it is known without a roll
	Rolls bool // it rolls afresh, or has a choice

	Value      plan.Range
	Size, Face plan.Range // of a pool

	Exploded *syntax.Span // a `!` that may have added dice to the pool
}

// record adds one check of x, which gave v.
func (info *Info) record(x syntax.Expr, v value, rolls bool) {
	term := Term{Kind: v.kind, Fixed: !rolls, Rolls: rolls, Exploded: v.exploded}
	if v.node != nil {
		_, constant := v.node.(*plan.Const)
		_, fixed := plan.FixedEntries(v.node)
		term.Fixed, term.Value = !rolls && (constant || fixed), v.node.About().Value
	}
	if pool, ok := v.pool(); ok {
		term.Pool, term.Size, term.Face = true, pool.AboutPool().Size, pool.AboutPool().Face
	}
	if old, ok := info.Terms[x]; ok {
		term.Pool, term.Fixed, term.Rolls = term.Pool || old.Pool, term.Fixed && old.Fixed, term.Rolls || old.Rolls
		term.Value, term.Size, term.Face = term.Value.Union(old.Value), term.Size.Union(old.Size), term.Face.Union(old.Face)
		if old.Kind.Scale() > 1 {
			term.Kind = old.Kind // the ranges then mix scales, and must not pass for whole numbers
		}
		if term.Exploded == nil {
			term.Exploded = old.Exploded
		}
	}
	info.Terms[x] = term
}

// noteUnread records the names of a finished block that nothing has read.
func (c *checker) noteUnread(names ...*slot) {
	for _, named := range names {
		if c.notes != nil && named.reads == 0 {
			c.notes.Unread[named.name] = true
		}
	}
}
