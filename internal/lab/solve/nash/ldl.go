package nash

import (
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
)

// A sparse matrix lists some entries for each row or column: number k has those from first[k] up to first[k+1].
type sparse struct {
	first, index []int32
	values       []float64
}

// A factors value is L and D of a symmetric matrix LDLᵀ, by Davis's up-looking method. It takes the pivots in
// order, which is safe for a quasidefinite matrix (Vanderbei), so the pattern of L is worked out only once.
type factors struct {
	rows, columns sparse    // of L, without its diagonal of ones; only the columns have values
	inverse       []float64 // of D
	work          int       // multiplications for one factoring

	filled  []int32
	scratch []float64
}

// newFactors finds the pattern of L from the rows of the matrix, left of its diagonal.
func newFactors(m *budget.Meter, lower sparse) *factors {
	n := len(lower.first) - 1
	f := &factors{inverse: make([]float64, n), filled: make([]int32, n), scratch: make([]float64, n)}
	parent, seen := make([]int32, n), make([]int32, n) // in the elimination tree; 0 is none
	f.rows.first = append(f.rows.first, 0)
	for k := range int32(n) {
		start, work := len(f.rows.index), 0
		seen[k] = k
		for _, i := range lower.index[lower.first[k]:lower.first[k+1]] {
			for ; seen[i] != k; i = parent[i] {
				if parent[i] == 0 {
					parent[i] = k
				}
				seen[i], f.rows.index = k, dist.Push(f.rows.index, i)
				work += int(f.filled[i]) + 4
				f.filled[i]++
			}
		}
		slices.Sort(f.rows.index[start:])
		f.rows.first, f.work = append(f.rows.first, int32(len(f.rows.index))), f.work+work
		m.Hold(16 * (len(f.rows.index) - start))
		m.Spend(20, len(f.rows.index)-start)
		m.Expect(f.work, 10)
	}
	f.columns = sparse{make([]int32, n+1), make([]int32, len(f.rows.index)), make([]float64, len(f.rows.index))}
	for k, count := range f.filled {
		f.columns.first[k+1] = f.columns.first[k] + count
	}
	return f
}

// factor takes the matrix, and the sign that each pivot must have. If rounding spoils one, its unknown is left at 0.
func (f *factors) factor(m *budget.Meter, lower sparse, diagonal, signs []float64) {
	const leastPivot = 1e-30
	m.Spend(f.work)
	y, l := f.scratch, f.columns
	copy(f.filled, l.first)
	for k, pivot := range diagonal {
		for p := lower.first[k]; p < lower.first[k+1]; p++ {
			y[lower.index[p]] += lower.values[p]
		}
		for _, i := range f.rows.index[f.rows.first[k]:f.rows.first[k+1]] {
			yi, start, end := y[i], l.first[i], f.filled[i]
			values := l.values[start:end]
			for p, j := range l.index[start:end] {
				y[j] -= values[p] * yi
			}
			entry := yi * f.inverse[i]
			y[i], pivot = 0, pivot-entry*yi
			l.index[end], l.values[end], f.filled[i] = int32(k), entry, end+1
		}
		if f.inverse[k] = 1 / pivot; pivot*signs[k] < leastPivot {
			f.inverse[k] = 0
		}
	}
}

// solve replaces b by the x for which LDLᵀx = b.
func (f *factors) solve(m *budget.Meter, b []float64) {
	l := f.columns
	m.Spend(2, len(l.index))
	for k, x := range b {
		values := l.values[l.first[k]:l.first[k+1]]
		for p, j := range l.index[l.first[k]:l.first[k+1]] {
			b[j] -= values[p] * x
		}
	}
	for k, inverse := range slices.Backward(f.inverse) {
		x, values := b[k]*inverse, l.values[l.first[k]:l.first[k+1]]
		for p, j := range l.index[l.first[k]:l.first[k+1]] {
			x -= values[p] * b[j]
		}
		b[k] = x
	}
}
