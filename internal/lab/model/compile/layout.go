package compile

import (
	"cmp"
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// A block is steps that roll nothing, and then one way on: a point, a test or the next block.
type block struct {
	binds  []*plan.Bind
	count  *plan.Repeat // if set, its Passes is vetted after the binds
	choice *plan.Choose // if set, the strategy makes it after the binds

	point           *Point
	cond            plan.Number
	next, otherwise *block
}

// items returns the steps and nodes that the block works out.
func (b *block) items() (items []any) {
	for _, bind := range b.binds {
		items = append(items, bind)
	}
	if b.choice != nil {
		items = append(items, b.choice)
	}
	if b.cond != nil {
		items = append(items, b.cond)
	}
	return items
}

// A layout turns steps into the blocks and points of a program.
type layout struct {
	*compiler
	program *Program // the compiler's own, or a summary
	live    *liveness

	open  *block // the one being filled
	loop  *plan.Repeat
	exit  *block // where a Stop leads
	depth int
}

func (c *compiler) layOut(program *Program, steps []plan.Step, results []*plan.Var) {
	l := &layout{compiler: c, program: program, live: c.findLiveness(steps, results), open: &block{}}
	program.Start = l.pause(Start, varSet{})
	l.block(steps)
	l.pause(End, varSet{}).Live = results
	for _, point := range program.Points {
		point.connect()
	}
}

func (l *layout) newBlock() *block {
	l.blocks = append(l.blocks, &block{})
	return l.blocks[len(l.blocks)-1]
}

// pause ends the open block with a point, and opens the block that follows it.
func (l *layout) pause(kind Kind, live varSet) *Point {
	point := &Point{Index: len(l.program.Points), Kind: kind, Loop: l.loop, depth: l.depth, resume: l.newBlock()}
	point.Live = l.members(live.without(l.reward))
	l.program.Points, l.open.point, l.open = append(l.program.Points, point), point, point.resume
	return point
}

// test ends the open block with a condition, and opens the block for when it holds. It returns the other.
func (l *layout) test(cond plan.Number) (otherwise *block) {
	b := l.open
	b.cond, b.next, b.otherwise = cond, l.newBlock(), l.newBlock()
	l.open = b.next
	return b.otherwise
}

// jump ends the open block by going to another, and opens that.
func (l *layout) jump(to *block) { l.open.next, l.open = to, to }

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
	l.open.next, l.open = after, otherwise
	arm(x.Else)
	l.jump(after)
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
	if l.options.Choosing && len(l.program.Points) < mostPoints {
		l.pause(Cut, live)
	}
}

// statement lays out the first of the steps, and returns how many went with it.
func (l *layout) statement(steps []plan.Step) int {
	switch x := steps[0].(type) {
	case *plan.Bind, *plan.Until, *plan.Deal:
		if !run.Pure(x) {
			return l.chance(steps)
		}
		l.add(x)
	case *plan.Branch:
		l.branch(x, l.block)
	case *plan.Repeat:
		l.repeat(x, cmp.Or(l.summarise(x), l.newBlock()))
	case *plan.Stop:
		l.open.next, l.open = l.exit, l.newBlock()
	case *plan.Given:
		dropped := l.test(x.Cond)
		kept := l.open
		l.open = dropped
		l.pause(Dropped, varSet{}).Given, l.open = x, kept
	case *plan.Choose:
		l.choose(x)
	case *plan.Ask:
		panic("compile: a question is left among the steps")
	}
	return 1
}

// repeat lays out a loop, and opens the block to which it leads.
func (l *layout) repeat(x *plan.Repeat, exit *block) {
	outer, at, top := *l, x.Span, l.newBlock()
	if x.Count != nil {
		l.add(assign(x.Passes, x.Count), assign(x.Pass, constant(at, 0)))
		l.open.count = x
	}
	if l.jump(top); x.Count != nil {
		done, step := constant(at, 0), addTo(x.Passes, constant(at, -1))
		if countsUp(x) {
			done, step = ref(at, x.Pass), addTo(x.Pass, constant(at, 1))
		}
		l.test(binary(plan.Gt, ref(at, x.Passes), done)).next = exit
		l.add(step)
	}
	l.loop, l.exit, l.depth = cmp.Or(l.written(x), x), exit, l.depth+1
	l.pause(Head, l.live.atHead[x])
	l.block(x.Body)
	l.cut(l.live.between[x])
	l.open.next, l.open, l.loop, l.exit, l.depth = top, exit, outer.loop, outer.exit, outer.depth
}

func (l *layout) choose(x *plan.Choose) {
	switch strategy := l.Plan.Strategy; {
	case strategy == nil:
		l.take(Choice, x, x.Var).Choose = l.Plan.Choices[x.Index]
	case is[plan.Mixer](strategy) && !x.Look:
		l.take(Chance, x, x.Var).Choose = l.Plan.Choices[x.Index]
	default:
		l.open.choice = x
		l.jump(l.newBlock())
	}
}

// take lays out a step that takes entries from a pool.
func (l *layout) take(kind Kind, step plan.Step, targets ...*plan.Var) *Point {
	point := l.pause(kind, l.live.before[step])
	count, from := taking(step)
	point.taking, point.Targets, point.inputs = step, targets, []plan.Node{count, from}
	if choice, ok := step.(*plan.Choose); ok {
		rest := *choice
		rest.Count, rest.From = nil, nil
		point.inputs = append(point.inputs, mentions(l.readsOf(&rest))...)
	}
	return point
}

// chance lays out the chunk that starts with the first of the steps, and returns how many it takes.
func (l *layout) chance(steps []plan.Step) int {
	known := len(l.Vars)
	k, n := l.gather(steps)
	if count, _ := taking(steps[0]); count != nil && n == 1 {
		l.forgetVars(known)
		l.take(Chance, steps[0], plan.Sets(steps[0])...)
		return 1
	}
	live := l.live.after[steps[n-1]]
	targets := k.finish(live)
	// An input that follows from the rest of the state, as the dice to top up a hand do, need be no field. It is then worked out
	// once for each state, in place of each move that leads there. But a stage of best play must not read what it carries.
	_, changed := uses(k.before...)
	live = live.without(targets...)
	inputs, kept := mentions(k.inputs), live.without(changed...)
	for _, step := range k.before {
		if i := slices.Index(k.inputs, cmp.Or(plan.Sets(step)...)); i < 0 {
			l.add(step)
		} else if value := step.(*plan.Bind).Value; !l.options.Choosing && every(plan.FreeVars(value), kept.has) {
			inputs[i] = value
		} else {
			live = live.with(k.inputs[i])
			l.add(step)
		}
	}
	point := l.pause(Chance, live)
	point.chunk, point.Targets, point.inputs = new(k.chunk), targets, inputs
	l.add(k.after...)
	return n
}

// connect finds a point's Next, Reads and Sets.
func (p *Point) connect() {
	var items []any
	for _, input := range p.inputs {
		items = append(items, input)
	}
	if p.taking != nil {
		items = append(items, p.taking)
	}
	seen := map[*block]bool{nil: true}
	for pending := []*block{p.resume}; len(pending) > 0; pending = pending[1:] {
		if b := pending[0]; !seen[b] {
			if seen[b], pending, items = true, append(pending, b.next, b.otherwise), append(items, b.items()...); b.point != nil {
				p.Next = append(p.Next, b.point)
			}
		}
	}
	reads, sets := uses(items...)
	p.Reads, p.Sets = reads, slices.Concat(sets, p.Targets)
}
