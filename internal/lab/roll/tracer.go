package roll

import (
	"cmp"
	"slices"

	"example.com/fluke/internal/lab/plan"
)

// A trial can take far more steps, and copy far more entries, than memory could record.
// Past these amounts a trace keeps less.
const (
	mostSteps  = 100_000
	mostCopied = 2 * plan.MaxRolls

	lastPasses   = 3   // of each loop
	firstTerms   = 30  // of each step, among which calls are still recorded
	firstEntries = 200 // of each pool
)

// A tracer records a trial. The methods of a nil tracer, or a nil term, do nothing.
type tracer struct {
	open   []Step    // the whole trial, then the steps under way, outermost first
	last   *liveTerm // the newest term
	steps  int       // begun so far
	copied int       // entries recorded so far that took no roll

	follower Follower
	calls    int // that are under way
}

// A liveTerm is a Term that may still change.
type liveTerm struct {
	*Term
	live []int // for each face of its pool, its place in Dice
}

func (t *tracer) current() *Step { return &t.open[len(t.open)-1] }

func (t *tracer) begin(step plan.Step) {
	if t != nil {
		t.open, t.last = append(t.open, Step{Step: step}), nil
		t.steps++
	}
}

func (t *tracer) close() Step {
	step := *t.current()
	t.open, t.last = t.open[:len(t.open)-1], nil
	return step
}

func (t *tracer) end() {
	if t != nil {
		t.tell(false)
		t.keep(t.close())
	}
}

func (t *tracer) keep(step Step) { t.current().Inner = append(t.current().Inner, step) }

// endTest ends the test of a loop's condition, which is worth telling if it rolled dice.
func (t *tracer) endTest() {
	if t == nil {
		return
	}
	if test := t.close(); test.Step.(*plan.Repeat).Until.About().Rolls.Max > 0 {
		test.IsTest = true
		t.keep(test)
	}
}

// endPass makes a pass of the steps since the one before.
func (t *tracer) endPass(number int64) {
	if t == nil {
		return
	}
	loop := t.current()
	if n := len(loop.Passes); t.steps > mostSteps && n > lastPasses {
		loop.Passes = slices.Delete(loop.Passes, n-lastPasses, n-lastPasses+1)
	}
	loop.Passes, loop.Inner, loop.Value = append(loop.Passes, Pass{number, loop.Inner}), nil, number
	t.steps++
}

// enter begins a call, and returns the tracer for its inside: nil if there is no room to record it.
func (t *tracer) enter() *tracer {
	if t == nil {
		return nil
	}
	if t.steps > mostSteps && len(t.current().Terms) >= firstTerms {
		t.current().Omitted++
		return nil
	}
	t.begin(nil)
	t.calls++
	return t
}

func (t *tracer) leave(x plan.Node) {
	if t != nil {
		call := t.close()
		t.calls--
		t.current().Terms = append(t.current().Terms, &Term{Node: x, Call: &call})
	}
}

func (t *tracer) number(n int64) {
	if t != nil {
		t.current().Value = n
		t.tell(true)
	}
}

func (t *tracer) pool(p *pool) {
	if t == nil {
		return
	}
	total, fits := p.total()
	step := t.current()
	step.Value, step.IsPool, step.Overflows = total, true, !fits
	step.Faces, step.Size = slices.Clone(p.faces[:t.room(p.size())]), p.size()
}

func (t *tracer) tuple(values []int64) {
	if t != nil {
		t.current().Faces, t.current().Size = slices.Clone(values[:t.room(len(values))]), len(values)
	}
}

func (t *tracer) offered(options []int64) {
	if t != nil {
		t.current().Options, t.current().Offered = slices.Clone(options[:t.room(len(options))]), len(options)
	}
}

// room returns how many of n entries may be recorded.
func (t *tracer) room(n int) int {
	if t.copied += n; t.copied > mostCopied {
		return min(n, firstEntries)
	}
	return n
}

func (t *tracer) rolled(x plan.Pool, faces []int64) *liveTerm {
	if t == nil {
		return nil
	}
	t.last = &liveTerm{Term: &Term{Node: x, Dice: make([]Die, len(faces))}, live: make([]int, len(faces))}
	for i, face := range faces {
		t.last.Dice[i].Face, t.last.live[i] = face, i
	}
	t.current().Terms = append(t.current().Terms, t.last.Term)
	return t.last
}

// gathered records entries that took no roll, while there is room.
func (t *tracer) gathered(x plan.Pool, p *pool) *liveTerm {
	if t == nil {
		return nil
	}
	if t.copied += p.size(); t.copied > mostCopied {
		t.last = nil
		return nil
	}
	return t.rolled(x, p.faces)
}

// symbolDice returns the term in which to show the words of x's dice, if their faces show several.
func (t *tracer) symbolDice(x *plan.Each) *liveTerm {
	if t == nil || !x.Symbols || t.last == nil || t.last.Node != x.Pool {
		return nil
	}
	t.last.Node = x
	return t.last
}

func (t *liveTerm) shows(die int, symbols []int64) {
	if t != nil {
		t.Dice[die].Symbols = append([]int64{}, symbols...)
	}
}

// toCut returns the term in which to show what x drops of from.
func (t *tracer) toCut(x *plan.Keep, from *pool) *liveTerm {
	if t == nil {
		return nil
	}
	if t.last == nil || t.last.Node != x.Pool {
		return t.gathered(x, from)
	}
	t.last.Node = x
	return t.last
}

// cut records a Keep, after which term is again the newest, for a Keep around this one.
func (t *tracer) cut(term *liveTerm, low, high int) {
	if t != nil {
		term.cut(low, high)
		t.last = term
	}
}

// cut drops all but the dice from low up to high in ascending order.
func (t *liveTerm) cut(low, high int) {
	if t == nil {
		return
	}
	slices.SortStableFunc(t.live, func(a, b int) int { return cmp.Compare(t.Dice[a].Face, t.Dice[b].Face) })
	for rank, i := range t.live {
		t.Dice[i].Dropped = rank < low || rank >= high
	}
	t.live = t.live[low:high]
}

// rolledAgain records that the pool's face i set off a suffix, which rolled fresh.
func (t *liveTerm) rolledAgain(i int, kind plan.SuffixKind, fresh int64) {
	if t == nil {
		return
	}
	die := &t.Dice[t.live[i]]
	switch kind {
	case plan.Explode:
		die.Exploded = true
		t.live, t.Dice = append(t.live, len(t.Dice)), append(t.Dice, Die{Face: fresh, Added: true})
	case plan.Compound:
		if die.Parts == nil {
			die.Parts = []int64{die.Face}
		}
		die.Face, die.Parts = die.Face+fresh, append(die.Parts, fresh)
	case plan.CutSuffix:
		panic("roll: a cut rolls no dice")
	case plan.RerollOnce, plan.RerollAlways:
		die.Face, die.Rerolled = fresh, append(die.Rerolled, die.Face)
	}
}
