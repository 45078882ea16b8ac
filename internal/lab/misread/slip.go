package misread

import (
	"math/big"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// These rules are for slips that happen to be legal. Most leave code that can have no effect.

// unreachedArm refuses an arm all of whose values are taken by arms above it.
func (p *program) unreachedArm(arms []arm, ofLookup bool) {
	taken := map[string]plan.Faces{}
	for i, a := range arms {
		if !a.isTest || !a.test.known || !ofLookup && p.term(a.test.subject).Rolls {
			continue
		}
		key := spelling(a.test.subject)
		if len(a.test.passing) == 0 || len(minus(a.test.passing, taken[key])) > 0 {
			taken[key] = plan.Overlay(slices.Concat(taken[key], a.test.passing))
			continue
		}
		fault := a.cond.Errorf("this case is never reached, because those above it take all its values")
		first := slices.IndexFunc(arms, func(b arm) bool {
			return b.isTest && b.test.known && spelling(b.test.subject) == key && overlap(a.test.passing, b.test.passing)
		})
		if len(minus(arms[first].test.passing, a.test.passing)) > 0 {
			fault.MayMean("To test it first:").WithEdit(arms[first], "%s", a.Text())
			for j := first; j < i; j++ {
				fault.WithEdit(arms[j+1], "%s", arms[j].Text())
			}
		}
		panic(fault.MayMean("To leave it out:").WithEdit(arms[i-1].After().To(a), ""))
	}
}

// unreadAxis refuses a table whose rows would all be the same.
func (p *program) unreadAxis(table *syntax.For) {
	if len(p.symbols[table.Name].mentions) > 0 {
		return
	}
	name := table.Name.Short()
	fault := table.Name.Errorf("nothing reads %s, so every row of this table would be the same", name)
	p.remove(fault.MayMean("Use it below, as in (%s)d6. Or, for one answer:", name), table)
	panic(fault)
}

// unreadName refuses a new name that nothing reads, if it ends with its block or is one slip from the name it was made of.
func (p *program) unreadName(binding *syntax.Binding) {
	if binding.Seen != nil || builtIn(binding.X, "deal") != nil {
		return
	}
	name := binding.Name
	if p.Unread[name] {
		fault := name.Errorf("%s is a new name that ends with its block, and nothing reads it", name.Short())
		if meant := p.nearName(name, p.file); meant != nil {
			fault.MayMean("To change %s:", meant.Short()).WithEdit(name, "%s", meant.Text())
		}
		if p.inFunction(binding) && p.isGlobal(name.Key) {
			fault.Message = "a function cannot change " + name.Short() + ", which is a name from outside it: end the function with the new value instead"
		}
		p.remove(fault.MayMean("To leave it out:"), binding)
		panic(fault)
	}
	if p.parents[binding] != p.file.Body || len(p.symbols[name].mentions) > 0 {
		return
	}
	meant := p.nearName(name, binding.X)
	below := func(read *syntax.Name) bool { return read.Start > p.place(binding).End }
	if meant != nil && slices.ContainsFunc(p.symbols[meant].mentions, below) {
		fault := name.Errorf("nothing reads %s, which is spelt nearly like %s", name.Short(), meant.Short()).
			MayMean("To change %s:", meant.Short()).WithEdit(name, "%s", meant.Text())
		p.remove(fault.MayMean("To leave it out:"), binding)
		panic(fault)
	}
}

// nearName returns the name read in root for which name is most likely a slip, or nil.
// Names that differ only in a final digit, as die1 and die2, are meant to.
func (p *program) nearName(name *syntax.Name, root syntax.Node) (nearest *syntax.Name) {
	const longest = 64 // beyond this nobody has made a slip, and comparing is slow
	stem := func(name *syntax.Name) string { return strings.TrimRight(name.Key, "0123456789") }
	fewest := min(2, (len(name.Key)-1)/2) + 1
	for _, read := range all[*syntax.Name](root) {
		if len(name.Key) < longest && len(read.Key) < longest && stem(read) != stem(name) {
			if edits := levenshtein.ComputeDistance(name.Key, read.Key); edits < fewest {
				nearest, fewest = read, edits
			}
		}
	}
	return nearest
}

// comparisonAsFunction refuses highest(p) = 6, which would define a function that nothing calls.
func (p *program) comparisonAsFunction(f *syntax.Function) {
	calls := p.calls[f.Name.Key]
	isCalled := slices.ContainsFunc(calls, func(call *syntax.Call) bool { return call.Own })
	unused := func(param *syntax.Name) bool { return len(p.symbols[param].mentions) == 0 && p.isGlobal(param.Key) }
	if f.Equals != nil && !isCalled && slices.ContainsFunc(f.Params, unused) {
		fault := f.Equals.Errorf("a single = defines a function here, which nothing calls").MayMean("To compare:").WithEdit(*f.Equals, "==")
		p.remove(fault.MayMean("To leave it out:"), f)
		panic(fault)
	}
}

// comparisonAsBinding mends a = b and a > 3, where b is no yes/no.
func (p *program) comparisonAsBinding(s *syntax.Binding) {
	if operation(s.X, "and", "or") == nil || s.Sign.Plain() != "=" || !p.isRegiven(s) {
		return
	}
	first := s.X
	for operation(first, "and", "or") != nil {
		first = first.(*syntax.Binary).X
	}
	if first = p.resolve(first); is[*syntax.Dice](first) || is[*syntax.Number](first) || is[*syntax.Word](first) {
		panic(s.Sign.Errorf("a single = gives a name a value, and does not compare").WithEdit(s.Sign, "=="))
	}
}

// isRegiven reports whether s gives a name again, outside any block.
func (p *program) isRegiven(s *syntax.Binding) bool {
	return p.symbols[s.Name].givers[0] != s && p.parents[s] == p.file.Body
}

// reversedSign refuses hp =- d6, where hp has a value already.
func (p *program) reversedSign(s *syntax.Binding) {
	at := s.X.Where()
	if s.Sign.Plain() != "=" || at.Start != s.Sign.End || !strings.HasPrefix(at.Plain(), "-") || p.symbols[s.Name].givers[0] == s {
		return
	}
	minus, ok := leftmost(s.X).(*syntax.Unary)
	if !ok {
		return
	}
	sign := s.Sign.To(minus.X.Before())
	if !reads(s.X, s.Name) {
		panic(sign.Errorf("=- gives %s a negative value, and does not subtract", s.Name.Short()).
			MayMean("To subtract:").WithEdit(sign, "-= ").MayMean("For the negative value:").WithEdit(sign, "= -"))
	}
}

// overwritten refuses repeat 3 { total = d6 }, where only the last pass has any effect.
func (p *program) overwritten(loop *syntax.Repeat) {
	if loop.Count == nil || !p.term(loop.Count).Fixed || p.term(loop.Count).Value.Min < 1 || p.term(loop.Count).Value.Max < 2 || len(loop.Body.Statements) != 1 {
		return
	}
	s, ok := loop.Body.Statements[0].(*syntax.Binding)
	if !ok || s.At != nil || p.Unread[s.Name] || !p.term(s.X).Rolls || len(p.symbols[s.Name].givers) == 1 {
		return
	}
	if !slices.ContainsFunc(p.mentions(s), func(name *syntax.Name) bool { return name.Key == s.Name.Key }) && len(all[*syntax.Call](s)) == 0 {
		panic(s.Sign.Errorf("each pass replaces %s, so only the last one counts", s.Name.Short()).
			MayMean("To add them up:").WithEdit(s.Sign, "+=").
			MayMean("For the last alone:").WithEdit(p.place(loop), "%s", p.place(s).Text()))
	}
}

// impossibleTest refuses some tests that always come out the same way, where the text shows what else was meant.
// Others, such as d6 == 7, may be asked just to see that.
func (p *program) impossibleTest(x *syntax.Binary) {
	if operation(x, comparisons...) == nil {
		return
	}
	dice, _ := p.resolve(x.X).(*syntax.Dice)
	inner := operation(syntax.Unparen(x.X), comparisons...)
	number, _ := x.Y.(*syntax.Number)
	switch {
	case number != nil && number.Value == 0 && x.Op == "==" && dice != nil && slices.Contains([]string{"d10", "d100"}, spelling(dice)):
		top := p.term(dice).Value.Max
		panic(number.Errorf("a d%d shows 1 to %[1]d here, and never 0", top).
			MayMean("For a die that starts at 0:").WithEdit(dice, "d{0..%d}", top-1).
			MayMean("For one that starts at 1:").WithEdit(dice, "d{1..%d}", top))
	case number != nil && number.Value > 1 && inner != nil && p.term(inner.X).Size.Max > 1:
		panic(x.X.Errorf("this tests the total of %s, which gives one yes or no, and counts no dice", inner.X.Short()).
			MayMean("To count the dice that pass:").WithEdit(x.X, "count(%s, %s %s)", inner.X.Text(), inner.Op, inner.Y.Text()).
			MayMean("To test the total:").WithEdit(inner.X, "sum(%s)", inner.X.Text()))
	}
}

// twoFacesAsTotals refuses p == 6 and p == 1, where p is several dice that can show both.
func (p *program) twoFacesAsTotals(x *syntax.Binary) {
	a, b := operation(x.X, "=="), operation(x.Y, "==")
	if x.Op != "and" || a == nil || b == nil || !is[*syntax.Name](a.X) || a.X.Text() != b.X.Text() {
		return
	}
	pool := p.term(a.X)
	first, firstKnown := p.constant(a.Y)
	second, secondKnown := p.constant(b.Y)
	if name := a.X.Text(); pool.Size.Min > 1 && firstKnown && secondKnown && first != second && pool.Face.Contains(first) && pool.Face.Contains(second) {
		panic(x.Errorf("this asks for two totals of %s at once", a.X.Short()).
			MayMean("For dice that show both:").WithEdit(x, "%s in %s and %s in %[2]s", a.Y.Text(), name, b.Y.Text()).
			MayMean("For the total:").WithEdit(a.X, "sum(%s)", name))
	}
}

// neitherWithOr refuses x != 1 or x != 2, which always holds.
func (p *program) neitherWithOr(x *syntax.Binary) {
	if x.Op != "or" || operation(x.X, "!=") == nil || operation(x.Y, "!=") == nil {
		return
	}
	t, _ := p.test(x.X)
	u, _ := p.test(x.Y)
	if is[*syntax.Name](t.subject) && t.subject.Text() == u.subject.Text() && t.known && u.known && t.not().excludes(u.not()) {
		panic(x.Errorf("this always holds, since %s cannot be both", t.subject.Short()).
			MayMean("For neither:").WithEdit(x, "(%s and %s)", x.X.Text(), x.Y.Text()).
			MayMean("For always:").WithEdit(x.X, "(%s)", x.X.Text()))
	}
}

// dashedRange refuses count(5d6, 1-3), where 1-3 is -2.
func (p *program) dashedRange(x *syntax.Binary) {
	low, _ := x.X.(*syntax.Number)
	high, _ := x.Y.(*syntax.Number)
	if x.Op != "-" || low == nil || high == nil || low.Value >= high.Value || low.Value == 0 && high.Value == 1 {
		return
	}
	fault := x.Errorf("this subtracts %d from %d; a range takes two dots", high.Value, low.Value).MayMean("For the range:")
	whole := p.parent(x)
	switch test := operation(whole, "==", "!=", "in", "not in"); {
	case test != nil && test.Y == p.bracketed(x):
		op := map[bool]string{true: "in", false: "not in"}[test.Op == "==" || test.Op == "in"]
		fault.WithEdit(test.X.After().To(test.Y), " %s %d..%d", op, low.Value, high.Value)
	case builtIn(whole, "count") != nil || is[*syntax.List](whole):
		fault.WithEdit(p.place(p.bracketed(x)), "%d..%d", low.Value, high.Value)
	default:
		return
	}
	panic(fault.MayMean("For the difference:").WithEdit(x, "%d", low.Value-high.Value))
}

// backwardRange refuses 6..1, which holds nothing.
func (p *program) backwardRange(x *syntax.Range) {
	first, _ := x.First.(*syntax.Number)
	last, _ := x.Last.(*syntax.Number)
	if first == nil || last == nil || first.Value <= last.Value {
		return
	}
	fault := x.Errorf("this range is empty: it runs backwards, from %d down to %d", first.Value, last.Value).
		MayMean("For the numbers between them:")
	if is[*syntax.Loop](p.parents[x]) {
		fault.WithEdit(x, "[n for n in %d..%d]", last.Value, first.Value) // a for goes down any pool but a written range
	} else {
		fault.WithEdit(x, "%d..%d", last.Value, first.Value)
	}
	panic(fault.MayMean("For none:").WithEdit(x, "[]"))
}

// doubleRounding refuses ceil(d6 // 2).
func (p *program) doubleRounding(x *syntax.Call) {
	if builtIn(x, "ceil", "round") == nil {
		return
	}
	if division := operation(syntax.Unparen(x.Args[0]), "//"); division != nil {
		panic(division.Errorf("// has already rounded down, so %s changes nothing", x.Func.Key).
			MayMean("To round as %s does:", x.Func.Key).WithEdit(stretch(division.X.Where(), division.Y.Where()), " / ").
			MayMean("To round down:").WithEdit(x.Func, "floor"))
	}
}

// swallowedTail refuses `if hit then d8 else 0 + 3` and `if hit then d8 else 0 >= 5`, where
// what follows the else is pointless unless it was meant for both branches.
func (p *program) swallowedTail(x *syntax.If) {
	value := leftmost(x.Else)
	gives := p.resolve(x.Then)
	if test := operation(x.Else, comparisons...); test != nil && (is[*syntax.Word](gives) || is[*syntax.Dice](gives)) {
		value = test.X
	} else if value == x.Else || !is[*syntax.Number](value) || value.(*syntax.Number).Value != 0 || test != nil && !is[*syntax.Number](test.Y) {
		return
	}
	head := x.To(value)
	if whole := p.parent(x); elseOf(whole) == x {
		for elseOf(p.parent(whole)) == whole {
			whole = p.parent(whole)
		}
		head = whole.(syntax.Expr).To(head)
	}
	rest := value.After().To(x)
	panic(rest.Errorf("this belongs to the else alone, and not to the whole if").
		MayMean("For the whole if:").WithEdit(head, "(%s)", head.Text()).
		MayMean("For the else alone:").WithEdit(x.Else, "(%s)", x.Else.Text()))
}

// The rest are for percentages. In the language 10% is always 0.1. In speech it is often 10% of something, or 10 on a d100.

const withChance = "For a yes with that chance:"

// isAmount reports whether x is too large to be a share itself. A name that changes is judged by its first value.
func (p *program) isAmount(x syntax.Expr) bool {
	if name, ok := syntax.Unparen(x).(*syntax.Name); ok && len(p.symbols[name].givers) > 1 {
		first, ok := p.symbols[name].givers[0].(*syntax.Binding)
		return ok && !reads(first.X, name) && p.isAmount(first.X)
	}
	term := p.term(x)
	isShare := slices.ContainsFunc(all[*syntax.Decimal](p.resolve(x)), func(share *syntax.Decimal) bool { return share.Percent })
	return !isShare && term.Value.Max/2 >= term.Kind.Scale() && term.Value.Max < plan.Everything.Max
}

// addedPercentage refuses price + 10%.
func (p *program) addedPercentage(x *syntax.Binary) {
	share, _ := p.resolve(x.Y).(*syntax.Decimal)
	if x.Op != "+" && x.Op != "-" || share == nil || !share.Percent || !p.isAmount(x.X) {
		return
	}
	amount, added, plain := x.X.Where(), x.Y.Where(), decimal(share.Value)
	fault := x.Errorf("%s is %s, and not a share of %s", share.Short(), plain, amount.Short()).MayMean("For that share of it:")
	switch {
	case is[*syntax.Name](x.X) || is[*syntax.Index](x.X):
		fault.WithEdit(added, "%s * %s", amount.Text(), added.Text())
	case is[*syntax.Binary](x.X):
		fault.WithEdit(x, "(%s) * (1 %s %s)", amount.Text(), x.Op, added.Text())
	default:
		fault.WithEdit(x, "%s * (1 %s %s)", amount.Text(), x.Op, added.Text())
	}
	panic(fault.MayMean("For the number %s:", plain).WithEdit(added, "%s", plain))
}

// percentileRoll refuses d100 <= 30% and d100 < 0.3, which no face can meet.
func (p *program) percentileRoll(x *syntax.Binary) {
	share, _ := p.resolve(x.Y).(*syntax.Decimal)
	roll := p.term(x.X)
	if operation(x, comparisons...) == nil || share == nil || roll.Kind != plan.Numeric || roll.Fixed {
		return
	}
	number := decimal(new(big.Rat).Mul(share.Value, big.NewRat(100, 1)))
	belowAll := share.Value.Cmp(big.NewRat(1, 1)) <= 0 && roll.Value.Min >= 1 && roll.Value.Max >= 2
	onD100 := roll.Value.Max == 100 && (belowAll && !share.Value.IsInt() || share.Percent && (belowAll || is[*syntax.Dice](p.resolve(x.X))))
	if !onD100 {
		if share.Percent && belowAll && operation(x, "<", "<=", ">", ">=", "==") != nil {
			panic(x.Errorf("%s is %s, and %s is never below 1", share.Short(), decimal(share.Value), x.X.Short()).
				MayMean(withChance).WithEdit(x, "chance(%s)", x.Y.Text()))
		}
		return
	}
	fault := share.Errorf("%s is a share of 1, and not a number on the die", share.Short())
	if share.Percent || x.Op != "<" { // d100 < 30 would fall short of the 0.3 that was asked for
		fault.MayMean("For the number:").WithEdit(share, "%s", number)
	}
	if x.Op[0] == '<' {
		fault.MayMean(withChance).WithEdit(x, "chance(%s)", x.Y.Text())
	}
	panic(fault.MayMean("For the share:").WithEdit(share, "%s / 100", number))
}

// sharesOfRest refuses if chance(50%) … else if chance(30%) …, where the shares differ and could be parts of one whole.
func (p *program) sharesOfRest(chain syntax.Node, arms []arm) {
	var shares []*syntax.Decimal
	total := new(big.Rat)
	for _, a := range arms {
		call := builtIn(syntax.Unparen(a.cond), "chance")
		if call == nil || !is[*syntax.Decimal](call.Args[0]) {
			return
		}
		share := call.Args[0].(*syntax.Decimal)
		shares, total = append(shares, share), total.Add(total, share.Value)
	}
	differs := func(share *syntax.Decimal) bool { return share.Value.Cmp(shares[0].Value) != 0 }
	if total.Cmp(big.NewRat(1, 1)) > 0 || !slices.ContainsFunc(shares, differs) {
		return
	}
	fault := shares[1].Errorf("this is %s of the trials that are left, and not of all", shares[1].Short()).MayMean("For shares of all trials:")
	left := []string{"1"}
	for i, share := range shares[1:] {
		left = append(left, shares[i].Text())
		fault.WithEdit(share, "%s / (%s)", share.Text(), strings.Join(left, " - "))
	}
	name := p.newName("second")
	p.withNames(fault.MayMean("For shares of what is left:"), chain,
		[]string{name + " = " + arms[1].cond.Text()}, []syntax.Edit{{Span: arms[1].cond.Where(), Text: name}})
	panic(fault)
}

func decimal(n *big.Rat) string {
	places, _ := n.FloatPrec()
	return n.FloatString(places)
}
