package misread

import (
	"cmp"
	"regexp"
	"strings"

	"example.com/fluke/internal/lab/check"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// These rules are for text that means something else in the dice tool that it most likely came from.

// faceTests refuses 2d6ro<2 and d10!>9, whose signs include the number in Roll20, and 4d6!!>=7, which no face passes.
// A reroll that takes in several faces, such as ro<3, is as Foundry writes it, and stands.
func (p *program) faceTests(x *syntax.Dice) {
	sides, numbered := x.Sides.(*syntax.Number)
	if !numbered {
		return
	}
	for _, suffix := range x.Suffixes {
		if len(suffix.Tests) != 1 || suffix.Kind == syntax.CountMatches || suffix.Tests[0].Op == "==" {
			continue
		}
		test := suffix.Tests[0]
		passing, _ := check.Operator(test.Op).Passing(test.Face)
		passing = passing.Intersect(plan.Range{Min: 1, Max: sides.Value})
		name := strings.TrimRight(suffix.Plain(), "<>=-0123456789")
		strict, none := len(test.Op) == 1, passing.Min > passing.Max
		switch {
		case suffix.Kind.Explodes() && test.Face > sides.Value && suffix.End == x.End && test.Op[0] == '>':
			panic(suffix.Errorf("no face of the die is that high, so this would never explode").
				MayMean("To count the dice that reach %d:", test.Face).WithEdit(suffix, "%scs>=%d", name, test.Face).
				MayMean("To compare the total:").WithEdit(suffix, "%s %s %d", name, test.Op, test.Face))
		case strict && test.Face >= 1 && test.Face <= sides.Value && (suffix.Kind.Explodes() || passing.Min >= passing.Max):
			fault := suffix.Errorf("%s includes the %d in Roll20, but not here", test.Op, test.Face).
				MayMean("To include it:").WithEdit(suffix, "%s%s=%d", name, test.Op, test.Face)
			if !none {
				fault.MayMean("To leave it out:").WithEdit(suffix, "%s%s=%d", name, test.Op, map[string]int64{"<": passing.Max, ">": passing.Min}[test.Op])
			}
			panic(fault)
		}
	}
}

// repeatSign refuses 6#4d6, which is six rolls to some bots.
func (p *program) repeatSign(question *syntax.Question) {
	count, ok := question.X.(*syntax.Number)
	if !ok || !strings.Contains(count.WholeLine().Text(), "#") {
		return
	}
	rest := count.After().To(count.WholeLine())
	if match := regexp.MustCompile(`(?i)^\s*#\s*(\(?\d*d[\d%f][^;#]*?)\s*$`).FindStringSubmatch(rest.Text()); match != nil {
		whole := count.To(rest)
		panic(whole.Errorf("# starts a comment, so this asks only about the number %d", count.Value).
			MayMean("For one such roll:").WithEdit(whole, "%s", match[1]).
			MayMean("For the total of %d of them:", count.Value).WithEdit(whole, "times(%d, %s)", count.Value, match[1]))
	}
}

// isBareDrop reports whether a suffix is written as d and a number, which could also be the sides of dice.
func isBareDrop(suffix syntax.Suffix) bool {
	return suffix.Kind == syntax.DropLowest && !strings.HasPrefix(strings.ToLower(suffix.Plain()), "dl")
}

// diceAsCount refuses 2d4d6 and (4d6)d1, each of which reads as the other was probably meant to.
func (p *program) diceAsCount(x *syntax.Dice) {
	if sides, ok := x.Sides.(*syntax.Number); ok && sides.Value == 1 {
		if counted, ok := syntax.Unparen(x.Count).(*syntax.Dice); ok {
			panic(x.Errorf("this rolls that many one-sided dice, and drops nothing").
				MayMean("To drop the lowest:").WithEdit(x.To(sides), "%sdl1", counted.Text()).
				MayMean("For one-sided dice:").WithEdit(sides, "{1}"))
		}
	}
	for _, suffix := range x.Suffixes {
		if isBareDrop(suffix) && suffix.N >= p.term(x.Count).Value.Max {
			before := x.To(suffix.Before())
			panic(suffix.Errorf("after dice, d drops the lowest, and this drops as many dice as were rolled, or more").
				MayMean("To roll that many dice:").WithEdit(before, "(%s)", before.Text()).
				MayMean("To add a die:").WithEdit(x, "[%s, %s]", before.Text(), suffix.To(x).Text()).
				MayMean("To drop them:").WithEdit(suffix, "dl%d", suffix.N))
		}
	}
}

// digitDice refuses d66, which in many games is a d6 for the tens and another for the units.
func (p *program) digitDice(x *syntax.Dice) {
	sides, ok := x.Sides.(*syntax.Number)
	if !ok || sides.Value != 66 && sides.Value != 666 {
		return
	}
	const tens = "11..16, 21..26, 31..36, 41..46, 51..56, 61..66"
	fault := x.Errorf("d%d could be a d6 for each digit, or one die with %[1]d sides", sides.Value).MayMean("For a d6 for each digit:")
	if digits := map[int64]string{66: "(10 * d6 + d6)", 666: "(100 * d6 + 10 * d6 + d6)"}; spelling(x) == "d"+sides.Plain() {
		fault.WithEdit(x, "%s", digits[sides.Value])
	} else if sides.Value == 66 {
		fault.WithEdit(sides, "{%s}", tens)
	}
	panic(fault.MayMean("For one die:").WithEdit(sides, "(%d)", sides.Value))
}

// listAsCount refuses [[1d4]]d6, where Roll20 rolls that many dice.
func (p *program) listAsCount(x *syntax.List) {
	if len(x.Items) != 1 || len(x.Suffixes) == 0 || !isBareDrop(x.Suffixes[0]) {
		return
	}
	drop, count := x.Suffixes[0], x.Items[0]
	inner, doubled := count.(*syntax.List)
	if doubled = doubled && len(inner.Items) == 1 && len(inner.Suffixes) == 0; doubled {
		count = inner.Items[0]
	}
	if doubled || drop.N >= max(1, p.term(count).Size.Max) {
		panic(drop.Errorf("after square brackets, d drops the lowest entries, and rolls no dice").
			MayMean("To roll that many dice:").WithEdit(x.To(drop.Before()), "(%s)", count.Text()).
			MayMean("To drop them:").WithEdit(drop, "dl%d", drop.N))
	}
}

// keptTotal refuses [2d6, 2d6]kh1, which some rollers read as the better of two totals.
func (p *program) keptTotal(x *syntax.List) {
	if len(x.Items) < 2 || len(x.Suffixes) == 0 || !x.Suffixes[0].Kind.Cuts() {
		return
	}
	var handfuls []syntax.Span
	for _, item := range x.Items {
		if p.term(item).Size.Min > 1 && !is[*syntax.Range](item) {
			handfuls = append(handfuls, item.Where())
		}
	}
	cut := x.Suffixes[0]
	keepsOne := cut.N == 1 && cut.Kind <= syntax.KeepLowest
	if len(handfuls) == 0 || !keepsOne && (len(handfuls) < len(x.Items) || cut.N >= int64(len(handfuls))) {
		return
	}
	fault := x.Errorf("this could keep or drop whole totals, or single dice").MayMean("For totals:")
	for _, handful := range handfuls {
		fault.WithEdit(handful, "sum(%s)", handful.Text())
	}
	list := x.To(cut.Before())
	panic(fault.MayMean("For single dice, out of all of them:").WithEdit(list, "[%s]", list.Text()))
}

// rankedExplosion refuses 6d10!kh3 and highest(2d6!), where most games add the extra rolls to the die that exploded.
func (p *program) rankedExplosion(x syntax.Expr) {
	refuse := func(bang *syntax.Span, pool syntax.Span) {
		if bang == nil {
			return
		}
		panic(bang.Errorf("! adds separate dice, so each would be ranked on its own and not with the die that exploded").
			MayMean("To add the extra rolls to that die:").WithEdit(bang.Before(), "!").
			MayMean("To rank each by itself:").WithEdit(pool, "[%[1]s for %[1]s in %[2]s]", p.newName("die"), pool.Text()))
	}
	var suffixes []syntax.Suffix
	var bang *syntax.Span
	switch x := x.(type) {
	case *syntax.Call:
		if builtIn(x, "highest", "lowest", "nth", "best", "worst", "pairs") != nil {
			refuse(p.term(x.Args[0]).Exploded, x.Args[0].Where())
		}
		if builtIn(x, "pairs") != nil {
			refuse(p.term(x.Args[1]).Exploded, x.Args[1].Where())
		}
	case *syntax.Dice:
		suffixes = x.Suffixes
	case *syntax.List:
		suffixes = x.Suffixes
		for _, item := range x.Items {
			bang = cmp.Or(bang, p.term(item).Exploded)
		}
	}
	for _, suffix := range suffixes {
		if suffix.Kind == syntax.Explode {
			bang = &suffix.Span
		} else if suffix.Kind.Cuts() {
			refuse(bang, x.To(suffix.Before()))
		}
	}
}

// criticalMark refuses 1d20cs>19+5, where Roll20's cs only marks a critical hit.
func (p *program) criticalMark(x *syntax.Binary) {
	dice, cs := x.X.Where(), countSuffix(x.X)
	if x.Op != "+" && x.Op != "-" || cs == nil || countSuffix(x.Y) != nil || p.term(x.X).Value.Max != 1 {
		return
	}
	panic(cs.Errorf("cs counts dice, so this die adds 1 or 0 and not its face; it does not mark a critical hit").
		MayMean("To add the face:").WithEdit(cs, "").
		MayMean("To add 1 or 0:").WithEdit(dice, "count(%s, %s %d)", dice.To(cs.Before()).Text(), cs.Tests[0].Op, cs.Tests[0].Face))
}

// successes refuses 10d10>7, where Roll20 counts the dice that pass. The sign of it is a total
// of several dice that is compared with a face of one, with no spaces or with only one possible result.
func (p *program) successes(x *syntax.Binary) {
	dice, _ := x.X.(*syntax.Dice)
	target, _ := x.Y.(*syntax.Number)
	if dice == nil || target == nil || operation(x, "==", "<", "<=", ">", ">=") == nil || !p.term(dice).Pool {
		return
	}
	pool := p.term(dice)
	sides, numbered := dice.Sides.(*syntax.Number)
	if !numbered || target.Value < 2 || target.Value > sides.Value {
		return
	}
	outcomes, _ := check.Operator(x.Op).Bounds(pool.Value, plan.Only(target.Value))
	count, unspaced := min(pool.Size.Max, p.term(dice.Count).Value.Max), target.Start-dice.End == len(x.Op)
	pasted := unspaced && (x.Op[0] == '>' || x.Op == "<" && count >= 4)
	if count < 3 || outcomes.Min != outcomes.Max && !pasted {
		return
	}
	sign := stretch(dice.Span, target.Span)
	fault := x.Errorf("this compares the total of %s with %d, and does not count the dice that pass", dice.Short(), target.Value)
	if len(x.Op) == 1 {
		fault.MayMean("To count the dice as Roll20 does, with the %d included:", target.Value).WithEdit(sign, "cs%s=", x.Op)
	}
	panic(fault.MayMean("To count the dice that pass:").WithEdit(sign, "cs%s", strings.Replace(x.Op, "==", "=", 1)).
		MayMean("To compare the total:").WithEdit(dice.To(sign), "sum(%s) %s ", dice.Text(), x.Op))
}
