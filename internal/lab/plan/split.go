package plan

import "slices"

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
	ask := *a
	ask.Only, ask.Parts = nil, slices.Clone(a.Parts)
	// The Given makes the checker's guards needless.
	for _, place := range append([]any{&ask.Value, &ask.Hand}, pointers(ask.Parts)...) {
		replace(place, func(n Node) Node {
			if guard, ok := n.(*If); ok && Reads(guard.Cond) == a.Only {
				return guard.Then
			}
			if guard, ok := n.(*PoolIf); ok && Reads(guard.Cond) == a.Only {
				return guard.Then
			}
			return n
		})
	}
	given := &Given{Span: a.Only.Span, Cond: a.counts()}
	at := 1 + slices.IndexFunc(steps, func(step Step) bool { bind, ok := step.(*Bind); return ok && bind.Var == a.Only })
	return append(slices.Insert(steps, at, Step(given)), &ask)
}

func pointers(numbers []Number) (places []any) {
	for i := range numbers {
		places = append(places, &numbers[i])
	}
	return places
}
