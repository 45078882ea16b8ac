package lab

import (
	"context"
	"errors"
	"slices"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
)

// A run is one call of Odds or Simulate. Its results are nil until they are found.
type run struct {
	*Program
	Options
	rows    *rows
	answers *answer.Answers
	kept    int64 // bytes of results, roughly
}

// About what a result takes, each of its outcomes, and a category besides its entries.
const resultBytes, outcomeBytes, categoryBytes = 1024, 16, 64

func (p *Program) start(o Options) (*run, error) {
	o = o.withDefaults()
	questions := len(p.checked.Row(0).Questions())
	kept := int64(p.checked.Rows()) * int64(questions) * resultBytes
	if kept > o.Bytes {
		return nil, ErrTooBig
	}
	return &run{Program: p, Options: o, rows: newRows(p, o), kept: kept, answers: &answer.Answers{
		Results:   make([]*answer.Result, p.checked.Rows()*questions),
		Questions: questions,
		Readings:  p.Readings(),
		For:       p.Axes(),
		Game:      len(p.checked.Row(0).Loops) > 0 || p.HasChoices(),
		Seed:      o.Seed,
	}}, nil
}

// row returns the part of some results that is row i.
func (r *run) row(results []*answer.Result, i int) []*answer.Result {
	return results[i*r.answers.Questions:][:r.answers.Questions]
}

// unanswered returns the rows that lack a result.
func (r *run) unanswered() []int {
	var rows []int
	for i := range r.checked.Rows() {
		if slices.Contains(r.row(r.answers.Results, i), nil) {
			rows = append(rows, i)
		}
	}
	return rows
}

// finish returns the answers or, if ctx stopped the run, the rows before the first that has a gap.
func (r *run) finish(ctx context.Context, err error) (*answer.Answers, error) {
	a := r.answers
	if gaps := r.unanswered(); len(gaps) > 0 {
		a.Results = a.Results[:gaps[0]*a.Questions]
	}
	a.Plays = r.rows.plays(len(a.Results) / a.Questions)
	if err == nil {
		return a, nil
	}
	if len(a.Results) == 0 || !errors.Is(err, ctx.Err()) {
		return nil, err
	}
	a.Partial = true
	return a, err
}

// keep counts a result's outcomes against the limit on memory.
func (r *run) keep(result *answer.Result) error {
	r.kept += outcomeBytes * int64(len(result.Values))
	for _, category := range result.Categories {
		r.kept += categoryBytes + 8*int64(len(category))
	}
	if r.kept > r.Bytes {
		return ErrTooBig
	}
	return nil
}

func newResult(row answer.Row, ask *plan.Ask, method answer.Method) *answer.Result {
	result := &answer.Result{Label: ask.Label, Row: row, Form: answer.FormOf(ask), Method: method, Goal: ask.Goal != plan.NoGoal, Width: 1}
	result.OwnGiven = ask.Only != nil
	if !result.Form.Categorical() {
		result.Possible = ask.Value.About().Value
	}
	if result.Form == answer.Distribution {
		result.Kind = ask.Kinds[0]
	}
	return result
}
