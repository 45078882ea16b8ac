package plan

import "example.com/fluke/internal/lab/syntax"

// A Step is a statement: *Bind, *Until, *Deal, *Choose, *Branch, *Repeat, *Stop, *Given or *Ask.
//
// Given and Ask stand only in Plan.Steps. A Choose is never inside an expression, and a
// Repeat is inside one only within the Body of a Times, an Each or an Until.
//
//sumtype:decl
type Step interface{ step() }

// Bind works out Value, a Number or a Pool, and sets Var. Value may read Var's old value.
type Bind struct {
	Var   *Var
	Value Node

	Implied bool // the program did not write it: it changes a name's scale, or sets up a loop
}

// Until empties the pool Var, then appends fresh values of Body to it until Cond holds.
// Cond rolls no dice.
type Until struct {
	Span       syntax.Span
	Var        *Var
	Body, Cond Number
}

// Deal takes Count entries at random from Deck. It sets Hand to them and Rest to the others.
// Rest may be the Var that Deck reads. Each entry dealt counts as a roll.
type Deal struct {
	Span       syntax.Span
	Count      Number
	Deck       Pool // a *PoolRef
	Hand, Rest *Var
}

// Choose lets a player take entries of From, and sets Var to them. None of its nodes rolls dice.
type Choose struct {
	Span     syntax.Span
	Index    int    // its place in Plan.Choices; a choice in a function has one for each call
	Var      *Var   // a pool with no order, or for `one of` the entry itself
	Count    Number // how many to take: the constant 1 for `one of`, and nil for `any of`
	From     Pool
	Opponent bool   // the player wants the opposite of the goal
	Label    string // the prompt, or ""

	// Where, if set, says which parts of From may be taken. It reads the part from the pool Option,
	// which nothing else reads, and holds no loop. The `where` of a `one of` is a part of From instead.
	Where    Number
	Option   *Var
	Filtered bool // the choice has a `where`, of either kind

	// Simultaneous says that this choice and the other side's, which is the step
	// just before it, are each made without seeing the other.
	Simultaneous bool

	// Look says that the program did not write this step, and nobody chooses. A side sees the entries of From, and the
	// Strategy keeps what it needs of them by giving the number Var a new value. Only the plan of a game with secrets has looks.
	Look bool
}

// Side returns who makes the choice.
func (c *Choose) Side() Sides {
	if c.Opponent {
		return Opponent
	}
	return Player
}

// Branch runs Then if Cond holds, and otherwise Else.
type Branch struct {
	Span       syntax.Span
	Cond       Number
	Then, Else []Step
	Implied    bool // the program did not write it: it picks a place of a row
}

// Repeat runs Body again and again: Count times, or until Until holds before a pass,
// or with neither of them until it meets a Stop. A pass that rolls nothing counts as one roll.
//
// The facts of a Var that Body changes are the widest that its kind allows.
type Repeat struct {
	Span  syntax.Span
	Count Number // worked out once; CheckCount vets it
	Until Number // may roll dice
	Body  []Step
	For   bool // it is written as a `for`, whose names the first steps of Body give

	// With a Count, an evaluator keeps it in Passes, and in Pass the number of the
	// current pass, from 1. No expression reads them, but a Strategy may.
	Pass, Passes *Var
}

// Stop leaves the innermost Repeat. No expression stands between the two.
type Stop struct{ Span syntax.Span }

// Given ends the trials in which Cond is 0. Later steps neither run nor count in them.
type Given struct {
	Span syntax.Span
	Cond Number
}

// Ask is a question. Just one of Value, Parts and Hand is set.
type Ask struct {
	Span  syntax.Span
	Label string
	Value Number
	Parts []Number // a combination of two to six values
	Hand  Pool     // the pool of `faces(…)`, whose outcomes are its entries in no order
	Kinds []Kind   // one for Value, one for each of Parts, or one for the entries of Hand
	YesNo bool     // Value is a yes/no, and so is answered with a chance
	Only  *Var     // if set, a yes/no: the question has a `given` of its own, and counts only where this is yes
	Goal  Goal     // only for a Value that is a number or a yes/no
}

// A Goal says what best play does to a question's chance or mean.
type Goal uint8

// The goals.
const (
	NoGoal Goal = iota
	Maximize
	Minimize
)

func (*Bind) step()   {}
func (*Until) step()  {}
func (*Deal) step()   {}
func (*Choose) step() {}
func (*Branch) step() {}
func (*Repeat) step() {}
func (*Stop) step()   {}
func (*Given) step()  {}
func (*Ask) step()    {}

// CheckCount vets n as the number of entries to deal from a deck that holds held.
func (d *Deal) CheckCount(n, held int64) error {
	if n > held {
		return d.Count.About().Span.Errorf("cannot deal %d from a deck that holds only %d", n, held).
			WithHint("Deal fewer, or test size(%s) first.", d.Deck.About().Span.Short())
	}
	return checkNotNegative(d.Count, n)
}

// CheckCount vets n as the number of entries to choose from a pool that holds held.
func (c *Choose) CheckCount(n, held int64) error {
	if n > held && c.Filtered && c.Where == nil {
		return c.NoOption()
	}
	if n > held {
		return c.Span.Errorf("too few entries to choose from: this takes %d of a pool that holds %d", n, held).
			WithHint("Make the choice only where there is enough, as in: if size(p) >= %d { … }", n)
	}
	return checkNotNegative(c.Count, n)
}

// NoOption is the fault of a choice whose `where` holds for none of its options.
func (c *Choose) NoOption() error {
	return c.Span.Errorf("there is nothing to choose: the where can rule out every option").
		WithHint("Allow an option that ends the turn, as in: where shut == throw or size(shut) == 0. Or test for a legal move first.")
}

// NeverEnds is the fault of a loop that can reach a situation with no way out, such as "square = 97".
// The situation is empty if no name decides it.
func (r *Repeat) NeverEnds(situation string) error {
	if situation != "" {
		situation = "with " + situation + ", "
	}
	return r.Span.Errorf("%sthe loop can never end", situation).
		WithHint("Give it a way out from there. If a total can jump past its target, test it with >= rather than ==.")
}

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
