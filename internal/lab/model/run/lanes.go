package run

import (
	"math/bits"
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

// Gather returns the values of a column in some of its lanes.
func (l *Lanes) Gather(column model.Column, lanes []int64) model.Column {
	if len(column) == 1 || len(column) == len(lanes) {
		return column
	}
	gathered := l.Make(len(lanes))
	for i, lane := range lanes {
		gathered[i] = column[lane]
	}
	return gathered
}

// Keep lets go of all lanes but some, which are fewer.
func (l *Lanes) Keep(lanes []int64) {
	for _, a := range l.undo {
		if column := l.columns[a.register]; len(column) == l.Len {
			l.Set(a.register, l.Gather(column, lanes))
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

// Map returns a function of each value of a column.
func (l *Lanes) Map(column model.Column, f func(int64) int64) model.Column {
	mapped := l.Make(len(column))
	for i, n := range column {
		mapped[i] = f(n)
	}
	return mapped
}

// Vector compiles a Pure node when it is first run. It does arithmetic and merges by columns, and leaves the rest to Node's closures.
// It may meet an overflow in the arm of an `if` that is not taken, so a caller must check a fault by way of Node.
func (c *Compiler) Vector(x plan.Node) Vector { return lazily(func() Vector { return c.vector(x) }) }

func lazily(compile func() Vector) Vector {
	var compiled Vector
	return func(l *Lanes) model.Column {
		if compiled == nil {
			compiled = compile()
		}
		return compiled(l)
	}
}

func (c *Compiler) vector(x plan.Node) Vector {
	switch x := x.(type) {
	case *plan.Ref, *plan.PoolRef:
		register := plan.Reads(x).Index
		return func(l *Lanes) model.Column { return l.columns[register] }
	case *plan.Const:
		column := model.Column{x.N}
		return func(*Lanes) model.Column { return column }
	case *plan.Unary:
		operand := c.vector(x.X)
		return func(l *Lanes) model.Column { return l.Map(operand(l), func(n int64) int64 { return c.unary(x, n) }) }
	case *plan.Binary:
		left, right := c.vector(x.X), c.vector(x.Y)
		return func(l *Lanes) model.Column { return l.binary(x, left(l), right(l)) }
	case *plan.If:
		if byColumns(x) {
			return c.vectorIf(x)
		}
	case *plan.Let:
		if bind, ok := x.Steps[0].(*plan.Bind); ok && byColumns(x) {
			value, rest := c.vector(bind.Value), c.vector(plan.NewLet(x.Span, x.Steps[1:], x.Value, x.Func))
			return func(l *Lanes) model.Column {
				l.Set(bind.Var.Index, value(l))
				return rest(l)
			}
		}
	case *plan.Merge:
		if !x.Ordered && len(x.Parts) > 1 {
			return c.vectorMerge(x)
		}
	case *plan.Each:
		if merge, ok := FacesOf(x).(*plan.Merge); ok && len(merge.Parts) == 2 {
			return c.vectorUnion(x, c.vector(merge.Parts[0]), c.vector(merge.Parts[1]))
		}
	}
	return c.lifted(x)
}

// byColumns reports whether x is better worked out than remembered. Hashing several columns costs as much as a good deal of arithmetic.
func byColumns(x plan.Node) bool {
	inputs, worth := worthRemembering(x)
	return !worth || len(inputs) > 1 && !costs(x, 100)
}

func (c *Compiler) lifted(x plan.Node) Vector {
	return lazily(func() Vector { return Lift(plan.FreeVars(x), c.Node(x)) })
}

// vectorIf works out both arms and selects, if they are arithmetic that can fail only by overflow. Otherwise each arm has just its own lanes.
func (c *Compiler) vectorIf(x *plan.If) Vector {
	cond, then, otherwise := c.vector(x.Cond), c.vector(x.Then), c.vector(x.Else)
	guards := plan.Contains(x.Then, needsGuard) || plan.Contains(x.Else, needsGuard)
	return func(l *Lanes) model.Column {
		holds := cond(l)
		switch same := agree(holds); {
		case same && holds[0] != 0:
			return then(l)
		case same:
			return otherwise(l)
		case guards:
			chosen := l.Make(l.Len)
			yes, no := l.Part(holds)
			l.fill(chosen, yes, then)
			l.fill(chosen, no, otherwise)
			return chosen
		}
		a, b, chosen := then(l), otherwise(l), l.Make(l.Len)
		for i, c := range holds {
			chosen[i] = b.At(i) ^ (a.At(i)^b.At(i))&-plan.OneIf(c != 0)
		}
		return chosen
	}
}

// fill works out some lanes of a column.
func (l *Lanes) fill(column model.Column, lanes []int64, value Vector) {
	defer l.Back(l.Mark())
	l.Keep(lanes)
	values := value(l)
	for i, lane := range lanes {
		column[lane] = values.At(i)
	}
}

func needsGuard(item any) bool {
	switch x := item.(type) {
	case *plan.Const, *plan.Ref, *plan.If, *plan.Unary:
		return false
	case *plan.Binary:
		return x.Op.Divides() && x.Y.About().Value.Contains(0)
	}
	return true
}

// outcomesOf returns what a comparison gives, by the sideOf its left operand.
func outcomesOf(op plan.Op) [3]int64 {
	return [3]int64{plan.OneIf(op.Holds(-1, 0)), plan.OneIf(op.Holds(0, 0)), plan.OneIf(op.Holds(1, 0))}
}

// sideOf returns 0, 1 or 2 if a is below, at or above b.
func sideOf(a, b int64) int64 { return plan.OneIf(a >= b) + plan.OneIf(a > b) }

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
			out[i] = holds[sideOf(a[i&ma], b[i&mb])]
		}
	default:
		for i := range out {
			n, fits := x.Op.Apply(a[i&ma], b[i&mb])
			out[i], wrapped = n, wrapped|-plan.OneIf(!fits)
		}
	}
	for i := 0; wrapped < 0; i++ {
		checked(x.Apply(a[i&ma], b[i&mb]))
	}
	return out
}

// vectorMerge joins the parts one by one, and looks at their entries only where the result is new.
func (c *Compiler) vectorMerge(x *plan.Merge) Vector {
	var parts []Vector
	for _, part := range x.Parts {
		parts = append(parts, c.vector(part))
	}
	return func(l *Lanes) model.Column {
		merged := parts[0](l)
		for _, part := range parts[1:] {
			a, b := merged, part(l)
			merged = l.Make(max(len(a), len(b)))
			c.pools.findMerged(merged, a, b)
			for i, id := range merged {
				if id == 0 {
					c.stack = append(append(c.stack[:0], c.pools.Entries(a.At(i))...), c.pools.Entries(b.At(i))...)
					c.checkSize(x, 0)
					merged[i], c.Work = c.pools.Intern(c.pop(0)), c.Work+internWork
				}
			}
		}
		return merged
	}
}

// vectorUnion compiles x, which has one entry for each face of two pools. While the faces are few, each gets a bit of a mask.
func (c *Compiler) vectorUnion(x plan.Pool, first, second Vector) Vector {
	const mostFaces = 62
	var faces []int64 // by bit
	var masks table
	var unions memo
	maskOf := func(id int64) (mask int64) {
		for _, face := range c.pools.Entries(id) {
			if len(faces) <= mostFaces && !slices.Contains(faces, face) {
				faces = append(faces, face)
			}
			mask |= 1 << uint(slices.Index(faces, face))
		}
		return mask
	}
	poolOf := func(mask int64) int64 {
		return unions.get(memoKey{mask}, func() int64 {
			for c.stack = c.stack[:0]; mask != 0; mask &= mask - 1 {
				c.stack = append(c.stack, faces[bits.TrailingZeros64(uint64(mask))])
			}
			return c.pools.Intern(c.pop(0))
		})
	}
	apart := c.lifted(x)
	return func(l *Lanes) model.Column {
		a, b := l.lookUp(&masks, first(l), maskOf), l.lookUp(&masks, second(l), maskOf)
		if len(faces) > mostFaces {
			return apart(l)
		}
		both := l.Make(max(len(a), len(b)))
		for i := range both {
			both[i] = a.At(i) | b.At(i)
		}
		return l.lookUp(&unions.table, both, poolOf)
	}
}

// FacesOf returns the pool of which x has one entry for each face, or nil if x is anything else.
func FacesOf(x plan.Node) plan.Pool {
	if each, ok := x.(*plan.Each); ok && each.Over == plan.OverSets {
		if body, ok := each.Body.(*plan.Entry); ok && plan.Reads(body.X) == each.First {
			return each.Pool
		}
	}
	return nil
}
