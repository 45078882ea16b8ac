package best

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// A Game is a compiled plan, which all goroutines share. The fields of a state are the values of the Vars that are live at its point.
// A state of a choice is what the manual calls a situation.
type Game struct {
	Program *compile.Program
	Pools   *run.Pools

	plan    *plan.Plan
	goal    *plan.Ask
	choices []*compile.Point   // in the order in which they stand
	ordered map[*plan.Var]bool // the pools whose order matters
	single  map[*plan.Var]bool // those that always have one entry
}

func newGame(p *plan.Plan, goal *plan.Ask, unroll bool) *Game {
	program := compile.Compile(p, goal, compile.Options{Choosing: true, Unroll: unroll})
	choices := slices.DeleteFunc(slices.Clone(program.Points), func(p *compile.Point) bool { return p.Kind != compile.Choice })
	slices.SortFunc(choices, func(p, q *compile.Point) int { return p.Choose.Index - q.Choose.Index })
	return &Game{program, run.NewPools(), p, p.Goal(), choices, compile.ReadInOrder(p), singlePools(p)}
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
		} else if choice, ok := item.(*plan.Choose); ok && choice.Count != nil && p.HasSecrets() {
			// With secrets, advice quotes what was chosen among what was seen, where one entry has no brackets.
			one = choice.Count.About().Value == plan.Only(1)
		}
		for _, v := range plan.Sets(item) {
			other[v] = other[v] || !one
			single[v] = !other[v]
		}
		return true
	})
	return single
}

// lastGiven returns the last given above the goal, or nil. All of them stand above the choices too.
func (g *Game) lastGiven() (last *plan.Given) {
	for _, step := range g.plan.Steps {
		if given, ok := step.(*plan.Given); ok {
			last = given
		} else if step == g.goal {
			break
		}
	}
	return last
}

// Signed turns a sum of rewards into the goal's value.
func (g *Game) Signed(value float64) float64 {
	if g.goal.Goal == plan.Minimize {
		return 0 - value // and never -0
	}
	return value
}

func (g *Game) signedFraction(value *big.Rat) *big.Rat {
	if value != nil && g.goal.Goal == plan.Minimize {
		return new(big.Rat).Neg(value)
	}
	return value
}

// Source returns the Var of the plan that decides the register of v: the pool for whose statistic v stands, or else v.
func (g *Game) Source(v *plan.Var) *plan.Var {
	if stat := g.Program.Origin(v); stat != nil {
		return plan.Reads(stat.Pool)
	}
	return v
}

// entries returns what v holds when its register has n: a pool's entries, or the number alone.
func (g *Game) entries(v *plan.Var, n int64) []int64 {
	if v.Pool {
		return g.Pools.Entries(n)
	}
	return []int64{n}
}

// compare orders two registers of v as ties are broken: the fewest entries first, and then the lowest.
func (g *Game) compare(v *plan.Var, a, b int64) int {
	if !v.Pool || a == b {
		return cmp.Compare(a, b)
	}
	x, y := g.Pools.Entries(a), g.Pools.Entries(b) // each from the highest down
	order := len(x) - len(y)
	for i := len(x) - 1; order == 0 && i >= 0; i-- {
		order = cmp.Compare(x[i], y[i])
	}
	return order
}

// compareAll orders two states of p by their fields.
func (g *Game) compareAll(p *compile.Point, a, b []int64) int {
	for i, v := range p.Live {
		if order := g.compare(v, a[i], b[i]); order != 0 {
			return order
		}
	}
	return 0
}

// sort orders some states of p by their fields, and returns them.
func (g *Game) sort(p *compile.Point, store *model.Store, states []int32) []int32 {
	var x, y []int64
	slices.SortFunc(states, func(a, b int32) int {
		x, y = store.Values(a, x[:0]), store.Values(b, y[:0])
		return g.compareAll(p, x, y)
	})
	return states
}

// Word returns some entries as a reader should see them. Unless their order matters, they must run from the highest down.
func (g *Game) Word(kind plan.Kind, entries []int64, pool, ordered bool) advice.Value {
	items := make([]any, len(entries))
	for i, entry := range entries {
		items[i] = g.plan.Words.Plain(kind, entry)
	}
	if kind == plan.Word && !ordered {
		slices.Reverse(items)
	}
	return advice.Value{Pool: pool, Items: items}
}

// value is Word for what v holds when its register has n.
func (g *Game) value(v *plan.Var, n int64) advice.Value {
	return g.Word(v.Kind, g.entries(v, n), v.Pool && !g.single[v], g.ordered[v])
}

// Field words the register of a Var that is live, and so may have been clamped.
func (g *Game) Field(v *plan.Var, n int64) advice.Value {
	value := g.value(v, n)
	switch limits := g.Program.Cap(v); {
	case n == limits.Max && n < math.MaxInt64:
		value.Beyond = advice.OrMore
	case n == limits.Min && n > math.MinInt64:
		value.Beyond = advice.OrLess
	}
	return value
}
