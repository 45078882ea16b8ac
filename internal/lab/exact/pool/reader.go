package pool

import (
	"math"
	"math/bits"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/plan"
)

// A reader is a statistic with its params fixed. Its slots of state are, in order:
// whether it has closed, those of its stages, its value, and the scratch of its fold.
type reader struct {
	stat  *lower.Stat
	arg   int64
	scale int64 // in its output
	hands *Multisets

	view  *filter // the statistic's pool
	input *filter // what reaches the value: the view, or for a ranked reader one entry of it

	resorter *resorter // if set, those two run on its faces and lanes

	// ranked says that windows pick out the one entry which is the value, so that it is a sum.
	ranked bool
	wide   bool // it is a sum that may overflow, and its scratch counts how often it has wrapped around

	from, slot, to int

	// lastFace is the index of the last face of a walk that can change the value. The reader closes
	// at the face after, where any number of dice read the same, as a walk that saturates expects.
	lastFace int
}

func (f *Fold) addReader(out *output, stat *lower.Stat, scale int64) *reader {
	r := &reader{stat: stat, arg: stat.ArgValue(), scale: scale, hands: f.env.Hands, input: &filter{}, from: f.newSlots(1)}
	r.lastFace = math.MaxInt
	r.view = r.input
	if stat.Kind.Takes == plan.RankArgument {
		budget.Must(stat.Node.CheckArg(r.arg))
	}
	if stat.Kind.Rank != nil {
		end, skip := stat.Kind.Rank(r.arg)
		if r.ranked = stat.View.CanCut(end); r.ranked {
			r.view = f.cut(r.view, end, 1, stat.View.Unsized)
		}
		if r.ranked && stat.Kind.Takes == plan.RankArgument {
			drop := map[plan.Cut]plan.Cut{plan.KeepHighest: plan.DropHighest, plan.KeepLowest: plan.DropLowest}
			r.view = f.cut(r.view, drop[end], skip, stat.View.Unsized)
		}
	}
	if stat.View.Delayed {
		r.resorter = &resorter{hands: r.hands}
		f.resorter, f.fromTop, f.plain = r.resorter, true, false
	}
	if f.include(r.view, stat.View); r.resorter != nil {
		f.resorter, r.resorter.step = nil, newFaceStep(len(r.resorter.feeds))
	}
	r.wide = stat.Kind.Is(plan.MayOverflow|plan.Additive) && stat.Node.MayFail
	if !f.plain && r.is(plan.Additive) && !r.wide && r.resorter == nil {
		r.input.price(stat.Worth)
	}
	switch {
	case r.ranked:
		r.slot = f.newSlots(1)
	case r.wide:
		r.slot = f.newSlots(2)
	default:
		r.slot = f.newSlots(stat.Node.Slots())
	}
	r.to = f.slots
	f.readers, out.readers = append(f.readers, r), append(out.readers, r)
	return r
}

// eachFilter visits the filters that run on the faces of the walk.
func (r *reader) eachFilter(visit func(*filter)) {
	if r.resorter == nil {
		r.input.each(visit)
		return
	}
	for _, fd := range r.resorter.feeds {
		if fd.input != nil {
			fd.input.each(visit)
		}
	}
}

func (r *reader) start(state, sizes []int64, ascending bool) {
	if r.resorter != nil {
		for _, fd := range r.resorter.feeds {
			if fd.input != nil {
				fd.input.start(state, sizes, ascending)
			}
		}
		sizes = make([]int64, len(r.resorter.feeds)) // no stage above a feed relies on its size
	}
	r.input.start(state, sizes, ascending)
}

func (r *reader) is(traits plan.Trait) bool { return r.stat.Kind.Is(traits) }

// sumsFaces reports whether the value is the total of its input.
func (r *reader) sumsFaces() bool { return r.ranked || r.stat.Kind == plan.Sum }

// forgets reports whether what a face gives does not depend on the value so far.
func (r *reader) forgets() bool { return r.ranked || r.is(plan.Setwise) || r.is(plan.LargestSet) }

// step moves the reader past one face, and reports whether a later face can matter.
// If the value is kept elsewhere, it returns what the face gives to it.
func (r *reader) step(state []int64, step *faceStep, keptElsewhere bool) (gain int64, open bool) {
	if state[r.from] == 1 {
		return 0, false
	}
	own := state[r.slot:r.to]
	before := own[0]
	if r.resorter == nil {
		open = r.takeFace(state, step) && step.index <= r.lastFace
	} else {
		open = r.resorter.pass(state, step, func(sorted *faceStep) bool { return r.takeFace(state, sorted) })
	}
	if keptElsewhere {
		if gain = own[0] - before; r.forgets() || !open {
			own[0] = 0
		}
	} else if r.stat.Cap != lower.NoCap && own[0] >= r.stat.Cap {
		own[0], open = r.stat.Cap, false
	}
	if !open { // states that differ only in what is now of no use become one
		if r.wide && own[1] != 0 {
			budget.Must(plan.Overflow(r.stat.Node.Span))
		}
		clear(state[r.from:r.slot])
		clear(own[1:])
		state[r.from] = 1
	}
	return gain, open
}

// takeFace folds in all that the input gives at a face, and reports whether the value can still change.
func (r *reader) takeFace(state []int64, step *faceStep) bool {
	own := state[r.slot:r.to]
	step.strays, step.prepaid = step.strays[:0], 0
	count, open := r.input.pass(state, step)
	own[0] += step.prepaid
	open = r.take(own, plan.Set{Face: step.face, Count: count, Adjacent: step.adjacent}) && open
	for _, stray := range step.strays {
		open = r.take(own, plan.Set{Face: stray.Face, Count: stray.Count}) && open
	}
	return open
}

// take folds a set into the reader's own slots, and reports whether the value can still change.
func (r *reader) take(own []int64, set plan.Set) bool {
	switch {
	case r.ranked:
		own[0] += set.Face * set.Count
	case r.wide:
		addWide(&own[0], &own[1], r.stat.Worth(set.Face), set.Count)
	case r.stat.Kind != lower.WholeHand:
		return r.stat.Kind.Step(r.stat.Node, r.arg, own, set)
	case set.Count > 0:
		own[0] = r.hands.Add(own[0], Set{set.Face, set.Count})
	}
	return true
}

// addWide adds worth*count to the number wraps*2^64 + value. A sum may pass
// 64 bits on the way and still end within them.
func addWide(value, wraps *int64, worth, count int64) {
	high, low := bits.Mul64(uint64(worth), uint64(count))
	low, carry := bits.Add64(low, uint64(*value), 0)
	// The last three terms turn the unsigned product and sum into signed ones.
	*wraps += int64(high+carry) - (worth>>63)&count + *value>>63 - int64(low)>>63
	*value = int64(low)
}
