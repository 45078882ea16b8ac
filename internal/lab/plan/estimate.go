package plan

import "math"

// Leap estimates how far one stroke of luck can move the value of a question, so that a simulation
// can allow for a rare one that it never met. It is 1,000,000 for `if d10000 == 1 then 1000000 else 0`,
// but only 5 for `1000d6`, whose range is wide because it adds many small things.
//
// It looks at one pass of each loop, so it misses growth such as doubling.
func (p *Plan) Leap(ask *Ask) float64 {
	names := swings{}
	for _, step := range p.Steps {
		if step == ask {
			break
		}
		names.run([]Step{step}, true)
	}
	return names.of(ask.Value).leap
}

// A swing is how far one roll can move a value, and how far from 0 the value can be.
// For what can grow for ever, size counts only one round of growth.
type swing struct{ leap, size float64 }

func (s swing) or(t swing) swing { return swing{max(s.leap, t.leap), max(s.size, t.size)} }

func (s swing) plus(t swing) swing { return swing{s.leap + t.leap, s.size + t.size} }

func (s swing) times(t swing) swing {
	return swing{float64(s.leap*t.size) + float64(t.leap*s.size), s.size * t.size} // not fused, so that processors agree
}

// within cuts s down to what the range allows.
func (s swing) within(r Range) swing {
	whole := across(r)
	return swing{min(s.leap, whole.leap), min(s.size, whole.size)}
}

// across is the swing of a value that one roll can put anywhere in r.
func across(r Range) swing {
	return swing{max(float64(r.Max)-float64(r.Min), 0), max(r.Reach(), 0)}
}

// acrossKnown is across, unless the range has no real end.
func acrossKnown(r Range) swing {
	if r.saturated() {
		return swing{1, 1}
	}
	return across(r)
}

type swings map[*Var]swing

// run follows the steps. Unless they surely run once, whether a name changes is itself luck.
func (names swings) run(steps []Step, surely bool) {
	for _, step := range steps {
		switch step := step.(type) {
		case *Bind:
			value := names.of(step.Value)
			if !surely {
				value = value.or(names[step.Var])
				value.leap = max(value.leap, value.size)
			}
			names[step.Var] = value
		case *Until:
			names[step.Var] = names.of(step.Body).times(swing{1, 1})
		case *Deal:
			deck := acrossKnown(step.Deck.AboutPool().Face)
			names[step.Hand], names[step.Rest] = deck.repeated(names.of(step.Count)), names.of(step.Deck).or(deck)
		case *Choose:
			names[step.Var] = names.of(step.From).or(acrossKnown(step.From.AboutPool().Face))
		case *Branch:
			names.run(step.Then, false)
			names.run(step.Else, false)
		case *Repeat:
			names.run(step.Body, false)
		case *Stop, *Given, *Ask:
		}
	}
}

func (names swings) of(node Node) swing { return names.loosely(node).within(node.About().Value) }

func (names swings) loosely(node Node) swing {
	switch n := node.(type) {
	case *Const:
		return across(n.Value)
	case *Ref, *PoolRef:
		if known, ok := names[Reads(n)]; ok {
			return known
		}
	case *Unary:
		if n.Op != Not {
			return names.of(n.X)
		}
	case *Binary:
		switch divisor := n.Y.About().Value; {
		case n.Op == Add || n.Op == Sub:
			return names.of(n.X).plus(names.of(n.Y))
		case n.Op == Min || n.Op == Max:
			return names.of(n.X).or(names.of(n.Y))
		case n.Op == Mul:
			return names.of(n.X).times(names.of(n.Y))
		case n.Op.Divides() && n.Op != Mod && divisor.Min == divisor.Max && divisor.Min != 0:
			return names.of(n.X).times(swing{0, 1 / across(divisor).size}).or(swing{1, 1})
		}
	case *If:
		return names.either(n.Then, n.Else)
	case *PoolIf:
		return names.either(n.Then, n.Else)
	case *Let:
		names.run(n.Steps, true)
		return names.of(n.Value)
	case *PoolLet:
		names.run(n.Steps, true)
		return names.of(n.Value)
	case *Stat:
		if n.Kind == Sum || n.Kind.Is(GivesEntry) {
			return names.of(n.Pool)
		}
		return entries(n.Pool, swing{1, 1}) // the others count things
	case *Entry:
		return names.of(n.X)
	case *Keep:
		return names.of(n.Pool)
	case *Merge:
		var all swing
		for _, part := range n.Parts {
			all = all.plus(names.of(part))
		}
		return all
	case *Times:
		return names.of(n.Body).repeated(names.of(n.Count))
	case *Dice:
		if n.Sides != nil {
			sides := names.of(n.Sides).size
			return swing{sides, sides}.repeated(names.of(n.Count))
		}
		return across(n.Faces.Range()).repeated(names.of(n.Count))
	case Pool:
		return entries(n, acrossKnown(n.AboutPool().Face))
	}
	return acrossKnown(node.About().Value)
}

// either is the swing of a value that luck takes from a or from b.
func (names swings) either(a, b Node) swing {
	s := names.of(a).or(names.of(b))
	return swing{max(s.leap, s.size), s.size}
}

// repeated is the swing of a total of count such values, each rolled afresh.
func (s swing) repeated(count swing) swing {
	return swing{max(s.leap, s.size*count.leap), s.size * count.size}
}

// entries is the swing of a total over a pool, of which each entry has the given swing.
func entries(p Pool, each swing) swing {
	if size := p.AboutPool().Size.Max; size < MaxRolls {
		return each.repeated(swing{0, float64(size)})
	}
	return each
}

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
	bound := x.About().Value.Reach()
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
		if face := pool.AboutPool().Face.Reach(); face < 0.999*math.MaxInt64 {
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
