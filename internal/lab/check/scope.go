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
	s := &scope{parent: parent, slots: map[string]*slot{}, changed: map[*slot]state{}, ended: map[string]*syntax.Name{}}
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
		if named.scope == inner {
			c.noteUnread(named)
			c.scope.ended[named.name.Key] = named.name
		}
	}
}

// indexGiven returns, for each name that block gives or changes, the last of its statements
// that does. It records that in all, and the same for every block inside.
func indexGiven(block *syntax.Block, all map[*syntax.Block]map[string]int) map[string]int {
	last := map[string]int{}
	for i, statement := range block.Statements {
		switch s := statement.(type) {
		case *syntax.Binding, *syntax.Until, *syntax.Choice:
			last[syntax.Gives(s)[0].Key] = i
		case *syntax.Function:
			indexGiven(s.Body, all)
			continue
		case *syntax.Branch, *syntax.Repeat, *syntax.Loop, *syntax.Question, *syntax.Given, *syntax.Stop:
		}
		for _, part := range syntax.Parts(statement) {
			if inner, ok := part.(*syntax.Block); ok {
				for key := range indexGiven(inner, all) {
					last[key] = i
				}
			} else if deck := syntax.DealtFrom(part); deck != nil {
				last[deck.Key] = i
			}
		}
	}
	all[block] = last
	return last
}

func (c *checker) mention(name *syntax.Name) value {
	if named := c.find(name.Key); named != nil {
		named.reads++
		if c.scope.call != nil && named.scope == c.globals {
			c.outsideReads = append(c.outsideReads, name.Key)
		}
		if named.row != nil {
			return c.rowPool(name.Span, named.row, named.row.places)
		}
		return c.current(named, name.Span)
	}
	if c.functions[name.Key] == nil {
		switch name.Key {
		case "yes", "true":
			return value{node: plan.NewConst(name.Span, 1), kind: plan.YesNo}
		case "no", "false":
			return value{node: plan.NewConst(name.Span, 0), kind: plan.YesNo}
		case "cards":
			c.usesCards = true
			return value{list: &faceList{faces: plan.Uniform(allCards)}, kind: plan.Card}
		}
	}
	panic(c.unknownName(name))
}

// current returns a mention of a name, at no finer a scale than its value needs.
func (c *checker) current(named *slot, at syntax.Span) value {
	return c.rescaled(at, named.at(at), named.value.naturalKind())
}

// at returns a fresh mention of what the name stands for.
func (s state) at(span syntax.Span) value {
	v := s.value
	if v.natural = 0; s.variable != nil {
		v.node = plan.NewRef(span, s.variable, v.node)
	} else if constant, ok := v.node.(*plan.Const); ok {
		v.node = plan.NewConst(span, constant.N)
	} else if list, ok := v.node.(*plan.List); ok {
		v.node = &plan.List{PoolFacts: list.PoolFacts, Faces: list.Faces}
		v.node.About().Span = span
	}
	return v
}

// An arm is one of the two blocks of an `if`, once it has been checked.
type arm struct {
	scope   *scope
	steps   []plan.Step
	stops   bool
	changed []*slot
	atEnd   map[*slot]state
}

// branch checks an `if` statement, and reports whether it always ends in a stop.
func (c *checker) branch(s *syntax.Branch) bool {
	return c.fork(&plan.Branch{Span: s.Span, Cond: c.yesNo(s.Cond, "if")},
		func() bool { return c.statements(s.Then) }, func() bool { return c.statements(s.Else) })
}

// fork fills in the blocks of branch by two checks, and adds it. Like them, it reports whether it always ends in a stop.
func (c *checker) fork(branch *plan.Branch, ifYes, ifNo func() bool) bool {
	cond := branch.Cond
	then, otherwise := c.arm(ifYes, cond.About().Value.Contains(0)), c.arm(ifNo, cond.About().Value.Contains(1))

	changed := slices.Concat(then.changed, otherwise.changed)
	slices.SortFunc(changed, bySource)
	for _, named := range slices.Compact(changed) {
		c.scope.set(named, c.join(named.name, then, otherwise, then.stateOf(named), otherwise.stateOf(named)))
	}
	c.adoptSharedNames(then, otherwise)
	c.endScope(then.scope)
	c.endScope(otherwise.scope)

	// Both blocks are checked even if a constant decides, so that every row of a table has the same types.
	switch constant, decided := cond.(*plan.Const); {
	case !decided:
		branch.Then, branch.Else = then.steps, otherwise.steps
		c.add(branch, branch.Span)
	case constant.N != 0:
		c.steps = append(c.steps, then.steps...)
	default:
		c.steps = append(c.steps, otherwise.steps...)
	}
	return then.stops && otherwise.stops
}

func (c *checker) arm(check func() bool, maySkip bool) *arm {
	a := &arm{scope: newScope(c.scope)}
	c.guardedIf(maySkip, func() { a.steps = c.apart(a.scope, func() { a.stops = check() }) })
	a.steps = untilStop(a.steps)
	a.changed, a.atEnd = a.scope.undo()
	return a
}

// untilStop cuts off the steps that cannot be reached because a constant has decided for a stop.
func untilStop(steps []plan.Step) []plan.Step {
	if i := slices.IndexFunc(steps, func(step plan.Step) bool { return is[*plan.Stop](step) }); i >= 0 {
		return steps[:i+1]
	}
	return steps
}

func (a *arm) stateOf(named *slot) state {
	if changed, ok := a.atEnd[named]; ok {
		return changed
	}
	return named.state
}

// adoptSharedNames lets a new name outlive an `if` when every block that goes on below it gives that name.
func (c *checker) adoptSharedNames(then, otherwise *arm) {
	if then.stops {
		then, otherwise = otherwise, then
	}
	if then.stops {
		return
	}
	for _, named := range then.scope.order {
		twin := otherwise.scope.slots[named.name.Key]
		if twin == nil && !otherwise.stops || named.row != nil || named.inRow || twin != nil && twin.row != nil {
			continue
		}
		if twin == nil {
			twin = named
		}
		c.sight.Join(named.name, twin.name)
		outliving := c.scope.declare(named.name)
		outliving.state = c.join(named.name, then, otherwise, named.state, twin.state)
		outliving.reads = named.reads + twin.reads
		named.scope, twin.scope = nil, nil
	}
}

// join returns what a name stands for below an `if`, where it is a at the end of one block
// and b at the end of the other. It adds steps to the blocks so that one Var holds it.
func (c *checker) join(name *syntax.Name, blockA, blockB *arm, a, b state) state {
	if blockA.stops {
		a = b
	} else if blockB.stops {
		b = a
	}
	x, y := c.asPool(name.Span, a.at(name.Span)), c.asPool(name.Span, b.at(name.Span))
	if x.mixes(y) {
		panic(name.Errorf("%s is %s in one branch and %s in another", name.Short(), x.describe(), y.describe()).
			WithHint("Words and cards cannot be mixed with anything else."))
	}
	c.guardedIf(true, func() { x, y = c.alike(name.Span, x, y) })
	variable := a.variable
	joined := x.with(y)
	if x.isPool() != y.isPool() {
		if x.isPool() {
			variable = b.variable
		}
		several := func(v value) bool {
			return v.isPool() && v.pool().AboutPool().Size != plan.Only(1)
		}
		totalled := joined.totalled || several(x) || several(y)
		x, y = c.single(name.Span, x), c.single(name.Span, y)
		joined = value{kind: x.with(y).kind, totalled: totalled}
	}
	if !x.isPool() {
		joined.natural = commonKind(a.value.naturalKind(), b.value.naturalKind()).Scale()
	}
	joined.node = eitherNode(name.Span, x.node, y.node)
	if variable == nil || variable.Kind.Scale() != joined.scale() {
		variable = newVar(name, joined)
	}
	variable.Changes = true
	if !joined.anyKind && variable.Kind != plan.Numeric || !joined.isNumeric() {
		variable.Kind = joined.storedKind()
	}
	blockA.bind(variable, a, x)
	blockB.bind(variable, b, y)
	return state{variable, joined}
}

// bind ends the block by setting variable to v, unless it is what holds the name already.
func (a *arm) bind(variable *plan.Var, now state, v value) {
	if !a.stops && now.variable != variable {
		a.steps = untilStop(append(a.steps, &plan.Bind{Var: variable, Value: v.node, Implied: now.variable != nil}))
	}
}

// eitherNode returns a node that stands only for its facts, which hold of a and of b.
func eitherNode(at syntax.Span, a, b plan.Node) plan.Node {
	if pool, ok := a.(plan.Pool); ok {
		return &plan.PoolRef{PoolFacts: plan.EitherPool(at, pool.AboutPool(), b.(plan.Pool).AboutPool())}
	}
	return &plan.Ref{Facts: plan.Facts{Span: at, Value: a.About().Value.Union(b.About().Value)}}
}
