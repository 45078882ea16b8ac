package markov

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/solve/linear"
)

// A Solution is the exact chance of ending in each absorbing state, and the mean of the total reward.
type Solution struct {
	Ends    []int32
	Weights []*big.Int // one for each of Ends
	Total   *big.Int   // the sum of the weights
	Mean    *big.Rat
}

// A solver passes exact chances along a chain.
type solver struct {
	*Chain
	basis         basis
	chances       []*fraction // by state: of entering its component there, or nil for none
	gains, losses fraction
	floor         int64 // give up when the meter has only this many steps left

	shapes   map[*model.Shape]*digest
	last     *digest
	inverses map[string]*inverse
	key      []byte
}

// A digest is what a solver works out once for all rows of a shape.
type digest struct {
	shape  *model.Shape
	total  []power
	earned big.Int // the rewards times their weights
}

// Solve returns the solution of a chain that has no trap, or nil if it would take more than about so many steps.
func (c *Chain) Solve(steps int64) *Solution {
	if c.leastCost() > float64(steps) {
		return nil
	}
	s := &solver{
		Chain: c, basis: basis{meter: c.meter, ids: map[string]int{}, ratioBits: min(bits.Len(uint(c.Len())), 12)}, chances: model.Zeros[*fraction](int(c.Len())),
		floor: c.meter.Left() - steps, shapes: map[*model.Shape]*digest{}, last: &digest{}, inverses: map[string]*inverse{},
	}
	defer func() { c.meter.Free(s.basis.held) }()
	s.chance(0).num.SetInt64(1)
	solution := &Solution{}
	var ends []*fraction
	for k := range c.components() {
		switch state, row := c.order[k.first], c.Row(c.order[k.first]); {
		case c.meter.Left() < s.floor:
			return nil
		case len(row.To) == 0:
			solution.Ends, ends = append(solution.Ends, state), append(ends, s.chance(state))
		case !k.cyclic:
			s.chance(state).divide(s.digest(row.Shape).total)
			s.leave(k, state)
		case !s.cross(k):
			return nil
		}
	}
	solution.Total = s.basis.product(s.basis.common(ends))
	for _, end := range ends {
		solution.Weights = append(solution.Weights, &end.num)
	}
	total := s.basis.product(s.basis.common([]*fraction{&s.gains, &s.losses}))
	c.meter.Spend(budget.GCDCost(total, s.gains.num.Sub(&s.gains.num, &s.losses.num)))
	solution.Mean = new(big.Rat).SetFrac(&s.gains.num, total)
	return solution
}

// leastCost estimates the steps of Solve from below, by the longest product of totals that leads to each move.
func (c *Chain) leastCost() (steps float64) {
	c.meter.Spend(int(c.Len())+c.Edges(), 3)
	lengths := model.Zeros[int64](int(c.Len())) // in bits
	for k := range c.components() {
		var length int64
		for _, state := range c.states(k) {
			length = max(length, lengths[state])
		}
		for _, state := range c.states(k) {
			if row := c.Row(state); len(row.To) > 0 {
				length += int64(row.Total.BitLen() - 1)
			}
		}
		words, leaving := float64(length)/64, 0
		for _, state := range c.states(k) {
			for _, to := range c.Next(state) {
				if !c.inside(k, to) {
					lengths[to], leaving = max(lengths[to], length), leaving+1
				}
			}
		}
		if steps += float64(float64(leaving) * (budget.LookupCost + words)); leaving == 0 {
			steps += float64(8 * words * words) // for whoever puts it in lowest terms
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

func (s *solver) digest(shape *model.Shape) *digest {
	if s.last.shape == shape {
		return s.last
	}
	if s.last = s.shapes[shape]; s.last == nil {
		s.meter.Spend(2+len(shape.Rewards), budget.LookupCost)
		s.last = &digest{shape: shape, total: s.basis.split(shape.Total)}
		var term big.Int
		for i, reward := range shape.Rewards {
			s.last.earned.Add(&s.last.earned, term.Mul(term.SetInt64(reward), shape.Weights[i]))
		}
		s.shapes[shape] = s.last
	}
	return s.last
}

// leave passes on what leaves the component from a state, and counts what all its moves earn.
// By now the state's chance must be its expected visits, divided by its total.
func (s *solver) leave(k component, state int32) {
	visits, row := s.chances[state], s.Row(state)
	for i, to := range row.To {
		if !s.inside(k, to) {
			s.basis.add(s.chance(to), visits, row.Weights[i])
		}
	}
	if row.Rewards != nil {
		if earned := &s.digest(row.Shape).earned; earned.Sign() > 0 {
			s.basis.add(&s.gains, visits, earned)
		} else if earned.Sign() < 0 {
			s.basis.add(&s.losses, visits, new(big.Int).Neg(earned))
		}
	}
	s.basis.release(visits)
	s.chances[state] = nil
}

// cross takes the chances through a component that has cycles. It reports false if that is too much work.
func (s *solver) cross(k component) bool {
	if k.size() <= smallCycle {
		s.crossSmall(k)
		return true
	}
	entering, b := make([]*fraction, k.size()), make([]*big.Int, k.size())
	var wanted []int32
	for i, state := range s.states(k) {
		entering[i] = s.chance(state)
		b[i] = &entering[i].num
		if s.Row(state).Rewards != nil || s.leaves(k, state) {
			wanted = append(wanted, int32(i))
		}
	}
	common := s.basis.common(entering)
	system := s.system(k)
	if system.Cost(dist.SumOf(b).BitLen(), len(wanted)) > s.meter.Left()-max(s.floor, 0) {
		return false
	}
	nums, det := system.Visits(b, wanted)
	powers := s.basis.split(det)
	for n, i := range wanted {
		visits := entering[i]
		visits.num.Set(nums[n])
		visits.set(common)
		visits.divide(powers)
		s.leave(k, s.states(k)[i])
	}
	for _, state := range s.states(k) {
		s.chances[state] = nil
	}
	return true
}

func (c *Chain) system(k component) *linear.System {
	rows := make([]linear.Row, k.size())
	for i, state := range c.states(k) {
		row, r := c.Row(state), &rows[i]
		c.meter.Spend(len(row.To)+1, budget.LookupCost)
		r.Total = row.Total
		for edge, to := range row.To {
			if j, inside := c.local(k, to); inside {
				r.Cols, r.Weights = append(r.Cols, j), append(r.Weights, row.Weights[edge])
			}
		}
	}
	return linear.NewSystem(c.meter, rows)
}

const smallCycle = 8 // states

// An inverse is that of a small component's matrix: its adjugate over its determinant.
type inverse struct {
	adjugate    [][]*big.Int // by the state that is entered, and then the state that is visited
	determinant []power
}

// crossSmall is cross for a few states. A game has thousands of such cycles, as when both
// sides miss in a round of a fight, but few different ones, so each is inverted only once.
func (s *solver) crossSmall(k component) {
	inverse := s.inverseOf(k)
	var entering, visits [smallCycle]*fraction
	for j, state := range s.states(k) {
		entering[j] = s.chance(state)
	}
	s.basis.common(entering[:k.size()])
	for i := range s.states(k) {
		visits[i] = s.basis.zero()
		for j := range s.states(k) {
			s.basis.add(visits[i], entering[j], inverse.adjugate[j][i])
		}
		visits[i].divide(inverse.determinant)
	}
	for i, state := range s.states(k) {
		s.basis.release(entering[i])
		s.chances[state] = visits[i]
		s.leave(k, state)
	}
}

func appendWhole(key []byte, n *big.Int) []byte {
	key = binary.AppendUvarint(key, uint64(len(n.Bits())))
	for _, word := range n.Bits() {
		key = binary.LittleEndian.AppendUint64(key, uint64(word))
	}
	return key
}

func (s *solver) inverseOf(k component) *inverse {
	key := s.key[:0]
	for _, state := range s.states(k) {
		row := s.Row(state)
		key = appendWhole(key, row.Total)
		for edge, to := range row.To {
			if j, inside := s.local(k, to); inside {
				key = appendWhole(append(key, byte(j+1)), row.Weights[edge])
			}
		}
		key = append(key, 0)
	}
	s.key = key
	if known := s.inverses[string(key)]; known != nil {
		return known
	}
	system, found := s.system(k), &inverse{}
	all := make([]int32, k.size())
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
	s.inverses[string(key)] = found
	return found
}
