package secret

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best"
	"example.com/fluke/internal/lab/solve/nash"
)

// A duel is a game of two choosers, cut into subgames. A subgame starts in a state that both
// sides know that they are in, and lasts until they are in such a state again.
type duel struct {
	*world
	subgames  []*subgame
	subgameAt map[int32]int32 // by the state in which it starts

	// What a side has seen since the start of a subgame is a node of memories. Each subgame has a root, which both sides start from.
	memories *trie
	places   map[int32]place // by the memory of the side that chooses there
	products map[[2]*big.Rat]*odds
	sizes    map[string]float64 // for leastLeaves; 0 while one is under way
}

// A place is an information set of a subgame.
type place struct{ subgame, set int32 }

// A subgame is a finite game, in each of whose cells another subgame follows.
type subgame struct {
	nash.Game
	start, memory int32
	sets          []infoSet
	leaves        []leaf  // by cell
	next          []int32 // the subgames that can follow

	solvedSubgame
}

// An infoSet is what a subgame knows of an information set besides its sequences.
type infoSet struct {
	states []int32 // that its side may be in
	memory int32
	gain   int64 // since the start of the subgame, which its side knows
}

type leaf struct {
	odds *odds
	gain int64
	next int32
}

// The odds of something are its chance, both ways.
type odds struct {
	exact *big.Rat
	float float64
}

// A history is one way through the start of a subgame.
type history struct {
	state            int32
	steps            int32
	memory, sequence [2]int32 // by side
	odds             *odds
	gain             int64
}

// About what a cell and a sequence take. Package nash counts its own memory.
const leafBytes, sequenceBytes = 70, 80

// solveDuel finds all subgames, of which the first starts the game, and solves them.
func solveDuel(w *world) (*duel, best.Amount) {
	d := &duel{
		world: w, subgameAt: map[int32]int32{}, memories: newTrie(),
		places: map[int32]place{}, products: map[[2]*big.Rat]*odds{}, sizes: map[string]float64{},
	}
	d.subgameFrom(0)
	for i := 0; i < len(d.subgames); i++ { //nolint:intrange // each subgame adds those that follow it
		s := d.subgames[i]
		start := history{state: s.start, memory: [2]int32{s.memory, s.memory}, sequence: [2]int32{nash.Player, nash.Opponent}, odds: d.product(certain, certain)}
		if d.role(s.start) != over {
			d.walk(int32(i), []history{start}, 0)
		} else {
			for _, a := range d.branches(s.start) {
				d.end(s, d.after(start, a))
			}
		}
		slices.Sort(s.next)
		s.next = slices.Clone(slices.Compact(s.next))
	}
	d.solve()
	s := d.subgames[0]
	return d, best.Amount{Value: s.value, Bound: max(-s.sure[nash.Player], s.sure[nash.Opponent]), Exact: s.exactValue}
}

// after returns a history after a move of chance.
func (d *duel) after(h history, a arrival) history {
	h.state, h.gain, h.odds = a.state, d.sum(h.gain, a.gain), d.product(h.odds.exact, a.chance)
	return h
}

func (d *duel) subgameFrom(state int32) int32 {
	i, found := d.subgameAt[state]
	if !found {
		d.Meter.Hold(600)
		i = int32(len(d.subgames))
		d.subgameAt[state], d.subgames = i, append(d.subgames, &subgame{start: state, memory: d.memories.root()})
	}
	return i
}

// walk takes histories in which both sides have seen the same things in common, up to the
// next thing that both see, and goes on with each of those. The depth is how many such things there have been.
func (d *duel) walk(index int32, histories []history, depth int) {
	const historyBytes = 80
	s := d.subgames[index]
	var shown []history
	for i := 0; i < len(histories); i++ {
		h := histories[i]
		d.Meter.Spend(2 * budget.LookupCost)
		d.Meter.Hold(historyBytes)
		if h.steps++; h.steps > d.Len() {
			budget.Must(errEndlessTree)
		}
		switch d.role(h.state) {
		case over:
			d.end(s, h)
		case unseen:
			for _, a := range d.settle(h.state) {
				histories = append(histories, d.after(h, a))
			}
		case choosing:
			histories = d.choose(index, h, histories)
		case looking:
			if d.signals[d.shown[h.state]].by == plan.BothSides {
				shown = append(shown, h)
			} else {
				histories = append(histories, d.see(h))
			}
		}
	}
	defer d.Meter.Free(historyBytes * len(histories))

	slices.SortFunc(shown, func(a, b history) int { return cmp.Or(int(d.shown[a.state]-d.shown[b.state]), int(a.state-b.state)) })
	for len(shown) > 0 {
		signal, n := d.shown[shown[0].state], 0
		var states []int32
		for ; n < len(shown) && d.shown[shown[n].state] == signal; n++ {
			states = append(states, d.Next(shown[n].state)[0])
		}
		slices.Sort(states)
		group, states := shown[:n:n], slices.Compact(states)
		shown = shown[n:]
		if len(states) == 1 {
			d.startAfresh(s, group, signal)
			continue
		}
		if depth == 1 { // a subgame that goes so far may be vast
			bytes := int(min(leafBytes*d.leastLeaves(states), 1<<50))
			d.Meter.Hold(bytes)
			d.Meter.Free(bytes)
		}
		for i, h := range group {
			group[i] = d.see(h)
		}
		d.walk(index, group, depth+1)
	}
}

// leastLeaves returns about how many cells follow a walk that starts in some states, if each has just one history.
// It takes each set of states only once, so it sees quickly that a subgame is too large or has no end.
func (d *duel) leastLeaves(states []int32) float64 {
	key := fmt.Sprint(states)
	if size, found := d.sizes[key]; found && size == 0 {
		budget.Must(errEndlessTree)
	} else if found {
		return size
	}
	d.Meter.Hold(100 + len(key))
	d.sizes[key] = 0
	size, visited, groups := 1.0, map[int32]bool{}, map[int32][]int32{}
	for queue := slices.Clone(states); len(queue) > 0; queue = queue[1:] {
		d.Meter.Spend(4 * budget.LookupCost)
		switch state := queue[0]; {
		case d.role(state) == over:
			size++
		case visited[state]:
		case d.role(state) == looking && d.signals[d.shown[state]].by == plan.BothSides:
			visited[state], groups[d.shown[state]] = true, append(groups[d.shown[state]], d.Next(state)[0])
		default:
			visited[state], queue = true, append(queue, d.Next(state)...)
		}
	}
	for _, signal := range slices.Sorted(maps.Keys(groups)) {
		if next := slices.Compact(slices.Sorted(slices.Values(groups[signal]))); len(next) > 1 {
			size += d.leastLeaves(next)
		} else {
			size += float64(len(groups[signal]))
		}
	}
	d.sizes[key] = size
	return size
}

// see returns a history after its look.
func (d *duel) see(h history) history {
	signal := d.shown[h.state]
	for side, memory := range h.memory {
		if d.signals[signal].by&(1<<side) != 0 {
			h.memory[side] = d.memories.extend(d.Meter, memory, signal)
		}
	}
	h.state, h.gain = d.move(d.Row(h.state), 0, h.gain)
	return h
}

// choose appends what follows a history for each option of its choice.
func (d *duel) choose(index int32, h history, histories []history) []history {
	s, side, row := d.subgames[index], int(plan.OneIf(d.Point(h.state).Choose.Opponent)), d.Row(h.state)
	at, found := d.places[h.memory[side]]
	if !found {
		d.Meter.Hold(100 + sequenceBytes*len(row.To))
		d.found++
		at = place{index, int32(s.AddSet(side, h.sequence[side], len(row.To)))}
		d.places[h.memory[side]], s.sets = at, dist.Push(s.sets, infoSet{memory: h.memory[side], gain: h.gain})
	}
	s.sets[at.set].states = append(s.sets[at.set].states, h.state)
	for edge := range row.To {
		next := h
		next.state, next.gain = d.move(row, edge, h.gain)
		next.sequence[side] = s.Sets[at.set].First + int32(edge)
		histories = append(histories, next)
	}
	return histories
}

// startAfresh ends the histories whose look leaves both sides sure of the state. They need remember nothing before it.
func (d *duel) startAfresh(s *subgame, group []history, signal int32) {
	for _, h := range group {
		h.state, h.gain = d.move(d.Row(h.state), 0, h.gain)
		next := d.end(s, h)
		for side := 0; side < len(h.memory) && d.role(h.state) != over; side++ {
			d.memories.next[[2]int32{h.memory[side], signal}] = next.memory
		}
	}
}

// end makes a cell of a history, and returns the subgame that follows.
func (d *duel) end(s *subgame, h history) *subgame {
	d.Meter.Hold(leafBytes)
	next := d.subgameFrom(h.state)
	s.Cells, s.leaves = dist.Push(s.Cells, h.sequence), dist.Push(s.leaves, leaf{h.odds, h.gain, next})
	if len(s.next) == 0 || s.next[len(s.next)-1] != next {
		s.next = append(s.next, next)
	}
	return d.subgames[next]
}

// product returns the odds of two things together. The same two often come again.
func (d *duel) product(a, b *big.Rat) *odds {
	known := d.products[[2]*big.Rat{a, b}]
	if known == nil {
		d.Meter.Hold(200)
		known = &odds{exact: d.times(a, b)}
		known.float, _ = known.exact.Float64()
		d.products[[2]*big.Rat{a, b}] = known
	}
	return known
}

// remember implements solved. A memory has the player's node in its high half, and the opponent's in its low half.
func (d *duel) remember(memory int64, signal int32) int64 {
	nodes := [2]int32{int32(memory >> 32), int32(memory)}
	for side, node := range nodes {
		if d.signals[signal].by&(1<<side) != 0 {
			nodes[side] = d.memories.next[[2]int32{node, signal}] // there is none once nobody chooses again
		}
	}
	return int64(nodes[0])<<32 | int64(nodes[1])
}

// knowledge implements solved.
func (d *duel) knowledge(memory int64, side plan.Sides) int32 {
	if side == plan.Player {
		return int32(memory >> 32)
	}
	return int32(memory)
}
