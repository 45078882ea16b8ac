package decision

import (
	"math"
	"slices"
)

// markBest marks the edges that the bounds cannot show to be worse than another.
func (s *Solution) markBest() {
	g := s.graph
	s.best = make([]bool, g.Edges())
	for n := int32(Start); n < g.Nodes(); n++ {
		if !s.Playable(n) {
			continue
		}
		for e := g.first[n]; e < g.first[n+1]; e++ {
			if g.kinds[n] == Chance {
				s.best[e] = s.Playable(g.to[e])
				continue
			}
			to, reward := g.to[e], float64(g.rewards[e])
			behind := g.kinds[n].Sign() * (s.values[n] - (reward + s.values[to]))
			doubt := s.bounds[n] + s.bounds[to] + Rounding(2, math.Abs(reward)+math.Abs(s.values[to]))
			s.best[e] = s.Playable(to) && !(behind > doubt)
		}
	}
}

// breakTies picks the first best edge of each node, and another only where the game would never end.
func (s *Solution) breakTies() {
	g := s.graph
	s.picks = make(policy, g.Nodes())
	for n := range g.Nodes() {
		s.picks[n] = g.first[n] + int32(slices.Index(s.Best(n), true))
	}
	if s.inbound == nil {
		return
	}

	// Search back from End along the picks. When that gets no further, one node must
	// switch to a best edge with a way out: if possible a node on a cycle, not one that leads to it.
	onCycle, picked := make([]bool, g.Nodes()), s.picks.edges(g)
	g.components(g.nodesWhere(s.Playable), picked, func(nodes []int32) {
		for _, n := range nodes {
			onCycle[n] = g.cyclic(nodes)
		}
	})
	ends, queue := make([]bool, g.Nodes()), []int32{End}
	var switches [2][]int32 // nodes that can switch: those on a cycle, and the others
	ends[End] = true
	for {
		for ; len(queue) > 0; queue = queue[1:] {
			for _, e := range s.inbound.into(queue[0]) {
				switch {
				case ends[e.from] || !s.best[e.edge]:
				case picked(e.from, e.edge):
					ends[e.from], queue = true, append(queue, e.from)
				case onCycle[e.from]:
					switches[0] = append(switches[0], e.from)
				default:
					switches[1] = append(switches[1], e.from)
				}
			}
		}
		waiting := &switches[0]
		if len(*waiting) == 0 {
			waiting = &switches[1]
		}
		if len(*waiting) == 0 {
			return
		}
		n := (*waiting)[0]
		if *waiting = (*waiting)[1:]; !ends[n] {
			e := g.first[n]
			for !s.best[e] || !ends[g.to[e]] {
				e++
			}
			s.picks[n], ends[n], queue = e, true, append(queue, n)
		}
	}
}
