// Package worker runs the lab's tasks apart from the pages, within limits on
// time and memory. It knows nothing of what a task's answer holds.
//
// A [Solver] shares each task among those who ask for it, and hands it to a
// [Func]. On a server that is [Lanes.Run], which starts a process that calls [Work].
// A game needs a worker that outlasts a task, which a [Hire] gives.
package worker

import (
	"context"
	"errors"
	"io"
)

// A Task is all that decides an answer.
type Task struct {
	Program  string
	Seed     uint64
	Format   string
	Chart    string
	All      bool   // the answer lists every value
	Row      int    // of a game
	Record   string // of a game
	Download bool   // the answer may be of any length, and has more time
}

// A Func writes the answer to a task, and returns at once when ctx ends.
type Func func(ctx context.Context, t Task, w io.Writer) error

// A Refusal says why a task has no answer, in words for the visitor.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The refusals of a task that passes a limit.
const (
	ErrTooBig  Refusal = "this question or its answer is too big for the page; make it smaller, or use fluke odds on a terminal"
	ErrTooLong Refusal = "this question takes too long for the page; fluke odds, on a terminal, has no time limit"
)

var (
	// ErrBusy means that the task is worth asking again.
	ErrBusy = errors.New("the lab is busy with other questions and has no room for this one; try again in a moment")
	// ErrCrashed means that a worker ended without a word.
	ErrCrashed = errors.New("the lab failed on this question; fluke odds, on a terminal, may say why")
)
