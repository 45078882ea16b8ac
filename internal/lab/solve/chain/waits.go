package chain

import (
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/chain/markov"
)

// This file learns about a number that has no end of values by way of other questions, whose states are few.

// firstOf returns the first result that some methods give, or nil if they all decline.
func firstOf(m *budget.Meter, p *plan.Plan, ask *plan.Ask, methods ...func(*budget.Meter, *plan.Plan, *plan.Ask) *Result) *Result {
	for _, method := range methods {
		if result := method(m, p, ask); result != nil {
			return result
		}
	}
	return nil
}

// inLaps is Solve for a long wait that is read through //, % or max. It returns nil unless counting laps leaves few states.
func inLaps(m *budget.Meter, p *plan.Plan, ask *plan.Ask) *Result {
	g := newGame(m, p, ask, compile.Options{Laps: true})
	defer g.free()
	if g.program.Laps && g.explore(min(4*patience, m.Left()/4)) && !g.machine.Truncated {
		return g.solve()
	}
	return nil
}

// cutShort returns the mean alone of `min(wait, limit)`, for a limit with too many values below it to list. Otherwise it is nil.
func cutShort(m *budget.Meter, p *plan.Plan, ask *plan.Ask) *Result {
	const far = 1 << 20
	least, ok := ask.Value.(*plan.Binary)
	if !ok || least.Op != plan.Min {
		return nil
	}
	for _, sides := range [][2]plan.Number{{least.X, least.Y}, {least.Y, least.X}} {
		limit, fixed := sides[1].(*plan.Const)
		if !fixed || limit.N < far {
			continue
		}
		g, complete := compared(m, p, ask, sides[0], plan.Lt, limit.N)
		defer g.free()
		if !complete || g.program.Test == nil || g.chain().Passes(g.chain().Approximate()) < markov.LongWait {
			return nil
		}
		if leap := g.chain().Leap(g.signs(g.chain()), m.Left()/2); leap != nil && leap.Shortfall != nil {
			return &Result{
				Mean: new(big.Rat).Sub(big.NewRat(limit.N, 1), leap.Shortfall), Kept: big.NewRat(1, 1), Possible: plan.Everything,
				Bound: markov.ShortfallError, Margins: dist.Margins{Mean: markov.ShortfallError},
			}
		}
	}
	return nil
}

// byCases is meanByCases for a wait that is too long to follow value by value, even if only the low values count.
func byCases(m *budget.Meter, p *plan.Plan, ask *plan.Ask) *Result {
	if result, passes := meanByCases(m, p, ask); passes >= 2*markov.LongWait {
		return result
	}
	return nil
}

// meanByCases returns the mean alone of a counter that counts in only some trials, as under a given, in a branch of an if,
// or times a die. Each case is a chain in which the counter is the reward. It returns nil for any other question.
func meanByCases(m *budget.Meter, p *plan.Plan, ask *plan.Ask) (result *Result, passes float64) {
	if ask.Value == nil || ask.YesNo || !ask.Kinds[0].IsNumber() {
		return nil, 0
	}
	m.Try(min(4*patience, m.Left()/4), func() {
		var games []*game
		eachCase(stepsAbove(p, ask), ask.Value, func(steps []plan.Step, x plan.Number) {
			m.Spend(patience / 50) // which limits the cases
			if slices.ContainsFunc(steps, isGiven) {
				games = append(games, gameOf(m, p, steps, x, compile.Options{Unroll: true, Sifted: true}))
			}
		})
		if !slices.ContainsFunc(games, (*game).addsUp) {
			return
		}
		var sum, kept markov.Float
		var unresolved float64
		for _, g := range games {
			if g.program.Hoards || g.program.Test != nil || !g.Explore(markov.Within(m, 2*patience)) || g.machine.Truncated {
				return
			}
			_, fault := g.trapped()
			budget.Must(fault)
			estimate := g.chain().Approximate()
			unresolved, passes = unresolved+estimate.LetGo, max(passes, g.chain().Passes(estimate))
			for _, end := range g.ends() {
				var earnings markov.Earnings
				if g.program.Counted {
					earnings = g.chain().Earnings(estimate, end)
					checkTail(earnings, 1)
				} else {
					earnings.Origin = g.States.Values(end, nil)[0]
				}
				kept.Add(estimate.Visits[end])
				sum.AddTimes(estimate.Visits[end], float64(earnings.Origin))
				sum.AddTimes(earnings.Ended, 1)
				unresolved += earnings.LetGo
			}
		}
		if kept.Value > 0 {
			result = boundedMean(0, sum, kept, unresolved)
		}
	})
	return result, passes
}

func isGiven(step plan.Step) bool {
	_, given := step.(*plan.Given)
	return given
}

// eachCase splits the number x after some steps into simpler ones, each after a given that keeps just the trials in which it holds.
func eachCase(steps []plan.Step, x plan.Number, visit func([]plan.Step, plan.Number)) {
	const fewFactors = 20
	when := func(steps []plan.Step, tested plan.Number, op plan.Op, n int64, then ...plan.Step) []plan.Step {
		return slices.Concat(steps, []plan.Step{&plan.Given{Span: tested.About().Span, Cond: comparison(tested, op, n)}}, then)
	}
	switch x := x.(type) {
	case *plan.If:
		eachCase(when(steps, x.Cond, plan.Ne, 0), x.Then, visit)
		eachCase(when(steps, x.Cond, plan.Eq, 0), x.Else, visit)
		return
	case *plan.Binary:
		for _, sides := range [][2]plan.Number{{x.X, x.Y}, {x.Y, x.X}} {
			if r := sides[0].About().Value; x.Op == plan.Mul && r.Wider(1) && !r.Wider(fewFactors) {
				for i := range r.Max - r.Min + 1 {
					visit(when(steps, sides[0], plan.Eq, r.Min+i), &plan.Binary{Facts: x.Facts, Op: x.Op, X: plan.NewConst(x.Span, r.Min+i), Y: sides[1]})
				}
				return
			}
		}
	case *plan.Ref: // which the last step may have set
		before := steps[:len(steps)-1]
		if bind, ok := steps[len(before)].(*plan.Bind); ok && bind.Var == x.Var {
			eachCase(before, bind.Value.(plan.Number), visit)
			return
		}
		if branch, ok := steps[len(before)].(*plan.Branch); ok {
			eachCase(when(before, branch.Cond, plan.Ne, 0, branch.Then...), x, visit)
			eachCase(when(before, branch.Cond, plan.Eq, 0, branch.Else...), x, visit)
			return
		}
	case *plan.Const, *plan.Unary, *plan.Stat, *plan.Let, *plan.Fail:
	}
	visit(steps, x)
}

// Never reports whether the value of a question is proven, within a few steps, not to compare so with a limit.
func Never(m *budget.Meter, p *plan.Plan, ask *plan.Ask, op plan.Op, limit int64) bool {
	g, complete := compared(m, p, ask, ask.Value, op, limit)
	defer g.free()
	if !complete {
		return false
	}
	result := g.certain()
	return result != nil && result.Outcomes[0][0] == 0
}

// compared returns the game that asks `x op limit` in place of a question, and whether a short look found all its states.
func compared(m *budget.Meter, p *plan.Plan, ask *plan.Ask, x plan.Number, op plan.Op, limit int64) (g *game, complete bool) {
	g = gameOf(m, p, stepsAbove(p, ask), comparison(x, op, limit), compile.Options{Unroll: true})
	return g, !g.program.Hoards && g.explore(patience/10) && !g.machine.Truncated
}

func comparison(x plan.Number, op plan.Op, limit int64) plan.Number {
	facts := *x.About()
	facts.Value = plan.Range{Max: 1}
	return &plan.Binary{Facts: facts, Op: op, X: x, Y: plan.NewConst(facts.Span, limit)}
}

func stepsAbove(p *plan.Plan, ask *plan.Ask) []plan.Step {
	return slices.Clone(p.Steps[:slices.Index(p.Steps, plan.Step(ask))])
}

// gameOf returns the game that asks for x after some steps of p.
func gameOf(m *budget.Meter, p *plan.Plan, steps []plan.Step, x plan.Number, o compile.Options) *game {
	ask, asking := &plan.Ask{Span: x.About().Span, Value: x, Kinds: []plan.Kind{plan.Numeric}}, *p
	asking.Steps = slices.Concat(steps, []plan.Step{ask})
	return newGame(m, &asking, ask, o)
}
