package plan

import "math"

// GrowsFast reports whether a loop may take some number past 64 bits within about a million passes.
// It follows the sizes of the names through a few hundred passes, as if every statement ran in each.
func (p *Plan) GrowsFast() bool {
	const passes, large, steepest = 128, 1 << 44, 12 // doubling the passes multiplies a cubic by 8
	var binds []*Bind
	InspectSteps(p.Steps, func(item any) bool {
		if bind, ok := item.(*Bind); ok && len(p.Loops) > 0 {
			binds = append(binds, bind)
		}
		return true
	})
	sizes := make(sizes, len(p.Vars))
	var largest [2]float64
	for half := range largest {
		for range passes {
			for _, bind := range binds {
				size := max(sizes[bind.Var.Index], sizes.of(bind.Value))
				if sizes[bind.Var.Index] = size; bind.Var.Changes {
					largest[half] = max(largest[half], size)
				}
			}
			if largest[half] >= large {
				return true
			}
		}
	}
	return largest[1] > steepest*largest[0]
}

// sizes has, by the index of a Var, about how far from 0 it has come.
type sizes []float64

func (s sizes) of(x Node) (size float64) {
	if r := x.About().Value; !r.saturated() {
		return max(-float64(r.Min), float64(r.Max))
	}
	if v := Reads(x); v != nil {
		return s[v.Index]
	}
	if b, ok := x.(*Binary); ok {
		switch divisor, fixed := b.Y.(*Const); {
		case b.Op == Add || b.Op == Sub:
			return s.of(b.X) + s.of(b.Y)
		case b.Op == Mul:
			return min(s.of(b.X)*s.of(b.Y), math.MaxInt64)
		case b.Op.Divides() && fixed:
			return s.of(b.X) / max(1, math.Abs(float64(divisor.N)))
		}
	}
	parts(x, func(part any) {
		if node, ok := part.(Node); ok {
			size = max(size, s.of(node))
		}
	})
	return size
}
