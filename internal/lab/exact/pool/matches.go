package pool

import (
	"math"
	"math/big"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/syntax"
)

// largestSet returns the distribution of the size of the largest set among n dice, or nil
// if their faces have too many different weights. Sizes from limit up count as limit.
func largestSet(m *budget.Meter, die *dist.Dist, n, limit int64) *dist.Dist {
	_, _, classes := classify(m, die)
	steps, cells := strides(classes, int(n))
	if len(classes) > 1 && cells > mostCells {
		return nil
	}
	d := &dist.Dist{Width: 1, Total: m.Power(die.Total, n), Truncated: die.Truncated}
	c := &setCounter{meter: m, classes: classes, steps: steps, width: budget.Words(d.Total), known: map[int]counted{}}
	pushSizes(d, (n-1)/int64(die.Len())+1, min(n, limit), m.Power(die.Resolved(), n), func(most int64) *big.Int {
		return new(big.Int).Set(c.upTo(most, n).View(int(n), new(big.Int)))
	})
	return d.Rounded(m)
}

// largestSetByClass is largestSet for any mixture of dice. It returns nil if their faces fall into too many classes.
//
// Once it is known how many dice land in each class, it no longer matters which dice
// they were: each class is rolled as so many fair dice, and none may have a larger set.
func largestSetByClass(m *budget.Meter, dice Spec, limit int64) *dist.Dist {
	const mostLandings = 1 << 20
	faces, _, classes := classify(m, dice.faces()...)
	n := dice.size()
	if dice.isTruncated() || math.Pow(float64(n+1), float64(len(classes)-1)) > mostLandings {
		return nil
	}
	landings := landingsOf(m, dice, classes)
	counters, longest := make([]*setCounter, len(classes)), Spec{make([]diceGroup, len(classes)), landings}.most()
	for i, c := range classes {
		width := budget.Words(m.Power(big.NewInt(int64(c.size)), longest[i]))
		fair := []class{{c.size, []*big.Int{dist.One}}}
		counters[i] = &setCounter{meter: m, classes: fair, steps: []int{1}, width: width, known: map[int]counted{}}
	}
	d, ways := &dist.Dist{Width: 1, Total: dice.ways(m, dice.counts.Values)}, make([]dist.Series, len(classes))
	pushSizes(d, (n-1)/int64(len(faces))+1, min(n, limit), d.Total, func(most int64) *big.Int {
		for i, c := range counters {
			ways[i] = c.upTo(most, longest[i])
		}
		m.Spend(landings.Len(), len(classes), budget.LookupCost+budget.MultiplyCost(budget.Words(d.Total), budget.Words(d.Total))/2)
		var sum, view big.Int
		product, spare := new(big.Int), new(big.Int)
		for i, weight := range landings.Weights {
			for c, k := range landings.Outcome(i) {
				weight = product.Mul(weight, ways[c].View(int(k), &view))
				product, spare = spare, product
			}
			sum.Add(&sum, weight)
		}
		return &sum
	})
	return d
}

// landingsOf weighs how many dice land in each class, with one face standing for all those of its class.
// The counts are added up as the digits of one number, of which the first class has none.
func landingsOf(m *budget.Meter, dice Spec, classes []class) *dist.Dist {
	n, terms := dice.size(), make([]dist.Term, len(dice.groups))
	for i, count := range dice.counts.Values {
		// A die of one class has the weight 1, as dice are reduced, so the sum loses nothing of its total.
		die, digit := &dist.Dist{Width: 1}, int64(0)
		for _, c := range classes {
			die.Push(digit, c.weights[i])
			digit = max(digit*(n+1), 1)
		}
		die.Total = dist.SumOf(die.Weights)
		terms[i] = dist.Term{Die: die, N: count}
	}
	counts := make([]int64, len(classes))
	return dist.Sum(m, syntax.Span{}, terms).Map(m, len(counts), func(digits []int64) []int64 {
		counts[0] = n
		for c, rest := 1, digits[0]; c < len(counts); c, rest = c+1, rest/(n+1) {
			counts[c] = rest % (n + 1)
			counts[0] -= counts[c]
		}
		return counts
	})
}

// pushSizes adds the sizes from least to top, given the weight of each size or less.
// Top takes all that is left of the resolved weight.
func pushSizes(d *dist.Dist, least, top int64, resolved *big.Int, atMost func(size int64) *big.Int) {
	before := new(big.Int)
	for size := least; size < top; size++ {
		upTo := atMost(size)
		d.Push(size, new(big.Int).Sub(upTo, before))
		before = upTo
	}
	d.Push(top, new(big.Int).Sub(resolved, before))
}

// A setCounter weighs the sequences of rolls in which no face comes more than most times.
//
// Such a sequence of length i+1 is one of length i and then any face, unless that
// face has come most times already. Those cases are a choice of places for the
// face, and a sequence of the other faces in the places that remain.
type setCounter struct {
	meter   *budget.Meter
	classes []class // with the faces that are still allowed
	steps   []int
	most    int64
	width   int
	known   map[int]counted // by the cell for the faces taken out
}

// counted is what sequences found for one value of most. A larger one needs no more memory.
type counted struct {
	dist.Series
	most int64
}

// upTo returns the weights by length, up to longest, of the sequences with no set larger than most.
func (c *setCounter) upTo(most, longest int64) dist.Series {
	c.most = most
	if size := int64(c.classes[0].size); len(c.classes) == 1 && 4*most < min(size, longest/(most+1)) {
		return c.byPower(size, longest)
	}
	return c.sequences(0, longest)
}

// byPower is the quicker for small sets among many like faces. The weights have the exponential generating
// function (1 + x + ... + x^most/most!)^size, and Miller's recurrence for a power gives each from the few before it.
func (c *setCounter) byPower(size, longest int64) dist.Series {
	m, all := c.meter, dist.NewSeries(c.meter, int(longest)+1, c.width)
	all.Set(0, dist.One)
	var sum, factor, product, view big.Int
	for i := int64(1); i <= longest; i++ {
		m.Spend(int(c.most)+1, 3*budget.LookupCost+4*c.width)
		sum.SetUint64(0)
		for j := int64(1); j <= min(c.most, i); j++ {
			factor.Mul(m.Times(m.Binomial(i, j), m.Power(c.classes[0].weights[0], j)), big.NewInt((size+1)*j-i))
			sum.Add(&sum, product.Mul(&factor, all.View(int(i-j), &view)))
		}
		all.Set(int(i), product.Quo(&sum, big.NewInt(i)))
	}
	return all
}

// sequences is upTo with the faces of one cell taken out.
func (c *setCounter) sequences(cell int, longest int64) dist.Series {
	m, known := c.meter, c.known[cell]
	if known.most == c.most {
		return known.Series
	}
	type barred struct {
		weight *big.Int // of most+1 rolls of any one face in the class
		others dist.Series
	}
	var cases []barred
	anyFace := new(big.Int)
	for i := range c.classes {
		class := &c.classes[i]
		weight := m.Times(class.weights[0], big.NewInt(int64(class.size)))
		if anyFace.Add(anyFace, weight); class.size > 0 && longest > c.most {
			class.size--
			others := c.sequences(cell+c.steps[i], longest-c.most-1)
			class.size++
			cases = append(cases, barred{m.Times(weight, m.Power(class.weights[0], c.most)), others})
		}
	}

	if known.Words == nil {
		known.Series = dist.NewSeries(m, int(longest)+1, c.width)
	}
	all := known.Slice(0, int(longest)+1)
	clear(all.Words)
	all.Set(0, dist.One)
	var next, excess, product, view big.Int
	for i := range longest {
		m.Spend(len(cases)+1, 2*budget.LookupCost+c.width*c.width/4)
		next.Mul(all.View(int(i), &view), anyFace)
		if i >= c.most {
			excess.SetUint64(0)
			for _, b := range cases {
				excess.Add(&excess, product.Mul(b.others.View(int(i-c.most), &view), b.weight))
			}
			next.Sub(&next, product.Mul(&excess, m.Binomial(i, c.most)))
		}
		all.Set(int(i)+1, &next)
	}
	c.known[cell] = counted{all, c.most}
	return all
}
