package answer

import (
	"math"
	"math/big"

	"example.com/fluke/internal/lab/plan"
)

// A Method says how a result was found.
type Method string

// The methods.
const (
	Exact     Method = "exact"
	Bounded   Method = "bounded"
	Simulated Method = "simulated"
)

// A Form says what a result tells.
type Form string

// The forms.
const (
	Chance       Form = "chance"       // of a yes/no, whose outcomes are 1 and 0
	Distribution Form = "distribution" // of a number
	MeanOnly     Form = "mean"         // of a number whose outcomes would take too long; it has no Values
	Words        Form = "words"        // the chance of each word or card
	Combinations Form = "combinations" // of two to six parts
	Hands        Form = "hands"        // of the entries of a pool, in no order
)

// FormOf returns the form in which a question is answered.
func FormOf(ask *plan.Ask) Form {
	switch {
	case ask.Parts != nil:
		return Combinations
	case ask.Hand != nil:
		return Hands
	case ask.YesNo:
		return Chance
	case len(ask.Kinds) > 0 && !ask.Kinds[0].IsNumber():
		return Words
	}
	return Distribution
}

// Categorical reports whether outcomes of the form have names in place of sizes, and so no mean.
func (f Form) Categorical() bool { return f == Words || f == Combinations || f == Hands }

// A Result answers one question in one row.
type Result struct {
	Label  string
	Row    Row
	Form   Form
	Method Method
	Goal   bool // the question is maximized or minimized

	// Values are the outcomes, ascending. Width is 1, unless a simulation saw too many to
	// count one by one: each then stands for the values from itself to its BinEnd.
	Values []int64
	Width  int64

	// Kind says what Values, Possible and Median stand for. See [Result.Number].
	Kind plan.Kind

	// Possible holds every value that a number can take, seen or not.
	Possible plan.Range

	// Leap is about how far one stroke of luck can move a simulated number. See [plan.Plan.Leap].
	Leap float64

	// The outcomes of a categorical form, which Values count from 0.
	Categories []Category
	Spelling   Spelling

	// Mean, SD and Median describe a Distribution, and Mean alone a MeanOnly.
	Mean      Fraction
	ExactMean bool // as it may be even where the chances are only bounded
	SD        float64
	Median    int64 // the lowest outcome at or below which lie at least half of the chances

	// UnknownMean and UnknownSD say that what a bounded answer cut off could change them.
	// Mean and SD then describe only the listed outcomes.
	UnknownMean, UnknownSD bool

	Given  *Fraction // the share of trials kept, below a `given`
	Bound  float64   // how far a bounded chance, or a mean alone, may be from the truth
	Trials uint64    // the simulated trials that count
	Check  *Check    // how a simulated result compares with the exact one, if that was asked

	OwnGiven bool // the question has a `given` of its own

	variance Fraction
	weight   func(i int) *big.Int
	total    *big.Int
	rough    []float32 // each chance, if the weights were shed
}

// SetWeights gives r its outcomes, each with the chance weights[i]/total, and measures them.
func (r *Result) SetWeights(values []int64, weights []*big.Int, total *big.Int) {
	r.Values, r.Width, r.total = values, 1, total
	r.weight = func(i int) *big.Int { return weights[i] }
	r.measure()
}

// SetCounts gives r the outcomes that were seen, each in counts[i] trials, and measures them.
func (r *Result) SetCounts(values []int64, counts []uint64) {
	r.Values, r.Width, r.Trials = values, 1, 0
	for _, count := range counts {
		r.Trials += count
	}
	r.total = new(big.Int).SetUint64(r.Trials)
	r.weight = func(i int) *big.Int { return new(big.Int).SetUint64(counts[i]) }
	r.measure()
}

// SetYes gives a Chance its outcomes, from the chance of yes.
func (r *Result) SetYes(yes Fraction) {
	values, weights := []int64{0, 1}, []*big.Int{yes.Rest().Num, yes.Num}
	switch {
	case yes.IsZero():
		values, weights = values[:1], weights[:1]
	case yes.IsOne():
		values, weights = values[1:], weights[1:]
	}
	r.SetWeights(values, weights, yes.Den)
}

// Shed lets go of the weights, which can take far more memory than all else. Whenever one is
// wanted, reload must return them over r's denominator, which it is passed.
// [Result.Roughly] and the summary need no weights.
func (r *Result) Shed(reload func(total *big.Int) []*big.Int) {
	rough := make([]float32, len(r.Values))
	for i := range rough {
		rough[i] = float32(r.Roughly(i))
	}
	r.rough, r.weight = rough, func(i int) *big.Int { return reload(r.total)[i] }
}

// Chance returns the chance of Values[i]. If r is simulated, it is the count over the trials.
func (r *Result) Chance(i int) Fraction { return Fraction{r.weight(i), r.total} }

// Roughly returns the chance of Values[i] to about seven digits, which is enough to draw it, and quick.
func (r *Result) Roughly(i int) float64 {
	if r.rough != nil {
		return float64(r.rough[i])
	}
	return r.Chance(i).roughly()
}

// BinEnd returns the highest value that is counted together with v.
func (r *Result) BinEnd(v int64) int64 {
	return max(v, min(v|(r.Width-1), r.Possible.Max)) // Width is a power of two
}

// Yes returns the chance that a yes/no is yes.
func (r *Result) Yes() Fraction {
	if last := len(r.Values) - 1; r.Values[last] == 1 {
		return r.Chance(last)
	}
	return Fraction{new(big.Int), r.total}
}

// Core returns the lowest and highest outcomes once about this share is cut off each end.
func (r *Result) Core(tail float64) (low, high int64) {
	const slack = 1e-6 // so that rounding does not decide a tie
	first, last := 0, len(r.Values)-1
	for cut := r.Roughly(first); cut < tail*(1-slack); cut += r.Roughly(first) {
		first++
	}
	for cut := r.Roughly(last); cut < tail*(1+slack); cut += r.Roughly(last) {
		last--
	}
	return r.Values[first], r.Values[last]
}

// measure sums up a Distribution. Its sums are whole numbers, so nothing is lost when
// the values are huge and their spread is not.
func (r *Result) measure() {
	if r.Form != Distribution {
		return
	}
	numerator, den, exact := r.numerators()
	r.ExactMean = exact && r.Method == Exact
	var passed, sum, squares, value, term, square big.Int
	half := new(big.Int).Sub(r.total, new(big.Int).Rsh(r.total, 1)) // rounded up
	for i, v := range r.Values {
		weight := r.weight(i)
		if passed.Cmp(half) < 0 {
			passed.Add(&passed, weight)
			r.Median = v
		}
		term.Mul(weight, numerator(&value, v))
		sum.Add(&sum, &term)
		squares.Add(&squares, square.Mul(&term, &value))
	}
	r.Mean = Fraction{&sum, new(big.Int).Mul(r.total, den)}
	squares.Mul(&squares, r.total).Sub(&squares, square.Mul(&sum, &sum))
	if term.Mul(r.total, r.total); r.Trials > 1 {
		term.Sub(&term, r.total) // a sample's variance divides by one trial fewer
	}
	r.variance = Fraction{&squares, term.Mul(&term, square.Mul(den, den))}
	r.SD = r.variance.sqrt()
}

// A Share is the chances of falling in a range of values, in or above it, and in or below it.
type Share struct{ Exactly, AtLeast, AtMost Fraction }

// A Scan walks up through the outcomes of a result, a range at a time.
type Scan struct {
	result *Result
	next   int
	passed *big.Int
}

// Scan starts below the lowest outcome.
func (r *Result) Scan() *Scan { return &Scan{result: r, passed: new(big.Int)} }

// Through passes the outcomes up to high, and returns the share of those just passed.
func (s *Scan) Through(high int64) Share {
	r, sums := s.result, newSums()
	inside, atLeast, atMost := &sums[0], &sums[1], &sums[2]
	for ; s.next < len(r.Values) && r.Values[s.next] <= high; s.next++ {
		inside.Add(inside, r.weight(s.next))
	}
	atLeast.Sub(r.total, s.passed)
	s.passed = atMost.Add(s.passed, inside)
	return Share{Fraction{inside, r.total}, Fraction{atLeast, r.total}, Fraction{atMost, r.total}}
}

// newSums returns three zeros, in one allocation that is all they need while they are short.
func newSums() *[3]big.Int {
	block := new(struct {
		sums  [3]big.Int
		words [3][2]big.Word
	})
	for i := range block.sums {
		block.sums[i].SetBits(block.words[i][:0])
	}
	return &block.sums
}

// Between passes the outcomes up to high, and returns the share of those from low.
func (s *Scan) Between(low, high int64) Share {
	if s.peek() < low {
		s.Through(low - 1)
	}
	return s.Through(high)
}

// peek returns the next outcome, or the highest number if none is left.
func (s *Scan) peek() int64 {
	if s.next == len(s.result.Values) {
		return math.MaxInt64
	}
	return s.result.Values[s.next]
}
