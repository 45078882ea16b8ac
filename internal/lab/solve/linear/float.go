package linear

import (
	"slices"

	"example.com/fluke/internal/lab/budget"
)

// A FloatRow is the moves from a state that stay among the states being solved, and the chance of all the others.
type FloatRow struct {
	Cols    []int32
	Chances []float64
	Leaving float64
}

// Factors are the rows of some states, eliminated in floats.
type Factors struct {
	// Roundings is how many a result may be off by, in proportion, if no term of b is negative.
	Roundings int

	plan         *Elimination
	lower, upper [][]float64 // in the shapes of before and after
	pivots       []float64
}

// Factor is the method of Grassmann, Taksar and Heyman, which takes each pivot as the sum of the chances of moving on, and so
// never subtracts: a game that ends only rarely loses no precision. Every result is a ratio of two sums of products that have at most
// one chance from each row. So a row that is off by five roundings, as it may be after each change, moves a result by ten.
func (e *Elimination) Factor(m *budget.Meter, rows []FloatRow) *Factors {
	const leastPivot = 1e-280 // stands for a chance of moving on that is too small for a float
	m.Spend(2*e.Work + 16*e.changes)
	f := &Factors{12*e.changes + 24*len(rows), e, shaped[float64](e.before), shaped[float64](e.after), make([]float64, len(rows))}
	row, leaving := make([]float64, len(rows)), make([]float64, len(rows))
	for _, i := range e.order {
		for k, j := range rows[i].Cols {
			if row[j] != 0 {
				f.Roundings += 2
			}
			row[j] += rows[i].Chances[k]
		}
		leaving[i] = rows[i].Leaving
		for k, gone := range e.before[i] {
			share, onward := row[gone]/f.pivots[gone], f.upper[gone]
			f.lower[i][k], row[gone] = share, 0
			leaving[i] += float64(share * leaving[gone]) // The conversion forbids fusing, so all processors agree.
			for l, j := range e.after[gone] {
				row[j] += float64(share * onward[l])
			}
		}
		pivot := Sum{sum: leaving[i]}
		for k, j := range e.after[i] {
			pivot.Add(row[j])
			f.upper[i][k], row[j] = row[j], 0
		}
		row[i], f.pivots[i] = 0, max(pivot.Value(), leastPivot)
	}
	return f
}

// Values replaces b, which is what each state earns by one move, by all that it earns until it leaves.
func (f *Factors) Values(b []float64) {
	for _, i := range f.plan.order {
		for k, j := range f.plan.before[i] {
			b[i] += float64(f.lower[i][k] * b[j])
		}
	}
	for _, i := range slices.Backward(f.plan.order) {
		for k, j := range f.plan.after[i] {
			b[i] += float64(f.upper[i][k] * b[j])
		}
		b[i] /= f.pivots[i]
	}
}

// Visits replaces b, which is the chance of entering at each state, by how often each is expected to be visited.
func (f *Factors) Visits(b []float64) {
	for _, i := range f.plan.order {
		b[i] /= f.pivots[i]
		for k, j := range f.plan.after[i] {
			b[j] += float64(b[i] * f.upper[i][k])
		}
	}
	for _, i := range slices.Backward(f.plan.order) {
		for k, j := range f.plan.before[i] {
			b[j] += float64(b[i] * f.lower[i][k])
		}
	}
}

// A Sum of positive terms is within two roundings, however many they are (Kahan and Neumaier).
type Sum struct{ sum, lost float64 }

// Add adds a term.
func (s *Sum) Add(x float64) {
	sum := s.sum + x
	s.lost += max(s.sum, x) - sum + min(s.sum, x)
	s.sum = sum
}

// Value returns the sum.
func (s *Sum) Value() float64 { return s.sum + s.lost }
