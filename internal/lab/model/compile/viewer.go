package compile

import (
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// A Viewer finds all that a stretch of a program can see of some Vars which it does not set. Their view is the values of the largest
// expressions that depend on nothing else, leaving out the branches that those rule out. Of turn = 1, a = 30 and b = 50, the code
//
//	if a >= 100 or b >= 100 { stop }
//	if turn == 1 { won = a + total >= 100 } else { won = b + total >= 100 }
//
// has the view no, yes, 30. So it does the same for any b below 100.
type Viewer struct {
	vars  []*plan.Var
	pure  *run.Compiler
	frame run.Frame
	start *sight

	view   []int64
	inFull []*plan.Var
	looks  int // counts the calls of View
}

// A sight is what a block or an expression sees: perhaps a value of its own, and then what follows.
type sight struct {
	read            func(run.Frame) int64
	whole           *plan.Var // that read returns as it is
	then, otherwise *sight    // of which read picks one
	parts           []*sight
	looks           int // those of the Viewer when it last came here
}

// NewViewer returns the viewer of the code from a point on, as far as it stays inside some points, which are given by Index.
func (p *Program) NewViewer(from *Point, inside []bool, vars []*plan.Var, pools *run.Pools) *Viewer {
	v := &Viewer{vars: vars, pure: run.NewCompiler(pools, nil), frame: p.NewFrame()}
	sights := map[*block]*sight{nil: nil}
	var of func(*block) *sight
	of = func(b *block) *sight {
		s, known := sights[b]
		if known {
			return s
		}
		s = &sight{}
		sights[b] = s
		items, next := b.items(), []*block{b.next, b.otherwise}
		if b.point != nil && inside[b.point.Index] {
			items, next = append(items, b.point.items()...), []*block{b.point.resume}
		}
		if b.cond != nil && v.decide(b.cond) {
			s.read, s.then, s.otherwise, next = v.pure.Node(b.cond), of(b.next), of(b.otherwise), nil
			items = items[:len(items)-1]
		}
		for _, item := range items {
			s.parts = append(s.parts, v.sightOf(item))
		}
		for _, b := range next {
			s.parts = append(s.parts, of(b))
		}
		return s
	}
	v.start = of(from.resume)
	return v
}

// decide reports whether the Vars alone decide x.
func (v *Viewer) decide(x plan.Node) bool {
	return run.Pure(x) && !slices.ContainsFunc(plan.FreeVars(x), func(free *plan.Var) bool { return !slices.Contains(v.vars, free) })
}

func (v *Viewer) sightOf(item any) *sight {
	s := &sight{}
	plan.Inspect(item, func(item any) bool {
		x, isNode := item.(plan.Node)
		switch choice, isIf := item.(*plan.If); {
		case isNode && len(plan.FreeVars(x)) == 0:
		case isNode && v.decide(x):
			s.parts = append(s.parts, &sight{read: v.pure.Node(x), whole: plan.Reads(x)})
		case isIf && v.decide(choice.Cond):
			s.parts = append(s.parts, &sight{read: v.pure.Node(choice.Cond), then: v.sightOf(choice.Then), otherwise: v.sightOf(choice.Else)})
		default:
			return true
		}
		return false
	})
	return s
}

// View returns the view of some values of the Vars, which is good until the next call, and whether it has each of them in full.
// It may meet a fault that the program would not, which unwinds through budget.Must.
func (v *Viewer) View(values []int64) (view []int64, full bool) {
	for i, held := range v.vars {
		v.frame[held.Index] = values[i]
	}
	v.view, v.inFull = v.view[:0], v.inFull[:0]
	v.looks++
	v.look(v.start)
	return v.view, !slices.ContainsFunc(v.vars, func(held *plan.Var) bool { return !slices.Contains(v.inFull, held) })
}

func (v *Viewer) look(s *sight) {
	if s == nil || s.looks == v.looks {
		return
	}
	if s.looks = v.looks; s.read != nil {
		value := s.read(v.frame)
		if v.view, v.inFull = append(v.view, value), append(v.inFull, s.whole); value != 0 {
			v.look(s.then)
		} else {
			v.look(s.otherwise)
		}
	}
	for _, part := range s.parts {
		v.look(part)
	}
}
