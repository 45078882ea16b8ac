package syntax

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Capitals do not matter, except where a program plainly gives two spellings as two things:
// the alleles of d{"A", "a"}, or the N and n of a formula. The parser gives all
// spellings one key, and this file then parts those.

// listWords fills in file.Words. It makes two words of two spellings that are given side by side,
// in a list or as the results of an if.
func listWords(file *File) {
	first, given, parted := map[string]*Word{}, map[string][]*Word{}, map[string]bool{}
	var words []*Word
	Inspect(file, func(node Node) bool {
		markCompared(node)
		if word, ok := node.(*Word); ok {
			key := word.spelling.Key
			if words, first[key] = append(words, word), cmp.Or(first[key], word); !word.compared {
				given[key] = append(given[key], word)
			}
		}
		beside := map[string]string{}
		for _, word := range sideBySide(node) {
			key := word.spelling.Key
			beside[key] = cmp.Or(beside[key], word.text)
			parted[key] = parted[key] || beside[key] != word.text
		}
		return true
	})
	places := map[Spelling]int{}
	for _, word := range words {
		spelling, others := first[word.spelling.Key].spelling, given[word.spelling.Key]
		if spelling.Given = others != nil; parted[spelling.Key] {
			if !slices.ContainsFunc(others, func(other *Word) bool { return other.text == word.text }) {
				panic(word.Errorf("the program gives this word in two other spellings, which are two words").WithHint("Write it just like one of them."))
			}
			spelling.Text = word.text
		} else if !word.compared && word.text != others[0].text && utf8.RuneCountInString(word.text) <= 2 {
			panic(twoSpellings(word, others[0], words))
		}
		if _, known := places[spelling]; !known {
			places[spelling], file.Words = len(file.Words), append(file.Words, spelling)
		}
		word.Index = places[spelling]
	}
}

// sideBySide returns the words that node gives as its items or its results.
func sideBySide(node Node) (words []*Word) {
	var parts []Node
	switch n := node.(type) {
	case *Faces, *List:
		parts = Parts(n)
	case *If:
		parts = nodes(n.Then, n.Else)
	case *Call:
		for _, arg := range n.Args {
			if arm, ok := arg.(*Arm); ok {
				parts = append(parts, arm.Value)
			}
		}
	}
	for _, part := range parts {
		if word, ok := Unparen(part.(Expr)).(*Word); ok && !word.compared {
			words = append(words, word)
		} else {
			words = append(words, sideBySide(part)...)
		}
	}
	return words
}

// twoSpellings is the fault of a word so short that its capitals may be all that tells it from first.
func twoSpellings(word, first *Word, all []*Word) *Error {
	fault := word.Errorf("%s is also given as %s, on line %d", word.Short(), first.Short(), first.Line()).MayMean("For two things:")
	respell := func(text string) {
		for _, other := range all {
			if other.text == word.text {
				fault.WithEdit(other, `"%s"`, text)
			}
		}
	}
	if word.text == strings.ToLower(word.text) {
		respell("small " + word.text)
	} else {
		respell("big " + word.text)
	}
	fault.MayMean("For one:")
	respell(first.text)
	return fault
}

// A variant is one spelling of a name.
type variant struct {
	names       []*Name
	given, read bool // given before it is first read; read at all
	scope       Span // the block in which it is first given
	top         bool // that block is the whole program
}

// partNames makes two names of two spellings that are each given before they are read. One that is
// read first, or beyond its block, or never, is the other's name with a slip of the shift key.
func partNames(file *File) {
	variants, order := map[string]*variant{}, map[string][]*variant{}
	see := func(name *Name) (v *variant, first bool) {
		if v = variants[name.Plain()]; v == nil {
			v, first = &variant{}, true
			variants[name.Plain()], order[name.Key] = v, append(order[name.Key], v)
		}
		v.names = append(v.names, name)
		return v, first
	}
	whole := Span{file.Source, 0, len(file.Source.Text)}
	var walk func(node Node, scope Span)
	walk = func(node Node, scope Span) {
		give := func() {
			for _, name := range Gives(node) {
				if v, first := see(name); first {
					v.given, v.scope, v.top = true, scope, scope == whole
				}
			}
		}
		switch n := node.(type) {
		case *Name:
			v, _ := see(n)
			v.read = true
		case *Binding, *Choice:
			defer give()
		case *Each:
			scope = n.Span
			give()
		case *Function, *Loop:
			scope = file.Places[n]
			give()
		case *Block:
			if at, ok := file.Places[n]; ok {
				scope = at
			}
		default:
			give()
		}
		for _, part := range Parts(node) {
			walk(part, scope)
		}
	}
	walk(file, whole)
	for key, spellings := range order {
		stands := func(v *variant) bool {
			outside := func(name *Name) bool { return name.Start < v.scope.Start || name.End > v.scope.End }
			return v.given && (v == spellings[0] || (v.read || v.top) && !slices.ContainsFunc(v.names, outside))
		}
		if len(spellings) == 1 || slices.ContainsFunc(spellings, func(v *variant) bool { return !stands(v) }) {
			continue
		}
		for _, v := range spellings[1:] {
			for _, name := range v.names {
				name.Key = key + "\x00" + name.Plain()
			}
		}
	}
}

// Compared returns the word that x is, or that it tests for, or else nil.
func Compared(x Expr) *Word {
	if test, ok := x.(*Test); ok {
		x = test.X
	}
	word, _ := Unparen(x).(*Word)
	return word
}

// markCompared notes the words that node only tests for.
func markCompared(node Node) {
	var mark func(parts ...Node)
	mark = func(parts ...Node) {
		for _, part := range parts {
			if Is[*Faces](part) || Is[*List](part) || Is[*Tuple](part) {
				mark(Parts(part)...)
			} else if word := Compared(part.(Expr)); word != nil {
				word.compared = true
			}
		}
	}
	if call, ok := node.(*Call); ok && (call.Func.Key == "count" || call.Func.Key == "streak") && len(call.Args) == 2 {
		mark(call.Args[1])
	} else if arm, ok := node.(*Arm); ok && arm.Pattern != nil {
		mark(arm.Pattern)
	} else if Operation(node, "==", "!=", "in", "not in") != nil {
		mark(Parts(node)...)
	}
}
