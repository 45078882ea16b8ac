package web

import (
	"context"
	"errors"
	"io"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/syntax"
	"example.com/fluke/internal/report/story"
)

const (
	maxTrialRows  = 12 // of a `for`
	maxTrialDepth = 4  // past which lines are indented no further
)

// A trialView is a program rolled once, laid out for its template.
type trialView struct {
	Rows  []trialRow
	Cut   bool // there are more rows
	Fault *fault
}

type trialRow struct {
	Title string
	Lines []story.Line
}

// writeTrial shows the dice that led up to a fault as well as the fault.
func writeTrial(ctx context.Context, w io.Writer, program *lab.Program, text string, o lab.Options) error {
	var view trialView
	for trial, err := range program.Roll(ctx, o) {
		if view.Cut = len(view.Rows) == maxTrialRows; view.Cut {
			break
		}
		if wrong, ok := errors.AsType[*syntax.Error](err); ok {
			view.Fault = newFault(wrong, text)
		} else if err != nil {
			return err
		}
		lines := story.Tell(trial, false)
		for i := range lines {
			lines[i].Depth = min(lines[i].Depth, maxTrialDepth)
		}
		view.Rows = append(view.Rows, trialRow{trial.Row.String(), lines})
	}
	return templates().ExecuteTemplate(w, "trial", view)
}
