package nash

import (
	"math"
	"slices"

	"example.com/fluke/internal/lab/budget"
)

// solveTree is Solve for any game. It follows the central path until the shares are good enough, or get no better.
func (g *Game) solveTree(m *budget.Meter, payoffs []float64, tolerance float64) (shares []float64) {
	const mostSteps, patience = 200, 6
	defer m.Scope()()
	p := newPath(m, g, payoffs)
	best, stalled := math.Inf(1), 0
	for step := 1; step <= mostSteps && stalled < patience && best > tolerance; step++ {
		p.step()
		if step < mostSteps && p.mu*p.weights*p.scale > 10*tolerance {
			continue
		}
		stalled++
		for _, least := range []float64{1e-2, 1e-4, 1e-6, 1e-9} { // no reach is ever quite 0, and a reader wants none of that dust
			tried := g.shares(p.reach, least)
			gap := g.gap(payoffs, tried)
			if least < 1e-6 {
				gap *= 100
			}
			if shares == nil || gap < best && best > tolerance {
				shares, best, stalled = tried, gap, 0
			}
		}
	}
	return shares
}

// A path is a point on the way to an equilibrium, by Mehrotra's predictor-corrector method.
//
// Each sequence has a reach and a regret, and each set a value. In an equilibrium the reaches of a set add up to that of its
// parent; what a sequence wins, with the values of the sets that follow it, falls short of its own set's value by its regret;
// and reach times regret is 0. The method holds that product near mu, and lowers mu by Newton steps.
//
// Their matrix is shaped like the game's tree, so eliminating the last sets first keeps it sparse.
// A step then takes time in proportion to the tree, and a few dozen steps serve for any size.
type path struct {
	*Game
	meter   *budget.Meter
	payoffs []float64
	scale   float64 // by which they were divided
	sets    []Set   // the game's, after one for each empty sequence, whose Parent is -1
	signs   []float64

	reach, regret, value []float64
	mu                   float64

	// A sequence's product is held near mu times its weight, which is less the deeper it lies.
	// With equal weights the many deep ones would slow every step.
	weight  []float64
	weights float64 // their sum

	// Each side expects the other to play at random now and then, ever more rarely as mu falls. Of
	// all equilibria, that leads to one which makes the most of a mistake. slips is what each sequence wins then.
	slips []float64

	place   []int32 // in the matrix, of each sequence and then of each set
	lower   sparse
	pivots  []float64 // their signs
	factors *factors
	scratch []float64
}

func newPath(m *budget.Meter, g *Game, payoffs []float64) *path {
	n := int(g.Sequences())
	m.Hold(200*n + 20*len(g.Cells))
	p := &path{Game: g, meter: m, payoffs: slices.Clone(payoffs), scale: max(largest(payoffs), 1e-300), signs: make([]float64, n)}
	for c := range payoffs {
		p.payoffs[c] /= p.scale
	}
	p.sets = append([]Set{{Player, -1, Player, Player + 1}, {Opponent, -1, Opponent, Opponent + 1}}, g.Sets...)
	for _, set := range p.sets {
		for i := set.First; i < set.End; i++ {
			p.signs[i] = Sign(set.Side)
		}
	}
	p.start()
	p.order()
	p.assemble()
	return p
}

// start finds the middle of the strategies, where each option's share is in proportion to the weight of all that begins with it.
func (p *path) start() {
	size := slices.Repeat([]float64{1}, len(p.signs))
	p.weight = p.Reach(p.shares(size, 0))
	for i, reach := range p.weight {
		p.weight[i] = math.Pow(reach, 0.75)
		size[i], p.weights = p.weight[i], p.weights+p.weight[i]
	}
	for _, set := range slices.Backward(p.Sets) {
		for i := set.First; i < set.End; i++ {
			size[set.Parent] += size[i]
		}
	}
	shares := p.shares(size, 0)
	p.reach, p.regret, p.value = p.Reach(shares), make([]float64, len(size)), make([]float64, len(p.sets))
	p.slips = p.against(p.payoffs, p.reach)
	p.mu = 0.1
	worth := p.Reply(p.payoffs, shares)
	for k, set := range p.sets {
		best := set.Best(worth)
		p.value[k] = p.signs[best]*worth[best] + p.mu*size[best]/p.reach[best]
		for i := set.First; i < set.End; i++ {
			p.regret[i] = p.signs[i]*(worth[best]-worth[i]) + p.mu*p.weight[i]/p.reach[i]
		}
	}
}

// order places the last sets first. Of neighbouring sets that do not lead to each other, all sequences come before any set.
func (p *path) order() {
	n := len(p.reach)
	p.place = make([]int32, n+len(p.sets))
	add := func(unknown int, sign float64) {
		p.place[unknown], p.pivots = int32(len(p.pivots)), append(p.pivots, sign)
	}
	for end := len(p.sets); end > 0; {
		start, parent := end-1, p.sets[end-1].Parent
		for ; start > 0 && p.sets[start-1].Side == p.sets[start].Side && p.sets[start-1].First > parent; start-- {
			parent = max(parent, p.sets[start-1].Parent)
		}
		sign := Sign(p.sets[start].Side)
		for i := p.sets[start].First; i < p.sets[end-1].End; i++ {
			add(int(i), -sign)
		}
		for k := start; k < end; k++ {
			add(n+k, sign)
		}
		end = start
	}
}

// assemble makes the part of the Newton matrix that never changes, which is all but its diagonal.
func (p *path) assemble() {
	entries := func(visit func(row, column int32, value float64)) {
		entry := func(a, b int32, value float64) {
			visit(max(p.place[a], p.place[b]), min(p.place[a], p.place[b]), value)
		}
		for c, cell := range p.Cells {
			entry(cell[0], cell[1], p.payoffs[c])
		}
		for k, set := range p.sets {
			own := int32(len(p.reach) + k)
			for i := set.First; i < set.End; i++ {
				entry(own, i, 1)
			}
			if set.Parent >= 0 {
				entry(own, set.Parent, -1)
			}
		}
	}
	first := make([]int32, len(p.place)+2)
	entries(func(row, _ int32, _ float64) { first[row+2]++ })
	for k := 2; k < len(first); k++ {
		first[k] += first[k-1]
	}
	p.lower = sparse{first[:len(first)-1], make([]int32, first[len(first)-1]), make([]float64, first[len(first)-1])}
	entries(func(row, column int32, value float64) {
		p.lower.index[first[row+1]], p.lower.values[first[row+1]] = column, value
		first[row+1]++
	})
	p.factors, p.scratch = newFactors(p.meter, p.lower), make([]float64, 3*len(p.place)+2*len(p.reach))
}

// step moves toward a lower mu.
func (p *path) step() {
	const damping = 1e-7 // keeps rounding from swamping the small pivots, and does not move the limit
	n := len(p.reach)
	p.meter.Spend(60*n + 4*len(p.Cells))
	clear(p.scratch)
	size := len(p.place)
	diagonal, lack, change, reach, regret := p.scratch[:size], p.scratch[size:2*size], p.scratch[2*size:3*size], p.scratch[3*size:][:n], p.scratch[3*size+n:]
	for i, reach := range p.reach {
		diagonal[p.place[i]] = -p.signs[i] * (p.regret[i]/reach + damping)
	}
	p.factors.factor(p.meter, p.lower, diagonal, p.pivots)

	// What the two linear conditions lack, leaving out regrets and slips.
	won := p.against(p.payoffs, p.reach)
	for k, set := range p.sets {
		flow, value := 1.0, Sign(set.Side)*p.value[k]
		if set.Parent >= 0 {
			flow = p.reach[set.Parent]
			lack[p.place[set.Parent]] -= value
		}
		for i := set.First; i < set.End; i++ {
			flow -= p.reach[i]
			lack[p.place[i]] += value - won[i]
		}
		lack[p.place[n+k]] = flow
	}

	// aim finds the change that would bring each product to target, allowing for the last change, and how much of it can be made.
	aim := func(target float64) (length float64) {
		copy(change, lack)
		// A small game can afford the further steps that a stronger preference takes.
		slip := min(1e-4, max(100, 1e6/float64(n))*p.weights*target*p.scale)
		for i, r := range p.reach {
			regret[i] = (target*p.weight[i] - reach[i]*regret[i]) / r
			change[p.place[i]] -= p.signs[i]*regret[i] + slip*p.slips[i]
		}
		p.factors.solve(p.meter, change)
		most := 1.0
		for i, r := range p.reach {
			reach[i] = change[p.place[i]]
			regret[i] -= p.regret[i] * (1 + reach[i]/r)
			if fall := -reach[i] / r; fall > most {
				most = fall
			}
			if fall := -regret[i] / p.regret[i]; fall > most {
				most = fall
			}
		}
		return 1 / most
	}
	muAfter := func(length float64) (mu float64) {
		for i := range n {
			mu += (p.reach[i] + length*reach[i]) * (p.regret[i] + length*regret[i])
		}
		return mu / p.weights
	}
	fall := muAfter(aim(0)) / p.mu
	length := 0.9 * aim(max(fall*fall*fall, 1e-3)*p.mu)
	p.mu = muAfter(length)
	for i := range n {
		p.reach[i] += length * reach[i]
		p.regret[i] += length * regret[i]
	}
	for k, set := range p.sets {
		p.value[k] -= length * Sign(set.Side) * change[p.place[n+k]]
	}
}
