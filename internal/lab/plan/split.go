package plan

import "slices"

// Split returns plans that between them have each question of p once, and in which none has a `given`
// of its own. Such a question gets a plan to itself, where its condition is a Given like any other.
// For each plan it also returns its questions as they are in p.
func (p *Plan) Split() (plans []*Plan, asks [][]*Ask) {
	with := func(steps []Step, originals ...*Ask) {
		part := *p
		part.Steps = steps
		if len(originals) > 0 {
			plans, asks = append(plans, &part), append(asks, originals)
		}
	}
	var shared, above []Step
	for _, step := range p.Steps {
		ask, isAsk := step.(*Ask)
		switch {
		case !isAsk:
			shared, above = append(shared, step), append(above, step)
		case ask.Only == nil:
			shared = append(shared, step)
		default:
			with(ask.alone(slices.Clone(above)), ask)
		}
	}
	with(shared, (&Plan{Steps: shared}).Questions()...)
	return plans, asks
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
	given := &Given{Span: a.Only.Span, Cond: &Ref{Facts{Span: a.Only.Span, Value: Range{0, 1}, Kind: YesNo}, a.Only}}
	at := 1 + slices.IndexFunc(steps, func(step Step) bool { bind, ok := step.(*Bind); return ok && bind.Var == a.Only })
	return append(slices.Insert(steps, at, Step(given)), &ask)
}

func pointers(numbers []Number) (places []any) {
	for i := range numbers {
		places = append(places, &numbers[i])
	}
	return places
}
