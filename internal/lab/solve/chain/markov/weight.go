package markov

import (
	"math/big"
	"math/bits"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
)

// A weight is its own value if positive. Otherwise its complement indexes Graph.long.
type weight int64

func (g *Graph) weightOf(n *big.Int) weight {
	if n.BitLen() < 63 { // so that two can be added
		return weight(n.Int64())
	}
	w, known := g.longIDs[n]
	if !known {
		g.meter.Spend(dist.OutcomeCost)
		g.hold(96 + 8*dist.Words(n))
		w = ^weight(len(g.long))
		g.longIDs[n], g.long = w, append(g.long, n)
	}
	return w
}

// sum returns a + sign*b.
func (g *Graph) sum(a, b, sign weight) weight {
	if a > 0 && b > 0 && a+b < 1<<62 {
		return a + sign*b
	}
	n := new(big.Int).Mul(g.whole(b, new(big.Int)), big.NewInt(int64(sign)))
	return g.weightOf(n.Add(n, g.whole(a, new(big.Int))))
}

// whole returns the value of w, using scratch if it is short.
func (g *Graph) whole(w weight, scratch *big.Int) *big.Int {
	if w < 0 {
		return g.long[^w]
	}
	return scratch.SetInt64(int64(w))
}

func (g *Graph) bitLen(w weight) int {
	if w < 0 {
		return g.long[^w].BitLen()
	}
	return bits.Len64(uint64(w))
}

// chance returns w/total, within three roundings.
func (g *Graph) chance(w, total weight) float64 {
	if total > 0 {
		return float64(w) / float64(total)
	}
	return model.Ratio(g.whole(w, new(big.Int)), g.long[^total])
}

// chanceCost is the steps that chance takes for one edge of r.
func (g *Graph) chanceCost(r row) int {
	if r.total < 0 {
		return 400
	}
	return 6
}
