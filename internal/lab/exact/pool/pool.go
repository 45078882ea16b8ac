package pool

import (
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/lower"
)

// An Env is what reading a pool needs from the evaluator of the whole question.
type Env struct {
	Meter *dist.Meter
	Hands *Multisets
	Slots []int64 // the value of each in the case under way

	// Eval returns the distribution of an expression, given the values now in the slots.
	// Value is the same for one that has no dice.
	Eval  func(*lower.Expr) *dist.Dist
	Value func(*lower.Expr) int64
}

// Read returns the joint distribution of a query's statistics, for the values that its params have now.
func Read(env *Env, q *lower.Query) *dist.Dist {
	f := NewFold(env, q.Sources, q.Stats)
	if q.OnlyHands() {
		var entries []laneSet
		for _, src := range q.Sources {
			if lane, isRead := f.laneOf[src]; isRead {
				entries = inLane(entries, env.Hands.Sets(src.Hand.N), lane)
			}
		}
		return dist.Certain(f.readSets(entries)...)
	}
	dice, decks := emptySpec(), decks{}
	for _, src := range q.Sources {
		more := specOf(env, src, decks) // even if nothing reads it, as it may hold a fault
		if lane, isRead := f.laneOf[src]; isRead && lower.AnyMatters(q.Stats) {
			dice = dice.with(env.Meter, more.inLane(lane))
		}
	}
	if !lower.AnyMatters(q.Stats) {
		return dist.Certain(make([]int64, len(q.Stats))...)
	}
	return f.read(dice)
}

// read returns the joint distribution of what the fold reads from the dice.
func (f *Fold) read(dice Spec) *dist.Dist {
	m := f.env.Meter
	if dice = dice.tidied(m); m.Shortcuts && f.plain {
		dice = lumped(f, dice)
		if d := shortcut(f, dice); d != nil {
			return d
		}
	}
	expectHands(f, dice)
	return walk(f, dice)
}
