package compile

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
)

// survey fills in what the steps do with each pool.
func (s *splitter) survey(steps []plan.Step, results []*plan.Var) {
	visit := func(item any) bool {
		if stat, v := fixedStat(item); stat != nil {
			if u := s.of(v); u.find(stat) == nil {
				u.indirect = u.indirect || !direct(stat)
				u.stats = append(u.stats, &statUse{stat: stat})
			}
			return false
		}
		if v := plan.Reads(item); v != nil {
			s.of(v).whole = true
		}
		return true
	}
	for _, v := range results {
		s.of(v).whole = true
	}
	dice := s.fairDice(steps)
	plan.EachStatement(steps, func(step plan.Step) {
		for _, v := range plan.Sets(step) {
			s.of(v).stated = v.Pool
		}
		more, grows := appended(step)
		nodes := plan.Operands(step)
		switch x := step.(type) {
		case *plan.Bind:
			if u := s.of(x.Var); grows {
				u.grows, nodes = true, []plan.Node{more}
				u.several = u.several || more.AboutPool().Size != plan.Only(1)
				u.comesFrom(dice(more))
			} else if merge, ok := x.Value.(*plan.Merge); !ok || len(merge.Parts) > 0 {
				u.comesFrom(dice(x.Value))
			}
		case *plan.Until: // its condition reads the rolls so far, which are the loop-free engine's business
			s.of(x.Var).mixed, nodes = true, nil
			plan.Inspect(x, func(item any) bool {
				_, v := fixedStat(item)
				return v != x.Var && plan.Reads(item) != x.Var && visit(item)
			})
		case *plan.Choose:
			if s.of(x.Var).mixed = true; x.Option != nil {
				s.of(x.Option).whole = true
			}
			for _, v := range decides(s.compiler.plan, x) {
				s.of(v).whole = true
			}
		case *plan.Deal:
			s.of(x.Hand).mixed, s.of(x.Rest).mixed = true, true
		default:
		}
		for _, node := range nodes {
			plan.Inspect(node, visit)
		}
	})
}

func (s *splitter) of(v *plan.Var) *poolUses {
	if s.uses[v] == nil {
		s.uses[v] = &poolUses{}
	}
	return s.uses[v]
}

// fairDice returns a function that gives the faces of a node that is fresh rolls of one fair die, and otherwise nil.
// It sees through a name that is given in one statement and read only in the next, as nothing else can know its faces.
func (s *splitter) fairDice(steps []plan.Step) func(plan.Node) plan.Faces {
	reads, values := map[*plan.Var]int{}, map[*plan.Var]plan.Node{}
	plan.InspectSteps(steps, func(item any) bool {
		reads[plan.Reads(item)]++
		return true
	})
	pair := func(block []plan.Step) {
		for i := 1; i < len(block); i++ {
			bind, isBind := block[i-1].(*plan.Bind)
			next, isNextBind := block[i].(*plan.Bind)
			if isBind && isNextBind && !bind.Var.Changes && reads[bind.Var] == 1 && slices.Contains(plan.FreeVars(next.Value), bind.Var) {
				values[bind.Var] = bind.Value
			}
		}
	}
	pair(steps)
	plan.EachStatement(steps, func(step plan.Step) {
		plan.Rebuild(step, same, func(block []plan.Step) []plan.Step { pair(block); return nil })
		if choice, ok := step.(*plan.Choose); ok {
			for _, v := range decides(s.compiler.plan, choice) {
				reads[v]++
			}
		}
	})
	var faces func(plan.Node) plan.Faces
	faces = func(x plan.Node) plan.Faces {
		switch x := x.(type) {
		case *plan.Ref, *plan.PoolRef:
			if v := plan.Reads(x); values[v] != nil && reads[v] == 1 {
				return faces(values[v])
			}
		case *plan.Entry:
			return faces(x.X)
		case *plan.Merge:
			if len(x.Parts) == 1 {
				return faces(x.Parts[0])
			}
		case *plan.Stat:
			if x.Kind == plan.Sum && x.Pool.AboutPool().Size == plan.Only(1) {
				return faces(x.Pool)
			}
		case *plan.Dice:
			unlike := func(run plan.Run) bool { return run.Weight != x.Faces[0].Weight }
			if x.Sides == nil && len(x.Suffixes) == 0 && !slices.ContainsFunc(x.Faces, unlike) {
				return x.Faces
			}
		}
		return nil
	}
	return faces
}

// hoards reports whether an endless loop of the compiler's own still appends to a pool that is not cut down.
func (s *splitter) hoards(steps []plan.Step) (found bool) {
	plan.EachStatement(steps, func(step plan.Step) {
		loop, ok := step.(*plan.Repeat)
		if !ok || loop.Count != nil || slices.ContainsFunc(s.compiler.plan.Loops, func(own *plan.Repeat) bool { return own.Span == loop.Span }) {
			return
		}
		plan.EachStatement(loop.Body, func(step plan.Step) {
			_, grows := appended(step)
			found = found || grows
		})
	})
	return found
}
