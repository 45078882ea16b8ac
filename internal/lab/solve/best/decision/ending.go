package decision

import (
	"errors"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
)

// This file deals with graphs in which some way of playing never ends.

// A CycleError says that a game has no value, because of a way to go round and round.
type CycleError struct {
	Reason Reason
	Cycle  []Move // each leads to the state of the next, and the last to that of the first
}

// A Reason is what is wrong with a cycle.
type Reason uint8

// The reasons.
const (
	Trapped   Reason = iota // no way of playing is sure to end, and this cycle has no way out
	Stalled                 // there is an opponent, and this cycle need not end
	Unbounded               // the player gains by each time round, and can still leave
)

func (e *CycleError) Error() string { return "the game has no value, because of a cycle" }

func (s *Solution) estimateEndless(m *budget.Meter) (*estimator, error) {
	g := s.graph
	m.Spend(3, searchCost, g.Edges())
	m.Hold(12*g.Edges() + 48*int(g.Len())) // the inbound edges, a collapse, and lists of states
	s.inbound = g.inbound()
	if slices.ContainsFunc(g.Shapes(), func(shape *model.Shape) bool { return shape.Kind == model.Min }) {
		ways := g.waysOut(s.inbound, nil, true)
		return nil, g.stuck(ways, g.staying(ways), Stalled)
	}
	var err error
	if s.playable, err = g.playable(m, s.inbound, s.start); err != nil {
		return nil, err
	}
	c := newCollapse(m, g, s.playable)
	defer c.graph.Free()
	es := &estimator{graph: c.graph, meter: m, collapsed: true}
	err = es.estimate(g.statesWhere(s.Playable))
	if unbounded, ok := errors.AsType[*CycleError](err); ok {
		unbounded.Cycle = c.expand(unbounded.Cycle)
	}
	return es, err
}

// A graph is a model.Graph with the searches of this package.
type graph struct{ *model.Graph }

// An edgeSet is the edges for which it returns true. Nil is all of them.
type edgeSet func(Move) bool

// A policy holds for each Max or Min state the edge that it takes.
type policy []int32

// none marks a state that has no edge in a policy.
const none = -1

// edges returns the edges that can be taken under p.
func (p policy) edges(g graph) edgeSet {
	return func(m Move) bool { return g.kind(m.State) == model.Chance || p[m.State] == m.Edge }
}

func (g graph) kind(n int32) model.Kind { return g.Row(n).Kind }
func (g graph) end(m Move) int32        { return g.Next(m.State)[m.Edge] }
func (g graph) reward(m Move) int64     { return g.Row(m.State).Reward(int(m.Edge)) }

// moves returns the usable edges out of a state.
func (g graph) moves(n int32, usable edgeSet) (moves []Move) {
	for edge := range g.Next(n) {
		if move := (Move{n, int32(edge)}); usable(move) {
			moves = append(moves, move)
		}
	}
	return moves
}

// components is model.Components along usable edges.
func (g graph) components(roots []int32, usable edgeSet, visit func(states []int32)) {
	model.Components(g.Len(), roots, func(n int32) (next []int32) {
		for edge, to := range g.Next(n) {
			if usable(Move{n, int32(edge)}) {
				next = append(next, to)
			}
		}
		return next
	}, visit)
}

func (g graph) statesWhere(test func(n int32) bool) (states []int32) {
	for n := range g.Len() {
		if test(n) {
			states = append(states, n)
		}
	}
	return states
}

func (g graph) isEnd(n int32) bool { return len(g.Next(n)) == 0 }

// inbound lists the edges into each state.
type inbound struct {
	first []int32 // state n has those from first[n] up to first[n+1]
	edges []Move
}

func (g graph) inbound() *inbound {
	in := &inbound{first: make([]int32, g.Len()+2), edges: make([]Move, g.Edges())}
	for n := range g.Len() {
		for _, to := range g.Next(n) {
			in.first[to+2]++
		}
	}
	for n := 2; n < len(in.first); n++ {
		in.first[n] += in.first[n-1]
	}
	for n := range g.Len() {
		for edge, to := range g.Next(n) {
			in.edges[in.first[to+1]] = Move{n, int32(edge)}
			in.first[to+1]++
		}
	}
	return in
}

func (in *inbound) into(n int32) []Move { return in.edges[in.first[n]:in.first[n+1]] }

// needed returns for each state how many of its edges must do something for it to: one, but all of a player's if every is set.
func (g graph) needed(every bool) []int32 {
	needed := slices.Repeat([]int32{1}, int(g.Len()))
	for n := range g.Len() {
		if row := g.Row(n); every && row.Kind != model.Chance {
			needed[n] = int32(len(row.To))
		}
	}
	return needed
}

// waysOut finds the attractor of the ends: it searches back from them along usable edges, and returns for each
// state an edge that brings it nearer, or none. If forced, a Max or Min state has a way out only when all its edges do.
func (g graph) waysOut(in *inbound, usable edgeSet, forced bool) policy {
	ways, missing, queue := slices.Repeat(policy{none}, int(g.Len())), g.needed(forced), g.statesWhere(g.isEnd)
	for i := 0; i < len(queue); i++ {
		ways[queue[i]] = max(ways[queue[i]], 0)
		for _, move := range in.into(queue[i]) {
			if usable == nil || usable(move) {
				if missing[move.State]--; missing[move.State] == 0 {
					ways[move.State], queue = move.Edge, append(queue, move.State)
				}
			}
		}
	}
	return ways
}

// playable returns the states that the player can reach from a start while staying sure to end.
func (g graph) playable(m *budget.Meter, in *inbound, start int32) ([]bool, error) {
	doomed, options := make([]bool, g.Len()), g.needed(true)
	safe := func(move Move) bool { return !doomed[move.State] && !doomed[g.end(move)] }
	for !doomed[start] {
		m.Spend(searchCost, g.Edges())
		ways := g.waysOut(in, safe, false)
		queue := g.statesWhere(func(n int32) bool { return !doomed[n] && ways[n] == none })
		if len(queue) == 0 {
			reached := make([]bool, g.Len())
			g.components([]int32{start}, safe, func(states []int32) {
				for _, n := range states {
					reached[n] = true
				}
			})
			return reached, nil
		}
		for _, n := range queue {
			doomed[n] = true
		}
		for i := 0; i < len(queue); i++ {
			for _, move := range in.into(queue[i]) {
				if options[move.State]--; options[move.State] == 0 && !doomed[move.State] {
					doomed[move.State], queue = true, append(queue, move.State)
				}
			}
		}
	}
	ways := g.waysOut(in, nil, false)
	return nil, g.stuck(ways, g.staying(ways), Trapped)
}

// leaveCycles switches picks that would go round for ever to equal ones that do not.
//
// It searches back from the ends along the picks. When that gets no further, one state must switch
// to a best edge with a way out: if possible a state on a cycle, not one that leads to it.
func (s *Solution) leaveCycles() {
	if s.inbound == nil {
		return
	}
	g := s.graph
	onCycle, ends, queue := make([]bool, g.Len()), make([]bool, g.Len()), g.statesWhere(g.isEnd)
	model.Components(g.Len(), g.statesWhere(s.Playable), s.followed, func(states []int32) {
		for _, n := range states {
			onCycle[n] = g.Cyclic(states)
		}
	})
	for _, n := range queue {
		ends[n] = true
	}
	var switches [2][]int32 // states that can switch: those on a cycle, and the others
	for {
		for ; len(queue) > 0; queue = queue[1:] {
			for _, move := range s.inbound.into(queue[0]) {
				switch n := move.State; {
				case ends[n] || !s.Playable(n) || !s.Best(n, int(move.Edge)):
				case g.kind(n) == model.Chance || s.Pick(n) == int(move.Edge):
					ends[n], queue = true, append(queue, n)
				case onCycle[n]:
					switches[0] = append(switches[0], n)
				default:
					switches[1] = append(switches[1], n)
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
			s.setPick(n, int(g.moves(n, func(move Move) bool { return s.Best(n, int(move.Edge)) && ends[g.end(move)] })[0].Edge))
			ends[n], queue = true, append(queue, n)
		}
	}
}

// stuck returns a cycle among the states to which ways gives no way out, from which the policy stay never leaves.
func (g graph) stuck(ways, stay policy, reason Reason) *CycleError {
	class := g.closedClass(ways, stay)
	// Start from a choice if there is one, and from the nearest to the start of the game.
	slices.Sort(class)
	start := class[max(0, slices.IndexFunc(class, func(n int32) bool { return g.kind(n) != model.Chance }))]
	return &CycleError{reason, g.shortestPath(start, start, stay.edges(g))}
}

// closedClass returns some of the states with no way out, which lead to each other and nowhere else.
func (g graph) closedClass(ways, stay policy) (class []int32) {
	g.components([]int32{int32(slices.Index(ways, none))}, stay.edges(g), func(states []int32) {
		if class == nil {
			class = slices.Clone(states)
		}
	})
	return class
}

// sureGain returns an Unbounded cycle of a policy that never ends, in a graph where every such cycle
// has rewards. It returns nil if some are losses: floats cannot tell whether those cancel the gains.
func (g graph) sureGain(endless policy) *CycleError {
	taken := endless.edges(g)
	ways := g.waysOut(g.inbound(), taken, false)
	for _, n := range g.closedClass(ways, endless) {
		if slices.ContainsFunc(g.moves(n, taken), func(move Move) bool { return g.reward(move) < 0 }) {
			return nil
		}
	}
	return g.stuck(ways, endless, Unbounded)
}

// staying returns a policy that keeps the states with no way out among themselves.
func (g graph) staying(ways policy) policy {
	stay := make(policy, g.Len())
	for n := range g.Len() {
		stay[n] = int32(slices.IndexFunc(g.Next(n), func(to int32) bool { return ways[to] == none }))
	}
	return stay
}

// shortestPath returns a shortest path of at least one usable edge between two states. There must be one.
func (g graph) shortestPath(from, to int32, usable edgeSet) []Move {
	arrivals := map[int32]Move{}
	for queue := []int32{from}; ; queue = queue[1:] {
		for _, move := range g.moves(queue[0], usable) {
			next := g.end(move)
			if _, seen := arrivals[next]; seen {
				continue
			}
			if arrivals[next], queue = move, append(queue, next); next == to {
				path := []Move{move}
				for n := move.State; n != from; n = arrivals[n].State {
					path = append(path, arrivals[n])
				}
				slices.Reverse(path)
				return path
			}
		}
	}
}

// A collapse is a graph with the same states and values as an original, but only the playable edges, and
// no end component free of rewards. In such a component the player can go anywhere for nothing, so one
// state takes all its exits, and the others lead to that one. Rounding would otherwise count as a gain there.
type collapse struct {
	graph, original graph
	origins         map[int32][]Move // by edge, for the states that differ; none for an edge that leads to a leader
	inner           edgeSet          // of the original: those within a component
}

func newCollapse(m *budget.Meter, g graph, playable []bool) *collapse {
	leaders, members := g.endComponents(m, playable), map[int32][]int32{}
	c := &collapse{graph{model.NewGraph(m)}, g, map[int32][]Move{}, func(move Move) bool {
		return leaders[move.State] != none && leaders[g.end(move)] == leaders[move.State] && g.reward(move) == 0
	}}
	for _, n := range g.statesWhere(func(n int32) bool { return leaders[n] != none }) {
		members[leaders[n]] = append(members[leaders[n]], n)
	}
	c.graph.Grow(g.Len())
	fans := map[int]*model.Fan{}
	setChoice := func(n int32, to []int32, rewards []int64) {
		if fans[len(to)] == nil {
			fans[len(to)] = &model.Fan{Kind: model.Max, Count: len(to)}
		}
		c.graph.SetRow(n, fans[len(to)], to, rewards)
	}
	for _, n := range g.statesWhere(func(n int32) bool { return playable[n] }) {
		switch {
		case leaders[n] == none && !slices.ContainsFunc(g.Next(n), func(to int32) bool { return !playable[to] }):
			c.graph.CopyRow(n, g.Row(n))
			continue
		case leaders[n] == none:
			members[n] = []int32{n}
		case leaders[n] != n:
			c.origins[n] = nil
			setChoice(n, leaders[n:n+1], nil)
			continue
		}
		var to []int32
		var rewards []int64
		for _, member := range members[n] {
			for _, move := range g.moves(member, func(move Move) bool { return playable[g.end(move)] && !c.inner(move) }) {
				c.origins[n], to, rewards = append(c.origins[n], move), append(to, g.end(move)), append(rewards, g.reward(move))
			}
		}
		setChoice(n, to, rewards)
	}
	return c
}

// expand returns a cycle of the collapsed graph as one of the original.
func (c *collapse) expand(cycle []Move) (expanded []Move) {
	var exits []Move
	for _, move := range cycle {
		if origins, differs := c.origins[move.State]; !differs {
			exits = append(exits, move)
		} else if origins != nil {
			exits = append(exits, origins[move.Edge])
		}
	}
	for i, move := range exits {
		expanded = append(expanded, move)
		if from, to := c.original.end(move), exits[(i+1)%len(exits)].State; from != to {
			expanded = append(expanded, c.original.shortestPath(from, to, c.inner)...)
		}
	}
	return expanded
}

// endComponents finds the maximal end components among the edges with no reward.
// It returns for each state the leader of its component, or none.
func (g graph) endComponents(m *budget.Meter, playable []bool) []int32 {
	leaders := slices.Repeat([]int32{none}, int(g.Len()))
	inside := g.statesWhere(func(n int32) bool { return playable[n] && !g.isEnd(n) })
	for _, n := range inside {
		leaders[n] = 0
	}
	idle := func(move Move) bool { return g.reward(move) == 0 && leaders[g.end(move)] == leaders[move.State] }
	canStay := func(n int32) bool {
		stays := len(g.moves(n, idle))
		return stays == len(g.Next(n)) || stays > 0 && g.kind(n) != model.Chance
	}
	for {
		m.Spend(4, searchCost, g.Edges())
		split := slices.Repeat([]int32{none}, int(g.Len()))
		g.components(inside, idle, func(states []int32) {
			for _, n := range states {
				split[n] = states[0]
			}
		})
		leaders = split
		leaving := slices.DeleteFunc(slices.Clone(inside), canStay)
		if len(leaving) == 0 {
			return leaders
		}
		for _, n := range leaving {
			leaders[n] = none
		}
		inside = slices.DeleteFunc(inside, func(n int32) bool { return leaders[n] == none })
	}
}
