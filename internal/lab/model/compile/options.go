package compile

import (
	"errors"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// MostOptions is as many as fit in memory, each being a pool.
const MostOptions = 5_000_000

// ErrManyOptions halts work at a choice that has more.
var ErrManyOptions = errors.New("a choice has too many options")

// An offer is what a choice is made from.
type offer struct {
	pool  int64
	count int64 // of entries to take, or -1 for any number
	parts bool  // the options are pools, not single entries
	kind  model.Kind
}

// prepareChoice returns the Vars that decide the options.
func (m *Machine) prepareChoice(s *stop, choice *plan.Choose) []*plan.Var {
	s.count, s.pool, s.mixes = m.count(choice), m.pure.Pool(choice.From), map[*plan.Mix]*model.Fan{}
	if choice.Where != nil {
		s.legal = m.pure.Number(choice.Where)
		s.keyVars = slices.DeleteFunc(plan.FreeVars(choice.Where), func(v *plan.Var) bool { return v == choice.Option })
	}
	s.inputs = dist.NewTupleIndex(m.meter, 2+len(s.keyVars))
	return readsOf(m.program.Plan, choice)
}

// Offer returns how many entries a Choice takes, or -1 for any, and the pool that it takes them from.
func (m *Machine) Offer(point *Point, f run.Frame) (count, pool int64) {
	s := &m.stops[point.Index]
	return s.count(f), s.pool(f)
}

// options returns the legal moves of a Choice. They are worked out once for each different input.
func (m *Machine) options(point *Point, f run.Frame) *model.Fan {
	s, choice := &m.stops[point.Index], point.offer
	i, _ := s.input(f)
	if s.fans[i] != nil {
		return s.fans[i]
	}
	o := offer{pool: s.key[1], count: s.key[0], parts: choice.Var.Pool || choice.Look, kind: model.Max}
	if choice.Opponent {
		o.kind = model.Min
	}
	if choice.Count != nil {
		run.Check(choice.CheckCount(o.count, int64(len(m.pools.Entries(o.pool)))))
	}
	if m.offers[o] == nil {
		m.offers[o] = m.choiceOf(o.kind, m.list(o))
	}
	fan := m.offers[o]
	if s.legal != nil {
		m.meter.Spend(fan.Count, budget.LookupCost)
		var legal []int64
		for _, option := range fan.Values {
			if f[choice.Option.Index] = option; s.legal(f) != 0 {
				legal = append(legal, option)
			}
		}
		if legal == nil {
			run.Check(choice.NoOption())
		}
		fan = m.choiceOf(o.kind, legal)
	}
	s.fans[i] = fan
	return fan
}

// mix returns the odds of a choice for which the plan's strategy draws lots.
func (m *Machine) mix(point *Point, f run.Frame) *model.Fan {
	p, s := m.program.Plan, &m.stops[point.Index]
	var state [][]int64
	for _, v := range decides(p, point.Choose) {
		state = append(state, m.entries(v, f))
	}
	mix := p.Strategy.(plan.Mixer).Mix(point.Choose, state)
	if m.meter.Spend(budget.OutcomeCost); s.mixes[mix] != nil {
		return s.mixes[mix]
	}
	weights, values := make([]*big.Int, len(mix.Takes)), make([]int64, len(mix.Takes))
	for i, take := range mix.Takes {
		if weights[i] = new(big.Int).SetUint64(mix.Weights[i]); point.Choose.Var.Pool {
			values[i] = m.pools.Intern(slices.Clone(take))
		} else {
			values[i] = take[0]
		}
	}
	m.meter.Hold(200 + 80*len(weights))
	s.mixes[mix] = model.NewOdds(weights, new(big.Int).SetUint64(mix.Total))
	s.mixes[mix].Values = values
	return s.mixes[mix]
}

// entries returns what v holds in a frame: a number alone, or a pool's entries.
func (m *Machine) entries(v *plan.Var, f run.Frame) []int64 {
	if v.Pool {
		return m.pools.Entries(f[v.Index])
	}
	return f[v.Index:][:1]
}

func (m *Machine) choiceOf(kind model.Kind, options []int64) *model.Fan {
	m.meter.Hold(150 + 8*cap(options))
	return &model.Fan{Kind: kind, Count: len(options), Values: options}
}

// list returns the different things that can be taken, in the order in which ties are broken.
func (m *Machine) list(o offer) []int64 {
	entries := slices.Clone(m.pools.Entries(o.pool))
	slices.Sort(entries)
	m.meter.Spend(len(entries), 20)
	if o.parts && countParts(entries, o.count) > MostOptions {
		budget.Must(ErrManyOptions)
	}
	var values []int64
	switch {
	case !o.parts:
		values = slices.Compact(entries)
	case o.count >= 0:
		values = m.parts(values, entries, nil, int(o.count))
	default:
		for count := range len(entries) + 1 {
			values = m.parts(values, entries, nil, count)
		}
	}
	return values
}

// countParts returns about how many different parts of sorted entries have count of them, or any number for -1.
// It stops soon after passing MostOptions.
func countParts(entries []int64, count int64) float64 {
	all, ways := 1.0, []float64{1} // by the number of entries taken
	count = min(count, int64(len(entries))-count)
	for len(entries) > 0 {
		copies := run.LeadingSet(entries)
		all, entries = all*float64(copies+1), entries[copies:]
		if count < 0 {
			continue
		}
		more, window := make([]float64, min(int(count)+1, len(ways)+copies)), 0.0
		for n := range more {
			if n < len(ways) {
				window += ways[n]
			}
			if n > copies {
				window -= ways[n-copies-1]
			}
			// Up to half of the entries, more to take means more ways.
			if more[n] = window; window > MostOptions {
				return window
			}
		}
		ways = more
	}
	if count < 0 {
		return all
	}
	return ways[count]
}

// parts appends the ID of each different way to add count of the ascending entries to those taken, the lowest first.
func (m *Machine) parts(ids, entries, taken []int64, count int) []int64 {
	if count == 0 {
		m.meter.Spend(400 + 20*len(taken))
		m.meter.Hold(int(m.pools.Uncounted()))
		return append(ids, m.pools.Intern(slices.Clone(taken)))
	}
	for len(entries) >= count {
		ids = m.parts(ids, entries[1:], append(taken, entries[0]), count-1)
		entries = entries[run.LeadingSet(entries):]
	}
	return ids
}
