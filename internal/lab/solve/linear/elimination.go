// Package linear solves the equations of states that lead to each other, by sparse Gaussian elimination.
//
// Two players take turns to throw for a six. With a and b the chances that the first wins, by who is to throw,
//
//	6a = 1 + 5b
//	6b = 5a
//
// Taking out b sends the move from a to b on to where b led, which is back to a. That leaves 36a = 6 + 25a, so a is 6/11.
// Plan chooses the order in which states go, from the moves alone. The same plan is then filled with floats (Factor),
// or with numbers modulo several primes, which gives exact fractions (System). Either can be solved both ways:
// for the Values of the states, as here, and for the Visits that are made to them.
package linear

import (
	"container/heap"
	"slices"
	"sort"

	"example.com/fluke/internal/lab/budget"
)

// An Elimination is an order in which to take the states out of a component, with the moves that
// this creates: a move into a state that is gone is sent on to where that state led. It is the
// pattern of a sparse LU factorization, which is worked out once and then filled with numbers.
type Elimination struct {
	order  []int32
	before [][]int32 // by state, the states that go earlier and that it moves to by then, in their order
	after  [][]int32 // by state, the states that it moves to when it goes

	Work    int // the multiplications of one factorization
	changes int // the lengths of before, added up
}

// Plan plans the elimination of states that have the given successors. Each turn takes the state
// that creates the fewest moves (Markowitz's rule). It returns nil if the work would be over the limit.
func Plan(m *budget.Meter, successors [][]int32, limit int) *Elimination {
	n := len(successors)
	e := &Elimination{before: make([][]int32, n), after: make([][]int32, n)}
	sources, entering := make([][]int32, n), make([]int, n)
	seen, stamp := make([]int, n), 0
	link := func(from int32, targets []int32) {
		stamp++
		seen[from] = stamp
		for _, to := range e.after[from] {
			seen[to] = stamp
		}
		for _, to := range targets {
			if seen[to] != stamp {
				seen[to], e.after[from], sources[to] = stamp, append(e.after[from], to), append(sources[to], from)
				entering[to]++
			}
		}
	}
	for from, targets := range successors {
		m.Spend(len(targets)+4, 24)
		link(int32(from), targets)
	}

	held := 0
	defer func() { m.Free(held) }()
	rank := func(state int32) int { return min(entering[state]*len(e.after[state]), 1<<31-1)<<32 | int(state) }
	queue, gone := pivots{make([]int, n)}, make([]bool, n)
	for state := range int32(n) {
		queue.IntSlice[state] = rank(state)
	}
	heap.Init(&queue)
	for queue.Len() > 0 {
		pivot := int32(queue.IntSlice[0])
		if now := rank(pivot); now > queue.IntSlice[0] { // ranks are brought up to date only here
			queue.IntSlice[0] = now
			heap.Fix(&queue, 0)
			continue
		}
		heap.Pop(&queue)
		gone[pivot], e.order = true, append(e.order, pivot)
		work := (entering[pivot] + 1) * (len(e.after[pivot]) + 1)
		if e.Work += work; e.Work > limit {
			return nil
		}
		m.Spend(budget.OutcomeCost + 4*work)
		bytes := 128 + 24*(entering[pivot]+len(e.after[pivot])) // with the numbers that will fill the pattern
		held += bytes
		m.Hold(bytes)
		for _, to := range e.after[pivot] {
			entering[to]--
		}
		for _, from := range sources[pivot] {
			if !gone[from] {
				i := slices.Index(e.after[from], pivot)
				e.after[from], e.before[from] = slices.Delete(e.after[from], i, i+1), append(e.before[from], pivot)
				e.changes++
				m.Spend(len(e.after[from]))
				link(from, e.after[pivot])
			}
		}
	}
	return e
}

// pivots is a heap that only shrinks. Each item has the moves that a state would create, and in its low half the state.
type pivots struct{ sort.IntSlice }

func (*pivots) Push(any) { panic("linear: a state is added to a plan") }

func (p *pivots) Pop() any {
	p.IntSlice = p.IntSlice[:p.Len()-1]
	return nil
}

// shaped returns zeros in the shape of a pattern.
func shaped[T any](pattern [][]int32) [][]T {
	size := 0
	for _, row := range pattern {
		size += len(row)
	}
	all, rows := make([]T, size), make([][]T, len(pattern))
	for i, row := range pattern {
		rows[i], all = all[:len(row)], all[len(row):]
	}
	return rows
}
