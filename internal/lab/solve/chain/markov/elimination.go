package markov

import (
	"container/heap"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
)

// An elimination is an order in which to take the states out of a component, with the moves that
// this creates: a move into a state that is gone is sent on to where that state led. It is the
// pattern of a sparse LU factorization, which is worked out once and then filled with numbers.
type elimination struct {
	order  []int32
	before [][]int32 // by state, the states that go earlier and that it moves to by then, in their order
	after  [][]int32 // by state, the states that it moves to when it goes

	work    int // the multiplications of one factorization
	changes int // the lengths of before, added up
}

// eliminate plans the elimination of states that have the given successors. Each turn takes the state
// that creates the fewest moves (Markowitz's rule). It returns nil if the work would be over the limit.
func eliminate(m *dist.Meter, successors [][]int32, limit int) *elimination {
	n := len(successors)
	e := &elimination{before: make([][]int32, n), after: make([][]int32, n)}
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
		m.Spend(len(targets)+4, 2*edgeCost)
		link(int32(from), targets)
	}

	held := 0
	defer func() { m.Free(held) }()
	cost := func(state int32) int64 { return int64(entering[state]) * int64(len(e.after[state])) }
	queue, gone := make(rankedStates, n), make([]bool, n)
	for state := range int32(n) {
		queue[state] = ranked{cost(state), state, state}
	}
	heap.Init(&queue)
	for len(queue) > 0 {
		pivot := queue[0].state
		if now := cost(pivot); now > queue[0].rank { // ranks are brought up to date only here
			queue[0].rank = now
			heap.Fix(&queue, 0)
			continue
		}
		heap.Pop(&queue)
		gone[pivot], e.order = true, append(e.order, pivot)
		work := (entering[pivot] + 1) * (len(e.after[pivot]) + 1)
		if e.work += work; e.work > limit {
			return nil
		}
		m.Spend(dist.OutcomeCost + 4*work)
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
