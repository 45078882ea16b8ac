package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/printable"
	"example.com/fluke/internal/report/show"
)

// A Counsel is the advice for one choice, in one row of a program.
type Counsel struct {
	*advice.Choice
	Play answer.Play
	Grid *advice.Map // one of its Maps
}

// mostCounsels is how many are shown unless all are asked for.
const mostCounsels = 12

// Counsels returns the advice for each choice of each row.
func Counsels(plays []answer.Play) []Counsel {
	var all []Counsel
	for _, play := range plays {
		for _, choice := range play.Choices {
			all = append(all, Counsel{Choice: choice, Play: play})
		}
	}
	return all
}

// ShownCounsels returns the parts of as many as are shown, and a note if that is not all of them.
func ShownCounsels(plays []answer.Play, o Options) (shown []Counsel, note string) {
	all := Counsels(plays)
	if !o.All && len(all) > mostCounsels {
		note = fmt.Sprintf("This is the advice for the first %d of %s choices. %s has every one.", mostCounsels, show.Whole(int64(len(all))), o.strategy())
		all = all[:mostCounsels]
	}
	for _, c := range all {
		shown = append(shown, c.parts()...)
	}
	return shown, note
}

// parts returns a counsel for each table or chart: first the reader's own position, and then all the others.
func (c Counsel) parts() (parts []Counsel) {
	if c.Opening != nil {
		opening, rest := *c.Choice, *c.Choice
		opening.Rules, opening.Ties, opening.Cut = nil, false, false
		rest.Ranking, rest.Opening = nil, nil
		parts, c.Choice = []Counsel{{Choice: &opening, Play: c.Play}}, &rest
	}
	if len(c.Maps) == 0 || len(c.Maps) > 1 && !c.needsGrid() {
		return append(parts, c)
	}
	for _, m := range c.Maps {
		parts = append(parts, Counsel{c.Choice, c.Play, m})
	}
	return parts
}

// needsGrid reports whether the rules are too many to take in at a glance.
func (c Counsel) needsGrid() bool {
	const fewRules = 6
	return c.Cut || len(c.Rules) > fewRules
}

// Title says whose choice it is, and in which row and situation.
func (c Counsel) Title() string {
	whose, what := "Best play", c.Name
	if c.Opponent {
		whose = "The opponent's best play"
	}
	if c.Label != "" {
		what = "“" + show.Shorten(printable.Line(c.Label)) + "”"
	}
	title := show.JoinTitle(fmt.Sprintf("%s for %s (line %d)", whose, what, c.Line), show.RowName(c.Play.Row))
	switch {
	case c.Opening != nil && c.Rules == nil:
		title += ", the first time"
		joint := ", with "
		for i, value := range c.Opening {
			if slices.Contains(c.Names, c.State[i]) && c.State[i] != advice.History {
				title, joint = title+joint+printable.Line(c.State[i])+" "+show.Shorten(show.OptionName(value)), ", "
			}
		}
	case c.Grid != nil && c.Grid.When != "":
		title += ", with " + printable.Line(c.Grid.When)
	}
	return title
}

// Notes say what the advice rests on, and what its rules leave out.
func (c Counsel) Notes(o Options) []string {
	var notes []string
	switch {
	case c.Grid != nil && c.Grid != c.Maps[len(c.Maps)-1]:
		return nil
	case c.Ranking != nil:
		notes = append(notes, "Each figure is the "+c.Measure()+" of “"+show.Shorten(show.Label(c.Play.Goal))+"”, with best play from there on.")
	case len(c.Names) == 0:
		notes = append(notes, "Nothing that the chooser knows changes the best option.")
	case slices.Contains(c.Names, advice.History):
		notes = append(notes, "The best option depends on all that the chooser has seen.")
	default:
		notes = append(notes, "The best option depends on "+english.OxfordWordSeries(c.Names, "and")+".")
	}
	if c.Cut && c.Priorities == nil && c.Grid == nil {
		note := "These are only the situations that come up most. " + o.strategy() + " lists all " + show.Counted(c.Situations, "situation") + "."
		if !c.Play.Secrets {
			note += " To rank the options in one, start the program from it."
		}
		notes = append(notes, note)
	}
	// Two sides with secrets break ties so as to give nothing away.
	if c.Ties && !(c.Play.Secrets && slices.ContainsFunc(c.Play.Choices, func(other *advice.Choice) bool { return other.Opponent != c.Opponent })) {
		notes = append(notes, "There are ties. Of equally good options, best play takes the fewest entries, "+
			"then the lowest numbers or the word first written.")
	}
	return notes
}

// KnowledgeNote is said once, of all choices.
func KnowledgeNote(plays []answer.Play) string {
	if !slices.ContainsFunc(plays, func(p answer.Play) bool { return p.Secrets }) {
		return "Whoever chooses knows everything rolled or chosen so far, and nothing that is still to come."
	}
	note := "Whoever chooses knows the rules and remembers all that they have seen, and nothing more."
	if slices.ContainsFunc(Counsels(plays), func(c Counsel) bool { return c.Mixed }) {
		note += " Where options have shares, best play draws lots, so that the other side cannot tell what it will do."
	}
	return note
}

// Measure names what the options are ranked by.
func (c Counsel) Measure() string {
	if c.Play.Goal.Form == answer.Chance {
		return "chance"
	}
	return "mean"
}

// Worth shows the goal's value after an option, and its fraction if that is short.
func (c Counsel) Worth(o advice.Option) (figure, short string) {
	const leastBound = 1e-12 // for an option that is a decimal although the goal is not
	if o.Endless {
		return "", ""
	}
	r := &answer.Result{Method: answer.Bounded, Bound: max(c.Play.Goal.Bound, leastBound), Mean: answer.FromFloat(o.Worth)}
	if o.Exact != nil {
		r.Method, r.Mean = answer.Exact, answer.FromRat(o.Exact)
	}
	if c.Play.Goal.Form == answer.Chance {
		return show.Percent(r, r.Mean, show.Fine), show.Fraction(r, r.Mean)
	}
	return show.Mean(r), show.Fraction(r, r.Mean)
}

// Value shows the goal's value from one situation.
func (c Counsel) Value(v float64) string {
	const digits = 6
	if c.Play.Goal.Form == answer.Chance {
		return strconv.FormatFloat(100*v, 'g', digits, 64) + "%"
	}
	return strconv.FormatFloat(v, 'g', digits, 64)
}

// A RuleLine is one line of a short table, in words.
type RuleLine struct{ When, Take string }

// ShortTable words the rules. What holds on all of its lines is said once, in the title.
func (c Counsel) ShortTable() (title string, lines []RuleLine) {
	title, rules := c.Title(), c.Rules
	if c.Priorities != nil {
		rules = c.Priorities
	}
	common := advice.Rule{When: slices.Repeat([]advice.Span{{Any: true}}, len(c.Names))}
	rules = show.Each(rules, func(r advice.Rule) advice.Rule {
		r.When = slices.Clone(r.When)
		return r
	})
	for i := range c.Names {
		differs := func(r advice.Rule) bool { return r.When[i].String() != rules[0].When[i].String() }
		if len(rules) > 1 && !slices.ContainsFunc(rules, differs) {
			common.When[i] = rules[0].When[i]
			for _, r := range rules {
				r.When[i].Any = true
			}
		}
	}
	if !isAlways(common) {
		title += ", with " + c.Condition(common)
	}
	lines = show.Each(rules, func(r advice.Rule) RuleLine {
		if r.MayTie {
			return RuleLine{c.Condition(r), show.OptionName(r.Take) + " (can be a tie)"}
		}
		return RuleLine{c.Condition(r), show.OptionName(r.Take)}
	})
	if last := len(rules) - 1; c.Priorities != nil {
		if title += ": take the first line that fits"; isAlways(rules[last]) {
			lines[last].When = "otherwise"
		}
	}
	return title, lines
}

func isAlways(rule advice.Rule) bool {
	return !slices.ContainsFunc(rule.When, func(s advice.Span) bool { return !s.Any })
}

// Condition says when a rule applies.
func (c Counsel) Condition(rule advice.Rule) string { return printable.Line(rule.Condition(c.Names)) }

// HowOften gives an option's share of a mix, and its fraction if that is short.
func HowOften(o advice.Option) string {
	const longest = 7
	switch exact := o.Share.Exact; {
	case o.Share.Chance == 0:
		return "never"
	case exact != nil && !exact.IsInt() && len(exact.String()) <= longest:
		return o.Share.Percent() + show.Bracketed(exact.String())
	}
	return o.Share.Percent()
}

// Remark returns what is worth saying of an option beside its figure, if anything.
func Remark(o advice.Option) string {
	switch {
	case o.Endless:
		return "may never end"
	case o.Best:
		return "best"
	}
	return ""
}

// BarLength returns the goal's value after an option, or 0 if it has none.
func BarLength(o advice.Option) float64 {
	if o.Endless {
		return 0
	}
	return o.Worth
}
