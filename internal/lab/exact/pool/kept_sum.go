package pool

import (
	"math/big"
	"math/bits"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
)

// keptSum returns the distribution of the total of the highest keep of n dice.
//
// Suppose the lowest kept die shows t, and j < keep dice are above it. The total is
// keep*t plus what those j exceed t by, which has the polynomial G^j, where G is the
// faces above t. So the cases for one t are a polynomial in G, and Horner's rule
// evaluates it with one cheap multiplication for each j.
func keptSum(m *budget.Meter, die *dist.Dist, n, keep int64) *dist.Dist {
	total := m.Power(die.Total, n)
	length, width := int(keep*(die.Highest()-die.Lowest()))+1, budget.Words(total)
	m.Expect(die.Len(), int(keep), length/4, width)
	sums := dist.NewSeries(m, length, width)
	horner, next, scratch := dist.NewSeries(m, length, width), dist.NewSeries(m, length, width), dist.NewSeries(m, length, width)
	faces, drop := dist.NewSweep(m, die), n-keep
	for i, t := range die.Values {
		faces.MoveTo(t)
		above := dist.RunsOf(&dist.Dist{Values: die.Values[i+1:], Weights: die.Weights[i+1:]}, t, 1)
		reach, atMost := int(die.Highest()-t), new(big.Int).Add(&faces.Below, &faces.At)

		// Of the rest of the dice, which are not above t, at most drop may be below it. Fits weighs
		// that, and spills weighs exactly drop below, times one more die below.
		fits, spills := m.Power(atMost, drop), m.Power(&faces.Below, drop+1)
		used := 0
		for rest := drop + 1; rest <= n; rest++ {
			fits = new(big.Int).Sub(m.Times(fits, atMost), spills)
			spills = new(big.Int).Mul(m.Times(spills, &faces.At), big.NewInt(rest))
			spills.Quo(spills, big.NewInt(rest-drop))

			grown := next.Slice(0, max(used+reach*min(used, 1), 1))
			clear(grown.Words)
			if used > 0 {
				grown.AddTimesRuns(m, horner.Slice(0, used), above, scratch)
			}
			if j := n - rest; reach > 0 || j == 0 {
				grown.Set(0, m.Times(m.Binomial(n, j), fits))
			}
			horner, next, used = next, horner, grown.Len()
		}
		sums.AddTimes(m, int(keep*(t-die.Lowest())), horner.Slice(0, used), dist.One)
	}
	return sums.Dist(m, keep*die.Lowest(), 1, total, die.Truncated)
}

// mixedKeptSum returns the distribution of the total of the highest keep of some unlike dice.
//
// The lowest kept die shows t when fewer than keep dice are above t, but not fewer
// than keep are above the face before t. If j dice are above a face, the total is
// their sum and keep-j times t. So each gap between two faces gives the same
// polynomials twice: added for the face below, and taken away for the face above.
func mixedKeptSum(m *budget.Meter, terms []dist.Term, keep int64) *dist.Dist {
	var faces []int64
	total, resolved, truncated := dist.One, dist.One, false
	for _, t := range terms {
		faces, truncated = append(faces, t.Die.Values...), truncated || t.Die.Truncated
		total, resolved = m.Times(total, m.Power(t.Die.Total, t.N)), m.Times(resolved, m.Power(t.Die.Resolved(), t.N))
	}
	slices.Sort(faces)
	faces = slices.Compact(faces)
	lowest, highest := faces[0], faces[len(faces)-1]
	m.Expect(len(faces), int(keep), int(keep), int(highest-lowest)/8)

	m.Reserve(int(keep*(highest-lowest))+1, 4+budget.Words(total))
	weights := make([]big.Int, keep*(highest-lowest)+1)
	weights[len(weights)-1].Set(resolved)
	for i, below := range faces[:len(faces)-1] {
		above := faces[i+1]
		g := newGap(m, terms, above, keep)
		added, taken := g.sums(int(above-below), int(highest-above))
		g.rescale(added, weights[keep*(below-lowest):], (*big.Int).Add)
		g.rescale(taken, weights[keep*(above-lowest):], (*big.Int).Sub)
	}
	d := &dist.Dist{Width: 1, Total: total, Truncated: truncated}
	for i := range weights {
		d.Push(keep*lowest+int64(i), &weights[i])
	}
	return d.Rounded(m)
}

// A gap parts each kind of die into the weight B of its faces below and the polynomial
// G of those above. The cases with j dice above are the term in y^j of the product of
// (B + yG)^n. To keep to whole numbers, it works with 1 + yG*unit/B, where unit is a
// multiple of every B, and the results are scaled back at the end.
type gap struct {
	meter *budget.Meter
	keep  int64
	kinds []gapKind
	unit  *big.Int
	below *big.Int // the product of each B^n that is not 0
	width int
}

type gapKind struct {
	n        int64
	below    *big.Int
	above    []dist.Run  // G*unit/B, from the first face above the gap
	previous dist.Series // see sums
}

func newGap(m *budget.Meter, terms []dist.Term, above, keep int64) *gap {
	g := &gap{meter: m, keep: keep, unit: dist.One, below: dist.One}
	dice := 0
	for _, t := range terms {
		m.Spend(t.Die.Len(), budget.LookupCost)
		first, _ := slices.BinarySearch(t.Die.Values, above)
		kind := gapKind{n: t.N, below: dist.SumOf(t.Die.Weights[:first])}
		if first > 0 {
			g.below = m.Times(g.below, m.Power(kind.below, t.N))
		}
		if first == t.Die.Len() {
			continue
		}
		if first > 0 {
			common := new(big.Int).GCD(nil, nil, g.unit, kind.below)
			g.unit = m.Times(g.unit, common.Quo(kind.below, common))
		}
		kind.above = dist.RunsOf(&dist.Dist{Values: t.Die.Values[first:], Weights: t.Die.Weights[first:]}, above, 1)
		g.kinds, dice = append(g.kinds, kind), dice+int(t.N)
	}

	heaviest := g.unit.BitLen()
	for _, kind := range g.kinds {
		scale, weight := g.unit, new(big.Int)
		if kind.below.Sign() > 0 {
			scale = new(big.Int).Quo(g.unit, kind.below)
		}
		for i, r := range kind.above {
			kind.above[i].Weight = m.Times(r.Weight, scale)
			weight.Add(weight, m.Times(kind.above[i].Weight, big.NewInt(int64(r.Length))))
		}
		heaviest = max(heaviest, weight.BitLen())
	}
	// Each of fewer than keep places has one of the dice, and a weight up to the heaviest.
	choices := min(dice, int(keep)*bits.Len(uint(dice)))
	g.width = (choices+int(keep-1)*heaviest+bits.Len(uint(dice)))/bits.UintSize + 1
	return g
}

// sums returns the sum of the terms for each j below keep, over unit^(keep-1): once
// with each term moved up by j times the gap's span, and once as it is. The faces above
// the gap reach that far beyond the first.
//
// With E(j) the term, and H(j) = G*(E(j) - H(j-1)) for each kind, the derivative of
// the product gives (j+1)*E(j+1) = the sum of n*H(j).
func (g *gap) sums(span, reach int) (moved, unmoved dist.Series) {
	m := g.meter
	length := int(g.keep-1)*reach + 1
	moved, unmoved = dist.NewSeries(m, length+int(g.keep-1)*span, g.width), dist.NewSeries(m, length, g.width)
	term, spare, scratch := dist.NewSeries(m, length, g.width), dist.NewSeries(m, length, g.width), dist.NewSeries(m, length, g.width)
	upTo := func(s dist.Series, j int64) dist.Series { return s.Slice(0, int(j)*reach+1) }
	term.Set(0, dist.One)

	// Dice that have no face below the gap are always above it.
	var sure int64
	for i, kind := range g.kinds {
		if kind.below.Sign() > 0 {
			g.kinds[i].previous = dist.NewSeries(m, length, g.width)
			continue
		}
		for range kind.n {
			if sure++; sure == g.keep {
				return moved, unmoved
			}
			clear(upTo(spare, sure).Words)
			spare.AddTimesRuns(m, upTo(term, sure-1), kind.above, scratch)
			term, spare = spare, term
		}
	}
	for j := sure; ; j++ {
		scaled := upTo(spare, j)
		clear(scaled.Words)
		scaled.AddTimes(m, 0, upTo(term, j), m.Power(g.unit, g.keep-1-j))
		moved.AddTimes(m, int(j)*span, scaled, dist.One)
		if unmoved.AddTimes(m, 0, scaled, dist.One); j == g.keep-1 {
			return moved, unmoved
		}
		for _, kind := range g.kinds {
			if kind.below.Sign() > 0 {
				upTo(spare, j).Apply(m, upTo(term, j), upTo(kind.previous, j).Number(), (*big.Int).Sub)
				clear(upTo(kind.previous, j).Words)
				kind.previous.AddTimesRuns(m, upTo(spare, j), kind.above, scratch)
			}
		}
		next := upTo(term, j+1)
		clear(next.Words)
		for _, kind := range g.kinds {
			if kind.below.Sign() > 0 {
				next.AddTimes(m, 0, upTo(kind.previous, j+1), big.NewInt(kind.n))
			}
		}
		next.Apply(m, next, big.NewInt(j+1-sure), (*big.Int).Quo)
	}
}

// rescale turns the sums into true weights, and applies op to put them into weights.
func (g *gap) rescale(sums dist.Series, weights []big.Int, op func(z, x, y *big.Int) *big.Int) {
	m := g.meter
	scale := m.Power(g.unit, g.keep-1)
	m.Spend(sums.Len(), 3*budget.LookupCost+budget.MultiplyCost(g.width, budget.Words(g.below)+4*budget.Words(scale)))
	var view, product, weight, rest big.Int
	for i := range sums.Len() {
		weight.QuoRem(product.Mul(sums.View(i, &view), g.below), scale, &rest)
		op(&weights[i], &weights[i], &weight)
	}
}
