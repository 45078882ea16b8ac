package syntax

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
