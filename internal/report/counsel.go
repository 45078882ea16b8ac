package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/printable"
)

// A counsel is the advice for one choice, in one row of a program.
type counsel struct {
	*advice.Choice
	play answer.Play
	grid *advice.Map // one of its Maps
}

// mostCounsels is how many are shown unless all are asked for.
const mostCounsels = 12

func counsels(plays []answer.Play) []counsel {
	var all []counsel
	for _, play := range plays {
		for _, choice := range play.Choices {
			all = append(all, counsel{Choice: choice, play: play})
		}
	}
	return all
}

// shownCounsels returns the parts of as many as are shown, and a note if that is not all of them.
func shownCounsels(plays []answer.Play, o Options) (shown []counsel, note string) {
	all := counsels(plays)
	if !o.All && len(all) > mostCounsels {
		note = fmt.Sprintf("This is the advice for the first %d of %s choices. %s has every one.", mostCounsels, whole(int64(len(all))), o.strategy())
		all = all[:mostCounsels]
	}
	for _, c := range all {
		shown = append(shown, c.parts()...)
	}
	return shown, note
}

// parts returns a counsel for each table or chart: first the reader's own position, and then all the others.
func (c counsel) parts() (parts []counsel) {
	if c.Opening != nil {
		opening, rest := *c.Choice, *c.Choice
		opening.Rules, opening.Ties, opening.Cut = nil, false, false
		rest.Ranking, rest.Opening = nil, nil
		parts, c.Choice = []counsel{{Choice: &opening, play: c.play}}, &rest
	}
	if len(c.Maps) == 0 || len(c.Maps) > 1 && !c.needsGrid() {
		return append(parts, c)
	}
	for _, m := range c.Maps {
		parts = append(parts, counsel{c.Choice, c.play, m})
	}
	return parts
}

// needsGrid reports whether the rules are too many to take in at a glance.
func (c counsel) needsGrid() bool {
	const fewRules = 6
	return c.Cut || len(c.Rules) > fewRules
}

func (c counsel) title() string {
	whose, what := "Best play", c.Name
	if c.Opponent {
		whose = "The opponent's best play"
	}
	if c.Label != "" {
		what = "“" + shorten(printable.Line(c.Label)) + "”"
	}
	title := joinTitle(fmt.Sprintf("%s for %s (line %d)", whose, what, c.Line), rowName(c.play.Row))
	switch {
	case c.Opening != nil && c.Rules == nil:
		title += ", the first time"
		joint := ", with "
		for i, value := range c.Opening {
			if slices.Contains(c.Names, c.State[i]) && c.State[i] != advice.History {
				title, joint = title+joint+printable.Line(c.State[i])+" "+shorten(optionName(value)), ", "
			}
		}
	case c.grid != nil && c.grid.When != "":
		title += ", with " + printable.Line(c.grid.When)
	}
	return title
}

// notes say what the advice rests on, and what its rules leave out.
func (c counsel) notes(o Options) []string {
	var notes []string
	switch {
	case c.grid != nil && c.grid != c.Maps[len(c.Maps)-1]:
		return nil
	case c.Ranking != nil:
		notes = append(notes, "Each figure is the "+c.measure()+" of “"+shorten(label(c.play.Goal))+"”, with best play from there on.")
	case len(c.Names) == 0:
		notes = append(notes, "Nothing that the chooser knows changes the best option.")
	case slices.Contains(c.Names, advice.History):
		notes = append(notes, "The best option depends on all that the chooser has seen.")
	default:
		notes = append(notes, "The best option depends on "+english.OxfordWordSeries(c.Names, "and")+".")
	}
	if c.Cut && c.Priorities == nil && c.grid == nil {
		note := "These are only the situations that come up most. " + o.strategy() + " lists all " + counted(uint64(c.Situations), "situation") + "."
		if !c.play.Secrets {
			note += " To rank the options in one, start the program from it."
		}
		notes = append(notes, note)
	}
	// Two sides with secrets break ties so as to give nothing away.
	if c.Ties && !(c.play.Secrets && slices.ContainsFunc(c.play.Choices, func(other *advice.Choice) bool { return other.Opponent != c.Opponent })) {
		notes = append(notes, "There are ties. Of equally good options, best play takes the fewest entries, "+
			"then the lowest numbers or the word first written.")
	}
	return notes
}

// knowledgeNote is said once, of all choices.
func knowledgeNote(plays []answer.Play) string {
	if !slices.ContainsFunc(plays, func(p answer.Play) bool { return p.Secrets }) {
		return "Whoever chooses knows everything rolled or chosen so far, and nothing that is still to come."
	}
	note := "Whoever chooses knows the rules and remembers all that they have seen, and nothing more."
	if slices.ContainsFunc(counsels(plays), func(c counsel) bool { return c.Mixed }) {
		note += " Where options have shares, best play draws lots, so that the other side cannot tell what it will do."
	}
	return note
}

func (c counsel) measure() string {
	if c.play.Goal.Form == answer.Chance {
		return "chance"
	}
	return "mean"
}

// worth shows the goal's value after an option, and its fraction if that is short.
func (c counsel) worth(o advice.Option) (figure, short string) {
	const leastBound = 1e-12 // for an option that is a decimal although the goal is not
	if o.Endless {
		return "", ""
	}
	r := &answer.Result{Method: answer.Bounded, Bound: max(c.play.Goal.Bound, leastBound), Mean: answer.FromFloat(o.Worth)}
	if o.Exact != nil {
		r.Method, r.Mean = answer.Exact, answer.FromRat(o.Exact)
	}
	if c.play.Goal.Form == answer.Chance {
		return percent(r, r.Mean, fine), fraction(r, r.Mean)
	}
	return mean(r), fraction(r, r.Mean)
}

// value shows the goal's value from one situation.
func (c counsel) value(v float64) string {
	const digits = 6
	if c.play.Goal.Form == answer.Chance {
		return strconv.FormatFloat(100*v, 'g', digits, 64) + "%"
	}
	return strconv.FormatFloat(v, 'g', digits, 64)
}

// A ruleLine is one line of a short table, in words.
type ruleLine struct{ when, take string }

// shortTable words the rules. What holds on all of its lines is said once, in the title.
func (c counsel) shortTable() (title string, lines []ruleLine) {
	title, rules := c.title(), c.Rules
	if c.Priorities != nil {
		rules = c.Priorities
	}
	common := advice.Rule{When: slices.Repeat([]advice.Span{{Any: true}}, len(c.Names))}
	rules = each(rules, func(r advice.Rule) advice.Rule {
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
		title += ", with " + c.condition(common)
	}
	lines = each(rules, func(r advice.Rule) ruleLine {
		if r.MayTie {
			return ruleLine{c.condition(r), optionName(r.Take) + " (can be a tie)"}
		}
		return ruleLine{c.condition(r), optionName(r.Take)}
	})
	if last := len(rules) - 1; c.Priorities != nil {
		if title += ": take the first line that fits"; isAlways(rules[last]) {
			lines[last].when = "otherwise"
		}
	}
	return title, lines
}

func isAlways(rule advice.Rule) bool {
	return !slices.ContainsFunc(rule.When, func(s advice.Span) bool { return !s.Any })
}

func (c counsel) condition(rule advice.Rule) string { return printable.Line(rule.Condition(c.Names)) }

func optionName(v advice.Value) string {
	if v.Pool && len(v.Items) == 0 && v.Mix == nil {
		return "[] (none)"
	}
	return printable.Line(v.String())
}

// howOften gives an option's share of a mix, and its fraction if that is short.
func (c counsel) howOften(o advice.Option) string {
	const longest = 7
	switch exact := o.Share.Exact; {
	case !c.Mixed:
		return ""
	case o.Share.Chance == 0:
		return "never"
	case exact != nil && !exact.IsInt() && len(exact.String()) <= longest:
		return o.Share.Percent() + bracketed(exact.String())
	}
	return o.Share.Percent()
}

func remark(o advice.Option) string {
	switch {
	case o.Endless:
		return "may never end"
	case o.Best:
		return "best"
	}
	return ""
}
