package compile

import (
	"fmt"
	"maps"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// This file makes pools alike that nothing tells apart: by their faces in a deck, and by their repeats in a roll.

// lumpDecks rewrites the lists that are dealt from, so that one face stands for all that nothing tells apart.
// A game that waits for an ace then has a deck of aces and others, and 49 states in place of 2^48.
func (c *compiler) lumpDecks(steps []plan.Step, results []*plan.Var) []plan.Step {
	_, sets := c.countUses(steps...)
	l := &lumping{setters: sets, card: map[*plan.Var]*plan.Var{}}
	if !l.findCards(steps) {
		return steps
	}
	plan.EachStatement(steps, l.statement)
	for _, v := range results {
		if l.failed = l.failed || l.cards.has(v) || l.card[v] != nil && v.Pool; l.card[v] != nil {
			l.probes = append(l.probes, ref(v.Span, v))
		}
	}
	var lumped map[plan.Node]plan.Node
	if l.failed || budget.Catch(func() { lumped = l.lumped(c.Program) }) != nil { // a probe may fail on a face that it would never meet
		return steps
	}
	c.renamed = c.renamed.union(l.cards).with(slices.Collect(maps.Keys(l.card))...)
	return rewritten(steps, func(step plan.Step) []plan.Step {
		return []plan.Step{withOwnNodes(step, func(x plan.Node) plan.Node { return lumped[x] })}
	})
}

// A lumping finds all that a program asks of the entries of its decks.
type lumping struct {
	cards   varSet       // the decks, and the pools that are dealt or gathered from them
	lists   []*plan.List // where their entries come from
	setters map[*plan.Var]int

	card    map[*plan.Var]*plan.Var // for a hand of one card, and a name that it alone decides, that hand
	derived []plan.Step             // set those names
	probes  []plan.Node             // two faces are alike if each of these is equal for them
	failed  bool
}

// findCards reports whether there are decks, and all their entries come from lists.
func (l *lumping) findCards(steps []plan.Step) (ok bool) {
	const mostLumped = 10_000 // keeps the work of trying every face small
	settle(&l.cards, func() {
		ok, l.lists = true, nil
		for _, step := range statements[plan.Step](steps) {
			var sources []plan.Node
			if is[*plan.Deal](step) || is[*plan.Bind](step) {
				operands := plan.Operands(step)
				sources = partsOf(operands[len(operands)-1])
			}
			if !is[*plan.Deal](step) && !slices.ContainsFunc(plan.Sets(step), l.cards.has) &&
				!slices.ContainsFunc(sources, func(x plan.Node) bool { return l.cards.has(plan.Reads(x)) }) {
				continue
			}
			l.cards, ok = l.cards.with(plan.Sets(step)...), ok && (is[*plan.Deal](step) || is[*plan.Bind](step))
			for _, source := range sources {
				if list, isList := source.(*plan.List); isList && list.Faces.Total() <= mostLumped {
					l.lists = append(l.lists, list)
				} else if is[*plan.PoolRef](source) {
					l.cards = l.cards.with(plan.Reads(source))
				} else {
					ok = false
				}
			}
		}
	})
	return ok && l.lists != nil
}

// partsOf returns what x merges, however deeply, or else x itself.
func partsOf(x plan.Node) (parts []plan.Node) {
	merge, ok := x.(*plan.Merge)
	if !ok {
		return []plan.Node{x}
	}
	for _, part := range merge.Parts {
		parts = append(parts, partsOf(part)...)
	}
	return parts
}

func (l *lumping) statement(step plan.Step) {
	nodes := plan.Operands(step)
	if deal, ok := step.(*plan.Deal); ok {
		if nodes = []plan.Node{deal.Count}; l.setters[deal.Hand] == 1 && deal.Count.About().Value == plan.Only(1) {
			l.card[deal.Hand] = deal.Hand
		}
	} else if bind, ok := step.(*plan.Bind); ok {
		if hand := l.decider(bind.Value); hand != nil && l.setters[bind.Var] == 1 {
			l.card[bind.Var], l.derived = hand, append(l.derived, bind)
		}
		if l.card[bind.Var] != nil || l.cards.has(bind.Var) {
			return
		}
	}
	for _, node := range nodes {
		plan.Inspect(node, func(item any) bool {
			if is[plan.Number](item) && l.decider(item) != nil || l.entrywise(item) {
				l.probes = append(l.probes, item.(plan.Node))
				return false
			}
			l.failed = l.failed || l.cards.has(plan.Reads(item)) || l.card[plan.Reads(item)] != nil
			return true
		})
	}
}

// decider returns the hand of one card that alone decides a node, or nil.
func (l *lumping) decider(x any) *plan.Var {
	free := plan.FreeVars(x)
	if len(free) == 0 || !run.Pure(x) || !every(free, func(v *plan.Var) bool { return l.card[v] == l.card[free[0]] }) {
		return nil
	}
	return l.card[free[0]]
}

// entrywise reports whether item adds up or gathers what each of some cards gives by itself, as ranks(hand) does.
func (l *lumping) entrywise(item any) bool {
	var pool plan.Pool
	if x, ok := item.(*plan.Stat); ok && additive(x.Kind) {
		pool = x.Pool
	} else if x, ok := item.(*plan.Each); ok && x.Over == plan.OverEntries {
		pool = x.Pool
	} else {
		return false
	}
	rest := withOperands(item, func(x plan.Node) plan.Node {
		if x == pool {
			return merged(x.About().Span)
		}
		return x
	})
	return run.Pure(rest) && plan.FreeVars(rest) == nil && (l.cards.has(plan.Reads(pool)) || l.entrywise(pool))
}

// lumped returns each list with every face replaced by the first of that list that gives each probe the same value.
// One from another list might lie outside the facts of the pools that are made from this one.
func (l *lumping) lumped(p *Program) map[plan.Node]plan.Node {
	pools, frame, lumped := run.NewPools(), p.NewFrame(), map[plan.Node]plan.Node{}
	compiler := run.NewCompiler(pools, nil)
	derive, probes := compiler.Steps(l.derived), []run.Func(nil)
	for _, probe := range l.probes {
		probes = append(probes, compiler.Node(probe))
	}
	for _, list := range l.lists {
		firsts, entries := map[string]int64{}, []int64(nil)
		for face, copies := range list.Faces.All() {
			for _, v := range p.members(l.cards) {
				frame[v.Index] = pools.Intern([]int64{face})
			}
			derive(frame)
			var key []byte
			for _, probe := range probes {
				key = fmt.Append(key, probe(frame), " ")
			}
			if _, known := firsts[string(key)]; !known {
				firsts[string(key)] = face
			}
			entries = append(entries, slices.Repeat([]int64{firsts[string(key)]}, int(copies))...)
		}
		lumped[list] = listOf(list.Span, entries)
	}
	return lumped
}

// dropRepeats keeps one entry of each face in the rolls of which nothing asks how often a face came up.
// A player who holds one of each face then has 3,301 ways to roll 7d12, in place of 31,824.
func (c *compiler) dropRepeats(steps []plan.Step, results []*plan.Var) []plan.Step {
	counted := &multiplicities{setOf(results...)}
	settle(&counted.varSet, func() { plan.InspectSteps(steps, counted.visit) })
	return rewritten(steps, func(step plan.Step) []plan.Step {
		if bind, ok := step.(*plan.Bind); ok && bind.Var.Pool && !counted.has(bind.Var) {
			c.renamed = c.renamed.with(bind.Var)
			dice, rolls := bind.Value.(*plan.Dice)
			merge, merges := bind.Value.(*plan.Merge)
			if rolls && dice.Size.Max > 1 || merges && !merge.Ordered && len(merge.Parts) > 1 && every(merge.Parts, isName) {
				bind.Value = c.eachSet(bind.Value.(plan.Pool), false)
			}
		}
		return []plan.Step{step}
	})
}

// eachSet returns a pool with one entry for each set of another: its face, or else its size.
func (c *compiler) eachSet(of plan.Pool, size bool) plan.Pool {
	at, facts := of.About().Span, *of.AboutPool()
	facts.Size.Min, facts.Value, facts.Ordered = min(facts.Size.Min, 1), plan.Everything, false
	each := &plan.Each{PoolFacts: facts, Over: plan.OverSets, Pool: of, First: c.newVar("face", false), Second: c.newVar("copies", false)}
	if each.Body = entry(ref(at, each.First)); size {
		each.Body = entry(ref(at, each.Second))
	}
	return each
}

// multiplicities holds the pools in which it matters how many entries show a face.
type multiplicities struct{ varSet }

// visit is for [plan.Inspect]. It marks every pool that is read, but those that are asked only which faces they have.
func (counted *multiplicities) visit(item any) bool {
	var asked, other plan.Node
	switch x := item.(type) {
	case *plan.PoolRef:
		counted.varSet = counted.with(x.Var)
	case *plan.Bind:
		if x.Var.Pool && !counted.has(x.Var) {
			asked = x.Value
		}
	case *plan.Stat:
		if x.Kind.Is(plan.PresenceOnly) {
			asked = x.Pool
		}
	case *plan.Binary: // a count of which it is only asked whether it is 0
		count, isStat := x.X.(*plan.Stat)
		limit, fixed := valueOf(x.Y, nil)
		if isStat && fixed && count.Kind == plan.Count && x.Op.Compares() && (limit == 0 || limit == 1 && (x.Op == plan.Ge || x.Op == plan.Lt)) {
			asked, other = count.Pool, count.Arg
		}
	case *plan.Each:
		if x.Over == plan.OverSets && !slices.Contains(plan.FreeVars(x.Body), x.Second) {
			asked, other = x.Pool, x.Body
		}
	case *plan.Common:
		if hasNoRepeats(x.Other) {
			asked, other = x.Pool, x.Other
		} else if hasNoRepeats(x.Pool) {
			asked, other = x.Other, x.Pool
		}
	}
	if asked != nil {
		counted.askFaces(asked)
	}
	if other != nil {
		plan.Inspect(other, counted.visit)
	}
	return asked == nil
}

// askFaces visits a pool of which only the faces matter.
func (counted *multiplicities) askFaces(pool plan.Node) {
	for _, part := range partsOf(pool) {
		if each, ok := part.(*plan.Each); ok && each.Over == plan.OverEntries && run.Pure(each.Body) {
			counted.askFaces(each.Pool)
			plan.Inspect(each.Body, counted.visit)
		} else if !is[*plan.PoolRef](part) {
			plan.Inspect(part, counted.visit)
		}
	}
}

func hasNoRepeats(pool plan.Pool) bool {
	list, isList := pool.(*plan.List)
	return is[*plan.Interval](pool) || isList && every(list.Faces, func(run plan.Run) bool { return run.Weight == 1 })
}
