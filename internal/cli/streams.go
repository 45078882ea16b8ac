package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/term"
)

// isTerminal reports whether one of a command's streams is a terminal.
func isTerminal(stream any) bool {
	file, ok := stream.(interface{ Fd() uintptr })
	return ok && term.IsTerminal(int(file.Fd()))
}

// An input is a file whose reads end when ctx does.
type input struct {
	*os.File
	ctx context.Context
	lag time.Duration // how long the end of input waits for ctx to end too
}

func (in input) Read(p []byte) (int, error) {
	if err := in.ctx.Err(); err != nil {
		return 0, err
	}
	// An abandoned read may still finish, so it needs a buffer of its own.
	var (
		buf  = make([]byte, len(p))
		n    int
		done = make(chan error, 1)
	)
	go func() {
		var err error
		n, err = in.File.Read(buf)
		done <- err
	}()
	select {
	case err := <-done:
		if err != nil && in.lag > 0 {
			select {
			case <-time.After(in.lag):
			case <-in.ctx.Done():
				return 0, in.ctx.Err()
			}
		}
		return copy(p, buf[:n]), err
	case <-in.ctx.Done():
		return 0, in.ctx.Err()
	}
}

// An output is a file that remembers its first failed write.
type output struct {
	*os.File
	err    error
	failed func()
}

func (out *output) Write(p []byte) (int, error) {
	n, err := out.File.Write(p)
	if err != nil && out.err == nil {
		out.err = err
		out.failed()
	}
	return n, err
}

func (out *output) WriteString(s string) (int, error) { return out.Write([]byte(s)) }

// isClosedPipe reports whether err says that the reader has had enough, as head does.
func isClosedPipe(err error) bool {
	const windowsNoData = syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && errors.Is(err, windowsNoData)
}

// A guardedWriter calls before ahead of each write, and writes nothing if that fails.
type guardedWriter struct {
	before func() error
	io.Writer
}

func (w guardedWriter) Write(p []byte) (int, error) {
	if err := w.before(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}

// interruptible lets Ctrl-C end a long answer.
func interruptible(ctx context.Context, w io.Writer) io.Writer { return guardedWriter{ctx.Err, w} }
