package decision

import (
	"math/big"

	"example.com/fluke/internal/lab/exact/dist"
)

// A Graph is a game spelled out: a Markov decision process, or with Min nodes a turn-based
// stochastic game. What a play is worth is the sum of the rewards of its edges.
//
// Node 0 is End. Nodes are added in order, each followed by its edges, which may lead to nodes yet to come.
type Graph struct {
	kinds   []Kind
	odds    []*Odds // by node; nil but for Chance
	first   []int32 // node n has the edges from first[n] up to first[n+1]
	to      []int32
	rewards []int64
	hasMin  bool
}

// End is the node at which the game is over. It has no edges.
const End = 0

// A Kind says who picks the edge out of a node.
type Kind uint8

// The kinds of node.
const (
	Chance Kind = iota
	Max         // the player
	Min         // the opponent
)

// Sign is 1 for the player and -1 for the opponent.
func (k Kind) Sign() float64 {
	if k == Min {
		return -1
	}
	return 1
}

// Odds weigh the edges of a Chance node. Nodes may share them.
type Odds struct {
	Weights []*big.Int
	Total   *big.Int
	Chances []float64 // each weight over Total, to the nearest float
}

// Certain is the odds of a single edge.
var Certain = &Odds{[]*big.Int{big.NewInt(1)}, big.NewInt(1), []float64{1}}

// NewGraph returns a graph of End alone.
func NewGraph() *Graph {
	return &Graph{kinds: []Kind{Chance}, odds: []*Odds{{}}, first: []int32{0, 0}}
}

// AddNode adds a node that has no edges yet. Only a Chance node has odds.
func (g *Graph) AddNode(kind Kind, odds *Odds) {
	g.kinds, g.odds, g.first = dist.Push(g.kinds, kind), dist.Push(g.odds, odds), dist.Push(g.first, int32(len(g.to)))
	g.hasMin = g.hasMin || kind == Min
}

// AddEdge gives the latest node another edge. Of equally good options, an earlier one is preferred.
func (g *Graph) AddEdge(to int32, reward int64) {
	g.to, g.rewards = dist.Push(g.to, to), dist.Push(g.rewards, reward)
	g.first[len(g.first)-1]++
}

// Resolve replaces each end ^i of an edge, which stands for a node that had no number yet, by nodes[i].
func (g *Graph) Resolve(nodes []int32) {
	for e, to := range g.to {
		if to < 0 {
			g.to[e] = nodes[^to]
		}
	}
}

// Nodes returns how many nodes there are, with End.
func (g *Graph) Nodes() int32 { return int32(len(g.kinds)) }

// Edges returns how many edges there are.
func (g *Graph) Edges() int { return len(g.to) }

// Kind returns who picks the edge out of node n.
func (g *Graph) Kind(n int32) Kind { return g.kinds[n] }

// Chances returns the chance of each edge of a Chance node, and nil for any other.
func (g *Graph) Chances(n int32) []float64 {
	if g.odds[n] == nil {
		return nil
	}
	return g.odds[n].Chances
}

// From returns the ends and the rewards of the edges out of node n.
func (g *Graph) From(n int32) (to []int32, rewards []int64) {
	return g.to[g.first[n]:g.first[n+1]], g.rewards[g.first[n]:g.first[n+1]]
}

// Bytes returns about how much memory it takes to hold and solve the graph.
func (g *Graph) Bytes() int64 {
	const nodeBytes, edgeBytes = 72, 24
	return nodeBytes*int64(len(g.kinds)) + edgeBytes*int64(len(g.to))
}

// An edgeSet is the edges e, out of nodes n, for which it returns true. Nil is all of them.
type edgeSet func(n, e int32) bool

// A policy holds for each Max or Min node the edge that it takes.
type policy []int32

// edges returns the edges that can be taken under p.
func (p policy) edges(g *Graph) edgeSet {
	return func(n, e int32) bool { return g.kinds[n] == Chance || p[n] == e }
}

// inbound lists the edges into each node.
type inbound struct {
	first []int32 // node n has those from first[n] up to first[n+1]
	edges []inboundEdge
}

type inboundEdge struct{ from, edge int32 }

func (g *Graph) inbound() *inbound {
	in := &inbound{first: make([]int32, g.Nodes()+2), edges: make([]inboundEdge, len(g.to))}
	for _, to := range g.to {
		in.first[to+2]++
	}
	for n := 2; n < len(in.first); n++ {
		in.first[n] += in.first[n-1]
	}
	for n := range g.Nodes() {
		for e := g.first[n]; e < g.first[n+1]; e++ {
			free := &in.first[g.to[e]+1]
			in.edges[*free] = inboundEdge{n, e}
			*free++
		}
	}
	return in
}

func (in *inbound) into(n int32) []inboundEdge { return in.edges[in.first[n]:in.first[n+1]] }
