package pool

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/plan"
)

// A filter is a view as a fold sees it: some whole lanes, merged with what some stages give.
// Told how many dice of each lane show the present face, it says how many belong to the view.
type filter struct {
	sources []*lower.Source
	lanes   []int // of the sources; a lane is listed as often as each of its sources
	stages  []stage
}

// A stage is one operation on pools, done face by face.
type stage interface {
	inputs() []*filter

	// start sets the stage's slots for lanes of the given sizes. It returns how
	// many entries the stage gives in all, if that is known beforehand.
	start(state, sizes []int64, ascending bool) (size int64)

	// pass returns how many of its entries show the face, and whether any more may
	// come. It adds any that it makes with another face to step.strays.
	pass(state []int64, step *faceStep) (count int64, more bool)
}

// include adds the entries of a view to a filter, for the values that its params have now.
func (f *Fold) include(into *filter, v *lower.View) {
	f.env.Meter.Spend(dist.OutcomeCost)
	if f.resorter != nil && (!v.Delayed || v.Kind == lower.SortedView) {
		f.addFeed(into, v)
		return
	}
	switch v.Kind {
	case lower.SourceView:
		into.sources = append(into.sources, v.Source)
	case lower.MergeView:
		for _, part := range v.Parts {
			f.include(into, part)
		}
	case lower.ChoiceView:
		f.include(into, v.Parts[1-v.Param.N])
	case lower.KeepView:
		dist.Must(v.Keep.CheckCount(v.Param.N))
		f.include(f.cut(into, v.Keep.Cut, v.Param.N, v.Parts[0].Unsized), v.Parts[0])
	case lower.WithoutView, lower.CommonView:
		f.addStage(into, &cancelling{keepsCommon: v.Kind == lower.CommonView}, v.Parts)
	case lower.MappedView:
		body := newBody(f.env, v.Mapping)
		if v.Mapping.Over != plan.OverPairs {
			f.addStage(into, &mapping{body: body}, v.Parts)
			return
		}
		p := &pairing{body: body, slot: f.newSlots(3), sized: !v.Parts[0].Unsized && !v.Parts[1].Unsized, queues: NewMultisets(f.env.Meter)}
		if f.fromTop = true; f.resorter != nil {
			f.resorter.pairings = append(f.resorter.pairings, p)
		} else {
			f.pairings = append(f.pairings, p)
		}
		f.addStage(into, p, v.Parts)
	case lower.SortedView:
		panic("pool: a sorted view needs a resorter")
	default:
		panic(fmt.Sprintf("pool: unknown kind of view %d", v.Kind))
	}
}

func (f *Fold) addStage(into *filter, s stage, parts []*lower.View) {
	into.stages, f.plain = append(into.stages, s), false
	for i, input := range s.inputs() {
		f.include(input, parts[i])
	}
}

// cut adds a window to a filter, and returns the filter of what it cuts.
func (f *Fold) cut(into *filter, cut plan.Cut, n int64, unsized bool) *filter {
	w := &window{cut: cut, n: n, slot: f.newSlots(2), unsized: unsized}
	into.stages, f.fromTop, f.hasWindows = append(into.stages, w), f.fromTop || unsized, true
	return &w.input
}

func (in *filter) each(visit func(*filter)) {
	visit(in)
	for _, s := range in.stages {
		for _, input := range s.inputs() {
			input.each(visit)
		}
	}
}

func (in *filter) start(state, sizes []int64, ascending bool) (size int64) {
	for _, lane := range in.lanes {
		size += sizes[lane]
	}
	for _, s := range in.stages {
		size += s.start(state, sizes, ascending)
	}
	return size
}

func (in *filter) pass(state []int64, step *faceStep) (count int64, more bool) {
	for _, lane := range in.lanes {
		count, more = count+step.counts[lane], more || step.more[lane]
	}
	for _, s := range in.stages {
		n, open := s.pass(state, step)
		count, more = count+n, more || open
	}
	return count, more
}

// isBare reports whether the view is all of lane 0 and nothing else.
func (in *filter) isBare() bool { return len(in.stages) == 0 && slices.Equal(in.lanes, []int{0}) }

// onlyWindow returns the window that is the whole of the view, or nil.
func (in *filter) onlyWindow() *window {
	if len(in.lanes) > 0 || len(in.stages) != 1 {
		return nil
	}
	w, _ := in.stages[0].(*window)
	return w
}

// slice says which of size entries in lane 0 the view is, if it is just a run of
// them: counting from the highest, it passes over skip and keeps take.
func (in *filter) slice(size int64) (skip, take int64, ok bool) {
	w := in.onlyWindow()
	if w == nil {
		return 0, size, in.isBare()
	}
	skip, take, ok = w.input.slice(size)
	further, take := w.cut.Window(take, w.n)
	return skip + further, take, ok
}

// makes returns the faces that the filter can give when the walk is at a face, if that is known.
func (in *filter) makes(face int64) (made []int64, known bool) {
	if len(in.lanes) > 0 {
		made = append(made, face)
	}
	for _, s := range in.stages {
		if _, isPairing := s.(*pairing); isPairing {
			return nil, false
		}
		offered, known := s.inputs()[0].makes(face)
		if p, isMapping := s.(*mapping); isMapping && known {
			offered, known = p.makes(offered)
		}
		if made = append(made, offered...); !known {
			return nil, false
		}
	}
	return made, true
}
