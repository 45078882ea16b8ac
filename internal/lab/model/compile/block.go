package compile

import "example.com/fluke/internal/lab/plan"

// A block is steps that roll nothing, and then one way on: a point, a test or the next block.
type block struct {
	index int
	steps []plan.Step

	count  *plan.Repeat // if set, its Passes is vetted after the steps
	choice *plan.Choose // if set, the strategy makes it after the steps

	point           *Point
	cond            plan.Number
	next, otherwise *block
}

// items returns the steps and nodes that the block works out.
func (b *block) items() (items []any) {
	for _, step := range b.steps {
		items = append(items, step)
	}
	if b.choice != nil {
		items = append(items, b.choice)
	}
	if b.cond != nil {
		items = append(items, b.cond)
	}
	return items
}
