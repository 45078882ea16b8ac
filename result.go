package fluke

import (
	"context"
	"math"
	"math/big"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
)

// A Method says how a result was found.
type Method string

// The methods. Only Exact results have fractions, but for an exact mean in a Bounded one.
const (
	Exact     Method = "exact"
	Bounded   Method = "bounded"   // every probability is within ErrorBound of the truth
	Simulated Method = "simulated" // every probability is a count over Trials
)

// A Form says what a result tells.
type Form string

// The forms.
const (
	Chance       Form = "chance"       // a Probability, for a yes/no
	Distribution Form = "distribution" // the Outcomes of a number, with Mean, SD and Median
	MeanOnly     Form = "mean"         // the Mean of a goal or a long wait whose outcomes would take too long
	Words        Form = "words"        // Outcomes that are words or cards
	Combinations Form = "combinations" // Outcomes that have two to six parts
	Hands        Form = "hands"        // Outcomes that are the entries of a pool
)

// A Result answers one question. Fields that do not apply are zero.
// The caller owns everything in it.
type Result struct {
	Label  string
	For    *Row  // nil unless the program has a `for`; the first, if it has two
	Fors   []Row // one for each `for`, the outermost first
	Form   Form
	Method Method
	YesNo  bool // Form is Chance

	// The answer to a yes/no.
	Probability float64
	Fraction    *big.Rat
	Count       int64 // of the trials that said yes

	// The answer to any other question.
	Outcomes     []Outcome // in order, without those that are impossible or were not seen
	Mean         float64   // NaN if what a Bounded result cuts off could change it; so are SD and Variance
	MeanFraction *big.Rat
	SD           float64
	Median       int64 // the lowest outcome at or below which lies half of the probability

	Variance         float64
	VarianceFraction *big.Rat

	// Fractional says that the outcomes need not be whole. Median and each Outcome.Value
	// are then rounded down, and MedianFraction and ValueFraction have them exactly.
	Fractional     bool
	MedianFraction *big.Rat

	// Items says what each outcome is, for Words, Combinations and Hands, whose Outcome.Value is an
	// index here. It has one word, or the parts, or the entries: each an int64,
	// a *big.Rat for a number that is not whole, a bool or a string.
	Items [][]any

	// Advice says how to play, in the result of the goal.
	Advice []Choice

	ErrorBound float64
	Trials     int64      // those that count, after any `given`
	Interval   [2]float64 // the 95% interval for a simulated Probability or Mean

	// The share of trials that the givens above the question keep: 1 if there is none.
	GivenProbability float64
}

// A Row is the name that a `for` binds, and its value.
type Row struct {
	Name  string
	Value int64  // 0 for a word, and rounded down for a number that is not whole
	Word  string // empty for a number

	Fraction *big.Rat // the number, if it is not whole
}

// An Outcome is a value and how likely it is.
type Outcome struct {
	// ValueMax is Value, unless a simulation saw too many values to count one
	// by one. The outcome is then all those from Value to ValueMax.
	Value, ValueMax int64

	ValueFraction, ValueMaxFraction *big.Rat // the same exactly, if the result is Fractional

	Probability float64 // 0 if it is below about 5e-324
	Fraction    *big.Rat
	Count       int64
}

func newRows(row answer.Row) []Row {
	var rows []Row
	for _, setting := range row {
		item := published(setting.Plain())
		word, _ := item.(string)
		fraction, _ := item.(*big.Rat)
		row := Row{Name: setting.Name, Word: word, Fraction: fraction}
		if setting.Kind.IsNumber() {
			row.Value = floor(setting.Kind.Fraction(setting.N))
		}
		rows = append(rows, row)
	}
	return rows
}

// published returns an item, or a slice of them, with each fraction as a *big.Rat.
func published(item any) any {
	switch item := item.(type) {
	case plan.Fraction:
		return item.Rat()
	case []any:
		for i := range item {
			item[i] = published(item[i])
		}
	}
	return item
}

func floor(f plan.Fraction) int64 {
	n, _ := plan.FloorDiv.Apply(f.Num, f.Den)
	return n
}

func newResults(ctx context.Context, answers *answer.Answers) ([]Result, error) {
	results := make([]Result, len(answers.Results))
	for i, r := range answers.Results {
		results[i] = summarise(r)
		if r.Goal {
			results[i].Advice = newChoices(answers.Plays[i/answers.Questions])
		}
		reduce := r.Reducer()
		// Reducing many long fractions can take longer than finding them did.
		for k := range results[i].Outcomes {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			o := &results[i].Outcomes[k]
			low, high := r.Number(r.Values[k]), r.Number(r.BinEnd(r.Values[k]))
			if o.Value, o.ValueMax = floor(low), floor(high); results[i].Fractional {
				o.ValueFraction, o.ValueMaxFraction = low.Rat(), high.Rat()
			}
			o.Probability, o.Fraction, o.Count = forms(r.Method, r.Chance(k), reduce)
		}
	}
	return results, nil
}

// summarise fills in all but the advice and the outcomes, for which it makes room.
func summarise(r *answer.Result) Result {
	result := Result{
		Label: r.Label, Fors: newRows(r.Row), Form: Form(r.Form), Method: Method(r.Method), YesNo: r.Form == answer.Chance,
		SD: r.SD, Median: floor(r.Number(r.Median)), ErrorBound: r.Bound, Trials: int64(r.Trials), GivenProbability: 1,
	}
	if result.Fors != nil {
		result.For = new(result.Fors[0])
	}
	switch r.Form {
	case answer.Chance:
		result.Probability, result.Fraction, result.Count = forms(r.Method, r.Yes(), answer.Fraction.Rat)
	case answer.Distribution:
		variance, exact := r.Variance()
		if result.Variance = variance.Float64(); exact {
			result.VarianceFraction = variance.Rat()
		}
		if result.Fractional = r.Kind.Scale() > 1; result.Fractional {
			result.MedianFraction = r.Number(r.Median).Rat()
		}
		result.Outcomes, result.Mean = make([]Outcome, len(r.Values)), r.Mean.Float64()
	case answer.MeanOnly:
		result.Mean = r.Mean.Float64()
	case answer.Words, answer.Combinations, answer.Hands:
		result.Outcomes, result.Items = make([]Outcome, len(r.Values)), itemsOf(r)
	default:
		panic("fluke: unknown form " + r.Form)
	}
	if r.UnknownMean {
		result.Mean = math.NaN()
	}
	if r.UnknownSD {
		result.SD, result.Variance = math.NaN(), math.NaN()
	}
	if r.ExactMean {
		result.MeanFraction = r.Mean.Rat()
	}
	if r.Method == answer.Simulated && !r.Form.Categorical() {
		result.Interval[0], result.Interval[1] = r.Interval()
	}
	if r.Given != nil {
		result.GivenProbability = r.Given.Float64()
	}
	return result
}

func itemsOf(r *answer.Result) [][]any {
	all := make([][]any, len(r.Categories))
	for i, category := range r.Categories {
		all[i] = make([]any, len(category))
		for k, item := range r.Spelling.Items(category) {
			all[i][k] = published(item.Plain())
		}
	}
	return all
}

// forms returns a chance in each form that its method gives.
func forms(method answer.Method, chance answer.Fraction, reduce func(answer.Fraction) *big.Rat) (
	probability float64, fraction *big.Rat, count int64,
) {
	switch method {
	case answer.Exact:
		fraction = reduce(chance)
	case answer.Simulated:
		count = chance.Num.Int64()
	case answer.Bounded:
	}
	return chance.Float64(), fraction, count
}
