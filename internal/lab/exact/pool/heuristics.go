package pool

import (
	"math"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/plan"
)

// These choices change how long a walk takes, never what it finds.

// prefersAscending reports whether to take the faces lowest first. Groups that become
// alike on the way save the most. Next best is to fill the keeps early, or else to keep the rows short.
func prefersAscending(f *Fold, dice Spec, faces []int64) bool {
	if f.fromTop {
		return false
	}
	var sameLow, sameHigh int64
	for i := 1; i < len(dice.groups); i++ {
		if a, b := dice.groups[i-1].faces, dice.groups[i].faces; a.Len() > 0 && b.Len() > 0 {
			sameLow += plan.OneIf(a.Lowest() == b.Lowest())
			sameHigh += plan.OneIf(a.Highest() == b.Highest())
		}
	}
	if sameLow != sameHigh {
		return sameHigh > sameLow
	}
	// A total that may leave any die out runs from 0, so it spreads least while the faces are small.
	leavesOut := func(r *reader) bool { return r.sumsFaces() && r.stat.View.Unsized }
	if f.dense != nil && slices.ContainsFunc(f.dense.readers, leavesOut) && !f.hasWindows && len(faces) > 0 {
		return faces[0]/2+faces[len(faces)-1]/2 > 0
	}
	// A count of some faces is settled once the walk has passed them, so it goes with either end.
	fromBottom := func(r *reader) bool {
		if len(r.input.stages) == 0 {
			return false
		}
		w, ok := r.input.stages[0].(*window)
		return ok && (w.cut == plan.KeepLowest || w.cut == plan.DropHighest)
	}
	return slices.ContainsFunc(f.readers, fromBottom) &&
		f.every(func(r *reader) bool { return fromBottom(r) || r.is(plan.TestOnly) && len(r.input.stages) == 0 })
}

// bestDense returns the output with the most values that fill a row well, if there is one.
func bestDense(f *Fold, dice Spec, faces []int64) (best *output) {
	var most int64
	for _, out := range f.outputs {
		var values int64
		for _, r := range out.readers {
			n, dense := valuesOf(r, dice.size(), faces, len(out.readers) > 1)
			if values += n * max(r.scale, -r.scale); !dense {
				values = 0
				break
			}
		}
		// A low cap ends a walk early, which the row would not.
		if out.stat.Cap > values/4 && values > most {
			best, most = out, values
		}
	}
	return best
}

// valuesOf estimates how many values a reader can have, and reports whether a row can hold them.
func valuesOf(r *reader, size int64, faces []int64, isTerm bool) (values int64, dense bool) {
	if !r.forgets() && !isTerm {
		return 0, false
	}
	if !r.is(plan.GivesEntry) && (!r.is(plan.Additive) || r.is(plan.TestOnly)) {
		return size, r.stat.Kind != plan.Size || isTerm || r.stat.View.Unsized
	}
	spread, dense := spreadOf(faces)
	if r.stat.View.Scattered || r.resorter != nil {
		const widest = 1 << 14
		shown := r.stat.Node.Pool.AboutPool().Face
		spread, dense = shown.Max-shown.Min+1, -widest < shown.Min && shown.Max < widest
	}
	if r.is(plan.GivesEntry) {
		return spread, dense
	}
	return size * spread, dense
}

// expectHands gives up at once on listing more hands than the budget can pay for.
func expectHands(f *Fold, dice Spec) {
	handCost := 1600 // the least that it takes to list a hand and to use it
	if f.rerolled {
		handCost = 4000
	}
	for _, r := range f.readers {
		if r.stat.Kind != lower.WholeHand || !f.plain || f.lanes != 1 || !dice.counts.IsCertain() {
			continue
		}
		_, take, isRun := r.input.slice(dice.size())
		for i, g := range dice.groups {
			if !isRun || g.bag != nil || g.faces.Truncated || take < dice.size() && len(dice.groups) > 1 {
				continue
			}
			// There are C(n + faces - 1, n) hands of n dice.
			hands, n, faces := 1.0, min(take, dice.counts.Values[i]), int64(g.faces.Len())
			for k := range min(n, faces-1) {
				hands = min(hands*float64(n+faces-1-k)/float64(k+1), math.MaxInt32)
			}
			f.env.Meter.Expect(int(hands), handCost)
		}
	}
}

// spreadOf returns how many numbers lie from the lowest of some ascending faces
// to the highest, and whether the faces fill that range well.
func spreadOf(faces []int64) (spread int64, dense bool) {
	if !dist.IsDense(faces) {
		return 0, false
	}
	return faces[len(faces)-1] - faces[0] + 1, true
}
