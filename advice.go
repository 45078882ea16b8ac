package fluke

import (
	"iter"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/answer"
)

// A Choice says how to play one `choose`. A choice in a function has one for each call.
//
// Wherever it gives what a name holds or an option takes, that is an int64, a *big.Rat for a number that
// is not whole, a bool, a string for a word or a card, or a []any of those for a pool.
//
// In a game with secrets, a situation is what the chooser has seen, and there are only those that its own best play can
// come to. Where the program's names do not tell them apart, the name "has seen" holds the chooser's history as a string.
type Choice struct {
	Line     int    // where it stands, from 1
	Name     string // the name that it sets
	Label    string // its prompt, if it has one
	Fors     []Row  // the row that it is for, as in a [Result]
	Opponent bool

	Situations int64    // how many some way of playing can reach
	DependsOn  []string // the names that can change the best option
	Ties       bool     // in some situation, several options are equally good
	Mixed      bool     // in some situation, best play draws lots among the options

	// Options has every option, the best first, if the choice is first reached in just one situation.
	Options []Option

	// If it comes up in several, Rules is a table of at most 30 lines. It may cover only some of the situations.
	Rules    []Rule
	Complete bool // Options or Rules cover every situation

	// Priorities may be set where Rules are not complete. They cover every situation
	// in at most 30 lines, of which the first that fits applies.
	Priorities []Rule

	// Table yields every situation. It works them out as it goes, and may be run more than once.
	Table iter.Seq[Situation]
}

// An Option is one thing that the chooser may take.
type Option struct {
	Take     any
	Value    float64  // the goal's chance or mean, if best play follows
	Fraction *big.Rat // Value, if it is exact
	Best     bool     // no option is better
	Share    float64  // how often best play takes it, if the choice is Mixed
	Endless  bool     // the game may never end after it, so it has no Value
}

// A Rule is one line of a short table, such as `total 0..20: roll`.
type Rule struct {
	When map[string]Span // without the names whose value does not matter here
	Take any
	Mix  []Share // set where best play draws lots; Take is then its likeliest option
	Tied bool    // other options are as good as Take, in some or all of its situations
}

// A Share is how often best play takes an option, where it draws lots.
type Share struct {
	Take     any
	Chance   float64
	Fraction *big.Rat // Chance, if it is exact
}

// A Span is a run of numbers from First to Last, or one value of any kind that is both.
// An end is nil where the run has none.
type Span struct {
	First, Last any
	Has         bool // the name is a pool that has at least the entries of First; only in Priorities
}

// A Situation is what a chooser knows, and what to take.
type Situation struct {
	State  map[string]any    // by name
	Beyond map[string]string // "or more" or "or less", for a number that stands for all those
	Passes []int64           // from 1, of each `repeat N` around the choice, the outermost first
	Best   any
	Tied   bool    // other options are as good as Best
	Mix    []Share // set where best play draws lots; Best is then its likeliest option
	Value  float64 // of the goal from here, leaving out what counters have gathered so far
}

func newChoices(play answer.Play) []Choice {
	choices := make([]Choice, len(play.Choices))
	for i, c := range play.Choices {
		choices[i] = Choice{
			Line: c.Line, Name: c.Name, Label: c.Label, Fors: newRows(play.Row), Opponent: c.Opponent,
			Situations: c.Situations, DependsOn: slices.Clone(c.Names), Ties: c.Ties, Mixed: c.Mixed,
			Rules: newRules(c.Names, c.Rules), Priorities: newRules(c.Names, c.Priorities), Complete: !c.Cut, Table: situations(c),
		}
		for _, o := range c.Ranking {
			option := Option{Take: published(o.Take.Plain()), Value: o.Worth, Best: o.Best, Share: o.Share.Chance, Endless: o.Endless}
			if o.Exact != nil {
				option.Fraction = new(big.Rat).Set(o.Exact)
			}
			choices[i].Options = append(choices[i].Options, option)
		}
	}
	return choices
}

func newRules(names []string, rules []advice.Rule) []Rule {
	var all []Rule
	for _, rule := range rules {
		when := map[string]Span{}
		for i, span := range rule.When {
			if !span.Any {
				when[names[i]] = newSpan(span)
			}
		}
		all = append(all, Rule{when, published(rule.Take.Plain()), newMix(rule.Take), tied(rule.Take) || rule.MayTie})
	}
	return all
}

func tied(take advice.Value) bool { return take.Any || take.Or != nil }

func newMix(take advice.Value) (mix []Share) {
	for _, s := range take.Mix {
		share := Share{Take: published(s.Take.Plain()), Chance: s.Chance}
		if s.Exact != nil {
			share.Fraction = new(big.Rat).Set(s.Exact)
		}
		mix = append(mix, share)
	}
	return mix
}

func newSpan(s advice.Span) Span {
	if s.Has {
		return Span{First: published(s.First.Plain()), Has: true}
	}
	var span Span
	below, above := s.Open()
	if !below {
		span.First = published(s.First.Plain())
	}
	if !above {
		span.Last = published(s.Last.Plain())
	}
	return span
}

func situations(c *advice.Choice) iter.Seq[Situation] {
	return func(yield func(Situation) bool) {
		for row := range c.Table {
			s := Situation{
				State: map[string]any{}, Beyond: map[string]string{},
				Passes: slices.Clone(row.Passes), Best: published(row.Best.Plain()), Tied: tied(row.Best), Mix: newMix(row.Best), Value: row.Value,
			}
			for i, name := range c.State {
				if s.State[name] = published(row.State[i].Plain()); row.State[i].Beyond != "" {
					s.Beyond[name] = row.State[i].Beyond
				}
			}
			if !yield(s) {
				return
			}
		}
	}
}
