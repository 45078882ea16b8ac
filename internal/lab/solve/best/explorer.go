package best

import (
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// An explorer spells a game out as a graph, with a node for each situation.
//
// It goes breadth first, but puts off a situation in another loop until it has finished with the one
// it is in. The nodes of one turn are then neighbours, which spares every later pass most cache misses.
type explorer struct {
	walker *walker
	graph  *decision.Graph
	sites  []site  // by point
	places []place // by node; those beyond the graph's are still to be expanded
	key    []int64

	// Situation i of those that were put off stands in edges as ^i until it is given a node.
	putOff  []place
	resumed []int32 // their nodes

	held int64 // bytes
}

// A site is the situations that have been found at one point.
type site struct {
	point *compile.Point
	head  *compile.Point // of the innermost loop around it, or nil
	vars  []*plan.Var    // that tell them apart
	leaf  bool           // they get no edges
	index *dist.TupleIndex
	nodes []int32 // by number in the index
}

type place struct{ point, number int32 }

// newExplorer takes over w, and starts from the situation where it stands, at the point
// start. It ignores the Vars in except, and goes no further at points that are leaves.
func newExplorer(w *walker, start *compile.Point, except []*plan.Var, leaf func(*compile.Point) bool) *explorer {
	e := &explorer{walker: w, graph: decision.NewGraph(), places: make([]place, decision.Start)}
	heads := map[*plan.Repeat]*compile.Point{} // Calls of one function share a Loop, but not its Head.
	for _, p := range w.game.program.Points {
		if p.Kind == compile.Head {
			heads[p.Loop] = p
		}
		vars := slices.DeleteFunc(slices.Clone(p.Live), func(v *plan.Var) bool { return slices.Contains(except, v) })
		if p.Kind == compile.Head && leaf(p) {
			w.stopAt(p)
		}
		e.sites = append(e.sites, site{
			point: p, head: heads[p.Loop], vars: vars, leaf: leaf(p), index: dist.NewBoxedIndex(w.meter, len(vars)),
		})
	}
	e.node(start, false)
	return e
}

// exploreAll returns an explorer of the whole game.
func exploreAll(g *game, m *dist.Meter) *explorer {
	return newExplorer(newWalker(g, m), g.program.Start, nil, func(*compile.Point) bool { return false })
}

// node returns the node of the situation where the walker stands, which is at p. A new one may be put off.
func (e *explorer) node(p *compile.Point, putOff bool) int32 {
	s := &e.sites[p.Index]
	if p.Kind == compile.End && !s.leaf {
		return decision.End
	}
	e.key = e.walker.save(s.vars, e.key[:0])
	number, added := s.index.Put(e.key)
	if at := (place{int32(p.Index), int32(number)}); added && putOff {
		s.nodes, e.putOff = dist.Push(s.nodes, ^int32(len(e.putOff))), dist.Push(e.putOff, at)
	} else if added {
		s.nodes, e.places = dist.Push(s.nodes, int32(len(e.places))), dist.Push(e.places, at)
	}
	return s.nodes[number]
}

// resume gives a node to the next situation that was put off, and reports whether there was one.
func (e *explorer) resume() bool {
	if len(e.resumed) == len(e.putOff) {
		return false
	}
	at, n := e.putOff[len(e.resumed)], int32(len(e.places))
	e.sites[at.point].nodes[at.number], e.places, e.resumed = n, dist.Push(e.places, at), dist.Push(e.resumed, n)
	return true
}

// situationOf returns the site of node n, and the values of its vars.
func (e *explorer) situationOf(n int32) (*site, []int64) {
	s := &e.sites[e.places[n].point]
	return s, s.index.At(int(e.places[n].number))
}

// explore expands nodes until the graph has so many edges, and reports whether it is whole.
func (e *explorer) explore(edges int) bool {
	for e.graph.Edges() < edges && (int(e.graph.Nodes()) < len(e.places) || e.resume()) {
		e.expand(e.graph.Nodes())
		bytes := e.graph.Bytes() + 16*int64(len(e.places)+len(e.putOff))
		e.walker.meter.Hold(int(bytes - e.held))
		e.held = bytes
		e.walker.game.holdPools(e.walker.meter)
	}
	for len(e.resumed) < len(e.putOff) {
		e.resume()
	}
	e.graph.Resolve(e.resumed)
	return int(e.graph.Nodes()) == len(e.places)
}

func (e *explorer) expand(n int32) {
	w := e.walker
	s, values := e.situationOf(n)
	switch {
	case s.leaf:
		e.graph.AddNode(decision.Chance, nil)
	case s.point.Kind == compile.Dropped:
		e.graph.AddNode(decision.Chance, decision.Certain)
		e.graph.AddEdge(decision.End, 0)
	default:
		w.load(s.vars, values)
		moves := w.movesFrom(s.point)
		w.meter.Spend(situationCost + moveCost*moves.count)
		e.graph.AddNode(kindOf(s.point), moves.odds)
		for i := range moves.count {
			w.load(s.vars, values)
			next, gain := w.follow(s.point, moves.at(i))
			e.graph.AddEdge(e.node(next, e.sites[next.Index].head != s.head), gain)
		}
	}
}

// movesOf returns the moves of node n, one for each of its edges. It leaves the walker in that situation.
func (e *explorer) movesOf(n int32) *moves {
	s, values := e.situationOf(n)
	e.walker.load(s.vars, values)
	return e.walker.movesFrom(s.point)
}

// free gives back the memory of the explorer, which must not be used again.
func (e *explorer) free() {
	e.walker.meter.Free(int(e.held))
	for _, s := range e.sites {
		s.index.Free()
	}
}
