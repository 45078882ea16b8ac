package model

import (
	"slices"

	"example.com/fluke/internal/lab/budget"
)

// An Explorer spells out a Model as a Graph, as far as it is asked to.
type Explorer struct {
	*Graph
	States *Store

	model    Model
	explored int32 // all states below this one are expanded
	stacked  int32 // all below this one have been put in waiting
	waiting  []int32
	chosen   []int32
	batch    Batch
	moves    Moves
}

// NewExplorer returns an explorer that has found only the given state, as its state 0.
func NewExplorer(m *budget.Meter, model Model, point int, values []int64) *Explorer {
	e := NewEmptyExplorer(m, model)
	e.Add(point, values)
	return e
}

// NewEmptyExplorer returns an explorer that has no states until some are added.
func NewEmptyExplorer(m *budget.Meter, model Model) *Explorer {
	return &Explorer{Graph: NewGraph(m), States: NewStore(m, model.Widths()), model: model}
}

// Add returns the number of a state, which will be explored too if it is new.
func (e *Explorer) Add(point int, values []int64) int32 {
	state := e.States.Put(point, values)
	e.Grow(state + 1)
	return state
}

// Free tells the meter that the explorer is no longer in use.
func (e *Explorer) Free() {
	e.Graph.Free()
	e.States.Free()
}

// Expand gives a state its row, unless it has one.
func (e *Explorer) Expand(state int32) {
	if !e.Expanded(state) {
		e.expand(append(e.chosen[:0], state))
	}
}

// Explore expands states, breadth first, for as long as more says so. It asks before
// each batch, and a nil one always does. It reports whether all states are expanded.
func (e *Explorer) Explore(more func() bool) (complete bool) {
	const mostBatch = 512
	for ; e.explored < e.Len(); e.explored++ {
		if e.Expanded(e.explored) {
			continue
		}
		if more != nil && !more() {
			return false
		}
		// Take the states of the same point that wait near the first, and give up the search where they are few.
		point, chosen := e.States.Point(e.explored), e.chosen[:0]
		for n := e.explored; n < e.Len() && len(chosen) < mostBatch && int(n-e.explored) < 64+8*len(chosen); n++ {
			if e.States.Point(n) == point && !e.Expanded(n) {
				chosen = append(chosen, n)
			}
		}
		e.expand(chosen)
	}
	return true
}

// Dive is Explore, but goes on from the latest states first. Those of one turn of a game then get
// neighbouring numbers, which spares every later pass over a large graph most misses of the processor's cache.
func (e *Explorer) Dive(more func() bool) (complete bool) {
	const mostBatch = 128
	for ; ; e.expand(e.chosen) {
		for ; e.stacked < e.Len(); e.stacked++ {
			if !e.Expanded(e.stacked) {
				e.waiting = append(e.waiting, e.stacked)
			}
		}
		for len(e.waiting) > 0 && e.Expanded(e.waiting[len(e.waiting)-1]) {
			e.waiting = e.waiting[:len(e.waiting)-1]
		}
		if len(e.waiting) == 0 || !more() {
			return len(e.waiting) == 0
		}
		point := e.States.Point(e.waiting[len(e.waiting)-1])
		e.chosen = e.chosen[:0]
		for i := len(e.waiting) - 1; i >= 0 && len(e.chosen) < mostBatch && len(e.waiting)-i < 64+8*len(e.chosen); i-- {
			if n := e.waiting[i]; e.States.Point(n) == point && !e.Expanded(n) {
				e.chosen = append(e.chosen, n)
			}
		}
		slices.Reverse(e.chosen)
	}
}

func (e *Explorer) expand(states []int32) {
	e.chosen = states
	e.States.Load(&e.batch, states)
	e.States.Expand(e.model, e.States.Point(states[0]), &e.batch, &e.moves)
	e.Grow(e.States.Len())
	to, rewards := e.moves.To, e.moves.Rewards
	e.meter.Spend(len(to)+4*len(e.moves.Fans), edgeCost)
	for i, fan := range e.moves.Fans {
		e.SetRow(states[i], fan, to[:fan.Count], rewards[:fan.Count])
		to, rewards = to[fan.Count:], rewards[fan.Count:]
	}
}
