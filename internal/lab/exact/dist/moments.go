package dist

import (
	"math"

	"example.com/fluke/internal/lab/plan"
)

// A figure is given only if it is proven this close: a mean as a share of the mean size of the
// values, and a standard deviation as a share of itself.
const (
	MeanTolerance = 1e-9
	SDTolerance   = 1e-5
	SteadyMargin  = 1e-12
)

// Margins say how far the mean and the standard deviation of some outcomes may be from the true ones.
// An infinite margin means that the figure is unknown.
type Margins struct {
	Mean, SD float64

	MeanExcess, SDExcess float64 // how many times less doubt would make each known

	// Steady says that there is one outcome, and that the doubt moves neither figure by more than SteadyMargin.
	// No doubt is small beside a spread of 0, so that must do when no more can be resolved.
	Steady bool
}

// Known reports whether both figures are.
func (m Margins) Known() bool { return !math.IsInf(m.Mean+m.SD, 0) }

// Moments sum up the outcomes of a number that are resolved.
type Moments struct {
	Origin   int64   // an outcome; Mean is measured from it, so that huge values keep their spread
	Mean     float64 // less Origin
	Variance float64
	Size     float64 // the mean distance from 0
}

// MomentsOf returns the moments of values whose chances are in proportion to the weights.
func MomentsOf(values []int64, weights []float64) Moments {
	var total, heaviest float64
	var m Moments
	for i, weight := range weights {
		if total += weight; weight > heaviest {
			heaviest, m.Origin = weight, values[i]
		}
	}
	for i, weight := range weights {
		m.Mean += float64(weight / total * Gap(values[i], m.Origin))
		m.Size += float64(weight / total * math.Abs(float64(values[i])))
	}
	for i, weight := range weights {
		d := m.Deviation(values[i])
		m.Variance += float64(weight / total * d * d)
	}
	return m
}

// Gap returns a - b, even where that does not fit 64 bits.
func Gap(a, b int64) float64 {
	if gap, fits := plan.Sub.Apply(a, b); fits {
		return float64(gap)
	}
	return float64(a) - float64(b)
}

// Deviation returns how far a value is above the mean.
func (m Moments) Deviation(value int64) float64 { return Gap(value, m.Origin) - m.Mean }

// A Doubt bounds the errors of a mean, and of the mean square of the deviations from it.
type Doubt struct{ Mean, Square float64 }

// Allow adds a chance that may or may not belong to a value so far from the mean.
func (d *Doubt) Allow(chance, deviation, variance float64) {
	d.Mean += float64(chance * math.Abs(deviation))
	d.Square += float64(chance * max(deviation*deviation, variance))
}

// Plus returns the doubt from two causes together.
func (d Doubt) Plus(e Doubt) Doubt { return Doubt{d.Mean + e.Mean, d.Square + e.Square} }

// Least returns the doubt that is left when two bounds both hold.
func (d Doubt) Least(e Doubt) Doubt { return Doubt{min(d.Mean, e.Mean), min(d.Square, e.Square)} }

// Unresolved returns the doubt from a chance whose outcomes could be anywhere in a range.
// Even a number with no bound has one, as it must fit 64 bits.
func (m Moments) Unresolved(chance float64, possible plan.Range) (d Doubt) {
	d.Allow(chance, max(-m.Deviation(possible.Min), m.Deviation(possible.Max)), m.Variance)
	return d
}

// Margins returns those that a doubt leaves, or infinity for one that is over its tolerance.
func (m Moments) Margins(d Doubt) Margins {
	const slack = 1.001 // for the rounding of the doubt itself
	sd, variance := math.Sqrt(m.Variance), slack*(d.Square+float64(d.Mean*d.Mean))
	margins := Margins{Mean: slack * d.Mean, SD: math.Sqrt(variance)}
	margins.Steady = sd == 0 && margins.SD <= SteadyMargin
	if sd > 0 {
		margins.SD = min(margins.SD, variance/sd)
	}
	margins.MeanExcess, margins.SDExcess = margins.Mean/(MeanTolerance*m.Size), variance/(SDTolerance*m.Variance)
	if !(margins.Mean <= MeanTolerance*m.Size) {
		margins.Mean = math.Inf(1)
	}
	if !(margins.SD <= SDTolerance*sd) {
		margins.SD = math.Inf(1)
	}
	return margins
}
