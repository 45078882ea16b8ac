// Package lower turns one question of a loop-free plan into an expression over numbers alone,
// in which all that is not named twice is independent. It takes this question through four stages:
//
//		p = 6d6; bonus = d4
//		if count(p, 6) >= 2 { bonus += 2 }
//		best(p, 3) - count(p, 1) + bonus
//
//	 1. Resolving (resolver.go) gives each name one definition, as static single assignment does.
//	    So bonus has three: the d4, that plus 2, and an `if` that picks between them.
//	 2. Lowering (lowerer.go, pool.go, each.go) replaces each named pool with the few statistics that are read from it,
//	    all from one Query (grouper.go). So p becomes three numbers, and the sixes have a cap of 2, as they are only compared with it.
//	    Where that cannot be done, a Query gives the pool's whole hand, which is always right but may be slow.
//	 3. Fusing (fuser.go) makes one statistic of several that are only added up: here best(p, 3) - count(p, 1).
//	 4. Placing (placer.go) moves each name to the smallest expression that holds all its mentions, which is the order
//	    for variable elimination. The query stands at the top, and the d4 just above the `if`.
package lower

import "example.com/fluke/internal/lab/plan"

// An Expr is a lowered expression. Its value is a number, which for a hand is the ID of a
// multiset. A query that is bound to several slots gives one number for each.
type Expr struct {
	Kind  ExprKind
	Args  []*Expr
	N     int64     // of a constant
	Slot  int       // of a name
	Node  plan.Node // the origin of an operator, a sum, a hand or a failure
	Signs []int64   // of a sum: 1 or -1 for each arg
	Query *Query
	Steps []*Binding // of a block
	Body  *Expr      // of a closure

	Rolls  bool  // false if the free slots decide the value
	Free   []int // the slots that it reads and does not bind, ascending
	Reused bool  // it may be needed again with the same values in those slots

	safe bool // it cannot fail, even in a trial that would have skipped it
}

// An ExprKind says what an Expr does.
type ExprKind uint8

// The kinds of expression.
const (
	ConstantExpr ExprKind = iota
	NameExpr
	FailExpr
	UnaryExpr
	BinaryExpr
	SumExpr     // a chain of + and - that cannot fail
	IfExpr      // condition, then, else
	AfterExpr   // its second arg, once the first has been searched for faults
	HandExpr    // the hand that Node, an Entry, Merge, List or Interval, makes of the args
	ClosureExpr // Body, which is evaluated many times in a trial; the args name the outer slots that it reads
	QueryExpr
	BlockExpr // its steps in order; the slots that are live after the last are the value
)

func newExpr(kind ExprKind, node plan.Node, args ...*Expr) *Expr {
	e := &Expr{Kind: kind, Node: node, Args: args}
	for _, arg := range args {
		e.Rolls = e.Rolls || arg.Rolls
	}
	return e
}

func constant(n int64) *Expr { return &Expr{Kind: ConstantExpr, N: n, safe: true} }
func name(slot int) *Expr    { return &Expr{Kind: NameExpr, Slot: slot, safe: true} }

// mention returns another mention of a name or a constant, which may be placed apart from e.
func (e *Expr) mention() *Expr {
	another := *e
	return &another
}

// Branch returns the arg of an IfExpr that the condition's value, 1 or 0, picks.
func (e *Expr) Branch(cond int64) *Expr { return e.Args[2-cond] }

// Children returns the expressions directly inside e, other than a block's steps and a closure's body.
func (e *Expr) Children() []*Expr {
	if e.Kind != QueryExpr {
		return e.Args
	}
	children := make([]*Expr, 0, len(e.Query.Params)+len(e.Query.Bodies))
	for _, p := range e.Query.Params {
		children = append(children, p.Expr)
	}
	return append(children, e.Query.Bodies...)
}

// A Binding puts a value in slots.
type Binding struct {
	Slots []int
	Value *Expr
	Given *plan.Given // if set, only the cases in which the value is 1 go on
	Live  []int       // in a block, the slots that are still needed after this step

	// guarded says that it may fail, and that a given or a condition keeps some
	// trials from reaching it. So it must not be worked out any earlier than it stands.
	guarded bool
}

// A slotTable says where each slot gets its value.
type slotTable struct {
	owners []*Binding // nil for a slot that the evaluator fills before it runs a closure
	depths []int      // the number of closures around the place where it is filled
}

func (t *slotTable) add(owner *Binding, depth int) int {
	t.owners, t.depths = append(t.owners, owner), append(t.depths, depth)
	return len(t.owners) - 1
}

func (t *slotTable) bind(value *Expr, depth int) *Binding {
	b := &Binding{Value: value}
	b.Slots = []int{t.add(b, depth)}
	return b
}
