package lower

import (
	"math"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
)

// A placer moves each binding to the smallest expression that holds all its
// mentions, so that whatever lies outside is independent of it. A binding with one
// mention simply takes its place. Nothing moves into a closure.
type placer struct {
	meter    *budget.Meter
	slots    *slotTable
	depth    int              // it leaves the bindings of lesser depth for the placer outside its closure
	mentions map[*Binding]int // in all that it places
}

func newPlacer(m *budget.Meter, slots *slotTable, depth int) *placer {
	return &placer{m, slots, depth, map[*Binding]int{}}
}

// An unplaced counts the mentions, within some expression, of bindings not yet placed.
type unplaced struct {
	mentions map[*Binding]int
	complete []*Binding // those that are mentioned nowhere else
}

// block returns the block that takes the goals in order, with every binding placed.
func (p *placer) block(goals []*Binding, columns []int) *Expr {
	values := make([]*Expr, len(goals))
	for i, goal := range goals {
		values[i] = goal.Value
	}
	fuse(p.meter, p.slots, p.depth, values)
	for _, goal := range goals {
		p.count(goal.Value, nil)
	}
	var all unplaced
	for _, goal := range goals {
		all = p.join(all, p.visit(goal.Value, nil, true))
	}
	root := &Expr{}
	p.makeBlock(root, p.settle(&all), goals, columns)
	return root
}

// within places every binding inside e.
func (p *placer) within(e *Expr) {
	fuse(p.meter, p.slots, p.depth, []*Expr{e})
	p.count(e, nil)
	p.visit(e, nil, true)
}

// mentioned returns the binding that e names, unless it is the one that e is part of.
func (p *placer) mentioned(e *Expr, inside *Binding) *Binding {
	if e.Kind != NameExpr || p.slots.depths[e.Slot] < p.depth || p.slots.owners[e.Slot] == inside {
		return nil
	}
	return p.slots.owners[e.Slot]
}

func (p *placer) count(e *Expr, inside *Binding) {
	if b := p.mentioned(e, inside); b != nil {
		if p.mentions[b]++; p.mentions[b] == 1 {
			p.count(b.Value, b)
		}
	}
	for _, child := range e.Children() {
		p.count(child, inside)
	}
}

// visit places what belongs within e, describes e, and returns what is left to place.
func (p *placer) visit(e *Expr, inside *Binding, movable bool) unplaced {
	p.meter.Spend(2 * budget.OutcomeCost)
	movable = movable && e.Kind != ClosureExpr
	var t unplaced
	b := p.mentioned(e, inside)
	if b != nil {
		t.mentions = map[*Binding]int{}
		p.add(&t, b, 1)
	}
	for _, child := range e.Children() {
		t = p.join(t, p.visit(child, inside, movable))
	}
	p.describe(e)
	if !movable || len(t.complete) == 0 {
		return t
	}
	placed := p.settle(&t)
	body := *e
	if b != nil && len(b.Slots) == 1 {
		body, placed = *b.Value, placed[1:]
	}
	if *e = body; len(placed) > 0 {
		goal := p.slots.bind(&body, p.depth)
		for body.Kind == QueryExpr && len(goal.Slots) < len(body.Query.Stats) {
			goal.Slots = append(goal.Slots, p.slots.add(goal, p.depth))
		}
		p.makeBlock(e, placed, []*Binding{goal}, goal.Slots)
	}
	return t
}

func (p *placer) add(t *unplaced, b *Binding, mentions int) {
	p.meter.Spend(budget.LookupCost)
	if t.mentions[b] += mentions; t.mentions[b] == p.mentions[b] {
		delete(t.mentions, b)
		t.complete = append(t.complete, b)
	}
}

// join adds the smaller count to the larger, which keeps a long sum from taking quadratic time.
func (p *placer) join(a, b unplaced) unplaced {
	if len(a.mentions) < len(b.mentions) {
		a, b = b, a
	}
	a.complete = append(a.complete, b.complete...)
	for binding, mentions := range b.mentions {
		p.add(&a, binding, mentions)
	}
	return a
}

// settle takes the complete bindings out of t, and then those that they complete in turn.
func (p *placer) settle(t *unplaced) (placed []*Binding) {
	for len(t.complete) > 0 {
		b := t.complete[0]
		t.complete = t.complete[1:]
		placed = append(placed, b)
		*t = p.join(*t, p.visit(b.Value, b, true))
	}
	return placed
}

// makeBlock makes e the block that takes the goals in order and gives the columns. Each of the placed
// bindings comes as late as it can, so that few slots are live at once.
func (p *placer) makeBlock(e *Expr, placed, goals []*Binding, columns []int) {
	*e = Expr{Kind: BlockExpr}
	waiting := map[*Binding]bool{}
	for _, b := range placed {
		waiting[b] = true
	}
	var schedule func(b *Binding)
	schedule = func(b *Binding) {
		delete(waiting, b)
		for _, slot := range b.Value.Free {
			if waiting[p.slots.owners[slot]] {
				schedule(p.slots.owners[slot])
			}
		}
		e.Steps = append(e.Steps, b)
	}
	for _, goal := range goals {
		schedule(goal)
	}
	e.Steps = p.hoisted(e.Steps)

	var bound []int
	for _, step := range e.Steps {
		bound = append(bound, step.Slots...)
	}
	slices.Sort(bound)
	needed := columns
	for _, step := range slices.Backward(e.Steps) {
		if step.Given != nil {
			needed = p.union(needed, step.Slots)
		}
		step.Live = without(needed, without(needed, bound))
		needed = p.union(without(needed, slices.Sorted(slices.Values(step.Slots))), step.Value.Free)
		e.Rolls = e.Rolls || step.Value.Rolls || step.Given != nil
	}
	// A step that reads all that the block carries never meets the same values twice.
	carried := 0
	for _, step := range e.Steps {
		step.Value.Reused, carried = len(step.Value.Free) < len(needed)+carried, len(step.Live)
	}
	e.Free = needed
}

// describe works out what e reads and whether it rolls, from its children.
func (p *placer) describe(e *Expr) {
	children := e.Children()
	e.Free, e.Rolls = nil, e.Kind == QueryExpr && e.Query.rolls() || e.Kind == ClosureExpr && e.Body.Rolls
	if e.Kind == NameExpr {
		e.Free = []int{e.Slot}
	}
	for _, child := range children {
		e.Free, e.Rolls = p.union(e.Free, child.Free), e.Rolls || child.Rolls && child.Kind != ClosureExpr
	}
	for _, child := range children {
		child.Reused = e.Kind == QueryExpr || len(child.Free) < len(e.Free)
	}
	if e.Kind == QueryExpr {
		e.Free = without(e.Free, e.Query.guessedSlots())
	}
	if e.Kind == BinaryExpr && e.Rolls {
		flattenSum(e)
	}
}

// flattenSum turns a + or - that cannot fail into a sum, or adds it to the sum on its left.
func flattenSum(e *Expr) {
	node := e.Node.(*plan.Binary)
	if node.MayFail || node.Op != plan.Add && (node.Op != plan.Sub || node.Y.About().Value.Min == math.MinInt64) {
		return
	}
	left, right, sign := e.Args[0], e.Args[1], int64(1)
	if node.Op == plan.Sub {
		sign = -1
	}
	e.Kind, e.Signs = SumExpr, []int64{1, sign}
	if left.Kind == SumExpr && !left.Reused {
		e.Args, e.Signs = append(left.Args, right), append(left.Signs, sign) //nolint:gocritic // left is not used again
	}
}

// union merges two ascending lists. The result may be one of them.
func (p *placer) union(a, b []int) []int {
	if len(a) == 0 {
		return b
	}
	p.meter.Spend(len(a)+len(b), 16)
	more := without(b, a)
	if len(more) == 0 {
		return a
	}
	more = append(more, a...)
	slices.Sort(more)
	return more
}

// without returns the slots of a that are not in b, which ascends.
func without(a, b []int) []int {
	return slices.DeleteFunc(slices.Clone(a), func(slot int) bool {
		_, found := slices.BinarySearch(b, slot)
		return found
	})
}

// A hoister works out the parts of a block's steps as soon as their names are bound, so
// that those names can be forgotten sooner. For max(a, b, c) - min(a, b, c), the block
// then carries the highest and lowest so far, rather than every name until the end.
type hoister struct {
	placer  *placer
	boundAt map[int]int  // by slot, the step that binds it, from 1; 0 for an outer slot
	after   [][]*Binding // by step, the parts that follow it
}

// hoisted returns the steps with their early parts among them.
func (p *placer) hoisted(steps []*Binding) []*Binding {
	h := &hoister{p, map[int]int{}, make([][]*Binding, len(steps)+1)}
	lastRoll := 0
	for i, step := range steps {
		h.visit(step.Value, lastRoll)
		for _, slot := range step.Slots {
			h.boundAt[slot] = i + 1
		}
		if step.Value.Rolls {
			lastRoll = i + 1
		}
	}
	var all []*Binding
	for i, step := range steps {
		all = append(append(all, step), h.after[i+1]...)
	}
	return all
}

// visit hoists the largest parts of e that are ready before the given step.
func (h *hoister) visit(e *Expr, before int) {
	// A part of fewer than two names saves nothing, and neither does one after the last roll.
	if len(e.Free) < 2 || before < 3 || e.Kind == ClosureExpr || len(e.Args) == 0 {
		return
	}
	h.placer.meter.Spend(budget.LookupCost + 8*len(e.Free))
	ready := 0
	for _, slot := range e.Free {
		ready = max(ready, h.boundAt[slot])
	}
	early := ready > 1 && ready < before && h.isSafe(e)
	if early {
		before = ready
	}
	for _, arg := range e.Args {
		h.visit(arg, before)
	}
	if h.placer.describe(e); early {
		part := *e
		b := h.placer.slots.bind(&part, h.placer.depth)
		h.after[ready], h.boundAt[b.Slots[0]] = append(h.after[ready], b), ready
		*e = *name(b.Slots[0])
		h.placer.describe(e)
	}
}

// isSafe reports whether e can be worked out even where a branch or a given would skip it.
func (h *hoister) isSafe(e *Expr) bool {
	h.placer.meter.Spend(8)
	return e.safe && e.Kind != SumExpr && !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return !h.isSafe(arg) })
}
