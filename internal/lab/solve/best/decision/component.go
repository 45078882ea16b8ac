package decision

import (
	"math"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/solve/linear"
)

// A component is the strongly connected states that are being solved. A state's place is its index in rows.
type component struct {
	graph  graph
	meter  *budget.Meter
	states []int32
	rows   []row
	edges  int
	slacks int // how many terms of slack the rows have
	held   int // bytes

	open      []bool // by state: alwaysEnds has yet to show that it is left
	local     graph  // see subgraph; nil until it is needed
	iteration Iteration
}

type row struct {
	model.Row
	state int32
	slack int32 // where its terms of slack start
}

// slackTerms returns how many a row has: Chance one for all its edges, and a player one for each.
func slackTerms(r model.Row) int {
	if r.Kind == model.Chance {
		return 1
	}
	return len(r.To)
}

// load makes c the component of the given states, keeping their order.
func (c *component) load(states []int32) {
	const stateBytes = 40 + 5*8 // a row, its slack, a margin and two changes
	if more := stateBytes*len(states) - c.held; more > 0 {
		c.held += more
		c.meter.Hold(more)
	}
	c.dropLocal()
	c.states, c.rows, c.edges, c.slacks = states, model.Resize(c.rows[:0], len(states)), 0, 0
	for i, n := range states {
		r := c.graph.Row(n)
		c.rows[i], c.edges, c.slacks = row{r, n, int32(c.slacks)}, c.edges+len(r.To), c.slacks+slackTerms(r)
	}
}

func (c *component) dropLocal() {
	if c.local.Graph != nil {
		c.local.Free()
		c.local = graph{}
	}
}

func (c *component) free() {
	c.dropLocal()
	c.meter.Free(c.held)
}

// subgraph returns the component as a graph of its own, in which states are places. Every edge that leaves leads to one more state.
func (c *component) subgraph() graph {
	if c.local.Graph != nil {
		return c.local
	}
	places := make([]int64, len(c.rows)) // each has a state in its high half
	for i, r := range c.rows {
		places[i] = int64(r.state)<<32 | int64(i)
	}
	slices.Sort(places)
	c.meter.Spend(4*searchCost, c.edges)
	c.local = graph{model.NewGraph(c.meter)}
	outside, to := int32(len(c.rows)), []int32(nil)
	c.local.Grow(outside + 1)
	for i, r := range c.rows {
		to = to[:0]
		for _, next := range r.To {
			if k, _ := slices.BinarySearch(places, int64(next)<<32); k < len(places) && places[k]>>32 == int64(next) {
				to = append(to, int32(places[k]))
			} else {
				to = append(to, outside)
			}
		}
		c.local.CopyRow(int32(i), model.Row{To: to, Shape: r.Shape})
	}
	return c.local
}

// inStates renumbers a cycle of places as one of states.
func (c *component) inStates(err *CycleError) *CycleError {
	for i, move := range err.Cycle {
		err.Cycle[i].State = c.rows[move.State].state
	}
	return err
}

// alwaysEnds reports whether every policy leaves the component.
func (c *component) alwaysEnds() bool {
	if c.open == nil {
		c.open = make([]bool, c.graph.Len())
	}
	for _, r := range c.rows {
		c.open[r.state] = true
	}
	// Most edges lead to earlier places, so a few sweeps usually show it, which is much quicker than a search.
	left := len(c.rows)
	for sweep := 0; sweep < 4 && left > 0; sweep++ {
		for i := range c.rows {
			if r := &c.rows[i]; c.open[r.state] && c.leaves(r) {
				c.open[r.state], left = false, left-1
			}
		}
	}
	if left == 0 {
		return true
	}
	for _, r := range c.rows {
		c.open[r.state] = false
	}
	return !slices.Contains(c.subgraph().waysOut(c.subgraph().inbound(), nil, true), none)
}

// leaves reports whether a row may leave the open states, whatever is chosen: Chance by some edge, and a player by all.
func (c *component) leaves(r *row) bool {
	if r.Kind == model.Chance {
		return slices.ContainsFunc(r.To, func(to int32) bool { return !c.open[to] })
	}
	return !slices.ContainsFunc(r.To, func(to int32) bool { return c.open[to] })
}

// A problem is the equations of a component, and the values found so far. Those beyond the component are final.
type problem struct {
	*component
	values []float64 // by state
	slack  []float64 // if set, it is earned in place of the rewards, and the opponent wants it high too
}

// How many sweeps are tried before a slower method that is sure to get there.
const patience = 150

func (p *problem) kind(r *row) model.Kind {
	if p.slack != nil {
		return min(r.Kind, model.Max)
	}
	return r.Kind
}

func (p *problem) reward(r *row, edge int) float64 {
	if p.slack != nil {
		return p.slack[int(r.slack)+min(edge, slackTerms(r.Row)-1)]
	}
	return float64(r.Reward(edge))
}

func (p *problem) worth(r *row, edge int) float64 { return p.reward(r, edge) + p.values[r.To[edge]] }

func (p *problem) size(r *row, edge int) float64 {
	return math.Abs(p.reward(r, edge)) + math.Abs(p.values[r.To[edge]])
}

// needs is BackUp with slack in place of rewards.
func (r *row) needs(slack, bounds []float64) float64 {
	if slack = slack[r.slack:]; r.Kind == model.Chance {
		return slack[0] + mean(r.Row, bounds)
	}
	need := math.Inf(-1)
	for edge, to := range r.To {
		if worth := slack[edge] + bounds[to]; worth > need {
			need = worth
		}
	}
	return need
}

// bestEdge returns the first of a player's best.
func (p *problem) bestEdge(r *row) (best int) {
	sign, value := p.kind(r).Sign(), math.Inf(-1)
	for edge := range r.To {
		if worth := sign * p.worth(r, edge); worth > value {
			best, value = edge, worth
		}
	}
	return best
}

// optimise finds the best values, and a policy by place that earns them, which is nil if the best edges do. They are only
// estimates, which a proof must follow. Unless every policy ends, it may instead stop at one that seems to gain by never ending.
func (p *problem) optimise(alwaysEnds bool) (found policy, ends bool) {
	if !alwaysEnds {
		in := p.subgraph().inbound()
		return p.iteratePolicies(p.subgraph().waysOut(in, nil, false)[:len(p.rows)], in)
	}
	if p.settle(nil, patience) {
		return nil, true
	}
	greedy := make(policy, len(p.rows))
	for i := range p.rows {
		greedy[i] = int32(p.bestEdge(&p.rows[i]))
	}
	return p.iteratePolicies(greedy, nil)
}

// settle is Iteration.Settle under a policy, or else with the best edges.
func (p *problem) settle(fixed policy, sweeps int) bool {
	return p.iteration.Settle(p.values, p.states, sweeps, func(changes []float64) (moving bool) {
		p.meter.Spend(sweepCost, p.edges)
		for i := range p.rows {
			r := &p.rows[i]
			var value float64
			switch {
			case fixed != nil && r.Kind != model.Chance:
				value = p.worth(r, int(fixed[i]))
			case p.slack != nil:
				value = r.needs(p.slack, p.values)
			default:
				value = BackUp(r.Row, p.values)
			}
			changes[i], p.values[r.state] = value-p.values[r.state], value
			moving = moving || math.Abs(changes[i]) > noise*math.Abs(value) && p.beyondNoise(r, math.Abs(changes[i]))
		}
		return moving
	})
}

// noise is the share of a value by which rounding alone may change it.
const noise = 32 * unitRoundoff

// beyondNoise reports whether a change to the value of a state is more than rounding.
func (p *problem) beyondNoise(r *row, change float64) bool {
	if r.Kind != model.Chance {
		return change > noise*p.size(r, p.bestEdge(r))
	}
	var size float64
	for edge, chance := range r.Chances {
		size += float64(chance * p.size(r, edge))
	}
	return change > noise*size
}

// iteratePolicies improves a policy that ends until nobody gains by a switch, the opponent answering
// each move of the player in full (Hoffman and Karp). It takes the inbound edges if some policies never end.
func (p *problem) iteratePolicies(current policy, in *inbound) (found policy, ends bool) {
	for least := noise; ; {
		p.evaluate(current)
		next, gain, largest := p.improve(current, model.Min, least)
		if gain == 0 {
			next, gain, largest = p.improve(current, model.Max, least)
		}
		if gain == 0 {
			return current, true
		}
		if in != nil && slices.Contains(p.subgraph().waysOut(in, next.edges(p.subgraph()), false), none) {
			return next, false
		}
		if gain < 1e-10*largest {
			least *= 2 // or rounding could switch between equal options for ever
		}
		current = next
	}
}

// improve switches the states of one kind whose relative gain is above least. It returns the largest gain, and the largest size of an edge.
func (p *problem) improve(current policy, kind model.Kind, least float64) (next policy, most, largest float64) {
	p.meter.Spend(searchCost, p.edges)
	next = slices.Clone(current)
	for i := range p.rows {
		if r := &p.rows[i]; p.kind(r) == kind {
			best, had := p.bestEdge(r), int(current[i])
			size := p.size(r, best) + p.size(r, had)
			if gain := math.Abs(p.worth(r, best) - p.worth(r, had)); gain > float64(least*size)+underflow {
				next[i], most = int32(best), max(most, gain)
			}
			largest = max(largest, size)
		}
	}
	return next, most, largest
}

// evaluate finds the values of a policy that ends. Elimination suits a long, thin game and iteration a
// tangled one, and neither can be told beforehand, so the two take turns with more and more effort.
func (p *problem) evaluate(fixed policy) {
	for effort := 32; ; effort *= 4 {
		if p.eliminate(fixed, effort*p.edges) || p.settle(fixed, effort) {
			return
		}
	}
}

// eliminate reports whether it found the values within so much work.
func (p *problem) eliminate(fixed policy, work int) bool {
	const mostWork, mostEdges = 1 << 28, 1 << 22
	if p.edges > mostEdges {
		return false
	}
	p.meter.Spend(4*searchCost, p.edges)
	local, outside := p.subgraph(), int32(len(p.rows))
	rows, successors, earned := make([]linear.FloatRow, outside), make([][]int32, outside), make([]float64, outside)
	for i := range p.rows {
		r, found, to := &p.rows[i], &rows[i], local.Next(int32(i))
		follow := func(edge int, chance float64) {
			if to[edge] == outside {
				earned[i], found.Leaving = earned[i]+float64(chance*p.worth(r, edge)), found.Leaving+chance
			} else {
				earned[i] += float64(chance * p.reward(r, edge))
				found.Cols, found.Chances = append(found.Cols, to[edge]), append(found.Chances, chance)
			}
		}
		for edge, chance := range r.Chances {
			follow(edge, chance)
		}
		if r.Kind != model.Chance {
			follow(int(fixed[i]), 1)
		}
		successors[i] = found.Cols
	}
	plan := linear.Plan(p.meter, successors, min(work, mostWork))
	if plan == nil {
		return false
	}
	plan.Factor(p.meter, rows).Values(earned)
	for i, value := range earned {
		p.values[p.rows[i].state] = value
	}
	return true
}
