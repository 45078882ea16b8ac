package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"runtime"
	"time"
)

// How many workers there may be, and for how long.
const (
	maxQuick = 2
	maxSlow  = 2

	// Both are far more than an everyday question needs.
	quickTime  = 200 * time.Millisecond
	quickBytes = 32 << 20

	maxQueueTime = 3 * time.Second
)

// Lanes runs workers. Each starts in the quick lane, which leaves a core free
// for the games and gives way to them. One that is still at work after a moment,
// or has grown large, must move to the slow lane, where it has the lowest priority,
// or end. So a hard question holds the easy ones up for that moment and no longer,
// and only the slow lane needs much memory.
type Lanes struct {
	command              []string // starts a worker
	quick, slow          semaphore
	quickTime, queueTime time.Duration
	quickBytes           uint64
}

// NewLanes takes a command line that calls [Work] in a new process.
func NewLanes(command []string) Lanes {
	quick := min(max(runtime.GOMAXPROCS(0)-1, 1), maxQuick)
	return Lanes{command, make(semaphore, quick), make(semaphore, maxSlow), quickTime, maxQueueTime, quickBytes}
}

// Run is a [Func]. It returns once its worker has gone, which is at once when ctx ends.
func (l Lanes) Run(ctx context.Context, t Task, w io.Writer) error {
	lane := l.quick
	select {
	case lane <- struct{}{}:
		defer func() { lane.release() }()
	case <-time.After(l.queueTime):
		return ErrBusy
	case <-ctx.Done():
		return context.Cause(ctx)
	}

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	in, out, worker, err := start(ctx, l.command)
	if err != nil {
		return err
	}
	defer func() {
		stop(nil)
		_ = worker.Wait() // it has replied or failed to, so how it ended adds nothing
	}()

	quick, outgrow := context.WithTimeout(context.Background(), l.quickTime)
	defer outgrow()
	replied := make(chan error, 1)
	go func() {
		_ = json.NewEncoder(in).Encode(order{Task: t, QuickBytes: l.quickBytes}) // a worker that missed it sends no reply
		replied <- receive(json.NewDecoder(out), w, outgrow)
	}()
	for slowing := quick.Done(); ; {
		select {
		case err := <-replied:
			if err != nil {
				return cmp.Or(context.Cause(ctx), err)
			}
			return nil
		case <-slowing:
			slowing = nil
			if !l.slow.tryAcquire() {
				stop(ErrBusy)
				continue
			}
			setPriority(worker.Process.Pid, lowest)
			lane.release()
			lane = l.slow
		}
	}
}

// receive copies a worker's answer to w.
func receive(replies *json.Decoder, w io.Writer, grown func()) error {
	for {
		var m message
		switch err := replies.Decode(&m); {
		case err != nil:
			return ErrCrashed
		case m.Refusal != "":
			return m.Refusal
		case m.Done:
			return nil
		case m.Grown:
			grown()
		default:
			if _, err := w.Write(m.Chunk); err != nil {
				return err
			}
		}
	}
}

// A semaphore has room for so many, and serves them in the order that they came.
type semaphore chan struct{}

func (s semaphore) tryAcquire() bool {
	select {
	case s <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s semaphore) release() { <-s }
