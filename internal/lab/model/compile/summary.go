package compile

import (
	"cmp"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/chain/markov"
)

// This file summarises a loop as one roll of a die. A turn of Pig that holds at 20 carries both scores and reads neither, so it is
// solved once, as a game of its own, and every pair of scores has just its seven outcomes. As in a chunk, a name that is only added
// to yields an amount, and arithmetic on names that the loop never sets is done before it, as an input.
//
// An input for which the loop is endless, or too large, has the one outcome "not solved". The game then goes through the loop itself.

// summarise lays out the summary of a loop that carries names which it does not read.
// It returns the block that follows when that is solved, or nil if there is no summary.
func (l *layout) summarise(x *plan.Repeat) (solved *block) {
	// Each is laid out twice, so it must not hold a deep nest. Endless rolls alone are over too soon to repay one.
	const mostLoops = 3
	rolls := func(item any) bool {
		return is[*plan.Dice](item) || is[*plan.Draw](item) || is[*plan.Sample](item) || is[*plan.Deal](item)
	}
	if l.options.Choosing || len(l.Plan.Loops) == 0 ||
		!plan.Contains(x, rolls) || plan.Contains(x, plan.IsChoice) || len(all[*plan.Repeat](x)) > mostLoops {
		return nil
	}
	known := len(l.Vars)
	before, steps, after, outputs := l.isolate(x)
	inputs := l.members(l.findLiveness(steps, outputs).before[steps[0]])
	if l.live.before[x].without(l.reward).without(inputs...).equals(varSet{}) {
		l.forgetVars(known)
		return nil
	}
	inner := &Program{Plan: l.Plan, reward: l.reward, caps: l.caps}
	l.layOut(inner, steps, outputs)
	inner.Vars, inner.Start.Live = slices.Clone(l.Vars), inputs

	isSolved := l.newVar("solved", false)
	l.add(before...)
	point := l.pause(Chance, l.live.before[x].with(inputs...))
	point.summary, point.inputs, point.Targets = inner, mentions(inputs), slices.Concat(outputs, []*plan.Var{isSolved})
	l.add(after...)
	unsolved := l.test(ref(x.Span, isSolved))
	solved, l.open = l.open, unsolved
	return solved
}

// isolate returns a loop as steps that read as little as they can, and the names in which they leave what is live after it.
// The steps before work out inputs, and those after add the amounts. There are amounts only for the reward, unless the loop is nested.
func (l *layout) isolate(x *plan.Repeat) (before, steps, after []plan.Step, outputs []*plan.Var) {
	reads, sets := l.countUses(x)
	changes := func(v *plan.Var) bool { return sets[v] > 0 }
	added, amounts := additions(x.Body), map[*plan.Var]*plan.Var{}
	for _, v := range filter(l.Vars, changes) {
		if n := len(added[v]); reads[v] == n && sets[v] == n && (l.depth > 0 || v == l.reward) {
			amounts[v] = changing(l.newVar(v.Name, false))
			steps, after = append(steps, assign(amounts[v], constant(x.Span, 0))), append(after, addTo(v, ref(x.Span, amounts[v])))
			outputs = append(outputs, amounts[v])
		} else if l.live.after[x].has(v) {
			outputs = append(outputs, v)
		}
	}
	loop := substituted(x, func(node plan.Node) plan.Node {
		if amount := amounts[plan.Reads(node)]; amount != nil {
			return ref(x.Span, amount)
		}
		free := plan.FreeVars(node)
		if !is[plan.Number](node) || is[*plan.Ref](node) || free == nil || slices.ContainsFunc(free, changes) || !movable(node) {
			return nil
		}
		input := l.newVarFor(node)
		before = append(before, assign(input, node))
		return refLike(input, node)
	})
	for _, bind := range statements[*plan.Bind](loop.Body) {
		bind.Var = cmp.Or(amounts[bind.Var], bind.Var)
	}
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
