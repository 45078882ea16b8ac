package check

import (
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

//go:generate go test -run TestManualListsTheFunctions -update

// A function is built in. Built-in functions are an outer scope: a program's own function hides one,
// and a name may be spelt like one.
type function struct {
	name           string
	takes          arity
	example, means string // as in a Function

	// What it does, where functions are checked alike.
	stat *plan.Statistic
	op   plan.Op
	cut  plan.Cut
}

// An arity says how many arguments a function takes.
type arity struct {
	least, most int
	words       string
}

var (
	one       = arity{1, 1, "one argument"}
	oneOrTwo  = arity{1, 2, "one or two arguments"}
	two       = arity{2, 2, "two arguments"}
	twoOrMore = arity{2, math.MaxInt, "two or more arguments"}
)

const lookupExample = `lookup(2d6, <= 6: "Miss", 7..9: "Weak hit", else: "Strong hit")`

// functions is the one list of the built-in functions. The checker's hints, the table in the manual
// and the lab's cheat sheet all come from it. Each example is a whole program.
var functions = []function{
	statistic(plan.Sum, "sum(3d6)", "the total"),
	statistic(plan.Size, "size(3d6!)", "how many entries"),
	{name: "average", takes: one, example: "average(10d6)", means: "the total over the size"},
	statistic(plan.Highest, "highest(3d6)", "the highest entry"),
	statistic(plan.Lowest, "lowest(3d6)", "the lowest entry"),
	statistic(plan.Nth, "nth(3d6, 2)", "the second highest, or 0 if there is none"),
	{name: "best", takes: two, cut: plan.KeepHighest, example: "best(4d6, 3)", means: "the three highest, as a pool"},
	{name: "worst", takes: two, cut: plan.KeepLowest, example: "worst(4d6, 3)", means: "the three lowest, as a pool"},
	statistic(plan.Count, "count(5d10, >= 8)", "how many entries fit a comparison, a value, a list or a range"),
	statistic(plan.Distinct, "distinct(5d6)", "how many different faces"),
	statistic(plan.Matches, "matches(5d6)", "how many entries show the commonest face"),
	statistic(plan.Straight, "straight(5d6)", "the longest run of faces; among cards an ace is high or low"),
	statistic(plan.Shape, "shape(5d6, 3, 2)", "whether equal faces form sets of just these sizes"),
	statistic(plan.Last, "last(3d6)", "the entry that was rolled last"),
	statistic(plan.Streak, "streak(20d6, 6)", "the most sixes in a row"),

	{name: "chance", takes: one, example: "chance(30%)", means: "a fresh yes/no, which is yes with that chance"},
	{name: "min", takes: twoOrMore, op: plan.Min, example: "min(d6, d8)", means: "the least of two or more numbers"},
	{name: "max", takes: twoOrMore, op: plan.Max, example: "max(d6, d8)", means: "the greatest of two or more numbers"},
	{name: "abs", takes: one, op: plan.Abs, example: "abs(d6 - d6)", means: "the distance from zero"},
	{name: "floor", takes: oneOrTwo, op: plan.FloorDiv, example: "floor(8d6 / 2)", means: "rounded down"},
	{name: "ceil", takes: oneOrTwo, op: plan.CeilDiv, example: "ceil(8d6 / 2)", means: "rounded up"},
	{name: "round", takes: oneOrTwo, op: plan.RoundDiv, example: "round(8d6 / 3, 1)", means: "rounded to the nearest, halves up; all three may name decimal places"},
	{name: "lookup", takes: twoOrMore, example: lookupExample, means: "the first arm that fits"},

	{name: "times", takes: two, example: "times(6, 4d6kh3)", means: "a pool of six fresh values"},
	{name: "draw", takes: two, example: "draw(5, {1..13: 4})", means: "five entries from a bag, which stays full"},
	{name: "deal", takes: two, example: "deck = cards; hand = deal(5, deck); matches(suits(hand))", means: "five entries, which leave the deck"},
	{name: "without", takes: two, example: "without(5d6, 3d6)", means: "the first pool, less one equal entry for each of the second"},
	{name: "common", takes: two, example: "common(5d6, 3d6)", means: "the entries that without takes away"},
	{name: "sets", takes: one, example: "[n // 2 for face, n in sets(5d6)]", means: "each face, with how many show it"},
	{name: "pairs", takes: two, example: "[a > b for a, b in pairs(3d6, 2d6)]", means: "highest with highest and so on, until either runs out"},
	{name: "faces", takes: one, example: "faces(3d6kh2)", means: "the chance of each hand, as a whole question"},
	{name: "card", takes: two, example: `faces(card(14, "spades"))`, means: "a pool of one card, here the ace of spades"},
	{name: "ranks", takes: one, example: "ranks(draw(5, cards))", means: "a number from 2 to 14 for each card"},
	{name: "suits", takes: one, example: "matches(suits(draw(5, cards)))", means: "a word for each card: clubs, diamonds, hearts or spades"},
}

func statistic(kind *plan.Statistic, example, means string) function {
	takes := [...]arity{plan.NoArgument: one, plan.RankArgument: two, plan.FaceArgument: two, plan.TestArgument: two, plan.SizesArgument: twoOrMore}
	return function{name: kind.Name, takes: takes[kind.Takes], stat: kind, example: example, means: means}
}

// functionNamed returns a built-in function, or nil.
func functionNamed(name string) *function {
	if i := slices.IndexFunc(functions, func(f function) bool { return f.name == name }); i >= 0 {
		return &functions[i]
	}
	return nil
}

// A Function is a built-in function as a reader looks it up.
type Function struct {
	Name    string
	Example string // a whole program
	Means   string // what the call in Example gives
}

// Functions returns the built-in functions: those of pools, of numbers, and those that make pools.
func Functions() []Function {
	all := make([]Function, len(functions))
	for i, f := range functions {
		all[i] = Function{f.name, f.example, f.means}
	}
	return all
}

func (c *checker) unknownFunction(x *syntax.Call) *syntax.Error {
	name := x.Func
	if c.find(name.Key) != nil {
		return name.Errorf("%q is a name, not a function", name.Short()).WithHint("To multiply, write *.")
	}
	fault := name.Errorf("unknown function %q", name.Short())
	if slices.ContainsFunc(syntax.All[*syntax.Function](c.file), func(f *syntax.Function) bool { return f.Name.Key == name.Key }) {
		return fault.WithHint("A function can be called only below its definition, and never by itself. To go round again, use repeat.")
	}
	if own, likely := nearest(name.Key, slices.Collect(maps.Keys(c.functions))); likely {
		return didYouMean(fault, c.functions[own].Name.Text())
	}
	switch name.Key {
	case "mean", "avg":
		if len(x.Args) != 1 {
			return fault.WithHint("Write, for example: average([a, b, c])").WithEdit(name, "average")
		}
		fault = x.Errorf("%s could be the average of these entries in each trial, or the expected value", name.Short()).
			WithHint("Write average(p) for the total of a pool over its size. A number is answered with its expected value as it is.").
			MayMean("The average of the entries, which differs from trial to trial:").WithEdit(name, "average")
		if slices.ContainsFunc(syntax.All[*syntax.Question](c.file), func(q *syntax.Question) bool { return syntax.Unparen(q.X) == x }) {
			fault.MayMean("The expected value, which comes with the answer to any number:").WithEdit(x, "%s", x.Args[0].Text())
		}
		return fault
	case "median", "p", "prob", "probability", "print":
		return fault.WithHint("Leave it out: a yes/no is answered with its chance, and a number with its mean and median.")
	}
	var known []string
	for _, f := range functions {
		known = append(known, f.name)
	}
	if best, likely := nearest(name.Key, known); likely {
		f := functionNamed(best)
		return fault.WithHint("Did you mean %s, as in %s?", f.name, f.example).WithEdit(name, "%s", f.name)
	}
	return fault.WithHint("The functions are %s.", strings.Join(known, ", "))
}

func wrongArity(f *function, x *syntax.Call) *syntax.Error {
	fault := x.Errorf("%s takes %s, but here it has %d", f.name, f.takes.words, len(x.Args)).WithHint("Write, for example: %s", f.example)
	if len(x.Args) == 0 {
		return fault
	}
	first, last := x.Args[0], x.Args[len(x.Args)-1]
	all, test, endsInLiteral := first.To(last), comparison(first), is[*syntax.Number](last)
	_, separated := thousands(x.Args)
	comma, isDecimal := decimalComma(first, x.Args[min(1, len(x.Args)-1)])
	switch ofPool := f.takes == one && (f.stat != nil || f.name == "sets" || f.name == "faces"); {
	case isDecimal && (f.name == "chance" || !separated):
		return comma.Errorf("a decimal has a point, and not a comma").WithHint("Write it as 0.3.").WithEdit(comma, ".")
	case f.name == "chance" && len(x.Args) == 2:
		return fault.WithHint("Write one number from 0 to 1, as in chance(30%%) or chance(1 / 6).").WithEdit(all, "%s / %s", first.Text(), last.Text())
	case f.name == "average":
		return fault.WithHint("To pool several things, list them in square brackets: average([a, b])").WithEdit(all, "[%s]", all.Text())
	case separated:
		return fault.WithHint(noSeparators)
	case f.name == "max":
		return fault.WithHint("For the highest die of a pool, write highest(%s).", all.Short()).WithEdit(x.Func, "highest")
	case f.name == "min":
		return fault.WithHint("For the lowest die of a pool, write lowest(%s).", all.Short()).WithEdit(x.Func, "lowest")
	case f.name == "highest" && endsInLiteral:
		return fault.WithHint("Write best(%[1]s) to keep several dice, or max(%[1]s) for the larger of two numbers.", all.Short()).
			MayMean("To keep that many of the highest:").WithEdit(x.Func, "best").MayMean("For the larger number:").WithEdit(x.Func, "max")
	case f.name == "lowest" && endsInLiteral:
		return fault.WithHint("Write worst(%[1]s) to keep several dice, or min(%[1]s) for the smaller of two numbers.", all.Short()).
			MayMean("To keep that many of the lowest:").WithEdit(x.Func, "worst").MayMean("For the smaller number:").WithEdit(x.Func, "min")
	case (f.name == "draw" || f.name == "deal") && len(x.Args) == 1:
		return fault.WithHint("Say how many to take, as in %s.", f.example).WithEdit(first.Before(), "1, ")
	case f.name == "last":
		return fault.WithHint("It gives only the latest entry. To test the latest few for one face, use streak; otherwise keep each in a name.")
	case ofPool && (!endsInLiteral || f.name == "sum"):
		return fault.WithHint("To pool several things, list them in square brackets: %s([%s])", f.name, all.Short()).WithEdit(all, "[%s]", all.Text())
	case f.name == "count" && len(x.Args) == 1 && test != nil:
		return fault.WithHint("Write count(%s, %s %s).", test.X.Short(), test.Op, test.Y.Short()).
			WithEdit(test, "%s, %s %s", test.X.Text(), test.Op, test.Y.Text())
	case f.name == "count" && len(x.Args) == 1:
		return fault.WithHint("Write count(%[1]s, 6) for its sixes, or size(%[1]s) for its number of dice.", all.Short())
	}
	return fault
}

func comparison(x syntax.Expr) *syntax.Binary {
	return syntax.Operation(x, "==", "!=", "<", "<=", ">", ">=")
}
