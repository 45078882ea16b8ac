package markov

import "slices"

// factors are A = (I - lower)(D - upper) in one field.
type factors struct {
	*elimination
	field        field
	lower, upper [][]uint64 // in the shapes of before and after
	inverses     []uint64   // of the pivots, which are the diagonal matrix D
}

// factor returns the determinant, or 0 if a pivot is. It needs a scratch row of zeros.
func (f *factors) factor(rows []Row, row []uint64) (determinant uint64) {
	z := f.field
	determinant = z.from(1)
	for _, i := range f.order {
		for k, j := range rows[i].Cols {
			row[j] = z.add(row[j], z.fromBig(rows[i].Weights[k]))
		}
		for k, gone := range f.before[i] {
			share, onward := z.mul(row[gone], f.inverses[gone]), f.upper[gone]
			f.lower[i][k], row[gone] = share, 0
			for l, j := range f.after[gone] {
				row[j] = z.add(row[j], z.mul(share, onward[l]))
			}
		}
		for k, j := range f.after[i] {
			f.upper[i][k], row[j] = row[j], 0
		}
		pivot := z.sub(z.fromBig(rows[i].Total), row[i])
		row[i], f.inverses[i], determinant = 0, z.inverse(pivot), z.mul(determinant, pivot)
	}
	return determinant
}

// solveColumn replaces b by the x for which Ax = b.
func (f *factors) solveColumn(b []uint64) {
	z := f.field
	for _, i := range f.order {
		for k, j := range f.before[i] {
			b[i] = z.add(b[i], z.mul(f.lower[i][k], b[j]))
		}
	}
	for _, i := range slices.Backward(f.order) {
		for k, j := range f.after[i] {
			b[i] = z.add(b[i], z.mul(f.upper[i][k], b[j]))
		}
		b[i] = z.mul(b[i], f.inverses[i])
	}
}

// solveRow replaces b by the y for which yA = b.
func (f *factors) solveRow(b []uint64) {
	z := f.field
	for _, i := range f.order {
		b[i] = z.mul(b[i], f.inverses[i])
		for k, j := range f.after[i] {
			b[j] = z.add(b[j], z.mul(f.upper[i][k], b[i]))
		}
	}
	for _, i := range slices.Backward(f.order) {
		for k, j := range f.before[i] {
			b[j] = z.add(b[j], z.mul(f.lower[i][k], b[i]))
		}
	}
}
