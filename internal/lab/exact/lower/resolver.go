package lower

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
)

// A Program is a plan with no Repeat or Choose, ready for its tasks to be lowered one by one.
type Program struct {
	Tasks []*Task

	reads  map[plan.Node]*definition       // what each Ref and PoolRef reads
	turns  map[*plan.Var]*definition       // the names of each `[… for …]`
	arms   map[*plan.PoolIf][2]*definition // the conditions on which each arm is reached
	checks map[plan.Node][]*definition     // those of each Let and PoolLet that may fail
	deals  map[*plan.Sample]*plan.Deal
}

// A Task is a question, or a step that could hold a fault which no question would meet.
// A question works out only the names that it uses, when it uses them.
type Task struct {
	Ask *plan.Ask // nil if the task only looks for faults

	check  *definition
	givens []*plan.Given // those above it
	uses   [][]*definition
}

// A definition is one value of a name. A name that changes has one for each step that sets it,
// and one more after each branch, which picks between the values from its two sides.
type definition struct {
	value plan.Node   // nil for a loop, and for the name of a turn
	loop  *plan.Until // whose rolls it is
	dealt *definition // for the rest of a deck, the hand just taken from it

	when        *definition // if set, it is reached only where this is 1, and elsewhere has any value
	inBranch    bool        // it stands in a branch, though it may need no condition
	conditional bool        // a given, or a condition around its function, may keep a trial from it
	depth       int         // the number of closures around it

	// uses has an entry for each mention in the value, and two for a mention inside a closure.
	uses []*definition
}

// A Question is a lowered task.
type Question struct {
	Root  *Expr // a block, with a column for each part of the question
	Slots int
}

// Lower returns a task with all that it depends on.
func (p *Program) Lower(m *budget.Meter, task *Task) Question {
	known := &hindsight{inOrder: map[plan.Pool]bool{}, windows: map[*definition]plan.Range{}, mentions: task.mentions()}
	for {
		known.grew = false
		if q, ok := newLowerer(m, p, known).question(task); ok {
			return q
		}
	}
}

// A hindsight is what lowering needs to know of the whole question. If it learns something
// too late, as that a pool which it has grouped with others is read in order, it starts again.
type hindsight struct {
	mentions map[*definition]int
	inOrder  map[plan.Pool]bool         // the pools whose order is read, which are rolled apart from all others
	windows  map[*definition]plan.Range // for each named number, the widest among its mentions
	grew     bool
}

// mentions counts how often the task reads each definition, directly or through others.
func (t *Task) mentions() map[*definition]int {
	counts := map[*definition]int{}
	var visit func(uses []*definition)
	visit = func(uses []*definition) {
		for _, def := range uses {
			if counts[def]++; counts[def] == 1 {
				visit(def.uses)
			}
		}
	}
	for _, uses := range t.uses {
		visit(uses)
	}
	return counts
}

// A resolver goes through a plan in order, and ties each mention of a name to a definition.
type resolver struct {
	program *Program
	current map[*plan.Var]*definition
	history []shadowing // so that a branch can be undone

	givens    []*plan.Given
	givenUses [][]*definition

	when  *definition
	depth int
	let   plan.Node     // the innermost Let or PoolLet
	uses  []*definition // of the value being resolved
}

// A shadowing is a name and the definition that it had before.
type shadowing struct {
	name *plan.Var
	was  *definition
}

// Resolve prepares a plan that has no Repeat or Choose.
func Resolve(p *plan.Plan) *Program {
	r := &resolver{current: map[*plan.Var]*definition{}, program: &Program{
		reads: map[plan.Node]*definition{}, turns: map[*plan.Var]*definition{}, arms: map[*plan.PoolIf][2]*definition{},
		checks: map[plan.Node][]*definition{}, deals: map[*plan.Sample]*plan.Deal{},
	}}
	lastAsk := 0
	for at, step := range p.Steps {
		if _, ok := step.(*plan.Ask); ok {
			lastAsk = at
		}
	}
	for at, step := range p.Steps {
		r.step(step)
		if _, ok := step.(*plan.Given); ok && at > lastAsk {
			r.addTask(&Task{}, nil)
		}
	}
	return r.program
}

func (r *resolver) addTask(task *Task, uses []*definition) {
	task.givens, task.uses = r.givens, append(slices.Clip(r.givenUses), uses)
	r.program.Tasks = append(r.program.Tasks, task)
}

func (r *resolver) steps(steps []plan.Step) {
	for _, step := range steps {
		r.step(step)
	}
}

func (r *resolver) step(step plan.Step) {
	switch step := step.(type) {
	case *plan.Bind:
		r.set(step.Var, r.define(step.Value))
	case *plan.Until:
		r.until(step)
	case *plan.Deal:
		r.deal(step)
	case *plan.Branch:
		r.branch(step)
	case *plan.Given:
		r.givenUses = append(r.givenUses, r.usesOf(func() { r.node(step.Cond) }))
		r.givens = append(r.givens, step)
	case *plan.Ask:
		r.addTask(&Task{Ask: step}, r.usesOf(func() { plan.Inspect(step, r.visit) }))
	case *plan.Repeat, *plan.Stop, *plan.Choose:
		panic(fmt.Sprintf("lower: a %T belongs to a whole game", step))
	default:
		panic(fmt.Sprintf("lower: unknown step %T", step))
	}
}

func (r *resolver) set(v *plan.Var, def *definition) {
	r.history = append(r.history, shadowing{v, r.current[v]})
	r.current[v] = def
}

func (r *resolver) usesOf(resolve func()) []*definition {
	outer := r.uses
	defer func() { r.uses = outer }()
	if r.uses = nil; r.when != nil {
		r.use(r.when)
	}
	resolve()
	return r.uses
}

func (r *resolver) use(def *definition) {
	if r.uses = append(r.uses, def); def.depth < r.depth {
		r.uses = append(r.uses, def)
	}
}

func (r *resolver) newDefinition(value plan.Node) *definition {
	return &definition{value: value, when: r.when, inBranch: r.when != nil, depth: r.depth, conditional: len(r.givens) > 0 || r.let != nil}
}

func (r *resolver) define(value plan.Node) *definition {
	def := r.defineUnchecked(value)
	if value.About().MayFail {
		r.check(def)
	}
	return def
}

func (r *resolver) defineUnchecked(value plan.Node) *definition {
	def := r.newDefinition(value)
	def.uses = r.usesOf(func() { r.node(value) })
	return def
}

// check has a definition searched for faults, whether or not anything reads it.
func (r *resolver) check(def *definition) {
	if r.let != nil {
		r.program.checks[r.let] = append(r.program.checks[r.let], def)
	} else {
		r.addTask(&Task{check: def}, def.uses)
	}
}

func (r *resolver) node(node plan.Node) { plan.Inspect(node, r.visit) }

// visit resolves the nodes that read or set names, and lets Inspect go on into the others.
func (r *resolver) visit(item any) bool {
	switch x := item.(type) {
	case *plan.Ref:
		r.read(x, x.Var)
	case *plan.PoolRef:
		r.read(x, x.Var)
	case *plan.Let:
		r.call(x, x.Steps, x.Value)
	case *plan.PoolLet:
		r.call(x, x.Steps, x.Value)
	case *plan.Times:
		r.node(x.Count)
		r.closure(x.Body)
	case *plan.Each:
		r.each(x)
	case *plan.PoolIf:
		r.poolIf(x)
	default:
		return true
	}
	return false
}

func (r *resolver) read(ref plan.Node, v *plan.Var) {
	if v != nil { // one that the resolver made knows its definition already
		r.program.reads[ref] = r.current[v]
	}
	r.use(r.program.reads[ref])
}

func (r *resolver) call(let plan.Node, steps []plan.Step, value plan.Node) {
	outer := r.let
	r.let = let
	r.steps(steps)
	r.node(value)
	r.let = outer
}

func (r *resolver) closure(body plan.Node) {
	r.depth++
	r.node(body)
	r.depth--
}

func (r *resolver) each(x *plan.Each) {
	if r.node(x.Pool); x.Other != nil {
		r.node(x.Other)
	}
	for _, v := range plan.Sets(x) {
		r.program.turns[v] = &definition{depth: r.depth + 1}
		r.set(v, r.program.turns[v])
	}
	r.closure(x.Body)
}

func (r *resolver) until(x *plan.Until) {
	def := r.newDefinition(nil)
	def.loop = x
	def.uses = r.usesOf(func() {
		r.closure(x.Body)
		r.set(x.Var, def)
		r.closure(x.Cond)
	})
	r.check(def)
}

// What follows resolves the forms that need definitions which the program does not write.

// sides returns the conditions on which each side of a branch is reached.
func (r *resolver) sides(cond *definition) [2]*definition {
	not := &plan.Unary{Facts: plan.Facts{Value: plan.Range{Max: 1}}, Op: plan.Not, X: r.ref(cond)}
	return [2]*definition{cond, r.defineUnchecked(not)}
}

func (r *resolver) poolIf(x *plan.PoolIf) {
	cond := r.defineUnchecked(x.Cond)
	cond.conditional = true // the pool may stand in an arm of an `if`
	outer, sides := r.when, r.sides(cond)
	r.program.arms[x] = sides
	for i, arm := range [...]plan.Pool{x.Then, x.Else} {
		r.use(sides[i])
		r.when = sides[i]
		r.node(arm)
	}
	r.when = outer
}

func (r *resolver) branch(x *plan.Branch) {
	outer, sides, start := r.when, r.sides(r.define(x.Cond)), len(r.history)
	var changed []*plan.Var
	values := map[*plan.Var]*[2]*definition{}
	for i, steps := range [...][]plan.Step{x.Then, x.Else} {
		r.when = sides[i]
		r.steps(steps)
		for _, c := range r.history[start:] {
			if values[c.name] == nil {
				values[c.name], changed = &[2]*definition{c.was, c.was}, append(changed, c.name)
			}
			values[c.name][i] = r.current[c.name]
		}
		for len(r.history) > start {
			last := r.history[len(r.history)-1]
			r.current[last.name], r.history = last.was, r.history[:len(r.history)-1]
		}
	}
	r.when = outer
	for _, v := range changed {
		if both := values[v]; both[0] != nil && both[1] != nil {
			r.set(v, r.pick(sides[0], both[0], both[1]))
		}
	}
}

// pick returns the definition that is yes where cond holds, and otherwise no.
func (r *resolver) pick(cond, yes, no *definition) *definition {
	var value plan.Node
	if _, isNumber := yes.value.(plan.Number); isNumber {
		node := &plan.If{Cond: r.ref(cond), Then: r.ref(yes), Else: r.ref(no)}
		node.Value = node.Then.About().Value.Union(node.Else.About().Value)
		value = node
	} else {
		value = &plan.PoolIf{Cond: r.ref(cond), Then: r.poolRef(yes), Else: r.poolRef(no)}
	}
	def := r.newDefinition(value)
	def.when = nil // picking between two names cannot fail
	def.uses = []*definition{cond, yes, no}
	return def
}

// deal defines the hand as a sample of the deck, and the rest as the deck without the hand.
func (r *resolver) deal(x *plan.Deal) {
	count, deck := x.Count.About(), x.Deck.AboutPool()
	sample := &plan.Sample{Count: x.Count, Bag: x.Deck}
	sample.Span, sample.MayFail = x.Span, count.MayFail || count.Value.Min < 0 || count.Value.Max > deck.Size.Min
	r.program.deals[sample] = x
	hand := r.define(sample)
	rest := r.defineUnchecked(&plan.Without{Pool: r.poolRef(r.program.reads[x.Deck]), Other: r.poolRef(hand)})
	rest.dealt = hand
	r.set(x.Rest, rest)
	r.set(x.Hand, hand)
}

func (r *resolver) ref(def *definition) *plan.Ref {
	ref := &plan.Ref{Facts: plan.Facts{Value: def.value.About().Value}}
	r.program.reads[ref] = def
	return ref
}

// poolRef returns a mention with no facts, for use where no statistic reads it directly.
func (r *resolver) poolRef(def *definition) *plan.PoolRef {
	ref := &plan.PoolRef{}
	r.program.reads[ref] = def
	return ref
}
