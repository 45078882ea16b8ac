// Package report shows answers as text, JSON, CSV and SVG, and as tables of
// formatted figures that a page can lay out for itself.
//
// Text, tables and charts are for people: they round to the digits that an
// answer's method supports, and bin long distributions. JSON and CSV hold
// everything. In each, a label or a word stays text.
package report

// Options say what to show.
type Options struct {
	All       bool // list every outcome of a question, all advice, and every die of a trial
	AllValues bool // list every outcome, as All does, but no more advice
	Mode      Mode // AtMost puts that running total in the place of "at least"
	Page      bool // notes point to a page's downloads, and not to flags
}

// everyOne ends a note about outcomes or rows that were left out.
func (o Options) everyOne() string {
	if o.Page {
		return "The CSV has every one."
	}
	return "JSON, CSV and --all have every one."
}

// strategy names where the whole strategy is to be had.
func (o Options) strategy() string {
	if o.Page {
		return "The Strategy download"
	}
	return "--strategy"
}

// each returns f of each item.
func each[T, U any](items []T, f func(T) U) []U {
	mapped := make([]U, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}
