package answer

import "strings"

// A Row is the value of each `for` in one row of a program, the outermost first.
// It is empty if the program has no `for`.
type Row []Setting

// A Setting is the name that a `for` binds, and one of its values.
type Setting struct {
	Name string
	Item
}

// String returns the row as in "style = plain, sides = 8".
func (r Row) String() string {
	settings := make([]string, len(r))
	for i, s := range r {
		settings[i] = s.Name + " = " + s.Text
	}
	return strings.Join(settings, ", ")
}

// An Axis is a `for`: a name, and the values that it takes in the order written.
type Axis struct {
	Name   string
	Values []Item
}

// IsRange reports whether the axis counts up by ones or, if it has fractions, by even steps.
func (a Axis) IsRange() bool {
	first, step := a.Values[0], int64(1)
	if first.Kind.Scale() > 1 && len(a.Values) > 2 {
		step = max(1, a.Values[1].N-first.N)
	}
	for i, v := range a.Values {
		if !v.Kind.IsNumber() || v.N != first.N+int64(i)*step {
			return false
		}
	}
	return true
}
