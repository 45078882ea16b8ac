// Package advice holds what best play tells a player. It is data alone, with every value
// already in words: the solvers fill it in, and package report shows it.
package advice

import (
	"iter"
	"math/big"
)

// Advice says how to play one program, or one row of its `for`.
type Advice struct {
	Choices    []*Choice // those that can come up, in the order in which they stand
	Situations int64     // of all choices together

	// Secrets says that a chooser does not see everything. A situation is then what the chooser
	// has seen, and there are only those that the chooser's own best play can come to.
	Secrets bool

	// OthersMayDiffer says that, with secrets, another way of playing may be as good for the goal and answer another question differently.
	OthersMayDiffer bool
}

// History is the name of all that a chooser has seen, in order, where the names of the program do not tell enough.
const History = "has seen"

// A Choice is the advice for one `choose`. A choice in a function has one for each call.
//
// Ranking is set if it is first reached in just one situation, and Rules if it comes up in several.
type Choice struct {
	Line     int    // where it stands, from 1
	Name     string // the name that it sets
	Label    string // the program's own prompt, or ""
	Opponent bool

	Situations int64 // how many some way of playing can reach
	Ties       bool  // in some of them, several options are equally good
	Mixed      bool  // in some of them, best play draws lots among the options

	// Names are the names that can change the best option, and the columns of Rules. The pass of
	// a `repeat N` around the choice is called "pass", or "pass (line 3)" where there are several.
	Names []string

	Ranking []Option // every option, the best first
	Opening []Value  // the situation that Ranking is for, by State, if there are others
	Rules   []Rule   // at most MaxRules; with no Names there is one, which always applies
	Cut     bool     // Rules leave out some situations, which only Table has

	// Maps cover every situation, where two numbers decide: one map, or one for each of a few cases of the other names.
	Maps []*Map

	// Priorities, if set, are better to show than Rules, which are then Cut. There are at most
	// MaxRules and they cover every situation, but only the first that fits applies.
	Priorities []Rule

	// State names all that the chooser knows and that still matters, as in Row.State.
	State []string

	// Table lists every situation. It may work rows out as it goes, and may be run more than once.
	Table iter.Seq[Row]
}

// MaxRules is the most lines that a short table has.
const MaxRules = 30

// An Option is one thing that the chooser may take, and the goal's value if best play follows.
type Option struct {
	Take  Value
	Worth float64
	Exact *big.Rat // Worth as a fraction, or nil if it is only bounded
	Best  bool     // no option is better
	Share Share    // how often it is taken, if the choice is Mixed

	// Endless says that the game may never end after this option, which therefore has no Worth.
	Endless bool
}

// A Row is one situation of a choice, and what to do in it.
type Row struct {
	State  []Value // one for each name in Choice.State
	Passes []int64 // from 1, of each `repeat N` around the choice, the outermost first
	Best   Value
	Value  float64 // of the goal from here, leaving out what counters have gathered so far
}

// A Map shows the best option by two names that are not pools.
type Map struct {
	When    string // as in "soft yes", if other names tell the maps apart
	X, Y    Axis
	Options []Value // the legend, in the order in which ties are broken

	// Cells holds at [y][x] an index into Options, or -1 where no such situation comes up.
	Cells [][]int
}

// An Axis is one name of a Map and the values that it takes, ascending.
type Axis struct {
	Name   string
	Values []Value
}
