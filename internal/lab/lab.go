// Package lab takes a program of the question language and gives its answers.
// For each row of a `for` it works out best play, if there are choices, then chooses
// between the exact engine and the simulator, and puts what they find in one form.
package lab

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/check"
	"example.com/fluke/internal/lab/mend"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best"
)

// Numbers of trials.
const (
	DefaultTrials = 1_000_000
	MaxTrials     = 1_000_000_000_000_000
)

// ErrTooBig ends a run whose exact work or whose answers pass the limit on memory.
var ErrTooBig = errors.New("the answer needs more memory than the limit")

// A TooManyError ends a run whose best play has too many situations to work out.
type TooManyError = best.TooManyError

// A Program has been read and checked. It never changes, so goroutines may share it.
type Program struct{ checked *plan.Program }

// Parse reads a program from the bytes of a file. A fault of the program is a *syntax.Error.
func Parse(src string) (*Program, error) { return ParseContext(context.Background(), src) }

// ParseContext is Parse, but stops when ctx ends: checking every row of a long program takes seconds.
func ParseContext(ctx context.Context, src string) (*Program, error) {
	checked, err := mend.Check(ctx, src)
	if err != nil {
		return nil, err
	}
	return &Program{checked}, nil
}

// Checked returns a program that has been checked already. Tests use it for texts that nobody would mean.
func Checked(program *plan.Program) *Program { return &Program{program} }

// Readings say in words how each suffixed dice term was read.
func (p *Program) Readings() []string { return p.checked.Readings }

// HasChoices reports whether the program asks for best play.
func (p *Program) HasChoices() bool { return p.checked.Row(0).Goal() != nil }

// Functions returns the language's built-in functions.
func Functions() []check.Function { return check.Functions() }

// A Question says how one of a program's questions is answered.
type Question struct {
	Label string
	Form  answer.Form
	Parts []string // the text of each part of a combination
}

// Questions returns the questions in order.
func (p *Program) Questions() []Question {
	var questions []Question
	for _, ask := range p.checked.Row(0).Questions() {
		questions = append(questions, Question{ask.Label, answer.FormOf(ask), answer.NewSpelling(p.checked.Row(0), ask).Parts})
	}
	return questions
}

// Axes returns each `for`, the outermost first.
func (p *Program) Axes() []answer.Axis {
	var axes []answer.Axis
	for _, axis := range p.checked.Axes {
		items := make([]answer.Item, len(axis.Values))
		for i, v := range axis.Values {
			items[i] = p.item(axis, v)
		}
		axes = append(axes, answer.Axis{Name: axis.Name, Values: items})
	}
	return axes
}

func (p *Program) item(axis plan.Axis, n int64) answer.Item {
	return answer.Item{Kind: axis.Kind, N: n, Text: axis.Show(p.checked.Words, n)}
}

func (p *Program) settings(row int) answer.Row {
	var settings answer.Row
	for i, v := range p.checked.At(row) {
		axis := p.checked.Axes[i]
		settings = append(settings, answer.Setting{Name: axis.Name, Item: p.item(axis, v)})
	}
	return settings
}

// Options say how to run a program. Each field's zero value is the usual choice.
// A deadline belongs in the context.
type Options struct {
	Trials  uint64 // for each row; for Odds, the most that it may fall back on
	Seed    uint64
	Threads int

	Exact   bool // best play has no limit on steps, and Odds never simulates
	Compare bool // Simulate holds each result against the exact one

	Steps int64 // of exact work, before it is given up
	Rolls int64 // the work that Odds may spend on simulating, in rolls of a die
	Bytes int64 // of memory

	// Best play is never simulated, so it may be allowed more than Steps and Bytes.
	PlaySteps, PlayBytes int64

	// Progress is called many times a second by every engine, from any
	// goroutine. Work waits while it runs.
	Progress func(Progress)
}

// NoLimit is the PlaySteps that lets best play go on while memory allows.
const NoLimit = -1

func (o Options) withDefaults() Options {
	o.Trials = cmp.Or(o.Trials, DefaultTrials)
	o.Steps = cmp.Or(o.Steps, budget.DefaultSteps)
	o.Rolls = cmp.Or(o.Rolls, defaultRolls)
	o.Bytes = cmp.Or(o.Bytes, budget.DefaultBytes)
	if o.Progress == nil {
		o.Progress = func(Progress) {}
	}
	return o
}

// Progress is how far one engine has come.
type Progress struct {
	Steps      int64   // of exact work; 0 while simulating
	Situations int64   // found so far, while working out best play
	Share      float64 // of the trials that are done; 0 during exact work, whose end is not known
}

// Odds answers exactly, or within a bound, and simulates the questions for
// which that would take too long.
//
// A fault of the program is a *syntax.Error. Best play is never simulated, so one that
// is too large is a *TooManyError. If ctx ends first, Odds returns
// its error with the rows that are done, marked as partial, or nil if none is.
func (p *Program) Odds(ctx context.Context, o Options) (*answer.Answers, error) {
	r, err := p.start(o)
	if err != nil {
		return nil, err
	}
	r.answers.Fallback = true
	err = r.solve(ctx, r.answers.Results)
	if rows := r.unanswered(); err == nil && len(rows) > 0 {
		err = r.fallBack(ctx, rows)
	}
	return r.finish(ctx, err)
}

// Simulate answers by rolling. Each row starts from the same seed. Errors and
// partial answers are as for Odds, and include the counts of an unfinished row.
func (p *Program) Simulate(ctx context.Context, o Options) (*answer.Answers, error) {
	r, err := p.start(o)
	if err != nil {
		return nil, err
	}
	var truths []*answer.Result
	if o.Compare {
		truths = make([]*answer.Result, len(r.answers.Results))
		if err := r.solve(ctx, truths); err != nil {
			return nil, err
		}
	}
	answers, err := r.finish(ctx, r.simulate(ctx, r.unanswered(), r.Trials))
	if answers != nil && o.Compare {
		answers.Compared = true
		for i, seen := range answers.Results {
			if truths[i] != nil {
				seen.Check = answer.Compare(seen, truths[i], len(answers.Results))
			}
		}
	}
	return answers, err
}

// Plays works out the best play for each row, and answers no question. Errors are as for Odds.
func (p *Program) Plays(ctx context.Context, o Options) ([]answer.Play, error) {
	rows := newRows(p, o)
	for i := range p.checked.Rows() {
		if _, err := rows.plan(ctx, i); err != nil {
			return nil, err
		}
	}
	return rows.plays(p.checked.Rows()), nil
}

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
