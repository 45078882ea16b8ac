package roll

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/fluke/internal/lab/plan"
)

// plainly works out a statistic of a pool that is not empty, from scratch. Every statistic needs its line here.
func plainly(x *plan.Stat, faces []int64, arg int64) (n int64, defined bool) {
	sorted, sets := slices.Sorted(slices.Values(faces)), map[int64]int64{}
	var sum, count, inARow, streak, straight int64
	for _, face := range faces {
		sets[face]++
		sum, count = sum+face, count+plan.OneIf(x.Test.Holds(face, arg))
		inARow = (inARow + 1) * plan.OneIf(face == arg)
		streak = max(streak, inARow)
	}
	for face := range sets {
		for length := int64(1); sets[face-1] == 0 && sets[face+length-1] > 0; length++ {
			straight = max(straight, length)
		}
	}
	sizes := slices.Sorted(maps.Values(sets))
	slices.Reverse(sizes)
	if arg >= 1 && arg <= int64(len(faces)) {
		n = sorted[int64(len(faces))-arg]
	}
	n, defined = map[*plan.Statistic]int64{
		plan.Sum: sum, plan.Size: int64(len(faces)), plan.Highest: slices.Max(faces), plan.Lowest: sorted[0],
		plan.Nth: n, plan.Count: count, plan.Distinct: int64(len(sets)), plan.Matches: sizes[0], plan.Straight: straight,
		plan.Shape: plan.OneIf(slices.Equal(sizes, x.Sizes)), plan.Last: faces[len(faces)-1], plan.Streak: streak,
	}[x.Kind]
	return n, defined
}

// TestEveryWayToReadAPool holds the fold and the running forms against the plain definitions.
func TestEveryWayToReadAPool(t *testing.T) {
	random, r := rand.New(rand.NewPCG(1, 2)), New(&plan.Plan{})
	for _, test := range []struct{ rounds, size, sides, stride int }{
		{200, 6, 4, 1},
		{10, 150, 30, 3},
		{1, 7000, 9, 400}, // enough to settle the ranking several times
		{1, 7000, 5000, 400},
	} {
		for range test.rounds {
			p := &pool{named: true, grows: true}
			for len(p.faces) < test.size {
				for range 1 + random.IntN(test.stride) {
					p.faces = append(p.faces, int64(random.IntN(test.sides)-1))
				}
				for _, kind := range plan.Statistics {
					stat := &plan.Stat{Kind: kind, Test: plan.Eq + plan.Op(random.IntN(6)), Sizes: []int64{2, 2, 1}}
					arg := int64(random.IntN(test.sides+2) - 2)
					if kind == plan.Nth {
						arg = 1 + int64(random.IntN(len(p.faces)+1))
					}
					ways := map[string]*pool{"growing": p, "fresh": {faces: p.faces}}
					want, defined := plainly(stat, p.faces, arg)
					for way, form := range ways {
						if got := r.read(stat, form, arg); got != want || !defined {
							t.Fatalf("%v of %d %s faces, with %d: got %d, want %d (defined: %t)", kind, len(p.faces), way, arg, got, want, defined)
						}
					}
				}
				high := random.IntN(len(p.faces) + 1)
				low := random.IntN(high + 1)
				got := p.ranking.of(p.faces).appendRanks(nil, low, high)
				if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(p.faces))[low:high]) {
					t.Fatalf("ranks %d to %d of %d faces are wrong", low, high, len(p.faces))
				}
			}
		}
	}
}
