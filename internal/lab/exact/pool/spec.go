package pool

import (
	"fmt"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/plan"
)

// A Spec is dice that are about to be rolled: some groups, and the joint distribution of
// how many are taken from each. Every source without an order comes down to one.
// A known entry is a die with one face, and an explosion is a number of extra dice.
type Spec struct {
	groups []diceGroup
	counts *dist.Dist
}

// A diceGroup is like dice, or a draw from a bag whose weights are copies that are not put back.
type diceGroup struct {
	faces *dist.Dist
	bag   *bag // nil for dice
	lane  int  // see Fold
}

// A bag stands for one set of copies. The groups that share it cannot draw the same copy.
type bag struct{ left int64 }

func emptySpec() Spec { return Spec{counts: dist.Certain()} }

func likeDice(die *dist.Dist, n int64) Spec { return Spec{[]diceGroup{{faces: die}}, dist.Certain(n)} }

func drawn(from *bag, copies *dist.Dist, n int64) Spec {
	return Spec{[]diceGroup{{faces: copies, bag: from}}, dist.Certain(n)}
}

func (s Spec) inLane(lane int) Spec {
	s.groups = slices.Clone(s.groups)
	for i := range s.groups {
		s.groups[i].lane = lane
	}
	return s
}

// with returns s and some independent dice as one.
func (s Spec) with(m *budget.Meter, other Spec) Spec {
	if len(s.groups) == 0 && s.counts.IsCertain() {
		return other
	}
	var counts []int64
	both := dist.Pair(m, s.counts, other.counts, len(s.groups)+len(other.groups), func(x, y []int64) []int64 {
		counts = append(append(counts[:0], x...), y...)
		return counts
	})
	return Spec{slices.Concat(s.groups, other.groups), both}.tidied(m)
}

// tidied merges equal groups and leaves out those from which nothing is taken.
func (s Spec) tidied(m *budget.Meter) Spec {
	var groups []diceGroup
	target := make([]int, len(s.groups))
	for i, most := range s.most() {
		g := s.groups[i]
		if target[i] = -1; most == 0 {
			continue
		}
		if g.bag == nil {
			g.faces = g.faces.Reduced(m)
		}
		m.Spend(len(groups), 8)
		target[i] = slices.IndexFunc(groups, func(other diceGroup) bool {
			return g.bag == other.bag && g.lane == other.lane && g.faces.Equal(other.faces)
		})
		if target[i] < 0 {
			target[i], groups = len(groups), append(groups, g)
		}
	}
	if len(groups) == len(s.groups) {
		return Spec{groups, s.counts}
	}
	counts := make([]int64, len(groups))
	return Spec{groups, s.counts.Map(m, len(groups), func(old []int64) []int64 {
		clear(counts)
		for i, n := range old {
			if target[i] >= 0 {
				counts[target[i]] += n
			}
		}
		return counts
	})}
}

// most returns the largest count of each group.
func (s Spec) most() []int64 {
	most := make([]int64, len(s.groups))
	for i := range s.counts.Len() {
		for g, n := range s.counts.Outcome(i) {
			most[g] = max(most[g], n)
		}
	}
	return most
}

// faces returns the die of each group.
func (s Spec) faces() []*dist.Dist {
	dice := make([]*dist.Dist, len(s.groups))
	for i, g := range s.groups {
		dice[i] = g.faces
	}
	return dice
}

// allFaces returns every face of every group, ascending.
func (s Spec) allFaces() (faces []int64) {
	for _, g := range s.groups {
		faces = append(faces, g.faces.Values...)
	}
	slices.Sort(faces)
	return slices.Compact(faces)
}

// size returns the number of dice, or a bound on it if it is not certain.
func (s Spec) size() (size int64) {
	for _, n := range s.most() {
		size += n
	}
	return size
}

func (s Spec) isTruncated() bool {
	return s.counts.Truncated || slices.ContainsFunc(s.groups, func(g diceGroup) bool { return g.faces.Truncated })
}

// ways returns the weight of every roll of so many dice from each group.
func (s Spec) ways(m *budget.Meter, counts []int64) *big.Int {
	total := dist.One
	for i, g := range s.groups {
		if g.bag == nil {
			total = m.Times(total, m.Power(g.faces.Total, counts[i]))
		} else {
			total = m.Times(total, m.Binomial(g.faces.Total.Int64()-s.drawnBefore(i, counts), counts[i]))
		}
	}
	return total
}

// drawnBefore adds up the counts of the earlier groups that share the bag of group i.
func (s Spec) drawnBefore(i int, counts []int64) (n int64) {
	for j, g := range s.groups[:i] {
		if g.bag == s.groups[i].bag {
			n += counts[j]
		}
	}
	return n
}

// addKnownFaces adds a die for each face of the hands that has no column yet.
func (s *Spec) addKnownFaces(env *Env, hands *dist.Dist, columns map[int64]int) {
	var sets []Set
	for _, hand := range hands.Values {
		sets = env.Hands.appendSets(sets[:0], hand)
		for _, set := range sets {
			if _, known := columns[set.Face]; !known {
				columns[set.Face], s.groups = len(s.groups), append(s.groups, diceGroup{faces: dist.Certain(set.Face)})
			}
		}
	}
}

// decks holds, for the first sample from each deck of a query, a group that draws from that deck.
type decks map[*lower.Source]diceGroup

// specOf returns a source's dice, for the values that its params have now.
func specOf(env *Env, src *lower.Source, decks decks) Spec {
	if src.IsOff() {
		return emptySpec()
	}
	switch src.Kind {
	case lower.DiceSource:
		return specOfDice(env, src)
	case lower.TimesSource:
		return likeDice(DieOf(env, src), src.Count.N)
	case lower.DrawSource:
		draw := src.Node.(*plan.Draw)
		budget.Must(draw.CheckCount(src.Count.N))
		return drawn(&bag{}, dist.Die(env.Meter, draw.Bag), src.Count.N)
	case lower.HandSource:
		return specOfHand(env, src.Hand.N)
	case lower.SampleSource:
		return specOfSample(env, src, decks)
	case lower.EachSource:
		return specOfEach(env, src)
	case lower.LoopSource:
	}
	panic(fmt.Sprintf("pool: a source of kind %d has no spec", src.Kind))
}

// DieOf vets the count of some dice or of a `times`, and returns the distribution of one plain entry.
func DieOf(env *Env, src *lower.Source) *dist.Dist {
	if dice, ok := src.Node.(*plan.Dice); ok {
		return dist.Die(env.Meter, facesOf(dice, src))
	}
	if times, ok := src.Node.(*plan.Times); ok {
		if budget.Must(plan.CheckCount(times.Count, src.Count.N)); src.Count.N == 0 {
			return dist.Certain(0) // the body is not reached, so it raises nothing
		}
	}
	return env.Eval(src.Body)
}

func facesOf(dice *plan.Dice, src *lower.Source) plan.Faces {
	budget.Must(plan.CheckCount(dice.Count, src.Count.N))
	if src.Sides == nil {
		return dice.Faces
	}
	faces, err := dice.Die(src.Sides.N)
	budget.Must(err)
	return faces
}

func specOfDice(env *Env, src *lower.Source) Spec {
	dice := src.Node.(*plan.Dice)
	faces := facesOf(dice, src)
	die := dist.Die(env.Meter, faces)
	spec := likeDice(die, src.Count.N)
	for _, suffix := range dice.Suffixes {
		if src.Count.N > 0 {
			spec = suffixed(env, spec, suffix, die, suffix.On(faces), dice.Span)
		}
	}
	return spec
}

func specOfSample(env *Env, src *lower.Source, decks decks) Spec {
	deck, known := decks[src.Deck]
	if !known {
		deck.faces = copiesOf(env.Hands.Sets(src.Deck.Hand.N))
		deck.bag = &bag{left: deck.faces.Total.Int64()}
		decks[src.Deck] = deck
	}
	if src.Deal != nil {
		budget.Must(src.Deal.CheckCount(src.Count.N, deck.bag.left))
	} else {
		budget.Must(src.Node.(*plan.Sample).CheckCount(src.Count.N, deck.bag.left))
	}
	deck.bag.left -= src.Count.N
	return drawn(deck.bag, deck.faces, src.Count.N)
}

func copiesOf(sets []Set) *dist.Dist {
	d := &dist.Dist{Width: 1}
	for _, set := range sets {
		d.Push(set.Face, big.NewInt(set.Count))
	}
	d.Total = dist.SumOf(d.Weights)
	return d
}

// specOfHand returns a known hand. Dice with one face each suit the shortcuts, but a
// walk is quicker with one group, which is a bag that gives all that it holds.
func specOfHand(env *Env, hand int64) Spec {
	const fewSets = 24
	if sets := env.Hands.Sets(hand); len(sets) > fewSets {
		copies := copiesOf(sets)
		return drawn(&bag{}, copies, copies.Total.Int64())
	}
	return specOfHands(env, dist.Certain(hand))
}

// specOfHands returns the spec that comes out as each hand with its chance.
func specOfHands(env *Env, hands *dist.Dist) Spec {
	var spec Spec
	columns := map[int64]int{}
	spec.addKnownFaces(env, hands, columns)
	spec.counts = countsOfHands(env, hands, columns, len(spec.groups))
	return spec
}

func countsOfHands(env *Env, hands *dist.Dist, columns map[int64]int, width int) *dist.Dist {
	var sets []Set
	counts := make([]int64, width)
	return hands.Map(env.Meter, width, func(hand []int64) []int64 {
		clear(counts)
		sets = env.Hands.appendSets(sets[:0], hand[0])
		for _, set := range sets {
			counts[columns[set.Face]] = set.Count
		}
		return counts
	})
}
