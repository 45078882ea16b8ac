package decision

// A part is one strongly connected component of a graph, copied out as a small graph
// of its own. Every edge that leaves the component leads to End.
type part struct {
	graph *Graph
	whole *Graph
	nodes []int32 // of the whole, by node of the part

	numbers []int32 // by node of the whole: its number in the part, or End
}

func newPart(whole *Graph) *part {
	return &part{graph: NewGraph(), whole: whole, numbers: make([]int32, whole.Nodes())}
}

// load makes p the component of the given nodes, keeping their order.
func (p *part) load(nodes []int32) {
	for _, n := range p.nodes {
		p.numbers[n] = End
	}
	p.nodes = append(append(p.nodes[:0], End), nodes...)
	for i, n := range p.nodes {
		p.numbers[n] = int32(i)
	}
	g := p.graph
	g.kinds, g.odds, g.first, g.to, g.rewards = g.kinds[:1], g.odds[:1], g.first[:2], g.to[:0], g.rewards[:0]
	for _, n := range nodes {
		g.AddNode(p.whole.kinds[n], p.whole.odds[n])
		to, rewards := p.whole.From(n)
		for _, next := range to {
			g.to = append(g.to, p.numbers[next])
		}
		g.rewards, g.first[len(g.first)-1] = append(g.rewards, rewards...), int32(len(g.to))
	}
}

// inWhole returns nodes of the part as nodes of the whole.
func (p *part) inWhole(nodes []int32) []int32 {
	whole := make([]int32, len(nodes))
	for i, n := range nodes {
		whole[i] = p.nodes[n]
	}
	return whole
}

// faultInWhole renumbers a cycle of the part as one of the whole.
func (p *part) faultInWhole(err *CycleError) *CycleError {
	for i, move := range err.Cycle {
		err.Cycle[i].Node = p.nodes[move.Node]
	}
	return err
}
