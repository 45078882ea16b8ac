package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

func (c *checker) call(x *syntax.Call) value {
	if x.Own {
		return c.inline(x, c.functions[x.Func.Key])
	}
	switch f := c.called(x); f.name {
	case "shape":
		return value{node: c.shape(f, x), kind: plan.YesNo}
	case "best", "worst":
		pool := c.poolFor(f, x.Args[0], false, false)
		return c.keep(x.Span, pool, f.cut, c.asWhole(x.Args[1].Where(), c.secondArgument(f, x)))
	case "min", "max":
		refuseDecimalCommas(x.Args)
		v := c.operand(x.Args[0])
		for _, arg := range x.Args[1:] {
			v = c.arithmetic(x.Span, f.op, v, c.operand(arg))
		}
		return v
	case "abs":
		return c.signed(x.Span, f.op, c.operand(x.Args[0]))
	case "floor", "ceil", "round":
		return c.rounding(f, x)
	case "average":
		return c.average(f, x)
	case "chance":
		return c.chance(x)
	case "times":
		return c.times(x)
	case "draw":
		return c.draw(f, x)
	case "lookup":
		return c.lookup(x)
	case "without", "common":
		return c.overlap(f, x)
	case "card":
		return c.card(x)
	case "ranks", "suits":
		return c.cardParts(f, x)
	case "deal":
		panic(x.Errorf("deal must be the whole right side of =, because it changes its deck").WithHint("Write it as: hand = deal(5, deck)"))
	case "sets", "pairs":
		panic(x.Errorf("%s can stand only after the in of [… for …]", f.name).WithHint("Write it as: %s", f.example))
	case "faces":
		panic(x.Errorf("faces can stand only as a whole question").WithHint("Ask it on a line of its own, as in: %s", f.example))
	default:
		return c.stat(f, x)
	}
}

// called returns the built-in function that x calls, having counted its arguments.
func (c *checker) called(x *syntax.Call) *function {
	f := functionNamed(x.Func.Key)
	switch {
	case f == nil:
		panic(c.unknownFunction(x))
	case len(x.Args) < f.takes.least || len(x.Args) > f.takes.most:
		panic(wrongArity(f, x))
	}
	return f
}

// poolFor checks x, which f needs to be a pool of numbers or, if it takes them, of words or cards.
func (c *checker) poolFor(f *function, x syntax.Expr, takesWords, takesCards bool) value {
	at := x.Where()
	v := c.asPool(at, c.expr(x))
	switch {
	case v.totalled && f.stat == plan.Sum:
		return v.holding(plan.NewEntry(at, v.number()))
	case v.totalled:
		panic(at.Errorf("%s needs a pool, but %s has been given a number, and is now only a total", f.name, at.Short()).
			WithHint("To add a die to the pool, write %[1]s = [%[1]s, d6] rather than %[1]s += d6.", at.Short()))
	case !v.isPool():
		panic(at.Errorf("%s needs a pool of dice, but this is %s", f.name, v.describe()).
			WithHint("Arithmetic gives only a total. Pass the dice themselves, as in %s, "+
				"or list things in square brackets: [2d6, d8]", f.example))
	case v.kind == plan.Card && !takesCards:
		panic(at.Errorf("%s cannot read cards", f.name).WithHint("Give it ranks(%[1]s) or suits(%[1]s).", at.Short()))
	case v.kind == plan.Word && !takesWords:
		panic(at.Errorf("%s needs numbers, but this is a pool of words", f.name).
			WithHint("Words have no order of size and no total. Count one of them, as in count(%s, %q).", at.Short(), c.someWord(v.node)))
	}
	return v
}

// secondArgument checks the number that follows a pool in a call. A yes/no there is a slip, not a 1 or a 0.
func (c *checker) secondArgument(f *function, x *syntax.Call) value {
	arg := x.Args[1]
	if v := c.expr(arg); !v.isYesNo() {
		return c.numeric(arg.Where(), v)
	}
	fault := arg.Errorf("%s cannot take a yes/no as its second argument", f.name)
	if test := comparison(syntax.Unparen(arg)); test != nil && f.stat == plan.Count && isNameOrSame(test.X, x.Args[0]) {
		panic(fault.WithHint("Write only the test for each die: count(%s, %s %s)",
			x.Args[0].Short(), test.Op, test.Y.Short()).WithEdit(arg, "%s %s", test.Op, test.Y.Text()))
	}
	panic(fault.WithHint("Give a number, as in %s.", f.example))
}

// isNameOrSame reports whether x could be meant as any one entry of pool: a bare name, or the pool written again.
func isNameOrSame(x, pool syntax.Expr) bool {
	return is[*syntax.Name](x) || strings.EqualFold(x.Plain(), pool.Plain())
}

func (c *checker) stat(f *function, x *syntax.Call) value {
	v := c.poolFor(f, x.Args[0], f.stat.Is(plan.TakesWords), f.stat.Is(plan.TakesCards) || f.stat == plan.Straight)
	pool := v.pool()
	switch {
	case f.stat == plan.Count && c.listsValues(x.Args[1]):
		return c.countIn(x, v)
	case f.stat == plan.Straight && v.kind == plan.Card:
		return value{node: c.straightOfCards(x.Span, pool)}
	case f.stat == plan.Straight && v.scale() > 1:
		panic(x.Args[0].Errorf("straight needs whole numbers, but this pool can hold fractions").
			WithHint("Scale or round them first, as in: straight([round(x) for x in p])"))
	case f.stat.Is(plan.NeedsOrder) && !pool.AboutPool().Ordered:
		panic(x.Args[0].Errorf("%s needs a pool with an order, but this one has none", f.name).
			WithHint("Only dice with no suffix, times and until have an order. Write, for example: times(20, d6ro1)"))
	}
	result := value{}
	switch {
	case f.stat.Is(plan.GivesEntry) && v.kind == plan.Word:
		return value{node: c.wordOf(x.Span, f.stat, pool), kind: plan.Word}
	case f.stat.Is(plan.GivesEntry) || f.stat == plan.Sum:
		result.kind = plan.Scaled(v.scale())
	}
	if folded := c.ofPlaces(x.Span, f.stat, pool); folded != nil {
		return result.holding(folded)
	}
	if f.takes == one {
		return result.holding(plan.NewStat(x.Span, f.stat, pool, nil))
	}
	var second value
	test := plan.Eq
	switch bare, isTest := x.Args[1].(*syntax.Test); {
	case isTest && f.stat.Takes == plan.TestArgument:
		test, second = Operator(bare.Op), c.matching(v, bare)
	case f.stat.Takes != plan.RankArgument && (v.kind == plan.Word || v.anyKind || v.kind == plan.YesNo && is[*syntax.Name](x.Args[1])):
		second = c.matching(v, &syntax.Test{Span: x.Args[1].Where(), Op: "==", X: x.Args[1]})
	default:
		second = c.secondArgument(f, x)
	}
	var arg plan.Number
	if f.stat.Takes == plan.RankArgument {
		arg = c.asWhole(x.Args[1].Where(), second)
	} else {
		pool, arg = c.tested(x.Args[1].Where(), v, test, second)
	}
	stat := plan.NewStat(x.Span, f.stat, pool, arg)
	stat.Test = test
	if err := vet(&stat.Facts, arg, stat.CheckArg); err != nil {
		return result.holding(c.fail(err))
	}
	return result.holding(stat)
}

// matching checks the right side of a test whose left side is like subject, or its entries.
func (c *checker) matching(subject value, test *syntax.Test) value {
	v := c.singleOf(test.X)
	switch {
	case subject.mixes(v):
		panic(test.X.Errorf("this compares %s with %s", subject.entries(), v.describe()).
			WithHint(`A word can be compared only with a word, as in: count(coins, "heads")`))
	case test.Op != "==" && test.Op != "!=":
		return c.numeric(test.X.Where(), v)
	}
	c.noteCompared(test)
	return v
}

func (c *checker) shape(f *function, x *syntax.Call) plan.Number {
	stat := plan.NewStat(x.Span, f.stat, c.poolFor(f, x.Args[0], f.stat.Is(plan.TakesWords), f.stat.Is(plan.TakesCards)).pool(), nil)
	var fault error
	total := int64(0)
	for _, arg := range x.Args[1:] {
		size, err := c.constant(arg, "the sizes in shape")
		if err == nil && size < 1 {
			err = arg.Errorf("a set in shape must have at least 1 die, but this one has %d", size).
				WithHint("Leave it out.")
		}
		fault, stat.Sizes, total = cmp.Or(fault, err), append(stat.Sizes, size), plan.Only(total).Plus(plan.Only(size)).Max
	}
	if fault != nil {
		return c.fail(fault)
	}
	slices.SortFunc(stat.Sizes, func(a, b int64) int { return cmp.Compare(b, a) })
	if size := stat.Pool.AboutPool().Size; size.Min == size.Max && size.Min != total {
		return c.fail(x.Errorf("the sizes in shape must add up to the %d dice of the pool, but these make %d", size.Min, total).
			WithHint("List every set, singles too. For at least %[2]d alike, write matches(%[1]s) >= %[2]d.",
				x.Args[0].Short(), stat.Sizes[0]))
	}
	return stat
}

// wordOf returns a statistic that is one entry of a pool of words. An empty pool has none to give.
func (c *checker) wordOf(at syntax.Span, kind *plan.Statistic, pool plan.Pool) plan.Number {
	if pool.AboutPool().Size.Min > 0 {
		return plan.NewStat(at, kind, pool, nil)
	}
	return c.let(at, func() value {
		named := c.hide(pool.About().Span, value{node: pool, kind: plan.Word})
		stat := func(kind *plan.Statistic) plan.Number { return plan.NewStat(at, kind, named.at(at).pool(), nil) }
		fault := at.Errorf("this pool is empty, so %s has no word to give", kind.Name).WithHint("Test its size first.")
		return value{node: c.orFail(c.binary(at, plan.Gt, stat(plan.Size), plan.NewConst(at, 0)), fault, stat(kind)), kind: plan.Word}
	}).number()
}

// A definition is one of the program's own functions.
type definition struct {
	*syntax.Function
	names int // how many of the program's names are given above it
}

func (d *definition) example() string {
	var params []string
	for _, param := range d.Params {
		params = append(params, param.Short())
	}
	return d.Name.Short() + "(" + strings.Join(params, ", ") + ")"
}

func (c *checker) define(f *syntax.Function) {
	key := f.Name.Key
	var earlier *syntax.Name
	if own := c.functions[key]; own != nil {
		earlier = own.Name
	} else if named := c.globals.slots[key]; named != nil {
		earlier = named.name
	}
	if earlier != nil {
		panic(f.Name.Errorf("the name %q is already taken, on line %d", f.Name.Short(), earlier.Line()).
			WithHint(newNameHint))
	}
	checkDistinct(f.Params)
	c.functions[key] = &definition{f, len(c.globals.order)}
}

// checkDistinct vets names that are given together.
func checkDistinct(names []*syntax.Name) {
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name.Key] {
			panic(name.Errorf("the name %q is listed twice", name.Short()).WithHint("Give each a name of its own."))
		}
		seen[name.Key] = true
	}
}

// inline checks a call by checking the function's body with these arguments.
func (c *checker) inline(x *syntax.Call, f *definition) value {
	if len(x.Args) != len(f.Params) {
		panic(x.Errorf("%s takes %s, but here it has %d", f.Name.Short(), arguments(len(f.Params)), len(x.Args)).
			WithHint("Call it as: %s", f.example()))
	}
	body, args := newScope(nil), make([]value, len(x.Args))
	body.call, body.lastGiven, body.position = f, c.lastGiven[f.Body], -1
	for i, arg := range x.Args {
		args[i] = c.expr(arg)
	}
	if c.rechecks++; c.rechecks == 1 {
		c.outerCall = x.Span
	}
	var result value
	outsideReads := c.outsideReads
	c.outsideReads = nil
	steps := c.apart(body, func() {
		for i, param := range f.Params {
			c.passArgument(param, args[i], x.Args[i].Where())
		}
		c.statements(f.Body)
		result = c.expr(f.Value)
	})
	c.rechecks, c.outsideReads = c.rechecks-1, outsideReads
	c.noteUnread(body.order[len(f.Params):]...)
	if result.list != nil && len(steps) == 0 {
		return result
	}
	result = c.asPool(f.Value.Where(), result)
	return result.holding(plan.NewLet(x.Span, steps, result.node, f.Name.Plain()))
}

// passArgument gives a parameter its argument.
func (c *checker) passArgument(param *syntax.Name, arg value, at syntax.Span) {
	_, changes := c.scope.lastGiven[param.Key]
	if variable := plan.Reads(arg.node); variable != nil && !changes {
		// Nothing can change the caller's name during the call, so the two can share a Var.
		c.scope.declare(param).state = state{variable, arg}
		return
	}
	c.assign(c.target(param), param, arg, at)
}

func arguments(n int) string {
	if n == 0 {
		return "no arguments"
	}
	return inWords(int64(n)) + " " + english.PluralWord(n, "argument", "")
}

// expand counts one term toward MaxExpansion, if it is being checked on behalf of a call or for a second time.
func (c *checker) expand(at syntax.Span) {
	if c.rechecks == 0 {
		return
	}
	if c.expanded++; c.expanded <= plan.MaxExpansion {
		return
	}
	if c.scope.call == nil {
		panic(at.Errorf("the loops around this pass the limit of 100,000 terms to check").WithHint("Nest fewer loops that change pools."))
	}
	panic(c.outerCall.Errorf("with each call written out, this passes the limit of 100,000 terms").
		WithHint("Call a function in a loop, as in times(1000, f()) or repeat 1000 { … }, " +
			"rather than from functions that each call the next several times."))
}
