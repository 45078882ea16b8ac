package pool

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/plan"
)

// A Fold works out some statistics from the faces in sorted order, told only how many
// dice show each. Its state is a few numbers, all that the statistics need to remember.
//
// Sources that the statistics cannot tell apart share a lane, and the fold is told one count for each lane.
type Fold struct {
	env     *Env
	outputs []*output
	readers []*reader
	laneOf  map[*lower.Source]int // for the sources that are read
	lanes   int
	slots   int // the length of a state

	pairings   []*pairing
	resorter   *resorter // of the reader that is being built
	fromTop    bool      // it works only if the highest face comes first
	plain      bool      // it has no stages but windows
	hasWindows bool
	rerolled   bool // the hands that it lists start another walk

	ascending bool    // the faces come lowest first
	dense     *output // if set, it is kept out of the state: a walk holds a row of weights by its value
}

// An output is one number of the result: a statistic, or a combination of several.
type output struct {
	stat    *lower.Stat
	slot    int
	readers []*reader
}

// A faceStep is one face and the dice that show it.
type faceStep struct {
	index    int // of the face in the walk
	face     int64
	adjacent bool    // to the face before
	counts   []int64 // by lane
	more     []bool  // by lane, whether any dice are still to come

	// strays are entries that stages have made at this face, but which show another.
	strays []Set

	// prepaid is what pairings add to a sum now, for turns that are still to come.
	prepaid int64
}

func newFaceStep(lanes int) faceStep {
	return faceStep{index: -1, counts: make([]int64, lanes), more: make([]bool, lanes)}
}

func (step *faceStep) moveTo(face int64) {
	step.adjacent = step.index >= 0 && max(face, step.face)-1 == min(face, step.face)
	step.index, step.face = step.index+1, face
}

// NewFold returns the fold of some statistics, for the values that their params have now.
func NewFold(env *Env, sources []*lower.Source, stats []*lower.Stat) *Fold {
	env.Meter.Spend(4 * budget.OutcomeCost)
	f := &Fold{env: env, laneOf: map[*lower.Source]int{}, plain: true}
	for _, stat := range stats {
		out := &output{stat: stat}
		if f.outputs = append(f.outputs, out); stat.Kind != lower.Combination {
			out.slot = f.addReader(out, stat, 1).slot
			continue
		}
		out.slot = f.newSlots(1)
		for _, term := range stat.Terms {
			f.addReader(out, term.Stat, term.Scale)
		}
	}
	f.assignLanes(sources)
	return f
}

// newCutFold returns a fold that reads the hand which a cut leaves of lane 0.
func newCutFold(env *Env, cut plan.Cut, n int64) *Fold {
	src := &lower.Source{}
	kept := &lower.View{
		Kind: lower.KeepView, Keep: &plan.Keep{Cut: cut}, Param: &lower.Param{N: n},
		Parts: []*lower.View{{Kind: lower.SourceView, Source: src}},
	}
	f := NewFold(env, []*lower.Source{src}, []*lower.Stat{lower.NewStat(lower.WholeHand, kept, lower.NoCap)})
	f.rerolled = true
	return f
}

func (f *Fold) newSlots(n int) (first int) {
	f.slots += n
	return f.slots - n
}

// assignLanes puts sources in one lane when every filter treats them alike.
func (f *Fold) assignLanes(sources []*lower.Source) {
	var filters []*filter
	roles := map[*lower.Source][]int{}
	for _, r := range f.readers {
		r.eachFilter(func(in *filter) {
			for _, src := range in.sources {
				roles[src] = append(roles[src], len(filters))
			}
			filters = append(filters, in)
		})
	}
	var leaders []*lower.Source // the first source of each lane
	byRole := map[string]int{}
	for _, src := range sources {
		if f.env.Meter.Spend(budget.OutcomeCost); roles[src] == nil {
			continue
		}
		role := ""
		if len(sources) > 1 {
			role = fmt.Sprint(roles[src])
		}
		lane, known := byRole[role]
		if !known {
			lane, leaders = len(leaders), append(leaders, src)
			byRole[role] = lane
		}
		f.laneOf[src] = lane
	}
	f.lanes = len(leaders)
	for _, in := range filters {
		for _, src := range in.sources {
			if lane := f.laneOf[src]; leaders[lane] == src {
				in.lanes = append(in.lanes, lane)
			}
		}
	}
}

func (f *Fold) every(test func(*reader) bool) bool {
	return !slices.ContainsFunc(f.readers, func(r *reader) bool { return !test(r) })
}

// prepare tells the fold which faces a walk will meet, in order.
func (f *Fold) prepare(faces []int64) {
	for _, p := range f.pairings {
		p.lump(faces)
	}
	for _, r := range f.readers {
		if r.resorter != nil {
			r.resorter.schedule(faces)
		} else if r.is(plan.Additive|plan.TestOnly) && !r.stat.View.Scattered {
			for r.lastFace = len(faces) - 1; r.lastFace >= 0 && r.stat.Worth(faces[r.lastFace]) == 0; {
				r.lastFace--
			}
		}
	}
}

// start fills in the state before any face, for lanes of the given sizes.
func (f *Fold) start(state, sizes []int64) {
	clear(state)
	for _, r := range f.readers {
		r.start(state, sizes, f.ascending)
	}
}

// step moves the state past one face. It returns what the face gives the dense
// output, and whether any later face can matter.
func (f *Fold) step(state []int64, step *faceStep) (dense int64, open bool) {
	f.env.Meter.Spend(8 * len(state))
	for _, out := range f.outputs {
		for _, r := range out.readers {
			gain, more := r.step(state, step, out == f.dense || out.stat != r.stat)
			if open = open || more; out == f.dense {
				dense += r.scale * gain
			} else {
				state[out.slot] += r.scale * gain
			}
		}
	}
	return dense, open
}

// results appends the value of each output in a final state.
func (f *Fold) results(values, state []int64, dense int64) []int64 {
	for _, out := range f.outputs {
		if out == f.dense {
			values = append(values, dense)
		} else {
			values = append(values, state[out.slot])
		}
	}
	return values
}

// A laneSet is a set that came from one of a fold's lanes.
type laneSet struct {
	set  Set
	lane int
}

func inLane(entries []laneSet, sets []Set, lane int) []laneSet {
	for _, set := range sets {
		entries = append(entries, laneSet{set, lane})
	}
	return entries
}

// ReadHand returns what a fold of one source reads from a known hand.
func (f *Fold) ReadHand(hand int64) []int64 {
	if f.lanes == 0 {
		hand = 0
	}
	return f.readSets(inLane(nil, f.env.Hands.Sets(hand), 0))
}

func (f *Fold) readSets(entries []laneSet) []int64 {
	slices.SortFunc(entries, func(a, b laneSet) int { return cmp.Compare(b.set.Face, a.set.Face) })
	step, left := newFaceStep(f.lanes), make([]int64, f.lanes)
	for _, e := range entries {
		left[e.lane] += e.set.Count
	}
	state := make([]int64, f.slots)
	f.start(state, left)
	for i := 0; i < len(entries); {
		step.moveTo(entries[i].set.Face)
		clear(step.counts)
		for ; i < len(entries) && entries[i].set.Face == step.face; i++ {
			step.counts[entries[i].lane] += entries[i].set.Count
			left[entries[i].lane] -= entries[i].set.Count
		}
		for lane, n := range left {
			step.more[lane] = n > 0
		}
		f.step(state, &step)
	}
	return f.results(nil, state, 0)
}

// Needs says how much of a hand some statistics can depend on: so many of its
// highest and lowest entries, and so many of each face.
type Needs struct{ Highest, Lowest, PerFace int64 }

// Needs returns what a fold of one source needs of a hand, which lets a growing hand forget the rest.
func (f *Fold) Needs() (n Needs) {
	for _, r := range f.readers {
		// Only the cuts nearest the rolls matter, as the others cut what those leave.
		var outer, inner *window
		in := r.input
		for w := in.onlyWindow(); w != nil; w = in.onlyWindow() {
			outer, inner, in = inner, w, &w.input
		}
		switch {
		case !in.isBare() || r.resorter != nil:
			n.PerFace = lower.NoCap
		case inner == nil && r.is(plan.PresenceOnly):
			n.PerFace = max(n.PerFace, 1)
		case inner == nil && r.is(plan.LargestSet):
			n.PerFace = max(n.PerFace, r.stat.Cap)
		case inner != nil && inner.cut == plan.KeepHighest:
			n.Highest = max(n.Highest, min(inner.n, plan.MaxRolls))
		case inner != nil && inner.cut == plan.KeepLowest:
			n.Lowest = max(n.Lowest, inner.n)
		case outer != nil && outer.cut == plan.KeepHighest && inner.cut == plan.DropHighest:
			n.Highest = max(n.Highest, min(outer.n, plan.MaxRolls)+min(inner.n, plan.MaxRolls))
		default:
			n.PerFace = lower.NoCap
		}
	}
	return n
}
