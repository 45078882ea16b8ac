package web

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"runtime/debug"
	"time"

	"example.com/fluke/internal/game"
	"example.com/fluke/internal/game/play"
	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/syntax"
	"example.com/fluke/internal/referee"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/web/worker"
)

// The tasks of a game that is a program. Each writes JSON.
const (
	asCover    = "cover"    // a play.Cover
	asSolution = "solution" // a readiness, again and again
	asPosition = "position" // a play.Position, by the solution that the worker has
)

// A readiness is how far a worker has come in solving a game.
type readiness struct {
	Cover      play.Cover
	Situations int64
	Bytes      int64 // that the solution holds, once there is one
}

// A Performer does the tasks of one worker, and remembers the game that it has solved.
type Performer struct{ table *referee.Table }

// Perform is a [worker.Func].
func (p *Performer) Perform(ctx context.Context, t worker.Task, w io.Writer) error {
	if t.Format != asCover && t.Format != asSolution && t.Format != asPosition {
		return Perform(ctx, t, w)
	}
	err := p.coach(ctx, t, w)
	if wrong, ok := errors.AsType[*syntax.Error](err); ok {
		return worker.Refusal(report.Fault(wrong))
	}
	if _, tooMany := errors.AsType[*lab.TooManyError](err); tooMany || errors.Is(err, lab.ErrTooBig) {
		return worker.ErrTooBig
	}
	if errors.Is(err, referee.ErrNoChoice) || errors.As(err, new(game.Refusal)) {
		return worker.Refusal(err.Error())
	}
	return err
}

func (p *Performer) coach(ctx context.Context, t worker.Task, w io.Writer) error {
	replies := json.NewEncoder(w)
	if t.Format == asPosition {
		var record play.Record
		if err := json.Unmarshal([]byte(t.Record), &record); err != nil {
			return err
		}
		position, err := p.table.Position(record)
		if err != nil {
			return err
		}
		return replies.Encode(position)
	}

	program, err := lab.ParseContext(ctx, t.Program)
	if err != nil {
		return err
	}
	cover, err := referee.Cover(program)
	switch {
	case err != nil:
		return err
	case t.Format == asCover:
		return replies.Encode(cover)
	case t.Row >= cover.Rows():
		return game.Refuse("the link's row must be from 1 to %d", cover.Rows())
	}

	cover = cover.OfRow(t.Row)
	var told time.Time
	tell := func(progress lab.Progress) {
		if time.Since(told) > time.Second/4 {
			told = time.Now()
			_ = replies.Encode(readiness{Cover: cover, Situations: progress.Situations}) // a failure shows at the last
			if buffered, ok := w.(interface{ Flush() error }); ok {
				_ = buffered.Flush()
			}
		}
	}
	tell(lab.Progress{})
	// The worker watches its own time and memory, which is fairer than the solver's cautious estimates.
	if p.table, err = referee.New(ctx, program, t.Row, lab.Options{Threads: 1, PlaySteps: lab.NoLimit, Progress: tell}); err != nil {
		return err
	}
	debug.FreeOSMemory()
	return replies.Encode(readiness{Cover: cover, Bytes: p.table.Bytes()})
}
