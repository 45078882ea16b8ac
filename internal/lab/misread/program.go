package misread

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/check"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A program is a file, indexed so that a rule can look up from a node and follow names.
type program struct {
	check.Info // empty before checking

	file         *syntax.File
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
	if deal := builtIn(node, "deal"); deal != nil && len(deal.Args) == 2 {
		if deck, ok := syntax.Unparen(deal.Args[1]).(*syntax.Name); ok {
			p.symbols[deck].givers = append(p.symbols[deck].givers, p.parents[deal])
		}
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

func within(inner, outer syntax.Span) bool {
	return outer.Start <= inner.Start && inner.End <= outer.End
}

func is[T any](node syntax.Node) bool {
	_, ok := node.(T)
	return ok
}

// all returns the nodes of one type in root.
func all[T any](root syntax.Node) (found []T) {
	syntax.Inspect(root, func(node syntax.Node) bool {
		if match, ok := node.(T); ok {
			found = append(found, match)
		}
		return true
	})
	return found
}

// builtIn returns node as a call of one of these built-in functions, or nil.
func builtIn(node syntax.Node, names ...string) *syntax.Call {
	if call, ok := node.(*syntax.Call); ok && !call.Own && slices.Contains(names, call.Func.Key) {
		return call
	}
	return nil
}

// operation returns node as a use of one of these operators, or nil.
func operation(node syntax.Node, ops ...string) *syntax.Binary {
	if x, ok := node.(*syntax.Binary); ok && slices.Contains(ops, x.Op) {
		return x
	}
	return nil
}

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
			picks := is[*syntax.If](whole) || is[*syntax.Branch](whole) || builtIn(whole, "lookup") != nil
			return whole, picks && !slices.Contains([]syntax.Node{toA[whole], toB}, syntax.Parts(whole)[0])
		}
	}
	return nil, false
}

var oneDie = regexp.MustCompile(`\b1d`)

// spelling is the same for texts that differ only in spaces, capitals, or the 1 of 1d6.
func spelling(at syntax.Span) string {
	return strings.ReplaceAll(oneDie.ReplaceAllString(strings.ToLower(at.Plain()), "d"), " ", "")
}
