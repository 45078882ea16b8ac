package best

import (
	"math"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// A worker searches a staged game. It is for one goroutine.
type worker struct {
	staged *staged
	walker *walker
	recent []store // by point: estimates that can be had without the lock
	order  uint64  // a generator's state, which sends each worker through the moves in its own order; 0 for the plain one

	depth int
	steps int       // taken on the kept situation that is being solved
	live  []int64   // a stack of the situations that are being solved
	terms []float64 // and one of what their moves or nodes are worth

	// The last choice that was looked ahead from. Its worths are good until the next push.
	options *moves
	worths  []float64
}

const (
	mostRecent = 1 << 11 // estimates that a worker holds for one point
	mostDepth  = 2000    // kept situations that may be under way at once
)

func newWorker(s *staged, m *dist.Meter, order uint64) *worker {
	k := &worker{staged: s, walker: newWalker(s.game, m), order: order}
	for _, p := range s.game.program.Points {
		k.recent = append(k.recent, store{index: dist.NewTupleIndex(m, len(p.Live))})
	}
	return k
}

// value returns what the situation where the walker stands is worth. It is at p.
func (k *worker) value(p *compile.Point) estimate {
	if p.Kind == compile.End || p.Kind == compile.Dropped {
		return estimate{}
	}
	mark := len(k.live)
	k.live = k.walker.save(p.Live, k.live)
	var found estimate
	if stage := k.staged.stages[p.Index]; stage != nil && stage.entry != p {
		found = k.lookAhead(p, k.live[mark:])
	} else {
		found = k.keptValue(p, k.live[mark:])
	}
	k.live = k.live[:mark]
	return found
}

func (k *worker) keptValue(p *compile.Point, live []int64) estimate {
	recent := &k.recent[p.Index]
	if number, known := recent.index.Find(live); known {
		return recent.estimates[number]
	}
	found, known := k.staged.recall(p, live)
	if !known {
		if k.depth++; k.depth > mostDepth {
			dist.Must(errTooDeep)
		}
		outer, mark := k.steps, len(k.terms)
		k.steps = situationCost
		if stage := k.staged.stages[p.Index]; stage != nil {
			values, bound := k.solveStage(stage, live, nil)
			k.noteTies(stage, values)
			found = estimate{values[decision.Start], bound}
		} else {
			found = k.lookAhead(p, live)
		}
		k.staged.keep(p, live, found, k.steps)
		k.depth, k.steps, k.terms = k.depth-1, outer, k.terms[:mark]
	}
	if len(recent.estimates) == mostRecent {
		recent.index.Reset()
		recent.estimates = recent.estimates[:0]
	}
	recent.index.Put(live)
	recent.estimates = append(recent.estimates, found)
	return found
}

// push makes room for n terms. A later push may move the stack, but never changes them.
func (k *worker) push(n int) []float64 {
	k.terms = append(k.terms, make([]float64, n)...)
	return k.terms[len(k.terms)-n:]
}

// start returns where this worker starts a loop over n things.
func (k *worker) start(n int) int {
	k.order *= 0xd1342543de82ef95
	return int(k.order >> 32 * uint64(n) >> 32)
}

// solveStage pushes the value of each node of a stage that carries the given situation.
// If took is set, it is told what is taken at each leaf that is a fleeting choice.
func (k *worker) solveStage(s *stage, carried []int64, took func(leaf int32, take int64)) (values []float64, bound float64) {
	values, leaves := k.push(int(s.explorer.graph.Nodes())), s.acyclic.Leaves
	for i, at := 0, k.start(len(leaves)); i < len(leaves); i, at = i+1, at+1 {
		if at == len(leaves) {
			at = 0
		}
		site, own := s.explorer.situationOf(leaves[at])
		k.walker.load(s.entry.Live, carried)
		k.walker.load(site.vars, own)
		leaf := k.value(site.point)
		values[leaves[at]], bound = leaf.value, max(bound, leaf.bound)
		if took != nil && s.fleeting[site.point.Index] {
			took(leaves[at], k.options.values[firstBest(k.worths, leaf.value)])
		}
	}
	k.steps += 2*s.explorer.graph.Edges() + moveCost*len(leaves)
	return values, s.acyclic.Solve(values, bound)
}

// weigh pushes what each move is worth from the situation where the walker stands. It returns a bound on their errors.
func (k *worker) weigh(p *compile.Point, live []int64) (moves *moves, worths []float64, bound float64) {
	w := k.walker
	moves = w.movesFrom(p)
	worths = k.push(moves.count)
	var size float64
	for i, at := 0, k.start(moves.count); i < moves.count; i, at = i+1, at+1 {
		if at == moves.count {
			at = 0
		}
		w.load(p.Live, live)
		next, gain := w.follow(p, moves.at(at))
		after := k.value(next)
		worths[at] = float64(gain) + after.value
		if after.bound > bound {
			bound = after.bound
		}
		if term := math.Abs(float64(gain)) + math.Abs(after.value); term > size {
			size = term
		}
	}
	k.steps += moveCost * moves.count
	return moves, worths, bound + decision.Rounding(moves.count, size+bound)
}

// lookAhead returns the value of a situation from those that follow it.
func (k *worker) lookAhead(p *compile.Point, live []int64) (found estimate) {
	mark := len(k.terms)
	moves, worths, bound := k.weigh(p, live)
	if kind := kindOf(p); kind == decision.Chance {
		for i, chance := range moves.odds.Chances {
			found.value += float64(chance * worths[i])
		}
	} else {
		found.value = bestOf(kind, worths)
		k.noteTie(p, worths, found.value)
		k.options, k.worths = moves, worths
	}
	found.bound, k.terms = bound, k.terms[:mark]
	return found
}

func bestOf(kind decision.Kind, worths []float64) float64 {
	sign, best := kind.Sign(), math.Inf(-1)
	for _, worth := range worths {
		if sign*worth > best {
			best = sign * worth
		}
	}
	return sign * best
}

// equals reports whether an option is as good as the best, but for rounding.
func equals(worth, best float64) bool { return math.Abs(worth-best) <= 0x1p-46*math.Abs(best) }

// firstBest returns the first option that is as good as the best.
func firstBest(worths []float64, best float64) int {
	return slices.IndexFunc(worths, func(worth float64) bool { return equals(worth, best) })
}

func (k *worker) noteTie(p *compile.Point, worths []float64, best float64) {
	if k.staged.ties[p.Index].Load() {
		return
	}
	count := 0
	for _, worth := range worths {
		if equals(worth, best) {
			count++
		}
	}
	if count > 1 {
		k.staged.ties[p.Index].Store(true)
	}
}

func (k *worker) noteTies(s *stage, values []float64) {
	for _, site := range s.explorer.sites {
		if site.leaf || site.point.Kind != compile.Choice || k.staged.ties[site.point.Index].Load() {
			continue
		}
		for _, n := range site.nodes {
			mark := len(k.terms)
			k.noteTie(site.point, k.worthsAt(s, n, values), values[n])
			k.terms = k.terms[:mark]
		}
	}
}

// worthsAt pushes what each edge of a node of a stage is worth.
func (k *worker) worthsAt(s *stage, n int32, values []float64) []float64 {
	to, rewards := s.explorer.graph.From(n)
	worths := k.push(len(to))
	for i := range to {
		worths[i] = float64(rewards[i]) + values[to[i]]
	}
	return worths
}
