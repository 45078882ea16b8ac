package sequence

import (
	"container/heap"
	"errors"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/exact/pool"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/chain/markov"
)

// Until returns the joint distribution of statistics of a loop's rolls: exact if the loop has
// finitely many states, and otherwise followed until little is left.
//
// A wrong guess that the states have no end costs only the fractions: the bound still holds.
func Until(env *pool.Env, src *lower.Source, stats []*lower.Stat) *dist.Dist {
	m := env.Meter
	die := env.Eval(src.Body).Reduced(m)
	if die.Len() == 0 {
		return dist.Unresolved(len(stats))
	}
	// The condition's own states, which are fewer, show whether there is always a way out.
	control := newGraph(newFold(env, src, die, src.Control), src, 1)
	for _, s := range src.Control { // for horizonOf, which reads the slots
		env.Slots[s.Slot] = reach(s, die)
	}
	finite := control.explore(horizonOf(src.Cond, env.Slots) + 32)
	waiting := control.sorted()
	if _, trapped := waiting.Trap(); trapped {
		if die.Truncated && m.Depth < budget.LastDepth {
			return dist.Unresolved(len(stats)) // the way out may be a roll that is rarer still
		}
		budget.Must(src.Loop.NeverStops())
	}
	if finite && !lower.AnyMatters(stats) {
		return dist.Certain(make([]int64, len(stats))...)
	}

	if finite && slices.ContainsFunc(stats, growsWithEveryRoll) && waiting.Passes(waiting.Approximate()) > markov.LongWait {
		budget.Must(ErrLongWait)
	}

	// A count larger than the number of those states has been round a cycle that
	// adds to it, and could go round again. Only a cap would stop it.
	horizon := max(int64(control.Len())+1, leastHorizon)
	graphOf := func(stats []*lower.Stat, reward int64) *graph {
		return newGraph(newFold(env, src, die, slices.Concat(src.Control, stats)), src, reward)
	}
	if i := slices.IndexFunc(stats, countsEveryRoll); finite && i >= 0 {
		others := slices.Clone(stats)
		others[i] = lower.NewStat(plan.Size, stats[i].View, 0)
		if g := graphOf(others, 1); g.explore(horizon) {
			return g.withRollCount(i)
		}
	}
	g := graphOf(stats, 0)
	if finite && !die.Truncated && g.explore(horizon) {
		if exact := g.solve(); exact != nil {
			return exact
		}
	}
	return g.approximate()
}

// ErrLongWait halts the work on a loop that may take more rolls than can be followed one by one.
var ErrLongWait = errors.New("the wait is too long to work out")

func growsWithEveryRoll(s *lower.Stat) bool {
	return (s.Kind == plan.Size || s.Kind == plan.Sum) && s.View.Source != nil && s.Cap > plan.MaxRolls/2
}

func countsEveryRoll(s *lower.Stat) bool {
	return s.Kind == plan.Size && s.View.Source != nil && s.Cap == lower.NoCap
}

// Horizons, in rolls.
const (
	leastHorizon = 200
	mostHorizon  = 2 * plan.MaxRolls
)

// reach returns how large a statistic can be if the die alone keeps it bounded, and otherwise 0.
// Such a statistic may bound a count, as in distinct(t) < size(t).
func reach(s *lower.Stat, die *dist.Dist) int64 {
	switch {
	case s.Kind.Is(plan.GivesEntry):
		return max(die.Highest(), -die.Lowest())
	case s.Kind.Is(plan.PresenceOnly):
		return int64(die.Len())
	default:
		return 0
	}
}

// horizonOf returns a count beyond which a condition is unlikely to be keeping
// anything bounded, from the sizes of the numbers in it.
func horizonOf(cond *lower.Expr, slots []int64) int64 {
	size := func(n int64) int64 { return min(max(n, -n, 1), mostHorizon) }
	if cond.Kind == lower.ConstantExpr {
		return size(cond.N)
	}
	if cond.Kind == lower.NameExpr {
		return size(slots[cond.Slot])
	}
	children := cond.Children()
	if cond.Body != nil {
		children = []*lower.Expr{cond.Body}
	}
	for _, step := range cond.Steps {
		children = append(children, step.Value)
	}
	var sum, product int64 = 1, 1
	for _, child := range children {
		n := horizonOf(child, slots)
		sum, product = size(sum+n), size(product*n)
	}
	if op, ok := cond.Node.(*plan.Binary); ok && op.Op != plan.Add && op.Op != plan.Sub {
		return max(sum, product)
	}
	return sum
}

// InOrder returns the joint distribution of statistics of a fixed number of rolls.
func InOrder(env *pool.Env, src *lower.Source, stats []*lower.Stat) *dist.Dist {
	m := env.Meter
	g := newGraph(newFold(env, src, pool.DieOf(env, src).Reduced(m), stats), nil, 1)
	walk, total := g.walk(dist.One), m.Power(g.fold.die.Total, src.Count.N)
	for range src.Count.N {
		walk.advance()
	}
	results := dist.NewMixture(m, len(stats))
	for _, state := range walk.reached {
		results.Add(g.fold.values(nil, g.values(state)), &walk.weights[state], dist.One)
	}
	return results.Finish(total, g.fold.die.Truncated)
}

// solve returns the exact chance of each exit of a complete graph that has no trap, or nil if that is too much work.
func (g *graph) solve() *dist.Dist {
	m := g.fold.env.Meter
	chain := g.sorted()
	defer chain.Free()
	if rolls, _ := chain.LongestPath(); rolls > plan.MaxRolls {
		budget.Must(ErrLongWait)
	}
	solution := chain.Solve(m.Left() / 4 * 3)
	if solution == nil {
		return nil
	}
	results := dist.NewMixture(m, g.outcomeWidth())
	for i, end := range solution.Ends {
		results.Add(g.values(end), solution.Weights[i], dist.One)
	}
	return results.Finish(solution.Total, false).Reduced(m)
}

// approximate pushes weight through a loop's graph, which need not be finite, until all but 2^-Depth of it has reached an exit.
// Weights are rounded down, never up. It takes the states of least progress first, so most are visited once.
func (g *graph) approximate() *dist.Dist {
	m := g.fold.env.Meter
	total := new(big.Int).Lsh(dist.One, m.Precision())
	enough, left := new(big.Int).Rsh(total, uint(m.Depth)), new(big.Int).Set(total)
	weights, waiting := make([]big.Int, g.Len()), &markov.Queue{{}}
	weights[0].Set(total)
	var moving, share, rest big.Int
	for turn := int32(0); waiting.Len() > 0 && left.Cmp(enough) > 0; turn++ {
		state := heap.Pop(waiting).(markov.Ranked).State
		moving.Set(&weights[state])
		left.Sub(left, &moving)
		if weights[state].SetUint64(0); moving.BitLen() <= dist.NegligibleBits {
			continue
		}
		g.Expand(state)
		weights = g.forEachState(weights, total)
		row := g.Row(state)
		if len(row.To) == 1 && row.To[0] == state {
			budget.Must(g.loop.Loop.NeverStops())
		}
		m.Spend(len(row.To), budget.OutcomeCost+4*budget.Words(total))
		for i, to := range row.To {
			if share.QuoRem(share.Mul(&moving, row.Weights[i]), row.Total, &rest); share.Sign() == 0 {
				continue
			}
			if !g.isExit(to) {
				if left.Add(left, &share); weights[to].Sign() == 0 {
					heap.Push(waiting, markov.Ranked{Rank: g.progress(to), Turn: turn, State: to})
				}
			}
			weights[to].Add(&weights[to], &share)
		}
	}
	results := dist.NewMixture(m, g.outcomeWidth())
	for state := range g.Len() {
		if weight := &weights[state]; g.isExit(state) && weight.Sign() != 0 {
			results.Add(g.values(state), weight, dist.One)
		}
	}
	return results.Finish(total, true)
}

// forEachState adds zeros to some weights, until each state has one. They may grow as long as the given one.
func (g *graph) forEachState(weights []big.Int, like *big.Int) []big.Int {
	more := int(g.Len()) - len(weights)
	g.fold.env.Meter.Hold(more * (96 + 8*budget.Words(like)))
	return append(weights, make([]big.Int, more)...)
}

// progress returns a number that no roll lowers.
func (g *graph) progress(state int32) (progress int64) {
	tracked := g.values(state)
	for _, held := range g.fold.env.Hands.Sets(tracked[0]) {
		progress += held.Count
	}
	for i, r := range g.fold.stats {
		switch value := tracked[g.fold.starts[i]]; {
		case r.Kind == plan.Size && value > plan.MaxRolls:
			budget.Must(ErrLongWait)
		case r.Kind.Is(plan.NeverFalls) || r.Kind == plan.Sum && g.fold.die.Lowest() >= 0:
			progress += value
		}
	}
	return progress
}

// withRollCount returns the chance of each exit of a complete graph, with the number of
// rolls that it took in the given column. Keeping that number out of the states lets one
// small graph serve every roll. Only a graph with no cycle gives exact weights.
func (g *graph) withRollCount(column int) *dist.Dist {
	m, die := g.fold.env.Meter, g.fold.die
	longest, ends := g.sorted().LongestPath()
	truncated := die.Truncated || !ends
	// Exact weights grow with each roll, and scale brings them to the denominator.
	// Truncated ones are rounded to the same denominator throughout.
	start, scale := dist.One, dist.One
	if truncated {
		start = new(big.Int).Lsh(dist.One, m.Precision())
	} else {
		scale = m.Power(die.Total, longest)
	}
	total, enough := m.Times(start, scale), new(big.Int).Rsh(start, uint(m.Depth))
	walk, results := g.walk(start), dist.NewMixture(m, g.outcomeWidth())
	var outcome []int64
	for rolls, left := int64(1), new(big.Int).Set(start); left.Cmp(enough) > 0; rolls++ {
		if rolls > plan.MaxRolls {
			budget.Must(ErrLongWait)
		}
		walk.advance()
		m.Spend(len(walk.reached)+1, 2*budget.LookupCost+4*budget.Words(scale))
		if truncated {
			walk.roundDown(die.Total)
		} else {
			scale = new(big.Int).Quo(scale, die.Total)
		}
		left.SetUint64(0)
		for _, state := range walk.reached {
			if weight := &walk.weights[state]; !g.isExit(state) {
				left.Add(left, weight)
			} else if weight.Sign() != 0 {
				outcome = append(outcome[:0], g.values(state)...)
				outcome[column] = rolls
				results.Add(outcome, weight, scale)
			}
		}
	}
	return results.Finish(total, truncated)
}

// A walk carries the weight of each state from one roll to the next. Each roll multiplies the
// denominator by the total of the die. The graph must count its rolls, so that none is left out.
type walk struct {
	*graph
	reached, before []int32   // the states that may have weight after the latest roll, and after the one before
	weights, coming []big.Int // by state
	scratch         big.Int
}

// walk returns a walk that has the given weight at the start.
func (g *graph) walk(weight *big.Int) *walk {
	w := &walk{graph: g, reached: []int32{0}, weights: make([]big.Int, 1)}
	w.weights[0].Set(weight)
	return w
}

// advance makes one more roll. Weight that is in an exit leaves.
func (w *walk) advance() {
	w.before, w.reached = w.reached, w.before[:0]
	for _, state := range w.before {
		weight := &w.weights[state]
		if weight.Sign() != 0 && !w.isExit(state) {
			w.Expand(state)
			w.coming = w.forEachState(w.coming, dist.One)
			row := w.Row(state)
			w.fold.env.Meter.Spend(len(row.To), budget.LookupCost+2*budget.Words(weight)*budget.Words(row.Total))
			for i, to := range row.To {
				if w.coming[to].Sign() == 0 {
					w.reached = append(w.reached, to)
				}
				dist.AddProduct(&w.coming[to], weight, row.Weights[i])
			}
		}
		weight.SetUint64(0)
	}
	w.weights, w.coming = w.coming, w.weights
}

// roundDown divides the weights by the total of the die, and lets go of the negligible.
func (w *walk) roundDown(total *big.Int) {
	for _, state := range w.reached {
		weight := &w.weights[state]
		if weight.QuoRem(weight, total, &w.scratch); weight.BitLen() <= dist.NegligibleBits {
			weight.SetUint64(0)
		}
	}
}
