package plan

import "slices"

// A Statistic is a function from a pool to one number. Its entry in Statistics is its whole
// definition: every engine can run the fold, and picks any quicker method by the traits.
type Statistic struct {
	Name   string
	Takes  Argument
	Traits Trait

	// Bounds returns the range of the value, from what is known of the pool and the argument.
	Bounds func(of *PoolFacts, arg Range) Range

	// Step folds one set of equal entries into state, and reports whether later sets can still
	// change the value. The state starts as zeros. Its first number is the value so far, and
	// Scratch says how many more follow. Step is nil for a statistic that only Rank defines.
	//
	// The sets come sorted, from either end, and some may be empty. If the statistic has
	// the trait NeedsOrder, the entries come one by one in the order rolled.
	Step    func(s *Stat, arg int64, state []int64, set Set) (open bool)
	Scratch func(s *Stat) int

	// Rank is set if the value is one entry of the sorted pool. It says from which end
	// to count, as KeepHighest or KeepLowest, and how many entries to pass over.
	Rank func(arg int64) (end Cut, skip int64)
}

// A Set is the entries of a pool that show one face.
type Set struct {
	Face, Count int64
	Adjacent    bool // the face is one away from that of the set before
}

// An Argument is what follows the pool in a call.
type Argument uint8

// The arguments.
const (
	NoArgument    Argument = iota
	RankArgument           // a place, counted from 1
	FaceArgument           // something that an entry might show
	TestArgument           // a face, or a comparison with one
	SizesArgument          // the constants in Stat.Sizes
)

// A Trait is something true of a statistic. Leaving out one of those from Additive
// on costs only speed.
type Trait uint16

// The traits.
const (
	TakesWords  Trait = 1 << iota // the pool may hold words
	TakesCards                    // the pool may hold cards
	NeedsOrder                    // it reads the entries in the order rolled
	GivesEntry                    // the value is one of the entries, so a word if they are
	GivesYesNo                    // the value is 1 or 0
	MayOverflow                   // the value may not fit 64 bits

	Additive     // each entry adds its own worth, whatever the others show
	Setwise      // each set adds an amount that depends on that set alone, as it does if Additive
	Unsorted     // Step may be given the entries in any order, and a face more than once
	NeverFalls   // no step lowers the value, so one that is only compared can stop early
	PresenceOnly // it depends on which faces appear, and not on how often
	TestOnly     // it asks of an entry only whether it passes the test against the argument
	Faceless     // swapping two faces throughout the pool leaves it unchanged
	LargestSet   // it is the greatest count of any face
	Saturates    // when a set settles the value, a larger set of that face gives the same value
)

// Is reports whether the statistic has all the traits.
func (k *Statistic) Is(traits Trait) bool { return k.Traits&traits == traits }

func (k *Statistic) String() string { return k.Name }

// Slots returns the length of the fold's state.
func (s *Stat) Slots() int {
	if s.Kind.Scratch == nil {
		return 1
	}
	return 1 + s.Kind.Scratch(s)
}

// Worth returns the statistic of one entry alone, which is what that entry adds if the statistic is Additive.
func (s *Stat) Worth(face, arg int64) int64 {
	state := make([]int64, s.Slots())
	s.Kind.Step(s, arg, state, Set{Face: face, Count: 1})
	return state[0]
}

// Measure returns the statistic of some entries, given in the order rolled.
// A value that overflows wraps around.
func (s *Stat) Measure(faces []int64, arg int64) int64 { return new(Measurer).Measure(s, faces, arg) }

// A Measurer keeps its memory from one pool to the next.
type Measurer struct{ state, sorted []int64 }

// Measure is s.Measure.
func (m *Measurer) Measure(s *Stat, faces []int64, arg int64) int64 {
	m.state = slices.Grow(m.state[:0], s.Slots())
	kind, state := s.Kind, m.state[:s.Slots()]
	clear(state)
	if kind.Is(NeedsOrder) || kind.Is(Unsorted) {
		for _, face := range faces {
			kind.Step(s, arg, state, Set{Face: face, Count: 1})
		}
		return state[0]
	}
	m.sorted = append(m.sorted[:0], faces...)
	sorted := m.sorted
	slices.Sort(sorted)
	if kind.Step == nil {
		end, skip := kind.Rank(arg)
		if skip >= int64(len(sorted)) {
			return 0
		}
		if end == KeepHighest {
			slices.Reverse(sorted)
		}
		return sorted[skip]
	}
	for from, to := 0, 0; from < len(sorted); from = to {
		for to < len(sorted) && sorted[to] == sorted[from] {
			to++
		}
		set := Set{Face: sorted[from], Count: int64(to - from), Adjacent: from > 0 && sorted[from-1]+1 == sorted[from]}
		if !kind.Step(s, arg, state, set) {
			break
		}
	}
	return state[0]
}

// Statistics is the table of the functions of a pool.
// An entry needs a Go name only if other code singles it out.
var Statistics = []*Statistic{Sum, Size, Highest, Lowest, Distinct, Matches, Straight, Last, Nth, Count, Streak, Shape}

// Sum is the total, which is also what a pool stands for where a number is wanted.
var Sum = &Statistic{
	Name:   "sum",
	Traits: MayOverflow | Additive | Setwise | Unsorted | Saturates,
	Bounds: func(of *PoolFacts, _ Range) Range { return of.Value },
	Step: func(_ *Stat, _ int64, state []int64, set Set) bool {
		state[0] += set.Face * set.Count
		return true
	},
}

// Size is the number of entries.
var Size = &Statistic{
	Name:   "size",
	Traits: TakesWords | TakesCards | Additive | Setwise | Unsorted | NeverFalls | TestOnly | Faceless | Saturates,
	Bounds: func(of *PoolFacts, _ Range) Range { return of.Size },
	Step: func(_ *Stat, _ int64, state []int64, set Set) bool {
		state[0] += set.Count
		return true
	},
}

// Count is the number of entries that pass a test. The suffix `cs` is a Count too.
var Count = &Statistic{
	Name: "count", Takes: TestArgument,
	Traits: TakesWords | Additive | Setwise | Unsorted | NeverFalls | TestOnly | Saturates,
	Bounds: upToSize,
	Step: func(s *Stat, arg int64, state []int64, set Set) bool {
		state[0] += set.Count * OneIf(s.Test.Holds(set.Face, arg))
		return true
	},
}

// Highest and Lowest are the entries at the two ends.
var (
	Highest = extreme("highest", KeepHighest, Gt)
	Lowest  = extreme("lowest", KeepLowest, Lt)
)

func extreme(name string, end Cut, beats Op) *Statistic {
	return &Statistic{
		Name:    name,
		Traits:  GivesEntry | Unsorted | PresenceOnly | Saturates,
		Bounds:  anyEntry,
		Rank:    func(int64) (Cut, int64) { return end, 0 },
		Scratch: oneSlot, // 1 once there has been an entry
		Step: func(_ *Stat, _ int64, state []int64, set Set) bool {
			if set.Count > 0 && (state[1] == 0 || beats.Holds(set.Face, state[0])) {
				state[0], state[1] = set.Face, 1
			}
			return true
		},
	}
}

// Nth is the entry at a place, counted from the highest.
var Nth = &Statistic{
	Name: "nth", Takes: RankArgument,
	Traits: GivesEntry | Saturates,
	Bounds: func(of *PoolFacts, place Range) Range {
		if place.Max > of.Size.Min {
			return of.Face.Union(Range{})
		}
		return anyEntry(of, place)
	},
	Rank: func(place int64) (Cut, int64) { return KeepHighest, place - 1 },
}

// Distinct is the number of different faces.
var Distinct = &Statistic{
	Name:   "distinct",
	Traits: TakesWords | Setwise | NeverFalls | PresenceOnly | Faceless | Saturates,
	Bounds: upToFaces,
	Step: func(_ *Stat, _ int64, state []int64, set Set) bool {
		state[0] += min(set.Count, 1)
		return true
	},
}

// Matches is the size of the largest set.
var Matches = &Statistic{
	Name:   "matches",
	Traits: TakesWords | NeverFalls | Faceless | LargestSet | Saturates,
	Bounds: func(of *PoolFacts, _ Range) Range { return Range{min(1, of.Size.Min), of.Size.Max} },
	Step: func(_ *Stat, _ int64, state []int64, set Set) bool {
		state[0] = max(state[0], set.Count)
		return true
	},
}

// Straight is the length of the longest run of consecutive faces.
var Straight = &Statistic{
	Name:    "straight",
	Traits:  NeverFalls | PresenceOnly | Saturates,
	Bounds:  upToFaces,
	Scratch: oneSlot, // the run that reaches the latest face
	Step: func(_ *Stat, _ int64, state []int64, set Set) bool {
		if !set.Adjacent || set.Count == 0 {
			state[1] = 0
		}
		state[1] += min(set.Count, 1)
		state[0] = max(state[0], state[1])
		return true
	},
}

// Shape is whether the sets have exactly the sizes given.
var Shape = &Statistic{
	Name: "shape", Takes: SizesArgument,
	Traits:  TakesWords | GivesYesNo | Faceless,
	Bounds:  func(*PoolFacts, Range) Range { return Range{0, 1} },
	Scratch: func(s *Stat) int { return len(s.Sizes) }, // for each size, 1 once a set has had it
	Step: func(s *Stat, _ int64, state []int64, set Set) bool {
		if set.Count == 0 {
			return true
		}
		found := state[1:]
		for i, size := range s.Sizes {
			if size == set.Count && found[i] == 0 {
				found[i] = 1
				state[0] = OneIf(!slices.Contains(found, 0))
				return true
			}
		}
		state[0] = 0
		return false
	},
}

// Last is the entry that was rolled last.
var Last = &Statistic{
	Name:   "last",
	Traits: TakesWords | NeedsOrder | GivesEntry,
	Bounds: anyEntry,
	Step: func(_ *Stat, _ int64, state []int64, set Set) bool {
		state[0] = set.Face
		return true
	},
}

// Streak is the most times in a row that a face came up.
var Streak = &Statistic{
	Name: "streak", Takes: FaceArgument,
	Traits:  TakesWords | NeedsOrder | NeverFalls | TestOnly,
	Bounds:  upToSize,
	Scratch: oneSlot, // the streak that reaches the latest entry
	Step: func(_ *Stat, face int64, state []int64, set Set) bool {
		state[1] = (state[1] + 1) * OneIf(set.Face == face)
		state[0] = max(state[0], state[1])
		return true
	},
}

func oneSlot(*Stat) int { return 1 }

func upToSize(of *PoolFacts, _ Range) Range { return Range{0, of.Size.Max} }

// upToFaces bounds a count of different faces.
func upToFaces(of *PoolFacts, _ Range) Range {
	r := Range{min(1, of.Size.Min), of.Size.Max}
	if !of.Face.Wider(uint64(of.Size.Max)) {
		r.Max = of.Face.Max - of.Face.Min + 1
	}
	return r
}

// anyEntry bounds one entry, which is 0 if the pool is empty.
func anyEntry(of *PoolFacts, _ Range) Range {
	if of.Size.Min == 0 {
		return of.Face.Union(Range{})
	}
	return of.Face
}
