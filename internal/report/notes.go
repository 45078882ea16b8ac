package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/report/show"
)

// Notes say in sentences how the answers were found and how far to trust them.
func Notes(a *answer.Answers) []string {
	methods, bound := map[answer.Method][]*answer.Result{}, 0.0
	for _, r := range a.Results {
		methods[r.Method], bound = append(methods[r.Method], r), max(bound, r.Bound)
	}

	var notes []string
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	note(a.Plays != nil, KnowledgeNote(a.Plays))
	note(slices.ContainsFunc(a.Plays, func(p answer.Play) bool { return p.OthersMayDiffer }),
		"Other ways of playing may be just as good for the goal, and give other answers to the other questions.")
	note(a.Partial, partialNote(a))
	note(methods[answer.Bounded] != nil, boundedNote(a, methods[answer.Bounded], bound))
	note(methods[answer.Simulated] != nil, simulatedNote(a, which(a, methods[answer.Simulated])))
	note(methods[answer.Exact] != nil && len(methods) == 1, "Worked out exactly.")
	note(methods[answer.Exact] != nil && len(methods) > 1, "The other answers are exact.")
	note(slices.ContainsFunc(a.Results, func(r *answer.Result) bool { return r.Width > 1 }),
		"There were too many outcomes to count one by one, so neighbours are counted together.")
	note(a.Compared && slices.ContainsFunc(a.Results, func(r *answer.Result) bool { return r.Check == nil }),
		"An exact value is missing where it would take too long to work out.")
	return notes
}

// which names some of the results in brackets, unless they are all of them.
func which(a *answer.Answers, some []*answer.Result) string {
	const most = 3
	if len(some) == len(a.Results) {
		return ""
	}
	var names []string
	for _, r := range some[:min(len(some), most)] {
		name := "“" + show.Shorten(show.Label(r)) + "”"
		if a.For != nil {
			name += " for " + show.RowName(r.Row)
		}
		names = append(names, name)
	}
	if len(some) > most {
		names[most-1] += " and " + show.Counted(len(some)-most, "other")
	}
	return " (" + strings.Join(names, ", ") + ")"
}

func boundedNote(a *answer.Answers, bounded []*answer.Result, bound float64) string {
	note := "Bounded" + which(a, bounded) + ": "
	switch {
	case !slices.ContainsFunc(bounded, func(r *answer.Result) bool { return r.Form != answer.MeanOnly }):
		note += "its fraction would be too long, but the mean is proven to be off by at most "
	case a.Game:
		note += "the fractions would be endless or too long, but a chance is proven to be off by at most "
	default:
		note += "the rolls can go on for ever, so they were followed until a chance could be off by at most "
	}
	note += show.RoundedUp(bound) + "."
	if !slices.ContainsFunc(bounded, func(r *answer.Result) bool { return !r.ExactMean }) {
		note += " The mean is exact."
	}
	if slices.ContainsFunc(bounded, func(r *answer.Result) bool { return r.UnknownMean || r.UnknownSD }) {
		note += " A figure is unknown where rare, huge values could change it, or even make it infinite."
	}
	return note
}

func partialNote(a *answer.Answers) string {
	note := "These answers are partial: stopped early"
	if len(a.Results) > 0 && a.For != nil {
		note += ", at " + show.RowName(a.Results[len(a.Results)-1].Row)
	}
	if a.Done < a.Trials {
		note += ", after " + show.Counted(a.Done, "trial")
	}
	return note + "."
}

func simulatedNote(a *answer.Answers, which string) string {
	trials := show.Counted(a.Trials, "trial")
	switch {
	case a.For != nil:
		trials += " a row"
	case a.Partial:
		trials = show.Counted(a.Done, "trial")
	}
	if a.Fallback {
		which += ", because an exact answer would take too long"
	}
	return fmt.Sprintf("Simulated%s: %s, seed %d. Ranges are 95%% intervals.", which, trials, a.Seed)
}

// GivenNotes say what share of trials the results count, once for each run of results that agree.
func GivenNotes(results []*answer.Result) []string {
	shares := make([]string, len(results))
	for i, r := range results {
		if r.Given != nil {
			shares[i] = keptShare(r)
		}
	}
	var notes []string
	above := "" // the share of the latest result that has no given of its own
	alike := !slices.ContainsFunc(shares, func(share string) bool { return share != shares[0] })
	for i, share := range shares {
		switch {
		case results[i].OwnGiven && len(results) > 1:
			notes = append(notes, "For “"+show.Label(results[i])+"”, the given keeps "+share+", and only those count.")
		case share == "" || share == above:
		case alike:
			notes = append(notes, "The given keeps "+share+", and only those count.")
		default:
			notes = append(notes, "From “"+show.Label(results[i])+"” on, the given keeps "+share+", and only those count.")
		}
		if !results[i].OwnGiven {
			above = share
		}
	}
	return notes
}

func keptShare(r *answer.Result) string {
	share := show.Percent(r, *r.Given, show.Fine) + " of trials"
	if r.Method == answer.Simulated {
		return share + " (" + humanize.Comma(int64(r.Trials)) + " of them)"
	}
	return share + show.Bracketed(show.Fraction(r, *r.Given))
}

// SummaryNotes sum one distribution up.
func SummaryNotes(r *answer.Result) []string {
	notes := []string{"Mean " + show.MeanInFull(r) + ", standard deviation " + show.Deviation(r) +
		", variance " + show.Variance(r) + ", median " + show.Median(r) + "."}
	if r.Check != nil {
		over := "Over all outcomes, the"
		if r.Check.Exact.Form == answer.MeanOnly {
			over = "The"
		}
		notes = append(notes, "The exact mean is "+show.Mean(r.Check.Exact)+". "+over+" difference is "+show.Verdict(r)+".")
	}
	return notes
}
