package column

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/graph"
	"example.com/fluke/internal/lab/sim/pool"
)

// until keeps what is read from its pool as running values. It carries the entries only if something else is read.
func (c *compiler) until(u *plan.Until) {
	delete(c.names, u.Var)
	l := c.enter(u, u.Span, c.live, true)
	roll := c.g.Clamp(c.number(u.Body), u.Body.About().Value)
	pool.Vet(roll.Range)
	l.countPass()

	stats := c.source.stats[u.Var]
	needsEntries := u.Var.Changes || c.source.mentions[u.Var] > len(stats)
	var soFar binding
	var exits []func() runningValue
	for _, s := range stats {
		if soFar.kept(s) != nil {
			continue
		}
		afterward := slices.ContainsFunc(stats, func(t *plan.Stat) bool { return readingOf(t) == readingOf(s) && c.source.afterward[t] })
		now, carried := l.running(s, roll, afterward)
		if now == nil {
			needsEntries = true
			continue
		}
		soFar.running = append(soFar.running, runningValue{readingOf(s), now})
		if afterward {
			exits = append(exits, func() runningValue { return runningValue{readingOf(s), carried.Exit} })
		}
	}
	var entries *carriedPool
	if needsEntries {
		entries = l.carryPool(u.Var, pool.Of(l.outside.g))
		soFar.pool = pool.Merge(c.g, entries.head(), pool.Of(c.g, pool.Entry{Value: roll, Copies: c.g.Constant(1)}))
		soFar.pool.Shuffled = true
		entries.update(soFar.pool)
	}
	c.names[u.Var] = soFar
	l.leave(c.g.AndNot(c.live, c.number(u.Cond)))

	var after binding
	for _, exit := range exits {
		after.running = append(after.running, exit())
	}
	if needsEntries {
		after.pool = entries.exit()
	}
	c.names[u.Var] = after
}

const (
	facesAsColumns = 16   // the most for which Matches is faster from a pool that is held by face
	mostFaces      = 1024 // for which Distinct or Matches keeps a record of each
)

// running returns s for the rolls up to this one, and what carries it out of the loop if it is read afterward.
// It returns nil if s cannot be worked out from the last pass's values and the new roll.
func (l *loop) running(s *plan.Stat, roll *graph.Value, afterward bool) (now *graph.Value, carried *graph.Carried) {
	g, faces := l.c.g, graph.Span(roll.Range)+1
	if s.Arg != nil && !l.isSettled(s.Arg) {
		return nil, nil
	}
	// from starts a value whose range is known, and counter one whose range is guessed.
	from := func(start int64, r plan.Range) *graph.Value {
		carried = l.inner.Carry(l.outside.g.Constant(start), r, nil)
		return carried.Head
	}
	counter := func() *graph.Value {
		carried = l.carry(readingOf(s), l.outside.g.Constant(0))
		return carried.Head
	}

	switch kind := s.Kind; {
	case kind == plan.Last && !afterward:
		return roll, nil
	case kind == plan.Last:
		from(roll.Min, roll.Range)
		now = roll
	case kind == plan.Highest:
		now = g.Max(from(roll.Min, roll.Range), roll)
	case kind == plan.Lowest:
		now = g.Min(from(roll.Max, roll.Range), roll)
	case kind == plan.Size:
		now = g.Add(counter(), g.Constant(1))
	case kind == plan.Sum:
		now = g.Add(counter(), roll) // a million faces that pass pool.Vet cannot overflow
	case kind == plan.Count:
		now = g.Add(counter(), g.Compare(roll, s.Test, l.c.number(s.Arg)))
	case kind == plan.Streak:
		longest := counter()
		run := l.carry(readingOf(s), l.outside.g.Constant(0)) // the current one, which shares that range
		run.Next = g.Choose(g.And(l.c.live, g.Compare(roll, plan.Eq, l.c.number(s.Arg))), g.Add(run.Head, g.Constant(1)), g.Constant(0))
		now = g.Max(longest, run.Next)
	case kind == plan.Distinct && faces <= mostFaces:
		all, isNew := graph.Between(0, int64(faces)), l.inner.IsNew(roll)
		if afterward {
			isNew = g.And(l.c.live, isNew)
		}
		now = g.Known(g.Add(from(0, all), isNew), all)
		carried.Next = now
		return now, carried
	case kind == plan.Matches && faces > facesAsColumns && faces <= mostFaces:
		most := counter()
		if most.Max >= graph.MostOccurrences {
			panic(graph.Refusal{})
		}
		now = g.Max(most, l.inner.Occurrences(roll))
	default:
		return nil, nil
	}
	l.update(carried, now)
	return now, carried
}

// isSettled reports whether n has its value already, and keeps it from here on.
func (l *loop) isSettled(n plan.Number) bool {
	return n.About().Rolls.Max == 0 && !n.About().MayFail && !plan.Contains(n, func(item any) bool {
		v := plan.Reads(item)
		return v != nil && (v.Changes || !l.outside.names[v].isSet())
	})
}
