package compile

import (
	"maps"
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// A Viewer finds all that a stretch of a program can see of some Vars which it does not set. It works out as much as those
// decide, and their view is the values that are left in the rest. Of turn = 1, a = 30 and b = 50, the code
//
//	if a + total * (turn == 1) >= 100 or b + total * (turn == 2) >= 100 { stop }
//
// leaves `30 + total * 1 >= 100 or no`. So it does the same for any b below 100.
type Viewer struct {
	vars  []*plan.Var
	fixed varSet // the same
	pure  *run.Compiler
	frame run.Frame
	start sight

	view   []int64
	inFull []*plan.Var
	looks  int // counts the calls of View
}

// A sight adds to the view what is left in some code. For a node, it returns the value instead if the Vars decide that.
type sight func() (value int64, known bool)

// NewViewer returns the viewer of the code from a point on, as far as it stays inside some points, which are given by Index.
func (p *Program) NewViewer(from *Point, inside []bool, vars []*plan.Var, pools *run.Pools) *Viewer {
	v := &Viewer{vars: vars, fixed: setOf(vars...), pure: run.NewCompiler(pools, nil), frame: p.NewFrame()}
	sights := map[*block]sight{nil: together(nil)}
	var of func(*block) sight
	of = func(b *block) sight {
		if sights[b] != nil {
			return sights[b]
		}
		var parts []sight
		var seen int // the looks of the Viewer when it last came here
		sights[b] = func() (int64, bool) {
			if seen != v.looks {
				seen = v.looks
				together(parts)()
			}
			return 0, false
		}
		for _, item := range filter(b.items(), is[plan.Step]) {
			parts = append(parts, v.operands(item))
		}
		switch {
		case b.cond != nil:
			parts = append(parts, either(v.noted(b.cond), of(b.next), of(b.otherwise), func(int, int64, bool) {}))
		case b.point == nil || !inside[b.point.Index]:
			parts = append(parts, of(b.next))
		case b.point.taking != nil:
			parts = append(parts, v.operands(b.point.taking), of(b.point.resume))
		default:
			parts = append(parts, of(b.point.resume))
		}
		return sights[b]
	}
	v.start = of(from.resume)
	return v
}

// View returns the view of some values of the Vars, which is good until the next call, and whether it has each of them in full.
// It may meet a fault that the program would not, which unwinds through budget.Must.
func (v *Viewer) View(values []int64) (view []int64, full bool) {
	for i, held := range v.vars {
		v.frame[held.Index] = values[i]
	}
	v.view, v.inFull = v.view[:0], v.inFull[:0]
	v.looks++
	v.start()
	return v.view, every(v.vars, func(held *plan.Var) bool { return slices.Contains(v.inFull, held) })
}

func together(parts []sight) sight {
	return func() (int64, bool) {
		for _, part := range parts {
			part()
		}
		return 0, false
	}
}

// either is the sight of the arm that cond picks, or if that is not known of both, whose results go to left.
func either(cond, then, otherwise sight, left func(arm int, value int64, known bool)) sight {
	arms := [2]sight{otherwise, then}
	return func() (int64, bool) {
		if holds, known := cond(); known {
			return arms[plan.OneIf(holds != 0)]()
		}
		for i, arm := range arms {
			value, known := arm()
			left(i, value, known)
		}
		return 0, false
	}
}

// note adds the value of x to the view, if it is known.
func (v *Viewer) note(x plan.Node, value int64, known bool) {
	if known && !is[*plan.Const](x) {
		v.view, v.inFull = append(v.view, value), append(v.inFull, plan.Reads(x))
	}
}

// noted is sightOf for a node whose value is left in the view.
func (v *Viewer) noted(x plan.Node) sight {
	see := v.sightOf(x)
	return func() (int64, bool) {
		value, known := see()
		v.note(x, value, known)
		return value, known
	}
}

// operands is the sight of a step or a node that is not worked out.
func (v *Viewer) operands(item any) sight {
	var parts []sight
	withOperands(item, func(x plan.Node) plan.Node {
		parts = append(parts, v.noted(x))
		return x
	})
	return together(parts)
}

func (v *Viewer) decides(x plan.Node) bool {
	return run.Pure(x) && every(plan.FreeVars(x), v.fixed.has)
}

func (v *Viewer) sightOf(x plan.Node) sight {
	if !is[*plan.Const](x) && plan.FreeVars(x) == nil {
		return together(nil)
	}
	if v.decides(x) {
		read := v.pure.Node(x)
		return func() (int64, bool) { return read(v.frame), true }
	}
	switch x := x.(type) {
	case *plan.If:
		if _, margin := v.margin(x); margin != nil {
			return together([]sight{v.noted(margin)})
		}
		return either(v.noted(x.Cond), v.sightOf(x.Then), v.sightOf(x.Else), func(arm int, value int64, known bool) {
			v.note([...]plan.Node{x.Else, x.Then}[arm], value, known)
		})
	case *plan.Binary:
		left, right := v.sightOf(x.X), v.sightOf(x.Y)
		return func() (int64, bool) {
			a, knowsA := left()
			b, knowsB := right()
			if value, fits := x.Op.Apply(a, b); knowsA && knowsB && fits {
				return value, true
			}
			v.note(x.X, a, knowsA)
			v.note(x.Y, b, knowsB)
			return 0, x.Op == plan.Mul && (knowsA && a == 0 || knowsB && b == 0)
		}
	}
	return v.operands(x)
}

// margin writes a test as `sum + margin >= 0`, where the Vars decide the margin and are no part of the sum. Otherwise that is nil.
// Of `a + total >= 100 or b + total >= 100`, only the higher of a and b is then seen.
func (v *Viewer) margin(x plan.Number) (sum coefficients, margin plan.Number) {
	if test, ok := x.(*plan.Binary); ok && test.Op.Compares() && test.Op.Holds(1, 0) != test.Op.Holds(-1, 0) {
		sum, margin = coefficients{}, binary(plan.Sub, test.X, test.Y)
		if test.Op.Holds(-1, 0) {
			margin = binary(plan.Sub, test.Y, test.X)
		}
		if margin = linear(offset(margin, plan.OneIf(test.Op.Holds(0, 0))-1), v.fixed, 1, sum); margin != nil && v.decides(margin) {
			return sum, margin
		}
	} else if or, ok := x.(*plan.If); ok && or.Then.About().Value == plan.Only(1) && is[*plan.Const](or.Then) {
		sum, first := v.margin(or.Cond)
		if other, second := v.margin(or.Else); first != nil && second != nil && maps.Equal(sum, other) {
			return sum, binary(plan.Max, first, second)
		}
	}
	return nil, nil
}
