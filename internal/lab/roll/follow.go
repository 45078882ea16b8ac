package roll

import "example.com/fluke/internal/lab/plan"

// A Follower makes the choices of a trial, and is told what happens outside calls. An error from it ends the trial.
type Follower interface {
	// Choose returns the entries to take of those offered.
	Choose(choice *plan.Choose, offered []int64) ([]int64, error)

	// Did is told of each statement once it is done. Of a branch or a loop, it is told only of the condition.
	Did(step *Step) error

	// Pass is told that a loop's body is about to run, for the first time if number is 1.
	Pass(loop *plan.Repeat, number int64)
}

// Follow runs one trial, as Trace does, with f in place of the plan's Strategy.
func (r *Roller) Follow(src Source, f Follower) error {
	r.trace = &tracer{open: make([]Step, 1), follower: f}
	defer func() { r.trace = nil }()
	_, err := r.Trial(src, make([]int64, len(r.tuples)))
	return err
}

// Value returns what v holds in the trial under way: a number alone, or a pool's entries
// in the order of rolling. The caller must neither keep nor change them.
func (r *Roller) Value(v *plan.Var) []int64 {
	if v.Pool {
		return r.store.named[v.Index].faces
	}
	return r.numbers[v.Index : v.Index+1]
}

// following returns the Follower, unless there is none or the trial is inside a call.
func (t *tracer) following() Follower {
	if t == nil || t.calls > 0 {
		return nil
	}
	return t.follower
}

// tell passes the step under way to the Follower, if it is one with a block or, for false, one without.
func (t *tracer) tell(withBlock bool) {
	f := t.following()
	if f == nil {
		return
	}
	_, isBranch := t.current().Step.(*plan.Branch)
	if _, isLoop := t.current().Step.(*plan.Repeat); withBlock == (isBranch || isLoop) {
		check(f.Did(t.current()))
	}
}
