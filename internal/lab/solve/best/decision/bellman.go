package decision

import (
	"math"
	"slices"

	"example.com/fluke/internal/lab/model"
)

// This file has the arithmetic in floats, which also serves a solver that never has a whole graph.

const (
	unitRoundoff = 0x1p-53
	underflow    = 1e-280 // more than is lost where a chance is too small for a float
	spareTerms   = 6      // cover the rounding of a chance, of a reward, and of the bound itself
)

// Rounding bounds the error of a sum of so many terms, each a chance times a reward
// plus a value, where size is that sum with every reward and value made positive.
func Rounding(terms int, size float64) float64 {
	return float64(float64(terms+spareTerms)*unitRoundoff*size) + underflow
}

// BackUp is the Bellman backup. It returns what a state is worth, from the values of the states that it leads to.
func BackUp(row model.Row, values []float64) (value float64) {
	to, rewards := row.To, row.Rewards
	switch {
	case row.Kind == model.Chance && rewards == nil:
		return mean(row, values)
	case row.Kind == model.Chance:
		for i, chance := range row.Chances[:len(to)] {
			value += float64(chance * (float64(rewards[i]) + values[to[i]]))
		}
		return value
	}
	// Both players take the least of the worths times a sign, so the loops need no branch.
	sign := -row.Kind.Sign()
	value = math.Inf(1)
	if rewards == nil {
		other := value // Two chains of comparisons run side by side.
		for i := len(to) - 1; i >= 0; i -= 2 {
			value, other = min(value, sign*values[to[i]]), min(other, sign*values[to[max(i-1, 0)]])
		}
		value = min(value, other)
	} else {
		for i, reward := range rewards[:len(to)] {
			value = min(value, sign*(float64(reward)+values[to[i]]))
		}
	}
	return sign * value
}

// mean returns that of the values which a row of Chance leads to.
func mean(row model.Row, values []float64) (mean float64) {
	for i, chance := range row.Chances[:len(row.To)] {
		mean += float64(chance * values[row.To[i]]) // The conversion forbids fusing, so all processors agree.
	}
	return mean
}

// An Iteration is that of Gauss and Seidel, with Aitken's extrapolation. The zero value is ready, and reuses its memory.
type Iteration struct{ changes, earlier []float64 }

// Settle reports whether the values of some states stop moving within so many sweeps.
// A sweep updates each in turn, and notes by how much it has changed.
func (it *Iteration) Settle(values []float64, states []int32, sweeps int, sweep func(changes []float64) (moving bool)) bool {
	it.changes, it.earlier = model.Resize(it.changes, len(states)), model.Resize(it.earlier, len(states))
	clear(it.earlier)
	for range sweeps {
		if !sweep(it.changes) {
			return true
		}
		// Where each sweep changes the values by the same ratio to the one before, the rest is a geometric series.
		var now, cross, before float64
		for i, change := range it.changes {
			earlier := it.earlier[i]
			now, cross, before = now+float64(change*change), cross+float64(change*earlier), before+float64(earlier*earlier)
		}
		ratio := cross / before
		if misfit := 1 - float64(ratio*cross)/now; ratio > 0 && ratio < 0.999 && misfit < 0.01*(1-ratio)*(1-ratio) {
			for i, change := range it.changes {
				values[states[i]] += float64(ratio / (1 - ratio) * change)
			}
			clear(it.changes)
		}
		it.changes, it.earlier = it.earlier, it.changes
	}
	return false
}

// Visits returns roughly how often a chain comes to each state: it leaves out the coming back round a cycle. Only
// a state that is never reached has 0. Next is as for model.Components, and chances may be nil where there is one way on.
func Visits(size, start int32, next func(n int32) []int32, chances func(n int32) []float64) []float32 {
	order := make([]int32, 0, size) // its pages cost nothing until they are used
	model.Components(size, []int32{start}, next, func(states []int32) { order = append(order, states...) })
	visits := make([]float32, size)
	visits[start] = 1
	for _, n := range slices.Backward(order) {
		visits[n] = max(visits[n], 1e-30)
		shares := chances(n)
		for i, to := range next(n) {
			if shares == nil {
				visits[to] += visits[n]
			} else {
				visits[to] += float32(shares[i] * float64(visits[n]))
			}
		}
	}
	return visits
}
