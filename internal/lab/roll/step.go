package roll

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// steps runs a block, and reports whether it reached the end. A `stop` or a failed `given` cuts it short.
func (r *Roller) steps(steps []plan.Step) (finished bool) {
	for _, step := range steps {
		if choice, ok := step.(*plan.Choose); ok && choice.Look { // it is no part of the story
			trace := r.trace
			r.trace = nil
			r.choose(choice)
			r.trace = trace
			continue
		}
		r.trace.begin(step)
		finished := r.step(step)
		r.trace.end()
		if !finished {
			return false
		}
	}
	return true
}

func (r *Roller) step(step plan.Step) (finished bool) {
	switch step := step.(type) {
	case *plan.Bind:
		r.bind(step)
	case *plan.Until:
		r.until(step)
	case *plan.Deal:
		r.deal(step)
	case *plan.Choose:
		r.choose(step)
	case *plan.Branch:
		if r.outcome(step.Cond) != 0 {
			return r.steps(step.Then)
		}
		return r.steps(step.Else)
	case *plan.Repeat:
		r.repeat(step)
	case *plan.Stop:
		return false
	case *plan.Given:
		return r.outcome(step.Cond) != 0
	case *plan.Ask:
		r.ask(step)
	default:
		panic(fmt.Sprintf("roll: unknown step %T", step))
	}
	return true
}

// outcome evaluates the number that a step is about.
func (r *Roller) outcome(x plan.Number) int64 {
	n := r.number(x)
	r.trace.number(n)
	return n
}

func (r *Roller) bind(step *plan.Bind) {
	if x, ok := step.Value.(plan.Number); ok {
		r.numbers[step.Var.Index] = r.outcome(x)
		return
	}
	if x, ok := step.Value.(*plan.Merge); ok {
		r.trace.pool(r.merge(x, step.Var))
	} else {
		r.trace.pool(r.pool(step.Value.(plan.Pool)))
	}
	r.store.name(step.Var)
}

func (r *Roller) until(step *plan.Until) {
	rolls := r.store.push()
	rolls.grows = true
	r.store.name(step.Var)
	for stopped := false; !stopped; {
		rolls.faces = append(rolls.faces, r.turn(step.Body, step.Span))
		trace := r.trace
		r.trace = nil // the condition rolls nothing, so it has no story
		stopped = r.number(step.Cond) != 0
		r.trace = trace
	}
	r.trace.pool(rolls)
}

// turn evaluates the body of a `times` or an `until` once.
func (r *Roller) turn(body plan.Number, loop syntax.Span) int64 {
	before := r.rolls
	n := r.number(body)
	if r.rolls == before {
		r.count(1, loop)
	}
	return n
}

func (r *Roller) repeat(step *plan.Repeat) {
	var passes int64
	if step.Count != nil {
		passes = r.number(step.Count)
		check(plan.CheckCount(step.Count, passes))
		r.numbers[step.Passes.Index] = passes
	}
	r.loops++
	for pass, goesOn := int64(1), true; goesOn; pass++ {
		before := r.rolls
		if step.Count != nil {
			if pass > passes {
				break
			}
			r.numbers[step.Pass.Index] = pass
		}
		if step.Until != nil && r.test(step) {
			break
		}
		if f := r.trace.following(); f != nil {
			f.Pass(step, pass)
		}
		goesOn = r.steps(step.Body)
		r.trace.endPass(pass)
		if r.rolls == before {
			r.count(1, step.Span)
		}
	}
	r.loops--
}

// test reports whether the loop's condition holds.
func (r *Roller) test(loop *plan.Repeat) bool {
	r.trace.begin(loop)
	holds := r.outcome(loop.Until) != 0
	r.trace.endTest()
	return holds
}

func (r *Roller) choose(step *plan.Choose) {
	var n int64
	if step.Count != nil {
		n = r.number(step.Count)
	}
	options := r.pool(step.From).faces
	check(step.CheckCount(n, int64(len(options))))

	taken := r.pick(step, options)
	r.trace.offered(options)
	if step.Var.Pool {
		chosen := r.store.push()
		chosen.faces = append(chosen.faces, taken...)
		r.trace.pool(chosen)
		r.store.name(step.Var)
	} else {
		r.numbers[step.Var.Index] = taken[0]
		r.trace.number(taken[0])
	}
	r.store.pop()
}

// pick returns the entries that are taken at a choice.
func (r *Roller) pick(step *plan.Choose, options []int64) []int64 {
	if f := r.trace.following(); f != nil {
		taken, err := f.Choose(step, options)
		check(err)
		return taken
	}
	r.situation = r.situation[:0]
	for _, v := range r.plan.Strategy.Reads(step) {
		r.situation = append(r.situation, r.Value(v))
	}
	r.spend(len(options) + len(r.situation))
	mixer, mixes := r.plan.Strategy.(plan.Mixer)
	if !mixes || step.Look {
		return r.plan.Strategy.Pick(step, r.situation, options)
	}
	mix, i := mixer.Mix(step, r.situation), 0
	if len(mix.Takes) > 1 {
		for ticket := r.src.Uint64N(mix.Total); ticket >= mix.Weights[i]; i++ {
			ticket -= mix.Weights[i]
		}
		if r.trace != nil {
			r.trace.current().Share = float64(mix.Weights[i]) / float64(mix.Total)
		}
	}
	return mix.Takes[i]
}

func (r *Roller) ask(step *plan.Ask) {
	if step.Value != nil {
		n := r.outcome(step.Value)
		r.answers = append(r.answers, n)
		return
	}
	tuple := r.tuples[len(r.answers)][:0]
	for _, part := range step.Parts {
		tuple = append(tuple, r.number(part))
	}
	if step.Hand != nil {
		tuple = append(tuple, r.ranked(r.pool(step.Hand)).all()...)
		slices.Reverse(tuple)
		r.store.pop()
	}
	r.trace.tuple(tuple)
	r.tuples[len(r.answers)], r.answers = tuple, append(r.answers, 0)
}
