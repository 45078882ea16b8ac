package graph

import (
	"math"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/kernel"
)

// FailWhere ends the batch with fault(x, y) if bad holds in some lane.
func (g *Graph) FailWhere(bad, x, y *Value, fault func(x, y int64) error) {
	if bad.Is(0) {
		return
	}
	g.lastCheck = g.add(&node{
		in:    []*Value{g.as(kernel.Int8, bad), x, y},
		after: g.rolls,
		effect: func(_, in []kernel.Column) action {
			xLane, yLane := x.lane, y.lane
			return func(m *Machine, n int) error {
				if i := kernel.Find(m.memory, in[0], 0, n); i < n {
					return fault(kernel.Get(m.memory, xLane, in[1], i), kernel.Get(m.memory, yLane, in[2], i))
				}
				return nil
			}
		},
	})
}

// Checked does arithmetic lane by lane in 64 bits, for results within r. A fault counts only in a live lane.
func (g *Graph) Checked(live *Value, r plan.Range, x, y *Value, apply func(x, y int64) (int64, error)) *Value {
	const slowness = 32 // in operands of a kernel
	g.Spend(slowness)
	g.lastCheck = g.add(&node{
		in:    []*Value{g.stored(kernel.Int8, live), g.stored(kernel.Int64, x), g.stored(kernel.Int64, y)},
		after: g.rolls,
		effect: func(out, in []kernel.Column) action {
			return func(m *Machine, n int) (err error) {
				xs, ys := kernel.View[int64](m.memory, in[1], n), kernel.View[int64](m.memory, in[2], n)
				results := kernel.View[int64](m.memory, out[0], n)
				for i, live := range kernel.View[int8](m.memory, in[0], n) {
					if live == 0 {
						results[i] = r.Min
					} else if results[i], err = apply(xs[i], ys[i]); err != nil {
						return err
					}
				}
				return nil
			}
		},
	})
	return g.output(g.lastCheck, r, kernel.Int64)
}

// A Miss returns the error for a value that was assumed to lie within one range, and was seen in another.
type Miss func(seen plan.Range) error

// Guard makes the batch end in miss, after this pass, if a value of the body leaves r.
// The errors of all a pass's guards are joined.
func (l *Loop) Guard(v *Value, r plan.Range, miss Miss) { l.guardAfter(0, v, r, miss) }

func (l *Loop) guardAfter(safePasses uint64, v *Value, r plan.Range, miss Miss) {
	if v.Union(r) == r {
		return
	}
	lane, low, high := v.lane, max(r.Min, v.Min), min(r.Max, v.Max)
	l.Body.add(&node{
		in: []*Value{l.Body.stored(lane, v)},
		effect: func(_, in []kernel.Column) action {
			return func(m *Machine, n int) error {
				if uint64(m.frames[l.index].passes) >= safePasses && (low > high || !kernel.Within(m.memory, lane, in[0], n, low, high)) {
					m.misses = append(m.misses, miss(Between(kernel.Extremes(m.memory, lane, in[0], n))))
				}
				return nil
			}
		},
	})
}

// safePasses returns how many passes c takes, at least, to get from its entry to the edge of its range.
func (c *Carried) safePasses() uint64 {
	const depth = 6 // of the operations followed
	step, ok := c.drift(c.Next, depth)
	if !ok {
		return 0
	}
	safe := uint64(math.MaxUint64)
	if step.Max > 0 && c.Next.Max > c.Head.Max {
		safe = Span(Between(c.entry.Max, c.Head.Max)) / uint64(step.Max)
	}
	if step.Min < 0 && c.Next.Min < c.Head.Min {
		safe = min(safe, Span(Between(c.Head.Min, c.entry.Min))/-uint64(step.Min))
	}
	return safe
}

// drift bounds how far v can lie from some value that c has had, or may have entered with.
func (c *Carried) drift(v *Value, depth int) (r plan.Range, ok bool) {
	v = unconverted(v)
	switch n := v.node; {
	case v == c.Head || v.Union(c.entry.Range) == c.entry.Range:
		return plan.Range{}, true
	case depth == 0 || v.IsConstant() || n.effect != nil || len(n.in) == 0:
		return r, false
	case n.op == kernel.Select:
		yes, yesOK := c.drift(n.in[1], depth-1)
		no, noOK := c.drift(n.in[2], depth-1)
		return yes.Union(no), yesOK && noOK
	case n.op == kernel.Add || n.op == kernel.Sub:
		op := plan.Add
		if n.op == kernel.Sub {
			op = plan.Sub
		}
		r, ok = c.drift(n.in[0], depth-1)
		for _, term := range n.in[1:] {
			var overflows bool
			r, overflows = op.Bounds(r, term.Range)
			ok = ok && !overflows
		}
		return r, ok
	default:
		return r, false
	}
}
