package misread

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/fluke/internal/lab/syntax"
)

// newName returns a name like wanted that the program does not use yet.
func (p *program) newName(wanted string) string {
	name := wanted
	for i := 2; p.spelt[strings.ToLower(name)]; i++ {
		name = fmt.Sprint(wanted, i)
	}
	p.spelt[strings.ToLower(name)] = true
	return name
}

// nthName returns a new name for the i-th of several things, counting from 0.
func (p *program) nthName(i int) string {
	if ordinals := [...]string{"first", "second", "third", "fourth", "fifth", "sixth"}; i < len(ordinals) {
		return p.newName(ordinals[i])
	}
	return p.newName(fmt.Sprint("roll", i+1))
}

func stretch(from, to syntax.Span) syntax.Span { return from.After().To(to.Before()) }

// separator returns what goes between the statement at at and a new one beside it: a line
// break and its indent if it starts a line of a longer program, or else a semicolon.
func separator(at syntax.Span) string {
	indent := at.WholeLine().To(at.Before()).Text()
	if strings.TrimSpace(indent) != "" || !strings.ContainsAny(strings.TrimSpace(at.Source.Text), "\r\n") {
		return "; "
	}
	return "\n" + indent
}

// above adds to fault's latest guess the edits that put statements just above the one that holds node.
func (p *program) above(fault *syntax.Error, node syntax.Node, statements ...string) {
	for part, whole := range p.upFrom(node) {
		at, isStatement := p.file.Places[part]
		if f, ok := whole.(*syntax.Function); ok && f.Equals != nil {
			fault.WithEdit(f.Equals.To(f.Value.Where().Before()), "{ %s; ", strings.Join(statements, "; ")).WithEdit(f.Value.Where().After(), " }")
			return
		} else if ok {
			at, isStatement = f.Value.Where(), true
		}
		if isStatement {
			fault.WithEdit(at.Before(), "%s", strings.Join(append(statements, ""), separator(at)))
			return
		}
	}
}

// remove adds the edit that takes a statement out. One that has a line to itself becomes a comment, so that nothing is lost.
func (p *program) remove(fault *syntax.Error, statement syntax.Node) {
	at := p.place(statement)
	before, after := at.Source.Text[:at.Start], at.Source.Text[at.End:]
	rest := strings.TrimLeft(after, " \t")
	if separator(at) != "; " && within(at, at.WholeLine()) && !strings.ContainsAny(at.After().To(at.WholeLine()).Text(), ";}") {
		fault.WithEdit(at.Before(), "# ")
		return
	}
	if strings.HasPrefix(rest, ";") {
		at.End += len(after) - len(strings.TrimLeft(rest, "; \t"))
	} else if kept := strings.TrimRight(before, " \t"); strings.HasSuffix(kept, ";") {
		at.Start = len(kept) - 1
	}
	fault.WithEdit(at, "")
}

// withNames adds the edits that run statements each time before x is worked out, and change x by edits.
// Where there is no room for statements, as inside times, x becomes a function of its own.
func (p *program) withNames(fault *syntax.Error, x syntax.Node, statements []string, edits []syntax.Edit) {
	repeated, top := false, x
	inStatement := true
	for part, whole := range p.upFrom(x) {
		inStatement = inStatement && !is[syntax.Statement](part)
		repeated = repeated || inStatement && repeats(part, whole)
		if whole == p.file.Body {
			top = part
		}
	}
	if !repeated {
		p.above(fault, x, statements...)
		for _, edit := range edits {
			fault.WithEdit(edit.Span, "%s", edit.Text)
		}
		return
	}
	at := p.place(x)
	var params []string
	for _, name := range all[*syntax.Name](x) {
		local := func(giver syntax.Node) bool {
			return within(p.place(giver), p.place(top)) && !within(p.place(giver), at)
		}
		if slices.ContainsFunc(p.symbols[name].givers, local) && !slices.Contains(params, name.Text()) {
			params = append(params, name.Text())
		}
	}
	call := p.newName("turn") + "(" + strings.Join(params, ", ") + ")"
	p.above(fault, top, fmt.Sprintf("%s { %s; %s }", call, strings.Join(statements, "; "), at.Edited(edits)))
	fault.WithEdit(at, "%s", call)
}

// operand returns the text of x, in brackets if it would not hold together beside an operator.
func operand(x syntax.Expr) string {
	if is[*syntax.Binary](x) || is[*syntax.If](x) || is[*syntax.Unary](x) {
		return "(" + x.Where().Text() + ")"
	}
	return x.Where().Text()
}

// inside returns what stands between the brackets at the ends of at.
func inside(at syntax.Span) syntax.Span {
	_, opener := utf8.DecodeRuneInString(at.Text())
	_, closer := utf8.DecodeLastRuneInString(at.Text())
	at.Start, at.End = at.Start+opener, at.End-closer
	return at
}

// itemsOf returns the text between the brackets of a list that is not empty.
func itemsOf(list *syntax.List) syntax.Span {
	return list.Items[0].Where().To(list.Items[len(list.Items)-1].Where())
}
