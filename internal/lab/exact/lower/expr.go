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

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
)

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

// A Query rolls some sources once and reads statistics from them, jointly.
type Query struct {
	Sources []*Source
	Stats   []*Stat
	Params  []*Param // all those in the sources and statistics that are not constant
	Bodies  []*Expr  // all those in the sources and mappings
}

// A Param is a number that must be fixed before a query can roll.
type Param struct {
	Expr *Expr
	N    int64 // its value in the case under way

	// Guess is set if the param depends on its own query, as in count(p, highest(p)).
	// Each value in the range is then tried, and kept where it turns out to be right.
	Guess *plan.Range

	// Fills says that the guess is of the slot that Expr names, for a mapping to read.
	Fills bool
}

func newParam(e *Expr) *Param { return &Param{Expr: e, N: e.N} }

func (q *Query) addSource(src *Source) {
	q.Sources = append(q.Sources, src)
	q.addNeeds(src)
}

// addNeeds adds the params and closures of a source.
func (q *Query) addNeeds(src *Source) {
	q.addParams(src.On, src.Count, src.Sides, src.Hand, src.Other)
	if src.Body != nil {
		q.Bodies = append(q.Bodies, src.Body)
	}
	if src.Mapping != nil {
		q.Bodies = append(q.Bodies, src.Mapping.Body)
	}
	for _, input := range src.Inputs {
		q.addNeeds(input)
	}
}

func (q *Query) addParams(params ...*Param) {
	for _, p := range params {
		if p != nil && p.Expr.Kind != ConstantExpr {
			q.Params = append(q.Params, p)
		}
	}
}

// absorb adds all that another query holds. The two may share a known hand, or dice
// that are read in both arms of a choice.
func (q *Query) absorb(other *Query) {
	for _, src := range other.Sources {
		if !slices.Contains(q.Sources, src) {
			q.Sources = append(q.Sources, src)
		}
	}
	q.Stats = append(q.Stats, other.Stats...)
	q.Params = append(q.Params, other.Params...)
	q.Bodies = append(q.Bodies, other.Bodies...)
}

// OnlyHands reports whether the params decide every source, so that there is nothing to roll.
func (q *Query) OnlyHands() bool {
	return !slices.ContainsFunc(q.Sources, func(src *Source) bool { return src.Kind != HandSource })
}

// NeedsOrder reports whether the rolls must be followed one by one. There is then just one source.
func (q *Query) NeedsOrder() bool {
	return slices.ContainsFunc(q.Stats, func(s *Stat) bool { return s.Kind.Is(plan.NeedsOrder) }) ||
		len(q.Sources) > 0 && q.Sources[0].Kind == LoopSource
}

func (q *Query) rolls() bool {
	return !q.OnlyHands() || slices.ContainsFunc(q.Params, func(p *Param) bool { return p.Expr.Rolls })
}

func (q *Query) asExpr() *Expr { return &Expr{Kind: QueryExpr, Query: q, Rolls: q.rolls()} }

// guessedSlots returns the slots that the query fills itself to check a guess, ascending.
func (q *Query) guessedSlots() (slots []int) {
	if slices.ContainsFunc(q.Params, func(p *Param) bool { return p.Guess != nil }) {
		for _, stat := range q.Stats {
			slots = append(slots, stat.Slot)
		}
	}
	slices.Sort(slots)
	return slots
}

// A Source is entries that are rolled together. Its kind says which fields are set.
type Source struct {
	Kind SourceKind
	Node plan.Pool // the origin; nil for a loop or a hand
	On   *Param    // if set and 0, the source stands in a branch that is not taken, and is empty

	Count, Sides *Param
	Hand, Other  *Param // IDs of multisets
	Body         *Expr  // a closure that gives one entry

	Loop    *plan.Until
	Cond    *Expr   // a closure
	Control []*Stat // what Cond reads from the rolls so far

	Mapping *Mapping
	Inputs  []*Source

	// Deck is the first sample from the same bag, which holds the bag in its Hand.
	// Samples with the same Deck have no entry in common, and are in one query.
	Deck *Source
	Deal *plan.Deal // the origin, if the sample is a deal

	group    *Binding // for a source that has a name, the binding of the query that rolls it
	depth    int      // of that binding
	guarded  bool     // see Binding.guarded
	followed bool     // a later sample is taken from what this one leaves
}

// A SourceKind says how a Source comes by its entries.
type SourceKind uint8

// The kinds of source.
const (
	DiceSource   SourceKind = iota // Count dice, whose Sides may be rolled
	DrawSource                     // Count entries from a fixed bag
	TimesSource                    // Count values of Body
	LoopSource                     // values of Body until Cond holds
	HandSource                     // the entries of Hand
	SampleSource                   // Count entries from the bag of Deck
	EachSource                     // Mapping over the entries of Inputs, or over the sets or pairs of Hand and Other
)

// IsOff reports whether the source is empty because its branch is not taken.
func (src *Source) IsOff() bool { return src.On != nil && src.On.N == 0 }

// A View is a pool that the entries of some sources decide.
type View struct {
	Kind    ViewKind
	Source  *Source
	Parts   []*View
	Keep    *plan.Keep
	Param   *Param // the count of a keep, or the condition of a choice
	Mapping *Mapping

	named   bool // it is rolled once in a trial, however often it is read
	guarded bool // see Binding.guarded
	chooses bool // it is a choice, or has one within it

	// A walk meets the faces of the sources in sorted order. The entries of a scattered
	// view do not come in that order, and the size of an unsized one is not known at the start.
	// A delayed view has a SortedView within it.
	Scattered, Unsized, Delayed bool
}

// A ViewKind says how a View is made from its parts.
type ViewKind uint8

// The kinds of view.
const (
	SourceView  ViewKind = iota
	MergeView            // all the parts
	KeepView             // a keep or drop of the one part
	ChoiceView           // the first part if Param is 1, and otherwise the second
	WithoutView          // the first part without the second
	CommonView           // what the two parts have in common
	SortedView           // the one part, whose entries wait until they can be taken in order
	MappedView           // Mapping, which rolls nothing and cannot fail, over the parts
)

// A Mapping is the body of a `[… for …]`.
type Mapping struct {
	Over   plan.Over
	Slots  []int        // that each turn fills
	Ranges []plan.Range // of the values that those slots can have
	Body   *Expr        // a closure that gives a hand

	// KeepsFace says that a turn gives only entries equal to its first slot, as a filter does.
	KeepsFace bool

	// Lumps says that a turn does not give what Body does, which may roll. It gives
	// one face for all those on which Body has the same distribution.
	Lumps bool
}

// setParts gives the view its parts, and works out what follows from them.
func (v *View) setParts(parts ...*View) *View {
	v.Parts = parts
	v.Scattered = v.Kind == MappedView && !v.Mapping.KeepsFace ||
		v.Kind != SortedView && slices.ContainsFunc(parts, func(part *View) bool { return part.Scattered })
	v.chooses = v.Kind == ChoiceView || slices.ContainsFunc(parts, func(part *View) bool { return part.chooses })
	v.Delayed = v.Kind == SortedView || slices.ContainsFunc(parts, func(part *View) bool { return part.Delayed })
	v.Unsized = v.Kind == MappedView || v.Kind == SortedView || v.Kind == WithoutView || v.Kind == CommonView ||
		slices.ContainsFunc(parts, func(part *View) bool { return part.Unsized })
	return v
}

// sources appends the sources of a view that only merges them.
func (v *View) sources(all []*Source) []*Source {
	if v.Kind == SourceView {
		return append(all, v.Source)
	}
	for _, part := range v.Parts {
		all = part.sources(all)
	}
	return all
}

// inOrder returns a view of the same entries that is not scattered, unless that would take a second delay.
func (v *View) inOrder() *View {
	if !v.Scattered || v.Delayed {
		return v
	}
	return (&View{Kind: SortedView, named: v.named, guarded: v.guarded}).setParts(v)
}

func (v *View) isEmpty() bool { return v.Kind == MergeView && len(v.Parts) == 0 }

// CanCut reports whether a walk can make the cut. Without the size, it can count only from where it starts: the top.
func (v *View) CanCut(cut plan.Cut) bool {
	return !v.Scattered && (!v.Unsized || cut == plan.KeepHighest || cut == plan.DropHighest)
}

// canRead reports whether a walk can read the statistic.
func (v *View) canRead(kind *plan.Statistic) bool {
	if kind.Step == nil && kind.Rank != nil {
		end, _ := kind.Rank(1)
		return v.CanCut(end)
	}
	return !v.Scattered || kind.Is(plan.Unsorted)
}

func handView(hand *Expr) *View {
	return &View{Kind: SourceView, Source: &Source{Kind: HandSource, Hand: newParam(hand)}}
}

// A Stat is one number that a query reads from a view.
type Stat struct {
	Kind *plan.Statistic
	View *View
	Node *plan.Stat // the origin, or a stand-in
	Arg  *Param
	Slot int

	// Cap is the value from which the question cannot tell values apart, so that any one of
	// those will do (see lowerer.go). It is NoCap for a number that may fall as entries are added.
	Cap int64

	// Window is the same for the final value, at both ends.
	Window plan.Range

	Terms []Term // of a Combination

	inBranch bool // where its branch is not taken, its value may lie outside the range of its node
}

// A Term is a multiple of a statistic.
type Term struct {
	Stat  *Stat
	Scale int64
}

// The statistics that the language does not have. The first two give the ID of a multiset.
var (
	// WholeHand is the entries themselves.
	WholeHand = &plan.Statistic{Name: "hand", Traits: plan.Unsorted | plan.Saturates}

	// Streaks is each face, as often as its longest streak.
	Streaks = &plan.Statistic{Name: "streaks", Traits: plan.NeedsOrder}

	// LastPasses is whether the last roll passes a test, as in a count.
	LastPasses = &plan.Statistic{
		Name: "last passes", Traits: plan.NeedsOrder | plan.TestOnly,
		Step: func(s *plan.Stat, arg int64, state []int64, set plan.Set) bool {
			state[0] = plan.OneIf(s.Test.Holds(set.Face, arg))
			return true
		},
	}

	// Combination is the sum of its Terms, and has no view of its own.
	Combination = &plan.Statistic{Name: "combination"}
)

// NewStat returns a statistic that takes no argument.
func NewStat(kind *plan.Statistic, v *View, limit int64) *Stat {
	return &Stat{Kind: kind, View: v, Node: &plan.Stat{Kind: kind}, Cap: limit, Window: plan.Everything}
}

// ArgValue returns the value of the argument in the case under way, or 0 if there is none.
func (s *Stat) ArgValue() int64 {
	if s.Arg == nil {
		return 0
	}
	return s.Arg.N
}

// Worth returns all that one entry means to a statistic that is Additive or TestOnly.
func (s *Stat) Worth(face int64) int64 { return s.Node.Worth(face, s.ArgValue()) }

// AnyMatters reports whether the question can tell two values of some statistic apart.
// If not, the dice are rolled only for their faults.
func AnyMatters(stats []*Stat) bool {
	return slices.ContainsFunc(stats, func(s *Stat) bool { return s.Cap > 0 })
}

// staysInRange reports whether the statistic's slot always holds a value in the range of its node.
func (s *Stat) staysInRange() bool {
	return s.Node.Pool != nil && !s.inBranch && s.Cap >= s.Node.Value.Min
}
