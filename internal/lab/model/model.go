// Package model is the one description of a game that every solver reads.
//
// A game is in a state: a point, which is a place in its rules, and a whole number for each field of that
// point. From a state there are moves, each with a next state and a reward. Chance picks among them, or a player
// does. A Model gives the moves; package compile makes one from a program, and a Model may wrap another.
//
// Take a turn of Pig, with the points "roll" and "choose", each with the one field total:
//
//	(roll, 4)    chance  1/6 each   (end)  (choose, 6)  (choose, 7) … (choose, 10)
//	(choose, 6)  max     hold, roll (end) with reward 6, (roll, 6)
//
// Three things make millions of such states cheap. A Model is asked about a Batch of states of one point, so
// that it can work on columns, as a database does. A Store packs each state into one word, and gives it a number.
// A Graph keeps only those numbers, four bytes a move: all the "roll" states above share one Fan, which has their odds.
//
// An Explorer joins the three, and Components sorts the graph so that it can be solved one cycle at a time.
package model

import (
	"math/big"

	"example.com/fluke/internal/lab/exact/dist"
)

// A Model gives the moves of a game. It need not be safe for several goroutines.
// Faults and the end of the budget unwind through budget.Must.
type Model interface {
	// Widths returns how many fields each point has.
	Widths() []int

	// Expand adds the moves of the states in a batch to out, in their order.
	// It may stop after any but must do the first, and it should stop once out is Full.
	Expand(point int, in *Batch, out *Moves)
}

// A Kind says who picks the move out of a state.
type Kind uint8

// The kinds of state.
const (
	Chance Kind = iota
	Max         // the player, who wants the sum of the rewards to be high
	Min         // the opponent
)

// Sign is 1 for the player and -1 for the opponent.
func (k Kind) Sign() float64 {
	if k == Min {
		return -1
	}
	return 1
}

// A Fan is the ways in which a state branches, apart from where they lead. States share fans, which never change.
type Fan struct {
	Kind   Kind
	Count  int     // of moves
	Values []int64 // what the Model rolls or chooses in each, move after move; it may be nil

	// Only Chance has these.
	Weights []*big.Int // positive
	Total   *big.Int   // their sum
	Chances []float64  // each weight over Total, within three roundings
}

// NewOdds returns the Fan of Chance that has the weights, and keeps them.
func NewOdds(weights []*big.Int, total *big.Int) *Fan {
	fan := &Fan{Count: len(weights), Weights: weights, Total: total, Chances: make([]float64, len(weights))}
	for i, weight := range weights {
		fan.Chances[i] = Ratio(weight, total)
	}
	return fan
}

// Ratio returns a/b as a float, within three roundings, however long the numbers are.
func Ratio(a, b *big.Int) float64 {
	if a.IsUint64() && b.IsUint64() {
		return float64(a.Uint64()) / float64(b.Uint64())
	}
	var x, y big.Float
	ratio, _ := x.Quo(x.SetPrec(64).SetInt(a), y.SetPrec(64).SetInt(b)).Float64()
	return ratio
}

// The fans of a state with one move, and of one at which the game is over.
var (
	Certain   = NewOdds([]*big.Int{dist.One}, dist.One)
	Absorbing = NewOdds(nil, dist.One)
)

// At returns the Values of one move.
func (f *Fan) At(move int) []int64 {
	width := len(f.Values) / f.Count
	return f.Values[move*width:][:width]
}

// A Batch is some states of one point, by field.
type Batch struct {
	Len    int
	Fields []Column
}

// A Column has a value for each state of a batch, or just one that holds for them all.
type Column []int64

// At returns the value for state i.
func (c Column) At(i int) int64 { return c[min(i, len(c)-1)] }

// Only makes b the batch of one state, and returns it. It keeps values.
func (b *Batch) Only(values []int64) *Batch {
	b.Len, b.Fields = 1, b.Fields[:0]
	for i := range values {
		b.Fields = append(b.Fields, values[i:i+1:i+1])
	}
	return b
}

// Skip drops the first n states.
func (b *Batch) Skip(n int) {
	for i, field := range b.Fields {
		if len(field) > 1 {
			b.Fields[i] = field[n:]
		}
	}
	b.Len -= n
}

// State appends the fields of state i to values.
func (b *Batch) State(i int, values []int64) []int64 {
	for _, field := range b.Fields {
		values = append(values, field.At(i))
	}
	return values
}

// Moves are those of a batch, state after state. The zero value is ready for Store.Expand.
type Moves struct {
	Fans    []*Fan  // by state, as far as the Model went
	To      []int32 // by move: the number of the next state
	Rewards []int64 // by move

	store *Store
	keys  []uint64 // by move, until they are numbered
}

// Branch starts the moves of the next state of the batch, and returns the place of the first. Each must then be Set.
func (m *Moves) Branch(fan *Fan) (first int) {
	first = len(m.keys)
	m.Fans, m.keys, m.Rewards = append(m.Fans, fan), Resize(m.keys, first+fan.Count), Resize(m.Rewards, first+fan.Count)
	return first
}

// Full reports whether more moves would no longer fit the processor's cache.
func (m *Moves) Full() bool { return len(m.keys) >= 1<<13 }

// Set says where the move at a place leads, and what it earns.
func (m *Moves) Set(place, point int, values []int64, reward int64) {
	m.keys[place], m.Rewards[place] = m.store.pack(point, values, m.keys), reward
}

// SetAll is Set for each state of a batch, whose move is at its own place plus an offset.
func (m *Moves) SetAll(places Column, offset, point int, to *Batch, rewards Column) {
	s := m.store
	s.packed = Resize(s.packed, to.Len)
	if !s.tables[point].keys(to, uint64(point)<<s.shift, s.packed) {
		var room [16]int64
		for i := range to.Len {
			m.Set(offset+int(places[i]), point, to.State(i, room[:0]), rewards.At(i))
		}
		return
	}
	keys, earned := m.keys[offset:], m.Rewards[offset:]
	for i, key := range s.packed {
		keys[places[i]], earned[places[i]] = key, rewards.At(i)
	}
}

// Resize returns a list of n items that starts as the given one does. The rest may be anything.
func Resize[S ~[]T, T any](list S, n int) S {
	if n > cap(list) {
		list = dist.Grow(list, max(n, 2*cap(list))-len(list))
	}
	return list[:n]
}
