package model

import (
	"encoding/binary"
	"math/big"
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
	held   int // bytes

	hasRewards bool

	fans   map[*Fan]int32   // the shape that has no rewards
	edited map[string]int32 // the others, by that shape, the merging and the rewards
	last   int32            // the latest from fans

	latest  []int32 // by a hash of a move, where the row being added may have its like
	merging []int32 // by move of that row, the edge that it joins
	rewards []int64
	key     []byte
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
	return &Graph{meter: m, blocks: [][]int32{nil}, shapes: []*Shape{{Fan: &Fan{}}}, fans: map[*Fan]int32{}, edited: map[string]int32{}}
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
func (g *Graph) Bytes() int { return g.held }

// Free tells the meter that the graph is no longer in use.
func (g *Graph) Free() { g.hold(-g.held) }

func (g *Graph) hold(bytes int) {
	g.held += bytes
	g.meter.Hold(bytes)
}

// Grow adds states that are not expanded, until there are so many.
func (g *Graph) Grow(states int32) {
	for g.nodes.room < states {
		g.hold(8 * g.nodes.grow())
	}
	g.nodes.len = max(g.nodes.len, states)
}

// SetRow expands a state. It copies the next states and the rewards, which may be nil.
//
// A player's moves stay as they are. Those of Chance that have the same end and reward mostly become one edge.
// One that stays and earns nothing is as if it had not been made, so it is left out if there is any other.
func (g *Graph) SetRow(state int32, fan *Fan, to []int32, rewards []int64) {
	if g.shapes[g.last].Fan != fan {
		if g.last = g.fans[fan]; g.last == 0 {
			g.last = g.addShape(&Shape{Fan: fan})
			g.fans[fan] = g.last
		}
	}
	var earned int64
	for _, reward := range rewards {
		earned |= reward
	}
	if earned == 0 {
		rewards = nil
	}
	row, shape := g.newRow(to), g.last
	if fan.Kind == Chance && len(to) > 1 && g.repeats(state, to, rewards) {
		row, rewards = g.merge(state, row, rewards)
		shape = g.editedShape(g.merging, len(row), rewards)
	} else if rewards != nil {
		shape = g.editedShape(nil, len(row), rewards)
	}
	g.keepRow(state, row, shape)
}

// CopyRow expands a state with just the edges of a row. It keeps the shape.
func (g *Graph) CopyRow(state int32, row Row) {
	g.hold(16)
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
		g.hold(4 * cap(block))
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

// hint returns where the row being added may have an edge with this end and reward.
func (g *Graph) hint(to int32, rewards []int64, move int) *int32 {
	if rewards != nil {
		to += int32(rewards[move]) * 97
	}
	return &g.latest[int(to)&(len(g.latest)-1)]
}

// repeats reports whether some moves seem to be alike, or one to stay.
func (g *Graph) repeats(state int32, to []int32, rewards []int64) bool {
	for len(g.latest) < min(64*len(to), 16*len(to)+4096) {
		g.latest = make([]int32, max(128, 2*len(g.latest)))
	}
	for i, next := range to {
		hint := g.hint(next, rewards, i)
		if j := int(*hint); next == state || j < i && to[j] == next && (rewards == nil || rewards[j] == rewards[i]) {
			return true
		}
		*hint = int32(i)
	}
	return false
}

// merge joins moves in place, and notes in merging where each went, or -1 if it is left out.
func (g *Graph) merge(state int32, to []int32, rewards []int64) (joined []int32, earned []int64) {
	joined, earned, g.merging = to[:0], g.rewards[:0], g.merging[:0]
	leaves := rewards != nil || slices.ContainsFunc(to, func(next int32) bool { return next != state })
	for i, next := range to {
		hint, reward := g.hint(next, rewards, i), (&Shape{Rewards: rewards}).Reward(i)
		edge := *hint
		if next == state && reward == 0 && leaves {
			edge = -1
		} else if int(edge) >= len(joined) || joined[edge] != next || earned[edge] != reward {
			edge = int32(len(joined))
			*hint, joined, earned = edge, append(joined, next), append(earned, reward)
		}
		g.merging = append(g.merging, edge)
	}
	if g.rewards = earned; rewards == nil {
		return joined, nil
	}
	return joined, earned
}

// editedShape returns the shape of the latest fan, with its moves merged into so many edges, and with rewards.
func (g *Graph) editedShape(merging []int32, edges int, rewards []int64) int32 {
	key := binary.AppendUvarint(binary.AppendUvarint(g.key[:0], uint64(g.last)), uint64(len(merging)))
	for _, edge := range merging {
		key = binary.AppendUvarint(key, uint64(edge+1))
	}
	for _, reward := range rewards {
		key = binary.AppendVarint(key, reward)
	}
	g.key = key
	g.meter.Spend(budget.LookupCost + 2*len(key))
	if known := g.edited[string(key)]; known != 0 {
		return known
	}
	shape := &Shape{g.shapes[g.last].Fan, slices.Clone(rewards)}
	if merging != nil {
		shape.Fan = g.mergedOdds(shape.Fan, merging, edges)
	}
	g.hold(len(key) + 8*len(rewards))
	g.hasRewards = g.hasRewards || rewards != nil
	g.edited[string(key)] = g.addShape(shape)
	return int32(len(g.shapes) - 1)
}

func (g *Graph) mergedOdds(fan *Fan, merging []int32, edges int) *Fan {
	g.meter.Spend(len(merging), budget.LookupCost+budget.Words(fan.Total))
	g.hold(96 + edges*(56+8*budget.Words(fan.Total)))
	weights, total := dist.NewWeights(edges, fan.Total), fan.Total
	short := budget.Words(total) == 1 // then each sum is made in the word that its weight has room for
	for move, edge := range merging {
		switch weight := fan.Weights[move]; {
		case edge < 0:
			total = new(big.Int).Sub(total, weight)
		case short:
			weights[edge].Bits()[:1][0] += weight.Bits()[0]
		default:
			weights[edge].Add(weights[edge], weight)
		}
	}
	if short {
		for _, weight := range weights {
			weight.SetBits(weight.Bits()[:1])
		}
	}
	return NewOdds(weights, total)
}

func (g *Graph) addShape(shape *Shape) int32 {
	g.meter.Spend(budget.OutcomeCost / 2)
	g.hold(96)
	g.shapes = append(g.shapes, shape)
	return int32(len(g.shapes) - 1)
}

// Prefix returns the graph in which only the first so many states may be expanded. It must not grow.
func (g *Graph) Prefix(states int32) *Graph {
	if states >= g.Len() {
		return g
	}
	g.meter.Spend(int(states), 4*edgeCost)
	prefix := &Graph{meter: g.meter, blocks: g.blocks, shapes: g.shapes, hasRewards: g.hasRewards}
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
