package nash

import (
	"slices"

	"example.com/fluke/internal/lab/budget"
)

// Solve returns the shares of a near equilibrium: one whose best replies are within the tolerance of each other,
// or else the nearest that floats can find.
func (g *Game) Solve(m *budget.Meter, payoffs []float64, tolerance float64) (shares []float64) {
	if slices.ContainsFunc(g.Sets, Set.isForced) {
		free, same := g.withoutForced()
		found := free.Solve(m, payoffs, tolerance)
		shares = make([]float64, len(same))
		for _, set := range g.Sets {
			for i := set.First; i < set.End; i++ {
				if shares[i] = found[same[i]]; set.isForced() {
					shares[i] = 1
				}
			}
		}
		return shares
	}
	if g.isMatrix() {
		return g.solveMatrix(m, payoffs)
	}
	if g.isOneSided() {
		shares = make([]float64, g.Sequences())
		worth := g.Reply(payoffs, shares)
		for _, set := range g.Sets {
			shares[set.Best(worth)] = 1
		}
		return shares
	}
	return g.solveTree(m, payoffs, tolerance)
}

func (s Set) isForced() bool { return s.End == s.First+1 }

// withoutForced returns the game without the sets that have one option, and its sequence for each of g's.
func (g *Game) withoutForced() (free *Game, same []int32) {
	free, same = &Game{Cells: make([][2]int32, len(g.Cells))}, make([]int32, g.Sequences())
	same[Opponent] = Opponent
	for _, set := range g.Sets {
		first := same[set.Parent]
		if !set.isForced() {
			first = free.Sequences()
			free.AddSet(set.Side, same[set.Parent], int(set.End-set.First))
		}
		for i := set.First; i < set.End; i++ {
			same[i] = first + i - set.First
		}
	}
	for c, cell := range g.Cells {
		free.Cells[c] = [2]int32{same[cell[0]], same[cell[1]]}
	}
	return free, same
}

func (g *Game) isOneSided() bool {
	return !slices.ContainsFunc(g.Sets, func(set Set) bool { return set.Side != g.Sets[0].Side })
}

// isMatrix reports whether each side has one set, and all cells lie in them.
func (g *Game) isMatrix() bool {
	if len(g.Sets) != 2 || g.Sets[0].Side == g.Sets[1].Side {
		return false
	}
	for _, cell := range g.Cells {
		if cell[0] == Player || cell[1] == Opponent {
			return false
		}
	}
	return true
}

// solveMatrix returns the shares of an equilibrium of a matrix game.
//
// With the payoffs moved to lie from 1 to 3, the Opponent's shares are in proportion to the y ≥ 0 with the
// largest sum for which Ay ≤ 1, and the Player's to the prices of those constraints.
func (g *Game) solveMatrix(m *budget.Meter, payoffs []float64) []float64 {
	const tiny = 1e-12
	rows, columns := g.Sets[0], g.Sets[1]
	if rows.Side != Player {
		rows, columns = columns, rows
	}
	height, width := int(rows.End-rows.First), int(columns.End-columns.First)
	m.Reserve(height+1, width+1)
	table := make([]float64, (height+1)*(width+1))
	row := func(i int) []float64 { return table[i*(width+1):][:width+1] }
	for c, cell := range g.Cells {
		row(int(cell[0] - rows.First))[cell[1]-columns.First] += payoffs[c]
	}
	scale, costs := max(largest(table), tiny), row(height)
	labels := make([]int32, height+width) // the sequence that each row, and then each column, stands for
	for j := range width {
		for i := range height {
			row(i)[j], row(i)[width], labels[i] = 2+row(i)[j]/scale, 1, rows.First+int32(i)
		}
		costs[j], labels[height+j] = -1, columns.First+int32(j)
	}

	for { // by Bland's rule, which cannot cycle
		in, out := -1, -1
		for j := range width {
			if costs[j] < -tiny && (in < 0 || labels[height+j] < labels[height+in]) {
				in = j
			}
		}
		least := 0.0
		for i := 0; i < height && in >= 0; i++ {
			if r := row(i); r[in] > 10*tiny {
				if ratio := r[width] / r[in]; out < 0 || ratio < least-tiny || ratio < least+tiny && labels[i] < labels[out] {
					out, least = i, ratio
				}
			}
		}
		if out < 0 {
			break
		}
		m.Spend(height+1, width+1)
		lead, pivot := row(out), row(out)[in]
		lead[in] = 1
		for j := range lead {
			lead[j] /= pivot
		}
		for i := range height + 1 {
			if r, times := row(i), row(i)[in]; i != out {
				r[in] = 0
				for j, x := range lead {
					r[j] -= times * x
				}
			}
		}
		labels[out], labels[height+in] = labels[height+in], labels[out]
	}

	weights := make([]float64, g.Sequences())
	for k, sequence := range labels {
		switch isRow := rows.First <= sequence && sequence < rows.End; {
		case k < height && !isRow:
			weights[sequence] = row(k)[width]
		case k >= height && isRow:
			weights[sequence] = costs[k-height]
		}
	}
	return g.shares(weights, tiny)
}
