package markov

import (
	"math"
	"slices"

	"example.com/fluke/internal/lab/solve/linear"
)

// countVisits replaces the chance of entering the component at each state by the expected visits to it.
// It returns a bound on the chance that it lets go.
func (g *Graph) countVisits(c component, chances []Float) (letGo float64) {
	if state := c.states[0]; len(c.states) == 1 {
		chances[state] = chances[state].times(1 / g.floatRow(c, state).Leaving)
		chances[state].Error += 4 * unit * chances[state].Value
		return 0
	}
	rows, successors := make([]linear.FloatRow, len(c.states)), make([][]int32, len(c.states))
	visits, moves := make([]Float, len(c.states)), 0
	for i, state := range c.states {
		rows[i], visits[i] = g.floatRow(c, state), chances[state]
		successors[i], moves = rows[i].Cols, moves+len(rows[i].Cols)+1
	}
	// Elimination is quick where the moves are short and local, and iteration where a game is soon over.
	const littleWork, mostWork = 16, 300_000_000 // for each move, and in all
	plan := linear.Plan(g.meter, successors, littleWork*moves)
	if plan == nil {
		worthwhile := min(g.sweepsNeeded(rows, visits)/4*float64(moves), mostWork, float64(g.meter.Left()/16))
		plan = linear.Plan(g.meter, successors, int(worthwhile))
	}
	if plan != nil {
		visitsByElimination(plan.Factor(g.meter, rows), rows, visits)
	} else {
		letGo = g.visitsByIteration(rows, visits)
	}
	for i, state := range c.states {
		chances[state] = visits[i]
	}
	return letGo
}

func (g *Graph) floatRow(c component, state int32) (found linear.FloatRow) {
	r := g.rows[state]
	g.meter.Spend(len(r.edges)+4, 2*g.chanceCost(r))
	var leaving linear.Sum
	for _, e := range r.edges {
		if j, inside := c.local(e.to); inside {
			found.Cols, found.Chances = append(found.Cols, j), append(found.Chances, g.chance(e.weight, r.total))
		} else {
			leaving.Add(g.chance(e.weight, r.total))
		}
	}
	found.Leaving = leaving.Value()
	return found
}

// visitsByElimination has two bounds. That of the factors grows with the size of the component. A second grows with the time spent
// in it: the visits are off by those that their residual would lead to, if it entered the component. Each state gets the tighter.
func visitsByElimination(factors *linear.Factors, rows []linear.FloatRow, visits []Float) {
	solve := func(entering func(i int) float64) []float64 {
		y := make([]float64, len(rows))
		for i := range y {
			y[i] = entering(i)
		}
		factors.Visits(y)
		return y
	}
	values, inherited := solve(func(i int) float64 { return visits[i].Value }), solve(func(i int) float64 { return visits[i].Error })
	arriving := make([]Float, len(rows))
	for i, r := range rows {
		arriving[i].Add(Float{Value: visits[i].Value})
		for k, j := range r.Cols {
			arriving[j].add(Float{Value: values[i]}, r.Chances[k])
		}
	}
	residual := solve(func(i int) float64 { return math.Abs(arriving[i].Value-values[i]) + arriving[i].Error })
	share := float64(factors.Roundings) * unit
	for i, value := range values {
		visits[i] = Float{value, (inherited[i] + min(float64(share*value), residual[i])) * (1 + 2*share)}
	}
}

// sweepsNeeded estimates those of visitsByIteration, from how much of what enters the component is left after a few.
func (g *Graph) sweepsNeeded(rows []linear.FloatRow, entering []Float) float64 {
	const sweeps, halvings = 64, 133 // to about 1e-40
	waiting := make([]float64, len(rows))
	var entered, left float64
	for i, chance := range entering {
		waiting[i], entered = chance.Value, entered+chance.Value
		g.meter.Spend(len(rows[i].Cols)+2, 2*sweeps)
	}
	for range sweeps {
		for i, r := range rows {
			moving := waiting[i]
			if waiting[i] = 0; moving >= smallest {
				for k, j := range r.Cols {
					waiting[j] += float64(moving * r.Chances[k])
				}
			}
		}
	}
	for _, chance := range waiting {
		left += chance
	}
	if !(left < entered/2) {
		return math.Inf(1)
	}
	_, exponent := math.Frexp(max(left/entered, smallest))
	return sweeps * halvings / float64(-exponent)
}

// visitsByIteration sweeps the states, moving on whatever waits in each, until the visits still to come are proven few.
//
// What waited at the start of any one sweep leads to no more visits than the true total. So if what waits
// after n sweeps is, in every state, at most a share of all that waited before them, the visits
// still to come are at most n times that share of the total.
func (g *Graph) visitsByIteration(rows []linear.FloatRow, visits []Float) (letGo float64) {
	const wanted, negligible = 1e-14, 1e-60
	least := smallest
	for _, entering := range visits {
		least = max(least, negligible*entering.Value)
	}
	waiting, waited := slices.Clone(visits), make([]float64, len(rows))
	clear(visits)
	size := 4 * len(rows)
	for _, r := range rows {
		size += len(r.Cols)
	}
	for sweeps := 1.0; ; sweeps++ {
		g.meter.Spend(size, 3)
		for i, w := range waiting {
			waited[i] += max(0, w.Value-w.Error)
		}
		for i, r := range rows {
			moving := waiting[i]
			if waiting[i] = (Float{}); moving.Value < least {
				letGo += moving.Value + moving.Error
				continue
			}
			visits[i].Add(moving)
			for k, j := range r.Cols {
				waiting[j].add(moving, r.Chances[k])
			}
		}
		share := 0.0
		for i, w := range waiting {
			if w.Value >= least {
				share = math.Max(share, (w.Value+w.Error)/waited[i])
			}
		}
		if share*sweeps <= wanted {
			break
		}
	}
	for i := range visits {
		visits[i].Error += float64(2 * wanted * (visits[i].Value + visits[i].Error))
	}
	return 1.001*letGo + 2*least*float64(len(rows))
}
