package linear

import (
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
)

// A Row is the moves from one state of a System that stay within it. Those that leave make up the rest of Total.
type Row struct {
	Total   *big.Int
	Cols    []int32
	Weights []*big.Int
}

// A System is the linear equations of some states, from all of which there is a way out.
// Its matrix A has each row's Total on the diagonal, less the Weights.
//
// It is solved modulo several primes, so that no number grows and no common divisor is looked for.
// By Cramer's rule the solution times the determinant of A is whole numbers. The determinant and all
// cofactors count forests of moves, so none is over the product of the totals, which says how many primes are enough.
type System struct {
	meter *budget.Meter
	rows  []Row
	plan  *Elimination // nil if it is too much work
	bits  int          // of the product of the totals
}

// mostEliminationWork keeps the planning of an elimination to a fraction of a second.
const mostEliminationWork = 40_000_000

// NewSystem returns the system of the rows, which it keeps.
func NewSystem(m *budget.Meter, rows []Row) *System {
	successors, bits := make([][]int32, len(rows)), 1.0
	for i, r := range rows {
		successors[i], bits = r.Cols, bits+log2(r.Total)
	}
	// Long numbers need many primes, which leaves less for each.
	limit := min(mostEliminationWork, 16*mostEliminationWork/(1+int(bits)/primeBits))
	return &System{meter: m, rows: rows, plan: Plan(m, successors, limit), bits: int(bits) + 1}
}

// log2 returns the logarithm of n, or at most 1 more.
func log2(n *big.Int) float64 {
	if n.IsUint64() {
		return math.Log2(float64(n.Uint64()))
	}
	return float64(n.BitLen())
}

// Cost returns about how many steps it takes to find so many unknowns, for a b
// of so many bits. If it is math.MaxInt64, neither Values nor Visits may be called.
func (s *System) Cost(bits, wanted int) int64 {
	if s.plan == nil {
		return math.MaxInt64
	}
	primes := int64(s.primes(bits))
	return primes * (s.factorCost() + int64(wanted+4)*(budget.LookupCost+primes))
}

func (s *System) primes(bits int) int { return (s.bits+bits)/primeBits + 1 }

func (s *System) factorCost() int64 {
	const inverseCost = 500
	return int64(4*s.plan.Work + inverseCost*len(s.rows))
}

// Values returns x = nums/det for which Total[i]*x[i] is b[i] plus the weighted sum of x over row i.
func (s *System) Values(b []*big.Int) (nums []*big.Int, det *big.Int) {
	return s.solve(b, nil, (*modularFactors).solveColumn)
}

// Visits returns y = nums/det for the wanted states, or for all if that is nil, where y[i]*Total[i] is how often
// state i is expected to be visited if b is the weight that enters each state from outside.
func (s *System) Visits(b []*big.Int, wanted []int32) (nums []*big.Int, det *big.Int) {
	return s.solve(b, wanted, (*modularFactors).solveRow)
}

func (s *System) solve(b []*big.Int, wanted []int32, substitute func(*modularFactors, []uint64)) (nums []*big.Int, det *big.Int) {
	if wanted == nil {
		for i := range b {
			wanted = append(wanted, int32(i))
		}
	}
	size := new(big.Int)
	for _, n := range b {
		size.Add(size, new(big.Int).Abs(n))
	}
	primes := s.primes(size.BitLen())
	s.meter.Reserve(2*primes, len(wanted)+1)
	f := &modularFactors{
		Elimination: s.plan, lower: shaped[uint64](s.plan.before), upper: shaped[uint64](s.plan.after),
		inverses: make([]uint64, len(b)),
	}
	var used []field
	var residues [][]uint64
	x := make([]uint64, len(b))
	for n := 0; len(used) < primes; n++ {
		s.meter.Spend(int(s.factorCost()) + (len(wanted)+4)*(budget.LookupCost+primes))
		f.field = nthField(n)
		clear(x)
		determinant := f.factor(s.rows, x)
		if determinant == 0 {
			continue // the prime divides a pivot
		}
		for i, n := range b {
			x[i] = f.field.fromBig(n)
		}
		substitute(f, x)
		found := make([]uint64, 0, len(wanted)+1)
		for _, state := range wanted {
			found = append(found, f.field.mul(x[state], determinant))
		}
		used, residues = append(used, f.field), append(residues, append(found, determinant))
	}
	nums = fromResidues(used, residues)
	return nums[:len(wanted)], nums[len(wanted)]
}

// modularFactors are A = (I - lower)(D - upper) in one field.
type modularFactors struct {
	*Elimination
	field        field
	lower, upper [][]uint64 // in the shapes of before and after
	inverses     []uint64   // of the pivots, which are the diagonal matrix D
}

// factor returns the determinant, or 0 if a pivot is. It needs a scratch row of zeros.
func (f *modularFactors) factor(rows []Row, row []uint64) (determinant uint64) {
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
func (f *modularFactors) solveColumn(b []uint64) {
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
func (f *modularFactors) solveRow(b []uint64) {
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
