package answer

import (
	"math"
	"math/big"
	"strconv"
)

// This file says how far a simulated result may be from the truth, and whether it agrees with an exact one.

// z95 is how many standard deviations hold 95% of a normal distribution.
const z95 = 1.959963984540054

// Wilson returns the 95% interval for a chance that was seen as a count over trials.
func Wilson(seen Fraction) (low, high float64) {
	count, _ := seen.Num.Float64()
	trials, _ := seen.Den.Float64()
	// The conversion forbids a fused multiply-add, so that every processor agrees to the last bit.
	reach := count + z95*z95/2 + float64(z95*math.Sqrt(count*(trials-count)/trials+z95*z95/4))
	// The ends are the roots of a quadratic. Finding the lower from their product
	// keeps it accurate for a rare event, and exactly 0 for one never seen.
	low, high = count*count/(trials*reach), min(reach/(trials+z95*z95), 1)
	if seen.IsOne() {
		high = 1
	}
	return low, high
}

// Interval returns the 95% interval for a simulated chance or mean.
func (r *Result) Interval() (low, high float64) {
	if r.Form == Chance {
		return Wilson(r.Yes())
	}
	least, most := r.Number(r.Possible.Min).Float64(), r.Number(r.Possible.Max).Float64()
	if r.Trials < 2 {
		return least, most
	}
	mean := r.Mean.Float64()
	below, above := r.MeanMargins()
	return max(mean-below, least), min(mean+above, most)
}

// MeanMargins returns how far the 95% interval for a simulated mean reaches below and above it.
// One trial says nothing of the spread, so its interval is all that is possible.
func (r *Result) MeanMargins() (below, above float64) {
	room := func(end int64) float64 {
		return math.Abs(FromRat(new(big.Rat).Sub(r.Number(end).Rat(), r.Mean.Rat())).Float64())
	}
	return r.margin(room(r.Possible.Min)), r.margin(room(r.Possible.Max))
}

// margin is Student's, unless there is room on that side for a leap far beyond the spread that was seen.
// Such leaps may have been missed. Enough of them to shift the mean by d would add about d × leap to the
// variance, so the margin solves d² = student² + z² × d × leap / trials, as Wilson's does for a chance.
func (r *Result) margin(room float64) float64 {
	const ordinary = 6 // standard deviations, within which the trials speak for themselves
	if r.Trials < 2 {
		return room
	}
	trials := float64(r.Trials)
	student := student95(trials-1) * r.SD / math.Sqrt(trials)
	unseen := max(min(r.Leap, room)-float64(ordinary*r.SD), 0) * z95 * z95 / (2 * trials)
	if unseen == 0 {
		return min(student, room)
	}
	return min(unseen+math.Sqrt(float64(unseen*unseen)+float64(student*student)), room)
}

// student95 is z95 for Student's t distribution, by its Cornish-Fisher series
// (Abramowitz and Stegun, 26.7.5), which is within 0.2% from three degrees of freedom.
func student95(freedom float64) float64 {
	switch freedom {
	case 1:
		return 12.706205
	case 2:
		return 4.302653
	}
	return z95 + (2.372271+(2.822499+(2.555850+1.589534/freedom)/freedom)/freedom)/freedom
}

// suspicion is the chance that a faultless run has any result called beyond chance.
const suspicion = 0.001

// A Check holds a simulated result against the exact one.
type Check struct {
	Exact *Result // exact or bounded

	// Luck is at least the chance that luck alone gives so large a difference: a p-value, to three digits.
	Luck float64

	// WithinChance is the verdict, which allows for the number of results in the run.
	WithinChance bool
}

// Compare holds seen, one of so many results of a run, against the truth.
func Compare(seen, truth *Result, results int) *Check {
	luck := min(roundedUp(luckOf(seen, truth)), 1)
	return &Check{Exact: truth, Luck: luck, WithinChance: luck*float64(results) >= suspicion}
}

func luckOf(seen, truth *Result) float64 {
	switch truth.Form {
	case Chance:
		return countLuck(seen.Yes(), truth.Yes(), truth.Bound)
	case Distribution:
		return distributionLuck(seen, truth)
	case MeanOnly:
		return meanLuck(seen, truth)
	case Words, Combinations, Hands:
		return categoryLuck(seen, truth)
	}
	panic("answer: unknown form " + truth.Form)
}

// roundedUp returns a number of three digits that is at least x. It drops the last
// digits of logarithms and exponentials, on which processors disagree.
func roundedUp(x float64) float64 {
	const headroom = 1.0051 // rounding to the nearest loses at most 0.5%
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x*headroom, 'g', 3, 64), 64)
	return rounded
}

// distributionLuck tests the count of each outcome, which shows a local fault, and
// the count up to it, which shows a drift. It multiplies the least p-value by the
// number of tests (Bonferroni). Unlike chi-squared, that holds however sparse the tails are.
func distributionLuck(seen, truth *Result) float64 {
	got, want := seen.Scan(), truth.Scan()
	least, tests := 1.0, 0.0
	for got.next < len(seen.Values) || want.next < len(truth.Values) {
		high := seen.BinEnd(min(got.peek(), want.peek()))
		g, w := got.Through(high), want.Through(high)
		least = min(least, countLuck(g.Exactly, w.Exactly, truth.Bound), countLuck(g.AtMost, w.AtMost, truth.Bound))
		tests += 2
	}
	return min(least*tests, 1)
}

// categoryLuck tests the count of each category, and allows for the number of tests.
func categoryLuck(seen, truth *Result) float64 {
	least, all := 1.0, Union(seen, truth)
	for _, c := range all {
		least = min(least, countLuck(seen.ChanceOf(c), truth.ChanceOf(c), truth.Bound))
	}
	return min(least*float64(len(all)), 1)
}

// meanLuck is a two-sided test of a mean by the normal law. It is the one test here
// that is not a proven bound, so it passes a run too short for that law to hold.
func meanLuck(seen, truth *Result) float64 {
	const enoughTrials = 100
	gap := math.Abs(seen.Mean.Float64()-truth.Mean.Float64()) - truth.Bound
	if gap <= 0 || seen.Trials < enoughTrials || seen.SD == 0 {
		return 1
	}
	return math.Erfc(gap / seen.SD * math.Sqrt(float64(seen.Trials)/2))
}

// countLuck is a two-sided binomial test of a count over trials against a chance
// that is known to within slack.
func countLuck(seen, chance Fraction, slack float64) float64 {
	trials, _ := seen.Den.Float64()
	tail := func(seen, chance Fraction) float64 {
		count, _ := seen.Num.Float64()
		return upperTail(count, trials, min(chance.Float64()+slack, 1))
	}
	return min(2*tail(seen, chance), 2*tail(seen.Rest(), chance.Rest()), 1)
}

// upperTail is at least the chance of k or more successes in n trials of chance p.
// It is the lesser of two proven bounds, so it needs no sum over 1e15 terms and no
// appeal to large counts: Chernoff's is close for a rare event, and Zubkov and
// Serov's, which is off by at most one success, for any other.
func upperTail(k, n, p float64) float64 {
	if k <= n*p {
		return 1
	}
	tail := math.Exp(-divergence(k, n, p))
	if k-1 > n*p {
		tail = min(tail, math.Erfc(math.Sqrt(divergence(k-1, n, p)))/2)
	}
	return tail
}

// divergence is n times the Kullback-Leibler divergence of k/n from p, for k above np.
func divergence(k, n, p float64) float64 {
	excess := k - n*p
	d := k * math.Log1p(excess/(n*p))
	if k < n {
		d += (n - k) * math.Log1p(-excess/(n*(1-p)))
	}
	return max(d, 0)
}
