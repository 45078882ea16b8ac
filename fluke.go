// Package fluke answers questions about dice, exactly or by simulation.
//
// A question is a program in the language of the fluke command, which
// docs/language.md describes. [Parse] reads one, and [Program.Odds] and
// [Program.Simulate] answer it.
package fluke

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/syntax"
)

// A Program describes one trial and asks questions about it.
// It never changes, so goroutines may share it.
type Program struct{ parsed *lab.Program }

// Parse reads and checks a program, which may be the bytes of a file in UTF-8
// or, after a byte-order mark, UTF-16. A fault of the program is an [*Error].
func Parse(src string) (*Program, error) { return ParseContext(context.Background(), src) }

// ParseContext is like [Parse], but returns ctx.Err() if ctx ends first.
// Checking a long program with many rows can take seconds.
func ParseContext(ctx context.Context, src string) (*Program, error) {
	parsed, err := lab.ParseContext(ctx, src)
	if err != nil {
		return nil, publish(err)
	}
	return &Program{parsed}, nil
}

// Readings say in words how the program's dice were read, as in "4d6kh3: roll four d6, keep the highest three".
func (p *Program) Readings() []string { return slices.Clone(p.parsed.Readings()) }

// OddsOptions adjust [Program.Odds]. The zero value is ready to use.
type OddsOptions struct {
	// Exact forbids simulation, however long the work takes. It can still end with the
	// context, with [ErrTooBig], or with an error if the givens keep too few trials to work out.
	Exact bool

	// Seed is for any question that has to be simulated.
	Seed uint64
}

// Odds returns a result for each question and each row of a `for`, rows
// outermost. Results are [Exact], or [Bounded] for some endless rolls and large games. A question
// that would take more than a few seconds is [Simulated] instead. Best play never is:
// a game that is too large gives [ErrTooManySituations].
//
// A fault that some trial can reach, such as a division by zero, is an [*Error].
// If ctx ends first, the error is ctx.Err().
func (p *Program) Odds(ctx context.Context, o OddsOptions) ([]Result, error) {
	answers, err := p.parsed.Odds(ctx, lab.Options{Exact: o.Exact, Seed: o.Seed})
	if err != nil {
		return nil, publish(err)
	}
	return newResults(ctx, answers)
}

// Strategy works out the best play and answers no question. It returns each choice that can
// come up, for each row of a `for`, and none for a program without choices. Errors are as for [Program.Odds].
func (p *Program) Strategy(ctx context.Context, o OddsOptions) ([]Choice, error) {
	plays, err := p.parsed.Plays(ctx, lab.Options{Exact: o.Exact})
	if err != nil {
		return nil, publish(err)
	}
	var choices []Choice
	for _, play := range plays {
		choices = append(choices, newChoices(play)...)
	}
	return choices, nil
}

// SimOptions adjust [Program.Simulate]. The zero value is ready to use.
type SimOptions struct {
	// Trials is how many to start for each row, up to 1e15. 0 means a million.
	Trials int64

	// Seed decides the rolls, and 0 is a seed like any other. Within a release, a
	// seed gives the same results on any processor and any number of threads.
	Seed uint64

	// Threads is how many goroutines may roll. 0 means one for each core.
	Threads int

	// ExactPlay lifts the limit on the work of finding best play, which the trials then follow.
	ExactPlay bool
}

// Simulate returns a [Simulated] result for each question and each row of a
// `for`, rows outermost.
//
// A fault that some trial meets is an [*Error]. If ctx ends first, the error is ctx.Err().
func (p *Program) Simulate(ctx context.Context, o SimOptions) ([]Result, error) {
	if o.Trials < 0 || o.Trials > lab.MaxTrials {
		return nil, fmt.Errorf("fluke: Trials is %d, but must be from 0 to 1e15", o.Trials)
	}
	if o.Threads < 0 {
		return nil, fmt.Errorf("fluke: Threads is %d, but cannot be negative", o.Threads)
	}
	answers, err := p.parsed.Simulate(ctx, lab.Options{Trials: uint64(o.Trials), Seed: o.Seed, Threads: o.Threads, Exact: o.ExactPlay})
	if err != nil {
		return nil, publish(err)
	}
	return newResults(ctx, answers)
}

// ErrTooBig says that an answer needs more than 2 GiB of memory.
var ErrTooBig = errors.New("fluke: the answer needs more than 2 GiB of memory")

// ErrTooManySituations says that best play is too large to work out. The error that
// wraps it says which names take the most values, and how to cap one.
var ErrTooManySituations = errors.New("fluke: too many situations")

// An Error is a fault of a program.
type Error struct {
	Line, Column int // of the cause, counted from 1; a column is a character
	Message      string
	Hint         string // what to type instead; may be empty
	Rewrite      string // the whole program with the hint applied, if there is just one fix
	Fixes        []Fix  // one for each thing that the program may mean
}

// A Fix is a checked program that says one thing which a refused one may mean.
type Fix struct {
	Meaning string // a sentence that tells it from the other fixes; may be empty
	Program string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

func newError(fault *syntax.Error) *Error {
	line, column := fault.Position()
	e := &Error{Line: line, Column: column, Message: fault.Message, Hint: fault.Hint}
	for _, rewrite := range fault.Rewrites {
		e.Fixes = append(e.Fixes, Fix{Meaning: rewrite.Meaning, Program: rewrite.Program})
	}
	if len(e.Fixes) == 1 {
		e.Rewrite = e.Fixes[0].Program
	}
	return e
}

// publish turns an error of the lab into its public form.
func publish(err error) error {
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return newError(fault)
	}
	if tooMany, ok := errors.AsType[*lab.TooManyError](err); ok {
		return fmt.Errorf("%w: %s. %s", ErrTooManySituations, tooMany.Message, tooMany.Hint)
	}
	if errors.Is(err, lab.ErrTooBig) {
		return ErrTooBig
	}
	return err
}
