package plan

// A Pool is *Dice, *Draw, *Times, *Entry, *Merge, *Keep, *PoolRef, *PoolLet,
// *List, *Interval, *PoolIf, *Each, *Without, *Common or *Sample.
//
//sumtype:decl
type Pool interface {
	Node
	pool()
	AboutPool() *PoolFacts
}

// PoolFacts add to Facts what is known of a pool's entries.
type PoolFacts struct {
	Facts
	Size    Range // how many entries
	Face    Range // any one entry
	Ordered bool  // Last and Streak may read it
}

// AboutPool returns what is known of the pool.
func (f *PoolFacts) AboutPool() *PoolFacts { return f }

// Dice rolls Count dice and applies Suffixes in order.
type Dice struct {
	PoolFacts
	Count Number
	Sides Number // set only when the sides are rolled; the method Die gives the faces
	Faces Faces  // set only when they are not

	// Suffixes ends with a reroll or an explosion, if it has anything: keeps and
	// drops after the last of those are Keep nodes around the dice.
	Suffixes []Suffix
}

// A Suffix changes the dice rolled so far. The dice it rolls are plain ones.
type Suffix struct {
	Kind  SuffixKind
	Match Match // for a reroll or explosion; read it with On
	Cut   Cut   // for CutSuffix
	N     int64 // for CutSuffix
}

// A SuffixKind says what a Suffix does.
type SuffixKind uint8

// The suffixes: keep or drop, `ro`, `rr`, `!` and `!!`.
const (
	CutSuffix SuffixKind = iota
	RerollOnce
	RerollAlways
	Explode
	Compound
)

// On returns the faces that set the suffix off on die. A bare explosion takes the highest.
func (s Suffix) On(die Faces) Match {
	if s.Match != nil {
		return s.Match
	}
	top := die.Range().Max
	return Match{{top, top}}
}

// Draw takes Count entries without replacement from a bag whose weights are copies.
type Draw struct {
	PoolFacts
	Count Number
	Bag   Faces
}

// Times is Count fresh values of Body, in order.
type Times struct {
	PoolFacts
	Count, Body Number
}

// Entry is the pool of one number, as inside `[...]`.
type Entry struct {
	PoolFacts
	X Number
}

// Merge is the entries of all its parts.
type Merge struct {
	PoolFacts
	Parts []Pool
}

// Keep is what a keep, a drop, `best` or `worst` leaves of a pool.
type Keep struct {
	PoolFacts
	Pool  Pool
	Cut   Cut
	Count Number
}

// PoolRef reads a name that is bound to a pool. In the condition of its own
// Until it is the rolls so far.
type PoolRef struct {
	PoolFacts
	Var *Var
}

// PoolLet is Let with a pool as its value.
type PoolLet struct {
	PoolFacts
	Steps []Step
	Value Pool
	Func  string
}

// A Cut keeps or drops entries at one end of a sorted pool.
type Cut uint8

// The cuts.
const (
	KeepHighest Cut = iota
	KeepLowest
	DropHighest
	DropLowest
)

// Window says what cutting n of size entries leaves: counting from the highest,
// it passes over skip entries and keeps the next take.
func (c Cut) Window(size, n int64) (skip, take int64) {
	n = min(n, size)
	switch c {
	case KeepHighest:
		return 0, n
	case KeepLowest:
		return size - n, n
	case DropHighest:
		return n, size - n
	case DropLowest:
		return 0, size - n
	}
	panic("plan: unknown cut")
}

// These pools are made from lists, numbers and other pools. None of them has an order.

// List is a fixed pool: each face as often as its weight. The empty pool is a Merge of no parts.
type List struct {
	PoolFacts
	Faces Faces
}

// Interval is the numbers from First to Last, or none if Last is the lower.
type Interval struct {
	PoolFacts
	First, Last Number
}

// CheckEnds vets the values of First and Last.
func (i *Interval) CheckEnds(first, last int64) error {
	if first <= last && (Range{first, last}).Wider(MaxRolls) {
		return TooManyEntries(i.Span)
	}
	return nil
}

// PoolIf evaluates Cond and then one of two pools.
type PoolIf struct {
	PoolFacts
	Cond       Number
	Then, Else Pool
}

// Each merges fresh values of Body, one for each turn over Pool. It is `[… for …]`, whose
// test is a PoolIf in Body, and also ranks, suits and dice whose faces show several words.
// A turn that rolls nothing counts as no roll.
type Each struct {
	PoolFacts
	Over          Over
	Pool, Other   Pool // Other is set only for OverPairs
	First, Second *Var // numbers that each turn sets; Second is nil for OverEntries
	Body          Pool
	Symbols       bool // Pool is dice whose faces only index the words that Body gives
}

// Over says what the turns of an Each are.
type Over uint8

// The kinds of turn.
const (
	OverEntries Over = iota // First is each entry of Pool
	OverSets                // First is each different face, and Second how many entries show it
	OverPairs               // they are the highest of Pool and of Other, then the next highest, until either runs out
)

// Without is Pool, less one equal entry for each entry of Other that has one.
type Without struct {
	PoolFacts
	Pool, Other Pool
}

// Common is the entries that Without takes away.
type Common struct {
	PoolFacts
	Pool, Other Pool
}

// Sample is Draw from a bag that is not fixed. Count is worked out before Bag.
type Sample struct {
	PoolFacts
	Count Number
	Bag   Pool
}

// CheckCount vets n as the number of entries to draw from a bag that holds held.
func (s *Sample) CheckCount(n, held int64) error { return CheckDraw(s.Count, n, held) }

func (*Dice) pool()     {}
func (*Draw) pool()     {}
func (*Times) pool()    {}
func (*Entry) pool()    {}
func (*Merge) pool()    {}
func (*Keep) pool()     {}
func (*PoolRef) pool()  {}
func (*PoolLet) pool()  {}
func (*List) pool()     {}
func (*Interval) pool() {}
func (*PoolIf) pool()   {}
func (*Each) pool()     {}
func (*Without) pool()  {}
func (*Common) pool()   {}
func (*Sample) pool()   {}
