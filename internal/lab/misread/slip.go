package misread

import (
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
		key := spelling(a.test.subject.Where())
		if len(a.test.passing) == 0 || len(minus(a.test.passing, taken[key])) > 0 {
			taken[key] = plan.Overlay(slices.Concat(taken[key], a.test.passing))
			continue
		}
		fault := a.cond.Where().Errorf("this case is never reached, because those above it take all its values")
		first := slices.IndexFunc(arms, func(b arm) bool {
			return b.isTest && b.test.known && spelling(b.test.subject.Where()) == key && overlap(a.test.passing, b.test.passing)
		})
		if len(minus(arms[first].test.passing, a.test.passing)) > 0 {
			fault.MayMean("To test it first:").WithEdit(arms[first].Span, "%s", a.Text())
			for j := first; j < i; j++ {
				fault.WithEdit(arms[j+1].Span, "%s", arms[j].Text())
			}
		}
		panic(fault.MayMean("To leave it out:").WithEdit(arms[i-1].After().To(a.Span), ""))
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
func (p *program) unreadName(node syntax.Node) {
	binding, ok := node.(*syntax.Binding)
	if !ok || binding.Seen != nil || builtIn(binding.X, "deal") != nil {
		return
	}
	name := binding.Name
	if p.Unread[name] {
		fault := name.Errorf("%s is a new name that ends with its block, and nothing reads it", name.Short())
		if meant := p.nearName(name, p.file); meant != nil {
			fault.MayMean("To change %s:", meant.Short()).WithEdit(name.Span, "%s", meant.Text())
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
			MayMean("To change %s:", meant.Short()).WithEdit(name.Span, "%s", meant.Text())
		p.remove(fault.MayMean("To leave it out:"), binding)
		panic(fault)
	}
}

func (p *program) isGlobal(key string) bool {
	return slices.ContainsFunc(p.file.Body.Statements, func(s syntax.Statement) bool {
		return !is[*syntax.Function](s) && slices.ContainsFunc(syntax.Gives(s), func(name *syntax.Name) bool { return name.Key == key })
	})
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
	sign := s.Sign.To(minus.X.Where().Before())
	if !slices.ContainsFunc(all[*syntax.Name](s.X), func(read *syntax.Name) bool { return read.Key == s.Name.Key }) {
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
		p.twoFacesAsTotals(x)
		p.neitherWithOr(x)
		return
	}
	dice, _ := p.resolve(x.X).(*syntax.Dice)
	inner := operation(syntax.Unparen(x.X), comparisons...)
	number, _ := x.Y.(*syntax.Number)
	switch share, _ := x.Y.(*syntax.Decimal); {
	case share != nil && share.Percent && dice != nil && p.term(dice).Kind == plan.Numeric && p.term(dice).Value.Max == 100:
		panic(share.Errorf("%s is a share of 1, and not a number on the die", share.Short()).
			MayMean("For the number:").WithEdit(share.Span, "%s", strings.TrimSuffix(share.Plain(), "%")).
			MayMean("For the share:").WithEdit(share.Span, "%s / 100", strings.TrimSuffix(share.Plain(), "%")))
	case number != nil && number.Value == 0 && x.Op == "==" && dice != nil && slices.Contains([]string{"d10", "d100"}, spelling(dice.Span)):
		top := p.term(dice).Value.Max
		panic(number.Errorf("a d%d shows 1 to %[1]d here, and never 0", top).
			MayMean("For a die that starts at 0:").WithEdit(dice.Span, "d{0..%d}", top-1).
			MayMean("For one that starts at 1:").WithEdit(dice.Span, "d{1..%d}", top))
	case number != nil && number.Value > 1 && inner != nil && p.term(inner.X).Size.Max > 1:
		panic(x.X.Where().Errorf("this tests the total of %s, which gives one yes or no, and counts no dice", inner.X.Where().Short()).
			MayMean("To count the dice that pass:").WithEdit(x.X.Where(), "count(%s, %s %s)", inner.X.Where().Text(), inner.Op, inner.Y.Where().Text()).
			MayMean("To test the total:").WithEdit(inner.X.Where(), "sum(%s)", inner.X.Where().Text()))
	}
}

// twoFacesAsTotals refuses p == 6 and p == 1, where p is several dice that can show both.
func (p *program) twoFacesAsTotals(x *syntax.Binary) {
	a, b := operation(x.X, "=="), operation(x.Y, "==")
	if x.Op != "and" || a == nil || b == nil || !is[*syntax.Name](a.X) || a.X.Where().Text() != b.X.Where().Text() {
		return
	}
	pool := p.term(a.X)
	first, firstKnown := p.constant(a.Y)
	second, secondKnown := p.constant(b.Y)
	if name := a.X.Where().Text(); pool.Size.Min > 1 && firstKnown && secondKnown && first != second && pool.Face.Contains(first) && pool.Face.Contains(second) {
		panic(x.Errorf("this asks for two totals of %s at once", a.X.Where().Short()).
			MayMean("For dice that show both:").WithEdit(x.Span, "%s in %s and %s in %[2]s", a.Y.Where().Text(), name, b.Y.Where().Text()).
			MayMean("For the total:").WithEdit(a.X.Where(), "sum(%s)", name))
	}
}

// neitherWithOr refuses x != 1 or x != 2, which always holds.
func (p *program) neitherWithOr(x *syntax.Binary) {
	if x.Op != "or" || operation(x.X, "!=") == nil || operation(x.Y, "!=") == nil {
		return
	}
	t, _ := p.test(x.X)
	u, _ := p.test(x.Y)
	if is[*syntax.Name](t.subject) && t.subject.Where().Text() == u.subject.Where().Text() && t.known && u.known && t.not().excludes(u.not()) {
		panic(x.Errorf("this always holds, since %s cannot be both", t.subject.Where().Short()).
			MayMean("For neither:").WithEdit(x.Span, "(%s and %s)", x.X.Where().Text(), x.Y.Where().Text()).
			MayMean("For always:").WithEdit(x.X.Where(), "(%s)", x.X.Where().Text()))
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
		fault.WithEdit(test.X.Where().After().To(test.Y.Where()), " %s %d..%d", op, low.Value, high.Value)
	case builtIn(whole, "count") != nil || is[*syntax.List](whole):
		fault.WithEdit(p.place(p.bracketed(x)), "%d..%d", low.Value, high.Value)
	default:
		return
	}
	panic(fault.MayMean("For the difference:").WithEdit(x.Span, "%d", low.Value-high.Value))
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
		fault.WithEdit(x.Span, "[n for n in %d..%d]", last.Value, first.Value) // a for goes down any pool but a written range
	} else {
		fault.WithEdit(x.Span, "%d..%d", last.Value, first.Value)
	}
	panic(fault.MayMean("For none:").WithEdit(x.Span, "[]"))
}

// doubleRounding refuses ceil(d6 // 2).
func (p *program) doubleRounding(x *syntax.Call) {
	if builtIn(x, "ceil", "round") == nil {
		return
	}
	if division := operation(syntax.Unparen(x.Args[0]), "//"); division != nil {
		panic(division.Errorf("// has already rounded down, so %s changes nothing", x.Func.Key).
			MayMean("To round as %s does:", x.Func.Key).WithEdit(stretch(division.X.Where(), division.Y.Where()), " / ").
			MayMean("To round down:").WithEdit(x.Func.Span, "floor"))
	}
}

// swallowedTail refuses `if hit then d8 else 0 + 3` and `if hit then d8 else 0 >= 5`, where
// what follows the else is pointless unless it was meant for both branches.
func (p *program) swallowedTail(x *syntax.If) {
	value := leftmost(x.Else)
	gives := p.resolve(x.Then)
	if test := operation(x.Else, comparisons...); test != nil && (is[*syntax.Word](gives) || is[*syntax.Dice](gives)) {
		value = test.X
	} else if value == x.Else || !isZero(value) || test != nil && !is[*syntax.Number](test.Y) {
		return
	}
	head := x.To(value.Where())
	if whole := p.parent(x); elseOf(whole) == x {
		for elseOf(p.parent(whole)) == whole {
			whole = p.parent(whole)
		}
		head = whole.(syntax.Expr).Where().To(head)
	}
	rest := value.Where().After().To(x.Span)
	panic(rest.Errorf("this belongs to the else alone, and not to the whole if").
		MayMean("For the whole if:").WithEdit(head, "(%s)", head.Text()).
		MayMean("For the else alone:").WithEdit(x.Else.Where(), "(%s)", x.Else.Where().Text()))
}

func leftmost(x syntax.Expr) syntax.Expr {
	for is[*syntax.Binary](x) {
		x = x.(*syntax.Binary).X
	}
	return x
}

func isZero(x syntax.Expr) bool {
	number, ok := x.(*syntax.Number)
	return ok && number.Value == 0
}
