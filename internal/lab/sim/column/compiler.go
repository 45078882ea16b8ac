package column

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/graph"
	"example.com/fluke/internal/lab/sim/pool"
	"example.com/fluke/internal/lab/syntax"
)

// A compiler turns a plan's steps into a graph, one after another.
type compiler struct {
	source  *source
	assumed assumptions
	like    *Program // whose dice it must roll, if any
	paces   map[plan.Step]graph.Pace

	scope
	questions int
	lastLoop  syntax.Span

	// unsure says that an explosion or a loop has been passed. Ranges may then differ with
	// the assumptions, so they must no longer decide how dice are rolled or which entry gets them.
	unsure bool
}

// A scope is what the compiler knows at one place in the plan. The body of a loop has its own.
type scope struct {
	g      *graph.Graph
	names  map[*plan.Var]binding
	live   *graph.Value // 1 in the lanes that would evaluate what is being compiled
	rolled *graph.Value // what each lane has counted toward plan.MaxRolls, if that is kept
	loop   *loop        // the innermost
}

func newCompiler(s *source, assumed assumptions, budget int, like *Program) *compiler {
	g := graph.New(budget)
	c := &compiler{source: s, assumed: assumed, like: like, paces: map[plan.Step]graph.Pace{}}
	c.scope = scope{g: g, names: map[*plan.Var]binding{}, live: g.Constant(1)}
	if assumed.countsRolls {
		c.rolled = g.Constant(0)
	}
	if like != nil {
		c.paces = like.paces
	}
	return c
}

// steps returns false if every lane has met a Stop.
func (c *compiler) steps(steps []plan.Step) (goesOn bool) {
	return !slices.ContainsFunc(steps, func(step plan.Step) bool { return !c.step(step) })
}

func (c *compiler) step(step plan.Step) (goesOn bool) {
	c.g.Spend(1)
	switch step := step.(type) {
	case *plan.Bind:
		if p, ok := step.Value.(plan.Pool); ok {
			c.names[step.Var] = binding{pool: c.pool(p)}
		} else {
			c.names[step.Var] = binding{number: c.number(step.Value.(plan.Number))}
		}
	case *plan.Deal:
		n := c.number(step.Count)
		hand, rest := c.deal(n, step.Count, c.pool(step.Deck), step.CheckCount)
		c.names[step.Rest] = binding{pool: rest}
		c.names[step.Hand] = binding{pool: hand}
	case *plan.Branch:
		return c.branch(step)
	case *plan.Until:
		c.until(step)
	case *plan.Repeat:
		c.repeat(step)
	case *plan.Stop:
		c.stop()
		return false
	case *plan.Given:
		c.live = c.g.And(c.live, c.number(step.Cond))
	case *plan.Ask:
		c.ask(step)
	case *plan.Choose:
		panic(graph.Refusal{})
	default:
		panic(fmt.Sprintf("column: unknown step %T", step))
	}
	return true
}

func (c *compiler) ask(ask *plan.Ask) {
	switch {
	case ask.Value != nil:
		c.g.Answer(c.questions, c.live, c.number(ask.Value))
	case ask.Hand != nil:
		hand := c.pool(ask.Hand)
		absent := hand.Absent()
		c.g.AnswerTuple(c.questions, c.live, hand.Ranks(0, hand.Size().Max), func(ranks []int64) []int64 {
			if size := slices.Index(ranks, absent); size >= 0 {
				return ranks[:size]
			}
			return ranks
		})
	default:
		var parts []*graph.Value
		for _, part := range ask.Parts {
			parts = append(parts, c.number(part))
		}
		c.g.AnswerTuple(c.questions, c.live, parts, func(parts []int64) []int64 { return parts })
	}
	c.questions++
}

// where compiles something for the live lanes in which cond holds.
func where[T any](c *compiler, cond *graph.Value, compile func() T) T {
	outer := c.live
	c.live = c.g.And(outer, cond)
	result := compile()
	c.live = outer
	return result
}

// either compiles the sides of an `if` that some lane may take, and joins them with choose.
func either[N plan.Node, T any](c *compiler, test plan.Number, then, otherwise N, compile func(N) T, choose func(*graph.Value, T, T) T) T {
	switch cond := c.number(test); {
	case cond.Is(1):
		return compile(then)
	case cond.Is(0):
		return compile(otherwise)
	default:
		yes := where(c, cond, func() T { return compile(then) })
		return choose(cond, yes, where(c, c.g.Not(cond), func() T { return compile(otherwise) }))
	}
}

// let compiles steps and then a value, and forgets the names that the steps gave.
func let[N plan.Node, T any](c *compiler, steps []plan.Step, value N, compile func(N) T) T {
	c.steps(steps)
	result := compile(value)
	for _, v := range setBy(steps) {
		delete(c.names, v)
	}
	return result
}

// A binding is the value of a name: a number, or else a pool.
type binding struct {
	number *graph.Value
	pool   *pool.Pool

	// running has statistics that an Until kept as it rolled the pool. If nothing
	// else is ever read from the name, it is all there is.
	running []runningValue
}

func (b binding) isSet() bool { return b.number != nil || b.pool != nil || b.running != nil }

// kept returns s if it is one of the running values, and otherwise nil.
func (b binding) kept(s *plan.Stat) *graph.Value {
	for _, r := range b.running {
		if r.reading == readingOf(s) {
			return r.value
		}
	}
	return nil
}

// A runningValue is a reading of the rolls so far.
type runningValue struct {
	reading
	value *graph.Value
}

// A reading is what some Stats ask of a pool. Those that ask the same have equal readings.
type reading struct {
	kind *plan.Statistic
	test plan.Op
	arg  any // nil, a constant, or else the argument's own node
}

func readingOf(s *plan.Stat) reading {
	r := reading{s.Kind, s.Test, s.Arg}
	if constant, ok := s.Arg.(*plan.Const); ok {
		r.arg = constant.N
	}
	return r
}

// A path is some lanes, and what certain names hold in them.
type path struct {
	live     *graph.Value
	bindings []binding
}

func (c *compiler) path(vars []*plan.Var) path {
	c.g.Spend(int64(len(vars)))
	p := path{c.live, make([]binding, len(vars))}
	for i, v := range vars {
		p.bindings[i] = c.names[v]
	}
	return p
}

func (c *compiler) follow(p path, vars []*plan.Var) {
	c.live = p.live
	for i, v := range vars {
		if c.names[v] = p.bindings[i]; !p.bindings[i].isSet() {
			delete(c.names, v)
		}
	}
}

// join returns the bindings of yes where cond holds, and elsewhere those of no. A name that either lacks is left out.
func (c *compiler) join(cond *graph.Value, yes, no []binding) []binding {
	joined := make([]binding, len(yes))
	for i := range joined {
		switch a, b := yes[i], no[i]; {
		case a.number != nil && b.number != nil:
			joined[i].number = c.g.Choose(cond, a.number, b.number)
		case a.pool != nil && b.pool != nil:
			joined[i].pool = pool.Choose(cond, a.pool, b.pool)
		}
	}
	return joined
}

// branch compiles both arms, and then picks each name that they set from one or the other.
func (c *compiler) branch(b *plan.Branch) (goesOn bool) {
	g, cond := c.g, c.number(b.Cond)
	if cond.Is(1) {
		return c.steps(b.Then)
	} else if cond.Is(0) {
		return c.steps(b.Else)
	}

	vars := setBy(b.Then, b.Else)
	before, stopped := c.path(vars), false
	arm := func(live *graph.Value, steps []plan.Step) (path, bool) {
		c.follow(path{live, before.bindings}, vars)
		goesOn := c.steps(steps)
		stopped = stopped || c.live != live
		return c.path(vars), goesOn
	}
	yes, yesGoesOn := arm(g.And(before.live, cond), b.Then)
	no, noGoesOn := arm(g.AndNot(before.live, cond), b.Else)

	switch {
	case !yesGoesOn:
		c.follow(no, vars)
	case !noGoesOn:
		c.follow(yes, vars)
	case stopped:
		c.follow(path{g.Max(yes.live, no.live), c.join(cond, yes.bindings, no.bindings)}, vars)
	default:
		c.follow(path{before.live, c.join(cond, yes.bindings, no.bindings)}, vars)
	}
	return yesGoesOn || noGoesOn
}
