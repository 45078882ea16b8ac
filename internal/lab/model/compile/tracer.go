package compile

import (
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model/run"
)

// A Tracer is a Machine that notes how near each move comes to going another way.
type Tracer struct {
	*Machine
	Gaps []Gap // of the moves so far; a caller may reset it
}

// A Gap is what a run.Watcher is told.
type Gap struct{ Size, Period int64 }

// NewTracer is NewMachine for a Tracer.
func (p *Program) NewTracer(meter *budget.Meter, pools *run.Pools) *Tracer {
	t := &Tracer{}
	t.Machine = p.newMachine(meter, pools, func(gap, period int64) { t.Gaps = append(t.Gaps, Gap{gap, period}) })
	return t
}

// Trace is Follow, but returns nil if the move is not legal.
func (t *Tracer) Trace(point *Point, f run.Frame, move []int64) (next *Point) {
	s, known := &t.stops[point.Index], len(t.Gaps)
	fan, legal := t.Fan(point, f), false
	for i := 0; i < fan.Count && !legal; i++ {
		legal = slices.Equal(fan.At(i), move)
	}
	if !legal {
		return nil
	}
	// A fan may have been remembered, so go over what allows this one move.
	t.Gaps = t.Gaps[:known]
	if s.pool != nil {
		t.Gaps = append(t.Gaps, Gap{Size: s.count(f)})
		s.pool(f)
	}
	if s.legal != nil {
		f[point.offer.Option.Index] = move[0]
		s.legal(f)
	}
	for _, v := range s.keyVars {
		if point.dice != nil && !v.Pool {
			t.Gaps = append(t.Gaps, Gap{Size: f[v.Index]})
		}
	}
	next, _ = t.Follow(point, f, move)
	return next
}
