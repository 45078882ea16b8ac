package plan

// A hoister lifts choices and loops out of the expressions that calls have put them in, so that
// each stands among statements. Whatever was worked out before one gets a hidden name first.
// That keeps the order of rolling, and leaves no part of the state outside a Var.
type hoister struct {
	lifts map[any]bool // whether a step or a node holds a choice or a loop
	steps []Step
}

func hoist(steps []Step) []Step {
	h := &hoister{lifts: map[any]bool{}}
	for _, step := range steps {
		h.mark(step)
	}
	return h.block(steps)
}

func (h *hoister) mark(item any) bool {
	_, isLoop := item.(*Repeat)
	lifts := IsChoice(item) || isLoop
	parts(item, func(part any) { lifts = h.mark(part) || lifts })
	if lifts {
		h.lifts[item] = true
	}
	return lifts
}

// apart returns the steps that lift adds.
func (h *hoister) apart(lift func()) []Step {
	outer := h.steps
	h.steps = nil
	lift()
	outer, h.steps = h.steps, outer
	return outer
}

func (h *hoister) block(steps []Step) []Step {
	return h.apart(func() {
		for _, step := range steps {
			h.step(step)
		}
	})
}

func (h *hoister) step(step Step) {
	if h.lifts[step] {
		h.operands(step)
	}
	h.steps = append(h.steps, step)
}

// node returns what is left of n once its steps have been lifted.
func (h *hoister) node(n Node) Node {
	if !h.lifts[n] {
		return n
	}
	// The rolls that are lifted out no longer count here.
	n.About().Rolls.Min = 0
	switch x := n.(type) {
	case *Let:
		h.steps = append(h.steps, h.block(x.Steps)...)
		return h.node(x.Value)
	case *PoolLet:
		h.steps = append(h.steps, h.block(x.Steps)...)
		return h.node(x.Value)
	case *If:
		if h.lifts[x.Then] || h.lifts[x.Else] {
			return h.branch(x, x.Cond, x.Then, x.Else)
		}
		x.Cond = h.node(x.Cond).(Number)
	case *PoolIf:
		if h.lifts[x.Then] || h.lifts[x.Else] {
			return h.branch(x, x.Cond, x.Then, x.Else)
		}
		x.Cond = h.node(x.Cond).(Number)
	default:
		h.operands(n)
	}
	return n
}

// branch turns the expression whole, which picks by cond, into a statement.
func (h *hoister) branch(whole Node, cond Number, then, otherwise Node) Node {
	at := whole.About().Span
	result, branch := HiddenVar(at, whole, whole.About().Kind), &Branch{Span: at, Cond: h.node(cond).(Number)}
	block := func(n Node) []Step {
		return h.apart(func() {
			bind := &Bind{Var: result, Value: h.node(n)}
			h.steps = append(h.steps, bind)
		})
	}
	branch.Then, branch.Else = block(then), block(otherwise)
	h.steps = append(h.steps, branch)
	return NewRef(at, result, whole)
}

// enclosed lifts the steps of the body of a Times, an Each or an Until as far as its own start.
func (h *hoister) enclosed(body Node) Node {
	at, rest := body.About().Span, body
	steps := h.apart(func() { rest = h.node(body) })
	return NewLet(at, steps, rest, "")
}

// operands lifts the steps of all that stands directly in item.
func (h *hoister) operands(item any) {
	switch x := item.(type) {
	case *Until:
		x.Body = h.enclosed(x.Body).(Number)
	case *Branch:
		h.inOrder(&x.Cond)
		x.Then, x.Else = h.block(x.Then), h.block(x.Else)
	case *Repeat:
		h.inOrder(&x.Count)
		x.Body = h.block(x.Body)
		if h.lifts[x.Until] {
			test := &Branch{Span: x.Span, Cond: x.Until, Then: []Step{&Stop{x.Span}}}
			h.lifts[test] = true
			x.Until, x.Body = nil, append(h.block([]Step{test}), x.Body...)
		}
	case *Times:
		h.inOrder(&x.Count)
		x.Body = h.enclosed(x.Body).(Number)
	case *Each:
		h.inOrder(&x.Pool, &x.Other)
		x.Body = h.enclosed(x.Body).(Pool)
	default:
		h.inOrder(places(nil, item)...)
	}
}

// inOrder lifts the steps of operands that are worked out one after another.
func (h *hoister) inOrder(operands ...any) {
	for len(operands) > 0 && !h.lifts[nodeAt(operands[len(operands)-1])] {
		operands = operands[:len(operands)-1]
	}
	for i, place := range operands {
		if n := nodeAt(place); i == len(operands)-1 {
			setNode(place, h.node(n))
		} else if n != nil {
			setNode(place, h.named(h.node(n), n.About().Kind))
		}
	}
}

// named adds a step that works out n now, unless it can only ever have one value, and returns what to read later.
func (h *hoister) named(n Node, kind Kind) Node {
	_, isConst := n.(*Const)
	if _, isList := n.(*List); isConst || isList || Reads(n) != nil {
		return n
	}
	variable := HiddenVar(n.About().Span, n, kind)
	h.steps = append(h.steps, &Bind{Var: variable, Value: n})
	return NewRef(variable.Span, variable, n)
}
