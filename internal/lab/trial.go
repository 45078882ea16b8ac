package lab

import (
	"cmp"
	"context"
	"encoding/binary"
	"iter"
	"math/rand/v2"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/roll"
)

// A Trial is one row of a program, rolled once with every die recorded.
type Trial struct {
	Number uint64 // within its row, from 1
	Row    answer.Row
	Plan   *plan.Plan
	Steps  []roll.Step
}

// Roll yields o.Trials trials for each row, or one if that is 0, following best play where there
// are choices. It ends after an error, which is as for Odds.
func (p *Program) Roll(ctx context.Context, o Options) iter.Seq2[Trial, error] {
	return eachTrial(ctx, p, o, func(row answer.Row, trial *plan.Plan, dice roll.Source) func(uint64) (Trial, error) {
		roller := roll.New(trial).Watch(ctx)
		return func(number uint64) (Trial, error) {
			steps, err := roller.Trace(dice)
			return Trial{number, row, trial, steps}, err
		}
	})
}

// A Record is the answers that one trial gave.
type Record struct {
	Number uint64 // within its row, from 1
	Row    answer.Row

	// Answers has the item, parts or entries for each question, up to a `given` that failed.
	// It has nil for a question whose own `given` failed.
	Answers [][]answer.Item
}

// Records is Roll with the same dice, but keeps only the answers, and so is far quicker.
func (p *Program) Records(ctx context.Context, o Options) iter.Seq2[Record, error] {
	return eachTrial(ctx, p, o, func(row answer.Row, trial *plan.Plan, dice roll.Source) func(uint64) (Record, error) {
		probed := trial.Probed()
		roller, asks := roll.New(probed).Watch(ctx), probed.Questions()
		values, spellings := make([]int64, len(asks)), make([]answer.Spelling, len(asks))
		for q, ask := range asks {
			spellings[q] = answer.NewSpelling(trial, ask)
		}
		return func(number uint64) (Record, error) {
			asked, err := roller.Trial(dice, values)
			record := Record{number, row, make([][]answer.Item, 0, asked)}
			for q := range asked {
				category := answer.Category{values[q]}
				if asks[q].Value == nil {
					category = spellings[q].Category(roller.Tuple(q))
				}
				items := spellings[q].Items(category)
				if asks[q].Only != nil {
					record.Answers = record.Answers[:len(record.Answers)-1] // the probe's
					if values[q-1] == 0 {
						items = nil
					}
				}
				record.Answers = append(record.Answers, items)
			}
			return record, err
		}
	})
}

// eachTrial runs the trials of each row on one stream of dice. For each row, start returns what rolls one.
func eachTrial[T any](ctx context.Context, p *Program, o Options,
	start func(answer.Row, *plan.Plan, roll.Source) func(number uint64) (T, error),
) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		dice, rows := newDice(o.Seed), newRows(p, o)
		for i := range p.checked.Rows() {
			trial, err := rows.plan(ctx, i)
			if err != nil {
				yield(*new(T), err)
				return
			}
			next := start(p.settings(i), trial, dice)
			for n := range max(o.Trials, 1) {
				rolled, err := next(n + 1)
				err = cmp.Or(err, ctx.Err())
				if !yield(rolled, p.checked.InRow(i, err)) || err != nil {
					return
				}
			}
		}
	}
}

func newDice(seed uint64) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	return rand.New(rand.NewChaCha8(key))
}
