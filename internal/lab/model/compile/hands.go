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

// Where whole hands are wanted of plain dice or of a bag, listing them is much quicker than the loop-free engine's walk.

// plainThrow lists the hands of a chunk that only rolls fixed dice, or keeps one of each face of them. Otherwise it returns nil.
func (m *Machine) plainThrow(d *dice, inputs []int64) *dist.Dist {
	bind, ok := d.steps[0].(*plan.Bind)
	if !ok || len(d.steps) > 1 || len(d.outputs) == 0 {
		return nil
	}
	faces := run.FacesOf(bind.Value)
	x, ok := cmp.Or[plan.Node](faces, bind.Value).(*plan.Dice)
	if !ok || x.Sides != nil || len(x.Suffixes) > 0 {
		return nil
	}
	var count int64
	if fixed, ok := x.Count.(*plan.Const); ok {
		count = fixed.N
	} else if i := slices.Index(d.inputs, plan.Reads(x.Count)); i >= 0 {
		count = inputs[i]
	} else {
		return nil
	}
	run.Check(plan.CheckCount(x.Count, count))
	switch die := dist.Die(m.meter, x.Faces).Reduced(m.meter); {
	case faces == nil:
		return m.throw(die, count)
	case die.Total.Cmp(big.NewInt(int64(die.Len()))) == 0:
		return m.throwFaces(die, count)
	}
	return nil
}

// throw lists the hands of so many dice.
func (m *Machine) throw(die *dist.Dist, count int64) *dist.Dist {
	hands := 1.0
	for i := range min(count, int64(die.Len()-1)) {
		hands = min(hands*float64(count+int64(die.Len())-1-i)/float64(i+1), 1<<31-1)
	}
	m.meter.Reserve(int(hands), 32+int(count)+int(count)*die.Total.BitLen()/64)
	room, total := int(hands*1.000001+1), m.meter.Power(die.Total, count)
	found := &dist.Dist{Width: 1, Values: make([]int64, 0, room), Weights: dist.NewWeights(room, total), Total: total}
	hand, products := make([]int64, 0, count), make([]big.Int, die.Len())
	var walk func(faces int, ways *big.Int)
	walk = func(faces int, ways *big.Int) {
		held := len(hand)
		left := count - int64(held)
		if left == 0 {
			m.meter.Spend(budget.OutcomeCost + 8*held)
			found.Weights[len(found.Values)].Set(ways)
			found.Values = append(found.Values, m.pools.InternOrdered(hand))
			return
		}
		// Each turn gives some dice one face, having passed over all the higher ones. The lowest takes all that are left.
		for face := faces - 1; face >= 0; face-- {
			for n := int64(1); n <= left; n++ {
				if hand = append(hand, die.Values[face]); face > 0 || n == left {
					factor := m.meter.Times(m.meter.Binomial(left, n), m.meter.Power(die.Weights[face], n))
					m.meter.Spend(budget.LookupCost + budget.Words(ways)*budget.Words(factor))
					if dist.IsOne(factor) {
						walk(face, ways)
					} else {
						walk(face, products[face].Mul(ways, factor))
					}
				}
			}
			hand = hand[:held]
		}
	}
	walk(die.Len(), dist.One)
	found.Weights = found.Weights[:len(found.Values)]
	return found
}

// throwFaces lists the sets of faces that so many fair dice can show. The ways to show just a given set go by its size alone.
func (m *Machine) throwFaces(die *dist.Dist, count int64) *dist.Dist {
	found := &dist.Dist{Width: 1, Total: m.meter.Power(die.Total, count)}
	ways, sets := make([]*big.Int, min(count, int64(die.Len()))+1), 1.0
	for size := range int64(len(ways)) { // all that stay within the set, less those that show a smaller one
		m.meter.Reserve(int(min(sets, 1<<31-1)), 32+int(size))
		m.meter.Spend(int(size), budget.OutcomeCost+budget.Words(found.Total))
		ways[size], sets = new(big.Int).Set(m.meter.Power(big.NewInt(size), count)), sets*float64(int64(die.Len())-size)/float64(size+1)
		for fewer := range size {
			ways[size].Sub(ways[size], m.meter.Times(m.meter.Binomial(size, fewer), ways[fewer]))
		}
	}
	var walk func(faces int, hand []int64)
	walk = func(faces int, hand []int64) {
		if weight := ways[len(hand)]; weight.Sign() > 0 {
			m.meter.Spend(budget.OutcomeCost + 8*len(hand))
			found.Values, found.Weights = append(found.Values, m.pools.InternOrdered(hand)), append(found.Weights, weight)
		}
		for face := faces - 1; face >= 0 && len(hand) < cap(hand); face-- {
			walk(face, append(hand, die.Values[face]))
		}
	}
	walk(die.Len(), make([]int64, 0, len(ways)-1))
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
			m.meter.Spend(2*budget.OutcomeCost + 8*int(size))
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
