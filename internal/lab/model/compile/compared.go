package compile

import (
	"cmp"
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// A large die that is only compared is rolled as one of three faces: below, at and above the other side. That is how a chance
// that changes is rolled too. Otherwise d(n) == 1 for each of 10,000 values of n would list 50 million faces.

// comparedDie returns the die and the other side, if x compares one plain die that may be large with a number that rolls nothing.
func comparedDie(x plan.Node) (die *plan.Dice, other plan.Number) {
	const large = 1000
	test, isBinary := x.(*plan.Binary)
	if !isBinary || !test.Op.Compares() {
		return nil, nil
	}
	for _, sides := range [][2]plan.Number{{test.X, test.Y}, {test.Y, test.X}} {
		sum, isStat := sides[0].(*plan.Stat)
		if !isStat || sum.Kind != plan.Sum || !run.Pure(sides[1]) {
			continue
		}
		die, isDice := sum.Pool.(*plan.Dice)
		if !isDice || len(die.Suffixes) > 0 || die.Face.Max < large {
			continue
		}
		count, fixed := die.Count.(*plan.Const)
		if fixed && count.N == 1 && (die.Sides != nil && run.Pure(die.Sides) || len(die.Faces) == 1 && die.Faces[0].Min == 1) {
			return die, sides[1]
		}
	}
	return nil, nil
}

// sidesOf returns how many sides a comparedDie has.
func sidesOf(die *plan.Dice) plan.Number {
	return cmp.Or(die.Sides, constant(die.Span, die.Face.Max))
}

// compared names the sides of a comparedDie and the number that it is compared with, so that they can be the inputs of a chunk.
func (u *unnester) compared(x plan.Node, die *plan.Dice, other plan.Number) plan.Node {
	at, sides, named := other.About().Span, sidesOf(die), other
	if die.Sides != nil && plan.Reads(sides) == nil {
		sides = u.named(sides, sides).(plan.Number)
	}
	if _, fixed := other.(*plan.Const); !fixed { // All numbers beyond the faces are alike.
		beyond := binary(plan.Add, sides, constant(at, 1))
		within := binary(plan.Max, constant(at, 0), binary(plan.Min, other, beyond))
		named = u.named(within, within).(plan.Number)
	}
	return substituted(x, func(operand plan.Node) plan.Node {
		return map[plan.Node]plan.Node{sidesOf(die): sides, other: named}[operand]
	})
}

// lumpedDie returns x with a die of three faces, if it is a comparedDie of which all else is known. Otherwise it returns nil.
func lumpedDie(x plan.Node, known map[*plan.Var]plan.Node) plan.Node {
	die, other := comparedDie(x)
	if die == nil {
		return nil
	}
	sides, sized := valueOf(sidesOf(die), known)
	face, fixed := valueOf(other, known)
	if !sized || !fixed || sides < 1 || sides > plan.MaxSides {
		return nil
	}
	middle, lumped := min(max(face, 1), sides), *die
	lumped.Sides, lumped.Faces = nil, slices.DeleteFunc(plan.Faces{
		{Range: plan.Only(middle - 1), Weight: middle - 1}, {Range: plan.Only(middle), Weight: 1}, {Range: plan.Only(middle + 1), Weight: sides - middle},
	}, func(run plan.Run) bool { return run.Weight == 0 })
	return withOperands(x, func(operand plan.Node) plan.Node {
		if operand == other {
			return constant(other.About().Span, face)
		}
		return statOf(operand.(*plan.Stat), &lumped)
	})
}
