package compile

import (
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/chain/markov"
)

// This file summarises a loop as one roll of a die. A turn of Pig that holds at 20 carries both scores and reads neither, so it is
// solved once, as a game of its own, and every pair of scores has just its seven outcomes. As in a chunk, a name that is only added
// to yields an amount, and arithmetic on names that the loop never sets is done before it, as an input.
//
// An input for which the loop is endless, or too large, has the one outcome "not solved". The game then goes through the loop itself.

// summarise lays out a loop, behind its summary if it carries names that it does not read.
func (l *layout) summarise(x *plan.Repeat) {
	c, at := l.compiler, x.Span
	if c.Choosing || len(c.plan.Loops) == 0 || !hasSummary(x) { // endless rolls alone are over too soon to repay one
		l.repeat(x)
		return
	}
	known := len(c.vars)
	before, steps, after, outputs := c.isolate(x, l.live.after[x], l.depth > 0)
	inputs := findLiveness(c.plan, steps, outputs).before[steps[0]]
	if len(l.live.before[x].without(c.reward).without(inputs.among(c.vars)...).among(c.vars)) == 0 {
		c.forgetVars(known)
		l.repeat(x)
		return
	}
	inner := &Program{Plan: c.plan, reward: c.reward, caps: l.program.caps}
	c.layOut(inner, steps, outputs)
	inner.Vars, inner.Start.Live = slices.Clone(c.vars), inputs.among(c.vars)

	solved := c.newVar("solved", false)
	l.add(before...)
	point := l.pause(Chance, l.live.before[x].union(inputs))
	point.dice, point.Targets = &dice{inputs: inner.Start.Live, loop: inner}, slices.Concat(outputs, []*plan.Var{solved})
	l.add(after...)
	unsolved, done := l.test(ref(at, solved)), l.newBlock()
	l.jump(done, unsolved)
	l.repeat(x)
	l.jump(done, done)
}

// hasSummary reports whether a loop rolls dice and makes no choice. Each is laid out twice, so it must not hold a deep nest.
func hasSummary(x *plan.Repeat) bool {
	var rolls bool
	var loops int
	plan.Inspect(x, func(item any) bool {
		switch item.(type) {
		case *plan.Dice, *plan.Draw, *plan.Sample, *plan.Deal:
			rolls = true
		case *plan.Repeat:
			loops++
		}
		return true
	})
	return rolls && loops <= 3 && !plan.Contains(x, plan.IsChoice)
}

// isolate returns a loop as steps that read as little as they can, and the names in which they leave what is live after it.
// The steps before work out inputs, and those after add the amounts. There are amounts only for the reward, unless the loop is nested.
func (c *compiler) isolate(x *plan.Repeat, live varSet, nested bool) (before, steps, after []plan.Step, outputs []*plan.Var) {
	sets, others := noVars, map[*plan.Var]int{} // the mentions and settings that are no part of an addition
	plan.Inspect(x, func(item any) bool {
		sets = sets.with(plan.Sets(item)...)
		for _, v := range append(plan.Sets(item), plan.Reads(item)) {
			others[v]++
		}
		return true
	})
	plan.EachStatement(x.Body, func(step plan.Step) {
		if bind, ok := step.(*plan.Bind); ok && addedTo(bind) != nil {
			others[bind.Var] -= 2
		}
	})
	amounts := map[*plan.Var]*plan.Var{}
	for _, v := range sets.among(c.vars) {
		if others[v] == 0 && (nested || v == c.reward) {
			amounts[v] = c.newChanging(v.Name, false)
			steps, after = append(steps, &plan.Bind{Var: amounts[v], Value: constant(x.Span, 0)}), append(after, addTo(v, ref(x.Span, amounts[v])))
			outputs = append(outputs, amounts[v])
		} else if live.has(v) {
			outputs = append(outputs, v)
		}
	}
	loop := substituted[plan.Step](x, func(node plan.Node) plan.Node {
		if amount := amounts[plan.Reads(node)]; amount != nil {
			return ref(x.Span, amount)
		}
		_, isNumber := node.(plan.Number)
		if free := plan.FreeVars(node); !isNumber || plan.Reads(node) != nil || len(free) == 0 ||
			slices.ContainsFunc(free, sets.has) || !run.Pure(node) || plan.Contains(node, risky) {
			return nil
		}
		input := c.newVar(node.About().Span.Short(), false)
		before = append(before, &plan.Bind{Var: input, Value: node})
		return refLike(input, node)
	})
	plan.EachStatement([]plan.Step{loop}, func(step plan.Step) {
		if bind, ok := step.(*plan.Bind); ok && amounts[bind.Var] != nil {
			bind.Var = amounts[bind.Var]
		}
	})
	return before, append(steps, loop), after, outputs
}

// A summariser solves the loop of a summary for each input that is worth it.
type summariser struct {
	machine *Machine
	credit  int64   // the steps that it may still spend, which grow as its work is used again
	saves   []int64 // by input, the steps that each use saves
}

func (m *Machine) newSummariser(loop *Program) *summariser {
	s := &summariser{machine: loop.NewMachine(m.meter, m.pools), credit: 6_000_000}
	s.machine.Lenient = true
	return s
}

// outcomes returns the distribution of the loop's outputs, each followed by whether it was solved.
func (s *summariser) outcomes(point *Point, inputs []int64) *dist.Dist {
	const mostSteps, setUp, edgeSteps = 2_000_000, 20_000, 40
	m, inner := s.machine.meter, s.machine.program
	found, left, edges := &dist.Dist{Width: len(point.Targets)}, m.Left(), 0
	if s.credit > 0 {
		m.Spend(setUp)
		states := model.NewExplorer(m, s.machine, inner.Start.Index, inputs)
		if states.Explore(markov.Within(m, mostSteps)) && states.States.Count(inner.Unresolved()) == 0 {
			chain := markov.New(m, states.Graph)
			if _, trapped := chain.Trap(); !trapped {
				if solution := chain.Solve(mostSteps); solution != nil {
					found.Weights, found.Total, edges = solution.Weights, solution.Total, states.Edges()
					for _, end := range solution.Ends {
						found.Values = append(states.States.Values(end, found.Values), 1)
					}
				}
			}
			chain.Free()
		}
		states.Free()
	}
	s.credit, s.saves = s.credit-(left-m.Left()), append(s.saves, edgeSteps*int64(edges))
	if found.Total != nil {
		return found
	}
	for _, v := range point.Targets { // all stays as it is
		found.Values = append(found.Values, 0)
		if i := slices.Index(inner.Start.Live, v); i >= 0 {
			found.Values[len(found.Values)-1] = inputs[i]
		}
	}
	found.Weights, found.Total = []*big.Int{dist.One}, dist.One
	return found
}
