package run

import (
	"math"
	"slices"

	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/plan"
)

// Lanes are many frames that run the same code together. A register is a column, so an operation costs one tight loop,
// or nearly nothing where its operands are the same in every lane.
type Lanes struct {
	Len int

	columns []model.Column // by register; they never change, but are replaced
	undo    []assignment
	arena   []int64
	frame   Frame // for code that takes one lane at a time
}

// An assignment is what a register held before it was set.
type assignment struct {
	register int
	old      model.Column
}

// A Vector is a compiled node that has a value for each of some lanes.
type Vector func(*Lanes) model.Column

// NewLanes returns lanes that have so many registers.
func NewLanes(registers int) *Lanes {
	return &Lanes{columns: slices.Repeat([]model.Column{{0}}, registers), frame: make(Frame, registers)}
}

// Get returns a register.
func (l *Lanes) Get(register int) model.Column { return l.columns[register] }

// Set replaces a register.
func (l *Lanes) Set(register int, values model.Column) {
	l.undo, l.columns[register] = append(l.undo, assignment{register, l.columns[register]}), values
}

// Make returns a column of any n values. It is good until the lanes go back to an earlier mark.
func (l *Lanes) Make(n int) model.Column {
	used := len(l.arena)
	if used+n > cap(l.arena) {
		l.arena = make([]int64, used, 2*(used+n))
	}
	l.arena = l.arena[:used+n]
	return l.arena[used:]
}

// Same returns the column that has one value for all lanes.
func (l *Lanes) Same(value int64) model.Column {
	column := l.Make(1)
	column[0] = value
	return column
}

// A Mark is a moment to which lanes can go back. The zero Mark is before anything was set.
type Mark struct{ lanes, undo, arena int }

// Mark returns the present moment.
func (l *Lanes) Mark() Mark { return Mark{l.Len, len(l.undo), len(l.arena)} }

// Back undoes all that has happened since a mark.
func (l *Lanes) Back(to Mark) {
	for _, a := range slices.Backward(l.undo[to.undo:]) {
		l.columns[a.register] = a.old
	}
	l.Len, l.undo, l.arena = to.lanes, l.undo[:to.undo], l.arena[:to.arena]
}

// Keep lets go of all lanes but some, which are fewer.
func (l *Lanes) Keep(lanes []int64) {
	for _, a := range l.undo {
		if column := l.columns[a.register]; len(column) == l.Len {
			kept := l.Make(len(lanes))
			for i, lane := range lanes {
				kept[i] = column[lane]
			}
			l.Set(a.register, kept)
		}
	}
	l.Len = len(lanes)
}

// Part returns the lanes in which a condition holds, and the others. Where it is the same in all, both are nil.
func (l *Lanes) Part(cond model.Column) (yes, no []int64) {
	if agree(cond) {
		return nil, nil
	}
	yes, no = l.Make(len(cond)), l.Make(len(cond))
	held := 0
	for i, c := range cond {
		yes[held], no[i-held] = int64(i), int64(i)
		held += int(plan.OneIf(c != 0))
	}
	return yes[:held], no[:len(cond)-held]
}

func agree(cond model.Column) bool {
	first := cond[0] != 0
	return !slices.ContainsFunc(cond, func(c int64) bool { return (c != 0) != first })
}

// Vector compiles a Pure node. It does arithmetic by columns, and leaves the rest to Node's closures.
func (c *Compiler) Vector(x plan.Node) Vector {
	if v := plan.Reads(x); v != nil {
		return func(l *Lanes) model.Column { return l.columns[v.Index] }
	}
	switch x := x.(type) {
	case *plan.Const:
		column := model.Column{x.N}
		return func(*Lanes) model.Column { return column }
	case *plan.Unary:
		operand := c.Vector(x.X)
		return func(l *Lanes) model.Column {
			return l.Map(operand(l), func(n int64) int64 {
				n, err := x.Apply(n)
				Check(err)
				return n
			})
		}
	case *plan.Binary:
		left, right := c.Vector(x.X), c.Vector(x.Y)
		return func(l *Lanes) model.Column { return l.binary(x, left(l), right(l)) }
	case *plan.If:
		if !worthRemembering(x) {
			return c.vectorIf(x)
		}
	case *plan.Let:
		if len(x.Steps) == 0 {
			return c.Vector(x.Value)
		}
	case plan.Pool:
		return c.vectorMerge(x)
	}
	return c.lifted(x)
}

// Map returns a function of each value of a column.
func (l *Lanes) Map(column model.Column, f func(int64) int64) model.Column {
	mapped := l.Make(len(column))
	for i, n := range column {
		mapped[i] = f(n)
	}
	return mapped
}

// vectorIf works out both arms and selects, if neither can fail.
func (c *Compiler) vectorIf(x *plan.If) Vector {
	cond, then, otherwise, apart := c.Vector(x.Cond), c.Vector(x.Then), c.Vector(x.Else), c.lifted(x)
	selects := safe(x.Then) && safe(x.Else)
	return func(l *Lanes) model.Column {
		holds := cond(l)
		switch same := agree(holds); {
		case same && holds[0] != 0:
			return then(l)
		case same:
			return otherwise(l)
		case !selects:
			return apart(l)
		}
		a, b, chosen := then(l), otherwise(l), l.Make(len(holds))
		for i, c := range holds {
			if chosen[i] = b.At(i); c != 0 {
				chosen[i] = a.At(i)
			}
		}
		return chosen
	}
}

// safe reports whether x is arithmetic that no values can make fail.
func safe(x plan.Number) bool {
	return !plan.Contains(x, func(item any) bool {
		switch x := item.(type) {
		case *plan.Const, *plan.Ref, *plan.If:
			return false
		case *plan.Unary:
			return x.Op != plan.Not
		case *plan.Binary:
			return !x.Op.Compares() && x.Op != plan.Min && x.Op != plan.Max
		}
		return true
	})
}

func (l *Lanes) binary(x *plan.Binary, a, b model.Column) model.Column {
	out := l.Make(max(len(a), len(b)))
	// A mask of 0 stays on the one value of a column that is the same in all lanes.
	ma, mb := -int(plan.OneIf(len(a) > 1)), -int(plan.OneIf(len(b) > 1))
	var wrapped int64
	switch {
	case x.Op == plan.Add:
		for i := range out {
			p, q := a[i&ma], b[i&mb]
			out[i], wrapped = p+q, wrapped|((p+q)^p)&((p+q)^q)
		}
	case x.Op == plan.Sub:
		for i := range out {
			p, q := a[i&ma], b[i&mb]
			out[i], wrapped = p-q, wrapped|(p^q)&((p-q)^p)
		}
	case x.Op.Compares():
		holds := outcomesOf(x.Op)
		for i := range out {
			p, q := a[i&ma], b[i&mb]
			out[i] = holds[plan.OneIf(p >= q)+plan.OneIf(p > q)]
		}
	default:
		for i := range out {
			n, fits := x.Op.Apply(a[i&ma], b[i&mb])
			out[i], wrapped = n, wrapped|-plan.OneIf(!fits)
		}
	}
	for i := 0; wrapped < 0; i++ {
		_, err := x.Apply(a[i&ma], b[i&mb])
		Check(err)
	}
	return out
}

// lifted is Lift for a node, which is compiled only if it comes to be needed.
func (c *Compiler) lifted(x plan.Node) Vector {
	var compiled Vector
	return func(l *Lanes) model.Column {
		if compiled == nil {
			compiled = Lift(plan.FreeVars(x), c.Node(x))
		}
		return compiled(l)
	}
}

// Lift runs a function of some Vars for each lane. Where only one of them differs from lane to lane, and
// is small, it keeps a table: so the points for each hand of dice are worked out once for each box of a score card.
func Lift(inputs []*plan.Var, compute func(Frame) int64) Vector {
	const leastLanes, mostEntries = 16, 1 << 19
	type tableKey struct {
		same    memoKey
		varying int
	}
	tables, entries, served := map[tableKey][]int64{}, 0, 0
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
		out, column := l.Make(l.Len), l.columns[key.varying]
		var largest uint64 = math.MaxUint64
		if len(varying) == 1 && len(inputs) <= len(key.same) && l.Len >= leastLanes {
			largest = 0
			for _, n := range column {
				largest = max(largest, uint64(n))
			}
		}
		if len(inputs) == 1 { // one table serves all batches, so it may grow with them
			served = min(served+l.Len, mostEntries/2)
		}
		if largest >= uint64(max(16*l.Len, served)) {
			for i := range out {
				for _, register := range varying {
					l.frame[register] = l.columns[register][i]
				}
				out[i] = compute(l.frame)
			}
			return out
		}
		table := tables[key]
		if more := int(largest) + 1 - len(table); more > 0 {
			if entries += more + leastLanes; entries > mostEntries {
				tables, entries = map[tableKey][]int64{}, 0
			}
			table = lengthened(table, int(largest)+1)
			tables[key] = table
		}
		for i, n := range column[:len(out)] {
			if table[n] == unknown {
				l.frame[key.varying] = n
				table[n] = compute(l.frame)
			}
			out[i] = table[n]
		}
		return out
	}
}
