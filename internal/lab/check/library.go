package check

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
)

//go:generate go test -run TestManualListsTheFunctions -update

const lookupExample = `lookup(2d6, <= 6: "Miss", 7..9: "Weak hit", else: "Strong hit")`

// functions is the one list of the built-in functions. The checker's hints, the table in the manual
// and the lab's cheat sheet all come from it. Each example is a whole program.
var functions = []function{
	statistic(plan.Sum, "sum(3d6)", "the total"),
	statistic(plan.Size, "size(3d6!)", "how many entries"),
	{name: "average", form: averageForm, example: "average(10d6)", means: "the total over the size"},
	statistic(plan.Highest, "highest(3d6)", "the highest entry"),
	statistic(plan.Lowest, "lowest(3d6)", "the lowest entry"),
	statistic(plan.Nth, "nth(3d6, 2)", "the second highest, or 0 if there is none"),
	{name: "best", form: keepForm, cut: plan.KeepHighest, example: "best(4d6, 3)", means: "the three highest, as a pool"},
	{name: "worst", form: keepForm, cut: plan.KeepLowest, example: "worst(4d6, 3)", means: "the three lowest, as a pool"},
	statistic(plan.Count, "count(5d10, >= 8)", "how many entries fit a comparison, a value, a list or a range"),
	statistic(plan.Distinct, "distinct(5d6)", "how many different faces"),
	statistic(plan.Matches, "matches(5d6)", "how many entries show the commonest face"),
	statistic(plan.Straight, "straight(5d6)", "the longest run of faces; among cards an ace is high or low"),
	statistic(plan.Shape, "shape(5d6, 3, 2)", "whether equal faces form sets of just these sizes"),
	statistic(plan.Last, "last(3d6)", "the entry that was rolled last"),
	statistic(plan.Streak, "streak(20d6, 6)", "the most sixes in a row"),

	{name: "chance", form: chanceForm, example: "chance(30%)", means: "a fresh yes/no, which is yes with that chance"},
	{name: "min", form: extremeForm, op: plan.Min, example: "min(d6, d8)", means: "the least of two or more numbers"},
	{name: "max", form: extremeForm, op: plan.Max, example: "max(d6, d8)", means: "the greatest of two or more numbers"},
	{name: "abs", form: absForm, op: plan.Abs, example: "abs(d6 - d6)", means: "the distance from zero"},
	{name: "floor", form: roundForm, op: plan.FloorDiv, example: "floor(8d6 / 2)", means: "rounded down"},
	{name: "ceil", form: roundForm, op: plan.CeilDiv, example: "ceil(8d6 / 2)", means: "rounded up"},
	{name: "round", form: roundForm, op: plan.RoundDiv, example: "round(8d6 / 3, 1)", means: "rounded to the nearest, halves up; all three may name decimal places"},
	{name: "lookup", form: lookupForm, example: lookupExample, means: "the first arm that fits"},

	{name: "times", form: timesForm, example: "times(6, 4d6kh3)", means: "a pool of six fresh values"},
	{name: "draw", form: drawForm, example: "draw(5, {1..13: 4})", means: "five entries from a bag, which stays full"},
	{name: "deal", form: dealForm, example: "deck = cards; hand = deal(5, deck); matches(suits(hand))", means: "five entries, which leave the deck"},
	{name: "without", form: withoutForm, example: "without(5d6, 3d6)", means: "the first pool, less one equal entry for each of the second"},
	{name: "common", form: commonForm, example: "common(5d6, 3d6)", means: "the entries that without takes away"},
	{name: "sets", form: setsForm, example: "[n // 2 for face, n in sets(5d6)]", means: "each face, with how many show it"},
	{name: "pairs", form: pairsForm, example: "[a > b for a, b in pairs(3d6, 2d6)]", means: "highest with highest and so on, until either runs out"},
	{name: "faces", form: facesForm, example: "faces(3d6kh2)", means: "the chance of each hand, as a whole question"},
	{name: "card", form: cardForm, example: `faces(card(14, "spades"))`, means: "a pool of one card, here the ace of spades"},
	{name: "ranks", form: ranksForm, example: "ranks(draw(5, cards))", means: "a number from 2 to 14 for each card"},
	{name: "suits", form: suitsForm, example: "matches(suits(draw(5, cards)))", means: "a word for each card: clubs, diamonds, hearts or spades"},
}

func statistic(kind *plan.Statistic, example, means string) function {
	forms := [...]form{
		plan.NoArgument:    statForm,
		plan.RankArgument:  statOfForm,
		plan.FaceArgument:  statOfForm,
		plan.TestArgument:  statOfForm,
		plan.SizesArgument: shapeForm,
	}
	return function{name: kind.Name, form: forms[kind.Takes], stat: kind, example: example, means: means}
}

func functionNamed(name string) (*function, bool) {
	if i := slices.IndexFunc(functions, func(f function) bool { return f.name == name }); i >= 0 {
		return &functions[i], true
	}
	return nil, false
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
