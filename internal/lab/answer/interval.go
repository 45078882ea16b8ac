package answer

import (
	"math"
	"math/big"
)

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
