package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
)

// A Hire starts a resident: a worker that stays until ctx ends, and so can remember
// what one task worked out for the next. It takes one task at a time. If a task is
// cancelled, or fails other than by a [Refusal], the resident is of no more use.
type Hire func(ctx context.Context) (Func, error)

// Processes returns a [Hire] whose residents are processes. The command line calls [Work].
func Processes(command []string) Hire {
	return func(ctx context.Context) (Func, error) {
		ctx, stop := context.WithCancel(ctx)
		in, out, worker, err := start(ctx, command)
		if err != nil {
			stop()
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = worker.Wait() }) // it is killed, so how it ended adds nothing
		orders, replies := json.NewEncoder(in), json.NewDecoder(out)
		return func(ctx context.Context, t Task, w io.Writer) error {
			defer context.AfterFunc(ctx, stop)()
			_ = orders.Encode(order{Task: t, QuickBytes: HardBytes, Stay: true}) // a worker that missed it sends no reply
			if err := receive(replies, w, func() {}); err != nil {
				return cmp.Or(context.Cause(ctx), err)
			}
			return nil
		}, nil
	}
}

// start runs a worker, behind the games, until ctx ends.
func start(ctx context.Context, command []string) (io.Writer, io.Reader, *exec.Cmd, error) {
	worker := exec.CommandContext(ctx, command[0], command[1:]...)
	setApart(worker)
	in, inErr := worker.StdinPipe()
	out, outErr := worker.StdoutPipe()
	if err := errors.Join(inErr, outErr, worker.Start()); err != nil {
		return nil, nil, nil, cmp.Or(context.Cause(ctx), fmt.Errorf("the lab could not start work; try restarting fluke serve: %w", err))
	}
	setPriority(worker.Process.Pid, belowGames)
	return in, out, worker, nil
}
