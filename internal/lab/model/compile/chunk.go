package compile

import (
	"cmp"
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// A chunk is consecutive statements whose dice are rolled together. The state reaches
// them only as inputs to pools, such as a number of dice, so their outcomes serve many states.
//
// A name from outside may be added to, but not read. The chunk then yields the amount, which is why
// a round that moves one of two players has 11 outcomes, whatever their scores, and not one for each roll.
type chunk struct {
	inputs  []*plan.Var
	steps   []plan.Step
	outputs []plan.Node // one for each of the point's Targets
}

// A chunker makes a chunk.
type chunker struct {
	*compiler
	chunk
	before []plan.Step // roll nothing, and set the inputs
	after  []plan.Step // add the amounts

	local   varSet                  // what the statements have set
	inner   varSet                  // what expressions set, for their own use
	amounts map[*plan.Var]*plan.Var // by the name that is added to

	forced bool // pools from outside may be inputs too
	failed bool
}

func (k *chunker) changes(v *plan.Var) bool {
	return k.local.has(v) || k.inner.has(v) || k.amounts[v] != nil
}

// step returns a statement as the chunk runs it.
func (k *chunker) step(step plan.Step) plan.Step {
	switch x := step.(type) {
	case *plan.Bind:
		if addedTo(x) != nil && !k.local.has(x.Var) {
			return k.addition(x)
		}
		step = assign(x.Var, k.operand(x.Value, false))
	case *plan.Until, *plan.Deal:
		if own := ownPool(step); own != nil {
			k.local = k.local.with(own)
		}
		step = withOperands(step, func(x plan.Node) plan.Node { return k.operand(x, true) })
	case *plan.Branch:
		return k.branch(x)
	case *plan.Choose, *plan.Repeat, *plan.Stop, *plan.Given, *plan.Ask:
		k.failed = true
	}
	for _, v := range plan.Sets(step) {
		k.local, k.failed = k.local.with(v), k.failed || k.amounts[v] != nil
	}
	return step
}

func (k *chunker) addition(x *plan.Bind) plan.Step {
	at, mention, amount := x.Value.About().Span, addedTo(x), k.amounts[x.Var]
	if amount == nil {
		amount = changing(k.newVar(x.Var.Name, false))
		k.after, k.outputs = append(k.after, addTo(x.Var, ref(at, amount))), append(k.outputs, ref(at, amount))
	}
	var terms func(plan.Node) plan.Number
	terms = func(node plan.Node) plan.Number {
		if node == mention {
			return ref(at, amount)
		}
		sum := node.(*plan.Binary)
		return binary(sum.Op, terms(sum.X), k.operand(sum.Y, false).(plan.Number))
	}
	value := terms(x.Value)
	k.amounts[x.Var] = amount
	return assign(amount, value)
}

func (k *chunker) branch(x *plan.Branch) plan.Step {
	before, arms := k.local, []varSet(nil)
	branch := plan.Rebuild(x, func(cond plan.Node) plan.Node { return k.operand(cond, false) }, func(steps []plan.Step) (arm []plan.Step) {
		k.local = before
		for _, step := range steps {
			arm = append(arm, k.step(step))
		}
		arms = append(arms, k.local)
		return arm
	})
	k.local = arms[0].union(arms[1])
	for _, v := range k.members(k.local) { // where only one arm sets a name, its old value would be an input
		k.failed = k.failed || arms[0].has(v) != arms[1].has(v) && v.Changes || k.amounts[v] != nil
	}
	return branch
}

// operand is node for the whole of an expression.
func (k *chunker) operand(x plan.Node, withinPool bool) plan.Node {
	_, sets := uses(x)
	k.inner = k.inner.with(sets...)
	return k.node(x, withinPool)
}

// node returns x as the chunk works it out. Within a pool, numbers from outside become inputs.
func (k *chunker) node(x plan.Node, withinPool bool) plan.Node {
	isPool, isStat, v := is[plan.Pool](x), is[*plan.Stat](x), plan.Reads(x)
	switch {
	case k.failed || k.local.has(v) || k.inner.has(v):
		return x
	case v != nil:
		k.failed = k.amounts[v] != nil || isPool && !k.forced || !isPool && !withinPool
		return k.input(x)
	case !isPool && (withinPool || isStat) && movable(x):
		if free := plan.FreeVars(x); free != nil && !slices.ContainsFunc(free, k.changes) {
			k.failed = !withinPool
			return k.input(x)
		}
	}
	if die, other := comparedDie(x); die != nil && plan.Reads(other) != nil && plan.Reads(other).Hidden {
		withinPool = true // see unnester.compared
	}
	withinPool = withinPool || isStat || isPool && !is[*plan.PoolLet](x) // whose steps may do any arithmetic
	return withOperands(x, func(x plan.Node) plan.Node { return k.node(x, withinPool) })
}

func (k *chunker) input(x plan.Node) plan.Node {
	v := k.newVarFor(x)
	k.inputs, k.before = append(k.inputs, v), append(k.before, assign(v, x))
	return refLike(v, x)
}

// finish gives the chunk its outputs, and returns the names that they are for: the amounts, and then what is live after it.
func (k *chunker) finish(live varSet) (targets []*plan.Var) {
	var zeros []plan.Step
	for _, amount := range k.outputs {
		targets, zeros = append(targets, plan.Reads(amount)), append(zeros, assign(plan.Reads(amount), constant(amount.About().Span, 0)))
	}
	for _, step := range statements[plan.Step](k.steps) {
		for _, v := range plan.Sets(step) {
			if !k.local.has(v) || !live.has(v) || slices.Contains(targets, v) {
				continue
			}
			output := plan.Mention(v)
			if bind, ok := step.(*plan.Bind); ok && !v.Changes {
				output = refLike(v, bind.Value)
			}
			targets, k.outputs = append(targets, v), append(k.outputs, output)
		}
	}
	k.steps = append(zeros, k.steps...)
	return targets
}

// closed reports whether x can be rolled whole: it has no loop, and the state reaches it only as numbers that are inputs to its pools.
func (c *compiler) closed(x plan.Node) bool {
	defer c.forgetVars(len(c.Vars))
	k := &chunker{compiler: c, failed: c.loops(x)}
	k.operand(x, false)
	return !k.failed
}

// chunkOf makes a chunk of as many of the steps as it can take, and returns how many that is. It is of use only if that is all.
func (c *compiler) chunkOf(steps []plan.Step) (*chunker, int) {
	k := &chunker{compiler: c, amounts: map[*plan.Var]*plan.Var{}}
	// The hands of a large draw are too many to list, so what reads them goes with it, even beside the cards that were kept.
	count, _ := taking(steps[0])
	for i, step := range steps {
		k.forced = i == 0 || c.options.Choosing && count != nil
		if reads, sets := uses(step); run.Pure(step) && !slices.ContainsFunc(append(reads, sets...), k.changes) {
			k.before = append(k.before, step) // it may as well run first
		} else if k.steps = append(k.steps, k.step(step)); k.failed {
			return nil, i
		}
	}
	return k, len(steps)
}

// gather makes the chunk that starts with the first of the steps, which rolls, and returns how many steps it takes.
// It takes only those that belong together, as independent dice would multiply their outcomes.
// An outcome holds no pool, unless the chunk is the one statement that rolls it.
func (l *layout) gather(steps []plan.Step) (*chunker, int) {
	const lookAhead, fewEntries = 100, 2
	known := len(l.Vars)
	_, most := l.chunkOf(steps[:min(len(steps), lookAhead)])
	if count, _ := taking(steps[0]); count != nil && count.About().Value.Max <= fewEntries { // listing the hands is quickest
		most = 1
	}
	for {
		n := related(steps[:max(most, 1)])
		l.forgetVars(known)
		k, _ := l.chunkOf(steps[:n])
		most = slices.IndexFunc(steps[:n], func(step plan.Step) bool {
			_, sets := uses(step)
			return slices.ContainsFunc(sets, func(v *plan.Var) bool { return v.Pool && k.local.has(v) && l.live.after[steps[n-1]].has(v) })
		})
		if most < 0 || n == 1 {
			return k, n
		}
	}
}

// related returns the length of the shortest start of steps that sets nothing which the others read.
func related(steps []plan.Step) (n int) {
	lastRead := map[*plan.Var]int{}
	for i, step := range steps {
		own := map[any]bool{} // a name that is added to is not thereby read
		for _, item := range all[any](step) {
			if bind, ok := item.(*plan.Bind); ok {
				own[addedTo(bind)] = true
			} else if !own[item] {
				lastRead[plan.Reads(item)] = i
			}
		}
	}
	for i := 0; i <= n; i++ {
		_, sets := uses(steps[i])
		for _, v := range sets {
			n = max(n, lastRead[v])
		}
	}
	return n + 1
}

// taking returns the count and the pool of a step that only takes entries from a known pool, at random or by choice.
// The count is -1 for a choice of any number, and nil for a step of another kind.
func taking(step plan.Step) (count plan.Number, from plan.Pool) {
	switch x := any(step).(type) {
	case *plan.Deal:
		return x.Count, x.Deck
	case *plan.Choose:
		return cmp.Or(x.Count, constant(x.Span, -1)), x.From
	case *plan.Bind:
		if sample, ok := x.Value.(*plan.Sample); ok && run.Pure(sample.Count) && run.Pure(sample.Bag) {
			return sample.Count, sample.Bag
		}
	}
	return nil, nil
}
