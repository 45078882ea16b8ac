package plan

import "slices"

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
