// Package answer holds the answers to a program in one form, whichever engine
// found them, and works out their statistics: means, quantiles, intervals, and
// whether a simulation agrees with the exact answer.
package answer

// Answers are the results of one run of a program.
type Answers struct {
	// Results holds one for each question and row, rows outermost.
	Results   []*Result
	Questions int    // how many results make a row
	For       []Axis // one for each `for`, the outermost first

	Readings []string // how each suffixed dice term was read, in words

	// Game says that the program has a `repeat` or a choice.
	Game bool

	// Plays holds the best play for each row, if the program has choices.
	Plays []Play

	// Trials were asked of each simulated row, from Seed. It is 0 if no row was simulated.
	Trials, Seed uint64

	// Fallback says that exact answers were wanted, so any that are simulated took too long.
	Fallback bool

	// Compared says that each result has a Check, unless its exact answer took too long.
	Compared bool

	// Partial says that the run was stopped. Rows may be missing, and the last one
	// that was simulated has Done trials.
	Partial bool
	Done    uint64
}

// Question returns the results of question q, one for each row.
func (a *Answers) Question(q int) []*Result {
	var results []*Result
	for i := q; i < len(a.Results); i += a.Questions {
		results = append(results, a.Results[i])
	}
	return results
}
