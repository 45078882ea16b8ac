package roll

import "example.com/fluke/internal/lab/plan"

// A Step is one statement of a traced trial, or one call of a function.
type Step struct {
	Step    plan.Step // nil for a call
	Terms   []*Term   // in the order in which they were finished, so inner ones come first
	Omitted int       // calls that are not among Terms, because the trace had grown too long

	// Value is the answer, the named or chosen number, the pool's total, the number of
	// passes, or for a condition 1 if it held and 0 if not.
	Value int64

	IsPool    bool    // the step gives a pool
	Faces     []int64 // of that pool, or of a combination or a hand; in a long trace, only the first ones
	Size      int     // how many of those there are
	Overflows bool    // the pool's total does not fit 64 bits, so Value means nothing
	Options   []int64 // what a choice was made from; in a long trace, only the first ones
	Offered   int     // how many of those there were
	Share     float64 // how often a strategy that draws lots takes what it took; 0 if it drew none

	// Inner is the branch taken, the body of a call, or the test that ended a loop.
	Inner  []Step
	Passes []Pass // of a loop; a long trace lacks some before the last few
	IsTest bool   // this is a loop's condition, and not the loop
}

// A Pass is one run of a loop's body. It starts with the loop's test, if that rolled dice.
type Pass struct {
	Number int64 // from 1
	Steps  []Step
}

// A Term is a pool as it was rolled once, or a call. Its dice may instead be the totals
// of a `times`, or the entries of a list or a name that was then kept or dropped.
type Term struct {
	Node plan.Node // with the keeps and drops that applied
	Dice []Die     // in the order rolled
	Call *Step     // set if Node is a Let or a PoolLet
}

// A Die is one entry of a Term.
type Die struct {
	Face     int64   // what it counts as
	Rerolled []int64 // the faces that it showed earlier, oldest first
	Parts    []int64 // the rolls that `!!` added up to Face; nil if it did not compound
	Symbols  []int64 // for a die whose faces show several words, those of this face; otherwise nil
	Exploded bool    // it made `!` add a die
	Added    bool    // `!` added it
	Dropped  bool
}

// Trace runs one trial, with the same rolls as Trial would make, and records each die.
// The steps end at a `given` that fails, or before a statement of the top level that raises a fault.
func (r *Roller) Trace(src Source) ([]Step, error) {
	trace := &tracer{open: make([]Step, 1)}
	r.trace = trace
	defer func() { r.trace = nil }()
	_, err := r.Trial(src, make([]int64, len(r.tuples)))
	return trace.open[0].Inner, err
}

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
