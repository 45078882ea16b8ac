package best

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
)

// A staged game is too large to list, but has stages and no cycle. It is solved by backward induction,
// and values are kept only between stages. What lies inside one is worked out again when it is asked for.
//
// Every worker searches the whole game depth first, each in an order of its own, and takes what others have found.
type staged struct {
	game   *game
	stages []*stage      // by point: the stage that it starts, or that makes it fleeting
	ties   []atomic.Bool // by point

	mu    sync.Mutex // guards the rest until the game is solved
	meter *dist.Meter
	kept  []*store // by point
	err   error

	helpers   sync.Pool // of *worker, for questions about the solved game
	playbooks playbooks
}

// A store holds an estimate for each of some situations at one point.
type store struct {
	index     *dist.TupleIndex
	estimates []estimate
}

// errTooDeep halts a search that has gone round a cycle, or into a very long game. Listing suits both.
var errTooDeep = errors.New("the game is too deep to search")

func newStaged(g *game, m *dist.Meter, stages []*stage) *staged {
	points := g.program.Points
	s := &staged{game: g, meter: m, stages: make([]*stage, len(points)), ties: make([]atomic.Bool, len(points))}
	for _, stage := range stages {
		s.stages[stage.entry.Index] = stage
		for i, fleeting := range stage.fleeting {
			if fleeting {
				s.stages[i] = stage
			}
		}
	}
	for _, p := range points {
		s.kept = append(s.kept, &store{index: dist.NewTupleIndex(m, len(p.Live))})
	}
	s.helpers.New = func() any { return newWorker(s, unlimited(), 0) }
	return s
}

// unlimited returns a meter for work that has been done once already.
func unlimited() *dist.Meter {
	return dist.NewMeter(context.Background(), dist.NewBudget(dist.Limits{Bytes: 1 << 60}))
}

// solve returns the value of the game.
func (s *staged) solve(ctx context.Context, limits Limits) (estimate, error) {
	values := make([]estimate, limits.Threads)
	var workers sync.WaitGroup
	for i := range values {
		workers.Go(func() {
			// This meter sees only the dice and the options, which each worker lists for itself.
			meter := dist.NewMeter(ctx, dist.NewBudget(dist.Limits{Steps: limits.Steps, Bytes: limits.Bytes}))
			err := attempt(func() { values[i] = newWorker(s, meter, uint64(i)).value(s.game.program.Start) })
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.err == nil {
				s.err = err
			}
		})
	}
	workers.Wait()
	s.playbooks.open(s)
	return values[0], s.err
}

// recall returns the estimate of a situation at p, if a worker has found it.
func (s *staged) recall(p *compile.Point, live []int64) (estimate, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	dist.Must(s.err)
	kept := s.kept[p.Index]
	if number, found := kept.index.Find(live); found {
		return kept.estimates[number], true
	}
	return estimate{}, false
}

// keep stores an estimate that took so many steps. Only the first worker
// to find it is charged, so that the count does not depend on how many there are.
func (s *staged) keep(p *compile.Point, live []int64, found estimate, steps int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	kept := s.kept[p.Index]
	if _, added := kept.index.Put(live); added {
		kept.estimates = append(kept.estimates, found)
		s.meter.Hold(20)
		s.game.holdPools(s.meter)
		s.meter.Spend(steps)
	}
}

// count returns how many situations have been solved at p.
func (s *staged) count(p *compile.Point) int64 {
	stage := s.stages[p.Index]
	if stage == nil {
		return int64(s.kept[p.Index].index.Len())
	}
	return int64(s.kept[stage.entry.Index].index.Len()) * int64(len(stage.explorer.sites[p.Index].nodes))
}
