package misread

import (
	"cmp"
	"slices"

	"example.com/fluke/internal/lab/check"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A test is a comparison of one subject, such as the d20 of `d20 + 5 >= 15`, with something that is not rolled.
type test struct {
	subject  syntax.Expr
	op       string // with the subject on its left; `in` counts as ==
	modifier string // what is done to the subject first, as in "+5" or "%2"
	against  syntax.Expr

	known           bool       // the rest is constant, so that the next two are set
	passing, others plan.Faces // the values of the subject that pass, and those that do not
}

var (
	mirrored = map[string]string{"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<=", "in": "==", "not in": "!="}
	negated  = map[string]string{"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
)

func (t test) not() test {
	t.op, t.passing, t.others = negated[t.op], t.others, t.passing
	return t
}

// test returns x as a test, if it is one.
func (p *program) test(x syntax.Expr) (test, bool) {
	x = syntax.Unparen(x)
	if not, ok := x.(*syntax.Unary); ok && not.Op == "not" {
		t, ok := p.test(not.X)
		return t.not(), ok
	}
	comparison := operation(x, comparisons...)
	if comparison == nil {
		return test{}, false
	}
	subject, op, against := comparison.X, mirrored[mirrored[comparison.Op]], comparison.Y
	if p.term(subject).Fixed || p.term(against).Rolls {
		subject, op, against = against, mirrored[op], subject
	}
	return p.newTest(subject, op, against), !p.term(against).Rolls && !p.term(subject).Fixed
}

func (p *program) newTest(subject syntax.Expr, op string, against syntax.Expr) test {
	t := test{subject: syntax.Unparen(subject), op: op, against: against, known: true}
	shift := int64(0)
	for x := operation(t.subject, "+", "-", "%"); x != nil; x = operation(t.subject, "+", "-", "%") {
		rest, bonus := x.X, x.Y
		if x.Op == "+" && !p.term(rest).Rolls && p.term(bonus).Rolls {
			rest, bonus = bonus, rest
		}
		if p.term(bonus).Rolls {
			break
		}
		n, constant := p.constant(bonus)
		t.subject, t.modifier = syntax.Unparen(rest), x.Op+spelling(bonus)+t.modifier
		t.known = t.known && constant && x.Op != "%"
		shift += map[string]int64{"+": -n, "-": n}[x.Op]
	}
	term := p.term(t.subject)
	var runs []plan.Run
	for _, bounds := range p.bounds(against) {
		first, firstKnown := p.constant(bounds[0])
		last, lastKnown := p.constant(bounds[1])
		t.known = t.known && firstKnown && lastKnown && (term.Kind == plan.Numeric || term.Kind == plan.Word)
		values, some := plan.Range{Min: first + shift, Max: last + shift}, true
		if op != "==" && op != "!=" {
			values, some = check.Operator(op).Passing(first + shift)
		}
		if values = values.Intersect(term.Value); some && values.Min <= values.Max {
			runs = append(runs, plan.Run{Range: values, Weight: 1})
		}
	}
	t.passing = plan.Overlay(runs)
	if t.others = minus(plan.Uniform(term.Value), t.passing); op == "!=" {
		t.passing, t.others = t.others, t.passing
	}
	return t
}

// bounds returns the first and the last of each stretch of values that x lists.
func (p *program) bounds(x syntax.Expr) (stretches [][2]syntax.Expr) {
	switch x := syntax.Unparen(x).(type) {
	case *syntax.Range:
		return [][2]syntax.Expr{{x.First, x.Last}}
	case *syntax.List:
		for _, item := range x.Items {
			stretches = append(stretches, p.bounds(item)...)
		}
		return stretches
	case *syntax.Faces:
		for _, item := range x.Items {
			stretches = append(stretches, [2]syntax.Expr{item.First, cmp.Or(item.Last, item.First)})
		}
		return stretches
	}
	return [][2]syntax.Expr{{x, x}}
}

func minus(a, b plan.Faces) plan.Faces {
	return a.Pointwise(b, func(inA, inB int64) int64 { return plan.OneIf(inA > 0 && inB == 0) })
}

func overlap(a, b plan.Faces) bool {
	return len(a.Pointwise(b, func(inA, inB int64) int64 { return min(inA, inB) })) > 0
}

// excludes reports whether no one value could pass both tests, each of which some value passes.
// Where names hide the values, it goes by the shape of the tests.
func (t test) excludes(u test) bool {
	if t.known && u.known {
		return len(t.passing) > 0 && len(u.passing) > 0 && !overlap(t.passing, u.passing)
	}
	pair := t.op[:1] + u.op[:1]
	return pair == "<>" || pair == "><" || pair == "==" && spelling(t.against) != spelling(u.against)
}

// everyPair reports whether holds is true of each test and each one before it.
func everyPair[T any](tests []T, holds func(earlier, later T) bool) bool {
	for i, later := range tests[:min(len(tests), mostAlike)] {
		if slices.ContainsFunc(tests[:i], func(earlier T) bool { return !holds(earlier, later) }) {
			return false
		}
	}
	return true
}

// bySubject returns, for each subject that is rolled afresh in two or more of conds, its tests.
func (p *program) bySubject(conds []syntax.Expr) (groups [][]test) {
	index := map[string]int{}
	for _, cond := range conds {
		if t, ok := p.test(cond); ok && p.term(t.subject).Rolls {
			key := spelling(t.subject)
			if _, seen := index[key]; !seen {
				index[key], groups = len(groups), append(groups, nil)
			}
			groups[index[key]] = append(groups[index[key]], t)
		}
	}
	return slices.DeleteFunc(groups, func(tests []test) bool { return len(tests) < 2 })
}

// An arm is one case of a lookup, or of a chain of ifs with or without blocks.
type arm struct {
	syntax.Span // from its condition to the end of what it gives or does
	cond        syntax.Expr
	test        test
	isTest      bool
}

// arms returns the arms of the chain that starts at node, if one does.
func (p *program) arms(node syntax.Node) (arms []arm) {
	if lookup := builtIn(node, "lookup"); lookup != nil {
		for _, arg := range lookup.Args[1:] {
			if a, ok := arg.(*syntax.Arm); ok && a.Pattern != nil {
				op, against := "==", a.Pattern
				if bare, ok := against.(*syntax.Test); ok {
					op, against = bare.Op, bare.X
				}
				arms = append(arms, arm{a.Span, a.Pattern, p.newTest(lookup.Args[0], op, against), true})
			}
		}
		return arms
	}
	if above := p.parent(node); elseOf(above) == node || elseOf(p.parents[above]) == node {
		return nil
	}
	for ; ; node = elseOf(node) {
		var a arm
		switch n := node.(type) {
		case *syntax.If:
			a.Span, a.cond = n.Cond.To(n.Then), n.Cond
		case *syntax.Branch:
			a.Span, a.cond = n.Cond.To(p.place(n.Then)), n.Cond
		default:
			return arms
		}
		a.test, a.isTest = p.test(a.cond)
		arms = append(arms, a)
	}
}

// isIf reports whether node is an if, with or without blocks.
func isIf(node syntax.Node) bool {
	return is[*syntax.If](node) || is[*syntax.Branch](node)
}

// elseOf returns all that follows the else of an if, where that is one thing.
func elseOf(node syntax.Node) syntax.Node {
	if x, ok := node.(*syntax.If); ok {
		return syntax.Unparen(x.Else)
	}
	if branch, ok := node.(*syntax.Branch); ok && len(branch.Else.Statements) == 1 {
		return branch.Else.Statements[0]
	}
	return nil
}

// chain applies the rules for a chain of cases.
func (p *program) chain(node syntax.Node) {
	if !isIf(node) && builtIn(node, "lookup") == nil {
		return
	}
	if arms := p.arms(node); len(arms) > 1 {
		p.unreachedArm(arms, is[*syntax.Call](node))
		if !is[*syntax.Call](node) {
			p.rolledInEachArm(node, arms)
			p.sharesOfRest(node, arms)
		}
	}
}
