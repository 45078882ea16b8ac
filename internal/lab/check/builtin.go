package check

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A function is built in. Its form says how to check a call, and stat, op or cut what it does.
// Built-in functions are an outer scope: a program's own function hides one, and a name may be spelt like one.
type function struct {
	name           string
	form           form
	example, means string // as in a Function
	stat           *plan.Statistic
	op             plan.Op
	cut            plan.Cut
}

type form uint8

const (
	statForm    form = iota // (pool)
	statOfForm              // (pool, number)
	shapeForm               // (pool, constant, ...)
	keepForm                // (pool, number)
	extremeForm             // (number, number, ...)
	absForm                 // (number)
	roundForm               // (number) or (number, constant)
	averageForm             // (pool)
	chanceForm              // (number)
	timesForm               // (number, expression)
	drawForm                // (number, pool)
	dealForm                // (number, name)
	lookupForm              // (value, arm, ...)
	withoutForm             // (pool, pool)
	commonForm              // (pool, pool)
	setsForm                // (pool)
	pairsForm               // (pool, pool)
	facesForm               // (pool)
	cardForm                // (number, word)
	ranksForm               // (cards)
	suitsForm               // (cards)
)

func (f form) arity() (least, most int, words string) {
	switch f {
	case roundForm:
		return 1, 2, "one or two arguments"
	case statForm, absForm, averageForm, chanceForm, setsForm, facesForm, ranksForm, suitsForm:
		return 1, 1, "one argument"
	case statOfForm, keepForm, timesForm, drawForm, dealForm, withoutForm, commonForm, pairsForm, cardForm:
		return 2, 2, "two arguments"
	case shapeForm, extremeForm, lookupForm:
		return 2, math.MaxInt, "two or more arguments"
	}
	panic(fmt.Sprintf("check: unknown form %d", f))
}

func (c *checker) unknownFunction(x *syntax.Call) *syntax.Error {
	name := x.Func
	if c.find(name.Key) != nil {
		return name.Errorf("%q is a name, not a function", name.Short()).WithHint("To multiply, write *.")
	}
	fault := name.Errorf("unknown function %q", name.Short())
	if c.definesFunction(name.Key) {
		return fault.WithHint("A function can be called only below its definition, and never by itself. To go round again, use repeat.")
	}
	var known []string
	for _, f := range functions {
		known = append(known, f.name)
	}
	own, likely := nearest(name.Key, slices.Collect(maps.Keys(c.functions)))
	if likely {
		return didYouMean(fault, c.functions[own].Name.Text())
	}
	switch name.Key {
	case "mean", "avg":
		if len(x.Args) != 1 {
			return fault.WithHint("Write, for example: average([a, b, c])").WithEdit(name.Span, "average")
		}
		fault = x.Errorf("%s could be the average of these entries in each trial, or the expected value", name.Short()).
			WithHint("Write average(p) for the total of a pool over its size. A number is answered with its expected value as it is.").
			MayMean("The average of the entries, which differs from trial to trial:").WithEdit(name.Span, "average")
		if c.isQuestion(x) {
			return fault.MayMean("The expected value, which comes with the answer to any number:").WithEdit(x.Span, "%s", x.Args[0].Where().Text())
		}
		return fault
	case "median", "p", "prob", "probability", "print":
		return fault.WithHint("Leave it out: a yes/no is answered with its chance, and a number with its mean and median.")
	}
	if best, likely := nearest(name.Key, known); likely {
		f, _ := functionNamed(best)
		return fault.WithHint("Did you mean %s, as in %s?", f.name, f.example).WithEdit(name.Span, "%s", f.name)
	}
	return fault.WithHint("The functions are %s.", strings.Join(known, ", "))
}

// isQuestion reports whether x is the whole of a question.
func (c *checker) isQuestion(x syntax.Expr) bool {
	return slices.ContainsFunc(c.file.Body.Statements, func(s syntax.Statement) bool {
		question, ok := s.(*syntax.Question)
		return ok && syntax.Unparen(question.X) == x
	})
}

func wrongArity(f *function, x *syntax.Call) *syntax.Error {
	_, _, words := f.form.arity()
	fault := x.Errorf("%s takes %s, but here it has %d", f.name, words, len(x.Args))
	if len(x.Args) == 0 {
		return fault.WithHint("Write, for example: %s", f.example)
	}
	args := x.Args[0].Where().To(x.Args[len(x.Args)-1].Where()).Short()
	test, _ := x.Args[0].(*syntax.Binary)
	_, endsInLiteral := x.Args[len(x.Args)-1].(*syntax.Number)
	_, separated := thousands(places(x.Args))
	comma, isDecimal := decimalComma(x.Args[0].Where(), x.Args[min(1, len(x.Args)-1)].Where())
	switch {
	case isDecimal && (f.form == chanceForm || !separated):
		return comma.Errorf("a decimal has a point, and not a comma").WithHint("Write it as 0.3.").WithEdit(comma, ".")
	case f.form == chanceForm && len(x.Args) == 2:
		return fault.WithHint("Write one number from 0 to 1, as in chance(30%%) or chance(1 / 6).").
			WithEdit(x.Args[0].Where().To(x.Args[1].Where()), "%s / %s", x.Args[0].Where().Text(), x.Args[1].Where().Text())
	case f.form == averageForm:
		all := x.Args[0].Where().To(x.Args[len(x.Args)-1].Where())
		return fault.WithHint("To pool several things, list them in square brackets: average([a, b])").WithEdit(all, "[%s]", all.Text())
	case separated:
		return fault.WithHint(noSeparators)
	case f.op == plan.Max:
		return fault.WithHint("For the highest die of a pool, write highest(%s).", args).WithEdit(x.Func.Span, "highest")
	case f.op == plan.Min:
		return fault.WithHint("For the lowest die of a pool, write lowest(%s).", args).WithEdit(x.Func.Span, "lowest")
	case f.stat == plan.Highest && endsInLiteral:
		return fault.WithHint("Write best(%[1]s) to keep several dice, or max(%[1]s) for the larger of two numbers.", args).
			MayMean("To keep that many of the highest:").WithEdit(x.Func.Span, "best").MayMean("For the larger number:").WithEdit(x.Func.Span, "max")
	case f.stat == plan.Lowest && endsInLiteral:
		return fault.WithHint("Write worst(%[1]s) to keep several dice, or min(%[1]s) for the smaller of two numbers.", args).
			MayMean("To keep that many of the lowest:").WithEdit(x.Func.Span, "worst").MayMean("For the smaller number:").WithEdit(x.Func.Span, "min")
	case (f.form == drawForm || f.form == dealForm) && len(x.Args) == 1:
		return fault.WithHint("Say how many to take, as in %s.", f.example).WithEdit(x.Args[0].Where().Before(), "1, ")
	case f.stat == plan.Last:
		return fault.WithHint("It gives only the latest entry. To test the latest few for one face, use streak; otherwise keep each in a name.")
	case (f.form == statForm || f.form == setsForm || f.form == facesForm) && endsInLiteral && f.stat != plan.Sum:
		return fault.WithHint("Write, for example: %s", f.example)
	case f.form == statForm || f.form == setsForm || f.form == facesForm:
		all := x.Args[0].Where().To(x.Args[len(x.Args)-1].Where())
		return fault.WithHint("To pool several things, list them in square brackets: %s([%s])", f.name, args).WithEdit(all, "[%s]", all.Text())
	case f.stat == plan.Count && len(x.Args) == 1 && test != nil && isComparison(test):
		return fault.WithHint("Write count(%s, %s %s).", test.X.Where().Short(), test.Op, test.Y.Where().Short()).
			WithEdit(test.Span, "%s, %s %s", test.X.Where().Text(), test.Op, test.Y.Where().Text())
	case f.stat == plan.Count && len(x.Args) == 1:
		return fault.WithHint("Write count(%[1]s, 6) for its sixes, or size(%[1]s) for its number of dice.", args)
	}
	return fault.WithHint("Write, for example: %s", f.example)
}

func isComparison(x *syntax.Binary) bool { return strings.ContainsAny(x.Op, "<=>") }
