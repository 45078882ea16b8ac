// Package examples holds the programs of the examples folder, for the lab page.
//
// They are copied here by go generate, because go:embed cannot reach a folder
// above its package, and a package inside that folder would be public.
package examples

//go:generate go test -run TestCopiesAreFresh -update

// An Example is a real question, written as a program.
type Example struct {
	Name    string // of its file, without the extension
	Title   string // its first line, which is a comment
	Program string
}

// A Group is the examples under one heading of the folder's README.
type Group struct {
	Title    string
	Examples []Example
}

// All returns the examples of every group.
func All() []Example {
	var all []Example
	for _, group := range Groups() {
		all = append(all, group.Examples...)
	}
	return all
}

// Named returns the example whose file has this name.
func Named(name string) (example Example, ok bool) { return find(All(), name) }

// Game is Named for the programs that come ready to play.
func Game(name string) (example Example, ok bool) { return find(Games(), name) }

func find(examples []Example, name string) (Example, bool) {
	for _, example := range examples {
		if example.Name == name {
			return example, true
		}
	}
	return Example{}, false
}
