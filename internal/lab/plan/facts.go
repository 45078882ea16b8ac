package plan

import (
	"fmt"

	"example.com/fluke/internal/lab/syntax"
)

// This file works out each node's Facts from those of its parts.

// endless is the Rolls.Max of a reroll or an explosion that may go on and on.
const endless = MaxRolls + 1

// Include adds the rolls and faults of a part that is always evaluated.
func (f *Facts) Include(part Node) {
	f.Rolls = f.Rolls.Plus(part.About().Rolls)
	f.MayFail = f.MayFail || part.About().MayFail
}

// NewPoolFacts describes a pool that rolls nothing.
func NewPoolFacts(at syntax.Span, size, face Range) PoolFacts {
	return PoolFacts{Facts: Facts{Span: at, Value: TotalOf(size, face)}, Size: size, Face: face}
}

// NewConst returns the constant n.
func NewConst(at syntax.Span, n int64) *Const { return &Const{Facts{Span: at, Value: Range{n, n}}, n} }

// NewIf returns an If, or just one branch where cond is a constant.
func NewIf(at syntax.Span, cond, then, otherwise Number) Number {
	if fail, ok := cond.(*Fail); ok {
		return fail
	}
	if constant, ok := cond.(*Const); ok {
		return [...]Number{otherwise, then}[OneIf(constant.N != 0)]
	}
	yes, no := then.About(), otherwise.About()
	facts := Facts{Span: at, Value: yes.Value.Union(no.Value), Rolls: yes.Rolls.Union(no.Rolls), MayFail: yes.MayFail || no.MayFail}
	node := &If{facts, cond, then, otherwise}
	// Where the condition's range settles the matter, the other branch adds no values.
	switch cond.About().Value {
	case Range{1, 1}:
		node.Value = yes.Value
	case Range{0, 0}:
		node.Value = no.Value
	}
	node.Include(cond)
	return node
}

// NewStat returns a statistic of pool. Its test, if it has one, is for equality with arg.
func NewStat(at syntax.Span, kind *Statistic, pool Pool, arg Number) *Stat {
	stat := &Stat{Facts: Facts{Span: at}, Kind: kind, Pool: pool, Arg: arg, Test: Eq}
	stat.Include(pool)
	var argRange Range
	if arg != nil {
		argRange = arg.About().Value
		stat.Include(arg)
	}
	stat.Value = kind.Bounds(pool.AboutPool(), argRange)
	stat.MayFail = stat.MayFail || kind.Is(MayOverflow) && stat.Value.saturated()
	return stat
}

// NewCount returns the number of entries that pass `entry test arg`.
func NewCount(at syntax.Span, pool Pool, test Op, arg Number) *Stat {
	stat := NewStat(at, Count, pool, arg)
	stat.Test = test
	return stat
}

// Derive sets all the facts but Span and Ordered, and adds to MayFail.
func (d *Dice) Derive() {
	d.Size = d.Count.About().Value.Clamp(0, MaxRolls)
	d.Rolls = d.Size
	if d.Sides != nil {
		d.Face = Range{1, d.Sides.About().Value.Clamp(1, MaxSides).Max}
	} else {
		d.Face = d.Faces.Range()
	}
	die, summed := d.Face, d.Size // summed is how many faces of the die make up the total
	for _, suffix := range d.Suffixes {
		switch suffix.Kind {
		case CutSuffix:
			d.Size = suffix.Cut.Left(d.Size, Only(suffix.N))
			summed = d.Size
		case RerollOnce:
			d.Rolls.Max += d.Size.Max
		case RerollAlways:
			d.Rolls.Max = endless
		case Explode:
			d.Rolls.Max, d.Size.Max, summed.Max = endless, MaxRolls, MaxRolls
		case Compound:
			d.Rolls.Max, d.Face, summed.Max = endless, TotalOf(Range{1, MaxRolls}, die), MaxRolls
			d.MayFail = d.MayFail || d.Face.saturated()
		}
	}
	d.Value = TotalOf(summed, die)
	d.Include(d.Count)
	if d.Sides != nil {
		d.Include(d.Sides)
	}
}

// Derive sets the facts from those of Parts.
func (m *Merge) Derive() {
	for _, part := range m.Parts {
		facts := part.AboutPool()
		m.Face = EitherFace(&m.PoolFacts, facts)
		m.Size, m.Value = m.Size.Plus(facts.Size), m.Value.Plus(facts.Value)
		m.Include(part)
	}
	// Names can fill a pool past the limit without a roll, where Rolls would not show it.
	m.MayFail = m.MayFail || m.Size.Max > MaxRolls && m.Rolls.Max <= MaxRolls
	m.Size.Max = max(m.Size.Min, min(m.Size.Max, MaxRolls))
}

// EitherFace bounds an entry of a or of b. A pool that is always empty adds nothing.
func EitherFace(a, b *PoolFacts) Range {
	switch {
	case a.Size.Max == 0:
		return b.Face
	case b.Size.Max == 0:
		return a.Face
	}
	return a.Face.Union(b.Face)
}

// EitherPool returns what holds of the entries of a pool that may be a or b.
func EitherPool(at syntax.Span, a, b *PoolFacts) PoolFacts {
	return PoolFacts{Facts{Span: at, Value: a.Value.Union(b.Value)}, a.Size.Union(b.Size), EitherFace(a, b), a.Ordered && b.Ordered}
}

// NewEntry returns the pool of x alone.
func NewEntry(at syntax.Span, x Number) *Entry {
	entry := &Entry{NewPoolFacts(at, Range{1, 1}, x.About().Value), x}
	entry.Include(x)
	return entry
}

// NewList returns the fixed pool of faces, which may be none.
func NewList(at syntax.Span, faces Faces) Pool {
	if len(faces) == 0 {
		return &Merge{PoolFacts: NewPoolFacts(at, Range{}, Range{})}
	}
	return &List{NewPoolFacts(at, Only(faces.Total()), faces.Range()), faces}
}

// FixedEntries returns the entries of node, if it is a pool that is known without a roll.
func FixedEntries(node Node) (Faces, bool) {
	if list, ok := node.(*List); ok {
		return list.Faces, true
	}
	if entry, ok := node.(*Entry); ok {
		_, fixed := entry.X.(*Const)
		return Uniform(entry.Face), fixed
	}
	merge, ok := node.(*Merge)
	if !ok {
		return nil, false
	}
	var runs []Run
	for _, part := range merge.Parts {
		faces, fixed := FixedEntries(part)
		if !fixed {
			return nil, false
		}
		runs = append(runs, faces...)
	}
	return Overlay(runs), true
}

// NewPoolIf returns the pool that cond picks.
func NewPoolIf(at syntax.Span, cond Number, then, otherwise Pool) Pool {
	yes, no := then.AboutPool(), otherwise.AboutPool()
	node := &PoolIf{EitherPool(at, yes, no), cond, then, otherwise}
	node.Rolls, node.MayFail, node.Ordered = yes.Rolls.Union(no.Rolls), yes.MayFail || no.MayFail, false
	node.Include(cond)
	return node
}

// Derive sets the facts of an Each that has this many turns.
func (e *Each) Derive(at syntax.Span, turns Range) {
	body := e.Body.AboutPool()
	e.PoolFacts = NewPoolFacts(at, TotalOf(turns, body.Size), body.Face)
	e.Rolls, e.MayFail = TotalOf(turns, body.Rolls), body.MayFail || e.Size.Max > MaxRolls
	e.Size = e.Size.Clamp(0, MaxRolls)
	e.Include(e.Pool)
	if e.Other != nil {
		e.Include(e.Other)
	}
}

// NewLet returns value, a Number or a Pool, after steps.
func NewLet(at syntax.Span, steps []Step, value Node, function string) Node {
	if len(steps) == 0 {
		return value
	}
	facts := blockFacts(steps)
	facts.Span, facts.Value, facts.Kind = at, value.About().Value, value.About().Kind
	facts.Include(value)
	if pool, ok := value.(Pool); ok {
		let := &PoolLet{*pool.AboutPool(), steps, pool, function}
		let.Facts = facts
		return let
	}
	return &Let{facts, steps, value.(Number), function}
}

// NewRef returns a mention of v, of whose value as much is known as of like.
func NewRef(at syntax.Span, v *Var, like Node) Node {
	facts := Facts{Span: at, Value: like.About().Value, Kind: v.Kind}
	if pool, ok := like.(Pool); ok {
		ref := &PoolRef{*pool.AboutPool(), v}
		ref.Facts = facts
		return ref
	}
	return &Ref{facts, v}
}

// Mention returns a node that reads v, of whose value nothing is known.
func Mention(v *Var) Node {
	facts := Facts{Span: v.Span, Value: Everything, Kind: v.Kind}
	if v.Pool {
		return &PoolRef{PoolFacts: PoolFacts{Facts: facts, Size: Range{Max: MaxRolls}, Face: Everything}, Var: v}
	}
	return &Ref{Facts: facts, Var: v}
}

// blockFacts returns the Rolls and MayFail of running steps.
func blockFacts(steps []Step) (facts Facts) {
	mayStop := false
	for _, step := range steps {
		part := StepFacts(step)
		if mayStop {
			part.Rolls.Min = 0
		}
		facts.Include(&part)
		mayStop = mayStop || MayStop(step)
	}
	return facts
}

// StepFacts returns the Rolls and MayFail of running step.
func StepFacts(step Step) (facts Facts) {
	switch s := step.(type) {
	case *Bind, *Given, *Ask:
		parts(s, func(part any) { facts.Include(part.(Node)) })
	case *Stop:
	case *Until:
		facts = Facts{Rolls: Range{max(1, s.Body.About().Rolls.Min), endless}, MayFail: s.Body.About().MayFail || s.Cond.About().MayFail}
	case *Deal:
		facts = TakingFacts(s.Count, s.Deck)
		facts.Rolls = facts.Rolls.Plus(TakenSize(s.Count, s.Deck))
	case *Choose:
		if s.Count != nil {
			facts = TakingFacts(s.Count, s.From)
		} else {
			facts.Include(s.From)
		}
		facts.MayFail = facts.MayFail || s.Where != nil
	case *Branch:
		then, otherwise := blockFacts(s.Then), blockFacts(s.Else)
		facts = Facts{Rolls: then.Rolls.Union(otherwise.Rolls), MayFail: then.MayFail || otherwise.MayFail}
		facts.Include(s.Cond)
	case *Repeat:
		pass := blockFacts(s.Body)
		facts = Facts{Rolls: Range{0, endless}, MayFail: pass.MayFail}
		if s.Until != nil {
			facts.Include(s.Until)
		}
		if s.Count != nil {
			passes := s.Count.About().Value
			facts.MayFail = facts.MayFail || passes.Min < 0 || passes.Max > MaxRolls
			facts.Rolls.Max = TotalOf(passes.Clamp(0, MaxRolls), Range{1, max(1, pass.Rolls.Max)}).Max
			facts.Include(s.Count)
		}
	default:
		panic(fmt.Sprintf("plan: unknown step %T", s))
	}
	return facts
}

// TakingFacts returns the Rolls and MayFail of working out count and from, and finding enough entries.
func TakingFacts(count Number, from Pool) Facts {
	wanted := count.About().Value
	facts := Facts{MayFail: wanted.Min < 0 || wanted.Max > from.AboutPool().Size.Min}
	facts.Include(count)
	facts.Include(from)
	return facts
}

// TakenSize bounds how many entries are taken from a pool, in a trial that does not fail.
func TakenSize(count Number, from Pool) Range {
	return count.About().Value.Clamp(0, max(1, from.AboutPool().Size.Max))
}
