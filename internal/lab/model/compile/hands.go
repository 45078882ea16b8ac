package compile

import (
	"cmp"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// Where whole hands are wanted of plain dice, of a deck or for a choice, listing them is much quicker than the loop-free engine's walk.

// A bag is what hands are taken from: some copies of each face. Dice are a bag that has enough of every face.
type bag []plan.Set

// bagOf takes sorted entries.
func bagOf(entries []int64) (b bag) {
	for len(entries) > 0 {
		copies := run.LeadingSet(entries)
		b, entries = append(b, plan.Set{Face: entries[0], Count: int64(copies)}), entries[copies:]
	}
	return b
}

func (b bag) size() (entries int64) {
	for _, set := range b {
		entries += set.Count
	}
	return entries
}

// hands returns how many different hands have count entries, or any number of them for -1. It counts no further than a billion.
func (b bag) hands(count int64) int {
	const billion = 1 << 30
	if count < 0 {
		hands := int64(1)
		for _, set := range b {
			hands = min(hands*(set.Count+1), billion)
		}
		return int(hands)
	}
	count = min(count, b.size()-count)
	ways := append(make([]int64, 0, 8), 1) // by the number of entries taken from the sets so far
	for _, set := range b {
		ways = append(ways, make([]int64, min(set.Count, count+1-int64(len(ways))))...)
		for n := len(ways) - 1; n > int(set.Count); n-- {
			ways[n] -= ways[n-int(set.Count)-1]
		}
		for n := 1; n < len(ways); n++ {
			if ways[n] += ways[n-1]; ways[n] > billion { // up to half of the entries, more to take means more ways
				return billion
			}
		}
	}
	return int(ways[count])
}

// eachHand visits each different hand of count entries, starting with those that have the most of the bag's first faces.
// Its weight is the product of the ways to take n of a set, when so many are left to take. A nil ways makes that 1.
func (m *Machine) eachHand(b bag, count int64, ways func(set int, n, left int64) *big.Int, visit func(hand []int64, weight *big.Int)) {
	hand := make([]int64, count)
	var walk func(set int, room, left int64, weight *big.Int)
	walk = func(set int, room, left int64, weight *big.Int) {
		if left == 0 {
			visit(hand, weight)
		}
		for ; 0 < left && left <= room; set++ {
			room -= b[set].Count // what the later sets have
			most := min(left, b[set].Count)
			for i := range most {
				hand[count-left+i] = b[set].Face
			}
			for n := most; n >= max(1, left-room); n-- {
				product := weight
				if ways != nil {
					product = m.meter.Times(weight, ways(set, n, left))
				}
				walk(set+1, room, left-n, product)
			}
		}
	}
	walk(0, b.size(), count, dist.One)
}

// intern returns the ID of a hand, and charges for it.
func (m *Machine) intern(hand []int64) int64 {
	m.meter.Spend(budget.OutcomeCost + 8*len(hand))
	return m.pools.Intern(hand)
}

// expect halts at once if so many hands of some size would not fit in memory.
func (m *Machine) expect(hands int, size int64) {
	bytes := int(min(float64(hands)*float64(128+8*size), 1<<50))
	m.meter.Hold(bytes)
	m.meter.Free(bytes)
}

// throw lists the hands of a chunk that only rolls fixed dice, or keeps one of each face of fair ones. Otherwise it returns nil.
func (m *Machine) throw(k *chunk, known map[*plan.Var]plan.Node) *dist.Dist {
	bind, ok := k.steps[0].(*plan.Bind)
	if !ok || len(k.steps) > 1 || len(k.outputs) == 0 {
		return nil
	}
	onlyFaces := run.FacesOf(bind.Value)
	x, ok := cmp.Or[plan.Node](onlyFaces, bind.Value).(*plan.Dice)
	if !ok || !isPlain(x) {
		return nil
	}
	count, fixed := valueOf(x.Count, known)
	if !fixed {
		return nil
	}
	budget.Must(plan.CheckCount(x.Count, count))
	die, copies := dist.Die(m.meter, x.Faces).Reduced(m.meter), count
	if onlyFaces != nil {
		if copies = 1; die.Total.Cmp(big.NewInt(int64(die.Len()))) != 0 {
			return nil
		}
	}
	faces := make(bag, die.Len())
	for i := range faces {
		faces[i] = plan.Set{Face: die.Values[die.Len()-1-i], Count: copies}
	}
	found := &dist.Dist{Width: 1, Total: m.meter.Power(die.Total, count)}
	add := func(hand []int64, weight *big.Int) {
		found.Values, found.Weights = append(found.Values, m.intern(hand)), append(found.Weights, weight)
	}
	reserve := func(size int64) {
		hands := faces.hands(size)
		m.expect(hands, 16+size+int64(budget.Words(found.Total)))
		found.Values, found.Weights = slices.Grow(found.Values, hands), slices.Grow(found.Weights, hands)
	}
	if onlyFaces == nil {
		reserve(count)
		m.eachHand(faces, count, func(set int, n, left int64) *big.Int {
			return m.meter.Times(m.meter.Binomial(left, n), m.meter.Power(die.Weights[die.Len()-1-set], n))
		}, add)
		return found
	}
	// The ways to show just some faces go by how many those are: all that stay within them, less those that show fewer.
	ways := make([]*big.Int, min(count, int64(die.Len()))+1)
	for size := range int64(len(ways)) {
		reserve(size)
		m.meter.Spend(int(size), budget.OutcomeCost+budget.Words(found.Total))
		ways[size] = new(big.Int).Set(m.meter.Power(big.NewInt(size), count))
		for fewer := range size {
			ways[size].Sub(ways[size], m.meter.Times(m.meter.Binomial(size, fewer), ways[fewer]))
		}
	}
	for size, weight := range ways {
		if weight.Sign() > 0 {
			m.eachHand(faces, int64(size), nil, func(hand []int64, _ *big.Int) { add(hand, weight) })
		}
	}
	return found
}

// take lists the hands of count entries from a deck. For a Deal, an outcome is the hand and then the rest.
func (m *Machine) take(step plan.Step, count, pool int64) *dist.Dist {
	deck := m.pools.Entries(m.pools.Intern(m.pools.Entries(pool))) // from the highest down
	deal, isDeal := step.(*plan.Deal)
	if isDeal {
		budget.Must(deal.CheckCount(count, int64(len(deck))))
	} else {
		budget.Must(step.(*plan.Bind).Value.(*plan.Sample).CheckCount(count, int64(len(deck))))
	}
	found, from := &dist.Dist{Width: len(plan.Sets(step)), Total: m.meter.Binomial(int64(len(deck)), count)}, bagOf(deck)
	m.expect(from.hands(count), 16+int64(len(deck)))
	var rest []int64
	m.eachHand(from, count, func(set int, n, _ int64) *big.Int { return m.meter.Binomial(from[set].Count, n) }, func(hand []int64, weight *big.Int) {
		if found.Values, found.Weights = append(found.Values, m.intern(hand)), append(found.Weights, weight); isDeal {
			rest = run.Sift(rest[:0], deck, hand, false)
			found.Values = append(found.Values, m.intern(rest))
		}
	})
	return found
}
