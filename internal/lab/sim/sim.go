// Package sim answers a plan's questions by rolling every die of many trials. Nothing is sampled from a worked-out
// distribution, so it is an independent check on package exact.
//
// Trials are dealt out in blocks. A block's dice depend only on the seed and the block's number, and counts can be
// added in any order, so neither the number of threads nor the processor changes an answer.
//
// # Columns
//
// Package column compiles a plan to steps over columns of up to 4,096 trials, in the narrowest integers that the ranges allow.
// For `4d6kh3 >= 15`, four columns of bytes are rolled, a sorting network orders them, three are added, and one comparison
// gives the column that is counted. Package graph runs the steps on the vector code of package kernel, and tally counts.
//
//	if, and, or, given               Both sides are worked out. Faults and answers count only in the live trials.
//	A function of one small number   A table in registers, where that is cheaper than the arithmetic
//	Rolled counts, !, filters        A column for the most dice there can be, each marked present or absent
//	Lists and decks                  A column for each face, which holds its copies
//	draw, deal                       A die picks a place among the entries left.
//	rr, !!                           Whole columns while many trials need another roll, then trial by trial
//	Arithmetic that could overflow   Checked, trial by trial, in 64 bits
//
// A loop's body is compiled once, and runs on strips of trials that fit the first-level cache. A trial that has finished goes on
// through the passes, unchanged. When such trials have wasted as much time as dropping them would take, those still running join
// a queue, which is cut into full strips again. So the longest game does not set the pace. A `roll … until` keeps only what is
// read from its rolls: running values, or a bit or a byte for each face.
//
// # The plain evaluator
//
// These run on package roll instead, also on all cores: programs with choices; faces beyond 2^40, tens of thousands of dice, and
// rolled sides that have a suffix or may pass 32,767; a sort of a few thousand entries, or a draw of a few hundred; a loop whose pools
// pass 64 faces and 200 entries, or that reads the order of a pool from an earlier pass; and runs too short to repay compiling.
// If a rare trial outgrows the columns, the whole run starts again there.
//
// # Dice
//
// The generator is Chris Doty-Humphrey's SFC64, run eight times side by side. By Lemire's multiplication method,
// a 16-bit word gives one, two or four dice. The few words that would favour a face are drawn again, so there is no bias.
//
// # Tests
//
// Columns are held against the plain evaluator exactly, on every roll of a few dice, and by chi-squared tests on generated programs.
// Each kernel is held against its portable twin, and testdata/golden.txt pins the counts for one seed.
//
//	go generate ./internal/lab/sim/kernel                # after changing kernel/gen, which writes both sets of assembly
//	go test ./internal/lab/sim -run Pinned -update       # after changing which trial gets which dice
//	go test ./internal/lab/sim -run '^$' -fuzz Columns   # columns against the plain evaluator
//	go test ./internal/lab/sim{,/column} -programs 5000  # more generated programs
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

// Limits on the outcomes that are told apart. Past them, neighbouring values share a bin.
const (
	questionOutcomes = 1 << 21
	runOutcomes      = 1 << 22 // shared by the questions that could pass fewOutcomes
	fewOutcomes      = 1 << 10
)

// tupleWords is the room that all questions about combinations and hands share: 64 MiB.
const tupleWords = 1 << 23

// A question gathers the answers to an Ask, as values or else as tuples.
type question struct {
	ask    *plan.Ask
	values *tally.Histogram
	tuples *tally.Tuples
}

// newQuestions shares out the memory for counting. It calls onFull if tuples run out of theirs.
func newQuestions(p *plan.Plan, trials uint64, onFull func()) []question {
	asks := p.Questions()
	wide, tuples := 0, 0
	for _, ask := range asks {
		if ask.Value == nil {
			tuples++
		} else if isWide(ask) {
			wide++
		}
	}
	questions := make([]question, len(asks))
	for i, ask := range asks {
		questions[i].ask = ask
		if ask.Value == nil {
			questions[i].tuples = tally.NewTuples(tupleWords/tuples, onFull)
			continue
		}
		limit := min(runOutcomes/max(wide, 1), questionOutcomes)
		if !isWide(ask) {
			limit = max(limit, fewOutcomes, len(p.Words))
		}
		questions[i].values = tally.NewHistogram(ask.Value.About().Value, trials, limit)
	}
	return questions
}

// isWide reports whether a question's values may have to share bins. Words never do.
func isWide(ask *plan.Ask) bool {
	return ask.Value.About().Value.Wider(fewOutcomes) && (len(ask.Kinds) == 0 || ask.Kinds[0] != plan.Word)
}

func newCounters(questions []question) tally.Counters {
	counters := tally.Counters{
		Values: make([]*tally.Counter, len(questions)),
		Tuples: make([]*tally.TupleCounter, len(questions)),
	}
	for i, q := range questions {
		if q.values != nil {
			counters.Values[i] = q.values.NewCounter()
		} else {
			counters.Tuples[i] = q.tuples.NewCounter()
		}
	}
	return counters
}

// tally returns what was counted. It may be called only once, after the counters are closed.
func (q question) tally() (Tally, error) {
	t := Tally{Width: 1}
	switch {
	case q.values != nil:
		t.Trials, t.Mean, t.SD = q.values.Moments()
		t.Outcomes, t.Width = q.values.Outcomes()
	case q.tuples.Full():
		return t, q.ask.Span.Errorf("this question has too many different outcomes to list").
			WithHint("Ask about fewer things at once, or about one number, such as a total.")
	default:
		t.Tuples, t.Outcomes = q.tuples.Outcomes()
		for _, o := range t.Outcomes {
			t.Trials += o.Count
		}
	}
	return t, nil
}
