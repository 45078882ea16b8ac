package lower

import (
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
)

// A fuser finds statistics of one query that are only added up or compared, as in
// best(p, 3) - count(p, 1), and makes them one Combination. A walk then carries
// one running total where it would have carried every combination of their values.
type fuser struct {
	meter    *budget.Meter
	slots    *slotTable
	depth    int
	mentions map[int]int // by slot
	values   []*Expr     // the roots, and the value of every binding that they need
}

// A leaf is a mention within a linear expression, and its coefficient there.
type leaf struct {
	name  *Expr
	scale int64
}

func fuse(m *budget.Meter, slots *slotTable, depth int, roots []*Expr) {
	f := &fuser{meter: m, slots: slots, depth: depth, mentions: map[int]int{}, values: roots}
	seen := map[*Binding]bool{}
	var count func(e *Expr)
	count = func(e *Expr) {
		if b := f.owner(e); b != nil {
			if f.mentions[e.Slot]++; !seen[b] {
				seen[b], f.values = true, append(f.values, b.Value)
			}
		}
		for _, child := range e.Children() {
			count(child)
		}
	}
	for next := 0; next != len(f.values); next++ { // counting adds to the values
		count(f.values[next])
	}
	for _, e := range f.values {
		f.visit(e)
	}
}

func (f *fuser) owner(e *Expr) *Binding {
	if e.Kind != NameExpr || f.slots.depths[e.Slot] < f.depth {
		return nil
	}
	return f.slots.owners[e.Slot]
}

func (f *fuser) visit(e *Expr) {
	var leaves []leaf
	if node, ok := e.Node.(*plan.Binary); ok && node.Op.Compares() && isModest(node.X.About().Value) && isModest(node.Y.About().Value) {
		leaves = f.collect(f.collect(nil, e.Args[0], 1), e.Args[1], -1)
	} else {
		leaves = f.collect(nil, e, 1)
	}
	if len(leaves) < 2 {
		return
	}
	byGroup := map[*Binding][]leaf{}
	for _, l := range leaves {
		byGroup[f.owner(l.name)] = append(byGroup[f.owner(l.name)], l)
	}
	for group, leaves := range byGroup {
		f.combine(group, leaves)
	}
}

// collect appends the leaves of e that could be fused, and visits the parts that are not linear.
func (f *fuser) collect(leaves []leaf, e *Expr, scale int64) []leaf {
	const largestScale = 1 << 10
	f.meter.Spend(budget.LookupCost)
	if f.statOf(e) != nil {
		return append(leaves, leaf{e, scale})
	}
	if node, ok := e.Node.(*plan.Binary); ok && isModest(node.Value) && isModest(node.X.About().Value) {
		x, y := e.Args[0], e.Args[1]
		if node.Op == plan.Mul && x.Kind == ConstantExpr {
			x, y = y, x
		}
		switch {
		case node.Op == plan.Add:
			return f.collect(f.collect(leaves, x, scale), y, scale)
		case node.Op == plan.Sub:
			return f.collect(f.collect(leaves, x, scale), y, -scale)
		case node.Op == plan.Mul && y.Kind == ConstantExpr && y.N > 0 && y.N <= largestScale/max(scale, -scale):
			return f.collect(leaves, x, scale*y.N)
		case node.Op.Compares() && isModest(node.Y.About().Value):
			f.visit(e)
			return leaves
		}
	}
	for _, child := range e.Children() {
		f.visit(child)
	}
	return leaves
}

// statOf returns the statistic that e names, if it is a sum over entries that nothing else reads.
// A low cap is worth more than fusing, which would lose it.
func (f *fuser) statOf(e *Expr) *Stat {
	group := f.owner(e)
	if group == nil || f.mentions[e.Slot] != 1 || len(group.Slots) < 2 || group.Value.Query.NeedsOrder() {
		return nil
	}
	stat := group.Value.Query.Stats[slices.Index(group.Slots, e.Slot)]
	if !stat.Kind.Is(plan.Additive) && stat.Kind.Rank == nil || !isModest(stat.Node.Value) || stat.Cap <= stat.Node.Value.Max/2 {
		return nil
	}
	return stat
}

// combine puts the sum of some leaves in place of one whose coefficient is 1 or -1, and 0 in place of the others.
func (f *fuser) combine(group *Binding, leaves []leaf) {
	lead := slices.IndexFunc(leaves, func(l leaf) bool { return l.scale == 1 || l.scale == -1 })
	if lead < 0 || len(leaves) < 2 {
		return
	}
	sum := NewStat(Combination, nil, NoCap)
	sum.Slot = leaves[lead].name.Slot
	apart, together := 1.0, 1.0 // how many values there are
	for _, l := range leaves {
		stat := f.statOf(l.name)
		width := float64(stat.Node.Value.Max - stat.Node.Value.Min)
		apart, together = apart*(width+1), together+width*float64(max(l.scale, -l.scale))
		sum.Terms = append(sum.Terms, Term{stat, l.scale * leaves[lead].scale})
	}
	if together > apart {
		return
	}
	query := group.Value.Query
	for i, l := range leaves {
		at := slices.Index(group.Slots, l.name.Slot)
		if query.Stats[at].Cap, query.Stats[at].Window = NoCap, plan.Everything; i == lead {
			query.Stats[at] = sum
			continue
		}
		group.Slots, query.Stats = slices.Delete(group.Slots, at, at+1), slices.Delete(query.Stats, at, at+1)
		*l.name = *constant(0)
	}
}

// isModest reports whether sums of many such values are far from overflow.
func isModest(r plan.Range) bool { return -1<<40 < r.Min && r.Max < 1<<40 }
