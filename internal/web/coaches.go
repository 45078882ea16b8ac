package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"example.com/fluke/internal/game"
	"example.com/fluke/internal/game/play"
	"example.com/fluke/internal/web/worker"
)

// Limits on the programs that are being played.
const (
	maxSolving     = 2
	maxCoachBytes  = 256 << 20 // of all solutions, each with its worker
	coachOverhead  = 24 << 20  // of a worker, besides its solution
	solveFactor    = 10        // a game may take so many times as long to solve as a lab question
	positionTime   = 20 * time.Second
	unwanted       = 20 * time.Second // after which a game that nobody waits for is given up, and a failure forgotten
	unplayed       = time.Hour        // after which a solution is let go
	errGameTooBig  = worker.Refusal("this game is too large for a page. Make it smaller, or use fluke play on a terminal, which has more room and time")
	errCoachAbsent = game.Refusal("The coach has to work this game out again. Nothing is lost: reload the page.")
)

// A rulebook is one row of a program.
type rulebook struct {
	program string
	row     int
}

// coaches solve each program once, in a worker that then serves everyone who plays it.
// A game outlasts its coach: another can always be hired, and comes to the same positions.
type coaches struct {
	hire      worker.Hire
	solveTime time.Duration

	mu  sync.Mutex
	all map[rulebook]*coach
}

type coach struct {
	dismiss context.CancelFunc
	solved  chan struct{} // once it is closed, run or err is set
	run     worker.Func
	err     error
	turn    sync.Mutex // at run

	// These need the lock of all coaches.
	readiness
	wanted time.Time
	ended  time.Time // the solving
}

func newCoaches(questionTime time.Duration) *coaches {
	return &coaches{solveTime: solveFactor * questionTime, all: map[rulebook]*coach{}}
}

// await waits a while for a game to be solved, and starts the work if there is room. It reports how far that has come.
func (cs *coaches) await(ctx context.Context, book rulebook, patience time.Duration) (r readiness, ready bool, err error) {
	c := cs.engage(book)
	if c == nil {
		return r, false, nil
	}
	select {
	case <-c.solved:
		ready, err = c.err == nil, c.err
	case <-time.After(patience):
	case <-ctx.Done():
	}
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return c.readiness, ready, err
}

// engage returns nil while too many other games are being solved.
func (cs *coaches) engage(book rulebook) *coach {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if c := cs.all[book]; c != nil {
		c.wanted = time.Now()
		return c
	}
	solving := 0
	for _, c := range cs.all {
		if c.ended.IsZero() {
			solving++
		}
	}
	if solving >= maxSolving {
		return nil
	}
	ctx, dismiss := context.WithCancel(context.Background())
	c := &coach{dismiss: dismiss, solved: make(chan struct{}), wanted: time.Now()}
	cs.all[book] = c
	go cs.solve(ctx, book, c)
	go cs.watch(ctx, book, c)
	return c
}

func (cs *coaches) solve(ctx context.Context, book rulebook, c *coach) {
	run, err := cs.hire(ctx)
	if err == nil {
		ctx, cancel := context.WithTimeoutCause(ctx, cs.solveTime, worker.ErrTooLong)
		defer cancel()
		err = run(ctx, worker.Task{Program: book.program, Row: book.row, Format: asSolution}, &progressWriter{coaches: cs, coach: c})
	}
	if errors.Is(err, worker.ErrTooBig) || errors.Is(err, worker.ErrTooLong) {
		err = errGameTooBig
	}
	if err != nil {
		c.dismiss()
	}

	cs.mu.Lock()
	defer cs.mu.Unlock()
	c.run, c.err, c.ended = run, err, time.Now()
	close(c.solved)
	cs.makeRoom()
}

// A progressWriter keeps the latest line that a coach has written.
type progressWriter struct {
	coaches *coaches
	coach   *coach
	rest    []byte
}

func (w *progressWriter) Write(p []byte) (int, error) {
	w.coaches.mu.Lock()
	defer w.coaches.mu.Unlock()
	for w.rest = append(w.rest, p...); ; {
		line, rest, whole := bytes.Cut(w.rest, []byte("\n"))
		if !whole {
			return len(p), nil
		}
		var latest readiness
		if err := json.Unmarshal(line, &latest); err != nil {
			return 0, err
		}
		w.coach.readiness, w.rest = latest, rest
	}
}

// makeRoom lets the solutions that were least lately wanted go, until the rest fit. It needs the lock.
func (cs *coaches) makeRoom() {
	for {
		var (
			held   int64
			oldest *coach
			book   rulebook
		)
		for b, c := range cs.all {
			if c.ended.IsZero() || c.err != nil {
				continue
			}
			if held += c.Bytes + coachOverhead; oldest == nil || c.wanted.Before(oldest.wanted) {
				oldest, book = c, b
			}
		}
		if held <= maxCoachBytes {
			return
		}
		cs.drop(book, oldest)
	}
}

// drop needs the lock.
func (cs *coaches) drop(book rulebook, c *coach) {
	if c.dismiss(); cs.all[book] == c {
		delete(cs.all, book)
	}
}

// watch drops a coach once it has been left alone for long enough.
func (cs *coaches) watch(ctx context.Context, book rulebook, c *coach) {
	for range time.Tick(unwanted) {
		cs.mu.Lock()
		idle := time.Since(c.wanted)
		done := ctx.Err() != nil || idle >= unplayed || idle >= unwanted && c.ended.IsZero()
		if done {
			cs.drop(book, c)
		}
		if cs.mu.Unlock(); done {
			return
		}
	}
}

// dismissAll ends every worker.
func (cs *coaches) dismissAll() {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	for book, c := range cs.all {
		cs.drop(book, c)
	}
}

// ready returns the coach of a game that has been solved, with its cover, or nil.
func (cs *coaches) ready(book rulebook) (*coach, play.Cover) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c := cs.all[book]
	if c == nil || c.ended.IsZero() || c.err != nil {
		return nil, play.Cover{}
	}
	c.wanted = time.Now()
	return c, c.Cover
}

// referee asks whichever coach has a game at the time. Every failure is a refusal, so that no game is lost by it.
func (cs *coaches) referee(book rulebook) play.Referee {
	return func(record play.Record) (position play.Position, err error) {
		c, _ := cs.ready(book)
		if c == nil {
			return position, errCoachAbsent
		}
		var reply bytes.Buffer
		err = c.ask(record, &reply)
		if refusal, ok := errors.AsType[worker.Refusal](err); ok && refusal != worker.ErrTooBig {
			return position, game.Refusal(refusal)
		}
		if err != nil || json.Unmarshal(reply.Bytes(), &position) != nil {
			cs.mu.Lock()
			defer cs.mu.Unlock()
			cs.drop(book, c)
			return position, errCoachAbsent
		}
		return position, nil
	}
}

func (c *coach) ask(record play.Record, w io.Writer) error {
	text, err := json.Marshal(record)
	if err != nil {
		return fmt.Errorf("writing a game's record: %w", err)
	}
	c.turn.Lock()
	defer c.turn.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), positionTime)
	defer cancel()
	return c.run(ctx, worker.Task{Format: asPosition, Record: string(text)}, w)
}
