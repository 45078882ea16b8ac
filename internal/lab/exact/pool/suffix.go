package pool

import (
	"fmt"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// suffixed applies a suffix to dice. Whatever it rolls afresh is the plain die.
func suffixed(env *Env, dice Spec, suffix plan.Suffix, plain *dist.Dist, match plan.Match, at syntax.Span) Spec {
	m := env.Meter
	switch suffix.Kind {
	case plan.CutSuffix:
		return specOfHands(env, newCutFold(env, suffix.Cut, suffix.N).read(dice))
	case plan.Explode:
		return exploded(m, dice, plain, match)
	case plan.Compound:
		return replaced(m, dice, match, compounding(m, plain, match, at))
	case plan.RerollAlways:
		_, other := split(m, plain, match)
		return replaced(m, dice, match, func(*dist.Dist) *dist.Dist { return other })
	case plan.RerollOnce:
		return replaced(m, dice, match, func(*dist.Dist) *dist.Dist { return plain })
	}
	panic(fmt.Sprintf("pool: unknown suffix %d", suffix.Kind))
}

// split returns the die given that it matches, and given that it does not.
// The two totals add up to the die's.
func split(m *budget.Meter, die *dist.Dist, match plan.Match) (matching, other *dist.Dist) {
	matching = die.Filter(m, func(face []int64) bool { return match.Contains(face[0]) })
	other = die.Filter(m, func(face []int64) bool { return !match.Contains(face[0]) })
	matching.Total, other.Total = dist.SumOf(matching.Weights), dist.SumOf(other.Weights)
	return matching, other
}

// replaced changes each die, where it matches, into what becomes gives for those faces.
func replaced(m *budget.Meter, dice Spec, match plan.Match, becomes func(matching *dist.Dist) *dist.Dist) Spec {
	dice.groups = slices.Clone(dice.groups)
	for i, group := range dice.groups {
		matching, other := split(m, group.faces, match)
		dice.groups[i].faces = dist.Either(other.Total, matching.Total).Then(m, 1, func(matched []int64) *dist.Dist {
			if matched[0] == 1 {
				return becomes(matching)
			}
			return other
		})
	}
	return dice
}

// explosions returns the distribution of how often a fresh die explodes in a row.
func explosions(m *budget.Meter, again, stop *dist.Dist) *dist.Dist {
	d := &dist.Dist{Width: 1, Total: new(big.Int).Lsh(dist.One, m.Precision()), Truncated: true}
	sides := new(big.Int).Add(again.Total, stop.Total)
	left := new(big.Int).Set(d.Total)
	for n := int64(0); left.BitLen() > int(m.Precision())-m.Depth; n++ {
		m.Spend(3 * budget.OutcomeCost)
		weight := new(big.Int).Mul(left, stop.Total)
		d.Push(n, weight.Quo(weight, sides))
		left.Quo(left.Mul(left, again.Total), sides)
	}
	return d
}

// compounding returns what a die that matched becomes when its explosions are added in.
func compounding(m *budget.Meter, plain *dist.Dist, match plan.Match, at syntax.Span) func(matching *dist.Dist) *dist.Dist {
	again, stop := split(m, plain, match)
	chain := stop
	added := explosions(m, again, stop).Then(m, 1, func(n []int64) *dist.Dist {
		if n[0] > 0 {
			chain = dist.Sum(m, at, []dist.Term{{Die: chain, N: 1}, {Die: again, N: 1}})
		}
		return chain
	})

	return func(matching *dist.Dist) *dist.Dist {
		return dist.Sum(m, at, []dist.Term{{Die: matching, N: 1}, {Die: added, N: 1}})
	}
}

// exploded adds a fresh die for each that matches, and so on.
//
// However many dice are rolled afresh, as many end up not matching, and the
// number that match on the way is a sum of that many runs of explosions.
func exploded(m *budget.Meter, dice Spec, plain *dist.Dist, match plan.Match) Spec {
	again, stop := split(m, plain, match)
	fresh := func(n int64) *dist.Dist { return dist.Repeated(m, dist.Term{Die: explosions(m, again, stop), N: n}) }
	groups := []diceGroup{{faces: stop}, {faces: again}}
	if len(dice.groups) == 1 && dice.groups[0].faces == plain {
		n := dice.counts.Values[0]
		return Spec{groups, fresh(n).Map(m, 2, func(extra []int64) []int64 { return []int64{n, extra[0]} })}
	}

	// Dice that were rerolled or kept are unlike fresh ones, so each group is split first.
	counts := dice.counts.Map(m, 2+len(dice.groups), func(old []int64) []int64 { return append([]int64{0, 0}, old...) })
	groups = append(groups, dice.groups...)
	for i, group := range dice.groups {
		matching, other := split(m, group.faces, match)
		groups[2+i].faces, groups = other, append(groups, diceGroup{faces: matching})
		counts = counts.Then(m, len(groups), func(old []int64) *dist.Dist {
			matches := dist.Sum(m, syntax.Span{}, []dist.Term{{Die: dist.Either(other.Total, matching.Total), N: old[2+i]}})
			return matches.Map(m, len(groups), func(n []int64) []int64 {
				next := append(slices.Clone(old), n[0])
				next[0], next[2+i] = old[0]+n[0], old[2+i]-n[0]
				return next
			})
		})
	}
	extras := map[int64]*dist.Dist{}
	return Spec{groups, counts.Then(m, len(groups), func(old []int64) *dist.Dist {
		if extras[old[0]] == nil {
			extras[old[0]] = fresh(old[0])
		}
		return extras[old[0]].Map(m, len(groups), func(extra []int64) []int64 {
			next := slices.Clone(old)
			next[1] = extra[0]
			return next
		})
	})}
}
