package misread

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/fluke/internal/lab/check"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A program is a file, indexed so that a rule can look up from a node and follow names.
type program struct {
	check.Info // empty before checking

	file         *syntax.File
	nodes        []syntax.Node // in the order of the text
	parents      map[syntax.Node]syntax.Node
	symbols      map[*syntax.Name]*symbol
	functions    map[string]*syntax.Function
	calls        map[string][]*syntax.Call // by the key of the function
	givensJudged int
	chooses      bool
	opposed      bool            // an opponent chooses
	givens       []*syntax.Given // those that stand as statements
	spelt        map[string]bool // the keys of all names and functions
}

// A symbol is a name of the program or of one function. Blocks that use the same spelling share it,
// which only makes the rules more cautious.
type symbol struct {
	givers   []syntax.Node
	mentions []*syntax.Name
	resolved syntax.Expr // what resolve found
}

func newProgram(file *syntax.File) *program {
	p := &program{
		file: file, parents: map[syntax.Node]syntax.Node{}, symbols: map[*syntax.Name]*symbol{},
		functions: map[string]*syntax.Function{}, calls: map[string][]*syntax.Call{}, spelt: map[string]bool{},
	}
	p.index(file, []map[string]*symbol{{}})
	return p
}

// index records node and its parts. The last of scopes is the innermost.
func (p *program) index(node syntax.Node, scopes []map[string]*symbol) {
	p.nodes = append(p.nodes, node)
	switch n := node.(type) {
	case *syntax.Function:
		p.functions[n.Name.Key], p.spelt[n.Name.Key] = n, true
		scopes = append(slices.Clip(scopes), map[string]*symbol{})
	case *syntax.Each:
		scopes = append(slices.Clip(scopes), map[string]*symbol{})
	case *syntax.Choice:
		p.chooses, p.opposed = true, p.opposed || n.Opponent
	case *syntax.Given:
		if p.parents[n] == p.file.Body {
			p.givens = append(p.givens, n)
		}
	case *syntax.Call:
		p.calls[n.Func.Key] = append(p.calls[n.Func.Key], n)
	case *syntax.Name:
		named := &symbol{}
		for _, scope := range scopes {
			if inner := scope[n.Key]; inner != nil {
				named = inner
			}
		}
		p.symbols[n], named.mentions = named, append(named.mentions, n)
	}
	scope := scopes[len(scopes)-1]
	for _, name := range syntax.Gives(node) {
		if scope[name.Key] == nil {
			scope[name.Key], p.spelt[name.Key] = &symbol{}, true
		}
		named := scope[name.Key]
		p.symbols[name], named.givers = named, append(named.givers, node)
	}
	for _, part := range syntax.Parts(node) {
		p.parents[part] = node
		p.index(part, scopes)
	}
	if deck := syntax.DealtFrom(node); deck != nil {
		p.symbols[deck].givers = append(p.symbols[deck].givers, p.parents[node])
	}
}

// parent returns what node is a part of, looking past round brackets.
func (p *program) parent(node syntax.Node) syntax.Node { return p.parents[p.bracketed(node)] }

// bracketed returns node with the round brackets around it.
func (p *program) bracketed(node syntax.Node) syntax.Node {
	for is[*syntax.Paren](p.parents[node]) {
		node = p.parents[node]
	}
	return node
}

// upFrom yields node and then each thing around it, with what that is a part of.
func (p *program) upFrom(node syntax.Node) iter.Seq2[syntax.Node, syntax.Node] {
	return func(yield func(part, whole syntax.Node) bool) {
		for part := node; p.parents[part] != nil && yield(part, p.parents[part]); {
			part = p.parents[part]
		}
	}
}

// place returns the text of an expression, or of a whole statement with its blocks.
func (p *program) place(node syntax.Node) syntax.Span {
	if at, ok := p.file.Places[node]; ok {
		return at
	}
	return node.(syntax.Expr).Where()
}

// reads reports whether root mentions a name that is spelt like this one.
func reads(root syntax.Node, name *syntax.Name) bool {
	return slices.ContainsFunc(all[*syntax.Name](root), func(read *syntax.Name) bool { return read.Key == name.Key })
}

func within(inner, outer syntax.Span) bool {
	return outer.Start <= inner.Start && inner.End <= outer.End
}

// Nearly every line of a rule asks one of these.
func is[T any](node syntax.Node) bool { return syntax.Is[T](node) }
func all[T any](root syntax.Node) []T { return syntax.All[T](root) }

var builtIn, operation = syntax.BuiltIn, syntax.Operation

var comparisons = []string{"==", "!=", "<", "<=", ">", ">=", "in", "not in"}

func (p *program) term(x syntax.Expr) check.Term { return p.Terms[syntax.Unparen(x)] }

// constant returns the one whole number or word that x always is.
func (p *program) constant(x syntax.Expr) (int64, bool) {
	term := p.term(x)
	return term.Value.Min, term.Fixed && term.Value.Min == term.Value.Max && (term.Kind == plan.Numeric || term.Kind == plan.Word)
}

// definition returns the statement that gives a name its only value, or nil.
func (p *program) definition(name *syntax.Name) *syntax.Binding {
	if givers := p.symbols[name].givers; len(givers) == 1 {
		if binding, ok := givers[0].(*syntax.Binding); ok && binding.At == nil && p.place(binding).End <= name.Start {
			return binding
		}
	}
	return nil
}

// resolve returns what x is written as, following names that are given once.
func (p *program) resolve(x syntax.Expr) syntax.Expr {
	name, ok := syntax.Unparen(x).(*syntax.Name)
	if !ok || p.definition(name) == nil {
		return syntax.Unparen(x)
	}
	named := p.symbols[name]
	if named.resolved == nil {
		named.resolved = p.resolve(p.definition(name).X)
	}
	return named.resolved
}

// arguments returns what the calls of a function pass for name, if that is a parameter which never changes.
func (p *program) arguments(name *syntax.Name) (args []syntax.Expr) {
	givers := p.symbols[name].givers
	if len(givers) != 1 || !is[*syntax.Function](givers[0]) {
		return nil
	}
	f := givers[0].(*syntax.Function)
	i := slices.IndexFunc(f.Params, func(param *syntax.Name) bool { return param.Key == name.Key })
	for _, call := range p.calls[f.Name.Key] {
		if call.Own && i < len(call.Args) {
			args = append(args, call.Args[i])
		}
	}
	return args
}

// sources returns every node on which the values of roots may depend: their own, those of the
// statements that give their names and of the tests around those, those of their functions, and so on.
func (p *program) sources(roots ...syntax.Node) map[syntax.Node]bool {
	found, followed := map[syntax.Node]bool{}, map[*symbol]bool{}
	var follow func(syntax.Node) bool
	follow = func(node syntax.Node) bool {
		if found[node] {
			return false
		}
		found[node] = true
		if call, ok := node.(*syntax.Call); ok && call.Own {
			syntax.Inspect(p.functions[call.Func.Key], follow)
		}
		name, ok := node.(*syntax.Name)
		if !ok || followed[p.symbols[name]] {
			return true
		}
		followed[p.symbols[name]] = true
		for _, giver := range p.symbols[name].givers {
			syntax.Inspect(giver, follow)
			for _, whole := range p.upFrom(giver) {
				if branch, ok := whole.(*syntax.Branch); ok {
					syntax.Inspect(branch.Cond, follow)
				} else if is[*syntax.Repeat](whole) || is[*syntax.Loop](whole) {
					syntax.Inspect(whole, follow)
				}
			}
		}
		return true
	}
	for _, root := range roots {
		syntax.Inspect(root, follow)
	}
	return found
}

// repeats reports whether whole may work out its part several times.
func repeats(part, whole syntax.Node) bool {
	switch w := whole.(type) {
	case *syntax.Call:
		return builtIn(w, "times") != nil && part != w.Args[0]
	case *syntax.Each:
		return part != w.Source
	case *syntax.Loop:
		return part != w.Source
	case *syntax.Repeat:
		return part != w.Count
	}
	return is[*syntax.Until](whole)
}

// fork returns the innermost node that holds both a and b, and whether at most one of them is worked out.
func (p *program) fork(a, b syntax.Node) (fork syntax.Node, exclusive bool) {
	toA := map[syntax.Node]syntax.Node{}
	for part, whole := range p.upFrom(a) {
		toA[whole] = part
	}
	for toB, whole := range p.upFrom(b) {
		if toA[whole] != nil {
			picks := isIf(whole) || builtIn(whole, "lookup") != nil
			return whole, picks && !slices.Contains([]syntax.Node{toA[whole], toB}, syntax.Parts(whole)[0])
		}
	}
	return nil, false
}

// spelling is the same for texts that differ only in spaces, capitals, or the 1 of 1d6.
func spelling(at syntax.Expr) string {
	var spelt strings.Builder
	text, inWord := strings.ToLower(at.Plain()), false
	for i, r := range text {
		if r != ' ' && (inWord || !strings.HasPrefix(text[i:], "1d")) {
			spelt.WriteRune(r)
		}
		inWord = r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
	}
	return spelt.String()
}

func (p *program) inFunction(node syntax.Node) bool {
	for _, whole := range p.upFrom(node) {
		if is[*syntax.Function](whole) {
			return true
		}
	}
	return false
}

func (p *program) isGlobal(key string) bool {
	return slices.ContainsFunc(p.file.Body.Statements, func(s syntax.Statement) bool {
		return !is[*syntax.Function](s) && slices.ContainsFunc(syntax.Gives(s), func(name *syntax.Name) bool { return name.Key == key })
	})
}

func (p *program) isYesNo(x syntax.Expr) bool { return p.term(x).Kind == plan.YesNo }

// rolls reports whether anything in root is rolled, dealt or chosen.
func (p *program) rolls(root syntax.Node) (rolls bool) {
	syntax.Inspect(root, func(node syntax.Node) bool {
		x, _ := node.(syntax.Expr)
		term, checked := p.Terms[x]
		rolls = rolls || term.Rolls || is[*syntax.Choice](node) || builtIn(node, "deal") != nil
		return !rolls && !checked
	})
	return rolls
}

// mentions returns the names that root reads, itself or in the functions that it calls directly.
func (p *program) mentions(root syntax.Node) []*syntax.Name {
	names, called := all[*syntax.Name](root), map[string]bool{}
	for _, call := range all[*syntax.Call](root) {
		if f := p.functions[call.Func.Key]; call.Own && !called[call.Func.Key] {
			called[call.Func.Key] = true
			names = append(names, slices.DeleteFunc(all[*syntax.Name](f), func(name *syntax.Name) bool {
				return p.definition(name) == nil || p.inFunction(p.definition(name))
			})...)
		}
	}
	return names
}

// operands returns what a chain of op joins, without round brackets around shorter chains. Anything else is a chain of one.
func operands(x syntax.Expr, op string) []syntax.Expr {
	if chain := operation(syntax.Unparen(x), op); chain != nil {
		return append(operands(chain.X, op), operands(chain.Y, op)...)
	}
	return []syntax.Expr{x}
}

func isLiteral(x syntax.Expr) bool { return is[*syntax.Number](x) || is[*syntax.Word](x) }

func leftmost(x syntax.Expr) syntax.Expr {
	for is[*syntax.Binary](x) {
		x = x.(*syntax.Binary).X
	}
	return x
}

// next returns the statement below s in its block, or nil.
func (p *program) next(s syntax.Statement) syntax.Node {
	statements := p.parents[s].(*syntax.Block).Statements
	if i := slices.Index(statements, s); i+1 < len(statements) {
		return statements[i+1]
	}
	return nil
}

var membership = map[string]string{"==": "in", "!=": "not in"}

// The rest of this file builds the edits of a guess.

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
			fault.WithEdit(f.Equals.To(f.Value.Before()), "{ %s; ", strings.Join(statements, "; ")).WithEdit(f.Value.After(), " }")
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
		return "(" + x.Text() + ")"
	}
	return x.Text()
}

// commas returns the text of some expressions, with commas between.
func commas(exprs []syntax.Expr) string {
	texts := make([]string, len(exprs))
	for i, x := range exprs {
		texts[i] = x.Text()
	}
	return strings.Join(texts, ", ")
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
	return list.Items[0].To(list.Items[len(list.Items)-1])
}
