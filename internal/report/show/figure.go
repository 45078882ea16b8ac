// Package show puts one figure or name into words, for every format of report.
// A figure gets only the digits that its method supports, and a name is safe to print.
package show

import (
	"math"
	"math/big"
	"strings"

	"github.com/dustin/go-humanize"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
)

// A Detail says how finely an exact chance is shown.
type Detail struct {
	digits int // significant ones, at least
	places int // after the point, at most
}

// The levels of detail.
var (
	Fine   = Detail{digits: 4, places: 8} // for the answer to a yes/no
	Coarse = Detail{digits: 2, places: 5} // for one line of a distribution
)

// shortLimit is the largest denominator of a fraction that is worth reading.
const shortLimit = 9_999_999_999

// Percent shows a chance of r with only the digits that r's method supports.
// It says 0% or 100% only of what is known to be impossible or certain.
func Percent(r *answer.Result, chance answer.Fraction, d Detail) string {
	if r.Method == answer.Simulated {
		return estimate(chance).percent()
	}
	if r.Method == answer.Bounded {
		p := chance.Float64()
		switch {
		case p <= 10*r.Bound:
			return "<" + Scientific(math.Ceil(math.Log10(p+r.Bound))+2, 1) + "%"
		case p > 0.5 && chance.Rest().Float64() <= 100*r.Bound:
			d.places = min(d.places, -2-Magnitude(chance.Rest().Float64()+r.Bound))
			return d.nearlyAll()
		}
		d.digits = min(d.digits, Magnitude(p/r.Bound))
	}
	return d.Percent(chance)
}

// Percent shows an exact chance.
func (d Detail) Percent(chance answer.Fraction) string {
	switch {
	case chance.IsZero():
		return "0%"
	case chance.IsOne():
		return "100%"
	}
	log := chance.Log10() + 2
	places := max(2, placesFor(log, d.digits))
	if places > d.places {
		return Scientific(log, d.digits) + "%"
	}
	if log > math.Log10(99) {
		if rest := chance.Rest().Log10() + 2; rest < -1 {
			places = max(2, placesFor(rest, d.digits/2))
		}
		if places > d.places {
			return d.nearlyAll()
		}
	}
	return percentage(chance, places)
}

func (d Detail) nearlyAll() string { return ">99." + strings.Repeat("9", d.places-1) + "%" }

// OneIn shows a chance of r as "1 in N", or how rarely it fails if it is nearly certain.
// It leaves the room to the exact value, where there is one to compare.
func OneIn(r *answer.Result, chance answer.Fraction) string {
	prefix, atZero := "1 in ", "never"
	if chance.Float64() > 0.95 {
		prefix, atZero, chance = "all but 1 in ", "always", chance.Rest()
	}
	switch {
	case chance.IsZero() && r.Method == answer.Exact:
		return atZero
	case r.Check != nil, chance.IsZero(), r.Method == answer.Bounded && chance.Float64() <= 1000*r.Bound:
		return ""
	}
	n := answer.Fraction{Num: chance.Den, Den: chance.Num}
	log, digits := n.Log10(), 3
	places := max(0, placesFor(log, digits))
	if r.Method == answer.Simulated {
		low, high := answer.Wilson(chance)
		margin := (high - low) / 2 / chance.Float64() * n.Float64()
		places = min(places, max(-Magnitude(margin), placesFor(log, 1)))
		if n.Float64() < 3 {
			places = max(places, 1) // else two in three would read "1 in 2"
		}
		digits = min(digits, places+1+int(log))
	}
	if log >= 12 {
		return prefix + Scientific(log, digits)
	}
	return prefix + TrimZeros(Decimal(n, places))
}

// Fraction shows f in lowest terms, if r is exact and that is short and not whole.
func Fraction(r *answer.Result, f answer.Fraction) string {
	if r.Method != answer.Exact {
		return ""
	}
	return shortFraction(f)
}

// MeanFraction is Fraction for r's mean.
func MeanFraction(r *answer.Result) string {
	if !r.ExactMean {
		return ""
	}
	return shortFraction(r.Mean)
}

func shortFraction(f answer.Fraction) string {
	if short, ok := f.Short(shortLimit); ok && !short.IsInt() && short.Num().BitLen() < 40 {
		return short.String()
	}
	return ""
}

// ChanceInterval shows the 95% interval for a chance of r, if r is simulated.
func ChanceInterval(r *answer.Result, chance answer.Fraction) string {
	if r.Method != answer.Simulated {
		return ""
	}
	return estimate(chance).interval()
}

// ChanceInFull shows a chance of r with its interval or its fraction.
func ChanceInFull(r *answer.Result, chance answer.Fraction) string {
	return Percent(r, chance, Fine) + Bracketed(ChanceInterval(r, chance)+Fraction(r, chance))
}

// YesInFull is chanceInFull for a yes/no, and adds the exact value if it was compared.
func YesInFull(r *answer.Result) string {
	text := ChanceInFull(r, r.Yes())
	if r.Check != nil {
		text += ", exact " + Percent(r.Check.Exact, r.Check.Exact.Yes(), Fine) + ", " + Verdict(r)
	}
	return text
}

// MeanInFull shows a mean with its interval or its fraction.
func MeanInFull(r *answer.Result) string { return Mean(r) + Bracketed(MeanInterval(r)+MeanFraction(r)) }

// Mean shows r's mean: to the digits of its interval, or else to a thousandth of the spread.
func Mean(r *answer.Result) string {
	if r.UnknownMean {
		return "unknown"
	}
	if r.Method == answer.Simulated {
		return Decimal(r.Mean, meanPlaces(r))
	}
	if r.Mean.IsZero() {
		return "0"
	}
	log := r.Mean.Log10()
	if !r.ExactMean && r.Method == answer.Bounded && r.SD > 0 {
		log = max(log, math.Log10(r.SD)-3) // a mean of nearly 0 may be an artefact of the bound
	}
	if log < -6 {
		return signOf(r.Mean) + Scientific(log, 4)
	}
	places := max(2, placesFor(log, 4))
	if r.SD > 0 {
		places = max(places, min(placesFor(math.Log10(r.SD), 3), 9))
	}
	if short, ok := r.Mean.Short(1000); ok && 1000%short.Denom().Int64() == 0 {
		return TrimZeros(Decimal(r.Mean, 3))
	}
	return Decimal(r.Mean, places)
}

// meanPlaces goes by the nearer end of the interval, so that a jackpot that was never seen hides no digit of what was.
func meanPlaces(r *answer.Result) int {
	below, above := r.MeanMargins()
	if margin := min(below, above); margin > 0 && r.Trials > 1 {
		return -Magnitude(margin)
	}
	return 0
}

// MeanInterval shows the 95% interval for a simulated mean, rounded outward, unless it has no width or no use.
func MeanInterval(r *answer.Result) string {
	if r.Method != answer.Simulated || r.Trials < 2 {
		return ""
	}
	const longest = 26
	below, above := r.MeanMargins()
	if below+above == 0 {
		return ""
	}
	// Half a unit more makes rounding to the nearest round outward.
	outward := func(margin float64, places int) *big.Rat {
		return new(big.Rat).SetFloat64(margin + math.Pow10(-places)/2)
	}
	end := func(margin float64, sign int64, limit plan.Fraction) string {
		places := meanPlaces(r)
		if margin > 2*min(below, above) {
			places = 1 - Magnitude(margin)
		}
		at := outward(margin, places)
		at.Add(r.Mean.Rat(), at.Mul(at, big.NewRat(sign, 1)))
		if at.Cmp(limit.Rat()) == int(sign) {
			return TrimZeros(Decimal(answer.FromRat(limit.Rat()), max(0, places)))
		}
		return Decimal(answer.FromRat(at), places)
	}
	if ends := end(below, -1, r.Number(r.Possible.Min)) + " to " + end(above, 1, r.Number(r.Possible.Max)); len(ends) <= longest {
		return ends
	}
	widest := max(below, above)
	return "± " + Decimal(answer.FromRat(outward(widest, -Magnitude(widest))), -Magnitude(widest))
}

// Deviation shows r's standard deviation. A simulated one is about as sure as the mean.
func Deviation(r *answer.Result) string {
	if r.UnknownSD {
		return "unknown"
	}
	if r.SD == 0 {
		return "0"
	}
	log := math.Log10(r.SD)
	if log < -6 || log >= 12 {
		return Scientific(log, 3)
	}
	places := max(0, placesFor(log, 4))
	if r.Method == answer.Simulated {
		places = max(min(places, meanPlaces(r)), placesFor(log, 1))
	}
	return Decimal(answer.FromFloat(r.SD), places)
}

// Variance shows r's variance, to as many digits as its standard deviation, or in full if it is short.
func Variance(r *answer.Result) string {
	v, exact := r.Variance()
	if r.UnknownSD || v.IsZero() {
		return Deviation(r)
	}
	log, digits := v.Log10(), 4
	if r.Method == answer.Simulated {
		digits = max(1, min(digits, meanPlaces(r)+Magnitude(r.SD)+1))
	}
	if log < -6 || log >= 12 {
		return Scientific(log, min(digits, 3))
	}
	if short, ok := v.Short(100); ok && exact && 100%short.Denom().Int64() == 0 {
		return TrimZeros(Decimal(v, 2))
	}
	if r.Method == answer.Simulated {
		return Decimal(v, placesFor(log, digits))
	}
	return Decimal(v, max(0, placesFor(log, digits)))
}

// An estimated chance is a simulated one, to the digits that its interval supports.
// One above a half is held as the chance of the opposite, where a float64 is finer.
type estimated struct {
	seen, low, high float64 // in percent
	opposite        bool
	places          int
}

func estimate(seen answer.Fraction) estimated {
	var e estimated
	if seen.Float64() > 0.5 {
		seen, e.opposite = seen.Rest(), true
	}
	low, high := answer.Wilson(seen)
	e.seen, e.low, e.high = 100*seen.Float64(), 100*low, 100*high
	if seen.IsZero() {
		e.places = max(0, -Magnitude(e.high))
	} else {
		e.places = max(0, -Magnitude((e.high-e.low)/2), -Magnitude(e.seen))
	}
	return e
}

// percent shows the estimate or, for what was never or always seen, a bound.
func (e estimated) percent() string {
	switch {
	case e.seen > 0:
		return e.show(e.seen, e.places, math.Round) + "%"
	case e.opposite:
		return ">" + e.show(e.high, e.places, math.Ceil) + "%"
	default:
		return "<" + e.show(e.high, e.places, math.Ceil) + "%"
	}
}

// interval shows the 95% interval, rounded outward.
func (e estimated) interval() string {
	lowPlaces := 0
	if e.low > 0 {
		lowPlaces = max(e.places, -Magnitude(e.low))
	}
	low, high := e.show(e.low, lowPlaces, math.Floor), e.show(e.high, e.places, math.Ceil)
	if e.opposite {
		low, high = high, low
	}
	return low + " to " + high + "%"
}

func (e estimated) show(percent float64, places int, round func(float64) float64) string {
	scale := int64(math.Pow10(places))
	units := int64(round(percent * float64(scale)))
	if e.opposite {
		units = 100*scale - units
	}
	return Decimal(answer.Fraction{Num: big.NewInt(units), Den: big.NewInt(scale)}, places)
}

// Verdict says whether r agrees with the exact result, if it was compared.
func Verdict(r *answer.Result) string {
	switch {
	case r.Check == nil:
		return ""
	case r.Check.WithinChance:
		return "within chance"
	}
	return "BEYOND chance"
}

// Median shows r's median, or the range that it was counted in.
func Median(r *answer.Result) string {
	m := r.Median
	switch end := r.BinEnd(m); {
	case r.Method == answer.Simulated && len(r.Values) > ScreenLines && meanPlaces(r) < 0:
		return Decimal(answer.FromRat(r.Number(m).Rat()), meanPlaces(r))
	case r.Kind != plan.Numeric && end != m:
		return Edge(r.Kind, m) + ".." + Edge(r.Kind, end)
	case r.Kind != plan.Numeric:
		return Number(r.Kind, m)
	case end != m:
		return humanize.Comma(m) + ".." + humanize.Comma(end)
	}
	return humanize.Comma(m)
}

// ScreenLines is the most lines that a distribution takes before it is binned.
const ScreenLines = 30
