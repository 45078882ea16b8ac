// Package roll runs one trial of a plan by walking its tree and rolling each die.
//
// It is the reference that the engines are tested against, and the simulator's
// way to run what does not fit in columns. So it does as the language says, step
// by step, and takes no shortcut from a node's value ranges. A pool is a plain list.
// A loop that remakes a large one on every pass is quadratic, and a limit on that work refuses it.
package roll

import (
	"context"
	"errors"
	"fmt"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A Source gives uniform numbers from 0 to n-1. A Roller uses no other randomness and
// makes one call for each die, so a scripted Source can enumerate every trial.
type Source interface{ Uint64N(n uint64) uint64 }

// A Roller runs trials of one plan, reusing its memory. It is for one goroutine.
type Roller struct {
	plan          *plan.Plan
	ctx           context.Context
	work, askedAt int64 // small steps in all, and when ctx was last asked

	src     Source
	rolls   int
	handled int64   // entries of pools of more than a few that have been copied or sorted
	loops   int     // how many a trial is inside
	numbers []int64 // by Var.Index
	store   store
	answers []int64   // to the questions asked so far
	tuples  [][]int64 // by question
	trace   *tracer   // nil in a plain trial

	lists     map[*plan.List][]int64
	samplers  map[plan.Node]*sampler
	oneRun    sampler // serves any die of one run, whose sides may change from roll to roll
	shuffle   shuffle
	measurer  plan.Measurer
	situation [][]int64 // memory for what a Strategy is shown
}

// New returns a Roller for p. If p has choices, it must have a Strategy.
func New(p *plan.Plan) *Roller {
	return &Roller{
		plan:     p,
		ctx:      context.Background(),
		numbers:  make([]int64, len(p.Vars)),
		store:    store{named: make([]*pool, len(p.Vars))},
		tuples:   make([][]int64, len(p.Questions())),
		lists:    map[*plan.List][]int64{},
		samplers: map[plan.Node]*sampler{},
	}
}

// Watch makes a long trial stop with ctx's error soon after ctx is done. It returns r.
func (r *Roller) Watch(ctx context.Context) *Roller {
	r.ctx = ctx
	return r
}

// Rolls returns what the last trial counted toward plan.MaxRolls.
func (r *Roller) Rolls() int { return r.rolls }

// Work returns the small steps taken in all trials so far. Each takes about as long as rolling one die.
func (r *Roller) Work() int64 { return r.work }

// Trial runs the plan once. It stores one answer for each question in order, until
// a `given` fails, and returns how many it stored. For a combination or a hand it
// stores 0, and Tuple has the answer. A fault is a *syntax.Error.
func (r *Roller) Trial(src Source, answers []int64) (asked int, err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case stop:
			err = fault.err
		default:
			panic(fault)
		}
		asked = len(r.answers)
	}()
	r.src, r.rolls, r.handled, r.loops, r.answers = src, 0, 0, 0, answers[:0]
	r.store.reset()
	r.steps(r.plan.Steps)
	return len(r.answers), nil
}

// Tuple returns the last trial's answer to a question, counted from 0: the parts of a
// combination, or the entries of a hand from the highest down. It is good until the next trial.
func (r *Roller) Tuple(question int) []int64 { return r.tuples[question] }

// A stop unwinds a trial. Faults are rare, and so cost the walk nothing.
type stop struct{ err error }

func check(err error) {
	if err != nil {
		panic(stop{err})
	}
}

// count adds n rolls to the trial's total.
func (r *Roller) count(n int, at syntax.Span) {
	if r.rolls += n; r.rolls > plan.MaxRolls {
		r.tooManyRolls(at)
	}
	r.spend(n)
}

func (r *Roller) tooManyRolls(at syntax.Span) {
	err := plan.TooManyRolls(at)
	if fault, ok := errors.AsType[*syntax.Error](err); ok && r.loops > 0 {
		err = fault.WithHint("The loop may have no way to end, or may only take very long.")
	}
	check(err)
}

// spend notes n small steps of work, and now and then looks whether to give up.
func (r *Roller) spend(n int) {
	const between = 1 << 16
	if r.work += int64(n); r.work-r.askedAt > between {
		r.askedAt = r.work
		check(r.ctx.Err())
	}
}

func (r *Roller) number(x plan.Number) int64 {
	r.work++
	switch x := x.(type) {
	case *plan.Const:
		return x.N
	case *plan.Ref:
		return r.numbers[x.Var.Index]
	case *plan.Unary:
		n, err := x.Apply(r.number(x.X))
		check(err)
		return n
	case *plan.Binary:
		n, err := x.Apply(r.number(x.X), r.number(x.Y))
		check(err)
		return n
	case *plan.If:
		if r.number(x.Cond) != 0 {
			return r.number(x.Then)
		}
		return r.number(x.Else)
	case *plan.Stat:
		return r.stat(x)
	case *plan.Let:
		return r.let(x)
	case *plan.Fail:
		check(x.Err)
	}
	panic(fmt.Sprintf("roll: unknown number %T", x))
}

func (r *Roller) let(x *plan.Let) int64 {
	trace := r.trace
	r.trace = trace.enter()
	r.steps(x.Steps)
	n := r.number(x.Value)
	r.trace.number(n)
	r.trace.leave(x)
	r.trace = trace
	return n
}
