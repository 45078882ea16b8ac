package misread

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// These rules are for one roll that is written twice, and so would be rolled twice.

const (
	rolledAgain   = "this rolls %s again, so it is not the roll that was read before"
	oneRoll       = "For one roll, read each time:"
	separateRolls = "For separate rolls:"
)

// A roll is a place where dice are written.
type roll struct {
	dice syntax.Span
	at   syntax.Span // dice, with any cs
	read string      // a format for what takes the place of at, once the dice have a name
}

func rollOf(x syntax.Expr) roll { return roll{x.Where(), x.Where(), "%s"} }

// twice returns the fault of rolls, all in scope, with both its readings. Shorter, if set, says the first without a name.
func (p *program) twice(scope syntax.Node, rolls []roll, name string, shorter *syntax.Edit) *syntax.Error {
	fault := rolls[1].dice.Errorf(rolledAgain, rolls[1].dice.Short()).MayMean(oneRoll)
	name = p.newName(name)
	var same, each []syntax.Edit
	var statements []string
	for i, r := range rolls {
		own := p.nthName(i)
		same = append(same, syntax.Edit{Span: r.at, Text: fmt.Sprintf(r.read, name)})
		each = append(each, syntax.Edit{Span: r.at, Text: fmt.Sprintf(r.read, own)})
		statements = append(statements, own+" = "+r.dice.Text())
	}
	if shorter != nil {
		fault.WithEdit(shorter.Span, "%s", shorter.Text)
	} else {
		p.withNames(fault, scope, []string{name + " = " + rolls[0].dice.Text()}, same)
	}
	p.withNames(fault.MayMean(separateRolls), scope, statements, each)
	return fault
}

// testsOf returns each place where the conditions test subject, looking through and, or and not.
func (p *program) testsOf(subject syntax.Expr, conds ...syntax.Expr) (rolls []roll) {
	key := spelling(subject)
	for _, cond := range conds {
		syntax.Inspect(cond, func(node syntax.Node) bool {
			t, ok := p.test(node.(syntax.Expr))
			if ok && spelling(t.subject) == key {
				rolls = append(rolls, rollOf(t.subject))
			}
			return !ok && isLogic(node)
		})
	}
	return rolls
}

func isLogic(node syntax.Node) bool {
	not, _ := node.(*syntax.Unary)
	return operation(node, "and", "or") != nil || is[*syntax.Paren](node) || not != nil && not.Op == "not"
}

// joinedTests refuses tests of the same dice that exclude each other under or, or make a range under and.
func (p *program) joinedTests(x *syntax.Binary) {
	if x.Op != "or" && x.Op != "and" || operation(p.parent(x), x.Op) != nil {
		return
	}
	parts := operands(x, x.Op)
	for _, tests := range p.bySubject(parts) {
		// `a and b` is `not (not a or not b)`, so one sign serves both.
		ways := slices.Clone(tests)
		for i, t := range tests {
			if x.Op == "and" {
				ways[i] = t.not()
			}
		}
		oneRollPasses := x.Op == "or" || everyPair(tests, func(t, u test) bool { return !t.known || !u.known || !t.excludes(u) })
		if !oneRollPasses || !everyPair(ways, suggestOneRoll) {
			continue
		}
		scope, conds := p.sentence(x)
		rolls := p.testsOf(tests[0].subject, conds...)
		var shorter *syntax.Edit
		if len(rolls) == len(parts) && len(tests) == len(parts) {
			shorter = p.asMembership(x, tests)
		}
		panic(p.twice(scope, rolls, "roll", shorter))
	}
}

// suggestOneRoll reports whether two alternatives look like cases of one roll. They do if they exclude each
// other, or if one asks for a natural face or a remainder and the other for something else.
func suggestOneRoll(t, u test) bool {
	if t.modifier == u.modifier {
		return t.excludes(u)
	}
	natural := func(t test) bool { return t.modifier == "" && t.op == "==" || strings.Contains(t.modifier, "%") }
	return natural(t) || natural(u)
}

// sentence returns the whole of the condition or chain of conditions that x is in, and those conditions.
func (p *program) sentence(x syntax.Expr) (scope syntax.Node, conds []syntax.Expr) {
	for isLogic(p.parents[x]) {
		x = p.parents[x].(syntax.Expr)
	}
	if whole := p.parents[x]; isIf(whole) && syntax.Parts(whole)[0] == x {
		for len(p.arms(whole)) == 0 {
			if whole = p.parent(whole); is[*syntax.Block](whole) {
				whole = p.parents[whole]
			}
		}
		for _, a := range p.arms(whole) {
			conds = append(conds, a.cond)
		}
		return whole, conds
	}
	return x, []syntax.Expr{x}
}

// asMembership returns the edit that says x, which is made of these tests alone, with in. It may return nil.
func (p *program) asMembership(x *syntax.Binary, tests []test) *syntax.Edit {
	listing := map[string]string{"or": "==", "and": "!="}[x.Op]
	var values []syntax.Expr
	for _, t := range tests {
		if t.modifier != "" {
			return nil
		}
		if t.op == listing && !is[*syntax.Range](t.against) {
			values = append(values, t.against)
		}
	}
	subject := tests[0].subject.Text()
	if len(values) == len(tests) {
		op := map[string]string{"or": "in", "and": "not in"}[x.Op]
		return &syntax.Edit{Span: x.Span, Text: fmt.Sprintf("%s %s {%s}", subject, op, commas(values))}
	}
	if x.Op != "and" || len(tests) != 2 || !tests[0].known || !tests[1].known {
		return nil
	}
	if both := minus(tests[0].passing, tests[1].others); len(both) == 1 && tests[0].op[0]+tests[1].op[0] == '<'+'>' {
		return &syntax.Edit{Span: x.Span, Text: fmt.Sprintf("%s in %d..%d", subject, both[0].Min, both[0].Max)}
	}
	return nil
}

// rolledInEachArm refuses an else if that rolls the same dice again, unless one roll could never reach it.
func (p *program) rolledInEachArm(chain syntax.Node, arms []arm) {
	var conds, parts []syntax.Expr
	for _, a := range arms {
		conds, parts = append(conds, a.cond), append(parts, operands(a.cond, "or")...)
	}
	reaches := func(earlier, later test) bool {
		switch {
		case earlier.modifier != later.modifier && earlier.modifier != "" && later.modifier != "":
			return false // each has its own bonus, so these are two attempts
		case earlier.known && later.known:
			return len(minus(later.passing, earlier.passing)) > 0
		}
		return earlier.op != later.op || earlier.modifier != later.modifier || spelling(earlier.against) != spelling(later.against)
	}
	for _, tests := range p.bySubject(parts) {
		if everyPair(tests, reaches) {
			panic(p.twice(chain, p.testsOf(tests[0].subject, conds...), "roll", nil))
		}
	}
}

// neighbouringIfs refuses ifs in a row that test the same dice for cases that exclude each other.
func (p *program) neighbouringIfs(block *syntax.Block) {
	var conds []syntax.Expr
	for _, statement := range append(slices.Clip(block.Statements), nil) {
		if branch, ok := statement.(*syntax.Branch); ok && len(branch.Else.Statements) == 0 {
			conds = append(conds, branch.Cond)
			continue
		}
		for _, tests := range p.bySubject(conds) {
			if everyPair(tests, func(t, u test) bool { return t.modifier == u.modifier && t.excludes(u) && !p.twoSides(t, u) }) {
				panic(p.twice(tests[0].subject, p.testsOf(tests[0].subject, conds...), "roll", nil))
			}
		}
		conds = nil
	}
}

// twoSides reports whether two tests are against names alone, as those of two players who each have a number.
func (p *program) twoSides(t, u test) bool {
	return !p.term(t.against).Fixed && !p.term(u.against).Fixed
}

// testedThenUsed refuses an if that tests some dice and then writes them again for their value. The signs are:
//
//	if d6 >= 4 then d6 else 0       several faces pass
//	if d20 > best { best = d20 }    the test is against the name that is then given the dice
//	if d6 >= 4 then d6 else d6      both branches are the dice
//
// Two shapes stand, unless the test rules out only the 1, as in Pig:
//
//	if d6 >= 4 then d6 else d8      the roll picks between two kinds of dice
//	if d6 >= 4 { wounds += d6 }     a wargame's hit and damage, which ends no loop
func (p *program) testedThenUsed(node syntax.Node) {
	if !isIf(node) {
		return
	}
	parts := syntax.Parts(node)
	t, ok := p.test(parts[0].(syntax.Expr))
	remainder := strings.HasPrefix(t.modifier, "%")
	if !ok || !is[*syntax.Dice](t.subject) || t.modifier != "" && !remainder {
		return
	}
	then, otherwise := p.uses(parts[1], t.subject), p.uses(parts[2], t.subject)
	stops := len(all[*syntax.Stop](node)) > 0
	if branch, ok := node.(*syntax.Branch); ok && len(branch.Else.Statements) == 0 && stops {
		otherwise = p.uses(p.next(branch), t.subject)
	}
	wargame := is[*syntax.Branch](node) && !stops && spelling(t.subject) == "d6"
	separate := wargame || p.rolls(parts[1]) && p.rolls(parts[2])
	bust := func(out, in plan.Faces) bool {
		pig := out.Total() == 1 && out.Range().Min == 1
		return t.known && in.Total() > 1 && (!separate || pig) || remainder && !separate
	}
	var used syntax.Expr
	switch record, _ := p.parent(then).(*syntax.Binding); {
	case then != nil && otherwise != nil && is[*syntax.If](node):
		used = otherwise
		if t.op[0] == '>' || t.op == "!=" {
			used = then
		}
	case then != nil && (bust(t.others, t.passing) || record != nil && spelling(record.Name) == spelling(t.against)):
		used = then
	case otherwise != nil && bust(t.passing, t.others):
		used = otherwise
	default:
		return
	}
	name := p.newName("roll")
	statement := []string{name + " = " + t.subject.Text()}
	fault := used.Errorf(rolledAgain, used.Short()).MayMean(oneRoll)
	p.withNames(fault, node, statement, []syntax.Edit{{Span: t.subject.Where(), Text: name}, {Span: used.Where(), Text: name}})
	p.withNames(fault.MayMean(separateRolls), node, statement, []syntax.Edit{{Span: t.subject.Where(), Text: name}})
	panic(fault)
}

// uses returns the dice like tested that a branch or a statement gives or adds as they are, or nil.
func (p *program) uses(node syntax.Node, tested syntax.Expr) syntax.Expr {
	switch n := node.(type) {
	case *syntax.Block:
		for _, statement := range n.Statements {
			if used := p.uses(statement, tested); used != nil {
				return used
			}
		}
	case *syntax.Binding:
		if sum := operation(n.X, "+"); sum != nil && is[*syntax.Name](sum.X) {
			return p.uses(sum.Y, tested)
		}
		return p.uses(n.X, tested)
	case *syntax.Dice:
		if spelling(n) == spelling(tested) {
			return n
		}
	}
	return nil
}

// These rules are for a handful of dice that is written twice, to ask two things of it.

// A reading is a handful of dice, and what is asked of them.
type reading struct {
	roll
	x        syntax.Expr
	function string // the outermost that reads the pool
	how      string // all that is asked, which for count is its test
}

// readTwoWays refuses 4d6 - lowest(4d6): the same handful, written twice and asked two different things.
func (p *program) readTwoWays(root syntax.Expr) {
	if whole := p.parents[root]; is[syntax.Statement](root) || !is[syntax.Statement](whole) && !repeats(root, whole) {
		return
	}
	readings := map[string][]reading{}
	var keys []string
	syntax.Inspect(root, func(node syntax.Node) bool {
		if node != root && repeats(node, p.parents[node]) {
			return false
		}
		if r, ok := p.reading(node.(syntax.Expr)); ok {
			key := spelling(r.dice)
			if readings[key] = append(readings[key], r); len(readings[key]) == 2 {
				keys = append(keys, key)
			}
		}
		return true
	})
	for _, key := range keys {
		same := readings[key]
		if !everyPair(same, func(earlier, later reading) bool { return !p.complementary(earlier, later) }) {
			var rolls []roll
			for _, r := range same {
				rolls = append(rolls, r.roll)
			}
			panic(p.twice(root, rolls, map[bool]string{true: "dice", false: "hand"}[is[*syntax.Dice](same[0].x)], nil))
		}
	}
}

// reading returns x as a reading, if it is several dice or a draw, and something reads it.
func (p *program) reading(x syntax.Expr) (reading, bool) {
	r := reading{roll: rollOf(x), x: x, function: "sum"}
	dice, isDice := x.(*syntax.Dice)
	if cs := countSuffix(x); cs != nil {
		r.function, r.how = "count", fmt.Sprint(strings.TrimPrefix(cs.Tests[0].Op, "=="), cs.Tests[0].Face)
		r.dice, r.read = dice.To(cs.Before()), "count(%s, "+r.how+")"
		return r, p.term(dice.Count).Value.Max > 1
	}
	if isDice && p.term(dice.Count).Value.Max < 2 || !isDice && (builtIn(x, "draw") == nil || p.term(x).Size.Max < 2 && p.Totalled[x.Where()]) {
		return r, false
	}
	for part, whole := range p.upFrom(x) {
		call, isCall := whole.(*syntax.Call)
		switch at := part.(syntax.Expr).Where(); {
		case p.Totalled[at] || !p.term(part.(syntax.Expr)).Pool:
			return r, true
		case is[*syntax.Paren](whole):
		case isCall && (call.Own && !isDice || !call.Own && part == call.Args[0]):
			if call.Func.Key != "sum" {
				r.function, r.how = call.Func.Key, r.how+spelling(stretch(at, call.After()))
				r.how = strings.Trim(r.how, ",)")
			}
		case operation(whole, "in", "not in") != nil:
			r.function, r.how = "count", r.how+spelling(whole.(*syntax.Binary).X)
			return r, true
		default:
			return r, false
		}
	}
	return r, false
}

// countSuffix returns the cs that x ends with, if x is such dice, or nil.
func countSuffix(x syntax.Expr) *syntax.Suffix {
	if dice, ok := x.(*syntax.Dice); ok && len(dice.Suffixes) > 0 && dice.Suffixes[len(dice.Suffixes)-1].Kind == syntax.CountMatches {
		return &dice.Suffixes[len(dice.Suffixes)-1]
	}
	return nil
}

// complementary reports whether two readings look like parts of one question about one handful.
// Those of a contest do not: each side rolls its own dice, and the higher wins or the hits are added.
func (p *program) complementary(a, b reading) bool {
	counts := a.function == "count" && b.function == "count"
	direction := func(r reading) string { return strings.Trim(cmp.Or(r.how, " ")[:1], "=-0123456789\"") }
	switch {
	case a.function == b.function && (a.how == b.how || a.function == "best" || a.function == "worst"):
		return false
	case counts && strings.ContainsAny(direction(a), "<>") && direction(a) == direction(b):
		return false
	}
	fork, exclusive := p.fork(a.x, b.x)
	if operation(fork, "<", "<=", ">", ">=") != nil {
		return counts
	}
	return !exclusive && (is[*syntax.Binary](fork) || is[*syntax.Tuple](fork) || is[*syntax.If](fork))
}
