package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/answer"
)

// A watcher shows the progress of a run that takes over a second, if standard
// error is a terminal, and wipes it afterwards.
type watcher struct{ plain bool }

func (w *watcher) addPlainFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&w.plain, "plain", false, "no progress bar, as for a screen reader")
}

func (w *watcher) watch(cmd *cobra.Command, run func(context.Context, lab.Options) (*answer.Answers, error), o lab.Options) (*answer.Answers, error) {
	wipe := w.start(cmd, &o)
	defer wipe()
	return run(cmd.Context(), o)
}

// start shows the progress of a run with the options o, until wipe is first called.
func (w *watcher) start(cmd *cobra.Command, o *lab.Options) (wipe func()) {
	o.PlaySteps = lab.NoLimit // Whoever gave the command can stop it.
	if w.plain || os.Getenv("TERM") == "dumb" || !isTerminal(cmd.ErrOrStderr()) {
		return func() {}
	}
	var (
		latest  atomic.Pointer[lab.Progress]
		drawing sync.WaitGroup
		done    = make(chan struct{})
	)
	latest.Store(new(lab.Progress))
	o.Progress = func(p lab.Progress) { latest.Store(&p) }
	drawing.Go(func() { drawProgress(cmd.ErrOrStderr(), &latest, done) })
	return sync.OnceFunc(func() {
		close(done)
		drawing.Wait()
	})
}

func drawProgress(w io.Writer, latest *atomic.Pointer[lab.Progress], done <-chan struct{}) {
	const (
		delay = time.Second
		frame = time.Second / 10
		width = 76
	)
	rollingSince := time.Now()
	timer, drawn := time.NewTimer(delay), false
	for {
		select {
		case <-done:
			if drawn {
				_, _ = fmt.Fprintf(w, "\r%*s\r", width+len("^C"), "")
			}
			return
		case <-timer.C:
			p := *latest.Load()
			if p.Steps > 0 || p.Situations > 0 {
				rollingSince = time.Now()
			}
			_, _ = fmt.Fprintf(w, "\r%-*s", width, progressLine(p, time.Since(rollingSince)))
			drawn = true
			timer.Reset(frame)
		}
	}
}

func progressLine(p lab.Progress, rolling time.Duration) string {
	const cells = 20
	if p.Situations > 0 {
		return fmt.Sprintf("Best play: %s situations, %s million steps. Ctrl-C stops.", humanize.Comma(p.Situations), humanize.Comma(p.Steps/1e6))
	}
	if p.Steps > 0 {
		return fmt.Sprintf("Working it out: %s million steps. Ctrl-C stops.", humanize.Comma(p.Steps/1e6))
	}
	filled := int(p.Share * cells)
	line := fmt.Sprintf("%s%s %3d%%", strings.Repeat("█", filled), strings.Repeat("░", cells-filled), int(100*p.Share))
	if p.Share > 0 {
		line += ", " + timeLeft(rolling.Seconds()*(1-p.Share)/p.Share) + " left"
	}
	return line + ". Ctrl-C stops."
}

func timeLeft(seconds float64) string {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	switch {
	case seconds < 2*minute:
		return fmt.Sprintf("%.0f s", seconds+0.5)
	case seconds < 2*hour:
		return fmt.Sprintf("%.0f minutes", seconds/minute)
	case seconds < 2*day:
		return fmt.Sprintf("%.0f hours", seconds/hour)
	}
	return fmt.Sprintf("%.0f days", seconds/day)
}
