package web

import (
	"context"
	"errors"
	"fmt"
	"io"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/syntax"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/chart"
	"example.com/fluke/internal/report/export"
	"example.com/fluke/internal/web/worker"
)

// Limits on one question. The work is counted, not timed, so that a link gives
// the same numbers on a busy server as on an idle one.
const (
	labSteps = 1_000_000_000
	labRolls = 100_000_000
	labBytes = 64 << 20 // past which the question is simulated

	labPlayBytes = 96 << 20 // for best play, which cannot be
)

// A format is what a task asks for.
type format string

const (
	asAnswer   format = "answer"
	asTrial    format = "trial"
	asStrategy format = "strategy"
	asSVG      format = "svg"
	asCSV      format = "csv"
)

// Work is the life of a process that [Serve] starts, to answer one lab question or to coach one game.
func Work(in io.Reader, out io.Writer) error { return worker.Work(in, out, new(Performer).Perform) }

// Perform is the [worker.Func] that does the lab's work.
// A fault of the program is a refusal for a download, and an answer for the page.
func Perform(ctx context.Context, t worker.Task, w io.Writer) error {
	err := perform(ctx, t, w)
	wrong, isFault := errors.AsType[*syntax.Error](err)
	tooMany, isTooMany := errors.AsType[*lab.TooManyError](err)
	switch {
	case isFault && t.Download:
		return worker.Refusal(wrong.Error())
	case isFault:
		return templates().ExecuteTemplate(w, "error", newFault(wrong, t.Program))
	case isTooMany:
		return worker.Refusal(tooMany.Message + "\n" + tooMany.Hint + "\nOn a terminal, fluke odds has room for more than this page.")
	case errors.Is(err, lab.ErrTooBig):
		return worker.ErrTooBig
	}
	return err
}

func perform(ctx context.Context, t worker.Task, w io.Writer) error {
	program, err := lab.ParseContext(ctx, t.Program)
	if err != nil {
		return err
	}
	options := lab.Options{Seed: t.Seed, Threads: 1, Steps: labSteps, Rolls: labRolls, Bytes: labBytes, PlayBytes: labPlayBytes}
	withOdds := func(write func(*answer.Answers) error) error {
		answers, err := program.Odds(ctx, options)
		if err != nil {
			return err
		}
		return write(answers)
	}
	switch format(t.Format) {
	case asAnswer:
		return withOdds(func(a *answer.Answers) error {
			return writeAnswers(w, link{Program: t.Program, Seed: t.Seed, All: t.All}, a)
		})
	case asSVG:
		return withOdds(func(a *answer.Answers) error {
			return chart.SVG(w, a, chart.Options{Mode: report.Mode(t.Chart)})
		})
	case asCSV:
		return withOdds(func(a *answer.Answers) error { return export.CSV(w, a) })
	case asTrial:
		return writeTrial(ctx, w, program, t.Program, options)
	case asStrategy:
		if !program.HasChoices() {
			return worker.Refusal("this program has no choice, and so no strategy")
		}
		plays, err := program.Plays(ctx, options)
		if err != nil {
			return err
		}
		return export.StrategyCSV(w, plays)
	}
	panic(fmt.Sprintf("unknown format %q", t.Format))
}
