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
