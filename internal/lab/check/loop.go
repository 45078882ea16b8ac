package check

import (
	"maps"
	"math"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A loopHead is what is assumed, at the start of every pass, of the names that a loop changes.
//
// A number may be anything. A pool is first assumed to keep the size, faces and order that it
// starts with. When the body gives a name something outside the assumption, the assumption is
// widened and the body checked again. It only ever widens, so a few rounds settle it.
//
// A scale is widened in the same way, but may never settle, as in `money = money * 1.5`. Round n
// finds a scale that suits pass n. So a loop with a known most of passes takes that many rounds, and
// then holds the name at that scale from the start: each product can be divided back to it exactly.
type loopHead struct {
	assumed map[*slot]value
	widened bool
	refines syntax.Span // the latest value that made a name finer
}

// carrier returns the innermost loop around s that carries named from pass to pass, or nil.
func (s *scope) carrier(named *slot) *loopHead {
	for ; s != nil && s != named.scope; s = s.parent {
		if s.loop != nil {
			return s.loop
		}
	}
	return nil
}

// carry widens the innermost loop that carries named, so that it allows v.
func (s *scope) carry(named *slot, v value) {
	head := s.carrier(named)
	if head == nil {
		return
	}
	old := head.assumed[named]
	wide := old.with(v)
	switch {
	case old.isPool() && v.isPool():
		facts := widenPool(old.pool().AboutPool(), v.pool().AboutPool(), wide.kind)
		if old.scale() != wide.scale() || v.scale() != wide.scale() {
			facts = plan.NewPoolFacts(facts.Span, facts.Size, plan.Everything)
		}
		wide.node = &plan.PoolRef{PoolFacts: facts}
	case old.isPool():
		wide = value{node: v.node, kind: value{kind: old.storedKind(), anyKind: old.anyKind}.with(v).kind, totalled: v.totalled}
	}
	head.assumed[named] = wide
	head.widened = head.widened || !sameAssumption(old, wide)
}

func sameAssumption(a, b value) bool {
	if a.isPool() != b.isPool() || a.kind != b.kind || a.anyKind != b.anyKind || a.totalled != b.totalled {
		return false
	}
	return !a.isPool() || *a.pool().AboutPool() == *b.pool().AboutPool()
}

// widenPool returns old if it allows the pool given, and otherwise takes each bound that is passed as far as it can go.
func widenPool(old, given *plan.PoolFacts, kind plan.Kind) plan.PoolFacts {
	widen := func(old, given, limit plan.Range) plan.Range {
		if given.Min < old.Min {
			old.Min = limit.Min
		}
		if given.Max > old.Max {
			old.Max = limit.Max
		}
		return old
	}
	face := plan.EitherFace(old, given)
	if old.Size.Max > 0 && kind != plan.Word && kind != plan.Card {
		face = widen(old.Face, face, plan.Everything)
	}
	facts := plan.NewPoolFacts(old.Span, widen(old.Size, given.Size, plan.Range{Min: 0, Max: plan.MaxRolls}), face)
	facts.Ordered = old.Ordered && given.Ordered
	return facts
}

// atHead returns the widest value that is like v.
func (c *checker) atHead(at syntax.Span, v value) value {
	if pool := v.pool(); pool != nil {
		facts := plan.NewPoolFacts(at, pool.AboutPool().Size, pool.AboutPool().Face)
		facts.Ordered = pool.AboutPool().Ordered
		v.node = &plan.PoolRef{PoolFacts: facts}
		return v
	}
	values, few := map[plan.Kind]plan.Range{plan.YesNo: {Min: 0, Max: 1}, plan.Word: {Min: 0, Max: int64(len(c.words)) - 1}}[v.kind]
	if !few {
		values = plan.Everything
	}
	v.node = &plan.Ref{Facts: plan.Facts{Span: at, Value: values}}
	return v
}

func (c *checker) repeat(s *syntax.Repeat) {
	c.diceTerms++
	loop := &plan.Repeat{Span: s.Span}
	switch {
	case s.Count != nil:
		loop.Count = c.passes(s.Count)
	case s.Until == nil && !s.Stops:
		panic(s.Errorf("this loop has no stop, so it can never end").
			WithHint("Say how often, as in repeat 3 { … }, or when to end: repeat until x >= 10 { … }, or if x >= 10 { stop }."))
	}

	c.loop(loop, s.Until, s.Body, func() {})
	if s.Until != nil && !s.Stops && neverHolds(loop.Until) {
		c.certain(loop.NeverEnds(""))
	}
}

// loop checks the test and the body of a loop, and adds it. Each pass begins with what start adds.
func (c *checker) loop(loop *plan.Repeat, until syntax.Expr, block *syntax.Block, start func()) {
	head, before := &loopHead{assumed: map[*slot]value{}, refines: loop.Span}, map[*slot]state{}
	for key := range c.lastGiven[block] {
		for _, named := range c.scope.own(key).parts() {
			if named.variable != nil {
				head.assumed[named], before[named] = named.value.naturally(named.value), named.state
			}
		}
	}
	carried := slices.SortedFunc(maps.Keys(head.assumed), bySource)
	inLoop, rechecks, steps := c.inLoop, c.rechecks, len(c.steps)
	defer func() { c.inLoop, c.rechecks = inLoop, rechecks }()
	c.inLoop = true
	pass := func() (body []plan.Step, atEnd map[*slot]state) {
		inner := newScope(c.scope)
		inner.loop = head
		c.guardedIf(true, func() { body = untilStop(c.apart(inner, func() { start(); c.statements(block) })) })
		_, atEnd = inner.undo()
		c.endScope(inner)
		c.rechecks = rechecks + 1
		return body, atEnd
	}

	var held []*slot // at the scale of the last pass
	most, compounds := int64(math.MaxInt64), false
	if loop.Count != nil {
		most = loop.Count.About().Value.Max
		loop.Pass, loop.Passes = &plan.Var{Name: "pass", Span: loop.Span, Hidden: true}, &plan.Var{Name: "passes", Span: loop.Span, Hidden: true}
	}
	for round := int64(1); round == 1 || head.widened; round++ {
		c.steps, head.widened = c.steps[:steps], false
		for _, named := range carried {
			c.enter(loop.Span, named, before[named], head)
		}
		if until != nil {
			loop.Until = c.yesNo(until, "until")
		}
		var atEnd map[*slot]state
		loop.Body, atEnd = pass()
		finer := head.refine(atEnd)
		// A scale that still grows once it could have gone from each name to each other never stops.
		if compounds = compounds || finer && round > int64(len(carried)); compounds && most > maxDoublings {
			c.refuseScale(head.refines)
		}
		for _, named := range carried {
			if round >= most && named.finest == 0 {
				named.finest, held = head.assumed[named].scale(), append(held, named)
			}
		}
	}
	for _, named := range held {
		named.finest = 0
	}

	stops := slices.ContainsFunc(loop.Body, plan.MayStop)
	if compounds && is[*plan.Const](loop.Count) && !stops && !plan.Contains(loop, plan.IsChoice) {
		c.steps = c.steps[:steps]
		c.unroll(most, before, pass)
		return
	}
	for _, named := range carried {
		if stops {
			named.value.natural = 0 // it may be left with any of its values
		}
	}
	c.add(loop, loop.Span)
}

// maxDoublings is how often a scale can grow within 64 bits.
const maxDoublings = 62

// naturally returns v with a natural scale that also suits w.
func (v value) naturally(w value) value {
	if !v.isPool() {
		v.natural = commonKind(v.naturalKind(), w.naturalKind()).Scale()
	}
	return v
}

// refine widens the natural scales to those that the names have at the end of a pass, and reports whether any grew.
func (h *loopHead) refine(atEnd map[*slot]state) (finer bool) {
	for named, assumed := range h.assumed {
		if end, changed := atEnd[named]; changed {
			h.assumed[named] = assumed.naturally(end.value)
			finer = finer || h.assumed[named].naturalKind() != named.value.naturalKind()
		}
	}
	h.widened = h.widened || finer
	return finer
}

// unroll starts again from before a loop that compounds, and writes out its passes. Each then has
// its own scale, which spares a division in every pass and leaves more of the 64 bits.
func (c *checker) unroll(passes int64, before map[*slot]state, pass func() ([]plan.Step, map[*slot]state)) {
	for _, named := range slices.SortedFunc(maps.Keys(before), bySource) {
		first, at := before[named], named.name.Span
		if first.value.isPool() && !named.value.isPool() {
			total := c.single(at, first.at(at))
			total.totalled = named.value.totalled
			first = state{newVar(named.name, total), total}
			c.add(&plan.Bind{Var: first.variable, Value: total.node, Implied: true}, at)
		}
		named.state = first
	}
	for range passes {
		body, atEnd := pass()
		c.steps = append(c.steps, body...)
		for named, end := range atEnd {
			c.scope.set(named, end)
			c.scope.carry(named, end.value)
		}
	}
}

// passes checks the count of a `repeat`.
func (c *checker) passes(x syntax.Expr) plan.Number {
	v := c.expr(x)
	if v.isYesNo() {
		panic(x.Errorf("repeat needs a number of passes, but this is a yes/no").
			WithHint("To go on until something holds, write: repeat until x >= 10 { … }"))
	}
	count := c.count(x, v)
	if err := vetCount(&plan.Facts{}, count); err != nil {
		return c.fail(err)
	}
	return count
}

// enter makes a carried name stand for what head assumes, which is also all that is known of it below the loop.
// If that needs another Var than it had before the loop, a step fills that.
func (c *checker) enter(at syntax.Span, named *slot, before state, head *loopHead) {
	assumed, variable := c.atHead(named.name.Span, head.assumed[named]), before.variable
	if variable.Pool != assumed.isPool() || variable.Kind.Scale() != assumed.scale() {
		first := before.at(named.name.Span)
		if !assumed.isPool() {
			first = c.single(named.name.Span, first) // the loop gives the pool a number, so it is a number from the start
		}
		variable = newVar(named.name, assumed)
		c.add(&plan.Bind{Var: variable, Value: c.rescaled(at, first, assumed.kind).node, Implied: true}, at)
	}
	if variable.Changes = true; !assumed.anyKind {
		variable.Kind = assumed.storedKind()
	}
	head.assumed[named] = assumed
	c.scope.set(named, state{variable, assumed})
	c.scope.carry(named, assumed)
}
