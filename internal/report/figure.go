package report

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
)

// A detail says how finely an exact chance is shown.
type detail struct {
	digits int // significant ones, at least
	places int // after the point, at most
}

var (
	fine   = detail{digits: 4, places: 8} // for the answer to a yes/no
	coarse = detail{digits: 2, places: 5} // for one line of a distribution
)

// shortLimit is the largest denominator of a fraction that is worth reading.
const shortLimit = 9_999_999_999

// percent shows a chance of r with only the digits that r's method supports.
// It says 0% or 100% only of what is known to be impossible or certain.
func percent(r *answer.Result, chance answer.Fraction, d detail) string {
	if r.Method == answer.Simulated {
		return estimate(chance).percent()
	}
	if r.Method == answer.Bounded {
		p := chance.Float64()
		switch {
		case p <= 10*r.Bound:
			return "<" + scientific(math.Ceil(math.Log10(p+r.Bound))+2, 1) + "%"
		case p > 0.5 && chance.Rest().Float64() <= 100*r.Bound:
			d.places = min(d.places, -2-magnitude(chance.Rest().Float64()+r.Bound))
			return d.nearlyAll()
		}
		d.digits = min(d.digits, magnitude(p/r.Bound))
	}
	return d.percent(chance)
}

func (d detail) percent(chance answer.Fraction) string {
	switch {
	case chance.IsZero():
		return "0%"
	case chance.IsOne():
		return "100%"
	}
	log := chance.Log10() + 2
	places := max(2, placesFor(log, d.digits))
	if places > d.places {
		return scientific(log, d.digits) + "%"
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

func (d detail) nearlyAll() string { return ">99." + strings.Repeat("9", d.places-1) + "%" }

// oneIn shows a chance of r as "1 in N", or how rarely it fails if it is nearly certain.
func oneIn(r *answer.Result, chance answer.Fraction) string {
	prefix := "1 in "
	if chance.Float64() > 0.95 {
		prefix, chance = "all but 1 in ", chance.Rest()
	}
	switch {
	case chance.IsZero() && r.Method == answer.Exact:
		if prefix == "1 in " {
			return "never"
		}
		return "always"
	case chance.IsZero(), r.Method == answer.Bounded && chance.Float64() <= 1000*r.Bound:
		return ""
	}
	n := answer.Fraction{Num: chance.Den, Den: chance.Num}
	log, digits := n.Log10(), 3
	places := max(0, placesFor(log, digits))
	if r.Method == answer.Simulated {
		low, high := answer.Wilson(chance)
		margin := (high - low) / 2 / chance.Float64() * n.Float64()
		places = min(places, max(-magnitude(margin), placesFor(log, 1)))
		if n.Float64() < 3 {
			places = max(places, 1) // else two in three would read "1 in 2"
		}
		digits = min(digits, places+1+int(log))
	}
	if log >= 12 {
		return prefix + scientific(log, digits)
	}
	return prefix + trimZeros(decimal(n, places))
}

// fraction shows f in lowest terms, if r is exact and that is short and not whole.
func fraction(r *answer.Result, f answer.Fraction) string {
	if r.Method != answer.Exact {
		return ""
	}
	return shortFraction(f)
}

func meanFraction(r *answer.Result) string {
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

// chanceInterval shows the 95% interval for a chance of r, if r is simulated.
func chanceInterval(r *answer.Result, chance answer.Fraction) string {
	if r.Method != answer.Simulated {
		return ""
	}
	return estimate(chance).interval()
}

// chanceInFull shows a chance of r with its interval or its fraction.
func chanceInFull(r *answer.Result, chance answer.Fraction) string {
	return percent(r, chance, fine) + bracketed(chanceInterval(r, chance)+fraction(r, chance))
}

// yesInFull is chanceInFull for a yes/no, and adds the exact value if it was compared.
func yesInFull(r *answer.Result) string {
	text := chanceInFull(r, r.Yes())
	if r.Check != nil {
		text += ", exact " + percent(r.Check.Exact, r.Check.Exact.Yes(), fine) + ", " + verdict(r)
	}
	return text
}

// meanInFull shows a mean with its interval or its fraction.
func meanInFull(r *answer.Result) string { return mean(r) + bracketed(meanInterval(r)+meanFraction(r)) }

func bracketed(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

// mean shows r's mean: to the digits of its interval, or else to a thousandth of the spread.
func mean(r *answer.Result) string {
	if r.UnknownMean {
		return "unknown"
	}
	if r.Method == answer.Simulated {
		return decimal(r.Mean, meanPlaces(r))
	}
	if r.Mean.IsZero() {
		return "0"
	}
	log := r.Mean.Log10()
	if !r.ExactMean && r.Method == answer.Bounded && r.SD > 0 {
		log = max(log, math.Log10(r.SD)-3) // a mean of nearly 0 may be an artefact of the bound
	}
	if log < -6 {
		return signOf(r.Mean) + scientific(log, 4)
	}
	places := max(2, placesFor(log, 4))
	if r.SD > 0 {
		places = max(places, min(placesFor(math.Log10(r.SD), 3), 9))
	}
	if short, ok := r.Mean.Short(1000); ok && 1000%short.Denom().Int64() == 0 {
		return trimZeros(decimal(r.Mean, 3))
	}
	return decimal(r.Mean, places)
}

// meanPlaces goes by the nearer end of the interval, so that a jackpot that was never seen hides no digit of what was.
func meanPlaces(r *answer.Result) int {
	below, above := r.MeanMargins()
	if margin := min(below, above); margin > 0 && r.Trials > 1 {
		return -magnitude(margin)
	}
	return 0
}

// meanInterval shows the 95% interval for a simulated mean, rounded outward, unless it has no width or no use.
func meanInterval(r *answer.Result) string {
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
			places = 1 - magnitude(margin)
		}
		at := outward(margin, places)
		at.Add(r.Mean.Rat(), at.Mul(at, big.NewRat(sign, 1)))
		if at.Cmp(limit.Rat()) == int(sign) {
			return trimZeros(decimal(answer.FromRat(limit.Rat()), max(0, places)))
		}
		return decimal(answer.FromRat(at), places)
	}
	if ends := end(below, -1, r.Number(r.Possible.Min)) + " to " + end(above, 1, r.Number(r.Possible.Max)); len(ends) <= longest {
		return ends
	}
	widest := max(below, above)
	return "± " + decimal(answer.FromRat(outward(widest, -magnitude(widest))), -magnitude(widest))
}

// deviation shows r's standard deviation. A simulated one is about as sure as the mean.
func deviation(r *answer.Result) string {
	if r.UnknownSD {
		return "unknown"
	}
	if r.SD == 0 {
		return "0"
	}
	log := math.Log10(r.SD)
	if log < -6 || log >= 12 {
		return scientific(log, 3)
	}
	places := max(0, placesFor(log, 4))
	if r.Method == answer.Simulated {
		places = max(min(places, meanPlaces(r)), placesFor(log, 1))
	}
	return decimal(answer.FromFloat(r.SD), places)
}

// variance shows r's variance, to as many digits as its standard deviation, or in full if it is short.
func variance(r *answer.Result) string {
	v, exact := r.Variance()
	if r.UnknownSD || v.IsZero() {
		return deviation(r)
	}
	log, digits := v.Log10(), 4
	if r.Method == answer.Simulated {
		digits = max(1, min(digits, meanPlaces(r)+magnitude(r.SD)+1))
	}
	if log < -6 || log >= 12 {
		return scientific(log, min(digits, 3))
	}
	if short, ok := v.Short(100); ok && exact && 100%short.Denom().Int64() == 0 {
		return trimZeros(decimal(v, 2))
	}
	if r.Method == answer.Simulated {
		return decimal(v, placesFor(log, digits))
	}
	return decimal(v, max(0, placesFor(log, digits)))
}

// magnitude is the power of ten of the first digit of x.
func magnitude(x float64) int { return -placesFor(math.Log10(x), 1) }

// placesFor returns the places after the point that give so many significant
// digits of the number whose logarithm is log.
func placesFor(log float64, digits int) int {
	const roundingError = 1e-12
	return digits - 1 - int(math.Floor(log+roundingError))
}

// decimal rounds f to so many places, halves away from zero. Negative places round to tens, hundreds and so on.
func decimal(f answer.Fraction, places int) string {
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(places, -places))), nil)
	num, den := new(big.Int).Abs(f.Num), new(big.Int).Set(f.Den)
	if places >= 0 {
		num.Mul(num, scale)
	} else {
		den.Mul(den, scale)
	}
	units := num.Lsh(num, 1).Add(num, den).Quo(num, den.Lsh(den, 1))
	sign := ""
	if units.Sign() != 0 {
		sign = signOf(f)
	}
	if places <= 0 {
		return sign + humanize.BigComma(units.Mul(units, scale))
	}
	whole, part := units.QuoRem(units, scale, den)
	// Adding scale puts a 1 before the digits, which keeps their leading zeros.
	return sign + humanize.BigComma(whole) + "." + part.Add(part, scale).String()[1:]
}

// percentage is decimal for a hundred times a chance, to between 1 and 15 places.
// Small fractions, which can fill a million lines, need only machine words.
func percentage(chance answer.Fraction, places int) string {
	if !chance.Den.IsUint64() {
		return decimal(answer.Fraction{Num: new(big.Int).Mul(chance.Num, big.NewInt(100)), Den: chance.Den}, places) + "%"
	}
	scale, den := uint64(math.Pow10(places)), chance.Den.Uint64()
	high, low := bits.Mul64(chance.Num.Uint64(), 100*scale)
	units, rest := bits.Div64(high, low, den)
	if rest >= den-rest {
		units++
	}
	text := strconv.AppendUint(make([]byte, 0, 24), units/scale, 10)
	point := len(text)
	text = strconv.AppendUint(text, units%scale+scale, 10) // the leading 1 keeps the zeros, and gives way to the point
	text[point] = '.'
	return string(append(text, '%'))
}

// scientific shows the number whose logarithm is log, which may be beyond a float64.
func scientific(log float64, digits int) string {
	exp := math.Floor(log)
	mantissa := strconv.FormatFloat(math.Pow(10, log-exp), 'f', digits-1, 64)
	if strings.HasPrefix(mantissa, "10") {
		mantissa, exp = "1"+mantissa[2:], exp+1
	}
	return mantissa + "e" + strconv.Itoa(int(exp))
}

func signOf(f answer.Fraction) string {
	if f.Num.Sign() < 0 {
		return "-"
	}
	return ""
}

func trimZeros(number string) string {
	if !strings.Contains(number, ".") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}

// whole shows a value. Four digits read well without a comma, and may be a year.
func whole(n int64) string {
	if -10_000 < n && n < 10_000 {
		return strconv.FormatInt(n, 10)
	}
	return humanize.Comma(n)
}

// counted shows a number of things, such as "1 trial" or "20,000 trials".
func counted(n uint64, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return humanize.BigComma(new(big.Int).SetUint64(n)) + " " + thing
}

// integer writes n with no separators, as programs read it.
func integer(n int64) string { return strconv.FormatInt(n, 10) }

// float writes x with the fewest digits that read back as x.
func float(x float64) string {
	if size := math.Abs(x); size != 0 && (size < 1e-6 || size >= 1e15) {
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// floatOf is float for a fraction. One too small for a float64 is still written as what it is.
func floatOf(f answer.Fraction) string {
	const smallestNormal = 0x1p-1022
	if x := f.Float64(); f.IsZero() || math.Abs(x) >= smallestNormal {
		return float(x)
	}
	return signOf(f) + scientific(f.Log10(), 8)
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
		e.places = max(0, -magnitude(e.high))
	} else {
		e.places = max(0, -magnitude((e.high-e.low)/2), -magnitude(e.seen))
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
		lowPlaces = max(e.places, -magnitude(e.low))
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
	return decimal(answer.Fraction{Num: big.NewInt(units), Den: big.NewInt(scale)}, places)
}
