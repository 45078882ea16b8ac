// Package sequence follows rolls one by one, for when their order matters: `last`, `streak`
// and `roll … until`. The states of a fold and the rolls between them make an absorbing Markov chain.
package sequence

import (
	"cmp"
	"math/big"
	"slices"
	"sort"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/exact/pool"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/chain/markov"
)

// A fold works out statistics of one source roll by roll. Its state is the ID of a hand,
// and then the slots of each statistic.
//
// Those that add up or need order live in their slots. All others are read
// from the hand, which holds no more of the rolls than they need.
type fold struct {
	env    *pool.Env
	die    *dist.Dist
	stats  []*lower.Stat
	starts []int // of each statistic's slots, and then the end of the state

	fromHand *pool.Fold // nil if no statistic needs the hand
	needs    pool.Needs
	grown    map[[2]int64]int64
	read     map[int64][]int64 // by hand

	// classes, if set, are the faces that are equally likely and that no statistic tells apart.
	// The hand renames the faces of a class, so that the most common comes first.
	classes []class

	// Once every statistic of the hand has reached its cap, one hand stands for all.
	settles bool
	settled int64
}

type class struct {
	faces  []int64
	weight *big.Int // of each
}

func newFold(env *pool.Env, src *lower.Source, die *dist.Dist, stats []*lower.Stat) *fold {
	m := env.Meter
	f := &fold{env: env, die: die, stats: stats, starts: []int{1}, grown: map[[2]int64]int64{}, read: map[int64][]int64{}}
	var handStats []*lower.Stat
	for i, s := range stats {
		slots := 2 // enough for Streaks
		if inSlots(s) {
			slots = max(slots, s.Node.Slots())
		} else {
			handStats = append(handStats, s)
		}
		f.starts = append(f.starts, f.starts[i]+slots)
	}
	if m.Shortcuts && len(handStats) == 0 && !slices.ContainsFunc(stats, func(s *lower.Stat) bool { return !s.Kind.Is(plan.TestOnly) }) {
		f.die = die.Relabel(m, pool.ExampleOfEachKind(m, stats)).Reduced(m)
	}
	if len(handStats) > 0 {
		f.fromHand = pool.NewFold(env, []*lower.Source{src}, handStats)
		f.needs = f.fromHand.Needs()
		f.settles = m.Shortcuts && !slices.ContainsFunc(handStats, func(s *lower.Stat) bool {
			return s.Cap == lower.NoCap || s.View.Source == nil || !s.Kind.Is(plan.NeverFalls)
		})
		if m.Shortcuts {
			f.findClasses()
		}
	}
	return f
}

func (f *fold) findClasses() {
	var tests []*lower.Stat
	for _, s := range f.stats {
		switch {
		case s.Cap == 0 || s.View.Source != nil && s.Kind.Is(plan.Faceless):
		case inSlots(s) && s.Kind.Is(plan.TestOnly):
			tests = append(tests, s)
		default:
			return
		}
	}
	type key struct {
		example int64
		weight  string
	}
	exampleOf, places := pool.ExampleOfEachKind(f.env.Meter, tests), map[key]int{}
	f.env.Meter.Spend(f.die.Len(), budget.OutcomeCost)
	for i, face := range slices.Backward(f.die.Values) { // a hand grows most cheaply at its lowest face
		k := key{exampleOf(face), string(f.die.Weights[i].Bytes())}
		if _, known := places[k]; !known {
			places[k], f.classes = len(f.classes), append(f.classes, class{weight: f.die.Weights[i]})
		}
		f.classes[places[k]].faces = append(f.classes[places[k]].faces, face)
	}
}

func inSlots(s *lower.Stat) bool {
	return s.Cap == 0 || s.Kind.Is(plan.NeedsOrder) || s.Kind.Is(plan.Additive) && s.View.Source != nil
}

func readsLast(s *lower.Stat) bool { return s.Kind == plan.Last || s.Kind == lower.LastPasses }

func (f *fold) width() int { return f.starts[len(f.stats)] }

// moves returns the faces that the roll after a hand may show, with their weights.
func (f *fold) moves(hand int64) (faces []int64, weights []*big.Int) {
	if f.classes == nil {
		return f.die.Values, f.die.Weights
	}
	// The first of the faces that have come equally often stands for them all.
	// Adding to it leaves the hand in order.
	sets := f.env.Hands.Sets(hand)
	for _, c := range f.classes {
		for rest := c.faces; len(rest) > 0; {
			alike := len(rest)
			if count := countOf(sets, rest[0]); count > 0 {
				alike = sort.Search(len(rest), func(i int) bool { return countOf(sets, rest[i]) < count })
			}
			faces, weights = append(faces, rest[0]), append(weights, f.env.Meter.Times(c.weight, big.NewInt(int64(alike))))
			rest = rest[alike:]
		}
	}
	return faces, weights
}

func byFace(s pool.Set, face int64) int { return cmp.Compare(s.Face, face) }

func countOf(sets []pool.Set, face int64) int64 {
	if i, found := slices.BinarySearchFunc(sets, face, byFace); found {
		return sets[i].Count
	}
	return 0
}

// roll changes the state by one more roll.
func (f *fold) roll(state []int64, face int64) {
	f.env.Meter.Spend(budget.LookupCost + 8*len(state))
	if f.fromHand != nil {
		state[0] = f.grow(state[0], face)
	}
	for i, s := range f.stats {
		own := state[f.starts[i]:f.starts[i+1]]
		switch {
		case !inSlots(s) || s.Cap != lower.NoCap && own[0] == s.Cap:
		case s.Kind == lower.Streaks:
			f.rollStreaks(&own[0], &own[1], face)
		default: // a sum that may overflow is read from the hand
			if s.Kind.Step(s.Node, s.ArgValue(), own, plan.Set{Face: face, Count: 1}); own[0] >= s.Cap {
				clear(own)
				own[0] = s.Cap
			}
		}
	}
}

// rollStreaks updates the hand of longest streaks, and the hand that is the present one.
func (f *fold) rollStreaks(longest, present *int64, face int64) {
	hands, streak := f.env.Hands, pool.Set{Face: face, Count: 1}
	if before := hands.Sets(*present); len(before) > 0 && before[0].Face == face {
		streak.Count += before[0].Count
	}
	sets, i := withFace(hands.Sets(*longest), face)
	sets[i].Count = max(sets[i].Count, streak.Count)
	*longest, *present = hands.ID(sets), hands.Add(0, streak)
}

// withFace returns sorted sets that include one for the face, perhaps empty, and its place.
func withFace(sets []pool.Set, face int64) ([]pool.Set, int) {
	i, found := slices.BinarySearchFunc(sets, face, byFace)
	if !found {
		sets = slices.Insert(sets, i, pool.Set{Face: face})
	}
	return sets, i
}

// grow returns the hand with one more roll, less what no statistic needs.
func (f *fold) grow(hand, face int64) int64 {
	if hand != 0 && hand == f.settled {
		return hand
	}
	if known, ok := f.grown[[2]int64{hand, face}]; ok {
		return known
	}
	f.env.Meter.Spend(5 * budget.OutcomeCost)
	f.env.Meter.Hold(48)
	sets, i := withFace(f.env.Hands.Sets(hand), face)
	sets[i].Count++
	var below, above int64
	for _, held := range sets {
		above += held.Count
	}
	for i, held := range sets {
		above -= held.Count
		atEnds := min(max(f.needs.Lowest-below, 0), held.Count) + max(f.needs.Highest-above, 0)
		sets[i].Count = min(held.Count, max(atEnds, f.needs.PerFace))
		below += held.Count
	}
	next := f.env.Hands.ID(slices.DeleteFunc(sets, func(held pool.Set) bool { return held.Count == 0 }))
	if f.settles && f.reachesCaps(next) {
		f.settled = cmp.Or(f.settled, next)
		next = f.settled
	}
	f.grown[[2]int64{hand, face}] = next
	return next
}

func (f *fold) reachesCaps(hand int64) bool {
	values := f.readHand(hand)
	for _, s := range f.stats {
		if !inSlots(s) {
			if values[0] < s.Cap {
				return false
			}
			values = values[1:]
		}
	}
	return true
}

// readHand returns the value of each statistic that is not in slots.
func (f *fold) readHand(hand int64) []int64 {
	values, known := f.read[hand]
	if f.env.Meter.Spend(budget.LookupCost); f.fromHand != nil && !known {
		f.env.Meter.Hold(64 + 8*len(f.stats))
		values = f.fromHand.ReadHand(hand)
		f.read[hand] = values
	}
	return values
}

// values appends the value of each statistic.
func (f *fold) values(values, state []int64) []int64 {
	fromHand := f.readHand(state[0])
	for i, s := range f.stats {
		if inSlots(s) {
			values = append(values, state[f.starts[i]])
		} else {
			values, fromHand = append(values, fromHand[0]), fromHand[1:]
		}
	}
	return values
}

// forgetLast clears what the next roll will replace, so that more states are equal.
func (f *fold) forgetLast(state []int64) {
	for i, s := range f.stats {
		if readsLast(s) {
			state[f.starts[i]] = 0
		}
	}
}

// extent returns the largest count or total in the state, in rolls' worth.
func (f *fold) extent(state []int64) (extent int64) {
	for _, held := range f.env.Hands.Sets(state[0]) {
		extent = max(extent, held.Count)
	}
	for i, s := range f.stats {
		switch value := state[f.starts[i]]; {
		case s.Kind.Is(plan.GivesEntry):
		case s.Kind == plan.Sum:
			worth := max(1, f.die.Highest(), -f.die.Lowest())
			extent = max(extent, value/worth, -(value / worth))
		case s.Kind == lower.Streaks:
			for _, held := range f.env.Hands.Sets(value) {
				extent = max(extent, held.Count)
			}
		default:
			extent = max(extent, value)
		}
	}
	return extent
}

// A graph is the states of a fold and the rolls between them, found as they are needed. State 0 is the one before any roll.
//
// For a loop, the first of the fold's statistics are the condition's. A state in
// which it holds is an exit, which has the values of the other statistics and is never expanded.
type graph struct {
	*model.Explorer
	fold   *fold
	loop   *lower.Source // nil if the number of rolls is fixed
	reward int64         // of every roll: 1 where the rolls are counted

	fans                 map[int64]*model.Fan // by hand, where faces are renamed
	from, next, read, at []int64
}

// The points of a graph.
const rolling, exit = 0, 1

func newGraph(f *fold, loop *lower.Source, reward int64) *graph {
	g := &graph{fold: f, loop: loop, reward: reward, fans: map[int64]*model.Fan{}}
	g.Explorer = model.NewExplorer(f.env.Meter, rolls{g}, rolling, make([]int64, f.width()))
	return g
}

func (g *graph) sorted() *markov.Chain { return markov.New(g.fold.env.Meter, g.Graph) }

func (g *graph) isExit(state int32) bool { return g.States.Point(state) == exit }

// values returns the fold's state, or what an exit yields. They are good until the next call.
func (g *graph) values(state int32) []int64 {
	g.at = g.States.Values(state, g.at[:0])
	return g.at
}

// outcomeWidth returns how many statistics are not the condition's.
func (g *graph) outcomeWidth() int {
	if g.loop == nil {
		return len(g.fold.stats)
	}
	return len(g.fold.stats) - len(g.loop.Control)
}

// rolls is a graph as a model.Model.
type rolls struct{ *graph }

func (g rolls) Widths() []int { return []int{rolling: g.fold.width(), exit: g.outcomeWidth()} }

func (g rolls) Expand(_ int, in *model.Batch, out *model.Moves) {
	m := g.fold.env.Meter
	g.from = in.State(0, g.from[:0])
	m.Spend(budget.OutcomeCost + 32*len(g.from))
	fan := g.fan(g.from)
	first := out.Branch(fan)
	for i, face := range fan.Values {
		m.Spend(budget.OutcomeCost / 3)
		g.next = append(g.next[:0], g.from...)
		if g.fold.roll(g.next, face); g.loop != nil && g.stops(g.next) {
			out.Set(first+i, exit, g.read[len(g.loop.Control):], g.reward)
		} else {
			out.Set(first+i, rolling, g.next, g.reward)
		}
	}
}

// fan returns the faces that the next roll may show.
func (g *graph) fan(state []int64) *model.Fan {
	var hand int64
	if g.fold.classes != nil {
		hand = state[0]
	}
	if g.fans[hand] == nil {
		faces, weights := g.fold.moves(hand)
		g.fold.env.Meter.Hold(160 + 64*len(faces))
		g.fans[hand] = model.NewOdds(weights, g.fold.die.Total)
		g.fans[hand].Values = faces
	}
	return g.fans[hand]
}

// stops reads the statistics of a state, and reports whether the loop ends there. If not, the state forgets its last roll.
func (g *graph) stops(state []int64) bool {
	g.read = g.fold.values(g.read[:0], state)
	for i, r := range g.loop.Control {
		g.fold.env.Slots[r.Slot] = g.read[i]
	}
	g.fold.forgetLast(state)
	return g.fold.env.Value(g.loop.Cond) != 0
}

// explore finds every state, unless one has an extent beyond the horizon. It goes
// depth first, so that a count which can grow for ever is soon found out.
func (g *graph) explore(horizon int64) (complete bool) {
	for pending := []int32{0}; len(pending) > 0; {
		state := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; g.isExit(state) {
			continue
		}
		if g.fold.extent(g.values(state)) > horizon {
			return false
		}
		known := g.Len()
		g.Expand(state)
		for found := known; found < g.Len(); found++ {
			pending = append(pending, found)
		}
	}
	return true
}
