package sim

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/roll"
	"example.com/fluke/internal/lab/sim/column"
	"example.com/fluke/internal/lab/sim/kernel"
	"example.com/fluke/internal/lab/sim/tally"
)

// An engine rolls and counts trials on one goroutine.
type engine interface {
	Run(trials int) error
	Close()
}

// A job deals blocks of trials to workers, which roll them batch by batch.
type job struct {
	Options
	questions    []question
	newEngine    func(*kernel.Stream, tally.Counters) engine
	batch, block uint64 // trials in each

	next atomic.Uint64 // block to deal
	done atomic.Uint64 // trials

	// The fault reported is that of the earliest block, so earlier ones are still finished.
	mu    sync.Mutex
	end   atomic.Uint64 // first block not wanted
	fault error
}

// newJob returns a job that runs program, or if that is nil the plain evaluator.
func newJob(ctx context.Context, p *plan.Plan, program *column.Program, questions []question, o Options) *job {
	const (
		blockWork   = 1 << 23 // lanes read or written: enough to hide seeding and dealing
		plainBlocks = 256     // a plain trial's cost is unknown, so a short run is cut up finely
		plainBlock  = 1024
	)
	j := &job{Options: o, questions: questions}
	if program != nil {
		j.newEngine = func(s *kernel.Stream, c tally.Counters) engine { return program.NewMachine(ctx, s, c) }
		j.batch = uint64(program.Lanes)
		j.block = j.batch * max(blockWork/(j.batch*uint64(program.Work+1)), 1)
	} else {
		j.newEngine = func(s *kernel.Stream, c tally.Counters) engine { return newPlain(ctx, p, s, c) }
		j.batch, j.block = 1, min(o.Trials/plainBlocks+1, plainBlock)
	}
	j.end.Store(o.Trials/j.block + min(o.Trials%j.block, 1))
	return j
}

// run returns the number of trials counted, which falls short if ctx ends.
func (j *job) run(ctx context.Context) (uint64, error) {
	threads := runtime.GOMAXPROCS(0)
	if j.Threads > 0 {
		threads = min(threads, j.Threads)
	}
	// The caller is one of the workers, so that a short run never waits for a busy scheduler.
	var others sync.WaitGroup
	for n := min(uint64(threads), j.end.Load()); n > 1; n-- {
		others.Go(func() { j.work(ctx) })
	}
	j.work(ctx)
	others.Wait()
	return j.done.Load(), j.fault
}

func (j *job) work(ctx context.Context) {
	counters := newCounters(j.questions)
	defer counters.Close()
	var stream kernel.Stream
	e := j.newEngine(&stream, counters)
	defer e.Close()
	progress := progressReporter{job: j}
	defer progress.report()

	for {
		block := j.next.Add(1) - 1
		if block >= j.end.Load() {
			return
		}
		stream.Seed(j.Seed, block)
		for left := min(j.block, j.Trials-block*j.block); left > 0; {
			if block >= j.end.Load() || ctx.Err() != nil {
				return
			}
			batch := min(j.batch, left)
			if err := e.Run(int(batch)); err != nil {
				if !errors.Is(err, ctx.Err()) { // which ends a long trial
					j.fail(block, err)
				}
				return
			}
			left -= batch
			progress.add(batch)
		}
	}
}

func (j *job) fail(block uint64, fault error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if block < j.end.Load() {
		j.end.Store(block)
		j.fault = fault
	}
}

// A progressReporter reports one worker's trials every few milliseconds, however long a batch
// takes. It learns how many batches that is, so that it seldom reads the clock.
type progressReporter struct {
	job             *job
	trials          uint64 // not yet reported
	batches, stride int
	since           time.Time
}

func (m *progressReporter) add(trials uint64) {
	const interval = 2 * time.Millisecond
	m.trials += trials
	if m.batches++; m.batches <= m.stride {
		return
	}
	if time.Since(m.since) < interval {
		m.stride = 2*m.stride + 1
	} else {
		m.stride /= 2
	}
	m.report()
	m.batches, m.since = 0, time.Now()
}

func (m *progressReporter) report() {
	if done := m.job.done.Add(m.trials); m.trials > 0 && m.job.Progress != nil {
		m.job.Progress(done)
	}
	m.trials = 0
}

// plain is the engine for plans that columns do not suit. It walks the tree for each trial.
type plain struct {
	ctx      context.Context
	roller   *roll.Roller
	stream   *kernel.Stream
	counters tally.Counters
	answers  []int64
	brief    bool // whether the last trial rolled few dice
}

func newPlain(ctx context.Context, p *plan.Plan, stream *kernel.Stream, counters tally.Counters) *plain {
	return &plain{ctx, roll.New(p).Watch(ctx), stream, counters, make([]int64, len(counters.Values)), false}
}

func (p *plain) Run(trials int) error {
	const briefRolls = 1 << 14
	for range trials {
		asked, err := p.trial()
		if err != nil {
			return err
		}
		for i, answer := range p.answers[:asked] {
			if tuples := p.counters.Tuples[i]; tuples != nil {
				tuples.Add(p.roller.Tuple(i), 1)
			} else {
				p.counters.Values[i].Add(answer, 1)
			}
		}
		p.brief = p.roller.Rolls() < briefRolls
	}
	return nil
}

// trial does not wait for a long trial once ctx has ended. The roller stops soon
// after by itself, but not in the middle of sorting a million dice.
func (p *plain) trial() (int, error) {
	if p.brief {
		return p.roller.Trial(p.stream, p.answers)
	}
	var asked int
	done := make(chan error, 1)
	go func() {
		var err error
		asked, err = p.roller.Trial(p.stream, p.answers)
		done <- err
	}()
	select {
	case err := <-done:
		return asked, err
	case <-p.ctx.Done():
		return 0, p.ctx.Err()
	}
}

func (*plain) Close() {}
