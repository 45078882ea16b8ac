package best

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// A game is a compiled plan, which all goroutines share. A situation of
// the game is one of its points, and a value for each Var that is live there.
//
// The solvers always maximize, so where the goal is to minimize they see its negative.
type game struct {
	plan    *plan.Plan
	goal    *plan.Ask
	program *compile.Program
	pools   *run.Pools
	ordered map[*plan.Var]bool // the pools whose order matters
	single  map[*plan.Var]bool // those that always have one entry
}

func newGame(p *plan.Plan, goal *plan.Ask, unroll bool) *game {
	program := compile.Compile(p, goal, compile.Options{Choosing: true, Unroll: unroll})
	return &game{
		plan: p, goal: p.Goal(), program: program,
		pools: run.NewPools(), ordered: compile.ReadInOrder(p), single: singlePools(p),
	}
}

// holdPools charges m for the memory of the pools that are new.
func (g *game) holdPools(m *dist.Meter) {
	m.Hold(int(g.pools.Uncounted()))
}

// signed turns a solver's value into the goal's.
func (g *game) signed(value float64) float64 {
	if g.goal.Goal == plan.Minimize {
		return 0 - value // and never -0
	}
	return value
}

func (g *game) signedFraction(value *big.Rat) *big.Rat {
	if value != nil && g.goal.Goal == plan.Minimize {
		return new(big.Rat).Neg(value)
	}
	return value
}

// kindOf says who decides what follows a point.
func kindOf(p *compile.Point) decision.Kind {
	switch {
	case p.Kind != compile.Choice:
		return decision.Chance
	case p.Choose.Opponent:
		return decision.Min
	}
	return decision.Max
}

// entries returns what v holds when its register has n: a pool's entries, or the number alone.
func (g *game) entries(v *plan.Var, n int64) []int64 {
	if v.Pool {
		return g.pools.Entries(n)
	}
	return []int64{n}
}

// compare orders two values of v as ties are broken: the fewest entries first, and then the lowest.
func (g *game) compare(v *plan.Var, a, b int64) int {
	if !v.Pool || a == b {
		return cmp.Compare(a, b)
	}
	return comparePools(g.pools.Entries(a), g.pools.Entries(b))
}

// comparePools takes entries that run from the highest down.
func comparePools(a, b []int64) int {
	order := len(a) - len(b)
	for i := len(a) - 1; order == 0 && i >= 0; i-- {
		order = cmp.Compare(a[i], b[i])
	}
	return order
}

// compareAll orders two situations by the values of vars.
func (g *game) compareAll(vars []*plan.Var, a, b []int64) int {
	for i, v := range vars {
		if order := g.compare(v, a[i], b[i]); order != 0 {
			return order
		}
	}
	return 0
}

// value returns what v holds when its register has n, as a reader should see it.
func (g *game) value(v *plan.Var, n int64) advice.Value {
	entries := g.entries(v, n)
	items := make([]any, len(entries))
	for i, entry := range entries {
		items[i] = g.plan.Words.Plain(v.Kind, entry)
	}
	if v.Kind == plan.Word && !g.ordered[v] {
		slices.Reverse(items)
	}
	return advice.Value{Pool: v.Pool && !g.single[v], Items: items}
}

// state is value for a Var that is live, and so may have been clamped.
func (g *game) state(v *plan.Var, n int64) advice.Value {
	value := g.value(v, n)
	switch limits := g.program.Cap(v); {
	case n == limits.Max && n < math.MaxInt64:
		value.Beyond = advice.OrMore
	case n == limits.Min && n > math.MinInt64:
		value.Beyond = advice.OrLess
	}
	return value
}

// singlePools returns the pools that always have one entry, as a die has. A reader takes them for that entry.
func singlePools(p *plan.Plan) map[*plan.Var]bool {
	single, other := map[*plan.Var]bool{}, map[*plan.Var]bool{}
	plan.InspectSteps(p.Steps, func(item any) bool {
		one := false
		if bind, ok := item.(*plan.Bind); ok && bind.Var.Pool {
			one = bind.Value.(plan.Pool).AboutPool().Size == plan.Only(1)
		} else if deal, ok := item.(*plan.Deal); ok {
			one, other[deal.Rest] = deal.Count.About().Value == plan.Only(1), true
		}
		for _, v := range plan.Sets(item) {
			other[v] = other[v] || !one
			single[v] = !other[v]
		}
		return true
	})
	return single
}

// numbers returns the number of each situation in index. If ordered, they are sorted by the values of vars.
func (g *game) numbers(vars []*plan.Var, index *dist.TupleIndex, ordered bool) []int {
	numbers := make([]int, index.Len())
	for i := range numbers {
		numbers[i] = i
	}
	if ordered {
		slices.SortFunc(numbers, func(a, b int) int { return g.compareAll(vars, index.At(a), index.At(b)) })
	}
	return numbers
}
