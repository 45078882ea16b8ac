package sim

import (
	"context"
	"errors"

	"github.com/dustin/go-humanize"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/column"
	"example.com/fluke/internal/lab/sim/tally"
)

// Options say how much to simulate.
type Options struct {
	Trials  uint64
	Seed    uint64
	Threads int // 0 means all cores, which is also the most

	// Progress, unless nil, hears how many trials are done. Each worker calls it
	// every few milliseconds, or after each trial if those take longer.
	Progress func(done uint64)
}

// A Result is what a run counted.
type Result struct {
	Trials  uint64  // started and finished
	Tallies []Tally // one for each question
}

// A Tally is the answers to one question.
type Tally struct {
	Trials   uint64    // those that the givens above the question kept
	Outcomes []Outcome // ascending, and none with a count of 0
	Width    int64     // 1, unless the outcomes had to be binned
	Mean, SD float64   // of the values before binning; SD is the sample's

	// Tuples are the outcomes of a combination or a hand, which has no Mean or SD. An outcome's
	// Value is an index into them. They ascend, and a hand's entries come highest first.
	Tuples [][]int64
}

// An Outcome is how many trials gave a value from Value to Value+Width-1.
type Outcome = tally.Outcome

// Run rolls o.Trials trials of p. If ctx ends first, it returns the counts so far with ctx.Err().
// A fault met while rolling, or a given that keeps no trial, is a *syntax.Error.
func Run(ctx context.Context, p *plan.Plan, o Options) (Result, error) {
	probed, givens := withProbes(p)
	questions, done, err := count(ctx, probed, o)
	if err != nil {
		return Result{}, err
	}

	result := Result{Trials: done}
	for i, q := range questions {
		t, err := q.tally()
		switch given := givens[i]; {
		case err != nil:
			return Result{}, err
		case given == nil:
			result.Tallies = append(result.Tallies, t)
		case t.Trials == 0 && done == o.Trials && done > 0:
			return Result{}, given.Span.
				Errorf("no trial of %s met this condition, so none is left to count", humanize.Comma(int64(done))).
				WithHint("If it is only rare, try fluke odds --exact, or fluke sim with more --trials.")
		}
	}
	if done < o.Trials {
		return result, ctx.Err()
	}
	return result, nil
}

// count rolls in columns if it can. Should some trial outgrow them, the plain evaluator starts afresh.
func count(ctx context.Context, p *plan.Plan, o Options) (questions []question, done uint64, err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for _, program := range []*column.Program{column.Compile(ctx, p, o.Trials), nil} {
		questions = newQuestions(p, o.Trials, stop)
		if done, err = newJob(ctx, p, program, questions, o).run(ctx); !errors.Is(err, column.ErrUnsuited) {
			break
		}
	}
	return questions, done, err
}

// withProbes adds a question below each given, whose number of trials is what that given kept.
// It returns the givens by their probes' places among the questions.
func withProbes(p *plan.Plan) (*plan.Plan, map[int]*plan.Given) {
	probed, givens, questions := new(*p), map[int]*plan.Given{}, 0
	probed.Steps = nil
	for _, step := range p.Steps {
		probed.Steps = append(probed.Steps, step)
		if _, asks := step.(*plan.Ask); asks {
			questions++
		} else if given, ok := step.(*plan.Given); ok {
			probed.Steps = append(probed.Steps, &plan.Ask{Value: plan.NewConst(given.Span, 1), Kinds: []plan.Kind{plan.Numeric}})
			givens[questions] = given
			questions++
		}
	}
	return probed, givens
}
