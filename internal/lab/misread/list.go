package misread

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/syntax"
)

// These rules are for a written list that stands where a number is wanted, and so would be added up.

// writtenList returns the plain list of several values that x is, itself or by a name, or nil.
func (p *program) writtenList(x syntax.Expr) *syntax.List {
	list, ok := p.resolve(x).(*syntax.List)
	if !ok || len(list.Suffixes) > 0 || p.term(list).Size.Max < 2 || p.term(list).Rolls || is[*syntax.Each](list.Items[0]) {
		return nil
	}
	return list
}

// isListed reports whether x only lists values, which is not what dice or a sum look like.
func (p *program) isListed(x syntax.Expr) bool {
	if cases, ok := p.resolve(x).(*syntax.If); ok {
		return p.isListed(cases.Then) && p.isListed(cases.Else)
	}
	list := p.writtenList(x)
	return is[*syntax.Faces](p.resolve(x)) || list != nil && (p.term(list).Fixed || len(list.Items) == 1 && is[*syntax.Range](list.Items[0]))
}

// totalledList refuses 3d6 == [1, 2, 3], d(faces) and the like.
func (p *program) totalledList(x syntax.Expr) {
	if _, checked := p.Terms[x]; !checked {
		return
	}
	whole := p.bracketed(x).(syntax.Expr)
	if !p.Totalled[whole.Where()] && !p.Totalled[x.Where()] {
		return
	}
	var other syntax.Expr
	test := operation(p.parent(x), comparisons...)
	if test != nil {
		other = map[bool]syntax.Expr{true: test.Y, false: test.X}[test.X == whole]
	}
	// A list of names, as in [a, b] == 7, is a total unless it is matched against something rolled.
	matched := test != nil && membership[test.Op] != "" && test.Y == whole && !p.term(other).Fixed
	if name, ok := x.(*syntax.Name); ok {
		matched = matched && slices.ContainsFunc(p.arguments(name), p.isListed)
	} else {
		matched = matched && p.writtenList(x) != nil
	}
	if !matched && !p.isListed(x) {
		return
	}
	text := x.Text()
	fault := x.Errorf("a list stands here where one number is wanted")
	bare, _ := p.parent(x).(*syntax.Test)
	switch dice, _ := p.parent(x).(*syntax.Dice); {
	case bare != nil && membership[bare.Op] != "" && builtIn(p.parents[bare], "count") != nil:
		count := p.parents[bare].(*syntax.Call)
		if fault.MayMean("For any one of these values:"); bare.Op == "==" {
			fault.WithEdit(bare, "%s", text)
		} else {
			fault.WithEdit(count, "size([%[1]s for %[1]s in %[2]s if %[1]s not in %[3]s])", p.newName("die"), count.Args[0].Text(), text)
		}
	case test != nil && !p.term(other).Fixed:
		p.compareLists(fault, test, x, other)
	case dice != nil && dice.Sides == whole:
		if list := p.writtenList(x); list == x {
			fault.MayMean("For a die with these faces:").WithEdit(whole, "{%s}", itemsOf(list).Text())
		} else if list != nil {
			fault.MayMean("For a die with these faces:").WithEdit(whole, "{%s}", text).WithEdit(list, "{%s}", itemsOf(list).Text())
		}
	default:
		if list := p.writtenList(x); list != nil && p.term(list).Fixed {
			fault.MayMean("For one of them at random:").WithEdit(x, "d{%s}", itemsOf(list).Text())
		} else {
			fault.MayMean("For one of them at random:").WithEdit(x, "draw(1, %s)", text)
		}
	}
	panic(fault.MayMean("For their total:").WithEdit(x, "sum(%s)", text))
}

// compareLists adds the readings of a test of other against a list.
func (p *program) compareLists(fault *syntax.Error, test *syntax.Binary, list, other syntax.Expr) {
	values, pool := p.term(list), p.term(other)
	size, listText, otherText := values.Size.Max, list.Text(), other.Text()
	asDice := pool.Pool && pool.Size.Contains(size) && pool.Face.Min <= values.Face.Max && values.Face.Min <= pool.Face.Max
	shared := fmt.Sprintf("size(common(%s, %s))", otherText, listText)
	switch test.Op {
	case "in", "not in":
		fault.MayMean("For all of these:").WithEdit(test, "%s %s %d", shared, map[string]string{"in": "==", "not in": "<"}[test.Op], size)
	case "==", "!=":
		switch {
		case asDice && pool.Size.Min == pool.Size.Max:
			fault.MayMean("For just these dice, in any order:").WithEdit(test, "%s %s %d", shared, test.Op, size)
		case asDice && !pool.Rolls:
			fault.MayMean("For just these dice, in any order:").
				WithEdit(test, "size([without(%[1]s, %[2]s), without(%[2]s, %[1]s)]) %[3]s 0", otherText, listText, test.Op)
		case pool.Pool && pool.Size.Min > size && values.Face.Max <= pool.Face.Max:
			fault.MayMean("For dice that include these:").WithEdit(test, "%s %s %d", shared, test.Op, size)
		}
		if pool.Value.Min <= values.Face.Max && values.Face.Min <= pool.Value.Max && (!asDice || values.Face.Min >= pool.Value.Min) {
			fault.MayMean("For any one of these values:").
				WithEdit(test, "%s %s %s", otherText, membership[test.Op], listText)
		}
	default:
		if pool.Pool && pool.Size.Min >= size {
			fault.MayMean("For die against die, highest with highest:").WithEdit(test,
				"count([a %s b for a, b in pairs(%s, %s)], yes) == %d", test.Op, test.X.Text(), test.Y.Text(), size)
		}
	}
}

// repeatedList refuses [d6] * 3, which in Python is a list of three.
func (p *program) repeatedList(x *syntax.Binary) {
	if x.Op != "*" {
		return
	}
	for _, sides := range [...][2]syntax.Expr{{x.X, x.Y}, {x.Y, x.X}} {
		list, ok := sides[0].(*syntax.List)
		if !ok || len(list.Items) == 0 || len(list.Suffixes) > 0 || is[*syntax.Each](list.Items[0]) {
			continue
		}
		fault, count := x.Errorf("this could repeat the list, or multiply its total").MayMean("For that many, each rolled afresh:"), sides[1].Text()
		if p.term(list).Size.Max == 1 {
			fault.WithEdit(x, "times(%s, %s)", count, itemsOf(list).Text())
		} else {
			fault.WithEdit(x, "[%s for %s in 1..%s]", list.Text(), p.newName("i"), count)
		}
		panic(fault.MayMean("To multiply the total:").WithEdit(list, "sum(%s)", list.Text()))
	}
}

// countedPool refuses count(p, q) where q is several dice, unless their total is like an entry of p.
func (p *program) countedPool(x *syntax.Call) {
	if builtIn(x, "count") == nil || !p.Totalled[x.Args[1].Where()] {
		return
	}
	at, entry, values := x.Args[1].Where(), p.term(x.Args[0]).Face, p.term(x.Args[1])
	if values.Size.Max > 1 && values.Value.Max > entry.Max {
		panic(at.Errorf("this could be several values to count, or their total").
			MayMean("To count the entries that match any of them:").WithEdit(at, "[%s]", at.Text()).
			MayMean("To count those that match the total:").WithEdit(at, "sum(%s)", at.Text()))
	}
}

// equalsBraces mends 2d6 == {7, 11}.
func (p *program) equalsBraces(x *syntax.Binary) {
	if operation(x, "==", "!=") == nil || !is[*syntax.Faces](x.Y) && !is[*syntax.Tuple](x.Y) || is[*syntax.Tuple](x.X) {
		return
	}
	panic(x.Errorf("%s compares with one value, but here are several", x.Op).WithEdit(x.Y, "[%s]", inside(x.Y.Where()).Text()))
}

// equalsWords mends draw(2, bag) == ["red", "red"], and coin == "heads" where coin only lists the words.
func (p *program) equalsWords(x *syntax.Binary) {
	words := func(x syntax.Expr) *syntax.List {
		if list, ok := p.resolve(x).(*syntax.List); ok && len(list.Items) > 1 && is[*syntax.Word](list.Items[0]) {
			return list
		}
		return nil
	}
	if operation(x, "==", "!=") == nil {
		return
	}
	left, right := x.X.Text(), x.Y.Text()
	if list := words(x.X); list != nil && is[*syntax.Word](x.Y) {
		panic(x.X.Errorf("a list stands here where one word is wanted").
			MayMean("For one of them at random:").WithEdit(list, "d{%s}", itemsOf(list).Text()).
			MayMean("To ask whether it is among them:").WithEdit(x, "%s %s %s", right, membership[x.Op], left))
	}
	if last := builtIn(x.X, "last"); last != nil && len(last.Args) == 2 {
		return // a run of rolls, which has guesses of its own
	}
	if list := words(x.Y); list != nil {
		fault := x.Y.Errorf("a list stands here where one word is wanted")
		if parts := syntax.Parts(p.resolve(x.X)); len(parts) == 2 && p.place(parts[0]).Text() == fmt.Sprint(len(list.Items)) {
			fault.MayMean("For just these, in any order:").WithEdit(x, "size(common(%s, %s)) %s %d", left, right, x.Op, len(list.Items))
		}
		panic(fault.MayMean("For any one of these:").WithEdit(x, "%s %s %s", left, membership[x.Op], right))
	}
}

// bareCounts mends count(p, 5 or 6), count(p, 5, 6) and sum(p >= 5).
func (p *program) bareCounts(x *syntax.Call) {
	if builtIn(x, "sum") != nil && len(x.Args) == 1 {
		if test := operation(x.Args[0], comparisons[:6]...); test != nil && is[*syntax.Dice](p.resolve(test.X)) {
			panic(test.Errorf("this tests a total, which gives one yes or no to add up").
				MayMean("To count the dice that pass:").WithEdit(x, "count(%s, %s %s)", test.X.Text(), test.Op, test.Y.Text()))
		}
	}
	if builtIn(x, "count") == nil || len(x.Args) < 2 {
		return
	}
	values := x.Args[1:]
	if len(values) == 1 && operation(values[0], "or") != nil {
		values = operands(values[0], "or")
	}
	other := func(x syntax.Expr) bool { return !isLiteral(x) || len(x.Text()) == 3 && is[*syntax.Number](x) } // as in 1,000
	if at := values[0].To(values[len(values)-1]); len(values) > 1 && !slices.ContainsFunc(values, other) {
		panic(at.Errorf("count takes several values in braces").WithEdit(at, "{%s}", commas(values)))
	}
}

// bareAlternatives mends 2d6 == 7 or 11, as it is said.
func (p *program) bareAlternatives(x *syntax.Binary) {
	if x.Op != "or" && x.Op != "and" || operation(p.parents[x], x.Op) != nil {
		return
	}
	parts := operands(x, x.Op)
	p.bareSubjects(x, parts)
	for i, part := range parts {
		test, end := operation(part, "==", "!="), len(parts)
		if n := slices.IndexFunc(parts[i+1:], func(x syntax.Expr) bool { return !isLiteral(x) }); n >= 0 {
			end = i + 1 + n
		}
		if test == nil || end == i+1 || test.Op == "==" && x.Op == "and" {
			continue
		}
		panic(parts[i+1].Errorf("%q joins whole tests, but this is only a value", x.Op).WithEdit(test.To(parts[end-1]),
			"%s %s {%s, %s}", test.X.Text(), membership[test.Op], test.Y.Text(), commas(parts[i+1:end])))
	}
}

// bareSubjects mends a or b == 6, and 1 and 2 in p.
func (p *program) bareSubjects(x *syntax.Binary, parts []syntax.Expr) {
	subjects, test := parts[:len(parts)-1], operation(parts[len(parts)-1], comparisons...)
	isTest := func(x syntax.Expr) bool { return !isLiteral(x) && !is[*syntax.Dice](p.resolve(x)) }
	if test == nil || slices.ContainsFunc(subjects, isTest) || is[*syntax.Binding](p.parents[x]) && p.isRegiven(p.parents[x].(*syntax.Binding)) {
		return
	}
	fault := subjects[0].Errorf("%q joins whole tests, but this is only a value", x.Op)
	for _, subject := range subjects {
		fault.WithEdit(subject.After(), "%s", test.X.After().To(test).Text())
	}
	panic(fault)
}
