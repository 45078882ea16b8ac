package compile

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// A layout turns steps into blocks and points.
type layout struct {
	compiler *compiler
	program  *Program
	live     *liveness

	open  *block // the one being filled
	loop  *plan.Repeat
	exit  *block // where a Stop leads
	depth int
}

func (c *compiler) layOut(program *Program, steps []plan.Step, results []*plan.Var) {
	l := &layout{compiler: c, program: program, live: findLiveness(c.plan, steps, results)}
	l.open = l.newBlock()
	program.Start = l.pause(Start, noVars)
	l.block(steps)
	l.pause(End, noVars).Live = results
	for _, point := range program.Points {
		l.connect(point)
	}
}

func (l *layout) newBlock() *block {
	b := &block{}
	l.program.blocks = append(l.program.blocks, b)
	return b
}

// pause ends the open block with a point, and opens the block that follows it.
func (l *layout) pause(kind Kind, live varSet) *Point {
	point := &Point{Index: len(l.program.Points), Kind: kind, Loop: l.loop, depth: l.depth, resume: l.newBlock()}
	point.Live = live.without(l.compiler.reward).among(l.compiler.vars)
	l.program.Points = append(l.program.Points, point)
	l.open.point, l.open = point, point.resume
	return point
}

// test ends the open block with a condition, and opens the block for when it holds. It returns the other.
func (l *layout) test(cond plan.Number) (otherwise *block) {
	b := l.open
	b.cond, b.next, b.otherwise = cond, l.newBlock(), l.newBlock()
	l.open = b.next
	return b.otherwise
}

// jump ends the open block by going to another, and opens a third.
func (l *layout) jump(to, open *block) { l.open.next, l.open = to, open }

// add lays out steps that roll nothing.
func (l *layout) add(steps ...plan.Step) {
	for _, step := range steps {
		if branch, ok := step.(*plan.Branch); ok {
			l.branch(branch, func(arm []plan.Step) { l.add(arm...) })
		} else {
			l.open.binds = append(l.open.binds, step.(*plan.Bind))
		}
	}
}

func (l *layout) branch(x *plan.Branch, arm func([]plan.Step)) {
	otherwise, after := l.test(x.Cond), l.newBlock()
	arm(x.Then)
	l.jump(after, otherwise)
	arm(x.Else)
	l.jump(after, after)
}

func (l *layout) block(steps []plan.Step) {
	for len(steps) > 0 {
		l.cut(l.live.before[steps[0]])
		steps = steps[l.statement(steps):]
	}
}

// cut marks a place where a stage of best play may start or end. A program of very many statements does without.
func (l *layout) cut(live varSet) {
	const mostPoints = 2000
	if l.compiler.Choosing && len(l.program.Points) < mostPoints {
		l.pause(Cut, live)
	}
}

// statement lays out the first of the steps, and returns how many went with it.
func (l *layout) statement(steps []plan.Step) int {
	if _, isBind := steps[0].(*plan.Bind); isBind && run.Pure(steps[0]) {
		l.add(steps[0])
		return 1
	}
	switch x := steps[0].(type) {
	case *plan.Bind, *plan.Until, *plan.Deal:
		return l.chance(steps)
	case *plan.Branch:
		l.branch(x, l.block)
	case *plan.Repeat:
		l.summarise(x)
	case *plan.Stop:
		l.jump(l.exit, l.newBlock())
	case *plan.Given:
		otherwise := l.test(x.Cond)
		kept := l.open
		l.open = otherwise
		l.pause(Dropped, noVars).Given, l.open = x, kept
	case *plan.Choose:
		l.choose(x)
	case *plan.Ask:
		panic("compile: a question is left among the steps")
	default:
		panic(fmt.Sprintf("compile: unknown step %T", x))
	}
	return 1
}

func (l *layout) repeat(x *plan.Repeat) {
	outer, at := *l, x.Span
	top, exit := l.newBlock(), l.newBlock()
	if x.Count != nil {
		l.add(&plan.Bind{Var: x.Passes, Value: x.Count}, &plan.Bind{Var: x.Pass, Value: constant(at, 0)})
		l.open.count = x
	}
	l.jump(top, top)
	if x.Count != nil {
		done, step := constant(at, 0), addTo(x.Passes, constant(at, -1))
		if len(passVars(x)) > 1 {
			done, step = ref(at, x.Pass), addTo(x.Pass, constant(at, 1))
		}
		l.test(binary(plan.Gt, ref(at, x.Passes), done)).next = exit
		l.add(step)
	}
	l.loop, l.exit, l.depth = x, exit, l.depth+1
	if i := slices.IndexFunc(l.program.Plan.Loops, func(own *plan.Repeat) bool { return own.Span == at && own.Pass == x.Pass }); i >= 0 {
		l.loop = l.program.Plan.Loops[i]
	}
	l.pause(Head, l.live.atHead[x])
	l.block(x.Body)
	l.cut(l.live.between[x])
	l.jump(top, exit)
	l.loop, l.exit, l.depth = outer.loop, outer.exit, outer.depth
}

func (l *layout) choose(x *plan.Choose) {
	p, kind := l.program.Plan, Choice
	if _, mixes := p.Strategy.(plan.Mixer); mixes && !x.Look {
		kind = Chance
	} else if p.Strategy != nil {
		after := l.newBlock()
		l.open.choice = x
		l.jump(after, after)
		return
	}
	point := l.pause(kind, l.live.after[x].without(x.Var).with(readsOf(p, x)...))
	point.Choose, point.offer, point.Targets = p.Choices[x.Index], x, []*plan.Var{x.Var}
}

// chance lays out the chunk that starts with the first of the steps, and returns how many it takes.
func (l *layout) chance(steps []plan.Step) int {
	c := l.compiler
	known := len(c.vars)
	k, n := c.gather(steps, func(step plan.Step) varSet { return l.live.after[step] })
	live := l.live.after[steps[n-1]]
	if count, _ := taking(steps[0]); count != nil && n == 1 {
		c.forgetVars(known)
		point := l.pause(Chance, live.without(plan.Sets(steps[0])...).with(readsOf(c.plan, steps[0])...))
		point.dice, point.Targets = &dice{taking: steps[0]}, plan.Sets(steps[0])
		return 1
	}
	d := &dice{inputs: k.inputs}
	var targets, set []*plan.Var
	for _, step := range k.added {
		amount := step.(*plan.Bind).Value.(*plan.Binary).Y
		d.steps = append(d.steps, &plan.Bind{Var: plan.Reads(amount), Value: constant(amount.About().Span, 0)})
		targets, d.outputs = append(targets, plan.Reads(amount)), append(d.outputs, amount)
	}
	d.steps = append(d.steps, k.steps...)
	plan.EachStatement(k.steps, func(step plan.Step) {
		for _, v := range plan.Sets(step) {
			if k.local[v] && !slices.Contains(set, v) {
				if set = append(set, v); live.has(v) {
					targets, d.outputs = append(targets, v), append(d.outputs, anyValue(step, v))
				}
			}
		}
	})
	l.add(k.before...)
	point := l.pause(Chance, live.without(set...).with(k.inputs...))
	point.dice, point.Targets = d, targets
	l.add(k.added...)
	return n
}

// anyValue returns a mention of v, which the step sets.
func anyValue(step plan.Step, v *plan.Var) plan.Node {
	if bind, ok := step.(*plan.Bind); ok && !v.Changes {
		return refLike(v, bind.Value)
	}
	at := plan.Operands(step)[0].About().Span
	if v.Pool {
		return anyPool(at, v)
	}
	return ref(at, v)
}

// items returns the steps that decide the moves of a point, where those read the state themselves.
func (p *Point) items() []any {
	switch {
	case p.offer != nil:
		return []any{p.offer}
	case p.dice != nil && p.dice.taking != nil:
		return []any{p.dice.taking}
	}
	return nil
}

// connect finds a point's Next, Reads and Sets.
func (l *layout) connect(point *Point) {
	items, seen := point.items(), map[*block]bool{nil: true}
	for pending := []*block{point.resume}; len(pending) > 0; pending = pending[1:] {
		if b := pending[0]; !seen[b] {
			seen[b], pending, items = true, append(pending, b.next, b.otherwise), append(items, b.items()...)
			if b.point != nil {
				point.Next = append(point.Next, b.point)
			}
		}
	}
	if point.Sets = slices.Clone(point.Targets); point.dice != nil {
		point.Reads = slices.Clone(point.dice.inputs)
	}
	for _, item := range items {
		plan.Inspect(item, func(item any) bool {
			if point.Sets = append(point.Sets, plan.Sets(item)...); plan.Reads(item) != nil {
				point.Reads = append(point.Reads, plan.Reads(item))
			}
			return true
		})
	}
}

// A block is steps that roll nothing, and then one way on: a point, a test or the next block.
type block struct {
	binds []*plan.Bind

	count  *plan.Repeat // if set, its Passes is vetted after the steps
	choice *plan.Choose // if set, the strategy makes it after the steps

	point           *Point
	cond            plan.Number
	next, otherwise *block
}

// items returns the steps and nodes that the block works out.
func (b *block) items() (items []any) {
	for _, step := range b.binds {
		items = append(items, step)
	}
	if b.choice != nil {
		items = append(items, b.choice)
	}
	if b.cond != nil {
		items = append(items, b.cond)
	}
	return items
}

// dice is what a Chance rolls: the steps of a chunk, one step that takes entries from a pool, or the summary of a loop.
type dice struct {
	inputs  []*plan.Var
	steps   []plan.Step
	outputs []plan.Node // one for each of the point's Targets

	taking plan.Step
	loop   *Program // its Start has the inputs, and its End the outputs
}
