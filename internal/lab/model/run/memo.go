package run

import (
	"context"
	"math"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/plan"
)

// remembered returns the closure of x that compile makes, with a memo in front where that is likely to pay.
// It does not inside a node that has a memo on a pool alone, for a part that reads that pool: each comes only once.
func (c *Compiler) remembered(x plan.Node, compile func() Func) Func {
	inputs, worth := worthRemembering(x)
	if !worth || c.watch != nil || slices.Contains(inputs, c.once) {
		return compile()
	}
	if len(inputs) == 1 && inputs[0].Pool {
		defer func(outer *plan.Var) { c.once = outer }(c.once)
		c.once = inputs[0]
	}
	compute, m := compile(), &memo{}
	return func(f Frame) int64 {
		var key memoKey
		for i, v := range inputs {
			key[i] = f[v.Index]
		}
		return m.get(key, func() int64 { return compute(f) })
	}
}

// worthRemembering reports whether x is costly and reads few Vars, and if so returns those.
func worthRemembering(x plan.Node) (inputs []*plan.Var, worth bool) {
	if !costs(x, 24) {
		return nil, false
	}
	inputs = plan.FreeVars(x)
	return inputs, len(inputs) <= len(memoKey{})
}

// costs reports whether x has a pool, or at least so many nodes.
func costs(x plan.Node, nodes int) bool {
	return plan.Contains(x, func(item any) bool {
		_, isPool := item.(plan.Pool)
		nodes--
		return isPool || nodes == 0
	})
}

// A memo remembers a function of a few numbers. What does not fit its table is hashed, and forgotten when that grows large.
type memo struct {
	table
	keys   *dist.TupleIndex
	hashed []int64 // by key
}

type memoKey [3]int64

func (m *memo) get(key memoKey, compute func() int64) int64 {
	const mostHashed = 1 << 16
	var value *int64
	if n := key[0]; key[1]|key[2] == 0 && (m.knows(n) || m.makeRoom(n)) {
		value = &m.values[n]
	} else {
		if m.keys == nil {
			m.keys = dist.NewTupleIndex(budget.NewMeter(context.Background(), budget.New(budget.Limits{})), len(key))
		} else if len(m.hashed) == mostHashed {
			m.keys.Reset()
			m.hashed = m.hashed[:0]
		}
		i, added := m.keys.Put(key[:])
		if added {
			m.hashed = append(m.hashed, unknown)
		}
		value = &m.hashed[i]
	}
	if *value == unknown {
		*value = compute()
	}
	return *value
}

// A table remembers a function of one number in an array, for values from 0 up, as the IDs of pools are.
type table struct {
	values []int64
	misses int64
}

// unknown marks a value of a table that is yet to be worked out.
const unknown = math.MinInt64

// mostValues is the length of the longest table.
const mostValues = 1 << 20

func (t *table) knows(n int64) bool {
	return uint64(n) < uint64(len(t.values)) && t.values[n] != unknown
}

// makeRoom notes a miss, and lengthens the table to hold n. It reports false instead if the table would be mostly empty.
func (t *table) makeRoom(n int64) bool {
	if t.misses++; n < 0 || n >= min(128+4*t.misses, mostValues) {
		return false
	}
	for known := len(t.values); known <= int(n); known++ {
		t.values = model.Resize(t.values, known+1)
		t.values[known] = unknown
	}
	return true
}

// lookUp is Map for a function that a table remembers.
func (l *Lanes) lookUp(t *table, column model.Column, f func(int64) int64) model.Column {
	mapped := l.Make(len(column))
	for i, n := range column {
		if t.knows(n) {
			mapped[i] = t.values[n]
		} else if mapped[i] = f(n); t.makeRoom(n) {
			t.values[n] = mapped[i]
		}
	}
	return mapped
}

// Lift runs a function of some Vars for each lane. Where only one of them differs from lane to lane, it keeps a table
// for the values of the others: so the points for each hand of dice are worked out once for each box of a score card.
func Lift(inputs []*plan.Var, compute Func) Vector {
	const leastLanes = 8
	type tableKey struct {
		same    memoKey
		varying int
	}
	tables, held := map[tableKey]*table{}, 0
	var varying []int
	return func(l *Lanes) model.Column {
		var key tableKey
		varying = varying[:0]
		for i, v := range inputs {
			if column := l.columns[v.Index]; len(column) > 1 {
				varying, key.varying = append(varying, v.Index), v.Index
			} else if l.frame[v.Index] = column[0]; i < len(key.same) {
				key.same[i] = column[0]
			}
		}
		if len(varying) == 0 {
			return l.Same(compute(l.frame))
		}
		if len(varying) > 1 || len(inputs) > len(key.same) || l.Len < leastLanes {
			out := l.Make(l.Len)
			for i := range out {
				for _, register := range varying {
					l.frame[register] = l.columns[register][i]
				}
				out[i] = compute(l.frame)
			}
			return out
		}
		t := tables[key]
		if t == nil {
			if held += 64; held > mostValues/2 {
				tables, held = map[tableKey]*table{}, 0
			}
			t = &table{}
			tables[key] = t
		}
		defer func(before int) { held += len(t.values) - before }(len(t.values))
		return l.lookUp(t, l.columns[key.varying], func(n int64) int64 {
			l.frame[key.varying] = n
			return compute(l.frame)
		})
	}
}
