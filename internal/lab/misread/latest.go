package misread

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// These guesses are for last(t, 3), which looks as if it gave the latest three rolls.

// asStreak mends until last(t, 3) == [6, 6, 6], and reports whether last is such a call.
// Only a loop that ends at the first such run makes it the longest.
func (p *program) asStreak(fault *syntax.Error, last *syntax.Call) bool {
	test, run := p.matchedRun(last)
	differs := func(item syntax.Expr) bool { return item.Text() != run[0].Text() }
	if loop := p.parent(test); run == nil || slices.ContainsFunc(run, differs) || !is[*syntax.Until](loop) && !is[*syntax.Repeat](loop) {
		return false
	}
	fault.WithEdit(test, "streak(%s, %s) >= %d", last.Args[0].Text(), run[0].Text(), len(run))
	return true
}

// matchedRun returns the test and the values of last(t, 3) == [1, 2, 3], or nils.
func (p *program) matchedRun(last *syntax.Call) (*syntax.Binary, []syntax.Expr) {
	if test := operation(p.parent(last), "=="); test != nil {
		run, ok := test.Y.(*syntax.List)
		if ok && last.Args[1].Text() == strconv.Itoa(len(run.Items)) && !slices.ContainsFunc(run.Items, func(x syntax.Expr) bool { return !isLiteral(x) }) {
			return test, run.Items
		}
	}
	return nil, nil
}

// keepLatest mends last(t, 3) by rolling t in a loop that keeps a name for each of the latest three.
// Each is a pool, which is empty until there have been enough rolls.
func (p *program) keepLatest(fault *syntax.Error, last *syntax.Call) {
	const most = 6
	rolls, _ := last.Args[0].(*syntax.Name)
	n, _ := last.Args[1].(*syntax.Number)
	if rolls == nil || n == nil || n.Value < 2 || n.Value > most || len(p.symbols[rolls].givers) != 1 {
		return
	}
	giver := p.symbols[rolls].givers[0]
	head, roll, stop := p.loopFor(giver)
	if head == "" {
		return
	}
	var names, start, pass []string
	for i := range n.Value {
		name := p.newName(fmt.Sprint("roll", i+1))
		if i > 0 {
			pass = append(pass, names[i-1]+" = "+name)
		}
		names, start = append(names, name), append(start, name+" = []")
	}
	latest := names[n.Value-1]
	pass = append(pass, latest+" = ["+roll+"]")

	var inStop []syntax.Edit
	whole := false // something else reads the rolls
	fault.MayMean("For the latest %d rolls, keep each in a name:", n.Value)
	for _, mention := range p.symbols[rolls].mentions {
		call := builtIn(p.parent(mention), "last")
		if call == nil || len(call.Args) > 1 && call.Args[1].Text() != n.Text() {
			whole = true
			continue
		}
		edit := syntax.Edit{Span: call.Span, Text: "[" + strings.Join(names, ", ") + "]"}
		if len(call.Args) == 1 {
			edit.Text = latest
		} else if test, run := p.matchedRun(call); run != nil {
			var tests []string
			for i, value := range run {
				tests = append(tests, value.Text()+" in "+names[i])
			}
			edit = syntax.Edit{Span: test.Span, Text: "(" + strings.Join(tests, " and ") + ")"}
		}
		if within(edit.Span, p.place(giver)) {
			inStop = append(inStop, edit)
		} else {
			fault.WithEdit(edit.Span, "%s", edit.Text)
		}
	}
	if whole {
		start, pass = append(start, rolls.Text()+" = []"), append(pass, fmt.Sprintf("%[1]s = [%[1]s, %s]", rolls.Text(), latest))
	}
	if stop != nil {
		pass = append(pass, "if "+stop.Where().Edited(inStop)+" { stop }")
	}
	fault.WithEdit(p.place(giver), "%s%s%s { %s }", strings.Join(start, "; "), separator(p.place(giver)), head, strings.Join(pass, "; "))
}

// loopFor returns the parts of a loop that makes the rolls which a statement gives its name. Head is "" if there is none.
func (p *program) loopFor(statement syntax.Node) (head, roll string, stop syntax.Expr) {
	total := func(x syntax.Expr) string {
		if p.term(x).Pool && p.term(x).Size != plan.Only(1) {
			return "sum(" + x.Text() + ")"
		}
		return x.Text()
	}
	if until, ok := statement.(*syntax.Until); ok && until.Seen == nil {
		return "repeat", total(until.Body), until.Cond
	}
	if binding, ok := statement.(*syntax.Binding); ok && binding.Seen == nil && binding.At == nil {
		if dice, ok := binding.X.(*syntax.Dice); ok && dice.Suffixes == nil && is[*syntax.Number](dice.Count) {
			return "repeat " + cmp.Or(dice.Count.Text(), "1"), "d" + dice.Sides.Text(), nil
		}
		if times := builtIn(binding.X, "times"); times != nil && len(times.Args) == 2 {
			return "repeat " + times.Args[0].Text(), total(times.Args[1]), nil
		}
	}
	return "", "", nil
}
