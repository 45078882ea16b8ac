package markov

import (
	"container/heap"
	"math/big"

	"example.com/fluke/internal/lab/exact/dist"
)

// Flow pushes weight through the chain, which need not be finite, until all but 2^-Depth of it is absorbed.
// It returns the weight of each state, out of total, of which only the absorbing ones count. Weights are rounded down, never up.
//
// It takes the states of least progress first. If no move lowers that, most are visited once.
// It reports false if it meets a state that only leads back to itself.
func (g *Graph) Flow(progress func(state int) int64) (weights []big.Int, total *big.Int, ok bool) {
	m := g.meter
	total = new(big.Int).Lsh(dist.One, m.Precision())
	enough, left := new(big.Int).Rsh(total, uint(m.Depth)), new(big.Int).Set(total)
	weights = make([]big.Int, 1)
	weights[0].Set(total)
	waiting := &rankedStates{{}}
	var moving, share, rest, scratch, whole big.Int
	for turn := int32(0); waiting.Len() > 0 && left.Cmp(enough) > 0; turn++ {
		state := heap.Pop(waiting).(ranked).state
		moving.Set(&weights[state])
		left.Sub(left, &moving)
		if weights[state].SetUint64(0); moving.BitLen() <= dist.NegligibleBits {
			continue
		}
		g.Expand(int(state))
		weights = append(weights, make([]big.Int, g.Len()-len(weights))...)
		r := g.rows[state]
		if len(r.edges) == 1 && r.edges[0].to == state {
			return nil, nil, false
		}
		m.Spend(len(r.edges), dist.OutcomeCost+4*dist.Words(total))
		for _, e := range r.edges {
			if share.QuoRem(share.Mul(&moving, g.whole(e.weight, &scratch)), g.whole(r.total, &whole), &rest); share.Sign() == 0 {
				continue
			}
			if !g.Absorbs(int(e.to)) {
				if left.Add(left, &share); weights[e.to].Sign() == 0 {
					heap.Push(waiting, ranked{progress(int(e.to)), turn, e.to})
				}
			}
			weights[e.to].Add(&weights[e.to], &share)
		}
	}
	return weights, total, true
}
