package decision

import (
	"errors"
	"math"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
)

const (
	unitRoundoff = 0x1p-53
	underflow    = 1e-280 // more than is lost where a chance is too small for a float
	spareTerms   = 6      // cover the rounding of a chance, of a reward, and of the bound itself
)

// Rounding bounds the error of a sum of so many terms, each a chance times a reward
// plus a value, where size is that sum with every reward and value made positive.
func Rounding(terms int, size float64) float64 {
	return float64(terms+spareTerms)*unitRoundoff*size + underflow
}

var errMayNotEnd = errors.New("some way of playing never ends")

// An estimator finds values in floats, and proves how near the truth each is.
type estimator struct {
	graph     *Graph
	meter     *dist.Meter
	collapsed bool // the graph is a collapse, and so may have policies that never end
	values    []float64
	bounds    []float64

	part          *part
	game, slack   problem
	margins       []float64
	everyoneGains []Kind
}

// estimate fills in values and bounds for all that the roots reach.
func (es *estimator) estimate(roots []int32) (err error) {
	g := es.graph
	es.values, es.bounds, es.part = make([]float64, g.Nodes()), make([]float64, g.Nodes()), newPart(g)
	es.meter.Spend(searchCost, g.Edges())
	g.components(roots, nil, func(nodes []int32) {
		switch {
		case err != nil:
		case g.cyclic(nodes):
			err = es.component(nodes)
		default:
			es.values[nodes[0]], es.bounds[nodes[0]] = g.backUp(nodes[0], es.values, es.bounds)
		}
	})
	return err
}

// backUp returns the value of node n and a bound on its error, from those of the nodes that it leads to.
func (g *Graph) backUp(n int32, values, bounds []float64) (value, bound float64) {
	to, rewards := g.From(n)
	if g.kinds[n] == Chance {
		var size float64
		for i, chance := range g.odds[n].Chances {
			reward := float64(rewards[i])
			value += float64(chance * (reward + values[to[i]]))
			size += float64(chance * (math.Abs(reward) + math.Abs(values[to[i]])))
			bound += float64(chance * bounds[to[i]])
		}
		return value, bound + Rounding(len(to), size+bound)
	}
	sign := g.kinds[n].Sign()
	value = math.Inf(-1)
	for i := range to {
		value = max(value, sign*(float64(rewards[i])+values[to[i]]))
	}
	for i := range to {
		reward := float64(rewards[i])
		behind := value - sign*(reward+values[to[i]])
		bound = max(bound, bounds[to[i]]+Rounding(1, math.Abs(reward)+math.Abs(values[to[i]])+bounds[to[i]])-behind)
	}
	return sign * value, bound
}

// component solves nodes that lead to each other. All else that they lead to is solved.
func (es *estimator) component(nodes []int32) error {
	es.part.load(nodes)
	g := es.part.graph
	alwaysEnds := g.alwaysEnds()
	if !alwaysEnds && !es.collapsed {
		return errMayNotEnd
	}
	es.reset(&es.game, g.kinds)
	for n := int32(Start); n < g.Nodes(); n++ {
		to, rewards := es.graph.From(es.part.nodes[n])
		for i := range to {
			// The values of the component itself are still 0.
			es.game.rewards[int(g.first[n])+i] = float64(rewards[i]) + es.values[to[i]]
		}
	}
	chosen, ends := es.game.optimise(alwaysEnds)
	if !ends {
		if err := g.sureGain(chosen); err != nil {
			return es.part.faultInWhole(err)
		}
	}
	for i, n := range es.part.nodes {
		es.values[n] = es.game.values[i]
	}
	es.measureSlack(chosen)
	proven := ends && es.prove(alwaysEnds)
	for i, n := range nodes {
		if es.bounds[n] = es.slack.values[i+1]; !proven {
			es.bounds[n] = math.Inf(1)
		}
	}
	return nil
}

func (es *estimator) reset(p *problem, kinds []Kind) {
	g := es.part.graph
	*p = problem{g, kinds, zeroed(p.rewards, g.Edges()), zeroed(p.values, len(kinds)), es.meter, p.changes}
}

func zeroed[T any](old []T, n int) []T { return append(old[:0], make([]T, n)...) }

// measureSlack sets up the problem whose values bound the errors.
//
// With values v and bounds b, let v+b be no less than one step of the game makes it, and v-b
// no more under a policy that ends. Then the truth lies between them. That holds if each b is at
// least the most that can be gathered of slack: how far each edge falls short of the equation of
// its node, with rounding, and with the error of the node beyond it where it leaves the component.
func (es *estimator) measureSlack(chosen policy) {
	g := es.part.graph
	es.everyoneGains = es.everyoneGains[:0]
	for _, kind := range g.kinds {
		es.everyoneGains = append(es.everyoneGains, min(kind, Max))
	}
	es.reset(&es.slack, es.everyoneGains)
	es.margins = zeroed(es.margins, len(g.kinds))
	for n := int32(Start); n < g.Nodes(); n++ {
		value, first := es.game.values[n], g.first[n]
		to, rewards := es.graph.From(es.part.nodes[n])
		size := func(i int) float64 { return math.Abs(float64(rewards[i])) + math.Abs(es.values[to[i]]) }
		var own float64
		if g.kinds[n] == Chance {
			var total float64
			for i, chance := range g.odds[n].Chances {
				total += float64(chance * size(i))
			}
			own = math.Abs(es.game.mean(n)-value) + Rounding(len(to), total)
			es.margins[n] = own
		} else {
			es.margins[n] = Rounding(1, size(int(chosen[n]-first)))
		}
		for i := range to {
			e := first + int32(i)
			if g.kinds[n] != Chance {
				if own = g.kinds[n].Sign() * (es.game.worth(e) - value); e == chosen[n] {
					own = math.Abs(own)
				}
				own += Rounding(1, size(i)+math.Abs(own))
			}
			es.slack.rewards[e] = own + es.bounds[to[i]] // The bounds of the component itself are still 0.
		}
	}
}

// prove looks for bounds that cover the slack, and reports whether it found them.
func (es *estimator) prove(alwaysEnds bool) bool {
	if slices.ContainsFunc(es.slack.rewards, func(slack float64) bool { return !(slack < math.Inf(1)) }) {
		return false
	}
	if es.raiseBounds() {
		return true
	}
	// The game is long. Solve for bounds with room to spare, which the sweeps then only check.
	g, slack := es.part.graph, slices.Clone(es.slack.rewards)
	for n := int32(Start); n < g.Nodes(); n++ {
		for e := g.first[n]; e < g.first[n+1]; e++ {
			es.slack.rewards[e] += es.margins[n] + float64(0x1p-40*es.slack.values[n])
		}
	}
	_, ends := es.slack.optimise(alwaysEnds)
	es.slack.rewards = slack
	return ends && es.raiseBounds()
}

// raiseBounds sweeps until every bound covers what follows from the others.
// It raises one by a margin more than it must, so that this comes to an end.
func (es *estimator) raiseBounds() bool {
	g, bounds := es.part.graph, es.slack.values
	for range patience {
		es.meter.Spend(sweepCost, g.Edges())
		covered := true
		for n := int32(Start); n < g.Nodes(); n++ {
			var need float64
			if g.kinds[n] == Chance {
				need = es.slack.mean(n)
			} else {
				_, need = es.slack.best(n)
			}
			if need += Rounding(int(g.first[n+1]-g.first[n]), need); need > bounds[n] {
				bounds[n], covered = need+es.margins[n]+float64(0x1p-30*need), false
			}
		}
		if covered {
			return true
		}
	}
	return false
}
