package model

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
)

// A Graph has the moves of numbered states. A game starts in state 0. Goroutines may share a graph that no longer grows.
type Graph struct {
	meter  *budget.Meter
	nodes  chunked[node]
	blocks [][]int32 // the next states, row after row
	shapes []*Shape  // the first is that of a state which is not expanded
	edges  int
	memory budget.Account

	hasRewards bool

	known     map[shapeKey]int32
	last      shapeKey // of the latest row
	lastShape int32    // its shape

	// Scratch for SetRow.
	latest  []int32 // by a hash of a move, the edge that it may join
	merging []int32 // by move, the edge that it has joined, or -1 if it is left out
	rewards []int64
	sums    []uint64
	edits   []byte
}

// A shapeKey is a Model's fan, and what a row changes in it: its rewards, and if moves are merged what decides their weights.
type shapeKey struct {
	fan    *Fan
	merged bool
	edits  string
}

// A node is where the row of a state is: a block, and an offset in its lowest blockBits.
type node struct {
	first uint32
	shape int32
}

const (
	blockBits = 16
	edgeCost  = 6 // steps
)

// A Row is the edges out of a state. It has none if the state is absorbing or not expanded.
type Row struct {
	To []int32
	*Shape
}

// A Shape is all of a row but its next states. Rows share shapes, which never change.
type Shape struct {
	*Fan            // for Chance, it may not be the Model's: see SetRow
	Rewards []int64 // by edge; nil if all are 0

	key shapeKey
}

// Reward returns that of an edge.
func (s *Shape) Reward(edge int) int64 {
	if s.Rewards == nil {
		return 0
	}
	return s.Rewards[edge]
}

// NewGraph returns a graph with no states, whose memory counts against the meter until Free is called.
func NewGraph(m *budget.Meter) *Graph {
	return &Graph{meter: m, memory: m.Account(), blocks: [][]int32{nil}, shapes: []*Shape{{Fan: &Fan{}}}, known: map[shapeKey]int32{}}
}

// Len returns how many states there are.
func (g *Graph) Len() int32 { return g.nodes.len }

// Edges returns how many edges there are.
func (g *Graph) Edges() int { return g.edges }

// HasRewards reports whether any edge earns something.
func (g *Graph) HasRewards() bool { return g.hasRewards }

// Shapes returns the shapes that the rows have.
func (g *Graph) Shapes() []*Shape { return g.shapes[1:] }

// Expanded reports whether a state has its row.
func (g *Graph) Expanded(state int32) bool { return g.nodes.at(state).shape != 0 }

// Row returns the edges out of a state.
func (g *Graph) Row(state int32) Row {
	n := *g.nodes.at(state)
	shape := g.shapes[n.shape]
	return Row{g.blocks[n.first>>blockBits][uint16(n.first):][:shape.Count], shape}
}

// Next returns the states that the edges out of a state lead to.
func (g *Graph) Next(state int32) []int32 { return g.Row(state).To }

// Bytes returns about how much memory the graph takes.
func (g *Graph) Bytes() int { return g.memory.Held() }

// Free tells the meter that the graph is no longer in use.
func (g *Graph) Free() { g.memory.Free() }

// Grow adds states that are not expanded, until there are so many.
func (g *Graph) Grow(states int32) {
	for g.nodes.room < states {
		g.memory.Hold(8 * g.nodes.grow())
	}
	g.nodes.len = max(g.nodes.len, states)
}

// SetRow expands a state. It copies the next states and the rewards, which may be nil.
//
// A player's moves stay as they are. Those of Chance that have the same end and reward mostly become one edge.
// One that stays and earns nothing is as if it had not been made, so it is left out if there is any other.
func (g *Graph) SetRow(state int32, fan *Fan, to []int32, rewards []int64) {
	var earned int64
	for _, reward := range rewards {
		earned |= reward
	}
	if earned == 0 {
		rewards = nil
	}
	row := g.newRow(to)
	if fan.Kind == Chance && len(to) > 1 {
		row, rewards = g.merge(state, row, rewards)
	}
	merged := len(row) < len(to)
	if g.edits = g.edits[:0]; merged {
		g.noteMerging(fan, len(row))
	}
	for _, reward := range rewards {
		g.edits = binary.AppendVarint(g.edits, reward)
	}
	if g.last.fan != fan || g.last.merged != merged || g.last.edits != string(g.edits) {
		g.lastShape = g.known[shapeKey{fan, merged, string(g.edits)}]
		if g.meter.Spend(len(g.edits)); g.lastShape == 0 {
			g.lastShape = g.addShape(fan, len(row), rewards)
		}
		g.last = g.shapes[g.lastShape].key
	}
	g.keepRow(state, row, g.lastShape)
}

// CopyRow expands a state with just the edges of a row. It keeps the shape.
func (g *Graph) CopyRow(state int32, row Row) {
	g.memory.Hold(16)
	g.shapes, g.hasRewards = append(g.shapes, row.Shape), g.hasRewards || row.Rewards != nil
	g.keepRow(state, g.newRow(row.To), int32(len(g.shapes)-1))
}

// newRow copies next states to the end of the latest block, where keepRow will find them.
func (g *Graph) newRow(to []int32) []int32 {
	block := g.blocks[len(g.blocks)-1]
	if len(block)+len(to) >= min(cap(block), 1<<blockBits) {
		if len(g.blocks) == 1<<(32-blockBits) {
			budget.Must(budget.ErrTooBig)
		}
		block = make([]int32, 0, max(len(to), min(g.edges+64, 1<<blockBits)))
		g.memory.Hold(4 * cap(block))
		g.blocks = append(g.blocks, block)
	}
	return append(block[len(block):], to...)
}

func (g *Graph) keepRow(state int32, row []int32, shape int32) {
	last := len(g.blocks) - 1
	used := len(g.blocks[last])
	*g.nodes.at(state) = node{uint32(last)<<blockBits | uint32(used), shape}
	g.blocks[last], g.edges = g.blocks[last][:used+len(row)], g.edges+len(row)
}

// merge joins moves in place.
func (g *Graph) merge(state int32, to []int32, rewards []int64) (joined []int32, earned []int64) {
	if size := min(64*len(to), 16*len(to)+4096); len(g.latest) < size {
		g.latest = make([]int32, 1<<bits.Len(uint(size-1)))
	}
	g.merging, g.rewards = Resize(g.merging, len(to)), Resize(g.rewards, len(rewards))
	latest, merging, earned, edges := g.latest, g.merging, g.rewards, int32(0)
	leaves := rewards != nil || slices.ContainsFunc(to, func(next int32) bool { return next != state })
	for i, next := range to {
		var reward int64
		if rewards != nil {
			reward, earned[edges] = rewards[i], rewards[i]
		}
		edge := int32(-1)
		if next != state || reward != 0 || !leaves {
			hint := &latest[int(next+97*int32(reward))&(len(latest)-1)]
			to[edges], edge = next, min(*hint, edges)
			if to[edge] != next || rewards != nil && earned[edge] != reward {
				edge = edges
			}
			*hint, edges = edge, max(edges, edge+1)
		}
		merging[i] = edge
	}
	if rewards == nil {
		return to[:edges], nil
	}
	return to[:edges], earned[:edges]
}

// noteMerging puts the weights of the edges in edits if they fit a word, as many ways of merging give the same. Otherwise it puts that way.
func (g *Graph) noteMerging(fan *Fan, edges int) {
	if !fan.Total.IsUint64() {
		for _, edge := range g.merging {
			g.edits = binary.AppendUvarint(g.edits, uint64(edge+1))
		}
		return
	}
	sums := Resize(g.sums, edges+1) // the first is for the moves that are left out
	clear(sums)
	for move, edge := range g.merging {
		sums[edge+1] += fan.Weights[move].Uint64()
	}
	g.sums, g.edits = sums, binary.AppendUvarint(g.edits, uint64(edges))
	for _, sum := range sums {
		g.edits = binary.AppendUvarint(g.edits, sum)
	}
}

// addShape adds the shape of the row being set, which has so many edges.
func (g *Graph) addShape(fan *Fan, edges int, rewards []int64) int32 {
	g.meter.Spend(budget.OutcomeCost / 2)
	g.memory.Hold(128 + len(g.edits) + 8*len(rewards))
	shape := &Shape{fan, slices.Clone(rewards), shapeKey{fan, edges < fan.Count, string(g.edits)}}
	if shape.key.merged {
		shape.Fan = g.mergedOdds(fan, edges)
	}
	g.known[shape.key], g.shapes, g.hasRewards = int32(len(g.shapes)), append(g.shapes, shape), g.hasRewards || rewards != nil
	return int32(len(g.shapes) - 1)
}

func (g *Graph) mergedOdds(fan *Fan, edges int) *Fan {
	g.meter.Spend(fan.Count, budget.LookupCost+budget.Words(fan.Total))
	g.memory.Hold(96 + edges*(56+8*budget.Words(fan.Total)))
	weights := dist.NewWeights(edges+1, fan.Total)
	if fan.Total.IsUint64() {
		for i, sum := range g.sums {
			weights[i].SetUint64(sum)
		}
	} else {
		for move, edge := range g.merging {
			weights[edge+1].Add(weights[edge+1], fan.Weights[move])
		}
	}
	return NewOdds(weights[1:], weights[0].Sub(fan.Total, weights[0]))
}

// Prefix returns the graph in which only the first so many states may be expanded. It must not grow.
func (g *Graph) Prefix(states int32) *Graph {
	if states >= g.Len() {
		return g
	}
	g.meter.Spend(int(states), 4*edgeCost)
	prefix := &Graph{meter: g.meter, memory: g.meter.Account(), blocks: g.blocks, shapes: g.shapes, hasRewards: g.hasRewards}
	prefix.Grow(states)
	for state := range states {
		*prefix.nodes.at(state) = *g.nodes.at(state)
		for _, next := range g.Next(state) {
			prefix.edges++
			prefix.Grow(next + 1)
		}
	}
	return prefix
}

// Cyclic reports whether a strongly connected component has a cycle.
func (g *Graph) Cyclic(component []int32) bool {
	return len(component) > 1 || slices.Contains(g.Next(component[0]), component[0])
}

// Components calls visit for each strongly connected component that the roots reach, after all that it leads
// to. Its states come in depth-first postorder, so that most edges lead to earlier ones. They are good until visit
// returns. Next is called once for each state, and gives the ends of the edges to follow, as Graph.Next does for all.
// It may find more states than the size, which must cover the roots.
//
// This is Tarjan's algorithm, with Pearce's single array.
func Components(size int32, roots []int32, next func(state int32) []int32, visit func(states []int32)) {
	const done = 1<<31 - 1
	type call struct {
		rest                    []int32
		state, entered, waiting int32
	}
	var (
		low     = Zeros[int32](int(size)) // the earliest unfinished state that each reaches; 0 before it is entered
		calls   []call
		waiting []int32 // states that are finished while their component is not
		clock   int32
	)
	enter := func(state int32) {
		for clock++; int(state) >= len(low); {
			low = dist.Push(low, 0)
		}
		low[state], calls = clock, dist.Push(calls, call{next(state), state, clock, int32(len(waiting))})
	}
	for _, root := range roots {
		if low[root] == 0 {
			enter(root)
		}
	search:
		for len(calls) > 0 {
			c := &calls[len(calls)-1]
			lowest := low[c.state]
			for i, to := range c.rest {
				if int(to) >= len(low) || low[to] == 0 {
					low[c.state], c.rest = lowest, c.rest[i:]
					enter(to)
					continue search
				}
				lowest = min(lowest, low[to])
			}
			low[c.state], calls, waiting = lowest, calls[:len(calls)-1], dist.Push(waiting, c.state)
			if lowest == c.entered {
				states := waiting[c.waiting:]
				for _, state := range states {
					low[state] = done
				}
				visit(states)
				waiting = waiting[:c.waiting]
			}
		}
	}
}
