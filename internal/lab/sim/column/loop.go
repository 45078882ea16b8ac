package column

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/graph"
	"example.com/fluke/internal/lab/sim/pool"
	"example.com/fluke/internal/lab/syntax"
)

// A loop is a Repeat or an Until whose body is being compiled.
type loop struct {
	c       *compiler
	step    plan.Step
	span    syntax.Span
	inner   *graph.Loop
	outside scope
	rolled  *graph.Carried // if the program counts rolls

	changes []*plan.Var // that were set before the loop
	stops   []path      // of changes
}

// enter moves the compiler into the body of a loop that runs where running holds. Every name is readable there.
func (c *compiler) enter(step plan.Step, span syntax.Span, running *graph.Value, mayStop bool) *loop {
	c.checkRolls(span)
	l := &loop{c: c, step: step, span: span, inner: c.g.NewLoop(running, mayStop), outside: c.scope}
	c.unsure, c.lastLoop = true, span
	c.scope = scope{g: l.inner.Body, names: map[*plan.Var]binding{}, live: l.inner.Running.Head, loop: l}

	c.g.Spend(int64(len(c.source.plan.Vars)) / 8)
	for _, v := range c.source.plan.Vars { // in order, so that compiling is repeatable
		if b, ok := l.outside.names[v]; ok {
			c.names[v] = l.imported(b)
		}
	}
	if l.outside.rolled != nil {
		l.rolled = l.inner.Carry(l.outside.rolled, graph.Between(0, plan.MaxRolls), nil)
		c.rolled = l.rolled.Head
	}
	return l
}

func (l *loop) imported(b binding) (inside binding) {
	if b.number != nil {
		inside.number = l.inner.Import(b.number)
	}
	if b.pool != nil {
		inside.pool = b.pool.Into(l.inner.Body, l.inner.Import)
	}
	for _, r := range b.running {
		inside.running = append(inside.running, runningValue{r.reading, l.inner.Import(r.value)})
	}
	return inside
}

// countPass counts a pass that has rolled nothing as one roll.
func (l *loop) countPass() {
	var before *graph.Value
	if l.rolled != nil {
		before = l.rolled.Head
	}
	l.c.countTurn(l.inner.Running.Head, before)
}

// leave ends the body, with the lanes that go on to another pass, and moves the compiler back outside.
func (l *loop) leave(goOn *graph.Value) {
	c := l.c
	if c.checkRolls(l.span); l.rolled != nil {
		l.rolled.Next = c.rolled
	}
	l.inner.Running.Next = goOn
	l.inner.Close(func(best graph.Pace) graph.Pace {
		if _, ok := c.paces[l.step]; !ok && c.like == nil {
			c.paces[l.step] = best
		}
		return c.paces[l.step]
	})
	if c.scope = l.outside; l.rolled != nil {
		c.rolled = l.rolled.Exit
	}
}

// guess returns the range in which something that enters the loop within entry is assumed to stay,
// and the error for its leaving that.
func (l *loop) guess(of any, aspect aspect, entry plan.Range) (plan.Range, graph.Miss) {
	q := quantity{l.step, of, aspect}
	if seen, ok := l.c.assumed.ranges[q]; ok {
		entry = entry.Union(seen)
	}
	return entry, func(seen plan.Range) error { return &overrun{q, entry, seen} }
}

// carry carries a number from outside, within a guessed range.
func (l *loop) carry(of any, entry *graph.Value) *graph.Carried {
	r, miss := l.guess(of, itself, entry.Range)
	return l.inner.Carry(entry, r, miss)
}

// update gives c a new value in the running lanes.
func (l *loop) update(c *graph.Carried, next *graph.Value) {
	c.Next = l.inner.Body.Choose(l.inner.Running.Head, next, c.Head)
}

// repeat tests the condition once before the loop, and then at the end of each pass.
func (c *compiler) repeat(r *plan.Repeat) {
	running := c.live
	var count *graph.Value
	if r.Count != nil {
		count = c.count(r.Count)
		running = c.g.And(running, c.g.Above(count, 0))
	} else if r.Until != nil {
		running = c.g.AndNot(running, c.number(r.Until))
	}

	_, fixed := r.Count.(*plan.Const) // under any assumptions
	fixed = fixed && !slices.ContainsFunc(r.Body, plan.MayStop)
	l := c.enter(r, r.Span, running, !fixed)
	numbers, pools := l.carryNames(r.Body)
	goOn := c.g.Constant(0)
	if c.steps(r.Body) {
		goOn = c.live
	}
	l.updateNames(numbers, pools)
	switch {
	case goOn.Is(0):
	case r.Until != nil:
		goOn = c.g.AndNot(goOn, c.number(r.Until))
	case fixed:
		l.inner.Passes = count.Max
	case count != nil:
		left := l.inner.Carry(count, graph.Between(0, count.Max), nil)
		left.Next = c.g.Max(c.g.Sub(left.Head, c.g.Constant(1)), c.g.Constant(0))
		goOn = c.g.And(goOn, c.g.Above(left.Next, 0))
	}
	l.countPass()
	l.leave(goOn)

	for i, v := range l.changes {
		if v.Pool {
			c.names[v] = binding{pool: pools[i].exit()}
		} else {
			c.names[v] = binding{number: numbers[i].Exit}
		}
	}
}

// carryNames carries the names from outside that body changes. Each is in one of the two lists, at its place in l.changes.
func (l *loop) carryNames(body []plan.Step) (numbers []*graph.Carried, pools []*carriedPool) {
	l.changes = slices.DeleteFunc(setBy(body), func(v *plan.Var) bool { return !l.outside.names[v].isSet() })
	numbers, pools = make([]*graph.Carried, len(l.changes)), make([]*carriedPool, len(l.changes))
	for i, v := range l.changes {
		if entry := l.outside.names[v]; v.Pool {
			pools[i] = l.carryPool(v, entry.pool)
			l.c.names[v] = binding{pool: pools[i].head()}
		} else {
			numbers[i] = l.carry(v, entry.number)
			l.c.names[v] = binding{number: numbers[i].Head}
		}
	}
	return numbers, pools
}

// updateNames carries on what each name holds at the end of the pass, or held when its lane stopped.
func (l *loop) updateNames(numbers []*graph.Carried, pools []*carriedPool) {
	c := l.c
	end := c.path(l.changes).bindings
	for _, stop := range slices.Backward(l.stops) {
		end = c.join(stop.live, stop.bindings, end)
	}
	for i, v := range l.changes {
		if v.Pool {
			pools[i].update(end[i].pool)
		} else {
			l.update(numbers[i], end[i].number)
			c.names[v] = binding{number: numbers[i].Next} // the same in the live lanes, and needed anyway
		}
	}
}

// stop sets the live lanes aside until the end of the pass, with their names as they stand.
func (c *compiler) stop() {
	c.loop.stops = append(c.loop.stops, c.path(c.loop.changes))
	c.live = c.g.Constant(0)
}

// mostSlots is the largest pool that a loop carries entry by entry. Each pass sorts
// them all, so beyond this the plain evaluator's running statistics are faster.
const mostSlots = 200

// A carriedPool is a pool that a loop changes, as its size and a fixed number of columns:
// the copies of each face, or else the entries in descending order. The order of rolling is lost.
type carriedPool struct {
	l        *loop
	size     *graph.Carried
	columns  []*graph.Carried
	byFace   bool
	face     plan.Range
	faceMiss graph.Miss
}

// carryPool carries entry, a pool from outside.
func (l *loop) carryPool(name *plan.Var, entry *pool.Pool) *carriedPool {
	outside := l.outside.g
	size, sizeMiss := l.guess(name, poolSize, entry.Size().Range)
	p := &carriedPool{l: l, size: l.inner.Carry(entry.Size(), size, sizeMiss)}
	p.face, p.faceMiss = l.guess(name, poolFace, entry.Face)
	pool.Vet(p.face)

	if p.byFace = entry.SuitsFaces(p.face, size.Max); p.byFace {
		for face := p.face.Min; face <= p.face.Max; face++ {
			copies := entry.Count(plan.Eq, outside.Constant(face))
			p.columns = append(p.columns, l.inner.Carry(copies, graph.Between(0, size.Max), sizeMiss))
		}
		return p
	}
	if size.Max > mostSlots {
		panic(graph.Refusal{})
	}
	for _, v := range p.slots(outside, entry, size.Max) {
		p.columns = append(p.columns, l.inner.Carry(v, p.face, p.faceMiss))
	}
	return p
}

// slots returns the n highest entries of from, with the lowest face where there is none.
func (p *carriedPool) slots(g *graph.Graph, from *pool.Pool, n int64) []*graph.Value {
	lowest := g.Constant(p.face.Min)
	var slots []*graph.Value
	for rank, v := range from.Ranks(0, n) {
		if from.Face.Min >= p.face.Min && from.Absent() <= p.face.Min {
			slots = append(slots, g.Known(g.Max(v, lowest), graph.Between(p.face.Min, max(from.Face.Max, p.face.Min))))
		} else {
			slots = append(slots, g.Choose(g.Above(from.Size(), int64(rank)), v, lowest))
		}
	}
	for int64(len(slots)) < n {
		slots = append(slots, lowest)
	}
	return slots
}

// head returns the pool in the body, at the start of a pass.
func (p *carriedPool) head() *pool.Pool {
	return p.assemble(p.l.inner.Body, func(c *graph.Carried) *graph.Value { return c.Head })
}

// exit returns the pool outside, after the loop.
func (p *carriedPool) exit() *pool.Pool {
	return p.assemble(p.l.outside.g, func(c *graph.Carried) *graph.Value { return c.Exit })
}

func (p *carriedPool) assemble(g *graph.Graph, part func(*graph.Carried) *graph.Value) (whole *pool.Pool) {
	values := make([]*graph.Value, len(p.columns))
	for i, c := range p.columns {
		values[i] = part(c)
	}
	if p.byFace {
		whole = pool.Counted(g, p.face.Min, values).Sized(part(p.size))
	} else {
		whole = pool.Descending(g, p.face, values, part(p.size))
	}
	whole.Shuffled = true
	return whole
}

// update makes next the pool in the running lanes.
func (p *carriedPool) update(next *pool.Pool) {
	l, g := p.l, p.l.inner.Body
	l.update(p.size, next.Size())
	if !p.byFace {
		for i, v := range p.slots(g, next, int64(len(p.columns))) {
			l.update(p.columns[i], v)
		}
		return
	}
	for i, c := range p.columns {
		l.update(c, next.Count(plan.Eq, g.Constant(p.face.Min+int64(i))))
	}
	if next.Face.Union(p.face) != p.face { // no column would count a face outside
		faces, usual := next.Filled(p.face.Min), g.Constant(p.face.Min)
		l.inner.Guard(g.Choose(l.inner.Running.Head, g.Min(faces...), usual), p.face, p.faceMiss)
		l.inner.Guard(g.Choose(l.inner.Running.Head, g.Max(faces...), usual), p.face, p.faceMiss)
	}
}

// until keeps what is read from its pool as running values. It carries the entries only if something else is read.
func (c *compiler) until(u *plan.Until) {
	delete(c.names, u.Var)
	l := c.enter(u, u.Span, c.live, true)
	roll := c.g.Clamp(c.number(u.Body), u.Body.About().Value)
	pool.Vet(roll.Range)
	l.countPass()

	stats := c.source.stats[u.Var]
	needsEntries := u.Var.Changes || c.source.mentions[u.Var] > len(stats)
	var soFar binding
	var exits []func() runningValue
	for _, s := range stats {
		if soFar.kept(s) != nil {
			continue
		}
		afterward := slices.ContainsFunc(stats, func(t *plan.Stat) bool { return readingOf(t) == readingOf(s) && c.source.afterward[t] })
		now, carried := l.running(s, roll, afterward)
		if now == nil {
			needsEntries = true
			continue
		}
		soFar.running = append(soFar.running, runningValue{readingOf(s), now})
		if afterward {
			exits = append(exits, func() runningValue { return runningValue{readingOf(s), carried.Exit} })
		}
	}
	var entries *carriedPool
	if needsEntries {
		entries = l.carryPool(u.Var, pool.Of(l.outside.g))
		soFar.pool = pool.Merge(c.g, entries.head(), pool.Of(c.g, pool.Entry{Value: roll, Copies: c.g.Constant(1)}))
		soFar.pool.Shuffled = true
		entries.update(soFar.pool)
	}
	c.names[u.Var] = soFar
	l.leave(c.g.AndNot(c.live, c.number(u.Cond)))

	var after binding
	for _, exit := range exits {
		after.running = append(after.running, exit())
	}
	if needsEntries {
		after.pool = entries.exit()
	}
	c.names[u.Var] = after
}

const (
	facesAsColumns = 16   // the most for which Matches is faster from a pool that is held by face
	mostFaces      = 1024 // for which Distinct or Matches keeps a record of each
)

// running returns s for the rolls up to this one, and what carries it out of the loop if it is read afterward.
// It returns nil if s cannot be worked out from the last pass's values and the new roll.
func (l *loop) running(s *plan.Stat, roll *graph.Value, afterward bool) (now *graph.Value, carried *graph.Carried) {
	g, faces := l.c.g, graph.Span(roll.Range)+1
	if s.Arg != nil && !l.isSettled(s.Arg) {
		return nil, nil
	}
	// from starts a value whose range is known, and counter one whose range is guessed.
	from := func(start int64, r plan.Range) *graph.Value {
		carried = l.inner.Carry(l.outside.g.Constant(start), r, nil)
		return carried.Head
	}
	counter := func() *graph.Value {
		carried = l.carry(readingOf(s), l.outside.g.Constant(0))
		return carried.Head
	}

	switch kind := s.Kind; {
	case kind == plan.Last && !afterward:
		return roll, nil
	case kind == plan.Last:
		from(roll.Min, roll.Range)
		now = roll
	case kind == plan.Highest:
		now = g.Max(from(roll.Min, roll.Range), roll)
	case kind == plan.Lowest:
		now = g.Min(from(roll.Max, roll.Range), roll)
	case kind == plan.Size:
		now = g.Add(counter(), g.Constant(1))
	case kind == plan.Sum:
		now = g.Add(counter(), roll) // a million faces that pass pool.Vet cannot overflow
	case kind == plan.Count:
		now = g.Add(counter(), g.Compare(roll, s.Test, l.c.number(s.Arg)))
	case kind == plan.Streak:
		longest := counter()
		run := l.carry(readingOf(s), l.outside.g.Constant(0)) // the current one, which shares that range
		run.Next = g.Choose(g.And(l.c.live, g.Compare(roll, plan.Eq, l.c.number(s.Arg))), g.Add(run.Head, g.Constant(1)), g.Constant(0))
		now = g.Max(longest, run.Next)
	case kind == plan.Distinct && faces <= mostFaces:
		all, isNew := graph.Between(0, int64(faces)), l.inner.IsNew(roll)
		if afterward {
			isNew = g.And(l.c.live, isNew)
		}
		now = g.Known(g.Add(from(0, all), isNew), all)
		carried.Next = now
		return now, carried
	case kind == plan.Matches && faces > facesAsColumns && faces <= mostFaces:
		most := counter()
		if most.Max >= graph.MostOccurrences {
			panic(graph.Refusal{})
		}
		now = g.Max(most, l.inner.Occurrences(roll))
	default:
		return nil, nil
	}
	l.update(carried, now)
	return now, carried
}

// isSettled reports whether n has its value already, and keeps it from here on.
func (l *loop) isSettled(n plan.Number) bool {
	return n.About().Rolls.Max == 0 && !n.About().MayFail && !plan.Contains(n, func(item any) bool {
		v := plan.Reads(item)
		return v != nil && (v.Changes || !l.outside.names[v].isSet())
	})
}
