package compile

import (
	"maps"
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
	compiler *compiler
	before   []plan.Step // roll nothing, and set the inputs
	steps    []plan.Step
	inputs   []*plan.Var

	local   map[*plan.Var]bool      // what the steps have set
	amounts map[*plan.Var]*plan.Var // by the name that is added to
	added   []plan.Step             // add the amounts

	forced bool // pools from outside may be inputs too
	failed bool
}

func (c *compiler) newChunk() *chunk {
	return &chunk{compiler: c, local: map[*plan.Var]bool{}, amounts: map[*plan.Var]*plan.Var{}}
}

// addedTo returns the mention of x in x = x + a - b and the like, or nil if the step has another form.
func addedTo(bind *plan.Bind) plan.Node {
	value := bind.Value
	for {
		sum, ok := value.(*plan.Binary)
		if !ok || sum.Op != plan.Add && sum.Op != plan.Sub {
			break
		}
		if value = sum.X; plan.Reads(value) == bind.Var {
			return value
		}
	}
	return nil
}

// lifts reports whether a step rolls nothing and may as well run before the chunk.
func (k *chunk) lifts(step plan.Step) bool {
	return run.Pure(step) && !plan.Contains(step, func(item any) bool {
		return slices.ContainsFunc(append(plan.Sets(item), plan.Reads(item)), k.changes)
	})
}

func (k *chunk) changes(v *plan.Var) bool { return k.local[v] || k.amounts[v] != nil }

// step returns a statement as the chunk runs it.
func (k *chunk) step(step plan.Step) plan.Step {
	switch x := step.(type) {
	case *plan.Bind:
		if mention := addedTo(x); mention != nil && !k.local[x.Var] {
			return k.addition(x, mention)
		}
		step = &plan.Bind{Var: x.Var, Value: k.node(x.Value, false)}
	case *plan.Until:
		k.local[x.Var] = true
		step = withOperands(x, func(x plan.Node) plan.Node { return k.node(x, true) })
	case *plan.Deal:
		step = withOperands(x, func(x plan.Node) plan.Node { return k.node(x, true) })
	case *plan.Branch:
		return k.branch(x)
	case *plan.Choose, *plan.Repeat, *plan.Stop, *plan.Given, *plan.Ask:
		k.failed = true
	}
	for _, v := range plan.Sets(step) {
		k.local[v], k.failed = true, k.failed || k.amounts[v] != nil
	}
	return step
}

func (k *chunk) addition(x *plan.Bind, mention plan.Node) plan.Step {
	at := x.Value.About().Span
	amount := k.amounts[x.Var]
	if amount == nil {
		amount = k.compiler.newChanging(x.Var.Name, false)
		k.added = append(k.added, addTo(x.Var, ref(at, amount)))
	}
	var terms func(plan.Node) plan.Number
	terms = func(node plan.Node) plan.Number {
		if node == mention {
			return ref(at, amount)
		}
		sum := node.(*plan.Binary)
		return binary(sum.Op, terms(sum.X), k.node(sum.Y, false).(plan.Number))
	}
	value := terms(x.Value)
	k.amounts[x.Var] = amount
	return &plan.Bind{Var: amount, Value: value}
}

func (k *chunk) branch(x *plan.Branch) plan.Step {
	before := k.local
	var arms []map[*plan.Var]bool
	branch := plan.Rebuild(x, func(cond plan.Node) plan.Node { return k.node(cond, false) }, func(steps []plan.Step) (arm []plan.Step) {
		k.local = maps.Clone(before)
		for _, step := range steps {
			arm = append(arm, k.step(step))
		}
		arms = append(arms, k.local)
		return arm
	})
	maps.Copy(before, arms[0])
	maps.Copy(before, arms[1])
	k.local = before
	for v := range k.local { // where only one arm sets a name, its old value would be an input
		k.failed = k.failed || arms[0][v] != arms[1][v] && v.Changes || k.amounts[v] != nil
	}
	return branch
}

// node returns x as the chunk works it out. Within a pool, numbers from outside become inputs.
func (k *chunk) node(x plan.Node, withinPool bool) plan.Node {
	_, isPool := x.(plan.Pool)
	_, isStat := x.(*plan.Stat)
	v := plan.Reads(x)
	switch {
	case k.failed || k.local[v]:
		return x
	case v != nil && (k.amounts[v] != nil || isPool && !k.forced || !isPool && !withinPool):
		k.failed = true
		return x
	case v != nil:
		return k.input(x)
	case !isPool && (withinPool || isStat) && run.Pure(x):
		if free := plan.FreeVars(x); len(free) > 0 && !slices.ContainsFunc(free, k.changes) && !plan.Contains(x, risky) {
			k.failed = !withinPool
			return k.input(x)
		}
	}
	// The Vars of an expression are its own, so they are in neither arm of a branch around it.
	var own []*plan.Var
	defer func() {
		for _, v := range own {
			delete(k.local, v)
		}
	}()
	claim := func(item any) {
		for _, v := range plan.Sets(item) {
			if !k.local[v] {
				k.local[v], own = true, append(own, v)
			}
		}
	}
	claim(x)
	if die, other := comparedDie(x); die != nil && plan.Reads(other) != nil && plan.Reads(other).Hidden {
		withinPool = true // see unnester.compared
	}
	inner := func(x plan.Node) plan.Node { return k.node(x, withinPool || isPool || isStat) }
	var block func([]plan.Step) []plan.Step
	block = func(steps []plan.Step) (rebuilt []plan.Step) {
		for _, step := range steps {
			claim(step)
			rebuilt = append(rebuilt, plan.Rebuild(step, inner, block))
		}
		return rebuilt
	}
	if _, isLet := x.(*plan.PoolLet); isLet {
		isPool = false // its steps may do any arithmetic
	}
	return plan.Rebuild(x, inner, block)
}

func (k *chunk) input(x plan.Node) plan.Node {
	_, isPool := x.(plan.Pool)
	v := k.compiler.newVar(x.About().Span.Short(), isPool)
	k.inputs, k.before = append(k.inputs, v), append(k.before, &plan.Bind{Var: v, Value: x})
	return refLike(v, x)
}

// closed reports whether the state reaches x only as numbers that are inputs to its pools.
func (c *compiler) closed(x plan.Node) bool {
	defer c.forgetVars(len(c.vars))
	k := c.newChunk()
	k.node(x, false)
	return !k.failed
}

// chunkOf returns the chunk of as many of the steps as it can take, and how many that is.
func (c *compiler) chunkOf(steps []plan.Step) (*chunk, int) {
	k := c.newChunk()
	// The hands of a large draw are too many to list, so what reads them goes with it, even beside the cards that were kept.
	draws := false
	if c.Choosing && len(steps) > 0 {
		count, _ := taking(steps[0])
		draws = count != nil
	}
	for i, step := range steps {
		if k.forced = i == 0 || draws; k.lifts(step) {
			k.before = append(k.before, step)
			continue
		}
		if k.steps = append(k.steps, k.step(step)); k.failed {
			return nil, i
		}
	}
	return k, len(steps)
}

// gather returns the chunk that starts with the first of the steps, which rolls, and how many steps it takes.
// It takes only those that belong together, as independent dice would multiply their outcomes.
// An outcome holds no pool, unless the chunk is the one statement that rolls it.
func (c *compiler) gather(steps []plan.Step, liveAfter func(plan.Step) varSet) (*chunk, int) {
	const lookAhead = 100
	known := len(c.vars)
	_, most := c.chunkOf(steps[:min(len(steps), lookAhead)])
	if takesFew(steps[0]) {
		most = 1
	}
	for {
		n := related(steps[:max(most, 1)])
		c.forgetVars(known)
		k, _ := c.chunkOf(steps[:n])
		live := liveAfter(steps[n-1])
		leaks := func(v *plan.Var) bool { return v.Pool && k.local[v] && live.has(v) }
		most = slices.IndexFunc(steps[:n], func(step plan.Step) bool {
			return plan.Contains(step, func(item any) bool { return slices.ContainsFunc(plan.Sets(item), leaks) })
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
		plan.Inspect(step, func(item any) bool {
			if bind, ok := item.(*plan.Bind); ok {
				own[addedTo(bind)] = true
			}
			if v := plan.Reads(item); v != nil && !own[item] {
				lastRead[v] = i
			}
			return true
		})
	}
	n = 1
	for i := 0; i < n; i++ {
		plan.Inspect(steps[i], func(item any) bool {
			for _, v := range plan.Sets(item) {
				n = max(n, lastRead[v]+1)
			}
			return true
		})
	}
	return n
}

// takesFew reports whether a step takes so few entries from a pool that listing the hands is quickest.
func takesFew(step plan.Step) bool {
	count, _ := taking(step)
	return count != nil && count.About().Value.Max <= 2
}

// taking returns the count and the bag of a step that only takes entries at random from a known pool.
func taking(step plan.Step) (count plan.Number, bag plan.Pool) {
	if deal, ok := step.(*plan.Deal); ok {
		return deal.Count, deal.Deck
	}
	if bind, ok := step.(*plan.Bind); ok {
		if sample, ok := bind.Value.(*plan.Sample); ok && run.Pure(sample.Count) && run.Pure(sample.Bag) {
			return sample.Count, sample.Bag
		}
	}
	return nil, nil
}
