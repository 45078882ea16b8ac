package compile

import (
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// Where whole hands are wanted of plain dice or of a bag, listing them is much quicker than the loop-free engine's walk.

// plainThrow returns the dice of a chunk that only rolls a hand of fixed dice, and how many they are. Otherwise it returns nil.
func (d *dice) plainThrow(inputs []int64) (*plan.Dice, int64) {
	bind, ok := d.steps[0].(*plan.Bind)
	if !ok || len(d.steps) > 1 || len(d.outputs) == 0 {
		return nil, 0
	}
	if x, ok := bind.Value.(*plan.Dice); ok && x.Sides == nil && len(x.Suffixes) == 0 {
		if count, fixed := x.Count.(*plan.Const); fixed {
			return x, count.N
		}
		if i := slices.Index(d.inputs, plan.Reads(x.Count)); i >= 0 {
			return x, inputs[i]
		}
	}
	return nil, 0
}

// throw lists the hands of a plainThrow.
func (m *Machine) throw(x *plan.Dice, count int64) *dist.Dist {
	run.Check(plan.CheckCount(x.Count, count))
	die := dist.Die(m.meter, x.Faces).Reduced(m.meter)
	hands := 1.0
	for i := range min(count, int64(die.Len()-1)) {
		hands = min(hands*float64(count+int64(die.Len())-1-i)/float64(i+1), 1<<31-1)
	}
	m.meter.Reserve(int(hands), 32+int(count)+int(count)*die.Total.BitLen()/64)
	found := &dist.Dist{Width: 1, Total: m.meter.Power(die.Total, count)}
	hand, weights := make([]int64, 0, count), dist.NewWeights(int(hands*1.000001+1), found.Total)
	var walk func(faces int, ways *big.Int)
	walk = func(faces int, ways *big.Int) {
		held := len(hand)
		left := count - int64(held)
		if left == 0 {
			m.meter.Spend(dist.OutcomeCost + 8*held)
			found.Values, found.Weights = append(found.Values, m.pools.InternOrdered(hand)), append(found.Weights, weights[len(found.Weights)].Set(ways))
			return
		}
		// Each turn gives some dice one face, having passed over all the higher ones. The lowest takes all that are left.
		var more big.Int
		for face := faces - 1; face >= 0; face-- {
			for n := int64(1); n <= left; n++ {
				if hand = append(hand, die.Values[face]); face > 0 || n == left {
					factor := m.meter.Times(m.meter.Binomial(left, n), m.meter.Power(die.Weights[face], n))
					m.meter.Spend(dist.LookupCost + dist.Words(ways)*dist.Words(factor))
					walk(face, more.Mul(ways, factor))
				}
			}
			hand = hand[:held]
		}
	}
	walk(die.Len(), dist.One)
	return found
}

// take lists the hands of count entries from a bag. For a Deal, an outcome is the hand and then the rest.
func (m *Machine) take(step plan.Step, count int64, bag []int64) *dist.Dist {
	size := int64(len(bag))
	deal, isDeal := step.(*plan.Deal)
	if isDeal {
		run.Check(deal.CheckCount(count, size))
	} else {
		run.Check(step.(*plan.Bind).Value.(*plan.Sample).CheckCount(count, size))
	}
	bag = slices.Sorted(slices.Values(bag))
	slices.Reverse(bag)
	found := &dist.Dist{Width: len(plan.Sets(step)), Total: m.meter.Binomial(size, count)}
	var hand, rest []int64
	handBytes := 256 + 10*int(size) // until the caller can count the pools
	var walk func(bag []int64, ways *big.Int)
	walk = func(bag []int64, ways *big.Int) {
		wanted := int(count) - len(hand)
		if wanted == 0 {
			m.meter.Spend(2*dist.OutcomeCost + 8*int(size))
			m.meter.Hold(handBytes)
			found.Values, found.Weights = append(found.Values, m.pools.InternOrdered(hand)), append(found.Weights, ways)
			if isDeal {
				found.Values = append(found.Values, m.pools.InternOrdered(append(rest, bag...)))
			}
			return
		}
		// Each turn takes some of one face, having passed over all the higher ones.
		held, passed := len(hand), len(rest)
		for len(bag) >= wanted {
			copies, before := run.LeadingSet(bag), len(rest)
			for n := max(1, wanted-(len(bag)-copies)); n <= min(copies, wanted); n++ {
				hand, rest = append(hand[:held], bag[:n]...), append(rest[:before], bag[n:copies]...)
				walk(bag[copies:], m.meter.Times(ways, m.meter.Binomial(int64(copies), int64(n))))
			}
			rest, bag = append(rest[:before], bag[:copies]...), bag[copies:]
		}
		hand, rest = hand[:held], rest[:passed]
	}
	walk(bag, dist.One)
	m.meter.Free(handBytes * found.Len())
	return found
}
