package syntax

import "slices"

// A Node is an Expr, a Statement, a *Block or a *For.
type Node any

// Inspect calls visit for node and then, if that returns true, inspects each of its parts in turn.
// The names that a node gives, and that of a called function, are not among its parts.
func Inspect(node Node, visit func(Node) bool) {
	if visit(node) {
		for _, part := range Parts(node) {
			Inspect(part, visit)
		}
	}
}

// Parts returns what node is made of, in the order of the text.
func Parts(node Node) []Node {
	switch n := node.(type) {
	case *File:
		return append(nodes(n.Fors...), n.Body)
	case *For:
		return nodes(n.Values)
	case *Block:
		return nodes(n.Statements...)
	case Statement:
		return statementParts(n)
	case *Index:
		return nodes[Expr](n.Name, n.At)
	case *Paren:
		return nodes(n.X)
	case *Tuple:
		return nodes(n.Parts...)
	case *Unary:
		return nodes(n.X)
	case *Binary:
		return nodes(n.X, n.Y)
	case *If:
		return nodes(n.Cond, n.Then, n.Else)
	case *Call:
		return nodes(n.Args...)
	case *Test:
		return nodes(n.X)
	case *Arm:
		return nodes(n.Pattern, n.Value)
	case *Range:
		return nodes(n.First, n.Last)
	case *Each:
		return nodes(n.Body, n.Source, n.Cond)
	case *Dice:
		return nodes(n.Count, n.Sides)
	case *List:
		return nodes(n.Items...)
	case *Faces:
		var parts []Node
		for _, item := range n.Items {
			parts = append(parts, nodes(item.First, item.Last, item.Weight)...)
		}
		return parts
	}
	return nil
}

func statementParts(statement Statement) []Node {
	switch s := statement.(type) {
	case *Question:
		if s.Given != nil {
			return []Node{s.X, s.Given}
		}
		return nodes(s.X)
	case *Given:
		return nodes(s.Cond)
	case *Function:
		return []Node{s.Body, s.Value}
	case *Binding:
		if s.Sign.Plain() != "=" {
			return nodes(s.X) // which holds At
		}
		return nodes(s.At, s.X)
	case *Until:
		return nodes(s.Body, s.Cond)
	case *Choice:
		return nodes(s.Count, s.From, s.Cond)
	case *Branch:
		return []Node{s.Cond, s.Then, s.Else}
	case *Repeat:
		return append(nodes(s.Count, s.Until), s.Body)
	case *Loop:
		return []Node{s.Source, s.Body}
	case *Stop:
	}
	return nil
}

// nodes returns the parts that are not nil.
func nodes[T Node](parts ...T) (present []Node) {
	for _, part := range parts {
		if Node(part) != nil {
			present = append(present, part)
		}
	}
	return present
}

// Gives returns the names to which node itself gives values.
func Gives(node Node) []*Name {
	switch n := node.(type) {
	case *For:
		return []*Name{n.Name}
	case *Binding:
		return []*Name{n.Name}
	case *Until:
		return []*Name{n.Name}
	case *Choice:
		return []*Name{n.Name}
	case *Function:
		return n.Params
	case *Loop:
		return n.Names
	case *Each:
		return n.Names
	}
	return nil
}

// Is reports whether node is a T.
func Is[T any](node Node) bool {
	_, ok := node.(T)
	return ok
}

// All returns the nodes of one type in root.
func All[T any](root Node) (found []T) {
	Inspect(root, func(node Node) bool {
		if match, ok := node.(T); ok {
			found = append(found, match)
		}
		return true
	})
	return found
}

// BuiltIn returns node as a call of one of these built-in functions, or nil.
func BuiltIn(node Node, names ...string) *Call {
	if call, ok := node.(*Call); ok && !call.Own && slices.Contains(names, call.Func.Key) {
		return call
	}
	return nil
}

// Operation returns node as a use of one of these operators, or nil.
func Operation(node Node, ops ...string) *Binary {
	if x, ok := node.(*Binary); ok && slices.Contains(ops, x.Op) {
		return x
	}
	return nil
}

// DealtFrom returns the name that node deals from, or nil.
func DealtFrom(node Node) (deck *Name) {
	if deal := BuiltIn(node, "deal"); deal != nil && len(deal.Args) == 2 {
		deck, _ = Unparen(deal.Args[1]).(*Name)
	}
	return deck
}
