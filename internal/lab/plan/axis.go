package plan

import "slices"

// An Axis is a `for`: a name, and the values that it takes in the order written.
type Axis struct {
	Name   string
	Kind   Kind // a word or a number
	Values []int64

	Percent bool // the values are written as percentages
}

// Show returns the value n of the axis, as the program writes it.
func (a Axis) Show(words Words, n int64) string {
	if hundredfold, fits := Mul.Apply(n, 100); a.Percent && fits {
		return words.Show(a.Kind, hundredfold) + "%"
	}
	return words.Show(a.Kind, n)
}

// At returns the value of each axis in row i. The last axis changes fastest.
func (p *Program) At(i int) []int64 {
	values := make([]int64, len(p.Axes))
	for a, axis := range slices.Backward(p.Axes) {
		values[a], i = axis.Values[i%len(axis.Values)], i/len(axis.Values)
	}
	return values
}
