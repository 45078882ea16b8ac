package secret

import (
	"encoding/binary"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best"
	"example.com/fluke/internal/lab/solve/nash"
)

// A world is the game as someone who sees everything would spell it out.
type world struct {
	*watched
	*best.Solver
	*best.Listing
	found int64 // situations, so far

	roles   []role  // by point
	shown   []int32 // by state: the signal of a look
	signals []signal

	settled map[int32][]arrival
	chances map[[2]weight]*big.Rat // by a weight and a total, as few of those differ
}

// A role says what a point is to the sides.
type role uint8

const (
	unseen   role = iota // chance, or nothing at all
	looking              // a side sees something
	choosing             // a side chooses
	over                 // nobody will see or choose anything more
)

// A signal is one thing that can be seen.
type signal struct {
	*look
	entries []int64
}

// see returns what is seen of some entries, which it takes over, and appends a key for that.
func (l *look) see(entries []int64, key []byte) ([]int64, []byte) {
	if !l.ordered {
		slices.Sort(entries)
	}
	seen := entries[:0]
	for _, entry := range entries {
		if earlier := int64(len(seen)) - l.copies; l.copies == 0 || earlier < 0 || seen[earlier] != entry {
			seen, key = append(seen, entry), binary.AppendVarint(key, entry)
		}
	}
	return seen, key
}

func (w *world) role(state int32) role { return w.roles[w.States.Point(state)] }

// findRoles fills in the roles and the signals, once all states are known.
func (w *world) findRoles() {
	points := w.Program.Points
	w.roles = slices.Repeat([]role{over}, len(points))
	for changed := true; changed; {
		changed = false
		for i, p := range slices.Backward(points) {
			was := w.roles[i]
			switch {
			case p.Kind == compile.Choice && p.Choose.Look:
				w.roles[i] = looking
			case p.Kind == compile.Choice:
				w.roles[i] = choosing
			case slices.ContainsFunc(p.Next, func(next *compile.Point) bool { return w.roles[next.Index] != over }):
				w.roles[i] = unseen
			}
			changed = changed || w.roles[i] != was
		}
	}

	w.Meter.Hold(4 * int(w.Len()))
	w.shown, w.settled, w.chances = make([]int32, w.Len()), map[int32][]arrival{}, map[[2]weight]*big.Rat{{{short: 1}, {short: 1}}: certain}
	frame, values, byPool := w.Program.NewFrame(), []int64(nil), map[[2]int64]int32{}
	for state := range w.Len() {
		if w.role(state) != looking {
			continue
		}
		p := w.Point(state)
		values = w.States.Values(state, values[:0])
		p.Load(frame, values)
		_, pool := w.Machine.Offer(p, frame)
		number, found := byPool[[2]int64{int64(p.Index), pool}]
		if !found {
			number = w.addSignal(w.looks[p.Choose.Index], slices.Clone(w.Pools.Entries(pool)))
			byPool[[2]int64{int64(p.Index), pool}] = number
		}
		w.Meter.Spend(2 * budget.LookupCost)
		w.shown[state] = number
	}
}

func (w *world) addSignal(l *look, entries []int64) int32 {
	entries, key := l.see(entries, nil)
	number, found := l.signals[string(key)]
	if !found {
		w.Meter.Hold(200 + 10*len(entries))
		number = int32(len(w.signals))
		l.signals[string(key)], w.signals = number, append(w.signals, signal{l, entries})
	}
	return number
}

// move returns where an edge leads, and the sum of what it gains and what was gained before.
func (w *world) move(row model.Row, edge int, before int64) (next int32, gain int64) {
	return row.To[edge], w.sum(before, row.Reward(edge))
}

func (w *world) sum(a, b int64) int64 {
	n, fits := plan.Add.Apply(a, b)
	if !fits {
		budget.Must(plan.Overflow(w.Goal().Span))
	}
	return n
}

// An arrival is one way to come to a state.
type arrival struct {
	state  int32
	gain   int64
	chance *big.Rat
}

var certain = big.NewRat(1, 1)

// settle returns the first states from an unseen one on at which something is seen or chosen, or the game is over.
//
// A state that is under way stands for itself among the arrivals of later ones, and is divided out when it comes back.
func (w *world) settle(state int32) []arrival {
	type end struct {
		state int32
		gain  int64
	}
	ways, found := w.settled[state]
	if found && !slices.ContainsFunc(ways, func(a arrival) bool { return w.settled[a.state] != nil }) {
		return ways
	}
	if !found {
		ways = w.branches(state)
		if len(ways) > 0 && !slices.ContainsFunc(ways, func(a arrival) bool { return w.role(a.state) == unseen }) {
			return ways // most are so, and cost less to find again than to keep
		}
	}
	w.settled[state] = nil
	var joined []arrival
	places, leaves := map[end]int{}, certain
	for _, way := range ways {
		onward := []arrival{{way.state, 0, certain}}
		if later, started := w.settled[way.state]; w.role(way.state) == unseen && (!started || later != nil) {
			onward = w.settle(way.state)
		}
		for _, a := range onward {
			a.gain, a.chance = w.sum(way.gain, a.gain), w.times(way.chance, a.chance)
			switch place, known := places[end{a.state, a.gain}]; {
			case a.state == state && a.gain != 0:
				budget.Must(errHiddenCount)
			case a.state == state:
				leaves = new(big.Rat).Sub(leaves, a.chance)
			case known:
				joined[place].chance = new(big.Rat).Add(joined[place].chance, a.chance)
			default:
				places[end{a.state, a.gain}], joined = len(joined), append(joined, a)
			}
		}
	}
	if joined == nil {
		budget.Must(w.neverEnds(state))
	}
	for i := 0; i < len(joined) && leaves != certain; i++ {
		joined[i].chance = new(big.Rat).Quo(joined[i].chance, leaves)
	}
	w.Meter.Hold(64 + 120*len(joined))
	w.settled[state] = joined
	return joined
}

// branches returns the edges out of a state of chance.
func (w *world) branches(state int32) []arrival {
	row := w.Row(state)
	ways := make([]arrival, len(row.To))
	for edge, next := range row.To {
		ratio := [2]weight{weightOf(row.Weights[edge]), weightOf(row.Total)}
		chance := w.chances[ratio]
		if chance == nil {
			w.Meter.Hold(160)
			chance = new(big.Rat).SetFrac(row.Weights[edge], row.Total)
			w.chances[ratio] = chance
		}
		ways[edge] = arrival{next, row.Reward(edge), chance}
	}
	return ways
}

func (w *world) times(a, b *big.Rat) *big.Rat {
	switch certain {
	case a:
		return b
	case b:
		return a
	}
	product := new(big.Rat).Mul(a, b)
	w.Meter.Spend(nash.Cost(product))
	return product
}

// A trie numbers the sequences of signals, or with other roots what follows those.
type trie struct {
	next  map[[2]int32]int32 // by a node and a signal
	steps [][2]int32         // the same for each node; -1 for a root
}

func newTrie() *trie { return &trie{next: map[[2]int32]int32{}} }

func (t *trie) root() int32 {
	t.steps = dist.Push(t.steps, [2]int32{-1, -1})
	return int32(len(t.steps) - 1)
}

// extend returns the node that follows one with a signal, which it adds if need be.
func (t *trie) extend(m *budget.Meter, node, signal int32) int32 {
	step := [2]int32{node, signal}
	next, found := t.next[step]
	if !found {
		m.Hold(40)
		next = int32(len(t.steps))
		t.next[step], t.steps = next, dist.Push(t.steps, step)
	}
	return next
}

// path returns the signals from a root up to a node.
func (t *trie) path(node int32) (signals []int32) {
	for step := t.steps[node]; step[0] >= 0; step = t.steps[step[0]] {
		signals = append(signals, step[1])
	}
	slices.Reverse(signals)
	return signals
}
