// Package plan is the form in which the engines read a program: typed trees with
// names resolved, functions inlined, constants folded and value ranges known.
//
// It also holds the rules that an engine meets only while rolling, such as
// checked arithmetic and the limits, so that all engines word a fault alike.
// A plan never changes once it is built, so goroutines may share it.
package plan

import "slices"

// A Plan is one trial and the questions about it. A program with a `for` has one per row.
type Plan struct {
	Steps []Step
	Vars  []*Var // of all steps, however deeply they are nested
	Words Words  // the same for every row

	Loops   []*Repeat // all of them, in the order in which they start
	Choices []*Choose // all of them, in the order in which they stand

	// Strategy makes the choices. It is nil until best play has been worked out,
	// and no evaluator can run a plan with Choices before then.
	Strategy Strategy
}

// New returns the plan of checked steps, which it takes over. They may still have
// choices and loops inside expressions.
func New(steps []Step, words Words) *Plan {
	p := &Plan{Steps: hoist(steps), Words: words}
	p.index()
	return p
}

// Questions returns the plan's questions in order.
func (p *Plan) Questions() []*Ask {
	var asks []*Ask
	for _, step := range p.Steps {
		if ask, ok := step.(*Ask); ok {
			asks = append(asks, ask)
		}
	}
	return asks
}

// Goal returns the question that is maximized or minimized, or nil. A plan with Choices
// has one. So has a row in which constants rule out all the choices of the program.
func (p *Plan) Goal() *Ask {
	for _, ask := range p.Questions() {
		if ask.Goal != NoGoal {
			return ask
		}
	}
	return nil
}

// HasSecrets reports whether some side may have to choose without knowing the state of the game.
func (p *Plan) HasSecrets() bool {
	return slices.ContainsFunc(p.Vars, func(v *Var) bool { return v.Secret }) ||
		slices.ContainsFunc(p.Choices, func(c *Choose) bool { return c.Simultaneous })
}

// index fills in Vars, Loops and Choices from Steps.
func (p *Plan) index() {
	sets := map[*Var]int{}
	InspectSteps(p.Steps, func(item any) bool {
		for _, v := range Sets(item) {
			if sets[v]++; sets[v] == 1 {
				v.Index, p.Vars = len(p.Vars), append(p.Vars, v)
			}
			v.Changes = sets[v] > 1
		}
		if loop, ok := item.(*Repeat); ok {
			p.Loops = append(p.Loops, loop)
		}
		if choice, ok := item.(*Choose); ok {
			choice.Index, p.Choices = len(p.Choices), append(p.Choices, choice)
		}
		return true
	})
}
