package decision

import (
	"math"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
)

// A problem is a small graph with rewards that are floats, and the values found for it so far.
type problem struct {
	graph   *Graph
	kinds   []Kind
	rewards []float64 // by edge
	values  []float64 // by node
	meter   *dist.Meter

	changes [2][]float64 // scratch for settle
}

// How many sweeps are tried before a slower method that is sure to get there.
const patience = 150

// optimise finds the best values and a policy that earns them. They are only estimates, which a proof
// must follow. Unless every policy ends, it may instead stop at one that seems to gain by never ending.
func (p *problem) optimise(alwaysEnds bool) (found policy, ends bool) {
	g := p.graph
	if !alwaysEnds {
		in := g.inbound()
		return p.iteratePolicies(g.waysOut(in, nil, false), in)
	}
	settled := p.settle(nil, patience)
	greedy := make(policy, g.Nodes())
	for n := int32(Start); n < g.Nodes(); n++ {
		if p.kinds[n] != Chance {
			greedy[n], _ = p.best(n)
		}
	}
	if settled {
		return greedy, true
	}
	return p.iteratePolicies(greedy, nil)
}

func (p *problem) worth(e int32) float64 { return p.rewards[e] + p.values[p.graph.to[e]] }

// best returns the best edge of a Max or Min node, and what it is worth.
func (p *problem) best(n int32) (edge int32, value float64) {
	sign := p.kinds[n].Sign()
	value = math.Inf(-1)
	for e := p.graph.first[n]; e < p.graph.first[n+1]; e++ {
		if worth := sign * p.worth(e); worth > value {
			edge, value = e, worth
		}
	}
	return edge, sign * value
}

// mean returns what a Chance node is worth.
func (p *problem) mean(n int32) (value float64) {
	first, chances := p.graph.first[n], p.graph.odds[n].Chances
	to, rewards, values := p.graph.to[first:][:len(chances)], p.rewards[first:][:len(chances)], p.values
	for i, chance := range chances {
		value += float64(chance * (rewards[i] + values[to[i]])) // The conversion forbids fusing, so all processors agree.
	}
	return value
}

// settle is Gauss-Seidel iteration, under a policy or else with the best edges.
// It reports whether the values stopped changing within so many sweeps.
func (p *problem) settle(fixed policy, sweeps int) bool {
	changes, earlier := zeroed(p.changes[0], len(p.values)), zeroed(p.changes[1], len(p.values))
	p.changes = [2][]float64{changes, earlier}
	for range sweeps {
		p.meter.Spend(sweepCost, p.graph.Edges())
		var moving bool
		for n := int32(Start); n < p.graph.Nodes(); n++ {
			var value float64
			switch {
			case p.kinds[n] == Chance:
				value = p.mean(n)
			case fixed != nil:
				value = p.worth(fixed[n])
			default:
				_, value = p.best(n)
			}
			changes[n], p.values[n] = value-p.values[n], value
			moving = moving || math.Abs(changes[n]) > 32*unitRoundoff*p.size(n)
		}
		if !moving {
			return true
		}
		p.leap(changes, earlier)
		changes, earlier = earlier, changes
	}
	return false
}

// size adds up the terms of a node's equation, made positive. That sets how finely its value can be known.
func (p *problem) size(n int32) (size float64) {
	if p.kinds[n] != Chance {
		e, _ := p.best(n)
		return math.Abs(p.rewards[e]) + math.Abs(p.values[p.graph.to[e]])
	}
	for i, chance := range p.graph.odds[n].Chances {
		e := p.graph.first[n] + int32(i)
		size += float64(chance * (math.Abs(p.rewards[e]) + math.Abs(p.values[p.graph.to[e]])))
	}
	return size
}

// leap is Aitken's extrapolation. Where each sweep changes the values by the
// same fraction of what the one before did, it adds all the changes that are to come.
func (p *problem) leap(changes, earlier []float64) {
	var now, cross, before float64
	for n, change := range changes {
		now, cross, before = now+float64(change*change), cross+float64(change*earlier[n]), before+float64(earlier[n]*earlier[n])
	}
	ratio := cross / before
	if misfit := 1 - float64(ratio*cross)/now; ratio > 0 && ratio < 0.999 && misfit < 0.01*(1-ratio)*(1-ratio) {
		for n, change := range changes {
			p.values[n] += float64(change * (ratio / (1 - ratio)))
		}
		clear(changes)
	}
}

// iteratePolicies improves a policy that ends until nobody gains by a switch, the opponent answering
// each move of the player in full (Hoffman and Karp). It takes the inbound edges if some policies never end.
func (p *problem) iteratePolicies(current policy, in *inbound) (found policy, ends bool) {
	for least := 32 * unitRoundoff; ; {
		p.evaluate(current)
		next, gain := p.improve(current, Min, least)
		if gain == 0 {
			next, gain = p.improve(current, Max, least)
		}
		if gain == 0 {
			return current, true
		}
		if in != nil && slices.Contains(p.graph.waysOut(in, next.edges(p.graph), false), none) {
			return next, false
		}
		if gain < 1e-10*max(largest(p.values), largest(p.rewards)) {
			least *= 2 // or rounding could switch between equal options for ever
		}
		current = next
	}
}

func largest(numbers []float64) float64 { return max(slices.Max(numbers), -slices.Min(numbers)) }

// improve switches the nodes of one kind whose relative gain is above least, and returns the largest gain.
func (p *problem) improve(current policy, kind Kind, least float64) (next policy, most float64) {
	p.meter.Spend(searchCost, p.graph.Edges())
	next = slices.Clone(current)
	size := func(e int32) float64 { return math.Abs(p.rewards[e]) + math.Abs(p.values[p.graph.to[e]]) }
	for n := int32(Start); n < p.graph.Nodes(); n++ {
		if p.kinds[n] != kind {
			continue
		}
		edge, value := p.best(n)
		if gain := math.Abs(value - p.worth(current[n])); gain > least*(size(edge)+size(current[n]))+underflow {
			next[n], most = edge, max(most, gain)
		}
	}
	return next, most
}
