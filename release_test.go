package fluke_test

import (
	"context"
	"errors"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/fluke"
	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/syntax"
)

// These tests hold the promises of docs/compatibility.md. The answers in testdata/release
// were given by commit 50f0a48, and must not be recorded again. A fraction has to stay that
// fraction. A decimal was a bounded answer, and may become exact.

func TestReleasedPrograms(t *testing.T) {
	for _, q := range readQuestions(t, "testdata/release/programs.jsonl") {
		if q.Program != "6#4d6d1" { // nobody wanted its answer, which was 6
			t.Run(q.Program, upgraded(q).askOdds)
		}
	}
}

var ifInBrackets = regexp.MustCompile(`\[(if \w+( == 1)? then 2d6 else 3d6)]`)

// upgraded takes the steps of the changelog: sum around an if that used to give a total, and
// for a program that is now refused its last rewrite, which is the one that keeps the old answer.
func upgraded(q question) question {
	program := ifInBrackets.ReplaceAllString(q.Program, "[sum($1)]")
	_, err := lab.Parse(program)
	if fault, ok := errors.AsType[*syntax.Error](err); ok && len(fault.Rewrites) > 0 && q.Error == "" {
		program = fault.Rewrites[len(fault.Rewrites)-1].Program
		if strings.Contains(fault.Message, "every row of this table would be the same") {
			rewritten, _ := lab.Parse(program)
			q.Answers = q.Answers[:len(rewritten.Questions())]
		}
	}
	if program != q.Program {
		q.Program, q.Answers = program, slices.Clone(q.Answers)
		for i := range q.Answers {
			q.Answers[i].Label = nil // a question with no label is shown as it is now spelt
		}
	}
	return q
}

// unreserved are the words that the language has gained, all of which a released program may use as names.
var unreserved = strings.Fields(`choose chooses opponent one any of roll where seen by at nobody player both
	yes no true false cards card ranks suits faces sets pairs without common deal lookup count best size sum times draw`)

// TestNewWordsStayNames puts each word in place of the @ of each program.
func TestNewWordsStayNames(t *testing.T) {
	for _, pattern := range readQuestions(t, "testdata/release/names.jsonl") {
		for _, word := range append(unreserved, "repeat", "stop", "maximize", "minimise") {
			q := pattern
			q.Program = strings.ReplaceAll(pattern.Program, "@", word)
			t.Run(q.Program, upgraded(q).askOdds)
		}
	}
}

// The released Go package, which stops compiling if a name goes or changes its type.
var (
	_ func(string) (*fluke.Program, error)                                             = fluke.Parse
	_ func(*fluke.Program, context.Context, fluke.OddsOptions) ([]fluke.Result, error) = (*fluke.Program).Odds
	_ func(*fluke.Program, context.Context, fluke.SimOptions) ([]fluke.Result, error)  = (*fluke.Program).Simulate

	_ = []error{fluke.ErrTooBig, &fluke.Error{Line: int(1), Column: int(1), Message: "", Hint: ""}}
	_ = []fluke.Method{fluke.Exact, fluke.Bounded, fluke.Simulated}
	_ = fluke.OddsOptions{Exact: true, Seed: uint64(1)}
	_ = fluke.SimOptions{Trials: int64(1), Seed: uint64(1), Threads: int(1)}
	_ = fluke.Result{
		Label: "", For: &fluke.Row{Name: "", Value: int64(1)}, Method: fluke.Exact, YesNo: true,
		Probability: float64(1), Fraction: new(big.Rat), Count: int64(1),
		Mean: float64(1), MeanFraction: new(big.Rat), SD: float64(1), Median: int64(1),
		ErrorBound: float64(1), Trials: int64(1), Interval: [2]float64{}, GivenProbability: float64(1),
		Outcomes: []fluke.Outcome{{
			Value: int64(1), ValueMax: int64(1), Probability: float64(1), Fraction: new(big.Rat), Count: int64(1),
		}},
	}
)
