package syntax

import "math/big"

// An Expr is *Number, *Decimal, *Word, *Name, *Index, *Paren, *Unary, *Binary, *If, *Call, *Dice, *List or *Faces,
// or a form that only some places allow: *Tuple, *Test, *Arm, *Range or *Each.
type Expr interface{ Where() Span }

// A Number is a literal.
type Number struct {
	Span
	Value int64
}

// A Decimal is a literal with a point or a percent sign. The Value of 30% is 3/10.
type Decimal struct {
	Span
	Value   *big.Rat
	Percent bool
}

// An Index is `Name[At]`. At may be a *Range.
type Index struct {
	Span
	Name *Name
	At   Expr
}

// A Word is a value in quotes.
type Word struct {
	Span
	Index int // its place in File.Words

	text     string // as written
	compared bool   // the program only tests for it here
}

// A Name is a run of letters. Spellings of one name have the same Key.
type Name struct {
	Span
	Key string
}

// Paren is `(X)`.
type Paren struct {
	Span
	X Expr
}

// A Tuple is `(Parts...)`, with two or more parts.
type Tuple struct {
	Span
	Parts []Expr
}

// Unparen returns x without the round brackets around it.
func Unparen(x Expr) Expr {
	for {
		paren, ok := x.(*Paren)
		if !ok {
			return x
		}
		x = paren.X
	}
}

// Unary is `-X` or `not X`.
type Unary struct {
	Span
	Op string
	X  Expr
}

// Binary is `X Op Y`, with Op in its plain spelling. A flat chain leans left.
// For "in" and "not in", Y may be a *Range.
type Binary struct {
	Span
	Op   string
	X, Y Expr
}

// If is `if Cond then Then else Else`.
type If struct {
	Span
	Cond, Then, Else Expr
}

// Call is `Func(Args...)`. An argument may be a *Range.
type Call struct {
	Span
	Func *Name
	Args []Expr
	Own  bool // the program defines Func above the call
}

// A Test is an argument that is half a comparison, as in `count(p, >= 8)`.
type Test struct {
	Span
	Op string
	X  Expr
}

// An Arm is the argument `Pattern: Value` of a lookup. Pattern may be a *Range or a *Test, and is nil for `else`.
type Arm struct {
	Span
	Pattern, Value Expr
}

// A Range is `First..Last`.
type Range struct {
	Span
	First, Last Expr
}

// Each is `Body for Names in Source if Cond`, the only item of its List. Cond may be nil.
type Each struct {
	Span
	Body         Expr
	Names        []*Name
	Source, Cond Expr
}

// Dice is a term such as `4d6kh3`.
type Dice struct {
	Span
	Count    Expr // a *Number, which is 1 where none was typed, or a *Paren
	Sides    Expr // a *Number (100 for `%`), a *Paren or *Faces (also for `F`)
	Suffixes []Suffix
}

// A List is `[Items...]` and its suffixes. An item may be a *Range.
type List struct {
	Span
	Items    []Expr
	Suffixes []Suffix
}

// Faces is `{Items...}`.
type Faces struct {
	Span
	Items []FaceItem
}

// A FaceItem is `First..Last: Weight`. Last and Weight are nil where they are left out.
type FaceItem struct{ First, Last, Weight Expr }

// A Suffix follows dice or a list. Neighbouring rerolls of one kind are one Suffix.
type Suffix struct {
	Span
	Kind  SuffixKind
	N     int64      // for a keep or a drop
	Tests []FaceTest // for the others, where any may match; none for a bare explosion
}

// A FaceTest is the faces for which `face Op Face` holds.
type FaceTest struct {
	Op   string // one of == < <= > >=
	Face int64
}

// A SuffixKind says what a Suffix does.
type SuffixKind uint8

// The suffixes: kh, kl, dh, dl, ro, rr, !, !! and cs.
const (
	KeepHighest SuffixKind = iota
	KeepLowest
	DropHighest
	DropLowest
	RerollOnce
	RerollAlways
	Explode
	Compound
	CountMatches
)

// Cuts reports whether k keeps or drops.
func (k SuffixKind) Cuts() bool { return k <= DropLowest }

// Rerolls reports whether k is `ro` or `rr`.
func (k SuffixKind) Rerolls() bool { return k == RerollOnce || k == RerollAlways }

// Explodes reports whether k is `!` or `!!`.
func (k SuffixKind) Explodes() bool { return k == Explode || k == Compound }
