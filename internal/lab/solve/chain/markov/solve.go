package markov

import (
	"encoding/binary"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/solve/linear"
)

// A Solution is the exact chance of ending in each absorbing state, and the mean of the total reward.
type Solution struct {
	Ends    []int
	Weights []*big.Int // one for each of Ends
	Total   *big.Int   // the sum of the weights
	Mean    *big.Rat
}

// A solver passes exact chances along a graph.
type solver struct {
	graph   *Graph
	basis   basis
	chances []*fraction // by state: of entering its component there, or nil for none
	mean    fraction
	floor   int64 // give up when the meter has only this many steps left

	totals   map[weight][]power
	inverses map[string]*inverse
	key      []byte

	weight, earned, reward big.Int // scratch
}

// Solve returns the solution of a graph that is complete and has no trap,
// or nil if it would take more than about so many steps.
func (g *Graph) Solve(steps int64) *Solution {
	if g.leastCost() > float64(steps) {
		return nil
	}
	s := &solver{
		graph: g, basis: basis{meter: g.meter, ids: map[string]int{}}, chances: make([]*fraction, g.Len()),
		floor: g.meter.Left() - steps, totals: map[weight][]power{}, inverses: map[string]*inverse{},
	}
	defer func() { g.meter.Free(s.basis.held) }()
	s.chance(0).num.SetInt64(1)
	solution := &Solution{}
	var ends []*fraction
	for c := range g.components() {
		switch state := c.states[0]; {
		case g.meter.Left() < s.floor:
			return nil
		case len(g.rows[state].edges) == 0:
			solution.Ends, ends = append(solution.Ends, int(state)), append(ends, s.chance(state))
		case !g.cyclic(c):
			s.chance(state).divide(s.split(g.rows[state].total))
			s.leave(c, state)
		case !s.cross(c):
			return nil
		}
	}
	solution.Total = s.basis.product(s.basis.common(ends))
	for _, end := range ends {
		solution.Weights = append(solution.Weights, &end.num)
	}
	total := s.basis.product(s.mean.exponents)
	g.meter.Spend(dist.GCDCost(total, &s.mean.num))
	solution.Mean = new(big.Rat).SetFrac(&s.mean.num, total)
	return solution
}

// leastCost estimates the steps of Solve from below, by the longest product of totals that leads to each move.
func (g *Graph) leastCost() (steps float64) {
	g.meter.Spend(g.Len()+g.edges, 3)
	lengths := make([]float32, g.Len()) // in words
	for c := range g.components() {
		var words float32
		for _, state := range c.states {
			words = max(words, lengths[state])
		}
		for _, state := range c.states {
			words += float32(g.bitLen(g.rows[state].total)-1) / 64
		}
		for _, state := range c.states {
			for _, e := range g.rows[state].edges {
				if _, inside := c.local(e.to); !inside {
					lengths[e.to] = max(lengths[e.to], words)
					steps += dist.LookupCost + float64(words)
				}
			}
		}
		if len(g.rows[c.states[0]].edges) == 0 {
			steps += 8 * float64(words) * float64(words) // for whoever puts it in lowest terms
		}
	}
	return steps
}

func (s *solver) chance(state int32) *fraction {
	if s.chances[state] == nil {
		s.chances[state] = s.basis.zero()
	}
	return s.chances[state]
}

func (s *solver) split(total weight) []power {
	powers, known := s.totals[total]
	if !known {
		powers = s.basis.split(s.graph.whole(total, &s.weight))
		s.totals[total] = powers
	}
	return powers
}

// leave passes on what leaves the component from a state, and counts what all its moves earn.
// By now the state's chance must be its expected visits, divided by its total.
func (s *solver) leave(c component, state int32) {
	g, visits := s.graph, s.chances[state]
	s.earned.SetUint64(0)
	for _, e := range g.rows[state].edges {
		weight := g.whole(e.weight, &s.weight)
		if _, inside := c.local(e.to); !inside {
			s.basis.add(s.chance(e.to), visits, weight)
		}
		if e.reward != 0 {
			s.earned.Add(&s.earned, s.reward.Mul(s.reward.SetInt64(g.rewards[e.reward]), weight))
		}
	}
	if s.earned.Sign() != 0 {
		s.basis.add(&s.mean, visits, &s.earned)
	}
	s.basis.release(visits)
	s.chances[state] = nil
}

// cross takes the chances through a component that has cycles. It reports false if that is too much work.
func (s *solver) cross(c component) bool {
	const few = 8
	if len(c.states) <= few {
		s.crossSmall(c)
		return true
	}
	g := s.graph
	entering, b := make([]*fraction, len(c.states)), make([]*big.Int, len(c.states))
	var wanted []int32
	for i, state := range c.states {
		entering[i] = s.chance(state)
		b[i] = &entering[i].num
		if slices.ContainsFunc(g.rows[state].edges, func(e edge) bool { _, inside := c.local(e.to); return !inside || e.reward != 0 }) {
			wanted = append(wanted, int32(i))
		}
	}
	exponents := s.basis.common(entering)
	system := g.system(c)
	if system.Cost(dist.SumOf(b).BitLen(), len(wanted)) > g.meter.Left()-max(s.floor, 0) {
		return false
	}
	nums, det := system.Visits(b, wanted)
	powers := s.basis.split(det)
	for k, i := range wanted {
		visits := entering[i]
		visits.num.Set(nums[k])
		visits.exponents = append(visits.exponents[:0], exponents...)
		visits.divide(powers)
		s.leave(c, c.states[i])
	}
	for _, state := range c.states {
		s.chances[state] = nil
	}
	return true
}

func (g *Graph) system(c component) *linear.System {
	rows := make([]linear.Row, len(c.states))
	for i, state := range c.states {
		g.meter.Spend(len(g.rows[state].edges)+1, 2*dist.LookupCost)
		r := &rows[i]
		r.Total = g.whole(g.rows[state].total, new(big.Int))
		for _, e := range g.rows[state].edges {
			if j, inside := c.local(e.to); inside {
				r.Cols, r.Weights = append(r.Cols, j), append(r.Weights, g.whole(e.weight, new(big.Int)))
			}
		}
	}
	return linear.NewSystem(g.meter, rows)
}

// An inverse is that of a small component's matrix: its adjugate over its determinant.
type inverse struct {
	adjugate    [][]*big.Int // by the state that is entered, and then the state that is visited
	determinant []power
}

// crossSmall is cross for a few states. A game has thousands of such cycles, as when both
// sides miss in a round of a fight, but few different ones, so each is inverted only once.
func (s *solver) crossSmall(c component) {
	inverse := s.inverseOf(c)
	var room [8]*fraction
	visits := room[:0]
	for i := range c.states {
		sum := s.basis.zero()
		for j, entry := range c.states {
			if chance := s.chances[entry]; chance != nil {
				s.basis.add(sum, chance, inverse.adjugate[j][i])
			}
		}
		sum.divide(inverse.determinant)
		visits = append(visits, sum)
	}
	for i, state := range c.states {
		if s.chances[state] != nil {
			s.basis.release(s.chances[state])
		}
		s.chances[state] = visits[i]
		s.leave(c, state)
	}
}

func (s *solver) inverseOf(c component) *inverse {
	g := s.graph
	s.key = s.key[:0]
	for _, state := range c.states {
		s.key = binary.AppendVarint(s.key, int64(g.rows[state].total))
		for _, e := range g.rows[state].edges {
			if j, inside := c.local(e.to); inside {
				s.key = binary.AppendVarint(append(s.key, byte(j+1)), int64(e.weight))
			}
		}
		s.key = append(s.key, 0)
	}
	if known := s.inverses[string(s.key)]; known != nil {
		return known
	}
	system, found := g.system(c), &inverse{}
	all := make([]int32, len(c.states))
	for i := range all {
		all[i] = int32(i)
	}
	var det *big.Int
	for entry := range all {
		b := slices.Repeat([]*big.Int{new(big.Int)}, len(all))
		b[entry] = dist.One
		var row []*big.Int
		row, det = system.Visits(b, all)
		found.adjugate = append(found.adjugate, row)
	}
	found.determinant = s.basis.split(det)
	s.inverses[string(s.key)] = found
	return found
}
