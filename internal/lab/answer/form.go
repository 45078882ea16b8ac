package answer

import "example.com/fluke/internal/lab/plan"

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
