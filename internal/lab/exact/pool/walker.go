package pool

import (
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/plan"
)

// A walker is the general method for pools without an order (Liu, "Icepool: Efficient
// Computation of Dice Pool Probabilities", 2022). It takes the faces in sorted order, and weighs
// "k of the n dice left show this face" by C(n, k) times the face's weight to the k.
// Hands that leave the fold in the same state are never told apart.
//
// A state of the walk is a state of the fold and the dice that are left. The two halves move
// independently, so each half's steps are worked out once and an edge is two look-ups.
type walker struct {
	meter *budget.Meter
	fold  *Fold
	moves *moveTable
	layer *layer

	// saturates says that if some dice on a face leave nothing more to read, more of them read the same.
	saturates bool

	folds, nextFolds   *dist.TupleIndex // the states of the fold in this layer and the next
	states, nextStates *stateIndex

	step    faceStep
	steps   []foldStep // by showing, from the state of the fold that is being left
	visit   int32      // counts those states, to tell which of the steps are current
	scratch []int64
}

// A foldStep is where one state of the fold goes when some dice show the face.
type foldStep struct {
	visit, to int32
	dense     int64
	open      bool
}

// walk returns the joint distribution of what the fold reads from the dice.
func walk(f *Fold, dice Spec) *dist.Dist {
	m := f.env.Meter
	faces := dice.allFaces()
	f.dense = bestDense(f, dice, faces)
	if f.ascending = prefersAscending(f, dice, faces); !f.ascending {
		slices.Reverse(faces)
	}
	f.prepare(faces)
	w := &walker{
		meter: m, fold: f, moves: newMoveTable(m, dice, f.lanes, f.ascending),
		folds: dist.NewTupleIndex(m, f.slots), nextFolds: dist.NewTupleIndex(m, f.slots),
		states: newStateIndex(m), nextStates: newStateIndex(m),
		step: newFaceStep(f.lanes), scratch: make([]int64, f.slots),
	}
	w.saturates = f.plain && f.every(func(r *reader) bool { return r.is(plan.Saturates) }) && !w.moves.sharesBags()
	total := w.begin(dice)
	results := dist.NewMixture(m, len(f.outputs))
	for _, face := range faces {
		if !slices.ContainsFunc(w.states.all, func(s state) bool { return s.left != 0 }) {
			break
		}
		w.collect(results)
		w.cross(face)
	}
	// The last layer may have millions of results, which need the room.
	w.nextFolds.Free()
	w.states.memory.Free()
	w.nextStates.memory.Free()
	w.moves.free()
	w.layer.dropSpares()
	w.nextFolds, w.nextStates, w.states.buckets, w.moves = nil, nil, nil, nil
	w.collect(results)
	w.folds.Free()
	w.layer.memory.Free()
	return results.Finish(total, dice.isTruncated())
}

// begin makes the first layer and returns the denominator.
func (w *walker) begin(dice Spec) (total *big.Int) {
	m, most := w.meter, dice.most()
	total = m.Times(dice.counts.Total, dice.ways(m, most))
	w.layer = newLayer(m, budget.Words(total))
	w.layer.takesMax = w.fold.dense != nil && w.fold.dense.readers[0].is(plan.LargestSet)
	sizes := make([]int64, w.fold.lanes)
	for i, weight := range dice.counts.Weights {
		m.Spend(3*budget.LookupCost + 8*(len(most)+len(w.scratch)))
		clear(sizes)
		for g, n := range dice.counts.Outcome(i) {
			sizes[dice.groups[g].lane] += n
			weight = m.Times(weight, m.Power(dice.groups[g].faces.Total, most[g]-n))
		}
		w.fold.start(w.scratch, sizes)
		fold, _ := w.folds.Put(w.scratch)
		left, _ := w.moves.lefts.Put(dice.counts.Outcome(i))
		w.states.put(state{int32(fold), int32(left)})
		w.layer.start(weight)
	}
	w.layer.order = w.byFold()
	return total
}

// cross takes the layer over a face.
func (w *walker) cross(face int64) {
	w.step.moveTo(face)
	w.moves.moveTo(face)
	w.nextFolds.Reset()
	w.nextStates.reset()
	last := int32(-1)
	for _, from := range w.layer.order {
		state := w.states.all[from]
		if state.left == 0 {
			continue
		}
		if state.fold != last {
			last, w.visit = state.fold, w.visit+1
		}
		fans := w.moves.fansFrom(int(state.left))
		for i := range fans {
			w.leave(from, int(state.fold), &fans[i])
		}
	}
	w.folds, w.nextFolds, w.states, w.nextStates = w.nextFolds, w.folds, w.nextStates, w.states
	w.layer.follow(w.byFold())
}

// byFold returns the states, with those that share a state of the fold together.
func (w *walker) byFold() []int32 {
	order, starts := make([]int32, len(w.states.all)), make([]int32, w.folds.Len()+1)
	for i := range order {
		starts[w.states.all[i].fold+1]++
	}
	for i := range w.folds.Len() {
		starts[i+1] += starts[i]
	}
	for i := range order {
		next := &starts[w.states.all[i].fold]
		order[*next] = int32(i)
		*next++
	}
	return order
}

// leave adds an edge for each move of a fan. Once nothing more can be read, the dice that are left may show anything.
func (w *walker) leave(from int32, fold int, f *fan) {
	edges := 0
	for ; edges <= int(f.most-f.least); edges++ {
		if edges == len(f.moves) {
			w.moves.extend(f)
		}
		mv := f.moves[edges]
		if int(mv.showing) >= len(w.steps) || w.steps[mv.showing].visit != w.visit {
			w.tryStep(fold, mv)
		}
		step := &w.steps[mv.showing]
		if step.open {
			w.arrive(from, step, mv.left, mv.weight)
			continue
		}
		if w.saturates && f.group >= 0 {
			w.arrive(from, step, 0, w.moves.anyFrom(f, edges))
			break
		}
		w.arrive(from, step, 0, w.meter.Times(mv.weight, w.moves.anyLater(int(mv.left))))
	}
	w.meter.Spend((edges + 1) * budget.LookupCost)
}

// tryStep works out where a move takes a state of the fold.
func (w *walker) tryStep(fold int, mv move) {
	w.meter.Spend(budget.LookupCost)
	copy(w.scratch, w.folds.At(fold))
	w.moves.describe(mv, &w.step)
	dense, open := w.fold.step(w.scratch, &w.step)
	to, _ := w.nextFolds.Put(w.scratch)
	w.steps = grown(w.steps, int(mv.showing))
	w.steps[mv.showing] = foldStep{w.visit, int32(to), dense, open}
}

func (w *walker) arrive(from int32, step *foldStep, left int32, weight *big.Int) {
	to := w.nextStates.put(state{step.to, left})
	if edges := w.layer.edges; left == 0 && len(edges) > 0 {
		if last := &edges[len(edges)-1]; last.from == from && last.to == to && last.dense == step.dense {
			w.meter.Spend(budget.LookupCost + 2*budget.Words(weight))
			last.weight = new(big.Int).Add(last.weight, weight)
			return
		}
	}
	w.layer.link(edge{from, to, step.dense, weight})
}

// collect adds the states that have no dice left to the results.
func (w *walker) collect(results *dist.Mixture) {
	var outcome []int64
	var weight big.Int
	for i, r := range w.layer.rows {
		state := w.states.all[i]
		if state.left != 0 {
			continue
		}
		weights := w.layer.weights(i)
		for j := range weights.Len() {
			if weights.View(j, &weight).Sign() != 0 {
				outcome = w.fold.results(outcome[:0], w.folds.At(int(state.fold)), r.low+int64(j))
				results.Add(outcome, &weight, dist.One)
			}
		}
	}
}

// A state of the walk is the number of a state of the fold, and that of the dice left.
type state struct{ fold, left int32 }

// A stateIndex numbers the states of a layer. It is a [dist.TupleIndex] cut down to one word
// for a key, as every edge of the walk looks into it.
type stateIndex struct {
	all     []state
	buckets []int32 // 1 + the number of a state, by linear probing
	memory  budget.Account
}

func newStateIndex(m *budget.Meter) *stateIndex {
	return &stateIndex{memory: m.Account(), buckets: make([]int32, 16)}
}

func (x *stateIndex) reset() {
	x.all = x.all[:0]
	clear(x.buckets)
}

func (x *stateIndex) bucket(s state) *int32 {
	for i := (uint64(s.fold)*0xc2b2ae3d27d4eb4f + uint64(s.left)*0x9e3779b97f4a7c15) >> 32; ; i++ {
		if b := &x.buckets[i&uint64(len(x.buckets)-1)]; *b == 0 || x.all[*b-1] == s {
			return b
		}
	}
}

func (x *stateIndex) put(s state) int32 {
	b := x.bucket(s)
	if *b != 0 {
		return *b - 1
	}
	x.all = append(x.all, s)
	if *b = int32(len(x.all)); 4*len(x.all) > len(x.buckets) {
		x.memory.Hold(6 * len(x.buckets)) // for as many buckets again, and their states
		x.buckets = make([]int32, 2*len(x.buckets))
		for i, s := range x.all {
			*x.bucket(s) = int32(i + 1)
		}
	}
	return int32(len(x.all) - 1)
}

// The choices that follow change how long a walk takes, never what it finds.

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
