package exact

import (
	"math"

	"example.com/fluke/internal/lab/plan"
)

// This file bounds what the unresolved tail of a formula of exploding dice can be worth. Its range would be of little use, as that
// allows for a million explosions of each die. The q-norm of X is E[|X|^q]^(1/q), and by Hölder's inequality
// an event of chance c adds at most norm² c^(1-2/q) to the mean square.

// tailOrder is that q. A higher one loses less of the chance, but has a larger norm.
const tailOrder = 16

// norms bounds those of the nodes of a plan that has no loops.
type norms struct {
	values map[*plan.Var]plan.Node // of the names that are set once
	visits int
}

func newNorms(p *plan.Plan) *norms {
	n := &norms{values: map[*plan.Var]plan.Node{}}
	plan.InspectSteps(p.Steps, func(item any) bool {
		if bind, ok := item.(*plan.Bind); ok && !bind.Var.Changes {
			n.values[bind.Var] = bind.Value
		}
		return true
	})
	return n
}

// of bounds the q-norm of a number, or that of the sum of the sizes of a pool's entries.
func (n *norms) of(x plan.Node, q float64) float64 {
	const mostVisits = 1000 // a name is visited once for each mention
	bound := x.About().Value.Reach()
	if pool, ok := x.(plan.Pool); ok {
		bound = float64(pool.AboutPool().Size.Max) * pool.AboutPool().Face.Reach()
	}
	if n.visits++; n.visits > mostVisits {
		return bound
	}
	if norm := n.derive(x, q); norm < bound {
		return norm
	}
	return bound
}

func (n *norms) derive(x plan.Node, q float64) float64 {
	if value := n.values[plan.Reads(x)]; value != nil {
		return n.of(value, q)
	}
	switch x := x.(type) {
	case *plan.Binary:
		if x.Op == plan.Mul {
			return n.of(x.X, 2*q) * n.of(x.Y, 2*q)
		}
		return n.of(x.X, q) + n.of(x.Y, q) + 1 // no other operator gives more
	case *plan.Unary:
		return n.of(x.X, q) + 1
	case *plan.If:
		return n.of(x.Then, q) + n.of(x.Else, q)
	case *plan.Let:
		return n.of(x.Value, q)
	case *plan.Keep:
		return n.of(x.Pool, q)
	case *plan.Stat:
		if x.Kind == plan.Sum || x.Kind.Is(plan.GivesEntry) {
			return n.of(x.Pool, q)
		}
	case *plan.Dice:
		if x.Sides == nil {
			return n.of(x.Count, q) * (x.Faces.Range().Reach() + 1) * rollsNorm(x, q)
		}
	}
	return math.Inf(1)
}

// rollsNorm bounds the q-norm of how often one of the dice is rolled. If it explodes with the chance p, that
// is at most 1 + E/ln(1/p) for an exponential E, whose norm is at most q.
func rollsNorm(x *plan.Dice, q float64) float64 {
	rolls := 1.0
	for i, suffix := range x.Suffixes {
		switch {
		case suffix.Kind == plan.CutSuffix:
		case i > 0 || suffix.Kind == plan.RerollOnce || suffix.Kind == plan.RerollAlways:
			return math.Inf(1)
		default:
			rolls = 1 + q/math.Log(float64(x.Faces.Total())/float64(suffix.On(x.Faces).Weight(x.Faces)))
		}
	}
	return rolls
}
