package check

import (
	"cmp"
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A value is a checked expression.
type value struct {
	node plan.Node // nil for a list
	list *faceList // a list in braces, which becomes a node only once its use is known
	kind plan.Kind // of the number, or of the entries; a pool of yes/nos counts as Numeric but for `choose one`

	// natural is, for what a name holds, a scale that would do for it now. A block keeps a name at one
	// scale for all its values, and without this each mention would seem as fine as the finest. 0 means its scale.
	natural int64

	over *divisor // set if the node has yet to be divided by a roll, which only unsettled allows

	percent  bool         // it is written with a percent sign
	anyKind  bool         // it comes from `[]`, which suits any kind until a loop fills it
	totalled bool         // the name was a pool, and has become its total
	exploded *syntax.Span // a `!` that may have added dice to the pool
}

func is[T any](item any) bool {
	_, ok := item.(T)
	return ok
}

// number returns the node of a single value.
func (v value) number() plan.Number { return v.node.(plan.Number) }

// pool returns the node of a pool, or nil if v is none.
func (v value) pool() plan.Pool {
	pool, _ := v.node.(plan.Pool)
	return pool
}

func (v value) isPool() bool { return is[plan.Pool](v.node) }

func (v value) isYesNo() bool { return v.kind == plan.YesNo && v.list == nil && !v.isPool() }

func (v value) isNumeric() bool { return v.kind.IsNumber() || v.kind == plan.YesNo }

// storedKind is the kind that a Var or a question has for v.
func (v value) storedKind() plan.Kind {
	if v.kind == plan.YesNo && !v.isYesNo() {
		return plan.Numeric
	}
	return v.kind
}

func (v value) describe() string {
	if v.list != nil {
		return "a list"
	}
	switch pool := v.isPool(); {
	case v.isYesNo():
		return "a yes/no"
	case pool && v.isNumeric():
		return "a pool of dice"
	case pool:
		return "a pool of " + v.entries()
	case v.kind == plan.Word:
		return "a word"
	}
	return "a number"
}

func (v value) entries() string {
	switch {
	case v.isNumeric():
		return "numbers"
	case v.kind == plan.Word:
		return "words"
	}
	return "cards"
}

// mixes reports whether v and w are of kinds that cannot go together.
func (v value) mixes(w value) bool {
	return !v.anyKind && !w.anyKind && v.kind != w.kind && (!v.isNumeric() || !w.isNumeric())
}

// with returns v with the kind and the marks of something that may be v or w. They must not mix.
// It leaves the node alone, so nodes must first be brought to one scale by [checker.alike].
func (v value) with(w value) value {
	switch {
	case v.anyKind:
		v.kind, v.anyKind = w.kind, w.anyKind
	case !w.anyKind && v.kind != w.kind:
		v.kind = commonKind(v.kind, w.kind)
	}
	v.totalled, v.exploded = v.totalled || w.totalled, cmp.Or(v.exploded, w.exploded)
	return v
}

// holding returns a value of v's kind and marks for another node.
func (v value) holding(node plan.Node) value {
	v.node, v.list, v.totalled = node, nil, false
	return v.noted()
}

// anyIn returns a node that stands only for its range, until [state.at] makes it a mention of a Var.
func anyIn(values plan.Range) plan.Number { return &plan.Ref{Facts: plan.Facts{Value: values}} }

// anyEntry stands for an entry of the pool v.
func (v value) anyEntry() value {
	return value{node: anyIn(v.pool().AboutPool().Face), kind: v.storedKind(), anyKind: v.anyKind}
}

// single returns v where one number, yes/no or word is wanted. A pool of numbers is
// its total, and a pool that always holds one word is that word.
func (c *checker) single(at syntax.Span, v value) value {
	if v.list != nil {
		panic(notAValue(at))
	}
	pool := v.pool()
	switch {
	case pool == nil:
		return v
	case v.kind == plan.Card:
		panic(at.Errorf("cards have no single value").
			WithHint("Use ranks(%[1]s) or suits(%[1]s), or ask for the chance of each hand: faces(%[1]s)", at.Short()))
	case v.kind == plan.Word && pool.AboutPool().Size != plan.Only(1):
		panic(at.Errorf("words have no total, and this pool may not hold exactly one").
			WithHint(`Count one of them, as in count(%[1]s, %[2]q), or ask for the chance of each hand: faces(%[1]s)`,
				at.Short(), c.someWord(pool)))
	}
	if list, ok := pool.(*plan.List); ok && v.kind == plan.Word {
		return value{node: plan.NewConst(list.Span, list.Face.Min), kind: plan.Word}
	}
	if c.info != nil {
		c.info.Totalled[at] = true
	}
	return value{node: totalOf(pool), kind: v.storedKind(), anyKind: v.anyKind}.noted()
}

// totalOf returns the total of a pool. It adds up each case of an `if` by itself, which spares the engines a pool.
func totalOf(pool plan.Pool) plan.Number {
	if entry, ok := pool.(*plan.Entry); ok {
		return entry.X
	}
	if cases, ok := pool.(*plan.PoolIf); ok {
		return plan.NewIf(cases.Span, cases.Cond, totalOf(cases.Then), totalOf(cases.Else))
	}
	if let, ok := pool.(*plan.PoolLet); ok && picks(let.Value) {
		return plan.NewLet(let.Span, let.Steps, totalOf(let.Value), let.Func).(plan.Number)
	}
	total := plan.NewStat(pool.About().Span, plan.Sum, pool, nil)
	total.Facts.Kind = pool.About().Kind
	return total
}

func picks(pool plan.Pool) bool {
	if let, ok := pool.(*plan.PoolLet); ok {
		return picks(let.Value)
	}
	return is[*plan.PoolIf](pool)
}

// entriesAt returns v as a pool, which for a single value has one entry.
func (v value) entriesAt(at syntax.Span) plan.Pool {
	if pool := v.pool(); pool != nil {
		return pool
	}
	entry := plan.NewEntry(at, v.number())
	entry.Kind = v.kind
	return entry
}

// inBraces returns the text of a list as it stands after a d.
func inBraces(list string) string {
	if strings.HasPrefix(list, "{") || strings.HasPrefix(list, "｛") {
		return list
	}
	return "{" + list + "}"
}

func notAValue(at syntax.Span) *syntax.Error {
	return at.Errorf("a list of faces is not a value by itself").MayMean("To roll it here:").WithEdit(at, "d%s", inBraces(at.Text())).
		WithHint("Roll it, as in d%s, or draw from it, as in draw(2, %s). To pool dice, use square brackets: [d6, d8]", inBraces(at.Short()), at.Short())
}

// asPool returns v, with a list turned into the pool of its entries.
func (c *checker) asPool(at syntax.Span, v value) value {
	switch list := v.list; {
	case list == nil:
		return v
	case list.fault != nil:
		return v.holding(c.failPool(at, list.fault))
	case list.shows != nil:
		panic(at.Errorf("a list whose faces are in square brackets can only be rolled").WithHint("Roll it, as in: 2d%s", inBraces(at.Short())))
	case list.scale > 1:
		panic(at.Errorf("these weights are not whole numbers of copies, so this list can only be rolled").
			WithHint("Roll it, as in: d%s", inBraces(at.Short())))
	case list.varying != nil:
		return v.holding(c.varyingBag(at, list.varying))
	case list.faces.Total() > plan.MaxSides:
		c.refuse(tooManyFaces(at))
	}
	return v.holding(plan.NewList(at, v.list.faces))
}

// asEntries returns what v adds to the square brackets that it stands in.
func (c *checker) asEntries(x syntax.Expr, v value) value {
	at := x.Where()
	if _, named := syntax.Unparen(x).(*syntax.Name); named && v.totalled {
		panic(at.Errorf("%s was a pool but has become its total, so this could be read two ways", at.Short()).
			WithHint("To add a die to the pool, write %[1]s = [%[1]s, d6] rather than %[1]s += d6. "+
				"To list the total, write sum(%[1]s).", at.Short()).
			MayMean("To list its total as one entry:").WithEdit(at, "sum(%s)", at.Text()))
	}
	if v = c.asPool(at, v); v.isPool() {
		return v
	}
	if word, ok := v.node.(*plan.Const); ok && v.kind == plan.Word {
		return v.holding(plan.NewList(at, plan.Uniform(word.Value)))
	}
	return v.holding(plan.NewEntry(at, v.number()))
}

// numeric returns v where any number is wanted.
func (c *checker) numeric(at syntax.Span, v value) value {
	if v = c.single(at, v); v.kind == plan.Word {
		panic(at.Errorf("a number is needed here, but this is a word").
			WithHint("Only == and != work on words. To give each a number, write: lookup(x, %q: 1, else: 0)", c.someWord(v.node)))
	}
	return v
}

// asWhole returns v where a whole number is wanted.
func (c *checker) asWhole(at syntax.Span, v value) plan.Number {
	if v = c.numeric(at, v); v.scale() == 1 {
		return v.number()
	}
	f, fixed := v.fixed()
	fault := at.Errorf("a whole number is needed here, but this can be a fraction")
	if fixed {
		fault = at.Errorf("a whole number is needed here, but this is %s", f)
	}
	inside := at
	if text := at.Text(); text[0] == '(' && at.End < len(at.Source.Text) && at.Source.Text[at.End] == 'd' ||
		text[0] == '(' && at.Start > 0 && at.Source.Text[at.Start-1] == 'd' {
		inside.Start, inside.End = at.Start+1, at.End-1 // dice keep their brackets
	}
	fault.WithHint("Round it with floor(…), ceil(…) or round(…).").
		MayMean("To round down:").WithEdit(inside, "floor(%s)", inside.Text()).
		MayMean("To round up:").WithEdit(inside, "ceil(%s)", inside.Text())
	if !fixed {
		panic(fault)
	}
	return c.fail(fault)
}
