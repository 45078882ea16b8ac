package lab

import (
	"context"
	"fmt"
	"math/big"
	"math/bits"
	"slices"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact"
	"example.com/fluke/internal/lab/plan"
)

// A weightStore keeps the memory of a long table flat. The fractions of `for n in 1..1000; (n)d6`
// fill half a gigabyte, yet text needs only each row's summary, and JSON one row at a time.
// So once its allowance is spent, it sheds the weights of each further exact distribution,
// and works them out again when they are read. That is for one goroutine at a time.
type weightStore struct {
	rows      *rows
	allowance int64 // bytes
	results   int
	recent    []reloaded // the latest last
}

type reloaded struct {
	row, question int
	weights       []*big.Int
}

// readTogether is the most distributions that a table or a chart reads side by side.
const readTogether = 10

func newWeightStore(rows *rows, limit int64) *weightStore {
	return &weightStore{rows: rows, allowance: min(limit/8, 16<<20)}
}

// add takes note of a result that was made from found, which may be nil.
func (s *weightStore) add(result *answer.Result, found *exact.Answer, row, question int) {
	const intBytes = 40 // besides its words
	if result.Form != answer.Distribution || result.Method != answer.Exact {
		return
	}
	for i, weight := range found.Weights {
		if i == 0 || weight != found.Weights[i-1] {
			s.allowance -= intBytes + int64(len(weight.Bits())*bits.UintSize/8)
		}
	}
	if s.results++; s.allowance < 0 && s.results > readTogether {
		result.Shed(func(total *big.Int) []*big.Int { return s.load(row, question, total) })
	}
}

func (s *weightStore) load(row, question int, total *big.Int) []*big.Int {
	for _, known := range slices.Backward(s.recent) {
		if known.row == row && known.question == question {
			return known.weights
		}
	}
	weights, err := s.solve(row, question, total)
	if err != nil {
		panic(fmt.Sprintf("lab: question %d of row %d was answered once, but not again: %v", question, row, err))
	}
	if len(s.recent) == readTogether {
		s.recent = slices.Delete(s.recent, 0, 1)
	}
	s.recent = append(s.recent, reloaded{row, question, weights})
	return weights
}

// solve needs no limit on steps and no way to stop, since the same work has ended once.
func (s *weightStore) solve(row, question int, total *big.Int) ([]*big.Int, error) {
	trial, err := s.rows.plan(context.Background(), row)
	if err != nil {
		return nil, err
	}
	wanted := trial.Questions()[question]
	answers, err := solveExcept(context.Background(), trial, budget.New(budget.Limits{}), func(ask *plan.Ask) bool { return ask != wanted })
	if err != nil {
		return nil, err
	}
	found := answers[wanted]
	if found.Total.Cmp(total) == 0 {
		return found.Weights, nil
	}
	// With another budget, the engine may reach the same chances over another denominator.
	weights := make([]*big.Int, len(found.Weights))
	for i, weight := range found.Weights {
		scaled := new(big.Int).Mul(weight, total)
		weights[i] = scaled.Quo(scaled, found.Total)
	}
	return weights, nil
}
