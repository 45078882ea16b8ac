package pool

import (
	"fmt"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// specOfEach returns the dice that a `[… for …]` makes. Each turn is first a die whose faces are the IDs of hands.
func specOfEach(env *Env, src *lower.Source) Spec {
	m, mapping := env.Meter, src.Mapping
	var turns Spec
	var counts []int64
	add := func(n int64, values ...int64) {
		setTurn(env, mapping, values...)
		turns.groups, counts = append(turns.groups, diceGroup{faces: env.Eval(mapping.Body)}), append(counts, n)
	}
	switch mapping.Over {
	case plan.OverEntries:
		return spread(env, turnsOverEntries(env, src))
	case plan.OverSets:
		for _, set := range env.Hands.Sets(src.Hand.N) {
			add(1, set.Face, set.Count)
		}
	case plan.OverPairs:
		for a, b := env.Hands.Sets(src.Hand.N), env.Hands.Sets(src.Other.N); len(a) > 0 && len(b) > 0; {
			x, y := &a[len(a)-1], &b[len(b)-1]
			n := min(x.Count, y.Count)
			add(n, x.Face, y.Face)
			a, b = takeFromLast(a, n), takeFromLast(b, n)
		}
	default:
		panic(fmt.Sprintf("pool: unknown kind of turn %d", mapping.Over))
	}
	turns.counts = dist.Certain(counts...)
	return spread(env, turns.tidied(m))
}

func setTurn(env *Env, mapping *lower.Mapping, values ...int64) {
	for i, slot := range mapping.Slots {
		env.Slots[slot] = values[i]
	}
}

func takeFromLast(sets []Set, n int64) []Set {
	if last := len(sets) - 1; sets[last].Count == n {
		return sets[:last]
	}
	sets[len(sets)-1].Count -= n
	return sets
}

func turnsOverEntries(env *Env, src *lower.Source) Spec {
	m, turns := env.Meter, emptySpec()
	for _, input := range src.Inputs {
		if input.Kind == lower.HandSource { // as dice, since each entry has its own turn
			turns = turns.with(m, specOfHands(env, dist.Certain(input.Hand.N)))
		} else {
			turns = turns.with(m, specOf(env, input, nil))
		}
	}
	turns = turns.tidied(m)
	for i, g := range turns.groups {
		turns.groups[i].faces = g.faces.Then(m, 1, func(face []int64) *dist.Dist {
			setTurn(env, src.Mapping, face...)
			return env.Eval(src.Mapping.Body)
		})
		if g.bag != nil { // its weights must stay copies
			turns.groups[i].faces = g.faces.Relabel(m, func(face int64) int64 {
				setTurn(env, src.Mapping, face)
				return env.Value(src.Mapping.Body)
			})
		}
	}
	return turns.tidied(m)
}

// spread turns dice whose faces are hands into dice whose faces are entries.
//
// A die that shows at most one entry is a plain die, of which a binomial number are rolled.
// Any other becomes known entries, whose counts are the sum of one tuple for each die.
func spread(env *Env, turns Spec) Spec {
	m := env.Meter
	var spec Spec
	known := map[int64]int{}
	rolls := make([]func(n int64) *dist.Dist, len(turns.groups)) // the counts that n dice of each group give
	for i, g := range turns.groups {
		if slices.ContainsFunc(g.faces.Values, func(hand int64) bool { return hasSeveral(env.Hands, hand) }) {
			spec.addKnownFaces(env, g.faces, known)
			var sums []*dist.Dist
			rolls[i] = func(n int64) *dist.Dist {
				if sums == nil {
					width := len(spec.groups)
					sums = []*dist.Dist{dist.Certain(make([]int64, width)...), countsOfHands(env, g.faces, known, width)}
				}
				for int64(len(sums)) <= n {
					sums = append(sums, addTuples(m, sums[len(sums)-1], sums[1]))
				}
				return sums[n]
			}
			continue
		}
		column := len(spec.groups)
		die, shows := shownDie(env, g.faces)
		spec.groups = append(spec.groups, diceGroup{faces: die, bag: g.bag})
		rolls[i] = func(n int64) *dist.Dist {
			counts := make([]int64, len(spec.groups))
			return dist.Sum(m, syntax.Span{}, []dist.Term{{Die: shows, N: n}}).Map(m, len(counts), func(shown []int64) []int64 {
				counts[column] = shown[0]
				return counts
			})
		}
	}
	spec.counts = turns.counts.Then(m, len(spec.groups), func(counts []int64) *dist.Dist {
		sum := dist.Certain(make([]int64, len(spec.groups))...)
		for i, n := range counts {
			sum = addTuples(m, sum, rolls[i](n))
		}
		return sum
	})
	return spec
}

func hasSeveral(hands *Multisets, hand int64) bool {
	if hand == 0 {
		return false
	}
	earlier, last := hands.unlink(hand)
	return earlier != 0 || last.Count > 1
}

// shownDie splits a die of hands that have at most one entry: into the entry,
// given that there is one, and whether there is.
func shownDie(env *Env, hands *dist.Dist) (die, shows *dist.Dist) {
	shows = dist.Certain(1)
	if hands.Len() > 0 && hands.Lowest() == 0 {
		shown := dist.SumOf(hands.Weights[1:])
		shows = dist.Either(hands.Weights[0], shown)
		shows.Total, shows.Truncated = hands.Total, hands.Truncated
		hands = &dist.Dist{Width: 1, Values: hands.Values[1:], Weights: hands.Weights[1:], Total: new(big.Int).Set(shown)}
	}
	return hands.Relabel(env.Meter, func(hand int64) int64 {
		_, entry := env.Hands.unlink(hand)
		return entry.Face
	}), shows
}

func addTuples(m *budget.Meter, x, y *dist.Dist) *dist.Dist {
	sum := make([]int64, x.Width)
	return dist.Pair(m, x, y, x.Width, func(a, b []int64) []int64 {
		for i := range sum {
			sum[i] = a[i] + b[i]
		}
		return sum
	})
}
