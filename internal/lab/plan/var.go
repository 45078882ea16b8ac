package plan

import "example.com/fluke/internal/lab/syntax"

// A Var holds one value, a number or a pool, during a trial. It is always set before it is read.
//
// A name may stand for several Vars in turn. It gets a new one for each call of its
// function, when it is given again outside any block, and when a pool becomes a number.
type Var struct {
	Name  string
	Index int         // its place in Plan.Vars
	Span  syntax.Span // where it is first given
	Pool  bool        // it holds a pool, which a PoolRef reads; otherwise a Ref reads it
	Kind  Kind        // of the number, or of the pool's entries

	// Row is the name of the row that it is a place of, or "". Name is then like at[4], for the Place 4.
	Row   string
	Place int64

	// Changes says that more than one step sets it.
	Changes bool

	// Hidden says that the program did not write this name. It holds part of an
	// expression, such as the subject of a `lookup`, and Name is that part's text.
	Hidden bool

	// HiddenFrom is who does not see the values that it is given. Everyone else sees each of them, in order.
	HiddenFrom Sides
	// Marked says that the program gave the name a `seen by`.
	Marked bool
	// Secret says that some side which does not see it can choose while it matters.
	Secret bool
}

// Sides is a set of the two sides of a game.
type Sides uint8

// The sides.
const (
	Player Sides = 1 << iota
	Opponent
	BothSides = Player | Opponent
)

// String returns the set as it is written after `seen by`.
func (s Sides) String() string { return [...]string{"nobody", "player", "opponent", "both"}[s] }

// SeenBy returns who sees the values that v is given.
func (v *Var) SeenBy() Sides { return BothSides &^ v.HiddenFrom }

// HiddenVar returns a Var for the part of an expression at at. It holds a pool if like is one.
func HiddenVar(at syntax.Span, like Node, kind Kind) *Var {
	_, pool := like.(Pool)
	return &Var{Name: at.Short(), Span: at, Pool: pool, Kind: kind, Hidden: true, HiddenFrom: BothSides}
}
