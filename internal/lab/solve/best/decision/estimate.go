package decision

import (
	"errors"
	"math"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
)

var errMayNotEnd = errors.New("some way of playing never ends")

// An estimator finds values in floats, and proves how near the truth each is.
type estimator struct {
	graph     graph
	meter     *budget.Meter
	collapsed bool // the graph is a collapse, and so may have policies that never end
	values    []float64
	bounds    []float64

	component component
	slack     []float64
	margins   []float64
}

// estimate fills in values and bounds for all that the roots reach.
func (es *estimator) estimate(roots []int32) (err error) {
	g := es.graph
	es.values, es.bounds = make([]float64, g.Len()), make([]float64, g.Len())
	es.component = component{graph: g, meter: es.meter}
	defer es.component.free()
	es.meter.Spend(searchCost, g.Edges())
	model.Components(g.Len(), roots, g.Next, func(states []int32) {
		switch {
		case err != nil:
		case g.Cyclic(states):
			err = es.solveCycle(states)
		default:
			es.solveAcyclic(states[0])
		}
	})
	return err
}

// solveAcyclic solves a state that is on no cycle.
func (es *estimator) solveAcyclic(n int32) {
	row := es.graph.Row(n)
	if len(row.To) == 0 {
		return
	}
	value, bound := BackUp(row, es.values), 0.0
	if row.Kind == model.Chance {
		bound = mean(row, es.bounds)
		bound += Rounding(len(row.To), meanSize(row, es.values)+bound)
	} else {
		for i, to := range row.To {
			behind := row.Kind.Sign() * (value - (float64(row.Reward(i)) + es.values[to]))
			bound = max(bound, es.bounds[to]+Rounding(1, size(row, i, es.values)+es.bounds[to])-behind)
		}
	}
	es.values[n], es.bounds[n] = value, bound
}

// size is the worth of an edge, with its terms made positive. That sets how finely the worth can be known.
func size(row model.Row, edge int, values []float64) float64 {
	return math.Abs(float64(row.Reward(edge))) + math.Abs(values[row.To[edge]])
}

func meanSize(row model.Row, values []float64) (sum float64) {
	for i, chance := range row.Chances {
		sum += float64(chance * size(row, i, values))
	}
	return sum
}

// solveCycle solves states that lead to each other. All else that they lead to is solved.
func (es *estimator) solveCycle(states []int32) error {
	c := &es.component
	c.load(states)
	alwaysEnds := c.alwaysEnds()
	if !alwaysEnds && !es.collapsed {
		return errMayNotEnd
	}
	game := problem{component: c, values: es.values}
	chosen, ends := game.optimise(alwaysEnds)
	if !ends {
		if err := c.subgraph().sureGain(append(chosen, 0)); err != nil {
			return c.inStates(err)
		}
	}
	es.measureSlack(chosen)
	if !ends || !es.prove(alwaysEnds) {
		for _, n := range states {
			es.bounds[n] = math.Inf(1)
		}
	}
	return nil
}

// measureSlack sets up the problem whose values bound the errors. Without a policy, the best edges are the chosen ones.
//
// With values v and bounds b, let v+b be no less than one step of the game makes it, and v-b
// no more under a policy that ends. Then the truth lies between them. That holds if each b is at
// least the most that can be gathered of slack: how far each edge falls short of the equation of
// its state, with rounding, and with the error of the state beyond it where it leaves the component.
func (es *estimator) measureSlack(chosen policy) {
	rows := es.component.rows
	es.slack, es.margins = model.Resize(es.slack, es.component.slacks), model.Resize(es.margins, len(rows))
	for i := range rows {
		r := &rows[i]
		value, slack := es.values[r.state], es.slack[r.slack:]
		if r.Kind == model.Chance {
			slack[0] = math.Abs(BackUp(r.Row, es.values)-value) + Rounding(len(r.To), meanSize(r.Row, es.values))
			es.margins[i] = slack[0]
			continue
		}
		taken, sign := 0, r.Kind.Sign()
		for edge, to := range r.To {
			if slack[edge] = sign * (float64(r.Reward(edge)) + es.values[to] - value); slack[edge] > slack[taken] {
				taken = edge
			}
		}
		if chosen != nil {
			taken = int(chosen[i])
		}
		slack[taken], es.margins[i] = math.Abs(slack[taken]), Rounding(1, size(r.Row, taken, es.values))
		for edge := range r.To {
			slack[edge] += Rounding(1, size(r.Row, edge, es.values)+math.Abs(slack[edge]))
		}
	}
}

// prove looks for bounds that cover the slack, and reports whether it found them.
func (es *estimator) prove(alwaysEnds bool) bool {
	p := &problem{&es.component, es.bounds, es.slack}
	if covered, hopeless := es.raiseBounds(p); covered || hopeless {
		return covered
	}
	// The game is long. Solve for bounds with room to spare, which the sweeps then only check.
	roomy := problem{p.component, p.values, slices.Clone(p.slack)}
	for i, r := range p.rows {
		for k := range slackTerms(r.Row) {
			roomy.slack[int(r.slack)+k] += es.margins[i] + float64(0x1p-40*es.bounds[r.state])
		}
	}
	_, ends := roomy.optimise(alwaysEnds)
	covered, _ := es.raiseBounds(p)
	return ends && covered
}

// raiseBounds sweeps until every bound covers what follows from the others.
// It raises one by a margin more than it must, so that this comes to an end.
func (es *estimator) raiseBounds(p *problem) (covered, hopeless bool) {
	for range patience {
		es.meter.Spend(sweepCost, p.edges)
		covered = true
		for i := range p.rows {
			r := &p.rows[i]
			need := r.needs(p.slack, p.values)
			if need += Rounding(len(r.To), need); !(need < math.Inf(1)) {
				return false, true
			}
			if need > es.bounds[r.state] {
				es.bounds[r.state], covered = need+es.margins[i]+float64(0x1p-30*need), false
			}
		}
		if covered {
			break
		}
	}
	return covered, false
}
