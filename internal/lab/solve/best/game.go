package best

import (
	"cmp"
	"iter"
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// A game is a compiled plan, which all goroutines share. The fields of a state are the values of the Vars that are live at its point.
// A state of a choice is what the manual calls a situation.
type game struct {
	plan    *plan.Plan
	goal    *plan.Ask
	program *compile.Program
	choices []*compile.Point // in the order in which they stand
	pools   *run.Pools
	ordered map[*plan.Var]bool // the pools whose order matters
	single  map[*plan.Var]bool // those that always have one entry
}

func newGame(p *plan.Plan, goal *plan.Ask, unroll bool) *game {
	program := compile.Compile(p, goal, compile.Options{Choosing: true, Unroll: unroll})
	choices := slices.DeleteFunc(slices.Clone(program.Points), func(p *compile.Point) bool { return p.Kind != compile.Choice })
	slices.SortFunc(choices, func(p, q *compile.Point) int { return p.Choose.Index - q.Choose.Index })
	return &game{p, p.Goal(), program, choices, run.NewPools(), compile.ReadInOrder(p), singlePools(p)}
}

// A solved game is a listed or a staged one. Its methods take the point of a
// choice, and the values of the Vars that are live there. Goroutines may share it.
type solved interface {
	// take returns what best play puts in the register of the choice.
	take(p *compile.Point, live []int64) int64

	// rank returns every option, in the order in which ties are broken.
	rank(p *compile.Point, live []int64) []option

	// followed returns about how many moves best play can come to.
	followed() int

	// bytes returns about how much memory it holds.
	bytes() int

	// situations returns how many states p has, and whether some have several best options.
	situations(p *compile.Point) (count int64, ties bool)

	// rows lists those states. A row is good until the next. They come in the same order on every run.
	// If ordered, that is one which suits a reader, and they have their values. It must not be called before followed.
	rows(p *compile.Point, ordered bool) iter.Seq[*row]
}

// A row is one state of a choice.
type row struct {
	live    []int64
	best    []int64 // the option that is taken, and then any that are as good
	options int     // how many there are in all
	value   float64
	visits  float32 // about how often best play comes there, where that is known
}

// An option is one thing that can be taken in a situation.
type option struct {
	take    int64
	worth   float64  // from here on
	exact   *big.Rat // the same, or nil
	best    bool
	endless bool
}

// lastGiven returns the last given above the goal, or nil. All of them stand above the choices too.
func (g *game) lastGiven() (last *plan.Given) {
	for _, step := range g.plan.Steps {
		if given, ok := step.(*plan.Given); ok {
			last = given
		} else if step == g.goal {
			break
		}
	}
	return last
}

// signed turns a sum of rewards into the goal's value.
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

// sort orders some states of p by their fields, and returns them.
func (g *game) sort(p *compile.Point, store *model.Store, states []int32) []int32 {
	var x, y []int64
	slices.SortFunc(states, func(a, b int32) int {
		x, y = store.Values(a, x[:0]), store.Values(b, y[:0])
		return g.compareAll(p.Live, x, y)
	})
	return states
}
