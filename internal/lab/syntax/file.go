// Package syntax reads the text of a program in the question language into a tree,
// and describes faults by their place in that text.
//
// The parser is written by hand, because each error should say what to type next and
// because spaces matter inside dice: `d6!>=5` explodes, and `d6! >= 5` compares.
package syntax

// A File is a parsed program. It has at least one Question.
type File struct {
	Source *Source
	Fors   []*For // none, one or two
	Body   *Block
	Words  []Spelling // in the order in which they are first written

	// Places holds the whole text of each statement, each For, and each Block in braces but a function's.
	// The if of an `else if` is no statement of its own.
	Places map[Node]Span
}

// For is `for Name in Values`, where Values is a *Range or *Faces.
type For struct {
	Name   *Name
	Values Expr
}

// A Spelling is one of the different words of a program.
type Spelling struct {
	Text string // as first written
	Key  string // the same for all ways to write it

	uses, comparisons int
}

// OnlyCompared reports whether the program tests for the word but never makes it.
func (s Spelling) OnlyCompared() bool { return s.uses == s.comparisons }
