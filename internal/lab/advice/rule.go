package advice

import "strings"

// A Rule is one line of a short table, such as `total 0..20: roll`.
type Rule struct {
	When []Span // one for each name in Choice.Names
	Take Value

	// MayTie says that in some of its situations another option is as good, and that Take does not say which.
	MayTie bool
}

// A Span is the values of one name that a Rule covers.
type Span struct {
	// First and Last are the ends of a run of numbers, or both the one value.
	First, Last Value

	Any bool // the rule holds whatever the name's value, and the ends are not set
	Has bool // the name is a pool that has at least the entries of First; only in Choice.Priorities
}

// String returns the span as 21..99, 63 or more, heads or any.
func (s Span) String() string {
	if s.Any {
		return "any"
	}
	first, last := s.First.String(), s.Last.String()
	switch {
	case s.Has:
		return "has " + first
	case first == last:
		return first
	case s.Last.Beyond != "" && s.First.Beyond != "":
		return "any"
	case s.Last.Beyond != "":
		return first + " " + s.Last.Beyond
	case s.First.Beyond != "":
		return last + " " + s.First.Beyond
	}
	return first + ".." + last
}

// Open reports whether the span takes in all numbers below First, and all above Last.
func (s Span) Open() (below, above bool) {
	return s.First.Beyond == OrLess, s.Last.Beyond == OrMore
}

// Condition says when the rule applies, as in `score 0..9, total 21..99`, given the choice's Names.
func (r Rule) Condition(names []string) string {
	var parts []string
	for i, span := range r.When {
		if !span.Any {
			parts = append(parts, names[i]+" "+span.String())
		}
	}
	if parts == nil {
		return "always"
	}
	return strings.Join(parts, ", ")
}
