package best

import (
	"slices"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/advice/digest"
	"example.com/fluke/internal/lab/plan"
)

// A ranker gathers one column of a table.
type ranker struct {
	cells   []int32 // by row: the number of its value
	values  []int64
	numbers map[int64]int32
}

func newRanker(rows int) *ranker {
	return &ranker{cells: make([]int32, 0, rows), numbers: map[int64]int32{}}
}

func (r *ranker) add(value int64) {
	number, known := r.numbers[value]
	if !known {
		number = int32(len(r.values))
		r.numbers[value], r.values = number, append(r.values, value)
	}
	r.cells = append(r.cells, number)
}

// column returns what was gathered, which are values of v.
func (r *ranker) column(g *game, v *plan.Var, name string, word func(*plan.Var, int64) advice.Value) *digest.Column {
	slices.SortFunc(r.values, func(a, b int64) int { return g.compare(v, a, b) })
	ranks := make([]int32, len(r.values))
	for rank, value := range r.values {
		ranks[r.numbers[value]] = int32(rank)
	}
	for row, number := range r.cells {
		r.cells[row] = ranks[number]
	}
	isPool := v.Pool && !g.single[v]
	return &digest.Column{
		Name: name, Numbers: !isPool && v.Kind.IsNumber(), Pool: isPool, Cells: r.cells, Ranks: int32(len(ranks)),
		Value: func(rank int32) advice.Value { return word(v, r.values[rank]) },
	}
}
