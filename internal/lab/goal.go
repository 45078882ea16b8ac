package lab

import (
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/advice"
)

// unscaled returns advice whose worths, which best play counts in the units of its goal, are plain numbers.
func unscaled(held *advice.Advice, scale int64) *advice.Advice {
	if scale == 1 {
		return held
	}
	plain := *held
	plain.Choices = nil
	for _, c := range held.Choices {
		choice := *c
		choice.Ranking = slices.Clone(c.Ranking)
		for i, o := range c.Ranking {
			if choice.Ranking[i].Worth /= float64(scale); o.Exact != nil {
				choice.Ranking[i].Exact = new(big.Rat).Quo(o.Exact, big.NewRat(scale, 1))
				choice.Ranking[i].Worth, _ = choice.Ranking[i].Exact.Float64()
			}
		}
		choice.Table = func(yield func(advice.Row) bool) {
			for row := range c.Table {
				if row.Value /= float64(scale); !yield(row) {
					return
				}
			}
		}
		plain.Choices = append(plain.Choices, &choice)
	}
	return &plain
}
