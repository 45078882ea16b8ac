package compile

import (
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// dropRepeats keeps one entry of each face in the rolls of which nothing asks how often a face came up.
// A player who holds one of each face then has 3,301 ways to roll 7d12, in place of 31,824.
func (c *compiler) dropRepeats(steps []plan.Step, results []*plan.Var) []plan.Step {
	if len(c.plan.Choices) > 0 { // a strategy sees the real dice
		return steps
	}
	counted := multiplicities{}
	for _, v := range results {
		counted[v] = true
	}
	for known := -1; known < len(counted); {
		known = len(counted)
		plan.InspectSteps(steps, counted.visit)
	}
	var block func([]plan.Step) []plan.Step
	block = func(steps []plan.Step) (rewritten []plan.Step) {
		for _, step := range steps {
			step = plan.Rebuild(step, same, block)
			if bind, ok := step.(*plan.Bind); ok && bind.Var.Pool && !counted[bind.Var] {
				c.renamed[bind.Var] = true
				if dice, ok := bind.Value.(*plan.Dice); ok && dice.Size.Max > 1 {
					bind.Value = c.eachSet(dice, false)
				} else if merge, ok := bind.Value.(*plan.Merge); ok && !merge.Ordered && len(merge.Parts) > 1 && !slices.ContainsFunc(merge.Parts, func(p plan.Pool) bool { return plan.Reads(p) == nil }) {
					bind.Value = c.eachSet(merge, false)
				}
			}
			rewritten = append(rewritten, step)
		}
		return rewritten
	}
	return block(steps)
}

// eachSet returns a pool with one entry for each set of another: its face, or else its size.
func (c *compiler) eachSet(of plan.Pool, size bool) plan.Pool {
	at, facts := of.About().Span, *of.AboutPool()
	facts.Size.Min, facts.Value, facts.Ordered = min(facts.Size.Min, 1), plan.Everything, false
	each := &plan.Each{PoolFacts: facts, Over: plan.OverSets, Pool: of, First: c.newVar("face", false), Second: c.newVar("copies", false)}
	if each.Body = entry(ref(at, each.First)); size {
		each.Body = entry(ref(at, each.Second))
	}
	return each
}

// multiplicities holds the pools in which it matters how many entries show a face.
type multiplicities map[*plan.Var]bool

// visit is for [plan.Inspect]. It marks every pool that is read, but those that are asked only which faces they have.
func (counted multiplicities) visit(item any) bool {
	var asked plan.Pool
	var others []plan.Node
	switch x := item.(type) {
	case *plan.PoolRef:
		counted[x.Var] = true
	case *plan.Bind:
		if !counted[x.Var] {
			asked, _ = x.Value.(plan.Pool)
		}
	case *plan.Stat:
		if x.Kind.Is(plan.PresenceOnly) {
			asked = x.Pool
		}
	case *plan.Binary:
		if count := testedForAny(x); count != nil {
			asked, others = count.Pool, []plan.Node{count.Arg}
		}
	case *plan.Each:
		if x.Over == plan.OverSets && !slices.Contains(plan.FreeVars(x.Body), x.Second) {
			asked, others = x.Pool, []plan.Node{x.Body}
		}
	case *plan.Common:
		if hasNoRepeats(x.Other) {
			asked, others = x.Pool, []plan.Node{x.Other}
		} else if hasNoRepeats(x.Pool) {
			asked, others = x.Other, []plan.Node{x.Pool}
		}
	}
	if asked == nil {
		return true
	}
	counted.askFaces(asked)
	for _, node := range others {
		plan.Inspect(node, counted.visit)
	}
	return false
}

// askFaces visits a pool of which only the faces matter.
func (counted multiplicities) askFaces(pool plan.Pool) {
	switch x := pool.(type) {
	case *plan.PoolRef:
		return
	case *plan.Merge:
		for _, part := range x.Parts {
			counted.askFaces(part)
		}
		return
	case *plan.Each:
		if x.Over == plan.OverEntries && run.Pure(x.Body) {
			counted.askFaces(x.Pool)
			plan.Inspect(x.Body, counted.visit)
			return
		}
	}
	plan.Inspect(pool, counted.visit)
}

// testedForAny returns the count in a comparison that only asks whether it is 0.
func testedForAny(x *plan.Binary) *plan.Stat {
	count, isStat := x.X.(*plan.Stat)
	limit, fixed := x.Y.(*plan.Const)
	if isStat && fixed && count.Kind == plan.Count && x.Op.Compares() && (limit.N == 0 || limit.N == 1 && (x.Op == plan.Ge || x.Op == plan.Lt)) {
		return count
	}
	return nil
}

func hasNoRepeats(pool plan.Pool) bool {
	list, isList := pool.(*plan.List)
	_, isInterval := pool.(*plan.Interval)
	return isInterval || isList && !slices.ContainsFunc(list.Faces, func(run plan.Run) bool { return run.Weight > 1 })
}
