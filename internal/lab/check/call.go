package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

func (c *checker) call(x *syntax.Call) value {
	if x.Own {
		return c.inline(x, c.functions[x.Func.Key])
	}
	f, ok := functionNamed(x.Func.Key)
	if !ok {
		panic(c.unknownFunction(x))
	}
	checkArity(f, x)
	switch f.form {
	case statForm, statOfForm:
		return c.stat(f, x)
	case shapeForm:
		return value{node: c.shape(f, x), kind: plan.YesNo}
	case keepForm:
		pool := c.poolFor(f, x.Args[0], false, false)
		return c.keep(x.Span, pool, f.cut, c.asNumber(x.Args[1].Where(), c.secondArgument(f, x)))
	case extremeForm:
		refuseDecimalCommas(places(x.Args))
		v := c.operand(x.Args[0])
		for _, arg := range x.Args[1:] {
			v = c.arithmetic(x.Span, f.op, v, c.operand(arg))
		}
		return v
	case absForm:
		return c.signed(x.Span, f.op, c.operand(x.Args[0]))
	case roundForm:
		return c.rounding(f, x)
	case averageForm:
		return c.average(f, x)
	case chanceForm:
		return c.chance(x)
	case timesForm:
		return c.times(x)
	case drawForm:
		return c.draw(f, x)
	case lookupForm:
		return c.lookup(x)
	case withoutForm, commonForm:
		return c.overlap(f, x)
	case cardForm:
		return c.card(x)
	case ranksForm, suitsForm:
		return c.cardParts(f, x)
	case dealForm:
		panic(x.Errorf("deal must be the whole right side of =, because it changes its deck").WithHint("Write it as: hand = deal(5, deck)"))
	case setsForm, pairsForm:
		panic(x.Errorf("%s can stand only after the in of [… for …]", f.name).WithHint("Write it as: %s", f.example))
	case facesForm:
		panic(x.Errorf("faces can stand only as a whole question").WithHint("Ask it on a line of its own, as in: %s", f.example))
	}
	panic(fmt.Sprintf("check: unknown form of %s", f.name))
}

func checkArity(f *function, x *syntax.Call) {
	if least, most, _ := f.form.arity(); len(x.Args) < least || len(x.Args) > most {
		panic(wrongArity(f, x))
	}
}

// builtIn returns x as a call of a built-in function of one of the forms, or nil.
func builtIn(x syntax.Expr, forms ...form) (*function, *syntax.Call) {
	call, ok := syntax.Unparen(x).(*syntax.Call)
	if !ok || call.Own {
		return nil, nil
	}
	f, ok := functionNamed(call.Func.Key)
	if !ok || !slices.Contains(forms, f.form) {
		return nil, nil
	}
	checkArity(f, call)
	return f, call
}

// poolFor checks x, which f needs to be a pool of numbers or, if it takes them, of words or cards.
func (c *checker) poolFor(f *function, x syntax.Expr, takesWords, takesCards bool) value {
	at := x.Where()
	v := c.asPool(at, c.expr(x))
	switch {
	case v.totalled && f.stat == plan.Sum:
		return v.holding(plan.NewEntry(at, v.node.(plan.Number)))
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

// statPool checks the pool of a statistic.
func (c *checker) statPool(f *function, x *syntax.Call) value {
	return c.poolFor(f, x.Args[0], f.stat.Is(plan.TakesWords), f.stat.Is(plan.TakesCards))
}

// secondArgument checks the number that follows a pool in a call. A yes/no there is a slip, not a 1 or a 0.
func (c *checker) secondArgument(f *function, x *syntax.Call) value {
	arg := x.Args[1]
	if v := c.expr(arg); !v.isYesNo() {
		return c.numeric(arg.Where(), v)
	}
	fault := arg.Where().Errorf("%s cannot take a yes/no as its second argument", f.name)
	if test, ok := syntax.Unparen(arg).(*syntax.Binary); ok && f.stat == plan.Count && isComparison(test) && isNameOrSame(test.X, x.Args[0]) {
		panic(fault.WithHint("Write only the test for each die: count(%s, %s %s)",
			x.Args[0].Where().Short(), test.Op, test.Y.Where().Short()).WithEdit(arg.Where(), "%s %s", test.Op, test.Y.Where().Text()))
	}
	panic(fault.WithHint("Give a number, as in %s.", f.example))
}

// isNameOrSame reports whether x could be meant as any one entry of pool: a bare name, or the pool written again.
func isNameOrSame(x, pool syntax.Expr) bool {
	return isName(x) || strings.EqualFold(x.Where().Plain(), pool.Where().Plain())
}

func isName(x syntax.Expr) bool {
	_, ok := x.(*syntax.Name)
	return ok
}

func (c *checker) stat(f *function, x *syntax.Call) value {
	v := c.poolFor(f, x.Args[0], f.stat.Is(plan.TakesWords), f.stat.Is(plan.TakesCards) || f.stat == plan.Straight)
	pool := v.node.(plan.Pool)
	switch {
	case f.stat == plan.Count && c.listsValues(x.Args[1]):
		return c.countIn(x, v)
	case f.stat == plan.Straight && v.kind == plan.Card:
		return value{node: c.straightOfCards(x.Span, pool)}
	case f.stat == plan.Straight && v.scale() > 1:
		panic(x.Args[0].Where().Errorf("straight needs whole numbers, but this pool can hold fractions").
			WithHint("Scale or round them first, as in: straight([round(x) for x in p])"))
	case f.stat.Is(plan.NeedsOrder) && !pool.AboutPool().Ordered:
		panic(x.Args[0].Where().Errorf("%s needs a pool with an order, but this one has none", f.name).
			WithHint("Only dice with no suffix, times and until have an order. Write, for example: times(20, d6ro1)"))
	}
	result := value{}
	switch {
	case f.stat.Is(plan.GivesYesNo):
		result.kind = plan.YesNo
	case f.stat.Is(plan.GivesEntry) && v.kind == plan.Word:
		return value{node: c.wordOf(x.Span, f.stat, pool), kind: plan.Word}
	case f.stat.Is(plan.GivesEntry) || f.stat == plan.Sum:
		result.kind = plan.Scaled(v.scale())
	}
	if folded := c.ofPlaces(x.Span, f.stat, pool); folded != nil {
		return result.holding(folded)
	}
	if f.form == statForm {
		return result.holding(plan.NewStat(x.Span, f.stat, pool, nil))
	}
	var second value
	test := plan.Eq
	switch bare, isTest := x.Args[1].(*syntax.Test); {
	case isTest && f.stat.Takes == plan.TestArgument:
		test, second = operator(bare.Op), c.matching(v, bare)
	case f.stat.Takes != plan.RankArgument && (v.kind == plan.Word || v.anyKind || v.kind == plan.YesNo && isName(x.Args[1])):
		second = c.matching(v, &syntax.Test{Span: x.Args[1].Where(), Op: "==", X: x.Args[1]})
	default:
		second = c.secondArgument(f, x)
	}
	var arg plan.Number
	if f.stat.Takes == plan.RankArgument {
		arg = c.asNumber(x.Args[1].Where(), second)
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
		panic(test.X.Where().Errorf("this compares %s with %s", subject.entries(), v.describe()).
			WithHint(`A word can be compared only with a word, as in: count(coins, "heads")`))
	case test.Op != "==" && test.Op != "!=":
		return c.numeric(test.X.Where(), v)
	}
	c.noteCompared(test)
	return v
}

func (c *checker) shape(f *function, x *syntax.Call) plan.Number {
	stat := plan.NewStat(x.Span, f.stat, c.statPool(f, x).node.(plan.Pool), nil)
	var faults []error
	total := int64(0)
	for _, arg := range x.Args[1:] {
		size, err := c.constant(arg, "the sizes in shape")
		if err == nil && size < 1 {
			err = arg.Where().Errorf("a set in shape must have at least 1 die, but this one has %d", size).
				WithHint("Leave it out.")
		}
		if err != nil {
			faults = append(faults, err)
		}
		stat.Sizes, total = append(stat.Sizes, size), plan.Only(total).Plus(plan.Only(size)).Max
	}
	if len(faults) > 0 {
		return c.fail(faults[0])
	}
	slices.SortFunc(stat.Sizes, func(a, b int64) int { return cmp.Compare(b, a) })
	if size := stat.Pool.AboutPool().Size; size.Min == size.Max && size.Min != total {
		return c.fail(x.Errorf("the sizes in shape must add up to the %d dice of the pool, but these make %d", size.Min, total).
			WithHint("List every set, singles too. For at least %[2]d alike, write matches(%[1]s) >= %[2]d.",
				x.Args[0].Where().Short(), stat.Sizes[0]))
	}
	return stat
}
