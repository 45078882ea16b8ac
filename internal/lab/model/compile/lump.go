package compile

import (
	"fmt"
	"maps"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// lumpDecks rewrites the lists that are dealt from, so that one face stands for all that nothing tells apart.
// A game that waits for an ace then has a deck of aces and others, and 49 states in place of 2^48.
func (c *compiler) lumpDecks(steps []plan.Step, results []*plan.Var) []plan.Step {
	l := &lumping{cards: map[*plan.Var]bool{}, setters: map[*plan.Var]int{}, card: map[*plan.Var]*plan.Var{}}
	if len(c.plan.Choices) > 0 || !l.findCards(steps) { // a strategy sees the real cards
		return steps
	}
	plan.EachStatement(steps, l.statement)
	for _, v := range results {
		l.failed = l.failed || l.cards[v] || l.card[v] != nil && v.Pool
		if l.card[v] != nil && !v.Pool {
			l.probes = append(l.probes, ref(v.Span, v))
		}
	}
	if l.failed {
		return steps
	}
	var examples map[*plan.List]map[int64]int64
	if budget.Catch(func() { examples = l.examples(len(c.vars)) }) != nil { // a probe may fail on a face that it would never meet
		return steps
	}
	replace := func(x plan.Node) plan.Node {
		list, ok := x.(*plan.List)
		if !ok || !slices.Contains(l.lists, list) {
			return nil
		}
		var entries []int64
		for face, copies := range list.Faces.All() {
			entries = append(entries, slices.Repeat([]int64{examples[list][face]}, int(copies))...)
		}
		return listOf(list.Span, entries)
	}
	maps.Copy(c.renamed, l.cards)
	for v := range l.card {
		c.renamed[v] = true
	}
	var lumped []plan.Step
	for _, step := range steps {
		lumped = append(lumped, substituted(step, replace))
	}
	return lumped
}

// A lumping finds all that a program asks of the entries of its decks.
type lumping struct {
	cards   map[*plan.Var]bool // the decks, and the pools that are dealt or gathered from them
	lists   []*plan.List       // where their entries come from
	setters map[*plan.Var]int

	card    map[*plan.Var]*plan.Var // for a hand of one card, and a name that it alone decides, that hand
	derived []plan.Step             // set those names
	probes  []plan.Node             // two faces are alike if each of these is equal for them
	failed  bool
}

// mostLumped keeps the work of trying every face small.
const mostLumped = 10_000

// findCards reports whether there are decks, and all their entries come from lists.
func (l *lumping) findCards(steps []plan.Step) (ok bool) {
	var gathers func(plan.Node) bool
	gathers = func(x plan.Node) bool {
		switch x := x.(type) {
		case *plan.Merge:
			return !slices.ContainsFunc(x.Parts, func(part plan.Pool) bool { return !gathers(part) })
		case *plan.List:
			l.lists = append(l.lists, x)
			return x.Faces.Total() <= mostLumped
		case *plan.PoolRef:
			l.cards[x.Var] = true
			return true
		}
		return false
	}
	for known := -1; known < len(l.cards); {
		known, ok, l.lists = len(l.cards), true, nil
		clear(l.setters)
		plan.EachStatement(steps, func(step plan.Step) {
			sets := plan.Sets(step)
			for _, v := range sets {
				l.setters[v]++
			}
			deal, isDeal := step.(*plan.Deal)
			bind, isBind := step.(*plan.Bind)
			switch {
			case isDeal:
				l.cards[deal.Hand], l.cards[deal.Rest], ok = true, true, gathers(deal.Deck) && ok
			case isBind && (l.cards[bind.Var] || l.merges(bind.Value)):
				l.cards[bind.Var], ok = true, gathers(bind.Value) && ok
			case slices.ContainsFunc(sets, func(v *plan.Var) bool { return l.cards[v] }):
				ok = false
			}
		})
	}
	return ok && len(l.cards) > 0
}

// merges reports whether x is some of the cards as they are, perhaps with other entries.
func (l *lumping) merges(x plan.Node) bool {
	merge, ok := x.(*plan.Merge)
	return l.cards[plan.Reads(x)] || ok && slices.ContainsFunc(merge.Parts, func(part plan.Pool) bool { return l.merges(part) })
}

func (l *lumping) statement(step plan.Step) {
	if deal, ok := step.(*plan.Deal); ok {
		if plan.Inspect(deal.Count, l.visit); l.setters[deal.Hand] == 1 && deal.Count.About().Value == plan.Only(1) {
			l.card[deal.Hand] = deal.Hand
		}
		return
	}
	if bind, ok := step.(*plan.Bind); ok {
		if hand := l.decider(bind.Value); hand != nil && l.setters[bind.Var] == 1 {
			l.card[bind.Var], l.derived = hand, append(l.derived, bind)
			return
		}
		if l.cards[bind.Var] {
			return
		}
	}
	for _, node := range plan.Operands(step) {
		plan.Inspect(node, l.visit)
	}
}

// decider returns the hand of one card that alone decides x, or nil.
func (l *lumping) decider(x plan.Node) *plan.Var {
	free := plan.FreeVars(x)
	if len(free) == 0 || !run.Pure(x) || slices.ContainsFunc(free, func(v *plan.Var) bool { return l.card[v] != l.card[free[0]] }) {
		return nil
	}
	return l.card[free[0]]
}

func (l *lumping) visit(item any) bool {
	x, isNode := item.(plan.Node)
	if _, isNumber := item.(plan.Number); isNumber && l.decider(x) != nil || isNode && l.entrywise(x) {
		l.probes = append(l.probes, x)
		return false
	}
	v := plan.Reads(item)
	l.failed = l.failed || l.cards[v] || l.card[v] != nil
	return true
}

// entrywise reports whether x adds up or gathers what each of some cards gives by itself, as ranks(hand) does.
func (l *lumping) entrywise(x plan.Node) bool {
	var pool plan.Pool
	switch x := x.(type) {
	case *plan.Stat:
		if !x.Kind.Is(plan.Additive) || x.Arg != nil && (len(plan.FreeVars(x.Arg)) > 0 || !run.Pure(x.Arg)) {
			return false
		}
		pool = x.Pool
	case *plan.Each:
		if x.Over != plan.OverEntries || !run.Pure(x.Body) ||
			slices.ContainsFunc(plan.FreeVars(x.Body), func(v *plan.Var) bool { return v != x.First }) {
			return false
		}
		pool = x.Pool
	default:
		return false
	}
	return l.cards[plan.Reads(pool)] || l.entrywise(pool)
}

// examples returns, for each face of each list, the first of that list that gives every probe the same value.
// One from another list might lie outside the facts of the pools that are made from this one.
func (l *lumping) examples(registers int) (examples map[*plan.List]map[int64]int64) {
	pools, frame := run.NewPools(), make(run.Frame, registers)
	compiler := run.NewCompiler(pools, nil)
	derive := compiler.Steps(l.derived)
	var probes []func(run.Frame) int64
	for _, probe := range l.probes {
		probes = append(probes, compiler.Node(probe))
	}
	examples = map[*plan.List]map[int64]int64{}
	values := make([]int64, len(probes))
	for _, list := range l.lists {
		firsts := map[string]int64{}
		examples[list] = map[int64]int64{}
		for face := range list.Faces.All() {
			for v := range l.cards {
				frame[v.Index] = pools.Intern([]int64{face})
			}
			derive(frame)
			for i, probe := range probes {
				values[i] = probe(frame)
			}
			key := fmt.Sprint(values)
			if _, known := firsts[key]; !known {
				firsts[key] = face
			}
			examples[list][face] = firsts[key]
		}
	}
	return examples
}
