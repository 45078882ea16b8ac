package best

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// A TooManyError says that a game has too many situations for the limits, or endlessly many.
type TooManyError struct {
	Message string // how many were found, and which names take the most values
	Hint    string // how to cap one
}

func (e *TooManyError) Error() string { return e.Message }

// explain returns what halted the solver in the terms of the program.
func (s *solver) explain(err error) error {
	if cycle, ok := errors.AsType[*decision.CycleError](err); ok {
		s.explorer.walker = newWalker(s.game, unlimited())
		return s.explorer.cycleFault(cycle)
	}
	switch {
	case errors.Is(err, errEndlessRoll):
		return &TooManyError{
			"this game has endlessly many situations, because one of its rolls can go on for ever, and best play is never estimated",
			"Cap what is read from that roll, as in: min(d6!, 30).",
		}
	case errors.Is(err, compile.ErrManyOptions):
		return &TooManyError{
			fmt.Sprintf("this game has too many situations for best play: one of its choices has over %s options", humanize.Comma(compile.MostOptions)),
			"Choose from fewer entries, or choose one entry at a time in a loop.",
		}
	case errors.Is(err, errUnproven):
		return &TooManyError{
			fmt.Sprintf("this game of %s situations can go round for too long, so the value of best play cannot be proven", humanize.Comma(s.found())),
			"Make it smaller, or give it a last round.",
		}
	case errors.Is(err, dist.ErrTooLong):
		return s.tooMany("the limit on steps", " If the game has an end, --exact lifts the limit on steps.")
	case errors.Is(err, dist.ErrTooBig):
		return s.tooMany("the limit on memory", "")
	}
	return err
}

func (s *solver) tooMany(limit, more string) error {
	message := fmt.Sprintf("this game has too many situations for best play, or endlessly many: %s were found within %s",
		humanize.Comma(s.found()), limit)
	spreads := s.spreads()
	if len(spreads) == 0 {
		return &TooManyError{message, "Roll fewer dice, or choose from fewer entries." + more}
	}
	var list []string
	for _, spread := range spreads[:min(3, len(spreads))] {
		list = append(list, fmt.Sprintf("%s (%s)", spread.v.Name, humanize.Comma(int64(spread.values))))
	}
	message += ". The names that take the most values are " + strings.Join(list, ", ")
	hint := "Make the game smaller, with fewer dice, cards or rounds."
	if widest := spreads[0]; !widest.v.Pool && !widest.v.Hidden && widest.v.Kind.IsNumber() {
		test := ">= 100"
		if widest.falls {
			test = "<= -100"
		}
		hint = fmt.Sprintf("Cap one, by ending its loop early, as in: repeat until … or %s %s. If it has a cap, lower that.", widest.v.Name, test)
	}
	return &TooManyError{message, hint + more}
}

// A spread is how many values a Var takes.
type spread struct {
	v      *plan.Var
	values int
	falls  bool // it goes further below 0 than above
}

// spreads returns the spread of each Var that takes several values, the widest first.
func (s *solver) spreads() (spreads []spread) {
	if s.explorer == nil {
		return nil
	}
	columns := map[*plan.Var][]int64{}
	gather := func(vars []*plan.Var, index *dist.TupleIndex) {
		for i, v := range vars {
			column := slices.Grow(columns[v], index.Len())
			for number := range index.Len() {
				column = append(column, index.At(number)[i])
			}
			slices.Sort(column)
			columns[v] = slices.Clone(slices.Compact(column))
		}
	}
	for i, site := range s.explorer.sites {
		if gather(site.vars, site.index); s.staged != nil {
			gather(site.vars, s.staged.kept[i].index)
		}
	}
	for v, values := range columns {
		if len(values) > 1 && (v.Index < len(s.game.plan.Vars) || !v.Hidden) {
			spreads = append(spreads, spread{v, len(values), values[0] < -values[len(values)-1]})
		}
	}
	slices.SortFunc(spreads, func(a, b spread) int { return cmp.Or(b.values-a.values, a.v.Index-b.v.Index) })
	seen := map[string]bool{}
	return slices.DeleteFunc(spreads, func(s spread) bool {
		again := seen[s.v.Name]
		seen[s.v.Name] = true
		return again
	})
}
