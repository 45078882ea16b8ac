package pool

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/budget"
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
	f.env.Meter.Spend(budget.OutcomeCost)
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
		budget.Must(v.Keep.CheckCount(v.Param.N))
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

// A window is a keep or drop. Its two slots of state are how many entries it has
// yet to pass over, and then to keep.
type window struct {
	input   filter
	cut     plan.Cut
	n       int64
	slot    int
	unsized bool // it counts from the highest, and cannot know how many entries will come
}

// allTheRest is what a window has yet to keep if it keeps whatever comes.
const allTheRest = -1

func (w *window) inputs() []*filter { return []*filter{&w.input} }

func (w *window) start(state, sizes []int64, ascending bool) int64 {
	all := w.input.start(state, sizes, ascending)
	skip, take := w.cut.Window(all, w.n)
	switch {
	case w.unsized && w.cut == plan.KeepHighest:
		skip, take = 0, w.n
	case w.unsized:
		skip, take = w.n, allTheRest
	case ascending:
		skip = all - skip - take
	}
	state[w.slot], state[w.slot+1] = skip, take
	return take
}

func (w *window) pass(state []int64, step *faceStep) (int64, bool) {
	offered, more := w.input.pass(state, step)
	skip, take := &state[w.slot], &state[w.slot+1]
	skipped := min(*skip, offered)
	*skip -= skipped
	if *take == allTheRest {
		return offered - skipped, more
	}
	taken := min(*take, offered-skipped)
	*take -= taken
	return taken, more && *take > 0
}

// A cancelling is `without` or `common`.
type cancelling struct {
	pool, other filter
	keepsCommon bool
}

func (c *cancelling) inputs() []*filter { return []*filter{&c.pool, &c.other} }

func (c *cancelling) start(state, sizes []int64, ascending bool) int64 {
	c.other.start(state, sizes, ascending)
	return c.pool.start(state, sizes, ascending)
}

func (c *cancelling) pass(state []int64, step *faceStep) (int64, bool) {
	ours, more := c.pool.pass(state, step)
	theirs, othersCome := c.other.pass(state, step)
	if c.keepsCommon {
		return min(ours, theirs), more && othersCome
	}
	return max(ours-theirs, 0), more
}

// A mapping is a `[… for …]` over entries or sets.
type mapping struct {
	input filter
	body  *body
	taken []Set // scratch
}

func (p *mapping) inputs() []*filter { return []*filter{&p.input} }

func (p *mapping) start(state, sizes []int64, ascending bool) int64 {
	return p.input.start(state, sizes, ascending)
}

func (p *mapping) pass(state []int64, step *faceStep) (count int64, more bool) {
	mark := len(step.strays)
	offered, more := p.input.pass(state, step)
	p.taken, step.strays = append(p.taken[:0], step.strays[mark:]...), step.strays[:mark]
	if offered > 0 {
		p.taken = append(p.taken, Set{step.face, offered})
	}
	for _, set := range p.taken {
		if p.body.mapping.Over == plan.OverSets {
			count += p.body.turn(step, set.Face, set.Count, 1)
		} else {
			count += p.body.turn(step, set.Face, 0, set.Count)
		}
	}
	return count, more
}

// makes returns the faces that turns on the given ones can give, if that is known.
func (p *mapping) makes(faces []int64) (made []int64, known bool) {
	if m := p.body.mapping; m.KeepsFace || m.Over != plan.OverEntries {
		return faces, m.KeepsFace
	}
	for _, face := range faces {
		if p.body.mapping.Ranges[0].Contains(face) { // on any other, the body may not be sound
			for _, set := range p.body.sets(face, 0) {
				made = append(made, set.Face)
			}
		}
	}
	return made, true
}

// A body is the body of a `[… for …]` that rolls nothing, as a table that is filled when it is needed.
type body struct {
	env     *Env
	mapping *lower.Mapping
	turns   *dist.TupleIndex
	gives   [][]Set

	// If the mapping lumps: a face for each distribution that the body has had.
	examples []int64
	dists    []*dist.Dist
}

func newBody(env *Env, mapping *lower.Mapping) *body {
	return &body{env: env, mapping: mapping, turns: dist.NewTupleIndex(env.Meter, 2)}
}

// hand returns the ID of what one turn gives.
func (b *body) hand(first, second int64) int64 {
	setTurn(b.env, b.mapping, first, second)
	return b.env.Value(b.mapping.Body)
}

// sets returns what one turn gives.
func (b *body) sets(first, second int64) []Set {
	b.env.Meter.Spend(budget.LookupCost)
	i, added := b.turns.Put([]int64{first, second})
	if added && b.mapping.Lumps {
		b.gives = append(b.gives, b.example(first))
	} else if added {
		b.gives = append(b.gives, b.env.Hands.Sets(b.hand(first, second)))
	}
	return b.gives[i]
}

// example returns an entry that the body treats like the face, or none if it gives nothing for it.
func (b *body) example(face int64) []Set {
	setTurn(b.env, b.mapping, face)
	d := b.env.Eval(b.mapping.Body)
	if d.IsCertain() && d.Lowest() == 0 {
		return nil
	}
	b.env.Meter.Spend(len(b.dists), 8)
	i := slices.IndexFunc(b.dists, d.Equal)
	if i < 0 {
		i, b.dists, b.examples = len(b.dists), append(b.dists, d), append(b.examples, face)
	}
	return []Set{{b.examples[i], 1}}
}

// turn takes n like turns. It returns how many of the entries show the present face, and adds the others to the strays.
func (b *body) turn(step *faceStep, first, second, n int64) (count int64) {
	for _, set := range b.sets(first, second) {
		if set.Face == step.face {
			count += n * set.Count
		} else {
			step.strays = append(step.strays, Set{set.Face, n * set.Count})
		}
	}
	return count
}
