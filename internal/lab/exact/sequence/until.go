package sequence

import (
	"errors"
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
