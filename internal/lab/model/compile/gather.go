package compile

import (
	"slices"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// This file decides which statements make one chunk.

// closed reports whether the situation reaches x only as numbers that are inputs to its pools.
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
