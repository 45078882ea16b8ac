package plan

import "example.com/fluke/internal/lab/syntax"

// A Node is a Number or a Pool. Each node appears once in a plan: only a Var is shared.
type Node interface{ About() *Facts }

// Facts hold in every trial that evaluates a node without a fault.
// Ranges may be wider than the truth, never narrower.
type Facts struct {
	Span syntax.Span

	// Value bounds a number, or a pool's total.
	Value Range

	// Rolls bounds what one evaluation counts toward MaxRolls. Mentioning a name
	// counts nothing, so a Max of 0 means that the names decide the value.
	// A Max above MaxRolls, as endless rolls have, means that it may pass that limit.
	Rolls Range

	// MayFail says that evaluating the node, or one inside it, may raise a fault
	// other than passing MaxRolls in total. A name's own faults belong to its binding.
	MayFail bool

	// Kind is that of the number, or of the pool's entries. It serves to show a value, and
	// is Numeric in nodes that the program did not write, such as the arithmetic on a card.
	Kind Kind
}

// About returns what is known of the node.
func (f *Facts) About() *Facts { return f }

// A Number is *Const, *Ref, *Unary, *Binary, *If, *Stat, *Let or *Fail. A yes/no is 1 or 0.
//
//sumtype:decl
type Number interface {
	Node
	number()
}

// Const is a value known before any rolling.
type Const struct {
	Facts
	N int64
}

// Ref reads a name that is bound to a number.
type Ref struct {
	Facts
	Var *Var
}

// Unary is Neg, Abs or Not of X.
type Unary struct {
	Facts
	Op Op
	X  Number
}

// Binary is arithmetic or a comparison. Both sides are always evaluated.
// A long sum is a chain of these, thousands deep on the left.
type Binary struct {
	Facts
	Op   Op
	X, Y Number
}

// If evaluates Cond and then one branch. `a and b` is If(a, b, 0) and `a or b` is If(a, 1, b).
type If struct {
	Facts
	Cond, Then, Else Number
}

// Fail raises a fault that is certain if reached, such as a guarded `1 // 0`.
type Fail struct {
	Facts
	Err *syntax.Error
}

// Stat reads one number from a pool. It is 0 for an empty pool.
type Stat struct {
	Facts
	Kind  *Statistic
	Pool  Pool
	Arg   Number  // nil unless Kind takes a rank, a face or a test
	Test  Op      // Count counts the faces for which `face Test Arg` holds
	Sizes []int64 // for Shape, largest first
}

// Let runs Steps and then works out Value, as a call of a function does. The steps
// set only Vars of their own, which nothing outside reads, so an expression changes nothing.
type Let struct {
	Facts
	Steps []Step
	Value Number
	Func  string // the name of the function, or "" if it is not a call
}

func (*Const) number()  {}
func (*Ref) number()    {}
func (*Unary) number()  {}
func (*Binary) number() {}
func (*If) number()     {}
func (*Fail) number()   {}
func (*Stat) number()   {}
func (*Let) number()    {}
