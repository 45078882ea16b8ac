package best

import (
	"cmp"
	"slices"

	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// These methods tell the adviser about the start of a game. The explorer's graph need not be whole.

// likeliest returns at most n situations at p: of those that are found first, the ones to which the likeliest paths lead.
func (e *explorer) likeliest(p *compile.Point, n int) (situations [][]int64) {
	chances := make([]float64, len(e.places))
	chances[decision.Start] = 1
	for node := int32(decision.Start); node < e.graph.Nodes(); node++ {
		if site, _ := e.situationOf(node); site.point == p {
			continue
		}
		to, _ := e.graph.From(node)
		for i, next := range to {
			chance := chances[node]
			if e.graph.Kind(node) == decision.Chance {
				chance *= e.graph.Chances(node)[i]
			}
			chances[next] = max(chances[next], chance)
		}
	}
	nodes := slices.Clone(e.sites[p.Index].nodes)
	slices.SortStableFunc(nodes, func(a, b int32) int { return cmp.Compare(chances[b], chances[a]) })
	for _, node := range nodes[:min(n, len(nodes))] {
		_, live := e.situationOf(node)
		situations = append(situations, live)
	}
	return situations
}

// gainsUpTo looks at all paths from the start until they first come to a situation at p. It
// reports whether they all gain the same, and if so the sum, and whether there is no other path.
func (e *explorer) gainsUpTo(p *compile.Point) (sum int64, same, always bool) {
	const unseen, steady, varying = 0, 1, 2
	targets := e.sites[p.Index].nodes
	if len(targets) == 0 {
		return 0, false, false
	}
	states, sums := make([]uint8, len(e.places)), make([]int64, len(e.places))
	states[decision.Start], always = steady, true
	for queue := []int32{decision.Start}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if n == targets[0] {
			continue
		}
		if n == decision.End || n >= e.graph.Nodes() {
			always = false
			continue
		}
		to, rewards := e.graph.From(n)
		for i, next := range to {
			state := states[n]
			if states[next] != unseen && sums[next] != sums[n]+rewards[i] {
				state = varying
			}
			if state > states[next] {
				states[next], sums[next], queue = state, sums[n]+rewards[i], append(queue, next)
			}
		}
	}
	return sums[targets[0]], len(targets) == 1 && states[targets[0]] == steady, len(targets) == 1 && always
}
