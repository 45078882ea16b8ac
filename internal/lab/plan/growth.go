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

func (s sizes) of(x Node) float64 {
	r := x.About().Value
	bound := max(-float64(r.Min), float64(r.Max))
	if _, fixed := x.(*Const); fixed || bound < 1<<32 { // a wider range may only be what is left of having none
		return bound
	}
	return min(bound, s.derive(x))
}

func (s sizes) derive(x Node) (size float64) {
	if v := Reads(x); v != nil {
		return s[v.Index]
	}
	if b, ok := x.(*Binary); ok {
		switch divisor, fixed := b.Y.(*Const); {
		case b.Op == Add || b.Op == Sub:
			return s.of(b.X) + s.of(b.Y)
		case b.Op == Mul:
			return s.of(b.X) * s.of(b.Y)
		case b.Op.Divides() && fixed:
			return s.of(b.X) / max(1, math.Abs(float64(divisor.N)))
		}
	}
	if pool, ok := x.(Pool); ok {
		// Faces at the very edge of 64 bits come from a name that has no range, as in [(claim + 1)..12].
		if face := max(-float64(pool.AboutPool().Face.Min), float64(pool.AboutPool().Face.Max)); face < 0.999*math.MaxInt64 {
			return face
		}
	}
	parts(x, func(part any) {
		if node, ok := part.(Node); ok {
			size = max(size, s.of(node))
		}
	})
	return size
}
