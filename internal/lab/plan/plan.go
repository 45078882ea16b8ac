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

// SetSteps gives a copy of a plan other steps, and notes their loops.
func (p *Plan) SetSteps(steps []Step) {
	p.Steps, p.Loops = steps, nil
	EachStatement(steps, func(step Step) {
		if loop, ok := step.(*Repeat); ok {
			p.Loops = append(p.Loops, loop)
		}
	})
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

// A Strategy makes each choice of a plan a plain function of some of its Vars.
// Goroutines may share it.
type Strategy interface {
	// Reads returns the Vars that decide the choice. All of them are set whenever it is reached.
	Reads(choice *Choose) []*Var

	// Pick returns the entries to take. The situation has an item for each Var of
	// Reads: a number alone, or a pool's entries in the order of rolling. The entries of
	// From are in options. Pick keeps neither argument, and the caller must not change the result.
	Pick(choice *Choose, situation [][]int64, options []int64) []int64
}

// A Mixer is a Strategy that draws lots among the options of a choice. Its Pick serves only for looks.
type Mixer interface {
	// Mix takes a situation as Pick does. The same one gives the same *Mix, which the caller must not change.
	Mix(choice *Choose, situation [][]int64) *Mix
}

// A Mix is the entries that may be taken at a choice, each with a positive weight.
type Mix struct {
	Takes   [][]int64
	Weights []uint64
	Total   uint64
}

// Following returns p with its choices made by s.
func (p *Plan) Following(s Strategy) *Plan {
	played := *p
	played.Strategy = s
	return &played
}

// A Part is a plan that answers some of the questions of another.
type Part struct {
	*Plan
	Places []int // of its questions, among those of the whole
}

// Split returns parts that between them have each question of p once, and in which none has a `given`
// of its own. Such a question gets a part to itself, where its condition is a Given like any other.
func (p *Plan) Split() (parts []Part) {
	with := func(steps []Step, places ...int) Part {
		part := *p
		part.Steps = steps
		return Part{&part, places}
	}
	var shared, above []Step
	var places []int
	for _, step := range p.Steps {
		switch ask, isAsk := step.(*Ask); {
		case !isAsk:
			shared, above = append(shared, step), append(above, step)
		case ask.Only == nil:
			shared, places = append(shared, step), append(places, len(places)+len(parts))
		default:
			parts = append(parts, with(ask.alone(slices.Clone(above)), len(places)+len(parts)))
		}
	}
	if places == nil {
		return parts
	}
	return append(parts, with(shared, places...))
}

// Probed returns p with one more question before each that has a `given` of its own: whether that holds.
func (p *Plan) Probed() *Plan {
	probed := *p
	probed.Steps = nil
	for _, step := range p.Steps {
		if ask, ok := step.(*Ask); ok && ask.Only != nil {
			probed.Steps = append(probed.Steps, &Ask{Span: ask.Only.Span, Value: ask.counts(), Kinds: []Kind{YesNo}, YesNo: true})
		}
		probed.Steps = append(probed.Steps, step)
	}
	return &probed
}

func (a *Ask) counts() Number {
	return &Ref{Facts{Span: a.Only.Span, Value: Range{0, 1}, Kind: YesNo}, a.Only}
}

// alone returns steps with the question's condition and the question after them.
func (a *Ask) alone(steps []Step) []Step {
	ask := Rebuild(a, func(n Node) Node { // the Given makes the checker's guards needless
		if guard, ok := n.(*If); ok && Reads(guard.Cond) == a.Only {
			return guard.Then
		}
		if guard, ok := n.(*PoolIf); ok && Reads(guard.Cond) == a.Only {
			return guard.Then
		}
		return n
	}, nil)
	ask.Only = nil
	given := &Given{Span: a.Only.Span, Cond: a.counts()}
	at := 1 + slices.IndexFunc(steps, func(step Step) bool { bind, ok := step.(*Bind); return ok && bind.Var == a.Only })
	return append(slices.Insert(steps, at, Step(given)), ask)
}
