// Package exact answers a plan's questions with whole-number weights over one denominator.
//
// A plan with a loop goes to package chain. Any other is turned by lower into an expression whose parts are independent, and
// eval works that out. Statistics of dice come from pool or, where order matters, from sequence. All do their arithmetic in dist.
//
// # One question through every stage
//
//	p = 6d6
//	bonus = d4
//	if count(p, 6) >= 2 { bonus += 2 }
//	best(p, 3) - count(p, 1) + bonus
//
// Package lower makes p one query, of a running total and of the sixes up to 2, and puts the d4 just above the `if`.
// Package pool walks the faces from the 6 down. A state is the dice left, how many the keep still takes, and the sixes; it holds a row
// of weights by the running total. For each count of sixes, eval finds the distribution of bonus. It mixes these, and sums the names out.
//
// # Endless rolls
//
// They are followed until a chance of 2^-60 is left. Weights are then rounded down, never up, so whatever is missing from the
// denominator bounds the error. They are followed further where a given keeps few trials, and where that makes a mean or a standard
// deviation known (norm.go). The question is then tried as a whole game, which has the exact mean of a wait or of a sum of exploding dice.
//
// # Adding a function of a pool
//
// Add an entry to plan.Statistics, and a naive definition to the tests of package roll, which fail until there is one. The
// evaluators and the generator of test programs read that table. Leaving out a trait such as Setwise costs only speed, and
// claiming a false one fails the property tests. Package sim uses the plain evaluator until the function has a column form.
package exact

import (
	"context"
	"errors"
	"math"
	"math/big"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/eval"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/exact/sequence"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/chain"
)

// An Answer is the distribution of one question, among the trials that the
// givens above it keep. A yes/no has the values 0 and 1, or only one of them.
// Weights may be shared, so they must not be changed.
type Answer struct {
	Values  []int64    // ascending; impossible ones are left out
	Weights []*big.Int // one for each value, not in lowest terms
	Total   *big.Int   // the sum of the weights

	// Bound is 0 for an exact answer. Otherwise endless rolls were followed only
	// so far, and any chance worked out from the weights is within Bound of the truth.
	Bound float64

	// These describe a number that is bounded, or that has too many outcomes to have any Values.
	// Mean, if it is set, stands for that of the weights. Possible holds every value, resolved or not.
	Mean     *big.Rat
	Margins  dist.Margins
	Possible plan.Range

	// Given is the share of trials kept, or nil if no given comes before the question.
	Given *big.Rat

	// Tuples is set for a combination or a hand. The value i then stands for Tuples[i].
	Tuples [][]int64

	depth int // to which endless rolls were followed, if any was cut off
}

// Solve returns an answer for each question of p. The entry is nil where the
// budget has a limit on steps and the question needs more steps or memory than are
// left, or its givens keep too few trials to work out. Without that limit, the last
// two are errors. Others are a *syntax.Error, for a fault that can be reached, and ctx.Err().
func Solve(ctx context.Context, p *plan.Plan, allowance *budget.Budget) ([]*Answer, error) {
	return solve(ctx, p, allowance, true)
}

func solve(ctx context.Context, p *plan.Plan, allowance *budget.Budget, shortcuts bool) ([]*Answer, error) {
	if isGame(p) {
		return solveGame(ctx, p, allowance, shortcuts)
	}
	answers, asked := make([]*Answer, len(p.Questions())), 0
	program := lower.Resolve(p)
	for _, task := range program.Tasks {
		m := budget.NewMeter(ctx, allowance)
		m.Shortcuts = shortcuts
		var answer *Answer
		work, before := func() *Answer { return deepen(m, p, program.Lower(m, task), task.Ask) }, m.Left()
		err := budget.Catch(func() { answer = work() })
		switch spent := before - m.Left(); {
		case task.Ask == nil:
		case isTooHard(err):
			answer, err = asGame(ctx, p, task.Ask, allowance, err)
		case err == nil && answer.Bound > 0:
			if shortcuts {
				answer = refined(ctx, p, task.Ask, allowance, answer)
			}
			answer = sharpened(m, answer, spent, work)
			proveEnds(ctx, p, task.Ask, allowance, answer)
		}
		gaveUp := isTooHard(err) && allowance.LimitsSteps()
		if err != nil && !gaveUp {
			return nil, err
		}
		if task.Ask != nil {
			answers[asked] = answer
			asked++
		} else if gaveUp {
			// The step may hide a fault, and then nothing below it has an answer.
			break
		}
	}
	return answers, ctx.Err()
}

// errTooRare ends work that has no limit on steps when the trials that count
// are too rare for their chance to be a float64.
var errTooRare = errors.New("the trials that count are too rare to work out")

func isTooHard(err error) bool {
	return errors.Is(err, budget.ErrTooLong) || errors.Is(err, budget.ErrTooBig) || errors.Is(err, errTooRare) ||
		errors.Is(err, sequence.ErrLongWait) || errors.Is(err, chain.ErrTooLoose) || errors.Is(err, lower.ErrNoMethod)
}

// deepen follows endless rolls further and further, until the bound is tight enough.
func deepen(m *budget.Meter, p *plan.Plan, q lower.Question, ask *plan.Ask) *Answer {
	for ; m.Depth <= budget.LastDepth; m.Depth *= 2 {
		result := eval.Run(m, q)
		if answer := conclude(result); answer != nil {
			switch {
			case ask == nil:
			case ask.Value == nil:
				answer.numberTuples(m, result, ask.Hand != nil)
			case ask.Kinds[0].IsNumber() && answer.Bound > 0:
				answer.measure(m, p, ask)
			}
			return answer
		}
	}
	budget.Must(errTooRare)
	return nil
}

// measure sets the margins of a bounded number. What is unresolved may be any of its possible values, as far as its norm allows.
func (a *Answer) measure(m *budget.Meter, p *plan.Plan, ask *plan.Ask) {
	value, chances := ask.Value, make([]float64, len(a.Weights))
	for i, weight := range a.Weights {
		chances[i] = model.Ratio(weight, a.Total)
	}
	moments := dist.MomentsOf(a.Values, chances)
	a.Possible, a.depth = value.About().Value, m.Depth
	doubt := moments.Unresolved(a.Bound, a.Possible)
	if a.Given == nil { // a given may keep just the trials that are large
		var tail dist.Doubt
		tail.Allow(math.Pow(a.Bound, 1-2.0/tailOrder), newNorms(p).of(value, tailOrder)+moments.Size, moments.Variance)
		doubt = doubt.Least(tail)
	}
	if a.Margins = moments.Margins(doubt); !a.Margins.Known() {
		kept := 1.0
		if a.Given != nil {
			kept, _ = a.Given.Float64()
		}
		bulk := chain.BulkOf(m, p, ask).Doubt(moments, a.Bound, kept, a.Possible)
		a.Margins = moments.Margins(doubt.Least(bulk))
	}
}

// sharpened does the work again with endless rolls followed further, until the mean and the standard deviation
// of its answer are known. It spends only a few times what the work did, and a number that overflows so far out ends it.
func sharpened(m *budget.Meter, answer *Answer, spent int64, work func() *Answer) *Answer {
	const rounds, mostBits, spare = 3, 120, 50_000_000
	_ = budget.Catch(func() {
		m.Try(min(16*spent+spare, m.Left()/2), func() {
			for round := 0; round < rounds && answer.depth > 0 && !answer.Margins.Known(); round++ {
				excess := answer.Margins.MeanExcess
				if spent < spare || !math.IsInf(answer.Margins.Mean, 0) { // else the mean comes first, as it costs much less
					excess = max(excess, answer.Margins.SDExcess)
				}
				_, bits := math.Frexp(excess)
				if bits <= 0 { // it has no finite value, as nothing resolved has any spread
					bits = budget.FirstDepth
				}
				m.Depth = min(answer.depth+min(bits, mostBits)+4, budget.LastDepth)
				deeper := work()
				if deeper.Possible = deeper.Possible.Intersect(answer.Possible); answer.Mean != nil && answer.Margins.Mean == 0 {
					deeper.Mean, deeper.Margins.Mean = answer.Mean, 0
				}
				answer = deeper
			}
		})
	})
	if margins := &answer.Margins; margins.Steady {
		margins.Mean, margins.SD = min(margins.Mean, dist.SteadyMargin), min(margins.SD, dist.SteadyMargin)
	}
	return answer
}

// conclude returns a result as an answer, or nil if too much of it is unresolved.
func conclude(result eval.Result) *Answer {
	const wantedBound = 1e-15
	d := result.Dist
	answer := &Answer{Values: d.Values, Weights: d.Weights, Total: d.Total, Possible: plan.Everything, Given: result.Kept}
	if !d.Truncated && result.Kept == nil {
		return answer
	}
	answer.Total = dist.SumOf(d.Weights)
	if !d.Truncated {
		return answer
	}
	counted := new(big.Rat).Sub(big.NewRat(1, 1), result.Dropped)
	resolved := new(big.Rat).SetFrac(answer.Total, d.Total)
	unresolved := new(big.Rat).Sub(counted, resolved)
	bound, _ := unresolved.Quo(unresolved, counted).Float64()
	if answer.Bound = math.Nextafter(bound, 1); answer.Bound >= wantedBound {
		return nil
	}
	return answer
}

// numberTuples moves the outcomes of a combination or a hand to Tuples.
func (a *Answer) numberTuples(m *budget.Meter, result eval.Result, isHand bool) {
	const (
		listingBytes = 104      // for each outcome, here and in the result that is made of it
		modest       = 32 << 20 // a listing this large is allowed under any limit, as the work that found it fitted
	)
	defer m.Scope()()
	m.Free(modest)
	m.Hold(result.Dist.Bytes() + listingBytes*len(a.Weights))
	a.Values, a.Tuples = make([]int64, len(a.Weights)), make([][]int64, len(a.Weights))
	for i := range a.Values {
		if a.Values[i], a.Tuples[i] = int64(i), result.Dist.Outcome(i); isHand {
			a.Tuples[i] = result.Hands.Entries(a.Tuples[i][0])
			m.Hold(8 * len(a.Tuples[i]))
		}
	}
}
