package markov

import (
	"math"
	"slices"

	"example.com/fluke/internal/lab/solve/linear"
)

// A Float is within Error of a true value.
//
// The error is a running bound: each operation adds what it may have lost to rounding.
// Products are converted explicitly, which forbids fusing them, so that all processors agree.
type Float struct{ Value, Error float64 }

// unit bounds the relative error of one rounding, 2^-53, with a margin for the rounding of the bounds themselves.
const unit = 1.12e-16

// A chance below smallest may be let go, before floats lose their precision. Those of a whole chain add up to less than underflow.
const smallest, underflow = 1e-280, 1e-260

// add adds x times a chance, which is itself within three roundings.
func (f *Float) add(x Float, chance float64) {
	share := float64(x.Value * chance)
	f.Value += share
	f.Error += float64(x.Error*chance) + float64(unit*(f.Value+float64(4*share)))
}

// Add adds x. Neither may be negative.
func (f *Float) Add(x Float) {
	f.Value += x.Value
	f.Error += x.Error + float64(unit*f.Value)
}

// AddTimes adds x times a factor that is within one rounding. Any of them may be negative.
func (f *Float) AddTimes(x Float, factor float64) {
	share := float64(x.Value * factor)
	f.Value += share
	f.Error += float64(x.Error*math.Abs(factor)) + float64(unit*(math.Abs(f.Value)+float64(2*math.Abs(share))))
}

func (f Float) times(factor float64) (product Float) {
	product.add(f, factor)
	return product
}

// An Estimate is a Solution in floats.
type Estimate struct {
	// Visits has the expected visits to each state. For one that is absorbing, that is the chance of reaching it.
	Visits []Float

	// LetGo bounds the chances that were too small to follow, which no Error includes.
	LetGo float64
}

// Approximate returns the estimate for a chain that has no trap.
func (c *Chain) Approximate() *Estimate {
	visits := make([]Float, c.Len())
	visits[0].Value = 1
	return &Estimate{visits, c.spread(visits)}
}

const floatCost = 6 // steps for an edge

// spread replaces the weight that starts in each state by all that passes through it. It returns a bound on what it lets go.
func (c *Chain) spread(weights []Float) (letGo float64) {
	c.meter.Spend(int(c.Len())+c.Edges(), floatCost)
	for k := range c.components() {
		if k.cyclic {
			letGo += c.countVisits(k, weights)
		}
		for _, state := range c.states(k) {
			if visits, row := weights[state], c.Row(state); visits.Value >= smallest {
				for i, to := range row.To {
					if !c.inside(k, to) {
						weights[to].add(visits, row.Chances[i])
					}
				}
			}
		}
	}
	return letGo + underflow
}

// countVisits replaces the chance of entering the component at each state by the expected visits to it.
// It returns a bound on the chance that it lets go.
func (c *Chain) countVisits(k component, chances []Float) (letGo float64) {
	if state := c.order[k.first]; k.size() == 1 {
		chances[state] = chances[state].times(1 / c.floatRow(k, state).Leaving)
		chances[state].Error += 4 * unit * chances[state].Value
		return 0
	}
	rows, successors := make([]linear.FloatRow, k.size()), make([][]int32, k.size())
	visits, moves := make([]Float, k.size()), 0
	for i, state := range c.states(k) {
		rows[i], visits[i] = c.floatRow(k, state), chances[state]
		successors[i], moves = rows[i].Cols, moves+len(rows[i].Cols)+1
	}
	// Elimination is quick where the moves are short and local, and iteration where a game is soon over.
	const littleWork, mostWork = 16, 300_000_000 // for each move, and in all
	plan := linear.Plan(c.meter, successors, littleWork*moves)
	if plan == nil {
		worthwhile := min(c.sweepsNeeded(rows, visits)/4*float64(moves), mostWork, float64(c.meter.Left()/16))
		plan = linear.Plan(c.meter, successors, int(worthwhile))
	}
	if plan != nil {
		visitsByElimination(plan.Factor(c.meter, rows), rows, visits)
	} else {
		letGo = c.visitsByIteration(rows, visits)
	}
	for i, state := range c.states(k) {
		chances[state] = visits[i]
	}
	return letGo
}

func (c *Chain) floatRow(k component, state int32) (found linear.FloatRow) {
	row := c.Row(state)
	c.meter.Spend(len(row.To)+4, 2*floatCost)
	var leaving linear.Sum
	for i, to := range row.To {
		if j, inside := c.local(k, to); inside {
			found.Cols, found.Chances = append(found.Cols, j), append(found.Chances, row.Chances[i])
		} else {
			leaving.Add(row.Chances[i])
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
func (c *Chain) sweepsNeeded(rows []linear.FloatRow, entering []Float) float64 {
	const sweeps, halvings = 64, 133 // to about 1e-40
	waiting := make([]float64, len(rows))
	var entered, left float64
	for i, chance := range entering {
		waiting[i], entered = chance.Value, entered+chance.Value
		c.meter.Spend(len(rows[i].Cols)+2, 2*sweeps)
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
func (c *Chain) visitsByIteration(rows []linear.FloatRow, visits []Float) (letGo float64) {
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
		c.meter.Spend(size, 3)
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
