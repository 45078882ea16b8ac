package lower

import (
	"fmt"
	"math"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
)

// A lowerer makes one attempt at turning a task into an Expr. It lowers each
// definition when it is first mentioned.
type lowerer struct {
	meter    *budget.Meter
	program  *Program
	known    *hindsight
	slots    *slotTable
	groups   *grouper
	keeps    map[keepKey]*View
	armViews map[armKey]*View
	scope    scope
}

// A scope says where the node being lowered stands.
type scope struct {
	frames      []*frame    // one for the trial, and one for each closure around the node
	when        *definition // see definition.when
	conditional bool        // see definition.conditional
	taken       []arm       // of the choices that the node is read within
	naming      bool        // among the parts of a named pool
}

// A frame holds the definitions that have been lowered at one depth.
type frame struct {
	numbers map[*definition]*Expr // a name or a constant
	pools   map[*definition]*View
}

func newFrame() *frame { return &frame{map[*definition]*Expr{}, map[*definition]*View{}} }

func newLowerer(m *budget.Meter, p *Program, known *hindsight) *lowerer {
	slots := &slotTable{}
	return &lowerer{
		meter: m, program: p, known: known, slots: slots, keeps: map[keepKey]*View{}, armViews: map[armKey]*View{},
		groups: &grouper{meter: m, slots: slots, known: known, stats: map[statKey]*Stat{}},
		scope:  scope{frames: []*frame{newFrame()}},
	}
}

// question lowers the givens above a task, and then the task. It returns false if it must start again.
func (l *lowerer) question(task *Task) (Question, bool) {
	var goals []*Binding
	for _, given := range task.givens {
		goal := l.slots.bind(l.number(given.Cond), 0)
		goal.Given, l.scope.conditional = given, true
		goals = append(goals, goal)
	}
	var columns []int
	for _, value := range l.columns(task) {
		goal := l.slots.bind(value, 0)
		goals, columns = append(goals, goal), append(columns, goal.Slots...)
	}
	if l.known.grew {
		return Question{}, false
	}
	root := newPlacer(l.meter, l.slots, 0).block(goals, columns)
	return Question{root, len(l.slots.owners)}, true
}

func (l *lowerer) columns(task *Task) (values []*Expr) {
	switch ask := task.Ask; {
	case task.check != nil:
		return []*Expr{l.check(task.check)}
	case ask == nil:
		return []*Expr{constant(0)}
	case ask.Value != nil:
		return []*Expr{l.number(ask.Value)}
	case ask.Hand != nil:
		return []*Expr{l.hand(ask.Hand)}
	}
	for _, part := range task.Ask.Parts {
		values = append(values, l.number(part))
	}
	return values
}

// check returns an expr that works out a definition for its faults alone. Whether a fault can be
// reached does not depend on how the same definition falls elsewhere, so this rolls it afresh.
func (l *lowerer) check(def *definition) *Expr {
	defer l.enter(def)()
	if number, ok := def.value.(plan.Number); ok {
		return l.guard(l.number(number), 0)
	}
	if def.loop != nil {
		return l.read(NewStat(plan.Size, l.namedPool(def), 0), false)
	}
	return l.read(NewStat(plan.Size, l.pool(def.value.(plan.Pool)), 0), def.conditional)
}

// after returns value, preceded by the checks of a Let or a PoolLet.
func (l *lowerer) after(let plan.Node, value *Expr) *Expr {
	for _, def := range slices.Backward(l.program.checks[let]) {
		value = newExpr(AfterExpr, let, l.check(def), value)
	}
	return value
}

func (l *lowerer) depth() int { return len(l.scope.frames) - 1 }

// within changes the scope until the function that it returns is called.
func (l *lowerer) within(change func(*scope)) (restore func()) {
	outer := l.scope
	change(&l.scope)
	return func() { l.scope = outer }
}

// enter moves to the scope of a definition.
func (l *lowerer) enter(def *definition) (restore func()) {
	return l.within(func(s *scope) {
		*s = scope{frames: s.frames[:def.depth+1], when: def.when, conditional: def.conditional}
	})
}

// unnamed moves to a scope in which each pool is read just once.
func (l *lowerer) unnamed() (restore func()) { return l.within(func(s *scope) { s.naming = false }) }

// closure lowers what is evaluated many times in a trial, with its own names placed inside it.
func (l *lowerer) closure(lower func() *Expr) *Expr {
	defer l.within(func(s *scope) { s.frames, s.naming = append(slices.Clip(s.frames), newFrame()), false })()
	return l.groups.close(lower(), l.depth())
}

// shared returns a name or constant that gives the same value at every mention.
func (l *lowerer) shared(value *Expr, mayFail bool) *Expr {
	if value.Kind == NameExpr || value.Kind == ConstantExpr {
		return value
	}
	b := l.slots.bind(value, l.depth())
	b.guarded = l.scope.conditional && mayFail
	return name(b.Slots[0])
}

// inBranch reports whether the node being lowered counts only in some trials. In the
// others, the names that it reads may hold values that their facts rule out.
func (l *lowerer) inBranch() bool { return l.scope.when != nil || len(l.scope.taken) > 0 }

// guard returns e where the present branch is taken, and elsewhere a harmless constant.
func (l *lowerer) guard(e *Expr, otherwise int64) *Expr {
	if e.Kind == ConstantExpr && e.N == otherwise {
		return e
	}
	for _, a := range slices.Backward(l.scope.taken) {
		if e = newExpr(IfExpr, nil, a.choice.Param.Expr.mention(), e, constant(otherwise)); a.part == 1 {
			e.Args[1], e.Args[2] = e.Args[2], e.Args[1]
		}
	}
	if l.scope.when == nil {
		return e
	}
	return newExpr(IfExpr, nil, l.namedNumber(l.scope.when, plan.Everything), e, constant(otherwise))
}

// param lowers a number that the query of some node needs. The query may be rolled
// outside the present branch, and if that matters the number is 1 there, which nothing refuses.
func (l *lowerer) param(node plan.Number, of plan.Node) *Expr {
	e := l.number(node)
	if _, fixed := node.(*plan.Const); fixed || !l.inBranch() || !of.About().MayFail && l.isSoundAnywhere(node) {
		return e
	}
	return l.guard(e, 1)
}

// isSoundAnywhere reports whether a node can be worked out even where its branch is not taken.
// It then need not wait for the condition, which may read the very pool that the node joins.
func (l *lowerer) isSoundAnywhere(node plan.Node) bool {
	if !l.inBranch() {
		return true
	}
	sound := !node.About().MayFail && len(l.scope.taken) == 0
	plan.Inspect(node, func(item any) bool {
		l.meter.Spend(budget.LookupCost)
		if part, ok := item.(plan.Node); ok && l.program.reads[part] != nil && l.program.reads[part].inBranch {
			sound = false
		}
		return sound
	})
	return sound
}

func (l *lowerer) number(node plan.Number) *Expr { return l.windowed(node, plan.Everything) }

// windowed lowers a number of which only values within the window need be told apart.
func (l *lowerer) windowed(node plan.Number, window plan.Range) *Expr {
	l.meter.Spend(2 * budget.OutcomeCost)
	switch node := node.(type) {
	case *plan.Const:
		return constant(node.N)
	case *plan.Ref:
		return l.namedNumber(l.program.reads[node], window)
	case *plan.Unary:
		return l.operator(UnaryExpr, node, l.number(node.X))
	case *plan.Binary:
		if test := lastPasses(node); test != nil {
			return l.stat(test, plan.Everything)
		}
		x, y := windowsWithin(node, window)
		return l.operator(BinaryExpr, node, l.windowed(node.X, x), l.windowed(node.Y, y))
	case *plan.If:
		return l.operator(IfExpr, node, l.number(node.Cond), l.windowed(node.Then, window), l.windowed(node.Else, window))
	case *plan.Stat:
		return l.stat(node, window)
	case *plan.Let:
		return l.after(node, l.windowed(node.Value, window))
	case *plan.Fail:
		return newExpr(FailExpr, node)
	default:
		panic(fmt.Sprintf("lower: unknown number %T", node))
	}
}

func (l *lowerer) operator(kind ExprKind, node plan.Number, args ...*Expr) *Expr {
	e := newExpr(kind, node, args...)
	e.safe = !node.About().MayFail && !l.inBranch() // outside its branch, the facts do not hold
	return e
}

func (l *lowerer) namedNumber(def *definition, window plan.Range) *Expr {
	numbers := l.scope.frames[def.depth].numbers
	known, seen := l.known.windows[def]
	if seen {
		window = window.Union(known)
	}
	l.known.windows[def] = window
	if seen && window != known && def.value != nil && numbers[def] != nil {
		l.known.grew = true
	}
	if numbers[def] == nil {
		defer l.enter(def)()
		node := def.value.(plan.Number)
		numbers[def] = l.shared(l.guard(l.windowed(node, window), 0), node.About().MayFail)
	}
	return numbers[def].mention()
}

// lastPasses returns a comparison such as last(t) == 6 as one statistic, or nil for any other node.
func lastPasses(node *plan.Binary) *plan.Stat {
	last, _ := node.X.(*plan.Stat)
	if _, fixed := node.Y.(*plan.Const); !fixed || !node.Op.Compares() || last == nil || last.Kind != plan.Last {
		return nil
	}
	if last.Pool.AboutPool().Size.Min == 0 {
		return nil // the last of no rolls is 0, which may pass the test
	}
	return &plan.Stat{Facts: node.Facts, Kind: LastPasses, Pool: last.Pool, Test: node.Op, Arg: node.Y}
}

func (l *lowerer) stat(node *plan.Stat, window plan.Range) *Expr {
	facts := node.Pool.AboutPool()
	if node.Kind == plan.Size && facts.Size.Min == facts.Size.Max && !node.MayFail {
		return constant(facts.Size.Min)
	}
	defer l.unnamed()()
	if entry, ok := node.Pool.(*plan.Entry); ok && node.Kind == plan.Sum {
		return l.windowed(entry.X, window)
	}
	node = l.summedByTurn(node)
	stat := &Stat{Kind: node.Kind, View: l.pool(node.Pool), Node: node, Cap: NoCap, Window: window}
	if node.Kind.Is(plan.NeverFalls) || node.Kind == plan.Sum && node.Pool.AboutPool().Face.Min >= 0 && !node.MayFail {
		stat.Cap = window.Max
	}
	return l.read(stat, node.MayFail)
}

// read returns an expr for a statistic's number.
func (l *lowerer) read(stat *Stat, mayFail bool) *Expr {
	l.meter.Spend(budget.OutcomeCost)
	v := stat.View
	if choice := l.nextChoice(v); choice != nil {
		return l.readArms(*stat, choice, mayFail)
	}
	if stat.inBranch = l.inBranch(); stat.Node.Arg != nil {
		stat.Arg = newParam(l.param(stat.Node.Arg, stat.Node))
	}
	switch {
	case v.isEmpty() && (!mayFail || stat.Arg == nil || stat.Kind.Is(plan.NeedsOrder)):
		return constant(0)
	case v.canRead(stat.Kind):
	case v.inOrder().canRead(stat.Kind):
		stat.View = v.inOrder()
	default:
		stat.View = handView(l.read(NewStat(WholeHand, v, NoCap), mayFail))
	}
	return l.groups.read(stat, mayFail, l.depth())
}

// A question that only compares a count, as matches(p) >= 2 does, cannot tell its
// larger values apart. The value from which it cannot is that count's cap, and a
// walk stops counting there. More widely, a number has a window: the values beyond either
// end are as good as that end. Windows pass down an expression from each comparison.

// NoCap is the cap of a number whose every value matters. Its window is plan.Everything.
const NoCap = math.MaxInt64

// windowsWithin returns the windows for both sides of a node that has the given one.
// A side that reaches the cap of a sum or product of counts takes the whole there too.
func windowsWithin(node *plan.Binary, window plan.Range) (x, y plan.Range) {
	if node.Op == plan.Min || node.Op == plan.Max {
		return window, window
	}
	counts := node.X.About().Value.Min >= 0 && node.Y.About().Value.Min >= 0 && !node.MayFail
	if counts && (node.Op == plan.Add || node.Op == plan.Mul) {
		window.Min = plan.Everything.Min
		return window, window
	}
	return windowAgainst(node.Op, node.Y, plan.Ge, plan.Lt), windowAgainst(node.Op, node.X, plan.Le, plan.Gt)
}

// windowAgainst returns the window of a number that is compared with other.
// Under the two given operators, equal is as good as greater.
func windowAgainst(op plan.Op, other plan.Number, atLeast, below plan.Op) plan.Range {
	// A cap that is seldom reached would hide from a loop that its state has no end.
	const narrow = 100_000
	r := other.About().Value
	switch {
	case !op.Compares() || r.Max == math.MaxInt64 || r.Min == math.MinInt64 || uint64(r.Max-r.Min) > narrow:
		return plan.Everything
	case op == atLeast || op == below:
		return plan.Range{Min: r.Min - 1, Max: max(r.Max, 1)}
	default:
		return plan.Range{Min: r.Min - 1, Max: max(r.Max+1, 1)}
	}
}
