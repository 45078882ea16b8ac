package check

import (
	"cmp"
	"maps"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A scope holds the names that one block gives.
type scope struct {
	parent *scope // nil for the program, and for the outermost block of a function
	call   *definition
	slots  map[string]*slot
	order  []*slot

	// lastGiven says for each name which statement of the block is the last to give it a
	// value, and position which one is being checked. Together they tell whether a new name will change.
	lastGiven map[string]int
	position  int
	above     syntax.Statement // the one before it

	ended   map[string]*syntax.Name // the names of inner blocks that are over
	changed map[*slot]state         // outer names that the block has changed, as they were before
	loop    *loopHead               // set if the block is the body of a loop
}

// A slot is a name, from where it is first given to the end of its block.
type slot struct {
	state
	name    *syntax.Name
	scope   *scope
	index   int  // its place in scope.order
	changes bool // a later statement gives it again, so it is never a constant
	fixed   bool // it is the name of a `for`

	row   *row // set if it names a row, and then its state is empty
	inRow bool // it is a place of a row

	finest int64 // if not 0, a scale that suits each value which the loop being checked can give it

	reads    int          // how often it has been mentioned
	regiven  *syntax.Name // where it was last given again, outside any block
	readsOld int          // reads, when it was last given outside any block
}

// A state is what a name stands for at one point of the program.
type state struct {
	variable *plan.Var // nil for a constant or a list, which is copied to each mention
	value    value     // its node serves only for its facts, unless variable is nil
}

func newScope(parent *scope) *scope {
	s := &scope{parent: parent, slots: map[string]*slot{}}
	if parent != nil {
		s.call = parent.call
	}
	return s
}

func (s *scope) declare(name *syntax.Name) *slot {
	last, given := s.lastGiven[name.Key]
	named := &slot{name: name, scope: s, index: len(s.order), changes: given && last > s.position}
	s.slots[name.Key], s.order = named, append(s.order, named)
	return named
}

// own returns the name that a statement in s would change, or nil. In a function, that is never one from outside.
func (s *scope) own(key string) *slot {
	for ; s != nil; s = s.parent {
		if named := s.slots[key]; named != nil {
			return named
		}
	}
	return nil
}

// set changes what a name stands for, so that the block can later be undone.
func (s *scope) set(named *slot, to state) {
	if _, known := s.changed[named]; !known && named.scope != s {
		if s.changed == nil {
			s.changed = map[*slot]state{}
		}
		s.changed[named] = named.state
	}
	named.state = to
}

// undo puts back the outer names that the block changed. It returns them in the
// order of the text, and what each stood for at the end of the block.
func (s *scope) undo() ([]*slot, map[*slot]state) {
	atEnd := map[*slot]state{}
	for named, before := range s.changed {
		atEnd[named], named.state = named.state, before
	}
	return slices.SortedFunc(maps.Keys(atEnd), bySource), atEnd
}

func bySource(a, b *slot) int { return cmp.Or(a.name.Start-b.name.Start, a.index-b.index) }

// find returns the name that a mention reads, or nil.
func (c *checker) find(key string) *slot {
	if named := c.scope.own(key); named != nil || c.scope.call == nil {
		return named
	}
	if named := c.globals.slots[key]; named != nil && named.index < c.scope.call.names {
		return named
	}
	return nil
}

// endScope notes the names of a finished block that nothing read, and remembers them for hints.
func (c *checker) endScope(inner *scope) {
	for _, named := range inner.order {
		if named.scope != inner {
			continue
		}
		c.noteUnread(named)
		if c.scope.ended == nil {
			c.scope.ended = map[string]*syntax.Name{}
		}
		c.scope.ended[named.name.Key] = named.name
	}
}

// indexGiven returns, for each name that block gives or changes, the last of its statements
// that does. It records that in all, and the same for every block inside.
func indexGiven(block *syntax.Block, all map[*syntax.Block]map[string]int) map[string]int {
	last := map[string]int{}
	for i, statement := range block.Statements {
		var inner []*syntax.Block
		switch s := statement.(type) {
		case *syntax.Binding:
			last[s.Name.Key] = i
			if deck := dealtFrom(s.X); deck != nil {
				last[deck.Key] = i
			}
		case *syntax.Until:
			last[s.Name.Key] = i
		case *syntax.Choice:
			last[s.Name.Key] = i
		case *syntax.Branch:
			inner = append(inner, s.Then, s.Else)
		case *syntax.Repeat:
			inner = append(inner, s.Body)
		case *syntax.Loop:
			inner = append(inner, s.Body)
		case *syntax.Function:
			indexGiven(s.Body, all)
		case *syntax.Question, *syntax.Given, *syntax.Stop:
		}
		for _, block := range inner {
			for key := range indexGiven(block, all) {
				last[key] = i
			}
		}
	}
	all[block] = last
	return last
}

// dealtFrom returns the name that x deals from, or nil.
func dealtFrom(x syntax.Expr) *syntax.Name {
	call, ok := x.(*syntax.Call)
	if !ok || call.Func.Key != "deal" || call.Own || len(call.Args) != 2 {
		return nil
	}
	deck, _ := syntax.Unparen(call.Args[1]).(*syntax.Name)
	return deck
}
