// Package syntax reads the text of a program in the question language into a tree,
// and describes faults by their place in that text.
//
// The parser is written by hand, because each error should say what to type next and
// because spaces matter inside dice: `d6!>=5` explodes, and `d6! >= 5` compares.
package syntax

import "math/big"

// A File is a parsed program. It has at least one Question.
type File struct {
	Source *Source
	Fors   []*For // none, one or two
	Body   *Block
	Words  []Spelling // in the order in which they are first written

	// Places holds the whole text of each statement, each For, and each Block in braces but a function's.
	// The if of an `else if` is no statement of its own.
	Places map[Node]Span
}

// For is `for Name in Values`, where Values is a *Range or *Faces.
type For struct {
	Name   *Name
	Values Expr
}

// A Spelling is one of the different words of a program.
type Spelling struct {
	Text  string // as first written
	Key   string // the same for all ways to write it
	Given bool   // the program makes it somewhere, and does not only test for it
}

// A Statement is *Question, *Given or *Function, which stand outside all blocks,
// or *Binding, *Until, *Choice, *Branch, *Repeat, *Loop or *Stop.
//
//sumtype:decl
type Statement interface{ statement() }

// A Block is the statements of a program, or those between a pair of braces.
type Block struct{ Statements []Statement }

// A Question is `"Label": X given Cond`. Without a label, Label is its plain text.
type Question struct {
	Label string
	X     Expr
	Goal  *Name  // maximize or minimize, in either spelling, or nil
	Given *Given // for this question alone, or nil
}

// Given is `given Cond`.
type Given struct {
	Span
	Cond Expr
}

// A Function is `Name(Params...) = Value`, or `Name(Params...) { Body; Value }`.
type Function struct {
	Name   *Name
	Params []*Name
	Equals *Span // the = of the first form
	Body   *Block
	Value  Expr
}

// A Binding is `Name = X`, or `Name[At] = X`. In `Name += Y` and `Name -= Y`, X is the
// whole sum, and an *Index on its left has the very same At.
type Binding struct {
	Name *Name
	At   Expr // nil, a place or a *Range of places
	Sign Span
	X    Expr
	Seen *Mark
}

// A Mark is `seen by …`, and says which sides see a name. A statement without one has nil.
type Mark struct {
	Span
	Player, Opponent bool
}

// Until is `Name = roll Body until Cond`.
type Until struct {
	Span
	Name       *Name
	Body, Cond Expr
	Seen       *Mark
}

// A Choice is `"Label": Name = choose Count of From where Cond`. Count is nil for `one` and for `any`, and Cond may be nil.
type Choice struct {
	Span              // without the label
	Label             string
	Name              *Name
	Opponent, One     bool
	Count, From, Cond Expr
	SameTime          *Span // of `at the same time`, or nil
	Seen              *Mark
}

// A Branch is `if Cond { Then } else { Else }`. Without an else, Else is empty.
type Branch struct {
	Span       // of `if Cond`
	Cond       Expr
	Then, Else *Block
}

// Repeat is `repeat Count { Body }`, `repeat until Until { Body }` or `repeat { Body }`.
type Repeat struct {
	Span         // of all before the block
	Count, Until Expr
	Body         *Block
	Stops        bool // it has a Stop of its own
}

// A Loop is `for Names in Source { Body }`. Source may be a *Range.
type Loop struct {
	Span   // of all before the block
	Names  []*Name
	Source Expr
	Body   *Block
	Stops  bool // it has a Stop of its own
}

// Stop is `stop`.
type Stop struct{ Span }

func (*Question) statement() {}
func (*Given) statement()    {}
func (*Function) statement() {}
func (*Binding) statement()  {}
func (*Until) statement()    {}
func (*Choice) statement()   {}
func (*Branch) statement()   {}
func (*Repeat) statement()   {}
func (*Loop) statement()     {}
func (*Stop) statement()     {}

// An Expr is *Number, *Decimal, *Word, *Name, *Index, *Paren, *Unary, *Binary, *If, *Call, *Dice, *List or *Faces,
// or a form that only some places allow: *Tuple, *Test, *Arm, *Range or *Each. Each embeds its [Span].
type Expr interface {
	Where() Span
	Text() string
	Plain() string
	Short() string
	Before() Span
	After() Span
	To(last Expr) Span
	Errorf(format string, args ...any) *Error
}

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

	spelling Spelling
	text     string // as written, with single spaces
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
	if paren, ok := x.(*Paren); ok {
		return Unparen(paren.X)
	}
	return x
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
type FaceItem struct {
	Span
	First, Last, Weight Expr
}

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
